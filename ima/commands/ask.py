"""Ask about a rule book, and get each answer with its proof. One of the paper's models shows its attention."""

import json
import logging
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import asdict
from pathlib import Path

from deduction.answers import SentenceReading
from deduction.errors import InputError
from deduction.layout import read_document
from ima.answering.answers import Answers
from ima.commands.flags import add_logic_flag, add_question_arguments
from ima.support.files import check_outputs
from ima.support.terminal import printable
from ima.theory_file import read_theory

log = logging.getLogger(__name__)


def add_book_arguments(parser: ArgumentParser) -> None:
    add_logic_flag(parser)
    parser.add_argument("--facts", metavar="FILE", help="a table of facts, as CSV or JSON")
    help = "let a rule that denies beat a rule that concludes; otherwise the two are a contradiction"
    parser.add_argument("--exceptions", action=BooleanOptionalAction, default=True, help=help)


def add_arguments(parser: ArgumentParser) -> None:
    add_question_arguments(parser)
    add_book_arguments(parser)
    help = "withhold any answer that a doubt could change, and exit with 1; otherwise give the best guess"
    parser.add_argument("--strict", action=BooleanOptionalAction, default=True, help=help)
    parser.add_argument("--model", metavar="NAME|PATH|HUB_ID", help="default: rulebook, the written grammar")
    parser.add_argument("--trust-remote-code", action="store_true", help="run the code that --model carries")
    parser.add_argument("--readings", action="store_true", help="also show how each sentence was read")
    parser.add_argument("--heat-map", metavar="FILE", help="draw the attention of one of the paper's models")


def _from_a_model(args: Namespace, context: str) -> tuple[Answers, list[tuple[int, SentenceReading]]]:
    from ima.answering.asking import ask
    from ima.inference.checkpoints import checkpoint_paths, load

    check_outputs([args.heat_map], [Path(args.theory), *checkpoint_paths(args.model)])
    model, tokenizer = load(args.model, trust_remote_code=args.trust_remote_code)
    if args.readings and model.config.model_type != "ima-fc":
        raise InputError(f"--readings: {args.model} does not read sentences as rules; use an ima-fc checkpoint")
    answers = ask(context, args.questions, model, tokenizer, facts=args.facts, strict=args.strict, logic=args.logic)
    if not args.readings:
        return answers, []
    document = read_document(context)
    numbers = (number for number, _ in document.statements)
    return answers, list(zip(numbers, model.read(tokenizer, document.text), strict=True))


def run(args: Namespace) -> None:
    context = read_theory(args.theory)

    from ima.answering.rule_book import RULEBOOK, RuleBook, is_reader

    if args.model is None or is_reader(args.model, RULEBOOK):
        book = RuleBook(context, args.facts, exceptions=args.exceptions, logic=args.logic)
        answers = book.ask(args.questions, strict=args.strict)
        readings = list(enumerate(book.readings)) if args.readings else []
    else:
        answers, readings = _from_a_model(args, context)
    if args.heat_map:
        if not answers[0].attention:
            raise InputError("--heat-map: this model has no attention over sentences; give an IMA, DMN or MAC --model")
        from ima.answering.attention import save_heat_map

        save_heat_map(answers, args.heat_map)
    for warning in answers.warnings:
        log.warning("warning: %s", printable(warning))
    if args.json:
        more = {"readings": [asdict(reading) for _, reading in readings]} if readings else {}
        print(json.dumps([answer | more for answer in answers.to_dict()], indent=2), flush=True)
    else:
        if readings:
            numbered = [(str(number + 1), reading) for number, reading in readings]
            for label, reading in [*numbered, *(("?", answer.reading) for answer in answers)]:
                form = reading.form or "(nothing)"
                print(printable(f"[{label}] {reading.text}\n    {form}  ({reading.confidence:.2f})"))
            print()
        print(answers, flush=True)
    if args.strict and any(answer.answer is None and answer.warnings for answer in answers):
        raise SystemExit(1)
