"""`python -m benchmarks.ima_wm` scores IMA-WM, and has the prover check its evidence.

`--data` is a folder with RuleTaker's files in ruletaker/. Without it, only generated data is used.
"""

import argparse
import os
import statistics
from pathlib import Path
from typing import Any

import torch

import ima
from benchmarks.ima_fc import checked_proofs, pairs, read, report
from deduction.problem import Problem
from deduction.twins import generate_pair


def twins(depth: int, split: str, count: int) -> list[Problem]:
    return [twin for index in range(count) for twin in generate_pair(depth, 0, split, index, made_up_words=True)]


def score(model: Any, tokenizer: Any, name: str, problems: list[Problem]) -> None:
    """Evidence for a wrong answer, or for none, counts as not accepted."""
    labels = [question.label for problem in problems for question in problem.questions]
    accuracy = ((ima.predict(model, tokenizer, *pairs(problems)) > 0.5) == labels).mean()
    checks = [check for problem in problems for check in checked_proofs(model, tokenizer, problem)]
    groups = ([valid for provable, valid in checks if provable == wanted] for wanted in (True, False))
    shares = (f"{statistics.mean(group):.4f} of {len(group):,}" if group else "" for group in groups)
    report(name, f"{len(labels):,}", f"{accuracy:.4f}", *shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="ima-wm")
    parser.add_argument("--data", type=Path, default=os.environ.get("IMA_TEST_DATA"))
    parser.add_argument("--split", choices=("validation", "test"), default="test")
    parser.add_argument("--pairs", type=int, default=200, help="of twins, at each depth")
    args = parser.parse_args()
    if args.pairs < 1:
        parser.error(f"--pairs is {args.pairs}; give at least 1")
    torch.set_num_threads(1)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    model, tokenizer = ima.load(args.model)
    report("Test", "Questions", "Accuracy", "Proofs accepted", "Evidence against accepted")
    report("---", *["---:"] * 4)
    if args.data:
        name = f"depth-5/{'test' if args.split == 'test' else 'dev'}"
        score(model, tokenizer, f"RuleTaker {name} (official)", read(args.data / f"ruletaker/{name}.jsonl"))
    for depth in (10, 20, 50, 100):
        name = f"Twins of depth {depth}, made-up words, {args.split} (generated)"
        score(model, tokenizer, name, twins(depth, args.split, args.pairs))


if __name__ == "__main__":
    main()
