"""Repeated theories and questions, within and across splits."""

from array import array
from itertools import combinations
from typing import Any

import numpy as np

from deduction.problem import Problem
from deduction.sentences import split_sentences


def theory_hash(context: str) -> int:
    """The same for two contexts that differ only in case, spacing or the order of their sentences."""
    return hash(frozenset(map(_plain, split_sentences(context))))


def _plain(sentence: str) -> str:
    return " ".join(sentence.lower().rstrip(".!? ").split())


class SplitHashes:
    def __init__(self) -> None:
        self.theories = array("q")
        self.names = array("q")  # of each theory with its id
        self.questions = array("q")
        self.labels = array("b")

    def add(self, problem: Problem) -> None:
        theory = theory_hash(problem.context)
        self.theories.append(theory)
        self.names.append(hash((theory, problem.id)))
        for question in problem.questions:
            self.questions.append(hash((theory, _plain(question.text))))
            self.labels.append(question.label)

    def repeats(self) -> dict[str, int]:
        """Copies beyond the first. The scattered rows of one theory, under one id, are not copies of it."""
        questions, labels = np.asarray(self.questions), np.asarray(self.labels, dtype=bool)
        return {
            "theories": len(np.unique(self.names)) - len(np.unique(self.theories)),
            "questions": len(questions) - len(np.unique(questions)),
            "conflicting_labels": len(np.intersect1d(questions[labels], questions[~labels])),
        }


def duplicates(splits: dict[str, SplitHashes]) -> dict[str, Any]:
    return {
        "within": {name: hashes.repeats() for name, hashes in splits.items()},
        "across": {
            f"{first}/{second}": {
                "theories": len(np.intersect1d(splits[first].theories, splits[second].theories)),
                "questions": len(np.intersect1d(splits[first].questions, splits[second].questions)),
            }
            for first, second in combinations(splits, 2)
        },
    }
