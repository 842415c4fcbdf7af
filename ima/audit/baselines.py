"""Scoring the baselines that do no reasoning, for an audit and beside a model alike."""

from array import array
from collections.abc import Iterable

import numpy as np

from deduction.logic import Logic
from deduction.logic.shortcuts import three_way_shortcuts
from deduction.problem import Problem
from deduction.shortcuts import SHORTCUTS, shortcut_answers
from ima.data.table import NO_DEPTH

NO_ANSWER, NOT_ASKED = -1, -2  # beside the labels


def rows_by_depth(depths: np.ndarray) -> dict[str, np.ndarray]:
    """A mask for each depth in rising order, then one for "unknown", which is any negative depth."""
    masks = {str(depth): depths == depth for depth in np.unique(depths[depths >= 0])}
    return {**masks, "unknown": depths < 0} if (depths < 0).any() else masks


def _three_way_shortcuts(context: str, questions: list[str]) -> dict[str, list[int | None]]:
    from rulebook.exact import exact_readings  # here, so that two-way data never loads the grammar

    return three_way_shortcuts(exact_readings(context, questions), questions)


class Baselines:
    """Each baseline's answer to each question of a stream of problems."""

    def __init__(self, problems: Iterable[Problem], logic: Logic = "closed") -> None:
        shortcuts = shortcut_answers if logic == "closed" else _three_way_shortcuts
        labels, depths, answers = array("b"), array("i"), {name: array("b") for name in SHORTCUTS}
        for _, context, questions, _ in problems:
            labels.extend([question.label for question in questions])
            depths.extend([NO_DEPTH if question.depth is None else question.depth for question in questions])
            for name, own in shortcuts(context, [question.text for question in questions]).items():
                answers[name].extend([NO_ANSWER if answer is None else answer for answer in own])
        self.labels, self.depths = np.array(labels), np.array(depths)
        self.answers = {name: np.array(own) for name, own in answers.items()}
        if logic != "closed":
            self.answers["majority"] = np.full_like(self.labels, np.bincount(self.labels).argmax())

    def accuracies(self, rows: np.ndarray | slice = slice(None)) -> dict[str, float | None]:
        """None for a baseline that cannot parse some of the rows: its score could not stand beside a model's."""
        unable = {name for name, own in self.answers.items() if NO_ANSWER in own[rows]}
        return {name: None if name in unable else self.score(name, rows)[1] for name in self.answers}

    def score(self, name: str, rows: np.ndarray | slice) -> tuple[int, float | None]:
        """How many of the rows the baseline answered, and its accuracy on those."""
        answers = self.answers[name][rows]
        answered = int((answers >= 0).sum())
        return answered, int((answers == self.labels[rows]).sum()) / answered if answered else None
