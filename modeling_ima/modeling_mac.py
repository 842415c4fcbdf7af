"""MAC-GloVe: the memory, attention and control baseline (Hudson and Manning 2018)."""

from typing import Any

import torch
from torch import Tensor, nn

from .errors import ModelInputError
from .fused_gru import encode
from .glove_model import SentenceConfig, SentenceModel
from .question_grid import Grid, Steps
from .theory_batch import PAD, TheoryBatch, leading_mask, reverse_rows, send, take


class MACConfig(SentenceConfig):
    """Each iteration has its own question projection, so `num_iterations` cannot exceed `max_iterations`."""

    model_type = "ima-mac"

    max_iterations: int | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        self.max_iterations = self.max_iterations or self.num_iterations
        super().__post_init__(**kwargs)

    def check(self) -> None:
        super().check()
        self.check_positive("max_iterations")
        if self.max_iterations and self.num_iterations > self.max_iterations:
            has = f"this MAC has weights for {self.max_iterations}"
            raise ModelInputError(f"num_iterations is {self.num_iterations}, but {has}; use at most that many")


class MACModel(SentenceModel):
    config_class = MACConfig
    works_in_parts = False  # it does too little for each sentence to gain from them

    def __init__(self, config: MACConfig) -> None:
        super().__init__(config)
        hidden = config.hidden_size
        self.question_steps = nn.Linear(hidden, hidden * (config.max_iterations or config.num_iterations))
        self.control_query = nn.Linear(2 * hidden, hidden)
        self.control_score = nn.Linear(hidden, 1, bias=False)
        self.read_memory = nn.Linear(hidden, hidden)
        self.read_sentence = nn.Linear(hidden, hidden)
        self.read_merge = nn.Linear(2 * hidden, hidden, bias=False)
        self.read_score = nn.Linear(hidden, 1, bias=False)
        self.write_merge = nn.Linear(2 * hidden, hidden)
        self.past_score = nn.Linear(hidden, 1, bias=False)
        self.past_merge = nn.Linear(2 * hidden, hidden)
        self.write_gate = nn.Linear(hidden, 1)
        outputs = config.num_labels - 1
        self.classifier = nn.Sequential(nn.Linear(2 * hidden, hidden), nn.ELU(), nn.Linear(hidden, outputs))
        self.post_init()

    def iterate(self, encoded: Tensor, batch: TheoryBatch, grid: Grid, iterations: int) -> Steps:
        q, r, mask = grid.lay_out(encoded)
        words, word_mask = self._question_words(batch, grid)
        keys = torch.cat([self.read_sentence(r), r], -1).mT  # [G, 2H, R]
        steps = self.question_steps(q).split(self.config.hidden_size, dim=-1)

        controls, memories, scores = [q], [q], []
        for step in steps[:iterations]:
            memory = memories[-1]
            query = self.control_query(torch.cat([controls[-1], step], -1)) * self.control_score.weight
            control = _attend(query, words, words, word_mask)

            # The score w·(c ⊙ W[m ⊙ k; r]) is linear in [k; r], so W is applied to the control instead.
            for_keys, for_sentences = ((control * self.read_score.weight) @ self.read_merge.weight).chunk(2, -1)
            score = torch.cat([for_keys * self.read_memory(memory), for_sentences], -1) @ keys
            scores.append(score.where(mask, -torch.inf))  # [G, Q, R]

            written = self.write_merge(torch.cat([self.attention(scores[-1]) @ r, memory], -1))
            past = _attend(control * self.past_score.weight, torch.stack(controls, 2), torch.stack(memories, 2))
            written = self.past_merge(torch.cat([past, written], -1))
            memories.append(written + self.write_gate(control).sigmoid() * (memory - written))
            controls.append(control)
        return self.classifier(torch.cat([q, memories[-1]], -1)), memories, scores

    def _question_words(self, batch: TheoryBatch, grid: Grid) -> tuple[Tensor, Tensor]:
        """The encoder's state after each word of each question [G, Q, words, H], and their mask."""
        rows, index = grid.questions.unique(return_inverse=True)
        tokens = reverse_rows(batch.tokens[rows])
        states = encode(self.encoder, self.embedder(batch), tokens, every_word=True)
        present = leading_mask((tokens != PAD).sum(1))
        numbers = present.flatten().cumsum(0).view_as(present) - 1
        return take(states, numbers[index]), send(present[index], self.device)


def _attend(query: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None = None) -> Tensor:
    scores = (query[:, :, None] * keys).sum(-1)
    weights = (scores if mask is None else scores.where(mask, -torch.inf)).softmax(-1)
    return (weights[..., None] * values).sum(2)
