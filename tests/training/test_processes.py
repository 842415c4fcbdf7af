"""Real processes, started by `accelerate launch`."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file
from transformers import BertConfig, BertModel

from tests.samples import ROOT, ima, python
from tests.training.test_training import assert_same_training, record_of, weights_of

pytestmark = pytest.mark.slow

# The real commands, one after another, since starting the processes is what takes the time.
DRIVER = """
import datetime, json, os, sys, time
import torch.distributed as dist
from safetensors.torch import save_file
import ima.commands.process as process, ima.training.run as training
from ima.cli import main
from ima.inference.devices import done_once

dist.new_group = None  # a second backend may not reach the other machines
run_steps = training.run_steps

def keep_each_ranks_weights(learner, tokenizer, validation, progress, folder, *rest):
    run_steps(learner, tokenizer, validation, progress, folder, *rest)
    save_file(learner.bare_model.state_dict(), folder / f"rank{os.environ['RANK']}.safetensors")

training.run_steps = keep_each_ranks_weights
*commands, last = json.loads(sys.argv[1])
leave, process.leave_process_group = process.leave_process_group, lambda: None
for command in commands:
    main(command)

def limit_waits(seconds):
    dist.barrier()
    dist.group.WORLD.set_timeout(datetime.timedelta(seconds=seconds))
    dist.group.WORLD.get_group_store().set_timeout(datetime.timedelta(seconds=seconds))

limit_waits(2)
assert done_once(lambda: time.sleep(2.5) or "a long download") == "a long download"
limit_waits(600)
process.leave_process_group = leave
main(last)
"""


def launch(*arguments, config="cpu"):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = ["--config_file", f"configs/{config}.yaml", "--main_process_ip", "127.0.0.1", "--main_process_port", port]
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


# Terminates its own launcher in the third step, and waits there for the signal to be passed on.
TERMINATED = """
import os, signal, sys, time
launcher = os.getppid()  # at once: the parent of an orphan is init
import ima.training.loop as loop
from ima.cli import main

def step(self, batch, index, rate, step=loop.Learner.step, **options):
    if index == 2:
        ours, arrived = signal.getsignal(signal.SIGTERM), []
        signal.signal(signal.SIGTERM, lambda *arguments: arrived.append(ours(*arguments)))
        os.kill(launcher, signal.SIGTERM)
        while not arrived:
            time.sleep(0.01)
    return step(self, batch, index, rate, **options)

loop.Learner.step = step
main(sys.argv[1:])
"""


def test_a_run_whose_launcher_is_terminated_saves_that_step_and_resumes(train, tmp_path):
    options = [*train, "--glove", "none", "--max-steps", 12, "--batch-size", 16, "--output-dir"]
    (script := tmp_path / "terminated.py").write_text(TERMINATED)
    command = [sys.executable, "-m", "accelerate.commands.launch", script, *options, stopped := tmp_path / "stopped"]
    environment = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    assert subprocess.run([*map(str, command)], cwd=ROOT, env=environment, timeout=600).returncode == 143
    assert [state.name for state in stopped.glob("training_state/*")] == ["step-3"]

    ima("train", "--resume", "--output-dir", stopped)
    ima(*options, tmp_path / "unbroken")
    torch.testing.assert_close(weights_of(stopped), weights_of(tmp_path / "unbroken"), atol=0, rtol=0)


def test_a_killed_run_resumes_to_the_same_weights(train, tmp_path):
    options = [*train[1:], "--glove", "none", "--max-steps", 120, "--batch-size", 16, "--save-every", 7]
    killed = tmp_path / "killed"
    with subprocess.Popen([sys.executable, "train.py", *map(str, options), "--output-dir", killed], cwd=ROOT) as run:
        while run.poll() is None and not list(killed.glob("training_state/step-??")):
            time.sleep(0.01)
        run.kill()
    assert run.returncode == -9
    assert not (killed / "model.safetensors").exists()

    ima("train", "--resume", "--output-dir", killed)
    ima("train", *options, "--output-dir", tmp_path / "unbroken")
    torch.testing.assert_close(weights_of(killed), weights_of(tmp_path / "unbroken"), atol=0, rtol=0)


# A run, and the same run stopped and resumed. Accelerate picks FSDP only on GPUs, so under configs/fsdp.yaml the
# processes claim to be on them; the plugin, its policy and the sharding are then Accelerate's own.
STOPPING = """
import json, os, signal, sys
from accelerate import DistributedType, PartialState
from torch.distributed.fsdp import FSDPModule
from torch.distributed.tensor import DTensor
import ima.commands.process as process, ima.families.glove_models as models, ima.training.run as training
import ima.training.loop as loop
from ima.cli import main
from ima.training.learner import Learner

