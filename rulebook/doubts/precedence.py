"""Two rules about one thing, where the text may mean the other to win."""

import re
from collections.abc import Iterator, Sequence

from deduction.logic.atoms import MENTIONED, NAMED, NUMBER, claim
from deduction.logic.clauses import EXCEPTION, HOLDS, IMPLIED, Clause, Index, Row
from deduction.logic.datalog import Instance, Solver
from deduction.logic.quantities import UNKNOWN, compare
from deduction.logical_form import Implication, Quantity, Variable
from rulebook.english.wording import Wording
from rulebook.proofs import literal_of, premises
from rulebook.theory import Theory

_INSISTS = re.compile(
    r"(?i)^(?:however|but|nevertheless)\b|\b(?:still|always|even|regardless|notwithstanding|despite)\b"
)
_FIGURE = re.compile(r"\d[\d.,]*")
_MOST_TRIED = 20


def _is_rule(instance: Instance) -> bool:
    return instance[0] >= 0 and instance[1] is not None and not instance[1][0].is_fact


def _differ(first: object, second: object) -> bool:
    """$5 and $10, or "10% discount" and "20% discount"."""
    if isinstance(first, Quantity) and isinstance(second, Quantity):
        return first[:2] != second[:2] and compare(first, "<", second._replace(low=first.low, high=first.low)) is False
    return first != second and _FIGURE.sub("", str(first)) == _FIGURE.sub("", str(second))


class Precedence:
    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._beaten: dict[Clause, int | None] = {}

    def _supposing(self, clause: Clause) -> tuple[Solver, Row]:
        """What follows for things that meet its conditions and of which no more is known, and its conclusion."""

        def fixed(row: Row) -> Row:
            return tuple(UNKNOWN if one in values else f"\0{one}" if type(one) is Variable else one for one in row)

        rows = [row for kind, row in clause.body if kind == HOLDS]
        values = {row[-1] for row in rows if NUMBER in row[0] and type(row[-1]) is Variable}
        facts = [fixed(row) for row in rows]
        facts += [(verb, term) for row in facts for term in row[1:] for verb in (NAMED, MENTIONED)]
        own = Index().add_clauses(Clause(row, (), IMPLIED, None, True) for row in facts)
        return Solver([self._theory.program.index, own]), fixed(clause.head)

    def always_beaten_by(self, clause: Clause) -> int | None:
        """The denial that applies wherever this rule does, as "No visitor may" does to "Escorted visitors may"."""
        if clause not in self._beaten:
            solver, head = self._supposing(clause)
            self._beaten[clause] = None
            if solver.value(denial := (EXCEPTION + head[0], *head[1:])):
                used = list(premises(solver, denial))
                on_facts = any(one[0] >= 0 and not _is_rule(one) for one in used)  # "if it rains"
                on_gaps = any(row[0][0] != EXCEPTION for one in used for row in one[4])  # "unless they have paid"
                if used[-1][0] >= 0 and not (on_facts or on_gaps):
                    self._beaten[clause] = used[-1][0]
        return self._beaten[clause]

    def of_denials(self, solver: Solver) -> Iterator[tuple[Implication, str]]:
        """For each denial that beat what looks like an exception to it: what would lift it, and the warning."""
        theory, values = self._theory, solver.values
        for denial in [row for row, value in values.items() if value and row[0][0] == EXCEPTION]:
            row, (by, used, *_) = (denial[0][1:], *denial[1:]), solver.reasons[denial]
            for one in solver.instances.get(row, ()) if by >= 0 and not used[0].form.necessary else ():
                applies = all(map(values.get, one[3])) and not any(values.get(no) for no in one[4] if no != denial)
                if applies and _is_rule(one) and not values[row]:
                    insists = one[0] > by and _INSISTS.search(theory.book.statements[one[0]].text)
                    if insists or self.always_beaten_by(one[1][0]) is not None:
                        lifted = claim(EXCEPTION + denial[0], *denial[1:])
                        yield Implication((), (lifted,)), self.overruled(one[0], by)

    def overruled(self, source: int, by: int) -> str:
        return (
            f"{self._theory.quote(source)} may be meant as an exception to the denial in {self._theory.place(by)}, "
            'but a denial always wins; give that one an "unless"'
        )

    def of_values(self, answered: Solver, solver: Solver, proved: Sequence[Row], wording: Wording) -> Iterator[str]:
        """Where one rule gives "pays $10" and another "pays $5". `solver` is a fresh one."""
        used = {one[2]: one for row in proved[:_MOST_TRIED] for one in premises(answered, row) if _is_rule(one)}
        for row, own in (pair for pair in used.items() if pair[0][2:] and pair[0][0][0] == "_"):
            is_label = isinstance(row[-1], str) and self._theory.is_named(row[-1])
            if is_label or not (isinstance(row[-1], Quantity) or _FIGURE.search(row[-1])):
                continue
            for other in solver.lookup((*row[:-1], None)):
                if solver.values[other] and _differ(row[-1], other[-1]) and _is_rule(rival := solver.reasons[other]):
                    supposed, head = self._supposing(own[1][0])
                    is_narrower = supposed.value((*head[:-1], other[-1]))  # so it is this one that replaces
                    if rival[0] != own[0] and not is_narrower:
                        yield (
                            f"{self._theory.quote(rival[0])} gives that {wording.clause(literal_of(other))}, "
                            f"and was not taken to replace {self._theory.place(own[0])}"
                        )
