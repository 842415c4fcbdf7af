"""Exact comparison of numbers and dates. Units that do not convert, or a range across the bound, give no answer."""

from collections.abc import Iterable
from decimal import Decimal

from deduction.logical_form import Quantity

# The units of 2024-03-01 (as 20240301), March 2024 (202403), 1 March (301), 9:30 (570), and 9:30 on that date
# (202403010570).
DATES = DATE, MONTH, DAY, CLOCK, STAMP = "date", "month of a year", "day of any year", "time of day", "date and time"
_LOWEST, _HIGHEST = (Decimal("-Infinity"), 0), (Decimal("Infinity"), 0)
UNKNOWN = Quantity(_LOWEST, _HIGHEST, "", "unknown")
_COARSER = {(DATE, MONTH): 100, (DATE, ""): 10_000, (MONTH, ""): 100}
_COARSER |= {(STAMP, DATE): 10**4, (STAMP, MONTH): 10**6, (STAMP, ""): 10**8}
ORDER_WORDS = {"<": "less than", "<=": "at most", "=": "", "!=": "other than", ">=": "at least", ">": "more than"}
_DATE_WORDS = {"<": "before", "<=": "on or before", "=": "on", "!=": "not on", ">=": "on or after", ">": "after"}


class Unit(str):
    """The name of a unit. The reader that made it knows how it converts."""

    def express(self, value: Quantity) -> Quantity | None:
        """The value in this unit, or None if it has no size in it."""
        raise NotImplementedError


def exactly(value: Decimal, unit: str = "", text: str = "") -> Quantity:
    return Quantity((value, 0), (value, 0), unit, text or f"{value} {unit}".strip())


def order_words(order: str, bound: object) -> str:
    return (_DATE_WORDS if isinstance(bound, Quantity) and bound.unit in DATES else ORDER_WORDS)[order]


def within(tests: Iterable[tuple[str, Quantity]]) -> Quantity:
    """All the values that pass the tests: what "is over 18" says as a fact."""
    low, high, unit, texts = _LOWEST, _HIGHEST, "", []
    for order, bound in tests:
        if order in (">", ">=", "="):
            low = max(low, (bound.low[0], int(order == ">")))
        if order in ("<", "<=", "="):
            high = min(high, (bound.high[0], -int(order == "<")))
        unit = bound.unit
        texts.append(f"{order_words(order, bound)} {bound.text}".strip())
    return Quantity(low, high, unit, " and ".join(texts))


def _rounded(value: Quantity, by: int) -> Quantity:
    low, high = ((bound // by if bound.is_finite() else bound, 0) for bound, _ in (value.low, value.high))
    return value._replace(low=low, high=high)


def compare(left: object, order: str, right: object) -> bool | None:
    if not isinstance(left, Quantity) or not isinstance(right, Quantity):
        return (left == right) == (order == "=") if order in ("=", "!=") else None
    if (by := _COARSER.get((right.unit, left.unit))) and left[:2] == _rounded(right, by)[:2]:
        return None  # "in 2024" may be before or after 1 March 2024
    if (left.unit, right.unit) == (STAMP, CLOCK) and left.low == left.high:
        left = exactly(left.low[0] % 10**4, CLOCK)
    if order in (">", ">="):
        left, order, right = right, order.replace(">", "<"), left
    source, target = sorted((left, right), key=lambda value: bool(value.unit))
    if target.unit in DATES and not source.unit and not any(999 < end < 10_000 for end, _ in (source.low, source.high)):
        return None  # no year, but perhaps a day of the month or a spreadsheet's count of days
    if by := _COARSER.get((left.unit, right.unit)):
        left = _rounded(left, by)
    elif by := _COARSER.get((right.unit, left.unit)):
        right = _rounded(right, by)
    elif left.unit != right.unit:
        if not (converted := target.unit.express(source) if isinstance(target.unit, Unit) else None):
            return None
        left, right = (converted, right) if source is left else (left, converted)
    if order == "<":
        return True if left.high < right.low else False if left.low >= right.high else None
    if order == "<=":
        return True if left.high <= right.low else False if left.low > right.high else None
    if left.high < right.low or right.high < left.low:
        return order == "!="
    return order == "=" if left.low == left.high == right.low == right.high else None
