"""Values with what they count, and the words that compare them."""

import re
from decimal import Decimal
from functools import cached_property
from typing import Any

from deduction.logic.quantities import CLOCK, DATES, DAY, UNKNOWN, exactly, within
from deduction.logical_form import Quantity
from rulebook.english.grammar.chart import Chart, Parses, Unreadable, rule
from rulebook.english.lexicon import COST, LISTS, cost_if
from rulebook.english.syntax import Amount, head_of, singular
from rulebook.english.units import CURRENCIES, Unit, as_age, unit_named
from rulebook.english.values import Value, value_at, value_words, with_shared_ending

MEASURES = {word: measure for word, (measure,) in LISTS["measures"].items()}
_TIMES = {"once": 1, "twice": 2}
_ORDERS = {tuple(phrase.split()): order for order, phrases in LISTS["comparisons"].items() for phrase in phrases}
_ORDERS |= {(word, "than"): order for word, (order, _) in LISTS["comparatives"].items()}
_OPENS_ORDER = {phrase[0] for phrase in _ORDERS}
_CLOSES_ORDER = {"between", *(phrase[-1] for phrase in _ORDERS)}
_OPEN_ENDS = {word: order for order, words in LISTS["open_ends"].items() for word in words}
_OPPOSITE = {">": "<=", "<": ">=", ">=": "<", "<=": ">", "=": "!="}
SPANS = ("year", "month", "week", "day", "hour", "minute", "second")
_RATES = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month", "yearly": "year", "annually": "year"}
_VAGUE = re.compile(r"(?:^| )((?:about|around|approx\w*|roughly|nearly|almost|circa|~|(?:half|quarter) (?:past|to)) )$")
_BETWEEN_VALUES = ("plus", "minus", "less", "times", "x", "×", "+", "÷", "/", "±")
_ARITHMETIC = re.compile(
    r"\b(?:plus|minus|(?:divided|multiplied) by|added to|add up to|sum of|difference between)\b| [×÷] "
    r"|\band (?:\S+ ){1,3}(?<!the )(?<!its )(?<!their )(?<!a )(?:total|together|combined)"
    r"(?= (?:more|less|at|over|under|is|are|exceed|do)\b)"
    r"|(?:(?<=\bis )|(?<=\bare ))0 (?:\w+ )?(?:more|less|\w+er) than"
)
_COMPARES = re.compile(r"\b(?:than|exceeds?|least|most|over|under|above|below|within|equals?)\b|\b(?:is|are) \W*\d")
_CLAUSE_ENDS = re.compile(r" (?:if|when|unless|who|whose|;) ")


def is_moment(amount: Amount) -> bool:
    return any(isinstance(value, Quantity) and _is_moment(value) for _, value in amount.tests)


def _is_moment(value: Quantity) -> bool:
    return value.unit in DATES or (not value.unit and bool(re.fullmatch(r"(?:19|20)\d\d", value.text)))


