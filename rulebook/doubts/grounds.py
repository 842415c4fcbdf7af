"""What an answer rests on, in words and names, so that a sentence outside its proof can be held against it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from deduction.layout import Doubt
from deduction.logic.clauses import DENIAL, EXCEPTION, GROUP, STATED, Row
from deduction.logic.datalog import Solver, premises
from deduction.logic.formulas import MENTIONED, NAMED
from rulebook.doubts.words import clues
from rulebook.english import Statement
from rulebook.theory import Theory, concluded


def plain_verb(verb: str) -> str:
    return verb.lstrip(EXCEPTION + DENIAL + STATED)


def is_rule(statement: Statement) -> bool:
    return any(form.conditions for form in statement.forms)


def verbs_of(statements: Iterable[Statement]) -> frozenset[str]:
    """What they conclude or deny."""
    return frozenset(map(plain_verb, concluded(form for statement in statements for form in statement.forms)))


def doubt_about(theory: Theory, source: int, reason: str, kind: str = "") -> Doubt:
    return Doubt(theory.line(source), "", f"{theory.quote(source)} {reason}", kind=kind)


def _said(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row[0][0] != GROUP and row[0] not in (NAMED, MENTIONED) and "\0" not in row[0]]


def words_in(theory: Theory, rows: Iterable[Row]) -> frozenset[str]:
    parts = {part for row in _said(rows) for part in row if type(part) is str}
    return clues(" ".join(sorted(part for part in parts if not theory.is_named(part))))


class Grounds:
    def __init__(
        self, theory: Theory, solver: Solver, asked: Iterable[Row], proved: Sequence[Row], is_open: bool
    ) -> None:
        """`is_open` says that the answer may be about anyone."""
        self._theory, self._solver, self.is_open = theory, solver, is_open
        self.asked, self.goals = _said(asked), _said(solver.goals)
        self.true = _said(row for row, value in solver.values.items() if value)
        self.verbs = {plain_verb(verb) for verb, *_ in self.goals}
        self.subjects = {term for _, *terms in (*self.asked, *self.true) for term in terms if type(term) is str}
        self.sources = {instance.source for instance in solver.reasons.values()}  # all that concluded something
        steps = list(premises(solver, *proved[:1]))
        self.proof = {step.source for step in steps}
        is_ruled = any(step.excluded or (step.source >= 0 and step.needed) for step in steps)
        self.is_stated = bool(proved) and not (is_open or is_ruled)  # the answer is a fact as the text gives it

    @cached_property
    def hangs_on_what_holds(self) -> bool:
        """Whether it could change if less held. What is unprovable stays so, unless a "not" or an exception is met."""
        instances = chain.from_iterable(self._solver.instances.values())
        return bool(self.proof) or not self.asked or any(instance.excluded for instance in instances)

    @cached_property
    def words(self) -> frozenset[str]:
        """Of all that was looked for."""
        return words_in(self._theory, [*self.goals, *self.asked])

    @cached_property
    def true_words(self) -> frozenset[str]:
        return words_in(self._theory, self.true)

    @cached_property
    def failed(self) -> set[frozenset[str]]:
        """The words of each thing that was looked for and not found, but for exceptions."""
        values, goals = self._solver.values, self._solver.goals
        failed = (goal for goal in self.goals if goal[0][0] == "_" and not any(map(values.get, goals[goal][0])))
        return {words_in(self._theory, [goal]) for goal in failed} - {frozenset()}
