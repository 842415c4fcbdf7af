"""Which line breaks fall inside a sentence. A file with one fact a line and no full stops has none."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from deduction.layout.grammar import (
    ARTICLES,
    AUXILIARIES,
    CONJUNCTIONS,
    LISTS,
    NEVER_LAST,
    PREPOSITIONS,
    PRONOUNS,
    SUBORDINATORS,
    bare,
    bare_words,
    has_stop,
    is_clause,
    is_rule,
    lacks_main_clause,
    verb_count,
)
from deduction.layout.page import Page, Word, joined
from deduction.layout.text.characters import Spelling
from deduction.layout.text.lines import HEADING, Block
from deduction.layout.text.repairs import is_hyphenated, rejoined
from deduction.layout.text.titles import is_full
from deduction.verbs import looks_third_person

_REACH = 60  # words on either side of a break that are looked at
_OPENERS = ARTICLES | PRONOUNS | LISTS["quantifiers"] | LISTS["connectives"] | {"if", "when", "but", "there", "those"}
_NEVER_FIRST = (CONJUNCTIONS | LISTS["relatives"] | AUXILIARIES | PREPOSITIONS) - {"whoever", "whatever"}
_SELDOM_LAST = ("not", "either", "is", "are")  # "Ann is big, but Bob is not"
_TITLE_BEFORE_NAME = re.compile(r"(?i)(?:mrs?|ms|dr|prof|mt|vs|e\.g|i\.e|cf)\.")
_OPEN_PROVISOS = ("as long", "so long", "only if", "on condition", "subject to", "in each", "in either")


class _Break(NamedTuple):
    """A line break after unfinished words, and the text on either side up to the nearest full stops."""

    left: str
    right: str
    own: str  # as much of `right` as is on its first line
    starts_line: bool  # whether `left` does
    is_full: bool  # whether the next word would not have fitted on the line
    gap: int

    @property
    def last(self) -> str:
        return self.left.rpartition(" ")[2]

    @property
    def first(self) -> str:
        return self.right.partition(" ")[0]

    @property
    def is_punctuated(self) -> bool:
        return _ends(self.right.rpartition(" ")[2]) or self.right.endswith(":")


def unwrapped(page: Page, spelling: Spelling, lines: list[Block]) -> Iterator[Block]:
    """Each line, with those that continue it."""
    is_prose = any(_ends(word.text) for line in lines for word in line.words[:-1]) or any(
        line.words[0].text.islower() and earlier.words[0].text.istitle() and not line.kind
        for earlier, line in pairwise(lines)
        if earlier.words and line.words
    )
    block, in_list = None, False
    for place, line in enumerate(lines):
        if block and not line.kind and line.gap < HEADING and _continues(page, block, lines, place, in_list, is_prose):
            words = list(line.words)
            if block.words and is_hyphenated(page, block.words[-1]):
                words[0] = rejoined(page, spelling, block.words.pop(), words[0])
            elif block.words and not block.tail:
                _note_tail(block, line)
            block.words += words
            continue
        if block:
            ends_in_colon = bool(block.words) and block.words[-1].text.endswith(":")
            goes_on = in_list and not line.gap and bool(block.words) and not has_stop(block.words[-1].text)
            in_list = not line.kind and (ends_in_colon or goes_on)
            yield block
        block = Block(list(line.words), line.kind, line.indent, line.gap, line.width)
    if block:
        yield block


def _note_tail(block: Block, line: Block) -> None:
    """A line that is not set in under its item, and that opens a phrase of its own."""
    last, opening = block.words[-1].text, bare(line.words[0].text)
    indent = (line.indent or 0) - (block.indent or 0)
    if indent > 0 or (block.indent is None and not line.gap) or opening == "then" or last in NEVER_LAST | AUXILIARIES:
        return
    has_pause = last[-1] in ",;"
    links = opening in CONJUNCTIONS | SUBORDINATORS or joined(line.words[:2]).lower() in _OPEN_PROVISOS
    if links or (line.gap and last not in PREPOSITIONS) or (has_pause and opening in PREPOSITIONS):
        block.tail, block.tail_is_apart = len(block.words), bool(line.gap or indent < 0 or (has_pause and block.kind))


def _ends(word: str) -> bool:
    return word[-1] in ".!?)]" and has_stop(word) and not _TITLE_BEFORE_NAME.fullmatch(word) and word != "St."


def _unfinished(words: Sequence[Word]) -> Sequence[Word]:
    """The words since the last full stop."""
    words = words[-_REACH:]
    return words[next((at + 1 for at in range(len(words) - 2, -1, -1) if _ends(words[at].text)), 0) :]


def _ahead(lines: Sequence[Block], place: int) -> list[Word]:
    """The words from a line on, up to a full stop or the paragraph's end."""
    words: list[Word] = []
    for line in lines[place : place + _REACH]:
        if words and (line.kind or line.gap or len(words) > _REACH):
            break
        for word in line.words[:_REACH]:
            words.append(word)
            is_initial = len(words) == 1 and len(word.text) == 2 and word.text.isupper() and len(line.words) > 1
            if (_ends(word.text) and not is_initial) or word.text[-1] == ":":
                return words
    return words


