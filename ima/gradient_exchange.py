"""Averaging a small model's gradients between the CPU processes of one machine.

Gloo does this on helper threads, which have to wait for a core when every core trains: several milliseconds a step.
Here the training threads pass the gradients themselves, through local sockets.
"""

import os
import secrets
from dataclasses import dataclass
from multiprocessing.connection import Client, Connection, Listener
from typing import Any

import torch
from accelerate.utils import broadcast_object_list
from torch import Tensor
from torch.distributed import GradBucket
from torch.nn.parallel import DistributedDataParallel

MOST_NUMBERS = 2**20  # summed over the processes; with more, gloo's ring beats one process adding them all


def exchange_directly(accelerator: Any, model: Any) -> None:
    """Take over DDP's all-reduce where that is faster. Every process calls this."""
    processes = accelerator.num_processes
    on_one_cpu = accelerator.device.type == "cpu" and os.environ.get("LOCAL_WORLD_SIZE") == str(processes)
    is_small = processes * sum(parameter.numel() for parameter in model.parameters()) <= MOST_NUMBERS
    if not (on_one_cpu and is_small and isinstance(model, DistributedDataParallel)):
        return
    rank = accelerator.process_index
    if peers := _join_first(rank) if rank else _await_others(processes - 1):
        model.register_comm_hook(_Star(peers, is_centre=not rank), _average)


def _await_others(count: int) -> list[Connection]:
    key = secrets.token_bytes(32)
    try:
        listener = Listener(backlog=count, authkey=key)
    except OSError:  # such as a temporary folder whose path is too long for a socket; gloo still works
        broadcast_object_list([None, None])
        return []
    with listener:
        broadcast_object_list([listener.address, key])
        joined = [listener.accept() for _ in range(count)]
    return sorted(joined, key=lambda peer: int(peer.recv_bytes()))  # by rank, so that every run rounds its sums alike


def _join_first(rank: int) -> list[Connection]:
    address, key = broadcast_object_list([None, None])
    if address is None:
        return []
    first = Client(address, authkey=key)
    first.send_bytes(b"%d" % rank)
    return [first]


@dataclass
class _Star:
    """A connection from the first process to each of the others. If one dies, its peers get an error."""

    peers: list[Connection]
    is_centre: bool

    def average_(self, values: Tensor) -> Tensor:
        if self.is_centre:
            theirs = torch.empty_like(values)
            for peer in self.peers:
                peer.recv_bytes_into(_bytes_of(theirs))
                values += theirs
            values /= len(self.peers) + 1
        for peer in self.peers:
            peer.send_bytes(_bytes_of(values))
        if not self.is_centre:
            self.peers[0].recv_bytes_into(_bytes_of(values))
        return values


def _bytes_of(values: Tensor) -> memoryview:
    return values.view(torch.uint8).numpy().data


def _average(star: _Star, bucket: GradBucket) -> torch.futures.Future[Tensor]:
    done: torch.futures.Future[Tensor] = torch.futures.Future()
    done.set_result(star.average_(bucket.buffer()))
    return done
