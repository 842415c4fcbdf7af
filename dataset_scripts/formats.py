"""The records of a JSON lines, JSON, CSV, TSV or Parquet file, streamed, each with its line or row number."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from dataset_scripts.columns import CellError, match_columns, require_columns, shown, to_label
from dataset_scripts.text_files import DELIMITERS, DataFile, Records, csv_rows, json_lines, json_value
from deduction.errors import InputError
from deduction.problem import LABEL_NAMES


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


def _json(file: DataFile) -> Records:
    value = json_value(file)
    if isinstance(value, dict) and not any(key.lower() in ("context", "theory", "questions") for key in value):
        arrays = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
        if len(arrays) == 1:  # {"data": [...]}
            value = arrays[0]
    yield from enumerate(value if isinstance(value, list | Iterator) else [value], 1)


def _find_header(name: str, lines: list[str]) -> tuple[int, str]:
    """The header's position and delimiter: the first line that, split some way, names the columns."""
    readings = [(n, d, next(csv.reader([line], delimiter=d))) for n, line in enumerate(lines) for d in DELIMITERS]
    closest = (0, 0, readings[0][2])
    for position, delimiter, cells in readings:
        try:
            columns = match_columns(cells)
        except CellError as error:
            raise InputError(f"{name}, line {position + 1}: {error}") from None
        if not columns.missing():
            return position, delimiter
        closest = max(closest, (sum(map(bool, columns)), position, cells), key=lambda reading: reading[0])
    raise InputError(
        f"{name}, line {closest[1] + 1}: the header {shown(closest[2])} has no "
        f"{match_columns(closest[2]).missing()[0]} column; start the file with the header context,question,label"
    )


def _delimited(file: DataFile, header: Sequence[str] | None = None) -> Records:
    rows = csv_rows(file, (lambda *_: (0, "\t")) if header else _find_header)
    _, names = next(rows, (0, []))
    yield from ((number, dict(zip(header or names, cells, strict=False))) for number, cells in rows)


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
    ".jsonl": json_lines,
    ".ndjson": json_lines,
    ".json": _json,
    ".csv": _delimited,
    ".tsv": _delimited,
    ".txt": _delimited,
    ".parquet": _parquet,
}
