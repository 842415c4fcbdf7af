"""Building and walking formulas. A term is a name or a `Variable`; what follows "is" is a property, and no term."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from deduction.logical_form import IS, Atom, Compound, Formula, Literal, Quantified, Variable

Predicate = tuple[str, str, int]  # the verb, the property after "is", and the number of terms


class Exact(NamedTuple):
    """A dataset's question and its context, as formulas."""

    premises: tuple[Formula, ...]
    statement: Formula


def terms(atom: Atom) -> tuple[str, ...]:
    has_object = atom.object and (atom.verb != IS or isinstance(atom.object, Variable))
    return (atom.subject, atom.object) if has_object else (atom.subject,)


def predicate(atom: Atom) -> Predicate:
    count = len(terms(atom))
    return atom.verb, atom.object if count == 1 else "", count


def filled(atom: Atom, values: Mapping[str, str]) -> Atom:
    subject, verb, object_ = atom
    return Atom(values.get(subject, subject), verb, values.get(object_, object_))


def literals(formula: Formula) -> Iterator[Literal]:
    if isinstance(formula, Literal):
        yield formula
    else:
        for part in formula.parts if isinstance(formula, Compound) else (formula.body,):
            yield from literals(part)


def names(formulas: Iterable[Formula]) -> list[str]:
    """In order of first mention."""
    found = (term for formula in formulas for atom, _ in literals(formula) for term in terms(atom))
    return list(dict.fromkeys(term for term in found if not isinstance(term, Variable)))


def predicates(formula: Formula) -> set[Predicate]:
    return {predicate(atom) for atom, _ in literals(formula)}


def is_fact(formula: Formula) -> bool:
    """One literal, about names or about all or some, or several joined by "and"."""
    if isinstance(formula, Quantified):
        return isinstance(formula.body, Literal)
    if isinstance(formula, Compound):
        return formula.connective == "and" and all(map(is_fact, formula.parts))
    return isinstance(formula, Literal)


def negation(formula: Formula) -> Formula:
    if isinstance(formula, Literal):
        return formula.negated()
    if isinstance(formula, Compound) and formula.connective == "not":
        return formula.parts[0]
    return Compound("not", (formula,))


def all_of(*parts: Formula) -> Formula:
    return parts[0] if len(parts) == 1 else Compound("and", parts)


def any_of(*parts: Formula) -> Formula:
    return parts[0] if len(parts) == 1 else Compound("or", parts)


def one_of(*parts: Formula) -> Formula:
    return parts[0] if len(parts) == 1 else Compound("xor", parts)


def implies(condition: Formula, conclusion: Formula) -> Formula:
    return Compound("if", (condition, conclusion))


def for_all(variables: Iterable[Variable], body: Formula) -> Formula:
    for variable in reversed(list(variables)):
        body = Quantified("all", variable, body)
    return body
