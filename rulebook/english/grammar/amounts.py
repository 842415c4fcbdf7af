"""Numbers with their units, dates and times, and the words that compare them."""

import re
from datetime import date
from decimal import Decimal
from typing import Any

from deduction.logic.quantities import CLOCK, DATE, DATES, DAY, MONTH, STAMP, exactly, within
from deduction.logical_form import Quantity
from rulebook.english.grammar.chart import Chart, Parses, rule
from rulebook.english.lexicon import LISTS
from rulebook.english.syntax import Amount, singular
from rulebook.english.tokens import UNITS

MEASURES = {word: measure for word, (measure,) in LISTS["measures"].items()}
_NUMBERS = {word: value for value, word in enumerate(LISTS["numbers"])} | {
    f"{ten} {word}".removesuffix(" zero"): 10 * tens + value
    for tens, ten in enumerate(LISTS["tens"], 2)
    for value, word in enumerate(LISTS["numbers"][:10])
}
_TIMES = {"once": 1, "twice": 2}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "k": 1000, "dozen": 12}
_MONTHS = {name[:size]: month for month, name in enumerate(LISTS["months"], 1) for size in (3, 9)}
_ORDERS = {tuple(phrase.split()): order for order, phrases in LISTS["comparisons"].items() for phrase in phrases}
_ORDERS |= {(word, "than"): order for word, (order, _) in LISTS["comparatives"].items()}
_OPENS_ORDER = {phrase[0] for phrase in _ORDERS}
_CLOSES_ORDER = {"between", *(phrase[-1] for phrase in _ORDERS)}
_OPEN_ENDS = {word: order for order, words in LISTS["open_ends"].items() for word in words}
_OPPOSITE = {">": "<=", "<": ">=", ">=": "<", "<=": ">", "=": "!="}
_NUMBER = re.compile(r"(-?\d[\d,]{0,40}(?:\.\d{1,40})?)(k?)")
SPANS = ("year", "month", "week", "day", "hour", "minute", "second")
_PARTS = {"hour": ("minute", 60), "minute": ("second", 60), "year": ("month", 12), "ft": ("inch", 12), "lb": ("oz", 16)}
_RATES = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month", "yearly": "year", "annually": "year"}
_CURRENCIES = {"$", "£", "€", "¥", "₹", "chf"}


def is_moment(amount: Amount) -> bool:
    return any(isinstance(value, Quantity) and _is_moment(value) for _, value in amount.tests)


def _is_moment(value: Quantity) -> bool:
    return value.unit in (*DATES, CLOCK) or (not value.unit and bool(re.fullmatch(r"(?:19|20)\d\d", value.text)))


