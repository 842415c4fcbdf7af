"""The rows of a table with any columns: facts, a rule book's expected answers, or saved predictions."""

import csv
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from dataset_scripts.text_files import DELIMITERS, LINES_ABOVE_HEADER, DataFile, csv_rows, is_blank, json_value
from deduction.errors import InputError

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000
_INDEX = "Unnamed: 0"  # what pandas calls its own index when it reads it back
_NUMBER = re.compile(r"[-+$£€]?\d[\d.,/-]*")


def read_records(path: str | os.PathLike[str]) -> Iterable[Any]:
    name, suffix = os.fspath(path), Path(path).suffix.lower()
    if suffix not in (".csv", ".tsv", ".json", ".jsonl", ".xlsx"):
        raise InputError(f"{name:.200}: not a table; give a .csv, .tsv, .json, .jsonl or .xlsx file")
    try:
        if os.stat(path).st_size > MAX_BYTES:
            raise InputError(f"{name} is over the limit of {MAX_BYTES:,} bytes for a table; split it up")
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}; give the path of a table") from None
    return parse_records(_sheet_as_csv(data, name) if suffix == ".xlsx" else data, name, suffix.startswith(".json"))


def _sheet_as_csv(data: bytes, name: str) -> bytes:
    import openpyxl

    sheets = []
    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES:
            raise ValueError(f"unpacked, it is over the limit of {MAX_BYTES:,} bytes")
        books = (openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=flag) for flag in (True, False))
        for results, formulas in zip(*(book.worksheets for book in books), strict=True):
            rows = [list(map(_cell_text, *pair)) for pair in zip(results.rows, formulas.rows, strict=True)]
            sheets += [rows] if any(map(any, rows)) else []
    except Exception as error:  # a damaged workbook raises whatever its zip or XML parser does
        raise InputError(f"{name} cannot be read as a workbook: {error!s:.100}; save it as .csv") from None
    if len(sheets) != 1:
        raise InputError(f"{name} has {len(sheets)} sheets with cells; save the one with the table as its own file")
    width = max(map(len, sheets[0]))
    csv.writer(text := io.StringIO()).writerows(row + [""] * (width - len(row)) for row in sheets[0])
    return text.getvalue().encode()


def _cell_text(result: Any, formula: Any) -> str:
    """As the sheet shows it. A formula that was never worked out stays a formula, and no blank."""
    value = formula.value if result.value is None and result.data_type != "str" else result.value
    if type(value) in (int, float) and "%" in result.number_format:
        return f"{Decimal(str(value)).scaleb(2):f}%"
    if type(value) is float and round(value, 2) != value == round(value, 3):
        return f"{value:.4f}"  # 1.125 could be taken for over a thousand
    return "" if value is None else str(value)


def parse_records(data: bytes, name: str, is_json: bool) -> Iterable[Any]:
    """From CSV with a header, from a JSON list, or from a JSON value on each line."""
    if b"\0" in data:
        raise InputError(f"{name} holds zero bytes, as UTF-16 and binary files do; save it as UTF-8 text")
    file = DataFile(name, lambda: io.BytesIO(data))
    decoder = json.JSONDecoder(parse_float=Decimal, object_pairs_hook=_row)
    rows = json_value(file, decoder) if is_json else _named_cells(file)
    if isinstance(rows, Iterator) and data.count(b"\n") > MAX_ROWS + LINES_ABOVE_HEADER:
        raise InputError(f"{name} is over the limit of {MAX_ROWS:,} rows; split it up")
    return records_of(rows, name)


def _row(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(row := dict(pairs)) < len(pairs):
        key = next(key for key, value in pairs if row.pop(key, row) is row)
        raise ValueError(f"one object has the key {key!r:.60} twice")
    return row


def _find_header(name: str, top: list[str]) -> tuple[int, str]:
    """The first line that is more than a title or a comment."""

    def width(line: str, delimiter: str) -> int:
        return sum(bool(cell.strip()) for cell in next(csv.reader([line], delimiter=delimiter), []))

    for at, line in enumerate(top):
        delimiter = max(DELIMITERS, key=lambda mark: width(line, mark))
        is_set_apart = at + 2 < len(top) and is_blank(top[at + 1])
        is_title = is_set_apart and max(width(top[at + 2], mark) for mark in DELIMITERS) > width(line, delimiter)
        if width(line, delimiter) > 1 and not is_title and not line.startswith("# "):
            return at, delimiter
    raise InputError(f"{name} has no header; start it with a line that names two or more columns")


def _named_cells(file: DataFile) -> Iterator[dict[str, str]]:
    rows = csv_rows(file, _find_header)
    first_line, header = next(rows, (1, []))
    header = ["" if column == _INDEX else column for column in header]
    named = {column.strip(): at for at, column in enumerate(header) if column.strip()}
    unnamed = [at for at, column in enumerate(header) if not column.strip() and at]
    place = f"{file.name}, line {first_line}: the header is {','.join(header)!r:.80}"
    if not 1 < len(named) == sum(bool(column.strip()) for column in header) or any(map(_NUMBER.fullmatch, named)):
        raise InputError(f"{place}; name two or more columns, each once and in words")
    second, second_at = list(named.items())[1]
    for line, cells in rows:
        if any(cells[at].strip() for at in unnamed):
            raise InputError(f"{file.name}, line {line}: a value stands in a column with no name; name each column")
        if cells[second_at] == second:
            raise InputError(f"{place}, which looks like a fact; start with a header, such as subject,relation,object")
        row = {column: cells[at] for column, at in named.items()}
        yield row if header[0].strip() else _with_index(cells[0], row)


def _with_index(index: Any, row: dict[str, Any]) -> dict[str, Any]:
    """The unnamed first column that pandas and R write either counts the rows or names them."""
    return row if not str(index).strip() or str(index).strip().isdigit() else {"id": index} | row


def records_of(value: Any, name: str) -> Iterable[Any]:
    """From a list of rows, a data frame, one row, or a mapping from each entity to its properties."""
    if (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.DataFrame):
        frame = value.reset_index() if value.index.name not in (None, *value.columns) else value
        rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
        return [_with_index(row.pop(_INDEX, index), row) for index, row in zip(frame.index, rows, strict=True)]
    if isinstance(value, Mapping):
        if all(isinstance(row, Mapping) for row in value.values()):
            return [{"id": key, **row} for key, row in value.items()]
        lists = [rows for rows in value.values() if isinstance(rows, list)]
        tables = [rows for rows in lists if all(isinstance(row, Mapping | list) for row in rows)]
        return tables[0] if len(tables) == len(lists) == 1 and (tables[0] or len(value) == 1) else [value]
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise InputError(f"{name} is of type {type(value).__name__}; give a list of rows")
    return value
