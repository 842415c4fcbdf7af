"""Write a dataset as a folder of Parquet files with a card, which `load_dataset` opens by the folder's name."""

import argparse

from dataset_scripts import SCRIPTS
from deduction.errors import InputError
from ima.terminal import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        metavar="DATA",
        help=f"NAME[:CONFIG][@PATH], a file, a folder or a Hub id; NAME is one of {', '.join(SCRIPTS)}, "
        "and without CONFIG all of its configs are written",
    )
    parser.add_argument("--output-dir", "--output", metavar="DIR", help="the folder to write (default: ./NAME)")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier export")
    parser.add_argument("--no-audit", action="store_true", help="leave the audit out of the card, which is faster")


def run(args: argparse.Namespace) -> None:
    from ima.data import data_splits, script_spec
    from ima.export import export_dataset

    script = script_spec(args.data)
    output = args.output_dir or (script and script.name)
    if not output:
        data_splits(args.data)  # a misspelt name is the likelier mistake
        raise InputError(f"{args.data} has no name of its own to export under; add --output-dir DIR")
    print(printable(str(export_dataset(args.data, output, audit=not args.no_audit, overwrite=args.overwrite))))
