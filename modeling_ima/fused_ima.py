"""The loop of `Equations.forward`, on the fused kernels.

Shapes: G groups of Q questions that share R sentences, and H hidden units.
"""

from typing import Any

import torch
from torch import Tensor

from .equations import attention, scalar_gate
from .fused_scorer import fused_scorer
from .fused_unifiers import SequentialWeights, sentence_unifier, word_unifier
from .glove_model import Steps, lay_out
from .theory_batch import QuestionGrid, TheoryBatch


def fused_iterations(model: Any, encoded: Tensor, batch: TheoryBatch, grid: QuestionGrid, iterations: int) -> Steps:
    q, r, mask = lay_out(encoded, batch, grid)  # from equation 1
    score, gate = fused_scorer(model.scorer, q, r), model.config.gate
    if model.config.unifier == "words":
        change = word_unifier(model.unifier, model.embedder(batch), batch, grid)
    else:
        change = sentence_unifier(model.unifier, r)

    states, scores = [q], []
    for _ in range(iterations):
        s = states[-1]
        scores.append(score(s).where(mask, -torch.inf))  # equation 2
        weights = attention(scores[-1], gate)  # equation 3 or 6
        if gate == "sequential":
            states.append(s + change(s, SequentialWeights.apply(weights)))  # equations 4 and 7
        else:
            total = weights.sum(-1, keepdim=True) * s + change(s, weights)  # equations 4 and 5
            states.append(scalar_gate(model.gate, total, s) if gate == "scalar" else total)
    return model.classifier(states[-1]), states, scores
