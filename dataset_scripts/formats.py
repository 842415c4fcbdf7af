"""The records of a JSON lines, JSON, CSV, TSV or Parquet file, streamed, each with its line or row number."""

import csv
import gzip
import io
import json
import logging
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from dataset_scripts.columns import CellError, match_columns, require_columns, shown, to_label
from deduction.errors import InputError
from deduction.problem import LABEL_NAMES

logger = logging.getLogger(__name__)

MAX_LINE_CHARACTERS = 64 * 2**20
MAX_JSON_SIZE = 2**30
_LINES_ABOVE_HEADER = 20
_DELIMITERS = ",\t;|"

Records = Iterator[tuple[int, Any]]


class DataFile(NamedTuple):
    """A file on disk or inside an archive."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    @classmethod
    def at(cls, path: str | Path) -> "DataFile":
        return cls(str(path), lambda: Path(path).open("rb"))


def file_format(name: str) -> str | None:
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    return suffix if suffix in _READERS else None


def read_records(file: DataFile, header: Sequence[str] | None = None) -> tuple[str, Records]:
    """What the records' numbers count, and the records. `header` replaces that of a tab-separated file."""
    suffix = file_format(file.name)
    if suffix is None and file.name.lower().endswith((".zip", ".tar", ".tar.gz", ".tgz")):
        raise InputError(f"{file.name} is an archive; unpack it, or name its dataset, as in pararules:depth-3@PATH")
    if suffix is None:
        raise InputError(f"{file.name}: unknown format; save it as one of {', '.join(_READERS)}")
    if header and _READERS[suffix] is _delimited:
        return "line", _delimited(file, header)
    return "row" if suffix in (".json", ".parquet") else "line", _READERS[suffix](file)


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


def _json_lines(file: DataFile) -> Records:
    decode = json.JSONDecoder().decode
    for number, line in enumerate(_lines(file), 1):
        try:
            record = decode(line)
        except (ValueError, RecursionError) as error:
            if line.isspace():
                continue
            raise _bad_json(file, number, error, "write one whole object a line, or an array in a .json file") from None
        yield number, record


def _json(file: DataFile) -> Records:
    if _holds_json_lines(file):  # what `Dataset.to_json` writes
        yield from enumerate((record for _, record in _json_lines(file)), 1)
        return
    too_large = InputError(f"{file.name}: over {MAX_JSON_SIZE:,} bytes; save it as JSON lines or Parquet")
    if Path(file.name).is_file() and Path(file.name).stat().st_size > MAX_JSON_SIZE:
        raise too_large
    with _text(file) as text:
        document = text.read(MAX_JSON_SIZE + 1)
    if len(document) > MAX_JSON_SIZE:  # a compressed file shows its size only as it is read
        raise too_large
    try:
        value = json.loads(document) if document.strip() else []
    except (ValueError, RecursionError) as error:
        raise _bad_json(file, getattr(error, "lineno", 1), error, "write an array of objects") from None
    if isinstance(value, dict) and not any(key.lower() in ("context", "theory", "questions") for key in value):
        arrays = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
        if len(arrays) == 1:  # {"data": [...]}
            value = arrays[0]
    yield from enumerate(value if isinstance(value, list) else [value], 1)


def _holds_json_lines(file: DataFile) -> bool:
    with _text(file) as text:
        lines = iter(partial(text.readline, MAX_LINE_CHARACTERS), "")
        first = list(islice((line for line in lines if line.strip()), 2))
    try:
        return len(first) == 2 and isinstance(json.loads(first[0]), dict)
    except (ValueError, RecursionError):
        return False


def _find_header(file: DataFile, lines: list[str]) -> tuple[int, str]:
    """The header's position and delimiter: the first line that, split some way, names the columns."""
    readings = [(n, d, next(csv.reader([line], delimiter=d))) for n, line in enumerate(lines) for d in _DELIMITERS]
    closest = (0, 0, readings[0][2])
    for position, delimiter, cells in readings:
        try:
            columns = match_columns(cells)
        except CellError as error:
            raise InputError(f"{file.name}, line {position + 1}: {error}") from None
        if not columns.missing():
            return position, delimiter
        closest = max(closest, (sum(map(bool, columns)), position, cells), key=lambda reading: reading[0])
    raise InputError(
        f"{file.name}, line {closest[1] + 1}: the header {shown(closest[2])} has no "
        f"{match_columns(closest[2]).missing()[0]} column; start the file with the header context,question,label"
    )


