"""Accuracy by depth, as an `evaluate.Metric` that needs no network."""

from typing import Any

import datasets
import evaluate
import numpy as np

from deduction.errors import InputError
from ima.evaluation.statistics import accuracy_by_depth


class DepthAccuracy(evaluate.Metric):
    """`compute(predictions=, references=, depths=, theory_ids=)`, or itself as a `Trainer`'s `compute_metrics`.

    A prediction is a label, P(true), or a score for each label. A depth may be None. Without `theory_ids`, each
    question counts as its own theory.
    """

    def _info(self) -> Any:
        integer = datasets.Value("int32")
        return evaluate.MetricInfo(
            description="Accuracy overall and by reasoning depth, with 95% intervals over theories.",
            citation="",
            inputs_description="predictions and references (1 is true, 2 unknown), depths, and theory ids",
            features=datasets.Features(
                predictions=integer, references=integer, depths=integer, theory_ids=datasets.Value("string")
            ),
        )

    def __call__(self, evaluation: Any) -> dict[str, float]:
        logits = evaluation.predictions[0] if isinstance(evaluation.predictions, tuple) else evaluation.predictions
        return {"accuracy": self.compute(predictions=logits, references=evaluation.label_ids)["accuracy"]}

    def compute(self, *, predictions: Any = None, references: Any = None, **columns: Any) -> Any:
        """Of these rows and those added before."""
        if predictions is not None:
            self.add_batch(predictions=predictions, references=references, **columns)
        return super().compute()

    def add_batch(self, *, predictions: Any, references: Any, depths: Any = None, theory_ids: Any = None) -> None:
        """Add rows."""
        ids = [None] * len(predictions) if theory_ids is None else theory_ids
        super().add_batch(
            predictions=[_label(each) for each in predictions],
            references=references,
            depths=[None] * len(predictions) if depths is None else depths,
            theory_ids=["" if id_ is None else str(_plain(id_)) for id_ in ids],
        )

    def add(self, *, prediction: Any, reference: Any, depths: Any = None, theory_ids: Any = None) -> None:
        """Add one row."""
        self.add_batch(predictions=[prediction], references=[reference], depths=[depths], theory_ids=[theory_ids])

    def _compute(self, predictions: Any, references: Any, depths: Any, theory_ids: Any) -> dict[str, Any]:
        correct = np.array(predictions[:]) == np.array(references[:])
        theories = np.array([f"id {id_}" if id_ else f"row {row}" for row, id_ in enumerate(theory_ids[:])])
        return accuracy_by_depth(correct, theories, np.array([-1 if depth is None else depth for depth in depths[:]]))


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _label(prediction: Any) -> Any:
    value = _plain(prediction)
    if isinstance(value, list | tuple):
        if len(value) > 1 and not np.isnan(value).any():
            return value.index(max(value))
    elif not isinstance(value, float) or value == 2:
        return value
    elif 0 <= value <= 1:
        return int(value > 0.5)
    raise InputError(f"a prediction is {value!r}; give a label, P(true), or a score for each label")
