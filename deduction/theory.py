"""The prover's theories: rules with one conclusion and at most one variable, with no English attached."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deduction.logical_form import IS, VARIABLE, Atom, Literal


class Rule(NamedTuple):
    """If all the conditions hold, so does the conclusion. A fact is a rule without conditions."""

    conditions: tuple[Literal, ...]
    conclusion: Literal

    @property
    def has_variable(self) -> bool:
        return any(VARIABLE in atom for atom in atoms([self]))

    def about(self, entity: str) -> "Rule":
        return Rule(tuple(condition.about(entity) for condition in self.conditions), self.conclusion.about(entity))


# One rule for each sentence, in order, so that an index into a theory is an index into its sentences.
Theory = Sequence[Rule]
Predicate = tuple[str, str]  # a verb and its object


def literal(subject: str, verb: str, object: str, positive: bool = True) -> Literal:
    return Literal(Atom(subject, verb, object), positive)


def fact(subject: str, verb: str, object: str, positive: bool = True) -> Rule:
    return Rule((), literal(subject, verb, object, positive))


def atoms(theory: Theory) -> Iterator[Atom]:
    return (atom for conditions, conclusion in theory for atom, _ in (*conditions, conclusion))


def entities(theory: Theory) -> list[str]:
    """Everything that the theory names, in order of first mention: what its variables range over."""
    named: dict[str, None] = {}
    for subject, verb, object_ in atoms(theory):
        named[subject] = None
        if verb != IS:
            named[object_] = None
    return [name for name in named if name and name != VARIABLE]
