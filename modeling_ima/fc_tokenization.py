"""IMA-FC's tokenizer: no word is unknown, and inflections are split off. `fc_words` describes the ids."""

from collections.abc import Iterable
from typing import Any, ClassVar

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast

from .errors import ModelInputError  # noqa: F401 (named here, so that an old transformers finds its version check)
from .fc_words import CAPITAL_MARK, DOUBLED, ENDING_MARK, ENDING_TOKENS, SILENT_MARK
from .theory_batch import PAD, PAIR_SEPARATOR, SENTENCE_END, SPECIAL_TOKENS, UNKNOWN, check_words

_CONSONANT = "[b-df-hj-np-tv-xz]"
_DOUBLE = "|".join(f"(?<={letter}){letter}" for letter in DOUBLED)
_Y = "(?:y|ie[sd]?|ying)"
# `\K` and the lookarounds make each match empty, so that a mark is inserted and no letter is lost.
_AFTER_CAPITALISED = r"(?<!\w)\p{Lu}\w*\K"
_BEFORE_SILENT_E = r"(?<=\wss|\w[xzo]|\w[cs]h)(?=es?\b)"
_BEFORE_ENDING = (
    rf"\b(?:{_CONSONANT}{{2}}\K(?=(?:y|ie[sd]|ying)\b)"
    rf"|\w{{3,}}?\K(?=(?:(?:{_DOUBLE})(?:ed|ings?)|l{_Y}|(?<![aeou]){_Y}|u|us(?:e[sd]?|ing)?"
    r"|(?<!e)eds?|ings?|es?|(?<!s)s)\b)"
    r"|[a-z]{2}\K(?=(?<!s)s\b))"
)
_PIECE = (
    rf"\n|[{ENDING_MARK}{SILENT_MARK}]\w+|\bcan(?=not\b|'t\b)|\w+?(?=n't\b)|n't\b|'(?:s|t|re|ve|ll|d|m)\b"
    r"|\d+(?:[.,:]\d+)+|\w+"
)
_BYTES = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)


def _as_bytes(text: str) -> str:
    return _BYTES.pre_tokenize_str(text)[0][0]


class IMAFCTokenizer(PreTrainedTokenizerFast):
    """Known stems are one token and others are spelled in bytes. A pair is `context [SEP] question`."""

    model_input_names: ClassVar[list[str]] = ["input_ids", "attention_mask"]
    _auto_class = "AutoTokenizer"

    def _encode_plus(self, text: Any, text_pair: Any = None, *args: Any, **options: Any) -> Any:
        check_words((text, text_pair))
        return super()._encode_plus(text, text_pair, *args, **options)

    @classmethod
    def from_stems(cls, stems: Iterable[str], sentence_end: str, spaces: str) -> "IMAFCTokenizer":
        """`stems` are as the pre-tokenizer gives them. The other arguments are as for `GloveTokenizer`."""
        alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
        tokens = [*SPECIAL_TOKENS, *map(_as_bytes, (CAPITAL_MARK, *ENDING_TOKENS))]
        tokens[SENTENCE_END] = _as_bytes(SPECIAL_TOKENS[SENTENCE_END])
        tokens += [*(f"##{byte}" for byte in alphabet), *alphabet, *stems]
        vocabulary = {token: index for index, token in enumerate(dict.fromkeys(tokens))}
        separator = SPECIAL_TOKENS[PAIR_SEPARATOR]
        backend = Tokenizer(models.BPE(vocabulary, [], continuing_subword_prefix="##", ignore_merges=True))
        backend.normalizer = normalizers.Sequence(
            [
                normalizers.Replace(Regex(sentence_end), SPECIAL_TOKENS[SENTENCE_END]),
                normalizers.Replace("\u2019", "'"),
                normalizers.Replace(Regex(_AFTER_CAPITALISED), CAPITAL_MARK),
                normalizers.Lowercase(),
                normalizers.Replace(Regex(_BEFORE_SILENT_E), SILENT_MARK),
                normalizers.Replace(Regex(_BEFORE_ENDING), ENDING_MARK),
            ]
        )
        pieces = pre_tokenizers.Split(Regex(f"{_PIECE}|[^{spaces}]"), "removed", invert=True)
        backend.pre_tokenizer = pre_tokenizers.Sequence([pieces, _BYTES])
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
