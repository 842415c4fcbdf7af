"""Step 1, read: an encoder runs over each sentence alone, and tags and links its words.

A claim is anchored on its last word, which carries its role, its polarity and a pointer to its subject. Every word
of a phrase points to the word before it in that phrase, or to itself, so phrases are spans that may have gaps and
may share words: in "can swim and fly" both verbs point to "can".
"""

import unicodedata
import warnings
from collections import Counter
from copy import copy
from typing import Any, NamedTuple

import torch
from tokenizers import decoders, models
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from .errors import check_limit
from .fc_configuration import GIST_SIZES, IMAFCConfig
from .fc_words import CAPITAL_MARK, ENDING_MARK, FIRST_STEM, LOOKS, SILENT_MARK, Word, begins_word
from .theory_batch import UNKNOWN, fill_rows, leading_mask

ROLES = ("none", "condition", "alternative", "conclusion")
# "joined" marks the last word of a name that shares its claims with the name before it: "Ann and Bob". The docs
# describe the others, under logical forms.
PARTS = (
    *("outside", "word", "verb", "name", "joined", "quality", "compound", "variable"),
    *("previous", "every", "same", "break", "agent"),
)
_PARTS_IN_FORMAT_1 = 8
_FORMAT_1_WARNING = (
    "this checkpoint has format 1, which lacks tags for some of the logical forms; those forms are left out. "
    "Start from a newer checkpoint to learn them"
)
UNNAMED_SUBJECTS = ("variable", "previous", "nobody")  # the first columns of `subject`; the words follow
KINDS = ("supported", "two variables", "or", "quantifier", "open question")
IGNORED = -100

_FARTHEST = 12  # pointers have a learned preference for each distance up to this
_IMPOSSIBLE = -1e4
_MARKS = dict.fromkeys(map(ord, CAPITAL_MARK + ENDING_MARK + SILENT_MARK))

GIST_WARNING = 'the text chats about a few key words, and was read for those alone: "has red cheeks" counts as "is red"'
_LEAST_SENTENCES = 7
_LEAST_SHARE = 0.85  # of the sentences have a key word
_LEAST_KEY_WORDS = 2.0  # a sentence, on average
_LEAST_STRAY_WORDS = 1.5  # a sentence, on average, that no other sentence has


class Tags(NamedTuple):
    """Log-probabilities. Targets hold the right index of each, in this order, along their last dimension."""

    role: Tensor  # [sentences, words, ROLES]
    negated: Tensor  # [sentences, words, 2]
    part: Tensor  # [sentences, words, PARTS]
    link: Tensor  # [sentences, words, words]
    subject: Tensor  # [sentences, words, UNNAMED_SUBJECTS + words]
    kind: Tensor  # [sentences, 1, KINDS]

    def loss(self, targets: Tensor) -> Tensor:
        """The negative log-likelihood of `targets` [sentences, words, 6], summed."""
        total = self.role.new_zeros(())
        if self.part.shape[-1] < len(PARTS) and (beyond := (targets[..., 2] >= self.part.shape[-1]).any(1)).any():
            warnings.warn(_FORMAT_1_WARNING, stacklevel=1)
            targets = targets.masked_fill(beyond[:, None, None], IGNORED)
        for column, scores in enumerate(self):
            wanted = targets[:, : scores.shape[1], column].flatten()
            total = total + nn.functional.nll_loss(scores.flatten(0, 1), wanted, reduction="sum")
        return total


def _repeats(words: list[Word]) -> list[int]:
    """For each word, 1 if it occurs earlier in the sentence, plus 2 if it occurs later: "a cat ... the cat"."""
    names = [word.identity for word in words]
    if len(set(names)) == len(names):
        return [0] * len(names)
    return [(name in names[:place]) + 2 * (name in names[place + 1 :]) for place, name in enumerate(names)]


