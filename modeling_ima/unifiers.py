"""Equations 4 and 5: each sentence proposes a next state, and the proposals are summed with given weights.

A unifier is a function of states [G, Q, H] and weights [G, Q, R] to that sum [G, Q, H].
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from .shared_gru import prefix_tree, project_tokens, run_tree
from .theory_batch import QuestionGrid, TheoryBatch

Unifier = Callable[[Tensor, Tensor], Tensor]


def sentence_unifier(cell: nn.GRUCell, r: Tensor) -> Unifier:
    """One GRU step on each sentence's encoding, as in the authors' code."""
    # Scaled so that all three activations are sigmoids: the second gives 1 - z, the third (tanh + 1) / 2.
    scale = torch.cat([cell.bias_hh.new_full((cell.hidden_size,), factor) for factor in (1, -1, 2)])
    from_r = nn.functional.linear(r, cell.weight_ih * scale[:, None], cell.bias_ih * scale)
    weight, bias = cell.weight_hh * scale[:, None], cell.bias_hh * scale

    def unify(s: Tensor, weights: Tensor) -> Tensor:
        from_s = nn.functional.linear(s, weight, bias)
        # A proposal is s + (1 - z)(tanh - s), or s + 2 (1 - z)(sigmoid - (s + 1) / 2).
        half_change = _WeightedChange.apply(from_r, from_s, ((s + 1) / 2).to(from_s.dtype), weights.to(from_s.dtype))
        return s * weights.sum(-1, keepdim=True) + 2 * half_change

    return unify


class _WeightedChange(torch.autograd.Function):
    """Σ_i weight_i · update_i · (new_i - centre), the largest cost of the model.

    The backward pass works in one scratch tensor that stays in the cache, which makes it twice as fast as autograd.
    """

    @staticmethod
    def forward(ctx: Any, from_r: Tensor, from_s: Tensor, centre: Tensor, weights: Tensor) -> Tensor:
        r_reset, r_update, r_new = from_r[:, None].chunk(3, dim=-1)  # each [G, 1, R, H]
        s_reset, s_update, s_new = from_s[:, :, None].chunk(3, dim=-1)  # each [G, Q, 1, H]
        reset = (r_reset + s_reset).sigmoid_()  # [G, Q, R, H]
        update = (r_update + s_update).sigmoid_()
        spare = None if any(ctx.needs_input_grad) else reset  # with no backward pass, its memory is used again
        new = torch.addcmul(r_new, reset, s_new, out=spare).sigmoid_()
        change = torch.sub(new, centre[:, :, None], out=spare).mul_(update)
        ctx.save_for_backward(reset, update, new, change, s_new, weights)
        return (weights[:, :, None] @ change).squeeze(2)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_sum: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        reset, update, new, change, s_new, weights = ctx.saved_tensors
        d_sum, weights = d_sum[:, :, None], weights[..., None]
        d = change * d_sum
        d_weights = d.sum(-1)
        d.mul_(weights).addcmul_(d, update, value=-1)  # by the update gate's input
        r_update, s_update = d.sum(1), d.sum(2)
        torch.mul(update, d_sum, out=d).mul_(weights)  # by new - centre
        d_centre = -d.sum(2)
        torch.ops.aten.sigmoid_backward(d, new, grad_input=d)  # by new's input
        r_new = d.sum(1)
        d_s_new = d.mul_(reset).sum(2)
        d.addcmul_(d, reset, value=-1).mul_(s_new)  # by the reset gate's input
        d_from_r, d_from_s = torch.cat([d.sum(1), r_update, r_new], -1), torch.cat([d.sum(2), s_update, d_s_new], -1)
        return d_from_r, d_from_s, d_centre, d_weights


def word_unifier(cell: nn.GRUCell, embeddings: nn.Module, batch: TheoryBatch, grid: QuestionGrid) -> Unifier:
    """A GRU over each sentence's words (equation 4). Sentences of a context share their common beginnings."""
    sentences, mask = batch.contexts[grid.contexts], batch.context_mask[grid.contexts]
    sentences = sentences.where(mask, sentences[:, :1])  # padding repeats the first sentence, which costs no step
    groups = torch.arange(len(sentences)).repeat_interleave(sentences.shape[1])
    tree = prefix_tree(batch.tokens[sentences.flatten()], groups, cell.weight_hh.device)
    words = project_tokens(cell, tree, embeddings(tree.vocabulary))

    def unify(s: Tensor, weights: Tensor) -> Tensor:
        proposals = run_tree(cell, tree, words, s).unflatten(0, sentences.shape)  # [G, R, Q, H]
        return (weights.mT[..., None] * proposals).sum(1)

    return unify
