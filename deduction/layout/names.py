"""Names that are spelled nearly alike. A reader may take them for one, and the text does not say whether they are."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from deduction.layout.document import Document
from deduction.layout.grammar import SMALL_WORDS
from deduction.layout.page import Doubt
from deduction.verbs import looks_third_person, plain_form

_TOKEN = re.compile(r"\w(?:[\w@./-]*\w)?")
# Plain names need no look: they have one capital, and no hyphen.
_ODD = re.compile(r"[A-Z-](?<=\w.)|\n(?:Is |Can |Does |If )?(?!(?:the|an?|some\w+) )[a-z]")
_OPENERS = ("is", "does", "can", "if", "then")
_SINGULAR_VERBS = ("is", "isn", "has", "does", "doesn", "can", "cannot")


def _spellings(statement: str, plurals: bool) -> Iterator[tuple[tuple[str, str], str, bool]]:
    """A key that near spellings share, the spelling, and whether it is surely a name."""
    if statement.isupper() and " " in statement:
        return
    words = _TOKEN.findall(statement)
    for at, word in enumerate(words):
        small, following = word.lower(), words[at + 1] if at + 1 < len(words) else ""
        if small in SMALL_WORDS:
            continue
        opens = not at or (words[at - 1].lower() in _OPENERS and (at == 1 or words[at - 1] in ("if", "then")))
        is_asked = at == 1 and words[0] in ("Is", "Does", "Can")
        is_subject = is_asked or (opens and (following in _SINGULAR_VERBS or looks_third_person(following)))
        is_mixed = word[1:] != word[1:].lower() and not word.isupper()
        is_name = is_mixed or is_subject or (at > 0 and word.istitle())
        if "@" not in word:
            yield ("case", small), word[0].upper() + word[1:], is_name or not word.replace("-", "").isalpha()
        yield ("parts", small.replace("-", "")), small, is_name and "-" in word
        if following:
            yield ("parts", (small + following.lower()).replace("-", "")), f"{small} {following.lower()}", False
        if is_subject or "-" in word:
            is_sure = is_subject and not (word.istitle() and word.isalpha()) and (is_asked or following != "can")
            if plurals or not (is_sure and looks_third_person(small)):
                yield ("number", plain_form(small)), small, is_sure


class NearNames:
    """`plurals` is for a reader that takes "williams" for several of "william", even before "is"."""

    def __init__(self, document: Document, plurals: bool = True) -> None:
        self._document, self._plurals = document, plurals
        self._is_odd = bool(_ODD.search("".join(f"\n{statement}" for _, statement in document.statements)))

    @cached_property
    def _places(self) -> tuple[dict[tuple[str, str], dict[str, int]], set[tuple[str, str]]]:
        """For each key, the first sentence with each spelling; and the keys of names."""
        places, names = defaultdict[tuple[str, str], dict[str, int]](dict), set()
        for index, statement in self._document.statements:
            for key, spelling, is_name in _spellings(statement, self._plurals):
                places[key].setdefault(spelling, index)
                names.update([key] * is_name)
        return dict(places), names

    @cached_property
    def doubts(self) -> list[tuple[str, Doubt]]:
        """Each after its name in small letters."""
        places, names = self._places if self._is_odd else ({}, set())
        found = []
        for key in sorted(names):
            first, *others = places[key].items()
            found += [(key[1], self._document.doubt(place, self._reason(*first))) for _, place in others]
        return found

    def about(self, question: str) -> Iterator[str]:
        if not (self._is_odd or _ODD.search(f"\n{question}")):
            return
        places, names = self._places
        for key, spelling, is_name in _spellings(question, self._plurals):
            if (spellings := places.get(key)) and spelling not in spellings and (is_name or key in names):
                yield f'the question "{question}" {self._reason(*next(iter(spellings.items())))}'

    def _reason(self, other: str, index: int) -> str:
        text, line, _ = self._document.sentences[index]
        written = found[0] if (found := re.search(re.escape(other), text, re.IGNORECASE)) else other
        doubt = f'has a name close to "{written}" of line {line}, and may be taken for it or not'
        return f"{doubt}; spell them alike or apart"
