"""Write a dataset as Parquet files with a card, for `load_dataset`, or as tasks for lm-evaluation-harness."""

import argparse

from dataset_scripts import SCRIPTS
from deduction.errors import InputError
from ima.support.terminal import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        metavar="DATA",
        help=f"NAME[:CONFIG][@PATH], a file, a folder or a Hub id; NAME is one of {', '.join(SCRIPTS)}, "
        "and without CONFIG all of its configs are written",
    )
    parser.add_argument("--format", choices=("parquet", "lm-eval"), default="parquet", help="(default: parquet)")
    parser.add_argument("--split", help="the one that lm-eval's tasks score (default: test)")
    parser.add_argument(
        "--output-dir", "--output", metavar="DIR", help="the folder to write (default: ./NAME, or ./NAME_tasks)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier export")
    parser.add_argument("--no-audit", action="store_true", help="leave the audit out of the card, which is faster")


def run(args: argparse.Namespace) -> None:
    from ima.data import data_splits, script_spec
    from ima.publishing.export import export_dataset

    script = script_spec(args.data)
    as_tasks = args.format == "lm-eval"
    if args.split and not as_tasks:
        raise InputError("--split has no effect without --format lm-eval, since Parquet gets every split; drop it")
    output = args.output_dir or (script and script.name + ("_tasks" if as_tasks else ""))
    if not output:
        data_splits(args.data)  # a misspelt name is the likelier mistake
        raise InputError(f"{args.data} has no name of its own to export under; add --output-dir DIR")
    if as_tasks:
        from ima.publishing.harness import export_tasks

        folder = export_tasks(args.data, output, split=args.split, overwrite=args.overwrite)
    else:
        folder = export_dataset(args.data, output, audit=not args.no_audit, overwrite=args.overwrite)
    print(printable(str(folder)))
