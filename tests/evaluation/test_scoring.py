import numpy as np
import pytest
from scipy.stats import permutation_test

from deduction.parsing import parse_question, parse_theory
from deduction.problem import Problem, Question
from deduction.prover import Prover
from deduction.ruletaker_style import generate_problem
from deduction.twins import generate_pair
from ima.data.table import QuestionTable
from ima.evaluation.report import verdict
from ima.evaluation.scoring import Scorer
from ima.evaluation.statistics import paired_test


def scorer_of(problems):
    scorer = Scorer(QuestionTable.from_problems(problems, keep_problems=True))
    return scorer, lambda answers: scorer(np.asarray(answers, float), "rows", "generated", None)


@pytest.fixture(scope="module")
def mixed():
    return scorer_of(generate_problem(0, "test", index) for index in range(60))


def test_the_paired_test_agrees_with_an_exact_one():
    rng, theories = np.random.default_rng(0), np.repeat(np.arange(12), 6)
    first, second = rng.random(72) < 0.8, rng.random(72) < 0.6
    sums = [np.bincount(theories, right) for right in (first, second)]
    exact = permutation_test(sums, lambda a, b: (a - b).sum(), permutation_type="samples", n_resamples=np.inf)
    expected = {"difference": first.mean() - second.mean(), "p": exact.pvalue}
    assert paired_test(first, second, theories) == pytest.approx(expected, abs=0.01)


def test_equal_models_differ_one_time_in_twenty_though_a_theorys_answers_go_together():
    rng, theories = np.random.default_rng(0), np.repeat(np.arange(80), 10)

    def model():
        return rng.random(800) < rng.beta(2, 1, 80)[theories]

    assert 0.02 < np.mean([paired_test(model(), model(), theories)["p"] < 0.05 for _ in range(300)]) < 0.08


def test_a_lead_within_the_error_does_not_beat_the_shortcuts(mixed):
    scorer, score = mixed
    labels, accuracies = scorer.table.labels, scorer.baselines.accuracies()
    answers = scorer.baselines.answers[max(accuracies, key=accuracies.get)].copy()
    mended = np.flatnonzero(answers != labels)[:3]
    answers[mended] = labels[mended]
    result = score(answers)
    assert result["accuracy"] > max(accuracies.values()) and result["beats_baselines"] is False
    assert "within the margin of error" in verdict(result)
    assert score(labels)["beats_baselines"] is True


def test_hard_questions_are_the_derived_and_the_unprovable_conclusions(mixed):
    scorer, score = mixed
    counts = {"derived": 0, "unprovable": 0}
    for problem in scorer.table.problems:
        prover = Prover(theory := parse_theory(problem.context))
        denied = {rule.conclusion.atom for rule in theory if not rule.conditions and not rule.conclusion.positive}
        for atom in (parse_question(question.text, theory).atom for question in problem.questions):
            counts["derived"] += prover.proved.get(atom, 0) > 0
            counts["unprovable"] += atom in prover.unproved_conclusions and atom not in denied
    result = score(scorer.baselines.answers["mentioned"])
    assert {kind: (part["n"], part["accuracy"]) for kind, part in result["hard"].items()} == {
        "derived": (counts["derived"], 1),
        "unprovable": (counts["unprovable"], 0),
    }
    assert (result["hard_accuracy"], result["pair_accuracy"]) == (0.5, None)


def test_twins_are_scored_and_resampled_in_pairs():
    scorer, score = scorer_of(twin for index in range(100) for twin in generate_pair(2, 0, "test", index))
    always_true = score(np.ones(200))
    assert always_true["interval"] == pytest.approx([0.428, 0.572], abs=1e-3) and always_true["pair_accuracy"] == 0
    assert score(np.where(np.arange(200) < 61, scorer.table.labels, 1 - scorer.table.labels))["pair_accuracy"] == 0.3


def test_a_learned_shortcut_counts_among_the_best():
    """The length of the context gives the answer away, which none of the fixed shortcuts sees."""
    problems = [
        Problem(str(n), f"Bob{n} is big." + " Anne is red." * (n % 2), [Question(str(n), "Gary is kind.", n % 2 == 1)])
        for n in range(200)
    ]
    scorer, score = scorer_of(problems)
    result = score(scorer.table.labels)
    assert (result["baselines"]["surface_counts"], result["beats_baselines"]) == (1, False)
    assert "surface_counts" in verdict(result)
