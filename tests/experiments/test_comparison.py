"""`ima compare`, from its command to its files."""

import csv
import json
import shutil
from functools import partial
from statistics import fmean, stdev
from unittest.mock import Mock

import numpy as np
import pytest
from datasets import Dataset
from markdown_it import MarkdownIt
from scipy.stats import binomtest

import ima as package
from deduction.problem import problem_rows
from deduction.twins import generate_pair
from ima.experiments import cell
from ima.families import glove
from tests.samples import error_of, ima, write_rows

pytestmark = pytest.mark.usefixtures("offline")


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def twins(depth, pairs=9):
    """Too few for the learned shortcuts, which would take most of a test's time."""
    return list(problem_rows((twin for n in range(pairs) for twin in generate_pair(depth, 0, "test", n)), "generated"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for depth in (1, 2):
        write(tmp_path / f"depth{depth}.jsonl", twins(depth))


@pytest.fixture
def answers(tmp_path):
    """A file whose first `right` answers at each depth are right."""

    def save(name, right):
        rows = (enumerate(twins(depth)) for depth in (1, 2))
        write(
            tmp_path / name, ({"id": r["id"], "prediction": r["label"] == (n < right)} for own in rows for n, r in own)
        )
        return name

    return save


@pytest.fixture
def work(monkeypatch):
    """Each training and each evaluation that is begun."""
    begun = []

    def noted(name, real, *arguments, **options):
        begun.append(name.removeprefix("run_"))
        return real(*arguments, **options)

    for name in ("run_training", "run_evaluation"):
        monkeypatch.setattr(cell, name, partial(noted, name, getattr(cell, name)))
    return begun


def test_every_kind_of_model_scores_as_it_does_alone_in_every_format(save, answers, tmp_path, capsys):
    models, data = [str(save()), "prover", answers("half.jsonl", 9)], ["depth1.jsonl", "depth2.jsonl"]
    ima("compare", "--models", *models, "--dataset", *data, "--json", "report.json", "--plot", "plot.svg")
    report, folder = json.loads((tmp_path / "report.json").read_text()), tmp_path / "runs" / "compare"
    assert capsys.readouterr().out == (markdown := (folder / "comparison.md").read_text(encoding="utf-8"))
    alone = {(model, own["dataset"]): own for model in models for own in package.evaluate(model, data).results}
    assert {(own["model"], own["dataset"]): (own["accuracy"], own["interval"]) for own in report["results"]} == {
        key: (own["accuracy"], own["interval"]) for key, own in alone.items()
    }
    assert (len(report["tests"]), len(report["shortcut_tests"])) == (6, 6)

    with (folder / "comparison.csv").open() as file:
        rows = {(row["model"], row["dataset"]): float(row["accuracy"]) for row in csv.DictReader(file)}
    assert (folder / "comparison.csv").read_text().splitlines()[0].endswith(",pair_accuracy")
    assert rows.items() >= {key: own["accuracy"] for key, own in alone.items()}.items()
    assert rows["mentioned", "depth2.jsonl"] == 0.5
    assert "| shortcut: mentioned | 0.500 | 0.500 | 0.500 |" in markdown
    assert "| half.jsonl | 0.500 (" in markdown
    assert r"Best shortcut & 0.500 & 0.500 & 0.500 \\" in (folder / "comparison.tex").read_text()
    assert (folder / "comparison.png").read_bytes().startswith(b"\x89PNG") and (tmp_path / "plot.svg").exists()


def test_tests_pair_theories_and_are_corrected_for_their_number(tmp_path):
    rows = twins(1, 40)
    write(tmp_path / "many.jsonl", rows)
    for name, wrong in (("near", 12), ("far", 40)):  # so 6 and 20 pairs of twins
        write(
            tmp_path / f"{name}.jsonl",
            ({"id": r["id"], "prediction": r["label"] != (n < wrong)} for n, r in enumerate(rows)),
        )
    found = package.compare(["prover", "near.jsonl", "far.jsonl"], "many.jsonl")
    near, far, _ = found.tests
    assert (near["models"], near["difference"]) == (["prover", "near.jsonl"], 12 / 80)
    assert [near["uncorrected_p"], far["uncorrected_p"]] == pytest.approx([binomtest(n, n).pvalue for n in (6, 20)])
    assert near["uncorrected_p"] < 0.05 < near["p"] and far["p"] < 0.05
    lines = found.to_markdown().splitlines()
    marks = [(line.count("**"), "†" in line) for line in lines[4:7]]
    assert marks == [(2, False), (2, False), (0, True)]


def test_a_model_with_a_limit_of_its_own_is_tested_on_those_questions(answers):
    def leads(found):
        return [(test["difference"], test["uncorrected_p"]) for test in found.tests]

    some = answers("some.jsonl", 3)
    sampled = package.evaluate(some, "depth1.jsonl", limit=13).results[0]["accuracy"]  # six pairs
    found = package.compare([f"{some},limit=13,name=costly", "prover", some], "depth1.jsonl")
    assert [(own["n"], own["accuracy"]) for own in found.results] == [(12, sampled), (18, 1), (18, 3 / 18)]
    assert leads(found)[:2] == [*leads(package.compare([some, "prover"], "depth1.jsonl", limit=13)), (0, 1)]
    assert all(text in repr(found) for text in ("mentioned | 0.500 |", "questions | 18 |", "a sample of 12 questions"))
    [axes] = found.figure().axes
    assert "12 questions" in axes.get_legend().texts[0].get_text() and axes.get_xticklabels()[0].get_text() == "1\n18"


def test_nothing_is_scored_twice_and_all_that_changed_is(save, answers, work, tmp_path):
    model = save()
    first = package.compare([model, answers("a.jsonl", 4)], "depth1.jsonl")
    assert package.compare([model, "a.jsonl"], "depth1.jsonl", batch_size=3, limit=500).results == first.results
    assert len(work) == 2

    def newly_scored(*arguments, **options):
        work.clear()
        package.compare(*arguments, **options)
        return len(work)

    (model / "notes.json").write_text("{}")
    assert newly_scored([shutil.copytree(model, tmp_path / "copy"), model], ["depth1.jsonl", "depth2.jsonl"]) == 1
    assert newly_scored([model, answers("a.jsonl", 5)], "depth1.jsonl") == 1
    assert newly_scored([model, "a.jsonl"], "depth1.jsonl", num_iterations=2) == 1
    assert newly_scored([model, "a.jsonl"], "depth1.jsonl", limit=4) == 2
    shutil.copy(save("ima-glove") / "config.json", model)
    assert newly_scored([model], "depth1.jsonl") == 1
    for predictions in tmp_path.glob("runs/compare/cells/*/scores/*.jsonl"):
        predictions.unlink()
    assert newly_scored([model], "depth1.jsonl") == 1


def test_architectures_are_trained_once_for_each_seed_and_resume(work, tmp_path, monkeypatch):
    entries = ["ima-glove,set=hidden_size=8,name=small", "ima-glove,set=hidden_size=8,num_iterations=1"]
    data = write_rows(tmp_path / "mine.jsonl", 30)
    options = {"train": entries, "seeds": "0-1", "train_dataset": data, "max_steps": 1, "glove": "none"}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(cell, "_score", Mock(side_effect=KeyboardInterrupt))
        package.compare(dataset="depth1.jsonl", **options)
    options["train_dataset"] = data.rename("moved.jsonl")
    found = package.compare(dataset="depth1.jsonl", **options)
    assert (work.count("training"), work.count("evaluation")) == (2, 4)
    assert [[run["num_iterations"] for run in own["runs"]] for own in found.results] == [[4, 4], [1, 1]]
    folders = [tmp_path / "runs/compare/cells" / run["cell"] / "model" for run in found.models[0]["runs"]]
    assert [json.loads((folder / "run.json").read_text())["arguments"]["seed"] for folder in folders] == [0, 1]
    assert package.load(folders[0])[0].config.hidden_size == 8
    assert "- small: trained on moved.jsonl; 1 step;" in found.to_markdown()


def test_saved_runs_of_several_seeds_give_a_mean_a_spread_and_one_line(answers):
    shares = [right / 18 for right in (12, 15, 18)]
    for seed, share in enumerate(shares):
        answers(f"run{seed}.jsonl", round(18 * share))
    models = [{"model": "run{seed}.jsonl", "name": "_ours"}, "prover"]
    found = package.compare(models, ["depth2.jsonl", "depth1.jsonl"], seeds=range(3))
    assert (found.results[0]["accuracy"], found.results[0]["std"]) == pytest.approx((fmean(shares), stdev(shares)))
    assert f"0.833 ± {stdev(shares):.3f}" in repr(found)
    [axes] = found.figure().axes
    assert [text.get_text() for text in axes.get_legend().texts][:2] == ["_ours", "prover"]
    assert np.array([line.get_ydata() for line in axes.lines[:3]]) == pytest.approx(
        np.array([[5 / 6] * 2, [1, 1], [0.5, 0.5]])
    )


def test_edits_and_rows_in_memory_pass_through():
    found = package.compare("prover", Dataset.from_list(twins(2)), perturb="remove_fact")
    assert found.results[0]["perturbations"]["remove_fact"]["consistency"] == 1
    assert "| prover | 1.000 / 1.000 |" in repr(found)
    with open(found.results[0]["runs"][0]["predictions"]) as lines:
        assert {json.loads(line)["perturbation"] for line in lines} == {None, "remove_fact"}


def test_a_model_that_fails_on_one_dataset_leaves_the_rest(tmp_path, capsys):
    write(tmp_path / "some.jsonl", ({"id": row["id"], "prediction": True} for row in twins(2)))
    arguments = ["--models", "some.jsonl", "prover", "--dataset", "depth1.jsonl", "depth2.jsonl"]
    assert "1 of 2 cells failed; the first: some.jsonl has no answer" in error_of(capsys, "compare", *arguments)
    assert "| some.jsonl | failed | 0.500 (" in (tmp_path / "runs/compare/comparison.md").read_text(encoding="utf-8")


def test_names_stay_text_in_every_format():
    name = r"=1|<b>_$x^$ & \input{a} 5%"
    found = package.compare([{"model": "prover", "name": name}, "prover"], "depth1.jsonl")
    html = MarkdownIt("js-default", {"html": True}).render(found.to_markdown())
    assert r"<td>=1|&lt;b&gt;_$x^$ &amp; \input{a} 5%</td>" in html and "<b>" not in html
    escaped = r"=1\textbar{}$<$b$>$\_\$x\textasciicircum{}\$ \& \textbackslash{}input\{a\} 5\% &"
    assert f"\n{escaped}" in found.to_latex()
    assert list(csv.reader(found.to_csv().splitlines()))[1][0] == f"'{name}"


def test_a_name_is_kept_as_it_is_typed():
    names = ["1.10", "1e-3", "0", "org--model"]
    found = package.compare([f"prover,name={name}" for name in names], "depth1.jsonl")
    assert [own["model"] for own in found.models] == names and "\norg-{}-model &" in found.to_latex()


def test_an_edited_report_is_not_replaced(work, tmp_path, capsys):
    package.compare("prover", "depth1.jsonl")
    (edited := tmp_path / "runs/compare/comparison.tex").write_text("mine")
    assert "in the way" in error_of(capsys, "compare", "--models", "prover", "--dataset", "depth2.jsonl")
    assert (edited.read_text(), len(work)) == ("mine", 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "nothing to compare"),
        ("--models prover ./absent", "no checkpoint here"),
        ("--models prover absent.csv", "absent.csv: No such file"),
        ("--models prover depth2.jsonl", "row 1: it needs an `id`, and a `prediction`"),
        ("--models prover ima-fc,shot=2", "did you mean shots?"),
        ("--models prover ima-fc,depths=2", "unknown keyword 'depths'"),
        ("--models prover ima-fc,limit=9 --limit 8", "more questions than --limit 8"),
        ("--models prover ima-fc,name=prover", "two models are called prover"),
        ("--models prover --shots 2", "--shots applies to none"),
        ("--models prover --max-steps 2", "without --train"),
        ("--models ima-glove-ga --num-iterations 1-3", "an entry of its own"),
        ("--models prover --train ima-glove-gaa", "did you mean ima-glove-ga"),
        ("--models prover --train ima-glove,set=width=3", "no such field"),
        ("--models prover --csv depth1.jsonl", "which is an input"),
        ("--models prover --plot a.docx", ".png, .svg, .pdf"),
    ],
)
def test_mistakes_are_refused_before_any_work(arguments, message, tmp_path, capsys):
    assert message in error_of(capsys, "compare", "--dataset", "depth1.jsonl", *arguments.split())
    assert not (tmp_path / "runs").exists()


