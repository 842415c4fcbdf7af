"""A new recurrent model, with a vocabulary and word vectors that fit its training data."""

import logging
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np
import torch

from deduction.sentences import SENTENCE_END, SPACES
from ima.data.table import QuestionTable
from ima.families.glove import load_glove, whiten
from ima.families.recipes import Recipe
from modeling_ima import GloveTokenizer
from modeling_ima.theory_batch import PAD, SPECIAL_TOKENS, UNKNOWN

log = logging.getLogger(__name__)


def new_tokenizer(words: Iterable[str]) -> GloveTokenizer:
    return GloveTokenizer.from_words(words, SENTENCE_END, SPACES)


def words_in(texts: Iterable[str]) -> set[str]:
    """The tokens of `texts`. No token spans a space, so each distinct run of characters is tokenised once."""
    runs: set[str] = set()
    for text in texts:
        runs.update(text.split())
    backend = new_tokenizer([]).backend_tokenizer
    words: set[str] = set()
    for run in runs:
        # Followed by a word too, since an abbreviation keeps its full stop in the middle of a sentence.
        pieces = backend.pre_tokenizer.pre_tokenize_str(backend.normalizer.normalize_str(f"{run} 0\n{run}"))
        words.update(word for word, _ in pieces if word != "0" or "0" in run)
    return words - set(SPECIAL_TOKENS)


def build_glove_model(
    model_class: Any, table: QuestionTable, recipe: Recipe, settings: Mapping[str, Any], glove_source: str | None
) -> tuple[Any, Any]:
    words = words_in(chain(table.contexts, table.questions))
    glove = load_glove(glove_source, words)
    if glove is None:
        tokenizer = new_tokenizer(sorted(words))
        source = "random, frozen" if settings.get("frozen_embeddings") else "learned"
        source += "" if glove_source else " (GloVe could not be reached)"
        defaults = {"frozen_embeddings": False, "embedding_source": source}
        model = model_class(model_class.config_class(**{**defaults, **settings, "vocab_size": len(tokenizer)}))
        return model, tokenizer

    absent = sorted(words.difference(glove.words))
    if absent:
        log.warning(
            "%s of %s training words have no GloVe vector and get a random one: %s",
            *(f"{len(group):,}" for group in (absent, words)),
            ", ".join(absent[:10]),
        )
    tokenizer = new_tokenizer([*glove.words, *absent])
    ids = tokenizer.get_vocab()
    vectors = torch.randn(len(ids), glove.vectors.shape[1]).numpy() * glove.vectors.std(0) + glove.vectors.mean(0)
    vectors[[ids[word] for word in glove.words]] = glove.vectors
    vectors[UNKNOWN] = glove.vectors.mean(0)
    if recipe.whiten:
        vectors = whiten(vectors, [ids[word] for word in sorted(words)])
    vectors[PAD] = 0

    defaults = {"embedding_source": glove.source + (", whitened" if recipe.whiten else "")}
    sizes = {"vocab_size": len(ids), "embedding_size": vectors.shape[1]}
    model = model_class(model_class.config_class(**{**defaults, **settings, **sizes}))
    model.embeddings.weight.data.copy_(torch.from_numpy(np.ascontiguousarray(vectors)))
    return model, tokenizer
