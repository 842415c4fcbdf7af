"""Equation 2, fused: what `SentenceScorer` computes, without ever building its features."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable


def fused_scorer(scorer: Any, q: Tensor, r: Tensor) -> Callable[[Tensor], Tensor]:
    """From questions [G, Q, H] and sentences [G, R, H], a function of states [G, Q, H] to scores [G, Q, R].

    (s - r)² is s² - 2 s ⊙ r + r², so the layer splits into parts that depend on s, q or r alone and one
    product s ⊙ r, a fifth of the features.
    """
    # tanh(x) = 2 sigmoid(2x) - 1, and the sigmoid is faster: the factors are folded into the weights.
    w_s, w_q, w_r, w_square, w_product = (2 * scorer.features.weight).chunk(5, dim=1)  # each [A, H]
    w_score, b_score = 2 * scorer.score.weight[0], scorer.score.bias - scorer.score.weight.sum()
    w_state = torch.cat([w_s, w_square], dim=1)
    from_q = nn.functional.linear(q, w_q, 2 * scorer.features.bias)  # [G, Q, A]
    from_r = nn.functional.linear(torch.cat([r, r * r], -1), torch.cat([w_r, w_square], 1))  # [G, R, A]
    w_pair = w_product - 2 * w_square

    def scores(s: Tensor) -> Tensor:
        from_s = from_q + nn.functional.linear(torch.cat([s, s * s], -1), w_state)  # [G, Q, A]
        parts = (s, r, w_pair, from_r, from_s, w_score)
        return _Scores.apply(*(part.to(from_s.dtype) for part in parts)) + b_score

    return scores


class _Scores(torch.autograd.Function):
    """w · sigmoid(w_pair (s ⊙ r) + from_r + from_s). One tall matrix product is faster than one for each group."""

    @staticmethod
    def forward(ctx: Any, s: Tensor, r: Tensor, w_pair: Tensor, from_r: Tensor, from_s: Tensor, w: Tensor) -> Tensor:
        s, r = s[:, :, None], r[:, None]
        hidden = from_r[:, None] + from_s[:, :, None]  # [G, Q, R, A]
        hidden.flatten(0, 2).addmm_((s * r).flatten(0, 2), w_pair.T).sigmoid_()
        ctx.save_for_backward(s, r, w_pair, hidden, w)
        return hidden @ w

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_scores: Tensor) -> tuple[Tensor, ...]:
        s, r, w_pair, hidden, w = ctx.saved_tensors
        d_w = d_scores.flatten() @ hidden.flatten(0, 2)
        d = d_scores[..., None] * w
        torch.ops.aten.sigmoid_backward(d, hidden, grad_input=d)
        scratch = s * r
        d_w_pair = d.flatten(0, 2).T @ scratch.flatten(0, 2)
        d_product = d @ w_pair
        d_s, d_r = torch.mul(d_product, r, out=scratch).sum(2), d_product.mul_(s).sum(1)
        return d_s, d_r, d_w_pair, d.sum(1), d.sum(2), d_w
