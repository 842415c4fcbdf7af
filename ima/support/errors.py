"""Raising the models' own errors as `InputError`s."""

from collections.abc import Iterator
from contextlib import contextmanager

from deduction.errors import InputError


@contextmanager
def as_input_errors() -> Iterator[None]:
    """The modelling files travel alone inside checkpoints, so each copy has an error class that cannot name ours."""
    try:
        yield
    except ValueError as error:
        if type(error).__name__ != "ModelInputError":
            raise
        raise InputError(str(error)) from None
