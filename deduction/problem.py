"""A context with its labelled questions: what every reader and generator yields."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

UNKNOWN = 2  # the third label, beside False and True
LABEL_NAMES = ("false", "true", "unknown")


class Question(NamedTuple):
    id: str
    text: str
    label: bool | int
    depth: int | None = None
    # Optional training targets, as JSON text. They become the columns of the same names.
    question_form: str | None = None
    proof: str | None = None


class Problem(NamedTuple):
    id: str
    context: str
    questions: list[Question]
    context_forms: str | None = None


def has_unknown(problems: Iterable[Problem]) -> bool:
    return any(question.label == UNKNOWN for problem in problems for question in problem.questions)


def problem_rows(problems: Iterable[Problem], source: str, targets: Sequence[str] = ()) -> Iterator[dict[str, Any]]:
    for problem in problems:
        for question in problem.questions:
            row = {
                "id": question.id,
                "theory_id": problem.id,
                "context": problem.context,
                "question": question.text,
                "label": int(question.label),
                "depth": question.depth,
                "source": source,
            }
            for target in targets:
                row[target] = getattr(problem if target == "context_forms" else question, target)
            yield row
