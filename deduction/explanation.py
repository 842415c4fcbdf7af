"""Proofs in words."""

import re
from functools import cached_property
from typing import NamedTuple

from deduction.layout import Doubt, plain_question, read_document
from deduction.layout.meaning import MOST_SHOWN, Doubts
from deduction.parsing import parse_asked, parse_document
from deduction.prover import Prover, Semantics, Step, Verdict
from deduction.theory import Literal, atoms
from deduction.writing import write_clause

__all__ = ["Explainer", "Explanation", "Line"]


class Line(NamedTuple):
    sentence: int | None  # an index into `read_document(context).sentences`
    text: str | None  # that sentence, as written
    finding: str
    line: int | None = None  # where `text` starts in the context

    @property
    def citation(self) -> str:
        if self.sentence is None or self.text is None:
            return ""
        line = "" if self.line in (None, 1, self.sentence + 1) else f", line {self.line}"
        return f"[{self.sentence + 1}{line}] {' '.join(self.text.split())}"


class Explanation(NamedTuple):
    verdict: Verdict
    lines: list[Line]
    unknown_words: list[str]  # parts of the question that the theory never mentions, which often are typing errors


class Explainer:
    """Explains the answers to questions about one context."""

    def __init__(self, context: str, semantics: Semantics = "well-founded") -> None:
        self._document = read_document(context)
        if context.strip():
            self._document.refuse_if_empty()
        self._doubts = Doubts(self._document)
        self._prover = Prover(parse_document(self._document), semantics)
        self._mentioned = {part for atom in atoms(self._prover.theory) for part in atom}
        plain = " ".join([statement for _, statement in self._document.statements])
        self._spellings = {word.lower(): word for word in reversed(re.findall(r"\w+", plain))}

    @property
    def contradictions(self) -> list[str]:
        """The statements that the theory both proves and denies."""
        return [self._clause(Literal(atom)) for atom in self._prover.contradictions]

    def doubts(self, question: str) -> list[str]:
        """Where the context may not mean what it was read to mean, each with its line."""
        return [*self._doubts.about(plain_question(question)), *self._doubtful_names]

    @cached_property
    def _doubtful_names(self) -> list[str]:
        """The capital of a sentence's first word hides whether it belongs to the name: "Evidently Bob"."""
        names, found = set(self._prover.entities), dict[str, str]()
        for (number, _), rule in zip(self._document.statements, self._prover.theory, strict=True):
            name = rule.conclusion.atom.subject
            first, _, rest = name.partition(" ")
            if rest and first[0].isupper() and (rest in names or (first.endswith("ly") and len(first) > 7)):
                text, line, _ = self._document.sentences[number]
                found.setdefault(name, str(Doubt(line, text, f'was read with "{name}" as one name, not as "{rest}"')))
        return list(found.values())[:MOST_SHOWN]

    def explain(self, question: str) -> Explanation:
        """A proof reads from the facts up to the question; a failure, from the question down to what is missing."""
        asked = parse_asked(question, self._prover.theory)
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
        steps = sorted(steps, key=lambda s: (depths[s.rule.conclusion.positive][s.rule.conclusion.atom], s.sentence))
        return [self._line(step) for step in steps]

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
        number = self._document.statements[step.sentence][0]
        text, line, _ = self._document.sentences[number]
        return Line(number, text, finding, line)

    def _clause(self, literal: Literal) -> str:
        """With names spelled as the context spells them, not as the parser normalises them."""
        return re.sub(
            r"\w+",
            lambda word: self._spellings.get(word[0].lower(), word[0]) if word[0][0].isupper() else word[0],
            write_clause(literal),
        )
