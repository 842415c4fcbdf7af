"""The `proof` column of the paper's models: which sentences each step of a proof uses, from the prover."""

from functools import lru_cache
from typing import Any

import numpy as np
import torch

from deduction.evidence import evidence_levels
from deduction.problem import Problem
from deduction.sentences import sentence_spans

MAX_STEPS = 16


@lru_cache(maxsize=2**18)
def _marks(context: str, questions: tuple[str, ...]) -> tuple[int, np.ndarray]:
    """The number of sentences, and rows of (question, step, sentence). English that is not parsed gives none."""
    marks = [
        (question, step, sentence)
        for question, levels in enumerate(evidence_levels(context, questions))
        for step, level in enumerate((levels or [])[:MAX_STEPS])
        for sentence in level
    ]
    return len(sentence_spans(context)), np.array(marks, np.int16).reshape(-1, 3)


def proof_targets(tokenizer: Any, problems: list[Problem]) -> dict[str, torch.Tensor]:
    sizes, marks = zip(*(_marks(p.context, tuple(q.text for q in p.questions)) for p in problems), strict=True)
    first_rows = np.cumsum([0, *(len(problem.questions) for problem in problems)])
    proof = np.zeros((first_rows[-1], MAX_STEPS, max(sizes)), bool)
    question, step, sentence = np.concatenate(marks).T
    proof[question + np.repeat(first_rows[:-1], [len(own) for own in marks]), step, sentence] = True
    return {"proof": torch.from_numpy(proof)}
