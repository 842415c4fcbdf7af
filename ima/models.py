"""What `--model` can name. Everything that differs between models is here, so that the loops never ask."""

import difflib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

from transformers import AutoConfig, PreTrainedConfig

from deduction.errors import InputError
from ima import recipes
from ima.checkpoints import load, loading
from ima.encoding import Targets
from ima.fc_model import build_fc_model
from ima.fc_targets import fc_targets
from ima.glove_models import build_glove_model
from ima.proof_targets import proof_targets
from ima.recipes import Recipe
from ima.table import QuestionTable
from modeling_ima import DMNModel, IMAFCModel, IMAModel, LSTMModel, MACModel

# From the training rows, the recipe, config fields and `--glove`, to a model and its tokenizer.
Builder = Callable[[QuestionTable, Recipe, Mapping[str, Any], str | None], tuple[Any, Any]]


@dataclass(frozen=True)
class Family:
    model_class: Any
    build: Builder
    recipes: Mapping[str, Recipe]
    config: Mapping[str, Any] = field(default_factory=dict)
    targets: Targets | None = None  # makes tensors of the model's `extra_columns`; see `ima.encoding`


def _recurrent(model_class: Any, **config: Any) -> Family:
    return Family(model_class, partial(build_glove_model, model_class), recipes.RECURRENT, config, proof_targets)


FAMILIES = {
    "ima-glove-ga": _recurrent(IMAModel, gate="sequential"),
    "ima-glove": _recurrent(IMAModel, gate="sigmoid_sum"),
    "imasm-glove": _recurrent(IMAModel, gate="softmax_sum"),
    "dmn-glove": _recurrent(DMNModel),
    "mac-glove": _recurrent(MACModel),
    "lstm-glove": _recurrent(LSTMModel),
    "ima-fc": Family(IMAFCModel, build_fc_model, recipes.FORWARD_CHAINING, targets=fc_targets),
}
HUB_NAMES = {"roberta-large": "FacebookAI/roberta-large"}

# The fields of a trained model that leave its weights' meaning alone.
_FREE_AFTER_TRAINING = ("num_iterations", "rival_readings", "proof_weight")


@dataclass(frozen=True)
class ModelChoice:
    """A `--model` value: a new model of ours, or a checkpoint to go on from."""

    family: Family | None
    checkpoint: str | None
    config: Any  # a default or saved config, to tell which fields exist

    def recipe(self, name: str) -> Recipe:
        known = self.family.recipes if self.family else recipes.PRETRAINED
        if name not in known:
            raise InputError(f"this model has no recipe {name!r}; use one of {', '.join(known)}")
        return known[name]

    def settings(self, recipe: Recipe, overrides: Mapping[str, Any]) -> dict[str, Any]:
        """Config fields from the recipe, the model's name and the user, in rising order of rank."""
        fixed = {*vars(PreTrainedConfig()), "format_version", "vocab_size", "embedding_source"}
        own_fields = [f.name for f in fields(self.config) if f.name not in fixed] if self.family else []
        for name, value in overrides.items():
            if name not in own_fields:
                known = f"it has {', '.join(own_fields)}" if self.family else "a transformer's are fixed"
                raise InputError(f"--set {name}: this model's config has no such field; {known}")
            if isinstance(getattr(self.config, name), int | float) and not isinstance(value, int | float):
                raise InputError(f"--set {name}={value}: this field takes a number, or true or false")
            if self.checkpoint and name not in _FREE_AFTER_TRAINING:
                raise InputError(f"--set {name}: {self.checkpoint} is already trained with its own; start a new model")
        if self.checkpoint or not self.family:
            return dict(overrides)
        own = {name: value for name, value in recipe.config.items() if hasattr(self.config, name)}
        return {**own, **self.family.config, **overrides}

    def learns_from_more(self, settings: Mapping[str, Any]) -> bool:
        """Whether the model will have `extra_columns`, which decides what is kept of the data."""
        if not self.family:
            return False
        config = type(self.config).from_dict({**self.config.to_dict(), **settings})
        return bool(self.family.model_class(config).extra_columns)

    def build(
        self, table: QuestionTable, recipe: Recipe, settings: Mapping[str, Any], glove: str | None
    ) -> tuple[Any, Any]:
        if self.checkpoint is None:
            assert self.family is not None
            return self.family.build(table, recipe, settings, glove)
        if glove is not None:
            raise InputError(f"--glove {glove}: {self.checkpoint} has its own embeddings; drop the flag")
        model, tokenizer = load(self.checkpoint, new_head=True)
        model.config.update(dict(settings))
        return model, tokenizer


def choose_model(name: str) -> ModelChoice:
    if family := FAMILIES.get(name):
        return ModelChoice(family, None, family.model_class.config_class())
    names = [*FAMILIES, *HUB_NAMES]
    close = difflib.get_close_matches(name.lower(), FAMILIES, n=1, cutoff=0.7)
    if close and "/" not in name and not os.path.exists(name):
        raise InputError(f"unknown model {name!r}; did you mean {close[0]}? The names are {', '.join(names)}")
    checkpoint = HUB_NAMES.get(name, os.path.expanduser(name))
    with loading(checkpoint):
        config = AutoConfig.from_pretrained(checkpoint, trust_remote_code=False)
    ours = (family for family in FAMILIES.values() if isinstance(config, family.model_class.config_class))
    return ModelChoice(next(ours, None), checkpoint, config)
