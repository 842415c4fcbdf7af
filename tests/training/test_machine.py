"""What a real machine does to a run: kills, GPUs that torch cannot use, and a launcher that starts too few."""

import os
import subprocess
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
import torch
from accelerate.commands import launch

from benchmarks import gpu_steps
from deduction.errors import InputError
from ima.inference import devices
from ima.training import loop
from tests.samples import ima
from tests.training.test_training import LEARNED, record_of, weights_of


class Killed(BaseException):
    pass


def kill_at_call(monkeypatch, owner, name, number):
    function, calls = getattr(owner, name), iter(range(1, number))

    def doomed(*arguments, **options):
        if next(calls, None) is None:
            raise Killed
        return function(*arguments, **options)

    monkeypatch.setattr(owner, name, doomed)


@pytest.mark.parametrize("validation", [1, 2])
def test_a_kill_during_validation_loses_no_step_and_no_score(validation, train, tmp_path, monkeypatch):
    options = [*train, *LEARNED, "--max-steps", 4, "--validations", 2, "--batch-size", 16, "--output-dir"]
    ima(*options, unbroken := tmp_path / "unbroken")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        kill_at_call(patch, loop, "predict_rows", validation)
        ima(*options, killed := tmp_path / "killed")
    assert os.listdir(killed / "training_state") == [f"step-{2 * validation}"]

    ima("train", "--resume", "--output-dir", killed)
    torch.testing.assert_close(weights_of(killed), weights_of(unbroken), atol=0, rtol=0)
    curves = [record_of(folder)["progress"]["history"] for folder in (killed, unbroken)]
    assert len({tuple((point["step"], point["validation_accuracy"]) for point in curve) for curve in curves}) == 1


def test_the_clock_saves_the_state(train, tmp_path, monkeypatch):
    """Each step takes two fifths of the time between saves."""
    step, clock = loop.Learner.step, SimpleNamespace(now=0.0, monotonic=lambda: clock.now)

    def slow(*arguments, **options):
        clock.now += 0.4 * loop.SAVE_EVERY_SECONDS
        return step(*arguments, **options)

    monkeypatch.setattr(loop, "time", clock)
    monkeypatch.setattr(loop.Learner, "step", slow)
    kill_at_call(monkeypatch, loop.Learner, "step", 9)
    with pytest.raises(Killed):
        ima(*train, *LEARNED, "--max-steps", 20, "--batch-size", 16, "--output-dir", tmp_path)
    assert os.listdir(tmp_path / "training_state") == ["step-6"]


@pytest.fixture
def nvidia_smi(monkeypatch, tmp_path):
    """A torch that can use no GPU, and a way to give the machine an nvidia-smi that runs a line of shell."""
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(line):
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{line}\n")
        (tmp_path / "nvidia-smi").chmod(0o755)

    return install


@pytest.mark.parametrize(
    ("driver", "cuda", "remedy"),
    [
        ("550.54.15", "13.0", "install PyTorch's cu126 wheel"),
        ("580.65.06", None, "install PyTorch's cu130 wheel"),
        ("470.256.02", "13.0", "update the driver"),
        ("580.65.06", "12.6", "check the driver"),
    ],
)
def test_gpus_that_torch_cannot_use_stop_the_run(driver, cuda, remedy, nvidia_smi, one_step, error_line, monkeypatch):
    nvidia_smi(f"echo {driver}; echo {driver}")
    monkeypatch.setattr(torch.version, "cuda", cuda)
    line = error_line(*one_step)
    assert driver in line and remedy in line and "CUDA_VISIBLE_DEVICES= for the CPU" in line


@pytest.mark.parametrize("setting", ["CUDA_VISIBLE_DEVICES=", "CUDA_VISIBLE_DEVICES=-1", "ACCELERATE_USE_CPU=True"])
def test_the_cpu_can_be_chosen_beside_such_gpus(setting, nvidia_smi, monkeypatch):
    nvidia_smi("echo 550.54.15")
    monkeypatch.setenv(*setting.split("="))
    assert not devices.uses_gpu()


def test_a_driver_with_no_gpu_is_a_cpu_machine_where_the_gpu_check_fails(nvidia_smi, capsys):
    nvidia_smi("echo No devices were found; exit 6")
    assert not devices.uses_gpu()
    with pytest.raises(SystemExit, match="2"):
        gpu_steps.main()
    assert "no CUDA GPU" in capsys.readouterr().err


def test_the_gpu_checks_run_works_at_a_tiny_size(tmp_path, offline):
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    record = gpu_steps.train_random_roberta(tmp_path, sizes, steps=1).record
    assert (record["finished"], record["mixed_precision"]) == (True, "bf16")
    assert not any(record["counts"].values())  # nothing was truncated


@pytest.mark.parametrize(
    ("flags", "inherited", "is_refused"),
    [("--num_processes 2", {}, True), ("", {}, False), ("--num_processes 1", {"MASTER_PORT": "29400"}, False)],
)
def test_one_process_in_place_of_several_is_refused(flags, inherited, is_refused, monkeypatch):
    """In the environment that the launcher makes, under a parent that has the one that it was given."""
    monkeypatch.setattr(os, "environ", {**os.environ, **inherited})
    arguments = launch.launch_command_parser().parse_args(["--cpu", *flags.split(), "train.py"])
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, env=os.environ) as parent:
        monkeypatch.setattr(os, "getppid", lambda: parent.pid)
        monkeypatch.setattr(launch, "_run_subprocess", lambda _, environment, quiet: os.environ.update(environment))
        launch.launch_command(arguments)
        with pytest.raises(InputError, match=r"configs/cpu\.yaml") if is_refused else nullcontext():
            devices.start_accelerator()
