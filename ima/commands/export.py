"""Write a dataset as Parquet files or as lm-evaluation-harness tasks, or a checkpoint with its code and its card."""

import argparse
import logging
from pathlib import Path

from dataset_scripts import SCRIPTS
from deduction.errors import InputError
from ima.publishing import READY
from ima.support.terminal import printable

log = logging.getLogger(__name__)
_NAMELESS = "has no name of its own to export under; add --output-dir DIR"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    what = (
        f"DATA is NAME[:CONFIG][@PATH], a file, a folder or a Hub id; NAME is one of {', '.join(SCRIPTS)}, "
        f"and without CONFIG all of its configs are written. CHECKPOINT is {', '.join(READY)} or a folder"
    )
    add("data", metavar="DATA|CHECKPOINT", help=what)
    add("--format", choices=("parquet", "lm-eval"), help="for a dataset (default: parquet)")
    add("--split", help="the one that lm-eval's tasks score (default: test)")
    add("--output-dir", "--output", metavar="DIR", help="the folder to write (default: ./NAME, or ./NAME_tasks)")
    add("--overwrite", action="store_true", help="replace an earlier export")
    add("--no-audit", action="store_true", help="leave the audit out of the card, which is faster")
    add("--trust-remote-code", action="store_true", help="run the code that the checkpoint carries")


def run(args: argparse.Namespace) -> None:
    from ima.data import script_spec
    from ima.export import is_checkpoint

    is_model = args.data in READY or (not script_spec(args.data) and is_checkpoint(Path(args.data).expanduser()))
    print(printable(str(_checkpoint(args) if is_model else _dataset(args))))


def _checkpoint(args: argparse.Namespace) -> Path:
    for flag, given in {"--format": args.format, "--split": args.split, "--no-audit": args.no_audit}.items():
        if given:
            raise InputError(f"{flag} is for datasets, and {args.data} is a checkpoint; drop it")
    if args.data not in READY and not args.output_dir:
        raise InputError(f"{args.data} {_NAMELESS}")
    from ima.inference.checkpoints import MODEL_CARDS
    from ima.publishing.checkpoint_files import export_checkpoint

    source, output = Path(args.data), Path(args.output_dir or args.data)
    if args.data in READY:  # never the folder of that name here, which may be the export to replace
        if source.is_dir() and source.resolve() != output.resolve():
            log.warning("Exporting the ready %s; for the folder of that name, write ./%s", source, source)
        source = MODEL_CARDS / source
    return export_checkpoint(source, output, overwrite=args.overwrite, trust_remote_code=args.trust_remote_code)


def _dataset(args: argparse.Namespace) -> Path:
    from ima.data import data_splits, script_spec
    from ima.export import export_dataset

    if args.trust_remote_code:
        raise InputError(f"--trust-remote-code is for checkpoints, and {args.data} is not one; drop it")
    script = script_spec(args.data)
    as_tasks = args.format == "lm-eval"
    if args.split and not as_tasks:
        raise InputError("--split has no effect without --format lm-eval, since Parquet gets every split; drop it")
    output = args.output_dir or (script and script.name + ("_tasks" if as_tasks else ""))
    if not output:
        data_splits(args.data)  # a misspelt name is the likelier mistake
        raise InputError(f"{args.data} {_NAMELESS}")
    if as_tasks:
        from ima.publishing.harness import export_tasks

        return export_tasks(args.data, output, split=args.split, overwrite=args.overwrite)
    return export_dataset(args.data, output, audit=not args.no_audit, overwrite=args.overwrite)
