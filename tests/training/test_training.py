import json
import random
import shutil
import signal
import zlib
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from accelerate.utils import DistributedType
from safetensors.torch import load_file

from ima.families.recipes import PRETRAINED, RECURRENT
from ima.families.registry import FAMILIES
from ima.training import run as training
from ima.training.learner import Learner
from tests.samples import error_of, ima

LEARNED = ("--glove", "none")


def record_of(folder):
    return json.loads((folder / "run.json").read_text())


def weights_of(folder):
    return load_file(folder / "model.safetensors")


def stop_at(monkeypatch, last_step, number=signal.SIGTERM):
    step = Learner.step

    def interrupted(self, batch, index, learning_rate, **options):
        if index == last_step:
            signal.raise_signal(number)
        return step(self, batch, index, learning_rate, **options)

    monkeypatch.setattr(Learner, "step", interrupted)


@pytest.mark.parametrize("name", [name for name in FAMILIES if "glove" in name])
def test_each_model_learns_to_compare_the_question_with_the_context(name, tmp_path):
    """The question alone, or the context alone, gives about 0.75."""
    rng, colours = random.Random(0), ["red", "blue"]
    with (tmp_path / "colours.jsonl").open("w") as file:
        for _ in range(300):
            colour = rng.choice(colours)
            context = " ".join(rng.sample([f"Bob is {colour}.", f"Anne is {rng.choice(['big', 'kind'])}."], 2))
            for asked in ("red", "green"):
                print(
                    json.dumps({"context": context, "question": f"Bob is {asked}.", "label": asked == colour}),
                    file=file,
                )
    data = tmp_path / "colours.jsonl"
    options = [
        "--max-steps",
        120,
        "--batch-size",
        64,
        "--learning-rate",
        0.005,
        "--curriculum",
        "none",
        "--batching",
        "random",
        *LEARNED,
    ]
    small = ["--set", "hidden_size=24", "embedding_size=16", "--validations", 1]
    ima(
        "train",
        "--model",
        name,
        "--dataset",
        data,
        "--validation",
        data,
        *options,
        *small,
        "--output-dir",
        tmp_path / "r",
    )
    result = record_of(tmp_path / "r")["results"][0]
    assert result["accuracy"] > 0.95


def test_the_paper_recipe(train, tmp_path):
    ima(*train, *LEARNED, "--recipe", "paper", "--output-dir", tmp_path)
    record, config = record_of(tmp_path), json.loads((tmp_path / "config.json").read_text())
    assert record["steps"] == 10  # 301 rows in batches of 32
    assert (config["unifier"], config["gate"], config["num_iterations"]) == ("words", "sequential", 4)
    recipe = RECURRENT["paper"]
    assert (recipe.epochs, recipe.batching, recipe.shuffle_sentences, recipe.clip_norm) == (30, "random", True, 0)
    assert {recipe.learning_rate_at(step, 100) for step in range(100)} == {1e-2}


def test_a_transformers_paper_recipe_is_the_authors(files, tmp_path):
    data = ["--dataset", files / "dev.jsonl", "--validation", files / "dev.jsonl", "--max-steps", 1]
    ima("train", *data, "--model", files / "roberta", "--recipe", "paper", "--output-dir", tmp_path)
    recipe = record_of(tmp_path)["recipe"]
    assert (recipe["learning_rate"], recipe["batch_size"], recipe["weight_decay"]) == (1e-5, 16, 0.01)
    assert PRETRAINED["paper"].epochs == 5
    assert {PRETRAINED["paper"].learning_rate_at(step, 100) for step in range(100)} == {1e-5}


def test_the_optimizer_flag_overrides_the_recipes(train, tmp_path):
    for name, flags in {"default": [], "muon": ["--optimizer", "muon"], "adamw": ["--optimizer", "adamw"]}.items():
        ima(*train, *LEARNED, "--max-steps", 2, *flags, "--output-dir", tmp_path / name)
    default, muon, adamw = (weights_of(tmp_path / name) for name in ("default", "muon", "adamw"))
    assert all(torch.equal(default[name], muon[name]) for name in default)
    assert not all(torch.equal(default[name], adamw[name]) for name in default)
    assert "--optimizer adamw" in (tmp_path / "adamw" / "README.md").read_text(encoding="utf-8")


