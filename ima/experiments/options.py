"""The options of `ima.compare`, and so the flags of `ima compare`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from deduction.errors import InputError
from ima.evaluation.options import ScoringOptions
from ima.support import values
from ima.support.options import flag, option

FORMATS = {"json": "json", "markdown": "md", "latex": "tex", "csv": "csv", "plot": "png"}
MAX_SEEDS = 100
_ENTRY = "MODEL[,OPTION=VALUE...]"
_MODELS_HELP = "ready checkpoints, paths, Hub ids, predictions, prover or rulebook; {seed} in a path is each seed"


def _entry(value: Any) -> Any:
    if not isinstance(value, str | os.PathLike | Mapping):
        raise ValueError(f"a {type(value).__name__} cannot be kept track of; save it, and give its folder")
    return value if isinstance(value, Mapping) else os.fspath(value)


@dataclass(frozen=True, kw_only=True)
class CompareOptions(ScoringOptions):
    models: tuple[Any, ...] | None = option(_entry, _ENTRY, _MODELS_HELP, several=True)
    train: tuple[Any, ...] | None = option(_entry, _ENTRY, "what `ima train` takes; once with each seed", several=True)
    seeds: tuple[int, ...] = option(
        values.numbers, "0-4", "for --train, {seed}, shots, sampling (default: 0)", default=(0,)
    )
    train_dataset: tuple[Any, ...] | None = option(
        values.path_or_object, "DATA", "default: the train splits of --dataset, or most of a file's rows", several=True
    )
    validation: tuple[Any, ...] | None = option(values.path_or_object, "DATA", "as in `ima train`", several=True)
    recipe: str | None = option(values.text, "NAME", "as in `ima train`")
    max_steps: int | None = option(values.positive, "N", "as in `ima train`")
    glove: str | None = option(values.text, "FILE|HUB_ID|none", "as in `ima train`, for the models that take it")
    jobs: int = option(values.positive, "N", "run this many models at once, in subprocesses", default=1)
    output_dir: str = option(
        values.text, "DIR", "holds the report and all finished work (default: runs/compare)", default="runs/compare"
    )
    json: str | None = option(values.text, "FILE", "write the results here too")
    markdown: str | None = option(values.text, "FILE", "likewise")
    latex: str | None = option(values.text, "FILE", "likewise")
    csv: str | None = option(values.text, "FILE", "likewise")
    plot: str | None = option(values.text, "FILE", "likewise accuracy against depth, as .png, .svg or .pdf")

    def __post_init__(self) -> None:
        for name in ("models", "train"):
            if isinstance(getattr(self, name), Mapping):
                object.__setattr__(self, name, [getattr(self, name)])
        super().__post_init__()
        if not (self.models or self.train):
            raise InputError("there is nothing to compare; give --models, --train or both")
        if not self.train:
            for name in self.given().keys() & {"train_dataset", "validation", "recipe", "max_steps", "glove"}:
                raise InputError(f"{flag(name)} has no effect without --train; add that, or drop it")
        if len(self.seeds) > MAX_SEEDS:
            raise InputError(f"--seeds has {len(self.seeds):,} seeds; give at most {MAX_SEEDS}")
        if self.jobs > 1 and not all(isinstance(spec, str) for spec in self.all_data):
            raise InputError("rows in memory cannot be handed to other processes; save them, or drop jobs=")

    @property
    def all_data(self) -> list[Any]:
        shots = () if self.shots_from is None else (self.shots_from,)
        return [*self.dataset, *(self.train_dataset or ()), *(self.validation or ()), *shots]

    def given(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        return {name: value for name, value in vars(self).items() if value != getattr(CompareOptions, name)}
