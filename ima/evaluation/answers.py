"""What is put to a model, and what comes back."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from deduction.errors import InputError
from deduction.logic import Logic
from deduction.problem import UNKNOWN, Problem, Question
from ima.audit.verdicts import NO_ANSWER
from ima.data import Data
from ima.data.table import QuestionTable
from ima.inference.labels import chosen, of_true


class Task(NamedTuple):
    data: Data
    table: QuestionTable  # laid out
    logic: Logic
    labels: int  # how many the dataset has
    shots: Sequence[Any] = ()
    perturbation: str | None = None

    def asked(self) -> Iterator[tuple[Problem, Question]]:
        return ((problem, question) for problem in self.table.problems for question in problem.questions)


class Answers(NamedTuple):
    labels: np.ndarray  # NO_ANSWER, which counts as wrong, where the model gave none
    probabilities: np.ndarray | None  # of true; None from a model that has none
    counts: dict[str, Any]  # these join the result
    is_three_way: bool = False
    replies: Sequence[Any] = ()  # of a chat model
    iterations: int | None = None

    @classmethod
    def from_probabilities(cls, probabilities: np.ndarray, counts: dict[str, Any], dataset: str) -> "Answers":
        if np.isnan(probabilities).any():
            raise InputError(f"the model answers NaN on {dataset}; use bf16 in place of fp16, or restore or retrain it")
        return cls(chosen(probabilities), of_true(probabilities), counts, probabilities.ndim > 1)

    @classmethod
    def from_labels(cls, labels: list[int], probabilities: np.ndarray | None = None, **counts: int) -> "Answers":
        counts["no_answer"] = labels.count(NO_ANSWER)
        return cls(np.array(labels, np.int8), probabilities, counts, UNKNOWN in labels)
