import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from itertools import islice

import datasets
import pyarrow.parquet
import pytest
from huggingface_hub import DatasetCard

from dataset_scripts import SCRIPTS, builder_class
from dataset_scripts.builder import SPLITS, problem_rows
from dataset_scripts.local_files import code_fingerprint
from dataset_scripts.official import OfficialBuilder
from ima.data import open_data
from tests.conftest import ROOT
from tests.data.samples import json_lines, rows, theory, write_files

pytestmark = pytest.mark.usefixtures("offline")

FOLDER = ROOT / "pararule_plus"
SCRIPT = builder_class("pararule_plus")
DRIFTED = "pararule_plus/ differs from its script; run `ima export pararule_plus --overwrite`"
# Table 2 of the paper: train, dev and test.
PAPER_SIZES = {2: (89952, 16204, 2708), 3: (90016, 16154, 2694), 4: (90010, 16150, 2704), 5: (90022, 16150, 2692)}


@pytest.mark.parametrize("config", [config.name for config in SCRIPT.BUILDER_CONFIGS if not config.parts])
def test_the_committed_rows_are_those_of_the_script(config):
    for split in SPLITS:
        committed = pyarrow.parquet.read_table(FOLDER / config / f"{split}.parquet")
        fresh = list(problem_rows(SCRIPT.problems(config, split), "generated"))
        assert committed.column_names == list(fresh[0])
        assert committed.equals(pyarrow.Table.from_pylist(fresh, committed.schema)), DRIFTED


def test_the_committed_card_and_script_are_current():
    card = DatasetCard.load(FOLDER / "README.md")
    assert [config["config_name"] for config in card.data["configs"]] == [c.name for c in SCRIPT.BUILDER_CONFIGS]
    assert SCRIPT.DESCRIPTION in card.text and SCRIPT.CREDIT in card.text, DRIFTED
    assert (FOLDER / "loading_script.py").read_text() == (ROOT / "dataset_scripts/pararule_plus.py").read_text()
    assert sum(file.stat().st_size for file in FOLDER.rglob("*") if file.is_file()) <= 8_000_000


@pytest.mark.parametrize("depth", PAPER_SIZES)
def test_pararule_plus_loads_by_name_with_the_papers_sizes_and_no_shared_theory(monkeypatch, depth):
    monkeypatch.chdir(ROOT)
    data = datasets.load_dataset("pararule_plus", f"depth{depth}")
    assert list(data) == list(SPLITS)
    assert [len(data[split]) for split in SPLITS] == pytest.approx(PAPER_SIZES[depth], rel=0.01)
    assert data["test"].features["label"].names == ["false", "true"]
    assert (data["test"].unique("depth"), data["test"].unique("source")) == ([depth], ["generated"])
    theories = [{frozenset(context[:-1].split(". ")) for context in data[split].unique("context")} for split in SPLITS]
    assert len(set.union(*theories)) == sum(map(len, theories))


def test_the_caches_fingerprint_follows_every_word_list(tmp_path, monkeypatch):
    copy = shutil.copytree(ROOT / "deduction", tmp_path / "deduction")
    monkeypatch.setattr("deduction.__file__", str(copy / "__init__.py"))
    fingerprints = [code_fingerprint.__wrapped__()]
    for file in (copy / "words").iterdir():
        file.write_bytes(file.read_bytes().replace(b"a", b"b", 1))
        fingerprints.append(code_fingerprint.__wrapped__())
    assert len(set(fingerprints)) == len(fingerprints) > 1


def test_the_large_config_extends_the_small_one():
    def start(config, split):
        return list(islice(open_data(f"deep_rules:{config}", split).problems(), 20))

    for split in SPLITS:
        assert start("ruletaker_style", split) == start("ruletaker_style_large", split)
    assert start("ruletaker_style", "validation") != start("ruletaker_style", "test")


def test_a_builder_streams_the_rows_that_ima_reads():
    streamed = builder_class("deep_rules")(config_name="ruletaker_style").as_streaming_dataset("test")
    problem = next(open_data("deep_rules").problems())
    assert [(row["context"], row["question"], row["label"]) for row in streamed.take(3)] == [
        (problem.context, question.text, question.label) for question in problem.questions[:3]
    ]


@pytest.mark.slow
def test_the_scripts_run_natively_under_datasets_3_6(tmp_path):
    old = os.environ.get("IMA_TEST_DATASETS_36")
    if not old:
        pytest.skip("`make test` installs datasets 3.6, and names its folder in IMA_TEST_DATASETS_36")
    names = ["depth-5/test", "CWA/depth-5/meta-test", "conceptrules_full_test", "conceptrules_v2_full_test"]
    names += [f"PARARULE_Plus_Depth{depth}_shuffled_test" for depth in (2, 3, 4, 5)]
    files = {f"{name}.jsonl": json_lines([theory(name)]) for name in (*names, "OWA/depth-5/meta-test")}
    story = {"premises": ["Pia rows."], "conclusion": "Pia rows.", "label": "True", "example_id": 1}
    files["folio-validation.jsonl"] = json_lines([story])
    choice = {"id": "one", "context": "Rex is shy.", "options": ["A) True", "B) False"], "answer": "A"}
    choice["question"] = "Is the following statement true or false? Rex is shy."
    for name in ("ProntoQA/dev", "dev/easy", "dev/medium", "dev/hard"):
        files[f"{name}.json"] = json.dumps([choice])
    raw = write_files(tmp_path / "raw", files)
    calls, expected = [], []
    published = [name for name in SCRIPTS if issubclass(builder_class(name), OfficialBuilder)]
    for name in ("pararule_plus", "deep_rules", *published):
        official = name in published
        config = "depth-5" if name == "pararules" else builder_class(name).named_config(None).name
        options = {"data_dir": str(raw)} if official else {"streaming": True}
        options["split"] = "validation" if name in ("folio", "prontoqa") else "test"
        calls.append({"path": f"dataset_scripts/{name}.py", "name": config} | options)
        expected.append(next(open_data(f"{name}:{config}" + f"@{raw}" * official).problems()).questions[0].id)
    calls.append({"path": "pararule_plus", "name": "all", "streaming": True, "split": "test"})
    expected.append(expected[0])
    code = (
        "import json, sys, datasets\n"
        "assert datasets.__version__ == '3.6.0'\n"
        "for call in json.loads(sys.argv[1]):\n"
        "    print(next(iter(datasets.load_dataset(**call, trust_remote_code=True)))['id'])"
    )
    environment = os.environ | {"PYTHONPATH": old, "HF_HOME": str(tmp_path / "home")}
    command = [sys.executable, "-c", code, json.dumps(calls)]
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.splitlines() == expected, done.stderr


@pytest.mark.parametrize(
    ("depth", "split", "size"), [(1, "train", 20_000), (0, "validation", 2000), (10, "test", 2000)]
)
def test_a_depth_config_has_its_size_and_only_its_depth(depth, split, size):
    assert Counter(row[2:] for row in rows(f"deep_rules:depth{depth}", split)) == {
        (True, depth): size // 2,
        (False, depth): size // 2,
    }
