"""Bullets and numbers: which words only mark an item, and which items are of one kind."""

import re
import unicodedata
from collections.abc import Sequence

from deduction.layout.grammar import (
    CONJUNCTIONS,
    LISTS,
    NEVER_LAST,
    SMALL_WORDS,
    SUBORDINATORS,
    bare,
    has_stop,
    is_clause,
)
from deduction.layout.page import Word

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = ["x" * tens + units for tens in range(4) for units in _UNITS]
_COUNTED = re.compile(r"([(\[#]?)(\d{1,5}|[a-zA-Z]{1,7})(\.?[)\]]|[.:]|)")
_DOTTED = re.compile(r"§?(?:[A-Z]\.?)?\d+(?:\.\d+)*(?:\.[a-z]|[a-z](?=[.)]))?(?:\(\w{1,4}\))*[.):]?")
_DIVISION_NUMBER = re.compile(r"#?(?:\d+(?:\.\d+)*[a-z]?|[A-Z]|[IVX]+)(?:\(\w+\))*([.:)]?)")
_DASHES = ("-", "\u2013", "\u2014", ":")


def is_bullet(word: str) -> bool:
    """Word's own bullets are private characters, or an "o"."""
    if word in ("*", "+", "-", "o", "->", "=>", "§"):
        return True
    return len(word) == 1 and not word.isascii() and unicodedata.category(word) in ("Po", "Pd", "So", "Sm", "Co")


class Markers:
    """Reads the markers of one document in order, since "(i)" after "(h)" is a letter and "B." needs an "A."."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._last: dict[str, int] = {}
        self._has_capitals = bool(re.search(r"B\.\s(?<!\SB..)", text, re.DOTALL))
        self._has_lettered_lines = bool(re.search(r"(?m)^ *B\. [A-Z]", text))
        self._have_seconds = set(re.findall(r"(?m)^ *([A-Z]\w+) 2[.:] ", text))  # "Rule 2."
        self._has_bare_numbers = len(re.findall(r"(?m)^ *\d{1,4}\s+[A-Z]", text)) > 1

    def take(self, words: Sequence[Word], before: str, inline: bool = False) -> tuple[str, int]:
        """The kind of marker that opens `words` and its number of words, or "" and 0. `before` is the word before."""
        first, second = words[0].text, words[1].text if len(words) > 1 else ""
        settled = not before or has_stop(before) or before[-1] in ":;"
        if first == "§" and second[:1].isdigit() and settled:
            return "division", 2
        if is_bullet(first):
            is_sign = inline and (first.isascii() or first in _DASHES or not (settled or first in "•◦▪\uf0b7"))
            return ("", 0) if is_sign else (first, 1)
        if (
            first.lower() in LISTS["divisions"]
            and first[0].isupper()
            and (number := _DIVISION_NUMBER.fullmatch(second))
        ):
            third = words[2].text if len(words) > 2 else ""
            settled = settled or (not inline and second in ("1.", "1:") and first in self._have_seconds)
            settled = settled or (not inline and first in self._last and bare(before) not in SMALL_WORDS)
            heads = settled and not inline and third.istitle() and first.lower() in LISTS["sections"]
            if third in _DASHES or heads or (number[1] and (settled or number[1] == ":")) or (settled and not third):
                self._last[first] = 1
                kind = "section" if first.lower() in LISTS["sections"] else "division"
                return "" if inline and not settled else kind, (2 + (third in _DASHES)) * (settled or not inline)
        if not first.isascii() and unicodedata.decomposition(first[0]).startswith("<circle>"):
            return "circled", 1
        if (counted := _COUNTED.fullmatch(first)) and (counted[1] or counted[3]):
            return self._counted(counted, before, settled, inline, second)
        if _DOTTED.fullmatch(first) and (settled or not inline):
            opens = second[:1].isupper() or second[:1] == "(" or not second
            if first.isdigit():
                numbers = self._has_bare_numbers or self._text[words[0].end : words[0].end + 1] == "\t"
                is_marker = opens and bool(second) and numbers and before.lower() not in NEVER_LAST
            elif first[0].isalpha():  # "R2 is a robot"
                is_marker = first[-1] in ".):" or (opens and bool(second))
            elif settled:
                is_marker = opens or not inline or bare(second) in LISTS["pronouns"]
            else:  # "weighs over / 20.5 kg"
                rest = " ".join(word.text for word in words[1:12])
                follows = any(kind.startswith("dotted") for kind in self._last) or first.rstrip(".").endswith(".1")
                is_marker = (opens and is_clause(rest) and not has_stop(first)) or (
                    follows and (opens or bare(before) in CONJUNCTIONS or bare(second) in LISTS["pronouns"])
                )
            if is_marker:
                self._last[kind := f"dotted {first.rstrip('.').count('.') + first.count('(')}"] = 1
                return kind, 1
        return "", 0

    def _counted(self, found: re.Match[str], before: str, settled: bool, inline: bool, second: str) -> tuple[str, int]:
        opening, name, closing = found.groups()
        if (opening in ("(", "[")) > (closing[-1:] in (")", "]")) or (opening == "#" and not second[:1].isupper()):
            return "", 0
        shape, small = f"{opening}{{}}{closing}", name.lower()
        readings = [(shape.format(1), int(name))] if name.isdigit() else []
        if small in _ROMAN and name in (small, small.upper()):
            readings.append((shape.format("I" if name.isupper() else "i"), _ROMAN.index(small)))
        if name.isalpha() and len(set(name)) == 1 and len(name) < 3:
            count = 26 * (len(name) - 1) + ord(small[0]) - ord("a") + 1
            readings.append((shape.format("A" if name.isupper() else "a"), count))
        if not readings:
            return "", 0
        following = [one for one in readings if self._last.get(one[0]) == one[1] - 1]
        kind, count = (following or readings)[0]
        in_order = bool(following) or count == 1
        if kind == "A." and not following:  # or an initial
            is_awaited = bare(before) in SMALL_WORDS and not self._has_lettered_lines
            is_marker = name == "A" and self._has_capitals and (settled or not (inline or is_awaited))
        elif inline:
            after_joint = bare(before) in CONJUNCTIONS | SUBORDINATORS | {"they", "it"} or before[-1] == ","
            is_marker = bool(second) and in_order and (settled or (after_joint and closing == ")"))
        else:  # "is in room / 4. Ann is"
            bracketed = closing[-1:] in (")", "]") and (bool(opening) or name.isdigit())
            is_marker = settled or (bool(second) and (in_order or bracketed))
        if not is_marker:
            return "", 0
        self._last[kind] = count
        return kind, 1
