"""Implications as clauses, indexed for the solver: no "or", and a helper atom for each negated group."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, product
from math import prod
from typing import Any

from deduction.errors import InputError
from deduction.logic.formulas import (
    EXCEPTION,
    MENTIONED,
    Condition,
    claim,
    conjuncts,
    either,
    every,
    negation,
    terms_of,
    variables_in,
)
from deduction.logical_form import Comparison, Compound, Implication, Literal, Quantity, Variable

MAX_WAYS = 2_000  # to meet one rule's conditions, once every "or" is multiplied out
Row = tuple[Any, ...]  # a verb and its terms; in a goal, None stands for any
# Before a verb: a fact denies it, a fact states it, and a group of conditions holds.
DENIAL, STATED, GROUP = "~", "!", "&"
DIRECT = STATED * 2  # it holds, and not by the rule that makes it transitive
IMPLIED, TABLE = -1, -2  # the sources that are no sentence
HOLDS, FAILS, COMPARES = range(3)
Test = tuple[int, Any]  # one of those three, with its row or its comparison
_groups = count()


def row_of(literal: Literal) -> Row:
    return (literal.atom.verb, *terms_of(literal.atom))


def bindings(pattern: Row, row: Row) -> dict[Any, Any] | None:
    """The values that make the pattern's variables match the row, if any do."""
    values: dict[Any, Any] = {}
    for term, value in zip(pattern, row, strict=True):
        if value is not None and value != (values.setdefault(term, value) if type(term) is Variable else term):
            return None
    return values


@dataclass(eq=False, slots=True)
class Clause:
    head: Row
    body: tuple[Test, ...]
    source: int
    form: Implication | None = None
    is_fact: bool = False  # no exception overrides it
    plans: dict[Any, Any] = field(default_factory=dict)


def is_definite(form: Implication) -> bool:
    """Whether forward chaining can use it: it concludes no "or"."""
    return form.necessary or all(isinstance(part, Literal) for part in form.conclusions)


class _Compiler:
    def __init__(self, source: int, form: Implication | None) -> None:
        self.source, self.form = source, form
        self.helpers: list[Clause] = []

    def ways(self, condition: Condition, outer: frozenset[Variable]) -> list[list[Test]]:
        """`outer` has the variables that also stand outside the condition."""
        if isinstance(condition, Comparison):
            return [[(COMPARES, condition)]]
        if isinstance(condition, Literal):
            if condition.positive or outer.issuperset(variables_in(condition)):
                return [[(HOLDS if condition.positive else FAILS, row_of(condition))]]
            condition = Compound("not", (condition.negated(),))
        connective, parts = condition
        if connective == "not":
            shared = tuple(dict.fromkeys(term for term in variables_in(parts[0]) if term in outer))
            head = (f"{GROUP}{next(_groups)}", *shared)
            self.helpers += self.clauses(head, parts[0], False)
            return [[(FAILS, head)]]
        if connective == "xor":
            alone = (every(part, *(negation(other) for other in parts if other is not part)) for part in parts)
            return self.ways(either(*alone), outer)
        if connective == "or":
            return [way for part in parts for way in self.ways(part, outer)]
        bound = [set(_positive_variables(part)) for part in parts]
        each = [self.ways(part, outer.union(*bound[:at], *bound[at + 1 :])) for at, part in enumerate(parts)]
        if prod(map(len, each)) > MAX_WAYS:
            raise InputError(f"a rule's conditions can be met in over {MAX_WAYS:,} ways; split the rule")
        return [list(dict.fromkeys(step for way in choice for step in way)) for choice in product(*each)]

    def clauses(self, head: Row, condition: Condition, ranges: bool = True, is_fact: bool = False) -> list[Clause]:
        """With `ranges`, a variable that no condition binds ranges over what the text mentions."""
        in_head = [term for term in head[1:] if isinstance(term, Variable)]
        outer = frozenset(in_head) | _shared_by_negations(condition)
        found = []
        for way in self.ways(condition, outer):
            bound = {term for kind, row in way if kind == HOLDS for term in row[1:]}
            compared = [step for kind, step in way if kind == COMPARES]
            numeric = (test for test in compared if test.order not in ("=", "!=") or isinstance(test.right, Quantity))
            bound.update(test.left for test in numeric)
            needed = [term for kind, step in way if kind != HOLDS for term in step if isinstance(term, Variable)]
            free = [term for term in needed if term not in in_head] + (in_head if ranges else [])
            way += [(HOLDS, (MENTIONED, term)) for term in dict.fromkeys(free) if term not in bound]
            found.append(Clause(head, tuple(way), self.source, self.form, is_fact))
        return found


def _positive_variables(condition: Condition) -> Iterator[Variable]:
    if isinstance(condition, Compound):
        for part in condition.parts if condition.connective != "not" else ():
            yield from _positive_variables(part)
    elif not isinstance(condition, Literal) or condition.positive:
        yield from variables_in(condition)


