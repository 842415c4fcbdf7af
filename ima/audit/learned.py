"""Adding the two classifiers to the baselines: on which questions they are fitted, and on which they are scored."""

import hashlib
import heapq
from collections.abc import Iterable
from typing import Any

import numpy as np

from deduction.layout import plain_question, plain_text
from deduction.problem import Problem
from ima.audit.baselines import NOT_ASKED, Baselines
from ima.audit.classifiers import CLASSIFIERS, MIN_GROUPS, classifier_answers
from ima.audit.duplicates import pair_id, theory_groups

# The classifiers hold their rows in memory, so they get a sample of anything larger. All else sees every row.
CLASSIFIER_QUESTIONS = 30_000


class Sample:
    """The problems with the highest hashes: spread over the whole stream, the same each time, and in whole pairs."""

    def __init__(self, problems: Iterable[Problem] = ()) -> None:
        self._heap: list[tuple[bytes, int, Problem]] = []
        self._questions = self._seen = 0
        for problem in problems:
            self.add(problem)

    def add(self, problem: Problem) -> None:
        rank = hashlib.blake2b(pair_id(problem).encode(errors="replace"), digest_size=8).digest()
        heapq.heappush(self._heap, (rank, self._seen, problem))
        self._seen += len(problem.questions)
        self._questions += len(problem.questions)
        while self._questions - len(self._heap[0][2].questions) >= CLASSIFIER_QUESTIONS:
            self._questions -= len(heapq.heappop(self._heap)[2].questions)

    def problems(self) -> list[Problem]:
        return [_laid_out(problem) for _, _, problem in sorted(self._heap)]

    def rows(self) -> list[int]:
        """Where the questions of those problems stood in the stream."""
        return [first + row for _, first, problem in sorted(self._heap) for row in range(len(problem.questions))]


def _laid_out(problem: Problem) -> Problem:
    questions = [
        one if (text := plain_question(one.text)) is one.text else one._replace(text=text) for one in problem.questions
    ]
    return problem._replace(context=plain_text(problem.context), questions=questions)


def add_classifiers(baselines: Baselines, sample: Sample, training: list[Problem]) -> dict[str, Any]:
    baselines.answers.update({name: np.full_like(baselines.labels, NOT_ASKED) for name in CLASSIFIERS})
    scored, rows = sample.problems(), sample.rows()
    groups = theory_groups(scored)  # twins look alike, so a fit on one would score below chance on the other
    if len(training) < MIN_GROUPS:
        training = []
        if len(set(groups)) < MIN_GROUPS:
            return {"n": 0, "fit": f"not fitted: they need {MIN_GROUPS} theories"}
    for name, answers in classifier_answers(scored, groups, training).items():
        baselines.answers[name][rows] = answers
    fit = f"fitted on {sum(len(problem.questions) for problem in training):,} questions of the train split"
    return {"n": len(rows), "fit": fit if training else "cross-validated, with each theory and pair in one fold"}
