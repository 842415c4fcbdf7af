"""Which line breaks fall inside a sentence. A file with one fact a line and no full stops has none."""

import re
from collections.abc import Sequence
from itertools import pairwise

from deduction.layout import grammar
from deduction.layout.grammar import AUXILIARIES, CONJUNCTIONS, LISTS, NEVER_LAST, PREPOSITIONS, PRONOUNS, SUBORDINATORS
from deduction.layout.page import HEADING, Block, Page
from deduction.layout.text.spelling import Spelling
from deduction.layout.titles import is_topic
from deduction.verbs import looks_third_person

_REACH = 60  # words on either side of a break that are looked at
_RAGGED = 3  # characters by which a full line may fall short of the widest near it
_OPENERS = grammar.ARTICLES | PRONOUNS | LISTS["quantifiers"] | LISTS["connectives"] | {"if", "when", "but", "there"}
_NEVER_FIRST = (CONJUNCTIONS | LISTS["relatives"] | AUXILIARIES | PREPOSITIONS) - {"whoever", "whatever"}
_SELDOM_LAST = ("not", "either", "both", "is", "are")  # "Ann is big, but Bob is not"
_BEFORE_NAME = re.compile(r"(?i:mrs?|ms|dr|prof|mt|vs|e\.g|i\.e|cf)\.")
_OPEN_PROVISOS = ("as long", "so long", "only if", "on condition", "subject to", "in each", "in either")


def unwrapped(spelling: Spelling, lines: list[Block]) -> list[Block]:
    """Each line, with those that continue it."""
    blocks, in_list = lines[:1], False  # in a list with no markers
    for place, line in enumerate(lines[1:], 1):
        block, may_continue = blocks[-1], not line.marker and line.gap < HEADING
        if may_continue and spelling.is_hyphenated(block.words[-1]):
            block.words[-1:] = [spelling.rejoined(block.words[-1], line.words[0]), *line.words[1:]]
        elif may_continue and _continues(spelling.page, block, lines, place, in_list):
            _note_tail(block, line)
            block.words += line.words
        else:
            goes_on = in_list and not line.gap and not grammar.has_stop(block.last)
            in_list = not line.marker and (block.last.endswith(":") or goes_on)
            blocks.append(line)
    return blocks


def _note_tail(block: Block, line: Block) -> None:
    """A line that is not set in under its item, and that opens a phrase of its own."""
    opening, indent = grammar.bare(line.first), (line.indent or 0) - (block.indent or 0)
    is_within = indent > 0 or (block.indent is None and not line.gap) or block.last in NEVER_LAST | AUXILIARIES
    has_pause = block.last[-1] in ",;"
    links = opening in CONJUNCTIONS | SUBORDINATORS or line.text.lower().startswith(_OPEN_PROVISOS)
    opens_phrase = links or (line.gap and block.last not in PREPOSITIONS) or (has_pause and opening in PREPOSITIONS)
    if opens_phrase and not (block.tail or is_within or opening == "then"):
        block.tail, block.tail_is_apart = len(block.words), bool(line.gap or indent < 0 or (has_pause and block.marker))


def _continues(page: Page, block: Block, lines: list[Block], place: int, in_list: bool) -> bool:
    line, last, opening = lines[place], block.last, grammar.bare(lines[place].first)
    is_indented = block.marker and block.indent is not None and (line.indent or 0) > block.indent and not line.gap
    if _BEFORE_NAME.fullmatch(last) or grammar.bare(line.text) in ("and", "or") or (is_indented and last[-1] != ":"):
        return True
    if grammar.has_stop(last):  # the splitter knows abbreviations
        return not line.gap and (not line.first[0].isupper() or last == "St.")
    if last[-1] == ":" or (line.text.istitle() and line.text.rstrip(".")[-1] == ":" and not line.words[1:]):
        return False
    if in_list and (last[-1] in ",;" or last in ("and", "or")):
        return opening == "then"
    could_be_item = opening in PRONOUNS | AUXILIARIES or looks_third_person(opening) or grammar.is_clause(line.text)
    if in_list and could_be_item and last not in NEVER_LAST | PRONOUNS:
        return False
    # The line before is full if this one's first word would not have fitted on it.
    widest = max(near.width for near in lines[max(0, place - 4) : place + 4])
    is_full = lines[place - 1].width + 1 + len(line.first) > widest - _RAGGED
    left, right = _behind(block), _ahead(lines, place)
    joins, is_sure = (True, True) if _are_tied(left, right, line) else _by_clauses(left, right, line, is_full)
    if not is_sure:
        how = "one sentence; if it is two, add a full stop" if joins else "two sentences; if it is one, join its lines"
        page.doubt(Block([*left.words, *right.words]), f"was read as {how}")
    return joins


def _ends(word: str) -> bool:
    return word[-1] == ":" or (grammar.has_stop(word) and not _BEFORE_NAME.fullmatch(word) and word != "St.")


def _behind(block: Block) -> Block:
    """The words since the last full stop, or the block itself if it has none."""
    words = block.words[-_REACH:]
    words = words[max((at for at, word in enumerate(words[:-1], 1) if _ends(word.text)), default=0) :]
    return block if len(words) == len(block.words) else Block(words)


