"""The rows that a run trains and validates on."""

import logging
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from deduction.errors import InputError
from deduction.problem import Problem
from ima.data import Data, data_splits, open_data
from ima.table import DepthFilter, QuestionTable

log = logging.getLogger(__name__)

HOLD_OUT_EVERY = 20
MOST_HELD_OUT = 1_000  # contexts, for each dataset


@dataclass
class TrainingData:
    train: QuestionTable
    validation: QuestionTable
    train_sources: list[Data]
    validation_name: str
    validation_source: str

    def describe(self) -> dict[str, Any]:
        return {
            "train": {
                "datasets": [
                    {"name": data.name, "split": data.split, "source": data.source, "licence": data.licence}
                    for data in self.train_sources
                ],
                "n": len(self.train),
                "sha256": self.train.digest(),
            },
            "validation": {
                "name": self.validation_name,
                "source": self.validation_source,
                "n": len(self.validation),
                "sha256": self.validation.digest(),
            },
        }


def _without_held_out(data: Data, held_out: list[Problem]) -> Iterator[Problem]:
    """Sets aside one context in twenty, by its text, so that rows of a context never fall on both sides."""
    chosen: set[str] = set()
    for problem in data.problems():
        turn = zlib.crc32(problem.context.encode(errors="surrogatepass")) % HOLD_OUT_EVERY == 0
        if turn and (len(chosen) < MOST_HELD_OUT or problem.context in chosen):
            chosen.add(problem.context)
            held_out.append(problem)
        else:
            yield problem


def load_training_data(
    specs: Sequence[str], validation_specs: Sequence[str] | None, depths: Collection[int] | None, keep_problems: bool
) -> TrainingData:
    """The training splits of `specs`, mixed. Validation is `validation_specs`, their own splits, or a held-out part."""
    sources = [open_data(spec, "train") for spec in specs]
    validation = [open_data(spec, "validation") for spec in validation_specs or []]
    held_out: list[Problem] = []
    streams, parts = [], [(data.name, data.source) for data in validation]
    for spec, data in zip(specs, sources, strict=True):
        if validation_specs:
            streams.append(data.problems())
        elif "validation" in data_splits(spec):
            streams.append(data.problems())
            validation.append(open_data(spec, "validation"))
            parts.append((data.name, data.source))
        else:
            streams.append(_without_held_out(data, held_out))
            parts.append((f"{data.name} (held-out part)", data.source))

    log.info("Reading %s", ", ".join(f"{data.name} ({data.source})" for data in sources))
    at_depths = DepthFilter(depths)
    train = QuestionTable.from_problems(at_depths(chain(*streams)), keep_problems)
    if at_depths.left_out:
        log.info("--depths leaves out %s training questions", f"{at_depths.left_out:,}")
    if not len(train):
        remedy = "choose other --depths" if at_depths.left_out else "give more data, or --validation DATA"
        raise InputError(f"{', '.join(specs)}: no questions to train on; {remedy}")
    checks = QuestionTable.from_problems(at_depths(chain(held_out, *(d.problems() for d in validation))), True)
    if not len(checks):
        raise InputError(f"{', '.join(specs)}: no questions are left to validate on; add --validation DATA")
    names, origins = (" + ".join(dict.fromkeys(column)) for column in zip(*parts, strict=True))
    return TrainingData(train, checks, sources, names, origins)