start, step, leave = PartialState.__init__, Learner.step, process.leave_process_group
process.leave_process_group = lambda: None

def as_if_on_gpus(self, *arguments, **options):
    start(self, *arguments, **options)
    if self.distributed_type == DistributedType.MULTI_CPU:
        self.distributed_type = DistributedType.MULTI_GPU

def watched(self, batch, index, rate, **options):
    sharded = [p for p in self.model.parameters() if isinstance(p, DTensor) and p.to_local().numel() < p.numel()]
    seen[name] = {
        "wrapper": type(self.model).__name__,
        "units": sorted({type(m).__name__ for m in self.model.modules() if isinstance(m, FSDPModule)}),
        "sharded": len(sharded) / len(list(self.model.parameters())),
    }
    if index == stop_at and os.environ["RANK"] == "1":
        signal.raise_signal(signal.SIGTERM)
    return step(self, batch, index, rate, **options)

if os.environ["RANK"] != "0":  # only the first may read, download and decide
    models.load_glove = training.load_training_data = None
    loop.SAVE_EVERY_SECONDS = 0  # the first process must follow a clock that is not its own
if os.environ.get("ACCELERATE_USE_FSDP"):
    PartialState.__init__ = as_if_on_gpus
Learner.step, seen, folder = watched, {}, sys.argv[1]
for name, command in json.loads(sys.argv[2]).items():
    stop_at = None
    main([*command, "--output-dir", f"{folder}/{name}"])
    try:
        stop_at = 2
        main([*command, "--output-dir", f"{folder}/{name}-resumed"])
        sys.exit("it did not stop")
    except SystemExit as stop:
        assert stop.code == 128 + signal.SIGTERM, stop
    assert os.listdir(f"{folder}/{name}-resumed/training_state") == ["step-3"]
    main(["train", "--resume", "--output-dir", f"{folder}/{name}-resumed"])
if os.environ["RANK"] == "0":
    json.dump(seen, open(f"{folder}/seen.json", "w"))
leave()
"""


def stop_and_resume(config, commands, folder):
    """Checks both runs against one process, and gives how each model was wrapped."""
    (folder / "stopping.py").write_text(STOPPING)
    common = ["--max-steps", 4, "--batch-size", 15, "--learning-rate", 1e-3, "--save-every", 2]
    commands = {name: [*map(str, [*command, *common])] for name, command in commands.items()}
    launch("--mixed_precision", "no", folder / "stopping.py", folder, json.dumps(commands), config=config)
    for name, command in commands.items():
        ima(*command, "--output-dir", folder / f"{name}-alone")
        assert record_of(folder / f"{name}-resumed")["processes"] == 2
        torch.testing.assert_close(weights_of(folder / f"{name}-resumed"), weights_of(folder / name), atol=1e-7, rtol=0)
        if name != "ima-wm":  # each process draws its own noise
            assert_same_training(folder / name, folder / f"{name}-alone")
    return json.loads((folder / "seen.json").read_text())


def test_stock_ddp_trains_and_resumes(train, files, tmp_path):
    commands = {"roberta": [*train, "--model", files / "roberta"], "ima": [*train, "--glove", "none"]}
    commands["ima-wm"] = [*train, "--model", "ima-wm", "--first-stage-share", 0.5]
    seen = stop_and_resume("cpu", commands, tmp_path)
    assert [each["wrapper"] for each in seen.values()] == ["DistributedDataParallel"] * 3


def test_the_policy_of_fsdp_yaml_shards_trains_and_resumes(train, files, tmp_path):
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    config = BertConfig(**sizes, hidden_dropout_prob=0, attention_probs_dropout_prob=0)
    shutil.copytree(files / "roberta", tmp_path / "other")
    config.vocab_size = json.loads((files / "roberta/config.json").read_text())["vocab_size"]
    BertModel(config).save_pretrained(tmp_path / "other")
    commands = {"roberta": [*train, "--model", files / "roberta"], "bert": [*train, "--model", tmp_path / "other"]}
    seen = stop_and_resume("fsdp", commands, tmp_path)
    for name, kind in (("roberta", "Roberta"), ("bert", "Bert")):
        assert f"FSDP{kind}Layer" in seen[name]["units"] and f"FSDP{kind}Embeddings" not in seen[name]["units"]
        assert seen[name]["sharded"] == 1
