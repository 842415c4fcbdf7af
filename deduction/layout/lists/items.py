"""The items of a list: where it ends, what joins them, and which words come after them all."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from deduction.layout import grammar
from deduction.layout.clauses import sentences_of
from deduction.layout.grammar import AUXILIARIES, PRONOUNS, SMALL_WORDS, bare, has_stop
from deduction.layout.page import Block, Page
from deduction.layout.text.markers import is_bullet

_JOINTS = re.compile(r"(?i)(?:(and|or|nor),? )?(.*?)(?:(?:^|[,;.]? )(?:and/)?(and|or|nor))?[,;.:\s\u2013\u2014-]{0,9}")


class Item(NamedTuple):
    text: str  # without its joint
    joint: str = ""  # the "and", "or" or "nor" beside it
    items: Sequence["Item"] = ()
    opens: bool = False  # the joint stands before it
    binds: bool = False  # no comma or semicolon parts the joint from it


class Tail(NamedTuple):
    """Words on a line of their own after a list's last item."""

    text: str
    is_apart: bool  # they are surely no part of that item


def is_fragment(block: Block) -> bool:
    """Whether it needs a lead-in to have a subject."""
    text, opening = Block(block.words[:60]).text, bare(block.first)
    if opening in PRONOUNS:
        is_whole = block.last[-1] == ":" or grammar.is_rule(grammar.bare_words(text))
        return not (is_whole and block.first in ("You", "Your"))
    is_verb = opening in AUXILIARIES - {"will", "may"} and not block.last.endswith("?")
    return is_verb or (text[0].islower() and (opening in grammar.PREPOSITIONS or not grammar.is_clause(text)))


def is_dependent(block: Block) -> bool:
    return block.first[0].islower() or is_fragment(block)


class Listing:
    """The list that `blocks` open with. `asides` are further sentences in its items, and `rest` the blocks after it."""

    def __init__(self, page: Page, head: Block, blocks: Sequence[Block]) -> None:
        self._page, size = page, _size(page, blocks)
        self.rest, self.asides, self.guesses = blocks[size:], list[Block](), list[str]()
        outer, last = blocks[size - 1], blocks[size - 1].last_item
        ending, *after = sentences_of(last)
        self.whole, last.words, self.tail = Block([head.words[0], ending.words[-1]]), ending.words, None
        if 0 < last.tail < len(last.words) and (size > 1 or last.marker):
            self.tail = Tail(Block(last.words[last.tail :]).text.rstrip(".;,"), last.tail_is_apart and last is outer)
            last.words = last.words[: last.tail]
        if size > 1 and outer.items == [last] and is_bullet(last.marker) and (last.indent or 0) <= (outer.indent or 0):
            self.guesses.append(f'ends in "{last.text}", which was read as part of the last item alone')
        self.items = self._items(blocks[:size])
        for aside in self.asides:
            page.doubt(aside, "stands inside a list, and was read as if it stood alone", grave=True)
        self.asides += after

    def _items(self, blocks: Sequence[Block]) -> list[Item]:
        items: list[Item] = []
        for block in blocks:
            sentence, *asides = sentences_of(block)
            self.asides += asides
            if block.tail_is_apart and len(sentence.words) > block.tail + 1:
                later = Block(block.words[block.tail :])
                self._page.doubt(later, "stands between items, and was read as the end of the one above", grave=True)
            inner = self._items(block.items)
            for piece in _pieces(block, sentence.text, is_alone=len(blocks) == 1):
                parts = _JOINTS.fullmatch(piece)
                assert parts
                opening, text, closing = parts.groups("")
                if inner:  # "they are rich and" goes on under it, and a joint after its last item joins the outer ones
                    text, closing = f"{text} {closing}".strip(), "" if inner[-1].opens else inner[-1].joint
                    inner[-1] = inner[-1]._replace(joint="") if closing else inner[-1]
                if text or inner or not items:
                    binds = bool(opening) or piece.endswith(f"{text} {closing}")
                    items.append(Item(text, (opening or closing).lower(), inner, bool(opening), binds))
                else:
                    items[-1] = items[-1]._replace(joint=closing.lower())
        return items


def _pieces(block: Block, text: str, is_alone: bool) -> list[str]:
    """With no marker, one line may hold several items."""
    if text[:2] in ("- ", "* "):  # a list that has lost its line breaks
        return text[2:].split(f" {text[:2]}")
    if block.marker or block.items:
        return [text]
    pieces = re.split(r"; (?!(?:and|n?or)$)" if "; " in text else r", (?!(?:and|n?or)$|then )", text)
    return re.split(r" (?=(?:and|n?or) )", text) if is_alone and len(pieces) == 1 else pieces


def _size(page: Page, blocks: Sequence[Block]) -> int:
    """Sentences may go on with the same bullet after a list's full stop, or after a gap in a close-set list."""
    for place, block in enumerate(blocks[1:], 1):
        before = blocks[place - 1].last
        if is_dependent(block) or bare(before) in ("and", "or", "nor") or before[-1] in ",;":
            continue
        if (has_stop(before) and not has_stop(blocks[0].last)) or (block.gap and place > 1 and not blocks[1].gap):
            return place
        is_about_another = bare(blocks[0].first) in PRONOUNS and bare(block.first) not in SMALL_WORDS | {"there"}
        if is_about_another or (block.last.endswith(":") and not block.items):
            if not block.gap:
                page.doubt(block, "was read as standing alone, not as an item of the list above it", grave=True)
            return place
    return len(blocks)
