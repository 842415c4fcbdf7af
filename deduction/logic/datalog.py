"""Closed-world answers. Only what a goal needs is worked out: joins on indexes give the rule instances that bear on
it, and their well-founded model decides it. Nothing here recurses."""

import gc
from collections import Counter, deque
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, product
from operator import attrgetter
from typing import Any, NamedTuple

from deduction.errors import InputError
from deduction.grounding import derive, well_founded
from deduction.logic import clauses
from deduction.logic.clauses import COMPARES, DIRECT, FAILS, GROUP, HOLDS, IMPLIED, STATED, TABLE, Clause, Index, Row
from deduction.logic.formulas import EXCEPTION, MENTIONED, NAMED, NUMBER, Condition, kind_of
from deduction.logic.quantities import UNKNOWN, compare
from deduction.logical_form import Variable

MAX_STEPS = 2_000_000  # matches of a condition, for one question
_WIDE = 64  # a join with more matches is counted at once and made later, so that a hopeless one is never made
_MOST_DEFINITIONS = 10_000  # tried for one verb, goal by goal, before it is worked out for all things at once
_UNDECIDED: Row = (f"{GROUP}undecided",)  # an atom that is neither true nor false
_queries = count()


class Instance(NamedTuple):
    """A clause with values for its variables, laid out as `deduction.grounding` takes it."""

    source: int
    used: Any  # the clause and the values; None for a row of the table
    head: Row
    needed: tuple[Row, ...] = ()
    excluded: tuple[Row, ...] = ()

    @property
    def clause(self) -> Clause:
        return self.used[0]

    @property
    def is_rule(self) -> bool:
        """Whether it is a use of a sentence, and not of a fact."""
        return self.source >= 0 and self.used is not None and not self.clause.is_fact

    @property
    def is_requirement(self) -> bool:
        return self.clause.form is not None and self.clause.form.necessary


@contextmanager
def without_collection() -> Iterator[None]:
    """A question's many tuples would make the collector scan the whole table, which takes longer than the answer."""
    restore = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    try:
        yield
    finally:
        restore()


