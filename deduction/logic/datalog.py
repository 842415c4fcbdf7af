"""Closed-world answers. Only what a goal needs is worked out: joins on indexes give the rule instances that bear on
it, and their well-founded model decides it. Nothing here recurses."""

import gc
from collections import deque
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, product
from typing import Any

from deduction.errors import InputError
from deduction.grounding import derive, well_founded
from deduction.logic.atoms import MENTIONED, NAMED, NUMBER, Condition, kind_of
from deduction.logic.clauses import (
    COMPARES,
    EXCEPTION,
    FAILS,
    GROUP,
    HOLDS,
    IMPLIED,
    STATED,
    TABLE,
    Clause,
    Index,
    Row,
    query_clauses,
)
from deduction.logic.quantities import UNKNOWN, compare
from deduction.logical_form import Variable

MAX_STEPS = 2_000_000  # matches of a condition, for one question
_WIDE = 64  # a join with more matches is counted at once and made later, so that a hopeless one is never made
# The source, the clause with its variables' values, the conclusion, and the atoms that must hold and fail.
Instance = tuple[int, Any, Row, tuple[Row, ...], tuple[Row, ...]]
_UNDECIDED: Row = (f"{GROUP}undecided",)  # an atom that is neither true nor false
_queries = count()


@contextmanager
def without_collection() -> Iterator[None]:
    """A question's many tuples would make the collector scan the whole table, which takes longer than the answer."""
    restore = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    try:
        yield
    finally:
        restore()


def _plan(clause: Clause, bound: set[Any]) -> tuple[tuple[int, Any], ...] | None:
    """Tests come as soon as they can, and of the rest what is most bound. None if a number is never bound."""
    left, plan = list(clause.body), []

    def rank(step: tuple[int, Any]) -> tuple[int, ...]:
        kind, row = step
        terms = row[::2] if kind == COMPARES else row[1:]
        free = sum(type(term) is Variable and term not in bound for term in terms)
        if kind != HOLDS:
            return (5,) if free else (0 if kind == COMPARES else 2,)
        if not free:
            return (1,)
        is_tied = any(term in bound for term in terms)
        is_broad = 2 if row[0] in (MENTIONED, NAMED) else bool(kind_of(row[0]))
        return (3, 0, free) if is_tied else (3, 1, free) if free < len(terms) else (4, not kind_of(row[0]), is_broad)

    while left:
        step = min(left, key=rank)
        if rank(step) == (5,):
            return None
        left.remove(step)
        plan.append(step)
        bound.update(term for term in step[1][1:] if type(term) is Variable and step[0] == HOLDS)
    return tuple(plan) if all(type(term) is not Variable or term in bound for term in clause.head) else None


