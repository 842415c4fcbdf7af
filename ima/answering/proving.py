"""Exact answers, from the prover. Nothing here imports torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from deduction.errors import InputError
from deduction.explanation import Explainer, Line
from deduction.layout import read_document
from deduction.layout.document import listed
from deduction.layout.meaning import Doubts
from deduction.logic import Logic, check_logic
from deduction.parsing import ParseError
from deduction.prover import Semantics
from ima.answering.answers import Answers
from ima.support.options import refuse_unknown
from ima.support.terminal import printable

_SHOWN_CONTRADICTIONS = 5


@dataclass(frozen=True, repr=False)
class ExactAnswer:
    """`answer`, `depth` and `status` are those of a `Verdict`."""

    question: str
    answer: bool | None
    depth: int | None
    status: str
    proof: tuple[Line, ...]
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "proof": [line._asdict() for line in self.proof], "warnings": list(self.warnings)}

    def __repr__(self) -> str:
        outcome = self.status if self.answer is None else f"{str(self.answer).lower()} (depth {self.depth})"
        steps = ("  " + f"{line.citation}  {line.finding}".lstrip() for line in self.proof)
        return printable("\n".join([f"{self.question}  {outcome}", *steps]))


@dataclass(frozen=True, repr=False)
class ThreeWayExactAnswer(ExactAnswer):
    cases: tuple[tuple[str, ...], ...] = ()  # one in which an unknown statement holds, and one in which it fails


def prove(
    context: str,
    questions: str | Sequence[str],
    semantics: Semantics = "well-founded",
    *,
    logic: Logic = "closed",
    **unknown: Any,
) -> Answers[ExactAnswer]:
    """The exact answer to each question, with its proof. English that the prover cannot parse is refused."""
    refuse_unknown(unknown, ["context", "questions", "semantics", "logic"])
    return exact_answers(context, listed(questions, "question"), semantics, logic=logic)


def exact_answers(
    context: str,
    questions: Sequence[str],
    semantics: Semantics,
    file: str | None = None,
    logic: Logic = "closed",
) -> Answers[ExactAnswer]:
    check_logic(logic)
    if logic != "closed":
        if semantics != "well-founded":
            raise InputError(f"the {semantics} semantics is for the closed world; drop it, or the {logic} logic")
        return _three_way_answers(context, questions, logic, file)
    try:
        explainer = Explainer(context, semantics)
    except InputError as error:
        raise InputError(f"{file}: {error}") if file else error from None
    name, clashes = file or "The theory", []
    if contradictions := explainer.contradictions:
        shown = "; that ".join(contradictions[:_SHOWN_CONTRADICTIONS])
        more = f" (and {hidden:,} more)" if (hidden := len(contradictions[_SHOWN_CONTRADICTIONS:])) else ""
        clashes.append(f"{name} is contradictory: it both proves and denies that {shown}{more}.")

    def answer(question: str) -> ExactAnswer:
        verdict, lines, unknown_words = explainer.explain(question)
        unknown = (f'{name} never mentions "{word}".' for word in unknown_words)
        return ExactAnswer(question, *verdict, tuple(lines), (*explainer.doubts(question), *clashes, *unknown))

    return Answers(map(answer, questions))


def _three_way_answers(context: str, questions: Sequence[str], logic: Logic, file: str | None) -> Answers[ExactAnswer]:
    # Here, so that the closed world's prover starts without the grammar.
    from rulebook.inquiry import Inquiry
    from rulebook.three_way import find

    try:
        inquiry = Inquiry(document := read_document(context), logic)
        document.refuse_if_empty()
        inquiry.refuse_if_unread()
    except InputError as error:
        raise InputError(f"{file}: {error}") if file else error from None
    doubts = Doubts(document, has_exceptions=False)

    def answer(question: str) -> ExactAnswer:
        found = find(inquiry, doubts, question)
        if found.status == "unread":
            raise ParseError(found.warnings[-1])
        return ThreeWayExactAnswer(
            question, found.answer, found.depth, found.status, found.lines, found.warnings, found.cases
        )

    return Answers(map(answer, questions))
