"""Plain prompts as token ids that fit a model's window."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from deduction.errors import InputError
from deduction.logic import Logic
from ima.data.table import QuestionTable
from ima.inference.encoding import Encoder
from ima.prompting.prompts import Shot, write_prompt


@dataclass(frozen=True)
class PromptFormat:
    tokenizer: Any
    max_tokens: int
    is_closed: bool  # an encoder's input ends with its end token; a prompt to be continued must not
    logic: Logic = "closed"
    labels: int = 2

    def ids(self, shots: Sequence[Shot], context: str, question: str) -> list[int]:
        text = write_prompt(shots, context, question, self.logic, self.labels)
        ids = self.tokenizer.encode(text, split_special_tokens=True, verbose=False)
        return ids[:-1] if not self.is_closed and ids[-1] == self.tokenizer.eos_token_id else ids


class PromptEncoder(Encoder):
    """A prompt that does not fit loses examples first, then the end of its context. The question is never cut."""

    batch_size = 4
    loss_names = ("rows_with_fewer_shots", "truncated_rows", "unknown_words")

    def __init__(self, table: QuestionTable, prompts: PromptFormat, shots: Sequence[Shot]) -> None:
        super().__init__(table)
        self._prompts, self._shots = prompts, shots
        for question in table.questions:
            if len(prompts.ids([], "", question)) >= prompts.max_tokens:
                raise InputError(
                    f"the question that starts {question[:40]!r} leaves no room for its context in the "
                    f"model's {prompts.max_tokens} tokens; shorten it"
                )

    def __call__(
        self, rows: np.ndarray, batch: np.ndarray | None = None, rng: np.random.Generator | None = None
    ) -> dict[str, Any]:
        prompts = [torch.tensor(self._fitted(row)) for row in rows]
        return {
            "input_ids": torch.nn.utils.rnn.pad_sequence(prompts, batch_first=True),
            "attention_mask": torch.nn.utils.rnn.pad_sequence(list(map(torch.ones_like, prompts)), batch_first=True),
        }

    def _fitted(self, row: int) -> list[int]:
        context = self.table.contexts[self.table.context_index[row]]
        question = self.table.questions[self.table.question_index[row]]
        shots, characters, room = len(self._shots), len(context), self._prompts.max_tokens

        def encode(shots: int, characters: int) -> list[int]:
            return self._prompts.ids(self._shots[:shots], context[:characters], question)

        if len(ids := encode(shots, characters)) > room:
            shots = bisect_right(range(shots), room, key=lambda fewer: len(encode(fewer, characters))) - 1
            if shots < 0:
                shots = 0
                characters = bisect_right(range(characters), room, key=lambda fewer: len(encode(0, fewer))) - 1
            ids = encode(shots, characters)
        tokenizer = self._prompts.tokenizer
        unknown = 0 if tokenizer.unk_token_id == tokenizer.bos_token_id else ids.count(tokenizer.unk_token_id)
        self._losses[row] = shots < len(self._shots), characters < len(context), unknown
        return ids
