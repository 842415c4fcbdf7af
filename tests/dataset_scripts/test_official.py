import json
import shutil

import pytest

from dataset_scripts import builder_class, local_files
from deduction.errors import InputError
from ima.data import data_splits, open_data
from tests.data.samples import json_lines, rows, theory, theory_ids, write_files, zipped

pytestmark = pytest.mark.usefixtures("offline")

SPLITS = ("train", "dev", "test")
SYNTHETIC = ("depth-0", "depth-1", "depth-2", "depth-3", "depth-5")


def ruletaker_files(*levels):
    files = [(name, split) for name in (*SYNTHETIC, "depth-3ext", "depth-3ext-NatLang", "NatLang") for split in SPLITS]
    return {
        f"rule-reasoning-dataset/{level}{name}/{split}.jsonl": json_lines([theory(f"{level}{name} {split}")])
        for level in levels
        for name, split in (*files, ("birds-electricity", "test"))
    }


@pytest.mark.parametrize("levels", [("original/", "problog/"), ("",)], ids=["V2020.2.5", "V2020.2.4"])
@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_each_ruletaker_set_comes_from_its_own_file(tmp_path, levels, packing):
    path = write_files(tmp_path / "files", ruletaker_files(*levels))
    path = shutil.make_archive(tmp_path / "archive", packing, path) if packing else path
    for name in ("depth-3", "depth-3ext", "NatLang", "depth-3ext-NatLang"):
        assert theory_ids(f"pararules:{name}@{path}", "validation") == [f"{levels[0]}{name} dev"]
    assert data_splits(f"pararules:birds-electricity@{path}") == ("test",)
    data = open_data(f"pararules@{path}")
    assert (data.name, data.source, data.split, data.licence) == ("pararules:all", "official", "test", "apache-2.0")


def test_mixtures_and_question_depths(tmp_path):
    path = write_files(tmp_path, ruletaker_files(""))
    assert theory_ids(f"pararules:all@{path}") == [f"{name}/{name} test" for name in (*SYNTHETIC, "NatLang")]
    assert [row[1:] for row in rows(f"pararules:qdep1@{path}")] == [("Bob is not red.", False, 1)] * 5
    assert [row[3] for row in rows(f"pararules:qdep0-1@{path}")] == [0, 1] * 5
    with pytest.raises(InputError, match="qdep5 has no questions"):
        rows(f"pararules:qdep5@{path}")


def test_a_mixture_with_a_missing_set_is_refused_not_shortened(tmp_path):
    path = write_files(tmp_path, {name: text for name, text in ruletaker_files("").items() if "depth-2" not in name})
    with pytest.raises(InputError, match=r"has no depth-2/test\.jsonl; give the folder or archive of https://"):
        open_data(f"pararules:all@{path}")


def test_two_copies_in_one_folder_are_refused(tmp_path):
    path = write_files(tmp_path, ruletaker_files("old/", "new/"))
    with pytest.raises(InputError, match="could each be"):
        rows(f"pararules:depth-3@{path}")


def test_an_archive_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(local_files, "MAX_UNPACKED_BYTES", 1000)
    (tmp_path / "a.zip").write_bytes(zipped({"depth-3/test.jsonl": " " * 1001}))
    with pytest.raises(InputError, match="unpacks to over 1,000 bytes"):
        open_data(f"pararules:depth-3@{tmp_path / 'a.zip'}")


TV = "A t.v. is located in a house. A ph.d. is a degree."
CONCEPT_FORMATS = {
    "nested.jsonl": json_lines([{"id": 1, "context": TV, "questions": [{"text": "A t.v. is a degree.", "label": 0}]}]),
    "flat.jsonl": json_lines([{"context": TV, "text": "A t.v. is a degree.", "label": False}]),
    "tabs.csv": f"\tsentence\tasked\ttruth\textra\n0\t{TV}\tA t.v. is a degree.\t0\tx\n",
}


@pytest.mark.parametrize("form", CONCEPT_FORMATS)
@pytest.mark.parametrize(("script", "prefix"), [("v1", "conceptrules"), ("v2", "conceptrules_v2")])
def test_conceptrules_in_each_documented_format(tmp_path, form, script, prefix):
    suffix = form.partition(".")[2]
    names = [f"{prefix}_full_train.{suffix}", f"{prefix}_simplified_dev.{suffix}"]
    write_files(tmp_path, dict.fromkeys(names, CONCEPT_FORMATS[form]))
    for config, split in (("full", "train"), ("simplified", "validation")):
        assert data_splits(f"conceptrules_{script}:{config}@{tmp_path}") == (split,)
        assert rows(f"conceptrules_{script}:{config}@{tmp_path}") == [(TV, "A t.v. is a degree.", False, None)]


