"""Equations 4, 5 and 7, fused: each sentence proposes a next state, and the proposals are summed with given weights.

A unifier is a function of states s [G, Q, H] and weights [G, Q, R] to Σ_i weight_i · (proposal_i - s) [G, Q, H].
"""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from .fused_gru import gate_factors, prefix_tree, tree_gru
from .theory_batch import Embedder, QuestionGrid, TheoryBatch

Unifier = Callable[[Tensor, Tensor], Tensor]


def sentence_unifier(cell: nn.GRUCell, r: Tensor) -> Unifier:
    """One GRU step on each sentence's encoding."""
    # Scaled so that 1 + exp gives 1 / reset and 1 / (1 - z), and the sigmoid gives (tanh + 1) / 2.
    scale = gate_factors(cell, -1, 1, 2)
    from_r = nn.functional.linear(r, cell.weight_ih * scale[:, None], cell.bias_ih * scale)
    weight, bias = cell.weight_hh * scale[:, None], cell.bias_hh * scale
    gates = _PairGates(from_r)

    def unify(s: Tensor, weights: Tensor) -> Tensor:
        from_s = nn.functional.linear(s, weight, bias)
        return _WeightedChange.apply(from_r, from_s, s.to(from_s.dtype), weights.to(from_s.dtype), gates)

    return unify


class _PairGates:
    """1 + exp(a + b) for each sentence's a and each state's b: one over the reset gate, and over the update gate.

    As 1 + exp(a) exp(b) it needs no exponential for each pair, which is most of a sigmoid's cost.
    """

    def __init__(self, from_r: Tensor) -> None:
        self.a = self._gate_inputs(from_r)[:, None]  # [G, 1, R, 2H]
        self.exp_a = self._exp_in_range(self.a)

    def __call__(self, from_s: Tensor) -> list[Tensor]:
        b = self._gate_inputs(from_s)[:, :, None]  # [G, Q, 1, 2H]
        if self.exp_a is None or (exp_b := self._exp_in_range(b)) is None:
            return [(x + y).exp_().add_(1) for x, y in zip(self.a.chunk(2, -1), b.chunk(2, -1), strict=True)]
        one = b.new_ones(())
        return [torch.addcmul(one, x, y) for x, y in zip(self.exp_a.chunk(2, -1), exp_b.chunk(2, -1), strict=True)]

    @staticmethod
    def _gate_inputs(projected: Tensor) -> Tensor:
        return projected.detach()[..., : projected.shape[-1] // 3 * 2]

    @staticmethod
    def _exp_in_range(x: Tensor) -> Tensor | None:
        """None if a factor could be 0 or infinite, and on a GPU, where looking would make the host wait."""
        if x.is_cpu and float(x.abs().amax()) < -math.log(torch.finfo(x.dtype).tiny):
            return (x * math.log2(math.e)).exp2_()  # faster than exp
        return None


class _WeightedChange(torch.autograd.Function):
    """Σ_i weight_i · (1 - z_i)(tanh_i - s), the largest cost of the model, as 2 (1 - z_i)(sigmoid_i - (s + 1) / 2).

    The backward pass works in one scratch tensor that stays in the cache, which makes it twice as fast as autograd.
    """

    @staticmethod
    def forward(ctx: Any, from_r: Tensor, from_s: Tensor, s: Tensor, weights: Tensor, gates: _PairGates) -> Tensor:
        hidden, centre, weights = s.shape[-1], (s[:, :, None] + 1) / 2, 2 * weights
        r_new, s_new = from_r[:, None, :, -hidden:], from_s[:, :, None, -hidden:]
        over_reset, over_update = gates(from_s)  # each [G, Q, R, H]
        spare = None if any(ctx.needs_input_grad) else over_reset  # with no backward pass, its memory is used again
        new = torch.addcdiv(r_new, s_new, over_reset, out=spare).sigmoid_()
        change = torch.sub(new, centre, out=spare).div_(over_update)
        ctx.save_for_backward(over_reset, over_update, new, change, s_new, weights)
        return (weights[:, :, None] @ change).squeeze(2)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_sum: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, None]:
        over_reset, over_update, new, change, s_new, weights = ctx.saved_tensors
        d_sum, weights = d_sum[:, :, None], weights[..., None]
        d = change * d_sum
        d_weights = 2 * d.sum(-1)
        d.mul_(weights).addcdiv_(d, over_update, value=-1)  # by the update gate's input, negated
        r_update, s_update = -d.sum(1), -d.sum(2)
        torch.div(d_sum, over_update, out=d).mul_(weights)  # by new - centre
        d_s = d.sum(2) / -2
        torch.ops.aten.sigmoid_backward(d, new, grad_input=d)  # by new's input
        r_new = d.sum(1)
        d_s_new = d.div_(over_reset).sum(2)
        d.addcdiv_(d, over_reset, value=-1).mul_(-s_new)  # by the reset gate's input
        d_from_r, d_from_s = torch.cat([d.sum(1), r_update, r_new], -1), torch.cat([d.sum(2), s_update, d_s_new], -1)
        return d_from_r, d_from_s, d_s, d_weights, None


def word_unifier(cell: nn.GRUCell, embed: Embedder, batch: TheoryBatch, grid: QuestionGrid) -> Unifier:
    """A GRU over each sentence's words (equation 4). Sentences of a context share their common beginnings."""
    sentences, mask = batch.contexts[grid.contexts], batch.context_mask[grid.contexts]
    sentences = sentences.where(mask, sentences[:, :1])  # padding repeats the first sentence, which costs no step
    groups = torch.arange(len(sentences)).repeat_interleave(sentences.shape[1])
    tree = prefix_tree(batch.tokens[sentences.flatten()], groups, cell.weight_hh.device)
    read = tree_gru(cell, tree, embed(tree.vocabulary))

    def unify(s: Tensor, weights: Tensor) -> Tensor:
        weights = weights.to(s.dtype)
        proposals = read(s).unflatten(0, sentences.shape)  # [G, R, Q, H]
        return (weights.mT[..., None] * proposals).sum(1) - weights.sum(-1, keepdim=True) * s

    return unify


class SequentialWeights(torch.autograd.Function):
    """Equation 7 unrolled: sentence i has weight g_i ∏_{k>i} (1 - g_k), and the old state what is left.

    By hand, because the gradient of `cumprod` makes the host wait for a GPU.
    """

    @staticmethod
    def forward(ctx: Any, gates: Tensor) -> Tensor:
        gates = gates.to(torch.promote_types(gates.dtype, torch.float32))
        # The gates sum to 1, so only one can be near it. The clamp moves no weight by more than the rounding error.
        kept = (1 - gates).clamp_(min=torch.finfo(gates.dtype).eps ** 2)
        so_far = kept.cumprod(-1)
        later = so_far[..., -1:] / so_far
        weights = gates * later
        ctx.save_for_backward(kept, later, weights)
        return weights

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_weights: Tensor) -> Tensor:
        kept, later, weights = ctx.saved_tensors
        earlier = nn.functional.pad(d_weights * weights, (1, -1)).cumsum(-1)
        return (d_weights * later).addcdiv_(earlier, kept, value=-1)
