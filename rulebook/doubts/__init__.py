"""What an answer is warned of."""
