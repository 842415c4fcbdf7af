"""Accuracy by depth, as an `evaluate.Metric` that needs no network."""

from collections.abc import Sequence
from typing import Any

import datasets
import evaluate
import numpy as np

from ima.evaluation.statistics import accuracy_by_depth


class DepthAccuracy(evaluate.Metric):
    """`compute(predictions=, references=, depths=, theory_ids=)`, or itself as a `Trainer`'s `compute_metrics`.

    Predictions may be logits. A depth may be None. Without `theory_ids`, each question counts as its own theory.
    """

    def _info(self) -> Any:
        integer = datasets.Value("int32")
        return evaluate.MetricInfo(
            description="Accuracy overall and by reasoning depth, with 95% intervals from resampling theories.",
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
        super().add_batch(
            predictions=[_label(each) for each in predictions],
            references=references,
            depths=[None] * len(predictions) if depths is None else depths,
            theory_ids=[""] * len(predictions) if theory_ids is None else [own or "" for own in theory_ids],
        )

    def add(self, *, prediction: Any, reference: Any, depths: Any = None, theory_ids: Any = None) -> None:
        """Add one row."""
        self.add_batch(predictions=[prediction], references=[reference], depths=[depths], theory_ids=[theory_ids])

    def _compute(
        self,
        predictions: Sequence[int],
        references: Sequence[int],
        depths: Sequence[int | None],
        theory_ids: Sequence[str],
    ) -> dict[str, Any]:
        correct = np.array(predictions[:]) == np.array(references[:])
        theories = np.array([f"id {own}" if own else f"row {row}" for row, own in enumerate(theory_ids[:])])
        return accuracy_by_depth(correct, theories, np.array([-1 if depth is None else depth for depth in depths[:]]))


def _label(prediction: Any) -> Any:
    scores = prediction.tolist() if hasattr(prediction, "tolist") else prediction
    return scores.index(max(scores)) if isinstance(scores, list | tuple) else scores