def test_fsdp_refuses_what_it_cannot_shard(train, files, tmp_path, monkeypatch, capsys):
    sharding = SimpleNamespace(distributed_type=DistributedType.FSDP)
    monkeypatch.setattr(training, "start_accelerator", lambda *arguments: sharding)
    command = [*train, "--output-dir", tmp_path / "run"]
    assert "too small to shard" in error_of(capsys, *command, *LEARNED)
    assert "whole matrices" in error_of(capsys, *command, "--model", files / "roberta", "--optimizer", "muon")


def test_the_best_checkpoint_is_the_one_kept(train, tmp_path, capsys):
    ima(*train, *LEARNED, "--max-steps", 12, "--validations", 12, "--batch-size", 16, "--output-dir", tmp_path)
    record = record_of(tmp_path)
    accuracies = [point["validation_accuracy"] for point in record["progress"]["history"]]
    assert len(set(accuracies)) > 1
    assert record["results"][0]["accuracy"] == max(accuracies)
    assert "mentioned" in capsys.readouterr().out
    assert not (tmp_path / "training_state").exists()


def test_datasets_are_mixed_filtered_and_held_out_by_context(files, tmp_path):
    paths = [files / "train.jsonl", files / "dev.jsonl"]
    ima("train", "--dataset", *paths, "--depths", "0,2", "--max-steps", 1, *LEARNED, "--output-dir", tmp_path)
    rows = [json.loads(line) for path in paths for line in path.read_text().splitlines()]
    record = record_of(tmp_path)
    assert record["data"]["train"]["n"] + record["results"][0]["n"] == sum(row["depth"] in (0, 2) for row in rows)
    assert set(record["results"][0]["by_depth"]) <= {"0", "2"}


@pytest.mark.parametrize("model", ["ima-glove-ga", "roberta"])
def test_accumulation_and_checkpointing_do_not_change_the_step(model, train, files, tmp_path):
    options = [*LEARNED] if "glove" in model else ["--model", files / model, "--learning-rate", 1e-3]
    options += ["--max-steps", 3, "--batch-size", 20, "--shuffle-sentences"]
    saving = ["--gradient-accumulation", 3, *([] if "glove" in model else ["--gradient-checkpointing"])]
    ima(*train, *options, "--output-dir", tmp_path / "whole")
    ima(*train, *options, *saving, "--output-dir", tmp_path / "parts")
    assert_same_training(tmp_path / "whole", tmp_path / "parts")


def test_a_transformers_dropout_can_be_set_and_its_shape_cannot(train, files, tmp_path, capsys):
    train = [*train, "--max-steps", 3, "--learning-rate", 1e-3, "--model"]
    none = ["--set", "hidden_dropout_prob=0", "attention_probs_dropout_prob=0"]
    ima(*train, files / "roberta", "--output-dir", tmp_path / "built_without")
    ima(*train, files / "roberta-dropout", *none, "--output-dir", tmp_path / "set")
    assert_same_training(tmp_path / "built_without", tmp_path / "set")

    train += [files / "roberta", "--output-dir", tmp_path / "refused", "--set"]
    assert "hidden_dropout_prob" in error_of(capsys, *train, "hidden_size=8")
    assert "less than 1" in error_of(capsys, *train, "hidden_dropout_prob=1")


def assert_same_training(first, second):
    expected, actual = weights_of(first), weights_of(second)
    # A softmax ignores this bias, so its gradient is rounding noise, which Adam turns into full-size steps.
    for name in [name for name in expected if name.endswith("scorer.score.bias")]:
        del expected[name], actual[name]
    torch.testing.assert_close(actual, expected, atol=2e-4, rtol=0)
    losses = [record_of(folder)["progress"]["history"][-1]["loss"] for folder in (first, second)]
    assert losses[0] == pytest.approx(losses[1], abs=1e-5)


