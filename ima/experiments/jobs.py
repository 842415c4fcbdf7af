"""Running cells, one after another in this process or several at once in subprocesses."""

import logging
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path

from deduction.errors import InputError
from ima.experiments.cell import Cell, run_cell
from ima.support.files import write_json

log = logging.getLogger(__name__)

# Called as each cell ends, with the reason if it failed. One failure does not stop the others.
OnEnd = Callable[[Cell, str | None], None]


def run_cells(cells: Sequence[Cell], jobs: int, on_end: OnEnd) -> None:
    if jobs > 1:
        _run_in_subprocesses(cells, jobs, on_end)
        return
    for cell in cells:
        log.info("Starting %s", cell.title)
        try:
            run_cell(cell)
        except InputError as error:
            on_end(cell, str(error))
        else:
            on_end(cell, None)


def _run_in_subprocesses(cells: Sequence[Cell], jobs: int, on_end: OnEnd) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads, started = max(1, cores // max(1, min(jobs, len(cells)))), []

    def run(cell: Cell) -> tuple[Cell, str | None]:
        started.append(process := _start(cell, threads))
        return cell, _failure(cell, status) if (status := process.wait()) else None

    with ThreadPoolExecutor(jobs) as pool:
        try:
            for done in as_completed([pool.submit(run, cell) for cell in cells]):
                on_end(*done.result())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for process in started:
                process.terminate()  # training saves its state first


def _log_file(cell: Cell) -> Path:
    return Path(cell.folder, f"log{cell.protocol}.txt")


def _start(cell: Cell, threads: int) -> subprocess.Popen[bytes]:
    write_json(job := Path(cell.folder, f"job{cell.protocol}.json"), asdict(cell))
    log.info("Starting %s; its log is %s", cell.title, _log_file(cell))
    with _log_file(cell).open("ab") as output:
        return subprocess.Popen(
            [sys.executable, "-m", "ima.commands.compare", str(job)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env={"OMP_NUM_THREADS": str(threads), **os.environ},
        )


def _failure(cell: Cell, status: int) -> str:
    lines = _log_file(cell).read_text(encoding="utf-8", errors="replace").splitlines()
    if status == 2 and (errors := [line for line in lines if line.startswith("error: ")]):
        return errors[-1].removeprefix("error: ")
    return f"it ended with status {status}; see {_log_file(cell)}"
