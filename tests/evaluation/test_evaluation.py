import json

import numpy as np
import pytest
import torch
from transformers import Trainer, TrainingArguments

import ima as package
from ima.inference.checkpoints import save_checkpoint
from ima.metric import DepthAccuracy
from tests.samples import LABELS, PAIRS, error_of, ima, new_model


def evaluate(tmp_path, model, data, *options):
    outputs = ["--json", tmp_path / "r.json", "--predictions", tmp_path / "p.jsonl"]
    ima("evaluate", "--model", model, "--dataset", data, *outputs, *options)
    answers = [json.loads(line) for line in (tmp_path / "p.jsonl").read_text().splitlines()]
    return json.loads((tmp_path / "r.json").read_text())["results"], answers


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    save_checkpoint(*new_model(), folder)
    return folder


def test_the_report_agrees_with_one_question_at_a_time(model, files, tmp_path, capsys):
    (result,), answers = evaluate(tmp_path, model, files / "small.jsonl")
    rows = [json.loads(line) for line in (files / "small.jsonl").read_text().splitlines()]
    loaded, tokenizer = package.load(model)
    with torch.no_grad():
        logits = [loaded(**tokenizer(row["context"], row["question"], return_tensors="pt")).logits[0] for row in rows]
    assert [answer["id"] for answer in answers] == [row["id"] for row in rows]
    assert [answer["probability"] for answer in answers] == pytest.approx(
        [float(z.softmax(0)[1]) for z in logits], abs=1e-5
    )

    right = np.array([bool(z.argmax()) == row["label"] for z, row in zip(logits, rows, strict=True)])
    depths = np.array([row["depth"] for row in rows])
    assert (result["n"], result["accuracy"], result["source"]) == (37, right.mean(), "small.jsonl")
    assert {depth: (part["n"], part["accuracy"]) for depth, part in result["by_depth"].items()} == {
        str(depth): ((depths == depth).sum(), right[depths == depth].mean()) for depth in set(depths)
    }
    polarity = np.mean([(" not " not in row["question"]) == row["label"] for row in rows])
    assert result["baselines"]["question_polarity"] == polarity
    assert result["beats_baselines"] is False
    assert "does not beat" in capsys.readouterr().out


def test_shuffling_moves_an_ordered_gate_and_not_a_sum(model, files, tmp_path):
    save_checkpoint(*new_model("imasm-glove"), tmp_path / "sum")
    moved = []
    for path in (model, tmp_path / "sum"):
        runs = [evaluate(tmp_path, path, files / "small.jsonl", *flag)[1] for flag in ([], ["--shuffle-rules"])]
        moved.append(max(abs(a["probability"] - b["probability"]) for a, b in zip(*runs, strict=True)))
    assert moved[0] > 1e-4 > moved[1]


def test_a_sweep_and_a_depth_filter(model, files, tmp_path):
    results, answers = evaluate(tmp_path, model, files / "small.jsonl", "--num-iterations", "1,6", "--depths", "1")
    assert [(result["num_iterations"], list(result["by_depth"])) for result in results] == [(1, ["1"]), (6, ["1"])]
    assert answers[0]["probability"] != answers[results[0]["n"]]["probability"]


def test_a_sweep_that_cannot_finish_is_refused_before_it_starts(model, files, tmp_path, capsys):
    save_checkpoint(*new_model("mac-glove"), tmp_path)
    data = ["--dataset", files / "small.jsonl", "--num-iterations"]
    assert "num_iterations is 0" in error_of(capsys, "evaluate", "--model", model, *data, "0-2")
    assert "weights for 4" in error_of(capsys, "evaluate", "--model", tmp_path, *data, "1-8")


def test_a_baseline_that_cannot_parse_is_null(model, tmp_path):
    row = {"context": "Being blue, poor old Bob tends, sadly, to sulk.", "question": "Bob is blue.", "label": True}
    (tmp_path / "free.jsonl").write_text(json.dumps(row))
    (result,), _ = evaluate(tmp_path, model, tmp_path / "free.jsonl")
    assert result["baselines"] == {"question_polarity": 1.0, "stated": None, "mentioned": None}
    assert list(result["by_depth"]) == ["unknown"]


def test_an_encoder_with_no_head_is_not_scored(files, capsys):
    error = error_of(capsys, "evaluate", "--model", files / "roberta", "--dataset", files / "small.jsonl")
    assert "fine-tune it" in error


def test_intervals_resample_theories_not_questions():
    right = np.repeat(np.arange(400) % 2, 25)

    def half_width(theory_ids):
        result = DepthAccuracy(keep_in_memory=True).compute(
            predictions=right, references=np.ones_like(right), depths=[None] * len(right), theory_ids=theory_ids
        )
        return np.diff(result["interval"])[0] / 2

    assert half_width([str(i // 25) for i in range(10_000)]) == pytest.approx(1.96 * 0.5 / 400**0.5, rel=0.12)
    assert half_width([str(i) for i in range(10_000)]) == pytest.approx(1.96 * 0.5 / 10_000**0.5, rel=0.12)


@pytest.mark.parametrize("kind", [list, np.array, torch.tensor])
def test_the_metric_takes_probabilities_and_numbered_theories(kind):
    metric, rows = DepthAccuracy(keep_in_memory=True), {"references": [1, 1, 1, 1]}
    result = metric.compute(predictions=kind([0.9, 0.2, 0.6, 0.0]), theory_ids=kind([0, 0, 1, 1]), **rows)
    assert result["accuracy"] == 0.5 and result["interval"] == pytest.approx([0.0126, 0.9874], abs=1e-4)  # 1 of 2
    assert metric.compute(predictions=kind([2.0, 1.0]), references=[2, 1])["accuracy"] == 1


@pytest.mark.parametrize("prediction", [-1.5, 3.2, float("nan"), [0.9], [0, float("nan")], [float("nan"), 0, 1]])
def test_the_metric_refuses_a_lone_logit_or_nan(prediction):
    with pytest.raises(package.InputError, match="give a label, P"):
        DepthAccuracy(keep_in_memory=True).compute(predictions=[prediction], references=[1])


def test_the_metric_needs_no_depths_and_serves_a_trainer(model, tmp_path):
    metric = DepthAccuracy(keep_in_memory=True)
    assert metric.compute(predictions=[1, 0, 0, 1], references=[1, 1, 0, 1])["accuracy"] == 0.75
    metric.add(prediction=1, reference=1)
    metric.add_batch(predictions=torch.tensor([[0.1, 2.0], [3.0, 0.2]]), references=torch.tensor([1, 1]), depths=[1, 2])
    by_depth = metric.compute()["by_depth"]
    assert {depth: part["accuracy"] for depth, part in by_depth.items()} == {"1": 1, "2": 0, "unknown": 1}

    loaded, tokenizer = package.load(model)
    rows = [{**tokenizer(*pair), "label": label} for pair, label in zip(PAIRS, LABELS, strict=True)]
    options = TrainingArguments(str(tmp_path), report_to=[], use_cpu=True, disable_tqdm=True)
    scores = Trainer(loaded, options, processing_class=tokenizer, compute_metrics=metric).evaluate(rows)
    answers = package.predict(loaded, tokenizer, *zip(*PAIRS, strict=True)) > 0.5
    assert scores["eval_accuracy"] == (answers == LABELS).mean()
