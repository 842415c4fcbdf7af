"""One cell of a study: a model that is given, or trained once with one seed, and scored once on each test set."""

import hashlib
import json
import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from deduction.errors import InputError
from ima.evaluation.options import EvaluateOptions
from ima.evaluation.run import run_evaluation
from ima.support.files import write_json
from ima.training.options import TrainOptions
from ima.training.record import RECORD, read_record
from ima.training.run import run_training

log = logging.getLogger(__name__)

SCORING_VERSION = 1  # raise it when the same model and rows would get another result; saved scores are then made again


class Score(NamedTuple):
    result: dict[str, Any]  # of `ima evaluate`
    tally: dict[str, Any]  # right answers by theory; see `Scorer.tally`


@dataclass(frozen=True)
class Cell:
    folder: str
    settings: dict[str, Any]  # all that decides the weights; the folder's name ends in its hash
    tests: dict[str, Any]  # the keywords of `ima.evaluate` that choose each test set, by the hash of its rows
    training: dict[str, Any] = field(default_factory=dict)  # keywords of `ima.train`
    given: str | None = None  # the model, if the cell trains none
    scoring: dict[str, Any] = field(default_factory=dict)  # the other keywords of `ima.evaluate`
    protocol: str = ""  # their hash. A cell that has one keeps its predictions.

    @property
    def key(self) -> str:
        """Cells that differ only in how they score share a folder, and so a training."""
        return self.folder + self.protocol

    @property
    def title(self) -> str:
        return self.given or Path(self.folder).name

    @property
    def model_folder(self) -> Path:
        return Path(self.folder, "model")

    def score_file(self, sha256: str) -> Path:
        return Path(self.folder, "scores", f"{sha256[:16]}{self.protocol}.json")

    def predictions_file(self, sha256: str) -> str | None:
        return str(self.score_file(sha256).with_suffix(".jsonl")) if self.protocol else None

    def record(self) -> dict[str, Any]:
        """The training's `run.json`, which is empty until it begins."""
        return read_record(self.model_folder) or {}

    def score(self, sha256: str) -> Score | None:
        """None also if it is stale, or what the paired tests need is gone. Large predictions get deleted."""
        file, predictions = self.score_file(sha256), self.predictions_file(sha256)
        if not file.is_file() or (predictions and not Path(predictions).is_file()):
            return None
        try:
            report = json.loads(file.read_text(encoding="utf-8"))
            is_current = "tally" in report and report.get("scoring_version") == SCORING_VERSION
            return Score(report["results"][0], report["tally"]) if is_current else None
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{file} is damaged ({error}); delete it to score the model again") from None

    def has_model(self) -> bool:
        return self.given is not None or self.record().get("finished", False)

    def is_finished(self) -> bool:
        return self.has_model() and all(map(self.score, self.tests))


def short_hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def run_cell(cell: Cell) -> None:
    """Does what is left of the cell. Another command that wants the same cell waits, and then finds it done."""
    Path(cell.folder).mkdir(parents=True, exist_ok=True)
    with FileLock(Path(cell.folder, ".lock")):
        write_json(Path(cell.folder, "settings.json"), cell.settings)
        if not cell.has_model():
            _train(cell)
        refusals = []  # a model that cannot answer one dataset may answer the next
        for sha256 in (sha256 for sha256 in cell.tests if not cell.score(sha256)):
            try:
                _score(cell, sha256)
            except InputError as error:
                refusals.append(error)
                if "endpoint" in cell.scoring:  # each try would wait out its retries
                    break
        if refusals:
            raise refusals[0]


def _train(cell: Cell) -> None:
    for stale in Path(cell.folder, "scores").glob("*.json*"):
        stale.unlink()
    if earlier := cell.record():
        # The folder's hash vouches for the contents, so the same files may have moved since the run began.
        earlier["arguments"].update({name: cell.training.get(name) for name in ("model", "glove", "proofs")})
        write_json(cell.model_folder / RECORD, earlier)
    start = {"output_dir": cell.model_folder, "resume" if earlier else "overwrite": True}
    log.info("%s", run_training(TrainOptions.of({**cell.training, **start})))


def _score(cell: Cell, sha256: str) -> None:
    keywords = {"model": cell.given or cell.model_folder, "predictions": cell.predictions_file(sha256)}
    tallies: list[dict[str, Any]] = []
    report = run_evaluation(EvaluateOptions.of(keywords | cell.scoring | cell.tests[sha256]), on_tally=tallies.append)
    write_json(cell.score_file(sha256), {**report.to_dict(), "tally": tallies[0], "scoring_version": SCORING_VERSION})
    log.info("%s on %s: %.3f", cell.title, report.results[0]["dataset"], report.results[0]["accuracy"])
