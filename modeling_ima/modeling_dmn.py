"""DMN-GloVe: the dynamic memory network baseline (Kumar et al. 2016)."""

import torch
from torch import Tensor, nn

from .equations import SentenceScorer
from .fused_gru import gru_step
from .fused_scorer import fused_scorer
from .glove_model import GloveConfig, SentenceModel, Steps, lay_out
from .theory_batch import QuestionGrid, TheoryBatch


class DMNConfig(GloveConfig):
    model_type = "ima-dmn"

    attention_size: int = 64
    num_iterations: int = 4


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

    def iterate(self, encoded: Tensor, batch: TheoryBatch, grid: QuestionGrid, iterations: int) -> Steps:
        q, r, mask = lay_out(encoded, batch, grid)
        score, cell = fused_scorer(self.scorer, q, r), self.episode
        sentences = nn.functional.linear(r, cell.weight_ih, cell.bias_ih).split(1, dim=1)  # each [G, 1, 3H]

        state, states, scores = q, [q], []
        for _ in range(iterations):
            scores.append(score(state).where(mask, -torch.inf))  # [G, Q, R]
            for sentence, gate in zip(sentences, self.attention(scores[-1]).split(1, dim=-1), strict=True):
                state = torch.addcmul(state, gate, gru_step(cell, sentence, state) - state)
            states.append(state)
        return self.classifier(state), states, scores
