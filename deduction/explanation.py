"""Proofs in words."""

import re
from typing import NamedTuple

from deduction.parsing import parse_question, parse_theory
from deduction.prover import Prover, Semantics, Step, Verdict
from deduction.sentences import split_sentences
from deduction.theory import Literal, atoms
from deduction.writing import write_clause

__all__ = ["Explainer", "Explanation", "Line"]


class Line(NamedTuple):
    sentence: int | None  # an index into `split_sentences(context)`
    text: str | None  # that sentence, as written
    finding: str


class Explanation(NamedTuple):
    verdict: Verdict
    lines: list[Line]
    unknown_words: list[str]  # parts of the question that the theory never mentions, which often are typing errors


class Explainer:
    """Explains the answers to questions about one context."""

    def __init__(self, context: str, semantics: Semantics = "well-founded") -> None:
        self._sentences = split_sentences(context)
        self._prover = Prover(parse_theory(context), semantics)
        self._mentioned = {part for atom in atoms(self._prover.theory) for part in atom}
        self._spellings = {word.lower(): word for word in reversed(re.findall(r"\w+", context))}

    @property
    def contradictions(self) -> list[str]:
        """The statements that the theory both proves and denies."""
        return [self._clause(Literal(atom)) for atom in self._prover.contradictions]

    def explain(self, question: str) -> Explanation:
        """A proof reads from the facts up to the question; a failure, from the question down to what is missing."""
        asked = parse_question(question, self._prover.theory)
        verdict = self._prover.verdict(asked)
        goal = Literal(asked.atom)
        if verdict.status == "undetermined":
            lines = [Line(None, None, f"Whether {self._clause(goal)} hangs on a loop of rules through a negation.")]
        elif verdict.status == "unprovable":
            lines = self._failure(goal)
        else:
            lines = self._derivation(self._prover.proof(goal))
        unknown = [part for part in asked.atom if part not in self._mentioned and part not in ("", "is")]
        return Explanation(verdict, lines, unknown)

    def _derivation(self, steps: list[Step]) -> list[Line]:
        # Ordered by depth, not by distance, so that a premise used twice still comes before both uses.
        depths = {True: self._prover.proved, False: self._prover.denied}

        def position(step: Step) -> tuple[int, int]:
            atom, positive = step.rule.conclusion
            return depths[positive][atom], step.sentence

        return [self._line(step) for step in sorted(steps, key=position)]

    def _failure(self, goal: Literal) -> list[Line]:
        steps = self._prover.proof(goal)
        chain = [step for step in steps if step.failed]
        lines = [self._line(step) for step in chain]
        last = chain[-1].failed if chain and chain[-1].failed else goal
        if not last.positive:
            lines += self._derivation(steps[len(chain) :])
        elif self._prover.failing_rules(last.atom):
            lines.append(Line(None, None, f"The rules for whether {self._clause(last)} go round in a circle."))
        else:
            lines.append(Line(None, None, f"No sentence says or concludes that {self._clause(last)}."))
        others = [step for step in self._prover.failing_rules(goal.atom) if step[:2] != chain[0][:2]]
        return lines + [self._line(step) for step in others]

    def _line(self, step: Step) -> Line:
        conclusion = self._clause(step.rule.conclusion)
        if step.failed is None:
            absent = [self._clause(Literal(atom)) for atom, positive in step.rule.conditions if not positive]
            since = f", as nothing shows that {' or that '.join(absent)}" if absent else ""
            finding = f"So {conclusion}{since}." if step.rule.conditions else "Stated."
        else:
            condition = self._clause(Literal(step.failed.atom))
            reason = f"it cannot be shown that {condition}" if step.failed.positive else condition
            finding = f"Does not show that {conclusion}, because {reason}."
        return Line(step.sentence, self._sentences[step.sentence], finding)

    def _clause(self, literal: Literal) -> str:
        """With names spelled as the context spells them, not as the parser normalises them."""
        return re.sub(
            r"\w+",
            lambda word: self._spellings.get(word[0].lower(), word[0]) if word[0][0].isupper() else word[0],
            write_clause(literal),
        )
