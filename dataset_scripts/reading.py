"""From a JSON lines, JSON, CSV, TSV or Parquet file, flat or nested, to a stream of problems."""

import csv
import hashlib
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from dataset_scripts import columns as cells
from dataset_scripts.columns import CellError, Columns, match_columns, missing_role, require_columns, shown
from dataset_scripts.text_files import DELIMITERS, DataFile, Records, csv_rows, json_lines, json_value
from deduction.errors import InputError
from deduction.problem import Problem, Question

logger = logging.getLogger(__name__)

ARROW_BATCH = 4096
_INSTRUCTION_KEYS = {"system", "instruction", "input", "output"}


def file_format(name: str) -> str | None:
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    return suffix if suffix in _READERS else None


def read_problems(file: DataFile, classes: Sequence[str] = (), header: Sequence[str] = ()) -> Iterator[Problem]:
    """`classes` name the labels 0, 1 and 2. `header` replaces that of a tab-separated file."""
    if (suffix := file_format(file.name)) is None:
        if file.name.lower().endswith((".zip", ".tar", ".tar.gz", ".tgz")):
            raise InputError(f"{file.name} is an archive; unpack it, or name its dataset, as in pararules:depth-3@PATH")
        raise InputError(f"{file.name}: unknown format; save it as one of {', '.join(_READERS)}")
    records = _delimited(file, header) if _READERS[suffix] is _delimited else _READERS[suffix](file)
    return records_to_problems(file.name, "row" if suffix in (".json", ".parquet") else "line", records, classes)


def _json(file: DataFile) -> Records:
    value = json_value(file)
    if isinstance(value, dict) and not any(key.lower() in ("context", "theory", "questions") for key in value):
        arrays = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
        value = arrays[0] if len(arrays) == 1 else value  # {"data": [...]}
    yield from enumerate(value if isinstance(value, list | Iterator) else [value], 1)


def _find_header(name: str, lines: list[str]) -> tuple[int, str]:
    """The header's position and delimiter: the first line that, split some way, names the columns."""
    faults: dict[int, str] = {}  # by how many columns a line names
    for position, line in enumerate(lines):
        for delimiter in DELIMITERS:
            place, names = f"{name}, line {position + 1}", next(csv.reader([line], delimiter=delimiter))
            try:
                columns = match_columns(names)
            except CellError as error:
                raise InputError(f"{place}: {error}") from None
            if not (role := missing_role(columns)):
                return position, delimiter
            faults.setdefault(sum(map(bool, columns.values())), f"{place}: the header {shown(names)} has no {role}")
    raise InputError(f"{faults[max(faults)]} column; start the file with the header context,question,label")


def _delimited(file: DataFile, header: Sequence[str] = ()) -> Records:
    rows = csv_rows(file, (lambda *_: (0, "\t")) if header else _find_header)
    _, names = next(rows, (0, []))
    yield from ((number, dict(zip(header or names, row, strict=False))) for number, row in rows)


def _parquet(file: DataFile) -> Records:
    import pyarrow.parquet

    with file.open() as raw:
        try:
            # With a buffer, memory follows the batch and not the row group, which may be the whole file.
            table = pyarrow.parquet.ParquetFile(raw, buffer_size=2**20, pre_buffer=False)
            schema = table.schema_arrow
            batches = table.iter_batches(ARROW_BATCH, columns=used_columns(file.name, schema.names), use_threads=False)
            features = json.loads((schema.metadata or {}).get(b"huggingface", "{}")).get("info", {}).get("features")
            yield from arrow_records(batches, features or {})
        except (pyarrow.ArrowException, OSError, UnicodeDecodeError, json.JSONDecodeError) as error:
            raise InputError(f"{file.name}: not a readable Parquet file ({error}); write or copy it again") from None


_READERS: dict[str, Callable[[DataFile], Records]] = {
    **dict.fromkeys((".jsonl", ".ndjson"), json_lines),
    ".json": _json,
    **dict.fromkeys((".csv", ".tsv", ".txt"), _delimited),
    ".parquet": _parquet,
}


def used_columns(name: str, names: list[str]) -> list[str]:
    try:
        used = _INSTRUCTION_KEYS if {*names} == _INSTRUCTION_KEYS else require_columns(tuple(names)).values()
    except CellError as error:
        raise InputError(f"{name}: {error}") from None
    return [column for column in names if column in used]


def arrow_records(batches: Iterable[Any], features: dict[str, Any]) -> Records:
    """The rows of Arrow batches. A `ClassLabel` is read by its names: in GLUE's order, 0 is "entailment"."""
    label = match_columns(features)["label"]
    names = dict(enumerate(features[label].get("names", ()))) if isinstance(features.get(label), dict) else {}
    rows = (row for batch in batches for row in batch.to_pylist())
    return enumerate((row | {label: names.get(row[label])} for row in rows) if names else rows, 1)


