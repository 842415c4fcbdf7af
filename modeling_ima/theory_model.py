"""What all our models share: the classifier interface, the config's format version, and strict loading."""

import inspect
import warnings
from pathlib import Path
from typing import Any, ClassVar

from .errors import ModelInputError  # first, as it checks the version of transformers

# isort: split
import torch
from torch import Tensor, nn
from transformers import PreTrainedConfig, PreTrainedModel, initialization
from transformers.dynamic_module_utils import get_relative_import_files, get_relative_imports
from transformers.modeling_outputs import SequenceClassifierOutput

from .theory_batch import TheoryBatch, read_theories, send, split_pairs

LABELS = ("false", "true", "unknown")


class TheoryConfig(PreTrainedConfig):
    newest_format: ClassVar[int] = 1

    format_version: int = 1
    vocab_size: int = 4
    embedding_source: str = "learned"  # for people: reports and cards repeat it

    def __post_init__(self, **kwargs: Any) -> None:
        count = kwargs.pop("num_labels", None) or len(getattr(self, "id2label", None) or ()) or 2
        if count not in (2, 3):
            raise ModelInputError(f"num_labels is {count!r}; use 2, or 3 for false, true and unknown")
        self.id2label = dict(enumerate(LABELS[:count]))
        self.label2id = {label: index for index, label in self.id2label.items()}
        super().__post_init__(**kwargs)

    def check(self) -> None:
        """Refuse bad values. Models call this, since `from_pretrained` overrides and assignments skip `__init__`."""
        self.check_positive("format_version", "vocab_size")
        if self.format_version > self.newest_format:
            raise ModelInputError(
                f"the checkpoint has format version {self.format_version}, and this code reads up to "
                f"{self.newest_format}; upgrade the package"
            )

    def require(self, name: str, is_valid: object, wanted: str) -> None:
        if not is_valid:
            raise ModelInputError(f"{name} is {getattr(self, name)!r:.60}; use {wanted}")

    def check_positive(self, *names: str) -> None:
        for name in names:
            self.require(name, type(value := getattr(self, name)) is int and value > 0, "a whole number of at least 1")

    def check_choice(self, name: str, *choices: object) -> None:
        self.require(name, getattr(self, name) in choices, f"one of {', '.join(map(str, choices))}")


