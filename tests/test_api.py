"""The calls of `ima`, held to the commands whose flags they take."""

import dataclasses
import json
import re
import sys
from importlib import import_module

import datasets
import pytest
import torch
from safetensors.torch import load_file

import ima
from ima.training.learner import Learner
from tests.samples import ROOT, error_of, new_model, python
from tests.samples import ima as command

SCRIPT = re.search(r"(?s)## Your own model.*?```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text("utf-8"))[1]
CLASSES = SCRIPT[: SCRIPT.index("_, tokenizer")]
THEORY = "Bob is big. All big people are kind."


@pytest.fixture
def table(rows):
    return datasets.Dataset.from_list([json.loads(line) for line in rows.read_text().splitlines()])


@pytest.fixture
def bag(tmp_path, monkeypatch):
    """Makes the documented model from a file of its own, as a researcher would keep it."""
    (tmp_path / "bag.py").write_text(CLASSES.replace("import ima\n", ""))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "bag", raising=False)
    module, tokenizer = import_module("bag"), new_model()[1]

    def make():
        torch.manual_seed(0)
        return {"model": module.BagOfWords(module.BagConfig(vocab_size=len(tokenizer))), "tokenizer": tokenizer}

    return make


def weights(folder):
    return load_file(folder / "model.safetensors")


def test_the_calls_give_what_the_commands_give_on_rows_in_memory_too(run, rows, table, tmp_path, capsys):
    chosen = ["--depths", "0-1", "--split", "train"]
    command("evaluate", "--model", run, "--dataset", rows, *chosen, "--json", tmp_path / "scores.json")
    printed = capsys.readouterr().out
    own = ima.train("ima-glove-ga", table, validation=table, glove="none", max_steps=1, output_dir=tmp_path / "own")
    report = ima.evaluate(run, rows, depths=[0, 1], split="train")
    assert capsys.readouterr().out == ""

    torch.testing.assert_close(weights(own.folder), weights(run), atol=0, rtol=0)
    assert own.to_dict() == json.loads((own.folder / "run.json").read_text())
    assert report.to_dict() == json.loads((tmp_path / "scores.json").read_text())
    assert repr(report) in printed and "mentioned" in repr(own)
    splits = datasets.DatasetDict(test=table, train=table.select([0]))
    in_memory = ima.evaluate(own, splits, depths="0-1", keep_trained=True)
    assert in_memory.results[0]["by_depth"] == report.results[0]["by_depth"]


def test_prove_and_ask_give_their_commands_json(tmp_path, capsys):
    (tmp_path / "theory.txt").write_text(THEORY)
    for name in ("prove", "ask"):
        answers = getattr(ima, name)(THEORY, ["Bob is kind.", "Bob is red."])
        command(name, tmp_path / "theory.txt", "Bob is kind.", "Bob is red.", "--json")
        printed = json.loads(capsys.readouterr().out)
        assert [(each.answer, each.status) for each in answers] == [(True, "proved"), (False, "unprovable")]
        for given, expected in zip(json.loads(json.dumps(answers.to_dict())), printed, strict=True):
            assert {**given, "warnings": len(given["warnings"])} == {**expected, "warnings": len(expected["warnings"])}
        assert "[2] All big people are kind." in repr(answers)


@pytest.mark.slow
def test_the_documented_script_trains_and_scores_a_new_class(tmp_path, monkeypatch, capsys):
    assert len(SCRIPT.splitlines()) <= 25
    monkeypatch.chdir(tmp_path)
    (tmp_path / "script.py").write_text(SCRIPT)
    output = python(tmp_path / "script.py", cwd=tmp_path, PYTHONPATH=str(ROOT)).stdout
    assert float(re.search(r"all +2,700 +(\S+)", output)[1]) > 0.55 and "no evidence of reasoning" in output
    assert "# Custom classifier" in (tmp_path / "runs" / "BagOfWords" / "README.md").read_text()


