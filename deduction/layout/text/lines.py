"""The lines of prose in a text, without their markers. Headings, tables and page furniture go no further."""

import re
from collections.abc import Iterator
from dataclasses import replace

from deduction.layout.grammar import AUXILIARIES, LISTS, bare, bare_words, has_stop
from deduction.layout.page import BLANK_LINE, HEADING, NO_GAP, Block, Word
from deduction.layout.text.markers import Markers, is_bullet
from deduction.layout.text.spelling import FILLER, Spelling
from deduction.layout.titles import leave_out_heading

_LINE = re.compile(
    rf"(?m)^(?P<indent>[ \t\u00a0\ufeff{FILLER}]*(?:>[ \t]*)*)(?P<text>.*)(?=(?P<underline>\n *(?:==+|--+) *$)?)"
)
_REMARK = re.compile(  # at the start of a line, or after its prose
    r"^(?:#+(?!\d)|%+(?!\d)|;+(?=.)|--+(?= |[A-Z]|\w+ (?!is |has ))|REM (?=[A-Z]))"
    r"|(?<=\s)#+(?:\s+(?!of\b)[^\d\s]|\s*$|(?=(?i:all|if|every|any|no|some)\w* ))|(?<=\s\s|.\t)#(?=[A-Z])"
    r"|(?<=[^\W\d]{2}[.!])[ \t]*(?:#(?!\d)|%(?!\d)|--|(?<=\s);)|(?<=[.!]\s)#(?!\d)"
)
_PAGE_NUMBER = re.compile(r"(?i)[-\u2013\u2014\[ ]*(?:page \d+(?: ?(?:of|/) ?\d+)?|\d{1,3})[-\u2013\u2014\] ]*")
_GREETING = re.compile(
    r"(?i:(?:hi|hello|hey|dear|thanks?|cheers|sincerely|yours|(?:\w+ )?regards|best wishes|many thanks"
    r"|good (?:morning|afternoon))\b\S*(?: \S+){0,3}|best,)"
    r"|On .*\d.* wrote:|Sent from my .*|-+ ?(?:Original|Forwarded) [Mm]essage ?-+"
)
_FRAMED = re.compile(r"([=~*-]{2,}) ?[^.]+? ?\1")
_UNSPACED_MARKER = re.compile(r"[•◦▪·\uf0b7](?=.)|-(?=[A-Za-z])|\(?\w{1,3}[.)](?=[A-Z][a-z])")
_TABLE_ROW = re.compile(r"[|│║]|(?i:</?t[dhr]\b)")
_UNTICKED = frozenset("☐☒□❌❎✗✘✖🚫⛔")
_LOOKAHEAD = 12  # words by which a marker is judged


def lines_of(spelling: Spelling) -> list[Block]:
    lines: list[Block] = []
    for line in _lines(spelling):
        if lines and not lines[-1].words:  # a number on a line of its own
            number = lines.pop()
            line = line if line.marker else replace(number, words=line.words, gap=max(number.gap, line.gap))
        lines.append(line)
    return [line for line in lines if line.words]


def _lines(spelling: Spelling) -> Iterator[Block]:
    page, text = spelling.page, spelling.text
    markers, gap, before, in_table = Markers(text), HEADING, "", False
    for found in _LINE.finditer(text):
        start, end = found.span("text")
        if remark := _REMARK.search(found["text"]):
            if words := spelling.words(start + remark.start(), end):
                words[0] = words[0]._replace(text=words[0].text.lstrip("#%;-"))
                leave_out_heading(page, Block(words), may_be_comment=True)
            if (end := start + remark.start()) == start:
                if remark[0].startswith("##") or (gap and remark[0] == "#"):
                    gap, before, in_table = HEADING, "", False
                continue
        line = Block(spelling.words(start, end), gap=gap, width=end - found.start())
        plain = line.text
        if not any(map(str.isalnum, plain)) and not is_bullet(plain):
            gap = max(gap, BLANK_LINE) if plain or FILLER not in found[0] else gap
            continue
        if _PAGE_NUMBER.fullmatch(plain) and (gap or not plain.isdigit()):
            continue
        may_open = not before or has_stop(before) or plain[0].isupper()
        is_field = may_open and line.first.endswith(":") and bare(line.first) in LISTS["header_fields"]
        is_heading = is_field or (found["underline"] and not has_stop(plain)) or _FRAMED.fullmatch(plain)
        if is_heading or (may_open and _GREETING.fullmatch(plain) and AUXILIARIES.isdisjoint(bare_words(plain))):
            if is_heading:
                leave_out_heading(page, line)
            gap, before = HEADING, ""
            continue
        _take_markers(markers, line, "" if gap and before[-1:].isupper() else before)
        if line.words and _is_table_row(text[line.words[0].start : line.words[-1].end]):
            if not in_table:
                page.doubt(line, "starts a table, which was left out; write its rows as sentences", grave=True)
            gap, before, in_table = HEADING, "", True
        elif line.marker in _UNTICKED or line.text.startswith("[ ]"):
            page.doubt(Word("", start, end), "is crossed or not ticked, and was left out", grave=True)
        else:
            line.indent = len(found["indent"].replace(FILLER, "").lstrip("\ufeff").rpartition(">")[2].expandtabs(4))
            gap, before, in_table = NO_GAP, line.last if line.words else "", False
            yield from _cut_at_markers(markers, line)


def _take_markers(markers: Markers, line: Block, before: str) -> None:
    """Moves the markers out of its words, and notes the innermost."""
    words = line.words
    if cut := _UNSPACED_MARKER.match(line.first):
        text, start, end = words[0]
        words = [Word(cut[0], start, start + cut.end()), Word(text[cut.end() :], start + cut.end(), end), *words[1:]]
    while words:
        marker, size = markers.take(words[:_LOOKAHEAD], "" if line.marker else before)
        if not marker:
            break
        size += any(word.text.lower() in ("[x]", ":") for word in words[size : size + 1])
        line.marker, line.words = marker, (words := words[size:])


def _cut_at_markers(markers: Markers, line: Block) -> Iterator[Block]:
    """Items can run on within a line: "if (a) they are trained; or (b) they are insured"."""
    words, start = line.words, 0
    for place, word in enumerate(words):
        if place > start and (not word.text.isalpha() or word.text.lower() in LISTS["divisions"]):
            marker, size = markers.take(words[place : place + _LOOKAHEAD], words[place - 1].text, inline=True)
            if marker:
                yield replace(line, words=words[start:place])
                line, start = Block([], marker, width=line.width), place + size
    yield replace(line, words=words[start:])


def _is_table_row(text: str) -> bool:
    has_cells = bool(re.search(r"\t| {3}", text)) and not has_stop(text) and text[-1] not in ",;:"
    return bool(_TABLE_ROW.search(text)) or (has_cells and AUXILIARIES.isdisjoint(bare_words(text)))
