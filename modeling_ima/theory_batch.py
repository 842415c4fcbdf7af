"""From token ids to sentences: each distinct context and each distinct sentence once.

This is index work with data-dependent sizes, so it runs on the host whatever the model's device.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import pad

from .errors import ModelInputError, check_limit

PAD, UNKNOWN, SENTENCE_END, PAIR_SEPARATOR = range(4)
SPECIAL_TOKENS = ("[PAD]", "[UNK]", "\n", "[SEP]")
MAX_SENTENCES = 20_000
MAX_SENTENCE_TOKENS = 1_000
MAX_WORD_CHARACTERS = 5_000
END_SENTENCES = "end each sentence with a full stop or a line break"

Embedder = Callable[[Tensor], Tensor]  # from token ids to word vectors


@dataclass
class TheoryBatch:
    tokens: Tensor  # [sentences, longest]: the distinct sentences and questions, padded with PAD
    contexts: Tensor  # [contexts, most sentences]: rows of `tokens`, in the order written
    context_mask: Tensor  # [contexts, most sentences]: False for padding
    questions: Tensor  # [questions]: rows of `tokens`
    context_index: Tensor  # [questions]: rows of `contexts`
    vectors: Tensor | None = None  # from `inputs_embeds`: what `tokens` point to, in place of the model's embeddings

    def by_question(self) -> tuple[Tensor, Tensor]:
        """Token ids with nothing shared: contexts [questions, most sentences, longest], and [questions, longest]."""
        contexts = self.tokens[self.contexts] * self.context_mask[..., None]
        return contexts[self.context_index], self.tokens[self.questions]

    def with_null_sentence(self) -> "TheoryBatch":
        """Each context begins with a sentence that no text can give: the separator alone."""
        null = pad(torch.tensor([[PAIR_SEPARATOR]]), (0, self.tokens.shape[1] - 1), value=PAD)
        return replace(
            self,
            tokens=torch.cat([self.tokens, null]),
            contexts=pad(self.contexts, (1, 0), value=len(self.tokens)),
            context_mask=pad(self.context_mask, (1, 0), value=True),
        )


def random_multipliers(count: int, seed: int) -> Tensor:
    return torch.randint(2**62, (count,), generator=torch.Generator().manual_seed(seed))


def example_of_each(groups: Tensor, count: int) -> Tensor:
    """For each of `count` groups, one position in `groups` that belongs to it."""
    return groups.new_empty(count).scatter_(0, groups, torch.arange(len(groups)))


def distinct_rows(rows: Tensor) -> tuple[Tensor, Tensor]:
    """What `torch.unique(rows, dim=0, return_inverse=True)` gives, in another order and many times faster."""
    hashes, inverse = (rows * random_multipliers(rows.shape[1], 0)).sum(1).unique(return_inverse=True)
    distinct = rows.index_select(0, example_of_each(inverse, len(hashes)))
    if torch.equal(distinct.index_select(0, inverse), rows):
        return distinct, inverse
    return rows.unique(dim=0, return_inverse=True)


def leading_mask(lengths: Tensor) -> Tensor:
    """[len(lengths), longest]: True in the first `lengths[i]` places of row i."""
    return torch.arange(int(lengths.max())) < lengths[:, None]


def fill_rows(values: Tensor, lengths: Tensor) -> Tensor:
    """`values` cut into rows of `lengths`, padded with zeros."""
    mask = leading_mask(lengths)
    return values.new_zeros(mask.shape).masked_scatter_(mask, values)


def keep_in_rows(rows: Tensor, is_kept: Tensor) -> Tensor:
    return fill_rows(rows[is_kept], is_kept.sum(1))


def reverse_rows(sequences: Tensor) -> Tensor:
    """Each row's tokens backwards, with the padding still at the end."""
    present = sequences != PAD
    positions = present.sum(-1, keepdim=True) - present.cumsum(-1)
    return sequences.gather(-1, positions) * present


def split_pairs(input_ids: Tensor, attention_mask: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
    """`context [SEP] question` rows as distinct contexts, questions, and the context of each question."""
    ids = (input_ids if attention_mask is None else input_ids.masked_fill(attention_mask == 0, PAD)).cpu().long()
    is_separator = ids == PAIR_SEPARATOR
    if ids.dim() != 2 or not len(ids) or (is_separator.sum(1) != 1).any():
        raise ModelInputError("each row must be a context and a question; call tokenizer(contexts, questions)")
    in_question = is_separator.cumsum(1) > 0
    is_text = (ids != PAD) & ~is_separator
    contexts, context_index = distinct_rows(keep_in_rows(ids, is_text & ~in_question))
    return contexts, keep_in_rows(ids, is_text & in_question), context_index


def check_sizes(sentences: int, tokens: int) -> None:
    check_limit("context", sentences, "sentences", MAX_SENTENCES)
    check_limit("sentence", tokens, "tokens", MAX_SENTENCE_TOKENS, END_SENTENCES)


def check_words(texts: object) -> None:
    """Refuse a word so long that the tokenizers' patterns would give up on it. `texts` may be nested lists."""
    if isinstance(texts, list | tuple):
        for text in texts:
            check_words(text)
    elif isinstance(texts, str) and len(texts) > MAX_WORD_CHARACTERS:
        check_limit("word", max(map(len, texts.split()), default=0), "characters", MAX_WORD_CHARACTERS, "remove it")


def read_theories(context_ids: Tensor, question_ids: Tensor, context_index: Tensor) -> TheoryBatch:
    in_sentence = (context_ids != PAD) & (context_ids != SENTENCE_END)
    starts = in_sentence.clone()
    starts[:, 1:] &= ~in_sentence[:, :-1]
    sentence_counts = starts.sum(1)
    in_question = (question_ids != PAD) & (question_ids != SENTENCE_END)
    question_lengths = in_question.sum(1)
    if not sentence_counts.all():
        raise ModelInputError("a context is empty; give at least one fact or rule")
    if not question_lengths.all():
        raise ModelInputError("a question is empty; give a statement such as 'Bob is kind.'")

    sentence_lengths = (starts[in_sentence].cumsum(0) - 1).bincount()
    lengths = torch.cat([sentence_lengths, question_lengths])
    check_sizes(int(sentence_counts.max()), int(lengths.max()))

    tokens, rows = distinct_rows(fill_rows(torch.cat([context_ids[in_sentence], question_ids[in_question]]), lengths))
    sentences, questions = rows.split([len(sentence_lengths), len(question_lengths)])
    contexts, mask = fill_rows(sentences, sentence_counts), leading_mask(sentence_counts)
    return TheoryBatch(tokens, contexts, mask, questions, context_index)


def send(tensor: Tensor, device: torch.device) -> Tensor:
    """Without waiting for the copy, where that is safe: on MPS the source may be freed before it is read."""
    return tensor.to(device, non_blocking=device.type == "cuda")


def take(table: Tensor, index: Tensor) -> Tensor:
    """`table[index]` for an index on the host. The backward pass of `index_select` is the faster one."""
    return table.index_select(0, send(index.flatten(), table.device)).unflatten(0, index.shape)
