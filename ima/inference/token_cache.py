"""Texts to token ids, tokenising each text once, and each distinct word once where that gives the same ids."""

from typing import Any

import numpy as np

from deduction.sentences import SENTENCE_END, SPACES
from modeling_ima import GloveTokenizer, IMAFCTokenizer
from modeling_ima.theory_batch import PAD

MOST_WORDS = 100_000
LONGEST_WORD = 100
LEAST_CHARACTERS = 20_000  # less text than this is tokenised sooner than `reads_word_by_word` answers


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
    return _steps(backend) == _steps(build([], SENTENCE_END, SPACES).backend_tokenizer)


def _steps(backend: Any) -> list[bytes | None]:
    return [None if step is None else step.__getstate__() for step in (backend.normalizer, backend.pre_tokenizer)]


class TextTokenizer:
    """Calling it gives the tokenizer's ids for each text, as the bytes of an array of `dtype`."""

    def __init__(self, tokenizer: Any) -> None:
        self.dtype = np.dtype(np.uint16 if len(tokenizer) <= 2**16 else np.int32)
        self._tokenizer, self._backend = tokenizer, tokenizer.backend_tokenizer
        self._by_word: bool | None = None
        self._characters = 0
        self._words: dict[str, Any] = {}  # None for a word whose text has to be tokenised whole

    def __call__(self, texts: list[str]) -> list[bytes]:
        # The wrapper leaves the settings of its last call on the backend.
        self._backend.no_padding()
        self._backend.no_truncation()
        self._backend.encode_special_tokens = True
        if self._by_word is None:
            self._characters += sum(map(len, texts))
            if self._characters >= LEAST_CHARACTERS:
                self._by_word = reads_word_by_word(self._tokenizer)
        if not self._by_word:
            return self._whole(texts)
        found = [self._from_words(text.split(" ")) for text in texts]
        rest = iter(self._whole([text for text, ids in zip(texts, found, strict=True) if ids is None]))
        return [next(rest) if ids is None else ids for ids in found]

    def _whole(self, texts: list[str]) -> list[bytes]:
        encodings = self._backend.encode_batch_fast(texts, add_special_tokens=False) if texts else []
        return [np.array(encoding.ids, self.dtype).tobytes() for encoding in encodings]

    def _from_words(self, words: list[str]) -> bytes | None:
        try:
            ids = list(map(self._words.__getitem__, words))
        except KeyError:
            if max(map(len, words)) > LONGEST_WORD:
                return None
            self._learn(words)
            ids = list(map(self._words.__getitem__, words))
        try:
            return b"".join(ids)
        except TypeError:
            return None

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
    """The token ids of many texts in one array. Each is tokenised when first needed, so training starts at once."""

    def __init__(self, tokenise: TextTokenizer, texts: list[str]) -> None:
        self._ids_of, self._texts = tokenise, texts
        self._starts = np.zeros(len(texts), np.int64)
        self._lengths = np.full(len(texts), -1, np.int32)
        self._ids = np.zeros(1024, tokenise.dtype)
        self._used = 0

    @property
    def ids(self) -> np.ndarray:
        return self._ids[: self._used]

    def padded(self, index: np.ndarray) -> np.ndarray:
        self._tokenise(np.unique(index[self._lengths[index] < 0]))
        lengths = self._lengths[index, None]
        positions = np.arange(lengths.max())
        ids = self._ids.take(self._starts[index, None] + positions, mode="clip")
        return np.where(positions < lengths, ids, PAD).astype(np.int64)

    def tokenise_the_rest(self) -> None:
        missing = np.flatnonzero(self._lengths < 0)
        for first in range(0, len(missing), 1_000):
            self._tokenise(missing[first : first + 1_000])

    def _tokenise(self, index: np.ndarray) -> None:
        if not len(index):
            return
        by_text = self._ids_of([self._texts[i] for i in index.tolist()])
        ids = np.frombuffer(b"".join(by_text), self._ids.dtype)
        if self._used + len(ids) > len(self._ids):
            self._ids = np.concatenate([self.ids, np.zeros(self._used // 2 + len(ids), self._ids.dtype)])
        self._ids[self._used : self._used + len(ids)] = ids
        lengths = np.fromiter(map(len, by_text), np.int64) // ids.itemsize
        self._lengths[index], self._starts[index] = lengths, self._used + lengths.cumsum() - lengths
        self._used += len(ids)
