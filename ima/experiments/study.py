"""A table of cells, and running those that are still to do. `compare` and `reproduce` differ only in their plans."""

import logging
import os
import re
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch

from deduction.errors import InputError
from ima.experiments.cell import Cell, Score, run_cell
from ima.experiments.rows import Rows
from ima.support.files import write_json

log = logging.getLogger(__name__)

# Called as each cell ends, with the reason if it failed. One failure does not stop the others.
OnEnd = Callable[[Cell, str | None], None]


@dataclass(frozen=True)
class Column:
    name: str
    short_name: str  # for a table in a paper
    rows: Rows
    not_run: str | None = None


@dataclass(frozen=True)
class Row:
    model: str
    label: str
    short_name: str
    cells: Mapping[Any, Cell]  # by seed, which is None for a model that depends on none
    training: Sequence[Rows] = ()
    is_fine_tuned: bool = False
    # The rest is for the tables of the paper.
    training_name: str = ""
    validation: Sequence[Rows] = ()
    substitute: str | None = None  # the smaller encoder that is trained in the model's place
    stand_ins: Sequence[str] = ()
    paper: Mapping[str, float] = field(default_factory=dict)  # by column
    not_run: str | None = None

    def finished_cells(self) -> dict[int | None, Cell]:
        return {seed: cell for seed, cell in self.cells.items() if cell.is_finished()}

    def scores(self, column: Column) -> dict[int | None, Score]:
        """Every column has the same seeds: the finished ones, or else the first as far as it has come."""
        shown = self.finished_cells() or {seed: cell for seed, cell in list(self.cells.items())[:1] if cell.has_model()}
        return {seed: score for seed, cell in shown.items() if (score := cell.score(column.rows.sha256))}


@dataclass
class Study:
    columns: Sequence[Column]
    rows: Sequence[Row]
    failures: dict[str, str] = field(default_factory=dict)  # by the cell's key

    @property
    def cells(self) -> list[Cell]:
        return list({cell.key: cell for row in self.rows for cell in row.cells.values()}.values())

    def run(self, jobs: int, on_progress: Callable[[], object] = lambda: None) -> None:
        """`on_progress` is called at the start and as each cell ends."""
        waiting = [cell for cell in self.cells if not cell.is_finished() and cell.key not in self.failures]
        log.info("%d cells, of which %d are already finished", len(self.cells), len(self.cells) - len(waiting))

        def on_end(cell: Cell, failure: str | None) -> None:
            if failure:
                self.failures[cell.key] = failure
            log.info("%s %s", cell.title, f"failed: {failure}" if failure else "has finished")
            on_progress()

        on_progress()
        if jobs > 1 and waiting:
            return _run_in_subprocesses(waiting, min(jobs, len(waiting)), on_end)
        for cell in waiting:
            log.info("Starting %s", cell.title)
            try:
                run_cell(cell)
            except InputError as error:
                on_end(cell, str(error))
            else:
                on_end(cell, None)

    def refuse_failures(self) -> None:
        for first in self.failures.values():
            raise InputError(f"{len(self.failures)} of {len(self.cells)} cells failed; the first: {first}")


def _run_in_subprocesses(cells: Sequence[Cell], jobs: int, on_end: OnEnd) -> None:
    environment = {"OMP_NUM_THREADS": str(max(1, torch.get_num_threads() // jobs)), **os.environ}
    started = []

    def run(cell: Cell) -> tuple[Cell, str | None]:
        job, log_file = Path(cell.folder, f"job{cell.protocol}.json"), Path(cell.folder, f"log{cell.protocol}.txt")
        write_json(job, asdict(cell))
        log.info("Starting %s; its log is %s", cell.title, log_file)
        with log_file.open("ab") as output:
            command = [sys.executable, "-m", "ima.commands.compare", str(job)]
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment)
        started.append(process)
        if (status := process.wait()) == 0:
            return cell, None
        errors = re.findall("^error: (.*)", log_file.read_text(encoding="utf-8", errors="replace"), re.MULTILINE)
        return cell, errors[-1] if errors and status == 2 else f"it ended with status {status}; see {log_file}"

    with ThreadPoolExecutor(jobs) as pool:
        try:
            for done in as_completed([pool.submit(run, cell) for cell in cells]):
                on_end(*done.result())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for process in started:
                process.terminate()  # training saves its state first
