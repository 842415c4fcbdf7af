"""The rows that a run trains and validates on."""

import logging
import math
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from deduction.errors import InputError
from deduction.logic import Logic
from deduction.problem import Problem
from ima.audit.duplicates import pair_id
from ima.data import Data, data_splits, open_data
from ima.data.logic import logic_of
from ima.data.table import DepthFilter, QuestionTable
from ima.support.values import as_json

log = logging.getLogger(__name__)

HOLD_OUT_EVERY = 20
MOST_HELD_OUT = 1_000  # contexts, for each dataset
_HELD_OUT = " (held-out part)"


@dataclass
class TrainingData:
    train: QuestionTable
    validation: QuestionTable
    train_sources: list[dict[str, str | None]]
    validation_name: str
    validation_source: str
    logic: Logic = "closed"  # of the validation rows

    @property
    def label_count(self) -> int:
        return max(self.train.label_count, self.validation.label_count)

    def describe(self) -> dict[str, Any]:
        train, validation = ({"n": len(table), "sha256": table.digest()} for table in (self.train, self.validation))
        named = {"name": self.validation_name, "source": self.validation_source}
        return {"train": {"datasets": self.train_sources, **train}, "validation": {**named, **validation}}


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def _family(problem: Problem) -> str:
    """What must stay on one side. A model that has seen one twin gives the other the wrong answer."""
    return pair if (pair := pair_id(problem)) != problem.id else problem.context


def _without_held_out(data: Data, held_out: list[Problem], parts_twins: bool) -> Iterator[Problem]:
    """Sets aside one context in twenty, by its text, so that rows of a context never fall on both sides."""
    chosen: set[str] = set()
    for problem in data.problems():
        key = problem.context if parts_twins else _family(problem)
        if _hash(key) % HOLD_OUT_EVERY == 0 and (len(chosen) < MOST_HELD_OUT or key in chosen):
            chosen.add(key)
            held_out.append(problem)
        else:
            yield problem


def load_training_data(
    specs: Sequence[Any],
    validation_specs: Sequence[Any] | None,
    depths: Collection[int] | None,
    keep_problems: bool,
    parts_twins: bool,
) -> TrainingData:
    """The training splits of `specs`, mixed. Validation is `validation_specs`, their own splits, or a held-out part."""
    sources = [open_data(spec, "train") for spec in specs]
    validation = [open_data(spec, "validation") for spec in validation_specs or []]
    held_out: list[Problem] = []
    streams, parts = [], [(data.name, data.source) for data in validation]
    for spec, data in zip(specs, sources, strict=True):
        holds_out = not validation_specs and "validation" not in data_splits(spec)
        streams.append(_without_held_out(data, held_out, parts_twins) if holds_out else data.problems())
        if not validation_specs:
            validation += [] if holds_out else [open_data(spec, "validation")]
            parts.append((data.name + _HELD_OUT if holds_out else data.name, data.source))

    log.info("Reading %s", ", ".join(f"{data.name} ({data.source})" for data in sources))
    named = ", ".join(as_json(specs))
    at_depths = DepthFilter(depths)
    train = QuestionTable.from_problems(at_depths(chain(*streams)), keep_problems)
    if at_depths.left_out:
        log.info("--depths leaves out %s training questions", f"{at_depths.left_out:,}")
    if not len(train):
        remedy = "choose other --depths" if at_depths.left_out else "give more data, or --validation DATA"
        raise InputError(f"{named}: no questions to train on; {remedy}")
    checks = QuestionTable.from_problems(at_depths(chain(held_out, *(d.problems() for d in validation))), True)
    if not len(checks) and any(name.endswith(_HELD_OUT) for name, _ in parts):
        # A small file may have no context whose turn it is.
        problems = [p for p in DepthFilter(depths)(chain(*(data.problems() for data in sources))) if p.questions]
        families = sorted({*map(_family, problems)}, key=lambda family: (_hash(family), family))
        chosen = set(families[: math.ceil((len(families) - 1) / HOLD_OUT_EVERY)])
        train = QuestionTable.from_problems((p for p in problems if _family(p) not in chosen), keep_problems)
        checks = QuestionTable.from_problems((p for p in problems if _family(p) in chosen), True)
    if not len(checks):
        raise InputError(f"{named}: no questions are left to validate on; add --validation DATA")
    names, origins = (" + ".join(dict.fromkeys(column)) for column in zip(*parts, strict=True))
    described = [{"name": d.name, "split": d.split, "source": d.source, "licence": d.licence} for d in sources]
    logic = logic_of((validation or sources)[0], checks.problems)
    return TrainingData(train, checks, described, names, origins, logic)
