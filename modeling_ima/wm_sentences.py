"""What IMA-WM is told of a sentence: its shape, and which of its words are the same as others.

A shape is a sentence with a blank in place of each content word: "if someone is _ then they _ the _". There are three
blanks: for a word with the -s of a plural or a verb, for another that opens a sentence about a kind, and for the rest.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from . import spelling
from .errors import check_limit
from .spelling import HASH_BITS, INFLECTED, SPELLED
from .theory_batch import SPECIAL_TOKENS, TheoryBatch, distinct_rows, random_multipliers, send

MAX_WORDS = 128  # in a sentence, since each word may point at any other
BLANK, INFLECTED_BLANK, KIND_BLANK = 1, 2, 3  # the ids of special tokens that no sentence holds
ARTICLES = ("a", "an", "the")
_SINGULAR_VERBS = ("is", "has", "does")
_MODALS = ("ca", "can", "cannot", "may", "must", "should")
# Each kind of predicate by its verb, with the words that usually announce it.
VERBS = {
    "": ("are", "do", "does", "if", "is", "that", "then", "which", "who"),
    "has": ("has", "have", "with", "without"),
    "can": ("ca", "can", "cannot", "may"),
    "must": ("must",),
    "should": ("should",),
}
_BEFORE_A_KIND = ("a", "also", "an", "are", "both")
_SINGULARS = {"leaves": "leaf", "lice": "louse", "octopi": "octopus", "larvae": "larva", "bacteria": "bacterium"}
_SINGULARS |= {f"{noun}s": noun for noun in ("caribou", "goalie", "kiwi", "oboe", "quiche", "smoothie")}
_IN_A_LIST = (",", "and", "but", "or")


def key_of(word: str) -> int:
    """As `spelling.key_of`, with more plurals: "wumpuses" meets "wumpus", and "causes" still meets "cause"."""
    if word in _SINGULARS:
        return key_of(_SINGULARS[word]) | INFLECTED
    key = spelling.key_of("their" if word == "its" else word)
    if (stem := spelling.stem_of(word)).endswith("use") and len(stem) > len("use"):
        key ^= (_stem_hash(key) ^ _stem_hash(spelling.key_of(stem[:-1]))) << HASH_BITS
    return key


def _stem_hash(key: Any) -> Any:
    return (key >> HASH_BITS) % 2**HASH_BITS


WITH = _stem_hash(key_of("with"))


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
    check_limit("sentence", batch.tokens.shape[1], "words", MAX_WORDS, "split it, or use a model other than IMA-WM")
    tokens, is_content = batch.tokens, batch.tokens >= SPELLED
    vocabulary = [*SPECIAL_TOKENS, *config.function_words, *config.linking_words]
    linking_keys = torch.tensor([key_of(word) if word in config.linking_words else 0 for word in vocabulary])
    stems = _stem_hash(tokens.where(is_content, linking_keys[tokens * ~is_content]))

    rows = torch.cat([batch.contexts[batch.context_mask], batch.questions])
    theory = torch.cat([batch.context_mask.nonzero()[:, 0], batch.context_index])
    first_question = len(rows) - len(batch.questions)
    words, stems, is_content = tokens[rows], stems[rows], is_content[rows]
    is_name, opens_with_kind = _names_and_kinds(words, theory, first_question, vocabulary)
    blanks = BLANK + (((words & INFLECTED) != 0) & ~is_name)
    blanks[:, 0].masked_fill_(opens_with_kind & (blanks[:, 0] == BLANK), KIND_BLANK)
    stems = stems.where(~is_name, words % 2**HASH_BITS)  # Lucas is not Luca

    is_blank = is_content if with_vectors is None else is_content & ~torch.isin(tokens, with_vectors)[rows]
    shapes, shape = distinct_rows(words.where(~is_blank, blanks))
    return Sentences(shapes, shape, theory, stems, _runs(words, is_content), first_question)


def _names_and_kinds(
    words: Tensor, theory: Tensor, first_question: int, vocabulary: list[str]
) -> tuple[Tensor, Tensor]:
    """Which words end in -s and are names [S, L], and which sentences open with a kind [S]. Only a theory can tell.

    "Moles can dig" and "Strong swimmers sing" are rules if the theory calls someone a mole or a strong swimmer.
    "James can dig" and "Bob needs water" have the same shapes, and no one is called a James.
    """
    ids = words.clamp(max=len(vocabulary))

    def is_among(listed: tuple[str, ...]) -> Tensor:
        return torch.tensor([word in listed for word in [*vocabulary, ""]])[ids]

    is_content, is_inflected = words >= SPELLED, (words & INFLECTED) != 0
    is_stated, before_run = (torch.arange(len(words)) < first_question)[:, None], _before_run(is_content)
    before_singular, before_modal = (pad(is_among(verbs), (-1, 1)) for verbs in (_SINGULAR_VERBS, _MODALS))
    is_listed = is_inflected & pad(is_among(_IN_A_LIST), (1, -1))  # "are mammals and swimmers"
    ends_kind = is_listed | pad(is_among(_BEFORE_A_KIND), (1, 0)).gather(1, before_run + 1)
    ends_kind &= is_stated & is_content & ~(pad(is_content, (-1, 1)) | before_singular | before_modal)
    is_opening = before_run < 0
    opens_with_kind = _is_in(_runs(_stem_hash(words), is_content) ^ theory[:, None], is_opening, ends_kind).any(1)

    ends_name = is_opening & (before_singular | (before_modal & ~opens_with_kind[:, None]))
    is_name = is_opening & ends_name.any(1, keepdim=True)
    may_be_misread = is_inflected | (is_opening & opens_with_kind[:, None])
    is_name |= _is_in(words ^ theory[:, None], may_be_misread, is_name & is_stated)
    return is_name & is_inflected, opens_with_kind & ~is_name[:, 0]


def _is_in(hashes: Tensor, asked: Tensor, known: Tensor) -> Tensor:
    """Which of the places that are `asked` have a hash that a `known` place has too."""
    return asked.masked_scatter(asked, torch.isin(hashes[asked], hashes[known]))


def phrase_places(shapes: Tensor, config: Any) -> tuple[Tensor, Tensor, Tensor]:
    """Which tokens can be part of a key; and of those, which may join the one before, and which come second."""
    functional = shapes - len(SPECIAL_TOKENS)
    is_keyed = ((shapes >= BLANK) & (shapes <= KIND_BLANK)) | (functional >= len(config.function_words))
    articles = torch.tensor([index for index, word in enumerate(config.function_words) if word in ARTICLES])
    stretch = (~is_keyed & ~torch.isin(functional, articles)).cumsum(1)[is_keyed]
    order = is_keyed.cumsum(1)[is_keyed]
    return is_keyed, (stretch == stretch.roll(1)) & (order > 1), order == 2


def last_verbs(shapes: Tensor, config: Any) -> Tensor:
    """For each word, the place in `VERBS` of the last word before it that announces one."""
    places = {word: place for place, words in enumerate(VERBS.values()) for word in words}
    vocabulary = [*SPECIAL_TOKENS, *config.function_words, *config.linking_words, ""]
    verbs = torch.tensor([places.get(word, -1) for word in vocabulary])[shapes.clamp(max=len(vocabulary) - 1)]
    return pad(verbs, (1, 0)).gather(1, _before_run(verbs < 0) + 1)


def _before_run(is_content: Tensor) -> Tensor:
    """The place of the last word so far that is no content word, or -1."""
    return torch.arange(is_content.shape[1]).where(~is_content, -1).cummax(1).values


def _runs(words: Tensor, is_content: Tensor) -> Tensor:
    places, before_run = torch.arange(words.shape[1]), _before_run(is_content)
    multipliers = random_multipliers(1 + len(places), 0) | 1
    sums = pad((words * multipliers[places - before_run]).cumsum(1), (1, 0))
    return sums[:, 1:] - sums.gather(1, before_run + 1)