def _ahead(lines: Sequence[Block], place: int) -> Block:
    """The words from a line on, up to a full stop or the paragraph's end."""
    ahead = Block([])
    for line in lines[place : place + _REACH]:
        if ahead.words and (line.marker or line.gap or len(ahead.words) > _REACH):
            break
        for word in line.words[:_REACH]:
            ahead.words.append(word)
            if _ends(word.text) and not re.fullmatch(r"[A-Z]\.", ahead.text):
                return ahead
    return ahead


def _are_tied(left: Block, right: Block, line: Block) -> bool:
    """Whether a word at the break cannot end a sentence, or cannot open one."""
    first, opening, shouts = line.first, grammar.bare(line.first), left.text.isupper() and right.text.isupper()
    is_new = first[0].isupper() and not shouts and _opens_sentence(line.text)
    if left.last[-1] in ",;":
        return not (is_new and (line.gap or (opening in _OPENERS and _is_whole(left.text))))
    may_end = left.last in _SELDOM_LAST and (opening in _OPENERS or not _ends(right.last))
    if is_new and (may_end or (left.marker and line.gap)):
        return False
    last = left.last.lower() if (shouts and left.last != "A") or not left.words[1:] else left.last
    if last in NEVER_LAST or left.text.lower() in LISTS["quantifiers"]:
        return True
    if opening in SUBORDINATORS and not (first.islower() and left.first[0].isupper()):
        is_proviso = grammar.lacks_main_clause(right.text if _ends(right.last) else line.text)
        return is_proviso and first != "If" and not is_topic(line.text)
    if opening in CONJUNCTIONS and (first.isupper() or (opening == "then" and grammar.lacks_main_clause(left.text))):
        return True
    if first[0].islower() or shouts:
        may_open = opening not in _NEVER_FIRST | SUBORDINATORS or (opening in PREPOSITIONS and left.first.islower())
        return not may_open or bool(left.marker and not line.gap)
    return first[0] == "(" and not first[1:2].isupper()


def _by_clauses(left: Block, right: Block, line: Block, is_full: bool) -> tuple[bool, bool]:
    """Whether the two are one sentence, by whether each could be one alone, and whether that is sure."""
    words, starts_line, is_punctuated = grammar.bare_words(left.text), left.indent is not None, _ends(right.last)
    ahead, first = right.text if is_punctuated else line.text, line.first[0]
    is_whole, is_new = _is_whole(left.text), _opens_sentence(ahead) and grammar.is_clause(ahead)
    takes_object = words[-1] in PREPOSITIONS | AUXILIARIES or looks_third_person(words[-1])
    if words[0] == "if" and grammar.verb_count(words) < 2 and grammar.lacks_main_clause(left.text) and not line.gap:
        return True, True
    if re.fullmatch(r"[a-z][A-Za-z'-]*\W*", line.first):
        if not is_punctuated:
            return not (line.gap or left.first[0].islower() or (is_whole and is_new)), True
        are_two = starts_line and is_whole and is_new and grammar.is_clause(line.text) and _opens_sentence(line.text)
        if are_two and (left.first[0].islower() or (line.gap and words[-1] not in PREPOSITIONS | AUXILIARIES)):
            return False, True
        return True, not are_two or is_full or (line.first not in _OPENERS and line.words[1].text not in AUXILIARIES)
    if line.gap or (line.first.istitle() and grammar.bare(line.first) in _OPENERS and is_new):
        return False, True
    if not is_punctuated:  # "Dan likes / Ann"
        is_name = len(line.words) < 3 and line.text.istitle() and not grammar.is_clause(line.text)
        return is_name and takes_object and len(words) > 1 and words[-1] not in LISTS["title_nouns"], True
    has_verb = words[-1] in PREPOSITIONS | AUXILIARIES or grammar.verb_count(words[:-1]) or grammar.is_rule(words)
    if starts_line and (is_topic(left.text) or (len(words) <= 8 and not has_verb)) and not first.isdigit():
        return not is_new and (is_full or not grammar.is_clause(ahead)), True
    if starts_line and is_whole and not (is_full or takes_object) and right.words[1:] and first.isupper():
        return False, True
    if not (is_new and is_whole) or first.isdigit():
        return True, True
    return is_full and takes_object and not starts_line, not takes_object and (starts_line or not is_full)


def _opens_sentence(text: str) -> bool:
    """Unlike "Road, so long as" and "Bob and is red", which have a name and then no verb for it."""
    if grammar.opening(text) in _OPENERS:
        return True
    for before, word in pairwise(text.split()):
        if not (word[0].isupper() or word[0].isdigit() or word == "and"):
            return before[-1] != "," and before != "and" and word not in CONJUNCTIONS | SUBORDINATORS
    return text.isupper()


def _is_whole(text: str) -> bool:
    """Its last clause needs a verb too, which "Anyone who likes" and "If Bob is big then the bald" lack."""
    if not grammar.is_clause(text) or grammar.lacks_main_clause(text):
        return False
    words = grammar.bare_words(text)
    start = max((at for at, word in enumerate(words, 1) if word == "then" or word in SUBORDINATORS), default=0)
    words = grammar.bare_words(text.rpartition(",")[2]) if start == 1 else words[start:]
    relative = next((at for at, word in enumerate(words) if word in LISTS["relatives"]), None)
    if relative is None or not AUXILIARIES.isdisjoint(words[:relative]):
        return bool(grammar.verb_count(words))
    return not AUXILIARIES.isdisjoint(words[relative + 2 :]) or bool(grammar.verb_count(words[relative + 1 :]))
