"""Which differences in a table are real: each model against each other, and against the best shortcut."""

import json
from collections.abc import Iterator, Sequence
from itertools import combinations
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
                first, second = _on_shared_questions(column, [first.row, second.row])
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


def _on_shared_questions(column: Column, rows: Sequence[Row]) -> Iterator[_Runs]:
    """Where one model has a limit of its own, both are tested on the questions that both were asked."""

    def answers_of(cell: Any) -> dict[tuple[str, str, str], bool]:
        assert column.rows is not None
        with cell.predictions_file(column.rows.sha256).open(encoding="utf-8") as lines:
            answers = (answer for answer in map(json.loads, lines) if not answer["perturbation"])
            return {(answer["theory_id"], answer["context"], answer["id"]): answer["correct"] for answer in answers}

    runs = [list(map(answers_of, row.shown_cells.values())) for row in rows]
    shared = [key for key in runs[0][0] if all(key in run for of_row in runs for run in of_row)]
    theories = theory_groups([Problem(theory, context, []) for theory, context, _ in shared])
    for row, of_row in zip(rows, runs, strict=True):
        right = [np.bincount(theories, [run[key] for key in shared]) for run in of_row]
        yield _Runs(row, np.array(right), np.bincount(theories), None)
