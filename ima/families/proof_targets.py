"""The `proof` column of the paper's models: which sentences each step of a proof uses, from the data or the prover."""

import json
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch

from deduction.evidence import evidence_levels
from deduction.problem import Problem, Question
from deduction.sentences import sentence_spans

MAX_STEPS = 16


def _written_steps(proof: str | None, sentences: int) -> list[list[int]] | None:
    """Other datasets have other things under that name, such as ProofWriter's proofs as text."""
    with suppress(ValueError, TypeError):
        steps = json.loads(proof or "")
        if isinstance(steps, list) and all(type(n) is int and 0 <= n < sentences for step in steps for n in step):
            return steps
    return None


class _Marks(NamedTuple):
    sentences: int
    places: np.ndarray  # rows of a question, a step and a sentence
    proved: int  # how many questions have a proof in the data, or one from the prover


@lru_cache(maxsize=2**18)
def _marks(context: str, questions: tuple[Question, ...]) -> _Marks:
    size = len(sentence_spans(context))
    proofs = [_written_steps(question.proof, size) for question in questions]
    if None in proofs:
        proved = evidence_levels(context, [question.text for question in questions])
        proofs = [found if written is None else written for written, found in zip(proofs, proved, strict=True)]
    places = [
        (question, step, sentence)
        for question, steps in enumerate(proofs)
        for step, sentences in enumerate((steps or [])[:MAX_STEPS])
        for sentence in sentences
    ]
    return _Marks(size, np.array(places, np.int32).reshape(-1, 3), len(proofs) - proofs.count(None))


def questions_with_proofs(problem: Problem) -> int:
    return _marks(problem.context, tuple(problem.questions)).proved


def proof_targets(tokenizer: Any, problems: list[Problem]) -> dict[str, torch.Tensor]:
    sizes, places, _ = zip(*(_marks(problem.context, tuple(problem.questions)) for problem in problems), strict=True)
    first_rows = np.cumsum([0, *(len(problem.questions) for problem in problems)])
    proof = np.zeros((first_rows[-1], MAX_STEPS, max(sizes)), bool)
    question, step, sentence = np.concatenate(places).T
    proof[question + np.repeat(first_rows[:-1], list(map(len, places))), step, sentence] = True
    return {"proof": torch.from_numpy(proof)}
