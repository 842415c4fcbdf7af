"""Loading and saving a model with its tokenizer."""

import logging
import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import transformers
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from deduction.errors import InputError
from modeling_ima import ModelInputError
from modeling_ima.theory_model import LABELS

log = logging.getLogger(__name__)


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Without its progress bars and loading reports; what matters in those is raised or logged here."""
    settings = transformers.logging
    verbosity, bars = settings.get_verbosity(), settings.is_progress_bar_enabled()
    settings.set_verbosity_error()
    settings.disable_progress_bar()
    try:
        yield
    finally:
        settings.set_verbosity(verbosity)
        if bars:
            settings.enable_progress_bar()


@contextmanager
def loading(path: str) -> Iterator[None]:
    """Whatever a missing or damaged checkpoint raises, as one line."""
    is_hub_id = re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", path) and not os.path.exists(path.partition("/")[0])
    if not is_hub_id and not Path(path, "config.json").is_file():
        raise InputError(f"{path}: no checkpoint here; give a folder that holds config.json, or a Hub id")
    try:
        with quiet_transformers():
            yield
    except (InputError, ModelInputError, MemoryError):
        raise
    except Exception as error:  # safetensors and tokenizers raise plain Exception
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0][:200]
        remedy = "check the folder's path, or the Hub id and the network" if is_hub_id else "restore or retrain it"
        raise InputError(f"{path}: cannot load the checkpoint ({reason}); {remedy}") from error


def load(path: str | os.PathLike[str], new_head: bool = False) -> tuple[Any, Any]:
    """A true/false classifier and its tokenizer, from a folder or the Hub. It runs no code from the checkpoint.

    With `new_head`, a pretrained encoder that has no two-way head gets a fresh one, to be trained.
    """
    path = os.path.expanduser(path)
    with loading(path):
        config = transformers.AutoConfig.from_pretrained(path, trust_remote_code=False)
        if config.num_labels != 2 and not new_head:
            raise InputError(f"{path} has {config.num_labels} labels, not 2; fine-tune it with train.py first")
        if new_head:
            config.id2label, config.label2id = dict(enumerate(LABELS)), {name: i for i, name in enumerate(LABELS)}
        model, info = AutoModelForSequenceClassification.from_pretrained(
            path,
            config=config,
            dtype="float32",
            trust_remote_code=False,
            use_safetensors=True,
            ignore_mismatched_sizes=not hasattr(config, "format_version"),
            output_loading_info=True,
        )
        tokenizer = AutoTokenizer.from_pretrained(path, trust_remote_code=False)

    refuse_surplus_layers(path, model, info["unexpected_keys"])
    fresh = sorted([*info["missing_keys"], *(key for key, *_ in info["mismatched_keys"])])
    in_encoder = [key for key in fresh if key.startswith(f"{model.base_model_prefix}.") and "pooler" not in key]
    if in_encoder or (fresh and not new_head):
        remedy = "restore the checkpoint" if in_encoder else "fine-tune it with train.py first"
        raise InputError(f"{path} has no fitting weights for {(in_encoder or fresh)[0]}; {remedy}")
    if fresh:
        log.info("%s: starting a new classification head (%s)", path, ", ".join(fresh))
    rows = getattr(config, "vocab_size", len(tokenizer))
    fits = len(tokenizer) == rows if hasattr(config, "format_version") else rows // 2 < len(tokenizer) <= rows
    if not fits:
        raise InputError(
            f"{path}: the tokenizer has {len(tokenizer):,} tokens and the model {rows:,}; "
            "restore the tokenizer files that were saved with it"
        )
    if tokenizer.pad_token is None:  # GPT-2 and its kin
        tokenizer.pad_token = tokenizer.eos_token
        model.config.pad_token_id = tokenizer.pad_token_id
    return model, tokenizer


def refuse_surplus_layers(path: str, model: Any, unused: Iterable[str]) -> None:
    """Unused weights are normal for a pretraining head, but not for more of the layers that the model has."""

    def pattern(key: str) -> str:
        return re.sub(r"\.\d+\.", ".N.", key.removeprefix(f"{model.base_model_prefix}."))

    layers = {pattern(key) for key in model.state_dict()}
    if surplus := sorted(key for key in unused if ".N." in pattern(key) and pattern(key) in layers):
        raise InputError(f"{path} has weights for more layers than its config ({surplus[0]}); restore the checkpoint")


def save_checkpoint(model: Any, tokenizer: Any, folder: Path, weights: dict[str, Any] | None = None) -> None:
    """Each file is renamed into place, the config last, so a kill leaves a checkpoint that loads or none."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".saving-") as staging, quiet_transformers():
        model.save_pretrained(staging, state_dict=weights)
        tokenizer.save_pretrained(staging)
        for file in sorted(Path(staging).iterdir(), key=lambda file: file.name == "config.json"):
            file.replace(folder / file.name)


def embedding_source(model: Any) -> str:
    return getattr(model.config, "embedding_source", "the model's own")
