"""The logical form that the prover and IMA-FC share. A checkpoint cannot import `deduction`, so each has this file."""

import typing
from decimal import Decimal
from typing import Generic, NamedTuple, TypeVar


class Variable(str):
    """An unknown. The unknowns of one rule differ by name."""


IS = "is"
VARIABLE = Variable("?")  # a rule's first unknown: "someone" or "something"
Phrase = tuple[str, ...]  # words, any of which may be a variable: "teaches ?", "? password"
Term = TypeVar("Term", bound=typing.Any)  # a str from the parser, a Phrase from the reader


def substitute(term: Term, entity: Term, variable: Variable = VARIABLE) -> typing.Any:
    if isinstance(term, str):
        return entity if term == variable else term
    if term == (variable,):
        return entity
    return tuple([word for part in term for word in (entity if part == variable else (part,))])


class Atom(NamedTuple, Generic[Term]):
    """`("Bob", "is", "big")` or `("the cat", "chases", "the dog")`. An intransitive verb has an empty object."""

    subject: Term
    verb: str
    object: Term

    def has(self, variable: Variable = VARIABLE) -> bool:
        return variable in (self if isinstance(self.subject, str) else self.subject + self.object)

    def about(self, entity: Term, variable: Variable = VARIABLE) -> "Atom[Term]":
        """This atom with `entity` in place of the variable."""
        subject, verb, object_ = self
        subject = substitute(subject, entity, variable) if variable in subject else subject
        return Atom(subject, verb, substitute(object_, entity, variable) if variable in object_ else object_)


class Literal(NamedTuple):
    """A negative conclusion denies its atom. Whether a negative condition needs a denial is the logic's choice."""

    atom: Atom
    positive: bool = True

    def negated(self) -> "Literal":
        return Literal(self.atom, not self.positive)

    def about(self, entity: Term) -> "Literal":
        return Literal(self.atom.about(entity), self.positive)


class Either(NamedTuple):
    options: tuple[Literal, ...]
    exclusive: bool = False  # "but not both"


class Quantity(NamedTuple):
    """A number or a date, or all those between two. A bound's second part is 1 for "just over", -1 for "just under"."""

    low: tuple[Decimal, int]
    high: tuple[Decimal, int]
    unit: str = ""
    text: str = ""  # as it was written


class Comparison(NamedTuple):
    """Of quantities, or with "=" and "!=" of names too."""

    left: str | Quantity
    order: typing.Literal["<", "<=", "=", "!=", ">=", ">"]
    right: str | Quantity


class Implication(NamedTuple):
    """If all the conditions hold, so do all the conclusions, whatever the variables stand for.

    A variable that stands only within one negated condition is that condition's own: there is no such thing.
    """

    conditions: tuple["Literal | Either | Comparison | Compound", ...]
    conclusions: tuple["Literal | Either | Comparison | Compound", ...]
    necessary: bool = False  # "only if": the conclusions are what the last condition requires


class Compound(NamedTuple):
    """ "not" has one part, "if" (condition first) and "iff" two. "xor" says that exactly one of its parts holds."""

    connective: typing.Literal["not", "and", "or", "xor", "if", "iff"]
    parts: tuple[typing.Any, ...]  # formulas, and in a rule book comparisons too


class Quantified(NamedTuple):
    quantifier: typing.Literal["all", "some"]
    variable: Variable
    body: "Formula"


Formula = Literal | Compound | Quantified
