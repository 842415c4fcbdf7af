"""Write balanced problems of one depth, one JSON row a line, in pairs that differ by a word and in their answer."""

import argparse
import json
import logging
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import partial

from deduction.dice import SPLITS
from deduction.errors import InputError
from deduction.problem import problem_rows
from deduction.twins import MAX_DEPTH, generate_pair
from ima.commands import values
from ima.files import replacing

log = logging.getLogger(__name__)

_PAIRS_PER_TASK = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--depth", type=int, required=True, help=f"steps to prove or refute, from 0 to {MAX_DEPTH}")
    parser.add_argument("--questions", type=values.positive, default=1000, help="an even number (default: 1000)")
    parser.add_argument("--seed", type=values.seed, default=0, help="(default: 0)")
    parser.add_argument("--split", choices=SPLITS, default="train", help="each has its own problems (default: train)")
    parser.add_argument("--made-up-words", action="store_true", help="invent every name, attribute and verb")
    parser.add_argument("--workers", type=values.positive, default=1, help="processes; any number gives the same rows")
    parser.add_argument("--output", metavar="FILE", default="-", help="(default: standard output)")


def run(args: argparse.Namespace) -> None:
    if not 0 <= args.depth <= MAX_DEPTH:
        raise InputError(f"--depth is {args.depth}; choose a depth from 0 to {MAX_DEPTH}")
    if args.questions % 2:
        raise InputError(f"--questions is {args.questions}, but they come in pairs; ask for {args.questions + 1}")
    pairs = args.questions // 2
    tasks = (range(start, min(start + _PAIRS_PER_TASK, pairs)) for start in range(0, pairs, _PAIRS_PER_TASK))
    work = partial(_json_lines, args.depth, args.seed, args.split, args.made_up_words)
    workers = min(args.workers, os.cpu_count() or 1)
    chunks = map(work, tasks) if workers == 1 else _map_in_order(work, tasks, workers)
    if args.output == "-":
        sys.stdout.writelines(chunks)
        return
    with replacing(args.output) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(chunks)
    log.info("Wrote %s questions of depth %d to %s", f"{args.questions:,}", args.depth, args.output)


def _json_lines(depth: int, seed: int, split: str, made_up_words: bool, indices: range) -> str:
    problems = (problem for index in indices for problem in generate_pair(depth, seed, split, index, made_up_words))
    return "".join(json.dumps(row) + "\n" for row in problem_rows(problems, "generated"))


def _map_in_order(work: Callable[[range], str], tasks: Iterable[range], workers: int) -> Iterator[str]:
    """Unlike `Executor.map`, this submits only a few tasks ahead, so memory does not grow with the output."""
    # Ctrl-C reaches every process; only the parent should act on it.
    with ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)) as pool:
        pending: deque[Future[str]] = deque()
        for task in tasks:
            pending.append(pool.submit(work, task))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
