"""The error that a user's mistake raises."""


class InputError(ValueError):
    """Bad input, in one line that names the file, the row, the value and the remedy."""
