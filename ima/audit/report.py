"""What a score on a dataset means: its balance, its duplicates, its agreement with the prover, and its shortcuts."""

from collections import defaultdict
from typing import Any

import numpy as np

from deduction.errors import InputError
from deduction.logic import Logic, check_logic
from deduction.problem import LABEL_NAMES, UNKNOWN, Problem
from deduction.prover import Semantics
from ima.audit.baselines import Baselines, rows_by_depth
from ima.audit.duplicates import duplicates, question_hashes
from ima.audit.verdicts import NO_ANSWER, verdicts
from ima.data import data_splits, open_data
from ima.data.logic import logic_of

_EXAMPLES = 5


def audit_dataset(
    spec: str, split: str | None = None, semantics: Semantics = "well-founded", logic: Logic | None = None
) -> dict[str, Any]:
    """The report on one split of DATA, as `ima audit --json` writes it. The other splits are read for duplicates."""
    data = open_data(spec, split)
    check_logic(logic or "closed")
    logic = logic_of(data, problems := list(data.problems()), logic)
    if logic != "closed" and semantics != "well-founded":
        raise InputError(f"--semantics is about the closed world, and the logic is {logic}; drop the flag")
    hashes = {
        name or "all": question_hashes(problems if name == data.split else open_data(spec, name).problems())
        for name in data_splits(spec) or [None]
    }
    baselines = Baselines(problems, logic)
    has_training = "train" in hashes and data.split != "train"
    classifiers = baselines.add_classifiers(open_data(spec, "train").problems() if has_training else ())
    return {
        "dataset": data.name,
        "source": data.source,
        "split": data.split,
        "theories": len(np.unique(hashes[data.split or "all"]["theory"])),
        **_summary(baselines, slice(None)),
        "by_depth": {depth: _summary(baselines, rows) for depth, rows in rows_by_depth(baselines.table.depths).items()},
        "classifiers": classifiers,
        **({"semantics": semantics} if logic == "closed" else {"semantics": None, "logic": logic}),
        **_against_the_prover(problems, logic, semantics),
        "duplicates": duplicates(hashes),
    }


def _summary(baselines: Baselines, rows: np.ndarray | slice) -> dict[str, Any]:
    labels, accuracies = baselines.table.labels[rows], baselines.accuracies(rows)
    partial = {name: baselines.score(name, rows) for name, accuracy in accuracies.items() if accuracy is None}
    kinds = (1, 0, UNKNOWN)[: baselines.table.label_count]
    return {
        "n": len(labels),
        "labels": {LABEL_NAMES[label]: int((labels == label).sum()) for label in kinds},
        "baselines": accuracies,
        "partial_baselines": {name: score for name, score in partial.items() if score["n"]},
    }


def _against_the_prover(problems: list[Problem], logic: Logic, semantics: Semantics) -> dict[str, Any]:
    """Sources give an unknown statement a depth in ways of their own, so the prover gives it none to compare."""
    labels = dict.fromkeys(("agree", "disagree", "undetermined", "unparsed"), 0)
    kinds = ("provable", "unprovable") if logic == "closed" else ("provable",)
    depths = {kind: {"agree": 0, "disagree": 0} for kind in kinds}
    examples: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
    subject = "its atom" if logic == "closed" else "it"
    for problem in problems:
        found = verdicts(problem.context, [question.text for question in problem.questions], logic, semantics)
        for question, (label, status, depth, fault) in zip(problem.questions, found, strict=True):
            outcome = (
                "unparsed" if fault else {NO_ANSWER: "undetermined", question.label: "agree"}.get(label, "disagree")
            )
            labels[outcome] += 1
            reason = fault or f"labelled {LABEL_NAMES[question.label]}, but {subject} is {status}"
            if outcome == "agree" and None not in (depth, question.depth):
                depths.get(status, depths["provable"])["agree" if depth == question.depth else "disagree"] += 1
                if depth != question.depth:
                    outcome, reason = "depth", f"tagged with depth {question.depth}, but {status} at depth {depth}"
            if outcome != "agree" and len(examples[outcome]) < _EXAMPLES:
                examples[outcome].append({"id": question.id, "question": question.text, "reason": reason})
    return {"prover": labels, "prover_depths": depths, "examples": dict(examples)}
