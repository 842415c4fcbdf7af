"""Speed and memory of the prover and the generators, on one core: `python -m benchmarks.deduction`."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from deduction.explanation import Explainer
from deduction.pararule_plus import generate_problems
from deduction.problem import Problem
from deduction.prover import prove
from deduction.ruletaker_style import generate_problem
from deduction.twins import generate_pair


def report(name: str, figure: str) -> None:
    print(f"| {name} | {figure} |", flush=True)


def generation(name: str, problems: Iterable[Problem]) -> None:
    start = time.process_time()
    count = sum(len(problem.questions) for problem in problems)
    report(f"Generate {name}", f"{count / (time.process_time() - start):,.0f} questions/s")


def proving(name: str, problems: list[tuple[str, list[str]]]) -> None:
    start = time.process_time()
    count = sum(len(prove(context, questions)) for context, questions in problems)
    report(f"Parse and prove {name}", f"{count / (time.process_time() - start):,.0f} questions/s")


def long_chain(length: int) -> None:
    rules = [f"If someone is a{step} then they are a{step + 1}." for step in reversed(range(length))]
    start = time.process_time()
    answer = Explainer(" ".join([*rules, "Bob is a0."])).explain(f"Bob is a{length}.")
    report(f"Parse, prove and explain a chain of {answer.depth:,} rules", f"{time.process_time() - start:.2f} s")


def run_ima(*arguments: str) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes of one `ima` command."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "ima", *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"ima {' '.join(arguments)} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def commands() -> None:
    for count in (10_000, 100_000):
        _, seconds, megabytes = run_ima("generate", "--depth", "5", "--questions", str(count))
        report(f"`ima generate --depth 5 --questions {count}`", f"{seconds:.1f} s, {megabytes:.0f} MB")
    with tempfile.TemporaryDirectory() as folder:
        theory = Path(folder, "theory.txt")
        theory.write_text("Bob is big. All big people are kind.")
        seconds = statistics.median(run_ima("prove", str(theory), "Bob is kind.")[0] for _ in range(5))
    report("`ima prove`, start to exit (wall time, median of 5)", f"{seconds:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--ruletaker", type=Path, metavar="FILE", help="also prove this file, such as depth-5/test.jsonl"
    )
    args = parser.parse_args()
    print("| Measurement | Result |\n|---|---|", flush=True)
    # First, because a child's peak memory starts from that of its parent, which is small only now.
    commands()
    # Before anything else is parsed here, so that the parser's cache of clauses starts empty.
    if args.ruletaker:
        rows = map(json.loads, args.ruletaker.read_text(encoding="utf-8").splitlines())
        official = [(row["context"], [question["text"] for question in row["questions"]]) for row in rows]
        proving(f"RuleTaker's `{args.ruletaker.parent.name}/{args.ruletaker.stem}` (official)", official)
    generated = (generate_problem(0, "test", index) for index in range(1500))
    proving("RuleTaker-style problems (generated)", [(p.context, [q.text for q in p.questions]) for p in generated])
    long_chain(5000)
    for depth, pairs in ((5, 5000), (50, 500)):
        twins = (problem for index in range(pairs) for problem in generate_pair(depth, 0, "train", index))
        generation(f"twins of depth {depth}", twins)
    generation("RuleTaker-style problems", (generate_problem(0, "train", index) for index in range(3000)))
    generation("PARARULE-Plus of depth 5", generate_problems(5, "validation"))


if __name__ == "__main__":
    main()
