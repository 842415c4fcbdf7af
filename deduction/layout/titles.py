"""Titles and headings. They are left out, with a doubt if one may be a rule or may limit the rules under it."""

import re
from collections.abc import Sequence

from deduction.layout import grammar
from deduction.layout.grammar import AUXILIARIES, LISTS, PREPOSITIONS, SMALL_WORDS, bare_words, reads_like_statement
from deduction.layout.page import Block, Doubt, Page
from deduction.layout.text.markers import is_bullet

_LIMITS = "may limit what stands under it, which was read as if it held without limit"
_ADVICE = "end it with a full stop, or mark it with #"
_SCOPES = re.compile(r"(?i) ?(?:for|during|in|on|at|before|after|until|from|outside|within|without|when) ")
_TOPIC = re.compile(r"(?i)(?:who|what|when|where|how|why|which|\w+ing (?=(?:in|out|on|off|up)$))\b[^,.]*")
_EMPHASISED = re.compile(r"(?i)(?:[*_]*|<\w+>)[^*_<]+(?:[*_]+|</(?:b|strong|u|i|em)>)")
_MOST_WORDS = 16


def is_topic(text: str) -> bool:
    """ "Who may vote", "When we refund" and "Signing off", but not "When Ann is ill Bob is sad"."""
    words = bare_words(text)
    is_short = len(words) <= 8 and sum(word in AUXILIARIES for word in words) < 2
    return is_short and words[-1] not in grammar.NEVER_LAST and bool(text[0].isupper() and _TOPIC.fullmatch(text))


def leave_out_heading(page: Page, heading: Block, may_be_comment: bool = False) -> None:
    text = heading.text.strip()
    page.headings.append(Doubt(page.source(heading)[0], text, _LIMITS, kind="scope"))
    if reads_like_statement(text) and (may_be_comment or not is_topic(text)):
        what, kind = ("a heading or a comment", "comment") if may_be_comment else ("a heading", "")
        page.doubt(heading, f"reads like a fact or rule, but is {what} and was left out", kind=kind)
    elif not LISTS["limiting"].isdisjoint(bare_words(text)) or _SCOPES.match(text):
        page.doubt(heading, _LIMITS, kind="scope")


class Titles:
    """Tells a title from a sentence that lacks its full stop, by how the document's other sentences look."""

    def __init__(self, page: Page, blocks: Sequence[Block]) -> None:
        self._page = page
        stated = [block for block in blocks if reads_like_statement(block.text)]
        unstopped = sum(block.last[-1].isalnum() and block.first[0].isupper() for block in stated)
        self._has_stops = sum(grammar.has_stop(block.last) for block in blocks) >= max(1, unstopped)
        self._looks = {self._look(block) for block in stated}
        self._is_alone = len(blocks) == 1 and not blocks[0].marker  # a title stands over something

    def leave_out(self, block: Block, is_item: bool) -> bool:
        """Whether it is no sentence. An item that is none is a grave doubt."""
        text, page = block.text, self._page
        is_numbered_word = block.marker and len(block.words) == 1  # "1. Scope."
        if self._is_alone or len(block.words) > _MOST_WORDS or (text[-1] in ".!?;" and not is_numbered_word):
            return False
        if is_topic(text) and (self._has_stops or block.gap) and not is_item:
            leave_out_heading(page, block)
        elif reads_like_statement(text):
            return self._leave_out_statement(block)
        elif not self._is_title(block):
            return False
        elif is_item or re.fullmatch(r"\S*\w[,=(:]\w\S*", text):
            page.doubt(block, "is no sentence, and was left out; write it as one", grave=True)
        else:
            leave_out_heading(page, block)
            if block.words[1:] and grammar.bare(block.last) not in LISTS["title_nouns"]:
                reason = "was taken for a title, and left out; if it is a fact or rule, end it with a full stop"
                page.titles.append(Doubt(*page.source(block), reason))
        return True

    def _is_title(self, block: Block) -> bool:
        text, words = block.text, bare_words(block.text)
        if words[-1] in grammar.NEVER_LAST - {"a"} or ";" in text:
            return False
        if len(words) == 1 or (_is_title_case(text) and (self._has_stops or not text.isupper())):
            return True
        if words[-1] in LISTS["title_nouns"]:
            return self._has_stops or (len(words) < 4 and not grammar.verb_count(words[:-1]))
        is_set_off = block.gap or block.items or block.marker in ("division", "section")  # "Expense claims"
        is_phrase = is_set_off or not grammar.is_clause(text) or words[1] in PREPOSITIONS
        return (
            self._has_stops
            and bool(is_phrase)
            and "," not in text
            and not (is_bullet(block.marker) and text[0].isupper())
        )

    def _leave_out_statement(self, block: Block) -> bool:
        """It is a heading if it alone has the look of one, or if it is numbered and stands over sentences."""
        words, look = bare_words(block.text), self._look(block)
        is_numbered, has_verb = block.marker and not is_bullet(block.marker), not AUXILIARIES.isdisjoint(words)
        if (look and self._looks != {look}) or (is_numbered and block.items and grammar.has_stop(block.items[0].last)):
            is_marked = grammar.is_rule(words) or not LISTS["limiting"].isdisjoint(words)
            if has_verb or is_marked or LISTS["title_nouns"].isdisjoint(words):
                self._page.doubt(block, f"looks like a heading, and was left out; {_ADVICE}", grave=True, kind="title")
            return True
        is_general = re.match(r"(?:All|Any\w*|Every\w*|Each|(?:\w+ )?\w+s (?:are|can\w*|may|must|have)) ", block.text)
        if is_general and self._has_stops and block.gap and block.first[0].isupper() and not block.marker:
            self._page.doubt(block, f"may be a heading, but was read; {_ADVICE}")
        return False

    def _look(self, block: Block) -> str:
        """What sets it off like a heading, if anything does."""
        text = block.text
        if len(block.words) > _MOST_WORDS or not text[-1].isalnum() or is_bullet(block.marker):
            return ""
        if _EMPHASISED.fullmatch(self._page.source(block)[1]):
            return "emphasis"
        is_plural = grammar.opening(text) in LISTS["quantifiers"] or (" are " in text and " and " not in text)
        if _is_title_case(text) and (is_plural or AUXILIARIES.isdisjoint(text.split())):  # not "Mary Jones is French"
            return "capitals" if text.isupper() else "title case"
        return "section" if block.marker == "section" else ""


def _is_title_case(text: str) -> bool:
    return not text[0].islower() and all(not word[0].islower() or word in SMALL_WORDS for word in text.split())
