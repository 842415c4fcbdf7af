"""Rows held by column, with each context and each distinct question's text stored once."""

import hashlib
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from deduction.problem import UNKNOWN, Problem, Question

NO_DEPTH = -1


@dataclass
class QuestionTable:
    """One row for each question. The rows of a context are consecutive."""

    contexts: list[str]
    questions: list[str]
    context_index: np.ndarray
    question_index: np.ndarray
    labels: np.ndarray
    depths: np.ndarray
    # Ids and training targets take more memory than all the rest, so they are kept only on request.
    problems: list[Problem] = field(default_factory=list)
    proofs: dict[int, str] = field(default_factory=dict)  # by row, where the data has them
    is_laid_out: bool = False  # its texts have been through the layout step, and are no longer the user's own

    def __len__(self) -> int:
        return len(self.context_index)

    @property
    def label_count(self) -> int:
        return 3 if UNKNOWN in self.labels else 2

    @classmethod
    def from_problems(cls, problems: Iterable[Problem], keep_problems: bool = False) -> "QuestionTable":
        contexts, kept = [], []
        questions: dict[str, int] = {}
        proofs: dict[int, str] = {}
        counts, question_index, labels, depths = array("i"), array("i"), array("b"), array("i")
        for problem in problems:
            if not problem.questions:
                continue
            contexts.append(problem.context)
            counts.append(len(problem.questions))
            proofs.update({row: q.proof for row, q in enumerate(problem.questions, len(labels)) if q.proof})
            question_index.extend([questions.setdefault(q.text, len(questions)) for q in problem.questions])
            labels.extend([q.label for q in problem.questions])
            depths.extend([NO_DEPTH if q.depth is None else q.depth for q in problem.questions])
            if keep_problems:
                kept.append(problem)
        context_index = np.repeat(np.arange(len(contexts), dtype=np.int32), np.array(counts))
        columns = np.array(question_index), np.array(labels), np.array(depths)
        return cls(contexts, list(questions), context_index, *columns, kept, proofs)

    @classmethod
    def from_pairs(cls, contexts: Sequence[str], questions: Sequence[str]) -> tuple["QuestionTable", np.ndarray]:
        """Unlabelled pairs in any order, and the pair that each row of the table came from."""
        distinct_contexts, context_index = _distinct(contexts)
        distinct_questions, question_index = _distinct(questions)
        order = np.argsort(context_index, kind="stable")
        labels, depths = np.zeros(len(order), np.int8), np.full(len(order), NO_DEPTH)
        table = cls(distinct_contexts, distinct_questions, context_index[order], question_index[order], labels, depths)
        return table, order

    def problems_of(self, rows: np.ndarray) -> list[Problem]:
        """The problems behind sorted `rows`, each with those of its questions only. Unless kept, they have no ids."""
        contexts, starts = np.unique(self.context_index[rows], return_index=True)
        if not self.problems:
            cells = zip(rows.tolist(), self.question_index[rows].tolist(), self.labels[rows].tolist(), strict=True)
            asked = [Question("", self.questions[i], label, proof=self.proofs.get(row)) for row, i, label in cells]
            spans = pairwise([*starts.tolist(), len(rows)])
            return [Problem("", self.contexts[i], asked[a:b]) for i, (a, b) in zip(contexts, spans, strict=True)]
        first_rows = np.searchsorted(self.context_index, contexts)
        return [
            (problem := self.problems[context])._replace(questions=[problem.questions[i] for i in own - first])
            for context, first, own in zip(contexts, first_rows, np.split(rows, starts[1:]), strict=True)
        ]

    def digest(self) -> str:
        """SHA-256 of the text, labels and depths, whatever kind of file they came from."""
        digest = hashlib.sha256()
        for texts in (self.contexts, self.questions):
            for text in texts:
                digest.update(text.encode(errors="surrogatepass") + b"\0")
        for column in (self.context_index, self.question_index, self.labels, self.depths):
            digest.update(column.astype("<i4").tobytes())
        return digest.hexdigest()


def _distinct(texts: Sequence[str]) -> tuple[list[str], np.ndarray]:
    index = {text: position for position, text in enumerate(dict.fromkeys(texts))}
    return list(index), np.fromiter(map(index.__getitem__, texts), np.int32, len(texts))


@dataclass
class DepthFilter:
    """Keeps the questions of the given depths (all if None), and counts the rest."""

    depths: Collection[int] | None
    left_out: int = 0

    def __call__(self, problems: Iterable[Problem]) -> Iterator[Problem]:
        for problem in problems:
            if self.depths is not None:
                questions = [q for q in problem.questions if q.depth in self.depths]
                self.left_out += len(problem.questions) - len(questions)
                problem = problem._replace(questions=questions)
            yield problem
