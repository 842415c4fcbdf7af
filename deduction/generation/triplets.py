"""Three problems with one question, which differ in one fact and are true, false and unknown.

Three chains of rules have the same shape. One ends in the statement, one in its negation and one in something else,
and the fact says which of them starts.
"""

from collections.abc import Callable
from typing import Any

from deduction.errors import InputError
from deduction.generation.dice import Dice, check_split
from deduction.generation.questions import variants
from deduction.generation.triplet_english import English
from deduction.logic import Logic
from deduction.logic.formulas import either, every, filled, implies, negation, one_of
from deduction.logic.reasoners import reasoner_for
from deduction.logical_form import VARIABLE, Atom, Compound, Formula, Literal, Quantified
from deduction.problem import UNKNOWN, Problem

MAX_DEPTH = 50
_LABELS = {"proved": True, "denied": False, "unknown": UNKNOWN}

# Each leads from a known `p` to `q`, given that `s` holds. Nothing says whether `r` does.
Step = Callable[[Literal, Literal, Literal, Literal], Formula]
_FORWARD: dict[str, Step] = {
    "": lambda p, q, s, r: implies(p, q),
    "s and": lambda p, q, s, r: implies(every(p, s), q),
    "r or": lambda p, q, s, r: implies(either(p, r), q),
    "r and": lambda p, q, s, r: implies(p, every(q, r)),
}
_CLASSICAL: dict[str, Step] = {
    "back": lambda p, q, s, r: implies(q.negated(), p.negated()),
    "or": lambda p, q, s, r: either(p.negated(), q),
    "xor": lambda p, q, s, r: one_of(p, q.negated()),
    "iff": lambda p, q, s, r: Compound("iff", (q, p)),
    "not both": lambda p, q, s, r: negation(every(p, q.negated())),
    "s back": lambda p, q, s, r: implies(every(q.negated(), s), p.negated()),
    "s or": lambda p, q, s, r: implies(p, either(q, s.negated())),
    "s xor": lambda p, q, s, r: implies(p, one_of(q.negated(), s)),
    "s if xor": lambda p, q, s, r: implies(one_of(p, s.negated()), q),
    "r back": lambda p, q, s, r: implies(either(q.negated(), r), p.negated()),
}


def generate_triplet(
    logic: Logic, depth: int, seed: int, split: str, index: int, made_up_words: bool = False
) -> list[Problem]:
    """Their ids end in "a", "b" and "c", and the reasoner gives their labels. The test split has English of its own."""
    check_split(split)
    if logic not in ("open", "classical") or not 1 <= depth <= MAX_DEPTH:
        raise InputError(f"cannot generate depth {depth} in the {logic} logic; choose a depth from 1 to {MAX_DEPTH}")
    name = f"triplets-{logic}{'-made-up' if made_up_words else ''}-D{depth}-{split}-{seed}-{index}"
    dice = Dice(name)
    english = English(dice, split, made_up_words)
    chains = _Chains(dice, english, logic, depth)
    sentences = dice.shuffled(map(english.sentence, chains.theory))
    place, question = dice.pick(range(len(sentences) + 1)), english.sentence(chains.statement)
    starters, key, labels = dice.shuffled(chains.starters), dice.random(), {}
    for starter in starters:
        english.dice = Dice(key)  # so that the three are worded alike
        status = reasoner_for(logic, [*chains.theory, starter]).status(chains.statement)
        labels[english.sentence(starter)] = _LABELS[status]
    return variants(name, sentences, place, labels, question, depth)


def _with_neither(formula: Formula) -> Formula:
    """ "Not A and not B" as "neither A nor B"."""
    if not isinstance(formula, Compound) or formula.connective == "not":
        return formula
    if formula.connective == "and" and not any(part.positive for part in formula.parts):
        return negation(either(*map(negation, formula.parts)))
    return Compound(formula.connective, tuple(map(_with_neither, formula.parts)))


class _Chains:
    def __init__(self, dice: Dice, english: English, logic: Logic, depth: int) -> None:
        self.dice, self.english, self.is_classical = dice, english, logic == "classical"
        self.subject, decoy = english.pronouns
        to_decoy = {self.subject: decoy}
        self.theory: list[Formula] = []
        # Most are about one person. Others start from everyone or from someone.
        opening = dice.pick(("one",) * 5 + ("all", "some")) if self.is_classical else "one"
        self.is_about_all = opening == "all"
        ends = self._literals(3)
        self.starters = [end if opening == "one" else self._general(end, opening) for end in ends]
        if opening == "one":
            self.theory.append(filled(dice.pick(ends), to_decoy))
        for level in range(1, depth + 1):
            goals = self._literals(3)
            if level == depth:
                goals[1] = goals[0].negated()
            if level == 1 and opening == "some":
                self.theory += [implies(*pair) for pair in zip(self.starters, goals, strict=True)]
            else:
                self._add_step(ends, goals)
            ends = goals
        if not self.is_classical and dice.chance(0.5):  # contraposition would settle the unknown one
            self.theory.append(self._general(implies(ends[1], ends[2].negated())))
        self.statement = self._statement(dice.pick(ends[:2]))
        first, second, third = (self._literals(1)[0] for _ in range(3))  # for the distractors
        last = self._general(third, "some") if self.is_classical else filled(implies(second, third), to_decoy)
        self.theory += [filled(first, to_decoy), self._general(implies(first, second)), last]

    def _general(self, formula: Formula, quantifier: Any = "all") -> Formula:
        return Quantified(quantifier, VARIABLE, filled(formula, {self.subject: VARIABLE}))

    def _literals(self, count: int) -> list[Literal]:
        positive = self.dice.chance(0.7)
        return [Literal(Atom(self.subject, *predicate), positive) for predicate in self.english.properties(count)]

    def _fact(self) -> Literal:
        [literal] = self._literals(1)
        self.theory.append(self._general(literal) if self.is_about_all else literal)
        return literal

    def _add_step(self, ends: list[Literal], goals: list[Literal]) -> None:
        steps = _CLASSICAL if self.is_classical and self.dice.chance(0.7) else _FORWARD
        kind = self.dice.pick(list(steps))
        side = self._fact() if kind.startswith("s ") else ends[0]
        free = self._literals(1)[0] if kind.startswith("r ") else ends[0]
        is_general = self.is_about_all or self.dice.chance(0.55)
        for end, goal in zip(ends, goals, strict=True):
            rule = _with_neither(steps[kind](end, goal, side, free))
            self.theory.append(self._general(rule) if is_general else rule)

    def _statement(self, goal: Literal) -> Formula:
        if self.is_about_all:
            return self._general(goal, self.dice.pick(("all", "some")))
        if not self.is_classical or self.dice.chance(0.6):
            return goal
        side = self._fact()
        forms = (every(goal, side), either(goal, side.negated()), implies(side, goal), one_of(goal, side))
        return _with_neither(self.dice.pick(forms))
