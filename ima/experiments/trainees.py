"""A model that a study trains, and what it is known by: its contents, never its path."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ima.experiments.cell import Cell, short_hash
from ima.experiments.rows import Rows, files_digest
from ima.families.glove import DEFAULT_REPO, load_glove
from ima.families.recipes import Recipe
from ima.families.registry import FAMILIES
from ima.support.options import flag

_FIRST_FIELDS = (
    *("learning_rate", "batch_size", "epochs", "max_steps", "datasets", "batching", "curriculum", "curriculum_share"),
    *("warmup_share", "decay_share", "clip_norm", "weight_decay", "adam_betas", "adam_epsilon", "shuffle_sentences"),
    *("whiten", "validations", "config"),
)


class Embeddings(NamedTuple):
    flag: str  # the value of `--glove`
    sha256: str | None = None
    size: int | None = None


def find_embeddings(glove: str | None, needs_glove: bool) -> Embeddings:
    """Settled once, so that a network that comes and goes cannot give the cells of a table different embeddings."""
    if (found := load_glove(glove, set(), may_fall_back=not needs_glove)) is None:
        return Embeddings("none")
    digest = hashlib.sha256("\n".join(found.words).encode() + found.vectors.tobytes()).hexdigest()
    return Embeddings(glove or DEFAULT_REPO, digest, found.vectors.shape[1])


@dataclass(frozen=True)
class Trainee:
    model: str
    recipe: Recipe
    embeddings: Embeddings | None
    keywords: dict[str, Any]  # of `ima.train`
    unhashed: dict[str, Any]  # its other keywords, which stay out of a cell's hash
    keeps_sentence_order: bool = False

    def cell(
        self, root: Path, seed: int, training: Sequence[Rows], validation: Sequence[Rows], tests: Sequence[Rows]
    ) -> Cell:
        keywords = {name: value for name, value in self.keywords.items() if value is not None} | {"seed": seed}
        flags = [f"{flag(name)}={value}" for name, value in keywords.items()]
        settings: dict[str, Any] = {"model": self._start(), "recipe": self._recipe_fields(), "flags": flags}
        settings.update(train=[rows.sha256 for rows in training], validation=[rows.sha256 for rows in validation])
        keywords.update(self.unhashed, model=self.model, dataset=[rows.spec for rows in training])
        keywords["validation"] = [rows.spec for rows in validation] or None
        if self.embeddings:
            keywords["glove"], settings["glove"] = self.embeddings.flag, self.embeddings.sha256
        if self.keeps_sentence_order:
            keywords["shuffle_sentences"] = False
            flags.append("--no-shuffle-sentences")
        label = re.sub(r"[^A-Za-z0-9_-]+", "-", f"{Path(self.model).name[:40]}_{training[0].name}")
        ending = f"_seed{seed}_{short_hash(settings)}"
        folder = min(root.glob(f"*{ending}"), default=root / (label + ending))  # the files may have had other names
        return Cell(str(folder), settings, {rows.sha256: rows.keywords for rows in tests}, training=keywords)

    def _start(self) -> str:
        """A local checkpoint's folder may be trained into again."""
        if self.model in FAMILIES or not (folder := Path(self.model).expanduser()).is_dir():
            return self.model
        return files_digest(path for path in folder.iterdir() if path.suffix in (".json", ".safetensors", ".txt"))

    def _recipe_fields(self) -> dict[str, Any]:
        """A field that came after the first release counts only when it is used, so finished cells stay finished."""
        defaults = asdict(Recipe(0, 0, needs_glove=self.recipe.needs_glove))  # which cannot change a finished cell
        fields = asdict(self.recipe)
        return {name: value for name, value in fields.items() if name in _FIRST_FIELDS or value != defaults[name]}
