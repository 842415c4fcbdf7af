"""The exact prover's answers, with their proofs in words."""

import re
from collections.abc import Iterator

from deduction import prover
from deduction.answers import Answer, Step
from deduction.layout import Doubt, plain_question, read_document
from deduction.layout.meaning import MOST_SHOWN, Doubts
from deduction.parsing import parse_asked, parse_document
from deduction.theory import Literal, atoms
from deduction.writing import write_clause

_SHOWN_CONTRADICTIONS = 5


class Explainer:
    """Explains the answers to questions about one context. Its warnings call the context by `name`."""

    def __init__(self, context: str, semantics: prover.Semantics = "well-founded", name: str = "The theory") -> None:
        self._document, self._name = read_document(context), name
        if context.strip():
            self._document.refuse_if_empty()
        self._doubts = Doubts(self._document)
        self._prover = prover.Prover(parse_document(self._document), semantics)
        self._mentioned = {"", "is", *(part for atom in atoms(self._prover.theory) for part in atom)}
        self._spellings = {word.lower(): word for word in reversed(re.findall(r"\w+", self._document.text))}
        self._warnings = [*self._doubtful_names(), *self._contradictions()]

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

    def _contradictions(self) -> Iterator[str]:
        if clashing := self._prover.contradictions:
            shown = "; that ".join(self._clause(Literal(atom)) for atom in clashing[:_SHOWN_CONTRADICTIONS])
            more = f" (and {hidden:,} more)" if (hidden := len(clashing[_SHOWN_CONTRADICTIONS:])) else ""
            yield f"{self._name} is contradictory: it both proves and denies that {shown}{more}."

    def explain(self, question: str) -> Answer:
        asked = parse_asked(question, self._prover.theory)
        answer, depth, status = self._prover.verdict(asked)
        goal = Literal(asked.atom)
        if status == "undetermined":
            proof = [Step(f"Whether {self._clause(goal)} hangs on a loop of rules through a negation.")]
        elif status == "unprovable":
            proof = self._failure(goal)
        else:
            proof = self._derivation(self._prover.proof(goal))
        unknown = (f'{self._name} never mentions "{part}".' for part in asked.atom if part not in self._mentioned)
        warnings = (*self._doubts.about(plain_question(question)), *self._warnings, *unknown)
        return Answer(question, answer, status, tuple(proof), warnings, depth, answerer="prover")

    def _derivation(self, steps: list[prover.Step]) -> list[Step]:
        # Ordered by depth, not by distance, so that a premise used twice still comes before both uses.
        depths = {True: self._prover.proved, False: self._prover.denied}
        steps.sort(key=lambda s: (depths[s.rule.conclusion.positive][s.rule.conclusion.atom], s.sentence))
        return list(map(self._in_words, steps))

    def _failure(self, goal: Literal) -> list[Step]:
        steps = self._prover.proof(goal)
        chain = [step for step in steps if step.failed]
        proof = list(map(self._in_words, chain))
        last = chain[-1].failed if chain and chain[-1].failed else goal
        if not last.positive:
            proof += self._derivation(steps[len(chain) :])
        elif any(self._prover.failing_rules(last.atom)):
            proof.append(Step(f"The rules for whether {self._clause(last)} go round in a circle."))
        else:
            proof.append(Step(f"No sentence says or concludes that {self._clause(last)}."))
        others = (step for step in self._prover.failing_rules(goal.atom) if step[:2] != chain[0][:2])
        return [*proof, *map(self._in_words, others)]

    def _in_words(self, step: prover.Step) -> Step:
        conclusion, failed, is_stated = self._clause(step.rule.conclusion), None, not step.rule.conditions
        if step.failed is None:
            absent = [self._clause(Literal(atom)) for atom, positive in step.rule.conditions if not positive]
            since = f", as nothing shows that {' or that '.join(absent)}" if absent else ""
            finding = "Stated." if is_stated else f"So {conclusion}{since}."
        else:
            condition = self._clause(Literal(step.failed.atom))
            failed = f"it cannot be shown that {condition}" if step.failed.positive else condition
            finding = f"Does not show that {conclusion}, because {failed}."
        number, _ = self._document.statements[step.sentence]
        return Step.citing(self._document, number, finding, concludes=conclusion, failed=failed, is_stated=is_stated)

    def _clause(self, literal: Literal) -> str:
        """With names spelled as the context spells them, not as the parser normalises them."""
        return re.sub(
            r"\w+",
            lambda word: self._spellings.get(word[0].lower(), word[0]) if word[0][0].isupper() else word[0],
            write_clause(literal),
        )
