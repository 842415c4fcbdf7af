"""Which words are units, and how one converts to another. pint knows the symbols and the sizes.

It takes a second to load, so it is asked only about what looks like a symbol, and when two different units meet.
"""

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from deduction.logic import quantities
from deduction.logical_form import Quantity
from deduction.word_lists import read_lists
from rulebook.english.numbers import as_decimal, as_fraction

UNITS = read_lists("units", "rulebook.english")
_SPELLINGS = {word: name for table in ("money", "other") for name, words in UNITS[table].items() for word in words}
CURRENCIES = frozenset(UNITS["money"])
SHARE, AGE = "share", " old"  # the unit of a plain 3/4, and the ending of an age's unit
# pint also has a point, a bag, a cup and a count, which in a rule book are things.
_CONVERTIBLE = re.compile(
    rf"(?:square |cubic )?(?:(?:{'|'.join(UNITS['prefixes'])})?(?:{'|'.join(UNITS['metric'])})"
    rf"|{'|'.join(UNITS['customary'])})"
)
_SYMBOL = re.compile(r"[glmtsh]|y?[b-df-hj-np-tv-xzµμ]{2,3}s?|y[dr]s?|oz|ha|mi|psi|k?cal|(?:min|sec|gal)s?")
_CALENDAR = {"day", "week", "month", "year"}
_FIXED = {("pound", "£"): 1, ("$", "cent"): 100, ("€", "cent"): 100, ("£", "penny"): 100, ("pound", "penny"): 100}
_FIXED |= {(SHARE, "%"): 100}
Conversion = tuple[Fraction, Fraction]  # a factor, and what is then added
_SAME: Conversion = (Fraction(1), Fraction(0))


class Unit(quantities.Unit):
    def express(self, value: Quantity) -> Quantity | None:
        source = value.unit or ("year" if self.endswith(AGE) else "")
        ways = _conversions(source.removesuffix(AGE), self.removesuffix(AGE))
        if not source and self == "%" and abs(value.high[0]) <= 1:  # 0.07 may be 7%
            ways = (_SAME, (Fraction(100), Fraction(0)))
        if not ways:
            return None
        lows, highs = (
            [(as_decimal(as_fraction(end) * by + shift) if end.is_finite() else end, side) for by, shift in ways]
            for end, side in (value.low, value.high)
        )
        return Quantity(min(lows), max(highs), self, value.text)


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(non_int_type=Fraction)
    for definition in UNITS["definitions"]:
        registry.define(definition)
    return registry


@lru_cache(maxsize=2**12)
def unit_named(word: str) -> str:
    """The unit that a word in lower case names, or nothing."""
    if word in _SPELLINGS:
        return Unit(_SPELLINGS[word])
    if "/" in word[1:]:
        first, _, second = word.partition("/")
        return Unit(f"{unit_named(first)}/{unit_named(second) or second}") if unit_named(first) else ""
    if word[-1:] in ("2", "²", "3", "³") and (length := unit_named(word[:-1])).endswith(("meter", "foot")):
        return Unit(f"{'square' if word[-1] in '2²' else 'cubic'} {length}")
    name = re.sub("(?<=met|lit)re$", "er", word.removesuffix("s")).replace("gramme", "gram")
    names = [name] * (word != "stones")
    if _SYMBOL.fullmatch(word):
        names = [prefix + unit for prefix, unit, _ in _registry().parse_unit_name(word)]
    return next((Unit(name) for name in names if _CONVERTIBLE.fullmatch(name)), "")


def unit_qualified(qualifier: str, word: str) -> str:
    """Of "square feet" or "working days"."""
    if qualifier not in UNITS["qualifiers"] or not (unit := unit_named(word)):
        return ""
    name = f"{UNITS['qualifiers'][qualifier][0]} {unit}".removeprefix("calendar ")
    return Unit(next((unit for unit in (name, name.replace(" ", "_")) if _CONVERTIBLE.fullmatch(unit)), name))


def as_age(unit: str) -> str:
    """A plain number beside an age in months is in years."""
    return Unit(unit + AGE) if unit in _CALENDAR - {"year"} else unit


@lru_cache(maxsize=2**10)
def _conversions(source: str, target: str) -> tuple[Conversion, ...]:
    """None if they do not convert, and two if the size of either is in doubt, as a gallon's is."""
    (first, _, first_rate), (second, _, second_rate) = source.partition("/"), target.partition("/")
    rates = {first_rate, second_rate} - {""}
    if len(rates) == 1 and (ways := _conversions(first, second)):  # "$5" takes the rate of "$5 per day"
        return ways
    if source == target or (not (source and target) and SHARE not in (source, target)):
        return (_SAME,)
    if size := _FIXED.get((source, target)) or _FIXED.get((target, source)):
        return ((Fraction(size) if (source, target) in _FIXED else Fraction(1, size), Fraction(0)),)
    # A rate by the day gives none by the week, since not every day need count.
    if rates & _CALENDAR or not all(map(_CONVERTIBLE.fullmatch, f"{source}/{target}".split("/"))):
        return ()
    sizes = {} if {source, target} == {"month", "year"} else UNITS["sizes"]
    ways = ()
    for case in (0, -1):
        old, new = ("/".join(sizes.get(unit, [unit])[case] for unit in rate.split("/")) for rate in (source, target))
        zero, one = (_registry().Quantity(Fraction(amount), old) for amount in (0, 1))
        if not one.is_compatible_with(new):
            return ()
        shift = Fraction(zero.m_as(new))
        ways += ((Fraction(one.m_as(new)) - shift, shift),)
    return ways
