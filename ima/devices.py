"""Starting Accelerate, on whatever devices and however many processes the launcher gave us."""

import logging
import os
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from deduction.errors import InputError


def start_accelerator(mixed_precision: str | None = None, unused_parameters: bool = False, **options: Any) -> Any:
    expected = int(os.environ.get("WORLD_SIZE", "1"))
    # Without cpu=True, processes on a CPU each believe that they are alone. Apple's GPU serves one process only.
    has_gpu = torch.cuda.is_available() or (torch.backends.mps.is_available() and expected == 1)
    # The only buffers are constants, such as GloVe, which need not be sent again at every step.
    ddp = DistributedDataParallelKwargs(broadcast_buffers=False, find_unused_parameters=unused_parameters)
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


def finish(accelerator: Any) -> None:
    accelerator.wait_for_everyone()  # or some runs crash at exit
    accelerator.end_training()
