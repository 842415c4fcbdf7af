"""Loading and saving a model with its tokenizer."""

import logging
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import transformers
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from deduction.errors import InputError
from deduction.problem import LABEL_NAMES
from ima.inference.labels import label_columns
from ima.support.errors import as_input_errors
from ima.support.files import writing
from ima.support.hub_ids import is_hub_id
from modeling_ima import MODEL_TYPES  # importing it also registers our classes
from modeling_ima.spelling import PIECES

log = logging.getLogger(__name__)
_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the ready checkpoints inside the package, and a clone beside it.
MODEL_CARDS = _PACKAGE / "model_cards" if (_PACKAGE / "model_cards").is_dir() else _PACKAGE.parent / "model_cards"
_CHECKPOINT_FILES = (
    *("*config.json", "*.safetensors*", "*.py", "run.json", "README.md"),
    *("tokenizer.*", "*_tokens*.json", "vocab.*", "merges.txt"),
)
_OWN_CODE = "carries code of its own; if you trust it, add --trust-remote-code (trust_remote_code=True in Python)"


def locate(model: str | os.PathLike[str]) -> str:
    """The folder or the Hub id. A ready checkpoint's name means that checkpoint, unless it is a folder here."""
    path = os.path.expanduser(model)
    is_ready = path in (config.parent.name for config in MODEL_CARDS.glob("*/config.json"))
    return str(MODEL_CARDS / path) if is_ready and not Path(path, "config.json").is_file() else path


def checkpoint_paths(model: Any) -> list[Path]:
    """The files of a local checkpoint, which no output may replace. Reports may stand beside them."""
    name = model if isinstance(model, str) else getattr(model, "name_or_path", "")
    return [file for pattern in _CHECKPOINT_FILES for file in Path(locate(name)).glob(pattern)] if name else []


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
    on_hub = is_hub_id(path, needs_owner=False)
    if not on_hub and not Path(path, "config.json").is_file():
        raise InputError(f"{path}: no checkpoint here; give a folder that holds config.json, or a Hub id")
    try:
        with quiet_transformers(), as_input_errors():
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # safetensors and tokenizers raise plain Exception
        if "trust_remote_code=True" in str(error):
            raise InputError(f"{path} {_OWN_CODE}") from None
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0][:200]
        remedy = "check the folder's path, or the Hub id and the network" if on_hub else "restore or retrain it"
        if "does not recognize this architecture" in str(error):
            remedy = "pass the loaded model, or call register_for_auto_class() on its classes before it is saved"
        raise InputError(f"{path}: cannot load the checkpoint ({reason}); {remedy}") from error


def load(
    path: str | os.PathLike[str],
    new_head: bool = False,
    trust_remote_code: bool = False,
    labels: int = 2,
    settings: Mapping[str, Any] | None = None,
) -> tuple[Any, Any]:
    """A classifier and its tokenizer, by name or from a folder or the Hub. Its code runs only if trusted.

    With `new_head`, a pretrained encoder that has no head for that many `labels` gets a fresh one, to be trained.
    `settings` replace fields of the saved config.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the checkpoint is a {type(path).__name__}; give a name, a path or a Hub id")
    path = locate(path)
    with loading(path):
        config = transformers.AutoConfig.from_pretrained(path, trust_remote_code=trust_remote_code)
        config.update(dict(settings or {}))
        resized = new_head and config.num_labels != labels
        if new_head:
            config.id2label = dict(enumerate(LABEL_NAMES[:labels]))
            config.label2id = {name: index for index, name in config.id2label.items()}
        label_columns(config, path)
        own_code = getattr(config, "auto_map", {})
        as_any_model = "AutoModelForSequenceClassification" not in own_code and "AutoModel" in own_code
        auto_class = AutoModel if as_any_model and trust_remote_code else AutoModelForSequenceClassification
        model, info = auto_class.from_pretrained(
            path,
            config=config,
            dtype="float32",
            trust_remote_code=trust_remote_code,
            use_safetensors=True,
            use_kernels=False,  # or on a GPU it fetches compiled code from the Hub, and fails when offline
            ignore_mismatched_sizes=resized or config.model_type not in MODEL_TYPES,
            output_loading_info=True,
        )
        tokenizer = AutoTokenizer.from_pretrained(path, trust_remote_code=trust_remote_code)

    # Untrusted, a subclass of a known model would load as that model, and answer as it does.
    saved_as = (config.architectures or [type(model).__name__])[0]
    if saved_as not in (type(model).__name__, *transformers.__all__) and (own_code or not new_head):
        raise InputError(f"{path} {_OWN_CODE}" if own_code else f"{path} is a {saved_as}; pass the loaded model")
    refuse_surplus_layers(path, model, info["unexpected_keys"])
    fresh = sorted([*info["missing_keys"], *(key for key, *_ in info["mismatched_keys"])])
    in_encoder = [key for key in fresh if key.startswith(f"{model.base_model_prefix}.") and "pooler" not in key]
    if in_encoder or (fresh and not new_head):
        remedy = "restore the checkpoint" if in_encoder else "fine-tune it with train.py first"
        raise InputError(f"{path} has no fitting weights for {(in_encoder or fresh)[0]}; {remedy}")
    if fresh:
        log.info("%s: starting a new classification head (%s)", path, ", ".join(fresh))
    _check_tokenizer(path, model.config, tokenizer)
    if tokenizer.pad_token is None:  # GPT-2 and its kin
        tokenizer.pad_token = tokenizer.eos_token
        model.config.pad_token_id = tokenizer.pad_token_id
    return model, tokenizer


def _check_tokenizer(path: str, config: Any, tokenizer: Any) -> None:
    rows = getattr(config, "vocab_size", len(tokenizer))
    fits = len(tokenizer) == rows if config.model_type in MODEL_TYPES else rows // 2 < len(tokenizer) <= rows
    # A tokenizer appends the special tokens that its files lack, as another model's files do.
    pads = getattr(config, "pad_token_id", None), tokenizer.pad_token_id
    if not fits or (None not in pads and pads[0] < tokenizer.vocab_size <= pads[1]):
        problem = f"the tokenizer ({len(tokenizer):,} tokens) is not the model's ({rows:,})"
        raise InputError(f"{path}: {problem}; restore the tokenizer files that were saved with it")
    first = getattr(config, "first_piece", None)
    if first and first != (piece := tokenizer.convert_tokens_to_ids(PIECES[0])):
        raise InputError(f"{path}: the config misplaces the tokens that spell words; set first_piece to {piece}")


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
    with writing(folder), tempfile.TemporaryDirectory(dir=folder, prefix=".saving-") as staging, quiet_transformers():
        model.save_pretrained(staging, state_dict=weights)
        tokenizer.save_pretrained(staging)
        for file in sorted(Path(staging).iterdir(), key=lambda file: file.name == "config.json"):
            shutil.copymode(Path(staging, "config.json"), file)  # safetensors lets only the owner read
            file.replace(folder / file.name)


def embedding_source(config: Any) -> str:
    return getattr(config, "embedding_source", "the model's own")
