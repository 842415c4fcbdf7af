"""Rules that cannot be meant as they were read: one that a denial always beats, or two that give different amounts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from deduction.layout import Doubt
from deduction.logic.clauses import EXCEPTION, HOLDS, IMPLIED, Clause, Index, Row
from deduction.logic.datalog import Solver, premises
from deduction.logic.formulas import MENTIONED, NAMED, NUMBER, Condition, claim, every
from deduction.logic.quantities import UNKNOWN, compare, within
from deduction.logical_form import Comparison, Implication, Literal, Quantity, Variable
from rulebook.definitions import implies
from rulebook.doubts.grounds import doubt_about
from rulebook.proofs import literal_of
from rulebook.query import Query
from rulebook.theory import Theory

_INSISTS = re.compile(
    r"(?i)^(?:however|but|nevertheless)\b|\b(?:still|always|even|regardless|notwithstanding|despite)\b"
)
_FIGURE = re.compile(r"\d[\d.,]*")
_MOST_TRIED = 20


def impossible_part(rule: Implication) -> Condition | None:
    """Conditions that exclude each other, such as "over 60 and under 18"."""
    literals = [part for part in rule.conditions if isinstance(part, Literal) and not rule.necessary]
    if clash := next((part for part in literals if part.negated() in literals), None):
        return every(clash, clash.negated())
    values = {part.atom.object[-1]: part for part in literals if part.positive and part.atom.object}
    tests = defaultdict(list)
    for test in rule.conditions:
        if isinstance(test, Comparison) and isinstance(test.right, Quantity) and (value := values.get(test.left)):
            tests[value.atom.subject, value.atom.verb, test.right.unit].append((value, test, test.right))
    for bounds in tests.values():
        if (passing := within((test.order, bound) for _, test, bound in bounds)).low > passing.high:
            return every(*(part for value, test, _ in bounds for part in (value, test)))
    return None


def _supposing(theory: Theory, clause: Clause) -> tuple[Solver, Row]:
    """What follows for things that meet its conditions and of which no more is known, and its conclusion."""
    rows = [row for kind, row in clause.body if kind == HOLDS]
    things = {term: f"\0{term}" for row in (*rows, clause.head) for term in row[1:] if type(term) is Variable}
    terms = things | {row[-1]: UNKNOWN for row in rows if NUMBER in row[0] and type(row[-1]) is Variable}
    *facts, head = (tuple(terms.get(term, term) for term in row) for row in (*rows, clause.head))
    facts += [(verb, term) for row in facts for term in row[1:] for verb in (NAMED, MENTIONED)]
    supposed = Index().add_clauses(Clause(row, (), IMPLIED, None, True) for row in facts)
    return Solver([theory.program.index, supposed]), head


def always_beaten_by(theory: Theory, clause: Clause) -> int | None:
    """The denial that applies wherever this rule does, as "No visitor may" does to "Escorted visitors may"."""
    solver, (verb, *terms) = _supposing(theory, clause)
    if not solver.value(denial := (EXCEPTION + verb, *terms)):
        return None
    used = list(premises(solver, denial))
    needs_facts = any(step.source >= 0 and not step.is_rule for step in used)  # "if it rains"
    has_way_out = any(not verb.startswith(EXCEPTION) for step in used for verb, *_ in step.excluded)  # "unless"
    return used[-1].source if used[-1].source >= 0 and not (needs_facts or has_way_out) else None


def overruled(theory: Theory, source: int, by: int) -> Doubt:
    reason = f"may be meant as an exception to the denial in {theory.place(by)}, but a denial always wins"
    return doubt_about(theory, source, f'{reason}; give that one an "unless"', "never fires")


def of_denials(theory: Theory, solver: Solver) -> Iterator[Doubt]:
    """A denial beat a rule that looks like an exception to it."""
    values = solver.values
    for denial in [row for row, value in values.items() if value and row[0][0] == EXCEPTION]:
        verb, *terms = denial
        row, winner = (verb[1:], *terms), solver.reasons[denial]
        for rule in solver.instances.get(row, ()) if winner.source >= 0 and not winner.is_requirement else ():
            applies = all(map(values.get, rule.needed)) and not any(map(values.get, set(rule.excluded) - {denial}))
            if applies and rule.is_rule and not values[row]:
                insists = rule.source > winner.source and _INSISTS.search(theory.book.statements[rule.source].text)
                if insists or always_beaten_by(theory, rule.clause) is not None:
                    lifted = implies(claim(EXCEPTION + verb, *terms))
                    yield overruled(theory, rule.source, winner.source)._replace(add=(lifted,))


def _differ(first: object, second: object) -> bool:
    """$5 and $10, or "10% discount" and "20% discount"."""
    if isinstance(first, Quantity) and isinstance(second, Quantity):
        is_comparable = compare(first, "<", second._replace(low=first.low, high=first.low)) is False
        return is_comparable and (first.low, first.high) != (second.low, second.high)
    return first != second and _FIGURE.sub("", str(first)) == _FIGURE.sub("", str(second))


def of_amounts(query: Query, answered: Solver, proved: Sequence[Row]) -> Iterator[Doubt]:
    """One rule gives "pays $10" and another "pays $5"."""
    theory, solver = query.theory, query.solver()
    for used in (step for step in premises(answered, *proved[:_MOST_TRIED]) if step.is_rule):
        verb, *subjects, amount = used.head
        has_figure = isinstance(amount, Quantity) or (_FIGURE.search(amount) and not theory.is_named(amount))
        for row in solver.lookup((verb, *subjects, None)) if subjects and verb[0] == "_" and has_figure else ():
            if solver.values[row] and _differ(amount, row[-1]) and (other := solver.reasons[row]).is_rule:
                supposed, head = _supposing(theory, used.clause)
                is_narrower = supposed.value((*head[:-1], row[-1]))  # so it is the one used that replaces the other
                if other.source != used.source and not is_narrower:
                    reason = f"gives that {query.wording.clause(literal_of(row))}, and was not taken to replace"
                    yield doubt_about(theory, other.source, f"{reason} {theory.place(used.source)}")
