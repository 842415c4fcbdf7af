"""The closed-world prover: answers, depths and proofs, for logical forms or for English."""

import typing
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from deduction.errors import InputError
from deduction.grounding import GroundAtom, GroundRule, derive, ground, well_founded
from deduction.layout.document import listed
from deduction.parsing import parse_asked, parse_context
from deduction.theory import Atom, Literal, Rule, Theory, entities

Semantics = typing.Literal["well-founded", "stated"]
SEMANTICS: tuple[Semantics, ...] = typing.get_args(Semantics)


class Verdict(NamedTuple):
    """`answer` and `depth` are None when the status is "undetermined" or "contradictory".

    The status describes the question's atom, whether or not the question negates it: "proved", "denied" (its
    negation is stated or concluded), "unprovable", "undetermined" (it hangs on a loop through negation) or
    "contradictory" (both proved and denied). The depth is that of the least proof, or else the failure depth.
    """

    answer: bool | None
    depth: int | None
    status: typing.Literal["proved", "denied", "unprovable", "undetermined", "contradictory"]


class Step(NamedTuple):
    """One use of a sentence, `distance` steps away from the question."""

    sentence: int
    rule: Rule  # with an entity in place of its variable
    distance: int
    failed: Literal | None = None  # the condition that stops the rule, if it does not fire


# An unprovable atom's failure depth, the rule that has that depth, and the condition that stops the rule.
_Failure = tuple[int, GroundRule | None, tuple[GroundAtom, bool] | None]


