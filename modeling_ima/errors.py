"""The error that bad input to a model raises."""


class ModelInputError(ValueError):
    """Bad input or a bad checkpoint, in one line that names the value and the remedy."""