def _shared_by_negations(condition: Condition) -> frozenset[Variable]:
    """In "if someone is not big and not red", it is one thing that is neither."""
    negated = [part.atom for part in conjuncts(condition) if isinstance(part, Literal) and not part.positive]
    subjects = (atom.subject for atom in negated if not atom.verb.endswith(" of _"))
    return frozenset(term for term in subjects if isinstance(term, Variable))


def query_clauses(head: Row, condition: Condition, source: int = IMPLIED) -> list[Clause]:
    compiler = _Compiler(source, None)
    return compiler.clauses(head, condition, is_fact=condition == every()) + compiler.helpers


def clauses_of(form: Implication, source: int, exceptions: bool = True) -> list[Clause]:
    """With `exceptions`, a rule that denies beats a rule that concludes."""
    compiler, found = _Compiler(source, form), []
    conditions: Sequence[Condition] = form.conditions
    conclusions: Sequence[Condition] = form.conclusions
    if form.necessary:  # whatever fails the requirement is denied, and whatever is stated meets it
        *scope, wanted = conditions
        verb, *terms = row_of(wanted)
        unmet = Compound("not", (every(*conclusions),))
        found += compiler.clauses((EXCEPTION + verb, *terms), every(*scope, unmet), ranges=False)
        for required in conclusions:
            if isinstance(required, Literal) and required.positive and set(variables_in(required)) <= set(terms):
                found += compiler.clauses(row_of(required), every(*scope, claim(STATED + verb, *terms)))
        return found + compiler.helpers
    for conclusion in conclusions:
        verb, *terms = row_of(conclusion)
        is_general = type(terms[-1]) is Variable or (type(terms[0]) is Variable and not verb.endswith(" of _"))
        is_fact = source == TABLE or not (conditions or is_general)
        if not conclusion.positive:
            verb = (EXCEPTION if verb[0] == EXCEPTION or (exceptions and not is_fact) else DENIAL) + verb
        if conditions or Variable in map(type, terms):
            found += compiler.clauses((verb, *terms), every(*conditions), conclusion.positive, is_fact)
        else:
            found.append(Clause((verb, *terms), (), source, form, is_fact))
    return found + compiler.helpers


def linear_body(clause: Clause, from_start: bool) -> tuple[Test, ...] | None:
    """For a transitive rule, a body that adds one direct link at a time, where the rule would join all pairs of paths.

    It gives the same conclusions if whatever is tested of the end that grows is tested of the middle too.
    """
    verb, *ends = clause.head
    links = [row for kind, row in clause.body if kind == HOLDS and row[0] == verb]
    if len(ends) != 2 or len(links) != 2:
        return None
    start, end = ends
    first, second = links if links[0][1] == start else links[::-1]
    variables = {term for term in (start, first[2], end) if type(term) is Variable}
    if len(variables) < 3 or (first[1], *second[1:]) != (start, middle := first[2], end):
        return None
    tests: dict[Any, set[Test]] = {variable: set() for variable in variables}
    for kind, row in set(clause.body) - {(HOLDS, first), (HOLDS, second)}:
        if kind != COMPARES and len(row) == 2 and row[1] in variables:
            tests[row[1]].add((kind, row[0]))
        elif kind != COMPARES or row.order != "!=" or not {row.left, row.right} <= variables:
            return None
    for growing, link in [(end, second), (start, first)][:: 1 if from_start else -1]:
        if tests[growing] <= tests[middle]:
            return tuple((kind, (DIRECT + verb, *row[1:]) if row == link else row) for kind, row in clause.body)
    return None


class Index:
    """Clauses, or rows of a table, by verb and by each term."""

    def __init__(self) -> None:
        self.by_verb: dict[str, list[Any]] = {}
        self._by_term: defaultdict[tuple[str, int], dict[Any, list[Any]]] = defaultdict(dict)

    def add(self, row: Row, item: Any) -> None:
        self.by_verb.setdefault(row[0], []).append(item)
        for place in range(1, len(row)):
            term = row[place]
            self._by_term[row[0], place].setdefault(None if type(term) is Variable else term, []).append(item)

    def add_clauses(self, clauses: Iterable[Clause]) -> "Index":
        for clause in clauses:
            self.add(clause.head, clause)
        return self

    def candidates(self, goal: Row) -> Sequence[Any]:
        if (found := self.by_verb.get(goal[0])) is None:
            return ()
        for place in range(1, len(goal)):
            if goal[place] is not None and len(found) > 1:
                by_term = self._by_term[goal[0], place]
                same, open_ = by_term.get(goal[place], []), by_term.get(None, [])
                if len(same) + len(open_) < len(found):
                    found = same + open_ if open_ else same
        return found
