"""A new IMA-WM. It has no vocabulary to fit to the data, unless it is given word vectors."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain
from typing import Any

import torch

from ima.data.table import QuestionTable
from ima.families.glove import load_glove, whiten
from ima.families.recipes import Recipe
from ima.families.vocabulary import new_tokenizer, words_in
from modeling_ima import IMAWMConfig, IMAWMModel
from modeling_ima.wm_sentences import key_of


def build_wm_model(
    table: QuestionTable, recipe: Recipe, settings: Mapping[str, Any], glove_source: str | None
) -> tuple[Any, Any]:
    """`--glove` gives it frozen vectors, and `--set vector_count=N` learned ones for the N most frequent words."""
    config = IMAWMConfig(**settings, embedding_source="function words alone")
    tokenizer = new_tokenizer([*config.function_words, *config.linking_words])
    texts = [*table.contexts, *table.questions]
    glove = load_glove(glove_source, words_in(texts)) if (glove_source or "none").lower() != "none" else None
    words = glove.words if glove else _most_frequent(texts, config.vector_count, set(tokenizer.get_vocab()))
    config.vector_count = len(words)
    if glove:
        config.vector_size, config.frozen_vectors, config.embedding_source = glove.vectors.shape[1], True, glove.source
    elif words:
        config.embedding_source = f"learned, for {len(words):,} words"

    model = IMAWMModel(config)
    if words:
        model.vectors.keys, order = torch.tensor([key_of(word) for word in words]).sort()
    if glove:
        vectors = whiten(glove.vectors, list(range(len(words))))
        model.vectors.table.copy_(torch.from_numpy(vectors)[order])
    return model, tokenizer


def _most_frequent(texts: list[str], count: int, function_words: set[str]) -> list[str]:
    if not count:
        return []
    uses = Counter(chain.from_iterable(text.lower().replace(".", " ").replace(",", " ").split() for text in texts))
    return sorted(words_in(texts) - function_words, key=lambda word: (-uses[word], word))[:count]
