"""Knowing, loading and feeding a checkpoint that generates text."""

from typing import Any

import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from deduction.errors import InputError
from ima.inference.checkpoints import loading, locate, refuse_surplus_layers

# By preference: of a model that also sees images, the first loads only the part for text.
_AUTO_CLASSES = {
    "AutoModelForCausalLM": transformers.MODEL_FOR_CAUSAL_LM_MAPPING,
    "AutoModelForSeq2SeqLM": transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING,
    "AutoModelForImageTextToText": transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
}


def _auto_class(path: str, trust_remote_code: bool) -> Any:
    """The one that loads the checkpoint as a generator, or None if it was not saved as one."""
    with loading(path):
        config = transformers.AutoConfig.from_pretrained(path, trust_remote_code=trust_remote_code)
        saved_as, own_code = (config.architectures or [""])[0], getattr(config, "auto_map", {})
        saved_class = getattr(transformers, saved_as, None)
    # The mappings know only the model's type, which a classifier shares with the generator that it was made from.
    if saved_class:
        generates = saved_class.can_generate()
    elif own_code:
        generates = not own_code.get("AutoModelForSequenceClassification", "").endswith(f".{saved_as}")
    elif saved_as:  # such as an early spelling, LLaMAForCausalLM
        generates = saved_as.endswith("ForCausalLM")
    else:
        generates = type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING
    for name in list(_AUTO_CLASSES)[1 if config.is_encoder_decoder else 0 :]:
        if generates and (name in own_code or type(config) in _AUTO_CLASSES[name]):
            return getattr(transformers, name)
    return None


def is_language_model(path: str, trust_remote_code: bool = False) -> bool:
    return _auto_class(locate(path), trust_remote_code) is not None


def load_generator(path: str, trust_remote_code: bool = False) -> tuple[Any, Any]:
    """The model and its tokenizer."""
    path = locate(path)
    with loading(path):
        model, info = _auto_class(path, trust_remote_code).from_pretrained(
            path,
            dtype="auto" if torch.cuda.is_available() else "float32",  # half precision is slow on most CPUs
            trust_remote_code=trust_remote_code,
            use_safetensors=True,
            use_kernels=False,
            ignore_mismatched_sizes=True,
            output_loading_info=True,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(path, trust_remote_code=trust_remote_code)
    refuse_surplus_layers(path, model, info["unexpected_keys"])
    if "score.weight" in info["unexpected_keys"]:
        raise InputError(f"{path} has a classifier's head; name its class under `architectures` in config.json")
    if wrong := sorted([*info["missing_keys"], *(key for key, *_ in info["mismatched_keys"])]):
        raise InputError(f"{path} has no fitting weights for {wrong[0]}; restore the checkpoint")
    rows = model.get_input_embeddings().num_embeddings
    # A surplus token does no harm while no prompt has it, as with Gemma 3's for images.
    needed = max([tokenizer.vocab_size - 1, *tokenizer.encode(str(tokenizer.chat_template), verbose=False)])
    if needed >= rows or len(tokenizer) <= rows // 2:
        raise InputError(
            f"{path}: the tokenizer ({len(tokenizer):,} tokens) does not fit the model ({rows:,}); "
            "restore the tokenizer files that were saved with it"
        )
    return model, tokenizer


def window_of(model: Any, tokenizer: Any) -> int:
    return min(tokenizer.model_max_length, getattr(model.config.get_text_config(), "max_position_embeddings", 2**20))


def padded(prompts: list[list[int]], side: str) -> dict[str, torch.Tensor]:
    rows = list(map(torch.tensor, prompts))
    parts = {"input_ids": rows, "attention_mask": list(map(torch.ones_like, rows))}
    return {name: pad_sequence(part, batch_first=True, padding_side=side) for name, part in parts.items()}
