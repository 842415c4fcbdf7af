"""No command loses a user's file, whatever it is told and wherever it is stopped."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import datasets
import pytest
import torch
from threadpoolctl import threadpool_limits

import ima as package
from ima.cli import COMMANDS
from ima.support.output_folder import locked
from tests.samples import ROOT, error_of, ima, write_rows
from tests.training.test_training import record_of, stop_at

pytestmark = pytest.mark.usefixtures("offline")

TRAIN = "train --dataset rows.jsonl --glove vectors.txt --max-steps 2 --validations 2 --overwrite"
EVALUATE = "evaluate --model model --dataset rows.jsonl"
COMPARE = "compare --models model --dataset rows.jsonl --limit 9"
# Each output: its command, with {} for the target; its usual target; and targets that are, or hold, an input.
WRITERS = {
    "train": (f"{TRAIN} --tensorboard --output-dir {{}}", "out/run", []),
    "train on": ("train --model model --dataset rows.jsonl --epochs 1 --overwrite --output-dir {}", "out/b", ["model"]),
    "evaluate --json": (f"{EVALUATE} --json {{}}", "out/a.json", ["rows.jsonl", "model/config.json", "model/run.json"]),
    "evaluate --predictions": (f"{EVALUATE} --predictions {{}}", "out/a.jsonl", ["rows.jsonl", "model/tokenizer.json"]),
    "evaluate --plot": (f"{EVALUATE} --plot {{}}", "out/a.svg", ["rows.jsonl"]),
    "compare": (f"{COMPARE} --output-dir {{}}", "out/compared", []),
    "compare --csv": (f"{COMPARE} --csv {{}}", "out/a.csv", ["rows.jsonl", "model/config.json"]),
    "audit": ("audit exported --json {}", "out/b.json", ["exported/default/train.parquet", "exported/README.md"]),
    "ask": ("ask rules.txt Bob --model model --heat-map {}", "out/b.svg", ["rules.txt"]),
    "generate": ("generate --depth 1 --questions 20 --output {}", "out/b.jsonl", []),
    "export": ("export exported --no-audit --overwrite --output-dir {}", "out/data", ["exported"]),
    "reproduce": ("reproduce table2 --scale tiny --output-dir {}", "out/tables", []),
}
USERS = ["README.md", "config.json", "notes.py", "tensorboard/events.out.tfevents.1", "data/train.parquet", "run.json"]


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def write(files):
    for path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("home"))
        write_rows(Path("rows.jsonl"), 60)
        Path("rules.txt").write_text("Bob is big. Big people are kind.")
        Path("vectors.txt").write_text("bob 0.1 0.2\nis 0.3 0.1\nbig 0.5 0.9\n")
        ima(*TRAIN.split(), "--output-dir", "model")
        ima("export", "rows.jsonl", "--no-audit", "--output-dir", "exported")
    return folder


@pytest.fixture(autouse=True)
def at_home(home, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(home, tmp_path / "home"))


@contextmanager
def full_disk():
    """No file can grow past 100 bytes. That is EFBIG for ENOSPC, from the same calls."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def kill_in_mid_write(arguments):
    """The kernel ends a child, with no chance to clean up, as its first file of any size reaches 700 bytes."""
    if (child := os.fork()) == 0:
        try:
            os.dup2(null := os.open(os.devnull, os.O_WRONLY), 1), os.dup2(null, 2)
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700))
            torch.set_num_threads(1)  # the parent's threads are not forked
            with threadpool_limits(1):
                ima(*arguments)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGXFSZ


def test_every_command_is_listed_here_or_writes_nothing():
    assert {name.split()[0] for name in WRITERS} == set(COMMANDS) - {"prove", "check", "demo", "push"}


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("name", WRITERS)
def test_every_earlier_file_stays_as_it_was(name, capsys):
    template, usual, inputs = WRITERS[name]
    target = Path(usual)

    def command(target):
        return template.format(target).split()

    def refused(target):
        before, line = contents(), error_of(capsys, *command(target))
        assert contents() == before
        return line

    ima(*command(target))
    written = [target] if target.is_file() else [path for path in contents(target) if not path.name.startswith(".")]

    for index, path in enumerate(map(Path, inputs)):
        (link := Path(f"soft{index}{target.suffix}")).symlink_to(path)
        names = [link]
        if path.is_file():
            names.append(Path(f"hard{index}{target.suffix}"))
            names[-1].hardlink_to(path)
        for same in names + [path, Path("out", "..", path)] * (target.suffix != ".svg"):
            assert "which is an input" in refused(same)

    for path in (target if target.is_dir() else target.parent, min(written, key=lambda path: len(path.parts))):
        mode = path.stat().st_mode
        path.chmod(0o555)
        assert "cannot write" in refused(target)
        path.chmod(mode)

    with full_disk():
        assert "cannot write" in refused(target)

    before = contents()
    kill_in_mid_write(command(target))
    assert before.items() <= contents().items()
    ima(*command(target))  # the kill left nothing in the way

    if target.is_dir():
        for folder in (Path("theirs"), target):
            for own in USERS[: 5 if folder == target else 6]:
                write([folder / own])
                with suppress(SystemExit):
                    ima(*command(folder))
                assert (folder / own).read_text() == "mine"
                (folder / own).unlink()
                shutil.rmtree("theirs", ignore_errors=True)


def test_the_files_behind_a_loaded_model_or_dataset_are_inputs_too():
    model, tokenizer = package.load("model")
    datasets.Dataset.from_json("rows.jsonl").save_to_disk("saved")
    rows = datasets.load_from_disk("saved")
    for output in ("model/config.json", *Path("saved").glob("*.arrow")):
        with pytest.raises(package.InputError, match="which is an input"):
            package.evaluate(model, rows, tokenizer=tokenizer, json=output)


