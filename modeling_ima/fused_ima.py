"""Equations 2 to 7, fused: what the loop of `Equations.forward` computes, for a grid of questions.

Shapes: G groups of Q questions that share R sentences, H hidden units and A units of attention.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable
from torch.nn.functional import linear, pad

from .equations import attention, scalar_gate
from .fused_gru import gate_factors, prefix_tree, sigmoid_backward, tree_gru
from .question_grid import Grid, Steps
from .theory_batch import Embedder, TheoryBatch

# From states s [G, Q, H] and weights [G, Q, R] to Σ_i weight_i · (proposal_i - s) [G, Q, H].
Unifier = Callable[[Tensor, Tensor], Tensor]


def fused_iterations(model: Any, encoded: Tensor, batch: TheoryBatch, grid: Grid, iterations: int) -> Steps:
    q, r, mask = grid.lay_out(encoded)  # from equation 1
    score, gate = FusedScorer(model.scorer).on(q, r, mask), model.config.gate
    if model.config.unifier == "words":
        change = word_unifier(model.unifier, model.embedder(batch), batch.tokens, grid)
    else:
        change = sentence_unifier(model.unifier, r)

    s, states, scores = q, [q], []
    for _ in range(iterations):
        scores.append(score(s))  # equation 2
        weights = attention(scores[-1], gate)  # equation 3 or 6
        if gate == "sequential":
            s = s + change(s, sequential_weights(weights))  # equations 4 and 7
        else:
            total = weights.sum(-1, keepdim=True) * s + change(s, weights)  # equations 4 and 5
            s = scalar_gate(model.gate, total, s) if gate == "scalar" else total
        states.append(s)
    return model.classifier(s), states, scores


class FusedScorer:
    """What a `SentenceScorer` computes, without ever building its features.

    (s - r)² is s² - 2 s ⊙ r + r², so the layer splits into parts that depend on s, q or r alone and one
    product s ⊙ r, a fifth of the features.
    """

    def __init__(self, scorer: Any) -> None:
        # tanh(x) = 2 sigmoid(2x) - 1, and the sigmoid is faster: the factors are folded into the weights.
        self.w_s, self.w_q, self.w_r, self.w_square, w_product = (2 * scorer.features.weight).chunk(5, dim=1)
        self.w_pair, self.bias = w_product - 2 * self.w_square, 2 * scorer.features.bias
        self.w_score, self.b_score = 2 * scorer.score.weight[0], scorer.score.bias - scorer.score.weight.sum()

    def of_questions(self, q: Tensor) -> Tensor:
        return linear(q, self.w_q, self.bias)

    def of_sentences(self, r: Tensor) -> Tensor:
        return linear(r, self.w_r) + linear(r * r, self.w_square)

    def scores(self, s: Tensor, from_q: Tensor, r: Tensor, from_r: Tensor) -> Tensor:
        """[..., R], from s [..., H] and r [..., R, H], with the parts of the two methods above."""
        from_s = from_q + linear(s, self.w_s) + linear(s * s, self.w_square)
        hidden = linear(s[..., None, :] * r, self.w_pair) + from_r
        return hidden.add_(from_s[..., None, :]).sigmoid_() @ self.w_score + self.b_score

    def on(self, q: Tensor, r: Tensor, mask: Tensor) -> Callable[[Tensor], Tensor]:
        """From `Grid.lay_out`, a function of states [G, Q, H] to scores [G, Q, R]."""
        parts = self.of_questions(q), r[:, None], self.of_sentences(r)[:, None]
        return lambda s: self.scores(s, *parts).where(mask, -torch.inf)


def sequential_weights(gates: Tensor) -> Tensor:
    """Equation 7 unrolled: sentence i has weight g_i ∏_{k>i} (1 - g_k), and the old state what is left."""
    gates = gates.to(torch.promote_types(gates.dtype, torch.float32))
    # The gates sum to 1, so only one can be near it. The clamp moves no weight by more than the rounding error.
    kept = (1 - gates).clamp(min=torch.finfo(gates.dtype).eps ** 2)
    # By logarithms, because the gradient of `cumprod` makes the host wait for a GPU.
    return gates * pad(kept.log().flip(-1), (1, -1)).cumsum(-1).flip(-1).exp()


def word_unifier(cell: nn.GRUCell, embed: Embedder, tokens: Tensor, grid: Grid) -> Unifier:
    """A GRU over each sentence's words (equation 4). Sentences of a context share their common beginnings."""
    sentences = grid.sentences.where(grid.mask, grid.sentences[:, :1])  # padding repeats one, which costs no step
    groups = torch.arange(len(sentences)).repeat_interleave(sentences.shape[1])
    tree = prefix_tree(tokens[sentences.flatten()], groups, cell.weight_hh.device)
    read = tree_gru(cell, tree, embed(tree.vocabulary))

    def unify(s: Tensor, weights: Tensor) -> Tensor:
        weights = weights.to(s.dtype)
        proposals = read(s).unflatten(0, sentences.shape)  # [G, R, Q, H]
        return (weights.mT[..., None] * proposals).sum(1) - weights.sum(-1, keepdim=True) * s

    return unify


