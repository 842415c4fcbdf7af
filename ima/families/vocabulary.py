"""The words of a model."""

import tomllib
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from deduction.sentences import SENTENCE_END, SPACES
from modeling_ima import GloveTokenizer
from modeling_ima.spelling import PIECES, join_pieces
from modeling_ima.theory_batch import SPECIAL_TOKENS

_LISTS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
WORD_LISTS = {name: words.split() for name, words in _LISTS.items()}
FUNCTION_WORDS = frozenset(WORD_LISTS["function"])


def new_tokenizer(words: Iterable[str]) -> GloveTokenizer:
    return GloveTokenizer.from_words(words, SENTENCE_END, SPACES)


def pieces_of(backend: Any, text: str) -> list[str]:
    return [piece for piece, _ in backend.pre_tokenizer.pre_tokenize_str(backend.normalizer.normalize_str(text))]


def words_in(texts: Iterable[str]) -> set[str]:
    """The tokens of `texts`. No token spans a space, so each distinct run of characters is tokenised once."""
    runs, backend = set(chain.from_iterable(map(str.split, texts))), new_tokenizer([]).backend_tokenizer
    # Followed by a word too, since an abbreviation keeps its full stop in the middle of a sentence.
    words = {word for run in runs for word in pieces_of(backend, f"{run} 0\n{run}") if word != "0" or "0" in run}
    return words - set(SPECIAL_TOKENS)


def word_ids(tokenizer: Any, phrases: list[str]) -> list[int]:
    """The id of each phrase's last word, or its key if that is outside the vocabulary."""
    ids = tokenizer(phrases, padding=True, padding_side="right", return_tensors="pt")["input_ids"]
    rows = join_pieces(ids, tokenizer.convert_tokens_to_ids(PIECES[0])).tolist()
    return [next((word for word in reversed(row) if word >= len(SPECIAL_TOKENS)), 0) for row in rows]
