"""From labelled literals to the questions and problems that the generators return."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from deduction.problem import Problem, Question
from deduction.prover import Prover
from deduction.theory import Literal
from deduction.writing import write_literal


class LogicalQuestion(NamedTuple):
    literal: Literal
    label: bool | int
    depth: int


def labelled(prover: Prover, literal: Literal) -> LogicalQuestion:
    """Of a literal that the prover decides."""
    answer, depth, _ = prover.verdict(literal)
    return LogicalQuestion(literal, bool(answer), depth or 0)


def numbered(
    name: str, asked: Iterable[LogicalQuestion], write: Callable[[Literal], str] = write_literal
) -> list[Question]:
    return [Question(f"{name}-{n}", write(literal), label, depth) for n, (literal, label, depth) in enumerate(asked, 1)]


def variants(
    name: str, sentences: list[str], place: int, labels: Mapping[str, int], question: str, depth: int
) -> list[Problem]:
    """A problem for each fact in `labels`, which stands at `place` among `sentences`. Ids end in "a", "b" and "c"."""
    problems = []
    for letter, (fact, label) in zip("abc", labels.items(), strict=False):
        context = " ".join([*sentences[:place], fact, *sentences[place:]])
        problems.append(Problem(name + letter, context, [Question(name + letter, question, label, depth)]))
    return problems
