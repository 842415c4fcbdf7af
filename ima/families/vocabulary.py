"""The words of a GloVe model."""

from collections.abc import Iterable
from typing import Any

from deduction.sentences import SENTENCE_END, SPACES
from modeling_ima import GloveTokenizer
from modeling_ima.spelling import PIECES, join_pieces
from modeling_ima.theory_batch import SPECIAL_TOKENS

# All that gives the prover's English its shape. Any other word is a name, an attribute or a verb.
_FUNCTION_WORDS = """
, a about above across after against all along among an and animal animals any anybody anyone anything are around at
before behind below beside between by ca can cannot do does down each every everyone everything for from if in inside
into is it itself n't near not of off on onto out over people person somebody someone something that the them themself
themselves then they thing things through to towards under up upon who with
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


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


def word_ids(tokenizer: Any, phrases: list[str]) -> list[int]:
    """The id of each phrase's last word, or its key if that is outside the vocabulary."""
    ids = tokenizer(phrases, padding=True, padding_side="right", return_tensors="pt")["input_ids"]
    rows = join_pieces(ids, tokenizer.convert_tokens_to_ids(PIECES[0])).tolist()
    return [next((word for word in reversed(row) if word >= len(SPECIAL_TOKENS)), 0) for row in rows]
