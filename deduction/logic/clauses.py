"""Implications as clauses, indexed for the solver: no "or", and a helper atom for each negated group."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, product
from typing import Any

from deduction.errors import InputError
from deduction.logic.atoms import EXCEPTION, MENTIONED, Condition, either, every, negation, terms_of, variables_in
from deduction.logical_form import Comparison, Compound, Implication, Literal, Quantity, Variable

MAX_WAYS = 2_000  # to meet one rule's conditions, once every "or" is multiplied out
Row = tuple[Any, ...]  # a verb and its terms; in a goal, None stands for any
# Before a verb: a fact denies it, a fact states it, and a group of conditions holds.
DENIAL, STATED, GROUP = "~", "!", "&"
IMPLIED, TABLE = -1, -2  # the sources that are no sentence
HOLDS, FAILS, COMPARES = range(3)
_groups = count()


def row_of(literal: Literal) -> Row:
    return (literal.atom.verb, *terms_of(literal.atom))


@dataclass(eq=False, slots=True)
class Clause:
    head: Row
    body: tuple[tuple[int, Any], ...]
    source: int
    form: Implication | None = None
    is_fact: bool = False  # no exception overrides it
    plans: dict[Any, Any] = field(default_factory=dict)


def is_definite(form: Implication) -> bool:
    """Whether forward chaining can use it: it concludes no "or"."""
    return form.necessary or all(isinstance(one, Literal) for one in form.conclusions)


class _Compiler:
    def __init__(self, source: int, form: Implication | None) -> None:
        self.source, self.form = source, form
        self.helpers: list[Clause] = []

    def ways(self, condition: Condition, outer: frozenset[Variable]) -> list[list[tuple[int, Any]]]:
        """`outer` has the variables that also stand outside the condition."""
        if isinstance(condition, Comparison):
            return [[(COMPARES, condition)]]
        if isinstance(condition, Literal):
            if condition.positive or outer.issuperset(variables_in(condition)):
                return [[(HOLDS if condition.positive else FAILS, row_of(condition))]]
            condition = Compound("not", (condition.negated(),))
        connective, parts = condition
        if connective == "not":
            shared = tuple(dict.fromkeys(one for one in variables_in(parts[0]) if one in outer))
            head = (f"{GROUP}{next(_groups)}", *shared)
            self.helpers += self.clauses(head, parts[0], False)
            return [[(FAILS, head)]]
        if connective == "xor":
            alone = (every(one, *(negation(other) for other in parts if other is not one)) for one in parts)
            return self.ways(either(*alone), outer)
        if connective == "or":
            return [way for part in parts for way in self.ways(part, outer)]
        bound = [set(_positive_variables(part)) for part in parts]
        each = [self.ways(part, outer.union(*bound[:at], *bound[at + 1 :])) for at, part in enumerate(parts)]
        size = 1
        for own in each:
            if (size := size * len(own)) > MAX_WAYS:
                raise InputError(f"a rule's conditions can be met in over {MAX_WAYS:,} ways; split the rule")
        return [list(dict.fromkeys(step for way in choice for step in way)) for choice in product(*each)]

    def clauses(self, head: Row, condition: Condition, ranges: bool = True) -> list[Clause]:
        """With `ranges`, a variable that no condition binds ranges over what the text mentions."""
        in_head = [term for term in head[1:] if isinstance(term, Variable)]
        outer = frozenset(in_head) | _shared_by_negations(condition)
        found = []
        for way in self.ways(condition, outer):
            bound = {term for kind, row in way if kind == HOLDS for term in row[1:]}
            compared = [step for kind, step in way if kind == COMPARES]
            numbers = {one.left for one in compared if one.order not in ("=", "!=") or isinstance(one.right, Quantity)}
            needed = [term for kind, step in way if kind != HOLDS for term in step if isinstance(term, Variable)]
            free = [one for one in needed if one not in in_head] + in_head * ranges
            way += [(HOLDS, (MENTIONED, one)) for one in dict.fromkeys(free) if one not in bound | numbers]
            found.append(Clause(head, tuple(way), self.source, self.form))
        return found


def _positive_variables(condition: Condition) -> Iterator[Variable]:
    if isinstance(condition, Compound):
        for part in condition.parts if condition.connective != "not" else ():
            yield from _positive_variables(part)
    elif not isinstance(condition, Literal) or condition.positive:
        yield from variables_in(condition)


def _shared_by_negations(condition: Condition) -> frozenset[Variable]:
    """In "if someone is not big and not red", it is one thing that is neither."""
    parts = condition.parts if isinstance(condition, Compound) and condition.connective == "and" else (condition,)
    plain = [part for part in parts if isinstance(part, Literal) and not part.positive]
    subjects = Counter(part.atom.subject for part in plain if not part.atom.verb.endswith(" of _"))
    return frozenset(term for term in subjects if isinstance(term, Variable))


def query_clauses(head: Row, condition: Condition) -> list[Clause]:
    compiler = _Compiler(IMPLIED, None)
    return compiler.clauses(head, condition) + compiler.helpers


def clauses_of(form: Implication, source: int, exceptions: bool = True) -> list[Clause]:
    """With `exceptions`, a rule that denies beats a rule that concludes."""
    compiler, found = _Compiler(source, form), []
    if form.necessary:  # whatever fails the requirement is denied, and whatever is stated meets it
        *scope, wanted = form.conditions
        verb, *terms = row_of(wanted)  # type: ignore[arg-type]
        found += compiler.clauses(
            (EXCEPTION + verb, *terms), every(*scope, Compound("not", (every(*form.conclusions),))), False
        )
        stated = Literal(wanted.atom._replace(verb=STATED + verb))  # type: ignore[union-attr]
        for one in form.conclusions:
            if isinstance(one, Literal) and one.positive and set(variables_in(one)) <= set(terms):
                found += compiler.clauses(row_of(one), every(*scope, stated))
        return found + compiler.helpers
    is_fact = not form.conditions or source == TABLE
    for one in form.conclusions:
        assert isinstance(one, Literal)
        verb, *terms = row_of(one)
        is_general = isinstance(one.atom.subject, Variable) and not verb.endswith(" of _")
        is_own_fact = source == TABLE or (is_fact and not is_general and not isinstance(terms[-1], Variable))
        overrides = verb[0] == EXCEPTION or (exceptions and not is_own_fact)
        sign = "" if one.positive else EXCEPTION if overrides else DENIAL
        if is_own_fact and not form.conditions and not isinstance(terms[0], Variable) and not variables_in(one):
            own = [Clause((sign + verb, *terms), (), source, form)]
        else:
            own = compiler.clauses((sign + verb, *terms), every(*form.conditions), one.positive)
        for clause in own:
            clause.is_fact = is_own_fact
        found += own
    return found + compiler.helpers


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
