"""A generative language model as a true/false classifier: the likelihood of "True" against that of "False"."""

import inspect
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedConfig
from transformers.modeling_outputs import SequenceClassifierOutput

from deduction.errors import InputError
from deduction.logic import Logic
from deduction.problem import LABEL_NAMES
from ima.prompting.fitting import PromptFormat
from ima.prompting.loading import load_generator, window_of
from ima.prompting.prompts import ANSWERS, CUE


def load_language_model(path: str, trust_remote_code: bool = False) -> tuple["AnswerLikelihood", PromptFormat]:
    """The model and the form of its prompts."""
    model, tokenizer = load_generator(path, trust_remote_code)
    is_closed = model.config.is_encoder_decoder
    answers = _answer_ids(tokenizer, is_closed)[:2]
    if not all(answers) or answers[0] == answers[1]:
        raise InputError(
            f"{path}: the tokenizer cannot tell {' from '.join(ANSWERS[:2])}; "
            "restore the tokenizer files that were saved with it"
        )
    room = window_of(model, tokenizer) - (0 if is_closed else max(map(len, answers)) - 1)
    return AnswerLikelihood(model, answers), PromptFormat(tokenizer, room, is_closed)


def prompts_for(model: "AnswerLikelihood", prompts: PromptFormat, logic: Logic, labels: int) -> PromptFormat:
    """Makes the model choose among that many answers, and gives the prompts that ask for them."""
    answers = _answer_ids(prompts.tokenizer, prompts.is_closed)[:labels]
    model.choose_among(answers)
    longer = 0 if prompts.is_closed else max(map(len, answers)) - max(map(len, answers[:2]))
    return replace(prompts, max_tokens=prompts.max_tokens - longer, logic=logic, labels=labels)


def _answer_ids(tokenizer: Any, starts_text: bool) -> list[list[int]]:
    """A word's tokens depend on what stands before it, so a continuation is tokenised in place."""
    before = "" if starts_text else f"{CUE} "
    skipped = len(tokenizer.encode(before.strip(), add_special_tokens=False))
    return [tokenizer.encode(before + answer, add_special_tokens=False)[skipped:] for answer in ANSWERS]


class AnswerLikelihood(nn.Module):
    """Its logits are the log-likelihoods of the answers, each summed over its tokens."""

    def __init__(self, language_model: Any, answers: list[list[int]]) -> None:
        super().__init__()
        self.language_model = language_model
        self.choose_among(answers)
        self._picks_positions = "logits_to_keep" in inspect.signature(language_model.forward).parameters

    def choose_among(self, answers: list[list[int]]) -> None:
        self.answers = answers
        self.config = PreTrainedConfig(id2label=dict(enumerate(LABEL_NAMES[: len(answers)])))

    @property
    def device(self) -> torch.device:
        return self.language_model.device

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> SequenceClassifierOutput:
        """The prompts are padded on the right."""
        input_ids, attention_mask = input_ids.to(self.device), attention_mask.to(self.device)
        next_logits = self._decode if self.language_model.config.is_encoder_decoder else self._continue
        # Answers of one token each, the usual case, have the same empty lead and so share one pass.
        leads = dict.fromkeys(tuple(answer[:-1]) for answer in self.answers)
        after = {lead: next_logits(input_ids, attention_mask, lead).float().log_softmax(-1) for lead in leads}
        sums = [after[tuple(answer[:-1])][:, range(len(answer)), answer].sum(1) for answer in self.answers]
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
