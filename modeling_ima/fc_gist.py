"""A second, small reader for chatter about a few key words, such as NatLang's crowdworkers wrote.

There "has red cheeks" means "is red", which in any other text would be a misreading. One sentence cannot show which
is meant, so the whole context decides.
"""

from collections import Counter
from collections.abc import Sequence
from copy import copy

import torch
from torch import Tensor, nn

from .fc_configuration import GIST_SIZES, IMAFCConfig
from .fc_reader import RecurrentEncoder, Tagger
from .fc_words import begins_word

WARNING = 'the text chats about a few key words, and was read for those alone: "has red cheeks" counts as "is red"'
_LEAST_SENTENCES = 7
_LEAST_SHARE = 0.85  # of the sentences have a key word
_LEAST_KEY_WORDS = 2.0  # a sentence, on average
_LEAST_STRAY_WORDS = 1.5  # a sentence, on average, that no other sentence has


class GistReader(nn.Module):
    """It is trained as a model of its own, and stays as it is when the model that carries it is fine-tuned."""

    def __init__(self, config: IMAFCConfig) -> None:
        super().__init__()
        assert config.gist
        own = copy(config)
        own.update({name: config.gist[name] for name in GIST_SIZES})
        self.encoder = RecurrentEncoder(own)
        self.tagger = Tagger(own, self.encoder.output_size)
        self._key_stems = config.gist["key_stems"]

    def train(self, mode: bool = True) -> "GistReader":
        self.requires_grad_(False)  # here, since loading forgets it
        return super().train(False)

    def chatty(self, tokens: Tensor, contexts: Sequence[Sequence[int]]) -> list[bool]:
        """Whether each context, given as rows of `tokens`, is one for this reader."""
        counts = torch.isin(tokens, tokens.new_tensor(self._key_stems)).sum(1).tolist()

        def is_chatty(rows: Sequence[int]) -> bool:
            own, size = [counts[row] for row in rows], len(rows)
            if (
                size < _LEAST_SENTENCES
                or sum(own) < _LEAST_KEY_WORDS * size
                or own.count(0) > (1 - _LEAST_SHARE) * size
            ):
                return False
            uses = Counter(token for sentence in tokens[list(rows)].tolist() for token in set(sentence))
            return sum(count == 1 and begins_word(token) for token, count in uses.items()) >= _LEAST_STRAY_WORDS * size

        return list(map(is_chatty, contexts))
