"""From the entries of `--models` and `--train` to the rows of a comparison, each with its cells."""

import logging
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from transformers import AutoConfig
from transformers.utils import cached_file

from deduction.errors import InputError
from deduction.problem import Problem
from ima.answering.rule_book import PROVER, RULEBOOK, is_reader
from ima.data import data_splits, open_data
from ima.data.resolving import data_files
from ima.evaluation.answerers import is_language_model, model_files
from ima.evaluation.options import EvaluateOptions, ScoringOptions
from ima.evaluation.predictions import SavedPredictions, is_predictions_file
from ima.evaluation.selection import chosen_rows
from ima.experiments.cell import Cell, given_cell, plan_cell, scored_with
from ima.experiments.contestants import Contestant, files_digest, find_embeddings, recipe_identity, start_identity
from ima.experiments.options import CompareOptions
from ima.experiments.results import Row
from ima.experiments.rows import Rows, training_rows
from ima.families.registry import choose_model
from ima.families.supervision import check_settings
from ima.inference.checkpoints import loading, locate
from ima.support import values
from ima.support.options import flag, refuse_unknown
from ima.training.options import DefiningOptions, RunningOptions, TrainOptions

log = logging.getLogger(__name__)

SEED = "{seed}"

_OF_THE_ROWS = ("dataset", "split", "logic", "depths")  # the same for all, or answers could not be paired
_OF_EVERY_MODEL = (*_OF_THE_ROWS, "limit", "perturb", "shuffle_rules", "seed")
_OF_CHECKPOINTS = (*_OF_EVERY_MODEL, "trust_remote_code", "batch_size", "mixed_precision")
_SCORING = [name for name in ScoringOptions.declared() if name != "dataset"]
_OWN_SCORING = [name for name in _SCORING if name not in _OF_THE_ROWS]
_OWN_TRAINING = [
    name
    for name in (*DefiningOptions.declared(), *RunningOptions.declared())
    if name not in ("model", "dataset", "validation", "seed")
]


class Entry(NamedTuple):
    model: str
    label: str
    options: dict[str, Any]  # its own, which win over the command's


def read_entry(value: str | Mapping[str, Any], known: Sequence[str]) -> Entry:
    """MODEL,OPTION=VALUE,... or a mapping with `model`. The option `name` is what the table calls it."""
    if isinstance(value, Mapping):
        own = dict(value)
        if not isinstance(model := values.path_or_object(own.pop("model", None)), str):
            raise InputError(f"{value!r:.80} has no model; give its name or path under the key 'model'")
    else:
        model, *parts = [value] if os.path.exists(value) else re.split(r",(?=[a-z_-]+=)", value)
        own = {}
        for part in parts:
            written, setting = part.split("=", 1) if part.startswith("name=") else values.setting(part)  # 1.10 is text
            name = written.replace("-", "_")
            is_several = name in ("set", "request", "perturb")
            own[name] = [*own.get(name, []), setting] if is_several else setting
    if not model.strip():
        raise InputError("a model's name is empty; give a name, a path or a Hub id")
    refuse_unknown(own, ["name", *known])
    name = "" if (given := own.pop("name", None)) is None else str(given).strip()
    shown = ", ".join(f"{key}={values.as_text(setting)}" for key, setting in own.items())
    return Entry(model, name or (f"{model} ({shown})" if own else model), own)


