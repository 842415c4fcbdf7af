"""Every table, from its command to its files."""

import json
from collections import Counter

import pytest

from ima.experiments import results
from ima.experiments.presets import paper
from ima.experiments.presets.grids import GRIDS
from ima.experiments.presets.scales import SCALES
from ima.experiments.presets.sources import Sources
from tests.experiments.official import write_everything, write_official
from tests.samples import error_of, ima


def row_of(report, model, training):
    [row] = [row for row in report["rows"] if (row["model"], row["training"]) == (model, training)]
    return row


def record_of(tmp_path, row):
    return json.loads((tmp_path / "out" / "cells" / row["runs"][0]["cell"] / "model" / "run.json").read_text())


def test_table4_scores_every_model_on_the_files_that_exist_and_replaces_none(reproduce, tmp_path, capsys):
    questions = write_official(tmp_path / "data" / "ruletaker" / "depth-3" / "test.jsonl")
    report, markdown = reproduce("table4", "--data", tmp_path / "data", "--glove", "none")
    assert capsys.readouterr().out == markdown
    assert report["format_version"] == 1
    assert [row["model"] for row in report["rows"]] == [*paper.RECURRENT, "roberta-large"]
    assert [(c["name"], c["source"], c["n"]) for c in report["columns"] if not c["not_run"]] == [
        ("D=3", "official", len(questions))
    ]
    assert {row["runs"][0]["steps"] for row in report["rows"]} == {2}

    row = row_of(report, "ima-glove-ga", "All depths")
    model = tmp_path / "out" / "cells" / row["runs"][0]["cell"] / "model"
    ima("evaluate", "--model", model, "--dataset", tmp_path / "data/ruletaker/depth-3", "--json", tmp_path / "own.json")
    [own] = json.loads((tmp_path / "own.json").read_text())["results"]
    assert row["scores"]["D=3"]["mean"] == own["accuracy"]
    assert report["columns"][2]["best_baseline"]["accuracy"] == max(own["baselines"].values())

    [line] = [line for line in markdown.splitlines() if line.startswith("| ima-glove-ga ")]
    assert "| generated data, quick recipe, 2 steps, learned embeddings | not run (paper 0.950) |" in line
    assert f"| {own['accuracy']:.3f} † (paper 0.919) |" in line
    assert line.endswith("| never left chance |")
    assert "| tiny-random-encoder in place of roberta-large |" in markdown
    assert "test questions had a truncated context" in markdown


def test_a_dev_file_stands_in_for_a_missing_test_file_and_is_marked_everywhere(reproduce, tmp_path):
    for file in ("depth-3/test", "depth-3/dev"):
        write_official(tmp_path / "data" / f"{file}.jsonl")
    questions = write_official(tmp_path / "data" / "depth-3ext" / "dev.jsonl", 6)
    models = ["--models", "ima-wm", "ima-glove-ga", "--glove", "none"]
    report, markdown = reproduce("table4", "--data", tmp_path / "data", *models)
    columns = {c["name"]: c["split"] for c in report["columns"] if not c["not_run"]}
    assert columns == {"D=3": "test", "D≤3 (dev)": "validation"}
    ours, papers = (row["scores"]["D≤3 (dev)"] for row in report["rows"])
    assert (ours["paper"], papers["paper"], ours["results"][0]["n"]) == (None, 0.927, len(questions))
    assert "(paper 0.919) |" in markdown and "(paper 0.927 on test) |" in markdown
    for ending, name in {"md": "D≤3 (dev)", "csv": "D≤3 (dev)", "tex": r"D$\leq$3 (dev)"}.items():
        assert name in (tmp_path / "out" / "table4-tiny" / f"comparison.{ending}").read_text(encoding="utf-8")


