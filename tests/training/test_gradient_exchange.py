"""Three real processes, so that the first has more than one peer."""

import socket

import pytest

from tests.samples import python

WORKER = """
import sys, torch
from ima import gradient_exchange
from ima.devices import finish, start_accelerator

def no_socket(**options):
    raise OSError("AF_UNIX path too long")

has_sockets = sys.argv[1] == "True"
if not has_sockets:
    gradient_exchange.Listener = no_socket
accelerator = start_accelerator()
calls, average = [], gradient_exchange._Star.average_
gradient_exchange._Star.average_ = lambda star, values: calls.append(1) or average(star, values)
model = accelerator.prepare(torch.nn.Linear(100_000, 1))  # more than a socket's buffer holds
gradient_exchange.exchange_directly(accelerator, model)
for step in (1, 2, 3):
    model.zero_grad()
    model(torch.full((100_000,), float(step * accelerator.process_index))).sum().backward()
    torch.testing.assert_close(model.module.weight.grad, torch.full((1, 100_000), float(step)))
    torch.testing.assert_close(model.module.bias.grad, torch.ones(1))
assert len(calls) == 3 * has_sockets
finish(accelerator)
"""


@pytest.mark.slow
@pytest.mark.parametrize("has_sockets", [True, False])
def test_every_process_gets_the_mean_gradient(tmp_path, has_sockets):
    (tmp_path / "worker.py").write_text(WORKER)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = ["--config_file", "configs/cpu.yaml", "--num_processes", 3, "--main_process_port", port]
    python("-m", "accelerate.commands.launch", *options, tmp_path / "worker.py", has_sockets, CUDA_VISIBLE_DEVICES="")
