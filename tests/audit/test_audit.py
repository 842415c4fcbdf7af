import json
import random

import pytest

from ima.audit import audit_dataset
from ima.cli import main
from tests.data.samples import json_lines, write_files

pytestmark = pytest.mark.usefixtures("offline")

NAMES = ["Anne", "Bob", "Dave", "Erin", "Fiona", "Gary"]
WORDS = ["big", "red", "kind", "cold", "nice", "young", "round", "rough", "blue", "green", "quiet", "smart"]


def audited(tmp_path, records):
    return audit_dataset(str(write_files(tmp_path, {"a.jsonl": json_lines(records)}) / "a.jsonl"))


def noise(count, plant=None, seed=0):
    """Rows whose labels are coin flips, but for what `plant` does."""
    dice = random.Random(seed)
    for _ in range(count):
        name, word = dice.choice(NAMES), dice.choice(WORDS)
        facts = [f"{dice.choice(NAMES)} is {other}." for other in dice.sample([w for w in WORDS if w != word], 6)]
        holds, negated = dice.random() < 0.5, dice.random() < 0.5
        facts.insert(dice.randrange(7), f"Harry is {word}.")
        if plant == "word":
            holds = word in WORDS[:6]
        elif plant == "length":
            facts += ["Ida is tall."] * holds
        elif plant == "mentions":
            facts.append(f"Ida is {word if holds else 'tall'}.")
        elif plant == "position":
            facts.sort(key=lambda fact: fact.startswith("Harry"), reverse=holds)
        question = f"{name} is {'not ' * negated}{word}."
        yield {"context": " ".join(facts), "question": question, "label": holds != negated}


@pytest.mark.parametrize(
    ("plant", "caught_by"),
    [(None, None), ("word", "question_only")] + [(p, "surface_counts") for p in ("length", "mentions", "position")],
)
def test_each_classifier_catches_its_planted_shortcut_and_no_other(tmp_path, plant, caught_by):
    baselines = audited(tmp_path, noise(600, plant))["baselines"]
    for name in ("question_only", "surface_counts"):
        assert baselines[name] > 0.95 if name == caught_by else 0.42 < baselines[name] < 0.58


def test_classifiers_are_fitted_on_the_train_split_if_there_is_one(tmp_path):
    flipped = [row | {"label": not row["label"]} for row in noise(100, "word", seed=1)]
    write_files(tmp_path, {"train.jsonl": json_lines(noise(600, "word")), "test.jsonl": json_lines(flipped)})
    assert audit_dataset(str(tmp_path))["baselines"]["question_only"] < 0.05


def test_copies_of_a_theory_do_not_leak_between_folds(tmp_path):
    records = [row | {"question": f"Bob is w{n}."} for n, row in enumerate(noise(300))]
    copies = [row | {"theory_id": f"{copy} {n}"} for copy in range(3) for n, row in enumerate(records)]
    assert audited(tmp_path, copies)["baselines"]["question_only"] < 0.6


def test_only_the_classifiers_take_a_sample(tmp_path, monkeypatch):
    monkeypatch.setattr("ima.audit.baselines.CLASSIFIER_QUESTIONS", 50)
    report = audited(tmp_path, noise(120))
    assert (report["n"], sum(report["prover"].values()), report["classifiers"]["n"]) == (120, 120, 50)


def row(context, question, label, depth=None):
    return {"context": context, "question": question, "label": label, "depth": depth}


CHAIN = "Bob is big. Big people are red. Cold people are kind."


def test_counts_and_baselines_by_depth(tmp_path):
    records = [row(CHAIN, "Bob is big.", True, 0), row(CHAIN, "Bob is red.", True, 1)]
    records += [row(CHAIN, "Bob is kind.", False, 1), row(CHAIN, "Bob is not red.", False, 3)]
    report = audited(tmp_path, records)
    assert report["labels"] == {"true": 2, "false": 2}
    assert list(report["baselines"].values()) == [0.75, 0.5, 0.75, None, None]
    assert {depth: (part["n"], part["baselines"]["stated"]) for depth, part in report["by_depth"].items()} == {
        "0": (1, 1.0),
        "1": (2, 0.5),
        "3": (1, 0.0),
    }
    assert report["prover_depths"] == {
        "provable": {"agree": 2, "disagree": 1},
        "unprovable": {"agree": 1, "disagree": 0},
    }


def test_the_command_reports_wrong_undetermined_and_unreadable_rows(tmp_path, capsys):
    records = [
        row(CHAIN, "Bob is red.", True),
        row(CHAIN, "Bob is kind.", True) | {"id": "[bold]\x1b[2J"},
        row("Bob is big. If Bob is not red then Bob is red.", "Bob is red.", True),
        row("Whether 'tis nobler, 2 + 2 = 4?", "Bob is red.", False),
    ]
    write_files(tmp_path, {"a.jsonl": json_lines(records)})
    main(["audit", str(tmp_path / "a.jsonl"), "--json", str(tmp_path / "report.json")])
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["prover"] == {"agree": 1, "disagree": 1, "undetermined": 1, "unparsed": 1}
    assert (report["baselines"]["question_polarity"], report["baselines"]["mentioned"]) == (0.75, None)
    assert report["partial_baselines"]["mentioned"] == {"n": 3, "accuracy": 1.0}
    assert "question [bold]\\x1b[2J, 'Bob is kind.': labelled true" in capsys.readouterr().out


def test_duplicates_are_found_whatever_the_sentence_order(tmp_path):
    reordered = "Cold people are kind.  Big people are red. Bob is big"
    train = [row(CHAIN, "Bob is red.", True), row("Al is big.", "Al is big.", True), row(CHAIN, "Bob is big.", True)]
    test = [row(CHAIN, "Bob is red.", True), row(reordered, "Bob is red.", False), row(CHAIN, "Al is red.", False)]
    write_files(tmp_path, {"train.jsonl": json_lines(train), "test.jsonl": json_lines(test)})
    assert audit_dataset(str(tmp_path))["duplicates"] == {
        "within": {
            "train": {"theories": 0, "questions": 0, "conflicting_labels": 0},
            "test": {"theories": 1, "questions": 1, "conflicting_labels": 1},
        },
        "across": {"train/test": {"theories": 1, "questions": 1}},
    }


@pytest.mark.parametrize(("semantics", "flipped"), [("well-founded", 140), ("stated", 0)])
def test_the_official_pararule_plus_is_solved_by_polarity(public_data, semantics, flipped):
    report = audit_dataset(f"pararule_plus_official:depth5@{public_data / 'pararule-plus'}", semantics=semantics)
    assert report["baselines"]["question_polarity"] == 1.0
    assert report["prover"] == {"agree": 2692 - flipped, "disagree": flipped, "undetermined": 0, "unparsed": 0}


def test_twins_stay_in_one_fold_so_every_baseline_scores_chance(tmp_path):
    main(["generate", "--depth", "3", "--questions", "600", "--seed", "1", "--output", str(tmp_path / "a.jsonl")])
    report = audit_dataset(str(tmp_path / "a.jsonl"))
    assert all(0.45 < score < 0.55 for score in report["baselines"].values()), report["baselines"]
    assert report["prover"]["agree"] == sum(kind["agree"] for kind in report["prover_depths"].values()) == 600
