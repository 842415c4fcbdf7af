"""Texts to token ids, tokenising each text once, and each distinct word once where that gives the same ids."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from deduction.sentences import SENTENCE_END, SPACES
from modeling_ima import GloveTokenizer, IMAFCTokenizer

MOST_WORDS = 100_000
LONGEST_WORD = 100


def reads_word_by_word(tokenizer: Any) -> bool:
    """Whether this is one of our tokenizers, unchanged but for its vocabulary.

    In those no token spans a space, and only an abbreviation's full stop depends on the text beyond one.
    """
    backend = tokenizer.backend_tokenizer
    if not isinstance(tokenizer, GloveTokenizer | IMAFCTokenizer) or getattr(backend.model, "dropout", None):
        return False
    if not all(token.special for token in backend.get_added_tokens_decoder().values()):
        return False
    build = GloveTokenizer.from_words if isinstance(tokenizer, GloveTokenizer) else IMAFCTokenizer.from_stems
    ours = build([], SENTENCE_END, SPACES).backend_tokenizer
    pairs = (backend.normalizer, ours.normalizer), (backend.pre_tokenizer, ours.pre_tokenizer)
    return all(step is not None and step.__getstate__() == our_step.__getstate__() for step, our_step in pairs)


class TextTokenizer:
    """Calling it gives the tokenizer's ids for each text, as the bytes of an array of `dtype`."""

    def __init__(self, tokenizer: Any, tries_words: bool = True) -> None:
        self.dtype = np.dtype(np.uint16 if len(tokenizer) <= 2**16 else np.int32)
        self._backend, self._by_word = tokenizer.backend_tokenizer, tries_words and reads_word_by_word(tokenizer)
        self._words: dict[str, Any] = {}  # None for a word whose text has to be tokenised whole

    def __call__(self, texts: list[str]) -> list[bytes]:
        # The wrapper leaves the settings of its last call on the backend.
        self._backend.no_padding()
        self._backend.no_truncation()
        self._backend.encode_special_tokens = True
        found = [self._from_words(text.split(" ")) if self._by_word else None for text in texts]
        rest = iter(self._whole([text for text, ids in zip(texts, found, strict=True) if ids is None]))
        return [next(rest) if ids is None else ids for ids in found]

    def _whole(self, texts: list[str]) -> list[bytes]:
        encodings = self._backend.encode_batch_fast(texts, add_special_tokens=False) if texts else []
        return [np.array(encoding.ids, self.dtype).tobytes() for encoding in encodings]

    def _from_words(self, words: list[str]) -> bytes | None:
        try:
            return b"".join(map(self._words.__getitem__, words))
        except TypeError:
            return None
        except KeyError:
            if max(map(len, words)) > LONGEST_WORD:
                return None
        self._learn(words)
        return self._from_words(words)

    def _learn(self, words: list[str]) -> None:
        if len(self._words) > MOST_WORDS:
            self._words.clear()
        new = list(set(words).difference(self._words))
        self._words.update(zip(new, self._whole(new), strict=True))
        # An abbreviation ends a sentence at the end of a text, and never before a small letter.
        if dotted := [word for word in new if "." in word]:
            letter, *followed = self._whole(["a", *(f"{word} a" for word in dotted)])
            for word, ids in zip(dotted, followed, strict=True):
                if ids != self._words[word] + letter:
                    self._words[word] = None


class TokenCache:
    """The token ids of many texts. Each is tokenised when first needed, so training starts at once."""

    def __init__(self, tokenise: TextTokenizer, texts: list[str], counted: np.ndarray) -> None:
        self._tokenise, self._texts, self._counted = tokenise, texts, counted
        self._ids: list[Any] = [None] * len(texts)
        self.count = 0  # of the `counted` ids, in the texts so far

    def fill(self, rows: Iterable[int]) -> None:
        missing = [row for row in dict.fromkeys(rows) if self._ids[row] is None]
        found = self._tokenise([self._texts[row] for row in missing])
        self.count += int(np.isin(np.frombuffer(b"".join(found), self._tokenise.dtype), self._counted).sum())
        for row, ids in zip(missing, found, strict=True):
            self._ids[row] = ids

    def padded(self, index: np.ndarray) -> np.ndarray:
        self.fill(rows := index.tolist())
        width = max(self._tokenise.dtype.itemsize, *(len(self._ids[row]) for row in rows))
        joined = b"".join([self._ids[row].ljust(width, b"\0") for row in rows])  # PAD is 0
        return np.frombuffer(joined, self._tokenise.dtype).reshape(len(rows), -1).astype(np.int64)

    def fill_all(self) -> None:
        for first in range(0, len(self._texts), 1_000):
            self.fill(range(first, min(first + 1_000, len(self._texts))))
