"""A training run: its options, data, steps, state and folder."""