class Planner:
    """Refuses every mistake that it can see, before any model runs."""

    def __init__(self, options: CompareOptions, tests: Sequence[Rows], folder: Path) -> None:
        self._options, self._tests, self._folder = options, tests, folder
        self._shared = {name: value for name, value in options.given().items() if name in _SCORING}
        self._used = set(_OF_CHECKPOINTS)
        self._embeddings: dict[str | None, Any] = {}
        self.inputs: list[Path] = []  # the files that no output may replace

    def rows(self) -> list[Row]:
        given = _distinct(read_entry(value, _OWN_SCORING) for value in self._options.models or ())
        trained = _distinct(read_entry(value, [*_OWN_TRAINING, *_OWN_SCORING]) for value in self._options.train or ())
        taken = {entry.label for entry in given}
        trained = [one._replace(label=f"{one.label} (trained)") if one.label in taken else one for one in trained]
        rows = [*map(self._given, given), *map(self._trained, _distinct(trained))]
        for name in sorted(self._shared.keys() - self._used):
            raise InputError(f"{flag(name)} applies to none of these models; drop it")
        if len(self._options.seeds) > 1 and all(len(row.cells) == 1 for row in rows):
            log.warning("No model here depends on --seeds, so each is scored once.")
        return rows

    def _scoring(self, entry: Entry, names: Sequence[str], own: Mapping[str, Any]) -> dict[str, Any]:
        """The command's options of those `names`, and the entry's own, checked."""
        self._used.update(names)
        keywords = {**{name: value for name, value in self._shared.items() if name in names}, **own}
        checked = EvaluateOptions.of({**keywords, "model": entry.model, "dataset": "rows"})
        self.inputs += data_files(checked.shots_from)
        if (most := self._options.limit) and not 0 < (checked.limit or 0) <= most:
            raise InputError(f"{entry.label} asks for more questions than --limit {most} leaves; lower its limit")
        if len(checked.num_iterations or ()) > 1:
            raise InputError(
                f"give each number of iterations an entry of its own, as in {entry.model},num_iterations=4"
            )
        return {name: value for name in keywords if (value := getattr(checked, name)) != getattr(EvaluateOptions, name)}

    def _given(self, entry: Entry) -> Row:
        cells: dict[int | None, Cell] = {}
        for seed in self._options.seeds:
            model = entry.model.replace(SEED, str(seed))
            kind, identity, names = self._know(model, entry.options)
            scoring = self._scoring(entry, names, entry.options)
            varies = SEED in entry.model
            if not varies and "seeds" in self._options.given() and "seed" not in entry.options and _is_drawn(scoring):
                varies, scoring = True, self._scoring(entry, names, {**entry.options, "seed": seed})
                if "limit" in scoring and seed != self._options.seed:
                    scoring["sample_seed"] = self._options.seed
            cell = given_cell(self._folder, kind, identity, model, self._tests)
            cells[seed if varies else None] = scored_with(cell, scoring, entry.options.get("limit"))
            if not varies:
                break
        return Row(Contestant(entry.model, None, {}, {}, {}, [], entry.label), "", None, [], [], cells)

    def _know(self, model: str, own: Mapping[str, Any]) -> tuple[str, Any, Sequence[str]]:
        """What kind of model it is, what it is known by, and which of the command's options it takes."""
        if is_reader(model, PROVER) or is_reader(model, RULEBOOK):
            return model, None, _OF_EVERY_MODEL
        self.inputs += (files := model_files(model))
        if is_predictions_file(model):
            saved = SavedPredictions(model)
            for data, problems in self._asked:
                saved.claim(data, problems)
            return "predictions", files_digest(files), _OF_EVERY_MODEL
        chosen, path = {**self._shared, **own}, locate(model)
        trusted, is_here = chosen.get("trust_remote_code", False), Path(path, "config.json").is_file()
        prompting = [name for name in _SCORING if name != "num_iterations"]
        if chosen.get("endpoint") and ("endpoint" in own or not is_here or is_language_model(model, trusted)):
            return "endpoint", model, [name for name in prompting if name not in ("batch_size", "mixed_precision")]
        with loading(path):
            config = AutoConfig.from_pretrained(path, trust_remote_code=trusted)
            if is_here:
                files = [file for file in files if file.name not in ("README.md", "run.json")]
                identity: Any = files_digest([*files, *Path(path).glob("*.jinja")])
            else:
                identity = [model, Path(cached_file(path, "config.json")).parent.name]  # its commit
        if is_language_model(model, trusted):
            return "language-model", identity, prompting
        return "checkpoint", identity, _classifier_options(config)

    def _trained(self, entry: Entry) -> Row:
        options = self._options
        own_training = {name: value for name, value in entry.options.items() if name in _OWN_TRAINING}
        own_scoring = {name: value for name, value in entry.options.items() if name not in _OWN_TRAINING}
        trusted = own_scoring.get("trust_remote_code", options.trust_remote_code)
        keywords = {"recipe": options.recipe or "quick", "max_steps": options.max_steps, **own_training}
        checked = TrainOptions.of(keywords)
        keywords = {name: value for name in sorted(keywords) if (value := getattr(checked, name)) is not None}
        choice = choose_model(entry.model, trust_remote_code=trusted)
        recipe = choice.recipe(keywords["recipe"])
        check_settings(choice, keywords["recipe"], recipe, dict(checked.set or ()))
        self.inputs += model_files(choice.checkpoint) if choice.checkpoint else []

        locations = {"model": entry.model, "proofs": checked.proofs, "trust_remote_code": trusted}
        identity = {"model": start_identity(entry.model), "recipe": recipe_identity(recipe)}
        if choice.checkpoint is None and not choice.reads_forms:
            # Only the GloVe models fetch it unasked.
            glove = keywords.pop("glove", options.glove) or (None if choice.spells_words else "none")
            if glove not in self._embeddings or (recipe.needs_glove and not self._embeddings[glove].sha256):
                self._embeddings[glove] = find_embeddings(glove, recipe.needs_glove)
                self.inputs += [Path(glove).expanduser()] if glove else []
            locations["glove"], identity["glove"] = self._embeddings[glove].flag, self._embeddings[glove].sha256
        contestant = Contestant(entry.model, None, locations, keywords, identity, [], entry.label)

        training = self._training or [training_rows(spec, "train") for spec in recipe.datasets]
        scoring = self._scoring(entry, _classifier_options(choice.config), own_scoring)
        cells = {
            seed: scored_with(
                plan_cell(self._folder, contestant, training, self._validation, self._tests, seed),
                scoring,
                entry.options.get("limit"),
            )
            for seed in options.seeds
        }
        return Row(contestant, "", None, training, [], {**cells})

    @cached_property
    def _asked(self) -> list[tuple[str, list[Problem]]]:
        """Of several datasets, which the cells see only one at a time."""
        datasets = [open_data(rows.spec, self._options.split) for rows in self._tests] if self._tests[1:] else []
        return [(data.name, chosen_rows(data, self._options).problems) for data in datasets]

    @cached_property
    def _training(self) -> list[Rows]:
        own = (spec for spec in self._options.dataset if "train" in data_splits(spec))
        training = [training_rows(spec, "train") for spec in self._options.train_dataset or own]
        for rows in (rows for rows in training if rows.sha256 in (test.sha256 for test in self._tests)):
            log.warning("warning: %s is both trained on and scored, so its score is no test.", rows.name)
        return training

    @cached_property
    def _validation(self) -> list[Rows]:
        return [training_rows(spec, "validation") for spec in self._options.validation or ()]


def _is_drawn(scoring: Mapping[str, Any]) -> bool:
    """Whether the seed decides the answers. A server that is sent no temperature may sample."""
    temperature = dict(scoring.get("request", ())).get("temperature", scoring.get("temperature", 0))
    return bool(scoring.get("shots")) or temperature != 0


def _classifier_options(config: Any) -> Sequence[str]:
    return (*_OF_CHECKPOINTS, "num_iterations") if getattr(config, "num_iterations", None) else _OF_CHECKPOINTS


def _distinct(entries: Iterator[Entry] | list[Entry]) -> list[Entry]:
    by_label: dict[str, Entry] = {}
    for entry in entries:
        if by_label.setdefault(entry.label, entry) != entry:
            raise InputError(f"two models are called {entry.label}; give each a name of its own")
    return list(by_label.values())
