"""The tables of the paper, as `ima reproduce` plans them for a study. `reproduction` tells it from the top."""
