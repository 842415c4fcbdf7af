"""Training, evaluation and the `ima` command."""
