"""Accuracy by depth, as an `evaluate.Metric` that needs no network."""

from collections.abc import Sequence
from typing import Any

import datasets
import evaluate
import numpy as np

RESAMPLES = 1_000


def accuracy_with_interval(correct: np.ndarray, theories: np.ndarray) -> dict[str, Any]:
    """The 95% interval resamples whole theories, as the questions of a theory succeed and fail together."""
    _, index = np.unique(theories, return_inverse=True)
    scores = np.stack([np.bincount(index, correct), np.bincount(index)], axis=1)
    interval = None
    if len(scores) > 1:
        # Theories with the same score are interchangeable, so the cost does not grow with their number.
        kinds, frequency = np.unique(scores, axis=0, return_counts=True)
        drawn = np.random.default_rng(0).multinomial(len(scores), frequency / len(scores), RESAMPLES) @ kinds
        interval = np.quantile(drawn[:, 0] / drawn[:, 1], [0.025, 0.975]).tolist()
    return {"n": len(correct), "accuracy": float(correct.mean()), "interval": interval}


def rows_by_depth(depths: np.ndarray) -> dict[str, np.ndarray]:
    """A mask for each depth in rising order, then one for "unknown", which is any negative depth."""
    masks = {str(depth): depths == depth for depth in np.unique(depths[depths >= 0])}
    return {**masks, "unknown": depths < 0} if (depths < 0).any() else masks


class DepthAccuracy(evaluate.Metric):
    """`compute(predictions=, references=, depths=, theory_ids=)`. A depth may be None."""

    def _info(self) -> Any:
        integer = datasets.Value("int32")
        return evaluate.MetricInfo(
            description="Accuracy overall and by reasoning depth, with 95% intervals from resampling theories.",
            citation="",
            inputs_description="predictions and references (1 is true), depths, and the theory id of each question",
            features=datasets.Features(
                predictions=integer, references=integer, depths=integer, theory_ids=datasets.Value("string")
            ),
        )

    def _compute(
        self,
        predictions: Sequence[int],
        references: Sequence[int],
        depths: Sequence[int | None],
        theory_ids: Sequence[str],
    ) -> dict[str, Any]:
        correct = np.array(predictions[:]) == np.array(references[:])
        theories = np.unique(theory_ids[:], return_inverse=True)[1]
        by_depth = rows_by_depth(np.array([-1 if depth is None else depth for depth in depths[:]]))
        return {
            **accuracy_with_interval(correct, theories),
            "by_depth": {
                name: accuracy_with_interval(correct[rows], theories[rows]) for name, rows in by_depth.items()
            },
        }
