"""Knowing and loading a checkpoint that generates text."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.models.auto import modeling_auto

from deduction.errors import InputError
from ima.inference.checkpoints import loading, locate, refuse_surplus_layers


def is_language_model(path: str, trust_remote_code: bool = False) -> bool:
    """Whether the checkpoint was saved with a head that generates text."""
    path = locate(path)
    with loading(path):
        config = AutoConfig.from_pretrained(path, trust_remote_code=trust_remote_code)
    generative = {
        *modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES.values(),
        *modeling_auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES.values(),
    }
    return any(name in generative or name.endswith("ForCausalLM") for name in config.architectures or ())


def load_generator(path: str, trust_remote_code: bool = False) -> tuple[Any, Any]:
    """The model and its tokenizer."""
    path = locate(path)
    with loading(path):
        config = AutoConfig.from_pretrained(path, trust_remote_code=trust_remote_code)
        auto_class = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        model, info = auto_class.from_pretrained(
            path,
            dtype="auto" if torch.cuda.is_available() else "float32",  # half precision is slow on most CPUs
            trust_remote_code=trust_remote_code,
            use_safetensors=True,
            use_kernels=False,
            ignore_mismatched_sizes=True,
            output_loading_info=True,
        )
        tokenizer = AutoTokenizer.from_pretrained(path, trust_remote_code=trust_remote_code)
    refuse_surplus_layers(path, model, info["unexpected_keys"])
    if wrong := sorted([*info["missing_keys"], *(key for key, *_ in info["mismatched_keys"])]):
        raise InputError(f"{path} has no fitting weights for {wrong[0]}; restore the checkpoint")
    rows = model.get_input_embeddings().num_embeddings
    if not rows // 2 < len(tokenizer) <= rows:
        raise InputError(
            f"{path}: the tokenizer ({len(tokenizer):,} tokens) does not fit the model ({rows:,}); "
            "restore the tokenizer files that were saved with it"
        )
    return model, tokenizer


def window_of(model: Any, tokenizer: Any) -> int:
    return min(tokenizer.model_max_length, getattr(model.config.get_text_config(), "max_position_embeddings", 2**20))
