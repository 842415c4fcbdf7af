import json
import shutil

import numpy as np
import pytest

from ima import load, predict
from ima.publishing.checkpoint_files import checkpoint_files
from tests.publishing.test_push import READY, contents
from tests.samples import CONTEXTS, QUESTIONS, error_of, ima, python, write_rows

pytestmark = pytest.mark.usefixtures("offline")

_STRANGER = """
import json, pathlib, re, sys
sys.modules.update(dict.fromkeys(["ima", "modeling_ima", "deduction", "dataset_scripts"]))  # cannot be imported
from transformers import AutoModel, AutoTokenizer, pipeline

names, contexts, questions = json.loads(sys.argv[1])
seen = {name: {"errors": []} for name in names}
for name in names:
    for call in AutoModel.from_pretrained, AutoTokenizer.from_pretrained, lambda path, **trust: pipeline(
        "text-classification", model=path, **trust
    ):
        try:
            call(f"copied/{name}", trust_remote_code=True)
        except ImportError as error:
            seen[name]["errors"].append(str(error))
    exec(re.search("```python(.*?)```", pathlib.Path(name, "README.md").read_text("utf-8"), re.DOTALL)[1])
    inputs = tokenizer(contexts, questions, padding=True, return_tensors="pt")  # the one that the card's example loaded
    model = AutoModel.from_pretrained(name, trust_remote_code=True)
    seen[name]["answers"] = model(**inputs).logits.softmax(-1)[:, 1].tolist()
print(json.dumps(seen))
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_without_the_package_an_export_answers_and_a_copy_names_the_remedies(tmp_path):
    for folder in READY:
        ima("export", folder.name)
        shutil.copytree(folder, tmp_path / "copied" / folder.name)
    request = json.dumps([[folder.name for folder in READY], CONTEXTS, QUESTIONS])
    output = python("-c", _STRANGER, request, cwd=tmp_path, HF_HOME=str(tmp_path / "home")).stdout
    for folder in READY:
        seen = json.loads(output.splitlines()[-1])[folder.name]
        np.testing.assert_allclose(seen["answers"], predict(*load(folder), CONTEXTS, QUESTIONS), atol=1e-5)
        assert len(seen["errors"]) == 3
        for error in seen["errors"]:
            assert "`pip install PATH_TO_CLONE`" in error and f"`ima export {folder.name}`" in error


def test_a_ready_name_means_the_ready_checkpoint_beside_its_own_export(save, tmp_path, capsys):
    out, untrained = tmp_path / "ima-glove-ga", save().rename("untrained")
    ima("export", "ima-glove-ga", "--output-dir", "ready")
    ima("export", untrained, "--output-dir", out)
    (out / "notes.txt").write_text("mine")
    assert "pass --overwrite" in error_of(capsys, "export", "ima-glove-ga")
    ima("export", "ima-glove-ga", "--overwrite")
    assert (out / "model.safetensors").read_bytes() == (tmp_path / "ready/model.safetensors").read_bytes()
    assert (out / "notes.txt").read_text() == "mine"


def test_an_export_gets_the_installed_code_and_a_later_copy_its_own_path(save, tmp_path):
    source, pushed = save(), tmp_path / "pushed"
    code = (source / "equations.py").read_text()
    (source / "equations.py").write_text("raise SystemExit('the old code ran')")
    ima("export", source, "--output-dir", "new")
    assert (tmp_path / "new/equations.py").read_text() == code
    checkpoint_files(tmp_path / "new", pushed, "owner/model", None, False)
    assert 'path = "owner/model"' in (pushed / "README.md").read_text()


def test_a_refused_export_changes_nothing(run, rows, tmp_path, capsys):
    ima("export", run, "--output-dir", "out")
    ima("export", run, "--output-dir", "edited")
    (tmp_path / "edited/README.md").write_text("mine")
    (tmp_path / "link").symlink_to("out")
    before = contents(tmp_path)
    for message, *arguments in [
        ("holds the checkpoint to export", "out", "--output-dir", "link"),
        ("holds a training run", "out", "--output-dir", run),
        ("README.md is in the way", run, "--output-dir", "edited"),
        ("no export wrote", rows, "--output-dir", "out"),
        ("add --output-dir", run),
        ("--format is for datasets", "ima-fc", "--format", "parquet"),
        ("--split is for datasets", "ima-fc", "--split", "test"),
        ("--no-audit is for datasets", "ima-fc", "--no-audit"),
        ("--trust-remote-code is for checkpoints", rows, "--trust-remote-code"),
    ]:
        assert message in error_of(capsys, "export", *arguments, "--overwrite")
    assert contents(tmp_path) == before


def test_a_folder_of_data_with_a_config_of_its_own_is_a_dataset(tmp_path):
    (tmp_path / "data").mkdir()
    write_rows(tmp_path / "data/train.jsonl", 4)
    (tmp_path / "data/config.json").write_text('{"seed": 1}')
    ima("export", "data", "--output-dir", "out", "--no-audit")
    assert (tmp_path / "out/default/train.parquet").is_file()
