"""Ask a model about a theory. The ready IMA-FC shows its proof; the paper's models show their attention."""

import argparse
import json
import logging
from dataclasses import asdict
from typing import Any

from deduction.errors import InputError
from ima.files import check_writable
from ima.terminal import printable
from ima.theory_file import read_theory

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("theory", metavar="THEORY_FILE", help="facts and rules in English, or - for standard input")
    parser.add_argument("questions", metavar="QUESTION", nargs="+", help='in quotes: "Bob is big." or "Is Bob big?"')
    parser.add_argument("--model", metavar="PATH", help="a checkpoint or Hub id (default: the ready IMA-FC)")
    parser.add_argument("--readings", action="store_true", help="also show how IMA-FC read each sentence")
    parser.add_argument("--heat-map", metavar="FILE", help="draw the attention of one of the paper's models")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    context = read_theory(args.theory)
    if args.heat_map:
        check_writable(args.heat_map)

    from ima.ask_attention import save_heat_map
    from ima.asking import ask, checkpoint

    model, tokenizer = checkpoint(args.model)
    if args.readings and not hasattr(model, "read"):
        raise InputError(f"--readings: {args.model} does not read sentences as rules; use an ima-fc checkpoint")
    answers: list[Any] = list(ask(context, args.questions, model, tokenizer))
    readings = model.read(tokenizer, context) if args.readings else []
    if args.heat_map:
        if not getattr(answers[0], "attention", None):
            raise InputError("--heat-map: this model has no attention over sentences; give an IMA, DMN or MAC --model")
        save_heat_map(answers, args.heat_map)

    for warning in dict.fromkeys(warning for answer in answers for warning in getattr(answer, "warnings", ())):
        log.warning("warning: %s", printable(warning))
    if args.json:
        more = {"readings": [asdict(reading) for reading in readings]} if readings else {}
        print(json.dumps([asdict(answer) | more for answer in answers], indent=2))
        return
    blocks = [str(answer) for answer in answers]
    if readings:
        labelled = [*((f"[{n}]", one) for n, one in enumerate(readings, 1)), *(("[?]", a.reading) for a in answers)]
        lines = (
            f"{label} {one.text}\n    {one.form or '(nothing)'}  ({one.confidence:.2f})" for label, one in labelled
        )
        blocks.insert(0, "\n".join(lines))
    print(printable("\n\n".join(blocks)))
