"""The word-level tokenizer of the GloVe models."""

import json
from collections.abc import Iterable
from typing import Any, ClassVar

from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast

from .errors import ModelInputError  # noqa: F401 (named here, so that an old transformers finds its version check)
from .spelling import END, INSIDE, PIECES
from .theory_batch import PAD, PAIR_SEPARATOR, SENTENCE_END, SPECIAL_TOKENS, UNKNOWN, check_words
from .typed_text import untyped

# GloVe 6B was cut this way: "does n't", "bob 's", "well-known", "3.5".
_WORD = r"\n|\w+?(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|\w+(?:[-.]\w+)*"


def token_of(word: str) -> str:
    """A character that can begin a longer word is marked when it stands alone, or it would be taken for a piece."""
    can_begin = len(word) == 1 and word not in '\n!"#$%&()*+,-./:;<=>?@[\\]^`{|}~'
    return word + END if can_begin or word.startswith((INSIDE, "<0x")) else word


def _spell_other_words(backend: Tokenizer, words: Iterable[str]) -> None:
    tokens = [*dict.fromkeys(map(token_of, words)), *PIECES]
    ids = {token: index for index, token in enumerate(tokens)}
    backend.model = models.BPE(
        ids, [], continuing_subword_prefix=INSIDE, end_of_word_suffix=END, byte_fallback=True, ignore_merges=True
    )
    after_whole_words = decoders.Replace(Regex(rf"\A(?!{INSIDE}|<0x)[^{END}]+\K\z"), END)
    backend.decoder = decoders.Sequence(
        [after_whole_words, decoders.ByteFallback(), decoders.Fuse(), decoders.Replace(Regex(f"{INSIDE}|{END}\\z"), "")]
    )


class GloveTokenizer(PreTrainedTokenizerFast):
    """Lower-case words, with each sentence's closing punctuation replaced by one end token.

    A word outside the vocabulary is spelled out. A pair is `context [SEP] question`, and a literal "[SEP]" in the text
    is plain text. With `as_typed`, wrapped lines are joined and labels such as "Rule 1:" are left out.
    """

    model_input_names: ClassVar[list[str]] = ["input_ids", "attention_mask"]
    _auto_class = "AutoTokenizer"

    @classmethod
    def _from_pretrained(cls, *args: Any, **options: Any) -> Any:
        tokenizer = super()._from_pretrained(*args, **options)
        backend = tokenizer.backend_tokenizer
        if isinstance(backend.model, models.WordLevel):  # format 1, which had no pieces
            words, state = tokenizer.convert_ids_to_tokens(range(len(tokenizer))), json.loads(backend.to_str())
            # All added tokens join the vocabulary, and one that is marked there cannot also stay as it was.
            state["added_tokens"] = [new for new in state["added_tokens"] if token_of(new["content"]) == new["content"]]
            state["model"]["vocab"] = {word: index for index, word in enumerate(words)}
            tokenizer._tokenizer = Tokenizer.from_str(json.dumps(state))
            _spell_other_words(tokenizer.backend_tokenizer, words)
        return tokenizer

    def _encode_plus(self, text: Any, text_pair: Any = None, *args: Any, **options: Any) -> Any:
        check_words((text, text_pair))
        if self.init_kwargs.get("as_typed") and not options.get("is_split_into_words"):
            text, text_pair = untyped(text), untyped(text_pair)
        return super()._encode_plus(text, text_pair, *args, **options)

    @classmethod
    def from_words(cls, words: Iterable[str], sentence_end: str, spaces: str) -> "GloveTokenizer":
        """`sentence_end` is a regular expression, and `spaces` the inside of a character class."""
        separator = SPECIAL_TOKENS[PAIR_SEPARATOR]
        backend = Tokenizer(models.BPE())
        _spell_other_words(backend, [*SPECIAL_TOKENS, *words])
        ends = normalizers.Replace(Regex(sentence_end), SPECIAL_TOKENS[SENTENCE_END])
        backend.normalizer = normalizers.Sequence([ends, normalizers.Replace("\u2019", "'"), normalizers.Lowercase()])
        backend.pre_tokenizer = pre_tokenizers.Split(Regex(f"{_WORD}|[^{spaces}]"), "removed", invert=True)
        backend.post_processor = processors.TemplateProcessing(
            single="$A", pair=f"$A {separator} $B:1", special_tokens=[(separator, PAIR_SEPARATOR)]
        )
        return cls(
            tokenizer_object=backend,
            pad_token=SPECIAL_TOKENS[PAD],
            unk_token=SPECIAL_TOKENS[UNKNOWN],
            sep_token=separator,
            split_special_tokens=True,
            as_typed=True,
        )

    def add_tokens(self, new_tokens: Any, special_tokens: bool = False) -> int:
        """Text is added as whole, lower-case words: by default "Ann" would be cut out of "Anne" too."""
        tokens = list(new_tokens) if isinstance(new_tokens, list | tuple) else [new_tokens]
        if not special_tokens:
            known = self.get_vocab()
            tokens = [
                AddedToken(token.lower(), single_word=True) if isinstance(token, str) else token
                for token in tokens
                if not (isinstance(token, str) and token_of(token.lower()) in known)
            ]
        return super().add_tokens(tokens, special_tokens)