def _continues(page: Page, block: Block, lines: Sequence[Block], place: int, in_list: bool, is_prose: bool) -> bool:
    if not block.words:  # a number on a line of its own
        return True
    line, last, first = lines[place], block.words[-1].text, lines[place].words[0].text
    if is_hyphenated(page, block.words[-1]) or _TITLE_BEFORE_NAME.fullmatch(last):
        return True
    if len(line.words) == 1 and bare(first) in ("and", "or"):
        return True
    hangs = block.kind and block.indent is not None and (line.indent or 0) > block.indent and not line.gap
    if hangs and last[-1] != ":":
        return True
    if has_stop(last):  # the splitter knows abbreviations
        is_saint = last == "St." and len(block.words) > 1 and not block.words[-2].text.istitle()
        return not line.gap and (not first[0].isupper() or is_saint)
    if last[-1] == ":":
        return False
    is_label = len(line.words) == 1 and first.istitle() and first.rstrip(".")[-1:] == ":"
    if is_label and bare(first) in LISTS["title_nouns"]:  # "Rules:"
        return False
    behind, ahead = _unfinished(block.words), _ahead(lines, place)
    at = _Break(
        left=joined(behind),
        right=joined(ahead),
        own=joined(ahead[: len(line.words)]),
        starts_line=len(behind) == len(block.words),
        is_full=is_full(lines, place),
        gap=line.gap,
    )
    if at.gap and _are_two_sentences(at):
        return False
    if in_list and (answer := _continues_item(at)) is not None:
        return answer
    if (answer := _continues_by_grammar(at)) is not None:
        return answer
    if block.kind and first[0].islower() and not line.gap:
        return True
    if not at.is_punctuated:
        return not at.gap and _continues_without_stops(at)
    if first[0].islower() and bare(first).replace("-", "").replace("'", "").isalpha():
        both_whole = _is_whole(at.left) and _opens_sentence(at.own) and is_clause(at.own)
        joins = not (both_whole and at.left[0].islower())
        has_subject = bare(first) in ARTICLES or not AUXILIARIES.isdisjoint(at.own.split()[1:2])
        is_doubtful = joins and both_whole and has_subject and at.starts_line and not at.is_full
    else:
        joins, is_doubtful = (False, False) if at.gap else _continues_with_name(at, is_prose)
    if is_doubtful:
        reason = (
            "one sentence; if it is two, end the first with a full stop"
            if joins
            else "two sentences; if it is one, join its lines"
        )
        page.doubt([*behind, *ahead], f"was read as {reason}")
    return joins


def _are_two_sentences(at: _Break) -> bool:
    """Whether each side is whole, so that a blank line parts them with no need of a stop or a capital."""
    may_end = at.starts_line and at.last[-1].isalnum() and bare(at.last) not in NEVER_LAST | PREPOSITIONS | AUXILIARIES
    may_open = bare(at.first) not in _NEVER_FIRST | SUBORDINATORS - {"if", "when"} and _opens_sentence(at.own)
    return may_end and may_open and _is_whole(at.left) and _is_whole(at.own)


def _continues_item(at: _Break) -> bool | None:
    """In a list without markers, a line that could be an item is one."""
    opening = bare(at.first)
    if at.last[-1] in ",;" or at.last in ("and", "or"):
        return opening == "then"
    could_be_item = opening in PRONOUNS | AUXILIARIES or looks_third_person(opening) or is_clause(at.own)
    return False if could_be_item and bare(at.last) not in NEVER_LAST | PRONOUNS else None


