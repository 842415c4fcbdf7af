"""A generative language model as a true/false classifier: the likelihood of "True" against that of "False"."""

import inspect
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import PreTrainedConfig
from transformers.modeling_outputs import SequenceClassifierOutput

from deduction.errors import InputError
from deduction.logic import Logic
from deduction.problem import LABEL_NAMES
from ima.data.table import QuestionTable
from ima.inference.encoding import Encoder
from ima.prompting.loading import load_generator, padded, window_of
from ima.prompting.prompts import ANSWERS, CUE, Shot, write_prompt


class AnswerLikelihood(nn.Module):
    """Its logits are the log-likelihoods of the answers, each summed over its tokens."""

    def __init__(self, path: str, trust_remote_code: bool = False) -> None:
        super().__init__()
        self.language_model, self.tokenizer = load_generator(path, trust_remote_code)
        self.config = PreTrainedConfig()
        self._has_encoder = self.language_model.config.is_encoder_decoder
        self._picks_positions = "logits_to_keep" in inspect.signature(self.language_model.forward).parameters
        # A word's tokens depend on what stands before it, so a continuation is tokenised in place.
        before = "" if self._has_encoder else f"{CUE} "
        texts = [before.strip(), *(before + answer for answer in ANSWERS)]
        cue, *continued = (self.tokenizer.encode(text, add_special_tokens=False) for text in texts)
        self._answers = [ids[len(cue) :] for ids in continued]
        false, true, _ = self._answers
        if not false or not true or false == true:
            raise InputError(
                f"{path}: the tokenizer cannot tell False from True; restore the tokenizer files saved with it"
            )

    def encoder(self, table: QuestionTable, shots: Sequence[Shot], logic: Logic, labels: int) -> "PromptEncoder":
        """Makes the model choose among that many answers, and gives the prompts that ask for them."""

        def encode(shot_count: int, context: str, question: str) -> list[int]:
            text = write_prompt(shots[:shot_count], context, question, logic, labels)
            ids = self.tokenizer.encode(text, split_special_tokens=True, verbose=False)
            # An encoder's input ends with its end token; a prompt to be continued must not.
            return ids[:-1] if not self._has_encoder and ids[-1] == self.tokenizer.eos_token_id else ids

        self.config.id2label = dict(enumerate(LABEL_NAMES[:labels]))
        for_the_answer = 0 if self._has_encoder else max(map(len, self._answers[:labels])) - 1
        room = window_of(self.language_model, self.tokenizer) - for_the_answer
        unknown = None if self.tokenizer.unk_token_id == self.tokenizer.bos_token_id else self.tokenizer.unk_token_id
        return PromptEncoder(table, encode, len(shots), room, unknown)

    @property
    def device(self) -> torch.device:
        return self.language_model.device

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> SequenceClassifierOutput:
        """The prompts are padded on the right."""
        input_ids, attention_mask = input_ids.to(self.device), attention_mask.to(self.device)
        next_logits = self._decode if self._has_encoder else self._continue
        answers = self._answers[: self.config.num_labels]
        # Answers of one token each, the usual case, have the same empty lead and so share one pass.
        leads = dict.fromkeys(tuple(answer[:-1]) for answer in answers)
        after = {lead: next_logits(input_ids, attention_mask, lead).float().log_softmax(-1) for lead in leads}
        sums = [after[tuple(answer[:-1])][:, range(len(answer)), answer].sum(1) for answer in answers]
        return SequenceClassifierOutput(logits=torch.stack(sums, 1))

    def _decode(self, ids: Tensor, mask: Tensor, lead: tuple[int, ...]) -> Tensor:
        """[prompts, len(lead) + 1, vocabulary]: the logits before each token of `lead`, and after the last."""
        labels = ids.new_tensor([*lead, 0]).repeat(len(ids), 1)  # the model shifts these behind its own start token
        return self.language_model(input_ids=ids, attention_mask=mask, labels=labels, use_cache=False).logits

    def _continue(self, ids: Tensor, mask: Tensor, lead: tuple[int, ...]) -> Tensor:
        """As `_decode`, with `lead` written straight after each prompt."""
        rows = torch.arange(len(ids), device=ids.device)[:, None]
        places = mask.sum(1, keepdim=True) - 1 + torch.arange(len(lead) + 1, device=ids.device)
        ids, mask = (nn.functional.pad(tensor, (0, len(lead))) for tensor in (ids, mask))
        ids[rows, places[:, 1:]], mask[rows, places[:, 1:]] = ids.new_tensor(lead), 1
        options = {}
        if self._picks_positions:  # logits for every position would take more memory than the model
            options["logits_to_keep"], places = places.unique(return_inverse=True)
        return self.language_model(input_ids=ids, attention_mask=mask, use_cache=False, **options).logits[rows, places]


class PromptEncoder(Encoder):
    """A prompt that does not fit loses examples first, then the end of its context. The question is never cut."""

    batch_size = 4
    loss_names = ("rows_with_fewer_shots", "truncated_rows", "unknown_words")

    def __init__(
        self, table: QuestionTable, encode: Callable[[int, str, str], list[int]], shots: int, room: int, unknown: Any
    ) -> None:
        super().__init__(table)
        self._encode, self._shots, self._room, self._unknown = encode, shots, room, unknown
        for question in table.questions:
            if len(encode(0, "", question)) >= room:
                raise InputError(
                    f"the question that starts {question[:40]!r} leaves no room for its context in the "
                    f"model's {room} tokens; shorten it"
                )

    def __call__(self, rows: np.ndarray, batch: Any = None, rng: Any = None) -> dict[str, Any]:
        return padded([self._fitted(row) for row in rows], "right")

    def _fitted(self, row: int) -> list[int]:
        context = self.table.contexts[self.table.context_index[row]]
        question = self.table.questions[self.table.question_index[row]]

        def encode(shots: int, characters: int) -> list[int]:
            return self._encode(shots, context[:characters], question)

        shots, characters, room = self._shots, len(context), self._room
        if len(ids := encode(shots, characters)) > room:
            shots = max(0, bisect_right(range(shots), room, key=lambda fewer: len(encode(fewer, characters))) - 1)
            if len(encode(shots, characters)) > room:
                characters = bisect_right(range(characters), room, key=lambda fewer: len(encode(0, fewer))) - 1
            ids = encode(shots, characters)
        self._losses[row] = shots < self._shots, characters < len(context), ids.count(self._unknown)
        return ids
