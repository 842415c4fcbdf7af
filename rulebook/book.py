"""A rule book: read once, asked many times."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from deduction.logic.datalog import without_collection
from rulebook.answers import Answer, SentenceReading
from rulebook.asking import answer
from rulebook.checking import Fault, faults
from rulebook.doubts.doubts import Doubts
from rulebook.doubts.gaps import problem_of
from rulebook.english import ReadBook
from rulebook.english.wording import Wording
from rulebook.tables import Table
from rulebook.theory import Theory


class ClosedBook:
    """The closed world of one read book and one table."""

    def __init__(
        self, book: ReadBook, rows: Iterable[Any] | None = None, exceptions: bool = True, name: str = "the facts"
    ) -> None:
        spellings = Wording(one.notes for one in book.statements).spellings if rows is not None else {}
        self.theory = Theory(book, None if rows is None else Table(rows, book, spellings, name), exceptions)
        self.doubts = Doubts(self.theory)

    @without_collection()
    def answer(self, question: str) -> Answer:
        return answer(self.theory, self.doubts, question)

    def faults(self) -> list[Fault]:
        return faults(self.theory, self.doubts)

    def readings(self) -> list[SentenceReading]:
        """One for each of the document's sentences."""
        book, wording = self.theory.book, self.theory.wording
        found = [
            SentenceReading(one.text, "", 1.0, None, at, one.line) for at, one in enumerate(book.document.sentences)
        ]
        for one in book.statements:
            own = found[one.sentence]
            rival = Wording([one.rivals[0].notes], wording).forms(one.rivals[0].forms) if one.rivals else ""
            warning = own.warning or problem_of(one) or (f"may also mean: {rival}" if rival else None)
            form = "; ".join(filter(None, [own.form, wording.forms(one.forms)]))
            found[one.sentence] = replace(
                own, form=form, confidence=min(own.confidence, one.confidence), warning=warning
            )
        return found
