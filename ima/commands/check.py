"""Show how each sentence of a rule book is read, list its faults and test its answers. A fault is exit status 1."""

import argparse
import json

from ima.commands.ask import add_book_arguments
from ima.theory_file import read_theory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rules", metavar="RULES", help="facts and rules in English, or - for standard input")
    add_book_arguments(parser)
    parser.add_argument("--tests", metavar="FILE", help="CSV or JSON with the columns question and answer")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    from ima.answering.rule_book import RuleBook

    book = RuleBook(read_theory(args.rules), args.facts, exceptions=args.exceptions, logic=args.logic)
    check = book.check(tests=args.tests)
    print(json.dumps(check.to_dict(), indent=2) if args.json else check, flush=True)
    if not check.ok:
        raise SystemExit(1)
