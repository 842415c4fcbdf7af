"""Every call that users make, on a small and a large input, and the goals for speed: two Markdown tables.

Times are CPU seconds on one thread, child processes included, or wall-clock seconds where there is a GPU. What is
compared takes turns, so that a change in the machine's speed falls on both alike.
"""

import argparse
import importlib
import logging
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")

import torch

import ima
from benchmarks import workloads
from benchmarks.ima_fc import pairs, read, report
from benchmarks.workloads import Work
from deduction.problem import Problem
from ima.commands.process import keep_freed_memory

Row = tuple[str, str, str, bool]  # what is measured, the result, the goal, and whether it is met


def _now() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
        return time.perf_counter()
    return time.process_time() + os.times().children_user + os.times().children_system


def seconds(*contestants: Work, repeats: int = 1) -> list[float]:
    """The least time of each."""
    times = [float("inf")] * len(contestants)
    for _ in range(repeats):
        for place, work in enumerate(contestants):
            started = _now()
            work()
            times[place] = min(times[place], _now() - started)
    return times


def _baseline(model: Any, source: Path | None) -> Any:
    """The same weights with no halting, on the modelling code of another source tree if one is given."""
    package = "modeling_ima"
    if source:
        sys.modules[package := "earlier_modeling"] = ModuleType(package)
        sys.modules[package].__path__ = [str(source / "modeling_ima")]
    module = importlib.import_module(f"{package}.modeling_ima")
    baseline = module.IMAModel(module.IMAConfig.from_dict({**model.config.to_dict(), "halting_logit": 0.0}))
    baseline.load_state_dict(model.state_dict())
    return baseline.eval()


def ready_checkpoint(problems: list[Problem], args: argparse.Namespace) -> Iterator[Row]:
    (model, tokenizer), texts = ima.load("ima-glove-ga"), pairs(problems)
    labels, accuracies = [question.label for problem in problems for question in problem.questions], {}

    def answering(network: Any) -> Work:
        return lambda: accuracies.update({network: ((ima.predict(network, tokenizer, *texts) > 0.5) == labels).mean()})

    new, old = seconds(answering(model), answering(_baseline(model, args.before)), repeats=args.repeats)
    (ours, theirs), against = accuracies.values(), "the earlier code" if args.before else "all its iterations"
    result = f"{old / new:.1f} times: {len(labels) / new:,.0f} against {len(labels) / old:,.0f} questions a second"
    result += f", at accuracy {ours:.4f} against {theirs:.4f}"
    yield f"The ready IMA-GloVe-GA, against {against}", result, "3 times", old / new >= 3 and ours >= theirs - 0.002


def word_unifier(problems: list[Problem], args: argparse.Namespace) -> Iterator[Row]:
    keep_freed_memory()  # as training does
    problems = problems[: len(problems) // 10 + 1]
    size = sum(len(problem.questions) for problem in problems)
    for task, contestants in workloads.word_unifier(problems).items():
        fast, plain = seconds(*contestants, repeats=args.repeats)
        result = f"{plain / fast:.1f} times: {size / fast:,.0f} against {size / plain:,.0f} questions a second"
        yield f"The word unifier against a plain port, {task}", result, "10 times", plain / fast >= 10


def two_steps(problems: list[Problem], args: argparse.Namespace) -> Iterator[Row]:
    """The first run may have to generate the data, so the quicker of two counts."""
    contestants = lambda: workloads.train_script(2), lambda: workloads.run_python("-c", workloads.IMPORTS)
    run, imports = seconds(*contestants, repeats=2)
    result = f"{run / imports:.1f} times: {run:.1f} s against {imports:.1f} s"
    yield "Two steps of `train.py`, against importing torch and transformers", result, "2.5 times", run <= 2.5 * imports


def _outcome(work: Callable[..., Any], *arguments: Any) -> tuple[float, str]:
    started = _now()
    try:
        outcome = "answered" if work(*arguments).answer else "not answered"
    except ima.InputError:
        outcome = "refused"
    return _now() - started, outcome


def rule_books(problems: list[Problem], args: argparse.Namespace) -> Iterator[Row]:
    _outcome(workloads.who_oversees, 20)  # loads the lexicon
    (few, first), (many, second) = (_outcome(workloads.who_oversees, facts) for facts in (200, 2_000))
    result = f"{many / few:.1f} times: {first} in {few:.2f} s, {second} in {many:.2f} s"
    is_met = many <= 15 * few and first == second == "answered"
    yield '"Who ...?" over a recursive relation, 2,000 facts against 200', result, "15 times", is_met

    facts, question = workloads.chain_of_command(300), "Does p0 oversee p300?"
    took, outcome = _outcome(lambda: ima.ask(workloads.TRANSITIVE_RULE, [question], facts=facts)[0])
    yield "A transitive rule over 300 facts", f"{outcome} in {took:.1f} s", "Answered", outcome == "answered"
    for sentences, wanted, limit in ((5_000, "answered", float("inf")), (50_000, "refused", 2)):
        took, outcome = _outcome(lambda text, asked: ima.ask(text, [asked])[0], *workloads.long_book(sentences))
        goal = "Answered" if wanted == "answered" else f"Refused within {limit} s"
        yield (
            f"A book of {sentences:,} sentences",
            f"{outcome} in {took:.1f} s",
            goal,
            outcome == wanted and took < limit,
        )


def time_calls(problems: list[Problem]) -> None:
    report("Call", "Small: questions", "Seconds", "Large: questions", "Seconds", "Questions a second")
    report("---", *["---:"] * 5)
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        both = workloads.calls(problems[:12], Path(small)), workloads.calls(problems, Path(large))
        for (name, few, on_few), (_, many, on_many) in zip(*both, strict=True):
            [short], [long] = seconds(on_few, repeats=1 if "train.py" in name else 2), seconds(on_many)
            report(name, f"{few:,}", f"{short:.3f}", f"{many:,}", f"{long:.2f}", f"{many / long:,.0f}")
    for name, questions, work in workloads.deep_evidence():
        report(name, "", "", str(questions), f"{seconds(work)[0]:.2f}", "")


GOALS = {goal.__name__: goal for goal in (ready_checkpoint, word_unifier, two_steps, rule_books)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="the large input (default: generated theories)")
    parser.add_argument("--questions", type=int, default=10_000, help="how many to generate")
    parser.add_argument("--before", type=Path, help="an earlier source tree, to time the ready checkpoint against")
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--only", nargs="+", choices=[*GOALS, "calls"], default=[*GOALS, "calls"])
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    problems = read(args.data) if args.data else workloads.generated(args.questions)
    if goals := [goal for name, goal in GOALS.items() if name in args.only]:
        report("Measured", "Result", "Goal", "Met")
        report(*["---"] * 4)
        for goal in goals:
            for *cells, is_met in goal(problems, args):
                report(*cells, "Yes" if is_met else "No")
        print()
    if "calls" in args.only:
        time_calls(problems)


if __name__ == "__main__":
    main()
