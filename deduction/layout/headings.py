"""Headings that read like a sentence, and have only their look to mark them: bold, capitals or a section's number."""

import re
from collections.abc import Sequence

from deduction.layout.grammar import (
    AUXILIARIES,
    LISTS,
    SMALL_WORDS,
    bare_words,
    has_stop,
    is_general,
    is_rule,
    reads_like_statement,
)
from deduction.layout.page import Page, joined
from deduction.layout.text.lines import Block
from deduction.layout.text.markers import is_bullet

_MOST_WORDS = 16
_EMPHASISED = re.compile(r"([*_]{1,3})[^*_]+\1|<(b|strong|u|i|em)>[^<]+</\2>", re.IGNORECASE)
_OPENING = re.compile(r"(?:[*_]+|<\w+>)$")
_ASKS = re.compile(r"(?i)(?:who|what|how|why|which) (?:can|may|must|is|are|to|do|does|we|you|happens)\b")


def _look(page: Page, block: Block) -> str:
    """What sets it off like a heading, if anything does."""
    text = joined(block.words)
    if len(block.words) > _MOST_WORDS or not text[-1].isalnum() or is_bullet(block.kind):
        return ""
    start, end = block.words[0].start, block.words[-1].end
    opening = _OPENING.search(page.text, max(0, start - 10), start)
    if _EMPHASISED.fullmatch(page.text, opening.start() if opening else start, end):
        return "emphasis"
    if text.isupper():
        return "capitals"
    small = [word for word in text.split() if word[0].islower()]
    has_verb = not AUXILIARIES.isdisjoint(small)  # "Mary Jones is French"
    is_plural = bare_words(text)[0] in LISTS["quantifiers"] or ("are" in small and "and" not in small)
    if SMALL_WORDS.issuperset(small) and text[0].isupper() and (is_plural or not has_verb):
        return "title case"
    return "section" if block.kind == "section" else ""


class Headings:
    def __init__(self, page: Page, blocks: Sequence[Block]) -> None:
        self._page = page
        said = [block for block in blocks if reads_like_statement(joined(block.words[-40:]))]
        self._looks = {_look(page, block) for block in said}
        self._lack_stops = sum(block.words[-1].text[-1].isalnum() for block in said)
        self._have_stops = sum(has_stop(block.words[-1].text) for block in said)

    def leave_out(self, block: Block) -> bool:
        """Whether it is one. Where every sentence has the same look, none is."""
        text = joined(block.words)
        if text[-1].isalnum() and _ASKS.match(text) and len(block.words) < 8 and self._have_stops:
            return True
        if not text[-1].isalnum() or not reads_like_statement(text):
            return False
        heads_clauses = bool(block.kind and block.items) and has_stop(block.items[0].words[-1].text)
        look = _look(self._page, block)
        if (look and self._looks != {look}) or (heads_clauses and not is_bullet(block.kind)):
            words = bare_words(text)
            names_a_topic = not LISTS["title_nouns"].isdisjoint(words) and AUXILIARIES.isdisjoint(words)
            if not names_a_topic or is_rule(words) or not LISTS["limiting"].isdisjoint(words):
                reason = "looks like a heading, and was left out; end it with a full stop, or mark it with #"
                self._page.doubt(block.words, reason, grave=True, kind="title")
            return True
        return False

    def doubt_if_bare(self, block: Block) -> None:
        """For a paragraph that stands over others, and is read."""
        words = bare_words(joined(block.words))
        is_odd_one = block.words[-1].text[-1].isalnum() and self._lack_stops <= self._have_stops
        is_short_rule = len(words) <= _MOST_WORDS and is_general(words) and words[0] not in ("if", "the")
        if is_odd_one and is_short_rule and (words[0] in LISTS["quantifiers"] or not AUXILIARIES.isdisjoint(words)):
            self._page.doubt(block.words, "may be a heading, but was read; end it with a full stop, or mark it with #")