class Amounts(Chart):
    nominal: Any
    noun: Any

    def _word(self, at: int) -> str:
        return self.tokens[at].word if at < self.size else ""

    def _date(self, at: int) -> Parses:
        words = [self._word(place) for place in range(at, at + 5)]
        text = " ".join(words)
        day, month = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", "(?P<month>[a-z]{3,9})"
        for pattern in (
            r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
            r"(?P<day>1[3-9]|[23]\d)/(?P<month>\d\d?)/(?P<year>\d{4})",  # 03/04/2024 could be either, and is no date
            r"(?P<month>\d\d?)/(?P<day>1[3-9]|[23]\d)/(?P<year>\d{4})",
            rf"(?:the )?{day} (?:of )?{month}(?: (?P<year>\d{{4}}))?",
            rf"{month} {day}(?:(?: ,)? (?P<year>\d{{4}}))?",
            rf"{month} (?P<year>\d{{4}})",
        ):
            if (found := re.match(pattern + "(?= |$)", text)) and (name := found["month"]):
                parts = found.groupdict()
                if name == "may" and not parts["year"] and "may" in self.words[at : at + 5]:  # "over 21 may drive"
                    continue
                number = int(name) if name.isdigit() else _MONTHS.get(name, 0)
                year, days = int(parts["year"] or 0), int(parts.get("day") or 0)
                try:
                    date(year or 2000, number, days or 1)
                except ValueError:
                    continue
                end, value = at + found[0].count(" ") + 1, year * 10_000 + number * 100 + days
                unit = MONTH if not days else DATE if year else DAY
                yield -0.5, end, exactly(Decimal(value if days else value // 100), unit, self.text(at, end))
        clock = re.match(r"(\d\d?)(?:[:.](\d\d))? ([ap])\.?m\b|(\d\d?):(\d\d)(?= )|noon|midday", text)
        if clock:
            hours = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[1] else int(clock[4] or 12)
            end = at + 1 + bool(clock[1])
            yield -0.5, end, exactly(Decimal(60 * hours + int(clock[2] or clock[5] or 0)), CLOCK, self.text(at, end))

    def _stamps(self, at: int, moments: list[Any]) -> Parses:
        """ "5 pm on 1 March 2024", or the other way round."""
        for _, middle, first in moments:
            for _, end, second in self._date(middle + 1) if self.words[middle] in ("on", "at") else ():
                day, time = (first, second) if first.unit == DATE else (second, first)
                if (day.unit, time.unit) == (DATE, CLOCK):
                    yield -2.0, end, exactly(day.low[0] * 10**4 + time.low[0], STAMP, self.text(at, end))

    @rule
    def quantity(self, at: int) -> Parses:
        word, following = self._word(at), self._word(at + 1)
        if self.tokens[at].is_exact and not self.tokens[at].text[:1].isdigit():
            return
        if word[:1].isdigit() or following[:1].isdigit() or word in ("noon", "midday"):
            yield from (dates := list(self._date(at)))
            yield from self._stamps(at, dates)
            if dates and word[:1].isdigit():  # the "1" of "1 July" is no number
                return
        if word in ("minus", "negative"):
            for cost, end, own in self.quantity(at + 1):
                yield cost - 0.5, end, exactly(-own.low[0], own.unit, self.text(at, end))
        unit = UNITS[word] if UNITS.get(word) in _CURRENCIES else ""
        end = at + bool(unit)
        if found := _NUMBER.fullmatch(self._word(end)):
            value = Decimal(found[1].replace(",", "")) * _SCALES.get(found[2], 1)
        elif self.words[end] in _NUMBERS:
            value = Decimal(_NUMBERS[self.words[end]])
        elif word in ("a", "an") and (
            following in _SCALES or UNITS.get(following) in ("year", "month", "week", "hour", "mile", "km", "kg", "m")
        ):
            value = Decimal(1)
        else:
            return
        end += 1
        while self.words[end] in _SCALES or (unit and self.words[end] == "m"):
            value, end = value * _SCALES.get(self.words[end], 10**6), end + 1
            is_range = self.words[at - 1] == "between" and "and" not in self.words[end + 1 :]
            rest = self.past(end, "and")
            for _, stop, more in self.quantity(rest) if self.words[rest] in _NUMBERS and not is_range else ():
                if more.low[0] < _SCALES.get(self.words[end - 1], 0) and not unit:  # "two hundred and fifty"
                    yield 0.0, stop, exactly(value + more.low[0], more.unit, self.text(at, stop))
                    return
        if self.says(end, "and", "a", "half"):
            value, end = value + Decimal("0.5"), end + 3
        if not unit and (self.says(end, "per", "cent") or self._word(end) in UNITS):
            unit, end = ("%", end + 2) if self.words[end] == "per" else (UNITS[self._word(end)], end + 1)
            if (
                unit == "degree"
                and (scale := UNITS.get(self._word(end), UNITS.get("°" + self._word(end), "")))[:1] == "°"
            ):
                unit, end = scale, end + 1
        elif "/" in self.words[end][1:] and not unit:
            unit, end = self.words[end], end + 1
        elif self.words[end] in ("square", "cubic", "working", "business") and self._word(end + 1) in UNITS:
            unit, end = f"{self.words[end]} {UNITS[self._word(end + 1)]}", end + 2
        if (part := _PARTS.get(unit)) and self.words[at - 1] != "between":  # "4 ft 6 in", "6 hours and 30 minutes"
            for _, stop, more in self.quantity(self.past(end, "and")):
                is_inch = unit == "ft" and not more.unit
                if (more.unit == part[0] or is_inch) and 0 <= more.low[0] < part[1]:
                    value, end = value + more.low[0] / part[1], self.past(stop, "in") if is_inch else stop
                    break
        text = self.text(at, end)
        text = text.replace(" ", "", 1) if not word.isalnum() and not word[-1].isdigit() else text.replace(" %", "%")
        is_label = self.tokens[at].is_exact and end == at + 1 and self.words[at - 1] not in _CLOSES_ORDER
        yield 1.5 * is_label + 1.0 * (word in ("a", "an")), end, exactly(value, unit, text)

    @rule
    def order(self, at: int) -> Parses:
        """The order, and the measure that "older than" names."""
        start = self.past(at, "no", "not")
        for size in range(1, 6) if self.words[start] in _OPENS_ORDER else ():
            if order := _ORDERS.get(tuple(self.words[start : start + size])):
                measure = LISTS["comparatives"].get(self.words[start], ("", ""))[1]
                yield 0.0, start + size, (_OPPOSITE[order] if start > at else order, measure)

    def _open_end(self, at: int) -> str:
        is_comparison = self.words[at + 2] == "than" or (
            self.words[at + 2] not in ("a", "an") and self.quantity(at + 2)
        )
        return "" if self.words[at] not in ("or", "and") or is_comparison else _OPEN_ENDS.get(self.words[at + 1], "")

    def _measure(self, at: int, value: Quantity) -> str:
        """What the comparative at this place measures. "Longer" is of time too."""
        measure = LISTS["comparatives"].get(self.words[at], ("", ""))[1]
        return "" if measure != "age" and value.unit in SPANS else str(measure)

    @rule
    def _counted(self, at: int) -> Parses:
        """One quantity and what it is of: "3 or more years of service"."""
        of_age = 3 * self.says(at, "the", "age", "of") or int(self.says(at, "age"))
        for cost, end, value in self.quantity(at + of_age):
            order, measure = self._open_end(end), "age" if of_age else ""
            measure = measure or (self._measure(end + 1, value) if order else "")
            end += 2 * bool(order)
            if self.words[end] == "+":
                order, end = ">=", end + 1
            if order and not value.unit and self._word(end) in UNITS:
                value, end = value._replace(unit=UNITS[self._word(end)]), end + 1
                value = value._replace(text=f"{value.text} {self._word(end - 1)}")
            ways = [(cost, end, "", measure)]
            if self.says(end, "of", "age") or (self.words[end] in MEASURES and value.unit):
                ways = [(cost - 0.3, end + 1 + (self.words[end] == "of"), "", MEASURES.get(self.words[end], "age"))]
            elif self.words[end] == "in" and self.words[end + 1] in MEASURES.values():
                ways = [(cost, end + 2, "", self.words[end + 1])]
            elif value.unit not in DATES:
                start = self.past(end, "of", "'s") if value.unit else end
                for extra, stop, words in self.nominal(start):
                    extra += 1.0 * (bool(value.unit) and start == end)
                    ways.append((cost + extra, stop, " ".join(singular(words)), ""))
            for total, stop, noun, measured in ways:
                own, rate = value, self._word(stop + 1)
                if self.words[stop] in ("per", "a", "an", "each", "/") and (rate in UNITS or self.words[stop] == "per"):
                    own = value._replace(unit=f"{value.unit}/{UNITS.get(rate, rate)}", text=f"{value.text} per {rate}")
                    stop += 2
                elif self.words[stop] in _RATES and value.unit in _CURRENCIES and not noun:
                    own = value._replace(unit=f"{value.unit}/{_RATES[self.words[stop]]}", text=self.text(at, stop + 1))
                    stop += 1
                late = "" if order else self._open_end(stop)
                measured = measured or (self._measure(stop + 1, value) if late and not noun else "")
                yield (
                    total,
                    stop + 2 * bool(late),
                    Amount(((order or late or "=", own),), noun, measured, False, bool(noun and not value.unit)),
                )

    @rule
    def _test(self, at: int) -> Parses:
        yield from self._counted(at)
        if self.words[at] in _TIMES:
            yield 0.0, at + 1, Amount((("=", exactly(Decimal(_TIMES[self.words[at]]), "", self.words[at])),), "time")
            if self.words[at + 1] in ("a", "per", "each") and self.words[at + 2] in UNITS:
                value = exactly(Decimal(_TIMES[self.words[at]]), f"/{UNITS[self.words[at + 2]]}", self.words[at])
                yield -0.5, at + 3, Amount((("=", value),), "time")
        for _, start, (order, measure) in self.order(at):
            for cost, end, amount in self._test(start) if self.words[start] in _TIMES else self._counted(start):
                (own, value), *_ = amount.tests
                if own == "=":
                    by_unit = self._measure(start - 2, value)
                    cost += 2.5 * (self.words[at] == "after" and bool(amount.noun) and self.has_discourse)
                    said = amount._replace(tests=((order, value),), is_exact=order == "=")
                    yield cost - 0.2, end, said._replace(measure=amount.measure or by_unit)
            for cost, end, other in self.noun(start) if self.words[at] != "only" else ():
                is_other = self.words[start - 1] == "than" and other.det in ("that", "the", "pronoun") and not measure
                if other.owner is not None or (is_other and self.has_discourse):  # "more than their limit"
                    yield (
                        cost + (0.0 if self.words[start - 1] in ("than", "least", "most", "as") else 0.7),
                        end,
                        Amount(((order, other),), "", measure),
                    )
        if self.words[at] == "by":
            for cost, end, amount in self._counted(at + 1):
                if is_moment(amount):
                    yield cost - 0.2, end, amount._replace(tests=(("<=", amount.tests[0][1]),))
        start = self.past(at, "between", "from")
        start += 3 * self.says(start, "the", "ages", "of")
        for cost, middle, low in self._counted(start):
            if self.words[middle] == ("and" if self.words[at] == "between" else "to"):
                for extra, end, high in self._counted(middle + 1):
                    bounds = (
                        low._replace(tests=((">=", low.tests[0][1]),)),
                        high._replace(tests=(("<=", high.tests[0][1]),)),
                    )
                    yield cost + extra - 0.5, end, _both(*bounds)

    @rule
    def amount(self, at: int) -> Parses:
        for cost, end, first in self._test(at):
            yield cost, end, first
            start = self.past(end, ",")
            if self.words[start] in ("and", "but", "or") and first.tests[0][0] != "=":
                for extra, stop, second in self._test(start + 1):
                    is_alike = all(
                        not one or other in ("", one) for one, other in zip(first[1:3], second[1:3], strict=True)
                    )
                    if second.tests[0][0] != "=" and is_alike:
                        both = _both(first, second)
                        yield cost + extra - 0.2, stop, both._replace(either=both.either or self.words[start] == "or")


def _both(first: Amount, second: Amount) -> Amount:
    """ "Between 3 and 5 kg" names its unit once."""
    tests = first.tests + second.tests
    unit = next((value.unit for _, value in tests if isinstance(value, Quantity) and value.unit), "")
    shared = tuple(
        (order, value._replace(unit=value.unit or unit) if isinstance(value, Quantity) else value)
        for order, value in tests
    )
    # No one value is "under 25 and over 70", or "from 10 pm to 6 am": each end is enough.
    bounds = within(one for one in shared if isinstance(one[1], Quantity) and one[1].unit == unit)
    is_apart = bounds.low > bounds.high and (unit in (CLOCK, DAY) or (tests[0][0], tests[1][0]) != (">=", "<="))
    return Amount(
        shared, first.noun or second.noun, first.measure or second.measure, is_apart, first.is_count or second.is_count
    )
