"""What IMA-WM is told of a sentence: its shape, and which of its words are the same as others.

A shape is a sentence with a blank in place of each content word: "if someone is _ then they _ the _". There are two
blanks, one for a word with the -s of a plural or a verb, and one for any other.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from . import spelling
from .errors import ModelInputError
from .spelling import HASH_BITS, INFLECTED, SPELLED
from .theory_batch import SPECIAL_TOKENS, TheoryBatch, distinct_rows, random_multipliers, send

MAX_WORDS = 128  # in a sentence, since each word may point at any other
BLANK, INFLECTED_BLANK = 1, 2  # the ids of two special tokens that no sentence holds
ARTICLES = ("a", "an", "the")
_AFTER_A_NAME = ("is", "has", "does")


def key_of(word: str) -> int:
    """As `spelling.key_of`, except that "wumpuses" meets "wumpus", and "causes" still meets "cause"."""
    key = spelling.key_of(word)
    if (stem := spelling.stem_of(word)).endswith("use") and len(stem) > len("use"):
        key ^= (_stem_hash(key) ^ _stem_hash(spelling.key_of(stem[:-1]))) << HASH_BITS
    return key


def _stem_hash(key: Any) -> Any:
    return (key >> HASH_BITS) % 2**HASH_BITS


class Sentences(NamedTuple):
    """The S sentences of all contexts, and then the questions, with up to L words each."""

    shapes: Tensor  # [distinct shapes, L]: token ids and blanks. A word that has a vector stands as itself.
    shape: Tensor  # [S]: rows of `shapes`
    theory: Tensor  # [S]: the context that it is part of, or asks about
    stems: Tensor  # [S, L]: a hash of each word that can be part of a key, and 0 for the others
    names: Tensor  # [S, L]: a hash of the run of content words that ends here, such as "bald eagle", or else 0
    first_question: int

    def to(self, device: torch.device) -> "Sentences":
        shapes, shape, theory, stems, names = (send(field, device) for field in self[:-1])
        return Sentences(shapes, shape, theory, stems, names, self.first_question)


def read_sentences(batch: TheoryBatch, config: Any, with_vectors: Tensor | None = None) -> Sentences:
    """`with_vectors` are the keys of the words that the shapes keep."""
    if (longest := batch.tokens.shape[1]) > MAX_WORDS:
        raise ModelInputError(f"a sentence has {longest} words, over the limit of {MAX_WORDS} for IMA-WM; split it")
    tokens, is_content = batch.tokens, batch.tokens >= SPELLED
    vocabulary = [*SPECIAL_TOKENS, *config.function_words, *config.linking_words]
    linking_keys = torch.tensor([key_of(word) if word in config.linking_words else 0 for word in vocabulary])
    stems = _stem_hash(tokens.where(is_content, linking_keys[tokens * ~is_content]))

    rows = torch.cat([batch.contexts[batch.context_mask], batch.questions])
    theory = torch.cat([batch.context_mask.nonzero()[:, 0], batch.context_index])
    first_question = len(rows) - len(batch.questions)
    words = tokens[rows]
    is_inflected = (words & INFLECTED) != 0
    if longest > 1:
        # After "James is big", "James can swim" is about James, whereas "Moles can dig" is a rule.
        verbs = torch.tensor([index for index, word in enumerate(vocabulary) if word in _AFTER_A_NAME])
        is_name = (is_inflected[:, 0] & torch.isin(words[:, 1], verbs))[:first_question].nonzero()[:, 0]
        if len(is_name):
            in_theory = words ^ theory[:, None]
            is_inflected[is_inflected.clone()] = ~torch.isin(in_theory[is_inflected], in_theory[is_name, 0])

    is_blank = words >= SPELLED
    if with_vectors is not None:
        is_blank &= ~torch.isin(tokens, with_vectors)[rows]
    shapes, shape = distinct_rows(words.where(~is_blank, BLANK + is_inflected))
    return Sentences(shapes, shape, theory, stems[rows], _names(tokens, is_content)[rows], first_question)


def phrase_places(shapes: Tensor, config: Any) -> tuple[Tensor, Tensor, Tensor]:
    """Which tokens can be part of a key; and of those, which may join the one before, and which come second."""
    functional = shapes - len(SPECIAL_TOKENS)
    is_keyed = (shapes == BLANK) | (shapes == INFLECTED_BLANK) | (functional >= len(config.function_words))
    articles = torch.tensor([index for index, word in enumerate(config.function_words) if word in ARTICLES])
    stretch = (~is_keyed & ~torch.isin(functional, articles)).cumsum(1)[is_keyed]
    order = is_keyed.cumsum(1)[is_keyed]
    return is_keyed, (stretch == stretch.roll(1)) & (order > 1), order == 2


def _names(tokens: Tensor, is_content: Tensor) -> Tensor:
    places = torch.arange(tokens.shape[1])
    before_run = places.where(~is_content, -1).cummax(1).values
    multipliers = random_multipliers(1 + len(places), 0) | 1
    sums = torch.nn.functional.pad((tokens * multipliers[places - before_run]).cumsum(1), (1, 0))
    return sums[:, 1:] - sums.gather(1, before_run + 1)
