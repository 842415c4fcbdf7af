"""One value, read whole: a sign, a number and its units, or a date. Sentences and the cells of tables share this."""

import re
from collections.abc import Sequence

from deduction.logic.quantities import CLOCK, DATES, UNKNOWN, compare, exactly
from deduction.logical_form import Quantity
from rulebook.english.dates import moment_at
from rulebook.english.numbers import SCALES, Number, as_decimal, as_fraction, fraction_at, number_at
from rulebook.english.tokens import Token
from rulebook.english.units import CURRENCIES, SHARE, UNITS, Unit, unit_named, unit_qualified

Value = tuple[int, Quantity]  # the place after it, and what it is
PADDING = ("",) * 8
TWO_WAYS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])")  # over a thousand, in much of Europe
_MONEY = {word for words in UNITS["money"].values() for word in words}
_AFTER_A = {"year", "month", "fortnight", "week", "hour", "mile", "kilometer", "kilogram", "meter", "liter"}
_UNSAID_PART = {"foot": "inch", "stone": "pound"}  # "5 ft 6"
_OWED = re.compile(r"(?:overdrawn|dr|(?:in )?debit|in the red)\b")
_BEFORE_DATES = ("on", "before", "after", "by", "since", "until")


def value_words(tokens: Sequence[Token]) -> list[str]:
    """Without the words that only look like part of a value: "over 21 may drive", "12 St John's Road"."""
    words = [token.word for token in tokens]
    for at, token in enumerate(tokens):
        is_verb = token.text in ("may", "sat", "wed") and not re.search(r"\b\d{4}\b", " ".join(words[at : at + 4]))
        if is_verb or token.text in ("St", "St.", "Ms", "Ms.") or (token.is_exact and not token.text[0].isdigit()):
            words[at] = "\0"
    return [*words, *PADDING]


def _unit_at(words: Sequence[str], at: int) -> tuple[int, str]:
    word, following = words[at], words[at + 1]
    if (word, following) == ("per", "cent"):
        return at + 2, Unit("%")
    if word == "in" and following in ("", "long", "tall", "wide", "high", "deep", "thick"):  # not "5 in a row"
        return at + 1, Unit("inch")
    if unit := unit_qualified(word, following):
        return at + 2, unit
    unit = unit_named(word)
    if unit == "degree" and (scale := unit_named(f"°{following}") or unit_named(following)).startswith("degree_"):
        return at + 2, scale
    return at + bool(unit), unit


def _measure_at(words: Sequence[str], at: int, point: str) -> tuple[Number, str] | None:
    """A number with one unit, before it or after it."""
    money = unit_named(words[at]) if words[at] in _MONEY else ""
    start = at + bool(money)
    if not (number := number_at(words, start, point)) or (money and number.is_a_part):
        return None
    if money and words[number.end] == "m":
        number = Number(number.end + 1, number.value * SCALES["million"])
    end, unit = _unit_at(words, number.end)
    if money and unit not in CURRENCIES:  # "$5 CAD" has its currency twice
        end, unit = number.end, money
    part = fraction_at(words, end + 1) if unit and words[end] == "and" and words[at - 1] != "between" else None
    if part and not _unit_at(words, part.end)[1] and words[part.end] not in ("a", "an", "of"):  # "an hour and a half"
        return Number(part.end, number.value + part.value), unit
    if number.is_a_part and not unit and "/" in words[at]:
        return number._replace(end=at + 1), Unit(SHARE)
    if number.is_a_part and (not unit or (number.value == 1 and unit not in _AFTER_A and words[end] != "ago")):
        return None
    return number._replace(end=end), unit


def _with_parts(words: Sequence[str], at: int, point: str) -> Value | None:
    """ "3 m 40 cm", or "6 hours and 30 minutes"."""
    if not (found := _measure_at(words, at, point)):
        return None
    (end, total, _), unit = found
    last, is_list = unit, words[at - 1] == "between" or "respectively" in words
    while last and (found := _measure_at(words, start := end + (words[end] in ("and", ",") and not is_list), point)):
        part, smaller = found
        if start == end and not smaller and last in _UNSAID_PART:
            part, smaller = part._replace(end=part.end + (words[part.end] == "in")), Unit(_UNSAID_PART[last])
        small = Unit(unit).express(exactly(as_decimal(part.value), smaller)) if smaller not in ("", last) else None
        if not small or part.is_a_part or not 0 <= small.high[0] < 1:
            break
        if small.low != small.high:  # "a month and 3 days"
            return part.end, UNKNOWN
        end, last, total = part.end, smaller, total + as_fraction(small.low[0]) * (-1 if total < 0 else 1)
    is_cut_short = unit and words[end][:1].isdigit() and words[at] not in ("a", "an")
    if is_cut_short or (unit == SHARE and words[at - 1] in _BEFORE_DATES):
        return end + bool(is_cut_short), UNKNOWN
    return end, exactly(as_decimal(total), unit)


def value_at(words: Sequence[str], at: int, point: str | None = None) -> Value | None:
    """The longest value that starts here. It has no bounds if it starts as a value and cannot be read to its end.

    `point` is the decimal mark, or empty if nothing shows it. A sentence has a full stop, except in "€1.500".
    """
    if moment := moment_at(words, at):
        return moment
    is_negative = words[at] in ("minus", "negative")
    if not (found := _with_parts(words, at + is_negative, point or ".")):
        return None
    end, value = found
    is_in_doubt = value.unit in CURRENCIES and SCALES.keys().isdisjoint(words[at:end]) if point is None else not point
    if is_in_doubt and any(map(TWO_WAYS.fullmatch, (word.lstrip("-") for word in words[at:end]))):
        _, other = _with_parts(words, at + is_negative, ",") or found
        value = value._replace(low=min(value.low, other.low), high=max(value.high, other.high))
    if words[end + 1] == "zero" and words[end] in ("below", "above") and value.unit[:6] in ("", "degree"):
        is_label = not value.unit and words[at - 1] not in ("is", "was", "at", "of", "than", "to")
        is_negative, end = (is_negative, end) if is_label else (words[end] == "below", end + 2)
    if value.unit in CURRENCIES and "balance" in words and (owed := _OWED.match(" ".join(words[end : end + 3]))):
        is_negative, end = True, end + len(owed[0].split())
    return end, value._replace(low=(-value.high[0], 0), high=(-value.low[0], 0)) if is_negative else value


def with_shared_ending(low: Sequence[str], high: Sequence[str]) -> Quantity | None:
    """The start of "2 to 5 pm", "1 to 15 May 2024" or "£1 to £10 million", with the ending that it leaves out."""
    end, last = value_at([*high, *PADDING], 0) or (0, UNKNOWN)

    def start(*ending: str) -> Quantity | None:
        stop, value = value_at([*low, *ending, *PADDING], 0) or (0, UNKNOWN)
        return value if stop == len(low) + len(ending) and last.unit in (value.unit, "") else None

    for cut in range(1, end):
        is_an_ending = last.unit in DATES or SCALES.get(high[cut], 0) >= 1000
        if is_an_ending and (value := start(*high[cut:end])):
            if compare(value, "<", last):
                return value
            if last.unit == CLOCK:  # "11 to 2 pm" starts in the morning
                return start("am" if high[cut].startswith("p") else "pm")
    return None
