"""The word-level tokenizer of the GloVe models."""

from collections.abc import Iterable
from typing import Any, ClassVar

from tokenizers import AddedToken, Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast

from .errors import ModelInputError  # noqa: F401 (named here, so that an old transformers finds its version check)
from .theory_batch import PAD, PAIR_SEPARATOR, SENTENCE_END, SPECIAL_TOKENS, UNKNOWN, check_words

# GloVe 6B was cut this way: "does n't", "bob 's", "well-known", "3.5".
_WORD = r"\n|\w+?(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|\w+(?:[-.]\w+)*"


class GloveTokenizer(PreTrainedTokenizerFast):
    """Lower-case words, with each sentence's closing punctuation replaced by one end token.

    A pair is `context [SEP] question`. A literal "[SEP]" in the text is plain text.
    """

    model_input_names: ClassVar[list[str]] = ["input_ids", "attention_mask"]
    _auto_class = "AutoTokenizer"

    def _encode_plus(self, text: Any, text_pair: Any = None, *args: Any, **options: Any) -> Any:
        check_words((text, text_pair))
        return super()._encode_plus(text, text_pair, *args, **options)

    @classmethod
    def from_words(cls, words: Iterable[str], sentence_end: str, spaces: str) -> "GloveTokenizer":
        """`sentence_end` is a regular expression, and `spaces` the inside of a character class."""
        vocabulary = {word: index for index, word in enumerate(dict.fromkeys([*SPECIAL_TOKENS, *words]))}
        separator = SPECIAL_TOKENS[PAIR_SEPARATOR]
        backend = Tokenizer(models.WordLevel(vocabulary, unk_token=SPECIAL_TOKENS[UNKNOWN]))
        backend.normalizer = normalizers.Sequence(
            [
                normalizers.Replace(Regex(sentence_end), SPECIAL_TOKENS[SENTENCE_END]),
                normalizers.Replace("\u2019", "'"),
                normalizers.Lowercase(),
            ]
        )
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
        )

    def add_tokens(self, new_tokens: Any, special_tokens: bool = False) -> int:
        """Text is added as whole, lower-case words: by default "Ann" would be cut out of "Anne" too."""
        tokens = list(new_tokens) if isinstance(new_tokens, list | tuple) else [new_tokens]
        if not special_tokens:
            known = self.get_vocab()
            tokens = [
                AddedToken(token.lower(), single_word=True) if isinstance(token, str) else token
                for token in tokens
                if not (isinstance(token, str) and token.lower() in known)
            ]
        return super().add_tokens(tokens, special_tokens)
