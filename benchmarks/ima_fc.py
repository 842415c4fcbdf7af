"""`python -m benchmarks.ima_fc` scores IMA-FC and checks its proofs.

`--data` is a folder with RuleTaker's files in ruletaker/ and PARARULE-Plus's in pararule-plus/. Without it, only
generated data is used.
"""

import argparse
import os
import statistics
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch

import ima
from deduction.parsing import parse_question, parse_theory
from deduction.problem import Problem
from deduction.prover import Prover, prove
from deduction.theory import Literal
from deduction.twins import generate_pair
from ima.audit.baselines import Baselines
from ima.data import open_data
from ima.data.table import QuestionTable
from ima.inference.encoding import shuffle_sentences

EVERYDAY_RULES = Path(__file__).with_name("everyday_rules.jsonl")
BLIND_RULES = Path(__file__).with_name("everyday_rules_blind.jsonl")  # for reporting only: never read its errors


def report(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def read(spec: str | Path, split: str | None = None) -> list[Problem]:
    return list(open_data(str(spec), split).problems())


def pairs(problems: Iterable[Problem]) -> tuple[list[str], list[str]]:
    rows = [(problem.context, question.text) for problem in problems for question in problem.questions]
    return [context for context, _ in rows], [question for _, question in rows]


def long_context(rules: int = 1_500, facts: int = 500) -> tuple[str, str]:
    """One chain of rules, last rule first, which 20 of 100 people start, and a question about its end."""
    words = ["".join(letters) + "k" for letters in product("bdfglmnprt", "aiou", "bdfglmnprt", "aiou")]
    people = [word.capitalize() + "a" for word in words[:100]]
    sentences = [f"If someone is {words[step]} then they are {words[step + 1]}." for step in reversed(range(rules))]
    sentences += [f"{people[n % 100]} is {words[0] if n < 20 else 'un' + words[n]}." for n in range(facts)]
    return " ".join(sentences), f"{people[0]} is {words[rules]}."


def checked_proofs(model: Any, tokenizer: Any, problem: Problem) -> Iterator[tuple[bool, bool]]:
    """For each question that the prover decides: whether its atom is provable, and whether the evidence is valid.

    A proof is valid if each step's sentence, as the prover parses it, fires on what earlier steps concluded, and
    the last concludes the atom. Evidence against an atom is valid if each rule that it says fails does fail.
    """
    theory = parse_theory(problem.context)
    prover = Prover(theory)
    names = {name.lower().removeprefix("the "): name for name in prover.entities}
    asked = problem.context, [question.text for question in problem.questions]
    answers = (
        model.explain(tokenizer, *asked)
        if hasattr(model, "explain")
        else ima.ask(*asked, model, tokenizer, strict=False)
    )
    for answer in answers:
        goal = parse_question(answer.question, theory)
        verdict = prover.verdict(goal)
        if verdict.answer is None:
            continue
        valid = answer.answer == verdict.answer
        concluded: list[Literal] = []
        for step in answer.proof:
            conditions, conclusion = theory[step.sentence].about(names.get((step.entity or "").lower(), ""))
            if step.failed:
                valid &= any(prover.verdict(condition).answer is False for condition in conditions)
            else:
                valid &= all(
                    one in concluded if one.positive else bool(prover.verdict(one).answer) for one in conditions
                )
                concluded.append(conclusion)
        provable = verdict.status == "proved"
        yield provable, valid and (not provable or concluded[-1:] == [Literal(goal.atom)])


def score(model: Any, tokenizer: Any, name: str, problems: list[Problem]) -> np.ndarray:
    table = QuestionTable.from_problems(problems, keep_problems=True)
    answers = ima.predict(model, tokenizer, *pairs(problems)) > 0.5
    baselines = {baseline: own for baseline, own in Baselines(problems).accuracies().items() if own is not None}
    best = max(baselines, key=baselines.__getitem__)
    report(name, f"{len(table):,}", f"{(answers == table.labels).mean():.4f}", f"{baselines[best]:.3f} `{best}`")
    return answers


def relabelled(problem: Problem) -> Problem:
    """With the prover's answers for labels."""
    verdicts = prove(problem.context, [question.text for question in problem.questions])
    answered = zip(problem.questions, verdicts, strict=True)
    return problem._replace(questions=[q._replace(label=v.answer) for q, v in answered if v.answer is not None])


def score_official(model: Any, tokenizer: Any, data: Path) -> None:
    problems = read(data / "ruletaker/depth-5/test.jsonl")
    answers = score(model, tokenizer, "RuleTaker depth-5/test (official)", problems)
    rng = np.random.default_rng(0)
    shuffled = [problem._replace(context=shuffle_sentences(problem.context, rng)) for problem in problems]
    changed = (score(model, tokenizer, "The same, shuffled", shuffled) != answers).sum()
    report("Answers that shuffling changed", f"{len(answers):,}", str(changed), "")
    checks = [check for problem in problems for check in checked_proofs(model, tokenizer, problem)]
    for wanted, name in ((True, "Valid proofs of provable atoms"), (False, "Valid evidence against unprovable atoms")):
        valid = [valid for provable, valid in checks if provable == wanted]
        report(name, f"{len(valid):,}", f"{statistics.mean(valid):.4f}", "")
    score(model, tokenizer, "NatLang dev (official)", read(data / "ruletaker/NatLang/dev.jsonl"))
    files = sorted(data.glob("pararule-plus/*/*_test.jsonl"))
    problems = [relabelled(problem) for file in files for problem in read(file)]
    score(model, tokenizer, "PARARULE-Plus test (official), the prover's answers", problems)


def score_generated(model: Any, tokenizer: Any) -> None:
    for depth in (10, 20, 50, 100):
        twins = (twin for index in range(200) for twin in generate_pair(depth, 0, "test", index, made_up_words=True))
        score(model, tokenizer, f"Twins of depth {depth}, made-up words (generated)", list(twins))
    for spec in ("rich_english:wide", "rich_english:wide_held_out"):
        score(model, tokenizer, f"{spec} test (generated)", read(spec, "test"))
    score(model, tokenizer, "Twenty everyday rule sets (model-labelled)", read(EVERYDAY_RULES))
    score(model, tokenizer, "Twenty blind rule sets (model-labelled)", read(BLIND_RULES))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="ima-fc")
    parser.add_argument("--data", type=Path, default=os.environ.get("IMA_TEST_DATA"))
    args = parser.parse_args()
    torch.set_num_threads(1)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    model, tokenizer = ima.load(args.model)
    report("Test", "Questions", "IMA-FC", "Best shortcut")
    report("---", "---:", "---:", "---")
    if args.data:
        score_official(model, tokenizer, args.data)
    score_generated(model, tokenizer)


if __name__ == "__main__":
    main()
