"""The ready checkpoint takes a text at its word. One of format 3 has a second reader for chatter, and still loads."""

import pytest
import torch

import ima
from modeling_ima.fc_reader import GIST_WARNING
from tests.samples import ROOT

CHATTER = (
    "Alan has red cheeks, and strikes everybody as terribly young and round. "
    "Whatever the weather, Bob feels cold and blue, though his neighbours call him nice. "
    "You will find that young folks with a red glow turn out kind. "
    "Kind, round people seem big whenever they enter a room. "
    "Show me somebody cold and blue, and I will bet that their manners are rough. "
    "In my experience a nice but rough fellow goes green with envy. "
    "Big and green individuals cannot help looking young."
)


@pytest.mark.parametrize(
    ("context", "true", "false"),
    [
        ("Alan has red cheeks.", "Alan has red cheeks.", "Alan is red."),
        ("Bob is big and has cold hands and blue eyes.", "Bob is big.", "Bob is cold."),
        ("Harry wears a green coat. Harry is kind.", "Harry wears a green coat.", "Harry is green."),
        ("People with red cheeks are cold. Ann has red cheeks. Tom is red.", "Ann is cold.", "Tom is cold."),
        ("Big, young people are kind and nice. Tom is big and young.", "Tom is kind.", "Tom is red."),
    ],
)
def test_ordinary_text_is_taken_at_its_word(explain, context, true, false):
    assert [answer.answer for answer in explain(context, true, false)] == [True, False]
    assert [answer.answer for answer in ima.ask(context, [true, false])] == [True, False]


def test_the_ready_checkpoint_has_no_reader_for_one_dataset(ready, explain):
    [answer] = explain(CHATTER, "Alan is red.")
    assert ready[0].gist is None and GIST_WARNING not in answer.warnings


def test_a_stored_second_reader_warns_and_is_left_alone_by_fine_tuning():
    model, tokenizer = ima.load(ROOT / "tests" / "fixtures" / "checkpoints" / "fc-format-3")
    model.gist.suits = lambda sentences: True
    assert GIST_WARNING in model.explain(tokenizer, CHATTER, "Alan is big.")[0].warnings
    inputs = tokenizer([CHATTER], ["Bob is big."], return_tensors="pt")
    model.train()(**inputs, labels=torch.tensor([0])).loss.backward()
    assert not model.gist.training and not any(weight.requires_grad for weight in model.gist.parameters())
