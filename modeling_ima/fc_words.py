"""From IMA-FC's token ids to words: what the reader sees of each, and when two are the same word.

A word is a stem (one token if known, else one a byte), then perhaps an ending, then perhaps the capital mark.
Identity is computed from the ids alone, so it holds for words that training never saw.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from .errors import check_limit
from .theory_batch import END_SENTENCES, UNKNOWN

CAPITAL_MARK, ENDING_MARK, SILENT_MARK = "\x01", "\x02", "\x03"
DOUBLED = "bgmnprt"  # stop, stopped

# Each ending's look, which the reader sees, and the base that it shares with the word's other forms. The order
# fixes token ids, so it is part of the checkpoint format.
_ENDINGS = {
    "s": ("s", ""),
    "e": ("", "e"),
    "es": ("s", "e"),
    "ed": ("ed", ""),
    "eds": ("eds", ""),
    "ing": ("ing", ""),
    "ings": ("ings", ""),
    **{letter + ending: (ending, "") for letter in DOUBLED for ending in ("ed", "ing", "ings")},
    **{start + "y": (look, start + "y") for start, look in (("", "y"), ("l", "ly"))},
    **{start + "ie": ("", start + "y") for start in ("", "l")},
    **{start + "ies": ("s", start + "y") for start in ("", "l")},
    **{start + "ied": ("ed", start + "y") for start in ("", "l")},
    **{start + "ying": ("ing", start + "y") for start in ("", "l")},
    **{"u": ("", "u"), "us": ("us", "u"), "use": ("", "u"), "uses": ("s", "u")},
    **{"used": ("ed", "u"), "using": ("ing", "u")},
}
ENDINGS = tuple(_ENDINGS)
ENDING_TOKENS = (*(ENDING_MARK + ending for ending in ENDINGS), SILENT_MARK + "e", SILENT_MARK + "es")
_ANALYSES = (*_ENDINGS.values(), ("", ""), ("s", ""))  # the "e" and "es" of "size" and "boxes" are silent
LOOKS = ("", "s", "ed", "eds", "ing", "ings", "y", "ly", "us")

CAPITAL = 4
FIRST_ENDING = CAPITAL + 1
FIRST_INNER_BYTE = FIRST_ENDING + len(ENDING_TOKENS)
FIRST_STEM = FIRST_INNER_BYTE + 256  # from here on, a token begins a word
MAX_WORDS = 200

_WORD = re.compile(f".[\\x{CAPITAL:02x}-\\u{FIRST_STEM - 1:04x}]*", re.DOTALL)
_MOST_REMEMBERED = 100_000


class Word(NamedTuple):
    stem: int  # UNKNOWN if it is spelled out
    look: int  # into LOOKS
    capital: bool
    identity: str  # the same for "wolf" and "Wolves"
    verb_identity: str  # the same for "pays", "paid" and "paying"
    is_gerund: bool
    ids: str  # one character a token


def begins_word(token: int) -> bool:
    return token >= FIRST_STEM


def is_one_character(word: Word) -> bool:
    return len(word.identity) == 1 and FIRST_STEM <= word.stem < FIRST_STEM + 256


def spelling(word: Word) -> str:
    """The same for "Bob" and "bob", and for no other."""
    return word.ids.rstrip(chr(CAPITAL))


def _text(ids: str) -> str:
    return "".join(chr(int(token)) for token in ids.split())


class WordCutter:
    """`plurals` and `verbs` map irregular forms to regular ones, each written as token ids with spaces between.

    With `marks_verbs`, an irregular verb form that has no ending looks like a regular past: "worn" like "used".
    """

    def __init__(self, plurals: Mapping[str, str], verbs: Mapping[str, str], marks_verbs: bool = False) -> None:
        self._marks_verbs = marks_verbs
        self._plurals, self._verbs = ({_text(k): _text(v) for k, v in forms.items()} for forms in (plurals, verbs))
        self._known: dict[str, Word] = {}

    def __call__(self, tokens: list[int]) -> list[Word]:
        """The words of one sentence, whose tokens may end in padding."""
        known = self._known
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        pieces = _WORD.findall("".join(map(chr, tokens)).rstrip("\0"))
        check_limit("sentence", len(pieces), "words", MAX_WORDS, END_SENTENCES)
        return [known.get(piece) or known.setdefault(piece, self._analyse(piece)) for piece in pieces]

    def _analyse(self, ids: str) -> Word:
        bare = ids.rstrip(chr(CAPITAL)) or chr(UNKNOWN)
        stem, look, _ = _split(bare)
        noun_stem, noun_look, noun_base = _split(self._plurals.get(bare, bare))
        if bare in self._plurals:
            stem, look = noun_stem, "s"
        elif self._marks_verbs and bare in self._verbs:
            look = look or "ed"
        verb_stem, _, verb_base = _split(self._verbs.get(bare, bare))
        participle = noun_look.rstrip("s") if noun_look.startswith(("ed", "ing")) else ""
        return Word(
            stem=ord(stem) if len(stem) == 1 else UNKNOWN,
            look=LOOKS.index(look),
            capital=bare != ids,
            identity=noun_stem + _token(noun_base) + _token(participle),
            verb_identity=verb_stem + _token("" if verb_base == "e" else verb_base),  # "saved" has lost its "e"
            is_gerund=participle == "ing",
            ids=ids,
        )


def _token(ending: str) -> str:
    return chr(FIRST_ENDING + ENDINGS.index(ending)) if ending else ""


def _split(word: str) -> tuple[str, str, str]:
    """The stem's tokens, and the ending's look and base."""
    if len(word) > 1 and FIRST_ENDING <= ord(word[-1]) < FIRST_INNER_BYTE:
        return word[:-1], *_ANALYSES[ord(word[-1]) - FIRST_ENDING]
    return word, "", ""
