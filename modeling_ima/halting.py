"""Answering early. The paper has no such rule.

A question is answered by the first iteration whose state says that the search is over, and whose logit is further
than `halting_logit` from 0; or else by the last.
"""

import math
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from .fused_ima import FusedScorer, sequential_weights
from .search_loss import has_outcome
from .theory_batch import TheoryBatch, take

_LARGEST_GATE_INPUT = 40  # a gate is saturated long before, and the product of two exponentials stays finite
LEAST_WEIGHT = 1e-6  # a sentence with less proposes no state
BLOCK_PAIRS = 2_048  # of a question and a sentence: few enough to stay in a CPU's cache


def _logit_and_halting(model: Any, states: Tensor) -> tuple[Tensor, Tensor]:
    logit = model.classifier(states).squeeze(-1)
    return logit, has_outcome(model.config, states) & (logit.abs() > model.config.halting_logit)


def halted_logit(model: Any, states: Tensor) -> Tensor:
    """From the states after all the iterations [questions, T, H]."""
    logits, halted = _logit_and_halting(model, states)
    return logits.gather(1, (halted[:, :-1].cumsum(1) == 0).sum(1, keepdim=True))[:, 0]


def _project(cell: nn.GRUCell, x: Tensor, weight: Tensor, bias: Tensor) -> list[Tensor]:
    """One side of `sentence_unifier`'s pairs: its factors of the two gates, and its part of the candidate."""
    *gates, new = nn.functional.linear(x, weight, bias).split(cell.hidden_size, -1)
    reset, update = (gate.clamp(-_LARGEST_GATE_INPUT, _LARGEST_GATE_INPUT).mul_(math.log2(math.e)) for gate in gates)
    return [reset.neg_().exp2_(), update.exp2_(), 2 * new]


def _unify(cell: nn.GRUCell, s: Tensor, inputs: list[Tensor], sentences: Tensor, weights: Tensor) -> Tensor:
    """Equations 4 and 7, on the pairs whose weight counts. `sentences` [questions, R] are rows of the `inputs`."""
    pairs = (weights > LEAST_WEIGHT).nonzero(as_tuple=True)
    asking = pairs[0].contiguous()
    r_reset, r_update, r_new = (take(part, sentences[pairs]) for part in inputs)
    s_reset, s_update, s_new = (take(part, asking) for part in _project(cell, s, cell.weight_hh, cell.bias_hh))
    new = r_new.addcdiv_(s_new, torch.addcmul(s.new_ones(()), r_reset, s_reset, out=r_reset)).sigmoid_()
    update = torch.addcmul(s.new_ones(()), r_update, s_update, out=r_update).reciprocal_()
    firsts = torch.searchsorted(asking, torch.arange(len(s)))
    total = partial(nn.functional.embedding_bag, torch.arange(len(asking)), offsets=firsts, mode="sum")
    weighted_new, weighted_old = (total(x, per_sample_weights=weights[pairs]) for x in (new.mul_(update), update))
    return s + 2 * weighted_new - (s + 1) * weighted_old


@torch.autocast("cpu", enabled=False)
def iterate_until_halted(model: Any, encoded: Tensor, batch: TheoryBatch, iterations: int) -> Tensor:
    """The same logits, with no work on a question that has halted. For a CPU, in float32 and with no gradient."""
    scorer, cell, sizes = FusedScorer(model.scorer), model.unifier, batch.context_mask.sum(1)[batch.context_index]
    from_r, inputs = scorer.of_sentences(encoded), _project(cell, encoded, cell.weight_ih, cell.bias_ih)

    def iterate(rows: Tensor, s: Tensor, from_q: Tensor) -> Tensor:
        context = batch.context_index[rows], slice(int(sizes[rows[-1]]))
        sentences, mask = batch.contexts[context], batch.context_mask[context]
        scores = scorer.scores(s, from_q, take(encoded, sentences), take(from_r, sentences))  # equation 2
        return _unify(cell, s, inputs, sentences, sequential_weights(scores.where(mask, -torch.inf).softmax(-1)))

    rows = (sizes * len(batch.contexts) + batch.context_index).argsort()  # by size, so that little is padding
    states, logits = take(encoded, batch.questions[rows]), encoded.new_zeros(len(rows))
    from_q = scorer.of_questions(states)
    for _ in range(iterations):
        blocks = (sizes[rows].cumsum(0) // BLOCK_PAIRS).unique_consecutive(return_counts=True)[1].tolist()
        states = torch.cat([*map(iterate, rows.split(blocks), states.split(blocks), from_q.split(blocks))])
        logit, halted = _logit_and_halting(model, states)
        logits[rows] = logit
        if halted.all():
            break
        rows, states, from_q = (take(part, (~halted).nonzero()[:, 0]) for part in (rows, states, from_q))
    return logits
