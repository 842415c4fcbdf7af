"""Rerun a table of the paper, and show its figures beside ours and the best shortcut baseline."""

from argparse import ArgumentParser, Namespace

from ima.commands import values
from ima.experiments.scales import SCALES


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("table", choices=["table2", "table4", "table5", "table6", "table7", "table8"])
    add(
        "--scale",
        choices=list(SCALES),
        default="cpu",
        help="full: the paper's protocol on official data; cpu (the default): generated training data, the quick "
        "recipe and a small encoder; tiny: a check of the pipeline, offline",
    )
    add("--data", metavar="FOLDER", help="official files; a row or column that has none there is shown as not run")
    add("--glove", metavar="FILE|HUB_ID|none", help="as in `ima train`")
    add("--models", nargs="+", action="extend", metavar="NAME|PATH|HUB_ID", help="default: those of the paper's table")
    add("--seeds", type=values.numbers, default=[0], metavar="0-2", help="train once with each (default: 0)")
    add("--max-steps", type=values.positive, metavar="N", help="the length of every run, in place of the scale's")
    add("--jobs", type=values.positive, default=1, metavar="N", help="run this many cells at once, in subprocesses")
    add("--output-dir", default="runs/reproduce", metavar="DIR", help="default: runs/reproduce")


def run(args: Namespace) -> None:
    from ima.experiments.reproduction import reproduce

    reproduce(args)
