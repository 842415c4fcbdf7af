"""IMA-WM: iterative memory attention with a word memory.

A GRU reads each sentence's shape, cuts it into phrases, and gives each a role: whom it is about, how it reads and
whether it writes. The sentences then read and write one memory until that stops changing (`wm_memory.py`).

Shapes: N distinct shapes of L tokens, P words among them that can be part of a key, and C channels.
"""

from functools import partial
from typing import Any

from .errors import ModelInputError  # noqa: F401 (first, as it checks the version of transformers)

# isort: split
import torch
from torch import Tensor, nn
from transformers import initialization
from transformers.modeling_outputs import SequenceClassifierOutput

from .fused_gru import encode
from .spelling import INFLECTED, PIECES, SPELLED, join_pieces
from .theory_batch import PAD, SPECIAL_TOKENS, TheoryBatch, reverse_rows, send, take
from .theory_model import TheoryConfig, TheoryModel
from .wm_sentences import ARTICLES, BLANK, MAX_WORDS, VERBS, key_of, last_verbs, phrase_places, read_sentences
from .wm_wiring import Roles, wire

_FUNCTION_WORDS = """
, all also and any anybody anyone anything are both but ca can cannot do does each either every everybody everyone
everything has have he if is it may must n't no not or she should somebody someone something that then they thing things
those unless whatever when whenever which who whoever you
"""
_LINKING_WORDS = """
about above after animal animals around as at before behind below by for from in inside into near of on over people
person than through to under with without
"""
_POINTER_SIZE = 32
_READ_SCALE = 4.0  # so that a condition can switch its sentence on and off without large weights
# An untrained network uses each phrase and makes it long, but keeps a sentence's first word apart. Keys of single words
# match often enough that it would otherwise never leave them.
_USE_PRIOR, _JOIN_PRIOR, _FIRST_JOIN_PRIOR = 1.0, 2.0, -1.0
_INNER_WORD_PRIOR = -2.0  # or it may settle for the "Ann" of "Ann Lee", which is nearly always enough
_VERB_PRIOR = 2.5  # for the last verb before the phrase. With none, "has" and "must" end up as one.
_NEVER = -1e4
# In training, noise makes half-hearted choices costly, and these penalties keep every choice open to its gradient.
_NOISE, _CHOICE_PENALTY, _WEIGHT_PENALTY = 0.4, 1e-3, 1e-4


class IMAWMConfig(TheoryConfig):
    """function_words: the words that have an embedding and no identity. No key spans one, unless it is an article.
    linking_words: those that have both, so that "lives in Rome" is not "lives near Rome".
    key_length: the most words in a key in training. In answering a key is whole.
    taught_iterations: how many iterations have a gradient. With `free_iterations` they start from the fixed point, so
        that a label of any depth can teach. Answering always iterates to the fixed point.
    parsimony: what a phrase that is used adds to the training loss.
    keeps_verbs_apart: each phrase also chooses among `VERBS`, each of which has `num_channels` of its own. So "has a
        dog" cannot meet "is a dog", nor "must pay" "can pay".
    vector_count, vector_size, frozen_vectors: optional word vectors, which the GRU sees beside a word's blank.
    bindings, pooling: for ablations. With no bindings no phrase points; "sum" adds up what is written to a cell.
    """

    model_type = "ima_wm"

    function_words: tuple[str, ...] | list[str] = (*ARTICLES, *_FUNCTION_WORDS.split())
    linking_words: tuple[str, ...] | list[str] = tuple(_LINKING_WORDS.split())
    hidden_size: int = 48
    num_channels: int = 3
    keeps_verbs_apart: bool = False
    key_length: int = 6
    taught_iterations: int = 3
    free_iterations: bool = True
    parsimony: float = 0.02
    vector_count: int = 0
    vector_size: int = 32
    frozen_vectors: bool = False
    bindings: bool = True
    pooling: str = "amax"

    def __post_init__(self, **kwargs: Any) -> None:
        self.vocab_size = len(SPECIAL_TOKENS) + len(self.function_words) + len(self.linking_words) + len(PIECES)
        super().__post_init__(**kwargs)

    def check(self) -> None:
        super().check()
        self.check_positive("hidden_size", "num_channels", "key_length", "taught_iterations")
        self.check_positive("vector_size", *(["vector_count"] if self.vector_count else []))
        for name in ("keeps_verbs_apart", "free_iterations", "frozen_vectors", "bindings"):
            self.check_choice(name, False, True)
        self.check_choice("pooling", "amax", "sum")


