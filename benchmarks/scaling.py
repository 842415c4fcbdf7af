"""How time grows with rows and with sentences, and how a run over millions of rows starts. All data is generated."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path
from statistics import median

import torch

import ima
from deduction.problem import Problem
from deduction.ruletaker_style import ANIMALS, PEOPLE, generate_problem
from ima.commands.process import keep_freed_memory
from ima.data.table import QuestionTable
from ima.families.registry import choose_model
from ima.inference.batching import training_plan
from ima.inference.devices import start_accelerator
from ima.inference.encoding import make_encoder
from ima.support.terminal import print_table
from ima.training.learner import Learner

THEORIES = 400


def _seconds(work: Callable[[], object], repeats: int = 3) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return median(once() for _ in range(repeats))


def growth() -> None:
    torch.set_num_threads(1)
    problems = [generate_problem(0, "train", index) for index in range(10 * THEORIES)]
    longer = [
        problem._replace(context=" ".join(other.context for other in problems[index::THEORIES]))
        for index, problem in enumerate(problems[:THEORIES])
    ]
    choice = choose_model("ima-glove-ga")
    keep_freed_memory()
    recipe, accelerator = choice.recipe("quick"), start_accelerator()
    model, tokenizer = choice.build(QuestionTable.from_problems(problems), recipe, choice.settings(recipe, {}), "none")

    def measure(own: list[Problem]) -> tuple[float, float]:
        contexts = [problem.context for problem in own for _ in problem.questions]
        questions = [question.text for problem in own for question in problem.questions]

        def train() -> None:
            table = QuestionTable.from_problems(own)
            learner = Learner(accelerator, model, make_encoder(model, tokenizer, table), recipe, 0)
            plan = training_plan(table, recipe.batch_size, True, "none", 0, 0)
            for step, batch in enumerate(islice(plan, -(-len(table) // recipe.batch_size))):
                learner.step(batch, step, 1e-4)

        return _seconds(train), _seconds(lambda: ima.predict(model, tokenizer, contexts, questions))

    sizes = {f"{THEORIES} theories": problems[:THEORIES], "10 x the rows": problems, "10 x the sentences": longer}
    timings = {name: measure(own) for name, own in sizes.items()}
    usual = next(iter(timings.values()))
    rows = [
        [name, *(f"{seconds:.2f} s ({seconds / base:.1f}x)" for seconds, base in zip(own, usual, strict=True))]
        for name, own in timings.items()
    ]
    print_table("Time, medians of 3", ["", "train one epoch", "answer"], rows)


def write_large_file(path: Path, rows: int) -> None:
    """Nested JSON lines in which no two contexts are the same, with 4,000 names as in CONCEPTRULES V2."""
    templates = [generate_problem(0, "train", index) for index in range(2_000)]
    lines = [
        json.dumps({"context": p.context, "questions": [{"text": q.text, "label": q.label} for q in p.questions]})
        for p in templates
    ]
    with path.open("w", encoding="utf-8") as file:
        for index in count():
            lap, position = divmod(index, len(lines))
            line = lines[position]
            for offset, name in enumerate([*PEOPLE, *(animal.split()[-1] for animal in ANIMALS)]):
                line = line.replace(name, f"{name}{(lap + offset + position) % 223}")
            file.write(line + "\n")
            if (rows := rows - len(templates[position].questions)) <= 0:
                return


def large_start(rows: int, steps: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_large_file(data := Path(folder, "large.jsonl"), rows)
        options = ["--dataset", str(data), "--glove", "none", "--max-steps", str(steps), "--validations", "1"]
        command = [sys.executable, "-m", "ima", "train", *options, "--output-dir", f"{folder}/run"]
        started, first_step = time.perf_counter(), None
        with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as run:
            for line in run.stderr or ():
                print(line, end="", file=sys.stderr)
                if line.startswith("Training "):
                    first_step = time.perf_counter() - started
        if run.returncode or first_step is None:
            raise SystemExit("the training run failed")
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"{rows:,} rows: first step after {first_step:.0f} s; peak of {peak:,.0f} MB over {steps:,} steps")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["growth", "large"])
    parser.add_argument("--rows", type=int, default=4_700_000)
    parser.add_argument("--steps", type=int, default=300)
    args = parser.parse_args()
    if args.part == "growth":
        growth()
    else:
        large_start(args.rows, args.steps)


if __name__ == "__main__":
    main()
