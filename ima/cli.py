"""The `ima` command, and the one place where a user's mistake becomes a line and exit status 2."""

import argparse
import logging
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from deduction.errors import InputError
from ima.terminal import printable

COMMANDS = {
    "train": "train a model",
    "evaluate": "accuracy by depth, beside the shortcut baselines",
    "ask": "a model's answer and its evidence",
    "prove": "the exact answer and its proof",
    "audit": "a dataset's shortcuts, and its labels and depths against the prover",
    "generate": "balanced problems of any depth",
    "export": "write a dataset as a folder that load_dataset opens by name",
    "reproduce": "rerun a table of the paper",
    "push": "upload a checkpoint or a dataset to the Hub",
    "demo": "try the models in a browser",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _fail(f"{message} (see `{self.prog} --help`)")


class _Notices(logging.Handler):
    """Looks up stderr for each line, so that a progress bar which redirects it stays below."""

    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr, flush=True)


def _fail(message: str) -> NoReturn:
    print("error:", printable(" ".join(message.splitlines())), file=sys.stderr)
    raise SystemExit(2)


def _input_errors() -> tuple[type[Exception], ...]:
    # The modelling files travel alone inside checkpoints, so they have an error class of their own.
    modelling = sys.modules.get("modeling_ima.errors")
    return (InputError, modelling.ModelInputError) if modelling else (InputError,)


def run_command(name: str, argv: Sequence[str] | None = None, prog: str | None = None) -> None:
    command = import_module(f"ima.commands.{name}")
    parser = _Parser(prog=prog, description=command.__doc__)
    command.add_arguments(parser)
    args = parser.parse_args(argv)
    for logger in map(logging.getLogger, ("ima", "dataset_scripts", "modeling_ima")):
        logger.setLevel(logging.INFO)
        if not logger.handlers:
            logger.addHandler(_Notices())
    try:
        command.run(args)
    except _input_errors() as error:
        _fail(str(error))
    except BrokenPipeError:
        raise SystemExit(141) from None
    except OSError as error:
        if error.filename is None:
            raise
        _fail(f"{error.filename}: {error.strerror}; check the path and its permissions")
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def main(argv: Sequence[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    parser = _Parser(prog="ima", description="Multi-step deductive reasoning over English.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    name = parser.parse_args(argv[:1]).command
    run_command(name, argv[1:], prog=f"ima {name}")
