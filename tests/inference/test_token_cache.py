import random

import numpy as np
import pytest
from tokenizers import normalizers, pre_tokenizers

import ima
from ima.inference import token_cache
from ima.inference.token_cache import TextTokenizer, reads_word_by_word
from tests.samples import ROOT, new_model

PIECES = [
    *("Bob", "is", "big", "chases", "can", "not", "n't", "’s", "well-known", "a", "B", "3", "3.5", "é", "ΟΔΟΣ", "大"),
    *("Dr.", "Mr", "etc.", "etc", "t.v.", "e.g.", "ph.d.", "[SEP]", "[PAD]", "x" * 101),
    *(".", ".", ".", "...", "!", "?", '"', "'", ")", "(", ",", "-"),
    *("\n", "\r\n", "\t", "\u00a0", "\ufeff", "\u200b", "\x1f", *" " * 25),
]


def assert_same_ids(tokenizer, texts):
    tokenise = TextTokenizer(tokenizer)
    found = [np.frombuffer(ids, tokenise.dtype).tolist() for ids in tokenise(texts)]
    tokenizer.init_kwargs["as_typed"] = False  # texts reach the cache through the layout step, which does that part
    assert found == tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
    return tokenise


def random_texts(count):
    rng = random.Random(0)
    return ["".join(rng.choices(PIECES, k=rng.randrange(14))) for _ in range(count)]


@pytest.mark.parametrize("name", ["ima-glove-ga", "ima-wm", "ima-fc"])
def test_word_by_word_gives_the_tokenizers_ids(name, tmp_path):
    """If this fails after a change to a tokenizer's patterns, `reads_word_by_word` no longer holds."""
    model, tokenizer = new_model(name)
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    _, tokenizer = ima.load(tmp_path)
    assert reads_word_by_word(tokenizer)
    assert_same_ids(tokenizer, random_texts(10_000))


def test_the_ready_checkpoint_is_read_word_by_word():
    assert reads_word_by_word(ima.load(ROOT / "model_cards" / "ima-fc")[1])


@pytest.mark.parametrize(
    "change",
    [
        lambda tokenizer: tokenizer.add_tokens(["is smart"]),
        lambda tokenizer: setattr(tokenizer.backend_tokenizer, "normalizer", normalizers.Replace("is smart", "kind")),
        lambda tokenizer: setattr(tokenizer.backend_tokenizer, "pre_tokenizer", pre_tokenizers.Punctuation()),
        lambda tokenizer: setattr(tokenizer.backend_tokenizer, "pre_tokenizer", None),
    ],
    ids=["added token", "normalizer", "pre-tokenizer", "no pre-tokenizer"],
)
def test_a_changed_tokenizer_gets_whole_texts(change):
    _, tokenizer = new_model()
    change(tokenizer)
    assert not reads_word_by_word(tokenizer)
    assert_same_ids(tokenizer, ["Bob is smart. Bob is kind.", *random_texts(100)])


def test_the_words_kept_are_bounded(monkeypatch):
    monkeypatch.setattr(token_cache, "MOST_WORDS", 10)
    tokenise = assert_same_ids(new_model()[1], [f"Bob is {number}. Bob is smart." for number in range(100)])
    assert len(tokenise._words) < 20
