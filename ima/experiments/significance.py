"""Which differences in a table are real: each model against each other, and against the best shortcut."""

import json
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import Any, NamedTuple

import numpy as np

from deduction.problem import Problem
from ima.audit.duplicates import theory_groups
from ima.evaluation.statistics import SIGNIFICANCE, compare_runs, holm
from ima.experiments.results import Column, Row


class _Runs(NamedTuple):
    row: Row
    right: np.ndarray  # [runs, theories]
    questions: np.ndarray
    shortcut: dict[str, Any] | None


def paired_tests(columns: Sequence[Column], rows: Sequence[Row]) -> dict[str, list[dict[str, Any]]]:
    """Models meet within a column, if they were trained alike. Holm's correction covers all the tests together."""
    between, against = [], []
    for column in columns:
        entrants = list(_runs(column, rows))
        for first, second in combinations(entrants, 2):
            if first.row.training_name != second.row.training_name:
                continue
            if first.questions.sum() != second.questions.sum():
                shared = min(first.questions.sum(), second.questions.sum())
                first, second = (_on_first_questions(column, own.row, shared) for own in (first, second))
            if np.array_equal(first.questions, second.questions):
                test = compare_runs(first.right, second.right, first.questions)
                between.append({"models": [first.row.label, second.row.label], **_place(column, first.row), **test})
        for row, right, questions, shortcut in entrants:
            theirs = np.array(shortcut["right"] if shortcut else [], float)
            if shortcut and (asked := ~np.isnan(theirs)).any():
                test = compare_runs(right[:, asked], theirs[None, asked], questions[asked])
                against.append({"model": row.label, "shortcut": shortcut["name"], **_place(column, row), **test})
    every = [*between, *against]
    for one, p in zip(every, holm([one["p"] for one in every]), strict=True):
        one.update(p=p, uncorrected_p=one["p"], significant=p < SIGNIFICANCE)
    return {"tests": between, "shortcut_tests": against}


def _place(column: Column, row: Row) -> dict[str, Any]:
    return {"dataset": column.name, **({"training": row.training_name} if row.training_name else {})}


def _runs(column: Column, rows: Sequence[Row]) -> Iterator[_Runs]:
    """A score from before tallies were kept is not made again, and so has no test."""
    for row in rows if column.rows else ():
        assert column.rows is not None
        tallies = [cell.tally(column.rows.sha256) for cell in row.shown_cells.values()]
        kept = [tally for tally in tallies if tally and tally["questions"] == (tallies[0] or {}).get("questions")]
        if kept and len(kept) == len(tallies):
            right = np.array([tally["right"] for tally in kept])
            yield _Runs(row, right, np.array(kept[0]["questions"]), kept[0]["shortcut"])


def _on_first_questions(column: Column, row: Row, count: int) -> _Runs:
    """Where one model has a limit of its own, both are tested on the questions that both were asked."""
    assert column.rows is not None
    right = []
    for cell in row.shown_cells.values():
        with cell.predictions_file(column.rows.sha256).open(encoding="utf-8") as lines:
            answers = list(map(json.loads, islice(lines, count)))
        theories = theory_groups([Problem(answer["theory_id"], answer["context"], []) for answer in answers])
        right.append(np.bincount(theories, [answer["correct"] for answer in answers]))
    return _Runs(row, np.array(right), np.bincount(theories), None)
