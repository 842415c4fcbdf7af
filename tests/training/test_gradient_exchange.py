"""Three real processes, so that the first has more than one peer."""

import socket

import pytest

from tests.samples import python

WORKER = """
import os, torch
from ima import gradient_exchange
from ima.devices import finish, start_accelerator

accelerator = start_accelerator()
calls, average = [], gradient_exchange._Star.average_
gradient_exchange._Star.average_ = lambda star, values: calls.append(1) or average(star, values)
model = accelerator.prepare(torch.nn.Linear(100_000, 1))  # more than a socket's buffer holds
gradient_exchange.exchange_directly(accelerator, model)
for step in (1, 2, 3):
    model.zero_grad()
    model(torch.full((100_000,), float(step * accelerator.process_index))).sum().backward()
    assert (model.module.weight.grad == step).all() and model.module.bias.grad == 1
assert len(calls) == 3
finish(accelerator)
"""


@pytest.mark.slow
def test_every_process_gets_the_mean_gradient(tmp_path):
    (tmp_path / "worker.py").write_text(WORKER)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = ["--config_file", "configs/cpu.yaml", "--num_processes", 3, "--main_process_port", port]
    python("-m", "accelerate.commands.launch", *options, tmp_path / "worker.py", CUDA_VISIBLE_DEVICES="")
