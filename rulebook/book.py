"""A rule book: read once, asked many times."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from deduction.answers import Answer, SentenceReading
from deduction.layout import Document
from deduction.logic.datalog import without_collection
from rulebook.asking import answer
from rulebook.checking import Fault, faults
from rulebook.doubts.doubts import Doubts
from rulebook.doubts.unread import problem_of
from rulebook.english import ReadBook
from rulebook.english.writing import Wording
from rulebook.tables import Table
from rulebook.theory import Theory


class ClosedBook:
    """The closed world of one read book and one table."""

    def __init__(
        self, book: ReadBook, rows: Iterable[Any] | None = None, exceptions: bool = True, name: str = "the facts"
    ) -> None:
        spellings = Wording(statement.notes for statement in book.statements).spellings if rows is not None else {}
        self.theory = Theory(book, None if rows is None else Table(rows, book, spellings, name), exceptions)
        self.doubts = Doubts(self.theory)

    @without_collection()
    def answer(self, question: str, evidence: bool = True) -> Answer:
        """The closed world's evidence is cheap, so it is always given."""
        return answer(self.theory, self.doubts, question)

    def faults(self) -> list[Fault]:
        return faults(self.theory, self.doubts)

    def readings(self) -> list[SentenceReading]:
        book, wording, parts = self.theory.book, self.theory.wording, []
        for statement in book.statements:
            warning = problem_of(statement)
            for other in statement.alternatives[:1] if not warning else ():
                warning = f"may also mean: {Wording([other.notes], wording).forms(other.forms)}"
            form = wording.forms(statement.forms)
            parts.append(SentenceReading(statement.text, form, statement.confidence, warning, statement.sentence))
        return by_sentence(book.document, parts)


def by_sentence(document: Document, parts: Iterable[SentenceReading]) -> list[SentenceReading]:
    """One reading for each of the document's sentences, from those of its statements."""
    grouped = defaultdict(list)
    for part in parts:
        grouped[part.sentence].append(part)
    return [
        SentenceReading(
            sentence.text,
            "; ".join(part.form for part in grouped[number] if part.form),
            min((part.confidence for part in grouped[number]), default=1.0),
            next((part.warning for part in grouped[number] if part.warning), None),
            number,
            sentence.line,
        )
        for number, sentence in enumerate(document.sentences)
    ]
