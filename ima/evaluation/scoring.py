"""From a model's answers to a result: accuracy by depth, on twins and on hard questions, against the shortcuts."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from deduction.logic import Logic
from deduction.problem import LABEL_NAMES, Problem
from ima.audit.baselines import NO_ANSWER, NOT_ASKED, Baselines, rows_by_depth
from ima.audit.classifiers import CLASSIFIERS
from ima.audit.duplicates import pair_id, theory_groups
from ima.data.table import QuestionTable
from ima.evaluation.answers import Answers
from ima.evaluation.report import beats_guessing, best_baseline
from ima.evaluation.statistics import SIGNIFICANCE, accuracy_by_depth, accuracy_with_interval, paired_test


class Scorer:
    """All that scoring needs of the data, which is the same for every model.

    The learned baselines are fitted on `training`, or else cross-validated on the table itself.
    """

    def __init__(self, table: QuestionTable, training: Iterable[Problem] = (), logic: Logic = "closed") -> None:
        self.table, self.logic, self.baselines = table, logic, Baselines(table.problems, logic)
        if not self.baselines.add_classifiers(training)["n"]:
            for name in CLASSIFIERS:
                del self.baselines.answers[name]
        self.theories = np.array(theory_groups(table.problems))[table.context_index]
        self._twins = _twin_rows(table.problems, table.label_count)

    def __call__(self, probabilities: np.ndarray, dataset: str, source: str, split: str | None) -> dict[str, Any]:
        return self.result(Answers.from_probabilities(probabilities, {}, dataset), dataset, source, split)

    def result(self, answers: Answers, dataset: str, source: str, split: str | None) -> dict[str, Any]:
        correct = answers.labels == self.table.labels
        result = accuracy_by_depth(correct, self.theories, self.table.depths)
        for depth, rows in rows_by_depth(self.table.depths).items():
            result["by_depth"][depth]["baselines"] = self.baselines.accuracies(rows)
        baselines = self.baselines.accuracies()
        tests = {name: self._against(name, correct) for name, accuracy in baselines.items() if accuracy is not None}
        beats = all(test["difference"] > 0 and test["p"] < SIGNIFICANCE for test in tests.values()) if tests else None
        result = {
            **{"dataset": dataset, "source": source, "split": split, **result},
            **self._on_twins(correct),
            **self._on_hard_questions(correct),
            **(self._three_way(answers.labels) if self.logic != "closed" or answers.is_three_way else {}),
            **{"baselines": baselines, "paired_tests": tests},
            **answers.counts,
        }
        return {**result, "beats_baselines": beats and beats_guessing(result)}

    def tally(self, answers: Answers, result: dict[str, Any]) -> dict[str, Any]:
        """For each theory: its questions, and how many the model and the best baseline got right.

        That is all that a paired test needs. A learned baseline has None for a theory outside its sample.
        """

        def by_theory(marks: np.ndarray) -> list[int]:
            return np.bincount(self.theories, marks).astype(int).tolist()

        shortcut = None
        if best := best_baseline(result):
            theirs = self.baselines.answers[best[0]]
            counts = zip(by_theory(theirs == self.table.labels), by_theory(theirs == NOT_ASKED), strict=True)
            shortcut = {"name": best[0], "right": [None if skipped else right for right, skipped in counts]}
        questions = np.bincount(self.theories).tolist()
        return {"questions": questions, "right": by_theory(answers.labels == self.table.labels), "shortcut": shortcut}

    def _three_way(self, answers: np.ndarray) -> dict[str, Any]:
        """`confusion[label][answer]` is a number of questions."""
        labels = np.where(answers == NO_ANSWER, NO_ANSWER, self.table.labels)
        counts = (np.bincount(answers[labels == label], minlength=3) for label in range(self.table.label_count))
        rows = (dict(zip(LABEL_NAMES, row.tolist(), strict=True)) for row in counts)
        return {"logic": self.logic, "confusion": dict(zip(LABEL_NAMES, rows, strict=False))}

    def _against(self, baseline: str, correct: np.ndarray) -> dict[str, float]:
        answers = self.baselines.answers[baseline]
        asked = answers != NOT_ASKED
        return paired_test(correct[asked], (answers == self.table.labels)[asked], self.theories[asked])

    def _on_twins(self, correct: np.ndarray) -> dict[str, Any]:
        if not len(self._twins):
            return {"pair_accuracy": None, "pairs": None}
        pairs = accuracy_with_interval(correct[self._twins].all(1), self.theories[self._twins[:, 0]])
        return {"pair_accuracy": pairs["accuracy"], "pairs": pairs}

    def _on_hard_questions(self, correct: np.ndarray) -> dict[str, Any]:
        """Their atom is no fact, but some rule could conclude it. `mentioned` gets only the derived ones right."""
        stated, mentioned = (self.baselines.answers[name] for name in ("stated", "mentioned"))
        hard, holds = (stated != mentioned) & (mentioned != NO_ANSWER), mentioned == self.table.labels
        kinds = {"derived": hard & holds, "unprovable": hard & ~holds}
        if self.logic != "closed" or not all(rows.any() for rows in kinds.values()):
            return {"hard_accuracy": None, "hard": None}
        parts = {kind: accuracy_with_interval(correct[rows], self.theories[rows]) for kind, rows in kinds.items()}
        return {"hard_accuracy": sum(part["accuracy"] for part in parts.values()) / 2, "hard": parts}


def _twin_rows(problems: list[Problem], labels: int) -> np.ndarray:
    """[sets, labels]: the rows at which twins or triplets are asked the same question, and each has another answer."""
    found: defaultdict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    asked = ((problem, question) for problem in problems for question in problem.questions)
    for row, (problem, question) in enumerate(asked):
        if (pair := pair_id(problem)) != problem.id:
            found[pair, question.text][question.label] = row
    return np.array([list(rows.values()) for rows in found.values() if len(rows) == labels], int)