class TheoryModel(PreTrainedModel):
    """A sequence-pair classifier that reads each distinct context and sentence once. Subclasses write `answer`."""

    reads_theories = True  # takes `context_ids`, `question_ids` and `context_index` in place of `input_ids`
    extra_columns: tuple[str, ...] = ()  # dataset columns that it learns from, beside the label
    batch_scale = 1  # a model that cuts its own work to size gains from batches this many times larger
    own_iterations: str | None = None  # why it takes no `num_iterations`
    accepts_loss_kwargs = False
    _auto_class = "AutoModel"

    def __init__(self, config: TheoryConfig) -> None:
        config.check()
        super().__init__(config)

    def answer(self, batch: TheoryBatch, labels: Tensor | None) -> SequenceClassifierOutput:
        """A subclass adds the keywords of `forward` and the targets that it can use, each with a default."""
        raise NotImplementedError

    def read_vectors(self, vectors: Tensor, ids: Tensor | None, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """`inputs_embeds` as ids, and the `TheoryBatch.vectors` that they point to."""
        raise ModelInputError(f"{type(self).__name__} does not read inputs_embeds; give input_ids alone")

    def read_words(self, ids: Tensor) -> Tensor:
        """Token ids [rows, tokens], on the host, as the model wants them."""
        if ids.numel() and (largest := int(ids.max())) >= self.config.vocab_size:
            raise ModelInputError(
                f"token id {largest} is outside the model's {self.config.vocab_size} tokens; "
                "use the tokenizer that was saved with the model"
            )
        return ids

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
        output_hidden_states: bool | None = None,
        inputs_embeds: Tensor | None = None,
        num_iterations: int | None = None,
        **targets: Any,
    ) -> SequenceClassifierOutput | tuple[Any, ...]:
        """Logits [questions, 2], where 1 is "true". A model with three labels has a third, for "unknown".

        Give either `input_ids` from `tokenizer(contexts, questions)`, or contexts and questions tokenised apart,
        with the row of `context_ids` that each question asks about in `context_index`. These may be NumPy arrays.

        `inputs_embeds` stands in for `input_ids`; if its vectors are not the model's own, give both.
        `num_iterations` holds for this call only.
        """
        self.config.check()
        vectors = None
        if inputs_embeds is not None:
            (input_ids, vectors), attention_mask = self.read_vectors(inputs_embeds, input_ids, attention_mask), None
        if input_ids is not None:
            context_ids, question_ids, context_index = split_pairs(input_ids, attention_mask)
        if context_ids is None or question_ids is None or context_index is None:
            raise ModelInputError("give input_ids, or all of context_ids, question_ids and context_index")
        context_ids, question_ids, context_index = (
            torch.as_tensor(ids, dtype=torch.long, device="cpu") for ids in (context_ids, question_ids, context_index)
        )
        if vectors is None:
            context_ids, question_ids = self.read_words(context_ids), self.read_words(question_ids)
        batch = read_theories(context_ids, question_ids, context_index)
        batch.vectors = vectors
        if num_iterations is not None and self.own_iterations:
            raise ModelInputError(f"{type(self).__name__} {self.own_iterations}; leave out num_iterations")
        options = {**targets, "num_iterations": num_iterations}
        for name, given in (("output_attentions", output_attentions), ("output_hidden_states", output_hidden_states)):
            options[name] = (getattr(self.config, name) if given is None else given) or None
        output = self.answer(batch, None if labels is None else send(labels, self.device), **self._usable(options))
        return output if (self.config.return_dict if return_dict is None else return_dict) else output.to_tuple()

    def _usable(self, options: dict[str, Any]) -> dict[str, Any]:
        """Those that `answer` takes. Others are no error, as a batch often has columns that are not for the model."""
        given = {name: value for name, value in options.items() if value is not None}
        known = inspect.signature(self.answer).parameters if given else ()
        if unused := [name for name in given if name not in (*known, *self.extra_columns, "output_attentions")]:
            advice = "check the spelling, or leave it out"
            warnings.warn(f"{type(self).__name__} has no use for {', '.join(unused)}; {advice}", stacklevel=2)
        return {name: value for name, value in given.items() if name in known}

    @staticmethod
    def classify(logit: Tensor, labels: Tensor | None, **outputs: Any) -> SequenceClassifierOutput:
        """Logits [0, z]: their cross-entropy is the binary cross-entropy of z. With three labels, z is a pair."""
        logits = nn.functional.pad(logit.reshape(len(logit), -1), (1, 0))
        logits = logits.to(torch.promote_types(logit.dtype, torch.float32))
        loss = None if labels is None else nn.functional.cross_entropy(logits, labels.long())
        return SequenceClassifierOutput(loss=loss, logits=logits, **outputs)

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

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        classes = type(self.config), type(self)
        config, model = (f"{cls.__module__.rpartition('.')[2]}.{cls.__name__}" for cls in classes)
        # Saving records one auto class only.
        self.config.auto_map = {"AutoConfig": config, "AutoModel": model, "AutoModelForSequenceClassification": model}
        super().save_pretrained(save_directory, *args, **kwargs)
        for file in Path(save_directory).glob(f"{config.partition('.')[0]}.py"):
            _name_indirect_imports(file)

    @classmethod
    def from_pretrained(cls, path: Any, *args: Any, output_loading_info: bool = False, **kwargs: Any) -> Any:
        """As in transformers, except that weights which do not fit the config are an error, never random."""
        resize = kwargs.get("ignore_mismatched_sizes")
        kwargs.update(use_safetensors=True, ignore_mismatched_sizes=True)
        model, info = super().from_pretrained(path, *args, output_loading_info=True, **kwargs)
        wrong = [*info["missing_keys"], *info["unexpected_keys"], *(key for key, *_ in info["mismatched_keys"])]
        if wrong and not resize:
            raise ModelInputError(
                f"{path}: the weights do not fit the config ({', '.join(sorted(wrong)[:3])}); "
                "restore config.json and model.safetensors from the same checkpoint"
            )
        return (model, info) if output_loading_info else model


def _name_indirect_imports(file: Path) -> None:
    """From a folder, an old transformers copies only a file's direct imports, and fails before the version check."""
    needed = {Path(path).stem for path in get_relative_import_files(file)}
    if indirect := sorted(needed.difference(get_relative_imports(file))):
        imports = "".join(f"    from .{name} import *\n" for name in indirect)
        with file.open("a", encoding="utf-8") as copy:
            copy.write(f"\n\nif False:  # so that any version of transformers finds these files\n{imports}")
