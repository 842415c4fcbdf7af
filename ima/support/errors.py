"""Refusing a text that is too long, and raising the models' own errors as `InputError`s."""

from collections.abc import Iterator
from contextlib import contextmanager

from deduction.errors import InputError

MAX_TEXT_CHARACTERS = 1_000_000


class TextError(InputError):
    """About one context or question, by which its row can be found."""

    def __init__(self, message: str, text: str = "") -> None:
        super().__init__(message)
        self.text = text


def check_length(text: object, kind: str) -> None:
    if isinstance(text, str) and len(text) > MAX_TEXT_CHARACTERS:
        size = f"{len(text):,} characters, over the limit of {MAX_TEXT_CHARACTERS:,}"
        raise TextError(f"the {kind} that starts {text[:40]!r} has {size}; split it", text)


@contextmanager
def as_input_errors() -> Iterator[None]:
    """The modelling files travel alone inside checkpoints, so each copy has an error class that cannot name ours."""
    try:
        yield
    except ValueError as error:
        if type(error).__name__ != "ModelInputError":
            raise
        raise InputError(str(error)) from None
