"""The `ima` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from ima.commands.process import as_a_command, fail
from ima.support.terminal import printable

COMMANDS = {
    "train": "train a model",
    "evaluate": "accuracy by depth, beside the shortcut baselines",
    "compare": "several models in one table and one plot, with paired tests",
    "ask": "a model's answer and its evidence",
    "check": "lint a rule book, and test its answers",
    "prove": "the exact answer and its proof",
    "audit": "a dataset's shortcuts, and its labels and depths against the prover",
    "generate": "balanced problems of any depth",
    "export": "write a dataset or a checkpoint as a folder that loads without this package",
    "reproduce": "rerun a table of the paper",
    "push": "upload a checkpoint or a dataset to the Hub",
    "demo": "try the models in a browser",
}


class _LastWins(argparse.Action):
    def __call__(self, parser: Any, given: argparse.Namespace, value: Any, flag: str | None = None) -> None:
        if flag and (earlier := getattr(given, self.dest)) is not self.default and earlier != value:
            print(printable(f"warning: {flag} is given twice; using {value}, not {earlier}"), file=sys.stderr)
        setattr(given, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _LastWins)

    def error(self, message: str) -> NoReturn:
        fail(f"{message} (see `{self.prog} --help`)")


def run_command(name: str, argv: Sequence[str] | None = None, prog: str | None = None) -> None:
    command = import_module(f"ima.commands.{name}")
    parser = _Parser(prog=prog, description=command.__doc__)
    command.add_arguments(parser)
    args = parser.parse_args(argv)
    with as_a_command():
        command.run(args)


def main(argv: Sequence[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    parser = _Parser(prog="ima", description="Multi-step deductive reasoning over English.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    name = parser.parse_args(argv[:1]).command
    run_command(name, argv[1:], prog=f"ima {name}")