def test_a_loaded_model_resumes_exactly_and_ends_with_its_best_weights(bag, table, tmp_path, monkeypatch):
    options = {"dataset": table, "validation": table, "max_steps": 6, "validations": 6, "learning_rate": 0.5}
    unbroken = bag()
    run = ima.train(**unbroken, **options, output_dir=tmp_path / "unbroken")
    torch.testing.assert_close(unbroken["model"].state_dict(), weights(run.folder), atol=0, rtol=0)

    step = Learner.step
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Learner, "step", lambda self, rows, n, rate: step(self, rows, n, rate) + 0 / (3 - n))
        ima.train(**bag(), **options, output_dir=tmp_path / "broken")
    with pytest.raises(ima.InputError, match="model= in memory"):
        ima.train(resume=True, output_dir=tmp_path / "broken")
    resumed = ima.train(**bag(), **options, resume=True, output_dir=tmp_path / "broken")
    assert resumed.to_dict()["progress"]["history"] == run.to_dict()["progress"]["history"]


def test_a_checkpoints_own_code_runs_only_when_trusted(bag, rows, tmp_path, capsys):
    own = bag()
    type(own["model"].config).register_for_auto_class()
    type(own["model"]).register_for_auto_class("AutoModelForSequenceClassification")
    run = ima.train(**own, dataset=rows, validation=rows, max_steps=2, output_dir=tmp_path / "run")
    (tmp_path / "theory.txt").write_text(THEORY)
    for arguments in (
        ["evaluate", "--dataset", rows, "--split", "train", "--json", tmp_path / "scores.json"],
        ["train", "--dataset", rows, "--validation", rows, "--max-steps", 1, "--output-dir", tmp_path / "more"],
        ["ask", tmp_path / "theory.txt", "Bob is kind."],
    ):
        assert "--trust-remote-code" in error_of(capsys, *arguments, "--model", run.folder)
        command(*arguments, "--model", run.folder, "--trust-remote-code")
    expected = ima.evaluate(dataset=rows, split="train", **own).results
    assert json.loads((tmp_path / "scores.json").read_text())["results"] == expected


def test_a_subclass_of_a_known_model_is_never_run_as_that_model(save):
    config = json.loads((file := save() / "config.json").read_text())
    file.write_text(json.dumps({**config, "architectures": ["Mine"], "auto_map": {"AutoModel": "mine.Mine"}}))
    with pytest.raises(ima.InputError, match="trust"):
        ima.load(file.parent)


def test_evaluating_leaves_a_loaded_model_and_the_next_call_as_they_were(rows):
    model, tokenizer = new_model()
    before = ima.predict(model, tokenizer, THEORY, "Bob is kind.")
    ima.evaluate(model, rows, tokenizer=tokenizer, num_iterations=1, mixed_precision="bf16")
    assert ima.predict(model, tokenizer, THEORY, "Bob is kind.") == before
    assert ima.evaluate(model, rows, tokenizer=tokenizer, mixed_precision="no").results[0]["num_iterations"] == 4


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda: ima.train(max_step=3), "did you mean max_steps"),
        (lambda: ima.evaluate("ima-fc", "x", colour=1), "unknown keyword 'colour'"),
        (lambda: ima.prove(THEORY, "Bob is big.", semantic="stated"), "did you mean semantics"),
        (lambda: ima.train(max_steps=2.5), "--max-steps: 2.5"),
        (lambda: ima.train(max_steps=True), "--max-steps: True"),
        (lambda: ima.train(resume="yes"), "neither True nor False"),
        (lambda: ima.train(batching="sorted"), "theories, random"),
        (lambda: ima.train(dataset=[]), "empty"),
        (lambda: ima.train(dataset=3), "the data is a int"),
        (lambda: ima.train(torch.nn.Linear(1, 2)), "PreTrainedModel"),
        (lambda: ima.evaluate(None, "deep_rules"), "model is missing"),
        (lambda: ima.evaluate(new_model()[0], "deep_rules"), "needs its tokenizer"),
        (lambda: ima.evaluate("ima-fc", datasets.Dataset.from_dict({"context": ["a"]})), "no question"),
        (lambda: ima.predict(*new_model(), "word " * 2000, "Bob is big."), "over the limit"),
    ],
)
def test_every_mistake_is_an_input_error(call, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ima.InputError, match=expected):
        call()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "call", [lambda pair, text: ima.predict(*pair, text, text), lambda pair, text: ima.ask(text, text, *pair)]
)
def test_a_models_own_error_is_an_input_error(call):
    with pytest.raises(ima.InputError, match="over the limit of 128"):
        call(new_model("ima-wm"), "Bob is " + "big " * 200)


def test_options_are_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        ima.TrainOptions(max_steps=1).max_steps = 2
