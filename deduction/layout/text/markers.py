"""Bullets and numbers: which words only mark an item, and which items are of one kind."""

import re
import unicodedata
from collections.abc import Sequence

from deduction.layout.grammar import CONJUNCTIONS, LISTS, NEVER_LAST, PRONOUNS, SUBORDINATORS, bare, has_stop, is_clause
from deduction.layout.page import Block, Word

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = ["x" * tens + unit for tens in range(4) for unit in _UNITS]
_SECOND = re.compile(r"(?m)(?:^ *|(?<=[.;:] ))(B(?=\.\s)|[A-Z]\w+(?= 2[.:]\s))")  # "B.", "Rule 2."
_COUNTED = re.compile(r"(?:([(\[])(?=\S+[)\]]$)|(#))?(\d{1,5}|[a-zA-Z]{1,7})(\.?[)\]]|[.:]|(?(2)|(?!)))")
_DOTTED = re.compile(r"§?(?:[A-Z]\.?)?\d+(?:\.\d+)*(?:\.[a-z]|[a-z](?=[.)]))?(?:\(\w{1,4}\))*[.):]?")
_DIVISION_NUMBER = re.compile(r"#?(?:\d+(?:\.\d+)*[a-z]?|[A-Z]|[IVX]+)(?:\(\w+\))*([.:)]?)")
_DASHES = ("-", "\u2013", "\u2014", ":")


def is_bullet(word: str) -> bool:
    """Word's own bullets are private characters, or an "o"."""
    if word in ("*", "+", "-", "o", "->", "=>"):
        return True
    return len(word) == 1 and not word.isascii() and unicodedata.category(word) in ("Po", "Pd", "So", "Sm", "Co")


class Markers:
    """Reads the markers of one document in order, since "(i)" after "(h)" is a letter and "B." needs an "A."."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._counts: dict[str, int] = {}  # the last of each kind
        self._has_bare_numbers = len(re.findall(r"(?m)^ *\d{1,4}\s+[A-Z]", text)) > 1
        self._seconds = set(_SECOND.findall(text))

    def take(self, words: Sequence[Word], before: str, inline: bool = False) -> tuple[str, int]:
        """The kind of marker that opens `words` and its number of words, or "" and 0. `before` is the word before."""
        first, second, third = (*(word.text for word in words[:3]), "", "")[:3]
        settled = not before or has_stop(before) or before[-1] in ":;"  # no sentence is under way
        is_division = first == "§" or (first.lower() in LISTS["divisions"] and first[0].isupper())
        if is_division and (number := _DIVISION_NUMBER.fullmatch(second)) and (settled or not inline):
            kind = "section" if first.lower() in LISTS["sections"] else "division"
            is_whole = number[1] or not third or first == "§" or (kind == "section" and third.istitle() and not inline)
            if third in _DASHES or number[1] == ":" or (is_whole and (settled or first in self._seconds)):
                return kind, 3 if third in _DASHES else 2
        if is_bullet(first) or first == "§":
            is_sign = inline and (first.isascii() or first in _DASHES or not (settled or first in "•◦▪\uf0b7"))
            return ("", 0) if is_sign else (first, 1)
        if unicodedata.decomposition(first[0]).startswith("<circle>"):
            kind = "circled"
        elif counted := _COUNTED.fullmatch(first):
            kind = self._counted(counted, before, second, settled, inline)
        elif not inline or (settled and (second[:1].isupper() or bare(second) in PRONOUNS)):
            kind = self._dotted(words, before, second, settled)
        else:
            kind = ""
        return kind, 1 if kind else 0

    def _counted(self, found: re.Match[str], before: str, second: str, settled: bool, inline: bool) -> str:
        """For "3.", "(c)" and "iii)". Within a sentence, as in "room / 4. Ann is", it must be next in turn."""
        bracket, hash_sign, name, closing = found.groups("")
        shape, small = f"{bracket}{hash_sign}{{}}{closing}", name.lower()
        counts = {shape.format(1): int(name)} if name.isdigit() else {}
        if small in _ROMAN and not (name.istitle() and name[1:]):
            counts[shape.format("I" if name.isupper() else "i")] = _ROMAN.index(small)
        if name.isalpha() and name in (name[0], name[0] * 2):
            counts[shape.format("A" if name.isupper() else "a")] = 26 * (len(name) - 1) + ord(small[0]) - ord("a") + 1
        if not counts or (hash_sign and not second[:1].isupper()):
            return ""
        following = [kind for kind, count in counts.items() if self._counts.get(kind) == count - 1]
        kind = (following or list(counts))[0]
        in_turn = bool(second) and (bool(following) or counts[kind] == 1)
        if kind == "A." and not following:  # or an initial
            may_open = settled or not (inline or before in ("by", "to", "and"))
            is_marker = name == "A" and "B" in self._seconds and may_open
        elif inline:
            after_joint = bare(before) in CONJUNCTIONS | SUBORDINATORS | {"they", "it"} or before[-1] == ","
            is_marker = in_turn and (settled or (after_joint and closing == ")"))
        else:
            is_marker = settled or in_turn or bool(second and (bracket or (name.isdigit() and closing == ")")))
        if is_marker:
            self._counts[kind] = counts[kind]
        return kind if is_marker else ""

    def _dotted(self, words: Sequence[Word], before: str, second: str, settled: bool) -> str:
        """For "4", "R4" and "4.1(a)", which may be a name or an amount: "weighs over / 20.5 kg"."""
        first, opens = words[0].text, second[:1].isupper() or second[:1] == "("
        if not _DOTTED.fullmatch(first):
            return ""
        if first.isdigit():
            is_numbered = self._has_bare_numbers or self._text.startswith("\t", words[0].end)
            is_marker = opens and is_numbered and before.lower() not in NEVER_LAST
        elif first[0].isalpha():
            is_marker = opens or first[-1] in ".):"
        else:
            opens_clause = opens and (is_clause(Block(list(words[1:])).text) or first.endswith(".1"))
            is_marker = settled or (not has_stop(first) and (opens_clause or bare(second) in PRONOUNS | {"the"}))
        return f"dotted {first.rstrip('.').count('.') + first.count('(')}" if is_marker else ""