def _continues_by_grammar(at: _Break) -> bool | None:
    """None unless a word at the break cannot end a sentence, or cannot open one."""
    last, opening = at.last, bare(at.first)
    shouts = at.left.isupper() and at.right.isupper()
    is_small, opens_anew = at.first[0].islower() or shouts, at.first.istitle() and _opens_sentence(at.own)
    if last[-1] in ",;":
        return not (opens_anew and (at.gap or (opening in _OPENERS and _is_whole(at.left))))
    if last in _SELDOM_LAST and opens_anew and not at.is_punctuated and is_clause(at.own):
        return False
    if last == "(" or last in NEVER_LAST or (shouts and len(last) > 1 and bare(last) in NEVER_LAST):
        return True
    if last == at.left and bare(last) in NEVER_LAST | LISTS["quantifiers"]:
        return True
    if opening in ("where", "when") and at.gap and not at.first.islower() and not has_stop(at.own):  # a heading
        return False
    if opening in SUBORDINATORS:
        if at.first[0].islower() and at.left[0].isupper():
            return True
        return lacks_main_clause(at.own if not at.is_punctuated else at.right) and (is_small or opening != "if")
    if opening in CONJUNCTIONS and (at.first.isupper() or (opening == "then" and "then" not in bare_words(at.left))):
        return at.first.isupper() or at.first.islower() or at.left.lower().startswith("if ")
    if is_small and opening in _NEVER_FIRST and (at.left[0].isupper() or opening not in PREPOSITIONS):
        return True
    return True if at.first[0] == "(" and not at.first[1:2].isupper() else None


def _continues_without_stops(at: _Break) -> bool:
    words, ahead = bare_words(at.left), bare_words(at.own)
    if words[0] == "if" and lacks_main_clause(at.left) and verb_count(words) < 2:
        return True
    if at.first[0].islower() and at.first.isalpha() and at.left[0].isupper():
        return not (is_clause(at.own) and _opens_sentence(at.own) and _is_whole(at.left))
    is_name = len(ahead) <= 2 and not is_clause(at.own) and (at.own.istitle() or len(ahead) == 1 or ahead[0] == "the")
    return (
        is_name and len(words) > 1 and _takes_object(words) and LISTS["title_nouns"].isdisjoint([words[-1], ahead[-1]])
    )


def _continues_with_name(at: _Break, is_prose: bool) -> tuple[bool, bool]:
    """Whether a capital, a number or an identifier goes on with the sentence, and whether that is in doubt."""
    words = bare_words(at.left)
    if bare(at.first) in _OPENERS and at.first.istitle() and bare(at.first) != "a":
        return False, False
    if (
        at.first[0].isdigit()
        and words[-1] not in LISTS["title_nouns"]
        and (_takes_object(words) or not _is_whole(at.left))
    ):
        return True, False
    if at.first == "A" and at.own.split()[1:2] == at.own.lower().split()[1:2] and not lacks_main_clause(at.left):
        return False, False
    is_title = at.starts_line and not is_clause(at.left) and not is_rule(words) and words[-1] not in PREPOSITIONS
    if not _opens_sentence(at.right) or not (
        is_clause(at.right) or at.own.split()[1:2] == [at.own.split()[-1].lower()]
    ):
        return not is_title or (at.is_full and is_prose), False
    if is_title:
        is_forename = is_prose and at.is_full and len(words) == 1 and words[0] not in LISTS["title_nouns"]
        return is_forename, is_forename
    if lacks_main_clause(at.left) or not (at.starts_line or is_clause(at.left)):
        return True, False
    if _lacks_verb(at.left) and (_takes_object(words) or is_prose):
        return True, not is_prose
    if not is_prose:
        return False, False
    return _takes_object(words) and at.is_full, at.is_full


def _takes_object(words: Sequence[str]) -> bool:
    return words[-1] in PREPOSITIONS or words[-1] in AUXILIARIES or looks_third_person(words[-1])


def _is_whole(text: str) -> bool:
    return is_clause(text) and not lacks_main_clause(text) and not _lacks_verb(text)


def _opens_sentence(text: str) -> bool:
    """Unlike "Road, so long as" and "Bob and is red", which have a name and then no verb for it."""
    words = text.split()
    if bare(words[0]) in _OPENERS:
        return True
    for before, word in pairwise(words):
        if not (word[0].isupper() or word[0].isdigit() or word == "and"):
            return before[-1] != "," and before != "and" and word not in CONJUNCTIONS | SUBORDINATORS
    return text.isupper()


def _lacks_verb(text: str) -> bool:
    """Whether its last clause still needs one: "Anyone who likes", "If Bob is big then the bald"."""
    words = bare_words(text)
    start = max((at for at, word in enumerate(words) if word == "then" or word in SUBORDINATORS), default=-1) + 1
    if words[0] in SUBORDINATORS and start == 1:
        return lacks_main_clause(text) or not verb_count(bare_words(text.rpartition(",")[2]))
    words = words[start:]
    relative = next((at for at, word in enumerate(words) if word in LISTS["relatives"]), None)
    if relative is None or AUXILIARIES.intersection(words[:relative]):
        return not verb_count(words)
    return not AUXILIARIES.intersection(words[relative + 2 :]) and verb_count(words[relative + 1 :]) < 1
