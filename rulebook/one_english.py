"""The closed world takes apart phrases that the other two logics only match, so its proof may settle their doubt."""

import re
from dataclasses import replace
from functools import cached_property

from deduction.answers import Answer
from deduction.errors import InputError
from deduction.layout import Document
from deduction.logic.formulas import every, signed
from rulebook.book import ClosedBook
from rulebook.english import ReadBook

_GENERIC_CONDITION = re.compile(r"\b(?:if|when) (\w+s [\w ]+?)(?=,| then|\.)")
# The doubts that come from what the other reader lacks, and not from the text.
_READERS_LACK = re.compile('has logic inside a phrase|are taken to be unrelated|the logic has no "may"')
_NEEDS_A_CLOSED_WORLD = re.compile(
    r"(?i)n't|\b(?:no\w*|n?e(?:ver|ither)\w*|cannot|all|each|only|false|without|who|wh\w+)\b"
)


class SecondReading:
    def __init__(self, document: Document) -> None:
        self._document, self._text = document, document.text.lower().replace("\n", " ")

    @cached_property
    def _book(self) -> ClosedBook | None:
        try:
            return ClosedBook(ReadBook(self._document), exceptions=False)
        except InputError:
            return None

    def checked(self, found: Answer) -> Answer:
        is_lacking = found.warnings and all(map(_READERS_LACK.search, found.warnings))
        if is_lacking and found.status in ("proved", "unknown") and (sure := self._proof_of(found.question)):
            return Answer(found.question, True, "proved", sure.proof, (), sure.depth, sure.reading)
        if found.status == "unknown" and not found.warnings:
            return replace(found, warnings=self._generic_conditions())
        return found

    def _proof_of(self, question: str) -> Answer | None:
        """A proof that has no doubt, and rests on nothing's being absent, holds in every logic."""
        if _NEEDS_A_CLOSED_WORLD.search(question) or not self._book:
            return None
        answer = self._book.answer(question)
        if answer.answer is not True or answer.warnings or any(step.sentence is None for step in answer.proof):
            return None
        used = {step.sentence for step in answer.proof}
        statements = (statement for statement in self._book.theory.book.statements if statement.sentence in used)
        forms = (form for statement in statements for form in statement.forms)
        conditions = (literal for form in forms for literal in signed(every(*form.conditions)))
        return answer if all(literal.positive for literal in conditions) else None

    def _generic_conditions(self) -> tuple[str, ...]:
        """For an unknown statement: "If lamps are lit" may be met by "Lamps are lit", though no lamp is named."""
        said = (clause for clause in _GENERIC_CONDITION.findall(self._text) if f". {clause}." in f". {self._text}")
        return tuple(f'"{clause}" was read as a rule, and not as meeting a condition; name one' for clause in said)