@pytest.mark.parametrize(
    ("model", "number", "optimizer"),
    [
        ("ima-glove-ga", signal.SIGINT, "adamw"),
        ("ima-wm", signal.SIGINT, "muon"),
        ("roberta-dropout", signal.SIGTERM, "adamw"),
        ("roberta-dropout", signal.SIGTERM, "muon"),
    ],
)
def test_a_signal_saves_the_state_and_resuming_is_exact(
    model, number, optimizer, train, files, tmp_path, monkeypatch, capsys
):
    options = ["--model", model, *LEARNED] if model in FAMILIES else ["--model", files / model]
    options += ["--optimizer", optimizer]
    options += ["--max-steps", 25, "--batch-size", 20, "--shuffle-sentences", "--gradient-accumulation", 2]
    ima(*train, *options, "--output-dir", tmp_path / "unbroken")
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
        stop_at(patch, 6, number)
        ima(*train, *options, "--output-dir", tmp_path / "broken")
    assert stop.value.code == 128 + number
    assert not record_of(tmp_path / "broken")["finished"]

    resume = ["train", "--resume", "--output-dir", tmp_path / "broken"]
    assert "--max-steps 25, not 26" in error_of(capsys, *resume, "--max-steps", 26)
    ima(*resume)
    torch.testing.assert_close(weights_of(tmp_path / "broken"), weights_of(tmp_path / "unbroken"), atol=0, rtol=0)


def test_the_training_state_of_an_earlier_release_resumes(tmp_path, monkeypatch, capsys):
    """Never rewrite this fixture: add one for each new format version."""
    monkeypatch.chdir(shutil.copytree(Path(__file__).parents[1] / "fixtures" / "run-format-1", tmp_path / "copy"))
    rows = Path("rows.jsonl").read_text()
    Path("rows.jsonl").write_text(rows.replace("true", "false", 1))
    assert "data has changed" in error_of(capsys, "train", "--resume", "--output-dir", "run")
    Path("moved.jsonl").write_text(rows)
    monkeypatch.setattr("ima.inference.documents.plain_text", lambda *_: pytest.fail("it began with no layout step"))
    ima("train", "--resume", "--output-dir", "run", "--dataset", "moved.jsonl", "--validation", "moved.jsonl")
    assert record_of(Path("run"))["layout"] is False
    assert "steps 11 to 12" in capsys.readouterr().err
    unbroken = load_file("unbroken.safetensors")  # its embeddings have no rows for spelling
    resumed = {name: weight[: len(unbroken[name])] for name, weight in weights_of(Path("run")).items()}
    torch.testing.assert_close(resumed, unbroken, atol=1e-4, rtol=0)


def test_a_non_finite_loss_stops_the_run_and_saves_nothing(train, tmp_path, capsys):
    options = ["--learning-rate", 1e30, "--clip-norm", 0, "--max-steps", 20, "--batch-size", 16]
    assert "finite" in error_of(capsys, *train, *LEARNED, *options, "--output-dir", tmp_path)
    assert not (tmp_path / "model.safetensors").exists()


def test_a_run_does_not_overwrite_another(train, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for seed in (0, 1):
        ima(*train, *LEARNED, "--max-steps", 1, "--seed", seed)
    first, second = tmp_path / "runs/ima-glove-ga", tmp_path / "runs/ima-glove-ga-2"
    assert [record_of(folder)["arguments"]["seed"] for folder in (first, second)] == [0, 1]
    assert "--overwrite" in error_of(capsys, *train, *LEARNED, "--output-dir", first)
    ima(*train, *LEARNED, "--max-steps", 1, "--seed", 1, "--output-dir", first, "--overwrite")
    torch.testing.assert_close(weights_of(first), weights_of(second), atol=0, rtol=0)


def test_two_runs_that_start_together_get_a_folder_each(train, tmp_path, monkeypatch):
    read = training.load_training_data

    def read_while_another_run_starts(*arguments, **options):
        monkeypatch.setattr(training, "load_training_data", read)
        ima(*train, *LEARNED, "--max-steps", 1, "--seed", 2)
        return read(*arguments, **options)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "load_training_data", read_while_another_run_starts)
    ima(*train, *LEARNED, "--max-steps", 1, "--seed", 1)
    assert [record_of(folder)["arguments"]["seed"] for folder in sorted(tmp_path.glob("runs/*"))] == [1, 2]


