"""Names match exactly. The reader sees an identifier as one word, and William is not the singular of Williams."""

import hashlib
import re
import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from .fc_claims import Reading, read_tags
from .fc_words import Word, spelling

_PLAIN = (string.ascii_letters + " \n,.'?").encode()
_INNER_MARK = re.compile(r"[.']\w(?:(?<=\.\w)|\w\w)")
_RUN = re.compile(r"\b[OoDdLl]'\w{3,}|(?<![\w@/\\])(?:[/\\@.](?=\w))?\w(?:[\w@/\\.:+#-]*[\w+#])?")
_IDENTIFIER = re.compile(r"['@_\\]|^[/.]|[^\W\d].*(?:[\d+#]|-\w$)|\w\w[.:]\w*[^\W\d]|[^\W\d]/.*/")
_MODAL = re.compile(r" (?:be|not|have|I|we|you|they|he|she|it|the|an?)\b")
_SAYS_OF_A_NAME = re.compile(r"'s| (?:is|has|can|does|and)\b")
_LETTERS = "bcdfghjklmnpqrtv"


@lru_cache(maxsize=2**12)
def _stand_in(name: str) -> str:
    """A name that no text has, with no ending to split off. It does not depend on the text around it."""
    digest = hashlib.blake2b(name.lower().encode(errors="replace"), digest_size=7).hexdigest()
    return "Z" + "".join(_LETTERS[int(digit, 16)] for digit in digest) + "ok"


def _is_name(text: str, start: int, end: int) -> bool:
    """Of a "Will" or a "May"."""
    if _SAYS_OF_A_NAME.match(text, end):
        return True
    before, after = text[max(0, start - 40) : start].split(), text[end : end + 400]
    if not before or before[-1][-1] in ".!?" or text[start - 1] == "\n":
        return not _MODAL.match(after) and not re.match(r"[^.!\n]*\?", after)
    return before[-1].islower() or before[-1] in ("Is", "Does", "Can", "If") or not after[1:2].isupper()


def _may_need_one(text: str) -> bool:
    has_signs = not text.isascii() or text.encode().translate(None, _PLAIN) or _INNER_MARK.search(text)
    return bool(has_signs) or "Will" in text or "May" in text


def stand_ins(text: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each name that the reader would cut up or take for a verb, and a word for it."""
    for run in _RUN.finditer(text) if _may_need_one(text) else ():
        name = run[0]
        if _is_name(text, *run.span()) if name in ("Will", "May") else _is_identifier(name):
            yield *run.span(), _stand_in(name)


def _is_identifier(name: str) -> bool:
    is_one_stem = name.isalpha() or (name.isalnum() and name[-1].isdigit())
    return not is_one_stem and len(name) < 300 and bool(_IDENTIFIER.search(name))


def with_stand_ins(text: str) -> str:
    if not _may_need_one(text):
        return text
    pieces, done = [], 0
    for start, end, word in stand_ins(text):
        pieces += [text[done:start], word]
        done = end
    return "".join([*pieces, text[done:]])


class Names:
    """The spellings of one context's names. Where several share an identity, all but the first get their own."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        spellings: defaultdict[str, set[str]] = defaultdict(set)
        for identity, written in {name for reading in readings for name in reading.names}:
            spellings[identity].add(written)
        self._first = {identity: min(own) for identity, own in spellings.items()}
        self._others = {written for own in spellings.values() for written in own} - set(self._first.values())
        self.readings = [self.exact(reading) for reading in readings] if self._others else list(readings)

    def exact(self, reading: Reading) -> Reading:
        others = {written for identity, written in reading.names if self._first.get(identity, written) != written}
        if not (others or self._others) or (tagged := reading.tagged) is None:
            return reading
        named = {place for claim in reading.claims for place in claim.subject_words + claim.target_words}
        others |= self._others

        def own(place: int, word: Word) -> Word:
            is_other = (word.capital or not place or place in named) and spelling(word) in others
            return word._replace(identity="\0" + spelling(word)) if is_other else word

        words = [own(place, word) for place, word in enumerate(tagged.words)]
        return reading if words == tagged.words else read_tags(tagged._replace(words=words), reading.confidence)
