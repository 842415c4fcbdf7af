import json
import re
import shlex
import shutil
from argparse import ArgumentParser

import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

from ima.cards.commands import without_local_path
from ima.cards.model_card import KINDS, PATH_PLACEHOLDER, bare_card, run_card, training_command
from ima.commands.train import add_arguments
from ima.experiments.presets import paper
from ima.families.registry import FAMILIES
from ima.reference_cards import adopt, reference_cards
from ima.training.options import DefiningOptions, TrainOptions
from tests.samples import ROOT, ima, new_model

pytestmark = pytest.mark.usefixtures("hub")

MARKUP = "<img src=x onerror=alert(1)> **b** [l](u) `c` ``` a|b #h"


def as_html(card):
    return MarkdownIt("commonmark").enable("table").render(card.text)


def test_a_runs_card_has_its_results_baselines_and_a_working_example(run, tmp_path, capsys):
    card = ModelCard.load(run / "README.md")
    result = json.loads((run / "run.json").read_text())["results"][0]

    expected = {f"Accuracy at depth {depth}": part["accuracy"] for depth, part in result["by_depth"].items()}
    indexed = {each.metric_name: each.metric_value for each in card.data.eval_results}
    assert indexed == pytest.approx({"Accuracy": result["accuracy"], **expected}, abs=1e-4)
    assert " | ".join(f"{accuracy:.3f}" for accuracy in result["baselines"].values()) in card.text
    assert "They are not GloVe." in card.text and "Bao et al." in card.text
    assert "--dataset rows.jsonl" in card.text and str(tmp_path.parent) not in card.content

    capsys.readouterr()
    exec(re.search(r"```python\n(.*?)```", card.text, re.DOTALL)[1].replace(PATH_PLACEHOLDER, str(run)), {})
    assert capsys.readouterr().out.startswith("tensor([0.")


def test_markup_in_a_files_name_is_text_in_the_cards(rows, tmp_path):
    data = shutil.copy(rows, tmp_path / f"{MARKUP}\n---\n# x.jsonl")
    short = ["--glove", "none", "--max-steps", 1, "--output-dir", tmp_path / "run"]
    ima("train", "--dataset", data, "--validation", data, *short)
    ima("export", data, "--output-dir", tmp_path / "exported", "--no-audit")

    for folder in ("run", "exported"):
        page = as_html(ModelCard.load(tmp_path / folder / "README.md"))
        assert "&lt;img src=x onerror=alert(1)&gt; **b** [l](u) `c` ``` a|b #h" in page
        assert not re.search(r"<img|<a |<strong|<hr", page) and page.count("<h1") == 1


def test_the_command_gives_back_the_runs_arguments():
    parser = ArgumentParser()
    add_arguments(parser)

    def defining_arguments(args):
        return TrainOptions.of(vars(args)).recorded(DefiningOptions)

    flags = "--model dmn-glove --dataset deep_rules:depth2 owner/data:small --depths 0-2,5 --seed 0 --no-whiten "
    flags += "--shuffle-sentences --set gate=scalar frozen_embeddings=false --learning-rate 1e-3"
    arguments = defining_arguments(parser.parse_args(flags.split()))
    assert defining_arguments(parser.parse_args(shlex.split(training_command(arguments))[3:])) == arguments


def test_local_paths_lose_their_folders_and_hub_ids_do_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs" / "first").mkdir(parents=True)
    public = {
        "runs/first": "first",
        "/home/ann/data:small": "data:small",
        "runs/ima-glove-ga": "./ima-glove-ga",
        "/home/ann/roberta-large": "./roberta-large",
        "/home/ann/deep_rules": "./deep_rules",
        "ima-glove-ga": "ima-glove-ga",
        "~/glove.zip:100d.txt": "glove.zip:100d.txt",
        "pararules:depth-5@../secret/rules.zip": "pararules:depth-5@rules.zip",
        "FacebookAI/roberta-large": "FacebookAI/roberta-large",
    }
    assert {spec: without_local_path(spec) for spec in public} == public


@pytest.mark.parametrize("name", FAMILIES)
def test_a_model_is_described_as_what_its_config_says(name):
    assert f"# {KINDS[name]['title']}\n" in bare_card(new_model(name)[0].config.to_dict()).text


@pytest.mark.parametrize("settings", [[], ["--set", "bindings=false"]])
def test_a_word_memorys_card_says_what_is_built_in_unless_it_was_taken_out(settings, one_step, tmp_path):
    ima(*one_step, "--model", "ima-wm", *settings)
    text = ModelCard.load(tmp_path / "run" / "README.md").text
    assert "## What is built in" in text and "Learned from: labels alone" in text and "GloVe" not in text
    assert ("this ablation's" in text) == ("`bindings=False`" in text) == bool(settings)


@pytest.mark.parametrize("folder", ["runs", "other"])
def test_the_committed_cards_follow_their_result_files(folder, tmp_path, monkeypatch):
    (tmp_path / folder).mkdir()  # as after `make train`, and before
    monkeypatch.chdir(tmp_path)
    cards = reference_cards(ROOT / "model_cards")
    assert set(cards) == {*FAMILIES, paper.ROBERTA}
    for name, card in cards.items():
        committed = (ROOT / "model_cards" / name / "README.md").read_text(encoding="utf-8")
        assert committed == card.content, f"run `python -m ima.reference_cards` to renew {name}"


def test_no_committed_result_names_a_local_path():
    for file in (ROOT / "model_cards").rglob("*.json"):
        if file.name != "tokenizer.json":
            assert not re.search(r'[" =@](/|\.\./|~/)\w', file.read_text(encoding="utf-8")), file


