"""Words with their places in the user's text: one spelling for what looks alike, and mended where a PDF broke them."""

import re
import unicodedata
from collections import Counter
from functools import cached_property, lru_cache

from deduction.layout.grammar import AUXILIARIES, SMALL_WORDS, bare
from deduction.layout.page import Page, Word

FILLER = "\u2060"  # takes the place of markup, so that offsets stay; like any invisible character, it is dropped

_SAME_LENGTH = str.maketrans(
    dict.fromkeys("\u2019\u2018\u201b\u02bc\u02bb\u02b9\u02c8\u00b4\u2032\uff07\ua78c", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb\uff02", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2212", "-")
    | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
    | {"\u3002": "."}
)
_NEGATED = "is|are|was|were|has|have|had|does|do|did|ca|wo|must|should|would|could|need|sha|might|ai"
NO_APOSTROPHE = re.compile(rf"(?i)\b({_NEGATED})nt\b")
_BROKEN_NEGATION = re.compile(rf"\b((?i:{_NEGATED}))(?:[ ']?n(?:[\s'\"`?;,\ufffd]{{1,3}}|â€.)|'n)t(?![\w-])")  # aren t
_QUOTES = re.compile(r"\"|^'(?=\w)|(?<=[^\Ws])'(?=\W*$)|(?<=[.,;!?])'")
_FOOTNOTE = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=[.,;:]))(?:[¹²³⁰⁴-⁹†‡™®]+|\[\^?\d+\])(?=\W*$)")
_MAYBE_FOOTNOTE = re.compile(
    r"(?!(?i:fig|sec|art|vol|ver|rev|para)[.\d])(?P<word>[^\W\d_][a-z-]{2,60})(?P<stop>[.,;:]?)"
    r"(?P<mark>\^?\d{1,3}(?:,\d{1,3})*|\*{1,3}|\(\d{1,2}\)|\[[a-z]\])(?P<end>[.,;:)]*)"
)
_FOOTNOTE_BETWEEN = re.compile(r"(?<=[a-z]{3}\. )\d{1,3}(?= (?:All|An?|If|The|No|Every|[A-Z]\w+ (?:is|has|does)) )")
_KEEPS_HYPHEN = ("non", "self", "ex", "well", "full", "part", "high", "low", "long", "short")
_LONGEST_HALF = 60


def with_plain_marks(text: str) -> str:
    """As long as `text`, with one kind of line break, apostrophe, quote and hyphen."""
    text = re.sub(r"(?<=\w)`(?=(?:t|s|re|ve|ll)\b)", "'", text.replace("\r\n", " \n").translate(_SAME_LENGTH))
    return _BROKEN_NEGATION.sub(lambda found: f"{found[1]}n't".ljust(len(found[0]), FILLER), text)


