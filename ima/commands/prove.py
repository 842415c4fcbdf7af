"""Answer questions about a theory exactly, with a proof or with the condition that fails."""

import argparse
import json
import logging
from typing import Any

from deduction.errors import InputError
from deduction.explanation import Explainer, Explanation
from deduction.prover import SEMANTICS
from ima.terminal import printable
from ima.theory_file import read_theory

log = logging.getLogger(__name__)

_SHOWN_CONTRADICTIONS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("theory", metavar="THEORY_FILE", help="facts and rules in English, or - for standard input")
    parser.add_argument("questions", metavar="QUESTION", nargs="+", help='a statement in quotes, such as "Bob is big."')
    parser.add_argument(
        "--semantics",
        choices=SEMANTICS,
        default=SEMANTICS[0],
        help="check a negated condition against all that can be proved (the default), or against the stated facts",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    context = read_theory(args.theory)
    try:
        explainer = Explainer(context, args.semantics)
    except InputError as error:
        raise InputError(f"{args.theory}: {error}") from None
    explained = [(question, explainer.explain(question)) for question in args.questions]

    if contradictions := explainer.contradictions:
        shown = "; that ".join(contradictions[:_SHOWN_CONTRADICTIONS])
        hidden = len(contradictions[_SHOWN_CONTRADICTIONS:])
        more = f" (and {hidden:,} more)" if hidden else ""
        log.warning(printable(f"{args.theory} is contradictory: it both proves and denies that {shown}{more}."))
    for word in dict.fromkeys(word for _, explanation in explained for word in explanation.unknown_words):
        log.warning(printable(f'{args.theory} never mentions "{word}".'))

    if args.json:
        print(json.dumps([_as_json(*each) for each in explained], indent=2))
    else:
        print(printable("\n\n".join(_as_text(*each) for each in explained)))


def _as_json(question: str, explanation: Explanation) -> dict[str, Any]:
    proof = [line._asdict() for line in explanation.lines]
    return {"question": question, **explanation.verdict._asdict(), "proof": proof}


def _as_text(question: str, explanation: Explanation) -> str:
    answer, depth, status = explanation.verdict
    outcome = status if answer is None else f"{str(answer).lower()} (depth {depth})"
    lines = [f"{question}  {outcome}"]
    for sentence, text, finding in explanation.lines:
        lines.append(f"  {finding}" if sentence is None else f"  [{sentence + 1}] {text}  {finding}")
    return "\n".join(lines)
