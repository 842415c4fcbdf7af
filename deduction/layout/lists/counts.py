"""How much of a list must hold: the words that point to it, and the ways to meet it."""

import re
from collections.abc import Sequence
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from deduction.layout.grammar import LISTS

MAX_RULES = 200  # from one list
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = rf"(?:{'|'.join(_NUMBERS)}|\d{{1,3}})"
_NOUN = rf"(?:{'|'.join(sorted(LISTS['item_nouns']))})(?:e?s)?"
_VERB = (
    r"(?:(?:all |both )?(?:appl(?:y|ies)|holds?(?: true)?)|occurs?|happens?|describes? (?:them|it|you)"
    rf"|(?:is|are|ha(?:s|ve) been) (?:all |both )?(?:{'|'.join(sorted(LISTS['fulfilled']))}|the case|in place)"
    r"|ha(?:s|ve) (?:happened|occurred))(?: (?:to|of|for|about) (?:them|it|you|him or her|th(?:e|at) \w+))?"
)
_BOUND = r"at least|at most|exactly|precisely|(?:not? )?(?:more|fewer|less) than|any"
_HOW_MANY = (
    rf"all(?: {_NUMBER}(?= of | {_NOUN}))?|both|each(?: one)?|every(?: one)?|none|neither|either(?: or both)?|"
    rf"(?:(?:{_BOUND}) )?{_NUMBER}(?: or (?:more|fewer|less))?|any"
)
POINTER = re.compile(
    rf"\b(?:(?P<count>{_HOW_MANY}) (?:of )?)?(?:(?:the following|these|the below)(?: (?P<size>{_NUMBER}))?"
    rf"(?: (?!{_VERB}\b)(?:\w+ )?(?:{_NOUN}|[a-z]{{3,}}s(?= {_VERB}\b|[,:]|$)))?|"
    rf"(?:the )?(?:{_NUMBER} )?{_NOUN} (?:listed |set out |given |shown )?below)(?P<verb> {_VERB})?(?![\w'-])"
    rf"|\b(?P<alone>{_HOW_MANY})(?:(?<!\d)|(?= ))"
    rf"(?: of| (?:{_NOUN} )?{_VERB}|(?:(?<=both)|(?<=either)|(?<=all)) {_NOUN})?$",
    re.IGNORECASE,
)


class Unclear(Exception):
    """Why a list cannot be made into rules."""


class Condition(NamedTuple):
    text: str
    stem: str = ""  # the words of the lead-in that it goes on from, such as "they have"
    holds: bool = True


class Group(NamedTuple):
    """Holds if at least `least` of its parts do, or with `negated`, if not."""

    parts: Sequence["Group | Condition"]
    least: int
    negated: bool = False

    @property
    def joint(self) -> str:
        """The word that could stand between its parts, if one could."""
        return "" if self.negated else {1: "or", len(self.parts): "and"}.get(self.least, "")


def count_of(pointer: re.Match[str] | None) -> str:
    if not pointer:
        return ""
    late = re.search(r"(?i)\b(?:all|both)\b", pointer["verb"] or "")  # "these all apply"
    return (pointer["count"] or pointer["alone"] or (late[0] if late else "")).lower()


def number_in(text: str) -> int | None:
    found = re.search(rf"\b{_NUMBER}\b", text.lower())
    return None if not found else int(found[0]) if found[0].isdigit() else _NUMBERS.index(found[0])


def counted(count: str, parts: Sequence[Group | Condition]) -> Group | None:
    """For "none", "at most two" and the like. None if `count` has no number."""
    if count in ("none", "neither"):
        return Group(parts, 1, negated=True)
    if (number := number_in(count)) is None or count.startswith(("each", "every", "all")):
        return None
    if count.startswith(("exactly", "precisely")):
        enough = Group(parts, number)
        return enough if number == len(parts) else Group([enough, Group(parts, number + 1, negated=True)], 2)
    if count.startswith("at most") or count.endswith(("fewer", "less")):
        return Group(parts, number + 1, negated=True)
    is_below = "fewer than" in count or "less than" in count
    return Group(parts, number + ("more than" in count), negated=is_below != count.startswith("no"))


def ways_to_meet(part: Group | Condition, holds: bool = True) -> list[list[Condition]]:
    """Each set of conditions, true and false, that makes `part` hold, or fail."""
    if isinstance(part, Condition):
        return [[part._replace(holds=holds)]]
    if not 0 < part.least <= len(part.parts):
        raise Unclear(f"its count does not suit a list of {len(part.parts)}")
    holds = holds != part.negated
    options = [ways_to_meet(inner, holds) for inner in part.parts]
    choices = combinations(options, part.least if holds else len(options) - part.least + 1)
    ways = list(islice((way for chosen in choices for way in product(*chosen)), MAX_RULES + 1))
    if len(ways) > MAX_RULES:
        raise Unclear(f"it can be met in over {MAX_RULES} ways; split it")
    return [list(dict.fromkeys(chain(*way))) for way in ways]
