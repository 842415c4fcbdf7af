"""Loading a checkpoint, and getting its answers."""
