"""The size and the power of the paired test, on simulated models."""

import numpy as np
import pytest
from scipy.stats import binomtest

from ima.evaluation.statistics import accuracy_with_interval, compare_runs, holm

THEORIES, QUESTIONS = 200, 10


def rejections(trials, runs=(1, 1), lead=0.0, seed_spread=0.0):
    """Theories differ in difficulty, each model has its own good and bad ones, and each seed its own skill."""
    rng = np.random.default_rng(0)

    def model(difficulty, count, skill):
        logits = skill - difficulty + rng.normal(0, 0.5, THEORIES) + rng.normal(0, seed_spread, (count, 1))
        return rng.binomial(QUESTIONS, 1 / (1 + np.exp(-logits)))

    def p():
        difficulty = rng.normal(0, 1, THEORIES)
        first, second = model(difficulty, runs[0], 1 + lead), model(difficulty, runs[1], 1)
        return compare_runs(first, second, np.full(THEORIES, QUESTIONS))["p"]

    return np.mean([p() < 0.05 for _ in range(trials)])


@pytest.mark.parametrize(("runs", "seed_spread"), [((1, 1), 0), ((5, 5), 0), ((5, 5), 0.3), ((3, 5), 0.1), ((5, 1), 0)])
def test_equally_good_models_differ_one_time_in_twenty(runs, seed_spread):
    assert 0.03 < rejections(1000, runs, seed_spread=seed_spread) < 0.07


@pytest.mark.parametrize(("runs", "seed_spread"), [((1, 1), 0), ((5, 5), 0.1)])
def test_a_planted_lead_is_found(runs, seed_spread):
    assert rejections(200, runs, lead=0.4, seed_spread=seed_spread) > 0.95


def test_a_lucky_seed_is_no_lead():
    right = np.random.default_rng(0).binomial(10, [[0.95], [0.6], [0.6], [0.6]], (4, 500))
    assert compare_runs(right[:1], right[3:], np.full(500, 10))["p"] < 1e-9
    assert compare_runs(right[:3], right[3:], np.full(500, 10))["p"] > 0.2


def test_runs_that_never_vary_are_still_tested():
    ones, zeros = np.ones((2, 20)), np.zeros((2, 20))
    assert compare_runs(ones, zeros, np.ones(20)) == pytest.approx({"difference": 1, "p": 2 / 2**20})
    assert compare_runs(ones, ones, np.ones(20)) == {"difference": 0, "p": 1}


def test_repeating_a_run_does_not_make_a_few_theories_significant():
    perfect, near = np.ones((3, 500)), np.tile(np.arange(500) >= 4, (3, 1))
    assert compare_runs(perfect, near, np.ones(500))["p"] == pytest.approx(binomtest(4, 4).pvalue)
    questions = np.array([1, 2, 46])  # whose shares round, and so leave a variance just above 0
    assert compare_runs(np.tile(questions, (2, 1)), np.zeros((2, 3)), questions)["p"] == pytest.approx(0.25)


@pytest.mark.parametrize("right", [0, 5])
def test_a_few_theories_that_all_agree_leave_doubt(right):
    found = accuracy_with_interval(np.full(10, bool(right)), np.arange(10) // 2)
    assert found["interval"] == pytest.approx(list(binomtest(right, 5).proportion_ci()))


@pytest.mark.parametrize("theories", [np.zeros(8), np.arange(8) // 2, np.arange(8)], ids=["one", "twins", "eight"])
@pytest.mark.parametrize("correct", [np.arange(8) % 2, np.ones(8)], ids=["half", "all"])
def test_eight_questions_leave_at_least_the_doubt_of_eight_coins(correct, theories):
    low, high = accuracy_with_interval(correct.astype(bool), theories)["interval"]
    coins = binomtest(int(correct.sum()), 8).proportion_ci()
    assert low <= coins.low + 1e-9 and high >= coins.high - 1e-9


@pytest.mark.parametrize("theories", [1, 3, 10, 100])
def test_the_interval_holds_the_true_accuracy_nineteen_times_in_twenty(theories):
    rng, index = np.random.default_rng(0), np.repeat(np.arange(theories), 10)
    trials = (rng.random(len(index)) < rng.beta(2, 0.5, theories)[index] for _ in range(300))
    intervals = [accuracy_with_interval(correct, index)["interval"] for correct in trials]
    assert np.mean([low <= 0.8 <= high for low, high in intervals]) > 0.93


def test_holms_correction_steps_down():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])
    assert holm([]) == []
