"""Work is done once, for exactly the settings that asked for it."""

import json
import shutil

import pytest

from deduction.errors import InputError
from ima.experiments.cell import run_cell
from ima.training.learner import Learner
from tests.experiments.official import write_official
from tests.samples import error_of, python


@pytest.fixture
def one_cell(reproduce, tmp_path):
    write_official(tmp_path / "data" / "depth-1" / "test.jsonl")

    def run(*arguments, **options):
        usual = ["--data", tmp_path / "data", "--models", "ima-glove-ga", "--glove", "none"]
        return reproduce("table4", *usual, *arguments, **options)[0]["rows"][0]

    return run


@pytest.fixture
def steps(monkeypatch):
    """The optimiser steps taken so far. `steps.before` is called before each."""

    class Steps(list):
        before = staticmethod(lambda learner, step: None)

    taken, real = Steps(), Learner.step

    def step(self, batch, number, learning_rate):
        taken.before(self, number)
        taken.append(number)
        return real(self, batch, number, learning_rate)

    monkeypatch.setattr(Learner, "step", step)
    return taken


def test_a_finished_cell_is_only_scored_on_what_is_new(one_cell, steps, tmp_path):
    first = one_cell()
    assert one_cell() == first
    write_official(tmp_path / "data" / "depth-2" / "test.jsonl", seed=2)
    questions = write_official(tmp_path / "data" / "depth-1" / "test.jsonl", theories=2)
    later = one_cell()
    assert steps == [0, 1]
    assert first["scores"]["D=2"]["mean"] is None
    assert later["scores"]["D=2"]["mean"] is not None
    assert later["scores"]["D=1"]["results"][0]["n"] == len(questions) < first["scores"]["D=1"]["results"][0]["n"]


def test_other_settings_get_other_cells(one_cell, tmp_path):
    glove = tmp_path / "glove.txt"
    rows = [one_cell(), one_cell("--max-steps", 1), one_cell("--seeds", 1)]
    for number in (0.1, 0.2):  # the same name, other contents
        glove.write_text(f"is {number} 0.5\nnot 0.3 -0.4\nthe -0.2 0.1\n")
        rows.append(one_cell("--glove", glove))
    assert len({row["runs"][0]["cell"] for row in rows}) == len(rows)
    assert "2d GloVe" in rows[-1]["stand_ins"]


def test_an_interrupted_cell_resumes_to_the_same_weights_even_in_a_moved_folder(one_cell, steps, tmp_path):
    def interrupt(learner, step):
        if step == 2:
            raise KeyboardInterrupt

    steps.before = interrupt
    with pytest.raises(SystemExit):
        one_cell("--max-steps", 3)
    assert json.loads((tmp_path / "out" / "table4-tiny.json").read_text())["rows"][0]["status"] == "unfinished"
    steps.before = lambda learner, step: None
    shutil.move(tmp_path / "out", tmp_path / "moved")
    resumed = one_cell("--max-steps", 3, folder=tmp_path / "moved")
    assert steps == [0, 1, 2]
    unbroken = one_cell("--max-steps", 3)
    weights = [
        (tmp_path / folder / "cells" / row["runs"][0]["cell"] / "model" / "model.safetensors").read_bytes()
        for folder, row in (("moved", resumed), ("out", unbroken))
    ]
    assert weights[0] == weights[1]


def test_a_failed_cell_is_reported_and_does_not_stop_the_others(steps, tmp_path, capsys):
    def diverge(learner, step):
        if learner.seed == 0:
            raise InputError("the loss | diverged")

    steps.before = diverge
    arguments = ["--scale", "tiny", "--models", "ima-glove", "--seeds", "0-1", "--glove", "none"]
    assert "2 of 4 cells failed" in error_of(capsys, "reproduce", "table5", *arguments, "--output-dir", tmp_path)
    markdown = (tmp_path / "table5-tiny.md").read_text(encoding="utf-8")
    assert markdown.count("| failed; only seeds 1 shown |") == 2
    assert r"the loss \| diverged" in markdown


@pytest.mark.slow
def test_jobs_give_the_scores_of_one_process(reproduce, tmp_path):
    arguments = ["--models", "ima-glove-ga", "--glove", "none"]
    together, _ = reproduce("table5", *arguments, "--jobs", 2)
    alone, _ = reproduce("table5", *arguments, folder=tmp_path / "alone")
    assert [row["scores"] for row in together["rows"]] == [row["scores"] for row in alone["rows"]]
    logs = list((tmp_path / "out" / "cells").glob("*/log.txt"))
    assert [("step 2/2" in log.read_text()) for log in logs] == [True, True]


@pytest.mark.slow
def test_help_does_not_import_torch():
    imports = python("-X", "importtime", "-m", "ima", "reproduce", "--help").stderr
    assert "ima.experiments.presets.scales" in imports
    assert " torch" not in imports


def test_a_folder_from_before_tallies_keeps_its_trainings_and_gains_its_tests(reproduce, steps, tmp_path):
    arguments = ["table5", "--models", "ima-glove", "--glove", "none"]
    report, markdown = reproduce(*arguments)
    assert len(report["shortcut_tests"]) == 4 and "| Ordered | ima-glove | best shortcut |" in markdown
    for file in (tmp_path / "out" / "cells").glob("*/scores/*"):
        file.write_text(json.dumps({key: own for key, own in json.loads(file.read_text()).items() if key != "tally"}))
    steps.clear()
    again, _ = reproduce(*arguments)
    assert (again["rows"], again["shortcut_tests"], steps) == (report["rows"], report["shortcut_tests"], [])


def test_a_report_edited_during_a_run_is_kept_and_stops_no_cell(monkeypatch, tmp_path, capsys):
    def edit_then_run(*arguments):
        (tmp_path / "table5-tiny.md").write_text("mine")
        run_cell(*arguments)

    monkeypatch.setattr("ima.experiments.study.run_cell", edit_then_run)
    arguments = ["--scale", "tiny", "--models", "ima-glove", "--output-dir", tmp_path]
    assert "is in the way" in error_of(capsys, "reproduce", "table5", *arguments)
    assert (tmp_path / "table5-tiny.md").read_text() == "mine"
    assert len(list(tmp_path.glob("cells/*/scores/*"))) == 4
