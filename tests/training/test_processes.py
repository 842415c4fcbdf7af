"""Real processes, started by `accelerate launch`."""

import json
import socket
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file

from tests.samples import ROOT, ima, python
from tests.training.test_training import assert_same_training, record_of, weights_of

pytestmark = pytest.mark.slow

# The real commands, one after another, since starting the processes is what takes the time.
DRIVER = """
import json, os, sys
from safetensors.torch import save_file
import ima.evaluation, ima.training
from ima.cli import main

run_steps = ima.training.run_steps

def keep_each_ranks_weights(learner, tokenizer, validation, progress, folder, *rest):
    run_steps(learner, tokenizer, validation, progress, folder, *rest)
    save_file(learner.bare_model.state_dict(), folder / f"rank{os.environ['RANK']}.safetensors")

ima.training.run_steps = keep_each_ranks_weights
*commands, last = json.loads(sys.argv[1])
finish = ima.training.finish
ima.training.finish = ima.evaluation.finish = lambda accelerator: accelerator.wait_for_everyone()
for command in commands:
    main(command)
ima.training.finish = ima.evaluation.finish = finish
main(last)
"""


def launch(*arguments):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = ["--config_file", "configs/cpu.yaml", "--main_process_port", port]
    return python("-m", "accelerate.commands.launch", *options, *arguments, CUDA_VISIBLE_DEVICES="")


def test_two_processes_match_one(train, files, tmp_path):
    runs = {
        "ima": ["--glove", "none", "--batch-size", 45, "--shuffle-sentences"],
        "roberta": ["--model", files / "roberta", "--learning-rate", 1e-3, "--batch-size", 15],
        "one-row": ["--glove", "none", "--batch-size", 1],  # the second process has no row of its own
    }

    def commands(folder):
        for name, options in runs.items():
            yield [*train, *options, "--max-steps", 4, "--output-dir", folder / name]
        for name in runs:
            outputs = ["--json", folder / f"{name}.json", "--predictions", folder / f"{name}.jsonl"]
            yield ["evaluate", "--model", tmp_path / "two" / name, "--dataset", files / "dev.jsonl", *outputs]

    one, two = tmp_path / "one", tmp_path / "two"
    (tmp_path / "driver.py").write_text(DRIVER)
    launch(tmp_path / "driver.py", json.dumps([list(map(str, command)) for command in commands(two)]))
    for command in commands(one):
        ima(*command)

    for name in runs:
        assert (record_of(one / name)["processes"], record_of(two / name)["processes"]) == (1, 2)
        ranks = [load_file(two / name / f"rank{rank}.safetensors") for rank in (0, 1)]
        torch.testing.assert_close(*ranks, atol=0, rtol=0)
        assert_same_training(one / name, two / name)

        reports = [json.loads((folder / f"{name}.json").read_text()) for folder in (one, two)]
        assert [(report["processes"], report["results"][0]["n"]) for report in reports] == [(1, 1101), (2, 1101)]
        assert reports[0]["results"] == reports[1]["results"]  # the counts of truncated rows too
        alone, shared = ([*map(json.loads, (f / f"{name}.jsonl").read_text().splitlines())] for f in (one, two))
        assert [row["probability"] for row in shared] == pytest.approx([row["probability"] for row in alone], abs=1e-6)


def test_a_killed_run_resumes_to_the_same_weights(train, tmp_path):
    options = [*train[1:], "--glove", "none", "--max-steps", 120, "--batch-size", 16, "--save-every", 7]
    killed = tmp_path / "killed"
    with subprocess.Popen([sys.executable, "train.py", *map(str, options), "--output-dir", killed], cwd=ROOT) as run:
        while run.poll() is None and not list(killed.glob("training_state/step-??")):
            time.sleep(0.01)
        run.kill()
    assert run.returncode == -9
    assert not (killed / "model.safetensors").exists()

    python("-m", "accelerate.commands.launch", "train.py", "--resume", "--output-dir", killed)
    ima("train", *options, "--output-dir", tmp_path / "unbroken")
    torch.testing.assert_close(weights_of(killed), weights_of(tmp_path / "unbroken"), atol=0, rtol=0)


# Accelerate shards only on GPUs, so this shards by hand, on CPUs, and lets our own code do the rest.
SHARDED = """
import sys
from dataclasses import replace
from pathlib import Path
import numpy as np, torch
from torch.distributed.checkpoint.state_dict import StateDictOptions, get_model_state_dict
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard
import ima
from ima.data import open_data
from ima.devices import finish, start_accelerator
from ima.encoding import make_encoder
from ima.learner import Learner
from ima.recipes import PRETRAINED
from ima.table import QuestionTable
from ima.training_loop import run_steps
from ima.training_state import Progress, latest_state, restore_state

source, rows, folder = map(Path, sys.argv[1:])
accelerator = start_accelerator()
accelerator.prepare_model = lambda model, **_: model
accelerator.get_state_dict = lambda model: get_model_state_dict(model, options=StateDictOptions(full_state_dict=True))
table, mesh = QuestionTable.from_problems(open_data(str(rows)).problems()), init_device_mesh("cpu", (2,))
recipe = replace(PRETRAINED["paper"], max_steps=4, batch_size=15, learning_rate=1e-3, validations=1)

def run(checkpoint, output, state=None):
    torch.manual_seed(0)
    model, tokenizer = ima.load(checkpoint, new_head=True)
    encoder = make_encoder(model, tokenizer, table)
    for module in (*model.roberta.encoder.layer, model):
        fully_shard(module, mesh=mesh)
    learner = Learner(accelerator, model, encoder, recipe, 0)
    run_steps(learner, tokenizer, encoder, restore_state(learner, state) if state else Progress(), output, 2)

run(source, folder / "unbroken")
run(latest_state(folder / "unbroken"), folder / "resumed", latest_state(folder / "unbroken"))
finish(accelerator)
"""


def test_sharded_weights_are_validated_saved_and_resumed(files, tmp_path):
    (tmp_path / "sharded.py").write_text(SHARDED)
    launch(tmp_path / "sharded.py", files / "roberta", files / "small.jsonl", tmp_path)
    data = ["--dataset", files / "small.jsonl", "--validation", files / "small.jsonl", "--validations", 1]
    options = ["--recipe", "paper", "--max-steps", 4, "--batch-size", 15, "--learning-rate", 1e-3]
    ima("train", "--model", files / "roberta", *data, *options, "--output-dir", tmp_path / "whole")
    torch.testing.assert_close(weights_of(tmp_path / "resumed"), weights_of(tmp_path / "unbroken"), atol=1e-7, rtol=0)
    torch.testing.assert_close(weights_of(tmp_path / "unbroken"), weights_of(tmp_path / "whole"), atol=2e-4, rtol=0)
