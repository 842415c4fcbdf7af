"""A table's facts, indexed for the solver under verbs of their own, and the rules that say what those mean."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple

from deduction.errors import InputError
from deduction.logic.clauses import Index, Row
from deduction.logic.formulas import MENTIONED, NAMED, NUMBER, Condition, atoms_in, claim, every, variables_in
from deduction.logic.quantities import DATE, STAMP, exactly
from deduction.logical_form import Comparison, Compound, Literal, Quantity
from rulebook.definitions import X, Y, Z
from rulebook.english import ReadBook
from rulebook.english.lexicon import LISTS, entry, personhood, stem
from rulebook.english.tokens import name_key
from rulebook.english.units import CURRENCIES, as_age
from rulebook.tables import columns, values
from rulebook.tables.rows import Cell, Rows, in_words

_MOST_WORDS_A_COLUMN = 50  # values such as "gold" that are read as words too, beside those that the rules use
_WORDS = re.compile(r"[^\W\d_]+(?:[ _-][^\W\d_]+){0,4}\.?")
_SEPARATORS = re.compile(r"\s*(?:[,;:/|&+()]|\s[-–—]\s)\s*")
_BARE_NUMBER = re.compile(r"[-+]?[\d.,]+")
_DENIED = re.compile(r"(?:not?|non|never|ex|former)[ -][a-z]+$")
_PLAIN_VALUE = exactly(Decimal(0), "", "what the rules ask for")


class _Column(NamedTuple):
    """Its distinct texts by what they are. A text may be two things: 1 is a number, and may be yes or somebody."""

    name: str
    words: str
    cells: Sequence[Cell]
    flags: Mapping[str, bool]
    amounts: Mapping[str, Quantity]
    things: Sequence[str]
    doubtful: Sequence[str]  # they may mean whatever a cell of this column could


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


def _measures(condition: Condition) -> Iterator[tuple[str, Any]]:
    """The verb of each value that it compares with an amount, and that amount's unit."""
    if isinstance(condition, Compound):
        tests = (part for part in condition.parts if isinstance(part, Comparison))
        for test, atom in product(tests, atoms_in(condition)):
            if isinstance(test.right, Quantity) and test.left in atom.object:
                yield atom.verb, test.right.unit
        yield from (pair for part in condition.parts for pair in _measures(part))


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
        forms = [form for statement in book.statements for form in statement.forms]
        self._verbs = {atom.verb for form in forms for atom in atoms_in(*form.conditions, *form.conclusions)}
        self._measures = {pair for form in forms for pair in _measures(every(*form.conditions))}
        self._stems = {stem(word) for said in book.statements for word in re.findall("[a-z]+", said.text.lower())}

        self._refuse_properties_as_names()
        given = self._given.columns
        texts = {text for cells in given.values() for _, _, text in cells}
        point = "." if self._given.has_floats else values.decimal_mark(texts)
        typed = [self._typed(name, self._with_units(name, cells), point) for name, cells in given.items()]
        for column in (column for column in typed if column.name in self._given.properties):
            self._refuse_if_ambiguous(column)
        named = (cell for column in typed if column.words in columns.KINDS for cell in column.cells)
        kinds = {(kind.lower(), subject) for _, subject, kind in named if not subject.isalpha() or not subject[1:]}
        self._terms, self.spellings = self._named(
            [text for column in typed for text in column.things], spellings, kinds
        )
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
            words, unit = columns.words_and_unit(name, self._is_measure)
            is_flag = {text.lower() for text in self._given.subjects} <= {*values.FLAGS, "y", "n"}
            is_measure = unit or (not personhood(words) and self._is_measure(words))
            if is_flag or is_measure or words in ("type", "kind", "status", "state") or self._groups_rows():
                raise InputError(
                    f"{self.name}: no column is called `id` or `name`, and the first, {name!r:.60}, is a property; "
                    "add a column `id`"
                )

    def _groups_rows(self) -> bool:
        """Whether the subjects repeat, as departments do, and another column has a name for each row."""
        given = self._given
        size = max((cells[-1][0] for name, cells in given.columns.items() if name in given.properties), default=0)
        properties = (given.columns.get(name, ()) for name in given.properties)
        has_names = any(len({text for _, _, text in cells if text[0].isalpha()}) == size for cells in properties)
        return len(given.subjects) < size and len(given.properties) > 1 and has_names

    def _with_units(self, name: str, cells: Sequence[Cell]) -> Sequence[Cell]:
        """Each number with its row's `unit` or `currency`, where the rules compare the column with such an amount."""
        for other, labels in self._given.columns.items():
            prefix, _, word = in_words(other).rpartition(" ")
            if word in ("unit", "units", "uom", "currency") and other != name and prefix in ("", in_words(name)):
                units = {number: text for number, _, text in labels if not text[0].isdigit()}
                verbs = {verb for verb, unit in self._measures if unit and (unit in CURRENCIES) == (word == "currency")}
                if units and self._is_used(in_words(name), columns.NUMBER, verbs):
                    bare = {text for _, _, text in cells if _BARE_NUMBER.fullmatch(text)}
                    return [
                        (number, subject, f"{text} {units[number]}" if text in bare and number in units else text)
                        for number, subject, text in cells
                    ]
        return cells

    def _typed(self, name: str, cells: Sequence[Cell], point: str) -> _Column:
        heading, scale = columns.without_scale(name)
        words, unit = columns.words_and_unit(heading, self._is_measure)
        texts = values.without_blanks(Counter(text for _, _, text in cells))
        is_asked = bool(words) and self._is_used(words, "")
        flags, amounts = values.flags(texts, is_asked), values.amounts(texts, unit, scale, point)
        if words == "age":
            amounts = {text: amount._replace(unit=as_age(amount.unit)) for text, amount in amounts.items()}
        if flags.keys() >= amounts.keys() and columns.is_a_quality(words):
            amounts = {}
        bare = [text for text, amount in amounts.items() if not amount.unit]
        is_compared = bool(amounts or not flags) and self._is_measure(words)
        is_measure = is_compared or (bool(words) and len(bare) < len(amounts))
        labels: list[str] = []  # numbers that may be identifiers too, for which 0042 is not 42
        if bare and words and not is_measure:
            if self._is_used(words, columns.OBJECT):
                amounts = {}
            elif columns.takes_a_thing(words):
                labels = [text for text in bare if text.isdigit()]
            else:
                labels = [text for text in bare if text in self._given.subjects]
        rest = [text for text in texts if text not in flags and text not in amounts]
        is_yes_or_no = is_asked and not is_compared and not self._is_used(words, columns.OBJECT)
        if is_yes_or_no or (any(flags.values()) and not amounts):
            # Under "paid", a date or a sum of money is a yes. Nothing else surely is one.
            amounts = {text: amount for text, amount in amounts.items() if amount.unit and amount.low[0] > 0}
            if is_yes_or_no and words not in LISTS["sanctions"] + LISTS["lapsed"]:  # which may be over, or yet to come
                flags |= {text: True for text, paid in amounts.items() if paid.unit in {*CURRENCIES, DATE, STAMP}}
            return _Column(name, words, cells, flags, amounts, [], [text for text in texts if text not in flags])
        if is_compared or (
            is_measure and len(amounts) >= len(rest)
        ):  # "about 5", which no comparison may pass over in silence
            amounts |= {text: values.unknown(text) for text in rest}
        unsure = {text for text in rest if text not in amounts and self._is_unsure(text, words)}
        doubtful = [text for text in rest if text in unsure or self._parts(text, words)]
        things = [text for text in (*rest, *labels) if text not in unsure]
        return _Column(name, words, cells, flags, amounts, things, doubtful)

    def _is_unsure(self, text: str, words: str) -> bool:
        """ "Pending" is a status, but it is no approver and no permit."""
        is_status = words in columns.KINDS or words.endswith(" status")
        is_unsure = values.is_unknown(text) or (values.is_unsettled(text) and not is_status)
        return is_unsure and text not in self._given.subjects and stem(text.lower()) not in self._stems

    def _parts(self, text: str, words: str) -> list[str]:
        """The words of the rules in a cell that says more than them, such as "suspended, late" or "now suspended"."""
        plain = text.lower()
        if text in self._given.subjects or _DENIED.match(plain) or (plain.isalpha() and words in columns.KINDS):
            return []
        listed = (part for part in _SEPARATORS.split(plain) if part != plain and part[2:] and _WORDS.fullmatch(part))
        qualities = (word for word in re.findall("[a-z]+", plain) if f"_ be {word}" in self._verbs)
        found = [part for part in listed if self._stems.issuperset(map(stem, part.split()))]
        return found + [word for word in qualities if entry(word).describes]

    def _is_measure(self, words: str) -> bool:
        return bool(words) and self._is_used(words, columns.NUMBER)

    def _is_used(self, words: str, stand_in: str, verbs: Container[str] | None = None) -> bool:
        """Whether the book has this relation to a number, to a thing, or with no stand-in as a yes or no."""
        sentences = columns.wordings(words, stand_in, is_number := stand_in == columns.NUMBER)
        found = columns.meanings(self._book, claim("_", X), sentences)
        heads = (head for forms, _ in found for form in forms for head in atoms_in(*form.conclusions))
        used = (head for head in heads if head.verb in (self._verbs if verbs is None else verbs))
        return any(bool(head.object) == bool(stand_in) and (NUMBER in head.verb) == is_number for head in used)

    def _refuse_if_ambiguous(self, column: _Column) -> None:
        things, seen = set(column.things), dict[str, tuple[int, str]]()
        for number, subject, text in column.cells:
            where = f"{self.name}, row {number}: {column.name!r} is {text!r:.60}"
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
        aliases = {alias: name for alias, name in self._given.aliases if owners[alias] == 1 and alias not in subjects}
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
        words, before = column.words, len(self.readings)

        def read(row: Literal, sentences: Sequence[str], denies: bool = False) -> None:
            self.readings += columns.meanings(self._book, row, sentences, denies)

        if (verb := self._index(column, " _", {text: (self._terms[text],) for text in column.things})) and words:
            read(claim(verb, X, Y), columns.wordings(words, columns.OBJECT))
            for text, plain in self._in_words(column):
                read(claim(verb, X, self._terms[text]), columns.wordings(words, plain))
        if (verb := self._index(column, " #", {text: (amount,) for text, amount in column.amounts.items()})) and words:
            is_dated = any(amount.unit in (DATE, STAMP) for amount in column.amounts.values())
            read(
                claim(verb, X, Y),
                columns.dated_wordings(words) if is_dated else columns.wordings(words, columns.NUMBER, True),
            )
        for flag, label in ((True, ""), (False, ", no")):
            flagged = {text: () for text, value in column.flags.items() if value is flag}
            if (verb := self._index(column, "", flagged, label)) and words:
                read(claim(verb, X), columns.wordings(words, ""), denies=not flag)
        if (verb := self._index(column, " #", {text: (values.unknown(text),) for text in column.doubtful})) and words:
            self.readings += self._possible_meanings(column, verb)
        if len(self.readings) == before and (column.things or column.amounts or column.flags or column.doubtful):
            self.unread.append(column.name)

    def _index(self, column: _Column, slot: str, objects: Mapping[str, tuple[Any, ...]], label: str = "") -> str:
        """Files the cells with these texts under a new verb, which it returns. With no texts it returns nothing."""
        if not objects:
            return ""
        self._labels[verb := f"_ \0{len(self._labels)}{slot}"] = column.name + label
        for number, subject, text in column.cells:
            if text in objects and (row := (verb, self._terms[subject], *objects[text])) not in self._numbers:
                self._numbers[row] = number
                self.rows.add(row, row)
        return verb

    def _possible_meanings(self, column: _Column, verb: str) -> Iterator[columns.Meaning]:
        """Each hangs on a comparison that has no answer, so that whatever it could change is undetermined."""
        parts = [self._parts(text, column.words) for text in column.doubtful]
        said = {part for found in parts for part in found}
        sentences = [f"is {part}" for part in sorted(said) if entry(part).describes]
        if not all(parts):
            is_yes_or_no = column.flags or self._is_used(column.words, "")
            said |= {"", "" if is_yes_or_no else columns.OBJECT, *(plain for _, plain in self._in_words(column))}
        sentences += [wording for value in sorted(said) for wording in columns.wordings(column.words, value)]
        for forms, notes in columns.meanings(self._book, claim(verb, X, Z), sentences):
            for at, form in enumerate(forms):
                anyone = (claim(NAMED, Y),) if Y in variables_in(*form.conclusions) else ()
                if form.conditions or anyone:
                    forms[at] = form._replace(conditions=(claim(verb, X, Z), Comparison(Z, ">", _PLAIN_VALUE), *anyone))
            yield forms, notes

    def _in_words(self, column: _Column) -> Iterator[tuple[str, str]]:
        """The values that are words rather than names: "gold", or "Sales" if the rules speak of sales."""
        subjects = self._given.subjects
        texts = [text for text in column.things if _WORDS.fullmatch(text) and (text not in subjects or text.islower())]
        for text in texts:
            plain = re.sub("[_-]", " ", text).lower().rstrip(".")
            is_few = len(texts) <= _MOST_WORDS_A_COLUMN and (text.islower() or column.words in columns.KINDS)
            if is_few or self._stems.issuperset(map(stem, plain.split())):
                yield text, plain
