"""One module for each `ima` subcommand, with `add_arguments(parser)` and `run(args)`.

A module imports torch and the Hugging Face libraries inside `run` only, so that `--help` answers at once.
"""
