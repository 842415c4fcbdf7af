"""A rule book that is read once and asked many times. Nothing here imports torch."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from deduction.answers import printable
from deduction.errors import InputError
from deduction.layout import Document, read_document
from deduction.layout.document import listed
from deduction.logic import Logic, check_logic
from ima.answering.answers import Answers, strictly
from ima.data.records import read_records, records_of
from ima.support.errors import check_length
from rulebook import Answer, ClosedBook, Fault, SentenceReading
from rulebook.english import ReadBook
from rulebook.three_way import ThreeWayBook

RULEBOOK, PROVER = "rulebook", "prover"
_NO_MATCH = ("none", "nobody", "no one", "nothing")
_EXPECTED: dict[str, bool | None] = {
    **dict.fromkeys(("true", "yes", "1"), True),
    **dict.fromkeys(("false", "no", "0"), False),
    **dict.fromkeys(("none", "null", "unknown", "uncertain")),
}


def is_reader(model: Any, name: str) -> bool:
    """Whether a `model` argument names this written reader, and no checkpoint's folder of the same name."""
    return isinstance(model, str) and model == name and not Path(model, "config.json").is_file()


def checked_document(text: str) -> Document:
    check_length(text, "context")
    document = read_document(text)
    document.refuse_if_empty()
    return document


@dataclass(frozen=True, repr=False)
class Check:
    """How each sentence was read, and what is wrong. It is true if nothing is."""

    readings: list[SentenceReading]
    faults: list[Fault]
    tests: int = 0

    @property
    def ok(self) -> bool:
        return not self.faults

    @property
    def summary(self) -> str:
        counts = (len(self.readings), "sentence"), (len(self.faults), "fault")
        return ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for count, noun in counts)

    def __bool__(self) -> bool:
        return self.ok

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, **asdict(self)}

    def __repr__(self) -> str:
        failed = sum(fault.kind == "test" for fault in self.faults)
        summary = self.summary + (f", {self.tests - failed:,} of {self.tests:,} tests passed" if self.tests else "")
        numbered = enumerate(self.readings, 1)
        lines = (f"[{at}] {' '.join(read.text.split())}\n    {read.form or '(not read)'}" for at, read in numbered)
        blocks = ["\n".join(lines), "\n".join(map(str, self.faults)), summary]
        return printable("\n\n".join(filter(None, blocks)))


class RuleBook:
    """`facts` is a table: a CSV or JSON file, or a list of rows. One given to `ask` or `check` replaces the book's own.

    With `exceptions`, a rule that denies beats a rule that concludes; without, the two are a contradiction.
    The open and the classical `logic` answer "unknown" too, and have neither exceptions nor tables.
    """

    def __init__(self, text: str, facts: Any = None, *, exceptions: bool = True, logic: Logic = "closed") -> None:
        check_logic(logic)
        self.text, self.exceptions, self.logic = text, exceptions, logic
        self._own: ClosedBook | ThreeWayBook
        self._last: tuple[Any, ClosedBook] | None = None
        if logic == "closed":
            self._read = ReadBook(checked_document(text))
        if facts is not None:
            self._own = self._with(facts)
        elif logic == "closed":
            self._own = ClosedBook(self._read, None, exceptions)
        else:
            self._own = ThreeWayBook(checked_document(text), logic)

    def _with(self, facts: Any) -> ClosedBook | ThreeWayBook:
        """The last table stays loaded for as long as it is given again unchanged."""
        if facts is None:
            return self._own
        if self.logic != "closed":
            remedy = f"write them as sentences, or drop the {self.logic} logic"
            raise InputError(f"a table of facts is for the closed world; {remedy}")
        if isinstance(facts, str | os.PathLike):
            name, state = os.fspath(facts), os.stat(facts) if os.path.isfile(facts) else None
            key: Any = state and (os.path.abspath(name), state.st_ino, state.st_size, state.st_mtime_ns)
        else:
            name, rows = "the facts", records_of(facts, "facts")
            key = rows if isinstance(rows, list) else list(rows)
        last = self._last
        if last is None or key is None or last[0] != key:
            is_file = not isinstance(key, list)
            book = ClosedBook(self._read, read_records(facts) if is_file else key, self.exceptions, name)
            last = self._last = (key if is_file else list(map(_copied, key))), book
        return last[1]

    @property
    def readings(self) -> list[SentenceReading]:
        return self._own.readings()

    def ask(self, questions: str | Sequence[str], facts: Any = None, *, strict: bool = True) -> Answers:
        """An answer that a doubt could change is None, and its warnings say why. Without `strict`, it is a guess."""
        answers = map(self._with(facts).answer, listed(questions, "question"))
        return Answers(map(strictly, answers) if strict else answers)

    def verdict(self, question: str) -> Answer:
        """The best guess, for a score. An unknown statement gets no cases, which are slow to find."""
        return self._own.answer(question, evidence=False)

    def check(self, facts: Any = None, tests: Any = None) -> Check:
        """`tests` is a file or a list of rows with a `question` and its `answer`: true, false, or a list of names."""
        book = self._with(facts)
        expected = list(_expectations(tests)) if tests is not None else []
        failures = (_failure(book.answer(question), wanted) for question, wanted in expected)
        return Check(book.readings(), [*book.faults(), *filter(None, failures)], len(expected))


def _copied(row: Any) -> Any:
    if isinstance(row, Mapping):
        return {column: list(value) if isinstance(value, list) else value for column, value in row.items()}
    return row[:]


def _expectations(tests: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(tests, str | os.PathLike):
        name, rows = os.fspath(tests), list[Any](read_records(tests))
    else:
        name, rows = "the tests", list(tests.items() if isinstance(tests, Mapping) else records_of(tests, "the tests"))
    if not rows:
        raise InputError(f"{name} has no rows; give a `question` and its `answer` in each")
    for number, row in enumerate(rows, 1):
        where = f"{name}, row {number}"
        if isinstance(row, tuple | list) and len(row) == 2:
            row = {"question": row[0], "answer": row[1]}
        fields = row if isinstance(row, Mapping) else {}
        columns = [key for key in ("matches", "answer", "expected", "label") if fields.get(key, "") != ""]
        if not columns or not isinstance(row.get("question"), str):
            raise InputError(f"{where}: {row!r:.80} needs a `question` and its `answer`")
        question, wanted = row["question"], row[columns[0]]
        word, asks_for_names = str(wanted).strip().lower(), question.lower().startswith(("who", "which", "what"))
        if isinstance(wanted, list):
            yield question, sorted(map(str, wanted))
        elif isinstance(wanted, str) and asks_for_names and word in _NO_MATCH:
            yield question, []
        elif isinstance(wanted, str) and (columns[0] == "matches" or (asks_for_names and word not in _EXPECTED)):
            yield question, sorted(map(str.strip, wanted.split(";")))
        elif word in _EXPECTED:
            yield question, _EXPECTED[word]
        else:
            raise InputError(f"{where}: the answer is {wanted!r:.60}; give true, false, unknown or `matches`")


def _failure(answer: Answer, wanted: Any) -> Fault | None:
    found = sorted(answer.matches) if isinstance(wanted, list) and answer.matches is not None else answer.answer
    if found == wanted and answer.status != "unread":
        return None
    shown, meant = (str(value).lower() if isinstance(value, bool) else value for value in (found, wanted))
    return Fault("test", f'"{answer.question}" is {answer.status if found is None else shown}, and should be {meant}')
