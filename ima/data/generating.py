"""Twins or triplets of one depth as JSON lines, from one process or several."""

import json
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import parent_process

from deduction.errors import InputError
from deduction.generation import triplets
from deduction.generation.dice import SPLITS
from deduction.logic import LOGICS, Logic
from deduction.problem import Problem, problem_rows
from deduction.twins import MAX_DEPTH, generate_pair
from ima.support import values
from ima.support.options import Options, option

_SETS_PER_TASK = 100
_TASKS_PER_ROUND = 8  # for each worker. A pool given all at once would run ahead of a slow reader and fill the memory.


@dataclass(frozen=True, kw_only=True)
class GenerateOptions(Options):
    depth: int = option(int, help=f"steps to prove or refute, from 0 to {MAX_DEPTH}", required=True)
    questions: int | None = option(values.positive, help="a multiple of 2, or with --logic of 3 (default: 1000 or 999)")
    logic: Logic = option(help='open and classical add "unknown" (default: closed)', choices=LOGICS, default="closed")
    seed: int = option(values.count, help="(default: 0)", default=0)
    split: str = option(help="each has its own problems (default: train)", choices=SPLITS, default="train")
    made_up_words: bool = option(values.switch, help="invent every name, attribute and verb", default=False)
    workers: int = option(values.positive, help="processes; any number gives the same rows", default=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        least, most = (0, MAX_DEPTH) if self.logic == "closed" else (1, triplets.MAX_DEPTH)
        if not least <= self.depth <= most:
            raise InputError(f"--depth is {self.depth}; choose a depth from {least} to {most}")
        if self.questions is None:
            object.__setattr__(self, "questions", 1000 - 1000 % self.set_size)
        elif short := -self.questions % self.set_size:
            sets = "pairs" if self.set_size == 2 else "threes"
            raise InputError(
                f"--questions is {self.questions}, but they come in {sets}; ask for {self.questions + short}"
            )

    @property
    def set_size(self) -> int:
        return 2 if self.logic == "closed" else 3


def generate_set(options: GenerateOptions, index: int) -> list[Problem]:
    """Twins or triplets."""
    generate = generate_pair if options.logic == "closed" else partial(triplets.generate_triplet, options.logic)
    return generate(options.depth, options.seed, options.split, index, options.made_up_words)


def _lines_of(options: GenerateOptions, index: int) -> str:
    return "".join(json.dumps(row) + "\n" for row in problem_rows(generate_set(options, index), "generated"))


def json_lines(options: GenerateOptions) -> Iterator[str]:
    indices, work = range((options.questions or 0) // options.set_size), partial(_lines_of, options)
    if (workers := min(options.workers, os.cpu_count() or 1)) == 1:
        yield from map(work, indices)
        return
    step = workers * _TASKS_PER_ROUND * _SETS_PER_TASK
    with ProcessPoolExecutor(workers, initializer=_follow_parent) as pool:
        for start in indices[::step]:
            yield from pool.map(work, indices[start : start + step], chunksize=_SETS_PER_TASK)


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends when that does, however it ends."""

    def watch() -> None:
        parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
