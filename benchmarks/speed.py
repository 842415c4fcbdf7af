"""Questions a second and peak memory, for training and answering, beside a plain port and RoBERTa-Large.

Each contestant lives in a process of its own, so that its peak memory is its own. They take turns, so that a
change in the machine's speed falls on all alike.
"""

import argparse
import multiprocessing
import os
import resource
import socket
import statistics
import sys
import time
from collections import defaultdict
from typing import Any

from ima.support import values
from ima.support.files import write_json
from ima.support.terminal import print_table

PATHS = ("train", "answer", "train, model alone", "answer, model alone")


def _serve(pipe: Any, environment: dict[str, str], kind: str, subject_options: dict[str, Any]) -> None:
    os.environ.update(environment)
    import torch

    from benchmarks.plain_port import PORTS
    from benchmarks.workloads import Subject

    subject = Subject(**subject_options)
    has_workloads = kind == "fast" or subject.model.config.model_type in PORTS
    workloads = getattr(subject, kind)() if has_workloads else {}
    on_gpu = subject.accelerator.device.type == "cuda"
    pipe.send(has_workloads)
    while path := pipe.recv():
        started = time.perf_counter()
        questions = workloads[path]()
        if on_gpu:
            torch.cuda.synchronize()
        pipe.send(questions / (time.perf_counter() - started))
    resident = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    pipe.send((resident, torch.cuda.max_memory_allocated() if on_gpu else 0))


class Contestant:
    def __init__(self, kind: str, paths: tuple[str, ...], threads: int = 1, processes: int = 1, **subject: Any) -> None:
        environment = {name: str(threads) for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")}
        if processes > 1:
            with socket.socket() as free:
                free.bind(("127.0.0.1", 0))
                environment.update(MASTER_ADDR="127.0.0.1", MASTER_PORT=str(free.getsockname()[1]))
        context = multiprocessing.get_context("spawn")
        self.pipes = []
        for rank in range(processes):
            ranks = {"RANK": rank, "LOCAL_RANK": rank, "WORLD_SIZE": processes, "LOCAL_WORLD_SIZE": processes}
            own = {**environment, **({name: str(value) for name, value in ranks.items()} if processes > 1 else {})}
            here, there = context.Pipe()
            context.Process(target=_serve, args=(there, own, kind, subject), daemon=True).start()
            there.close()
            self.pipes.append(here)
        self.paths = paths if all([pipe.recv() for pipe in self.pipes]) else ()  # noqa: C419

    def ask(self, path: str | None) -> list[Any]:
        for pipe in self.pipes:
            pipe.send(path)
        return [pipe.recv() for pipe in self.pipes]


def race(contestants: dict[str, Contestant], repeats: int) -> dict[str, dict[str, float]]:
    rates: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(1 + repeats):  # the first round warms up
        for path in PATHS:
            for name, contestant in contestants.items():
                if path in contestant.paths:
                    rates[name][path].append(min(contestant.ask(path)))
    results = {}
    for name, contestant in contestants.items():
        resident, on_gpu = (sum(sizes) / 2**20 for sizes in zip(*contestant.ask(None), strict=True))
        if contestant.paths:
            medians = {path: statistics.median(own[1:]) for path, own in rates[name].items()}
            results[name] = {**medians, "peak MB": resident, **({"peak GPU MB": on_gpu} if on_gpu else {})}
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", metavar="DATA")
    add("--model", nargs="+", default=["ima-glove-ga", "ima-glove-ga,unifier=words"], metavar="NAME[,FIELD=VALUE]")
    add("--repeats", type=values.positive, default=5)
    add("--batch-size", type=values.positive, help="for training; default: the quick recipe's")
    add("--mixed-precision", choices=["no", "bf16"])
    add("--cores", type=values.positive, default=1, help="also train the first model on this many, both ways")
    add("--whole-paths-only", action="store_true", help="skip the timings of the model alone")
    add("--reference", default="roberta-large", help="a transformer whose answering is timed too, or none")
    add("--reference-questions", type=values.positive, default=4)
    add("--json", metavar="FILE")
    args = parser.parse_args()

    results: dict[str, dict[str, float]] = {}
    paths = PATHS[:2] if args.whole_paths_only else PATHS
    shared = {"data": args.data, "mixed_precision": args.mixed_precision}
    for name in args.model:
        print(f"Timing {name}", file=sys.stderr)
        model, *fields = name.split(",")
        subject = {**shared, "model_name": model, "settings": dict(map(values.setting, fields))}
        subject["batch_size"] = args.batch_size
        contestants = {
            name: Contestant("fast", paths, **subject),
            f"{name}: plain port": Contestant("plain", paths, **subject),
        }
        if args.cores > 1 and name == args.model[0]:
            contestants[f"{name}: {args.cores} threads"] = Contestant("fast", PATHS[:2], threads=args.cores, **subject)
            contestants[f"{name}: {args.cores} processes"] = Contestant(
                "fast", PATHS[:1], processes=args.cores, **subject
            )
        results.update(race(contestants, args.repeats))
    if args.reference != "none":
        subject = {**shared, "model_name": args.reference, "settings": {}, "most_questions": args.reference_questions}
        results.update(race({args.reference: Contestant("fast", ("answer",), **subject)}, min(3, args.repeats)))

    def cell(name: str, column: str) -> str:
        value, plain = results[name].get(column), results.get(f"{name}: plain port", {}).get(column)
        if value is None:
            return ""
        return f"{value:,.{2 * (value < 10)}f}" + (f" ({value / plain:.1f}x)" if plain and column in PATHS else "")

    columns = list(dict.fromkeys(column for result in results.values() for column in result))
    rows = [[name, *(cell(name, column) for column in columns)] for name in results]
    print_table(f"Questions a second on {args.data}, medians of {args.repeats}", ["", *columns], rows)
    if args.json:
        write_json(args.json, results)


if __name__ == "__main__":
    main()
