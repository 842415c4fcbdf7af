"""Scoring the baselines that do no reasoning, for an audit and beside a model alike."""

import hashlib
import heapq
from collections.abc import Iterable
from typing import Any

import numpy as np

from deduction.layout import plain_question, plain_text
from deduction.logic import Logic
from deduction.logic.shortcuts import three_way_shortcuts
from deduction.problem import Problem
from deduction.shortcuts import SHORTCUTS, shortcut_answers
from ima.audit.classifiers import CLASSIFIERS, classifier_answers
from ima.audit.duplicates import pair_id, theory_groups
from ima.audit.verdicts import NO_ANSWER, exact_readings
from ima.data.table import QuestionTable

NOT_ASKED = -2  # beside the labels and NO_ANSWER
CLASSIFIER_QUESTIONS = 30_000  # the classifiers get a sample of anything larger. All else sees every row.
_FEWEST_THEORIES = 10


def rows_by_depth(depths: np.ndarray) -> dict[str, np.ndarray]:
    """A mask for each depth in rising order, then one for "unknown", which is any negative depth."""
    masks = {str(depth): depths == depth for depth in np.unique(depths[depths >= 0])}
    return {**masks, "unknown": depths < 0} if (depths < 0).any() else masks


class Baselines:
    """Each baseline's answer to each question."""

    def __init__(self, problems: Iterable[Problem], logic: Logic = "closed") -> None:
        self.table = QuestionTable.from_problems(problems, keep_problems=True)
        found = [_shortcuts(problem, logic) for problem in self.table.problems]
        self.answers = {
            name: np.array(
                [NO_ANSWER if answer is None else answer for each in found for answer in each[name]], np.int8
            )
            for name in SHORTCUTS
        }
        if logic != "closed":
            self.answers["majority"] = np.full_like(
                self.table.labels, np.bincount(self.table.labels, minlength=1).argmax()
            )

    def add_classifiers(self, training: Iterable[Problem]) -> dict[str, Any]:
        """Fitted on `training`, or else cross-validated. Says how, and on how many questions they are scored."""
        self.answers |= {name: np.full_like(self.table.labels, NOT_ASKED) for name in CLASSIFIERS}
        sample, fitted_on = _sample(self.table.problems), list(_sample(training).values())
        groups = theory_groups(list(sample.values()))  # a fit on one twin would score below chance on the other
        fit = f"fitted on {sum(len(problem.questions) for problem in fitted_on):,} questions of the train split"
        if len(fitted_on) < _FEWEST_THEORIES:
            fitted_on, fit = [], "cross-validated, with each theory and pair in one fold"
            if len(set(groups)) < _FEWEST_THEORIES:
                return {"n": 0, "fit": f"not fitted: they need {_FEWEST_THEORIES} theories"}
        starts = np.searchsorted(self.table.context_index, np.arange(len(self.table.problems) + 1))
        rows = [row for place in sample for row in range(starts[place], starts[place + 1])]
        for name, answers in classifier_answers(list(sample.values()), groups, fitted_on).items():
            self.answers[name][rows] = answers
        return {"n": len(rows), "fit": fit}

    def accuracies(self, rows: np.ndarray | slice = slice(None)) -> dict[str, float | None]:
        """None for a baseline that cannot parse some of the rows: its score could not stand beside a model's."""
        unable = {name for name, answers in self.answers.items() if NO_ANSWER in answers[rows]}
        return {name: None if name in unable else self.score(name, rows)["accuracy"] for name in self.answers}

    def score(self, name: str, rows: np.ndarray | slice) -> dict[str, Any]:
        """On those of the rows that the baseline answered."""
        answers = self.answers[name][rows]
        n = int((answers >= 0).sum())
        return {"n": n, "accuracy": int((answers == self.table.labels[rows]).sum()) / n if n else None}


def _shortcuts(problem: Problem, logic: Logic) -> dict[str, list[Any]]:
    texts = [question.text for question in problem.questions]
    if logic == "closed":
        return shortcut_answers(problem.context, texts)
    return three_way_shortcuts(exact_readings(problem.context, texts), texts)


def _sample(problems: Iterable[Problem]) -> dict[int, Problem]:
    """By their places, the problems with the highest hashes: spread over the stream, and in whole pairs. Laid out."""
    ranked = (
        (hashlib.blake2b(pair_id(problem).encode(errors="replace"), digest_size=8).digest(), place, problem)
        for place, problem in enumerate(problems)
    )
    chosen, questions = {}, 0
    for _, place, problem in heapq.nlargest(CLASSIFIER_QUESTIONS, ranked):
        asked = [question._replace(text=plain_question(question.text)) for question in problem.questions]
        chosen[place] = problem._replace(context=plain_text(problem.context), questions=asked)
        if (questions := questions + len(asked)) >= CLASSIFIER_QUESTIONS:
            break
    return dict(reversed(chosen.items()))
