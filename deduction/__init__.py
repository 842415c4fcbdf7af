"""Theories, their English, the prover and the generators. Pure Python."""
