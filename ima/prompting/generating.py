"""A chat model in this process: its chat template, and `generate` in batches."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any
from zlib import crc32

import torch
from jinja2 import TemplateError
from transformers import PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import cached_file

from deduction.errors import InputError
from ima.inference.checkpoints import checkpoint_paths, locate, quiet_transformers
from ima.prompting.chatting import Keep, Reply
from ima.prompting.loading import is_language_model, load_generator, padded, window_of
from ima.prompting.options import ChatOptions
from ima.prompting.parsing import opened_thought
from ima.support.values import as_json, listed


class LocalModel:
    is_local = True

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        version: Any,
        options: ChatOptions,
        seed: int,
        batch_size: int | None,
        accelerator: Any,
    ) -> None:
        self._model, self._tokenizer, self._options = model, tokenizer, options
        self._seed, self._accelerator = seed, accelerator
        self._batch_size = batch_size or (8 if model.device.type == "cpu" else 32)
        self._window = window_of(model, tokenizer)
        self._ends = sorted({*listed(model.generation_config.eos_token_id), tokenizer.eos_token_id} - {None})
        self._special = [token.content for token in tokenizer.added_tokens_decoder.values() if token.special]
        self.settings = {"max_new_tokens": options.max_new_tokens, "temperature": options.temperature}
        self.settings |= {"seed": seed} if options.temperature else {}
        precision = [str(model.dtype), accelerator.mixed_precision]
        self.identity = [version, self.settings, precision, str(tokenizer.chat_template)]

    def check(self, prompts: Mapping[str, str]) -> None:
        for prompt, row in prompts.items():
            if (length := len(self._ids(prompt))) >= self._window:
                raise InputError(
                    f"the prompt of row {row} has {length:,} tokens, and leaves no room for a reply in the model's "
                    f"{self._window:,}; use fewer --shots, or leave long rows out with --depths"
                )

    def _ids(self, prompt: str) -> list[int]:
        try:
            text = self._tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt}], add_generation_prompt=True, tokenize=False
            )
        except (TemplateError, ValueError) as error:
            raise InputError(f"the model's chat template fails ({str(error)[:200]}); restore it") from None
        # Apart only if need be, since tokens may span the joins. The name of a special token in a row is just text.
        parts = re.split(f"({re.escape(prompt)})", text) if any(name in prompt for name in self._special) else [text]
        encode = self._tokenizer.encode
        return [
            token
            for part in parts
            for token in encode(part, add_special_tokens=False, split_special_tokens=part == prompt, verbose=False)
        ]

    def ask(self, prompts: Mapping[str, str], keep: Keep) -> None:
        ids = {prompt: self._ids(prompt) for prompt in prompts}

        def room(prompt: str) -> int:
            used = 0 if self._model.config.is_encoder_decoder else len(ids[prompt])
            return min(self._options.max_new_tokens, self._window - used)

        for tokens, group in groupby(sorted(prompts, key=lambda prompt: len(ids[prompt])), room):
            alike = list(group)
            for first in range(0, len(alike), self._batch_size):
                batch = alike[first : first + self._batch_size]
                for prompt, reply in zip(batch, self._generate([ids[each] for each in batch], tokens), strict=True):
                    keep(prompt, reply)

    def _generate(self, prompts: list[list[int]], max_new_tokens: int) -> Iterator[Reply]:
        model, temperature = self._model, self._options.temperature
        inputs = padded(prompts, "right" if model.config.is_encoder_decoder else "left")
        with torch.random.fork_rng(), self._accelerator.autocast(), quiet_transformers():
            torch.manual_seed(crc32(str([self._seed, prompts]).encode()))
            output = model.generate(
                **{name: tensor.to(model.device) for name, tensor in inputs.items()},
                max_new_tokens=max_new_tokens,
                eos_token_id=self._ends or None,
                pad_token_id=self._ends[0] if self._ends else 0,
                do_sample=temperature > 0,
                use_cache=True,
                **{"temperature": temperature} if temperature else {},
            )
        start = 1 if model.config.is_encoder_decoder else max(map(len, prompts))
        for prompt, new in zip(prompts, output[:, start:].tolist(), strict=True):
            end = next((place for place, token in enumerate(new) if token in self._ends), len(new))
            # With the special tokens, since some models mark their thoughts by them.
            text = opened_thought(self._tokenizer.decode(prompt)) + self._tokenizer.decode(new[:end])
            yield Reply(text, end == len(new), len(prompt), min(end + 1, len(new)))


def chat_pair(model: Any, tokenizer: Any, trust_remote_code: bool) -> tuple[Any, Any]:
    """From a path or a Hub id, or from a loaded pair, which is checked."""
    name, is_path = as_json(model), isinstance(model, str)
    if is_path and tokenizer is not None:
        raise InputError(f"{name} has its own tokenizer; pass tokenizer= only with a loaded model")
    if is_path and is_language_model(model, trust_remote_code):
        model, tokenizer = load_generator(model, trust_remote_code)
    if not (isinstance(model, PreTrainedModel) and model.can_generate()):
        raise InputError(f"{name} generates no text; drop --chat, or give a chat model")
    if not isinstance(tokenizer, PreTrainedTokenizerBase):
        raise InputError("a loaded model needs its tokenizer; pass both, or the checkpoint's path")
    if not tokenizer.chat_template:
        raise InputError(f"{name} has no chat template; drop --chat to score it by the likelihood of each answer")
    return model, tokenizer


def checkpoint_version(path: str) -> list[tuple[str, int, int]]:
    """Changes when its files do. Hashing the weights would take minutes."""
    files = checkpoint_paths(str(Path(cached_file(locate(path), "config.json")).parent))
    return sorted((str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files)
