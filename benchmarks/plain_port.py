"""The recurrent models as one would first write them in PyTorch: a padded row for each question, and `nn.GRU`.

Each port runs on the weights of the fast model, so that a test can check that both give the same logits.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from deduction.sentences import split_sentences
from modeling_ima.equations import Equations
from modeling_ima.theory_batch import SENTENCE_END, UNKNOWN, reverse_rows
from modeling_ima.tokenization_ima import token_of

BATCH_SIZE = 32
_WORD = re.compile(r"\w+|[^\w\s]")

Row = tuple[list[list[int]], list[int]]


def tokenise(vocabulary: Mapping[str, int], context: str, question: str) -> Row:
    def ids(sentence: str) -> list[int]:
        return [vocabulary.get(token_of(word), UNKNOWN) for word in _WORD.findall(sentence.lower().rstrip(".!?"))]

    return [ids(sentence) for sentence in split_sentences(context)], ids(question)


def collate(rows: Sequence[Row], device: torch.device) -> tuple[Tensor, Tensor]:
    """Contexts [B, R, L] and questions [B, L], padded to the batch's longest."""
    sentences = max(len(context) for context, _ in rows)
    words = max(len(sentence) for context, _ in rows for sentence in context)
    question_words = max(len(question) for _, question in rows)
    contexts = [[s + [0] * (words - len(s)) for s in c] + [[0] * words] * (sentences - len(c)) for c, _ in rows]
    questions = [question + [0] * (question_words - len(question)) for _, question in rows]
    return torch.tensor(contexts, device=device), torch.tensor(questions, device=device)


def _packed(vectors: Tensor, ids: Tensor) -> nn.utils.rnn.PackedSequence:
    return nn.utils.rnn.pack_padded_sequence(vectors, (ids != 0).sum(1).clamp(min=1).cpu(), True, enforce_sorted=False)


class PlainPort(Equations):
    """With a packed `nn.GRU`, which is half as fast again as running over the padding."""

    def __init__(self, model: Any) -> None:
        super().__init__(model, model.embeddings)
        self.cells = [module for module in model.children() if isinstance(module, nn.GRUCell)]
        self.grus = nn.ModuleList(nn.GRU(cell.input_size, cell.hidden_size, batch_first=True) for cell in self.cells)
        for gru, cell in zip(self.grus, self.cells, strict=True):
            gru.load_state_dict({f"{name}_l0": value for name, value in cell.state_dict().items()})

    def read(self, gru: nn.GRUCell, ids: Tensor, start: Tensor) -> Tensor:
        ids, state = ids.flatten(0, -2), start.flatten(0, -2)[None].contiguous()
        return self.grus[self.cells.index(gru)](_packed(self.embed(ids), ids), state)[1].view_as(start)


class PlainIMA(PlainPort):
    def forward(self, contexts: Tensor, questions: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(contexts, questions, self.config.num_iterations).logit

    def update(self, s: Tensor, weights: Tensor, proposals: Tensor) -> Tensor:
        if self.config.gate != "sequential":
            return super().update(s, weights, proposals)
        kept = (1 - weights).flip(1).cumprod(1).flip(1)  # equation 7 in closed form, which is faster than the loop
        weights = weights * nn.functional.pad(kept[:, 1:], (0, 1), value=1)
        return (weights[..., None] * proposals).sum(1) + kept[:, :1] * s


class PlainDMN(PlainPort):
    def forward(self, contexts: Tensor, questions: Tensor) -> Tensor:  # type: ignore[override]
        q, r, mask = self.encode(questions), self.encode(contexts), contexts[:, :, 0] != 0
        state = q
        for _ in range(self.config.num_iterations):
            gates = self.model.scorer(state, q, r).sigmoid() * mask
            for sentence, gate in zip(r.unbind(1), gates[..., None].unbind(1), strict=True):
                state = gate * self.model.episode(sentence, state) + (1 - gate) * state
        return self.model.classifier(state).squeeze(-1)


class PlainMAC(PlainPort):
    def forward(self, contexts: Tensor, questions: Tensor) -> Tensor:  # type: ignore[override]
        def attend(scores: Tensor, values: Tensor, mask: Tensor | None = None) -> Tensor:
            scores = scores if mask is None else scores.masked_fill(~mask[..., None], -torch.inf)
            return (scores.softmax(1) * values).sum(1)

        mac, mask, lengths = self.model, contexts[:, :, 0] != 0, (questions != 0).sum(1)
        words, _ = self.grus[0](mac.embeddings(reverse_rows(questions)))
        q, r = words[torch.arange(len(words), device=words.device), lengths - 1], self.encode(contexts)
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
    def forward(self, contexts: Tensor, questions: Tensor) -> Tensor:  # type: ignore[override]
        lstm, rows = self.model, torch.arange(len(questions), device=questions.device)
        _, start = lstm.question_reader(_packed(lstm.embeddings(questions), questions))
        flat = torch.cat([contexts, (contexts[:, :, :1] != 0) * SENTENCE_END], -1).flatten(1)
        lengths = (flat != 0).sum(1)
        flat = flat.gather(1, (flat == 0).byte().argsort(dim=1, stable=True))[:, : int(lengths.max())]
        states, _ = lstm.context_reader(lstm.embeddings(flat), start)
        return lstm.classifier(states[rows, lengths - 1]).squeeze(-1)


PORTS = {"ima": PlainIMA, "ima-dmn": PlainDMN, "ima-mac": PlainMAC, "ima-lstm": PlainLSTM}
