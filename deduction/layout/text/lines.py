"""The lines of prose in a text, without their markers. Headings, tables and page furniture go no further."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from deduction.layout.grammar import AUXILIARIES, LISTS, bare, bare_words, has_stop, reads_like_statement
from deduction.layout.page import LIMITS, Doubt, Page, Word, joined
from deduction.layout.text.characters import FILLER, Spelling, looks_damaged
from deduction.layout.text.markers import Markers, is_bullet
from deduction.layout.text.repairs import repaired

NONE, BLANK, HEADING = range(3)  # what parts a line from the one before

_LINE = re.compile(rf"^([ \t\u00a0\ufeff{FILLER}]*(?:>[ \t]*)*)(.*)", re.MULTILINE)
_REMARK = re.compile(r"#+(?!\d)|%+(?!\d)|;+(?=.)|--+(?= |[A-Z]|\w+ (?!is |has ))|REM (?=[A-Z])")
_TRAILING_REMARK = re.compile(
    r"(?<=\s)#+(?:\s+(?!of\b)[^\d\s]|\s*$|(?=(?i:all|if|every|any|no|some)\w* ))|(?<=\s\s|.\t)#(?=[A-Z])"
    r"|(?<=[^\W\d]{2}[.!])[ \t]*(?:#(?!\d)|%(?!\d)|--|(?<=\s);)|(?<=[.!]\s)#(?!\d)"
)
_PAGE_NUMBER = re.compile(r"(?i)[-\u2013\u2014\[ ]*(?:page \d+(?: ?(?:of|/) ?\d+)?|(\d{1,3}))[-\u2013\u2014\] ]*")
_TABLE_ROW = re.compile(r"\S\s*[|│║]|^[|│║]|(?i:</?t[dhr]\b)")
_SCOPES = ("for", "during", "in", "on", "at", "before", "after", "until", "from", "outside", "within", "without")
_UNTICKED = frozenset("☐☒□❌❎✗✘✖🚫⛔")
_CELL_GAP = re.compile(r"\t| {3,}")
_QUOTE_HEADER = re.compile(r"On .*\d.* wrote:|Sent from my .*|-+ ?(?:Original|Forwarded) [Mm]essage ?-+")


@dataclass
class Block:
    """A line or, once wrapped lines are joined, a paragraph or an item. `kind` is that of its marker."""

    words: list[Word]
    kind: str
    indent: int | None  # None for an item that starts within a line
    gap: int
    width: int = 0
    items: list["Block"] = field(default_factory=list)
    tail: int = 0  # its words from here on are on a later line, and may bear on the whole list that it ends
    tail_is_apart: bool = False


def leave_out_title(page: Page, words: list[Word], what: str = "a heading") -> None:
    text = joined(words).strip()
    first = text.partition(" ")[0].lower()
    page.headings.append(Doubt(page.line(words[0].start), text, LIMITS, kind="scope"))
    if reads_like_statement(text):
        kind = "" if what == "a heading" else "comment"
        page.doubt(words, f"reads like a fact or rule, but is {what} and was left out", kind=kind)
    elif not LISTS["limiting"].isdisjoint(bare_words(text)) or first in _SCOPES:
        page.doubt(words, LIMITS, kind="scope")


def lines_of(page: Page, spelling: Spelling, underlined: set[int]) -> Iterator[Block]:
    text = spelling.text
    markers, gap, before, table_end = Markers(text), HEADING, "", -1
    for line in _LINE.finditer(text):
        start, end = line.span(2)
        if remark := _REMARK.match(line[2]) or _TRAILING_REMARK.search(line[2]):
            if words := spelling.words(start + remark.start(), end):
                words[0] = words[0]._replace(text=words[0].text.lstrip("#%;-"))
                leave_out_title(page, words, "a heading or a comment")
            end = start + remark.start()
            if end == start:
                if remark[0].startswith("##") or (gap and remark[0] == "#"):
                    gap, before = HEADING, ""
                continue
        words = repaired(page, spelling, spelling.words(start, end))
        plain = joined(words)
        if not any(map(str.isalnum, plain)) and not (len(words) == 1 and is_bullet(plain)):
            gap = max(gap, BLANK) if words or FILLER not in line[0] else gap
            continue
        if (number := _PAGE_NUMBER.fullmatch(plain)) and (gap or not number[1] or not plain.isdigit()):
            continue
        if _is_letterhead(words, plain, before) or (line.start() in underlined and not has_stop(plain)):
            if line.start() in underlined or words[0].text.endswith(":"):
                leave_out_title(page, words)
            gap, before = HEADING, ""
            continue
        kind, words = _unmarked(markers, words, before, bool(gap))
        if words and _is_table_row(text[words[0].start : words[-1].end]):
            if table_end < 0 or any(map(str.isalnum, text[table_end:start])):
                page.doubt(words, "starts a table, which was left out; write its rows as sentences", grave=True)
            gap, before, table_end = HEADING, "", end
            continue
        if [word.text for word in words[:2]] == ["[", "]"] or kind in _UNTICKED:
            page.doubt_span(start, end, "is crossed or not ticked, and was left out", grave=True)
            continue
        if damaged := [word for word in words if looks_damaged(word.text)]:
            page.doubt(damaged[:1], "has a damaged or foreign letter, so it matches no other spelling; type it again")
        indent = len(line[1].replace(FILLER, "").lstrip("\ufeff").rpartition(">")[2].expandtabs(4))
        yield from _cut_at_markers(markers, Block(words, kind, indent, gap, end - line.start()))
        gap, before = NONE, words[-1].text if words else ""


def _unmarked(markers: Markers, words: list[Word], before: str, after_gap: bool) -> tuple[str, list[Word]]:
    """The kind of the line's innermost marker, and its other words."""
    if len(words[0].text) > 1 and (
        cut := re.match(r"[•◦▪·\uf0b7]|-(?=[A-Za-z])|\(?\w{1,3}[.)](?=[A-Z][a-z])", words[0].text)
    ):
        (text, start, end), size = words[0], cut.end()  # a marker with no space after it
        parted = [Word(cut[0], start, start + size), Word(text[size:], start + size, end), *words[1:]]
        if (found := _unmarked(markers, parted, before, after_gap))[0]:
            return found
    kind = ""
    while words:
        own, size = markers.take(words[:12], "" if kind or (after_gap and before[-1:].isupper()) else before)
        if not size:
            break
        kind, words = own, words[size:]
    if kind and words and words[0].text.lower() in ("[x]", ":"):
        words = words[1:]
    return kind, words


