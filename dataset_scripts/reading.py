"""From a file's records, flat or nested, to problems."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from dataset_scripts.columns import (
    LABELS,
    CellError,
    Columns,
    closed_sentences,
    multiple_choice,
    require_columns,
    shown,
    to_depth,
    to_json_text,
    to_label,
    to_text,
)
from dataset_scripts.formats import read_records
from dataset_scripts.text_files import DataFile, Records
from deduction.errors import InputError
from deduction.problem import Problem, Question

logger = logging.getLogger(__name__)

_columns = lru_cache(maxsize=256)(require_columns)
# Each distinct spelling is interpreted once; `typed` keeps True from passing for the depth 1.
_label = lru_cache(maxsize=256)(to_label)
_depth = lru_cache(maxsize=256, typed=True)(to_depth)


def read_problems(file: DataFile, header: Sequence[str] | None = None) -> Iterator[Problem]:
    return records_to_problems(file.name, *read_records(file, header))


def records_to_problems(name: str, unit: str, records: Records) -> Iterator[Problem]:
    """A nested record is one problem, and so is a run of flat records with one context."""
    problem = None
    last: object = None
    record: Any = None
    number = unasked = 0
    try:
        for number, record in records:
            if type(record) is not dict:
                raise CellError(f"found {shown(record)}; write an object with a context, a question and a label")
            columns = _columns(tuple(record))
            if columns.question is None:
                questions = _nested_questions(record[columns.questions], number)
                if not questions:
                    unasked += 1
                    continue
                if problem:
                    yield problem
                problem, last = _problem(record, columns, columns.theory_id or columns.id, questions), None
                continue
            question = _question(record, columns, number)
            theory = (record[columns.context], record.get(columns.theory_id))
            if problem and theory == last:
                problem.questions.append(question)
                continue
            if problem:
                yield problem
            problem, last = _problem(record, columns, columns.theory_id, [question]), theory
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


def _problem(record: dict[Any, Any], columns: Columns, id_column: str | None, questions: list[Question]) -> Problem:
    written = record[columns.context]
    context = to_text(closed_sentences(written) if columns.formulas else written, "context")
    theory_id = record.get(id_column)
    if theory_id is None or theory_id == "":
        # From the text, so that a context has one id wherever its rows lie.
        theory_id = hashlib.blake2b(context.encode(), digest_size=8).hexdigest()
    return Problem(str(theory_id), context, questions, to_json_text(record.get(columns.context_forms)))


def _nested_questions(entries: Any, number: int) -> list[Question]:
    if isinstance(entries, dict):
        values = list(entries.values())
        if values and all(isinstance(column, list) and len(column) == len(values[0]) for column in values):
            # `datasets` stores a sequence of objects as an object of lists.
            entries = [dict(zip(entries, row, strict=True)) for row in zip(*values, strict=True)]
        else:  # ProofWriter's {"Q1": {...}}, which Arrow pads with nulls
            entries = [entry for entry in values if entry is not None]
    if not isinstance(entries, list):
        raise CellError(f"the questions are {shown(entries)}; write a list of objects with a question and a label")
    questions = []
    for position, entry in enumerate(entries, 1):
        try:
            if type(entry) is not dict:
                raise CellError(f"found {shown(entry)}; write an object with a question and a label")
            questions.append(_question(entry, _columns(tuple(entry), True), f"{number}-{position}"))
        except CellError as error:
            raise CellError(f"in question {position}, {error}") from None
    return questions


def _question(record: dict[Any, Any], columns: Columns, default_id: object) -> Question:
    """Runs once a row, millions of times: the usual values are settled here, the rest by `columns`."""
    text = record[columns.question]
    if type(text) is not str or not text.isascii() or not text.strip():
        text = to_text(text, "question")
    label = record[columns.label]
    if columns.options:
        text, label = multiple_choice(text, record[columns.options], label)
    depth = record.get(columns.depth)
    if depth is None and type(meta := record.get(columns.meta)) is dict:
        depth = meta.get("QDep", meta.get("depth"))
    try:
        label = LABELS[label] if label in LABELS else _label(label)
        depth = _depth(depth)
    except TypeError:  # a list or an object, which cannot be looked up
        label, depth = to_label(label), to_depth(depth)
    question_id = record.get(columns.id)
    return Question(
        str(default_id if question_id is None or question_id == "" else question_id),
        text,
        label,
        depth,
        columns.question_form and to_json_text(record[columns.question_form]),
        columns.proof and to_json_text(record[columns.proof]),
    )
