"""Building and walking formulas, for every engine. A term is a name, a `Quantity` or a `Variable`.

An atom has one of two spellings. A rule book's verb is a pattern with a slot for each term, such as `_ can approve _`
or `_ have age of #`, and its object is a tuple of terms. In plain English the object is one string, as in
`("Bob", "likes", "Ann")`, and what follows "is" is a property, not a term.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from deduction.logical_form import IS, Atom, Comparison, Compound, Formula, Literal, Quantified, Quantity, Variable

SLOTS = THING, NUMBER = "_", "#"
# Two verbs that no sentence can spell: whatever the text mentions, and whatever it treats as one individual.
MENTIONED, NAMED = "_ is mentioned", "_ is named"
EXCEPTION = "-"  # before a verb: that a rule denies it

Term = str | Quantity
Condition = Any  # a `Formula`, in which a `Comparison` may stand for a literal
Predicate = tuple[str, str, int]  # the verb, the property after "is", and the number of terms


class Exact(NamedTuple):
    """A dataset's question and its context, as formulas."""

    premises: tuple[Formula, ...]
    statement: Formula


def claim(verb: str, *terms: Any) -> Literal:
    return Literal(Atom(terms[0], verb, terms[1:]))


def is_a(kind: str, term: Term) -> Literal:
    return claim(f"_ be {kind}", term)


def kind_of(verb: str) -> str:
    """ "dog", of `_ be dog`. Empty for any other verb."""
    return verb[5:] if verb.startswith("_ be ") and verb.count(THING) == 1 and NUMBER not in verb else ""


def terms_of(atom: Atom) -> tuple[Any, ...]:
    subject, verb, object_ = atom
    if type(object_) is tuple:
        return (subject, *object_)
    return (subject, object_) if object_ and (verb != IS or isinstance(object_, Variable)) else (subject,)


def predicate(atom: Atom) -> Predicate:
    count = len(terms_of(atom))
    return atom.verb, atom.object if count == 1 else "", count


def _joined(connective: Any, parts: tuple[Condition, ...]) -> Condition:
    groups = (part.parts if is_compound(part, connective) else (part,) for part in parts)
    flat = tuple(dict.fromkeys(part for group in groups for part in group))
    return flat[0] if len(flat) == 1 else Compound(connective, flat)


def every(*parts: Condition) -> Condition:
    return _joined("and", parts)


def either(*parts: Condition) -> Condition:
    return _joined("or", parts)


def one_of(*parts: Formula) -> Formula:
    return parts[0] if len(parts) == 1 else Compound("xor", parts)


def negation(part: Condition) -> Condition:
    return part.negated() if isinstance(part, Literal) else Compound("not", (part,))


def implies(condition: Formula, conclusion: Formula) -> Formula:
    return Compound("if", (condition, conclusion))


def for_all(variables: Iterable[Variable], body: Formula) -> Formula:
    for variable in reversed(list(variables)):
        body = Quantified("all", variable, body)
    return body


def is_compound(condition: Condition, connective: str) -> bool:
    return isinstance(condition, Compound) and condition.connective == connective


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if is_compound(condition, "and") else (condition,)


def is_fact(formula: Formula) -> bool:
    """One literal, about names or about all or some, or several joined by "and"."""
    if isinstance(formula, Compound):
        return formula.connective == "and" and all(map(is_fact, formula.parts))
    return isinstance(formula.body if isinstance(formula, Quantified) else formula, Literal)


def simple_parts(condition: Condition) -> Iterator[Literal | Comparison]:
    if isinstance(condition, Compound):
        for part in condition.parts:
            yield from simple_parts(part)
    elif isinstance(condition, Quantified):
        yield from simple_parts(condition.body)
    else:
        yield condition


def literals(*conditions: Condition) -> list[Literal]:
    return [part for condition in conditions for part in simple_parts(condition) if isinstance(part, Literal)]


def signed(condition: Condition, holds: bool = True) -> Iterator[Literal]:
    """Its literals, each negated if it stands under an odd number of negations."""
    if isinstance(condition, Compound):
        for part in condition.parts:
            yield from signed(part, holds != (condition.connective == "not"))
    elif isinstance(condition, Literal):
        yield condition if holds else condition.negated()


def atoms_in(*conditions: Condition) -> Iterator[Atom]:
    return (literal.atom for literal in literals(*conditions))


def predicates(formula: Formula) -> set[Predicate]:
    return set(map(predicate, atoms_in(formula)))


def names(formulas: Iterable[Condition]) -> list[Any]:
    """The terms that are not variables, in order of first mention."""
    terms = (term for atom in atoms_in(*formulas) for term in terms_of(atom))
    return list(dict.fromkeys(term for term in terms if not isinstance(term, Variable)))


def variables_in(*conditions: Condition) -> list[Variable]:
    """In order, with repeats."""
    parts = (part for condition in conditions for part in simple_parts(condition))
    terms = (terms_of(part.atom) if isinstance(part, Literal) else (part.left, part.right) for part in parts)
    return [term for group in terms for term in group if isinstance(term, Variable)]


def filled(condition: Condition, values: Mapping[Any, Any]) -> Condition:
    """A formula with no quantifier, with these values in place of its terms."""
    if isinstance(condition, Literal):
        subject, verb, object_ = condition.atom
        object_ = tuple(map(values.get, object_, object_)) if type(object_) is tuple else values.get(object_, object_)
        return Literal(Atom(values.get(subject, subject), verb, object_), condition.positive)
    if isinstance(condition, Comparison):
        left, order, right = condition
        return Comparison(values.get(left, left), order, values.get(right, right))
    return Compound(condition.connective, tuple(filled(part, values) for part in condition.parts))