def test_conceptrules_v2_by_depth_needs_depth_tags(tmp_path):
    files = {"full_test.jsonl": json_lines([theory("t")]), "full_dev.csv": CONCEPT_FORMATS["tabs.csv"]}
    write_files(tmp_path, {f"conceptrules_v2_{name}": text for name, text in files.items()})
    assert [row[3] for row in rows(f"conceptrules_v2:full_depth2@{tmp_path}")] == [2]
    with pytest.raises(InputError, match="has no depth"):
        rows(f"conceptrules_v2:full_depth2@{tmp_path}", "dev")
    with pytest.raises(InputError, match="has no conceptrules_full_test"):
        rows(f"conceptrules_v1@{tmp_path}")


def test_a_builder_has_the_row_schema_and_notices_changed_files(tmp_path):
    def build():
        builder = builder_class("pararules")(config_name="depth-1", data_dir=str(tmp_path / "raw"))
        builder.download_and_prepare()
        return builder.as_dataset("validation")

    write_files(tmp_path / "raw", {"depth-1/dev.jsonl": json_lines([theory("old")])})
    data = build()
    assert data.features["label"].names == ["false", "true"]
    assert data[1] == {
        "id": "old-1",
        "theory_id": "old",
        "context": theory("old")["context"],
        "question": "Bob is not red.",
        "label": 0,
        "depth": 1,
        "source": "official",
    }
    write_files(tmp_path / "raw", {"depth-1/dev.jsonl": json_lines([theory("newer")])})
    assert build()[0]["theory_id"] == "newer"


@pytest.mark.parametrize(
    ("spec", "file"),
    [
        ("pararules:depth-3@{}/ruletaker", "ruletaker/depth-3/dev.jsonl"),
        ("pararules:NatLang@{}/ruletaker/NatLang", "ruletaker/NatLang/dev.jsonl"),
        ("pararule_plus_official:depth4@{}", "pararule-plus/Depth4/PARARULE_Plus_Depth4_shuffled_dev.jsonl"),
    ],
)
def test_real_files_are_read_faithfully(public_data, spec, file):
    expected = [
        (record["context"], question["text"], question["label"] in (True, "true"), int(question["meta"]["QDep"]))
        for record in map(json.loads, (public_data / file).read_text().splitlines())
        for question in record["questions"]
    ]
    assert rows(spec.format(public_data), "dev") == rows(public_data / file) == expected


def test_real_proofwriter_is_read_in_both_worlds(public_data):
    records = map(json.loads, (public_data / "proofwriter/CWA/NatLang/meta-dev.jsonl").read_text().splitlines())
    expected = [(r["theory"], q["question"], q["answer"], q["QDep"]) for r in records for q in r["questions"].values()]
    assert rows(f"proofwriter:NatLang@{public_data / 'proofwriter'}") == expected
    records = map(json.loads, (public_data / "proofwriter/OWA/NatLang/meta-dev.jsonl").read_text().splitlines())
    labels = [2 if q["answer"] == "Unknown" else q["answer"] for r in records for q in r["questions"].values()]
    assert [row[2] for row in rows(f"proofwriter_owa:NatLang@{public_data / 'proofwriter'}")] == labels


@pytest.mark.parametrize(
    ("options", "output"),
    [
        ("\n\nOptions:\nA) True\nB) False\nC) Uncertain\n\nThe correct option is:", '{"reasoning": "", "answer": "C"}'),
        ("\nOptions: ['A) True', 'B) False', 'C) Uncertain']", '```json\n{\n  "answer": "C) Uncertain"\n}\n```'),
        ("\nA) Uncertain\nB) True\nC) False", '{"reasoning": "Not \\"answer\\": \\"B\\".", "answer": "A"}'),
    ],
)
def test_proverqas_training_rows_are_taken_out_of_their_prompts(options, output, tmp_path):
    context, statement = "Mira either paints or sculpts, but not both. Mira teaches.", "Mira paints."
    question = f"Based on the above information, is the following statement true, false, or uncertain? {statement}"
    row = {"system": "Answer.", "instruction": f"Context:\n{context}\n\nQuestion: {question}{options}", "input": ""}
    write_files(tmp_path, {"train/provergen-5000.json": json.dumps([row | {"output": output}])})
    assert rows(f"proverqa:training@{tmp_path}") == [(context, statement, 2, None)]
    write_files(tmp_path, {"train/provergen-5000.json": json.dumps([row | {"output": "Perhaps."}])})
    with pytest.raises(InputError, match="row 1: the instruction needs"):
        rows(f"proverqa:training@{tmp_path}")