def test_a_dev_file_is_scored_or_chooses_the_checkpoint_but_never_both(reproduce, tmp_path):
    data = write_everything(tmp_path / "data")
    (data / "NatLang" / "test.jsonl").unlink()
    report, _ = reproduce("table7", "--data", data, "--models", "ima-wm")
    used = record_of(tmp_path, row_of(report, "ima-wm", "Mod0123Nat"))["data"]
    assert report["columns"][-1]["name"] == "NatLang (dev)"
    assert "NatLang" in used["train"]["datasets"][-1]["name"] and used["validation"]["source"] == "generated"

    report, _ = reproduce(
        "table4", "--data", data, "--models", "lstm-glove", "--glove", "none", "--max-steps", 1, scale="full"
    )
    assert "lacks a test file" in report["columns"][-1]["not_run"]


def test_table5_changes_only_the_order_and_gives_the_spread_over_seeds(reproduce, tmp_path):
    report, markdown = reproduce("table5", "--models", "ima-glove", "--seeds", "0,1", "--glove", "none")
    ordered, shuffled = report["columns"]
    assert ordered["sha256"] != shuffled["sha256"]
    assert (ordered["n"], ordered["best_baseline"]) == (shuffled["n"], shuffled["best_baseline"])
    assert "| Ordered (generated) | Shuffled (generated) |" in markdown
    row = row_of(report, "ima-glove", "Shuffled")
    assert row["training_data"][0]["dataset"] == "ruletaker-style-shuffled"
    assert [score["paper"] for score in row["scores"].values()] == [0.844, 0.997]
    assert [run["seed"] for run in row["runs"]] == [0, 1]
    score = row["scores"]["Ordered"]
    first, second = (result["accuracy"] for result in score["results"])
    assert (score["mean"], score["std"]) == pytest.approx(((first + second) / 2, abs(first - second) / 2**0.5))
    assert f"{score['mean']:.3f} ± {score['std']:.3f}" in markdown

    folder = tmp_path / "out" / "table5-tiny"
    compared = {
        (own["model"], own["dataset"]): own for own in json.loads((folder / "comparison.json").read_text())["results"]
    }
    assert len(compared) == 4 and compared["ima-glove, Shuffled", "Ordered"]["accuracy"] == score["mean"]
    latex = (folder / "comparison.tex").read_text(encoding="utf-8")
    assert f"ima-glove, Shuffled & {score['mean']:.3f}" in latex and "(generated); stand-ins: quick recipe" in latex


def test_a_lead_over_the_shortcut_counts_only_if_its_own_paired_test_holds(reproduce, monkeypatch):
    def paired_tests(study):
        between, against = real_tests(study)
        for test in against:
            test.update(difference=0.1, significant=(test["training"], test["dataset"]) == ("Shuffled", "Ordered"))
        return between, against

    real_tests = results.paired_tests
    monkeypatch.setattr(results, "paired_tests", paired_tests)
    monkeypatch.setattr(results, "fmean", lambda accuracies: 1.0)
    _, markdown = reproduce("table5", "--models", "ima-glove", "--glove", "none")
    ordered, shuffled = (line for line in markdown.splitlines() if "quick recipe" in line)
    assert "| 1.000 † (paper 0.994) | 1.000 † (paper 0.729) |" in ordered
    assert "| 1.000 (paper 0.844) | 1.000 † (paper 0.997) |" in shuffled


def test_table6_trains_and_tests_at_the_named_depths(reproduce, tmp_path):
    report, _ = reproduce("table6", "--models", "ima-glove-ga", "--glove", "none")
    depths = {row["training"]: list(record_of(tmp_path, row)["results"][0]["by_depth"]) for row in report["rows"]}
    assert depths == {name: list(name[3:]) for name in ("Mod1", "Mod2", "Mod3", "Mod01", "Mod012", "Mod0123")}
    scores = row_of(report, "ima-glove-ga", "Mod2")["scores"]
    assert [list(score["results"][0]["by_depth"]) for score in scores.values()] == [["1"], ["2"], ["3"]]
    assert [score["paper"] for score in scores.values()] == [0.996, 0.999, 1.0]


