"""What differs between models: how each is built, its recipes and its extra targets."""
