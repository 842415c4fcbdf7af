"""From the entries of `--models` and `--train` to the rows of a comparison, each with its cells."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from transformers import AutoConfig
from transformers.utils import cached_file

import deduction
import rulebook
from dataset_scripts.local_files import walk
from deduction.errors import InputError
from ima.answering.rule_book import PROVER, RULEBOOK, is_reader
from ima.data import data_splits, open_data, script_spec
from ima.data.folders import split_in_name
from ima.data.resolving import data_files
from ima.evaluation.answerers import is_language_model, model_files
from ima.evaluation.options import EvaluateOptions, ScoringOptions
from ima.evaluation.predictions import SavedPredictions, is_predictions_file
from ima.experiments.cell import Cell, short_hash
from ima.experiments.names import Entry, distinct, numbered, read_entry
from ima.experiments.options import CompareOptions
from ima.experiments.rows import Rows, files_digest, training_part, training_rows
from ima.experiments.study import Row
from ima.experiments.trainees import Trainee, find_embeddings
from ima.families.registry import FAMILIES, choose_model
from ima.families.supervision import check_settings
from ima.inference.checkpoints import loading, locate
from ima.support.options import flag
from ima.support.values import as_json
from ima.training.options import DefiningOptions, RunningOptions, TrainOptions
from ima.training.record import read_record

log = logging.getLogger(__name__)

SEED = "{seed}"

_OF_THE_ROWS = ("dataset", "split", "logic", "depths", "keep_trained")  # the same for all, so that answers pair
_OF_EVERY_MODEL = (*_OF_THE_ROWS, "limit", "perturb", "shuffle_rules", "seed")
_OF_CHECKPOINTS = (*_OF_EVERY_MODEL, "trust_remote_code", "batch_size", "mixed_precision")
_SCORING = [name for name in ScoringOptions.declared() if name != "dataset"]
_OWN_SCORING = [name for name in _SCORING if name not in _OF_THE_ROWS]
_TRAINING = [*DefiningOptions.declared(), *RunningOptions.declared()]
_OWN_TRAINING = [name for name in _TRAINING if name not in ("model", "dataset", "validation", "seed")]
# These change no answer, or only choose the rows, whose hash a score is kept under.
_NOT_IN_A_PROTOCOL = (
    *("split", "depths", "limit", "keep_trained", "batch_size", "trust_remote_code"),
    *("cache", "concurrency", "retries", "timeout"),
)


class Planner:
    """Refuses every mistake that it can see, before any model runs. The cells have no test sets yet."""

    def __init__(self, options: CompareOptions, folder: Path) -> None:
        self._options, self._folder, self._find_embeddings = options, folder, cache(find_embeddings)
        self._shared = {name: value for name, value in options.given().items() if name in _SCORING}
        self._used = set(_OF_CHECKPOINTS)
        self.inputs: list[Path] = []  # the files that no output may replace
        self.training_theories: set[int] = set()  # of the datasets that are split into training and test rows

        given = distinct(read_entry(value, _OWN_SCORING) for value in options.models or ())
        trained = distinct(read_entry(value, _OWN_TRAINING + _OWN_SCORING) for value in options.train or ())
        self._models, taken = [entry.model for entry in given + trained], {entry.label for entry in given}
        rows = [*map(self._given, given), *map(self._trained, trained)]
        labels = [e.label for e in given] + [f"{e.label} (trained)" if e.label in taken else e.label for e in trained]
        names = zip(rows, numbered(labels), numbered([row.short_name for row in rows]), strict=True)
        self.rows = [replace(row, label=label, short_name=short_name) for row, label, short_name in names]
        for name in sorted(self._shared.keys() - self._used):
            raise InputError(f"{flag(name)} applies to none of these models; drop it")
        if len(options.seeds) > 1 and all(len(row.cells) == 1 for row in rows):
            log.warning("No model here depends on --seeds, so each is scored once.")

    def _scored(self, cell: Cell, entry: Entry, names: Sequence[str], own: Mapping[str, Any]) -> Cell:
        """With the command's options of those `names`, and the entry's `own`."""
        self._used.update(names)
        keywords = {**{name: value for name, value in self._shared.items() if name in names}, **own}
        checked = EvaluateOptions.of({**keywords, "model": entry.model, "dataset": "rows"})
        if (most := self._options.limit) and not 0 < (checked.limit or 0) <= most:
            raise InputError(f"{entry.label} asks for more questions than --limit {most} leaves; lower its limit")
        if len(checked.num_iterations or ()) > 1:
            raise InputError(f"give each number of iterations an entry of its own: {entry.model},num_iterations=4")
        scoring = {key: value for key in keywords if (value := getattr(checked, key)) != getattr(EvaluateOptions, key)}
        deciding = {name: as_json(value) for name, value in scoring.items() if name not in _NOT_IN_A_PROTOCOL}
        if own.get("limit"):  # unlike the command's, it is not in the hash of the rows
            deciding["sample"] = [checked.limit, self._options.seed]
        if checked.endpoint and checked.cache:  # another cache is how a user says that the weights changed
            deciding["cache"] = checked.cache
        if (source := checked.shots_from) is not None:
            self.inputs += data_files(source)
            deciding["shots_from"] = training_rows(source, "train" if "train" in data_splits(source) else None).sha256
        return replace(cell, scoring=scoring, protocol=f"-{short_hash(deciding)}")

    def _given(self, entry: Entry) -> Row:
        cells: dict[int | None, Cell] = {}
        for seed in self._options.seeds:
            model = entry.model.replace(SEED, str(seed))
            kind, identity, names = self._identify(model, entry.options)
            folder = self._folder / "cells" / f"{kind}_{short_hash({kind: identity})}"
            cell = self._scored(Cell(str(folder), {kind: identity}, {}, given=model), entry, names, entry.options)
            if SEED in entry.model:
                cells[seed] = cell
            elif "seeds" in self._options.given() and "seed" not in entry.options and _is_drawn(cell.scoring):
                cells[seed] = self._scored(cell, entry, names, {**entry.options, "seed": seed})
            else:
                cells[None] = cell
                break
        place = Path(locate(model))
        short_name = entry.short_name(self._models, "ready" if place != Path(model).expanduser() else None)
        if not (record := kind == "checkpoint" and read_record(place)):
            return Row(entry.model, entry.label, short_name, cells)
        training = [Rows(data["name"], source=data["source"]) for data in record["data"]["train"]["datasets"]]
        return Row(entry.model, entry.label, short_name, cells, training, record["model"] not in FAMILIES)

    def _identify(self, model: str, own: Mapping[str, Any]) -> tuple[str, Any, Sequence[str]]:
        """What kind of model it is, what it is known by, and which of the command's options it takes."""
        if is_reader(model, PROVER) or is_reader(model, RULEBOOK):
            code = (file for package in (deduction, rulebook) for file in walk(Path(package.__path__[0])))
            return model, files_digest(file for file in code if file.suffix != ".pyc"), _OF_EVERY_MODEL
        self.inputs += (files := model_files(model))
        if is_predictions_file(model):
            saved, specs = SavedPredictions(model), self._options.dataset
            for data in (open_data(spec, self._options.split) for spec in specs if len(specs) > 1):
                saved.claim(data.name, data.problems())  # a cell sees only one dataset at a time
            return "predictions", files_digest(files), _OF_EVERY_MODEL
        chosen, path = {**self._shared, **own}, locate(model)
        trusted, prompting = chosen.get("trust_remote_code", False), [n for n in _SCORING if n != "num_iterations"]
        if chosen.get("endpoint") and ("endpoint" in own or not files or is_language_model(model, trusted)):
            return "endpoint", model, [name for name in prompting if name not in ("batch_size", "mixed_precision")]
        with loading(path):
            config = AutoConfig.from_pretrained(path, trust_remote_code=trusted)
            files = [
                file for file in (*files, *Path(path).glob("*.jinja")) if file.name not in ("README.md", "run.json")
            ]
            # A Hub id is known by its commit.
            identity = files_digest(files) if files else [model, Path(cached_file(path, "config.json")).parent.name]
        if is_language_model(model, trusted):
            return "language-model", identity, prompting
        return "checkpoint", identity, _classifier_options(config)

    def _trained(self, entry: Entry) -> Row:
        options = self._options
        own_scoring = {name: value for name, value in entry.options.items() if name not in _OWN_TRAINING}
        keywords = {"recipe": options.recipe or "quick", "max_steps": options.max_steps}
        keywords |= {name: value for name, value in entry.options.items() if name in _OWN_TRAINING}
        checked, trusted = TrainOptions.of(keywords), own_scoring.get("trust_remote_code", options.trust_remote_code)
        keywords = {name: getattr(checked, name) for name in sorted(keywords)}
        choice = choose_model(entry.model, trust_remote_code=trusted)
        recipe = choice.recipe(recipe_name := checked.recipe or "quick")
        check_settings(choice, recipe_name, recipe, dict(checked.set or ()))
        self.inputs += model_files(choice.checkpoint) if choice.checkpoint else []

        embeddings = None
        if choice.checkpoint is None and not choice.reads_forms:  # only the GloVe models fetch it unasked
            glove = keywords.pop("glove", None) or options.glove or (None if choice.spells_words else "none")
            embeddings = self._find_embeddings(glove, recipe.needs_glove)
            self.inputs += [Path(str(glove)).expanduser()] if glove else []
        trainee = Trainee(entry.model, recipe, embeddings, keywords, {"trust_remote_code": trusted})
        training = self._training or [training_rows(spec, "train") for spec in recipe.datasets]
        cells: dict[int | None, Cell] = {}
        for seed in options.seeds:
            cell = trainee.cell(self._folder / "cells", seed, training, self._validation, [])
            cells[seed] = self._scored(cell, entry, _classifier_options(choice.config), own_scoring)
        short_name = entry.short_name(self._models, "fine-tuned" if choice.checkpoint else "new")
        return Row(entry.model, entry.label, short_name, cells, training, choice.checkpoint is not None)

    @cached_property
    def _training(self) -> list[Rows]:
        """A user's data that is both trained and tested on, and has no splits for that, is divided."""
        tested = self._options.dataset
        undivided = [s for s in tested if len(data_splits(s)) < 2 and not (isinstance(s, str) and script_spec(s))]
        meant_for_training = [s for s in tested if "train" in data_splits(s) or (s in undivided and not _is_a_test(s))]
        training = []
        for spec in self._options.train_dataset or meant_for_training or undivided:
            if spec in undivided:
                rows, theories = training_part(open_data(spec), self._folder / "data")
                self.training_theories |= theories
            training.append(rows if spec in undivided else training_rows(spec, "train"))
        return training

    @cached_property
    def _validation(self) -> list[Rows]:
        return [training_rows(spec, "validation") for spec in self._options.validation or ()]


def _is_a_test(spec: Any) -> bool:
    data = open_data(spec)
    return split_in_name(data.split or data.name) in ("test", "validation")


def _is_drawn(scoring: Mapping[str, Any]) -> bool:
    """Whether the seed decides the answers. A server that is sent no temperature may sample."""
    temperature = dict(scoring.get("request", ())).get("temperature", scoring.get("temperature", 0))
    return bool(scoring.get("shots")) or temperature != 0


def _classifier_options(config: Any) -> Sequence[str]:
    return (*_OF_CHECKPOINTS, "num_iterations") if config.to_dict().get("num_iterations") else _OF_CHECKPOINTS