class Amounts(Chart):
    nominal: Any
    noun: Any

    @cached_property
    def _plain(self) -> list[str]:
        return value_words(self.tokens)

    @cached_property
    def _values(self) -> dict[int, Value]:
        """By where they start. None starts inside another, unless that one's number may be a label, as in "bolt 5"."""
        values, inside = {}, 0
        for at in range(self.size):
            if at >= inside and (found := value_at(self._plain, at)):
                end, value = found
                text = re.sub(r"^([^\w\s]) | (?=[%°]|k\b)", r"\1", self.text(at, end))
                values[at] = end, value._replace(text=text)
                follows_noun = at and (self.open[at - 1] or self.tokens[at - 1].is_name)
                inside = at if follows_noun and self.words[at].isdigit() and value.unit not in DATES else end
        return values

    def refuse_unread_values(self) -> None:
        """A sentence is not read with a part of a value, an estimate or a sum in the place of the whole."""
        texts = [token.text.lower() for token in self.tokens]
        for at, (end, value) in self._values.items():
            if value.low == UNKNOWN.low:
                raise Unreadable(f'"{value.text}" could not be read as one number, date or time')
            if self.words[at] in ("a", "an") and not _VAGUE.search(f"{self.words[at - 1]} "):
                continue
            if vague := _VAGUE.search(" ".join([*texts[max(at - 2, 0) : at], ""])):
                raise Unreadable(f'"{vague[1]}{value.text}" is no exact value')
            if end + 1 in self._values and texts[end] in _BETWEEN_VALUES and texts[end + 1] not in ("a", "an"):
                raise Unreadable(f'"{self.text(at, self._values[end + 1][0])}" is arithmetic, which is not worked out')
            if value.unit and texts[end : end + 1] in (["plus"], ["minus"]):
                raise Unreadable(f'"{self.text(at, end + 1)}" starts a sum, which is not worked out')
        shown = ("0" if at in self._values else text for at, text in enumerate(texts) if not self.tokens[at].is_name)
        for clause in _CLAUSE_ENDS.split(" ".join(shown)):
            if (found := _ARITHMETIC.search(clause)) and _COMPARES.search(clause):
                raise Unreadable(f'"{found[0].strip(" 0")}" is arithmetic, which is not worked out')

    @rule
    def quantity(self, at: int) -> Parses:
        if at in self._values:
            end, value = self._values[at]
            is_label = self.tokens[at].is_exact and end == at + 1 and self.words[at - 1] not in _CLOSES_ORDER
            is_article = self.words[at] in ("a", "an") and end == at + 2
            is_long = value.unit in DATES or end > at + 2 or self.words[at] in ("minus", "negative", "half")
            yield cost_if(label_as_number=is_label, article_as_one=is_article, long_value=is_long), end, value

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
            if order and not value.unit and (unit := unit_named(self._plain[end])):
                value, end = value._replace(unit=unit, text=f"{value.text} {self._plain[end]}"), end + 1
            ways = [(cost, end, "", measure)]
            if self.says(end, "of", "age") or (self.words[end] in MEASURES and value.unit):
                ways = [
                    (
                        cost + COST.named_measure,
                        end + 1 + (self.words[end] == "of"),
                        "",
                        MEASURES.get(self.words[end], "age"),
                    )
                ]
            elif self.words[end] == "in" and self.words[end + 1] in MEASURES.values():
                ways = [(cost, end + 2, "", self.words[end + 1])]
            elif self.words[end] == "ago" and value.unit:
                ways = [(cost + COST.ago, end + 1, "ago", "")]
            elif value.unit not in DATES:
                start = self.past(end, "of", "'s") if value.unit else end
                for extra, stop, words in self.nominal(start):
                    extra += COST.noun_after_unit * (bool(value.unit) and start == end)
                    ways.append((cost + extra, stop, " ".join(singular(words)), ""))
            for total, stop, noun, measured in ways:
                own, rate = value, self._plain[stop + 1]
                if noun and not value.unit:  # so that 4 sacks are never taken for 4 kg
                    own = value._replace(unit=Unit(noun.split()[head_of(tuple(noun.split()))]))
                elif measured == "age" or {"age", "aged"} & {*self.words[max(at - 5, 0) : at]}:
                    own = value._replace(unit=as_age(value.unit))
                if self.words[stop] == "per" or (self.words[stop] in ("a", "an", "each", "/") and unit_named(rate)):
                    unit = Unit(f"{own.unit}/{unit_named(rate) or rate}")
                    own, stop = value._replace(unit=unit, text=f"{value.text} per {rate}"), stop + 2
                elif self.words[stop] in _RATES and value.unit in CURRENCIES and not noun:
                    unit = Unit(f"{value.unit}/{_RATES[self.words[stop]]}")
                    own, stop = value._replace(unit=unit, text=self.text(at, stop + 1)), stop + 1
                late = "" if order else self._open_end(stop)
                measured = measured or (self._measure(stop + 1, value) if late and not noun else "")
                amount = Amount(((order or late or "=", own),), noun, measured, is_count=bool(noun and not value.unit))
                yield total, stop + 2 * bool(late), amount

    @rule
    def _test(self, at: int) -> Parses:
        yield from self._counted(at)
        if self.words[at] in _TIMES:
            yield 0.0, at + 1, Amount((("=", exactly(Decimal(_TIMES[self.words[at]]), "", self.words[at])),), "time")
            if self.words[at + 1] in ("a", "per", "each") and (rate := unit_named(self.words[at + 2])):
                value = exactly(Decimal(_TIMES[self.words[at]]), Unit(f"/{rate}"), self.words[at])
                yield COST.times_a_span, at + 3, Amount((("=", value),), "time")
        for _, start, (order, measure) in self.order(at):
            for cost, end, amount in self._test(start) if self.words[start] in _TIMES else self._counted(start):
                (own, value), *_ = amount.tests
                if own == "=":
                    by_unit = self._measure(start - 2, value)
                    cost += COST.after_a_count * (self.words[at] == "after" and bool(amount.noun))
                    said = amount._replace(tests=((order, value),), is_exact=order == "=")
                    yield cost + COST.comparison, end, said._replace(measure=amount.measure or by_unit)
            for cost, end, other in self.noun(start) if self.words[at] != "only" else ():
                is_other = self.words[start - 1] == "than" and other.det in ("that", "the", "pronoun") and not measure
                if other.owner is not None or is_other:  # "more than their limit"
                    cost += cost_if(bare_comparison=self.words[start - 1] not in ("than", "least", "most", "as"))
                    yield cost, end, Amount(((order, other),), "", measure)
        if self.words[at] == "by":
            for cost, end, amount in self._counted(at + 1):
                if is_moment(amount):
                    yield cost + COST.comparison, end, amount._replace(tests=(("<=", amount.tests[0][1]),))
        if self.words[at] in ("within", "in", "during") and self.words[at + 1] == "the":
            yield from self._recent(at + 2)
        start = self.past(at, "between", "from")
        start += 3 * self.says(start, "the", "ages", "of")
        lows = self._counted(start)
        if self._plain[start] in LISTS["months"] and not lows:  # "between March and May 2026"
            month = with_shared_ending(self._plain[start : start + 1], self._plain[start + 2 :])
            lows = [(COST.month_range, start + 1, Amount((("=", month),)))] if month else []
        for cost, middle, low in lows:
            if self.words[middle] in (("and",) if self.words[at] == "between" else ("to", "until", "through")):
                first = low.tests[0][1]
                if whole := with_shared_ending(self._plain[start:middle], self._plain[middle + 1 :]):
                    first = whole._replace(text=self.text(start, middle))
                for extra, end, high in self._counted(middle + 1):
                    bounds = (
                        low._replace(tests=((">=", first),)),
                        high._replace(tests=(("<=", high.tests[0][1]),)),
                    )
                    yield cost + extra + COST.range, end, _both(*bounds)

    def _recent(self, at: int) -> Parses:
        """ "Within the last 30 days" is "at most 30 days ago"."""
        if self.words[at] in ("last", "past", "previous", "preceding"):
            word = self.words[at + 1]
            end, span = self._values.get(at + 1) or (at + 2, exactly(Decimal(1), unit_named(word), f"a {word}"))
            if span.unit.rpartition(" ")[2] in SPANS:
                yield COST.recent_span, end, Amount((("<=", span),), "ago")

    @rule
    def amount(self, at: int) -> Parses:
        for cost, end, first in self._test(at):
            yield cost, end, first
            start = self.past(end, ",")
            if self.words[start] in ("and", "but", "or") and first.is_bound:
                for extra, stop, second in self._test(start + 1):
                    names = ((first.noun, second.noun), (first.measure, second.measure))
                    if second.is_bound and all(not name or other in ("", name) for name, other in names):
                        both = _both(first, second)
                        both = both._replace(either=both.either or self.words[start] == "or")
                        yield cost + extra + COST.two_bounds, stop, both


def _both(first: Amount, second: Amount) -> Amount:
    """ "Between 3 and 5 kg" names its unit once."""
    tests = first.tests + second.tests
    unit = next((value.unit for _, value in tests if isinstance(value, Quantity) and value.unit), "")
    shared = tuple(
        (order, value._replace(unit=value.unit or unit) if isinstance(value, Quantity) and unit not in DATES else value)
        for order, value in tests
    )
    # No one value is "under 25 and over 70", or "from 10 pm to 6 am": each end is enough.
    bounds = within(one for one in shared if isinstance(one[1], Quantity) and one[1].unit == unit)
    is_apart = bounds.low > bounds.high and (unit in (CLOCK, DAY) or (tests[0][0], tests[1][0]) != (">=", "<="))
    return Amount(
        shared, first.noun or second.noun, first.measure or second.measure, is_apart, first.is_count or second.is_count
    )
