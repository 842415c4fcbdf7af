"""Starting Accelerate, on whatever devices and however many processes the launcher gave us."""

import os
import re
import subprocess
import warnings
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

import psutil
import torch
import torch.distributed as dist
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.state import AcceleratorState
from accelerate.utils.environment import get_driver_version

from deduction.errors import InputError

T = TypeVar("T")
_OR_THE_CPU = "or set CUDA_VISIBLE_DEVICES= for the CPU"


def uses_gpu() -> bool:
    """Refuses to leave NVIDIA's GPUs idle, unless the user has chosen the CPU."""
    if torch.cuda.is_available():
        return True
    is_hidden = not re.match(r"\d|GPU|MIG", os.environ.get("CUDA_VISIBLE_DEVICES", "0"))
    if not (is_hidden or os.environ.get("ACCELERATE_USE_CPU", "").lower() == "true"):
        _refuse_idle_gpus()
    return torch.backends.mps.is_available() and os.environ.get("WORLD_SIZE", "1") == "1"  # it serves one process only


def _refuse_idle_gpus() -> None:
    try:
        driver = get_driver_version()
        series = int(driver.partition(".")[0])
    except (OSError, ValueError, subprocess.CalledProcessError):  # nvidia-smi is absent, or finds no GPU
        return
    # CUDA 13 needs a driver of series 580, and CUDA 12 one of 525.
    cuda, wheel = ("13", "cu130") if series >= 580 else ("12", "cu126")
    if series < 525:
        remedy = "update the driver to 580 or later and use PyTorch's cu130 wheel"
    elif torch.version.cuda and torch.version.cuda.partition(".")[0] <= cuda:
        remedy = "the wheel fits that driver, so check the driver's installation and CUDA_VISIBLE_DEVICES"
    else:
        remedy = f"install PyTorch's {wheel} wheel"
    problem = f"torch {torch.__version__} cannot use this machine's GPUs, whose driver is {driver}"
    raise InputError(f"{problem}; {remedy}, {_OR_THE_CPU}")


def _is_alone_against_orders() -> bool:
    """The launcher of one process leaves a single trace of --num_processes: a port that it did not inherit."""
    has_port = "ACCELERATE_DYNAMO_MODE" in os.environ and "WORLD_SIZE" not in os.environ and "MASTER_PORT" in os.environ
    return has_port and "MASTER_PORT" not in psutil.Process(os.getppid()).environ()


def start_accelerator(mixed_precision: str | None = None, unused_parameters: bool = False, **options: Any) -> Any:
    expected, has_gpu = int(os.environ.get("WORLD_SIZE", "1")), uses_gpu()
    if _is_alone_against_orders():
        raise InputError(
            "accelerate launch was asked for several processes and started one; drop --num_processes, "
            "or for several CPU cores give it --config_file configs/cpu.yaml and no --cpu"
        )
    if 0 < (gpus := torch.cuda.device_count()) < (local := int(os.environ.get("LOCAL_WORLD_SIZE", "1"))):
        raise InputError(f"{local} processes for {gpus} GPUs; lower --num_processes, {_OR_THE_CPU}")
    if mixed_precision == "fp16" and not has_gpu:
        raise InputError("fp16 needs a GPU; use --mixed-precision bf16, or drop the flag")
    # The only buffers are constants, such as GloVe, which need not be sent again at every step.
    ddp = DistributedDataParallelKwargs(broadcast_buffers=False, find_unused_parameters=unused_parameters)
    warnings.filterwarnings("ignore", "`broadcast_buffers` is deprecated")  # Accelerate has no other name for it
    AcceleratorState._reset_state(True)  # or an earlier call would fix the precision, and take FSDP's plugin away
    # Without cpu=True, processes on a CPU each believe that they are alone.
    accelerator = Accelerator(cpu=not has_gpu, mixed_precision=mixed_precision, kwargs_handlers=[ddp], **options)
    if accelerator.num_processes != expected:
        problem = f"WORLD_SIZE is {expected}, but Accelerate joined {accelerator.num_processes} processes"
        raise InputError(f"{problem}; launch with one of the files in configs/")
    return accelerator


def done_once(work: Callable[[], T]) -> T:
    """The first process does `work`. Every process calls this, and gets its result or its `InputError`."""
    if not (dist.is_available() and dist.is_initialized()):
        return work()
    outcome: list[Any] = [None, None]
    if dist.get_rank() == 0:
        try:
            outcome[0] = work()
        except InputError as error:
            outcome[1] = str(error)
    wait_patiently()
    dist.broadcast_object_list(outcome)
    if outcome[1]:
        raise InputError(outcome[1])
    return outcome[0]


def wait_patiently() -> None:
    """A barrier after work of any length, such as a download.

    It waits at the store where the processes first met. NCCL gives up after ten minutes, and Gloo cannot join machines
    whose host names map to loopback.
    """
    if dist.is_available() and (world := dist.group.WORLD):
        store = world.get_group_store()
        barrier, place = divmod(store.add("ima/arrivals", 1) - 1, world.size())
        if place == world.size() - 1:
            store.set(f"ima/barrier-{barrier}", "open")
        else:
            store.wait([f"ima/barrier-{barrier}"], timedelta(days=7))
