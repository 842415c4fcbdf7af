"""How much of a list must hold: the words that point to it, and the ways to meet it."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, product
from typing import NamedTuple

MAX_RULES = 200  # from one list
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

_NUMBER = rf"(?:{'|'.join(_NUMBERS)}|\d{{1,3}})"
_NOUN = (
    r"(?:conditions?|criteria|criterion|requirements?|statements?|cases?|circumstances?|situations?|things?|items?"
    r"|reasons?|grounds?|events?|points?|checks?|tests?"
    r"|box(?:es)?|rules?|factors?|standards?|ways?|terms|facts|steps)"
)
_VERB = (
    r"(?:(?:all |both )?(?:appl(?:y|ies)|holds?(?: true)?)|occurs?"
    r"|(?:is|are) (?:all |both )?(?:true|met|satisfied|fulfilled|the case|in place|present|complete|found|so|passed"
    r"|ticked|checked|done|required|needed)"
    r"|(?:has|have) (?:happened|occurred|been (?:met|satisfied))|happens?|describes? (?:them|it|you))"
    r"(?: (?:to|of|for|about) (?:them|it|you|him or her|th(?:e|at) \w+))?"
)
_BOUND = r"at least|at most|exactly|precisely|(?:not? )?(?:more|fewer|less) than|any"
_HOW_MANY = (
    rf"all(?: {_NUMBER}(?= of ))?|both|each(?: one)?|every(?: one)?|none|neither|either(?: or both)?|"
    rf"(?:(?:{_BOUND}) )?{_NUMBER}(?: or (?:more|fewer|less))?|any"
)
POINTER = re.compile(
    rf"\b(?:(?P<count>{_HOW_MANY}) (?:of )?)?(?:(?:the following|these|the below|the next(?= {_NUMBER}))"
    rf"(?: (?P<size>{_NUMBER}))?"
    rf"(?: (?!{_VERB}\b)(?:\w+ )?(?:{_NOUN}|symptoms|documents|roles|qualifications|properties"
    rf"|[a-z]{{3,}}s(?= {_VERB}\b|[,:]|$)))?|"
    rf"(?:the )?(?:{_NUMBER} )?{_NOUN} (?:listed |set out |given |shown )?below)(?P<verb> {_VERB})?(?![\w'-])"
    rf"|\b(?P<alone>{_HOW_MANY})(?:(?<!\d)|(?= ))(?: of| (?:{_NOUN} )?{_VERB})?$",
    re.IGNORECASE,
)

Way = list[tuple[str, bool]]  # items, each with whether it holds


class Unclear(Exception):
    """Why a list cannot be made into rules."""


class Group(NamedTuple):
    """Holds if at least `least` of its parts do, or with `negated`, if not."""

    parts: Sequence["Group | str"]
    least: int
    negated: bool = False

    @property
    def joint(self) -> str:
        """The word that could stand between its parts, if one could."""
        return "" if self.negated else "and" if self.least == len(self.parts) else "or" * (self.least == 1)


def count_of(pointer: re.Match[str] | None) -> str:
    late = re.search(r"(?i)\b(?:all|both)\b", pointer["verb"] or "") if pointer else None  # "these all apply"
    return ((pointer["count"] or pointer["alone"] or (late[0] if late else "")) if pointer else "").lower()


def number_in(text: str) -> int | None:
    found = re.search(rf"\b{_NUMBER}\b", text.lower())
    return None if not found else int(found[0]) if found[0].isdigit() else _NUMBERS.index(found[0])


def counted(count: str, parts: Sequence[Group | str]) -> Group | None:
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


def all_ways(group: Group, holds: bool) -> list[Way]:
    """Each set of items, true and false, that makes `group` hold or fail."""
    ways = _first_ways(group, holds)
    return [way for way in ways if len(dict(way)) == len(set(way))]


def _first_ways(part: Group | str, holds: bool) -> list[Way]:
    ways = list(islice(_ways(part, holds), MAX_RULES + 1))
    if len(ways) > MAX_RULES:
        raise Unclear(f"it can be met in over {MAX_RULES} ways; split it")
    return ways


def _ways(part: Group | str, holds: bool) -> Iterator[Way]:
    if isinstance(part, str):
        yield [(part, holds)]
        return
    holds = holds != part.negated
    options = [_first_ways(one, holds) for one in part.parts]
    if not 0 < part.least <= len(options):
        raise Unclear(f"its count does not suit a list of {len(options)}")
    for chosen in combinations(options, part.least if holds else len(options) - part.least + 1):
        for way in product(*chosen):
            yield list(chain.from_iterable(way))