def test_table8_is_table7_with_pararule_plus_in_training_only(reproduce, tmp_path):
    (seven, markdown), (eight, _) = reproduce("table7"), reproduce("table8")
    assert [row["status"] for row in seven["rows"]] == ["finished", "finished", "not run", "finished"]
    assert "Mod0123Nat (not run): needs the official files of pararules:NatLang" in markdown
    assert seven["columns"] == eight["columns"]
    rows = row_of(seven, "roberta-large", "Mod012"), row_of(eight, "roberta-large", "Mod012+PPT")
    assert [row["scores"]["Depth=3"]["paper"] for row in rows] == [0.562, 0.771]
    without, with_it = (record_of(tmp_path, row)["data"] for row in rows)
    assert with_it["train"]["n"] == without["train"]["n"] + rows[1]["training_data"][1]["n"]
    assert with_it["validation"] == without["validation"]


def test_table2_counts_the_files_that_exist(reproduce, tmp_path):
    questions = write_official(tmp_path / "data" / "conceptrules_v2_full_dev.jsonl", 12)
    report, markdown = reproduce("table2", "--data", tmp_path / "data", scale="full")
    counted = {(e["dataset"], e["split"], e["depth"]): e["n"] for e in report["counts"] if not e["not_run"]}
    expected = Counter(question.depth for question in questions)
    assert counted == {("CONCEPTRULES V2 (full)", "validation", depth): expected[depth] for depth in range(4)}
    assert f"| CONCEPTRULES V2 (full) | validation | none | {expected[0]} (paper 115,148) |" in markdown
    assert "| PARARULES | train | none | not run (paper 290,435) |" in markdown


def test_table2_marks_generated_counts(reproduce):
    report, markdown = reproduce("table2")
    assert {entry["source"] for entry in report["counts"]} == {"generated", None}
    assert "| PARARULE-Plus | test | generated data |" in markdown


def test_the_full_scale_is_the_papers_recipe_on_official_data(reproduce, tmp_path):
    arguments = ["--data", write_everything(tmp_path / "data"), "--glove", "none", "--models", "ima-glove"]
    for table, shuffles in (("table4", True), ("table5", False)):
        report, markdown = reproduce(table, *arguments, "--max-steps", 1, scale="full")
        record = record_of(tmp_path, report["rows"][0])
        assert (record["recipe"]["learning_rate"], record["recipe"]["batch_size"]) == (1e-2, 32)
        assert record["recipe"]["shuffle_sentences"] == shuffles
        assert report["rows"][0]["stand_ins"] == ["1 step", "learned embeddings"]
        assert "generated" not in markdown


@pytest.mark.parametrize("table", GRIDS)
def test_each_full_grid_finds_official_files_and_has_the_papers_shape(table, tmp_path):
    sources = Sources(SCALES["full"], tmp_path / "generated", str(write_everything(tmp_path / "data")))
    grid = GRIDS[table](sources)
    for training in grid.trainings:
        assert {sources.rows(s, "train").source for s in (*training.sources, *training.additions)} == {"official"}
    tests = [source for source in grid.tests.values() if "3ext" not in source.name]
    assert {sources.rows(source, "test").source for source in tests} == {"official"}
    for figures in paper.ACCURACIES[table].values():
        assert [len(row) for row in figures] == [len(grid.tests)] * len(grid.trainings)


def test_the_real_pararule_plus_test_files_have_the_papers_counts(reproduce, public_data):
    report, _ = reproduce("table2", "--data", public_data / "pararule-plus")
    tests = [entry for entry in report["counts"] if (entry["dataset"], entry["split"]) == ("PARARULE-Plus", "test")]
    assert [entry["n"] for entry in tests] == [entry["paper"] for entry in tests] == [2708, 2694, 2704, 2692]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--data", "absent"], "absent does not exist"),
        (["--data", "empty"], "nothing to test on"),
        (["--data", "tests-only", "--scale", "full"], "nothing to train on"),
        (["--models", "ima-glove-gaa"], "did you mean ima-glove-ga"),
        (["--glove", "absent.txt"], "no such file"),
    ],
)
def test_mistakes_are_refused_before_any_training(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    write_official(tmp_path / "tests-only" / "depth-1" / "test.jsonl")
    usual = ["reproduce", "table4", "--scale", "tiny", "--models", "ima-glove", "--glove", "none"]
    assert message in error_of(capsys, *usual, *arguments)
    assert not (tmp_path / "runs" / "reproduce" / "cells").exists()
