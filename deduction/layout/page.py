"""The user's text, and what the step makes of it. Everything in between remembers where it stands in that text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

NO_GAP, BLANK_LINE, HEADING = range(3)  # what parts a line from the one before
_SHOWN_CHARACTERS = 200


class Word(NamedTuple):
    text: str  # normalised
    start: int
    end: int


@dataclass
class Block:
    """A run of words: a line at first, and later a paragraph, an item or a sentence."""

    words: list[Word]
    marker: str = ""  # the kind of its bullet or number, which the items of one list share
    indent: int | None = None  # None if it starts within a line
    gap: int = NO_GAP
    width: int = 0
    items: list["Block"] = field(default_factory=list)
    tail: int = 0  # its words from here on are on a later line, and may bear on the whole list that it ends
    tail_is_apart: bool = False  # they are surely no part of the item

    @property
    def text(self) -> str:
        return " ".join([word.text for word in self.words])

    @property
    def first(self) -> str:
        return self.words[0].text

    @property
    def last(self) -> str:
        return self.words[-1].text

    @property
    def last_item(self) -> "Block":
        """The very last block under it, or itself if there is none."""
        return self.items[-1].last_item if self.items else self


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


class Page:
    """Collects the sentences and doubts of one text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.sentences: list[Sentence] = []
        self.doubts: list[Doubt] = []
        self.titles: list[Doubt] = []
        self.headings: list[Doubt] = []
        self._line_starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def source(self, place: Block | Word) -> tuple[int, str]:
        """The line on which it starts, and the user's own text of it."""
        start = place.start if isinstance(place, Word) else place.words[0].start
        end = place.end if isinstance(place, Word) else place.words[-1].end
        return self.line(start), self.text[start:end].strip()

    def say(self, place: Block | Word, statements: Sequence[str]) -> None:
        line, text = self.source(place)
        self.sentences.append(Sentence(text, line, tuple(statements)))

    def doubt(self, place: Block | Word, reason: str, grave: bool = False, kind: str = "") -> None:
        self.doubts.append(Doubt(*self.source(place), reason, grave, kind))

    def doubt_last_sentence(self, sequel: Block, outcome: str) -> None:
        """It is the earlier sentence that may have lost a condition, so the doubt is its own."""
        earlier, (line, text) = self.sentences[-1], self.source(sequel)
        reason = f"may go on at line {line}, {quoted(text)}, which {outcome}"
        self.doubts.append(Doubt(earlier.line, earlier.text, reason, grave=True))
