"""The rows of a CSV or JSON text: a table of facts, or a rule book's expected answers."""

import csv
import io
import json
import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from deduction.errors import InputError

__all__ = ["parse_records", "read_records", "records_of"]

log = logging.getLogger(__name__)

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000
_DELIMITERS = ",\t;|"
_LINES_ABOVE_HEADER = 20
_NUMBER = re.compile(r"[-+$£€]?\d[\d.,/-]*")


def read_records(path: str | os.PathLike[str], skips_index: bool = False) -> Iterable[Any]:
    """`skips_index` allows the unnamed first column that pandas and R write."""
    name = os.fspath(path)
    if Path(path).suffix.lower() not in (".csv", ".tsv", ".json", ".jsonl"):
        raise InputError(f"{name:.200}: not a table; give a .csv, .tsv, .json or .jsonl file")
    try:
        if os.stat(path).st_size > MAX_BYTES:
            raise InputError(f"{name} is over the limit of {MAX_BYTES:,} bytes for a table; split it up")
        text = Path(path).read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}; give the path of a table") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: it is not UTF-8; save the file as UTF-8 text") from None
    if "\0" in text:
        raise InputError(f"{name} holds zero bytes, as UTF-16 and binary files do; save it as UTF-8 text")
    return parse_records(text, name, Path(path).suffix.lower().startswith(".json"), skips_index)


def parse_records(text: str, name: str, is_json: bool, skips_index: bool = False) -> Iterable[Any]:
    """From CSV with a header, from a JSON list, or from a JSON value on each line."""
    lines = re.match(r"\s*(?:\{.*\}|\[.*\])\s*\n\s*[{\[]", text[:100_000]) if is_json else True
    if lines and text.count("\n") > MAX_ROWS + _LINES_ABOVE_HEADER:
        raise InputError(f"{name} is over the limit of {MAX_ROWS:,} rows; split it up")
    if not is_json:
        return _csv_rows(name, text, skips_index)
    if lines:
        return (_json(name, line, number) for number, line in enumerate(text.split("\n")) if line.strip())
    return records_of(_json(name, text, 0), name)


def _json(name: str, text: str, lines_before: int) -> Any:
    def unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(row := dict(pairs)) < len(pairs):
            key = next(key for key, value in pairs if row.pop(key, row) is row)
            raise InputError(f"{name}: one object has the key {key!r:.60} twice; give its values as a list")
        return row

    try:
        return json.loads(text, parse_float=Decimal, object_pairs_hook=unrepeated)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        line = lines_before + getattr(error, "lineno", 1)
        raise InputError(
            f"{name}, line {line}: it is not JSON ({getattr(error, 'msg', 'too large')}); mend it"
        ) from None


def _header(name: str, text: str) -> tuple[int, str]:
    """Its place and delimiter: the first of the top lines that is more than a title or a comment."""
    top = list(islice(io.StringIO(text[:1_000_000], newline=""), _LINES_ABOVE_HEADER))

    def width(line: str, delimiter: str) -> int:
        return sum(bool(cell.strip()) for cell in next(csv.reader([line], delimiter=delimiter), []))

    for at, line in enumerate(top):
        delimiter = max(_DELIMITERS, key=lambda one: width(line, one))
        is_set_apart = at + 2 < len(top) and not top[at + 1].strip(_DELIMITERS + ' "\r\n')
        is_title = is_set_apart and max(width(top[at + 2], one) for one in _DELIMITERS) > width(line, delimiter)
        if width(line, delimiter) > 1 and not is_title and not line.startswith("# "):
            return at, delimiter
    raise InputError(f"{name} has no header; start it with a line that names two or more columns")


def _csv_rows(name: str, text: str, skips_index: bool) -> Iterator[dict[str, str]]:
    above, stream, reader = 0, io.StringIO(text, newline=""), None
    try:
        above, delimiter = _header(name, text)
        if titles := sum(bool(line.strip(_DELIMITERS + ' "\r\n')) for line in islice(stream, above)):
            log.warning("%s: skipped %d line(s) of text above the header", name, titles)
        reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
        header = [column.strip() for column in next(reader)]
        named = [(at, column) for at, column in enumerate(header) if column]
        if len({column for _, column in named}) < len(named) or any(map(_NUMBER.fullmatch, header)):
            raise InputError(
                f"{name}, line {above + 1}: the header is {delimiter.join(header)!r:.80}; "
                "name each column once, in words"
            )
        for row in reader:
            if skips_index and not header[0]:
                row[:1] = [""]
            if len(row) != len(named) or len(header) != len(named):
                row += [""] * (len(header) - len(row))
                if any(cell.strip() for at, cell in enumerate(row) if at >= len(header) or not header[at]):
                    raise InputError(
                        f"{name}, line {above + reader.line_num}: {len(row)} values for {len(named)} named columns; "
                        f"name each column, and quote any value that holds {delimiter!r}"
                    )
            if any(map(str.strip, row)) and row != header:  # joined exports repeat it
                if row[named[1][0]] == named[1][1]:
                    raise InputError(
                        f"{name}, line {above + 1}: {delimiter.join(header)!r:.80} looks like a fact; "
                        "start with a header, such as subject,relation,object"
                    )
                yield {column: row[at] for at, column in named}
    except csv.Error as error:
        line = above + (reader.line_num if reader else 1)
        raise InputError(f"{name}, line {line}: {error}; mend the quotes") from None


def records_of(value: Any, name: str) -> Iterable[Any]:
    """From a list of rows, a data frame, one row, or a mapping from each entity to its properties."""
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return value.astype(object).where(value.notna(), None).to_dict("records")
    if isinstance(value, Mapping):
        if all(isinstance(row, Mapping) for row in value.values()):
            return [{"id": key, **row} for key, row in value.items()]
        lists = [rows for rows in value.values() if isinstance(rows, list)]
        tables = [rows for rows in lists if all(isinstance(row, Mapping | list) for row in rows)]
        return tables[0] if len(tables) == len(lists) == 1 and (tables[0] or len(value) == 1) else [value]
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise InputError(f"{name} is of type {type(value).__name__}; give a list of rows")
    return value
