"""The rule book on the page: how each sentence was read, and the warnings. All of the user's words pass `text`."""

import html
import re
from collections import defaultdict
from functools import lru_cache
from itertools import starmap

from deduction.errors import InputError
from deduction.logic import Logic
from ima.answering.rule_book import Check, RuleBook
from ima.data.records import parse_records
from ima.support.terminal import printable

MAX_CHARACTERS = 20_000
MAX_TABLE_CHARACTERS = 200_000
_CITATION = re.compile(r'sentence (\d+)(?: on line \d+)?, ".*?", ')


def text(words: str) -> str:
    return html.escape(printable(words))


def sentence_case(message: str) -> str:
    """A library message as a sentence. A first word such as a path keeps its spelling."""
    opening = message[0].upper() if message.split()[0].isalpha() else message[0]
    return opening + message[1:] + ("" if message.endswith((".", "?", '."')) else ".")


def notice(message: str) -> str:
    return f'<p class="notice">{text(sentence_case(message))}</p>'


class Warnings:
    """Numbers the page's warnings, so that each is written out once and referred to after that."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def show(self, message: str, shortened: str = "", in_full: bool = False) -> str:
        key = message.casefold().rstrip(".")  # `ask` and `prove` punctuate differently
        if number := self._numbers.get(key):
            if in_full:
                return notice(message)
            return f'<p class="see-warning">See <a href="#warning-{number}">warning {number}</a>.</p>'
        number = self._numbers[key] = len(self._numbers) + 1
        words = text(sentence_case(shortened or message))
        return f'<p class="warning" id="warning-{number}"><b>Warning {number}.</b> {words}</p>'


@lru_cache(maxsize=4)  # the page reads as the user types, and asks of the same text later
def read_book(theory: str, table: str, logic: Logic) -> tuple[RuleBook, Check]:
    for name, given, limit in (("rule book", theory, MAX_CHARACTERS), ("table", table, MAX_TABLE_CHARACTERS)):
        if (size := len(given)) > limit:
            raise InputError(f"the {name} has {size:,} characters, over the demo's limit of {limit:,}; use ima ask")
    is_json = table.lstrip().startswith(("[", "{"))
    rows = parse_records(table.encode(errors="replace"), "the table", is_json) if table.strip() else None
    book = RuleBook(theory, rows, logic=logic)
    return book, book.check()


def readings_html(theory: str, table: str = "", logic: Logic = "closed") -> str:
    if not theory.strip():
        return "<p>Write or paste some facts and rules, and their readings appear here.</p>"
    try:
        return readings_list(read_book(theory, table, logic)[1], Warnings())
    except InputError as error:
        return notice(str(error))


def readings_list(check: Check, warnings: Warnings) -> str:
    """A fault stands under the sentence that it cites, and otherwise at the end."""
    faults: defaultdict[int, dict[str, str]] = defaultdict(dict)  # each message with its form under its sentence
    for fault in check.faults:
        cited = _CITATION.match(fault.message)
        faults[int(cited[1]) if cited else 0][fault.message] = f"it {fault.message[cited.end() :]}" if cited else ""
    items = ""
    for number, reading in enumerate(check.readings, 1):
        if reading.warning and not faults[number]:
            faults[number][f"sentence {number} {reading.warning}"] = f"it {reading.warning}"
        form = f'<p class="form">{text(reading.form)}</p>' if reading.form else '<p class="form unread">not read</p>'
        items += f"<li><p>{text(reading.text)}</p>{form}{''.join(starmap(warnings.show, faults[number].items()))}</li>"
    return f'<p class="summary">{check.summary}</p><ol>{items}</ol>{"".join(map(warnings.show, faults[0]))}'