class RecurrentEncoder(nn.Module):
    """A bidirectional LSTM over each word's stem, ending, capital and repetition."""

    def __init__(self, config: IMAFCConfig) -> None:
        super().__init__()
        self.config = config
        self.output_size = 2 * config.hidden_size
        # Endings and inner bytes never stand as a stem, so row 0, the unknown stem, serves for all their ids.
        self.stems = nn.Embedding(config.vocab_size - FIRST_STEM + 1, config.embedding_size)
        self.marks = nn.Embedding(len(LOOKS) + 2 + 4, config.embedding_size)
        sizes = [config.embedding_size] + [self.output_size] * (config.num_layers - 1)
        self.forwards, self.backwards = (
            nn.ModuleList(nn.LSTM(size, config.hidden_size, batch_first=True) for size in sizes) for _ in range(2)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(self.output_size) for _ in sizes)

    def _disguise(self, stems: Tensor) -> Tensor:
        """Some stems become unknown, and some another stem, so that no word is tied to the one use it was seen in."""
        first_rare = min(FIRST_STEM + 256 + self.config.common_stems, self.config.vocab_size - 1)
        share = self.config.word_dropout * torch.where(stems >= first_rare, 1, 0.02)
        roll = torch.rand(stems.shape, device=stems.device)
        others = torch.randint_like(stems, first_rare, self.config.vocab_size)
        return torch.where(roll < share, torch.where(roll < 0.6 * share, others, UNKNOWN), stems)

    def forward(self, sentences: list[list[Word]], lengths: Tensor) -> Tensor:
        device = self.stems.weight.device
        words = [word for sentence in sentences for word in sentence]
        columns = (
            [word.stem for word in words],
            [word.look for word in words],
            [len(LOOKS) + word.capital for word in words],
            [len(LOOKS) + 2 + repeat for sentence in sentences for repeat in _repeats(sentence)],
        )
        stems, *marks = (fill_rows(torch.tensor(column), lengths).to(device) for column in columns)
        if self.training:
            stems = self._disguise(stems)
        states = self.stems((stems - FIRST_STEM + 1).clamp(min=0)) + self.marks(torch.stack(marks)).sum(0)

        # Reversing within each length keeps padding out of both directions, and is much faster than packing.
        places = torch.arange(states.shape[1])
        mirror = torch.where(places < lengths[:, None], lengths[:, None] - 1 - places, places)
        mirror = (mirror + torch.arange(len(lengths))[:, None] * len(places)).flatten().to(device)

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirror).view_as(values)

        for layer, (ahead, back, norm) in enumerate(zip(self.forwards, self.backwards, self.norms, strict=True)):
            inputs = nn.functional.dropout(states, 0 if layer else self.config.dropout, self.training)
            read = torch.cat([ahead(inputs)[0], reverse(back(reverse(inputs))[0])], dim=-1)
            states = norm(read) + states if layer else norm(read)
        return states


class PretrainedEncoder(nn.Module):
    """A BERT encoder. It spells the model's words out again, and cuts them its own way."""

    def __init__(self, setup: dict[str, Any]) -> None:
        super().__init__()
        bert_config = AutoConfig.for_model("bert", **setup["config"])
        self.bert = AutoModel.from_config(bert_config, add_pooling_layer=False)
        self.output_size = self.bert.config.hidden_size
        self.norm = nn.LayerNorm(self.output_size)
        self._spellings = [token.removeprefix("##") for token in setup["spellings"].split(" ")]
        self._pieces = {piece: index for index, piece in enumerate(setup["pieces"].split(" "))}
        self._cutter = models.WordPiece(self._pieces, unk_token="[UNK]")

    def _cut(self, word: Word) -> list[int]:
        text = decoders.ByteLevel().decode([self._spellings[ord(token)] for token in word.ids]).translate(_MARKS)
        text = "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
        return [piece.id for piece in self._cutter.tokenize(text)] or [self._pieces["[UNK]"]]

    def forward(self, sentences: list[list[Word]], lengths: Tensor) -> Tensor:
        ids, sizes, firsts = [], [], []
        for sentence in sentences:
            row = [self._pieces["[CLS]"]]
            for word in sentence:
                firsts.append(len(row))
                row += self._cut(word)
            ids += [*row, self._pieces["[SEP]"]]
            sizes.append(len(row) + 1)
        check_limit("sentence", max(sizes), "word pieces", self.bert.config.max_position_embeddings)
        device, counts = self.norm.weight.device, torch.tensor(sizes)
        # The vectors stay as pretrained, so that words which fine-tuning never saw keep their place among the rest.
        vectors = self.bert.get_input_embeddings()(fill_rows(torch.tensor(ids), counts).to(device)).detach()
        states = self.bert(inputs_embeds=vectors, attention_mask=leading_mask(counts).to(device)).last_hidden_state
        first_pieces = fill_rows(torch.tensor(firsts), lengths).to(device)
        return self.norm(states.take_along_dim(first_pieces[..., None], dim=1))


