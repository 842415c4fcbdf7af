"""A generative language model as a true/false classifier: the likelihood of "True" against that of "False"."""

import inspect
import os
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer, PreTrainedConfig
from transformers.modeling_outputs import SequenceClassifierOutput
from transformers.models.auto import modeling_auto

from deduction.errors import InputError
from ima.checkpoints import loading, refuse_surplus_layers
from ima.prompts import ANSWERS, CUE, PromptFormat
from modeling_ima.theory_model import LABELS


def is_language_model(path: str) -> bool:
    """Whether the checkpoint was saved with a head that generates text."""
    path = os.path.expanduser(path)
    with loading(path):
        config = AutoConfig.from_pretrained(path, trust_remote_code=False)
    generative = {
        *modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES.values(),
        *modeling_auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES.values(),
    }
    return not generative.isdisjoint(config.architectures or ())


def load_language_model(path: str) -> tuple["AnswerLikelihood", PromptFormat]:
    """The model and the form of its prompts. It runs no code from the checkpoint."""
    path = os.path.expanduser(path)
    with loading(path):
        config = AutoConfig.from_pretrained(path, trust_remote_code=False)
        auto_class = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        model, info = auto_class.from_pretrained(
            path,
            dtype="auto" if torch.cuda.is_available() else "float32",  # half precision is slow on most CPUs
            trust_remote_code=False,
            use_safetensors=True,
            ignore_mismatched_sizes=True,
            output_loading_info=True,
        )
        tokenizer = AutoTokenizer.from_pretrained(path, trust_remote_code=False)
    refuse_surplus_layers(path, model, info["unexpected_keys"])
    if wrong := sorted([*info["missing_keys"], *(key for key, *_ in info["mismatched_keys"])]):
        raise InputError(f"{path} has no fitting weights for {wrong[0]}; restore the checkpoint")
    rows = model.get_input_embeddings().num_embeddings
    answers = _answer_ids(tokenizer, config.is_encoder_decoder)
    if not rows // 2 < len(tokenizer) <= rows or not all(answers) or answers[0] == answers[1]:
        raise InputError(
            f"{path}: the tokenizer ({len(tokenizer):,} tokens) does not fit the model ({rows:,}), or cannot tell "
            f"{' from '.join(ANSWERS)}; restore the tokenizer files that were saved with it"
        )
    window = min(tokenizer.model_max_length, getattr(config.get_text_config(), "max_position_embeddings", 2**20))
    answer_room = 0 if config.is_encoder_decoder else max(map(len, answers)) - 1
    return AnswerLikelihood(model, answers), PromptFormat(tokenizer, window - answer_room, config.is_encoder_decoder)


def _answer_ids(tokenizer: Any, starts_text: bool) -> list[list[int]]:
    """A word's tokens depend on what stands before it, so a continuation is tokenised in place."""
    before = "" if starts_text else f"{CUE} "
    skipped = len(tokenizer.encode(before.strip(), add_special_tokens=False))
    return [tokenizer.encode(before + answer, add_special_tokens=False)[skipped:] for answer in ANSWERS]


class AnswerLikelihood(nn.Module):
    """Its logits are the log-likelihoods of the two answers, each summed over its tokens."""

    def __init__(self, language_model: Any, answers: list[list[int]]) -> None:
        super().__init__()
        self.language_model, self.answers = language_model, answers
        self.config = PreTrainedConfig(id2label=dict(enumerate(LABELS)))
        self._picks_positions = "logits_to_keep" in inspect.signature(language_model.forward).parameters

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
