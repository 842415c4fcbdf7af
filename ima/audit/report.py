"""What a score on a dataset means: its balance, its duplicates, its agreement with the prover, and its shortcuts."""

from collections import defaultdict
from functools import cache
from typing import Any

import numpy as np

from deduction.errors import InputError
from deduction.logic import Logic, check_logic
from deduction.logic.reasoners import reasoner_for
from deduction.parsing import parse_asked, parse_context
from deduction.problem import LABEL_NAMES, UNKNOWN, Problem, Question
from deduction.prover import Prover, Semantics
from ima.audit.baselines import Baselines, rows_by_depth
from ima.audit.duplicates import SplitHashes, duplicates
from ima.audit.learned import Sample, add_classifiers
from ima.data import data_splits, open_data
from ima.data.logic import logic_of

_EXAMPLES = 5


def audit_dataset(
    spec: str, split: str | None = None, semantics: Semantics = "well-founded", logic: Logic | None = None
) -> dict[str, Any]:
    """The report on one split of DATA, as `ima audit --json` writes it. The other splits are read for duplicates."""
    data = open_data(spec, split)
    check_logic(logic or "closed")
    logic = logic_of(data, asked=logic)
    if logic != "closed" and semantics != "well-founded":
        raise InputError(f"--semantics is about the closed world, and the logic is {logic}; drop the flag")
    check = _ProverCheck(semantics) if logic == "closed" else _ThreeWayCheck(logic)
    scored, training = Sample(), Sample()
    hashes = {name: SplitHashes() for name in data_splits(spec) or ("all",)}

    def seen_by_all(problem: Problem) -> Problem:
        for reader in (hashes[data.split or "all"], scored, check):
            reader.add(problem)
        return problem

    baselines = Baselines(map(seen_by_all, data.problems()), logic)
    for other in hashes if data.split else ():
        for problem in open_data(spec, other).problems() if other != data.split else ():
            hashes[other].add(problem)
            if other == "train":
                training.add(problem)
    classifiers = add_classifiers(baselines, scored, training.problems())
    return {
        "dataset": data.name,
        "source": data.source,
        "split": data.split,
        "theories": len(set(hashes[data.split or "all"].theories)),
        **_summary(baselines, slice(None)),
        "by_depth": {depth: _summary(baselines, rows) for depth, rows in rows_by_depth(baselines.depths).items()},
        "classifiers": classifiers,
        **check.report(),
        "duplicates": duplicates(hashes),
    }


def _summary(baselines: Baselines, rows: np.ndarray | slice) -> dict[str, Any]:
    labels, accuracies = baselines.labels[rows], baselines.accuracies(rows)
    partial = {name: baselines.score(name, rows) for name, accuracy in accuracies.items() if accuracy is None}
    third = {"unknown": int((labels == UNKNOWN).sum())} if UNKNOWN in baselines.labels else {}
    return {
        "n": len(labels),
        "labels": {"true": int((labels == 1).sum()), "false": int((labels == 0).sum()), **third},
        "baselines": accuracies,
        "partial_baselines": {name: {"n": n, "accuracy": accuracy} for name, (n, accuracy) in partial.items() if n},
    }


class _ProverCheck:
    def __init__(self, semantics: Semantics) -> None:
        self.semantics = semantics
        self.labels = dict.fromkeys(("agree", "disagree", "undetermined", "unparsed"), 0)
        self.depths = {kind: {"agree": 0, "disagree": 0} for kind in ("provable", "unprovable")}
        self.examples: defaultdict[str, list[dict[str, str]]] = defaultdict(list)

    def add(self, problem: Problem) -> None:
        try:
            theory = parse_context(problem.context)
            prover = Prover(theory, self.semantics)
        except InputError as error:
            self.labels["unparsed"] += len(problem.questions)
            self._note("unparsed", problem.questions[0], str(error))
            return
        for question in problem.questions:
            try:
                answer, depth, status = prover.verdict(parse_asked(question.text, theory))
            except InputError as error:
                self.labels["unparsed"] += 1
                self._note("unparsed", question, str(error))
                continue
            outcome = "undetermined" if answer is None else "agree" if answer == question.label else "disagree"
            self.labels[outcome] += 1
            if outcome != "agree":
                self._note(outcome, question, f"labelled {str(question.label).lower()}, but its atom is {status}")
            elif question.depth is not None:
                kind = "unprovable" if status == "unprovable" else "provable"
                self.depths[kind]["agree" if depth == question.depth else "disagree"] += 1
                if depth != question.depth:
                    self._note("depth", question, f"tagged with depth {question.depth}, but {status} at depth {depth}")

    def _note(self, kind: str, question: Question, reason: str) -> None:
        if len(self.examples[kind]) < _EXAMPLES:
            self.examples[kind].append({"id": question.id, "question": question.text, "reason": reason})

    def report(self) -> dict[str, Any]:
        return {
            "semantics": self.semantics,
            "prover": self.labels,
            "prover_depths": self.depths,
            "examples": dict(self.examples),
        }


class _ThreeWayCheck(_ProverCheck):
    """Sources give an unknown statement a depth in ways of their own, so only the others' depths are compared."""

    def __init__(self, logic: Logic) -> None:
        super().__init__("well-founded")
        self.logic = logic
        del self.depths["unprovable"]

    def add(self, problem: Problem) -> None:
        from rulebook.exact import exact_readings

        readings = exact_readings(problem.context, [question.text for question in problem.questions])
        statements = [reading.statement for reading in readings if not isinstance(reading, str)]
        reasoner = cache(lambda premises: reasoner_for(self.logic, premises, statements))
        for question, reading in zip(problem.questions, readings, strict=True):
            if isinstance(reading, str):
                self.labels["unparsed"] += 1
                self._note("unparsed", question, reading)
                continue
            found = reasoner(reading.premises).outcome(reading.statement, evidence=False)
            label = UNKNOWN if found.status == "unknown" else found.answer
            outcome = "undetermined" if label is None else "agree" if label == question.label else "disagree"
            self.labels[outcome] += 1
            if outcome != "agree":
                self._note(outcome, question, f"labelled {LABEL_NAMES[question.label]}, but it is {found.status}")
            elif question.depth is not None and found.depth is not None:
                self.depths["provable"]["agree" if found.depth == question.depth else "disagree"] += 1
                if found.depth != question.depth:
                    reason = f"tagged with depth {question.depth}, but {found.status} at depth {found.depth}"
                    self._note("depth", question, reason)

    def report(self) -> dict[str, Any]:
        return {**super().report(), "semantics": None, "logic": self.logic}
