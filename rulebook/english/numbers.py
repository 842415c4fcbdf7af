"""Numbers in figures and in words, with their groups of digits, scales and fractions."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from rulebook.english.lexicon import LISTS

SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000, "lakh": 10**5, "million": 10**6, "crore": 10**7}
SCALES |= {"billion": 10**9, "bn": 10**9, "trillion": 10**12, "mil": 10**6, "mn": 10**6, "millions": 10**6}
IN_WORDS = {word: value for value, word in enumerate(LISTS["numbers"])} | {
    f"{ten} {word}".removesuffix(" zero"): 10 * tens + value
    for tens, ten in enumerate(LISTS["tens"], 2)
    for value, word in enumerate(LISTS["numbers"][:10])
}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "eighth": 8, "tenth": 10}
_SLASHED = re.compile(r"(\d{1,3})/([1-9]\d{0,2})")
_GROUPED = r"[1-9]\d{{0,2}}(?:[{0}'’ ]\d\d\d?){{0,12}}[{0}'’ ]\d{{3}}"  # India writes 1,20,000
_FIGURES = {
    point: re.compile(rf"([-+]?(?:{_GROUPED.format(group)}|\d{{0,40}}))(?:[{point}](\d{{1,40}}))?")
    for point, group in (".,", ",.")
}


class Number(NamedTuple):
    end: int
    value: Fraction
    is_a_part: bool = False  # "half" is no amount until a unit says of what


def as_decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator if value.denominator > 1 else Decimal(value.numerator)


def as_fraction(value: Decimal) -> Fraction:
    """Undoes the rounding of a third, so that 1 hour 40 minutes is exactly 100 minutes."""
    is_rounded = len(value.as_tuple().digits) > 25
    return Fraction(value).limit_denominator(10**12) if is_rounded else Fraction(value)


def in_figures(word: str, point: str = ".") -> Fraction | None:
    """`point` is the decimal mark of 1.234 and 1,234. Any other number shows its own."""
    for mark in (point, *_FIGURES) if word[-1:].isdecimal() else ():
        if found := _FIGURES[mark].fullmatch(word):
            return Fraction(re.sub("[.,'’ ]", "", found[1]) + "." + (found[2] or "0"))
    return None


def fraction_at(words: Sequence[str], at: int) -> Number | None:
    """ "5/8", "half", "a quarter" or "two-thirds"."""
    if (found := _SLASHED.fullmatch(words[at])) and int(found[1]) < int(found[2]):
        return Number(at + 1, Fraction(int(found[1]), int(found[2])), True)
    if words[at] == "half":
        return Number(at + 1, Fraction(1, 2), True)
    count, hyphen, part = words[at].partition(" ")
    above = 1 if count in ("a", "an") else IN_WORDS.get(count)
    below = _PARTS.get((part or words[at + 1]).removesuffix("s"))
    return Number(at + (1 if hyphen else 2), Fraction(above, below), True) if above and below else None


def _unscaled(words: Sequence[str], at: int, point: str) -> Number | None:
    if part := fraction_at(words, at):
        end = part.end + (words[part.end] == "of" and words[part.end + 1] in ("a", "an"))
        end += words[end] in ("a", "an")
        # "A third year" and "one third party" count nothing.
        is_ordinal = end == part.end and words[end - 1] in _PARTS.keys() - {"half", "quarter"}
        if not is_ordinal:
            return part._replace(end=end)
    if words[at] in LISTS["tens"] and (pair := f"{words[at]} {words[at + 1]}") in IN_WORDS:
        return Number(at + 2, Fraction(IN_WORDS[pair]))
    if words[at] in ("a", "an"):
        return Number(at + 1, Fraction(1), True)
    value = Fraction(IN_WORDS[words[at]]) if words[at] in IN_WORDS else in_figures(words[at], point)
    if value is None:
        return None
    is_joined = words[at + 1] == "and" and words[at - 1] != "between"
    if (is_joined or "/" in words[at + 1]) and (part := fraction_at(words, at + 1 + is_joined)):
        return Number(part.end, value - part.value if words[at][0] == "-" else value + part.value)
    return Number(at + 1, value)


def number_at(words: Sequence[str], at: int, point: str = ".", below: int = 10**15) -> Number | None:
    """The longest number that starts here, with no scale as large as `below`. `words` ends in empty ones."""
    found = _unscaled(words, at, point)
    while found and (scale := SCALES.get(words[found.end], below)) < below:
        found = Number(found.end + 1, found.value * scale)
        is_range = words[at - 1] == "between" and "and" not in words[found.end + 1 :]
        rest = found.end + (words[found.end] == "and" and not is_range)
        more = number_at(words, rest, point, scale) if words[rest] in IN_WORDS else None
        if more and more.value < scale != SCALES.get(words[more.end]):  # "two hundred and fifty"
            found = Number(more.end, found.value + more.value)
    return found