def _cut_at_markers(markers: Markers, line: Block) -> Iterator[Block]:
    """Items can run on within a line: "if (a) they are trained; or (b) they are insured"."""
    words, start = line.words, 0
    for place in range(1, len(words)):
        word, before = words[place].text, words[place - 1].text
        if place <= start or (word.isalpha() and not (has_stop(before) and word.lower() in LISTS["divisions"])):
            continue
        kind, size = markers.take(words[place : place + 12], before, inline=True)
        if size:
            line.words = words[start:place]
            yield line
            line, start = Block([], kind, None, NONE, line.width), place + size
    line.words = words[start:]
    yield line


def _is_letterhead(words: list[Word], plain: str, before: str) -> bool:
    """A field of an e-mail's or a report's head, a greeting or a farewell."""
    if before and not has_stop(before) and not words[0].text[0].isupper():
        return False
    first = bare(words[0].text)
    if first in LISTS["header_fields"] and words[0].text.endswith(":"):
        return not before or words[0].text[0].isupper()
    is_short = len(words) <= 4 and AUXILIARIES.isdisjoint(bare_words(plain))
    if first in ("kind", "best", "many", "good"):
        is_short = is_short and bool(re.search(r"(?i)^best,$|regards|wishes|thanks|morning|afternoon", plain))
    return (first in LISTS["greetings"] and is_short) or bool(_QUOTE_HEADER.fullmatch(plain))


def _is_table_row(text: str) -> bool:
    if ("|" in text or not text.isascii() or "<" in text) and _TABLE_ROW.search(text):
        return True
    cells = _CELL_GAP.split(text)
    return len(cells) > 1 and not has_stop(text) and AUXILIARIES.isdisjoint(bare_words(text)) and text[-1] not in ",;:"
