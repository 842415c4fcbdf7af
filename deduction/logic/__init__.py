"""Formulas, and the engines that solve them. Importing this package costs nothing; z3 loads with `classical`."""

import typing

from deduction.errors import InputError

Logic = typing.Literal["closed", "open", "classical"]
LOGICS: tuple[Logic, ...] = typing.get_args(Logic)


def check_logic(logic: object) -> None:
    if not isinstance(logic, str) or logic not in LOGICS:
        raise InputError(f"unknown logic {logic!r}; choose one of {', '.join(LOGICS)}")
