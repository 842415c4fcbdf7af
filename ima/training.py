"""A training run, from its arguments to its checkpoint, card and table."""

import logging
import shutil
from argparse import Namespace
from dataclasses import asdict, fields, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import DistributedType, broadcast_object_list

from deduction.errors import InputError
from ima import run_folder
from ima.checkpoints import embedding_source, load
from ima.commands.train import RUNNING_OPTIONS, defining_arguments
from ima.devices import finish, start_accelerator
from ima.encoding import make_encoder, report_losses
from ima.files import write_json
from ima.learner import Learner
from ima.model_card import write_model_card
from ima.models import choose_model
from ima.prediction import predict_rows
from ima.recipes import Recipe
from ima.report import print_result, score
from ima.training_data import TrainingData, load_training_data
from ima.training_loop import run_steps, total_steps
from ima.training_state import STATE_FOLDER, Progress, latest_state, restore_state

log = logging.getLogger(__name__)


def train(args: Namespace) -> Path:
    """Run with the arguments of `ima train`, and return the folder that holds the best checkpoint."""
    folder = run_folder.choose_folder(args)
    earlier = run_folder.read_record(folder) if args.resume else None
    if earlier:
        run_folder.adopt_arguments(args, earlier, folder)
        run_folder.adopt_running_options(args, earlier)
        if earlier["finished"]:
            log.info("%s has already finished.", folder)
            return folder
    state = latest_state(folder) if earlier else None
    if args.resume and not state:
        log.warning("%s has no training state yet; starting from the first step.", folder)

    name, seed = args.model or "ima-glove-ga", args.seed or 0
    choice = choose_model(str(state) if state else name)
    if state and earlier:  # as recorded, since a later release may tune its recipes
        recipe, settings = _with_flags(Recipe(**earlier["recipe"]), args), {}
    else:
        recipe = _with_flags(choice.recipe(args.recipe or "quick"), args)
        settings = choice.settings(recipe, dict(args.set or []))
    learns_from_more = choice.learns_from_more(settings)
    if learns_from_more and recipe.shuffle_sentences:
        raise InputError("this model's extra targets refer to the sentences in order; add --no-shuffle-sentences")
    if args.tensorboard and not find_spec("tensorboard"):
        raise InputError("--tensorboard needs the tensorboard package; install this project's `tensorboard` extra")
    tracking = {"log_with": "tensorboard", "project_dir": str(folder)} if args.tensorboard else {}
    accelerator = start_accelerator(args.mixed_precision, learns_from_more, **tracking)
    if choice.family and accelerator.distributed_type == DistributedType.FSDP:
        raise InputError(f"FSDP is for transformers, and {name} is too small to shard; use configs/multi_gpu.yaml")

    data = load_training_data(recipe.datasets, args.validation, args.depths, keep_problems=learns_from_more)
    description = data.describe()
    if state and earlier and _hashes(description) != _hashes(earlier["data"]):
        raise InputError(f"the data has changed since {folder} was started; restore it, or start a new run")

    with accelerator.main_process_first():  # one download, which the others find in the cache
        torch.manual_seed(seed)
        model, tokenizer = choice.build(data.train, recipe, settings, None if state else args.glove)
    if args.gradient_checkpointing:
        _checkpoint_gradients(model, name)
    model.to(accelerator.device)
    targets = choice.family.targets if choice.family and learns_from_more else None
    encoder = make_encoder(model, tokenizer, data.train, targets)
    validation = make_encoder(model, tokenizer, data.validation)
    learner = Learner(accelerator, model, encoder, recipe, seed, args.gradient_accumulation or 1)
    progress = restore_state(learner, state) if state else Progress()

    record = {
        "format_version": run_folder.FORMAT_VERSION,
        "finished": False,
        "arguments": defining_arguments(args),
        "options": {option: getattr(args, option) for option in RUNNING_OPTIONS},
        "model": name,
        "embeddings": embedding_source(model),
        "parameters": sum(parameter.numel() for parameter in model.parameters()),
        "recipe": asdict(recipe),
        "steps": total_steps(recipe, len(data.train)),
        "data": description,
        "processes": accelerator.num_processes,
        "device": accelerator.device.type,
        "mixed_precision": accelerator.mixed_precision,
        "versions": run_folder.versions(),
    }
    if accelerator.is_main_process:
        folder = run_folder.claim(folder, args)
        if not state:
            run_folder.forget_earlier_run(folder)
        write_json(folder / run_folder.RECORD, record)
    folder = Path(broadcast_object_list([str(folder)])[0])
    accelerator.project_configuration.logging_dir = str(folder)
    accelerator.init_trackers("tensorboard")
    log.info(
        f"Training {name} ({record['parameters']:,} parameters; embeddings: {record['embeddings']}) on "
        f"{len(data.train):,} questions, steps {progress.step + 1} to {record['steps']}, "
        f"{accelerator.num_processes} x {accelerator.device.type}, into {folder}"
    )

    run_steps(learner, tokenizer, validation, progress, folder, args.save_every)

    encoder.join(accelerator)
    report_losses(encoder.counts(), "training data, since resuming" if state else "training data")
    device, is_main = accelerator.device, accelerator.is_main_process
    finish(accelerator)
    if is_main:
        del learner, model
        accelerator.free_memory()
        _conclude(folder, data, {**record, "progress": asdict(progress), "counts": encoder.counts()}, device)
    return folder


def _with_flags(recipe: Recipe, args: Namespace) -> Recipe:
    given = {f.name: getattr(args, f.name) for f in fields(recipe) if getattr(args, f.name, None) is not None}
    if args.epochs and not args.max_steps:
        given["max_steps"] = None
    return replace(recipe, **given, datasets=tuple(args.dataset or recipe.datasets))


def _hashes(description: dict[str, Any]) -> dict[str, str]:
    return {part: own["sha256"] for part, own in description.items()}


def _checkpoint_gradients(model: Any, name: str) -> None:
    if not model.supports_gradient_checkpointing:
        raise InputError(f"{name} has no gradient checkpointing; use --gradient-accumulation to save memory")
    # Renamed between the versions of transformers that we support.
    (getattr(model, "activation_checkpointing_enable", None) or model.gradient_checkpointing_enable)()


def _conclude(folder: Path, data: TrainingData, record: dict[str, Any], device: torch.device) -> None:
    """Score the checkpoint as a user will load it, and write its card."""
    model, tokenizer = load(folder)
    encoder = make_encoder(model.to(device), tokenizer, data.validation)
    result = score(encoder, predict_rows(model, encoder), data.validation_name, data.validation_source, "validation")
    record = {**record, "finished": True, "results": [result]}
    write_model_card(folder, record)
    write_json(folder / run_folder.RECORD, record)
    shutil.rmtree(folder / STATE_FOLDER, ignore_errors=True)
    log.info("The best checkpoint, from step %d, is in %s", record["progress"]["best_step"], folder)
    print_result(result, record["embeddings"])
