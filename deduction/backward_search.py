"""A backward search small enough for one state vector: a goal, one more that waits, and no backtracking.

It is what the `ready` recipe teaches IMA-GloVe-GA to imitate, and it is not exact as the prover is. It forgets a
waiting goal when a second one comes, checks a negated goal against the stated facts only, and does not carry a
variable's value from one condition to the other. In place of backtracking it follows all the rules for a goal at once,
so a goal is a set of literals of which any one will do.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from deduction.theory import VARIABLE, Atom, Literal, Rule, Theory, atoms

Goal = frozenset[Literal]


class SearchStep(NamedTuple):
    """The sentences that match the goal, and the goals after reading them. A failed step leaves none."""

    sentences: list[int]
    goal: Goal = frozenset()
    waiting: Goal = frozenset()
    outcome: str | None = None  # "holds" or "fails"


class BackwardSearch:
    def __init__(self, theory: Theory) -> None:
        self._by_predicate: dict[tuple[str, str], list[tuple[int, Rule]]] = defaultdict(list)
        for index, rule in enumerate(theory):
            if rule.conclusion.positive:
                self._by_predicate[rule.conclusion.atom[1:]].append((index, rule))

    @staticmethod
    def covers(theory: Theory) -> bool:
        """Whether every rule has at most two conditions, and the variable only as a subject."""
        is_short = all(len(rule.conditions) <= 2 for rule in theory)
        return is_short and all(atom.object != VARIABLE for atom in atoms(theory))

    def steps(self, atom: Atom) -> Iterator[SearchStep]:
        """Up to the first step with an outcome. Rules that form a loop can make them endless."""
        step = SearchStep([], frozenset([Literal(atom)]))
        while not step.outcome:
            yield (step := self._step(step.goal, step.waiting))

    def _step(self, goal: Goal, waiting: Goal) -> SearchStep:
        facts, refutations, rules, is_met = set(), set(), [], False
        for (subject, verb, object_), positive in goal:
            matches = [
                (index, rule)
                for index, rule in self._by_predicate.get((verb, object_), ())
                if subject == VARIABLE or rule.conclusion.atom.subject in (subject, VARIABLE)
            ]
            stated = {index for index, rule in matches if not rule.conditions}
            if positive:
                facts |= stated
                rules += [(index, _conditions(rule, subject)) for index, rule in matches if rule.conditions]
            elif stated and subject != VARIABLE:
                refutations |= stated
            else:
                is_met = True
        if facts or is_met:
            return SearchStep(sorted(facts), waiting, outcome=None if waiting else "holds")
        if not rules:
            return SearchStep(sorted(refutations), outcome="fails")
        if all(len(conditions) == 2 for _, conditions in rules):
            waiting = frozenset(conditions[0] for _, conditions in rules)
        return SearchStep(sorted(dict(rules)), frozenset(conditions[-1] for _, conditions in rules), waiting)


def _conditions(rule: Rule, subject: str) -> tuple[Literal, ...]:
    """What it takes for the rule to conclude something of `subject`."""
    return (rule.about(subject) if rule.conclusion.atom.subject == VARIABLE else rule).conditions
