"""Starting Accelerate, on whatever devices and however many processes the launcher gave us."""

import ctypes
import logging
import os
import platform
import warnings
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from deduction.errors import InputError


def start_accelerator(mixed_precision: str | None = None, unused_parameters: bool = False, **options: Any) -> Any:
    _keep_freed_memory()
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
    accelerator = Accelerator(cpu=not has_gpu, mixed_precision=mixed_precision, kwargs_handlers=[ddp], **options)
    if accelerator.num_processes != expected:
        raise InputError(
            f"WORLD_SIZE is {expected}, but Accelerate joined {accelerator.num_processes} processes; "
            "launch with one of the files in configs/"
        )
    if not accelerator.is_main_process:
        for package in ("ima", "dataset_scripts"):
            logging.getLogger(package).setLevel(logging.ERROR)
    return accelerator


def _keep_freed_memory() -> None:
    """glibc returns each step's tensors to the kernel, and faulting them in again costs a tenth of a step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 2**30)
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 * 2**20)


def finish(accelerator: Any) -> None:
    accelerator.wait_for_everyone()  # or some runs crash at exit
    accelerator.end_training()
