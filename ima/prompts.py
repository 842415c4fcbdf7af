"""Rows as prompts for a generative language model, with solved examples that are none of the scored rows."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch

from deduction.errors import InputError
from deduction.sentences import split_sentences
from ima.data import Data
from ima.encoding import Encoder
from ima.table import QuestionTable

ANSWERS = ("False", "True")
CUE = "Answer:"
INSTRUCTION = "Use only the facts and rules given. Whatever does not follow from them is false."

_CANDIDATE_THEORIES = 500  # examples are drawn from the start of their dataset, which may be large


class Shot(NamedTuple):
    id: str
    context: str
    question: str
    label: bool


def write_prompt(shots: Sequence[Shot], context: str, question: str) -> str:
    def case(context: str, question: str) -> str:
        return f"Facts and rules: {context}\nStatement: {question}\nIs the statement True or False?\n{CUE}"

    solved = (f"{case(shot.context, shot.question)} {ANSWERS[shot.label]}" for shot in shots)
    return "\n\n".join([INSTRUCTION, *solved, case(context, question)])


def choose_shots(source: Data, count: int, scored: QuestionTable, seed: int) -> list[Shot]:
    """True and false examples in turn, each about a theory of its own that is not scored in any sentence order."""
    rng = np.random.default_rng(seed)
    taken = {frozenset(split_sentences(context)) for context in scored.contexts}
    pools: tuple[list[Shot], list[Shot]] = ([], [])
    for problem in source.problems():
        if not problem.questions or (theory := frozenset(split_sentences(problem.context))) in taken:
            continue
        taken.add(theory)
        questions = [problem.questions[index] for index in rng.permutation(len(problem.questions))]
        question = min(questions, key=lambda question: len(pools[question.label]))
        pools[question.label].append(Shot(question.id, problem.context, question.text, bool(question.label)))
        if min(map(len, pools)) >= max(count, _CANDIDATE_THEORIES // 2):
            break
    first = int(len(pools[1]) > len(pools[0]))
    if len(pools[first]) < (count + 1) // 2 or len(pools[1 - first]) < count // 2:
        raise InputError(
            f"{source.name} has {len(pools[1])} true and {len(pools[0])} false examples outside the scored theories, "
            f"too few for --shots {count}; give other data with --shots-from DATA"
        )
    turns = (pools[(first + turn) % 2] for turn in range(count))
    return [pool.pop(rng.integers(len(pool))) for pool in turns]


@dataclass(frozen=True)
class PromptFormat:
    tokenizer: Any
    max_tokens: int
    is_closed: bool  # an encoder's input ends with its end token; a prompt to be continued must not

    def ids(self, shots: Sequence[Shot], context: str, question: str) -> list[int]:
        text = write_prompt(shots, context, question)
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
