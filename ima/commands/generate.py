"""Write balanced problems of one depth, one JSON row a line, in sets that differ by a word and in their answer."""

import logging
import sys
from argparse import ArgumentParser, Namespace

from ima.commands.flags import add_flags
from ima.data.generating import GenerateOptions, json_lines
from ima.support.files import replacing

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add_flags(parser, GenerateOptions)
    parser.add_argument("--output", metavar="FILE", default="-", help="(default: standard output)")


def run(args: Namespace) -> None:
    options = GenerateOptions.of({name: getattr(args, name) for name in GenerateOptions.declared()})
    if args.output == "-":
        sys.stdout.writelines(json_lines(options))
        return
    if args.output.lower().endswith((".csv", ".tsv", ".parquet")):
        log.warning("%s will hold JSON lines; end its name in .jsonl for other commands to read it.", args.output)
    with replacing(args.output) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json_lines(options))
    log.info("Wrote %s questions of depth %d to %s", f"{options.questions:,}", options.depth, args.output)