def _plan(head: Row, body: Sequence[clauses.Test], bound: set[Any]) -> tuple[clauses.Test, ...] | None:
    """Tests come as soon as they can, and of the rest what is most bound. None if a number is never bound."""
    left, plan = list(body), []

    def rank(step: clauses.Test) -> tuple[int, ...]:
        kind, row = step
        terms = row[::2] if kind == COMPARES else row[1:]
        free = sum(type(term) is Variable and term not in bound for term in terms)
        if kind != HOLDS:
            return (5,) if free else (0 if kind == COMPARES else 2,)
        if not free:
            return (1,)
        if any(term in bound for term in terms):
            return (3, 0, free, row[0] == head[0])  # recursion last, when its terms have values
        is_broad = 2 if row[0] in (MENTIONED, NAMED) else bool(kind_of(row[0]))
        return (3, 1, free) if free < len(terms) else (4, not kind_of(row[0]), is_broad)

    while left:
        step = min(left, key=rank)
        if rank(step) == (5,):
            return None
        left.remove(step)
        plan.append(step)
        bound.update(term for term in step[1][1:] if type(term) is Variable and step[0] == HOLDS)
    return tuple(plan) if all(type(term) is not Variable or term in bound for term in head) else None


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
        self._transitive: dict[str, Clause] = {}  # by verb
        self._definitions_tried: Counter[str] = Counter()
        self._whole: dict[str, Index] = {}  # the verbs that are worked out for all things, with their rows so far
        self._agenda: list[Any] = []
        self._joins: deque[Iterator[tuple[Any, Row]]] = deque()
        self._fresh: list[Instance] = []
        self._steps = 0

    def add(self, more: Iterable[Clause]) -> "Solver":
        """Before any goal that they bear on."""
        self._own.add_clauses(more)
        return self

    def query(self, condition: Condition, wanted: Sequence[Variable] = ()) -> list[Row]:
        """A row for each way to meet the condition, with the values of `wanted`. Some may be undetermined."""
        head = (f"{GROUP}?{next(_queries)}", *wanted)
        return self.add(clauses.query_clauses(head, condition)).lookup((head[0], *[None] * len(wanted)))

    def lookup(self, *goals: Row) -> list[Row]:
        found = [answers for answers, _ in map(self._demand, goals)]
        self._run()
        return [row for answers in found for row in answers if self.values[row] is not False]

    def value(self, row: Row) -> bool | None:
        return self.values[row] if self.lookup(row) else False

    def _demand(self, goal: Row) -> tuple[dict[Row, None], list[Any]]:
        if (known := self.goals.get(goal)) is not None:
            return known
        known = self.goals[goal] = {}, []
        if (whole := self._whole.get(goal[0])) is not None:
            known[0].update((row, None) for row in whole.candidates(goal) if clauses.bindings(row, goal) is not None)
            return known
        for row in self._table.candidates(goal) if self._table else ():
            if clauses.bindings(row, goal) is not None:
                known[0][row] = None
                if row not in self.values:
                    self.values[row], self.reasons[row] = True, Instance(TABLE, None, row)
                self._steps += 1
        plain = (goal[0].lstrip(STATED), *goal[1:])
        prefix = goal[0].removesuffix(plain[0])
        candidates = [clause for program in self._programs for clause in program.candidates(plain)]
        for clause in candidates:
            if clause.source in self._removed or (prefix == STATED and not clause.is_fact):
                continue
            if prefix == DIRECT and clause is self._transitive[plain[0]]:
                continue
            values = clauses.bindings(clause.head, plain)
            if values is not None and (plan := self._plan(clause, values)) is not None:
                self._agenda.append((clause, plan, 0, values, (), (), goal))
                self._steps += 1
        if len(candidates) > _WIDE and not prefix:
            self._share(goal, sum(clause.source == IMPLIED and bool(clause.body) for clause in candidates))
        return known

    def _share(self, goal: Row, definitions: int) -> None:
        """Each noun of a long book adds a definition of "has", and trying them all for each thing is quadratic."""
        verb, before = goal[0], self._definitions_tried[goal[0]]
        self._definitions_tried[verb] += definitions
        every_clause = (clause for program in self._programs for clause in program.by_verb.get(verb, ()))
        is_due = before < _MOST_DEFINITIONS <= before + definitions
        if is_due and all(self._plan(clause, {}) is not None for clause in every_clause):
            rows, _ = self._demand((verb, *[None] * len(goal[1:])))
            self._whole[verb] = Index()
            for row in rows:
                self._whole[verb].add(row, row)

    def _plan(self, clause: Clause, values: dict[Any, Any]) -> Sequence[clauses.Test] | None:
        if (bound := tuple(values)) not in clause.plans:
            linear = clauses.linear_body(clause, from_start=clause.head[-1] not in values)
            plain = _plan(clause.head, clause.body, set(values))
            clause.plans[bound] = plain, linear and _plan(clause.head, linear, set(values))
        plain, linear = clause.plans[bound]
        verb = clause.head[0]
        # An exception could cut one way of joining two paths and leave another.
        if not linear or self._has_exceptions(verb) or (self._table and verb in self._table.by_verb):
            return plain
        return linear if self._transitive.setdefault(verb, clause) is clause else plain

    def _has_exceptions(self, verb: str) -> bool:
        return any(EXCEPTION + verb in program.by_verb for program in self._programs)

    def _run(self) -> None:
        agenda = self._agenda
        while agenda or self._joins:
            if self._steps > MAX_STEPS:
                remedy = "ask about fewer things, or link the variables of each rule"
                raise InputError(f"the question needs over {MAX_STEPS:,} matches of conditions; {remedy}")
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
        for term, value in zip(plan[at - 1][1], row, strict=True):
            if type(term) is Variable and values.setdefault(term, value) != value:
                return
        self._agenda.append((clause, plan, at, values, (*needed, row), excluded, goal))

    def _conclude(
        self, clause: Clause, values: Any, needed: tuple[Row, ...], excluded: tuple[Row, ...], goal: Row
    ) -> None:
        head = (goal[0], *[values.get(term, term) for term in clause.head[1:]])
        if not clause.is_fact and self._has_exceptions(head[0]):
            self._demand(exception := (EXCEPTION + head[0], *head[1:]))
            excluded += (exception,)
        if head not in self.values:
            self._fresh.append(Instance(clause.source, (clause, values), head, needed, excluded))
        met = [goal]
        if head[0] in self._whole and not any(goal[1:]) and head not in self.goals[goal][0]:
            self._whole[head[0]].add(head, head)
            met = [key for key in product(head[:1], *((term, None) for term in head[1:])) if key in self.goals]
        for answers, waiting in map(self.goals.__getitem__, met):
            if head not in answers:
                answers[head] = None
                self._join(waiting, (head,))

    def _settle(self) -> None:
        """Decides the new atoms. Those decided before keep their values."""
        fresh, self._fresh, values = sorted(self._fresh, key=attrgetter("source")), [], self.values
        facts: list[Any] = [instance for instance in fresh if not instance.needed and not instance.excluded]
        rules: list[Any] = [instance for instance in fresh if instance.needed or instance.excluded]
        for row in {row: None for rule in rules for row in rule.needed + rule.excluded if row in values}:
            if values[row]:
                facts.append(Instance(IMPLIED, None, row))
            elif values[row] is None:
                rules.append(Instance(IMPLIED, None, row, excluded=(row,)))
        heads = {instance.head for instance in rules + facts}
        model: Any = {}
        if any(row in heads for rule in rules for row in rule.excluded):
            model = well_founded(rules, facts)
            rules = [rule for rule in rules if all(model.get(row, False) is False for row in rule.excluded)]
        reasons: Any = derive(rules, facts)[1]
        for instance in fresh:
            self.instances.setdefault(row := instance.head, []).append(instance)
            if row in reasons:
                values[row], self.reasons[row] = True, reasons[row]
            else:
                values[row] = None if model.get(row, False) is None else False


def premises(solver: Solver, *goals: Row) -> Iterator[Instance]:
    """The instances that prove the goals, each after those that it needs."""
    seen, stack, reasons = set(), [(goal, False) for goal in reversed(goals)], solver.reasons
    while stack:
        row, is_ready = stack.pop()
        if is_ready:
            yield reasons[row]
        elif row not in seen and row in reasons:
            seen.add(row)
            stack += [(row, True), *((premise, False) for premise in reversed(reasons[row].needed))]


def depth_of(solver: Solver, *goals: Row) -> int:
    """The number of rules in the longest chain of their proofs."""
    depths: dict[Row, int] = {}
    for instance in premises(solver, *goals):
        depths[instance.head] = instance.is_rule + max((depths.get(row, 0) for row in instance.needed), default=0)
    return max(depths.values(), default=0)
