"""Short lines with no full stop, among sentences that have one. They are titles, and no line runs on from them."""

import re
from collections.abc import Iterator, Sequence

from deduction.layout.grammar import (
    AUXILIARIES,
    LISTS,
    PREPOSITIONS,
    SMALL_WORDS,
    bare,
    bare_words,
    has_stop,
    is_clause,
    is_rule,
    verb_count,
)
from deduction.layout.page import LIMITS, Doubt, Page, Word, joined
from deduction.layout.text.lines import HEADING, Block, leave_out_title
from deduction.layout.text.markers import is_bullet

_MOST_WORDS = 8
_RAGGED = 3  # characters by which a full line may fall short of the widest near it
_TOPIC = re.compile(r"(?i)(?:who|what|when|where|how|why|which)\b[^,]*")


def is_full(lines: Sequence[Block], place: int) -> bool:
    """Whether the first word of this line would not have fitted on the one before."""
    widest = max(near.width for near in lines[max(0, place - 4) : place + 4])
    return lines[place - 1].width + 1 + len(lines[place].words[0].text) > widest - _RAGGED


def note_title(page: Page, words: list[Word]) -> None:
    doubts = len(page.doubts)
    leave_out_title(page, words)
    last = words[-1].text
    is_surely_one = bare(last) in LISTS["title_nouns"] and (len(words) < 3 or not last.islower())
    may_be_a_name = last.istitle() and not last.endswith("s")
    if len(words) == 1 and re.search(r"\w[,=(:]\w", last):
        page.doubt(words, "is no sentence, and was left out; write it as one", grave=True)
    elif len(page.doubts) == doubts and (words[1:] or may_be_a_name) and not is_surely_one:
        start, end = words[0].start, words[-1].end
        reason = "was taken for a title, and left out; if it is a fact or rule, end it with a full stop"
        page.titles.append(Doubt(page.line(start), page.text[start:end], reason))


def _is_title(lines: Sequence[Block], place: int, kinds: dict[str, bool]) -> bool:
    """`kinds` says of each kind of marker whether its first line was a title."""
    line, following = lines[place : place + 2]
    text, before = joined(line.words), lines[place - 1] if place else None
    words = bare_words(text)
    is_item = line.kind not in ("", "division", "section") and (is_bullet(line.kind) or not kinds.get(line.kind, True))
    if (
        is_item
        or line.indent is None
        or not 0 < len(words) <= _MOST_WORDS
        or (line.kind and following.kind == line.kind)
    ):
        return False
    if not text[0].isupper() or not (text[-1].isalnum() or text[-1] == ")") or not following.words:
        return False
    if before and before.words and not (line.gap or line.kind or has_stop(before.words[-1].text)):
        return False
    if before and before.words and before.words[-1].text.endswith(":"):
        return False
    is_apart = following.gap or following.kind or not is_full(lines, place + 1)
    opens_anew = following.words[0].text[0].isupper() and is_apart
    if not opens_anew or (following.kind and not line.kind and not has_stop(joined(following.words).replace(":", "."))):
        return False
    if _TOPIC.fullmatch(text):  # "When we refund", and not "When Ann is ill Bob is sad"
        return sum(word in AUXILIARIES for word in words) < 2 and words[-1] not in SMALL_WORDS - {"who"}
    is_set_off = text.isupper() or line.gap  # "Expense claims"
    has_verb = is_clause(text) and (verb_count(words[:-1]) or not (is_set_off or words[1] in PREPOSITIONS))
    has_verb = has_verb or not AUXILIARIES.isdisjoint(words)
    return not (is_rule(words) or words[-1] in SMALL_WORDS or has_verb) and (len(words) > 1 or bool(line.kind))


def without_titles(page: Page, lines: Sequence[Block]) -> Iterator[Block]:
    prose = [line.words[-1].text for line in lines if len(line.words) > 3 and not line.kind]
    stops = sum(has_stop(line.words[-1].text) for line in lines if line.words)
    has_stops = stops > 1 and 2 * stops > sum(last[-1].isalnum() for last in prose)
    kinds: dict[str, bool] = {}
    for place, line in enumerate(lines):
        is_title = has_stops and place + 1 < len(lines) and _is_title(lines, place, kinds)
        kinds.setdefault(line.kind, is_title)
        if not is_title:
            yield line
            continue
        lines[place + 1].gap, words = HEADING, bare_words(joined(line.words))
        if _TOPIC.fullmatch(joined(line.words)) and LISTS["limiting"].isdisjoint(words):
            if words[0] in ("when", "where") and not lines[place + 1].words[-1].text.endswith(":"):
                page.doubt(line.words, LIMITS, kind="scope")
        else:
            note_title(page, line.words)
