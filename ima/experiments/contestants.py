"""A model of a study, and what it is known by: its contents, never its path."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ima.families.glove import DEFAULT_REPO, load_glove
from ima.families.recipes import Recipe
from ima.families.registry import FAMILIES

_PAPER_GLOVE_SIZE = 100
_FIRST_FIELDS = (
    *("learning_rate", "batch_size", "epochs", "max_steps", "datasets", "batching", "curriculum", "curriculum_share"),
    *("warmup_share", "decay_share", "clip_norm", "weight_decay", "adam_betas", "adam_epsilon", "shuffle_sentences"),
    *("whiten", "validations", "config"),
)


@dataclass(frozen=True)
class Embeddings:
    flag: str  # the value of `--glove`
    sha256: str | None
    stand_in: str | None


@dataclass(frozen=True)
class Contestant:
    name: str
    substitute: str | None  # the smaller encoder that is trained in its place
    locations: dict[str, Any]  # keywords of `ima.train` that stay out of a cell's hash, such as paths
    keywords: dict[str, Any]  # its other keywords
    identity: dict[str, Any]  # what the locations and the recipe's name stand for
    stand_ins: list[str]
    label: str | None = None  # what a table calls it, if not by its name


def find_embeddings(glove: str | None, needs_glove: bool) -> Embeddings:
    """Settled once, so that a network that comes and goes cannot give the cells of a table different embeddings."""
    found = load_glove(glove, set(), may_fall_back=not needs_glove)
    if found is None:
        return Embeddings("none", None, "learned embeddings")
    digest = hashlib.sha256("\n".join(found.words).encode() + found.vectors.tobytes()).hexdigest()
    size = found.vectors.shape[1]
    return Embeddings(glove or DEFAULT_REPO, digest, None if size == _PAPER_GLOVE_SIZE else f"{size}d GloVe")


def recipe_identity(recipe: Recipe) -> dict[str, Any]:
    """A field that came after the first release counts only when it is used, so that finished cells stay finished."""
    defaults = asdict(Recipe(0, 0, needs_glove=recipe.needs_glove))  # which cannot change a finished cell
    return {name: value for name, value in asdict(recipe).items() if name in _FIRST_FIELDS or value != defaults[name]}


def start_identity(model: str) -> str:
    """Of what a training starts from. A local checkpoint's folder may be trained into again."""
    folder = Path(os.path.expanduser(model))
    if model in FAMILIES or not folder.is_dir():
        return model
    return files_digest(path for path in folder.iterdir() if path.suffix in (".json", ".safetensors", ".txt"))


def files_digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in sorted(set(paths)):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
