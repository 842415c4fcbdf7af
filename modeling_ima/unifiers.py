"""Equations 4 and 5: each sentence proposes a next state, and the proposals are summed with given weights.

A unifier is a function of states [G, Q, H] and weights [G, Q, R] to that sum [G, Q, H].
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from .shared_gru import prefix_tree, project_tokens, run_tree
from .theory_batch import QuestionGrid, TheoryBatch

Unifier = Callable[[Tensor, Tensor], Tensor]


def sentence_unifier(cell: nn.GRUCell, r: Tensor) -> Unifier:
    """One GRU step on each sentence's encoding, as in the authors' code."""
    # Scaled so that all three activations are sigmoids: the second gives 1 - z, the third (tanh + 1) / 2.
    scale = torch.cat([cell.bias_hh.new_full((cell.hidden_size,), factor) for factor in (1, -1, 2)])
    from_r = nn.functional.linear(r, cell.weight_ih * scale[:, None], cell.bias_ih * scale)
    r_reset, r_update, r_new = from_r[:, None].chunk(3, dim=-1)  # each [G, 1, R, H]
    weight, bias = cell.weight_hh * scale[:, None], cell.bias_hh * scale

    def unify(s: Tensor, weights: Tensor) -> Tensor:
        s_reset, s_update, s_new = nn.functional.linear(s, weight, bias)[:, :, None].chunk(3, dim=-1)  # [G, Q, 1, H]
        reset = (r_reset + s_reset).sigmoid_()  # [G, Q, R, H]
        update = (r_update + s_update).sigmoid_()
        new = torch.addcmul(r_new, reset, s_new).sigmoid_()
        half_change = update * (new - (s[:, :, None] + 1) / 2)
        return s * weights.sum(-1, keepdim=True) + 2 * (weights[:, :, None] @ half_change).squeeze(2)

    return unify


def word_unifier(cell: nn.GRUCell, embeddings: nn.Module, batch: TheoryBatch, grid: QuestionGrid) -> Unifier:
    """A GRU over each sentence's words (equation 4). Sentences of a context share their common beginnings."""
    sentences, mask = batch.contexts[grid.contexts], batch.context_mask[grid.contexts]
    sentences = sentences.where(mask, sentences[:, :1])  # padding repeats the first sentence, which costs no step
    groups = torch.arange(len(sentences)).repeat_interleave(sentences.shape[1])
    tree = prefix_tree(batch.tokens[sentences.flatten()], groups, cell.weight_hh.device)
    words = project_tokens(cell, tree, embeddings(tree.vocabulary))[:, None]

    def unify(s: Tensor, weights: Tensor) -> Tensor:
        proposals = run_tree(cell, tree, words, s).unflatten(0, sentences.shape)  # [G, R, Q, H]
        return (weights.mT[..., None] * proposals).sum(1)

    return unify