def sentence_unifier(cell: nn.GRUCell, r: Tensor) -> Unifier:
    """One GRU step on each sentence's encoding.

    A gate is 1 / (1 + exp(a + b)), for the sentence's a and the state's b. As exp(a) exp(b) it needs no exponential
    for each pair, which is most of a sigmoid's cost.
    """
    # Scaled so that 1 + exp gives 1 / reset and 1 / (1 - z), and the sigmoid gives (tanh + 1) / 2.
    scale, gates = gate_factors(cell, -1, 1, 2), 2 * cell.hidden_size
    from_r = linear(r, cell.weight_ih * scale[:, None], cell.bias_ih * scale)[:, None]  # [G, 1, R, 3H]
    weight, bias = cell.weight_hh * scale[:, None], cell.bias_hh * scale
    exp_a = _exp_in_range(a := from_r.detach()[..., :gates])

    def unify(s: Tensor, weights: Tensor) -> Tensor:
        from_s = linear(s, weight, bias)[:, :, None]  # [G, Q, 1, 3H]
        exp_b = _exp_in_range(b := from_s.detach()[..., :gates])
        if exp_a is None or exp_b is None:
            over_gates = [*(a + b).exp_().add_(1).chunk(2, -1)]
        else:
            over_gates = [*map(partial(torch.addcmul, b.new_ones(())), exp_a.chunk(2, -1), exp_b.chunk(2, -1))]
        return _WeightedChange.apply(from_r, from_s, s.to(b.dtype), weights.to(b.dtype), over_gates)

    return unify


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
    def forward(ctx: Any, from_r: Tensor, from_s: Tensor, s: Tensor, weights: Tensor, over_gates: Any) -> Tensor:
        r_new, s_new = from_r[..., -s.shape[-1] :], from_s[..., -s.shape[-1] :]
        over_reset, over_update = over_gates  # each [G, Q, R, H]
        spare = None if any(ctx.needs_input_grad) else over_reset  # with no backward pass, its memory is used again
        new, weights = torch.addcdiv(r_new, s_new, over_reset, out=spare).sigmoid_(), 2 * weights
        change = torch.sub(new, (s[:, :, None] + 1) / 2, out=spare).div_(over_update)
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
        sigmoid_backward(d, new, grad_input=d)  # by new's input
        r_new = d.sum(1)
        d_s_new = d.div_(over_reset).sum(2)
        d.addcdiv_(d, over_reset, value=-1).mul_(-s_new)  # by the reset gate's input
        d_from_r, d_from_s = torch.cat([d.sum(1), r_update, r_new], -1), torch.cat([d.sum(2), s_update, d_s_new], -1)
        return d_from_r[:, None], d_from_s[:, :, None], d_s, d_weights, None
