"""The logical forms that the readers write and the engines reason over."""

import typing
from decimal import Decimal
from typing import Any, NamedTuple


class Variable(str):
    """An unknown. The unknowns of one rule differ by name."""


IS = "is"
VARIABLE = Variable("?")  # a rule's first unknown: "someone" or "something"


class Atom(NamedTuple):
    """`("Bob", "is", "big")` or `("the cat", "chases", "the dog")`. An intransitive verb has an empty object."""

    subject: Any  # a string, except in a rule book, whose terms `deduction.logic.formulas` describes
    verb: str
    object: Any

    def about(self, entity: str) -> "Atom":
        """This atom with `entity` in place of the variable."""
        subject, verb, object_ = self
        return Atom(entity if subject == VARIABLE else subject, verb, entity if object_ == VARIABLE else object_)


class Literal(NamedTuple):
    """A negative conclusion denies its atom. Whether a negative condition needs a denial is the logic's choice."""

    atom: Atom
    positive: bool = True

    def negated(self) -> "Literal":
        return Literal(self.atom, not self.positive)

    def about(self, entity: str) -> "Literal":
        return Literal(self.atom.about(entity), self.positive)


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

    conditions: tuple["Literal | Comparison | Compound", ...]
    conclusions: tuple["Literal | Comparison | Compound", ...]
    necessary: bool = False  # "only if": the conclusions are what the last condition requires


class Compound(NamedTuple):
    """ "not" has one part, "if" (condition first) and "iff" two. "xor" says that exactly one of its parts holds."""

    connective: typing.Literal["not", "and", "or", "xor", "if", "iff"]
    parts: tuple[Any, ...]  # formulas, and in a rule book comparisons too


class Quantified(NamedTuple):
    quantifier: typing.Literal["all", "some"]
    variable: Variable
    body: "Formula"


Formula = Literal | Compound | Quantified
