"""What `--model` can name. Everything that differs between models is here, so that the loops never ask."""

import difflib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any

from transformers import AutoConfig, PreTrainedConfig

from deduction.errors import InputError
from ima.data.table import QuestionTable
from ima.families import recipes
from ima.families.fc_model import build_fc_model
from ima.families.fc_targets import fc_targets
from ima.families.glove_models import build_glove_model, build_wm_model
from ima.families.proof_targets import proof_targets
from ima.families.recipes import Recipe
from ima.families.search_targets import search_targets
from ima.inference.checkpoints import embedding_source, load, loading
from ima.inference.classifier import model_and_tokenizer
from ima.inference.encoding import Targets
from modeling_ima import DMNModel, IMAFCModel, IMAModel, IMAWMModel, LSTMModel, MACModel

# From the training rows, the recipe, config fields and `--glove`, to a model and its tokenizer.
Builder = Callable[[QuestionTable, Recipe, Mapping[str, Any], str | None], tuple[Any, Any]]


@dataclass(frozen=True)
class Family:
    model_class: Any
    build: Builder
    recipes: Mapping[str, Recipe]
    config: Mapping[str, Any] = field(default_factory=dict)
    targets: Targets | None = None  # makes tensors of the model's `extra_columns`; see `ima.inference.encoding`
    reads_forms: bool = False  # from the data, whose problems are then kept whole
    spells_words: bool = False  # so that others can be substituted for them
    takes_proofs: bool = False  # or a search in their place

    def targets_for(self, model: Any) -> Targets | None:
        return search_targets if "search" in model.extra_columns else self.targets if model.extra_columns else None


def _recurrent(model_class: Any, known: Mapping[str, Recipe] = recipes.RECURRENT, **config: Any) -> Family:
    build, is_ima = partial(build_glove_model, model_class), model_class is IMAModel
    return Family(model_class, build, known, config, proof_targets, spells_words=True, takes_proofs=is_ima)


FAMILIES = {
    "ima-glove-ga": _recurrent(IMAModel, {**recipes.RECURRENT, "ready": recipes.READY}, gate="sequential"),
    "ima-glove": _recurrent(IMAModel, gate="sigmoid_sum"),
    "imasm-glove": _recurrent(IMAModel, gate="softmax_sum"),
    "dmn-glove": _recurrent(DMNModel),
    "mac-glove": _recurrent(MACModel),
    "lstm-glove": _recurrent(LSTMModel),
    "ima-wm": Family(IMAWMModel, build_wm_model, recipes.WORD_MEMORY),
    "ima-fc": Family(IMAFCModel, build_fc_model, recipes.FORWARD_CHAINING, targets=fc_targets, reads_forms=True),
}
HUB_NAMES = {"roberta-large": "FacebookAI/roberta-large"}

# The fields of a trained model that leave its weights' meaning alone.
_FREE_AFTER_TRAINING = (
    *("num_iterations", "rival_readings", "proof_weight", "search_weight", "implementation"),
    *("taught_iterations", "free_iterations", "parsimony", "halting_logit"),
)


