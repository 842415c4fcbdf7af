"""Exact answers, from the prover. Nothing here imports torch."""

from collections.abc import Callable, Sequence
from typing import Any

from deduction.answers import Answer
from deduction.errors import InputError
from deduction.explanation import Explainer
from deduction.layout import read_document
from deduction.layout.document import listed
from deduction.logic import Logic, check_logic
from deduction.prover import Semantics
from ima.answering.answers import Answers
from ima.support.options import refuse_unknown


def prove(
    context: str,
    questions: str | Sequence[str],
    semantics: Semantics = "well-founded",
    *,
    logic: Logic = "closed",
    **unknown: Any,
) -> Answers:
    """The exact answer to each question, with its proof. English that the prover cannot parse is refused."""
    refuse_unknown(unknown, ["context", "questions", "semantics", "logic"])
    return exact_answers(context, listed(questions, "question"), semantics, logic=logic)


def exact_answers(
    context: str, questions: Sequence[str], semantics: Semantics, file: str | None = None, logic: Logic = "closed"
) -> Answers:
    check_logic(logic)
    if logic != "closed" and semantics != "well-founded":
        raise InputError(f"the {semantics} semantics is for the closed world; drop it, or the {logic} logic")
    answer: Callable[[str], Answer]
    try:
        if logic == "closed":
            answer = Explainer(context, semantics, file or "The theory").explain
        else:
            from rulebook.three_way import ThreeWayBook  # here, so that the closed world starts without the grammar

            (document := read_document(context)).refuse_if_empty()
            answer = ThreeWayBook(document, logic, exact=True).answer
    except InputError as error:
        raise InputError(f"{file}: {error}") if file else error from None
    return Answers(map(answer, questions))
