"""DMN-GloVe: the dynamic memory network baseline (Kumar et al. 2016)."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import SequenceClassifierOutput

from .glove_model import GloveConfig, SentenceModel, take
from .sentence_scorer import SentenceScorer
from .shared_gru import gru_step
from .theory_batch import TheoryBatch, question_grid


class DMNConfig(GloveConfig):
    model_type = "ima-dmn"

    attention_size: int = 64
    num_iterations: int = 4

    def check(self) -> None:
        super().check()
        self.check_positive("attention_size", "num_iterations")


class DMNModel(SentenceModel):
    config_class = DMNConfig

    def __init__(self, config: DMNConfig) -> None:
        super().__init__(config)
        self.scorer = SentenceScorer(config.hidden_size, config.attention_size)
        self.episode = nn.GRUCell(config.hidden_size, config.hidden_size)
        self.classifier = nn.Linear(config.hidden_size, 1)
        self.post_init()

    def answer(
        self, batch: TheoryBatch, labels: Tensor | None, output_attentions: bool, **targets: Any
    ) -> SequenceClassifierOutput:
        grid = question_grid(batch)
        q, r, mask = self.encode(batch, grid)
        score, cell = self.scorer(q, r), self.episode
        sentences = nn.functional.linear(r, cell.weight_ih, cell.bias_ih).split(1, dim=1)  # each [G, 1, 3H]

        state, attentions = q, []
        for _ in range(self.config.num_iterations):
            gates = score(state).sigmoid() * mask  # [G, Q, R]
            for sentence, gate in zip(sentences, gates.split(1, dim=-1), strict=True):
                state = torch.addcmul(state, gate, gru_step(cell, sentence, state) - state)
            attentions.append(gates.flatten(0, 1))

        logit = take(self.classifier(state).flatten(), grid.places)
        return self.classify(
            logit, labels, tuple(take(a, grid.places) for a in attentions) if output_attentions else None
        )
