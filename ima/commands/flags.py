"""A command's flags, from the options that the library declares."""

from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from deduction.logic import LOGICS
from deduction.prover import SEMANTICS
from ima.support import values
from ima.support.options import Options, flag


def add_logic_flag(parser: ArgumentParser) -> None:
    help = 'closed: what cannot be proved is false (the default); open and classical: it is "unknown"'
    parser.add_argument("--logic", choices=LOGICS, default="closed", help=help)


def add_semantics_flag(parser: ArgumentParser) -> None:
    help = "check a negated condition against all that can be proved (the default), or against the stated facts"
    parser.add_argument("--semantics", choices=SEMANTICS, default=SEMANTICS[0], help=help)


def add_question_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("theory", metavar="THEORY_FILE", help="facts and rules in English, or - for standard input")
    parser.add_argument("questions", metavar="QUESTION", nargs="+", help='each in quotes, such as "Bob is big."')
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_flags(parser: ArgumentParser, options: type[Options]) -> None:
    """Values stay text here, and are checked by the options."""
    for name, option in options.declared().items():
        how: dict[str, Any] = {"metavar": option.metavar, "choices": option.choices, "required": option.required}
        if option.kind is values.switch:  # one with no default can also be turned off
            how = {"action": BooleanOptionalAction if getattr(options, name) is None else "store_true"}
        elif option.several:
            how.update(nargs="+", action="extend")
        parser.add_argument(flag(name), help=option.help, **how)
