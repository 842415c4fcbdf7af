"""The sentences that settle a question, in the order in which a backward search meets them."""

from collections.abc import Sequence

from deduction.errors import InputError
from deduction.parsing import ParseError, parse_question, parse_theory
from deduction.prover import Prover


def evidence_levels(context: str, questions: Sequence[str]) -> list[list[list[int]] | None]:
    """For each question, the indices into `split_sentences(context)` that `Prover.proof` uses, by distance.

    Level 0 is the sentence that concludes the question's atom, or its negation, or whose failure is deepest.
    An atom that no sentence could conclude has no levels. None stands for unreadable English or no answer.
    """
    try:
        prover = Prover(parse_theory(context))
    except InputError:
        return [None] * len(questions)
    return [_levels(prover, question) for question in questions]


def _levels(prover: Prover, question: str) -> list[list[int]] | None:
    try:
        literal = parse_question(question, prover.theory)
    except ParseError:
        return None
    if prover.verdict(literal).answer is None:
        return None
    levels: dict[int, set[int]] = {}
    for step in prover.proof(literal):
        levels.setdefault(step.distance, set()).add(step.sentence)
    return [sorted(level) for level in levels.values()]
