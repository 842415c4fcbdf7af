"""A large batch cut into parts that fit a CPU's cache, each of contexts alike enough that little is padding."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import torch
from torch import Tensor

from .theory_batch import TheoryBatch

# In pairs of a question and a sentence.
MOST_PAIRS = 16_384
MOST_PADDING = 2_000  # about what the fixed cost of one more part is worth


def split_batch(batch: TheoryBatch) -> tuple[list[TheoryBatch], Tensor | None]:
    """Parts of like-sized contexts, which keep the batch's `tokens`, and where each question lies if several."""
    counts, sizes = batch.context_index.bincount(minlength=len(batch.contexts)), batch.context_mask.sum(1)
    shapes = list(zip(counts.tolist(), sizes.tolist(), strict=True))
    order = sorted(range(len(shapes)), key=shapes.__getitem__)
    cuts = list(_cuts([shapes[context] for context in order if shapes[context][0]]))
    if not cuts:
        return [batch], None
    questions = torch.tensor(order).argsort()[batch.context_index].argsort(stable=True)
    parts = [_part(batch, questions[first:end], sizes) for first, end in pairwise([0, *cuts, len(questions)])]
    return parts, questions.argsort()


def _cuts(shapes: list[tuple[int, int]]) -> Iterator[int]:
    """After how many questions each new part starts, given each context's numbers of questions and sentences."""
    done = groups = width = longest = pairs = 0
    for count, size in shapes:
        most = max(1, MOST_PAIRS // size)
        for piece in (min(most, count - first) for first in range(0, count, most)):
            groups, width, longest, pairs = groups + 1, max(width, piece), max(longest, size), pairs + piece * size
            if done and groups * width * longest > min(MOST_PAIRS, pairs + MOST_PADDING):
                yield done
                groups, width, longest, pairs = 1, piece, size, piece * size
            done += piece


def _part(batch: TheoryBatch, questions: Tensor, sizes: Tensor) -> TheoryBatch:
    contexts, context_index = batch.context_index[questions].unique_consecutive(return_inverse=True)
    longest = int(sizes[contexts].max())
    sentences, mask = batch.contexts[contexts, :longest], batch.context_mask[contexts, :longest]
    asked = batch.questions[questions]
    return replace(batch, contexts=sentences, context_mask=mask, questions=asked, context_index=context_index)
