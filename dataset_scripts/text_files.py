"""The one reader of CSV and JSON, for datasets, tables of facts and saved predictions. It streams where it can."""

import csv
import gzip
import io
import json
import logging
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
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
DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, zipfile.BadZipFile, tarfile.TarError)
_PLAIN = json.JSONDecoder()

Records = Iterator[tuple[int, Any]]  # each with its line or row number


class DataFile(NamedTuple):
    """A file on disk or inside an archive."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    @classmethod
    def at(cls, path: str | Path) -> "DataFile":
        return cls(str(path), lambda: Path(path).open("rb"))


def _lines(file: DataFile, longest: int = 0) -> Iterator[str]:
    longest = longest or MAX_LINE_CHARACTERS
    try:
        with file.open() as raw:
            stream: Any = gzip.GzipFile(fileobj=raw) if file.name.lower().endswith(".gz") else raw
            text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
            for number, line in enumerate(iter(partial(text.readline, longest + 1), ""), 1):
                if len(line) > longest:
                    raise InputError(f"{file.name}, line {number}: over {longest:,} characters; write a record a line")
                if not line.isascii() and (bad := re.search("[\udc80-\udcff]", line)):
                    near = line[max(0, bad.start() - 20) : bad.end() + 20].encode(errors="surrogateescape")
                    raise InputError(f"{file.name}, line {number}: not UTF-8 text, near {near!r}; save it as UTF-8")
                yield line
    except DAMAGE as error:
        raise InputError(f"{file.name}: damaged ({error}); copy or download it again") from None


def _decoded(text: str, decoder: json.JSONDecoder, file: DataFile, line: int | None = None) -> Any:
    """`text` is that line of the file, or else the whole."""
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        line, detail = line or error.lineno, f"{error.msg}, near {shown(text[max(0, error.pos - 30) :][:60].strip())}"
    except (ValueError, RecursionError) as error:
        detail = str(error)
    remedy = "write one whole object a line, or an array in a .json file"
    raise InputError(f"{file.name}, line {line or 1}: not valid JSON ({detail}); {remedy}")


def json_lines(file: DataFile, decoder: json.JSONDecoder = _PLAIN) -> Records:
    return ((n, _decoded(line, decoder, file, n)) for n, line in enumerate(_lines(file), 1) if not line.isspace())


def json_value(file: DataFile, decoder: json.JSONDecoder = _PLAIN) -> Any:
    """The file's one value or, if it has one a line as `Dataset.to_json` writes, an iterator over them."""
    with suppress(ValueError, RecursionError):
        first, _ = islice(filter(str.strip, _lines(file)), 2)
        if isinstance(json.loads(first), dict | list):
            return (record for _, record in json_lines(file, decoder))
    document = io.StringIO()
    size = Path(file.name).stat().st_size if Path(file.name).is_file() else 0  # a packed file shows it as it is read
    lines = _lines(file, MAX_JSON_SIZE)
    while max(size, document.tell()) <= MAX_JSON_SIZE:
        if not document.write(next(lines, "")):
            return _decoded(document.getvalue().rstrip() or "[]", decoder, file)
    raise InputError(f"{file.name}: over {MAX_JSON_SIZE:,} bytes; save it as JSON lines or Parquet")


def is_blank(line: str) -> bool:
    return not line.strip(DELIMITERS + ' "\n')


def csv_rows(file: DataFile, find_header: Callable[[str, list[str]], tuple[int, str]]) -> Records:
    """The header's cells, and then each row's, made as many as the header's. Blank rows are left out.

    `find_header` goes from the file's name and top lines to the header's position and the delimiter.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = _lines(file)
    if not (top := list(islice(lines, LINES_ABOVE_HEADER + 1))):
        return
    above, delimiter = find_header(file.name, top)
    if titles := sum(not is_blank(line) for line in top[:above]):
        logger.warning("%s: skipped %d line(s) of text above the header", file.name, titles)
    rows = csv.reader(chain(top[above:], lines), delimiter=delimiter, strict=True, skipinitialspace=True)
    number, header = above + 1, list[str]()
    try:
        for cells in rows:
            if not header:
                yield number, (header := cells)
            elif any(map(str.strip, cells[len(header) :])):
                raise InputError(
                    f"{file.name}, line {number}: {len(cells)} cells under a header of {len(header)}; "
                    f"put text that holds {delimiter!r} in double quotes"
                )
            elif any(map(str.strip, cells)) and cells != header:  # joined exports repeat it
                yield number, cells[: len(header)] + [""] * (len(header) - len(cells))
            number = above + rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file.name}, line {number}: {error}; close each quote, and double those in a cell") from None
