"""A new recurrent model or IMA-WM, with a vocabulary and word vectors that fit its training data."""

import logging
from collections import Counter
from collections.abc import Mapping
from itertools import chain
from typing import Any

import torch

from ima.data.table import QuestionTable
from ima.families.glove import load_glove, whiten
from ima.families.recipes import Recipe
from ima.families.vocabulary import FUNCTION_WORDS, new_tokenizer, words_in
from modeling_ima import IMAWMConfig, IMAWMModel, wm_sentences
from modeling_ima.spelling import key_of
from modeling_ima.theory_batch import PAD, SPECIAL_TOKENS

log = logging.getLogger(__name__)

SPELLING_SIZE = 64


def build_glove_model(
    model_class: Any, table: QuestionTable, recipe: Recipe, settings: Mapping[str, Any], glove_source: str | None
) -> tuple[Any, Any]:
    """With substitution, a vector is a word's spelling code, a part for function words, and then any GloVe."""
    words = words_in(chain(table.contexts, table.questions))
    glove = load_glove(glove_source, words, may_fall_back=not recipe.needs_glove)
    in_glove = glove.words if glove else []
    absent = sorted(words.difference(in_glove))
    if glove and absent:
        counts = f"{len(absent):,} of {len(words):,} training words"
        log.warning("%s have no GloVe vector and get one from their spelling: %s", counts, ", ".join(absent[:10]))
    tokenizer = new_tokenizer([*in_glove, *absent])

    fields = {"frozen_embeddings": bool(glove), **settings, "vocab_size": len(tokenizer)}
    code_size = fields.get("embedding_size", model_class.config_class.embedding_size)
    if recipe.substitution:
        fields.setdefault("spelling_size", min(SPELLING_SIZE, code_size))
    if glove:
        fields["embedding_size"] = glove.vectors.shape[1] + (code_size if recipe.substitution else 0)
        source = glove.source + (", whitened" if recipe.whiten else "")
    else:
        source = "random, frozen" if fields["frozen_embeddings"] else "learned"
        source += "" if glove_source else " (GloVe could not be reached)"
    model = model_class(model_class.config_class(**fields, embedding_source=source))

    vectors = model.embeddings.weight.data
    if glove or recipe.substitution:
        _start_from_spelling(model, [*in_glove, *absent])
    if glove:
        met = [row for row, word in enumerate(in_glove) if recipe.substitution or word in words]
        given = whiten(glove.vectors, met) if recipe.whiten and met else glove.vectors
        vectors[len(SPECIAL_TOKENS) :][: len(given), -given.shape[1] :] = torch.from_numpy(given)
        vectors[PAD] = 0
    return model, tokenizer


def _start_from_spelling(model: Any, words: list[str]) -> None:
    """Each word gets the vector that it would have outside the vocabulary. Function words keep the random rest."""
    vectors = model.embeddings.weight.data[len(SPECIAL_TOKENS) :][: len(words)]
    spelled = model.spelled_vectors(torch.tensor([key_of(word) for word in words], dtype=torch.long))
    is_function_word = torch.tensor([word in FUNCTION_WORDS for word in words])
    vectors.copy_(spelled.where(spelled != 0, vectors * is_function_word[:, None]))


def build_wm_model(
    table: QuestionTable, recipe: Recipe, settings: Mapping[str, Any], glove_source: str | None
) -> tuple[Any, Any]:
    """`--glove` gives it frozen vectors, and `--set vector_count=N` learned ones for the N most frequent words."""
    config = IMAWMConfig(**settings, embedding_source="function words alone")
    tokenizer = new_tokenizer([*config.function_words, *config.linking_words])
    texts = [*table.contexts, *table.questions]
    glove = load_glove(glove_source, words_in(texts)) if (glove_source or "none").lower() != "none" else None
    words = glove.words if glove else []
    if config.vector_count and not glove:
        uses = Counter(word for text in texts for word in text.lower().replace(".", " ").replace(",", " ").split())
        content = words_in(texts).difference(tokenizer.get_vocab())
        words = sorted(content, key=lambda word: (-uses[word], word))[: config.vector_count]
    config.vector_count = len(words)
    if glove:
        config.vector_size, config.frozen_vectors, config.embedding_source = glove.vectors.shape[1], True, glove.source
    elif words:
        config.embedding_source = f"learned, for {len(words):,} words"

    model = IMAWMModel(config)
    if words:
        keys, order = torch.tensor([wm_sentences.key_of(word) for word in words]).sort()
        model.vectors.keys.copy_(keys)
    if glove:
        vectors = whiten(glove.vectors, list(range(len(words))))
        model.vectors.table.copy_(torch.from_numpy(vectors)[order])
    return model, tokenizer
