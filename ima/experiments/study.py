"""Running the cells of a table that are still to do. `ima compare` and `ima reproduce` differ only in their plans."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from deduction.errors import InputError
from ima.experiments.cell import Cell
from ima.experiments.jobs import run_cells
from ima.experiments.results import Column, Row, summarise
from ima.experiments.significance import paired_tests

log = logging.getLogger(__name__)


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
        waiting = [cell for cell in self.cells if not cell.is_finished()]
        log.info("%d cells, of which %d are already finished", len(self.cells), len(self.cells) - len(waiting))

        def on_end(cell: Cell, failure: str | None) -> None:
            if failure:
                self.failures[cell.key] = failure
            log.info("%s %s", cell.title, f"failed: {failure}" if failure else "has finished")
            on_progress()

        on_progress()
        run_cells(waiting, jobs, on_end)

    def summary(self) -> dict[str, Any]:
        return {**summarise(self.columns, self.rows, self.failures), **paired_tests(self.columns, self.rows)}

    def refuse_failures(self) -> None:
        if self.failures:
            first = next(iter(self.failures.values()))
            raise InputError(f"{len(self.failures)} of {len(self.cells)} cells failed; the first: {first}")
