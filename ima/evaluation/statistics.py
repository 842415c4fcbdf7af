"""Accuracy with its uncertainty, and whether a difference is real."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import betaincinv, stdtr, stdtrit  # `scipy.stats` takes over half a second to import

from ima.audit.baselines import rows_by_depth

SIGNIFICANCE = 0.05
_LEAST_P = 1e-10  # below it, the rounding of the transform shows


def accuracy_with_interval(correct: np.ndarray, theories: np.ndarray) -> dict[str, Any]:
    """Clopper and Pearson's 95% interval, on the number of independent answers that the questions are worth."""
    accuracy, n = float(correct.mean()), _effective_size(correct, theories)
    right, wrong = n * accuracy, n * (1 - accuracy)
    low = float(betaincinv(right, wrong + 1, SIGNIFICANCE / 2)) if right else 0.0
    high = float(betaincinv(right + 1, wrong, 1 - SIGNIFICANCE / 2)) if wrong else 1.0
    return {"n": len(correct), "accuracy": accuracy, "interval": [low, high]}


def _effective_size(correct: np.ndarray, theories: np.ndarray) -> float:
    """Korn and Graubard's (1998). The more a theory's answers succeed and fail together, the fewer they count as."""
    index = np.unique(theories, return_inverse=True)[1]
    right, sizes = np.bincount(index, correct), np.bincount(index)
    n, accuracy = len(correct), correct.mean()
    fewest = n**2 / (sizes**2).sum()  # if they always went together
    if len(sizes) == 1 or accuracy in (0, 1):
        return fewest
    variance = len(sizes) * (right - accuracy * sizes).var(ddof=1) / n**2
    estimated = accuracy * (1 - accuracy) / max(variance, accuracy * (1 - accuracy) / n)
    of_questions, of_theories = stdtrit([n - 1, len(sizes) - 1], SIGNIFICANCE / 2)  # few tell the variance poorly
    return max(fewest, estimated * (of_questions / of_theories) ** 2)


def accuracy_by_depth(correct: np.ndarray, theories: np.ndarray, depths: np.ndarray) -> dict[str, Any]:
    masks = rows_by_depth(depths)
    parts = {name: accuracy_with_interval(correct[rows], theories[rows]) for name, rows in masks.items()}
    return {**accuracy_with_interval(correct, theories), "by_depth": parts}


def paired_test(first: np.ndarray, second: np.ndarray, theories: np.ndarray) -> dict[str, float]:
    """How much more often `first` is right than `second`, on the same questions, with a two-sided p-value."""
    index = np.unique(theories, return_inverse=True)[1]
    return compare_runs(np.bincount(index, first)[None], np.bincount(index, second)[None], np.bincount(index))


def compare_runs(first: np.ndarray, second: np.ndarray, questions: np.ndarray) -> dict[str, float]:
    """The same from right answers [runs, theories]. Where a model has several runs, their spread counts too."""
    leads = first.mean(0) - second.mean(0)
    p = _sign_flip_p(leads.astype(int)) if len(first) == len(second) == 1 else _two_way_p(first, second, questions)
    return {"difference": float(leads.sum() / questions.sum()), "p": float(np.clip(p, _LEAST_P, 1))}


def _sign_flip_p(leads: np.ndarray) -> float:
    """Were the models equally good, each theory's lead would be as likely to have the other sign. This is exact."""
    outcomes = int(np.abs(leads).sum()) + 1
    angles = -2j * np.pi * np.fft.rfftfreq(outcomes)
    transform = np.ones_like(angles)  # Fourier's, of the chance of each sum of the leads that are positive
    for size, count in zip(*np.unique(np.abs(leads), return_counts=True), strict=True):
        transform *= ((1 + np.exp(angles * size)) / 2) ** count
    chances = np.fft.irfft(transform, outcomes)
    sums = 2 * np.arange(len(chances)) - (len(chances) - 1)
    return chances[np.abs(sums) >= abs(leads.sum())].sum()


def _two_way_p(first: np.ndarray, second: np.ndarray, questions: np.ndarray) -> float:
    """A t-test in which both theories and seeds are samples, with Satterthwaite's degrees of freedom."""
    theories, shares = len(questions), questions / questions.sum()
    if theories < 2:
        return 1
    leads = first.mean(0) - second.mean(0)
    of_theories = theories * (leads - shares * leads.sum()).var(ddof=1)
    parts, noise = [(of_theories, theories - 1)], 0.0
    for runs in (each for each in (first, second) if len(each) > 1):
        parts.append((runs.sum(1).var(ddof=1) / len(runs), len(runs) - 1))
        apart = runs - runs.mean(0)
        noise += theories * (apart - np.outer(apart.sum(1), shares)).var(1, ddof=1).sum() / len(runs) / (len(runs) - 1)
    # Both kinds of part hold the noise of single answers, so it is taken out once.
    of_seeds = sum(part for part, _ in parts[1:])
    variance = of_theories + of_seeds - min(noise, of_theories, of_seeds)
    if variance <= 0:  # every theory has the same lead
        return _sign_flip_p(np.sign(leads).astype(int))
    freedom = variance**2 / sum(part**2 / degrees for part, degrees in parts)
    # Where few theories differ the t-test is too bold: all their leads have one sign this often by chance.
    return max(2 * stdtr(freedom, -abs(leads.sum()) / variance**0.5), 2 * 0.5 ** np.count_nonzero(leads))


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected so that the chance of any false finding among them is at most the level at which they are read."""
    order = np.argsort(p_values)
    corrected = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)[np.argsort(order)].tolist()
