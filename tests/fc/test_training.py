"""Learning from logical forms, from labels alone, and with a pretrained reader."""

import json

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

import ima
from deduction.generation.rich_english import generate_problem
from ima.data.table import QuestionTable
from ima.families.fc_model import build_fc_model
from ima.families.fc_targets import fc_targets
from ima.inference.checkpoints import save_checkpoint
from ima.inference.encoding import make_encoder
from ima.ready import install
from tests.samples import CONTEXTS, QUESTIONS, ROOT, encode
from tests.samples import ima as command


def fit(model, inputs, steps, learning_rate):
    torch.manual_seed(0)
    optimizer = torch.optim.Adam(model.train().parameters(), learning_rate)
    for _ in range(steps):
        optimizer.zero_grad()
        model(**inputs).loss.backward()
        optimizer.step()
    return model.eval()


def test_labels_alone_teach_it_a_new_way_to_say_not():
    model, tokenizer = ima.load("ima-fc")

    def rows(names, attributes):
        """In this dialect "certainly" negates."""
        facts = [(name, attribute, label) for name in names for attribute in attributes for label in (0, 1)]
        contexts = [f"{name} is {'' if label else 'certainly '}{attribute}." for name, attribute, label in facts]
        return contexts, [f"{name} is {attribute}." for name, attribute, _ in facts], [label for *_, label in facts]

    def accuracy(contexts, questions, labels):
        return np.mean((ima.predict(model, tokenizer, contexts, questions) > 0.5) == labels)

    unseen = rows(["Omar", "Lucy"], ["shy", "loud"])
    assert accuracy(*unseen) == 0.5
    contexts, questions, labels = rows(["Bob", "Anne", "Rex"], ["tall", "busy", "calm", "sick"])
    fit(model, {**encode(tokenizer, contexts, questions), "labels": torch.tensor(labels)}, 40, 2e-3)
    assert accuracy(*unseen) == 1


def test_train_py_learns_to_read_and_the_result_can_become_the_ready_checkpoint(tmp_path):
    problems = [generate_problem(0, "train", index) for index in range(3)]
    rows = [
        {"context": p.context, "context_forms": p.context_forms, "question": q.text, "label": q.label}
        | {"question_form": q.question_form}
        for p in problems
        for q in p.questions
    ]
    (data := tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    options = [
        "--max-steps",
        80,
        "--validations",
        1,
        "--learning-rate",
        0.02,
        "--set",
        "hidden_size=32",
        "--set",
        "word_dropout=0",
    ]
    command(
        "train",
        "--model",
        "ima-fc",
        "--dataset",
        data,
        "--validation",
        data,
        *options,
        "--output-dir",
        tmp_path / "run",
    )
    install(tmp_path / "run", tmp_path / "ready")
    assert not list((tmp_path / "ready").glob("*.py"))
    answers = ima.predict(*ima.load(tmp_path / "ready"), [r["context"] for r in rows], [r["question"] for r in rows])
    assert np.mean((answers > 0.5) == [row["label"] for row in rows]) > 0.9


@pytest.mark.parametrize(
    "forms",
    [
        "[]",
        "not json",
        '[{"claims": [{"role": "conclusion", "predicate": [[90, 99, "word"]]}]}]',
        '[{"claims": [], "breaks": [[50, 52]]}]',
    ],
)
def test_forms_that_do_not_fit_are_refused(ready, forms):
    problem = generate_problem(0, "train", 0)._replace(id="row-7", context="Bob is big.", context_forms=forms)
    with pytest.raises(ima.InputError, match="row-7: its logical forms do not fit"):
        fc_targets(ready[1], [problem])


def test_a_first_format_checkpoint_learns_from_its_own_forms_and_warns_of_newer_ones():
    model, tokenizer = ima.load(ROOT / "tests" / "fixtures" / "checkpoints" / "fc-format-1")

    def loss(wide):
        table = QuestionTable.from_problems([generate_problem(0, "train", n, wide=wide) for n in range(8)], True)
        inputs = make_encoder(model, tokenizer, table, fc_targets)(np.arange(len(table)))
        return model.train()(**inputs, labels=torch.from_numpy(table.labels)).loss

    assert loss(wide=False).isfinite()
    with pytest.warns(UserWarning, match="those forms are left out"):
        assert loss(wide=True).isfinite()


def test_a_pretrained_reader_keeps_its_weights_and_needs_nothing_outside_the_checkpoint(tmp_path):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "bob", "is", "chase", "##s", "the", "cafe"]
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    bert = BertModel(BertConfig(vocab_size=len(pieces), **sizes))
    bert.save_pretrained(source := tmp_path / "bert")
    (reference := BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)})).save_pretrained(source)

    table, _ = QuestionTable.from_pairs(CONTEXTS, QUESTIONS)
    model, tokenizer = build_fc_model(table, None, {"pretrained_reader": str(source)}, None)
    text = "Bob chases the Café zebra"
    cut = [piece for word in model.cut_words(tokenizer.encode(text)) for piece in model.encoder._cut(word)]
    assert cut == reference.encode(text, add_special_tokens=False)

    save_checkpoint(model, tokenizer, tmp_path / "fc")
    source.rename(tmp_path / "gone")
    loaded, tokenizer = ima.load(tmp_path / "fc")
    torch.testing.assert_close(loaded.encoder.bert.get_input_embeddings().weight, bert.get_input_embeddings().weight)
    np.testing.assert_allclose(*(ima.predict(m, tokenizer, CONTEXTS, QUESTIONS) for m in (model, loaded)), atol=1e-5)
