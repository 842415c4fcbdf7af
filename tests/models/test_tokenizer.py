import textwrap

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from deduction.sentences import split_sentences
from ima.families.vocabulary import new_tokenizer, words_in
from modeling_ima import fused_gru
from modeling_ima.spelling import PIECES, join_pieces, key_of
from modeling_ima.theory_batch import SENTENCE_END, distinct_rows, random_multipliers
from modeling_ima.tokenization_ima import token_of

PARTS = ["Bob", "is", "big", "Dr.", "t.v.", "e.g.", "3.5", "B", "doesn't", "[SEP]", "é", ".", "!", "?", '"', ")", ","]
TEXTS = st.lists(st.sampled_from([*PARTS, " ", " ", " ", "\n", "\r\n", "\t", "\u00a0", "\ufeff"]), max_size=25).map(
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
    ids = [SENTENCE_END, *EMPTY.backend_tokenizer.encode(text).ids]
    starts = sum(before == SENTENCE_END != token for before, token in zip(ids, ids[1:], strict=False))  # noqa: RUF007
    assert starts == len(split_sentences(text))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(TEXTS)
def test_a_vocabulary_covers_the_text_that_it_was_made_from(text):
    assert not set(PIECES) & set(new_tokenizer(words_in([text])).backend_tokenizer.encode(text).tokens)


def test_words_are_cut_as_in_glove():
    text = "Bob’s well-known cat doesn't weigh 3.5 kg, Anne."
    expected = ["bob", "'s", "well-known", "cat", "does", "n't", "weigh", "3.5", "kg", ",", "anne", "\n"]
    assert new_tokenizer(words_in([text])).tokenize(text) == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.from_regex(r"[a-z0-9éßж大]{1,9}(-[a-z]{2})?|[#,$<😀]", fullmatch=True), min_size=1, max_size=6))
def test_every_word_keeps_its_spelling(words):
    tokenizer = new_tokenizer([*words[::3], "a", "z", "##o", "<0x7A>"])
    ids = tokenizer(" ".join(words))["input_ids"]
    assert tokenizer.decode(ids) == " ".join(words)
    joined = join_pieces(torch.tensor([ids]), tokenizer.convert_tokens_to_ids(PIECES[0]))[0].tolist()
    known = tokenizer.get_vocab()
    assert joined == [known.get(token_of(word), key_of(word)) for word in words]


PLAIN = (
    "Mary Jane likes Bob. The bald eagle chases the cat. Dr. Who isn't big. All big, red people are kind. "
    "If someone is kind and they do not like Bob then they are rough. If Bob is big, then Anne sees Bob. Bob sings."
)


def sentences_of(text):
    return [sentence.strip() for sentence in EMPTY.decode(EMPTY(text)["input_ids"]).split("\n") if sentence.strip()]


@pytest.mark.parametrize("text", [PLAIN, PLAIN.lower()], ids=["capitals", "lower case"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", " \n  "])
def test_a_line_wrapped_at_any_width_is_one_sentence(text, newline):
    for width in range(1, 80):
        assert sentences_of(newline.join(textwrap.wrap(text, width, break_long_words=False))) == sentences_of(PLAIN)


@pytest.mark.parametrize("text", [PLAIN, PLAIN.lower()], ids=["capitals", "lower case"])
@pytest.mark.parametrize("mark", ["", "- ", "* ", "{}. ", "{}) ", "({}) ", "Rule {}: ", "Fact {}. ", "R{}: "])
@pytest.mark.parametrize("stop", ["", "."])
def test_one_sentence_a_line_with_any_mark_before_it(text, mark, stop):
    lines = [mark.format(number) + line[:-1] + stop for number, line in enumerate(split_sentences(text), 1)]
    assert sentences_of("\n".join(lines)) == sentences_of("Facts:\n\n" + "\n".join(lines)) == sentences_of(PLAIN)


@pytest.mark.parametrize(
    "text",
    [
        "Tweety is a bird. All birds\nhave wings.",
        "Rex is a dog. All dogs\nchase cats.",
        "If the horse is shiny then the horse\nhas wings.",
        "Bob likes\nthe dogs.",
        "Bob lives in\nNew York.",
        "Bob is big. All big\npeople are red",
        "If Bob likes\nAnne Smith then Bob is red.",
        "Bob is aged\n18. Anne is red.",
        "The temperature is\n- 5 degrees.",
        "(Input\nFacts:) Bob is big. Rule\n2: Big people are red.",
    ],
)
def test_a_wrapped_line_reads_as_if_it_were_not(text):
    assert sentences_of(text) == sentences_of(text.replace("\n", " "))


@pytest.mark.parametrize(
    "text",
    [
        "Bob is in group A\nAnne is big",
        "If someone is big they are red\nAnne is blue",
        "if anyone drives, they praise an umbrella\nthe bear does not drive",
        "birds fly\nbob is big",
        "Bob is big,\nAnne is red",
        "Bob is big\nall big people are red.",
        "Dive club\nOda is fit.",
    ],
)
def test_a_whole_line_needs_no_full_stop(text):
    assert sentences_of(text) == [sentence for line in text.splitlines() for sentence in sentences_of(line)]


def test_labels_are_left_out_only_before_a_sentence_and_offsets_still_hold():
    text = "(Input Facts:) Ann likes rule 1. (Input Rules:) Rule 1: Bob is\nin room (2). Q1: Ann is 5. True/False?"
    assert sentences_of(text) == ["ann likes rule 1", "bob is in room ( 2 )", "ann is 5"]
    tokenizer = new_tokenizer(["room"])
    encoded = tokenizer(text, return_offsets_mapping=True)
    start, end = encoded["offset_mapping"][encoded["input_ids"].index(tokenizer.convert_tokens_to_ids("room"))]
    assert text[start:end] == "room"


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
    assert [level.stop - level.start for level in tree.levels] == [3, 4, 4]
    assert len(set(tree.ends.tolist())) == 5
