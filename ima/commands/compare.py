"""Several models on the same questions: one table with the shortcuts and paired tests, and one plot."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ima.commands.flags import add_flags
from ima.commands.process import as_a_command, computing_quickly
from ima.experiments.options import CompareOptions
from ima.support.files import read_json


def add_arguments(parser: ArgumentParser) -> None:
    add_flags(parser, CompareOptions)


def run(args: Namespace) -> None:
    options = CompareOptions.of(vars(args))

    from ima.experiments.comparison import run_comparison

    with computing_quickly():
        run_comparison(options, on_table=lambda markdown: print(markdown, end=""))


if __name__ == "__main__":  # one cell of --jobs
    from ima.experiments.cell import Cell, run_cell

    with as_a_command(), computing_quickly():
        run_cell(Cell(**read_json(Path(sys.argv[1]))))