class IMAWMModel(TheoryModel):
    config_class = IMAWMConfig
    batch_scale = 8
    own_iterations = "iterates until nothing changes"
    has_vocabulary = False

    def __init__(self, config: IMAWMConfig) -> None:
        super().__init__(config)
        hidden, outputs = config.hidden_size, config.num_labels
        self.embeddings = nn.Embedding(config.vocab_size - len(PIECES), hidden)
        if config.vector_count:
            self.vectors = WordVectors(config)
        self.forwards, self.backwards = nn.GRUCell(hidden, hidden), nn.GRUCell(hidden, hidden)
        self.mix = nn.Linear(2 * hidden, 2 * hidden)
        self.role_sizes = [2, _POINTER_SIZE, outputs * config.num_channels, config.num_channels, outputs]
        self.role = nn.Linear(2 * hidden, sum(self.role_sizes))
        self.target = nn.Linear(2 * hidden, _POINTER_SIZE)
        self.distance = nn.Embedding(MAX_WORDS, 1)
        if config.keeps_verbs_apart:
            self.verb = nn.Linear(2 * hidden, len(VERBS) - 1)
        self.post_init()

    def answer(
        self, batch: TheoryBatch, labels: Tensor | None, first_stage: bool = False, sharpness: float = 1.0
    ) -> SequenceClassifierOutput:
        """A question that hangs on a loop which never settles gets equal logits.

        In a recipe's `first_stage` no key joins a sentence's first word to the next, so "Bob swims" cannot be matched
        as a pair of words, and the network has to learn to bind. Parsimony and the free iterations wait for that.
        In its last stage the `sharpness` rises, so that training's soft choices come near to answering's hard ones.
        """
        sentences = self.sentences(batch)
        roles, penalty = self.roles(sentences.shapes, first_stage, sharpness)
        wiring = wire(sentences.to(self.device), roles, self.config.pooling)
        if not self.training:
            surely, maybe = (nn.functional.pad(wiring.ask(memory), (1, 0)) for memory in wiring.settle())
            return self.classify(surely[:, 1:] * (surely.argmax(1) == maybe.argmax(1))[:, None], labels)

        memory = wiring.settle()[0] if self.config.free_iterations and not first_stage else wiring.empty_memory()
        for _ in range(self.config.taught_iterations):
            memory = wiring.iterate(memory)
        output = self.classify(wiring.ask(memory), labels)
        return output if labels is None else SequenceClassifierOutput(loss=output.loss + penalty, logits=output.logits)

    def sentences(self, batch: TheoryBatch) -> Any:
        return read_sentences(batch, self.config, self.vectors.keys.cpu() if self.config.vector_count else None)

    def roles(self, shapes: Tensor, first_stage: bool = False, sharpness: float = 1.0) -> tuple[Roles, Tensor]:
        """The role of each word, and the penalty on those roles in training."""
        words = self.encode(shapes)  # [N, L, 2H]
        is_keyed, may_join, is_second = (send(mask, self.device) for mask in phrase_places(shapes, self.config))
        shape, place = is_keyed.nonzero().unbind(1)  # [P]
        choices, query, reads, writes, bias = self.role(words).float().split(self.role_sizes, -1)
        choices, reads, writes, bias = (part[is_keyed] for part in (choices, reads, writes, bias))

        choose = partial(_choose_softly, sharpness=sharpness) if self.training else _choose_likeliest

        def decide(logits: Tensor) -> Tensor:
            return choose(logits[..., None])[..., 0]

        uses = decide(choices[:, 0] + _USE_PRIOR)
        priors = torch.where(is_second, _NEVER if first_stage else _FIRST_JOIN_PRIOR, _JOIN_PRIOR)
        joins = decide(choices[:, 1] + priors) * may_join
        lengths = uses[:, None] * phrase_lengths(joins, self.config.key_length if self.training else _longest(joins))

        # A phrase points at an earlier word. If that is no content word, or none at all, it is about the variable.
        scores = (query @ self.target(words).float().mT)[is_keyed].float() / _POINTER_SIZE**0.5  # [P, L]
        distance = place[:, None] - torch.arange(shapes.shape[1], device=self.device)
        may_point = (distance > 0) & self.config.bindings
        scores = scores + self.distance(distance.clamp(min=0))[..., 0]
        is_inner = send((shapes == BLANK) & nn.functional.pad(shapes == BLANK, (-1, 1)), self.device)[shape]
        pointers = choose((scores + _INNER_WORD_PRIOR * is_inner).where(may_point, _NEVER))

        gates, reads = decide(writes), _READ_SCALE * reads.unflatten(1, (self.config.num_labels, -1))
        # In a context a phrase reads only as far as it does not write, or it could keep itself true.
        gated = torch.cat([reads[:, :1] * (1 - gates.amax(1))[:, None, None], reads[:, 1:]], 1)
        if self.config.keeps_verbs_apart:
            usual = nn.functional.one_hot(send(last_verbs(shapes, self.config), self.device)[is_keyed], len(VERBS))
            verbs = choose(self.verb(words[is_keyed]).float() + _VERB_PRIOR * (usual[:, 1:] - usual[:, :1]))
            verbs = torch.cat([1 - verbs.sum(1, keepdim=True), verbs], 1)[..., None]  # [P, V, 1]
            gated, gates = (verbs[:, None] * gated[:, :, None]).flatten(2), (verbs * gates[:, None]).flatten(1)
        bias = bias.new_zeros(len(shapes), bias.shape[1]).index_add(0, shape, bias)

        penalty = _CHOICE_PENALTY * _squares(choices, writes)
        penalty += _WEIGHT_PENALTY * _squares(reads, 2 * bias, 2 * scores * may_point)
        penalty += 0 if first_stage else self.config.parsimony * lengths.sum()
        roles = Roles(shape * shapes.shape[1] + place, lengths, pointers, gated, gates, bias)
        return roles, penalty / max(1, len(place))

    def encode(self, shapes: Tensor) -> Tensor:
        """Each word in its sentence, read from both ends: [N, L, 2H]. Shapes that begin alike share their steps."""
        present = shapes != PAD
        numbers = present.flatten().cumsum(0).view_as(shapes) * present  # from 1, row by row
        forwards = encode(self.forwards, self.embed, shapes, every_word=True)
        backwards = encode(self.backwards, self.embed, reverse_rows(shapes), every_word=True)
        words = torch.cat([forwards, take(backwards, reverse_rows(numbers)[present] - 1)], 1)
        return take(nn.functional.pad(words + self.mix(words).relu(), (0, 0, 1, 0)), numbers)

    def embed(self, words: Tensor) -> Tensor:
        has_vector = words >= SPELLED
        embedded = self.embeddings(words.where(~has_vector, BLANK + ((words & INFLECTED) != 0)))
        return embedded + has_vector[:, None] * self.vectors(words) if self.config.vector_count else embedded

    def read_words(self, ids: Tensor) -> Tensor:
        words = join_pieces(ids, self.config.vocab_size - len(PIECES), key_of)
        super().read_words(words * (words < SPELLED))
        return words

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self.distance:
            initialization.zeros_(module.weight)
        elif module is self.role or module is getattr(self, "verb", None):
            initialization.normal_(module.weight, std=0.02)


