"""Rerun a table of the paper, and show its figures beside ours and the best shortcut baseline."""

from argparse import ArgumentParser, Namespace

from ima.commands.flags import add_flags
from ima.commands.process import computing_quickly
from ima.experiments.presets.scales import TABLES, ReproduceOptions


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", choices=TABLES)
    add_flags(parser, ReproduceOptions)


def run(args: Namespace) -> None:
    options = ReproduceOptions.of(vars(args))

    from ima.experiments.presets.reproduction import reproduce

    with computing_quickly():
        reproduce(options, on_table=lambda markdown: print(markdown, end=""))
