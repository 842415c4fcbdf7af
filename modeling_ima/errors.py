"""The error that bad input to a model raises. Every model and tokenizer imports this, so the version check is here."""

from transformers.utils.versions import require_version

require_version("transformers>=5.17", "To load this model, run: pip install --upgrade transformers")


class ModelInputError(ValueError):
    """Bad input or a bad checkpoint, in one line that names the value and the remedy."""


def check_limit(whole: str, count: int, parts: str, limit: int, remedy: str = "split it") -> None:
    if count > limit:
        raise ModelInputError(f"a {whole} has {count:,} {parts}, over the limit of {limit:,}; {remedy}")
