"""One cell of a grid: a model, a training set and a seed, trained once and scored on each test set."""

import hashlib
import json
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from filelock import FileLock

from deduction.errors import InputError
from ima import run_folder
from ima.commands import evaluate, train
from ima.experiments.contestants import Contestant
from ima.experiments.sources import Rows
from ima.files import write_json


@dataclass(frozen=True)
class Cell:
    folder: str
    settings: dict[str, Any]  # all that decides the trained weights; the folder's name ends in its hash
    arguments: list[str]  # of `ima train`
    tests: dict[str, str]  # DATA, by the hash of its rows

    @property
    def name(self) -> str:
        return Path(self.folder).name

    @property
    def model_folder(self) -> Path:
        return Path(self.folder, "model")

    def score_file(self, sha256: str) -> Path:
        return Path(self.folder, "scores", f"{sha256[:16]}.json")

    def record(self) -> dict[str, Any] | None:
        """The training's `run.json`, once it has finished."""
        record = run_folder.read_record(self.model_folder)
        return record if record and record["finished"] else None

    def score(self, sha256: str) -> dict[str, Any] | None:
        file = self.score_file(sha256)
        try:
            return json.loads(file.read_text(encoding="utf-8"))["results"][0] if file.is_file() else None
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{file} is damaged ({error}); delete it to score the model again") from None

    def is_finished(self) -> bool:
        return self.record() is not None and all(map(self.score, self.tests))


def plan_cell(
    root: Path,
    contestant: Contestant,
    training: Sequence[Rows],
    validation: Sequence[Rows],
    tests: Sequence[Rows],
    seed: int,
    keeps_sentence_order: bool,
) -> Cell:
    flags = [f"--{flag}={value}" for flag, value in {**contestant.flags, "seed": seed}.items()]
    flags += ["--no-shuffle-sentences"] if keeps_sentence_order else []
    settings = {
        **contestant.identity,
        "flags": flags,
        "train": [rows.sha256 for rows in training],
        "validation": [rows.sha256 for rows in validation],
    }
    key = hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]
    label = re.sub(r"[^A-Za-z0-9_-]+", "-", f"{Path(contestant.name).name[:40]}_{training[0].name}")
    locations = [f"--{flag}={value}" for flag, value in contestant.locations.items()]
    locations += [f"--dataset={rows.spec}" for rows in training] + [f"--validation={rows.spec}" for rows in validation]
    folder = root / f"{label}_seed{seed}_{key}"
    return Cell(str(folder), settings, locations + flags, {rows.sha256: rows.spec for rows in tests})


def run_cell(cell: Cell) -> None:
    """Does what is left of the cell. Another command that wants the same cell waits, and then finds it done."""
    Path(cell.folder).mkdir(parents=True, exist_ok=True)
    with FileLock(Path(cell.folder, ".lock")), redirect_stdout(sys.stderr):
        write_json(Path(cell.folder, "settings.json"), cell.settings)
        if cell.record() is None:
            for stale in Path(cell.folder, "scores").glob("*.json"):
                stale.unlink()
            _train(cell)
        for sha256, spec in cell.tests.items():
            if cell.score(sha256) is None:
                paths = [f"--model={cell.model_folder}", f"--dataset={spec}", f"--json={cell.score_file(sha256)}"]
                evaluate.run(_parse(evaluate, [*paths, "--split=test"]))


def _train(cell: Cell) -> None:
    earlier = run_folder.read_record(cell.model_folder)
    start = "--resume" if earlier else "--overwrite"
    args = _parse(train, [*cell.arguments, f"--output-dir={cell.model_folder}", start])
    if earlier:
        # The folder's hash vouches for the contents, so the same files may have moved since the run began.
        earlier["arguments"].update({name: getattr(args, name) for name in ("model", "dataset", "validation", "glove")})
        earlier["recipe"]["datasets"] = args.dataset
        write_json(cell.model_folder / run_folder.RECORD, earlier)
    train.run(args)


def _parse(command: ModuleType, arguments: list[str]) -> Namespace:
    parser = ArgumentParser()
    command.add_arguments(parser)
    return parser.parse_args(arguments)