@dataclass(frozen=True)
class ModelChoice:
    """A `--model` value: a new model of ours, or a checkpoint or a loaded model to go on from."""

    family: Family | None
    checkpoint: str | None
    config: Any  # a default or saved config, to tell which fields exist
    loaded: tuple[Any, Any] | None = None  # then `checkpoint` is only its name
    trust_remote_code: bool = False

    @property
    def takes_proofs(self) -> bool:
        return self.family is not None and self.family.takes_proofs

    @property
    def spells_words(self) -> bool:
        return self.family is not None and self.family.spells_words

    @property
    def has_first_stage(self) -> bool:
        return self.family is not None and self.family.recipes["quick"].first_stage_share > 0

    @property
    def reads_forms(self) -> bool:
        return self.family is not None and self.family.reads_forms

    def recipe(self, name: str, proofs: bool = False) -> Recipe:
        known = self.family.recipes if self.family else recipes.PRETRAINED
        if name not in known:
            raise InputError(f"this model has no recipe {name!r}; use one of {', '.join(known)}")
        recipe = recipes.WITH_PROOFS.get(name, known[name]) if proofs else known[name]
        return replace(recipe, first_stage_share=0.0) if self.checkpoint else recipe  # it has learned to bind

    def settings(self, recipe: Recipe, overrides: Mapping[str, Any]) -> dict[str, Any]:
        """Config fields from the recipe, the model's name and the user, in rising order of rank."""
        settable = self._fields() if self.family else self._dropouts()
        for name, value in overrides.items():
            if name not in settable:
                known = f"it has {', '.join(settable) or 'none'}"
                raise InputError(f"--set {name}: this model's config has no such field that can be set; {known}")
            if not self.family and not (isinstance(value, int | float) and 0 <= value < 1):
                raise InputError(f"--set {name}={value}: a dropout rate is at least 0 and less than 1")
            if isinstance(getattr(self.config, name), int | float) and not isinstance(value, int | float):
                raise InputError(f"--set {name}={value}: this field takes a number, or true or false")
            if self.family and self.checkpoint and name not in _FREE_AFTER_TRAINING:
                raise InputError(f"--set {name}: {self.checkpoint} is already trained with its own; start a new model")
        if not self.family:
            return dict(overrides)
        saved, defaults = self.config.to_dict(), {**recipe.config, **self.family.config}
        if self.checkpoint:
            defaults = {name: defaults[name] for name in defaults.keys() & {"proof_weight", "search_weight"}}
            if saved.get("halting_logit"):  # it was chosen for the weights as they were
                defaults["halting_logit"] = 0.0
        settings = {name: value for name, value in {**defaults, **overrides}.items() if name in settable}
        type(self.config).from_dict({**saved, **settings}).check()
        return settings

    def _fields(self) -> list[str]:
        fixed = {*vars(PreTrainedConfig()), "format_version", "vocab_size", "first_piece", "embedding_source"}
        return [field.name for field in fields(self.config) if field.name not in fixed]

    def _dropouts(self) -> list[str]:
        """All that can change in a transformer, and only before its layers are built."""
        rates = (name for name, value in self.config.to_dict().items() if isinstance(value, int | float))
        return [] if self.loaded else [name for name in rates if "dropout" in name or name.endswith("pdrop")]

    def build(
        self, table: QuestionTable, recipe: Recipe, settings: Mapping[str, Any], glove: str | None, labels: int = 2
    ) -> tuple[Any, Any]:
        if labels == 3 and self.reads_forms:
            remedy = "train another --model, or score `rulebook` on it"
            raise InputError(f"IMA-FC has two labels, and this data has three; {remedy}")
        if self.family and self.checkpoint is None:
            return self.family.build(table, recipe, {**settings, "num_labels": labels}, glove)
        if glove is not None and (glove.lower() != "none" or embedding_source(self.config).startswith("GloVe")):
            raise InputError(f"--glove {glove}: {self.checkpoint} has its own embeddings; drop the flag")
        model, tokenizer = self.loaded or load(str(self.checkpoint), True, self.trust_remote_code, labels, settings)
        if model.config.num_labels < labels:
            remedy = "pass its path, or load it with num_labels=3"
            raise InputError(f"{self.checkpoint} has two labels and the data has three; {remedy}")
        model.config.update(dict(settings))  # for one that was already loaded
        return model, tokenizer


def choose_model(name: Any, tokenizer: Any = None, trust_remote_code: bool = False) -> ModelChoice:
    if not isinstance(name, str) or tokenizer is not None:
        model, _ = loaded = model_and_tokenizer(name, tokenizer)
        return ModelChoice(_family_of(model.config), type(model).__name__, model.config, loaded)
    if family := FAMILIES.get(name):
        return ModelChoice(family, None, family.model_class.config_class())
    close = difflib.get_close_matches(name.lower(), FAMILIES, n=1, cutoff=0.7)
    if close and "/" not in name and not os.path.exists(name):
        names = ", ".join([*FAMILIES, *HUB_NAMES])
        raise InputError(f"unknown model {name!r}; did you mean {close[0]}? The names are {names}")
    checkpoint = HUB_NAMES.get(name, os.path.expanduser(name))
    with loading(checkpoint):
        config = AutoConfig.from_pretrained(checkpoint, trust_remote_code=trust_remote_code)
    return ModelChoice(_family_of(config), checkpoint, config, trust_remote_code=trust_remote_code)


def _family_of(config: Any) -> Family | None:
    """By the type's name, since a checkpoint's own code has its own classes."""
    return next((f for f in FAMILIES.values() if config.model_type == f.model_class.config_class.model_type), None)
