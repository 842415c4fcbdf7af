"""Classical entailment: a statement is true if it holds in every case that the premises allow."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from deduction.logic.formulas import is_fact, literals, names, negation, predicate, predicates
from deduction.logic.reasoners import Inference, Outcome, Status
from deduction.logic.satisfiability import OutOfTime, Solver, unnamed
from deduction.logical_form import Formula, Literal, Quantified

TIME_LIMIT = 10.0  # seconds for a question's status, and as many again for its evidence
_MOST_INSTANCES = 500_000
_MOST_NAMES_IN_A_CASE = 20


def _witnesses(formula: Formula, signs: tuple[bool, ...] = (True,)) -> float:
    """How many things it may need to exist, when it has to hold or to fail. Infinite if its quantifiers nest."""
    if isinstance(formula, Literal):
        return 0
    if isinstance(formula, Quantified):
        return math.inf if _witnesses(formula.body, (True, False)) else (formula.quantifier == "some") in signs
    if formula.connective in ("iff", "xor"):
        signs = (True, False)
    flipped = tuple(not sign for sign in signs)
    negated = formula.connective in ("not", "if")
    return sum(_witnesses(part, flipped if negated and not at else signs) for at, part in enumerate(formula.parts))


class Classical:
    def __init__(self, premises: Sequence[Formula], time_limit: float = TIME_LIMIT) -> None:
        self.premises, self.time_limit = list(premises), time_limit
        self.unused: list[int] = []
        self._names, self._witnesses = names(premises), sum(map(_witnesses, premises))
        self._general = sum(not isinstance(premise, Literal) for premise in premises)
        self._solver_over = lru_cache(maxsize=1)(Solver)

    def _start(self, *asked: Formula) -> None:
        """If no quantifier stands inside another, the names and one more thing for each "some" make every case."""
        witnesses = self._witnesses + sum(max(_witnesses(goal), _witnesses(negation(goal))) for goal in asked)
        named = dict.fromkeys([*self._names, *names(asked)])
        strangers = max(witnesses, not named)
        is_small = strangers < math.inf and (len(named) + strangers) * self._general <= _MOST_INSTANCES
        self._solver = self._solver_over((*named, *unnamed(int(strangers))) if is_small else None)
        self._solver.allow(self.time_limit)

    def status(self, statement: Formula) -> Status:
        self._start(statement)
        try:
            holds = self._solver.consistent([*self.premises, statement])
            fails = self._solver.consistent([*self.premises, negation(statement)])
        except OutOfTime:
            return "undetermined"
        return "unknown" if holds and fails else "proved" if holds else "denied" if fails else "contradictory"

    def outcome(self, statement: Formula, evidence: bool = True) -> Outcome:
        """An argument is one chain, so its depth is the number of its premises that are not plain facts."""
        status = self.status(statement)
        if status == "contradictory":
            return Outcome(status, self.clash())
        self._solver.allow(self.time_limit)
        with suppress(OutOfTime):
            if status == "unknown" and evidence:
                return Outcome(status, cases=(self._case(statement), self._case(negation(statement))))
            if status in ("proved", "denied"):
                forcing = self._minimal([negation(statement) if status == "proved" else statement])
                depth = sum(not is_fact(self.premises[number]) for number in forcing)
                steps = self._argument(forcing, [statement]) if evidence else tuple(map(Inference, forcing))
                return Outcome(status, steps, depth)
        return Outcome(status)

    def clash(self) -> tuple[Inference, ...]:
        self._start()
        with suppress(OutOfTime):
            if not self._solver.consistent(self.premises):
                return self._argument(self._minimal([]), [])
        return ()

    def _minimal(self, supposed: list[Formula]) -> list[int]:
        """Premises that rule out what is supposed, none of which can be left out."""
        self._solver.consistent([*self.premises, *supposed])
        first = {premise: number for number, premise in reversed(list(enumerate(self.premises)))}
        kept = sorted(first[premise] for premise in self._solver.core() if premise in first)
        for number in kept[::-1]:
            rest = [other for other in kept if other != number]
            if not self._solver.consistent([*map(self.premises.__getitem__, rest), *supposed]):
                kept = rest
        return kept

    def _case(self, statement: Formula) -> tuple[Literal, ...]:
        formulas = [statement, *self.premises]
        self._solver.consistent(formulas)
        return tuple(self._solver.case(literals(*formulas), names(formulas)[:_MOST_NAMES_IN_A_CASE], strangers=True))

    def _argument(self, numbers: list[int], asked: list[Formula]) -> tuple[Inference, ...]:
        """Each step is a premise that adds something to what is known, after the facts that it needs.

        Where none does, as in a proof by cases, it is one that speaks of what the last step spoke of.
        """
        premises = self.premises
        among = names([*asked, *map(premises.__getitem__, numbers)])
        about = {number: predicates(premises[number]) for number in numbers}
        facts = {n: Inference(n, tuple(literals(premises[n]))) for n in numbers if is_fact(premises[n])}
        rules = [number for number in numbers if number not in facts]
        known = {literal for fact in facts.values() for literal in fact.yields}
        taken, steps = [premises[number] for number in facts], []
        topics = [predicates(statement) for statement in asked] + [about[number] for number in facts]

        def yields(number: int) -> tuple[Literal, ...]:
            formulas = [*taken, premises[number]]
            with suppress(OutOfTime):
                if self._solver.consistent(formulas):
                    case = self._solver.case(literals(premises[number]), among)
                    fresh = (literal for literal in case if literal not in known)
                    return tuple(new for new in fresh if not self._solver.consistent([*formulas, new.negated()]))
            return ()

        while rules:
            settled = {predicate(atom) for atom, _ in known}
            latest = {topic: place for place, group in enumerate(topics) for topic in group}
            recency = {number: max(latest.get(topic, -1) for topic in about[number]) for number in rules}
            rules.sort(key=lambda number: (len(about[number] - settled), -recency[number]))
            tried = ((number, yields(number)) for number in rules if recency[number] >= 0)
            step = Inference(*next((pair for pair in tried if pair[1]), (max(rules, key=recency.__getitem__), ())))
            needed = [number for number in facts if about[number] & about[step.premise]]
            steps += [*map(facts.pop, needed), step]
            rules.remove(step.premise)
            taken.append(premises[step.premise])
            topics.append(about[step.premise])
            known.update(step.yields)
        return (*steps, *facts.values())
