"""The `proof` column of the paper's models: which sentences each step of a proof uses, from the data or the prover."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import torch

from deduction.evidence import evidence_levels
from deduction.problem import Problem
from deduction.sentences import sentence_spans

MAX_STEPS = 16

Steps = list[list[int]]


def _written_steps(proof: str | None, sentences: int) -> Steps | None:
    """Other datasets have other things under that name, such as ProofWriter's proofs as text."""
    with suppress(ValueError, TypeError):
        steps = json.loads(proof or "")
        if isinstance(steps, list) and all(type(n) is int and 0 <= n < sentences for step in steps for n in step):
            return steps
    return None


def _steps(context: str, questions: Sequence[str], written: Sequence[str | None], size: int) -> list[Steps | None]:
    """None for a question that has no proof in the data, and that the prover cannot answer."""
    given = [_written_steps(proof, size) if proof else None for proof in written]
    if None not in given:
        return given
    proved = evidence_levels(context, questions)
    return [found if own is None else own for own, found in zip(given, proved, strict=True)]


@lru_cache(maxsize=2**18)
def _marks(context: str, questions: tuple[str, ...], written: tuple[str | None, ...]) -> tuple[int, np.ndarray, int]:
    """The number of sentences, rows of (question, step, sentence), and how many questions have a proof."""
    size = len(sentence_spans(context))
    proofs = _steps(context, questions, written, size)
    marks = [
        (question, step, sentence)
        for question, steps in enumerate(proofs)
        for step, sentences in enumerate((steps or [])[:MAX_STEPS])
        for sentence in sentences
    ]
    return size, np.array(marks, np.int32).reshape(-1, 3), len(proofs) - proofs.count(None)


def _marks_of(problem: Problem) -> tuple[int, np.ndarray, int]:
    return _marks(problem.context, tuple(q.text for q in problem.questions), tuple(q.proof for q in problem.questions))


def questions_with_proofs(problem: Problem) -> int:
    return _marks_of(problem)[2]


def proof_targets(tokenizer: Any, problems: list[Problem]) -> dict[str, torch.Tensor]:
    sizes, marks, _ = zip(*map(_marks_of, problems), strict=True)
    first_rows = np.cumsum([0, *(len(problem.questions) for problem in problems)])
    proof = np.zeros((first_rows[-1], MAX_STEPS, max(sizes)), bool)
    question, step, sentence = np.concatenate(marks).T
    proof[question + np.repeat(first_rows[:-1], [len(own) for own in marks]), step, sentence] = True
    return {"proof": torch.from_numpy(proof)}
