"""A formula in plain words, to show how a sentence was read."""

from deduction.logical_form import Atom, Compound, Formula, Literal, Quantified, Variable
from deduction.writing import write_clause


def write_literal(literal: Literal) -> str:
    subject, verb, object_ = (
        term.strip("?").upper() or "X" if isinstance(term, Variable) else term for term in literal.atom
    )
    if verb.startswith("is "):  # "is afraid of" with an object
        verb, object_ = "is", f"{verb[3:]} {object_}".strip()
    return write_clause(Literal(Atom(subject, verb, object_), literal.positive))


def write_formula(formula: Formula, is_part: bool = False) -> str:
    """ "for every X, if X sings, then (X dances or X paints)". Brackets stand where commas would leave a doubt."""
    if isinstance(formula, Literal):
        return write_literal(formula)
    if isinstance(formula, Quantified):
        quantifier = "every" if formula.quantifier == "all" else "some"
        text = f"for {quantifier} {formula.variable.strip('?').upper() or 'X'}, {write_formula(formula.body)}"
    else:
        text = _compound(formula)
    return f"({text})" if is_part else text


def _compound(formula: Compound) -> str:
    parts = [write_formula(part, is_part=True) for part in formula.parts]
    if formula.connective == "not":
        return f"it is false that {parts[0]}"
    if formula.connective == "if":
        return f"if {parts[0]}, then {parts[1]}"
    if formula.connective == "xor":
        return " or ".join(parts) + (", but not both" if len(parts) == 2 else ", but only one")
    return {"and": " and ", "or": " or ", "iff": " if and only if "}[formula.connective].join(parts)
