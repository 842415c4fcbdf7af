"""From what the network says of each shape to the links of a batch's memory. This is index work, with no weights."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .errors import ModelInputError
from .theory_batch import random_multipliers
from .wm_memory import Links, Wiring
from .wm_sentences import WITH, Sentences

MAX_CELLS = 2**26  # links times channels times bindings
_FAINT = 0.02  # a fainter link or pointer is left out, so a step costs less as the network makes up its mind
_HASH_BITS = 44


class Roles(NamedTuple):
    """For each of the P words of the shapes that can be part of a key."""

    place: Tensor  # [P]: in the flattened shapes
    lengths: Tensor  # [P, K]: the chance that the 1, 2, ... K words which end here are a phrase that is used
    pointers: Tensor  # [P, L]: the chance that the phrase is about each word of the sentence
    reads: Tensor  # [P, 1 + logits, C]: in a context, and then for each logit of a question
    writes: Tensor  # [P, C]
    bias: Tensor  # [shapes, 1 + logits]


def wire(sentences: Sentences, roles: Roles, pooling: str) -> Wiring:
    size, longest = sentences.shapes.shape[1], roles.lengths.shape[1]
    is_used = roles.lengths.new_zeros(sentences.shapes.numel(), longest, dtype=torch.bool)
    is_used[roles.place] = roles.lengths > _FAINT
    sentence, place, length = is_used.view(-1, size, longest)[sentences.shape].nonzero().unbind(1)
    word = torch.searchsorted(roles.place, sentences.shape[sentence] * size + place)
    by_word = roles.lengths, roles.pointers, roles.reads, roles.writes
    lengths, pointers, reads, writes = (role.index_select(0, word) for role in by_word)
    strength, hashes = lengths.gather(1, length[:, None]), _key_hashes(sentences, sentence, place, length)
    keys, key = _in_theory(hashes, sentences.theory[sentence]).unique(return_inverse=True)
    named, is_named = _bindings(sentences, sentence, pointers, strength, MAX_CELLS // writes.shape[1])
    variable = 1 - (pointers * (sentences.names != 0)[sentence]).sum(1, keepdim=True)

    first_question, bias = sentences.first_question, roles.bias.index_select(0, sentences.shape)
    bias = bias.index_add(0, sentence, -reads.sum(-1) * strength / 2)  # so that a reading counts as 1/2 or -1/2
    first = int((sentence < first_question).sum())
    words = torch.stack([place, length, pointers.argmax(1)], 1)
    links = Links(sentence, key, named, variable, reads * strength[..., None], writes * strength, words)
    stated, asked = Links(*(field[:first] for field in links)), Links(*(field[first:] for field in links))
    about = asked.named + nn.functional.pad(asked.variable, (0, named.shape[1] - 1))
    return Wiring(
        stated._replace(reads=stated.reads[:, 0]),
        bias[:first_question, :1],
        is_named[sentences.theory[:first_question]],
        asked._replace(sentence=asked.sentence - first_question, named=about, reads=asked.reads[:, 1:]),
        bias[first_question:, 1:],
        len(keys),
        pooling,
    )


def _in_theory(hashes: Tensor, theory: Tensor) -> Tensor:
    """Numbers that no two theories share, and that sort by theory."""
    return theory << _HASH_BITS | (hashes % 2**_HASH_BITS)


def _key_hashes(sentences: Sentences, sentence: Tensor, place: Tensor, length: Tensor) -> Tensor:
    """Of the word at each place and the `length` words before it. Articles and an opening "with" do not count."""
    is_keyed = sentences.stems != 0
    last = is_keyed.flatten().cumsum(0).view_as(is_keyed)[sentence, place] - 1
    back = torch.arange(int(length.max()) + 1 if len(length) else 1, device=length.device)
    window = sentences.stems[is_keyed][(last[:, None] - back).clamp(min=0)] * (back <= length[:, None])
    window *= (window != WITH) | (back < length[:, None])
    return (window * (random_multipliers(len(back), 0) | 1).to(back.device)).sum(1)


def _bindings(
    sentences: Sentences, sentence: Tensor, pointers: Tensor, strength: Tensor, limit: int
) -> tuple[Tensor, Tensor]:
    """Each link's pointer as [E, W], and which of the W each theory has.

    A theory's bindings are the names that its own links point at. Any other name would be just like binding 0.
    """
    link, target = ((pointers * strength > _FAINT) & (sentences.names != 0)[sentence]).nonzero().unbind(1)
    pointing = sentence[link]
    names = _in_theory(sentences.names[pointing, target], sentences.theory[pointing])
    stated = names[pointing < sentences.first_question].unique()
    counts = (stated >> _HASH_BITS).bincount(minlength=int(sentences.theory.max()) + 1)
    width = 1 + int(counts.max())
    if len(sentence) * width > limit:
        raise ModelInputError(
            f"{len(sentence):,} clauses times {width:,} names are over the limit of {limit:,} for IMA-WM; "
            "use a smaller batch, or split the context"
        )
    rank = torch.searchsorted(stated, names) - (counts.cumsum(0) - counts)[sentences.theory[pointing]]
    places = link * width + (1 + rank) * torch.isin(names, stated)
    chances = pointers.flatten().index_select(0, link * pointers.shape[1] + target)
    named = pointers.new_zeros(len(sentence) * width).index_add(0, places, chances)
    columns = torch.arange(width, device=counts.device)
    return named.view(-1, width), (columns > 0) & (columns <= counts[:, None])