@pytest.mark.slow
def test_jobs_give_the_results_of_one_process(save):
    models = [f"{save()},num_iterations={count}" for count in (1, 2)]
    together, alone = (package.compare(models, "depth1.jsonl", jobs=n, output_dir=f"by{n}") for n in (2, 1))
    assert repr(together) == repr(alone)


def test_a_word_memory_is_ablated_by_its_entry_and_fetches_no_glove_unasked(rows, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(glove, "_from_hub", lambda *_: pytest.fail("it looked for GloVe"))
    entries = ["set=bindings=false,name=x", "set=pooling=sum", "set=free_iterations=false", "first_stage_share=0"]
    found = package.compare(
        dataset="depth1.jsonl",
        train=[f"ima-wm,{own}" for own in entries],
        train_dataset=rows,
        validation="depth2.jsonl",
        max_steps=2,
    )
    runs = [tmp_path / "runs/compare/cells" / model["runs"][0]["cell"] / "model" for model in found.models]
    configs = [json.loads((run / "config.json").read_text()) for run in runs]
    settings = [(own["bindings"], own["pooling"], own["free_iterations"]) for own in configs]
    assert settings == [(False, "amax", True), (True, "sum", True), (True, "amax", False), (True, "amax", True)]
    assert json.loads((runs[-1] / "run.json").read_text())["recipe"]["first_stage_share"] == 0
    refusal = error_of(capsys, "evaluate", "--model", runs[-1], "--dataset", rows, "--num-iterations", 4)
    assert "until nothing changes" in refusal


def asked(result):
    with open(result["runs"][0]["predictions"]) as lines:
        return [(row["theory_id"], row["context"]) for row in map(json.loads, lines)]


@pytest.mark.parametrize("options", [{}, {"train_dataset": "mine.jsonl"}])
def test_training_holds_out_part_of_a_users_file_and_every_model_is_scored_on_that(options, tmp_path):
    rows = twins(1, 20)
    write(tmp_path / "mine.jsonl", rows)
    found = package.compare("prover", "mine.jsonl", train="ima-glove", max_steps=1, glove="none", **options)
    [run] = found.models[1]["runs"]
    used = json.loads((tmp_path / "runs/compare/cells" / run["cell"] / "model/run.json").read_text())["data"]
    assert [data["name"] for data in used["train"]["datasets"]] == ["mine.jsonl"]
    assert used["train"]["n"] + used["validation"]["n"] == 32
    exact, trained = map(asked, found.results)
    [file] = tmp_path.glob("runs/compare/data/*/*/train.jsonl")
    seen = {json.loads(line)["context"] for line in file.read_text().splitlines()}
    assert exact == trained and len({theory[:-1] for theory, _ in exact}) == 4 and len(exact) == 8
    assert not seen & {context for _, context in exact}
    assert "mine.jsonl: 32 questions are left out" in repr(found) and "trained on mine.jsonl;" in repr(found)


def test_what_one_checkpoint_was_trained_on_is_left_out_for_all(tmp_path):
    rows = twins(1, 20)
    write(tmp_path / "all.jsonl", rows)
    data = {"dataset": write(tmp_path / "part.jsonl", rows[:10]), "validation": "depth2.jsonl"}
    run = package.train("ima-glove", **data, max_steps=1, glove="none", output_dir="run")
    found = package.compare(["prover", run], "all.jsonl", limit=24)
    exact, trained = map(asked, found.results)
    assert exact == trained and len(exact) == 24
    assert not {row["context"] for row in rows[:10]} & {context for _, context in exact}
    assert "run: trained on part.jsonl" in found.to_latex()


def test_the_latex_is_fit_for_a_paper(save, tmp_path):
    files, models = [], []
    for folder in (tmp_path / "a", tmp_path / "b"):
        folder.mkdir()
        files.append(write(folder / "mine.jsonl", twins(len(files) + 1, 3)))
        models.append(shutil.copytree(tmp_path / "saved" if models else save().rename("saved"), folder / "best"))
    training = {"train": "ima-wm", "train_dataset": write_rows(tmp_path / "rows.jsonl", 30), "max_steps": 1}
    latex = package.compare([*models, "ima-wm"], files, **training).to_latex()
    assert tmp_path.name not in latex.replace("\\", "") and "shortcut:" not in latex
    names = [line.partition(" & ")[0] for line in latex.splitlines() if " & " in line][:7]
    assert names == ["Model", "a/best", "b/best", "ima-wm (ready)", "ima-wm (new)", "Best shortcut", "questions"]
    assert "Model & a/mine.jsonl & b/mine.jsonl & Mean" in latex
    notes = ["a/best and b/best: no record of its", "(ready): trained on deep", "(new): trained on rows.jsonl; 1 step"]
    assert all(note in latex for note in notes)


def test_twins_are_judged_by_pairs(tmp_path):
    rows = twins(1, 100)
    write(tmp_path / "many.jsonl", rows)
    for name, pairs in (("lucky", 15), ("able", 60)):  # the other pairs are half right, as a shortcut's are
        said = ({"id": row["id"], "prediction": row["label"] or n >= 2 * pairs} for n, row in enumerate(rows))
        write(tmp_path / f"{name}.jsonl", said)
    found = package.compare(["lucky.jsonl", "able.jsonl"], "many.jsonl")
    assert [(own["accuracy"], own["pair_accuracy"]) for own in found.results] == [(0.575, 0.15), (0.8, 0.6)]
    assert [test["significant"] for test in found.shortcut_tests] == [False, True]
    assert [own["runs"][0]["beats_baselines"] for own in found.results] == [False, True]


def test_a_score_that_an_earlier_release_saved_is_made_again(answers, tmp_path):
    answers("saved.jsonl", 12)
    compare = partial(package.compare, models=["saved.jsonl"], dataset="depth1.jsonl", output_dir="out")
    current = compare().results
    [file] = tmp_path.glob("out/cells/*/scores/*.json")
    earlier = json.loads(file.read_text())
    del earlier["scoring_version"]
    earlier["results"][0]["interval"] = [0.5, 0.5]
    file.write_text(json.dumps(earlier))
    assert compare().results == current
