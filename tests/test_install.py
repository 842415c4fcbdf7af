"""The package as a user gets it: a wheel, installed in an environment that cannot see the checkout."""

import json
import os
import shutil
import subprocess
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from ima.cli import COMMANDS
from ima.publishing import READY
from tests.samples import ROOT, python

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("hub")]

PACKAGES = ("ima", "modeling_ima", "deduction", "rulebook", "dataset_scripts")

# One process for all of these, since each would spend seconds importing torch.
_SESSION = """
import json, sys
import datasets, ima
from ima.cli import main

assert ima.__file__.startswith(sys.prefix), ima.__file__
for command in json.loads(sys.argv[1]):
    main(command)
from transformers import AutoModel, AutoTokenizer

rows = datasets.load_dataset("pararule_plus", "depth4")["test"][:3]
model, tokenizer = (auto.from_pretrained("launched", trust_remote_code=True) for auto in (AutoModel, AutoTokenizer))
print(tuple(model(**tokenizer(rows["context"], rows["question"], padding=True, return_tensors="pt")).logits.shape))
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy, because building leaves files in the tree and picks up those of earlier builds."""
    source = tmp_path_factory.mktemp("source")
    for name in (*PACKAGES, "model_cards", "tests", "benchmarks"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    python("-m", "build", "--wheel", "--no-isolation", cwd=source)
    return next(source.glob("dist/*.whl"))


def test_the_wheel_holds_the_packages_and_the_ready_model_and_no_more(wheel):
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    sources = {path.relative_to(ROOT).as_posix() for package in PACKAGES for path in (ROOT / package).rglob("*.py")}
    sources |= {path.relative_to(ROOT).as_posix() for path in ROOT.glob("[dr]*/**/words/*.toml")}
    assert sources | {f"ima/model_cards/{name}/model.safetensors" for name in READY} <= names
    assert {name.partition("/")[0] for name in names} == {*PACKAGES}


def test_the_commands_work_outside_the_checkout(wheel, rows, tmp_path):
    prefix = tmp_path / "environment"
    venv.create(prefix, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": str(prefix), "platbase": str(prefix)})
    interpreter = Path(paths["scripts"], "python")
    python("-m", "pip", "--python", interpreter, "install", "--no-deps", "--no-index", "--no-compile", wheel)
    # A folder named in a .pth file is searched, but its own .pth files, which lead to the checkout, are not read.
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def run(*command):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run(list(map(str, command)), cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-4000:]
        return done.stdout

    assert all(name in run(Path(paths["scripts"], "ima"), "--help") for name in COMMANDS)
    training = ["--dataset", str(rows), "--validation", str(rows), "--glove", "none", "--max-steps", "1"]
    launch = [interpreter, "-m", "accelerate.commands.launch", "--cpu", "-m", "ima.commands.train"]
    run(*launch, *training, "--output-dir", "launched")

    (tmp_path / "theory.txt").write_text("Bob is big. All big people are kind.")
    commands = [
        ["train", *training],
        ["evaluate", "--model", "launched", "--dataset", str(rows), "--split", "train", "--json", "scores.json"],
        ["ask", "theory.txt", "Bob is kind."],
        ["export", "pararule_plus:depth4"],
    ]
    out = run(interpreter, "-c", _SESSION, json.dumps(commands))
    assert "Bob is kind.  true" in out and out.endswith("\n(3, 2)\n")
    assert json.loads((tmp_path / "scores.json").read_text())["results"][0]["n"] == 60
    assert (tmp_path / "runs" / "ima-glove-ga" / "README.md").is_file()
