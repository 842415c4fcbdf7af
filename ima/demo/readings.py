"""The rule book on the page: how each sentence was read, with the faults that `ima check` finds."""

import re
from collections import defaultdict
from functools import lru_cache

from deduction.errors import InputError
from deduction.logic import Logic
from ima.answering.rule_book import Check, RuleBook
from ima.data.records import parse_records
from ima.demo.markup import Warnings, notice, text

MAX_CHARACTERS = 20_000
MAX_TABLE_CHARACTERS = 200_000
_CITATION = re.compile(r'sentence (\d+)(?: on line \d+)?, ".*?", ')


@lru_cache(maxsize=4)  # the page reads as the user types, and asks of the same text later
def read_book(theory: str, table: str, logic: Logic) -> tuple[RuleBook, Check]:
    for name, own, limit in (("rule book", theory, MAX_CHARACTERS), ("table", table, MAX_TABLE_CHARACTERS)):
        if len(own) > limit:
            raise InputError(f"the {name} has {len(own):,} characters, over the demo's limit of {limit:,}; use ima ask")
    rows = (
        parse_records(table.encode(errors="replace"), "the table", table.lstrip()[0] in "[{") if table.strip() else None
    )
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
    faults: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for fault in check.faults:
        cited = _CITATION.match(fault.message)
        faults[int(cited[1]) if cited else 0].append(
            (fault.message, f"it {fault.message[cited.end() :]}" if cited else "")
        )
    items = []
    for number, one in enumerate(check.readings, 1):
        own = faults[number] or [(f"sentence {number} {one.warning}", f"it {one.warning}")] * bool(one.warning)
        form = f'<p class="form">{text(one.form)}</p>' if one.form else '<p class="form unread">not read</p>'
        items.append(f"<li><p>{text(one.text)}</p>{form}{''.join(warnings.show(*pair) for pair in own)}</li>")
    others = "".join(warnings.show(*pair) for pair in faults[0])
    return f'<p class="summary">{check.summary}</p><ol>{"".join(items)}</ol>{others}'
