"""What training and evaluation need of a model, and finding the one that a user means."""

import os
from typing import Any, Protocol

import torch
from transformers import PreTrainedModel, PreTrainedTokenizerBase
from transformers.modeling_outputs import SequenceClassifierOutput

from deduction.errors import InputError
from ima.inference.checkpoints import load
from ima.inference.labels import label_columns


class Classifier(Protocol):
    """A `PreTrainedModel` that classifies pairs of texts, and whose `__init__` ends with `self.post_init()`."""

    config: Any

    def forward(self, input_ids: torch.Tensor, *, labels: torch.Tensor | None, **rest: Any) -> SequenceClassifierOutput:
        """Takes what `tokenizer(contexts, questions, padding=True)` gives.

        Returns `logits` [questions, 2], where 1 is "true", and with `labels` their mean `loss`. For three-way data
        its config has three labels, and a third logit is for "unknown".
        """

    def save_pretrained(self, folder: str, **options: Any) -> None: ...

    @classmethod
    def from_pretrained(cls, folder: str) -> "Classifier": ...


def model_and_tokenizer(model: Any, tokenizer: Any = None, trust_remote_code: bool = False) -> tuple[Any, Any]:
    """From a name, a path or a Hub id, or from a loaded pair, which is checked."""
    if isinstance(model, str | os.PathLike):
        if tokenizer is not None:
            raise InputError(f"{os.fspath(model)} has its own tokenizer; pass tokenizer= only with a loaded model")
        return load(model, trust_remote_code=trust_remote_code)
    name = type(model).__name__
    if not isinstance(model, PreTrainedModel):
        raise InputError(f"the model is a {name}; give a name, a path, a Hub id or a loaded PreTrainedModel")
    if not hasattr(model, "all_tied_weights_keys"):
        raise InputError(f"{name} could not be saved and loaded; end its __init__ with self.post_init()")
    if not isinstance(tokenizer, PreTrainedTokenizerBase):
        raise InputError("a loaded model needs its tokenizer; pass both, or the checkpoint's path")
    label_columns(model.config, name)
    return model, tokenizer


def output_of(output: Any, name: str) -> torch.Tensor:
    """The `logits` or the `loss` of what a model returned."""
    value = output.get(name) if isinstance(output, dict) else getattr(output, name, None)
    if not isinstance(value, torch.Tensor) or value.dim() != (2 if name == "logits" else 0):
        raise InputError(f"the model returned no fitting {name}; see ima.Classifier for what its forward must give")
    return value
