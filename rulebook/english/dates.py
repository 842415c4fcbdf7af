"""Dates and times of day. A pattern says where one ends, and dateutil says what it is."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal

from deduction.logic.quantities import CLOCK, DATE, DAY, MONTH, STAMP, UNKNOWN, exactly
from deduction.logical_form import Quantity
from rulebook.english.lexicon import LISTS

MONTH_NAME = f"(?:{'|'.join(f'{name}|{name[:3]}' for name in LISTS['months'])}|sept)"
_MONTH, _DAY = rf"{MONTH_NAME}(?: \.)?", r"(?:the )?(?:[0-2]?\d|3[01])(?:st|nd|rd|th)?"
_DATE = (
    r"(?:(?P<weekday>mon|tue|wed|thu|fri|sat|sun)(?:s|rs?|(?:s|nes|rs|ur)?day)? (?:[,.] )?)?"
    rf"(?P<date>(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:(?: ,)? \d{{4}})?|(?P<month>{_MONTH} (?:of )?\d{{4}})"
    rf"|\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.](?:\d\d?|{MONTH_NAME})[-/.]\d{{4}}"
    rf"|(?P<short>\d\d?(?:/\d\d?/|-{MONTH_NAME}-)\d\d))"
)
_TIME = (
    r"(?P<time>\d\d?(?:[:.]\d\d){0,2} [ap]\.?m\.?|\d\d?:\d\d(?::\d\d(?:\.\d+)?)?|(?:12 )?(?:noon|midday|midnight))"
    r"(?P<zone>z|[-+]\d\d:?\d\d| (?:utc|gmt|[bij]st|[cew]es?t|a?[ecmp][sd]?t)\S{0,6}(?<![a-z]{5}))?"
)
_STAMPS = (rf"{_DATE}(?: ,| at| , at)?[ t]{_TIME}", rf"{_TIME}(?: on| ,)? {_DATE}")
_SHAPES = [rf"(?:{shape})(?= |$)" for shape in (*_STAMPS, _DATE, _TIME)]
_LIKELY = re.compile(rf"\b(?:{MONTH_NAME}|noon|midday|midnight)\b|\d [ap]\.?m\b|\d:\d|\d[-/.]\d\d?[-/.]\d")
_LONGEST = 14  # words
_LEAP_YEAR = datetime(2000, 1, 1)
_MINUTES_A_DAY = 1440


def _parsed(text: str, day_first: bool = False) -> datetime:
    from dateutil import parser

    return parser.parse(text, default=_LEAP_YEAR, dayfirst=day_first)


def _date(found: re.Match[str], orders: Sequence[bool]) -> Quantity:
    """One that could be either of two days is the range between them."""
    text = re.sub(r"the | \.", "", found["date"])
    has_year, days = bool(re.search(r"\d{4}", text)), []
    for day_first in (False,) if text[:4].isdigit() else orders:
        with suppress(ValueError, OverflowError):
            days.append(_parsed(text, day_first))
    if found["weekday"] and has_year:
        days = [day for day in days if "mon tue wed thu fri sat sun".find(found["weekday"]) == 4 * day.weekday()]
    if not days or found["short"]:  # 03/06/24 shows neither its century nor its order
        return UNKNOWN._replace(unit=DATE)
    unit, digits = (MONTH, "%Y%m") if found["month"] else (DATE, "%Y%m%d") if has_year else (DAY, "%m%d")
    return Quantity((Decimal(min(days).strftime(digits)), 0), (Decimal(max(days).strftime(digits)), 0), unit)


def _minutes(text: str, before: str) -> Decimal | None:
    """Midnight starts a day or ends it, and only the word before it says which."""
    if text.endswith("midnight") or text == "24:00":
        is_end = text == "24:00" or before in ("and", "to", "before", "by", "until")
        return Decimal(_MINUTES_A_DAY) if is_end else Decimal(0) if before in ("between", "from") else None
    with suppress(ValueError):
        time = _parsed("12:00" if text.endswith(("noon", "midday")) else re.sub(r"^(\d+)\.", r"\1:", text))
        return 60 * time.hour + time.minute + Decimal(time.second) / 60
    return None


def moment_at(words: Sequence[str], at: int, orders: Sequence[bool] = (True, False)) -> tuple[int, Quantity] | None:
    """The longest date or time that starts here, and its end. `orders` says whether 03/04/2024 has its day first."""
    text = " ".join(word.replace(" ", "_") for word in words[at : at + _LONGEST])
    for found in filter(None, (re.match(shape, text) for shape in _SHAPES if _LIKELY.search(text))):
        end, parts = at + found[0].count(" ") + 1, found.groupdict()
        day = _date(found, orders) if parts.get("date") else None
        if day and not parts.get("time"):
            return end, day
        minutes = _minutes(found["time"], words[at - 1])
        if minutes is None or (found["zone"] or "").startswith(" ") or (found["zone"] and not day):
            return end, UNKNOWN._replace(unit=CLOCK)
        if not day:
            return end, exactly(minutes, CLOCK)
        if day.unit == DATE:
            # A spreadsheet writes a date as its midnight. A time in another zone is left at its day.
            if not minutes or found["zone"] or day.low != day.high:
                return end, day
            return end, exactly(day.low[0] * 10**4 + minutes, STAMP)
    return None