def _table4(scale, accuracies):
    def result(accuracy):
        part = {"n": 10, "accuracy": accuracy, "baselines": {"mentioned": 0.75}}
        return {**part, "split": "test", "by_depth": {"1": part}}

    run = {"seed": 0, "steps": 5, "device": "cpu", "embeddings": "learned", "parameters": 9}
    row = {
        "runs": [run] * len(accuracies),
        "scores": {"D=1": {"results": [result(each) for each in accuracies]}, "D=2": {"results": []}},
        "training_data": [],
        "stand_ins": ["generated data"],
        "never_left_chance": False,
    }
    columns = [{"name": name, "dataset": "rules", "source": "generated"} for name in row["scores"]]
    rows = [
        {**row, "model": "ima-glove", "substitute": None},
        {**row, "model": paper.ROBERTA, "substitute": "some/small-encoder"},
    ]
    return json.dumps({"scale": scale, "command": "ima reproduce table4", "columns": columns, "rows": rows})


def test_our_figures_the_papers_and_missing_ones_stay_apart(tmp_path):
    (tmp_path / "table4-cpu.json").write_text(_table4("cpu", [0.6, 0.8]))
    cards = reference_cards(tmp_path)

    papers, ours = cards["ima-glove"].text.split("## Our results")
    assert "| The paper's | 0.861 |" in papers and "0.700" not in papers and "0.861" not in ours
    assert "| 0.700 † | 0.750 (`mentioned`) |" in ours and "| D=2 |  |  | not run |" in ours
    assert "not the paper's setting" in ours
    assert {each.metric_value for each in cards["ima-glove"].data.eval_results} == {0.7}
    assert "Not run." in cards["dmn-glove"].text
    assert not cards["dmn-glove"].data.eval_results and not cards[paper.ROBERTA].data.eval_results
    assert "the scores of `some/small-encoder`" in cards[paper.ROBERTA].text and "the scores of" not in ours


@pytest.mark.parametrize(("beats", "shown"), [(True, "| 0.760 |"), (False, "| 0.760 † |")])
def test_a_lead_within_the_error_is_marked(beats, shown, tmp_path):
    report = json.loads(_table4("cpu", [0.76]))
    report["rows"][0]["scores"]["D=1"]["results"][0]["beats_baselines"] = beats
    (tmp_path / "table4-cpu.json").write_text(json.dumps(report))
    assert f"{shown} 0.750 (`mentioned`) |" in reference_cards(tmp_path)["ima-glove"].text


def test_a_card_shows_every_scale_and_indexes_the_fullest(tmp_path):
    for scale, accuracy in {"budget": 0.8, "full": 0.9, "tiny": 0.5}.items():
        (tmp_path / f"table4-{scale}.json").write_text(_table4(scale, [accuracy]))
    card = reference_cards(tmp_path)["ima-glove"]

    assert {each.metric_value for each in card.data.eval_results} == {0.9}
    assert card.text.index("| 0.900 |") < card.text.index("| 0.800 |") < card.text.index("| 0.500 † |")


def test_the_ready_card_takes_only_results_of_its_own_weights(run, rows, save, tmp_path):
    ready = tmp_path / "cards" / "ima-fc"
    shutil.copytree(run, ready, ignore=shutil.ignore_patterns("run.json"))
    ima("evaluate", "--model", run, "--dataset", rows, "--split", "train", "--json", tmp_path / "scores.json")
    for file in (tmp_path / "scores.json", run / "run.json"):
        adopt(file, ready.parent)
    card = reference_cards(ready.parent)["ima-fc"]
    assert card.data.eval_results and "--dataset rows.jsonl" in card.text
    assert not [file for file in ready.glob("*.json") if str(tmp_path.parent) in file.read_text()]

    shutil.copy(save() / "model.safetensors", ready)
    card = reference_cards(ready.parent)["ima-fc"]
    assert not card.data.eval_results and "Not run for these weights" in card.text
    with pytest.raises(ValueError, match="nor about the weights"):
        adopt(tmp_path / "scores.json", ready.parent)


def test_table4_can_be_adopted_a_model_at_a_time(tmp_path):
    whole = json.loads((ROOT / "model_cards/table4-budget.json").read_text())
    whole["rows"] = [{key: value for key, value in row.items() if key != "command"} for row in whole["rows"]]
    for index, row in enumerate(whole["rows"]):
        (tmp_path / "part.json").write_text(json.dumps({**whole, "command": f"ima {index}", "rows": [row]}))
        adopt(tmp_path / "part.json", tmp_path)
    merged = json.loads((tmp_path / "table4-budget.json").read_text())
    commands = [row.pop("command", merged["command"]) for row in merged["rows"]]
    assert len(commands) > 1 and commands == [f"ima {n}" for n in range(len(whole["rows"]))]
    assert merged["rows"] == whole["rows"]


@pytest.mark.parametrize(
    ("interval", "p", "said"),
    [
        ([0.03, 0.06], 0.01, "not clearly above guessing"),
        ([0.3, 0.4], 0.3, "margin of error"),
        ([0.3, 0.4], 0.01, "beats"),
    ],
)
def test_a_card_claims_a_lead_on_twins_only_if_the_pairs_and_the_test_agree(interval, p, said, run):
    record, config = (json.loads((run / name).read_text()) for name in ("run.json", "config.json"))
    pairs, tests = {"n": 1000, "accuracy": sum(interval) / 2, "interval": interval}, {"stated": {"p": p}}
    record["results"][0].update(accuracy=0.509, baselines={"stated": 0.5}, pairs=pairs, paired_tests=tests)
    record["results"][0].update(beats_baselines=p < 0.05, by_depth={})
    text = run_card(record, config).text
    assert said in text and ("The model beats" in text) == (said == "beats")