def _character(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Cf", "Cc") or "\ufe00" <= character <= "\ufe0f" or character == "\u034f":
        return ""
    # The compatible forms of numbers and symbols mean something else: 10² is not 102.
    return character if category in ("No", "So", "Sk") else unicodedata.normalize("NFKC", character)


@lru_cache(maxsize=2**14)
def _normalised(word: str) -> str:
    word = unicodedata.normalize("NFC", "".join(map(_character, word)))
    word = _QUOTES.sub("", _FOOTNOTE.sub("", re.sub(r"(?<=\w)\u2013(?=\w)", "-", word)))
    word = NO_APOSTROPHE.sub(lambda found: f"{found[0][:-1]}'{found[0][-1]}", word)
    return re.sub(r"(?i)^ain't", "isn't", word)


def _looks_damaged(word: str) -> bool:
    """Whether it was decoded wrongly, or mixes alphabets that look alike."""
    scripts = {unicodedata.name(letter, "?").split()[0] for letter in word if letter.isalpha()}
    is_mixed = "LATIN" in scripts and len(word) > 3 and not scripts.isdisjoint(("CYRILLIC", "GREEK"))
    return is_mixed or bool(re.search("\ufffd|â€|[ÃÂ][\x80-\xbf]", word))


class Spelling:
    """Cuts `text`, which has the page's offsets, into words. Where a word may be one or two, the rest of it decides."""

    def __init__(self, page: Page, text: str) -> None:
        self.page, self.text = page, text
        self._numbered = Counter(re.findall(r"(?<![^\W\d])([^\W\d]+)[.:]?\d", text.lower()))  # as "node1" is
        if "\u200b" in text:
            self.text = re.sub(r"\b\w+(?:\u200b\w+)+", self._parted, text)

    @cached_property
    def _known(self) -> set[str]:
        return set(re.findall(r"[\w-]+", " ".join(map(_normalised, self.text.split())).lower())) | SMALL_WORDS

    def _parted(self, found: re.Match[str]) -> str:
        """A zero-width space parts words that stand alone elsewhere, and is nothing inside any other."""
        pieces = found[0].lower().split("\u200b")
        are_words = all(len(piece) > 1 and piece in self._known for piece in pieces)
        return found[0].replace("\u200b", " ") if are_words and "".join(pieces) not in SMALL_WORDS else found[0]

    def words(self, start: int, end: int) -> list[Word]:
        """The words of a line."""
        words: list[Word] = []
        for found in re.compile(r"\S+").finditer(self.text, start, end):
            if not (word := Word(_normalised(found[0]), *found.span())).text:
                continue
            if not word.text.isascii() and _looks_damaged(word.text):
                self.page.doubt(word, "has a damaged or foreign letter, so it matches no other spelling; type it again")
            if words and (mark := _FOOTNOTE.match(f".{word.text}", 1)):  # a mark by itself
                words[-1] = Word(words[-1].text + mark.string[mark.end() :], words[-1].start, word.end)
            elif words and _FOOTNOTE_BETWEEN.match(self.text, word.start):
                self.page.doubt(word, "was taken for the mark of a footnote, and left out")
            elif words:
                self._append(words, self._without_footnote(word, words[-1].text))
            else:
                words.append(word)
        return words

    def _append(self, words: list[Word], word: Word) -> None:
        """It may be the second half of "sus- pended" or "sus - pended", but not of "full- or part-time"."""
        first_half = -2 if words[-1].text == "-" and len(words) > 1 else -1
        head, tail = words[first_half].text.removesuffix("-"), word.text.lstrip("-")
        if self.is_hyphenated(words[-1]) and word.text[0].islower() and bare(tail) not in SMALL_WORDS:
            words[-1] = self.rejoined(words[-1], word)
        elif "-" in (words[-1].text[-1], word.text[0]) and head and bare(tail) and bare(head + tail) in self._known:
            words[first_half:] = [Word(head + tail, words[first_half].start, word.end)]
        else:
            words.append(word)

    def is_hyphenated(self, word: Word) -> bool:
        has_hyphen = self.text[word.end - 1] == "\u00ad" or (word.text[-1] == "-" and word.text[-2:-1].isalnum())
        return has_hyphen and len(word.text) < _LONGEST_HALF

    def rejoined(self, first: Word, second: Word) -> Word:
        """The hyphen stays if the text has it elsewhere, and goes if the text has the word without."""
        head, tail = first.text.removesuffix("-"), second.text
        whole, parted = Word(head + tail, first.start, second.end), Word(f"{head}-{tail}", first.start, second.end)
        if head == first.text or bare(whole.text) in self._known:
            return whole
        keeps_hyphen = bare(head) in _KEEPS_HYPHEN or not (head.isalpha() and tail[0].islower())
        if keeps_hyphen or bare(parted.text) in self._known:
            return parted
        self.page.doubt(whole, f'was read as "{bare(whole.text)}", with no hyphen')
        return whole

    def _without_footnote(self, word: Word, before: str) -> Word:
        """Digits at a word's end are a footnote's, or part of a name such as "server12"."""
        if not (marked := _MAYBE_FOOTNOTE.fullmatch(word.text)):
            return word
        name, plain = marked["word"], word._replace(text=marked["word"] + (marked["stop"] or marked["end"]))
        if name.islower() and name.endswith("ed") and len(name) > 5:
            return plain
        is_name = self._numbered[name.lower()] > 1 and before not in AUXILIARIES | {"not", "be"}
        ends_sentence = marked["stop"] == "." and not marked["end"] and self.text[word.end + 1 : word.end + 2].isupper()
        may_be_name = marked["stop"] in (".", ":") or (marked["mark"][0].isdigit() and not marked["stop"])
        if not may_be_name or (ends_sentence and not is_name):
            self.page.doubt(word, f'was read as "{name}" with the mark of a footnote')
            return plain
        if name.lower() in self._known and not is_name:
            self.page.doubt(word, f'may be "{name}" with the mark of a footnote, but was read as it stands')
        return word
