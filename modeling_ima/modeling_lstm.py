"""LSTM-GloVe: one LSTM reads the question and starts a second, which reads the whole context."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import SequenceClassifierOutput

from .glove_model import GloveConfig, GloveModel, take
from .theory_batch import PAD, SENTENCE_END, TheoryBatch, fill_rows


class LSTMConfig(GloveConfig):
    model_type = "ima-lstm"


class LSTMModel(GloveModel):
    config_class = LSTMConfig

    def __init__(self, config: LSTMConfig) -> None:
        super().__init__(config)
        self.question_reader = nn.LSTM(config.embedding_size, config.hidden_size, batch_first=True)
        self.context_reader = nn.LSTM(config.embedding_size, config.hidden_size, batch_first=True)
        self.classifier = nn.Linear(config.hidden_size, 1)
        self.post_init()

    def answer(
        self, batch: TheoryBatch, labels: Tensor | None, output_attentions: bool, **targets: Any
    ) -> SequenceClassifierOutput:
        # PyTorch's LSTM has no half precision on many CPUs.
        with torch.autocast("cpu", enabled=False):
            state = self._read_contexts(batch, self._read_questions(batch))
        return self.classify(self.classifier(state).squeeze(-1), labels)

    def _read_questions(self, batch: TheoryBatch) -> tuple[Tensor, Tensor]:
        questions = batch.tokens[batch.questions]
        words, lengths = self.embeddings(questions.to(self.device)), (questions != PAD).sum(1)
        packed = nn.utils.rnn.pack_padded_sequence(words, lengths, batch_first=True, enforce_sorted=False)
        return self.question_reader(packed)[1]

    def _read_contexts(self, batch: TheoryBatch, start: tuple[Tensor, Tensor]) -> Tensor:
        sentences = nn.functional.pad(batch.tokens, (0, 1), value=SENTENCE_END)[batch.contexts]
        present = (sentences != PAD) & batch.context_mask[..., None]
        lengths = present.sum((1, 2))
        contexts = self.embeddings(fill_rows(sentences[present], lengths).to(self.device))
        # Padded rather than packed, which is much faster on a CPU; the state is read before the padding.
        states, _ = self.context_reader(take(contexts, batch.context_index), start)
        last = torch.arange(len(states)) * states.shape[1] + lengths[batch.context_index] - 1
        return take(states.flatten(0, 1), last)
