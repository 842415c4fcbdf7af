"""What a run needs to go on exactly where it was: safetensors and JSON only, for any number of processes."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch.distributed.checkpoint import state_dict as sharded
from torch.distributed.tensor import DTensor, distribute_tensor
from torch.nn.functional import pad

from deduction.errors import InputError
from ima.inference.checkpoints import save_checkpoint
from ima.inference.devices import done_once
from ima.support.files import read_json
from ima.support.output_folder import files_in, move_in, own_files, remove, staging
from ima.training.learner import Learner

STATE_FOLDER = "training_state"
FORMAT_VERSION = 1
_ON_FIRST_CPU = sharded.StateDictOptions(full_state_dict=True, cpu_offload=True)  # whole, and on no GPU


@dataclass
class Progress:
    step: int = 0
    best_step: int = 0
    best_accuracy: float = -1.0
    seconds: float = 0.0
    history: list[dict[str, float]] = field(default_factory=list)


def _states(run_folder: Path) -> list[Path]:
    """Oldest first. Anything else in their folder is the user's or the system's."""
    found = (path for path in run_folder.glob(f"{STATE_FOLDER}/step-*") if re.fullmatch(r"step-\d+", path.name))
    return sorted(filter(Path.is_dir, found), key=lambda state: int(state.name.removeprefix("step-")))


def latest_state(run_folder: Path) -> Path | None:
    """And not just what the user or the system left in the folder of an older one."""
    states = reversed(_states(run_folder))
    return next((state for state in states if {"state.json", "optimizer.safetensors"} & files_in(state)), None)


def _files_of(state: Path) -> set[str]:
    """The first release listed none, and there the whole folder counts."""
    try:
        return {"state.json", *read_json(state / "state.json")["files"]}
    except (ValueError, KeyError):
        return files_in(state)
    except OSError:
        return set()


def state_files(run_folder: Path, but: Path | None = None) -> set[str]:
    states = (state for state in _states(run_folder) if state != but)
    return {f"{STATE_FOLDER}/{state.name}/{name}" for state in states for name in _files_of(state)}


def remove_states(run_folder: Path, but: Path | None = None) -> None:
    remove(run_folder, sorted(state_files(run_folder, but), key=lambda name: name.endswith("state.json")))


def save_best(learner: Learner, tokenizer: Any, run_folder: Path) -> None:
    """Every process calls this and `save_state`, since the weights may be sharded."""
    weights = learner.accelerator.get_state_dict(learner.model)

    def write() -> None:
        with staging(run_folder) as new:
            save_checkpoint(learner.bare_model, tokenizer, new, weights)
            move_in(new, run_folder, own_files(run_folder), last="config.json")

    done_once(write)


def save_state(learner: Learner, tokenizer: Any, progress: Progress, run_folder: Path) -> None:
    accelerator, target = learner.accelerator, run_folder / STATE_FOLDER / f"step-{progress.step}"
    weights = accelerator.get_state_dict(learner.model)
    optimizer: Any = sharded.get_optimizer_state_dict(learner.model, learner.optimizer.optimizer, options=_ON_FIRST_CPU)

    def write() -> None:
        moments = {
            f"{name}/{kind}": value.cpu().contiguous()
            for name, state in optimizer["state"].items()
            for kind, value in state.items()
        }
        scaler = accelerator.scaler.state_dict() if accelerator.scaler else None
        record = {"format_version": FORMAT_VERSION, "progress": asdict(progress), "loss_scaler": scaler}
        with staging(run_folder) as new:
            save_checkpoint(learner.bare_model, tokenizer, new, weights)
            save_file(moments, new / "optimizer.safetensors")
            (new / "state.json").write_text(json.dumps({**record, "files": sorted(files_in(new))}), encoding="utf-8")
            target.parent.mkdir(exist_ok=True)
            new.rename(target)
        remove_states(run_folder, but=target)

    done_once(write)


def restore_state(learner: Learner, state: Path) -> Progress:
    """The optimiser and the counters. The model itself is loaded from `state` as from any checkpoint."""
    try:
        record = read_json(state / "state.json")
        moments = load_file(state / "optimizer.safetensors")
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(f"{state}: the training state is damaged ({error}); start again with --overwrite") from None
    if record["format_version"] > FORMAT_VERSION:
        raise InputError(f"{state} has format version {record['format_version']}; upgrade the package to resume it")
    optimizer = learner.optimizer.optimizer
    # Shards, made by a dummy step, which a parameter with no stored state never took.
    shards: Any = sharded.get_optimizer_state_dict(learner.model, optimizer)
    for moment in shards["state"].values():
        if "step" in moment:  # Muon counts none
            moment["step"].zero_()
    for key, whole in moments.items():
        name, _, kind = key.rpartition("/")
        part = shards["state"][name][kind]
        if whole.dim() == 2 and len(whole) < len(part):  # embeddings of checkpoint format 1, which lacked the pieces
            whole = pad(whole, (0, 0, 0, len(part) - len(whole)))
        if isinstance(part, DTensor):  # one tensor at a time, so that no GPU holds them all
            whole = distribute_tensor(whole, part.device_mesh, part.placements, src_data_rank=None)
        shards["state"][name][kind] = whole.clone()
    sharded.set_optimizer_state_dict(learner.model, optimizer, shards)
    if learner.accelerator.scaler and record["loss_scaler"]:
        learner.accelerator.scaler.load_state_dict(record["loss_scaler"])
    return Progress(**record["progress"])
