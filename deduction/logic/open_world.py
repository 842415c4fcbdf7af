"""The open world: forward chaining in which "not A" has to be stated or concluded, like any other claim."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from deduction.errors import InputError
from deduction.logic.formulas import filled, literals, names, predicate, terms_of
from deduction.logic.outcomes import Outcome, Status, Step
from deduction.logical_form import Compound, Formula, Literal, Quantified, Variable

MAX_MATCHES = 2_000_000
MAX_ALTERNATIVES = 1_000  # of the conditions of one premise, once every "or" is multiplied out

Values = dict[str, str]
Support = tuple[Literal, ...]


class Rule(NamedTuple):
    premise: int
    conditions: tuple[Literal, ...]
    conclusion: Literal


class _BeyondChaining(Exception):
    """A premise concludes "or" or "some", or has "all" in a condition."""


def _ways(formula: Formula, holds: bool = True, budget: int = MAX_ALTERNATIVES) -> list[tuple[Literal, ...]]:
    """The sets of literals, any one of which shows that the formula holds, or that it fails."""
    if isinstance(formula, Literal):
        return [(formula if holds else formula.negated(),)]
    if isinstance(formula, Quantified):
        if (formula.quantifier == "some") != holds:
            raise _BeyondChaining
        return _ways(formula.body, holds)
    found: list[tuple[Literal, ...]] = []
    for case in _cases(formula, holds):
        for choice in product(*(_ways(part, value) for part, value in case)):
            found.append(sum(choice, ()))
            if len(found) > budget:
                raise _BeyondChaining
    return found


def _cases(formula: Compound, holds: bool) -> list[list[tuple[Formula, bool]]]:
    """The values of its parts that settle a compound, as in Kleene's three-valued logic."""
    connective, parts = formula
    if connective == "not":
        return [[(parts[0], not holds)]]
    if connective == "if":
        return [[(parts[0], False)], [(parts[1], True)]] if holds else [[(parts[0], True), (parts[1], False)]]
    if connective == "iff":
        return [[(parts[0], value), (parts[1], value == holds)] for value in (True, False)]
    if connective == "xor":
        if holds:
            return [[(part, place == chosen) for place, part in enumerate(parts)] for chosen in range(len(parts))]
        pairs = [[(first, True), (second, True)] for at, first in enumerate(parts) for second in parts[:at]]
        return [[(part, False) for part in parts], *pairs]
    each = [(part, holds) for part in parts]
    return [each] if (connective == "and") == holds else [[one] for one in each]


def _rules(formula: Formula, holds: bool = True) -> Iterator[tuple[tuple[Literal, ...], Literal]]:
    if isinstance(formula, Literal):
        yield (), formula if holds else formula.negated()
    elif isinstance(formula, Quantified):
        if (formula.quantifier == "all") != holds:
            raise _BeyondChaining
        yield from _rules(formula.body, holds)
    elif holds and formula.connective in ("if", "iff"):
        for condition, conclusion in (formula.parts, formula.parts[::-1])[: 1 + (formula.connective == "iff")]:
            for way, (more, head) in product(_ways(condition), _rules(conclusion)):
                yield way + more, head
    elif len(cases := _cases(formula, holds)) == 1:
        for part, value in cases[0]:
            yield from _rules(part, value)
    else:
        raise _BeyondChaining


def _apart(formula: Formula, renamed: Values, used: set[str]) -> Formula:
    """With its own variable for each quantifier, since a rule has none: whoever sings need not be whoever dances."""
    if isinstance(formula, Literal):
        return _about(formula, renamed)
    if isinstance(formula, Compound):
        return formula._replace(parts=tuple(_apart(part, renamed, used) for part in formula.parts))
    own = Variable(f"{formula.variable}{len(used) + 1}") if formula.variable in used else formula.variable
    used.add(own)
    return formula._replace(variable=own, body=_apart(formula.body, {**renamed, formula.variable: own}, used))


def _about(literal: Literal, values: Values) -> Literal:
    return filled(literal, values)


def _unify(pattern: Literal, known: Literal, values: Values) -> Values | None:
    values = dict(values)
    for term, name in zip(terms_of(pattern.atom), terms_of(known.atom), strict=True):
        if (values.setdefault(term, name) if isinstance(term, Variable) else term) != name:
            return None
    return values


