"""A classifier's two or three labels, and what its probabilities choose."""

from typing import Any

import numpy as np

from dataset_scripts.columns import LABELS
from deduction.errors import InputError


def label_columns(config: Any, name: str) -> int | list[int]:
    """Which logit is for true or, of three, which are for false, true and unknown."""
    words = {str(label).lower(): index for index, label in config.id2label.items()}
    if config.num_labels == 2:
        return words.get("true", words.get("entailment", 1))
    meanings = {LABELS.get(word): index for word, index in words.items()}
    if config.num_labels == 3 and {0, 1, 2} <= meanings.keys():
        return [meanings[label] for label in range(3)]
    if set(words) == {"label_0", "label_1", "label_2"}:  # transformers' own names, so in the order of our data
        return [0, 1, 2]
    problem = f"{name} has {config.num_labels} labels, not 2 for false and true or 3 with unknown"
    raise InputError(f"{problem}; fine-tune it with train.py first")


def of_true(probabilities: np.ndarray) -> np.ndarray:
    return probabilities if probabilities.ndim == 1 else probabilities[:, 1]


def chosen(probabilities: np.ndarray) -> np.ndarray:
    """The label of each row, from what `predict_rows` gives."""
    return (probabilities > 0.5).astype(np.int8) if probabilities.ndim == 1 else probabilities.argmax(1)
