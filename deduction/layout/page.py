"""The user's text, and what the step makes of it. Everything in between remembers where it stands in that text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

_SHOWN_CHARACTERS = 200
LIMITS = "may limit what stands under it, which was read as if it held without limit"


class Word(NamedTuple):
    text: str  # normalised
    start: int
    end: int


class Sentence(NamedTuple):
    """`text` is the user's own, from `line` on, counted from 1. `statements` say the same in plain sentences.

    There are several for clauses between semicolons, and for each way to meet a list of conditions.
    """

    text: str
    line: int
    statements: tuple[str, ...]


class Doubt(NamedTuple):
    """Something that could change an answer. It is `grave` if a rule or fact was certainly lost or guessed at."""

    line: int
    text: str
    reason: str
    grave: bool = False
    kind: str = ""  # "scope", "title", "comment", "requirements", "exceptions", "question" or "colon"
    add: tuple[Any, ...] = ()  # premises: it matters to an answer that changes with these added
    drop: tuple[int, ...] = ()  # and with those of these sources dropped

    def __str__(self) -> str:
        """With no `text`, the reason says where it is."""
        return f"line {self.line}, {quoted(self.text)}, {self.reason}" if self.text else self.reason


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= _SHOWN_CHARACTERS else f'"{text[:_SHOWN_CHARACTERS]}..."'


def joined(words: Sequence[Word]) -> str:
    return " ".join([word.text for word in words])


class Page:
    """Collects the sentences and doubts of one text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.sentences: list[Sentence] = []
        self.doubts: list[Doubt] = []
        self.titles: list[Doubt] = []  # lines with no mark of a heading, which only looked like one
        self.headings: list[Doubt] = []  # every title, with the doubt that its words may give a reader
        self._line_starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def say(self, words: Sequence[Word], statements: Sequence[str]) -> None:
        start, end = words[0].start, words[-1].end
        self.sentences.append(Sentence(self.text[start:end], self.line(start), tuple(statements)))

    def doubt(self, words: Sequence[Word], reason: str, grave: bool = False, kind: str = "") -> None:
        self.doubt_span(words[0].start, words[-1].end, reason, grave, kind)

    def doubt_earlier(self, sentence: int, line: int, text: str, outcome: str) -> None:
        """It is the earlier sentence that may have lost a condition, so the doubt is its own."""
        earlier, reason = self.sentences[sentence], f"may go on at line {line}, {quoted(text)}, which {outcome}"
        self.doubts.append(Doubt(earlier.line, earlier.text, reason, grave=True))

    def doubt_span(self, start: int, end: int, reason: str, grave: bool = False, kind: str = "") -> None:
        self.doubts.append(Doubt(self.line(start), self.text[start:end].strip(), reason, grave, kind))
