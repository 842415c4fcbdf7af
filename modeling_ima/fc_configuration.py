"""IMA-FC's config."""

from typing import Any

from .errors import ModelInputError
from .fc_words import FIRST_STEM
from .theory_model import TheoryConfig

GIST_SIZES = ("embedding_size", "hidden_size", "num_layers", "pointer_size")


class IMAFCConfig(TheoryConfig):
    model_type = "ima-fc"
    newest_format = 3

    # 1 lacks the last five of the reader's parts, and its mark on irregular verbs; 3 has a `gist`.
    format_version: int = 2
    vocab_size: int = FIRST_STEM + 256
    embedding_size: int = 64
    hidden_size: int = 96  # in each direction
    num_layers: int = 2
    pointer_size: int = 48
    num_iterations: int = 8  # of the soft memory, in training; inference runs to a fixed point
    rival_readings: int = 1  # of a doubtful sentence, among which the rest of the theory chooses
    tagging_weight: float = 5.0  # of the loss on logical forms, against 1 for the answers
    dropout: float = 0.1
    # In training, this share of the stems after the commonest few is disguised, so that syntax has to do the work.
    word_dropout: float = 0.2
    common_stems: int = 160
    # Irregular forms and the regular ones that they equal, as token ids with spaces between.
    irregular_plurals: dict[str, str] | None = None
    irregular_verbs: dict[str, str] | None = None
    # A BERT encoder to read with, in place of the LSTM, and what the checkpoint needs to rebuild it offline.
    pretrained_reader: str | None = None
    pretrained_setup: dict[str, Any] | None = None
    gist: dict[str, Any] | None = None  # the `GIST_SIZES` and `key_stems` of a second reader, for wordy texts

    def check(self) -> None:
        super().check()
        self.check_positive(*GIST_SIZES, "num_iterations", "rival_readings")
        is_whole = isinstance(self.gist, dict) and self.gist.keys() >= {*GIST_SIZES, "key_stems"}
        if self.gist is not None and not is_whole:
            raise ModelInputError(f"gist is {self.gist!r:.60}; leave it as the checkpoint had it")
        for name in ("dropout", "word_dropout"):
            is_share = isinstance(share := getattr(self, name), int | float) and 0 <= share < 1
            self.require(name, is_share, "a number from 0 up to, but not including, 1")
