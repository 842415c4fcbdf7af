"""Ask about a rule book, and get each answer with its proof. One of the paper's models shows its attention."""

import argparse
import json
import logging
from dataclasses import asdict
from pathlib import Path
from typing import Any

from deduction.errors import InputError
from deduction.layout import read_document
from ima.commands.flags import add_logic_flag
from ima.support.files import check_outputs
from ima.support.terminal import printable
from ima.theory_file import read_theory

log = logging.getLogger(__name__)

_NO_ATTENTION = "--heat-map: this model has no attention over sentences; give an IMA, DMN or MAC --model"


def add_book_arguments(parser: argparse.ArgumentParser) -> None:
    add_logic_flag(parser)
    parser.add_argument("--facts", metavar="FILE", help="a table of facts, as CSV or JSON")
    parser.add_argument(
        "--exceptions",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="let a rule that denies beat a rule that concludes; otherwise the two are a contradiction",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("theory", metavar="THEORY_FILE", help="facts and rules in English, or - for standard input")
    parser.add_argument("questions", metavar="QUESTION", nargs="+", help='in quotes: "Bob is big." or "Is Bob big?"')
    add_book_arguments(parser)
    parser.add_argument(
        "--strict",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="withhold any answer that a doubt could change, and exit with 1; otherwise give the best guess",
    )
    parser.add_argument("--model", metavar="NAME|PATH|HUB_ID", help="default: rulebook, the written grammar")
    parser.add_argument("--trust-remote-code", action="store_true", help="run the code that --model carries")
    parser.add_argument("--readings", action="store_true", help="also show how each sentence was read")
    parser.add_argument("--heat-map", metavar="FILE", help="draw the attention of one of the paper's models")
    parser.add_argument("--json", action="store_true", help="print JSON")


def _from_a_model(args: argparse.Namespace, context: str) -> tuple[Any, list[Any]]:
    from ima.answering.asking import ask
    from ima.answering.attention import save_heat_map
    from ima.inference.checkpoints import checkpoint_paths, load

    check_outputs([args.heat_map], [Path(args.theory), *checkpoint_paths(args.model)])
    model, tokenizer = load(args.model, trust_remote_code=args.trust_remote_code)
    if args.readings and model.config.model_type != "ima-fc":
        raise InputError(f"--readings: {args.model} does not read sentences as rules; use an ima-fc checkpoint")
    answers = ask(context, args.questions, model, tokenizer, facts=args.facts, strict=args.strict, logic=args.logic)
    if args.heat_map:
        if not getattr(answers[0], "attention", None):
            raise InputError(_NO_ATTENTION)
        save_heat_map(answers, args.heat_map)
    document = read_document(context if args.readings else "")
    readings = model.read(tokenizer, document.text) if args.readings else []
    return answers, [(number, one) for (number, _), one in zip(document.statements, readings, strict=True)]


def _from_the_book(args: argparse.Namespace, context: str) -> tuple[Any, list[Any]]:
    from ima.answering.rule_book import RuleBook

    if args.heat_map:
        raise InputError(_NO_ATTENTION)
    book = RuleBook(context, args.facts, exceptions=args.exceptions, logic=args.logic)
    return book.ask(args.questions, strict=args.strict), list(enumerate(book.readings if args.readings else ()))


def run(args: argparse.Namespace) -> None:
    context = read_theory(args.theory)

    from ima.answering.rule_book import RULEBOOK, is_reader

    is_book = args.model is None or is_reader(args.model, RULEBOOK)
    answers, readings = (_from_the_book if is_book else _from_a_model)(args, context)
    for warning in answers.warnings:
        log.warning("warning: %s", printable(warning))
    if args.json:
        more = {"readings": [asdict(reading) for _, reading in readings]} if readings else {}
        print(json.dumps([answer | more for answer in answers.to_dict()], indent=2), flush=True)
    else:
        labelled = [(f"[{number + 1}]", one) for number, one in readings]
        labelled += [("[?]", answer.reading) for answer in answers if readings]
        lines = (
            f"{label} {one.text}\n    {one.form or '(nothing)'}  ({one.confidence:.2f})" for label, one in labelled
        )
        print(printable("\n\n".join(filter(None, ["\n".join(lines), *map(str, answers)]))), flush=True)
    if args.strict and any(answer.answer is None and answer.warnings for answer in answers):
        raise SystemExit(1)