def records_to_problems(name: str, unit: str, records: Records, classes: Sequence[str] = ()) -> Iterator[Problem]:
    """A nested record is one problem, and so is a run of flat records with one context."""
    problem, last_theory, unasked = None, None, 0
    for number, record in records:
        try:
            if type(record) is not dict:
                raise CellError(f"found {shown(record)}; write an object with a context, a question and a label")
            row = cells.from_instruction(record) if record.keys() == _INSTRUCTION_KEYS else record
            columns = require_columns(tuple(row))
            names = classes if classes or columns["nli"] else None  # with None, numbers mean what ours do
            if columns["question"]:
                questions = [_question(row, columns, number, names)]
                theory = (row[columns["context"]], row.get(columns["theory_id"]))
            else:
                questions, theory = _nested_questions(row[columns["questions"]], number, names), None
            if not questions:
                unasked += 1
            elif problem and theory and theory == last_theory:
                problem.questions.extend(questions)
            else:
                yield from [problem] if problem else []
                problem, last_theory = _problem(row, columns, questions), theory
        except CellError as error:
            raise InputError(f"{name}, {unit} {number}: {error}{_if_no_data(record)}") from None
    if problem is None:
        raise InputError(f"{name} has no questions; add rows with a context, a question and a label")
    if unasked:
        logger.warning("%s: skipped %d context(s) with no questions", name, unasked)
    yield problem


def _if_no_data(record: Any) -> str:
    """A line of totals, of units or of Markdown looks like a row with gaps, and only its text shows the cause."""
    filled = [cell for cell in record.values() if cell not in ("", None)] if type(record) is dict else []
    has_gaps = filled and len(filled) < len(record) and all(len(str(cell)) < 40 for cell in filled)
    return f" (it holds only {shown(filled)})" if has_gaps else ""


def _problem(row: dict[str, Any], columns: Columns, questions: list[Question]) -> Problem:
    context = cells.to_text(row[columns["context"]], "context")
    if columns["folio"]:  # one premise a line; those with no full stop would pass for wrapped text
        lines = filter(None, map(str.strip, context.splitlines()))
        context = "\n".join(line if re.search(r"[.!?][\"'”’)]*$", line) else f"{line}." for line in lines)
    theory_id = row.get(columns["theory_id"] if columns["question"] else columns["theory_id"] or columns["id"])
    if theory_id in (None, ""):  # from the text, so that a context has one id wherever its rows lie
        theory_id = hashlib.blake2b(context.encode(), digest_size=8).hexdigest()
    return Problem(str(theory_id), context, questions, cells.to_json_text(row.get(columns["context_forms"])))


def _nested_questions(entries: Any, number: int, classes: Sequence[str] | None) -> list[Question]:
    if isinstance(entries, dict):
        values = list(entries.values())
        if values and all(isinstance(column, list) and len(column) == len(values[0]) for column in values):
            # `datasets` stores a sequence of objects as an object of lists.
            entries = [dict(zip(entries, row, strict=True)) for row in zip(*values, strict=True)]
        else:  # ProofWriter's {"Q1": {...}}, which Arrow pads with nulls
            entries = [entry for entry in values if entry is not None]
    if not isinstance(entries, list) or any(type(entry) is not dict for entry in entries):
        raise CellError(f"the questions are {shown(entries)}; write a list of objects with a question and a label")
    questions = []
    for position, entry in enumerate(entries, 1):
        try:
            questions.append(_question(entry, require_columns(tuple(entry), True), f"{number}-{position}", classes))
        except CellError as error:
            raise CellError(f"in question {position}, {error}") from None
    return questions


def _question(row: dict[str, Any], columns: Columns, default_id: object, classes: Sequence[str] | None) -> Question:
    text, label = cells.to_text(row[columns["question"]], "question"), row[columns["label"]]
    if columns["options"]:
        text, label = cells.multiple_choice(text, row[columns["options"]], label)
    if classes is not None or columns["nli"]:
        label = cells.class_name(label, classes or ())
    depth, question_id = row.get(columns["depth"]), row.get(columns["id"])
    if depth is None and type(meta := row.get(columns["meta"])) is dict:
        depth = meta.get("QDep", meta.get("depth"))
    return Question(
        str(default_id if question_id in (None, "") else question_id),
        text,
        cells.to_label(label),
        cells.to_depth(depth),
        columns["question_form"] and cells.to_json_text(row[columns["question_form"]]),
        columns["proof"] and cells.to_json_text(row[columns["proof"]]),
    )
