"""Equations 2 and 3 before the sigmoid or softmax: how well each sentence fits the state."""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class SentenceScorer(nn.Module):
    """A tanh layer over [s; q; r; (s - r)²; s ⊙ r], then one score, without ever building those features.

    (s - r)² is s² - 2 s ⊙ r + r², so the layer splits into parts that depend on s, q or r alone and one
    product s ⊙ r, which is a matrix product of the states with a matrix made once from the sentences.
    """

    def __init__(self, hidden_size: int, attention_size: int) -> None:
        super().__init__()
        self.features = nn.Linear(5 * hidden_size, attention_size)
        self.score = nn.Linear(attention_size, 1)

    def forward(self, q: Tensor, r: Tensor) -> Callable[[Tensor], Tensor]:
        """From questions [G, Q, H] and sentences [G, R, H], a function of states [G, Q, H] to scores [G, Q, R]."""
        # tanh(x) = 2 sigmoid(2x) - 1, and the sigmoid is faster: the factors are folded into the weights.
        w_s, w_q, w_r, w_square, w_product = (2 * self.features.weight).chunk(5, dim=1)  # each [A, H]
        w_score, b_score = 2 * self.score.weight[0], self.score.bias - self.score.weight.sum()
        w_state = torch.cat([w_s, w_square], dim=1)
        from_q = nn.functional.linear(q, w_q, 2 * self.features.bias)  # [G, Q, A]
        from_r = nn.functional.linear(torch.cat([r, r * r], -1), torch.cat([w_r, w_square], 1))  # [G, R, A]
        products = (r[:, :, None] * (w_product - 2 * w_square)).flatten(1, 2).mT  # [G, H, R * A]
        from_r = from_r.flatten(1)[:, None]

        def scores(s: Tensor) -> Tensor:
            from_s = from_q + nn.functional.linear(torch.cat([s, s * s], -1), w_state)  # [G, Q, A]
            hidden = torch.baddbmm(from_r, s, products).unflatten(-1, (r.shape[1], -1)) + from_s[:, :, None]
            return hidden.sigmoid_() @ w_score + b_score

        return scores
