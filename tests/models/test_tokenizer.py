import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from deduction.sentences import split_sentences
from ima.families.vocabulary import new_tokenizer, words_in
from modeling_ima import fused_gru
from modeling_ima.theory_batch import SENTENCE_END, UNKNOWN, distinct_rows, random_multipliers

PIECES = ["Bob", "is", "big", "Dr.", "t.v.", "e.g.", "3.5", "B", "doesn't", "[SEP]", "é", ".", "!", "?", '"', ")", ","]
TEXTS = st.lists(st.sampled_from([*PIECES, " ", " ", " ", "\n", "\r\n", "\t", "\u00a0", "\ufeff"]), max_size=25).map(
    "".join
)
EMPTY = new_tokenizer([])


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Who met Mrs. Smith.", "St. John is big."],
        ["The tank holds 3.5 litres.", "It costs 2.", "3 cats are big."],
        ["Is Bob big?", "Yes!", "Really?!", "Bob is big"],
        ["A t.v. is in the house.", "Bob has a ph.d.", "Anne has pets, e.g. Rex."],
        ["A is in B.", "B is in C."],
        ["bob is big.", "all big people are red."],
        ['Bob said "go."', "Anne is red."],
    ],
)
def test_sentence_splitting(sentences):
    for separator in (" ", "  ", "\n", "\r\n\r\n"):
        assert split_sentences(separator.join(sentences)) == sentences


def test_a_line_needs_no_full_stop():
    assert split_sentences("Bob is big\nall big people are red\n") == ["Bob is big", "all big people are red"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(TEXTS)
def test_the_tokenizer_and_the_prover_count_the_same_sentences(text):
    ids = [SENTENCE_END, *EMPTY(text)["input_ids"]]
    starts = sum(before == SENTENCE_END != token for before, token in zip(ids, ids[1:], strict=False))  # noqa: RUF007
    assert starts == len(split_sentences(text))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(TEXTS)
def test_a_vocabulary_covers_the_text_that_it_was_made_from(text):
    assert UNKNOWN not in new_tokenizer(words_in([text]))(text)["input_ids"]


def test_words_are_cut_as_in_glove():
    text = "Bob’s well-known cat doesn't weigh 3.5 kg, Anne."
    expected = ["bob", "'s", "well-known", "cat", "does", "n't", "weigh", "3.5", "kg", ",", "anne", "\n"]
    assert new_tokenizer(words_in([text])).tokenize(text) == expected


def test_distinct_rows_survives_a_hash_collision():
    first, second = random_multipliers(2, 0).tolist()
    rows = torch.tensor([[second, 0], [0, first], [second, 0]])
    distinct, inverse = distinct_rows(rows)
    assert len(distinct) == 2
    assert torch.equal(distinct[inverse], rows)


def test_the_prefix_tree_survives_hash_collisions(monkeypatch):
    monkeypatch.setattr(fused_gru, "HASH_BITS", 3)
    rows = torch.tensor([[4, 5, 6], [4, 5, 0], [7, 5, 6], [4, 8, 6], [4, 5, 6]])
    tree = fused_gru.prefix_tree(rows, torch.tensor([0, 0, 0, 0, 1]), torch.device("cpu"))
    assert tree.level_sizes == [3, 4, 4]
    assert len(set(tree.ends.tolist())) == 5
