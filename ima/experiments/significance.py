"""Which differences in a table are real: each model against each other, and against the best shortcut."""

import json
from collections.abc import Iterator
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np
from scipy.stats import binom

from deduction.problem import Problem
from ima.audit.duplicates import theory_groups
from ima.evaluation.report import pair_chance
from ima.evaluation.statistics import SIGNIFICANCE, compare_runs, holm
from ima.experiments.study import Column, Row, Study

Test = dict[str, Any]


def paired_tests(study: Study) -> tuple[list[Test], list[Test]]:
    """Between models that were trained alike, and against the shortcuts. Holm's correction covers them all."""
    between, against = [], []
    for column in study.columns:
        rows = [row for row in study.rows if row.scores(column)]
        for first, second in combinations(rows, 2):
            if first.training_name == second.training_name and (test := _between(first, second, column)):
                between.append({"models": [first.label, second.label], **_place(first, column), **test})
        against += [{"model": r.label, **_place(r, column), **test} for r in rows if (test := _against(r, column))]
    every = between + against
    for test, p in zip(every, holm([test["p"] for test in every]), strict=True):
        test.update(p=p, uncorrected_p=test["p"], significant=p < SIGNIFICANCE)
    return between, against


def _place(row: Row, column: Column) -> dict[str, str]:
    return {"dataset": column.name, **({"training": row.training_name} if row.training_name else {})}


def _tallies(rows: list[Row], column: Column) -> tuple[list[np.ndarray], np.ndarray] | None:
    """Each row's right answers [runs, theories] and the theories' questions, if all runs were asked the same."""
    tallies = [[score.tally for score in row.scores(column).values()] for row in rows]
    questions, *others = (tally["questions"] for runs in tallies for tally in runs)
    if any(other != questions for other in others):
        return None
    return [np.array([tally["right"] for tally in runs]) for runs in tallies], np.array(questions)


def _between(first: Row, second: Row, column: Column) -> Test | None:
    """Where one model has a limit of its own, both are tested on the questions that both were asked."""
    if found := _tallies([first, second], column):
        (ours, theirs), questions = found
        return compare_runs(ours, theirs, questions)
    runs = [list(_answers(row, column)) for row in (first, second)]
    if not all(runs):
        return None
    shared = [key for key in runs[0][0] if all(key in run for run in runs[0] + runs[1])]
    theories = theory_groups([Problem(theory, context, []) for theory, context, _ in shared])
    ours, theirs = (np.array([np.bincount(theories, [run[key] for key in shared]) for run in row]) for row in runs)
    return compare_runs(ours, theirs, np.bincount(theories))


def _answers(row: Row, column: Column) -> Iterator[dict[tuple[str, str, str], bool]]:
    for file in filter(None, (row.cells[seed].predictions_file(column.rows.sha256) for seed in row.scores(column))):
        with open(file, encoding="utf-8") as lines:
            answers = (answer for answer in map(json.loads, lines) if not answer["perturbation"])
            yield {(answer["theory_id"], answer["context"], answer["id"]): answer["correct"] for answer in answers}


def _against(row: Row, column: Column) -> Test | None:
    scores = list(row.scores(column).values())
    result, shortcut = scores[0].result, scores[0].tally["shortcut"]
    theirs = np.array(shortcut["right"] if shortcut else [], float)
    if not (asked := ~np.isnan(theirs)).any() or not (found := _tallies([row], column)):
        return None
    [ours], questions = found
    test = compare_runs(ours[:, asked], theirs[None, asked], questions[asked])
    if result["pairs"] and test["difference"] > 0:  # a shortcut gets one twin of each pair, so guessing is the bar
        pairs, share = result["pairs"]["n"], fmean(score.result["pair_accuracy"] for score in scores)
        by_chance = binom.sf(round(share * pairs) - 1, pairs, pair_chance(result))
        test["p"] = min(1.0, max(test["p"], 2 * float(by_chance)))
    return {"shortcut": shortcut["name"], **test}
