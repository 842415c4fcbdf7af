"""The prover's answers to a dataset's questions, in any logic."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from deduction.errors import InputError
from deduction.logic import Logic
from deduction.logic.formulas import Exact
from deduction.logic.reasoners import reasoner_for
from deduction.parsing import parse_asked, parse_context
from deduction.problem import UNKNOWN
from deduction.prover import Prover, Semantics

NO_ANSWER = -1  # beside the labels


class Verdict(NamedTuple):
    label: int  # NO_ANSWER for unread English, a contradiction or a loop through negation
    status: str
    depth: int | None = None
    fault: str | None = None  # why the status is "unparsed"


def label_of(answer: bool | None, status: str) -> int:
    return UNKNOWN if status == "unknown" else NO_ANSWER if answer is None else int(answer)


def exact_readings(context: str, questions: Sequence[str]) -> list[Exact | str]:
    from rulebook import exact  # here, so that two-way data never loads the grammar

    return exact.exact_readings(context, questions)


def verdicts(
    context: str, questions: Sequence[str], logic: Logic, semantics: Semantics = "well-founded"
) -> list[Verdict]:
    try:
        return list(
            _closed(context, questions, semantics) if logic == "closed" else _three_way(context, questions, logic)
        )
    except InputError as error:
        return [Verdict(NO_ANSWER, "unparsed", fault=str(error))] * len(questions)


def exact_labels(context: str, questions: Sequence[str], logic: Logic) -> list[int]:
    return [verdict.label for verdict in verdicts(context, questions, logic)]


def _closed(context: str, questions: Sequence[str], semantics: Semantics) -> Iterator[Verdict]:
    prover = Prover(theory := parse_context(context), semantics)
    for question in questions:
        try:
            found = prover.verdict(parse_asked(question, theory))
            yield Verdict(label_of(found.answer, found.status), found.status, found.depth)
        except InputError as error:
            yield Verdict(NO_ANSWER, "unparsed", fault=str(error))


def _three_way(context: str, questions: Sequence[str], logic: Logic) -> Iterator[Verdict]:
    readings = exact_readings(context, questions)
    statements = [reading.statement for reading in readings if isinstance(reading, Exact)]
    reasoner = cache(lambda premises: reasoner_for(logic, premises, statements))
    for reading in readings:
        if isinstance(reading, Exact):
            found = reasoner(reading.premises).outcome(reading.statement, evidence=False)
            yield Verdict(label_of(found.answer, found.status), found.status, found.depth)
        else:
            yield Verdict(NO_ANSWER, "unparsed", fault=reading)