class Tagger(nn.Module):
    def __init__(self, config: IMAFCConfig, input_size: int) -> None:
        super().__init__()
        parts = _PARTS_IN_FORMAT_1 if config.format_version == 1 else len(PARTS)
        self.sizes = [len(ROLES), 2, parts, len(UNNAMED_SUBJECTS), 1]
        self.hidden = nn.Linear(input_size, 128)
        self.tags = nn.Linear(128, sum(self.sizes))
        self.kind = nn.Linear(128, len(KINDS))
        self.pointers = nn.Linear(input_size, 4 * config.pointer_size)
        self.distances = nn.Linear(128, 2 * (2 * _FARTHEST + 1))

    def forward(self, states: Tensor, lengths: Tensor) -> Tags:
        present = leading_mask(lengths).to(states.device)
        hidden = self.hidden(states).relu()
        role, negated, part, unnamed, starts = self.tags(hidden).split(self.sizes, dim=-1)
        kind = self.kind((hidden * present[..., None]).amax(1, keepdim=True))

        places = torch.arange(states.shape[1], device=states.device)
        offsets = places - places[:, None]  # [from, to]
        buckets = (offsets.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST).expand(len(states), -1, -1)
        link_query, subject_query, link_key, subject_key = self.pointers(states).chunk(4, dim=-1)
        link, subject = (scores.gather(2, buckets) for scores in self.distances(hidden).chunk(2, dim=-1))
        link = link + link_query @ link_key.mT / link_key.shape[-1] ** 0.5
        subject = subject + subject_query @ subject_key.mT / subject_key.shape[-1] ** 0.5
        link = torch.where(offsets == 0, starts, link).masked_fill(offsets > 0, _IMPOSSIBLE)
        subject = torch.cat([unnamed, subject.masked_fill(~present[:, None], _IMPOSSIBLE)], dim=-1)
        return Tags(*(scores.float().log_softmax(-1) for scores in (role, negated, part, link, subject, kind)))


class GistReader(nn.Module):
    """The second reader of format 3, for wordy texts such as NatLang's. Fine-tuning leaves it as it is.

    There "has red cheeks" means "is red", which in any other text would be a misreading. One sentence cannot show
    which is meant, so the whole context decides.
    """

    def __init__(self, config: IMAFCConfig, gist: dict[str, Any]) -> None:
        super().__init__()
        (config := copy(config)).update({name: gist[name] for name in GIST_SIZES})
        self.encoder = RecurrentEncoder(config)
        self.tagger = Tagger(config, self.encoder.output_size)
        self._key_stems = set(gist["key_stems"])

    def train(self, mode: bool = True) -> "GistReader":
        self.requires_grad_(False)  # here, since loading forgets it
        return super().train(False)

    def suits(self, sentences: list[list[int]]) -> bool:
        size, counts = len(sentences), [sum(map(self._key_stems.__contains__, tokens)) for tokens in sentences]
        uses = Counter(token for tokens in sentences for token in set(tokens))
        stray_words = sum(count == 1 and begins_word(token) for token, count in uses.items())
        is_keyed = sum(counts) >= _LEAST_KEY_WORDS * size and counts.count(0) <= (1 - _LEAST_SHARE) * size
        return size >= _LEAST_SENTENCES and is_keyed and stray_words >= _LEAST_STRAY_WORDS * size
