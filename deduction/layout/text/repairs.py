"""Words as a PDF gives them: broken at a hyphen, or with the mark of a footnote stuck on."""

import re
from collections.abc import Sequence

from deduction.layout.grammar import ARTICLES, AUXILIARIES, SMALL_WORDS, bare
from deduction.layout.page import Page, Word
from deduction.layout.text.characters import Spelling

_LONGEST = 60
_KEEPS_HYPHEN = ("non", "self", "ex", "well", "full", "part", "high", "low", "long", "short")
_NUMBERED = ("fig", "sec", "art", "vol", "ver", "rev", "para")
_MARKED = re.compile(
    r"(?P<word>[^\W\d_][a-z-]{2,60})(?P<stop>[.,;:]?)(?P<mark>\^?\d{1,3}(?:,\d{1,3})*|\*{1,3}|\(\d{1,2}\)|\[[a-z]\])"
    r"(?P<end>[.,;:)]*)"
)
_AFTER_STOP = re.compile(r"\b[a-z]{3,}\.$")
_LONE_MARK = re.compile(r"(?:\[\^?\d{1,3}\]|[¹²³⁰⁴-⁹†‡]+)([.,;:]*)")


def is_hyphenated(page: Page, word: Word) -> bool:
    has_hyphen = page.text[word.end - 1] == "\u00ad" or (word.text[-1] == "-" and word.text[-2:-1].isalnum())
    return has_hyphen and len(word.text) < _LONGEST


def rejoined(page: Page, spelling: Spelling, first: Word, second: Word) -> Word:
    """The hyphen stays if the text has it elsewhere, and goes if the text has the word without."""
    head, tail = first.text.removesuffix("-"), second.text
    whole, parted = Word(head + tail, first.start, second.end), Word(f"{head}-{tail}", first.start, second.end)
    if head == first.text or bare(whole.text) in spelling.known:
        return whole
    if bare(parted.text) in spelling.known or bare(head) in _KEEPS_HYPHEN or not (head.isalpha() and tail[0].islower()):
        return parted
    page.doubt([whole], f'was read as "{bare(whole.text)}", with no hyphen')
    return whole


def repaired(page: Page, spelling: Spelling, words: Sequence[Word]) -> list[Word]:
    """The words of a line."""
    done: list[Word] = []
    for at, word in enumerate(words):
        if done and (mark := _LONE_MARK.fullmatch(word.text)):
            done[-1] = done[-1]._replace(text=done[-1].text + mark[1], end=word.end)
            continue
        if (
            done
            and word.text.isdigit()
            and _AFTER_STOP.search(done[-1].text)
            and _opens_with_name(words[at + 1 : at + 3])
        ):
            page.doubt([word], "was taken for the mark of a footnote, and left out")
            continue
        if done and not word.text.isalpha() and (marked := _MARKED.fullmatch(word.text)):
            following = words[at + 1].text if at + 1 < len(words) else ""
            word = _unmarked(page, spelling, word, marked, bare(done[-1].text), following)
        if done and (size := _broken(page, spelling, done, word)):
            head = done[-size]._replace(text=done[-size].text + "-" * (size > 1 or word.text[0] == "-"))
            done[-size:] = [rejoined(page, spelling, head, word._replace(text=word.text.lstrip("-")))]
        else:
            done.append(word)
    return done


def _opens_with_name(words: Sequence[Word]) -> bool:
    """Or with a word such as "All", which no number stands before."""
    first, second = (*(word.text for word in words), "", "")[:2]
    return first.istitle() and (first.lower() in SMALL_WORDS or second in ("is", "has", "does"))


def _broken(page: Page, spelling: Spelling, done: Sequence[Word], word: Word) -> int:
    """How many words before it are its own first half: "sus- pended", "sus - pended"."""
    size = 2 if done[-1].text == "-" and len(done) > 1 else 1
    if is_hyphenated(page, done[-1]) and word.text[0].islower() and bare(word.text) not in SMALL_WORDS:
        return 1  # but not "full- or part-time"
    has_hyphen = size > 1 or word.text[0] == "-" or is_hyphenated(page, done[-1])
    halves = done[-size].text.removesuffix("-"), bare(word.text).lstrip("-")
    is_word = has_hyphen and all(map(str.isalpha, halves)) and "".join(halves).lower() in spelling.known
    return size if is_word else 0


def _unmarked(page: Page, spelling: Spelling, word: Word, marked: re.Match[str], before: str, following: str) -> Word:
    """Digits at a word's end are a footnote's, or part of a name such as "server12"."""
    plain = word._replace(text=marked["word"] + (marked["stop"] or marked["end"]))
    small, is_number = marked["word"].lower(), marked["mark"][0].isdigit()
    if marked["word"].islower() and small.endswith("ed") and len(small) > 5:
        return plain
    ends_sentence = marked["stop"] == "." and not marked["end"] and following[:1].isupper()
    is_predicate = before in AUXILIARIES | {"not", "be"}
    if small in _NUMBERED:
        return word
    if marked["stop"] in (".", ":") or (is_number and not marked["stop"]):
        is_name = small in spelling.numbered and not is_predicate
        if not ends_sentence or is_name:
            is_meant = is_predicate or before in ARTICLES or spelling.has_pair(before, small) or marked["stop"]
            if is_meant and small in spelling.known and not is_name:
                page.doubt([word], f'may be "{marked["word"]}" with the mark of a footnote, but was read as it stands')
            return word
    page.doubt([word], f'was read as "{marked["word"]}" with the mark of a footnote')
    return plain
