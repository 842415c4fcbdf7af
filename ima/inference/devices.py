"""Starting Accelerate, on whatever devices and however many processes the launcher gave us."""

import os
import warnings
from collections.abc import Callable
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.state import AcceleratorState

from deduction.errors import InputError

T = TypeVar("T")


def start_accelerator(mixed_precision: str | None = None, unused_parameters: bool = False, **options: Any) -> Any:
    expected = int(os.environ.get("WORLD_SIZE", "1"))
    # Without cpu=True, processes on a CPU each believe that they are alone. Apple's GPU serves one process only.
    has_gpu = torch.cuda.is_available() or (torch.backends.mps.is_available() and expected == 1)
    if 0 < (gpus := torch.cuda.device_count()) < (local := int(os.environ.get("LOCAL_WORLD_SIZE", "1"))):
        raise InputError(
            f"{local} processes for {gpus} GPUs; lower --num_processes, or set CUDA_VISIBLE_DEVICES= for the CPU"
        )
    if mixed_precision == "fp16" and not has_gpu:
        raise InputError("fp16 needs a GPU; use --mixed-precision bf16, or drop the flag")
    # The only buffers are constants, such as GloVe, which need not be sent again at every step.
    ddp = DistributedDataParallelKwargs(broadcast_buffers=False, find_unused_parameters=unused_parameters)
    warnings.filterwarnings("ignore", "`broadcast_buffers` is deprecated")  # Accelerate has no other name for it
    AcceleratorState._reset_state(True)  # or an earlier call would fix the precision, and take FSDP's plugin away
    accelerator = Accelerator(cpu=not has_gpu, mixed_precision=mixed_precision, kwargs_handlers=[ddp], **options)
    if accelerator.num_processes != expected:
        raise InputError(
            f"WORLD_SIZE is {expected}, but Accelerate joined {accelerator.num_processes} processes; "
            "launch with one of the files in configs/"
        )
    return accelerator


def done_once(work: Callable[[], T]) -> T:
    """The first process does `work`. Every process calls this, and gets its result or its `InputError`."""
    if not (dist.is_available() and dist.is_initialized()):
        return work()
    group, outcome = _patient_group(dist.group.WORLD), list[Any]((None, None))
    if dist.get_rank() == 0:
        try:
            outcome[0] = work()
        except InputError as error:
            outcome[1] = str(error)
    dist.broadcast_object_list(outcome, group=group)
    if outcome[1]:
        raise InputError(outcome[1])
    return outcome[0]


def wait_patiently() -> None:
    """A barrier after work of any length, such as a download."""
    if dist.is_available() and dist.is_initialized():
        dist.barrier(_patient_group(dist.group.WORLD))


@cache
def _patient_group(world: Any) -> Any:
    """On the CPU, since NCCL gives up on a wait of ten minutes."""
    return dist.new_group(backend="gloo", timeout=timedelta(days=7))