class OpenWorld:
    """All that forward chaining draws from the premises. A variable ranges over their names and those of `asked`."""

    def __init__(self, premises: Sequence[Formula], asked: Sequence[Formula] = ()) -> None:
        self.unused: list[int] = []
        self._names = names([*premises, *asked])
        self._rules: list[Rule] = []
        for number, premise in enumerate(premises):
            try:
                self._rules += [Rule(number, *rule) for rule in _rules(_apart(premise, {}, set()))]
            except _BeyondChaining:
                self.unused.append(number)
        self.depths: dict[Literal, int] = {}
        self._reasons: dict[Literal, tuple[int, Support]] = {}
        self._index: defaultdict[tuple[object, ...], list[Literal]] = defaultdict(list)
        self._matches = 0
        self._chain()

    def _chain(self) -> None:
        """Breadth first, for least depths. A rule is tried only on what the last round added."""
        waiting = defaultdict(list)
        for rule in self._rules:
            for condition in rule.conditions:
                waiting[predicate(condition.atom), condition.positive].append((rule, condition))
        starts: list[tuple[Rule, Values]] = [(rule, {}) for rule in self._rules if not rule.conditions]
        depth = 0
        while starts:
            added: dict[Literal, tuple[int, Support]] = {}
            for rule, start in starts:
                for values in self._completions(rule, rule.conditions, start):
                    if (head := _about(rule.conclusion, values)) not in self.depths:
                        added.setdefault(head, (rule.premise, tuple(_about(one, values) for one in rule.conditions)))
            self._reasons.update(added)
            starts = []
            for literal in added:
                self.depths[literal] = depth
                key = predicate(literal.atom), literal.positive
                for place in (None, *enumerate(terms_of(literal.atom))):
                    self._index[*key, place].append(literal)
                starts += [(rule, v) for rule, one in waiting[key] if (v := _unify(one, literal, {})) is not None]
            depth += 1

    def _completions(self, rule: Rule, conditions: Sequence[Literal], values: Values) -> Iterator[Values]:
        self._matches += 1
        if self._matches > MAX_MATCHES:
            raise InputError(f"the rules match in over {MAX_MATCHES:,} ways; split the theory into smaller ones")
        if conditions:
            pattern = _about(conditions[0], values)
            named = (place for place in enumerate(terms_of(pattern.atom)) if not isinstance(place[1], Variable))
            for known in self._index.get((predicate(pattern.atom), pattern.positive, next(named, None)), ()):
                if (more := _unify(pattern, known, values)) is not None:
                    yield from self._completions(rule, conditions[1:], more)
        elif free := [t for t in terms_of(rule.conclusion.atom) if isinstance(t, Variable) and t not in values]:
            for name in self._names:
                yield from self._completions(rule, (), {**values, free[0]: name})
        else:
            yield values

    def _support(self, formula: Formula, holds: bool, values: Values) -> Support | None:
        """The known literals that show it. Nothing shows an "all", since the names may not be all that there is."""
        if isinstance(formula, Literal):
            literal = _about(formula if holds else formula.negated(), values)
            return (literal,) if literal in self.depths else None
        if isinstance(formula, Quantified):
            witnesses = self._names if (formula.quantifier == "some") == holds else ()
            found = (self._support(formula.body, holds, {**values, formula.variable: name}) for name in witnesses)
            return next(filter(None, found), None)
        for case in _cases(formula, holds):
            parts = [self._support(part, value, values) for part, value in case]
            if all(parts):
                return tuple(literal for part in parts for literal in part or ())
        return None

    def status(self, statement: Formula) -> Status:
        proved, denied = (self._support(statement, holds, {}) for holds in (True, False))
        return "contradictory" if proved and denied else "proved" if proved else "denied" if denied else "unknown"

    def outcome(self, statement: Formula, evidence: bool = True) -> Outcome:
        status = self.status(statement)
        support = [literal for holds in (True, False) for literal in self._support(statement, holds, {}) or ()]
        depth = max(map(self.depths.__getitem__, support)) if status in ("proved", "denied") else None
        return Outcome(status, self._derivation(support), depth)

    def clash(self) -> tuple[Step, ...]:
        both = next((literal for literal in self.depths if literal.negated() in self.depths), None)
        return self._derivation([both, both.negated()] if both else [])

    def missing(self, statement: Formula) -> list[tuple[int, Literal, Literal]]:
        """Each premise that could settle a part of the statement, its conclusion, and a condition that is not known."""
        found = []
        for atom, _ in literals(statement):
            for rule in self._rules:
                if predicate(rule.conclusion.atom) != predicate(atom):
                    continue
                if (values := _unify(rule.conclusion, Literal(atom), {})) is not None:
                    lacking = [one for one in (_about(c, values) for c in rule.conditions) if one not in self.depths]
                    found += [(rule.premise, _about(rule.conclusion, values), one) for one in lacking[:1]]
        return found

    def _derivation(self, goals: Sequence[Literal]) -> tuple[Step, ...]:
        needed, stack = dict.fromkeys(goals), list(goals)
        while stack:
            fresh = [one for one in self._reasons[stack.pop()][1] if one not in needed]
            needed.update(dict.fromkeys(fresh))
            stack += fresh
        ordered = sorted(needed, key=lambda literal: (self.depths[literal], self._reasons[literal][0]))
        return tuple(Step(self._reasons[literal][0], (literal,)) for literal in ordered)