def test_tensorboard_gets_the_curves(train, tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    ima(*train, *LEARNED, "--max-steps", 2, "--tensorboard", "--output-dir", tmp_path)
    events = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    point = record_of(tmp_path)["progress"]["history"][-1]
    assert events.Scalars("train/loss")[-1].value == pytest.approx(point["loss"])
    assert events.Scalars("validation/accuracy")[-1].value == pytest.approx(point["validation_accuracy"])


def test_proof_supervision_moves_attention_to_the_proof(train, files, tmp_path):
    import ima as package
    from deduction.evidence import evidence_levels

    rows = [json.loads(line) for line in (files / "train.jsonl").read_text().splitlines()]
    steps = [(row, levels[0]) for row in rows if (levels := evidence_levels(row["context"], [row["question"]])[0])]
    shares = []
    for weight in (0, 3):
        options = ["--set", f"proof_weight={weight}", "num_iterations=1", "--max-steps", 40, "--curriculum", "none"]
        ima(*train, *LEARNED, *options, "--output-dir", tmp_path / str(weight))
        model, tokenizer = package.load(tmp_path / str(weight))
        texts = [[row[key] for row, _ in steps] for key in ("context", "question")]
        attention = model(**tokenizer(*texts, padding=True, return_tensors="pt"), output_attentions=True).attentions[0]
        shares.append(sum(attention[i, used].sum().item() for i, (_, used) in enumerate(steps)) / len(steps))
    assert shares[1] > shares[0] + 0.2


GOOD = '{"context": "Bob is big.", "question": "Bob is big.", "label": true}\n'


@pytest.mark.parametrize(
    ("content", "arguments", "expected"),
    [
        (None, ["--dataset", "gone.jsonl"], "gone.jsonl: no such file"),
        (None, ["--dataset", "pararule_pluss"], "did you mean pararule_plus"),
        (None, ["--dataset", "pararule_plus:depth9"], "depth9"),
        (GOOD + "{oops\n", [], "line 2"),
        (GOOD + GOOD.replace("true", '"maybe"'), [], "maybe"),
        (GOOD + GOOD.replace('"Bob is big."', '""', 1), [], "line 2"),
        (GOOD, [], "--validation"),
        (GOOD, ["--model", "ima-glov-ga"], "did you mean ima-glove-ga"),
        (GOOD, ["--model", "./nowhere"], "no checkpoint here"),
        (GOOD, ["--recipe", "slow"], "quick, paper, long"),
        (GOOD, ["--set", "gaet=scalar"], "no such field"),
        (GOOD, ["--set", "gate=both"], "'both'"),
        (GOOD, ["--set", "num_iterations=0"], "num_iterations is 0"),
        (GOOD, ["--set", "return_dict=false"], "no such field"),
        (GOOD, ["--set", "proof_weight=-1"], "proof_weight is -1"),
        (GOOD, ["--max-steps", "0"], "--max-steps"),
    ],
)
def test_a_mistake_gets_one_line(content, arguments, expected, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    if content:
        Path("rows.jsonl").write_text(content)
        arguments = ["--dataset", "rows.jsonl", *arguments]
    assert expected in error_of(capsys, "train", *LEARNED, *arguments)
    assert not Path("runs").exists()


def test_a_small_file_always_gives_up_a_context_to_validate_on(tmp_path):
    contexts = [text for n in range(60) if zlib.crc32((text := f"Bob{n} is big.").encode()) % 20][:40]
    rows = [{"context": text, "question": text, "label": True} for text in contexts]
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    ima("train", "--dataset", tmp_path / "rows.jsonl", *LEARNED, "--max-steps", 1, "--output-dir", tmp_path / "run")
    data = record_of(tmp_path / "run")["data"]
    assert (data["train"]["n"], data["validation"]["n"]) == (38, 2)


def test_the_last_model_wins_with_a_warning(train, tmp_path, capsys):
    ima(*train, *LEARNED, "--max-steps", 1, "--model", "dmn-glove", "--model", "lstm-glove", "--output-dir", tmp_path)
    assert "--model is given twice; using lstm-glove, not dmn-glove" in capsys.readouterr().err
    assert record_of(tmp_path)["model"] == "lstm-glove"


def test_twins_are_held_out_together(tmp_path):
    ima("generate", "--depth", 1, "--questions", 200, "--output", tmp_path / "rows.jsonl")
    ima("train", "--dataset", tmp_path / "rows.jsonl", *LEARNED, "--max-steps", 1, "--output-dir", tmp_path / "run")
    (result,) = record_of(tmp_path / "run")["results"]
    assert result["n"] == 2 * result["pairs"]["n"]
