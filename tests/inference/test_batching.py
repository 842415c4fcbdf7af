from itertools import islice
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import ima
from deduction.problem import Problem, Question
from deduction.sentences import split_sentences
from ima.data.table import QuestionTable
from ima.families.proof_targets import proof_targets
from ima.inference.batching import inference_plan, shares_by_work, training_plan
from ima.inference.encoding import make_encoder, shuffle_sentences
from modeling_ima.theory_batch import send
from tests.samples import CONTEXTS, QUESTIONS, new_model

SHAPES = st.lists(st.tuples(st.integers(1, 90), st.integers(1, 70)), min_size=1, max_size=30)


def table_of(shapes):
    return QuestionTable.from_problems(
        Problem(
            str(i), "Bob is big. " * sentences, [Question("", "Bob is big.", True, q % 4) for q in range(questions)]
        )
        for i, (sentences, questions) in enumerate(shapes)
    )


@settings(derandomize=True, max_examples=100, deadline=None)
@given(SHAPES, st.integers(1, 64), st.booleans())
def test_an_epoch_and_an_evaluation_hold_every_row_once(shapes, batch_size, by_theory):
    table = table_of(shapes)
    epoch = list(islice(training_plan(table, batch_size, by_theory, "none", 0, 0), -(-len(table) // batch_size)))
    for plan in (epoch, inference_plan(table, batch_size)):
        assert sorted(np.concatenate(plan)) == list(range(len(table)))
        assert all(0 < len(batch) <= 1.5 * batch_size for batch in plan)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(SHAPES, st.integers(1, 500))
def test_an_evaluations_batches_hold_a_bounded_number_of_sentences(shapes, most):
    table = table_of(shapes)
    plan = inference_plan(table, 10_000, 10**9, most)
    assert sorted(np.concatenate(plan)) == list(range(len(table)))
    for rows in plan:
        sizes = [shapes[context][0] for context in set(table.context_index[rows])]
        assert sum(sizes) < most + max(sizes)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(SHAPES, st.integers(1, 9))
def test_shares_hold_every_row_once_and_in_order(shapes, count):
    table = table_of(shapes)
    shares = shares_by_work(table, np.arange(len(table)), count)
    assert len(shares) == count
    assert sorted(np.concatenate(shares)) == list(range(len(table)))
    assert all((np.diff(share) > 0).all() for share in shares)


def test_shares_are_whole_contexts_of_equal_work():
    table = table_of([(6, 10), (6, 10), (6, 10), (26, 10)] * 4)
    shares = shares_by_work(table, np.arange(len(table)), 2)
    assert sorted(np.bincount(table.context_index[share] % 4 == 3, minlength=2).tolist() for share in shares) == [
        [0, 40],
        [120, 0],
    ]


def test_batches_are_whole_theories_of_like_size():
    table = table_of([(5, 10), (50, 10)] * 40)
    for batch in islice(training_plan(table, 100, True, "none", 0, 0), 8):
        contexts, counts = np.unique(table.context_index[batch], return_counts=True)
        assert set(counts) == {10}
        assert len(set(contexts % 2)) == 1


def test_a_curriculum_starts_easy_and_ends_with_everything():
    table = table_of([(5, 8), (50, 8)] * 40)
    for kind, hardness in (("length", table.context_index % 2), ("depth", table.depths)):
        plan = list(islice(training_plan(table, 64, True, kind, 16, 0), 26))
        assert hardness[np.concatenate(plan[:4])].max() == 0
        assert len(set(np.concatenate(plan[16:]))) == len(table)


def test_shuffling_keeps_each_sentence_whole():
    context = "Bob is smart\nBob is kind. The cat is big! Anne is rough"
    orders = {tuple(split_sentences(shuffle_sentences(context, np.random.default_rng(seed)))) for seed in range(20)}
    assert len(orders) > 5
    assert all(sorted(order) == sorted(split_sentences(context)) for order in orders)

    model, tokenizer = new_model()
    encoder = make_encoder(model, tokenizer, QuestionTable.from_pairs([context, CONTEXTS[0]], QUESTIONS[:2])[0])
    orders = set()
    for seed in range(20):
        ids = encoder(np.arange(2), rng=np.random.default_rng(seed))["context_ids"][0]
        lines = tokenizer.decode(ids, skip_special_tokens=True).split("\n")
        orders.add(tuple(line.strip() for line in lines if line.strip()))
    assert len(orders) > 5
    assert {tuple(sorted(order)) for order in orders} == {
        ("anne is rough", "bob is kind", "bob is smart", "the cat is big")
    }


def test_a_long_context_is_cut_and_counted_and_the_question_is_kept(files):
    model, tokenizer = ima.load(files / "roberta", new_head=True)
    question = "The bald eagle does not chase the </s> squirrel."
    table, _ = QuestionTable.from_pairs(["Bob is big. " * 100, "Bob is big."], [question] * 2)
    encoder = make_encoder(model, tokenizer, table)
    ids = encoder(np.arange(2))["input_ids"]
    assert ids.shape == (2, 96)
    assert tokenizer.decode(ids[0]).endswith(question + "</s>")
    assert (ids == tokenizer.sep_token_id).sum(1).tolist() == [3, 3]
    assert encoder.counts()["truncated_rows"] == 1
    with pytest.raises(ValueError, match="no room for its context"):
        ima.predict(model, tokenizer, "Bob is big.", "Bob is big and " * 50)


def test_unknown_words_are_counted(caplog):
    ima.predict(*new_model(), "Bob is smart. Zork is frumious.", "Bob is smart.")
    assert "2 words are outside the model's vocabulary" in caplog.text


def test_proof_targets_walk_back_from_the_question():
    questions = [Question("", text, True) for text in ("Bob is smart.", "Bob is not kind.")]
    proof = proof_targets(None, [Problem("", "Colourless!", questions[:1]), Problem("", CONTEXTS[0], questions)])[
        "proof"
    ]
    assert proof.nonzero().tolist() == [[1, 0, 0], [2, 0, 2], [2, 1, 1], [2, 2, 0]]


@pytest.mark.parametrize(("device", "waits"), [("cuda", False), ("mps", True)])
def test_only_a_copy_to_cuda_is_not_waited_for(device, waits):
    send(tensor := Mock(), torch.device(device))
    tensor.to.assert_called_once_with(torch.device(device), non_blocking=not waits)
