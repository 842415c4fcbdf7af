"""What a score on a dataset means: its balance, its duplicates, its agreement with the prover, and its shortcuts."""

import hashlib
import heapq
import re
from collections import Counter, defaultdict
from typing import Any

from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from deduction.errors import InputError
from deduction.parsing import parse_question, parse_theory
from deduction.problem import Problem, Question
from deduction.prover import Prover, Semantics
from deduction.shortcuts import SHORTCUTS, shortcut_answers
from ima.audit_classifiers import CLASSIFIERS, MIN_GROUPS, classifier_answers
from ima.audit_duplicates import SplitHashes, duplicates, theory_hash
from ima.data import data_splits, open_data

__all__ = ["audit_dataset"]

# The classifiers hold their rows in memory, so they get a sample of anything larger. All else sees every row.
CLASSIFIER_QUESTIONS = 30_000
_EXAMPLES = 5
_TWIN_SUFFIX = re.compile(r"(?<=\d)[ab]$")  # twins' ids are alike but for this letter


def audit_dataset(spec: str, split: str | None = None, semantics: Semantics = "well-founded") -> dict[str, Any]:
    """The report on one split of DATA, as `ima audit --json` writes it. The other splits are read for duplicates."""
    data = open_data(spec, split)
    scores, check, scored, training = _Scores(), _ProverCheck(semantics), _Sample(), _Sample()
    hashes = {name: SplitHashes() for name in data_splits(spec) or ("all",)}
    for problem in data.problems():
        hashes[data.split or "all"].add(problem)
        scored.add(problem)
        check.add(problem)
        scores.add_labels(problem.questions)
        for name, answers in shortcut_answers(problem.context, [q.text for q in problem.questions]).items():
            scores.add_answers(name, problem.questions, answers)
    for other in hashes if data.split else ():
        for problem in open_data(spec, other).problems() if other != data.split else ():
            hashes[other].add(problem)
            if other == "train":
                training.add(problem)
    classifiers = _score_classifiers(scores, scored.problems(), training.problems())
    return {
        "dataset": data.name,
        "source": data.source,
        "split": data.split,
        "theories": len(set(hashes[data.split or "all"].theories)),
        **scores.report(),
        "classifiers": classifiers,
        **check.report(),
        "duplicates": duplicates(hashes),
    }


class _Scores:
    """Labels, and each baseline's hits, by depth."""

    def __init__(self) -> None:
        self.labels: defaultdict[int | None, Counter[bool]] = defaultdict(Counter)
        # True for a hit, False for a miss, None for no answer.
        self.outcomes: defaultdict[tuple[str, int | None], Counter[bool | None]] = defaultdict(Counter)

    def add_labels(self, questions: list[Question]) -> None:
        for question in questions:
            self.labels[question.depth][question.label] += 1

    def add_answers(self, name: str, questions: list[Question], answers: list[bool | None]) -> None:
        for question, answer in zip(questions, answers, strict=True):
            self.outcomes[name, question.depth][None if answer is None else answer == question.label] += 1

    def report(self) -> dict[str, Any]:
        depths = sorted(self.labels, key=lambda depth: (depth is None, depth))
        by_depth = {"unknown" if depth is None else str(depth): self._summary([depth]) for depth in depths}
        return self._summary(depths) | {"by_depth": by_depth}

    def _summary(self, depths: list[int | None]) -> dict[str, Any]:
        labels = sum((self.labels[depth] for depth in depths), Counter[bool]())
        baselines: dict[str, float | None] = {}
        partial = {}
        for name in (*SHORTCUTS, *CLASSIFIERS):
            outcomes = sum((self.outcomes[name, depth] for depth in depths), Counter[bool | None]())
            answered = outcomes[True] + outcomes[False]
            # A score on only the rows that parse cannot be set beside a model's score on all of them.
            baselines[name] = outcomes[True] / answered if answered and not outcomes[None] else None
            if answered and outcomes[None]:
                partial[name] = {"n": answered, "accuracy": outcomes[True] / answered}
        return {
            "n": labels.total(),
            "labels": {"true": labels[True], "false": labels[False]},
            "baselines": baselines,
            "partial_baselines": partial,
        }


class _ProverCheck:
    def __init__(self, semantics: Semantics) -> None:
        self.semantics = semantics
        self.labels = dict.fromkeys(("agree", "disagree", "undetermined", "unparsed"), 0)
        self.depths = {kind: {"agree": 0, "disagree": 0} for kind in ("provable", "unprovable")}
        self.examples: defaultdict[str, list[dict[str, str]]] = defaultdict(list)

    def add(self, problem: Problem) -> None:
        try:
            theory = parse_theory(problem.context)
            prover = Prover(theory, self.semantics)
        except InputError as error:
            self.labels["unparsed"] += len(problem.questions)
            self._note("unparsed", problem.questions[0], str(error))
            return
        for question in problem.questions:
            try:
                answer, depth, status = prover.verdict(parse_question(question.text, theory))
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


def _pair_id(problem: Problem) -> str:
    return _TWIN_SUFFIX.sub("", problem.id)


class _Sample:
    """The problems with the highest hashes: spread over the whole stream, the same each time, and in whole pairs."""

    def __init__(self) -> None:
        self._heap: list[tuple[bytes, int, Problem]] = []
        self._questions = self._seen = 0

    def add(self, problem: Problem) -> None:
        rank = hashlib.blake2b(_pair_id(problem).encode(errors="replace"), digest_size=8).digest()
        heapq.heappush(self._heap, (rank, self._seen, problem))
        self._seen += 1
        self._questions += len(problem.questions)
        while self._questions - len(self._heap[0][2].questions) >= CLASSIFIER_QUESTIONS:
            self._questions -= len(heapq.heappop(self._heap)[2].questions)

    def problems(self) -> list[Problem]:
        return [problem for _, _, problem in sorted(self._heap)]


def _groups(problems: list[Problem]) -> list[int]:
    """One number for twins, and for copies of a theory.

    Twins look alike and have opposite labels, so a fit on one would score below chance on the other.
    """
    first: dict[object, int] = {}
    links = [
        (position, first.setdefault(key, position))
        for position, problem in enumerate(problems)
        for key in (_pair_id(problem), theory_hash(problem.context))
    ]
    graph = coo_array(([1] * len(links), tuple(zip(*links, strict=True))), shape=(len(problems),) * 2)
    return connected_components(graph, directed=False)[1].tolist()


def _score_classifiers(scores: _Scores, scored: list[Problem], training: list[Problem]) -> dict[str, Any]:
    groups = _groups(scored)
    if len(training) < MIN_GROUPS:
        training = []
        if len(set(groups)) < MIN_GROUPS:
            return {"n": 0, "fit": f"not fitted: they need {MIN_GROUPS} theories"}
    questions = [question for problem in scored for question in problem.questions]
    for name, answers in classifier_answers(scored, groups, training).items():
        scores.add_answers(name, questions, answers.tolist())
    fit = f"fitted on {sum(len(problem.questions) for problem in training):,} questions of the train split"
    return {"n": len(questions), "fit": fit if training else "cross-validated, with each theory and pair in one fold"}
