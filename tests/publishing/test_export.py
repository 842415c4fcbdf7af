import datasets
import pytest
from huggingface_hub import DatasetCard

from deduction.errors import InputError
from ima.cli import main
from ima.data import open_data
from ima.export import export_dataset
from tests.data.samples import json_lines, theory, theory_ids, write_files

pytestmark = pytest.mark.usefixtures("offline")


def official(tmp_path, name="t"):
    files = {f"PARARULE_Plus_Depth{n}_shuffled_dev.jsonl": json_lines([theory(f"{name}{n}")]) for n in (2, 3, 4, 5)}
    return f"pararule_plus_official@{write_files(tmp_path / 'raw', files)}"


def test_an_export_opens_by_name_and_keeps_its_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["export", official(tmp_path)])
    data = datasets.load_dataset("pararule_plus_official", "depth4")["validation"]
    assert data.features["label"].names == ["false", "true"]
    assert (list(data["id"]), list(data["label"])) == (["t4-0", "t4-1", "t4-2"], [1, 0, 1])
    assert len(datasets.load_dataset("pararule_plus_official")["validation"]) == 12

    again = open_data("./pararule_plus_official")
    assert (again.name, again.source, again.licence) == ("pararule_plus_official:all", "official", "other")
    assert list(again.problems()) == list(open_data(official(tmp_path)).problems())
    assert theory_ids("./pararule_plus_official:depth3") == ["t3"]

    card = DatasetCard.load(tmp_path / "pararule_plus_official/README.md")
    assert "Thanks to Qiming Bao" in card.text
    assert "| `depth2` | validation | 3 | 1.000 | 0.333 | 1.000 | n/a | n/a | 3 / 0 / 0 / 0 |" in card.text
    assert "class PararulePlusOfficial" in (tmp_path / "pararule_plus_official/loading_script.py").read_text()


def test_a_new_export_is_not_hidden_by_the_cache_of_the_old(tmp_path):
    for name in ("a", "b"):
        folder = export_dataset(official(tmp_path, name), tmp_path / "out", audit=False, overwrite=True)
        assert datasets.load_dataset(str(folder), "depth2")["validation"][0]["theory_id"] == f"{name}2"


def test_nothing_is_overwritten_unasked_or_by_a_failed_export(tmp_path):
    spec, out = official(tmp_path), tmp_path / "out"
    export_dataset(spec, out, audit=False)
    with pytest.raises(InputError, match="pass --overwrite"):
        export_dataset(spec, out)
    write_files(tmp_path / "raw", {"PARARULE_Plus_Depth5_shuffled_dev.jsonl": "{"})
    with pytest.raises(InputError, match="not valid JSON"):
        export_dataset(spec, out, overwrite=True)
    assert theory_ids(out) == ["t2", "t3", "t4", "t5"]
    assert not list(tmp_path.glob(".*"))
    write_files(out, {"notes.txt": "mine"})
    export_dataset(official(tmp_path).replace("@", ":depth2@"), out, audit=False, overwrite=True)
    kept = {path.name for path in out.iterdir()}
    assert kept == {".ima-files", "README.md", "loading_script.py", "depth2", "notes.txt"}


def test_a_users_file_keeps_its_targets_and_its_name_stays_text(tmp_path):
    name = "<b>*x*.jsonl"
    write_files(tmp_path, {name: json_lines([theory("t") | {"context_forms": "[]"}])})
    folder = export_dataset(str(tmp_path / name), tmp_path / "mine", audit=False)
    row = datasets.load_dataset(str(folder))["train"][0]
    assert (row["source"], row["context_forms"], "proof" in row) == (name, "[]", False)
    card = DatasetCard.load(folder / "README.md")
    assert card.data.license == "unknown" and "<b>" not in card.text and str(tmp_path) not in card.content
