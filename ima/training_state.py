"""What a run needs to go on exactly where it was: safetensors and JSON only, for any number of processes."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch.distributed.checkpoint.state_dict import (
    StateDictOptions,
    get_optimizer_state_dict,
    set_optimizer_state_dict,
)

from deduction.errors import InputError
from ima.checkpoints import save_checkpoint
from ima.learner import Learner

STATE_FOLDER = "training_state"
FORMAT_VERSION = 1
_WHOLE = StateDictOptions(full_state_dict=True)


@dataclass
class Progress:
    step: int = 0
    best_step: int = 0
    best_accuracy: float = -1.0
    seconds: float = 0.0
    history: list[dict[str, float]] = field(default_factory=list)


def latest_state(run_folder: Path) -> Path | None:
    states = (run_folder / STATE_FOLDER).glob("step-*")
    return max(states, key=lambda state: int(state.name.removeprefix("step-")), default=None)


def save_weights(learner: Learner, tokenizer: Any, folder: Path) -> None:
    """Every process calls this, since the weights may be sharded."""
    weights = learner.accelerator.get_state_dict(learner.model)
    if learner.accelerator.is_main_process:
        save_checkpoint(learner.bare_model, tokenizer, folder, weights)


def save_state(learner: Learner, tokenizer: Any, progress: Progress, run_folder: Path) -> None:
    accelerator, states = learner.accelerator, run_folder / STATE_FOLDER
    staging, target = states / "unfinished", states / f"step-{progress.step}"
    save_weights(learner, tokenizer, staging)
    optimizer: dict[str, Any] = get_optimizer_state_dict(learner.model, learner.optimizer.optimizer, options=_WHOLE)
    if accelerator.is_main_process:
        moments = {
            f"{name}/{kind}": value.cpu().contiguous()
            for name, state in optimizer["state"].items()
            for kind, value in state.items()
        }
        save_file(moments, staging / "optimizer.safetensors")
        scaler = accelerator.scaler.state_dict() if accelerator.scaler else None
        record = {"format_version": FORMAT_VERSION, "progress": asdict(progress), "loss_scaler": scaler}
        (staging / "state.json").write_text(json.dumps(record), encoding="utf-8")
        staging.rename(target)
        for older in set(states.iterdir()) - {target}:
            shutil.rmtree(older)
    accelerator.wait_for_everyone()


def restore_state(learner: Learner, state: Path) -> Progress:
    """The optimiser and the counters. The model itself is loaded from `state` as from any checkpoint."""
    try:
        record = json.loads((state / "state.json").read_text(encoding="utf-8"))
        moments = load_file(state / "optimizer.safetensors")
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(f"{state}: the training state is damaged ({error}); start again with --overwrite") from None
    if record["format_version"] > FORMAT_VERSION:
        raise InputError(f"{state} has format version {record['format_version']}; upgrade the package to resume it")
    optimizer = learner.optimizer.optimizer
    whole: dict[str, Any] = get_optimizer_state_dict(learner.model, optimizer, options=_WHOLE)
    for moment in whole["state"].values():  # made by a dummy step, which a parameter with no stored state never took
        moment["step"].zero_()
    for key, value in moments.items():
        name, _, kind = key.rpartition("/")
        whole["state"][name][kind] = value.clone()
    set_optimizer_state_dict(learner.model, optimizer, whole, options=_WHOLE)
    if learner.accelerator.scaler and record["loss_scaler"]:
        learner.accelerator.scaler.load_state_dict(record["loss_scaler"])
    return Progress(**record["progress"])
