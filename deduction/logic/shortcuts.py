"""The shortcuts for three answers."""

from collections.abc import Iterator, Sequence

from deduction.logic.clauses import bindings
from deduction.logic.formulas import Exact, is_fact, literals, predicate, terms_of
from deduction.logical_form import Formula, Literal, Quantified
from deduction.problem import UNKNOWN
from deduction.shortcuts import polarity_answers


def three_way_shortcuts(readings: Sequence[Exact | str], questions: Sequence[str]) -> dict[str, list[int | None]]:
    """As `shortcut_answers`. `stated` and `mentioned` find a statement, or its negation, or else say unknown.

    A statement with several parts is judged by its last.
    """
    answers: dict[str, list[int | None]] = {"question_polarity": list(polarity_answers(questions))}
    answers |= {"stated": [], "mentioned": []}
    for reading in readings:
        stated = mentioned = None
        if isinstance(reading, Exact):
            *_, asked = literals(reading.statement)
            stated = _answer(asked, literals(*filter(is_fact, reading.premises)))
            concluded = [literal for premise in reading.premises for literal in _conclusions(premise)]
            mentioned = _answer(asked, concluded) if stated == UNKNOWN else stated
        answers["stated"].append(stated)
        answers["mentioned"].append(mentioned)
    return answers


def _answer(asked: Literal, found: list[Literal]) -> int:
    alike = (literal for literal in found if predicate(literal.atom) == predicate(asked.atom))
    signs = {positive for atom, positive in alike if bindings(terms_of(atom), terms_of(asked.atom)) is not None}
    return (asked.positive == max(signs)) if signs else UNKNOWN


def _conclusions(formula: Formula) -> Iterator[Literal]:
    if isinstance(formula, Literal):
        yield formula
    elif isinstance(formula, Quantified):
        yield from _conclusions(formula.body)
    else:
        for part in formula.parts[formula.connective == "if" :]:
            yield from (literal.negated() if formula.connective == "not" else literal for literal in _conclusions(part))
