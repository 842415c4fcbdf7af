"""LSTM-GloVe: one LSTM reads the question and starts a second, which reads the whole context."""

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import SequenceClassifierOutput

from .glove_model import GloveConfig, GloveModel
from .theory_batch import PAD, SENTENCE_END, TheoryBatch, fill_rows, take

ROWS_AT_ONCE = 32  # on a CPU, where questions are read in order of length so that little is padding


class LSTMConfig(GloveConfig):
    model_type = "ima-lstm"


class LSTMModel(GloveModel):
    config_class = LSTMConfig
    own_iterations = "does not iterate"

    def __init__(self, config: LSTMConfig) -> None:
        super().__init__(config)
        self.question_reader = nn.LSTM(config.embedding_size, config.hidden_size, batch_first=True)
        self.context_reader = nn.LSTM(config.embedding_size, config.hidden_size, batch_first=True)
        self.classifier = nn.Linear(config.hidden_size, config.num_labels - 1)
        self.post_init()

    def answer(
        self, batch: TheoryBatch, labels: Tensor | None, output_hidden_states: bool = False
    ) -> SequenceClassifierOutput:
        bf16 = torch.is_autocast_enabled("cpu") and torch.get_autocast_dtype("cpu") == torch.bfloat16
        with torch.autocast("cpu", enabled=False):
            start = self._read_questions(batch)
        # Without these instructions, PyTorch's LSTM fails in half precision or gains nothing.
        with torch.autocast("cpu", enabled=bf16 and torch.cpu._is_avx512_bf16_supported()):
            state = self._read_contexts(batch, start)
        states = (start[0][0], state) if output_hidden_states else None
        return self.classify(self.classifier(state), labels, hidden_states=states)

    def _read_questions(self, batch: TheoryBatch) -> tuple[Tensor, Tensor]:
        questions = batch.tokens[batch.questions]
        words, lengths = self.embedder(batch)(questions.to(self.device)), (questions != PAD).sum(1)
        packed = nn.utils.rnn.pack_padded_sequence(words, lengths, batch_first=True, enforce_sorted=False)
        return self.question_reader(packed)[1]

    def _read_contexts(self, batch: TheoryBatch, start: tuple[Tensor, Tensor]) -> Tensor:
        sentences = nn.functional.pad(batch.tokens, (0, 1), value=SENTENCE_END)[batch.contexts]
        present = (sentences != PAD) & batch.context_mask[..., None]
        lengths = present.sum((1, 2))
        contexts = self.embedder(batch)(fill_rows(sentences[present], lengths).to(self.device))
        order = lengths[batch.context_index].argsort(stable=True)
        last_states = []
        for rows in order.split(ROWS_AT_ONCE if contexts.is_cpu else len(order)):
            index = batch.context_index[rows]
            ends = lengths[index] - 1
            words = take(contexts[:, : int(ends[-1]) + 1], index)
            # Padded rather than packed, which is much faster on a CPU; the state is read before the padding.
            states, _ = self.context_reader(words, (take(start[0][0], rows)[None], take(start[1][0], rows)[None]))
            last_states.append(take(states.flatten(0, 1), torch.arange(len(rows)) * states.shape[1] + ends))
        return take(torch.cat(last_states), order.argsort())
