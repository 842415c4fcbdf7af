"""A context with its labelled questions: what every reader and generator yields."""

from typing import NamedTuple


class Question(NamedTuple):
    id: str
    text: str
    label: bool
    depth: int | None = None
    # Optional training targets, as JSON text. They become the columns of the same names.
    question_form: str | None = None
    proof: str | None = None


class Problem(NamedTuple):
    id: str
    context: str
    questions: list[Question]
    context_forms: str | None = None
