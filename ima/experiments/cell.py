"""One cell of a study: a model that is given, or trained once with one seed, and scored once on each test set."""

import hashlib
import json
import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from deduction.errors import InputError
from ima.data import data_splits
from ima.evaluation.options import EvaluateOptions
from ima.evaluation.run import run_evaluation
from ima.experiments.contestants import Contestant
from ima.experiments.rows import Rows, training_rows
from ima.support.files import write_json
from ima.support.options import flag
from ima.support.values import as_json
from ima.training.options import TrainOptions
from ima.training.record import RECORD, read_record
from ima.training.run import run_training

log = logging.getLogger(__name__)

# These change no answer, or only choose the rows, whose hash a score is kept under.
_NOT_IN_A_PROTOCOL = (
    *("split", "depths", "limit", "batch_size", "trust_remote_code"),
    *("cache", "concurrency", "retries", "timeout"),
)


@dataclass(frozen=True)
class Cell:
    folder: str
    settings: dict[str, Any]  # all that decides the trained weights; the folder's name ends in its hash
    keywords: dict[str, Any]  # of `ima.train`
    tests: dict[str, Any]  # `dataset` and `split`, by the hash of the rows
    given: str | None = None  # the model, if the cell trains none
    scoring: dict[str, Any] = field(default_factory=dict)  # keywords of `ima.evaluate`
    protocol: str = ""  # their hash. A cell that has one keeps its predictions.

    @property
    def name(self) -> str:
        return Path(self.folder).name

    @property
    def key(self) -> str:
        """Cells that differ only in how they score share a folder, and so a training."""
        return self.folder + self.protocol

    @property
    def title(self) -> str:
        return self.given or self.name

    @property
    def model_folder(self) -> Path:
        return Path(self.folder, "model")

    def score_file(self, sha256: str) -> Path:
        return Path(self.folder, "scores", f"{sha256[:16]}{self.protocol}.json")

    def predictions_file(self, sha256: str) -> Path:
        return self.score_file(sha256).with_suffix(".jsonl")

    def record(self) -> dict[str, Any] | None:
        """The training's `run.json`, once it has finished."""
        record = read_record(self.model_folder)
        return record if record and record["finished"] else None

    def _scored(self, sha256: str) -> tuple[Any, Any]:
        file = self.score_file(sha256)
        if not file.is_file():
            return None, None
        try:
            report = json.loads(file.read_text(encoding="utf-8"))
            return report["results"][0], report.get("tally")
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{file} is damaged ({error}); delete it to score the model again") from None

    def score(self, sha256: str) -> dict[str, Any] | None:
        return self._scored(sha256)[0]

    def tally(self, sha256: str) -> dict[str, Any] | None:
        """Right answers by theory; see `Scorer.tally`."""
        return self._scored(sha256)[1]

    def has_model(self) -> bool:
        return self.given is not None or self.record() is not None

    def unscored(self) -> list[str]:
        """A comparison's paired tests need the predictions too, which are large enough to get deleted."""
        return [
            sha256
            for sha256 in self.tests
            if not self.score(sha256) or (self.protocol and not self.predictions_file(sha256).is_file())
        ]

    def is_finished(self) -> bool:
        return self.has_model() and not self.unscored()


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _by_hash(tests: Sequence[Rows]) -> dict[str, Any]:
    return {rows.sha256: {"dataset": [rows.spec], "split": rows.split} for rows in tests}


def given_cell(root: Path, kind: str, identity: Any, model: str, tests: Sequence[Rows]) -> Cell:
    settings = {kind: identity}
    return Cell(str(root / f"{kind}_{_hash(settings)}"), settings, {}, _by_hash(tests), model)


def scored_with(cell: Cell, scoring: Mapping[str, Any], own_limit: int | None) -> Cell:
    deciding = {name: as_json(value) for name, value in scoring.items() if name not in _NOT_IN_A_PROTOCOL}
    if own_limit:  # unlike the study's, it is not in the hash of the rows
        deciding["limit"] = own_limit
    if "endpoint" in scoring and "cache" in scoring:  # another cache is how a user says that the weights changed
        deciding["cache"] = scoring["cache"]
    if (source := scoring.get("shots_from")) is not None:
        deciding["shots_from"] = training_rows(source, "train" if "train" in data_splits(source) else None).sha256
    return replace(cell, scoring=dict(scoring), protocol=f"-{_hash(deciding)}")


def plan_cell(
    root: Path,
    contestant: Contestant,
    training: Sequence[Rows],
    validation: Sequence[Rows],
    tests: Sequence[Rows],
    seed: int,
    keeps_sentence_order: bool = False,
) -> Cell:
    keywords = {**contestant.keywords, "seed": seed}
    flags = [f"{flag(name)}={value}" for name, value in keywords.items()]
    if keeps_sentence_order:
        keywords["shuffle_sentences"] = False
        flags.append("--no-shuffle-sentences")
    settings = {
        **contestant.identity,
        "flags": flags,
        "train": [rows.sha256 for rows in training],
        "validation": [rows.sha256 for rows in validation],
    }
    label = re.sub(r"[^A-Za-z0-9_-]+", "-", f"{Path(contestant.name).name[:40]}_{training[0].name}")
    keywords.update(contestant.locations, dataset=[r.spec for r in training])
    keywords.update(validation=[r.spec for r in validation] or None)
    ending = f"_seed{seed}_{_hash(settings)}"
    folder = root / (label + ending)
    if not folder.exists():  # the same files may have had other names
        folder = min(root.glob(f"*{ending}"), default=folder)
    return Cell(str(folder), settings, keywords, _by_hash(tests))


def run_cell(cell: Cell) -> None:
    """Does what is left of the cell. Another command that wants the same cell waits, and then finds it done."""
    Path(cell.folder).mkdir(parents=True, exist_ok=True)
    with FileLock(Path(cell.folder, ".lock")):
        write_json(Path(cell.folder, "settings.json"), cell.settings)
        if not cell.has_model():
            for stale in Path(cell.folder, "scores").glob("*.json*"):
                stale.unlink()
            _train(cell)
        refusals = []  # a model that cannot answer one dataset may answer the next
        for sha256 in cell.unscored():
            try:
                _score(cell, sha256)
            except InputError as error:
                refusals.append(error)
                if "endpoint" in cell.scoring:  # each try would wait out its retries
                    break
        if refusals:
            raise refusals[0]


def _score(cell: Cell, sha256: str) -> None:
    keywords = {"model": cell.given or cell.model_folder, **cell.tests[sha256], **cell.scoring}
    keywords.update(predictions=cell.predictions_file(sha256) if cell.protocol else None)
    tallies: list[dict[str, Any]] = []
    report = run_evaluation(EvaluateOptions.of(keywords), on_tally=tallies.append)
    write_json(cell.score_file(sha256), {**report.to_dict(), "tally": tallies[0]})
    log.info("%s on %s: %.3f", cell.title, report.results[0]["dataset"], report.results[0]["accuracy"])


def _train(cell: Cell) -> None:
    earlier = read_record(cell.model_folder)
    if earlier:
        # The folder's hash vouches for the contents, so the same files may have moved since the run began.
        earlier["arguments"].update({name: cell.keywords.get(name) for name in ("model", "glove", "proofs")})
        write_json(cell.model_folder / RECORD, earlier)
    start = {"output_dir": cell.model_folder, "resume" if earlier else "overwrite": True}
    log.info("%s", run_training(TrainOptions.of({**cell.keywords, **start})))