def _choose_softly(logits: Tensor, sharpness: float) -> Tensor:
    """The chance of each option. There is one more, "none", whose logit is 0."""
    logits = nn.functional.pad(logits, (1, 0))
    gumbel = -torch.rand_like(logits).clamp(min=1e-9).log().neg().log()
    return (sharpness * (logits + _NOISE * gumbel)).softmax(-1)[..., 1:]


def _choose_likeliest(logits: Tensor) -> Tensor:
    logits = nn.functional.pad(logits, (1, 0))
    return torch.zeros_like(logits).scatter_(-1, logits.argmax(-1, keepdim=True), 1)[..., 1:]


def _squares(*tensors: Tensor) -> Tensor:
    return torch.stack([tensor.square().sum() for tensor in tensors]).sum()


def _longest(joins: Tensor) -> int:
    """The words of the longest phrase, where each join is 0 or 1."""
    return int((1 - joins).long().cumsum(0).bincount(minlength=1).max().clamp(min=1))


def phrase_lengths(joins: Tensor, longest: int) -> Tensor:
    """From the chance that each word joins the one before [P], to that of each length of phrase ending there."""
    back = torch.stack([joins.roll(distance) for distance in range(longest)], 1)
    reaches = nn.functional.pad(back[:, :-1].cumprod(1), (1, 0), value=1)
    return (1 - joins.roll(-1))[:, None] * reaches * (1 - nn.functional.pad(back[:, :-1], (0, 1)))


class WordVectors(nn.Module):
    """GloVe's vectors or learned ones, found by a word's key."""

    def __init__(self, config: IMAWMConfig) -> None:
        super().__init__()
        self.keys = nn.Buffer(torch.zeros(config.vector_count, dtype=torch.long))  # sorted
        table = torch.zeros(config.vector_count, config.vector_size)
        self.table = nn.Buffer(table) if config.frozen_vectors else nn.Parameter(table)
        self.project = nn.Linear(config.vector_size, config.hidden_size, bias=False)

    def forward(self, words: Tensor) -> Tensor:
        return self.project(self.table[torch.searchsorted(self.keys, words).clamp(max=len(self.keys) - 1)])