@pytest.mark.parametrize("name", ["table2-tiny.md", "table2-tiny.json"])
def test_an_edited_report_is_not_replaced(name, capsys):
    command = ["reproduce", "table2", "--scale", "tiny", "--output-dir", "tables"]
    ima(*command)
    write([Path("tables", name)])
    os.utime(Path("tables", name), (0, 0))  # a copy of the folder may leave any file the older
    assert "is in the way" in error_of(capsys, *command)
    assert Path("tables", name).read_text() == "mine"


def test_a_report_is_still_ours_when_its_wording_has_changed(monkeypatch):
    command = ["reproduce", "table2", "--scale", "tiny", "--output-dir", "tables"]
    with monkeypatch.context() as patch:
        patch.setattr("ima.support.markdown.bullets", lambda notes: "Other words.")
        ima(*command)
    assert "Other words." in Path("tables/table2-tiny.md").read_text(encoding="utf-8")
    ima(*command)
    assert "Other words." not in Path("tables/table2-tiny.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["train", "export", "compare", "reproduce"])
def test_a_folder_with_no_list_of_our_files_is_not_overwritten(name, capsys):
    command = WRITERS[name][0].format("old").split()
    ima(*command)
    for listing in Path("old").glob(".ima-*s"):
        listing.unlink()
    before = contents("old")
    assert "choose another folder" in error_of(capsys, *command)
    assert contents("old") == before


@pytest.mark.parametrize("reporter", ["compare", "reproduce"])
@pytest.mark.parametrize("filler", ["train", "export"])
def test_overwriting_leaves_the_reports_in_the_folder(filler, reporter):
    fill, report = (WRITERS[name][0].format("both").split() for name in (filler, reporter))
    ima(*fill)
    before = contents("both")
    ima(*report)
    reports = {path: text for path, text in contents("both").items() if path not in before}
    assert any(path.suffix == ".md" for path in reports)
    ima(*fill)
    assert reports.items() <= contents("both").items()
    ima(*report)


def test_a_tilde_means_the_home_folder(monkeypatch):
    monkeypatch.setenv("HOME", str(Path("out").absolute()))
    ima("export", "rows.jsonl", "--no-audit", "--output-dir", "~/data")
    ima("generate", "--depth", 0, "--questions", 2, "--output", "~/a.jsonl")
    assert sorted(os.listdir("out")) == ["a.jsonl", "data"]


def test_two_outputs_cannot_share_a_file(capsys):
    assert "the same file" in error_of(capsys, *EVALUATE.split(), "--json", "a", "--predictions", "./a")


@pytest.mark.parametrize("name", ["train", "export"])
def test_a_folder_has_one_writer(name, capsys):
    template, target, _ = WRITERS[name]
    with locked(Path(target)):
        assert "another command is writing" in error_of(capsys, *template.format(target).split())
    assert not Path("out").exists()


def test_an_earlier_run_stands_until_the_new_one_has_finished(monkeypatch):
    write(mine := [Path("model/vocab.txt"), Path("model/notes.py"), Path("model/training_state/.DS_Store")])
    before, new = contents(), [*TRAIN.split(), "--model", "lstm-glove", "--max-steps", 4, "--output-dir", "model"]
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        stop_at(patch, 1)
        ima(*new)
    assert before.items() <= contents().items()

    ima("train", "--resume", "--output-dir", "model")
    assert (record_of(Path("model"))["model"], record_of(Path("model"))["finished"]) == ("lstm-glove", True)
    assert all(path.read_text() == "mine" for path in mine)
    ima(*new[:-1], "alone")
    names = [{path.relative_to(folder) for path in contents(folder).keys() - mine} for folder in ("model", "alone")]
    assert names[0] == names[1]
    assert Path("model/model.safetensors").read_bytes() == Path("alone/model.safetensors").read_bytes()


def test_a_stop_while_the_new_run_moves_in_is_mended_by_resuming(monkeypatch):
    replace = Path.replace

    def stopping(self, target):
        if Path(target) == Path("model/model.safetensors"):
            raise KeyboardInterrupt
        return replace(self, target)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", stopping)
        ima(*TRAIN.split(), "--model", "lstm-glove", "--output-dir", "model")
    ima("train", "--resume", "--output-dir", "model")
    ima(*EVALUATE.split())
    assert json.loads(Path("model/config.json").read_text())["architectures"] == ["LSTMModel"]


@pytest.mark.parametrize("from_first_release", [False, True])
def test_stray_files_and_a_users_readme_do_not_stop_a_resumed_run(from_first_release, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        stop_at(patch, 1)
        ima(*TRAIN.split(), "--max-steps", 6, "--validations", 3, "--output-dir", "run")
    if from_first_release:
        Path("run/.ima-files").unlink()
    strays = [".DS_Store", "step-2 copy/a", "step-9", "step-2/notes.txt", "step-100/notes.txt", "step-notes.txt"]
    write(mine := [Path("run/README.md"), *(Path("run/training_state", name) for name in strays)])
    ima("train", "--resume", "--output-dir", "run")
    assert all(path.read_text() == "mine" for path in mine)
    assert "## Results" in Path("run/MODEL_CARD.md").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_the_workers_of_generate_end_with_it(number):
    command = [sys.executable, "-m", "ima", "generate", "--depth", "9", "--questions", "2000000", "--workers", "2"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, start_new_session=True) as process:
        try:
            process.stdout.readline()
            process.send_signal(number)
            process.communicate(timeout=60)  # the pipe stays open while any worker lives
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode in (-number, 128 + number)
