"""The recurrent models as one would first write them in PyTorch: a padded row for each question, and `nn.GRU`.

Each port runs on the weights of the fast model, so that a test can check that both give the same logits.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from deduction.sentences import split_sentences
from modeling_ima.theory_batch import SENTENCE_END, UNKNOWN

BATCH_SIZE = 32
_WORD = re.compile(r"\w+|[^\w\s]")

Row = tuple[list[list[int]], list[int]]


def tokenise(vocabulary: Mapping[str, int], context: str, question: str) -> Row:
    def ids(sentence: str) -> list[int]:
        return [vocabulary.get(word, UNKNOWN) for word in _WORD.findall(sentence.lower().rstrip(".!?"))]

    return [ids(sentence) for sentence in split_sentences(context)], ids(question)


def collate(rows: Sequence[Row], device: torch.device) -> tuple[Tensor, Tensor]:
    """Contexts [B, R, L] and questions [B, L], padded to the batch's longest."""
    sentences = max(len(context) for context, _ in rows)
    words = max(len(sentence) for context, _ in rows for sentence in context)
    question_words = max(len(question) for _, question in rows)
    contexts = [[s + [0] * (words - len(s)) for s in c] + [[0] * words] * (sentences - len(c)) for c, _ in rows]
    questions = [question + [0] * (question_words - len(question)) for _, question in rows]
    return torch.tensor(contexts, device=device), torch.tensor(questions, device=device)


def _as_gru(cell: nn.GRUCell) -> nn.GRU:
    gru = nn.GRU(cell.input_size, cell.hidden_size, batch_first=True)
    gru.load_state_dict({f"{name}_l0": value for name, value in cell.state_dict().items()})
    return gru


def _last_state(gru: nn.GRU, vectors: Tensor, lengths: Tensor, start: Tensor | None = None) -> Tensor:
    if vectors.shape[1] == 1:
        return gru(vectors, start)[1][0]
    # Packed, which is half as fast again as running over the padding.
    packed = nn.utils.rnn.pack_padded_sequence(vectors, lengths.clamp(min=1).cpu(), True, enforce_sorted=False)
    return gru(packed, start)[1][0]


class PlainPort(nn.Module):
    def __init__(self, fast: Any) -> None:
        super().__init__()
        self.fast, self.config = fast, fast.config

    def encode(self, gru: nn.GRU, ids: Tensor) -> Tensor:
        lengths = (ids != 0).sum(1)
        backwards = (lengths[:, None] - 1 - torch.arange(ids.shape[1], device=ids.device)).clamp(min=0)
        return _last_state(gru, self.fast.embeddings(ids.gather(1, backwards)), lengths)

    def scores(self, s: Tensor, q: Tensor, r: Tensor) -> Tensor:
        s, q = s[:, None].expand_as(r), q[:, None].expand_as(r)
        features = torch.cat([s, q, r, (s - r) ** 2, s * r], -1)
        return self.fast.scorer.score(self.fast.scorer.features(features).tanh()).squeeze(-1)


class PlainIMA(PlainPort):
    def __init__(self, fast: Any) -> None:
        super().__init__(fast)
        self.encoder, self.unifier = _as_gru(fast.encoder), _as_gru(fast.unifier)

    def forward(self, contexts: Tensor, questions: Tensor) -> Tensor:
        sentences, mask = contexts.flatten(0, 1), contexts[:, :, 0] != 0
        q, r = self.encode(self.encoder, questions), self.encode(self.encoder, sentences).unflatten(0, mask.shape)
        if self.config.unifier == "words":
            inputs, lengths = self.fast.embeddings(sentences), (sentences != 0).sum(1)
        else:
            inputs, lengths = r.flatten(0, 1)[:, None], mask.flatten().long()
        state = q
        for _ in range(self.config.num_iterations):
            scores = self.scores(state, q, r).masked_fill(~mask, -torch.inf)
            start = state.repeat_interleave(mask.shape[1], 0)[None]
            proposals = _last_state(self.unifier, inputs, lengths, start).unflatten(0, mask.shape)
            weights = scores.sigmoid() if self.config.gate in ("sigmoid_sum", "scalar") else scores.softmax(-1)
            if self.config.gate == "scalar":
                total = (weights[..., None] * proposals).sum(1)
                gate = self.fast.gate(torch.cat([total, state], -1)).sigmoid()
                state = gate * total + (1 - gate) * state
            elif self.config.gate == "sequential":  # in closed form, which is faster than the loop
                kept = (1 - weights).flip(1).cumprod(1).flip(1)
                weights = weights * nn.functional.pad(kept[:, 1:], (0, 1), value=1)
                state = (weights[..., None] * proposals).sum(1) + kept[:, :1] * state
            else:
                state = (weights[..., None] * proposals).sum(1)
        return self.fast.classifier(state).squeeze(-1)


