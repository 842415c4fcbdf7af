"""What a cell holds: yes or no, an amount, or a thing. The whole column decides, since "NO" may be Norway."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from deduction.logic.quantities import UNKNOWN, exactly
from deduction.logical_form import Quantity
from rulebook.english.dates import MONTH_NAME, moment_at
from rulebook.english.lexicon import LISTS
from rulebook.english.tokens import tokens_of
from rulebook.english.values import TWO_WAYS, value_at, value_words

_CELLS = LISTS["cells"]
FLAGS = dict.fromkeys(_CELLS["yes"], True) | dict.fromkeys(_CELLS["no"], False)
_SHORT_FLAGS = dict.fromkeys(_CELLS["short_yes"], True) | dict.fromkeys(_CELLS["short_no"], False)
_BLANK, _UNKNOWN = frozenset(_CELLS["blank"]), frozenset(_CELLS["unknown"])
_UNSETTLED = frozenset((*_CELLS["unsettled"], *LISTS["lapsed"], *LISTS["refusing"]))
_FAILED = re.compile(r"=.+|#[A-Z/0]+[!?]|[?.]+")  # a formula, its error, or a mark in place of a value
_DENIES = re.compile(r"not? [a-z ]+|un[a-z]+ed")
_STARTS_AN_AMOUNT = re.compile(
    rf"[-+−–(]?(?:[A-Z]{{0,2}}[$£€¥₹])?\s?[-(]?\.?[\d¼-¾]|[A-Z]{{3}} -?\d|(?i:(?:\w+,? )?{MONTH_NAME}\.? \d)"
    rf"|(?i:\w+,? \d\w* {MONTH_NAME})"
)
_PLAIN = re.compile(r"[-+]?(?:\d{1,40}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][-+]?\d\d?)?")
_DECIMAL_COMMA = re.compile(r"\D*(?:0,\d+|\d+,(?:\d\d?|\d{4,})|\d{1,3}(?:[.\s]\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,})\D*")
_DECIMAL_POINT = re.compile(r"\D*(?:0\.\d+|[\d,]+\.(?:\d\d?|\d{4,})|[\d,]{4,}\.\d+)\D*")
_IN_BRACKETS = re.compile(r"([$£€¥₹]?)\(([$£€¥₹]?[\d.,]+)\)")  # an accountant's minus
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}\b")
_LONGEST_AMOUNT = 60  # characters


def _are_codes(texts: Iterable[str]) -> bool:
    """Among these, NO is Norway and NA is Namibia."""
    codes = {text for text in texts if text.lower() not in _BLANK or text == "NA"}
    return bool(codes - {"NO", "NA"}) and all(len(text) == 2 and text.isalpha() and text.isupper() for text in codes)


def without_blanks(texts: Counter[str]) -> Counter[str]:
    kept = ("NA",) if "NA" in texts and _are_codes(texts) else ()
    return Counter({text: count for text, count in texts.items() if text.lower() not in _BLANK or text in kept})


def is_unknown(text: str) -> bool:
    return text.lower() in _UNKNOWN or bool(_FAILED.fullmatch(text))


def is_unsettled(text: str) -> bool:
    return text.lower() in _UNSETTLED or bool(_DENIES.fullmatch(text.lower()))


def flags(texts: Counter[str], is_asked: bool) -> dict[str, bool]:
    """The texts that mean yes or no. `is_asked` says that a rule takes the column so."""
    words = {text: text.lower().rstrip("\ufe0f") for text in texts if not is_unknown(text)}
    found = {text: FLAGS[word] for text, word in words.items() if word in FLAGS}
    short = {text: _SHORT_FLAGS[word] for text, word in words.items() if word in _SHORT_FLAGS}
    if any(value and not text.isascii() for text, value in found.items()):  # beside ticks, an x is a cross
        short |= {text: False for text in short if words[text] == "x"}
    is_a_code = {*words.values()} in ({"f"}, {"t"}, {"f", "x"}, {"si"})
    if len(found) + len(short) == len(words) and not is_a_code:
        return found | short
    letters = {text: value for text, value in short.items() if words[text] in "yn"}
    is_mostly = 2 * sum(texts[text] for text in found | letters) > texts.total()
    return found | letters if is_asked or is_mostly else {} if _are_codes(texts) else found


def decimal_mark(texts: Iterable[str]) -> str:
    """What the table's numbers show, or nothing if 1.234 may be over a thousand."""
    marked = [text for text in texts if ("," in text or "." in text) and _STARTS_AN_AMOUNT.match(text)]
    has_commas, has_points = (any(map(shape.fullmatch, marked)) for shape in (_DECIMAL_COMMA, _DECIMAL_POINT))
    return "" if has_commas == has_points else "," if has_commas else "."


def unknown(text: str) -> Quantity:
    return UNKNOWN._replace(text=f'"{text}"')


def amounts(texts: Iterable[str], unit: str, scale: int, point: str) -> dict[str, Quantity]:
    """The texts that are numbers or dates. The unit and the scale are those of the column's name."""
    likely = [text for text in texts if len(text) < _LONGEST_AMOUNT and _STARTS_AN_AMOUNT.match(text)]
    dates = [found for text in likely if (found := _YEAR_LAST.match(text))]
    orders = [first for first in (True, False) if all(int(date[2 if first else 1]) <= 12 for date in dates)]
    read = {}
    for text in likely:
        if amount := _amount(text, point, orders or [True, False]):
            low, high = ((end * scale, 0) if scale > 1 else (end, 0) for end, _ in (amount.low, amount.high))
            shown = [text, f"× {scale:,}" if scale > 1 else "", "" if amount.unit else unit]
            read[text] = Quantity(low, high, amount.unit or unit, " ".join(filter(None, shown)))
    return read


def _amount(text: str, point: str, orders: list[bool]) -> Quantity | None:
    if _PLAIN.fullmatch(text) and (point == "." or not TWO_WAYS.search(text)):
        return exactly(Decimal(text))
    if found := _IN_BRACKETS.fullmatch(text):
        text = f"-{found[1]}{found[2]}"
    words = value_words(tokens := tokens_of(text.removeprefix("+")))
    end, amount = moment_at(words, 0, orders) or value_at(words, 0, point) or (0, None)
    is_whole = end == len(tokens) and text[-1] not in "-–—−?'*"  # marks that `tokens_of` drops
    return amount if is_whole else None