class Solver:
    """One question's work. A comparison with no answer fails, or with `doubtful` leaves undetermined what needs it."""

    def __init__(
        self,
        programs: Sequence[Index],
        table: Index | None = None,
        removed: Container[int] = (),
        doubtful: bool = False,
    ) -> None:
        self._own = Index()
        self._programs, self._table, self._removed, self._doubtful = [*programs, self._own], table, removed, doubtful
        self.goals: dict[Row, tuple[dict[Row, None], list[Any]]] = {}  # each with its answers, and who waits for them
        self.values: dict[Row, bool | None] = {_UNDECIDED: None} if doubtful else {}
        self.reasons: dict[Row, Instance] = {}
        self.instances: dict[Row, list[Instance]] = {}
        self.incomparable: dict[tuple[Any, Any], int] = {}  # each pair with the source of its rule
        self.compared: dict[Row, int] = {}  # the goals that ask for a number
        self._agenda: list[Any] = []
        self._joins: deque[Iterator[tuple[Any, Row]]] = deque()
        self._fresh: list[Instance] = []
        self._steps = 0

    def add(self, clauses: Iterable[Clause]) -> "Solver":
        """Before any goal that they bear on."""
        self._own.add_clauses(clauses)
        return self

    def query(self, condition: Condition, wanted: Sequence[Variable] = ()) -> list[Row]:
        """A row for each way to meet the condition, with the values of `wanted`. Some may be undetermined."""
        head = (f"{GROUP}?{next(_queries)}", *wanted)
        return self.add(query_clauses(head, condition)).lookup((head[0], *[None] * len(wanted)))

    def lookup(self, goal: Row) -> list[Row]:
        answers = self._demand(goal)[0]
        self._run()
        return [row for row in answers if self.values[row] is not False]

    def value(self, row: Row) -> bool | None:
        return self.values[row] if self.lookup(row) else False

    def _demand(self, goal: Row) -> tuple[dict[Row, None], list[Any]]:
        if (known := self.goals.get(goal)) is not None:
            return known
        known = self.goals[goal] = {}, []
        is_stated = goal[0][0] == STATED
        plain = (goal[0][1:], *goal[1:]) if is_stated else goal
        for row in self._table.candidates(goal) if self._table else ():
            if all(term is None or term == own for term, own in zip(goal, row, strict=True)):
                known[0][row] = None
                if row not in self.values:
                    self.values[row], self.reasons[row] = True, (TABLE, None, row, (), ())
                self._steps += 1
        for program in self._programs:
            for clause in program.candidates(plain):
                if clause.source in self._removed or (is_stated and not clause.is_fact):
                    continue
                values: dict[Any, Any] = {}
                for term, own in zip(clause.head, plain, strict=True):
                    if own is not None and own != (values.setdefault(term, own) if type(term) is Variable else term):
                        break
                else:
                    if (key := tuple(values)) not in clause.plans:
                        clause.plans[key] = _plan(clause, set(values))
                    if (plan := clause.plans[key]) is not None:
                        self._agenda.append((clause, plan, 0, values, (), (), goal))
                        self._steps += 1
        return known

    def _run(self) -> None:
        agenda = self._agenda
        while agenda or self._joins:
            if self._steps > MAX_STEPS:
                raise InputError(
                    f"the question needs over {MAX_STEPS:,} matches of conditions; "
                    "ask about fewer things, or link the variables of each rule"
                )
            if not agenda:
                for waiter, row in self._joins.popleft():
                    self._resume(waiter, row)
                continue
            clause, plan, at, values, needed, excluded, goal = agenda.pop()
            while at < len(plan):
                kind, step = plan[at]
                at += 1
                if kind == COMPARES:
                    left, right = values.get(step[0], step[0]), values.get(step[2], step[2])
                    if (result := compare(left, step[1], right)) is None and UNKNOWN not in (left, right):
                        self.incomparable.setdefault((left, right), clause.source)
                    if result is None and self._doubtful:
                        needed += (_UNDECIDED,)
                    elif not result:
                        break
                    continue
                asked = tuple([values.get(term) if type(term) is Variable else term for term in step])
                answers, waiting = self._demand(asked)
                if kind == FAILS:
                    excluded += (asked,)
                    continue
                is_having = clause.source == IMPLIED and clause.head[0].endswith(" of _")  # 3 points are points
                if asked[-1] is None and NUMBER in asked[0] and not is_having:
                    self.compared.setdefault(asked, clause.source)
                    self._ask_for_bounds(clause, step[-1], values)
                waiting.append(waiter := (clause, plan, at, values, needed, excluded, goal))
                if answers:
                    self._join((waiter,), answers)
                break
            else:
                self._conclude(clause, values, needed, excluded, goal)
        if self._fresh:
            self._settle()

    def _ask_for_bounds(self, clause: Clause, number: Variable, values: Any) -> None:
        """Of two numbers that are compared, both may be missing, and the join would stop at the first."""
        pairs = (step[::2] for kind, step in clause.body if kind == COMPARES and number in step[::2])
        others = {term for pair in pairs for term in pair if type(term) is Variable} - {number, *values}
        for step in (step for kind, step in clause.body if kind == HOLDS and step[-1] in others):
            goal = tuple([values.get(term) if type(term) is Variable else term for term in step])
            if None not in goal[:-1]:
                self._demand(goal)
                self.compared.setdefault(goal, clause.source)

    def _join(self, waiters: Collection[Any], rows: Collection[Row]) -> None:
        self._steps += (size := len(waiters) * len(rows))
        if size > _WIDE:
            self._joins.append(product(waiters, rows))  # which copies both as they are now
        else:
            for waiter, row in product(waiters, rows):
                self._resume(waiter, row)

    def _resume(self, waiter: Any, row: Row) -> None:
        clause, plan, at, values, needed, excluded, goal = waiter
        values = values.copy()
        for term, own in zip(plan[at - 1][1], row, strict=True):
            if type(term) is Variable and values.setdefault(term, own) != own:
                return
        self._agenda.append((clause, plan, at, values, (*needed, row), excluded, goal))

    def _conclude(
        self, clause: Clause, values: Any, needed: tuple[Row, ...], excluded: tuple[Row, ...], goal: Row
    ) -> None:
        head = (goal[0], *[values.get(term, term) for term in clause.head[1:]])
        if not clause.is_fact:
            verb = EXCEPTION + head[0]
            for program in self._programs:
                if verb in program.by_verb:
                    self._demand(exception := (verb, *head[1:]))
                    excluded += (exception,)
                    break
        if head not in self.values:
            self._fresh.append((clause.source, (clause, values), head, needed, excluded))
        answers, waiting = self.goals[goal]
        if head not in answers:
            answers[head] = None
            self._join(waiting, (head,))

    def _settle(self) -> None:
        """Decides the new atoms. Those decided before keep their values."""
        fresh, self._fresh, values = sorted(self._fresh, key=lambda one: one[0]), [], self.values
        facts: list[Any] = [one for one in fresh if not one[3] and not one[4]]
        rules: list[Any] = [one for one in fresh if one[3] or one[4]]
        for row in {row: None for one in rules for row in one[3] + one[4] if row in values}:
            if values[row]:
                facts.append((0, None, row, (), ()))
            elif values[row] is None:
                rules.append((0, None, row, (), (row,)))
        heads = {one[2] for one in rules + facts}
        model: Any = {}
        if any(row in heads for one in rules for row in one[4]):
            model = well_founded(rules, facts)
            rules = [one for one in rules if all(model.get(row, False) is False for row in one[4])]
        reasons: Any = derive(rules, facts)[1]
        for one in fresh:
            row = one[2]
            self.instances.setdefault(row, []).append(one)
            if row in reasons:
                values[row], self.reasons[row] = True, reasons[row]
            else:
                values[row] = None if model.get(row, False) is None else False
