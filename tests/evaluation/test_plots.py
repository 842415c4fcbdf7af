"""`ima evaluate --plot`."""

import json

import pytest

from ima.evaluation import plots
from ima.inference.checkpoints import save_checkpoint
from tests.samples import error_of, ima, new_model, write_rows

matplotlib = pytest.importorskip("matplotlib")


def result(dataset, *depths):
    part = {"n": 1, "accuracy": 1.0, "interval": None, "baselines": {"stated": None}}
    usual = {"source": "generated", "split": "test", "shuffled": False, "num_iterations": None}
    return {"dataset": dataset, "by_depth": dict.fromkeys(depths, part), **usual}


def test_a_sweep_is_drawn_as_reported_and_names_stay_text(tmp_path):
    save_checkpoint(*new_model(), tmp_path / "model")
    data = write_rows(tmp_path / "$x^_$.jsonl", 120)  # as mathtext, a syntax error
    outputs = ["--json", tmp_path / "report.json", "--plot", tmp_path / "plot.svg"]
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ima("evaluate", "--model", tmp_path / "model", "--dataset", data, "--num-iterations", "1,3", *outputs)
    assert ">$x^_$.jsonl (source: " in (tmp_path / "plot.svg").read_text()

    report = json.loads((tmp_path / "report.json").read_text())
    [axes] = plots.depth_figure(report).axes
    one, three, baseline, _ = axes.lines
    assert (one.get_label(), three.get_label()) == ("1 iteration", "3 iterations")
    parts = [list(result["by_depth"].values()) for result in report["results"]]
    assert [list(line.get_ydata()) for line in (one, three)] == [[p["accuracy"] for p in own] for own in parts]
    assert list(baseline.get_ydata()) == [max(part["baselines"].values()) for part in parts[0]]
    bars = [bar.get_segments()[0][:, 1].tolist() for bar in axes.collections]
    assert bars == [part["interval"] for own in parts for part in own]


def test_configs_of_different_depths_share_a_panel_and_other_datasets_do_not():
    results = [result("deep:d10", "10"), result("deep:d2", "2"), result("deep:mix", "2"), result("own", "3", "unknown")]
    figure = plots.depth_figure({"model": "m", "embeddings": "learned", "results": results})
    ticks = [[label.get_text().split()[0] for label in axes.get_xticklabels()] for axes in figure.axes]
    assert ticks == [["2", "10"], ["2"], ["3", "unknown"]]


def test_a_plot_that_cannot_be_drawn_is_refused_before_the_model_is_read(tmp_path, capsys, monkeypatch):
    arguments = ["evaluate", "--model", tmp_path / "absent", "--dataset", tmp_path / "absent.jsonl", "--plot"]
    assert ".png, .svg, .pdf" in error_of(capsys, *arguments, tmp_path / "plot.docx")
    monkeypatch.setattr(plots, "find_spec", lambda name: None)
    assert "`plots` extra" in error_of(capsys, *arguments, tmp_path / "plot.png")
