"""Running cells, one after another in this process or several at once in subprocesses."""

import json
import logging
import os
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from deduction.errors import InputError
from ima.experiments.cell import Cell, run_cell
from ima.files import write_json
from modeling_ima import ModelInputError

log = logging.getLogger(__name__)

# Called as each cell ends, with the reason if it failed. One failure does not stop the others.
OnEnd = Callable[[Cell, str | None], None]

_POLL_SECONDS = 0.2


def run_cells(cells: Sequence[Cell], jobs: int, on_end: OnEnd) -> None:
    if jobs > 1:
        _run_in_subprocesses(cells, jobs, on_end)
        return
    for cell in cells:
        log.info("Starting %s", cell.name)
        try:
            run_cell(cell)
        except (InputError, ModelInputError) as error:
            on_end(cell, str(error))
        else:
            on_end(cell, None)


def _run_in_subprocesses(cells: Sequence[Cell], jobs: int, on_end: OnEnd) -> None:
    waiting, running = deque(cells), dict[subprocess.Popen[bytes], Cell]()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads = max(1, cores // max(1, min(jobs, len(cells))))
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                cell = waiting.popleft()
                running[_start(cell, threads)] = cell
            time.sleep(_POLL_SECONDS)
            for process in [process for process in running if process.poll() is not None]:
                cell = running.pop(process)
                on_end(cell, _failure(cell, process.returncode) if process.returncode else None)
    finally:
        for process in running:
            process.terminate()  # training saves its state first
        for process in running:
            process.wait()
        signal.signal(signal.SIGTERM, previous)


def _log_file(cell: Cell) -> Path:
    return Path(cell.folder, "log.txt")


def _start(cell: Cell, threads: int) -> subprocess.Popen[bytes]:
    write_json(job := Path(cell.folder, "job.json"), asdict(cell))
    log.info("Starting %s; its log is %s", cell.name, _log_file(cell))
    with _log_file(cell).open("ab") as output:
        return subprocess.Popen(
            [sys.executable, "-m", "ima.experiments.jobs", str(job)],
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


def _work(job: str) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ima").setLevel(logging.INFO)
    try:
        run_cell(Cell(**json.loads(Path(job).read_text(encoding="utf-8"))))
    except (InputError, ModelInputError) as error:
        print("error:", " ".join(str(error).splitlines()), file=sys.stderr)
        raise SystemExit(2) from None


if __name__ == "__main__":
    _work(sys.argv[1])
