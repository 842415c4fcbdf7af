"""Upload a checkpoint or a dataset to the Hugging Face Hub, in one commit. A new repository is private."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace


def _licence(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9.+-]*", text.lower()):
        raise ArgumentTypeError(f"{text!r} is not one of the Hub's licence ids, such as mit or cc-by-4.0")
    return text.lower()


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="PATH|DATA", help="a checkpoint's folder, an exported folder, or what `ima export` takes")
    add("repo_id", metavar="OWNER/NAME", help="the repository; NAME alone is under your own account")
    add("--public", action="store_true", help="let everyone see it")
    add("--dry-run", action="store_true", help="list the files and upload nothing; needs no token")
    add("--licence", "--license", type=_licence, metavar="ID", help="for the card, such as mit or cc-by-4.0")
    add(
        "--allow-unknown-licence",
        "--allow-unknown-license",
        action="store_true",
        help="push data even if its licence is not known",
    )


def run(args: Namespace) -> None:
    from ima.publishing import push

    push(
        args.source,
        args.repo_id,
        public=args.public,
        dry_run=args.dry_run,
        licence=args.licence,
        allow_unknown_licence=args.allow_unknown_licence,
    )
