"""A table's facts, indexed for the solver under verbs of their own, and the rules that say what those mean."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from deduction.errors import InputError
from deduction.logic.atoms import MENTIONED, NAMED, NUMBER, atoms_in, claim
from deduction.logic.clauses import Index, Row
from deduction.logic.quantities import DATE
from deduction.logical_form import Quantity
from rulebook.definitions import X, Y
from rulebook.english import ReadBook
from rulebook.english.lexicon import stem
from rulebook.english.tokens import UNITS, name_key
from rulebook.tables import columns, values
from rulebook.tables.rows import Cell, Rows

_MOST_WORDS_A_COLUMN = 50  # values such as "gold" that are read as words too, beside those that the rules use
_WORDS = re.compile(r"[A-Za-z]+(?:[ _-][A-Za-z]+){0,4}\.?")


class _Column(NamedTuple):
    """Its distinct texts by what they are. A text may be two things: 1 is a number, and may be yes or somebody."""

    name: str
    words: str
    cells: Sequence[Cell]
    flags: Mapping[str, bool]
    amounts: Mapping[str, Quantity]
    things: Sequence[str]


class _Identifiers(dict[str, str]):
    """The term for each. "Claim C-7" is C-7 too, if the table says that it is a claim."""

    def __init__(self, kinds: Container[tuple[str, str]]) -> None:
        self._kinds = kinds

    def __contains__(self, text: Any) -> bool:
        return super().__contains__(text) or _labelled(text) in self._kinds

    def __missing__(self, text: str) -> str:
        return self[_labelled(text)[1]]


def _labelled(text: str) -> tuple[str, str]:
    kind, _, label = text.rpartition(" ")
    return kind.lower(), label


def _key(text: str) -> str:
    return name_key(text) if " " not in text else " ".join(map(name_key, text.split())).removeprefix("the ")


class Table:
    def __init__(
        self, rows: Iterable[Any], book: ReadBook, spellings: Mapping[str, str], name: str = "the facts"
    ) -> None:
        """`spellings` has the names of the book, each under its term."""
        self.name = name
        self.rows = Index()
        self.readings: list[columns.Meaning] = []
        self.unread: list[str] = []
        self._numbers: dict[Row, int] = {}
        self._labels: dict[str, str] = {}  # how to cite each verb
        self._book, self._given = book, Rows(rows, name)
        forms = [form for one in book.statements for form in one.forms]
        self._verbs = {atom.verb for form in forms for atom in atoms_in(*form.conditions, *form.conclusions)}
        self._stems = {stem(word) for one in book.statements for word in re.findall("[a-z]+", one.text.lower())}

        self._refuse_properties_as_names()
        given = self._given.columns
        decimal_commas = values.has_decimal_commas({text for cells in given.values() for _, _, text in cells})
        typed = [self._typed(*column, decimal_commas) for column in given.items()]
        named = (cell for column in typed if column.words in columns.KINDS for cell in column.cells)
        kinds = {(kind.lower(), subject) for _, subject, kind in named if not subject.isalpha() or not subject[1:]}
        self._terms, self.spellings = self._named([one for column in typed for one in column.things], spellings, kinds)
        self.identifiers = _Identifiers(kinds)  # for reading questions, in which a value such as "gold" is a word
        self.identifiers.update(
            (text, term)
            for text, term in self._terms.items()
            if text in self._given.subjects or not (text.islower() and _WORDS.fullmatch(text))
        )
        for term in self.spellings:
            self.rows.add(row := (MENTIONED, term), row)
            self.rows.add(row := (NAMED, term), row)
        for column in typed:
            self._add(column)
        del self._given

    def cite(self, row: Row) -> tuple[str, int]:
        """The fact as the table has it, and the number of its row."""
        subject, *rest = (term.text if isinstance(term, Quantity) else self.spellings[term] for term in row[1:])
        return ", ".join([subject, self._labels[row[0]], *rest]), self._numbers[row]

    def _refuse_properties_as_names(self) -> None:
        """A first column stands in for a missing `id`, unless it describes its rows and does not name them."""
        for name in self._given.stand_ins:
            words, unit = columns.words_and_unit(name)
            is_flag = {text.lower() for text in self._given.subjects} <= values.FLAGS.keys()
            is_measure = unit or (words and self._is_used(words, columns.NUMBER))
            if is_flag or is_measure or words in ("type", "kind", "status", "state") or self._groups_rows():
                raise InputError(
                    f"{self.name}: no column is called `id` or `name`, and the first, {name!r:.60}, is a property; "
                    "add a column `id`"
                )

    def _groups_rows(self) -> bool:
        """Whether the subjects repeat, as departments do, and another column has a name for each row."""
        given = self._given
        size = max((cells[-1][0] for name, cells in given.columns.items() if name in given.properties), default=0)
        own = (given.columns.get(name, ()) for name in given.properties)
        has_names = any(len({text for _, _, text in cells if text[0].isalpha()}) == size for cells in own)
        return len(given.subjects) < size and len(given.properties) > 1 and has_names

    def _typed(self, name: str, cells: Sequence[Cell], decimal_commas: bool) -> _Column:
        words, unit = columns.words_and_unit(name)
        first, _, measure = words.partition(" of ")
        if first in UNITS and measure and not unit and self._is_used(measure, columns.NUMBER):  # "years_of_service"
            words, unit = measure, UNITS[first]
        texts = Counter(text for _, _, text in cells)
        flags, amounts = values.flags(texts), values.amounts(texts, unit, decimal_commas)
        if flags.keys() >= amounts.keys() and columns.is_a_quality(words):
            amounts = {}
        bare = [text for text, amount in amounts.items() if not amount.unit]
        is_measure = bool(words) and (len(bare) < len(amounts) or self._is_used(words, columns.NUMBER))
        labels: list[str] = []  # numbers that may be identifiers too, for which 0042 is not 42
        if bare and words and not is_measure:
            if self._is_used(words, columns.OBJECT):
                amounts = {}
            elif columns.takes_a_thing(words):
                labels = [text for text in bare if text.isdigit()]
            else:
                labels = [text for text in bare if text in self._given.subjects]
        rest = [text for text in texts if text not in flags and text not in amounts]
        if amounts or flags:
            rest = [text for text in rest if not values.is_missing(text)]
        if is_measure and len(amounts) >= len(rest):  # "about 5", which no comparison may pass over in silence
            amounts |= {text: values.unknown(text) for text in rest}
        column = _Column(name, words, cells, flags, amounts, [*rest, *labels])
        if name in self._given.properties:
            self._refuse_if_ambiguous(column)
        return column

    def _is_used(self, words: str, stand_in: str) -> bool:
        """Whether the book has this relation to a number, or to a thing."""
        sentences = columns.wordings(words, stand_in, is_number := stand_in == columns.NUMBER)
        found = columns.meanings(self._book, claim("_", X), sentences)
        heads = (head for forms, _ in found for form in forms for head in atoms_in(*form.conclusions))
        return any(head.object and (NUMBER in head.verb) == is_number and head.verb in self._verbs for head in heads)

    def _refuse_if_ambiguous(self, column: _Column) -> None:
        things, seen = set(column.things), dict[str, tuple[int, str]]()
        for number, subject, text in column.cells:
            where = f"{self.name}, row {number}: {column.name!r} is {text!r:.60}"
            if text in things and column.flags and not column.amounts:
                raise InputError(f"{where}, and in other rows yes or no; write one of those, or leave it empty")
            if text in column.amounts and text not in things:
                first, other = seen.setdefault(subject, (number, text))
                if first != number and other != text:
                    raise InputError(
                        f"{where}, but {other!r:.60} for the same {subject!r:.60} in row {first}; "
                        "give each entity its own identifier, or use the columns subject, relation and object"
                    )

    def _named(
        self, things: Sequence[str], spellings: Mapping[str, str], kinds: Container[tuple[str, str]]
    ) -> tuple[dict[str, str], dict[str, str]]:
        """Each text's term, and each term's text. The term is the book's, unless two identifiers would share it."""
        subjects, owners = self._given.subjects, Counter(alias for alias, _ in set(self._given.aliases))
        aliases = {alias: own for alias, own in self._given.aliases if owners[alias] == 1 and alias not in subjects}
        labelled = (text for text in spellings.values() if _labelled(text) in kinds and text not in subjects)
        aliases |= {text: _labelled(text)[1] for text in labelled}
        keys = {text: _key(text) for text in (*subjects, *things) if text not in aliases}
        counts = Counter(keys.values())
        terms = {
            text: key if (counts[key] == 1 and key[:1] not in "?") or spellings.get(key) == text else f"\0{text}"
            for text, key in keys.items()
        }
        for alias, subject in aliases.items():
            if (key := _key(alias)) in spellings and key not in counts and terms[subject] not in spellings:
                terms[subject] = key
        texts = {term: text for text, term in terms.items()}
        return terms | {alias: terms[subject] for alias, subject in aliases.items()}, texts

    def _add(self, column: _Column) -> None:
        terms, before = self._terms, len(self.readings)
        shapes: list[tuple[str, Mapping[str, tuple[Any, ...]]]] = [
            ("_", {text: (terms[text],) for text in column.things}),
            ("#", {text: (amount,) for text, amount in column.amounts.items()}),
            ("yes", {text: () for text, value in column.flags.items() if value}),
            ("no", {text: () for text, value in column.flags.items() if not value}),
        ]
        for shape, objects in (pair for pair in shapes if pair[1]):
            verb = f"_ \0{len(self._labels)}" + f" {shape}" * (shape in "_#")
            self._labels[verb] = column.name + ", no" * (shape == "no")
            for number, subject, text in column.cells:
                if text in objects and (row := (verb, terms[subject], *objects[text])) not in self._numbers:
                    self._numbers[row] = number
                    self.rows.add(row, row)
            self.readings += self._meanings(column, shape, verb) if column.words else ()
        if len(self.readings) == before and any(objects for _, objects in shapes):
            self.unread.append(column.name)

    def _meanings(self, column: _Column, shape: str, verb: str) -> Iterator[columns.Meaning]:
        book, words = self._book, column.words
        if shape in ("yes", "no"):
            yield from columns.meanings(book, claim(verb, X), columns.wordings(words, ""), shape == "no")
        elif shape == "#":
            is_dated = any(amount.unit == DATE for amount in column.amounts.values())
            sentences = columns.dated_wordings(words) if is_dated else columns.wordings(words, columns.NUMBER, True)
            yield from columns.meanings(book, claim(verb, X, Y), sentences)
        else:
            yield from columns.meanings(book, claim(verb, X, Y), columns.wordings(words, columns.OBJECT))
            for text, plain in self._in_words(column):
                yield from columns.meanings(book, claim(verb, X, self._terms[text]), columns.wordings(words, plain))

    def _in_words(self, column: _Column) -> Iterator[tuple[str, str]]:
        """The values that are words rather than names: "gold", or "Sales" if the rules speak of sales."""
        subjects = self._given.subjects
        texts = [text for text in column.things if _WORDS.fullmatch(text) and (text not in subjects or text.islower())]
        for text in texts:
            plain = re.sub("[_-]", " ", text).lower().rstrip(".")
            is_few = len(texts) <= _MOST_WORDS_A_COLUMN and (text.islower() or column.words in columns.KINDS)
            if is_few or self._stems.issuperset(map(stem, plain.split())):
                yield text, plain
