"""The experiments of the paper, as `ima reproduce` runs them. `reproduction` tells the story from the top."""