class Prover:
    """Everything that follows from one theory.

    A negated condition holds if its atom is false in the well-founded model or, under the "stated" semantics,
    if its atom is not a stated fact. Negative facts and conclusions change no answer, but can contradict one.
    """

    def __init__(self, theory: Theory, semantics: Semantics = "well-founded") -> None:
        if semantics not in SEMANTICS:
            raise InputError(f"unknown semantics {semantics!r}; choose {' or '.join(SEMANTICS)}")
        self.theory = theory
        self.entities = entities(theory)
        facts: list[GroundRule] = []
        denials: list[GroundRule] = []
        self._rules: list[GroundRule] = []
        for rule in ground(theory, self.entities):
            if not theory[rule[0]][1][1]:
                denials.append(rule)
            else:
                (self._rules if rule[3] or rule[4] else facts).append(rule)

        self.undetermined: set[Atom] = set()
        # The atoms A for which the condition "not A" does not hold.
        self._blocking: typing.Collection[GroundAtom] = {fact[2] for fact in facts}
        usable = self._usable(self._rules)
        self._depths, self._reasons = derive(usable, facts)
        if semantics == "well-founded":
            self._blocking = self._depths
            if any(atom in self._depths for rule in usable for atom in rule[4]):
                values = well_founded(usable, facts)
                self.undetermined = {Atom(*atom) for atom, value in values.items() if value is None}
                self._blocking = {atom for atom, value in values.items() if value is not False}
                self._depths, self._reasons = derive(self._usable(usable), facts)

        self._denials: dict[GroundAtom, tuple[int, GroundRule]] = {}
        for rule in self._usable(denials):
            _, _, head, needed, excluded = rule
            if all(atom in self._depths for atom in needed):
                depth = 1 + max([self._depths[atom] for atom in needed], default=0) if needed or excluded else 0
                if head not in self._denials or depth < self._denials[head][0]:
                    self._denials[head] = depth, rule

    def _usable(self, rules: list[GroundRule]) -> list[GroundRule]:
        blocks = self._blocking.__contains__
        return [rule for rule in rules if not rule[4] or not any(map(blocks, rule[4]))]

    @cached_property
    def proved(self) -> dict[Atom, int]:
        """Each provable atom's least depth, shallowest first."""
        return {Atom(*atom): depth for atom, depth in self._depths.items()}

    @cached_property
    def denied(self) -> dict[Atom, int]:
        """The same for each atom whose negation is stated or concluded."""
        return {Atom(*atom): depth for atom, (depth, _) in self._denials.items()}

    @property
    def contradictions(self) -> list[Atom]:
        return [Atom(*atom) for atom in self._denials if atom in self._depths]

    @property
    def unproved_conclusions(self) -> list[Atom]:
        """The atoms that some rule would conclude if its conditions held."""
        return [Atom(*atom) for atom in self._rules_for if atom not in self._depths]

    def verdict(self, question: Literal) -> Verdict:
        atom, positive = question
        if atom in self._depths:
            if atom in self._denials:
                return Verdict(None, None, "contradictory")
            return Verdict(positive, self._depths[atom], "proved")
        if atom in self.undetermined:
            return Verdict(None, None, "undetermined")
        if atom in self._denials:
            return Verdict(not positive, self._denials[atom][0], "denied")
        return Verdict(not positive, self._failures(atom)[atom][0] if atom in self._rules_for else 0, "unprovable")

    def proof(self, question: Literal) -> list[Step]:
        """The steps behind the verdict, nearest to the question first.

        They are a shallowest proof of the atom or of its denial (of both, for a contradiction), or else the
        deepest chain of rules that fails. If a negated condition stops that chain, the proof of its atom follows.
        """
        atom = question.atom
        if atom in self.undetermined:
            return []
        roots = [self._reasons[atom]] if atom in self._depths else []
        roots += [self._denials[atom][1]] if atom in self._denials else []
        if roots:
            return self._derivation(roots, 0)
        steps: list[Step] = []
        failures = self._failures(atom)
        depth, rule, failed = failures[atom]
        while rule and failed:
            steps.append(self._step(rule, len(steps), Literal(Atom(*failed[0]), failed[1])))
            if not failed[1]:
                return steps + self._derivation([self._reasons[failed[0]]], len(steps))
            if len(steps) == depth:
                break
            _, rule, failed = failures[failed[0]]
        return steps

    def failing_rules(self, atom: Atom) -> Iterator[Step]:
        """Every rule that would conclude `atom` but cannot fire, with its first condition that fails."""
        for rule in sorted(self._rules_for.get(atom, ())):
            step = self._step(rule, 0)
            if failed := [condition for condition in step.rule.conditions if self._fails(*condition)]:
                yield step._replace(failed=failed[0])

    def _fails(self, atom: GroundAtom, positive: bool) -> bool:
        return atom not in self.undetermined and (atom not in self._depths if positive else atom in self._blocking)

    def _step(self, rule: GroundRule, distance: int, failed: Literal | None = None) -> Step:
        return Step(rule[0], self.theory[rule[0]].about(rule[1]), distance, failed)

    def _derivation(self, level: list[GroundRule], distance: int) -> list[Step]:
        steps = []
        seen: set[GroundAtom] = set()
        while level:
            steps += [self._step(rule, distance) for rule in level]
            premises = dict.fromkeys(atom for rule in level for atom in rule[3] if atom not in seen)
            seen.update(premises)
            level = [self._reasons[atom] for atom in premises]
            distance += 1
        return steps

    @cached_property
    def _rules_for(self) -> dict[GroundAtom, list[GroundRule]]:
        rules_for: dict[GroundAtom, list[GroundRule]] = {}
        for rule in self._rules:
            rules_for.setdefault(rule[2], []).append(rule)
        return rules_for

    def _failures(self, goal: GroundAtom) -> dict[GroundAtom, _Failure]:
        """Failure depths, by one depth-first search back from `goal`.

        An atom fails as deeply as its deepest rule, and a rule one deeper than its shallowest failing condition.
        An atom that no rule concludes, a negated condition and a condition that closes a loop all fail at 0.
        """
        failures: dict[GroundAtom, _Failure] = {}

        def visit(atom: GroundAtom) -> Iterator[GroundAtom]:
            deepest: _Failure = 0, None, None
            failures[atom] = deepest
            # Sorted by conditions, so that the depth does not depend on the order of the sentences.
            for rule in sorted(self._rules_for.get(atom, ()), key=lambda rule: rule[3:]):
                options = [(0, (excluded, False)) for excluded in rule[4] if self._fails(excluded, False)]
                for needed in () if options else rule[3]:
                    if self._fails(needed, True):
                        if needed not in failures:
                            yield needed
                        options.append((failures[needed][0], (needed, True)))
                depth, condition = min(options)
                if depth >= deepest[0]:
                    deepest = depth + 1, rule, condition
            failures[atom] = deepest

        stack = [visit(goal)]
        while stack:
            if (atom := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(visit(atom))
        return failures


def prove(context: str, questions: Sequence[str], semantics: Semantics = "well-founded") -> list[Verdict]:
    """A verdict for each question. Raises `ParseError`, naming the line, for English that it cannot read."""
    theory = parse_context(context)
    prover = Prover(theory, semantics)
    return [prover.verdict(parse_asked(question, theory)) for question in listed(questions, "question")]
