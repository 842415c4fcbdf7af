"""Chance, ranks and the order of sentences."""

import pytest

from deduction.prover import prove
from deduction.sentences import split_sentences
from ima.experiments.presets.generated import chain_order, in_chain_order, in_random_order
from ima.experiments.results import never_left_chance, rank


@pytest.mark.parametrize(
    ("interval", "true_share", "stuck"),
    [([0.52, 0.54], 0.5, True), ([0.45, 0.95], 0.5, True), ([0.6, 0.62], 0.5, False), ([0.69, 0.71], 0.3, True)],
)
def test_chance_allows_for_noise_and_for_unbalanced_labels(interval, true_share, stuck):
    assert never_left_chance({"accuracy": sum(interval) / 2, "interval": interval}, true_share) == stuck


def test_only_finished_models_that_left_chance_are_ranked():
    accuracies = [(0.9, 0.6), (0.8, 0.8), (0.8, 0.8), (0.99, 0.99), (1, 1), (0.6, 0.6)]
    usual = {"status": "finished", "never_left_chance": False, "training": "a", "rank": None}
    models = [{"model": name, **usual} for name in range(len(accuracies))]
    models[3]["never_left_chance"], models[4]["status"], models[5]["training"] = True, "unfinished", "b"
    rank(models, [{"model": name, "accuracy": each} for name, scores in enumerate(accuracies) for each in scores])
    assert [model["rank"] for model in models] == [3, 1, 1, None, None, 1]


def test_chain_order_is_facts_then_rules_as_they_fire_then_idle_rules():
    sentences = [
        "Bob is big.",
        "If someone is big and not cold then they are red.",
        "If someone is red then they are kind.",
        "If someone is kind and big then they are nice.",
        "If someone is not red then they are young.",
    ]
    assert chain_order(" ".join(reversed(sentences))) == " ".join(sentences)


def test_both_orders_hold_the_same_problems_with_their_true_labels():
    pairs = list(zip(in_chain_order("test", 30), in_random_order("test", 30), strict=True))
    for ordered, shuffled in pairs:
        assert sorted(split_sentences(ordered.context)) == sorted(split_sentences(shuffled.context))
        assert ordered.questions == shuffled.questions
        verdicts = prove(ordered.context, [question.text for question in ordered.questions])
        assert [verdict.answer for verdict in verdicts] == [question.label for question in ordered.questions]
    assert sum(ordered.context != shuffled.context for ordered, shuffled in pairs) > 25
