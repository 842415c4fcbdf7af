"""What a cell holds: yes or no, an amount, or a thing. The whole column decides, since "NO" may be Norway."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from decimal import Decimal

from deduction.logic.quantities import DATE, UNKNOWN, exactly
from deduction.logical_form import Quantity
from rulebook.english.grammar.amounts import Amounts
from rulebook.english.tokens import tokens_of

FLAGS = dict.fromkeys(("true", "yes", "y"), True) | dict.fromkeys(("false", "no", "n"), False)
_TICKS = dict.fromkeys(("1", "1.0", "x", "t", "✓", "✔"), True) | dict.fromkeys(("0", "0.0", "f", "✗"), False)
_MISSING = frozenset(("n/a", "na", "#n/a", "nan", "null", "none", "-", "–", "—", "?", "unknown"))
_STARTS_AN_AMOUNT = re.compile(r"[-+−(]?[$£€¥₹]?\s?-?\.?\d|[A-Z]{3} \d|[A-Za-z]{3,9}\.? \d\d?(?:,|st|nd|rd|th)? \d{4}$")
_PLAIN = re.compile(r"[-+]?(?:\d{1,40}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][-+]?\d\d?)?")
_DECIMAL_COMMA = re.compile(r"\D*(?:0,\d+|\d+,(?:\d\d?|\d{4,})|\d{1,3}(?:[.\s]\d{3})+,\d+)\D*")
_DECIMAL_POINT = re.compile(r"\D*(?:0\.\d+|[\d,]+\.(?:\d\d?|\d{4,}))\D*")
_GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_MIDNIGHT = re.compile(r"[T ]0?0:00(?::00(?:\.0+)?)?Z?$")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]\d\d?:[\d:.]+(?:Z|[-+][\d:]+)?)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def flags(texts: Counter[str]) -> dict[str, bool]:
    """The texts that mean yes or no. Ticks, ones and zeros do only in a column that has nothing else."""
    present = {text: text.lower() for text in texts if not is_missing(text)}
    found = {text: FLAGS[word] for text, word in present.items() if word in FLAGS}
    ticks = {text: _TICKS[word] for text, word in present.items() if word in _TICKS}
    is_a_code = {*present.values()} in ({"f"}, {"t"}, {"f", "x"})
    if len(found) + len(ticks) == len(present) and not is_a_code:
        return found | ticks
    is_mostly = 2 * sum(texts[text] for text in found) + any(found.values()) > sum(texts[text] for text in present)
    return found if is_mostly else {text: value for text, value in found.items() if text in ("True", "False")}


def has_decimal_commas(texts: Iterable[str]) -> bool:
    """Whether 1.234 is over a thousand, to go by the table's other numbers."""
    marked = [text for text in texts if ("," in text or "." in text) and _STARTS_AN_AMOUNT.match(text)]
    return any(map(_DECIMAL_COMMA.fullmatch, marked)) and not any(map(_DECIMAL_POINT.fullmatch, marked))


def unknown(text: str) -> Quantity:
    return UNKNOWN._replace(text=f'"{text}"')


def amounts(texts: Iterable[str], unit: str, decimal_commas: bool) -> dict[str, Quantity]:
    """The texts that are numbers or dates."""
    likely = [text for text in texts if _STARTS_AN_AMOUNT.match(text)]
    orders = _date_orders(likely)
    read = {text: _date(text, orders) or _number(text, decimal_commas) for text in likely}
    return {
        text: amount._replace(unit=unit, text=f"{text} {unit}")
        if unit and not amount.unit
        else amount._replace(text=text)
        for text, amount in read.items()
        if amount
    }


def _date_orders(texts: Iterable[str]) -> list[int]:
    """Where the day may stand in 03/04/2024, to go by the column's other dates."""
    dates = [found for text in texts if (found := _YEAR_LAST.fullmatch(text))]
    return [day for day in (1, 2) if all(int(found[3 - day]) <= 12 for found in dates)] or [1, 2]


def _date(text: str, orders: list[int]) -> Quantity | None:
    """One that could be either of two days is the range between them."""
    if found := _YEAR_FIRST.fullmatch(text):
        ways = [found.groups()]
    elif found := _YEAR_LAST.fullmatch(_MIDNIGHT.sub("", text)):
        ways = [(found[3], found[3 - day], found[day]) for day in orders]
    else:
        return None
    days = []
    for way in ways:
        with suppress(ValueError):
            days.append(Decimal(f"{date(*map(int, way)):%Y%m%d}"))
    return Quantity((min(days), 0), (max(days), 0), DATE, text) if days else None


def _number(text: str, decimal_comma: bool) -> Quantity | None:
    text = _GROUPING.sub("", text.replace("−", "-"))
    text = text.replace(".", "").replace(",", ".") if decimal_comma else text
    text = re.sub(r"^-([$£€¥₹])", r"\1-", text) if not text[0].isdigit() else text
    if _PLAIN.fullmatch(text):
        return exactly(Decimal(text))
    text = re.sub(r"^(\d\d?)-([A-Za-z]{3,9})-(?=\d{4}$)", r"\1 \2 ", text)
    tokens = tokens_of(text) if len(text) < 40 else []
    return (
        next((value for _, end, value in Amounts(tokens).quantity(0) if end == len(tokens)), None) if tokens else None
    )
