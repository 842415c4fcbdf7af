"""The one reader of CSV and JSON, for datasets, tables of facts and saved predictions. It streams where it can."""

import csv
import gzip
import io
import json
import logging
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from dataset_scripts.columns import shown
from deduction.errors import InputError

logger = logging.getLogger(__name__)

MAX_LINE_CHARACTERS = 64 * 2**20
MAX_JSON_SIZE = 2**30
LINES_ABOVE_HEADER = 20
DELIMITERS = ",\t;|"
_PLAIN = json.JSONDecoder()

Records = Iterator[tuple[int, Any]]  # each with its line or row number
HeaderFinder = Callable[[str, list[str]], tuple[int, str]]  # from a name and top lines to a place and a delimiter


class DataFile(NamedTuple):
    """A file on disk or inside an archive."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    @classmethod
    def at(cls, path: str | Path) -> "DataFile":
        return cls(str(path), lambda: Path(path).open("rb"))


@contextmanager
def _text(file: DataFile, errors: str = "strict") -> Iterator[IO[str]]:
    try:
        with file.open() as raw:
            stream: Any = gzip.GzipFile(fileobj=raw) if file.name.lower().endswith(".gz") else raw
            with io.TextIOWrapper(stream, encoding="utf-8-sig", errors=errors) as text:
                yield text
    except UnicodeDecodeError as error:
        with _text(file, "replace") as text:
            line = next((number for number, line in enumerate(text, 1) if "\ufffd" in line), 1)
        near = error.object[max(0, error.start - 20) : error.end + 20]
        raise InputError(f"{file.name}, line {line}: not UTF-8 text, near {near!r}; save it as UTF-8") from None
    except (EOFError, gzip.BadGzipFile, zlib.error, zipfile.BadZipFile, tarfile.TarError) as error:
        raise InputError(f"{file.name}: damaged ({error}); copy or download it again") from None


def _lines(file: DataFile) -> Iterator[str]:
    with _text(file) as text:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise InputError(
                    f"{file.name}, line {number}: over {MAX_LINE_CHARACTERS:,} characters; write one record a line"
                )
            yield line


def _bad_json(file: DataFile, line: int, error: Exception, remedy: str) -> InputError:
    detail = str(error)
    if isinstance(error, json.JSONDecodeError):
        detail = f"{error.msg}, near {shown(error.doc[max(0, error.pos - 30) : error.pos + 30].strip())}"
    return InputError(f"{file.name}, line {line}: not valid JSON ({detail}); {remedy}")


def json_lines(file: DataFile, decoder: json.JSONDecoder = _PLAIN) -> Records:
    for number, line in enumerate(_lines(file), 1):
        try:
            record = decoder.decode(line)
        except (ValueError, RecursionError) as error:
            if line.isspace():
                continue
            raise _bad_json(file, number, error, "write one whole object a line, or an array in a .json file") from None
        yield number, record


def json_value(file: DataFile, decoder: json.JSONDecoder = _PLAIN) -> Any:
    """The file's one value or, if it has one a line as `Dataset.to_json` writes, an iterator over them."""
    if _holds_json_lines(file):
        return (record for _, record in json_lines(file, decoder))
    too_large = InputError(f"{file.name}: over {MAX_JSON_SIZE:,} bytes; save it as JSON lines or Parquet")
    if Path(file.name).is_file() and Path(file.name).stat().st_size > MAX_JSON_SIZE:
        raise too_large
    with _text(file) as text:
        document = text.read(MAX_JSON_SIZE + 1)
    if len(document) > MAX_JSON_SIZE:  # a compressed file shows its size only as it is read
        raise too_large
    try:
        return decoder.decode(document) if document.strip() else []
    except (ValueError, RecursionError) as error:
        raise _bad_json(file, getattr(error, "lineno", 1), error, "write an array of objects") from None


def _holds_json_lines(file: DataFile) -> bool:
    with _text(file) as text:
        lines = iter(partial(text.readline, MAX_LINE_CHARACTERS), "")
        first = list(islice((line for line in lines if line.strip()), 2))
    try:
        return len(first) == 2 and isinstance(json.loads(first[0]), dict | list)
    except (ValueError, RecursionError):
        return False


def is_blank(line: str) -> bool:
    return not line.strip(DELIMITERS + ' "\n')


def csv_rows(file: DataFile, find_header: HeaderFinder) -> Records:
    """The header's cells, and then each row's, made as many as the header's. Blank rows are left out."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = _lines(file)
    top = list(islice(lines, LINES_ABOVE_HEADER + 1))
    if not top:
        return
    above, delimiter = find_header(file.name, top)
    if titles := sum(not is_blank(line) for line in top[:above]):
        logger.warning("%s: skipped %d line(s) of text above the header", file.name, titles)
    rows = csv.reader(chain(top[above:], lines), delimiter=delimiter, strict=True, skipinitialspace=True)
    number = above + 1
    try:
        yield number, (header := next(rows))
        number = above + rows.line_num + 1
        for cells in rows:
            if any(map(str.strip, cells[len(header) :])):
                raise InputError(
                    f"{file.name}, line {number}: {len(cells)} cells under a header of {len(header)}; "
                    f"put text that holds {delimiter!r} in double quotes"
                )
            if any(map(str.strip, cells)) and cells != header:  # joined exports repeat it
                yield number, cells[: len(header)] + [""] * (len(header) - len(cells))
            number = above + rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file.name}, line {number}: {error}; close each quote, and double those in a cell") from None
