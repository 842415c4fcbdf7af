"""The ready checkpoint's two readers: one takes a text at its word, and the other gets the gist of chatter."""

from itertools import islice

import pytest
import torch

import ima
from ima.data import open_data
from ima.inference.checkpoints import save_checkpoint
from ima.publishing.gist import combine, with_gist
from modeling_ima.fc_gist import WARNING
from tests.fc.test_ready import accuracy
from tests.samples import new_model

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


def test_chatter_is_read_for_its_gist_with_a_warning(ready, explain):
    questions = ["Alan is big.", "Bob is not green.", "Alan is cold."]
    assert [(one.answer, one.warnings[0]) for one in explain(CHATTER, *questions)] == [
        (answer, WARNING) for answer in (True, False, False)
    ]
    shared = CHATTER.partition(". ")[0] + "."  # one sentence, read both ways in one batch
    assert (ima.predict(*ready, [CHATTER, shared], ["Alan is red."] * 2) > 0.5).tolist() == [True, False]


def test_natlang(ready, public_data):
    problems = list(islice(open_data(str(public_data / "ruletaker/NatLang/dev.jsonl")).problems(), 60))
    assert accuracy(ready, problems) >= 0.97


def test_a_second_reader_keeps_its_readings_under_another_vocabulary(ready, tmp_path):
    exact = new_model("ima-fc")
    save_checkpoint(with_gist(exact, ready, ["big"]), exact[1], tmp_path)
    model, tokenizer = ima.load(tmp_path)
    model.gist.chatty = lambda tokens, contexts: [True] * len(contexts)
    text = "Bob is big. If someone is big then they are red."
    assert [one.form for one in model.read(tokenizer, text)] == [one.form for one in ready[0].read(ready[1], text)]


def test_fine_tuning_leaves_the_second_reader_alone():
    model, tokenizer = ima.load("ima-fc")
    model.train()(
        **tokenizer([CHATTER], ["Bob is big."], return_tensors="pt"), labels=torch.tensor([0])
    ).loss.backward()
    assert not model.gist.training and not any(weight.requires_grad for weight in model.gist.parameters())
    assert model.tagger.hidden.weight.grad.any()


def test_combining_replaces_nothing(tmp_path):
    with pytest.raises(ima.InputError, match="name a new folder"):
        combine(tmp_path, tmp_path, tmp_path)
