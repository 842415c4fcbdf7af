"""The two shapes of a table, as one: for each relation, its cells."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sized
from datetime import date
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, NamedTuple
from unicodedata import category, normalize

from deduction.errors import InputError

MAX_FACTS = 2_000_000
MAX_RELATIONS = 2_000
MAX_CELL_CHARACTERS = 5_000
Cell = tuple[int, str, str]  # the number of its row, from 1, its subject and its value

_TRIPLE = ("subject", "relation", "object")
_ROLES = {"entity": "subject", "predicate": "relation", "property": "relation", "attribute": "relation"}
_ROLES |= {"value": "object", **{role: role for role in _TRIPLE}}
_IDENTIFYING = ("id", "identifier", "entity", "subject", "name")
_OF_A_KIND = re.compile(r"([a-z]+?)(?: (?:id|name|number|no))?")
_WHOLE_FLOAT = re.compile(r"\d+\.0")  # how pandas writes an identifier in a column with a gap
_FULL_WIDTH = frozenset(map(chr, range(0xFF01, 0xFFE7)))
_VALUES = (str, bool, int, float, Decimal, date, Real)


def in_words(column: str) -> str:
    """Of "creditScore", "credit_score" and "Credit-Score?"."""
    spaced = re.sub(r"[_()\[\]]|(?<=[a-z])(?=[A-Z])|(?<=\w)-(?=\w)", " ", identifier(column))
    return " ".join(spaced.lower().rstrip("?:.").split())


class _Shape(NamedTuple):
    """What each column of a row is for."""

    subject: str
    relation: str | None = None
    object: str | None = None
    name: str | None = None  # a second way to call the subject
    kind: str = ""  # "order", if the subject's column is "order_id"


def _shape(columns: tuple[Any, ...], where: str) -> _Shape:
    if not all(isinstance(column, str) for column in columns):
        raise InputError(f"{where}: it has a value with no column; give each value a named column")
    words = {in_words(column): column for column in columns}
    roles = {_ROLES.get(word, word): column for word, column in words.items()}
    if "relation" in words or ("relation" in roles and roles.keys() <= {*_TRIPLE}):
        if "subject" not in roles or not roles.keys() <= {*_TRIPLE} or len(roles) < len(columns):
            raise InputError(
                f"{where}: the columns are {', '.join(columns)!r:.100}; keep only subject, relation and object"
            )
        return _Shape(roles["subject"], roles["relation"], roles.get("object"))
    first = next(iter(words))
    key = next((word for word in _IDENTIFYING if word in words), first)
    key = first if key == "name" and first.endswith(" id") else key
    kind = _OF_A_KIND.fullmatch(key) if key not in _IDENTIFYING else None
    return _Shape(words[key], name=words.get("name") if key != "name" else None, kind=kind[1] if kind else "")


def identifier(value: Any) -> str:
    """As a question would spell it. A data frame holds whole numbers as floats wherever one is missing."""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    if text.isascii():
        return text
    # Full-width letters and ligatures are plain letters, as they are in a sentence. But 10² is not 102.
    letters = (letter for letter in text if category(letter) != "Cf")
    plain = (normalize("NFKC", letter) if letter.isalpha() or letter in _FULL_WIDTH else letter for letter in letters)
    return " ".join(normalize("NFC", "".join(plain)).split())


class Rows:
    def __init__(self, rows: Iterable[Any], name: str) -> None:
        self.columns: defaultdict[str, list[Cell]] = defaultdict(list)
        self.subjects: dict[str, None] = {}
        self.aliases: list[tuple[str, str]] = []  # each with its subject: "Ann Lee" for 1001
        self.properties: set[str] = set()  # the relations that are columns of their own
        self.has_floats = False  # whose full stop is surely a decimal point
        self._name, self._facts = name, 0
        self._refuse_over(len(rows) if isinstance(rows, Sized) else 0)
        shapes: dict[tuple[Any, ...], _Shape] = {}
        unordered: dict[frozenset[Any], _Shape] = {}
        keys: dict[str, int] = {}  # the subjects' columns, each with its first row
        for number, row in enumerate(rows, 1):
            if isinstance(row, tuple | list) and len(row) in (2, 3):
                row = dict(zip(_TRIPLE, row, strict=False))
            if not (type(row) is dict or isinstance(row, Mapping)) or not row:
                raise InputError(
                    f"{name}, row {number}: {row!r:.60} is no row; "
                    "give a subject, a relation and an object, or an entity with a column for each property"
                )
            if (shape := shapes.get(columns := tuple(row))) is None:
                # JSON's rows may have the same keys in another order, and the first row's counts.
                shape = shapes[columns] = unordered.setdefault(frozenset(row), _shape(columns, f"{name}, row {number}"))
                keys.setdefault(shape.subject, number)
            self._add_row(number, row, shape)
        for cells in self.columns.values():
            dotted = [text for _, _, text in cells if "." in text and text[0].isdigit()]
            if dotted and all(map(_WHOLE_FLOAT.fullmatch, dotted)):
                cells[:] = [(number, subject, text.removesuffix(".0")) for number, subject, text in cells]
        # The first columns that name their rows only for want of an `id`.
        self.stand_ins = [
            key for key in keys if in_words(key).rpartition(" ")[2] not in (*_IDENTIFYING, "no", "number")
        ]
        for key in (key for key in keys if key in self.properties and in_words(key) not in _IDENTIFYING):
            if any(in_words(other) in _IDENTIFYING for other in keys):
                raise InputError(f"{name}, row {keys[key]}: it has no `id` or `name`, as other rows do; give it one")
        if in_words(last := next(reversed(self.subjects), "")) in ("total", "totals", "grand total"):
            raise InputError(f"{name}: the last row, {last!r}, would be read as one more entity; remove it")

    def _add_row(self, number: int, row: Mapping[str, Any], shape: _Shape) -> None:
        given = row[shape.subject]
        is_text = isinstance(given, str | Integral) or (isinstance(given, float) and given.is_integer())
        if isinstance(given, bool) or not is_text or not 0 < len(subject := identifier(given)) <= MAX_CELL_CHARACTERS:
            raise InputError(f"{self._name}, row {number}: the subject is {given!r:.60}; give a name or an identifier")
        if _WHOLE_FLOAT.fullmatch(subject):
            self.aliases.append((subject, subject := subject.removesuffix(".0")))
        self.subjects[subject] = None
        if shape.relation:
            value = row[shape.object] if shape.object else None
            self._add(number, subject, row[shape.relation], True if _is_empty(value) else value)
            return
        if shape.kind:
            self._add(number, subject, "is a", shape.kind)
        for column, value in row.items():
            if column == shape.name and not _is_empty(value):
                self.aliases.append((identifier(value), subject))
            elif column != shape.subject:
                self.properties.add(column)
                self._add(number, subject, column, value)

    def _add(self, number: int, subject: str, relation: Any, values: Any) -> None:
        if not isinstance(relation, str) or not 0 < len(relation.strip()) <= MAX_CELL_CHARACTERS:
            raise InputError(f"{self._name}, row {number}: the relation is {relation!r:.60}; name it in words")
        for value in values if isinstance(values, list | tuple) else (values,):
            if _is_empty(value):
                continue
            if not isinstance(value, _VALUES) or (type(value) is str and len(value) > MAX_CELL_CHARACTERS):
                raise InputError(
                    f"{self._name}, row {number}: {relation!r} is {value!r:.60}; "
                    f"give a number, true, false or a name of up to {MAX_CELL_CHARACTERS:,} characters"
                )
            self.columns[relation].append((number, subject, identifier(value)))
            self.has_floats = self.has_floats or isinstance(value, float | Decimal)
            self._facts += 1
        self._refuse_over(self._facts)

    def _refuse_over(self, facts: int) -> None:
        if facts > MAX_FACTS:
            raise InputError(f"{self._name}: over the limit of {MAX_FACTS:,} facts; split the table")
        if len(self.columns) > MAX_RELATIONS:
            raise InputError(
                f"{self._name}: over the limit of {MAX_RELATIONS:,} relations; put what varies in the object"
            )


def _is_empty(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, float | date) and value != value)
