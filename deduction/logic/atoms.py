"""The atoms of a rule book. The verb is a pattern with a slot for each term: `_ can approve _`, `_ have age of #`."""

from collections.abc import Iterator, Mapping
from typing import Any

from deduction.logical_form import Atom, Comparison, Compound, Literal, Quantity, Variable

SLOTS = THING, NUMBER = "_", "#"
# Two verbs that no sentence can spell: whatever the text mentions, and whatever it treats as one individual.
MENTIONED, NAMED = "_ is mentioned", "_ is named"

EXCEPTION = "-"  # before a verb: that a rule denies it

Term = str | Quantity
Condition = Any  # a Literal, a Comparison, or a Compound of conditions


def claim(verb: str, *terms: Any) -> Literal:
    return Literal(Atom(terms[0], verb, terms[1:]))


def terms_of(atom: Atom) -> tuple[Any, ...]:
    return (atom.subject, *atom.object)


def is_a(kind: str, term: Term) -> Literal:
    return claim(f"_ be {kind}", term)


def kind_of(verb: str) -> str:
    """ "dog", of `_ be dog`. Empty for any other verb."""
    return verb[5:] if verb.startswith("_ be ") and verb.count(THING) == 1 and NUMBER not in verb else ""


def _joined(connective: Any, parts: tuple[Condition, ...]) -> Condition:
    own = (part.parts if isinstance(part, Compound) and part.connective == connective else (part,) for part in parts)
    flat = tuple(dict.fromkeys(one for group in own for one in group))
    return flat[0] if len(flat) == 1 else Compound(connective, flat)


def every(*parts: Condition) -> Condition:
    return _joined("and", parts)


def either(*parts: Condition) -> Condition:
    return _joined("or", parts)


def negation(part: Condition) -> Condition:
    return part.negated() if isinstance(part, Literal) else Compound("not", (part,))


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, Compound) and condition.connective == "and" else (condition,)


def simple_parts(condition: Condition) -> Iterator[Literal | Comparison]:
    if isinstance(condition, Compound):
        for part in condition.parts:
            yield from simple_parts(part)
    else:
        yield condition


def signed(condition: Condition, holds: bool = True) -> Iterator[Literal]:
    """Its literals, each negated if it stands under an odd number of negations."""
    if isinstance(condition, Compound):
        for part in condition.parts:
            yield from signed(part, holds != (condition.connective == "not"))
    elif isinstance(condition, Literal):
        yield condition if holds else condition.negated()


def atoms_in(*conditions: Condition) -> Iterator[Atom]:
    return (part.atom for one in conditions for part in simple_parts(one) if isinstance(part, Literal))


def variables_in(*conditions: Condition) -> list[Variable]:
    """In order, with repeats."""
    parts = (part for one in conditions for part in simple_parts(one))
    terms = (term for part in parts for term in (terms_of(part.atom) if isinstance(part, Literal) else part[::2]))
    return [term for term in terms if isinstance(term, Variable)]


def filled(condition: Condition, values: Mapping[Any, Any]) -> Condition:
    if isinstance(condition, Literal):
        terms = [values.get(term, term) for term in terms_of(condition.atom)]
        return Literal(claim(condition.atom.verb, *terms).atom, condition.positive)
    if isinstance(condition, Comparison):
        left, order, right = condition
        return Comparison(values.get(left, left), order, values.get(right, right))
    return Compound(condition.connective, tuple(filled(part, values) for part in condition.parts))
