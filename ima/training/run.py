"""A training run, from its options to its checkpoint, card and table."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import asdict, dataclass, fields, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import DistributedType

from deduction.errors import InputError
from ima.audit.duplicates import theory_hash
from ima.data.resolving import Data, data_files, data_splits, open_data
from ima.evaluation.report import result_text
from ima.evaluation.scoring import Scorer
from ima.evaluation.selection import trained_theories
from ima.evaluation.training_data import TrainingData, load_training_data
from ima.families.glove import archive_and_member
from ima.families.recipes import Recipe
from ima.families.registry import FAMILIES, ModelChoice, choose_model
from ima.families.supervision import check_settings, supervised_recipe, supervision, wants_proofs
from ima.inference.checkpoints import checkpoint_paths, embedding_source, load, loading
from ima.inference.devices import done_once, start_accelerator, wait_patiently
from ima.inference.documents import laid_out, naming_the_row
from ima.inference.encoding import make_encoder, report_losses
from ima.inference.prediction import predict_rows
from ima.support.errors import as_input_errors
from ima.support.values import as_json
from ima.training.folder import RunFolder, claim
from ima.training.learner import Learner
from ima.training.loop import run_steps, total_steps
from ima.training.options import DefiningOptions, RunningOptions, TrainOptions
from ima.training.record import FORMAT_VERSION, read_record, resumed_options, versions
from ima.training.state import Progress, latest_state, restore_state

log = logging.getLogger(__name__)


@dataclass(repr=False)
class Run:
    """A finished run. It serves as the path of its folder, which holds the best checkpoint."""

    folder: Path
    record: dict[str, Any]
    upload: str | None = None  # the URL, or the files of a dry run

    def to_dict(self) -> dict[str, Any]:
        """What run.json holds."""
        return deepcopy(self.record)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        tables = [result_text(result, self.record["embeddings"]) for result in self.record.get("results", [])]
        learned = self.record.get("supervision") and f"It learned from {self.record['supervision']}."
        return "\n\n".join(filter(None, [*tables, learned, self.upload]))


@as_input_errors()
def run_training(options: TrainOptions) -> Run:
    start_accelerator(options.mixed_precision)  # so that the first process can decide for all
    with ExitStack() as stack:
        folder = done_once(lambda: stack.enter_context(claim(options, _inputs(options))))
        earlier = done_once(lambda: read_record(folder.work) if options.resume else None)
        if earlier:
            options = resumed_options(options, earlier, folder.path)
        if earlier and earlier["finished"]:
            log.info("%s has already finished.", folder.path)
            done_once(folder.settle)
            _fill_loaded_model(options, folder.path)
            return Run(folder.path, earlier)
        record = _train(options, folder, earlier)
        if options.has_loaded_model:
            options.model.name_or_path = str(folder.path.absolute())  # where `evaluate` finds its theories
        return Run(folder.path, record)


def _train(options: TrainOptions, folder: RunFolder, earlier: dict[str, Any] | None) -> dict[str, Any]:
    state = latest_state(folder.work) if earlier else None
    if options.resume and not state:
        log.warning("%s has no training state yet; starting from the first step.", folder.path)
    if options.tensorboard and not find_spec("tensorboard"):
        raise InputError("--tensorboard needs the tensorboard package; install this project's `tensorboard` extra")
    name, seed = options.model_name, options.seed or 0
    start = options.model if options.has_loaded_model else str(state or name)
    choice = choose_model(start, options.tokenizer, options.trust_remote_code)
    if state:
        _fill_loaded_model(options, state)

    tracking = {"log_with": "tensorboard", "project_dir": str(folder.work)} if options.tensorboard else {}
    accelerator = start_accelerator(options.mixed_precision, choice.reads_forms, **tracking)
    is_sharded = accelerator.distributed_type == DistributedType.FSDP
    if choice.family and is_sharded:
        raise InputError(f"FSDP is for transformers, and {name} is too small to shard; use configs/multi_gpu.yaml")
    if options.optimizer == "muon" and is_sharded:
        raise InputError("--optimizer muon needs whole matrices, and FSDP shards them; use configs/multi_gpu.yaml")

    layout = earlier.get("layout", False) if state and earlier else True  # a run ends as it began
    data, described, recipe = done_once(lambda: _data_and_recipe(options, choice, earlier, layout))
    if state and earlier and any(rows["sha256"] != earlier["data"][part]["sha256"] for part, rows in described.items()):
        raise InputError(f"the data has changed since {folder.path} was started; restore it, or start a new run")
    settings = {} if state else choice.settings(recipe, dict(options.set or []))

    def build() -> tuple[Any, Any]:
        torch.manual_seed(seed)
        return choice.build(data.train, recipe, settings, None if state else options.glove, data.label_count)

    # A new model is built once, so that all have GloVe or none does. The Hub's own lock guards a checkpoint's download.
    model, tokenizer = build() if choice.checkpoint else done_once(build)
    if options.gradient_checkpointing:
        _checkpoint_gradients(model, name)
    targets = choice.family.targets_for(model) if choice.family else None
    if targets and recipe.shuffle_sentences:
        raise InputError("this model's extra targets refer to the sentences in order; add --no-shuffle-sentences")
    with naming_the_row(_datasets(options)):
        encoder = make_encoder(model.to(accelerator.device), tokenizer, data.train, targets, layout)
        validation = make_encoder(model, tokenizer, data.validation, layout=layout)
    wait_patiently()
    learner = Learner(accelerator, model, encoder, recipe, seed, options.gradient_accumulation or 1)
    progress = restore_state(learner, state) if state else Progress()

    record = {
        "format_version": FORMAT_VERSION,
        "finished": False,
        "arguments": options.recorded(DefiningOptions),
        "options": options.recorded(RunningOptions),
        "model": name,
        "embeddings": embedding_source(model.config),
        "supervision": supervision(model, data.train),
        "parameters": sum(parameter.numel() for parameter in model.parameters()),
        "recipe": asdict(recipe),
        "steps": total_steps(recipe, len(data.train)),
        "data": described,
        "layout": layout,
        "processes": accelerator.num_processes,
        "device": accelerator.device.type,
        "mixed_precision": accelerator.mixed_precision,
        "versions": versions(),
    }
    is_new = not (choice.checkpoint or options.has_loaded_model)
    inherited = () if is_new else trained_theories(str(folder.work) if state else start) or ()
    done_once(lambda: folder.begin(record, {*inherited, *map(theory_hash, data.train.contexts)}))
    log.info(
        f"Training {name} ({record['parameters']:,} parameters; embeddings: {record['embeddings']}) on "
        f"{len(data.train):,} questions with {record['supervision']}, steps {progress.step + 1} to {record['steps']}, "
        f"{accelerator.num_processes} x {accelerator.device.type}, into {folder.path}"
    )

    with ExitStack() as stack:
        if accelerator.is_main_process:
            stack.enter_context(folder.noting_events())
        accelerator.init_trackers("tensorboard")
        for tracker in accelerator.trackers:
            stack.callback(tracker.finish)
        stack.callback(lambda model: accelerator.unwrap_model(model, keep_fp32_wrapper=False).eval(), learner.model)
        try:
            run_steps(learner, tokenizer, validation, progress, folder.work, options.save_every)
        except (KeyboardInterrupt, SystemExit):
            log.warning("Go on with --resume --output-dir %s", folder.path)
            raise

    encoder.join(accelerator)
    report_losses(encoder.counts(), "training data, since resuming" if state else "training data")
    wait_patiently()
    del learner, model
    accelerator.free_memory()
    if options.has_loaded_model and not is_sharded:
        best = _fill_loaded_model(options, folder.work), tokenizer
    else:
        best = load(folder.work, trust_remote_code=options.trust_remote_code)
    record.update(progress=asdict(progress), counts=encoder.counts())
    return _conclude(accelerator, *best, data, folder, record)


def _inputs(options: TrainOptions) -> list[Path]:
    """What `--overwrite` must not replace."""
    if not options.overwrite:
        return []
    glove = [Path(archive_and_member(options.glove)[0]).expanduser()] if options.glove else []
    checkpoint = [] if options.model_name in FAMILIES else checkpoint_paths(options.model)
    return [*data_files(*options.dataset or (), *options.validation or ()), *glove, *checkpoint]


def _datasets(options: TrainOptions) -> Iterator[Data]:
    for spec in (*(options.dataset or ()), *(options.validation or ())):
        yield from (open_data(spec, split) for split in data_splits(spec) or [None])


def _data_and_recipe(
    options: TrainOptions, choice: ModelChoice, earlier: Any, layout: bool
) -> tuple[TrainingData, dict[str, Any], Recipe]:
    name, settings = options.recipe or "quick", dict(options.set or [])
    # A resumed run's is as recorded, since a later release may tune its recipes.
    recipe = Recipe(**earlier["recipe"]) if earlier else choice.recipe(name)
    if not earlier:
        check_settings(choice, name, recipe, settings)
    if options.substitution and not choice.spells_words:
        raise InputError("--substitution is for the GloVe models, and no other; drop the flag")
    if options.first_stage_share and not choice.has_first_stage:
        raise InputError("--first-stage-share is for IMA-WM, and no other; drop the flag")
    proofs = not earlier and wants_proofs(choice, name, options.proofs, settings, options.shuffle_sentences)
    datasets = options.dataset or recipe.datasets
    parts_twins = not layout  # as a run of the first release did
    data = load_training_data(datasets, options.validation, options.depths, choice.reads_forms, parts_twins)
    described = data.describe()  # of the raw text
    if layout:
        with naming_the_row(_datasets(options)):
            data = replace(data, train=laid_out(data.train, for_targets=True), validation=laid_out(data.validation))
    if not earlier:
        recipe = supervised_recipe(choice, name, proofs, settings, data.train, options.substitution != 0)
    given = {field.name: value for field in fields(recipe) if (value := getattr(options, field.name, None)) is not None}
    if options.epochs and not options.max_steps:
        given["max_steps"] = None
    return data, described, replace(recipe, **given, datasets=tuple(as_json(options.dataset or recipe.datasets)))


def _fill_loaded_model(options: TrainOptions, checkpoint: Path) -> Any:
    """A model that the caller passed in takes the checkpoint's weights."""
    if options.has_loaded_model:
        with loading(str(checkpoint)):
            options.model.load_state_dict(type(options.model).from_pretrained(checkpoint).state_dict())
    return options.model


def _checkpoint_gradients(model: Any, name: str) -> None:
    if not model.supports_gradient_checkpointing:
        raise InputError(f"{name} has no gradient checkpointing; use --gradient-accumulation to save memory")
    # Renamed between the versions of transformers that we support.
    (getattr(model, "activation_checkpointing_enable", None) or model.gradient_checkpointing_enable)()


def _conclude(accelerator: Any, model: Any, tokenizer: Any, data: TrainingData, folder: RunFolder, record: Any) -> Any:
    """Score the checkpoint as a user will load it, and write its card. Returns the finished record."""
    encoder = make_encoder(model.to(accelerator.device), tokenizer, data.validation, layout=record["layout"])
    probabilities = predict_rows(model, encoder, accelerator=accelerator)
    encoder.join(accelerator)

    def finish() -> Any:
        report_losses(counts := encoder.counts(), data.validation_name)
        score = Scorer(data.validation, logic=data.logic)
        result = score(probabilities, data.validation_name, data.validation_source, "validation")
        folder.finish({**record, "finished": True, "results": [{**result, **counts}]})
        log.info("The best checkpoint, from step %d, is in %s", record["progress"]["best_step"], folder.path)
        return read_record(folder.path)

    return done_once(finish)
