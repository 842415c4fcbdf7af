"""The paper's equations 1-7 in plain PyTorch. `implementation="plain"` runs them; `fused_*` computes the same faster.

Shapes: B questions, each with R sentences of L words; states of size H; T iterations.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .theory_batch import PAD, Embedder, reverse_rows


class Trace(NamedTuple):
    logit: Tensor  # [B], of "true"; with three labels [B, 2], of "true" and "unknown"
    states: Any = None  # [B, T + 1, H], first the question's
    scores: Any = None  # [B, T, R], before the sigmoid or softmax


class Equations(nn.Module):
    """The forward pass, on the weights of an `IMAModel`."""

    def __init__(self, model: Any, embed: Embedder) -> None:
        super().__init__()
        self.model, self.config, self.embed = model, model.config, embed

    def forward(self, context: Tensor, question: Tensor, iterations: int) -> Trace:
        """`context` [B, R, L] and `question` [B, L] are token ids."""
        q, r = self.encode(question), self.encode(context)  # [B, H] and [B, R, H]
        s, states, scores = q, [q], []
        for _ in range(iterations):
            score = self.model.scorer(s, q, r).where(context[..., 0] != PAD, -torch.inf)  # [B, R]
            s = self.update(s, attention(score, self.config.gate), self.unify(s, context, r))
            states.append(s)
            scores.append(score)
        return Trace(self.model.classifier(s).squeeze(-1), torch.stack(states, 1), torch.stack(scores, 1))

    def encode(self, ids: Tensor) -> Tensor:
        start = self.model.encoder.weight_hh.new_zeros(*ids.shape[:-1], self.config.hidden_size)
        return self.read(self.model.encoder, reverse_rows(ids), start)  # equation 1, read backwards

    def unify(self, s: Tensor, context: Tensor, r: Tensor) -> Tensor:
        """The next state that each sentence proposes: [B, R, H]."""
        start = s[:, None].expand_as(r)
        if self.config.unifier == "words":
            return self.read(self.model.unifier, context, start)  # equation 4
        return self.model.unifier(r.flatten(0, 1), start.flatten(0, 1)).view_as(r)

    def update(self, s: Tensor, weights: Tensor, proposals: Tensor) -> Tensor:
        """The next state [B, H], from the attention [B, R] and the proposals [B, R, H]."""
        if self.config.gate == "sequential":
            for g, h in zip(weights[..., None].unbind(1), proposals.unbind(1), strict=True):
                s = g * h + (1 - g) * s  # equation 7
            return s
        total = (weights[..., None] * proposals).sum(1)  # equation 5
        return scalar_gate(self.model.gate, total, s) if self.config.gate == "scalar" else total

    def read(self, gru: nn.GRUCell, ids: Tensor, start: Tensor) -> Tensor:
        """The state [..., H] of a GRU after the words [..., L]. Padding leaves the state as it is."""
        ids, h = ids.flatten(0, -2), start.flatten(0, -2)
        for word, present in zip(self.embed(ids).unbind(1), (ids != PAD).unbind(1), strict=True):
            h = gru(word, h).where(present[:, None], h)
        return h.view_as(start)


class SentenceScorer(nn.Module):
    """How well each sentence fits the state: from s [B, H], q [B, H] and r [B, R, H] to [B, R]."""

    def __init__(self, hidden_size: int, attention_size: int) -> None:
        super().__init__()
        self.features = nn.Linear(5 * hidden_size, attention_size)  # U
        self.score = nn.Linear(attention_size, 1)  # W

    def forward(self, s: Tensor, q: Tensor, r: Tensor) -> Tensor:
        s, q = s[:, None].expand_as(r), q[:, None].expand_as(r)
        w = torch.cat([s, q, r, (s - r) ** 2, s * r], -1)  # equation 2
        return self.score(self.features(w).tanh()).squeeze(-1)  # W(Uw + b) + b, with the tanh of the authors' code


def attention(scores: Tensor, gate: str) -> Tensor:
    if gate in ("sequential", "softmax_sum"):
        return scores.softmax(-1)  # equation 6
    return scores.sigmoid()  # equation 3


def scalar_gate(gate: nn.Linear, new: Tensor, old: Tensor) -> Tensor:
    """One gate between the old state and equation 5's. It is not in the paper."""
    return old + gate(torch.cat([new, old], -1)).sigmoid() * (new - old)
