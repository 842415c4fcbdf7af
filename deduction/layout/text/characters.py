"""One spelling for what looks alike, and words with their places in the user's text."""

import re
import unicodedata
from collections import Counter
from functools import cached_property, lru_cache
from itertools import pairwise

from deduction.layout.grammar import SMALL_WORDS, bare_words, stem
from deduction.layout.page import Word

FILLER = "\u2060"  # takes the place of markup, so that offsets stay; like any invisible character, it is dropped

_APOSTROPHES = "\u2019\u2018\u201b\u02bc\u02bb\u02b9\u02c8\u00b4\u2032\uff07\ua78c"
_SAME_LENGTH = str.maketrans(
    {
        **dict.fromkeys(_APOSTROPHES, "'"),
        **dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb\uff02", '"'),
        **dict.fromkeys("\u2010\u2011\u2012\u2212", "-"),
        **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
        "\u3002": ".",
    }
)
_INNER_BACKTICK = re.compile(r"(?<=\w)`(?=(?:t|s|re|ve|ll)\b)")
_FOOTNOTE = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=[.,;:]))(?:[¹²³⁰⁴-⁹†‡™®]+|\[\^?\d+\])(?=\W*$)")
_NEGATED = "is|are|was|were|has|have|had|does|do|did|ca|wo|must|should|would|could|need|sha|might|ai"
NO_APOSTROPHE = re.compile(rf"(?i)\b({_NEGATED})nt\b")
# "aren' t", "aren t", "is'nt"
BROKEN_NEGATION = re.compile(rf"\b((?i:{_NEGATED}))(?:[ ']?n(?:[\s'\"`?;,\ufffd]{{1,3}}|â€.)|'n)t(?![\w-])")
_QUOTES = re.compile(r"\"|^'(?=\w)|(?<=[^\Ws])'(?=\W*$)|(?<=[.,;!?])'")
_WORD = re.compile(r"\S+")


def with_plain_marks(text: str) -> str:
    """As long as `text`, with one kind of line break, apostrophe, quote and hyphen."""
    text = _INNER_BACKTICK.sub("'", text.replace("\r\n", " \n").translate(_SAME_LENGTH))
    return BROKEN_NEGATION.sub(lambda found: f"{found[1]}n't".ljust(len(found[0]), FILLER), text)


def _character(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Cf", "Cc") or "\ufe00" <= character <= "\ufe0f" or character == "\u034f":
        return ""
    # The compatible forms of numbers and symbols mean something else: 10² is not 102.
    return character if category in ("No", "So", "Sk") else unicodedata.normalize("NFKC", character)


@lru_cache(maxsize=2**14)
def normalised(word: str) -> str:
    if not (word.isascii() and word.isprintable()):
        word = unicodedata.normalize("NFC", "".join(map(_character, _FOOTNOTE.sub("", word))))
        word = re.sub(r"(?<=\w)\u2013(?=\w)", "-", word)
    word = _QUOTES.sub("", _FOOTNOTE.sub("", word))
    return NO_APOSTROPHE.sub(lambda found: f"{found[0][:-1]}'{found[0][-1]}", word)


def looks_damaged(word: str) -> bool:
    """Whether it was decoded wrongly, or mixes alphabets that look alike."""
    if word.isascii():
        return False
    scripts = {unicodedata.name(letter, "?").split()[0] for letter in word if letter.isalpha()}
    mixed = "LATIN" in scripts and len(word) > 3 and not scripts.isdisjoint(("CYRILLIC", "GREEK"))
    return mixed or bool(re.search("\ufffd|â€|[ÃÂ][\x80-\xbf]", word))


class Spelling:
    """Cuts a text into words. Where a word may be one or two, the rest of the text decides."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def known(self) -> set[str]:
        return set(re.findall(r"[\w-]+", " ".join(map(normalised, self.text.split())).lower()))

    @cached_property
    def numbered(self) -> set[str]:
        """The words that stand several times with digits after them, as names do."""
        uses = Counter(re.findall(r"(?<![^\W\d])([^\W\d]+)[.:]?\d", self.text.lower()))
        return {word for word, count in uses.items() if count > 1}

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(map(stem, bare_words(self.text))))

    def has_pair(self, first: str, second: str) -> bool:
        return (stem(first), stem(second)) in self._pairs

    def words(self, start: int, end: int) -> list[Word]:
        words: list[Word] = []
        for found in _WORD.finditer(self.text, start, end):
            for piece in self._pieces(found) if "\u200b" in found[0] else (found,):
                if text := normalised(piece[0]):
                    if text.lower().startswith("ain't"):
                        is_plural = bool(words) and words[-1].text.lower() in ("they", "you", "we")
                        text = ("aren't" if is_plural else "isn't") + text[5:]
                    words.append(Word(text, *piece.span()))
        return words

    def _pieces(self, found: re.Match[str]) -> list[re.Match[str]]:
        """A zero-width space parts words that stand alone elsewhere, and is nothing inside any other."""
        pieces = list(re.compile("[^\u200b]+").finditer(self.text, *found.span()))
        spellings = [normalised(piece[0]).strip(".,;:!?").lower() for piece in pieces]
        are_words = all(len(one) > 1 and (one in SMALL_WORDS or one in self.known) for one in spellings)
        return pieces if are_words and "".join(spellings) not in SMALL_WORDS else [found]