def _delimited(file: DataFile, header: Sequence[str] | None = None) -> Records:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = _lines(file)
    top = list(islice(lines, _LINES_ABOVE_HEADER + 1))
    if not top:
        return
    above, delimiter = (0, "\t") if header else _find_header(file, top)
    if titles := sum(bool(line.strip(_DELIMITERS + ' "\n')) for line in top[:above]):
        logger.warning("%s: skipped %d line(s) of text above the header", file.name, titles)
    rows = csv.reader(chain(top[above:], lines), delimiter=delimiter, strict=True, skipinitialspace=True)
    number = above + 1
    try:
        names = next(rows)
        names = [*header, *[""] * (len(names) - len(header))] if header else names
        number = above + rows.line_num + 1
        for cells in rows:
            if any(map(str.strip, cells)):
                if any(map(str.strip, cells[len(names) :])):
                    raise InputError(
                        f"{file.name}, line {number}: {len(cells)} cells under a header of {len(names)}; "
                        f"put text that holds {delimiter!r} in double quotes"
                    )
                yield number, dict(zip(names, cells + [""] * (len(names) - len(cells)), strict=False))
            number = above + rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file.name}, line {number}: {error}; close each quote, and double those in a cell") from None


def _parquet(file: DataFile) -> Records:
    import pyarrow
    import pyarrow.parquet

    with file.open() as raw:
        try:
            # With a buffer, memory follows the batch and not the row group, which may be the whole file.
            table = pyarrow.parquet.ParquetFile(raw, buffer_size=2**20, pre_buffer=False)
            schema = table.schema_arrow
            wanted = wanted_columns(file.name, schema.names)
            batches = table.iter_batches(4096, columns=wanted, use_threads=False)
            features = json.loads((schema.metadata or {}).get(b"huggingface", "{}")).get("info", {}).get("features")
            yield from arrow_records(file.name, batches, features or {})
        except (pyarrow.ArrowException, OSError, UnicodeDecodeError, json.JSONDecodeError) as error:
            raise InputError(f"{file.name}: not a readable Parquet file ({error}); write or copy it again") from None


def wanted_columns(name: str, names: Sequence[str]) -> list[str]:
    try:
        return [column for column in require_columns(names) if column]
    except CellError as error:
        raise InputError(f"{name}: {error}") from None


def arrow_records(name: str, batches: Iterable[Any], features: dict[str, Any]) -> Records:
    """The rows of Arrow batches. A `ClassLabel` is read by its names: in GLUE's order, 0 is "entailment"."""
    import pyarrow
    import pyarrow.compute

    first = 1
    for batch in batches:
        names = batch.schema.names
        label = match_columns(names).label
        columns = [batch.column(column) for column in names]
        if label and (classes := features.get(label, {}).get("names")):
            numbers = batch.column(label)
            try:
                meanings = pyarrow.array([LABEL_NAMES[to_label(word)] for word in classes])
            except CellError as error:
                raise InputError(f"{name}: among the classes {shown(classes)}, {error}") from None
            # An unlabelled row (-1) becomes null, and is refused with its row number.
            known = pyarrow.compute.index_in(numbers, pyarrow.array(range(len(classes)), numbers.type))
            columns[names.index(label)] = meanings.take(known)
        rows = zip(*(column.to_pylist() for column in columns), strict=True)
        yield from enumerate(map(dict, map(partial(zip, names), rows)), first)
        first += batch.num_rows


_READERS: dict[str, Callable[[DataFile], Records]] = {
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".json": _json,
    ".csv": _delimited,
    ".tsv": _delimited,
    ".txt": _delimited,
    ".parquet": _parquet,
}
