"""Questions laid out by context, so that the work on a context's sentences is shared by all that ask about it."""

from typing import NamedTuple

import torch
from torch import Tensor

from .theory_batch import TheoryBatch, leading_mask, send, take

# For one grid: the logits [G, Q, 1], each state [G, Q, H], and each iteration's scores [G, Q, R].
Steps = tuple[Tensor, list[Tensor], list[Tensor]]

# In pairs of a question and a sentence.
MOST_PAIRS = 12_288  # so that a grid fits a CPU's cache
MOST_PADDING = 2_000  # about what the fixed cost of one more grid is worth


class Grid(NamedTuple):
    """G groups of Q questions, each group on one context of R sentences. Spare places repeat a question."""

    questions: Tensor  # [G, Q]: rows of `TheoryBatch.tokens`
    sentences: Tensor  # [G, R]: likewise
    mask: Tensor  # [G, R]: False for padding

    def lay_out(self, encoded: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Questions [G, Q, H], sentences [G, R, H] and their mask [G, 1, R]."""
        return take(encoded, self.questions), take(encoded, self.sentences), send(self.mask[:, None], encoded.device)


class _Group(NamedTuple):
    width: int  # questions
    size: int  # sentences
    context: int
    first: int  # among the questions, sorted by context


def question_grids(batch: TheoryBatch, in_parts: bool) -> tuple[list[Grid], Tensor]:
    """One grid, or many that are small and have little padding; and each question's place in them, flattened."""
    counts, sizes = batch.context_index.bincount().tolist(), batch.context_mask.sum(1).tolist()
    order = batch.context_index.argsort(stable=True)
    # One much-asked context would make a single grid mostly padding.
    widest = max(counts) if max(counts) * len(counts) <= 2 * len(order) else -(-len(order) // len(counts))
    groups, end = [], 0
    for context, count in enumerate(counts):
        most, end = max(1, MOST_PAIRS // sizes[context]) if in_parts else widest, end + count
        groups += [_Group(min(most, end - at), sizes[context], context, at) for at in range(end - count, end, most)]

    grids, places, filled = [], torch.empty_like(order), 0
    for part in _parts(groups) if in_parts else [groups]:
        widths, lengths, contexts, firsts = torch.tensor(part).T
        is_asked, sentences = leading_mask(widths), (contexts, slice(int(lengths.max())))
        asked = order[firsts[:, None] + is_asked.cumsum(1) - 1]
        grids.append(Grid(batch.questions[asked], batch.contexts[sentences], batch.context_mask[sentences]))
        places[asked[is_asked]] = filled + is_asked.flatten().nonzero()[:, 0]
        filled += asked.numel()
    return grids, places


def _parts(groups: list[_Group]) -> list[list[_Group]]:
    parts: list[list[_Group]] = []
    longest = pairs = 0
    for group in sorted(groups):
        longest, pairs = max(longest, group.size), pairs + group.width * group.size
        if not parts or (len(parts[-1]) + 1) * group.width * longest > min(MOST_PAIRS, pairs + MOST_PADDING):
            parts.append([])
            longest, pairs = group.size, group.width * group.size
        parts[-1].append(group)
    return parts