class PlainDMN(PlainPort):
    def __init__(self, fast: Any) -> None:
        super().__init__(fast)
        self.encoder = _as_gru(fast.encoder)

    def forward(self, contexts: Tensor, questions: Tensor) -> Tensor:
        mask = contexts[:, :, 0] != 0
        q, r = self.encode(self.encoder, questions), self.encode(self.encoder, contexts.flatten(0, 1))
        r, state = r.unflatten(0, mask.shape), q
        for _ in range(self.config.num_iterations):
            gates = self.scores(state, q, r).sigmoid() * mask
            for sentence, gate in zip(r.unbind(1), gates[..., None].unbind(1), strict=True):
                state = gate * self.fast.episode(sentence, state) + (1 - gate) * state
        return self.fast.classifier(state).squeeze(-1)


class PlainMAC(PlainPort):
    def __init__(self, fast: Any) -> None:
        super().__init__(fast)
        self.encoder = _as_gru(fast.encoder)

    def forward(self, contexts: Tensor, questions: Tensor) -> Tensor:
        def attend(scores: Tensor, values: Tensor, mask: Tensor | None = None) -> Tensor:
            scores = scores if mask is None else scores.masked_fill(~mask[..., None], -torch.inf)
            return (scores.softmax(1) * values).sum(1)

        mac, mask, lengths = self.fast, contexts[:, :, 0] != 0, (questions != 0).sum(1)
        backwards = (lengths[:, None] - 1 - torch.arange(questions.shape[1], device=questions.device)).clamp(min=0)
        words, _ = self.encoder(mac.embeddings(questions.gather(1, backwards)))
        q = words[torch.arange(len(words), device=words.device), lengths - 1]
        r = self.encode(self.encoder, contexts.flatten(0, 1)).unflatten(0, mask.shape)
        controls, memories = [q], [q]
        for step in mac.question_steps(q).split(self.config.hidden_size, -1)[: self.config.num_iterations]:
            memory, query = memories[-1], mac.control_query(torch.cat([controls[-1], step], -1))
            control = attend(mac.control_score(query[:, None] * words), words, questions != 0)
            merged = mac.read_merge(torch.cat([mac.read_memory(memory)[:, None] * mac.read_sentence(r), r], -1))
            read = attend(mac.read_score(control[:, None] * merged), r, mask)
            past = attend(mac.past_score(control[:, None] * torch.stack(controls, 1)), torch.stack(memories, 1))
            written = mac.past_merge(torch.cat([past, mac.write_merge(torch.cat([read, memory], -1))], -1))
            gate = mac.write_gate(control).sigmoid()
            controls.append(control)
            memories.append(gate * memory + (1 - gate) * written)
        return mac.classifier(torch.cat([q, memories[-1]], -1)).squeeze(-1)


class PlainLSTM(PlainPort):
    def forward(self, contexts: Tensor, questions: Tensor) -> Tensor:
        lstm, rows = self.fast, torch.arange(len(questions), device=questions.device)
        packed = nn.utils.rnn.pack_padded_sequence(
            lstm.embeddings(questions), (questions != 0).sum(1).cpu(), batch_first=True, enforce_sorted=False
        )
        _, start = lstm.question_reader(packed)
        flat = torch.cat([contexts, (contexts[:, :, :1] != 0) * SENTENCE_END], -1).flatten(1)
        lengths = (flat != 0).sum(1)
        flat = flat.gather(1, (flat == 0).byte().argsort(dim=1, stable=True))[:, : int(lengths.max())]
        states, _ = lstm.context_reader(lstm.embeddings(flat), start)
        return lstm.classifier(states[rows, lengths - 1]).squeeze(-1)


PORTS = {"ima": PlainIMA, "ima-dmn": PlainDMN, "ima-mac": PlainMAC, "ima-lstm": PlainLSTM}
