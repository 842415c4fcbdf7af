"""Logical forms: atoms, literals, rules and theories, with no English attached."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

__all__ = ["IS", "VARIABLE", "Atom", "Literal", "Rule", "Theory", "entities", "fact", "literal"]

IS = "is"
VARIABLE = "?"  # "someone" or "something". A rule has at most this one variable.


class Atom(NamedTuple):
    """`("Bob", "is", "big")` or `("the cat", "chases", "the dog")`. An intransitive verb has the object ""."""

    subject: str
    verb: str
    object: str

    def about(self, entity: str) -> "Atom":
        """This atom with `entity` in place of the variable."""
        subject, verb, object_ = self
        return Atom(entity if subject == VARIABLE else subject, verb, entity if object_ == VARIABLE else object_)


class Literal(NamedTuple):
    atom: Atom
    positive: bool = True

    def negated(self) -> "Literal":
        return Literal(self.atom, not self.positive)

    def about(self, entity: str) -> "Literal":
        return Literal(self.atom.about(entity), self.positive)


class Rule(NamedTuple):
    """If all the conditions hold, so does the conclusion. A fact is a rule without conditions."""

    conditions: tuple[Literal, ...]
    conclusion: Literal

    @property
    def has_variable(self) -> bool:
        return VARIABLE in self.conclusion.atom or any(VARIABLE in atom for atom, _ in self.conditions)

    def about(self, entity: str) -> "Rule":
        return Rule(tuple(condition.about(entity) for condition in self.conditions), self.conclusion.about(entity))


# One rule for each sentence, in order, so that an index into a theory is an index into its sentences.
Theory = Sequence[Rule]


def literal(subject: str, verb: str, object: str, positive: bool = True) -> Literal:
    return Literal(Atom(subject, verb, object), positive)


def fact(subject: str, verb: str, object: str, positive: bool = True) -> Rule:
    return Rule((), Literal(Atom(subject, verb, object), positive))


def atoms(theory: Theory) -> Iterator[Atom]:
    for conditions, conclusion in theory:
        for atom, _ in conditions:
            yield atom
        yield conclusion.atom


def entities(theory: Theory) -> list[str]:
    """Everything that the theory names, in order of first mention: what its variables range over."""
    named: dict[str, None] = {}
    for subject, verb, object_ in atoms(theory):
        named[subject] = None
        if verb != IS:
            named[object_] = None
    return [name for name in named if name and name != VARIABLE]
