"""What all our models share: the classifier interface, the config's format version, and strict loading."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from transformers import PreTrainedConfig, PreTrainedModel, initialization
from transformers.modeling_outputs import SequenceClassifierOutput

from .errors import ModelInputError
from .theory_batch import TheoryBatch, read_theories, split_pairs

LABELS = ("false", "true")


class TheoryConfig(PreTrainedConfig):
    newest_format: ClassVar[int] = 1

    format_version: int = 1
    vocab_size: int = 4
    embedding_source: str = "learned"  # for people: reports and cards repeat it

    def __post_init__(self, **kwargs: Any) -> None:
        self.id2label = dict(enumerate(LABELS))
        self.label2id = {label: index for index, label in enumerate(LABELS)}
        super().__post_init__(**kwargs)

    def check(self) -> None:
        """Refuse bad values. Models call this, since `from_pretrained` overrides and assignments skip `__init__`."""
        self.check_positive("format_version", "vocab_size")
        if self.format_version > self.newest_format:
            raise ModelInputError(
                f"the checkpoint has format version {self.format_version}, and this code reads up to "
                f"{self.newest_format}; upgrade the package"
            )

    def check_positive(self, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            if type(value) is not int or value < 1:
                raise ModelInputError(f"{name} is {value!r}; use a whole number of at least 1")

    def check_choice(self, name: str, choices: tuple[str, ...]) -> None:
        if getattr(self, name) not in choices:
            raise ModelInputError(f"{name} is {getattr(self, name)!r}; use one of {', '.join(choices)}")


class TheoryModel(PreTrainedModel):
    """A sequence-pair classifier that reads each distinct context and sentence once. Subclasses write `answer`."""

    reads_theories = True  # takes `context_ids`, `question_ids` and `context_index` in place of `input_ids`
    extra_columns: tuple[str, ...] = ()  # dataset columns that it learns from, beside the label
    accepts_loss_kwargs = False
    _auto_class = "AutoModel"

    def __init__(self, config: TheoryConfig) -> None:
        config.check()
        super().__init__(config)

    def answer(
        self, batch: TheoryBatch, labels: Tensor | None, output_attentions: bool, **targets: Any
    ) -> SequenceClassifierOutput:
        raise NotImplementedError

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
        context_ids: Tensor | None = None,
        question_ids: Tensor | None = None,
        context_index: Tensor | None = None,
        output_attentions: bool | None = None,
        return_dict: bool | None = None,
        **targets: Any,
    ) -> SequenceClassifierOutput | tuple[Any, ...]:
        """Logits [questions, 2], where 1 is "true".

        Give either `input_ids` from `tokenizer(contexts, questions)`, or contexts and questions tokenised apart,
        with the row of `context_ids` that each question asks about in `context_index`.
        Those three may be NumPy arrays.
        """
        self.config.check()
        if input_ids is not None:
            context_ids, question_ids, context_index = split_pairs(input_ids, attention_mask)
        if context_ids is None or question_ids is None or context_index is None:
            raise ModelInputError("give input_ids, or all of context_ids, question_ids and context_index")
        batch = read_theories(context_ids, question_ids, context_index)
        if (largest := int(batch.tokens.max())) >= self.config.vocab_size:
            raise ModelInputError(
                f"token id {largest} is outside the model's {self.config.vocab_size} tokens; "
                "use the tokenizer that was saved with the model"
            )
        if labels is not None:
            labels = labels.to(self.device, non_blocking=True)
        attentions = self.config.output_attentions if output_attentions is None else output_attentions
        output = self.answer(batch, labels, attentions, **targets)
        return output if (self.config.return_dict if return_dict is None else return_dict) else output.to_tuple()

    @staticmethod
    def classify(
        logit: Tensor, labels: Tensor | None, attentions: tuple[Tensor, ...] | None = None
    ) -> SequenceClassifierOutput:
        """Logits [0, z]: their cross-entropy is the binary cross-entropy of the single logit z."""
        logits = torch.stack([torch.zeros_like(logit), logit], dim=-1).to(
            torch.promote_types(logit.dtype, torch.float32)
        )
        loss = None if labels is None else nn.functional.cross_entropy(logits, labels.long())
        return SequenceClassifierOutput(loss=loss, logits=logits, attentions=attentions)

    def _init_weights(self, module: nn.Module) -> None:
        # Keras' defaults, as in the authors' code. `initialization` leaves loaded tensors alone.
        if isinstance(module, nn.Embedding):
            initialization.normal_(module.weight)
        elif isinstance(module, nn.Linear | nn.RNNBase | nn.RNNCellBase):
            for name, parameter in module.named_parameters():
                if name.startswith("bias"):
                    initialization.zeros_(parameter)
                elif name.startswith("weight_hh") and parameter.dtype in (torch.float32, torch.float64):
                    initialization.orthogonal_(parameter)
                else:
                    initialization.xavier_uniform_(parameter)
        else:
            super()._init_weights(module)

    def save_pretrained(self, *args: Any, **kwargs: Any) -> None:
        # Saving records one auto class only.
        def entry(cls: type) -> str:
            return f"{cls.__module__.rpartition('.')[2]}.{cls.__name__}"

        self.config.auto_map = {
            "AutoConfig": entry(type(self.config)),
            "AutoModel": entry(type(self)),
            "AutoModelForSequenceClassification": entry(type(self)),
        }
        super().save_pretrained(*args, **kwargs)

    @classmethod
    def from_pretrained(cls, path: Any, *args: Any, output_loading_info: bool = False, **kwargs: Any) -> Any:
        """As in transformers, except that weights which do not fit the config are an error, never random."""
        resize = kwargs.pop("ignore_mismatched_sizes", False)
        kwargs["use_safetensors"] = True
        model, info = super().from_pretrained(
            path, *args, output_loading_info=True, ignore_mismatched_sizes=True, **kwargs
        )
        wrong = [*info["missing_keys"], *info["unexpected_keys"], *(key for key, *_ in info["mismatched_keys"])]
        if wrong and not resize:
            raise ModelInputError(
                f"{path}: the weights do not fit the config ({', '.join(sorted(wrong)[:3])}); "
                "restore config.json and model.safetensors from the same checkpoint"
            )
        return (model, info) if output_loading_info else model
