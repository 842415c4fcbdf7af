"""DMN-GloVe: the dynamic memory network baseline (Kumar et al. 2016)."""

import torch
from torch import Tensor, nn

from .equations import SentenceScorer
from .fused_ima import FusedScorer
from .glove_model import SentenceConfig, SentenceModel
from .question_grid import Grid, Steps
from .theory_batch import TheoryBatch


class DMNConfig(SentenceConfig):
    model_type = "ima-dmn"

    attention_size: int = 64

    def check(self) -> None:
        super().check()
        self.check_positive("attention_size")


class DMNModel(SentenceModel):
    config_class = DMNConfig

    def __init__(self, config: DMNConfig) -> None:
        super().__init__(config)
        self.scorer = SentenceScorer(config.hidden_size, config.attention_size)
        self.episode = nn.GRUCell(config.hidden_size, config.hidden_size)
        self.classifier = nn.Linear(config.hidden_size, config.num_labels - 1)
        self.post_init()

    def attention(self, scores: Tensor) -> Tensor:
        return scores.sigmoid()

    def iterate(self, encoded: Tensor, batch: TheoryBatch, grid: Grid, iterations: int) -> Steps:
        q, r, mask = grid.lay_out(encoded)
        score, cell = FusedScorer(self.scorer).on(q, r, mask), self.episode
        sentences = nn.functional.linear(r, cell.weight_ih, cell.bias_ih).split(1, dim=1)  # each [G, 1, 3H]

        state, states, scores = q, [q], []
        for _ in range(iterations):
            scores.append(score(state))  # [G, Q, R]
            for sentence, gate in zip(sentences, self.attention(scores[-1]).split(1, dim=-1), strict=True):
                state = torch.addcmul(state, gate, _gru_step(cell, sentence, state) - state)
            states.append(state)
        return self.classifier(state), states, scores


def _gru_step(cell: nn.GRUCell, from_input: Tensor, state: Tensor) -> Tensor:
    """`cell(x, state)`, given the projection of x, which many states can share."""
    sizes = [2 * cell.hidden_size, cell.hidden_size]
    input_gates, input_new = from_input.split(sizes, dim=-1)
    state_gates, state_new = nn.functional.linear(state, cell.weight_hh, cell.bias_hh).split(sizes, dim=-1)
    reset, keep = (input_gates + state_gates).sigmoid_().chunk(2, dim=-1)
    new = torch.addcmul(input_new, reset, state_new).mul_(2).sigmoid_() * 2 - 1
    return torch.addcmul(new, keep, state - new)
