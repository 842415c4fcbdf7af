"""Which rows go together. A plan is a sequence of sorted arrays of row numbers, and depends on the seed alone.

Every process computes the same plan and takes its share of each batch, so a run does not depend on how many
processes there are, and resuming is skipping ahead. `ima.inference.encoding` turns rows into tensors.
"""

from collections.abc import Iterable, Iterator
from itertools import count, islice

import numpy as np

from ima.data.table import QuestionTable

CURRICULUM_STAGES = 8
PAIRS, SENTENCES = 16_384, 24_576  # in a batch for a CPU. The sentences are read together, so they set the memory.
LONE_COST = 4  # a question or a sentence by itself takes about as long as so many pairs of them


def context_sizes(contexts: Iterable[str]) -> np.ndarray:
    """About how many sentences each has, without tokenising it."""
    return np.array([max(text.count("."), text.count("\n"), len(text) // 200, 1) for text in contexts])


def _sorted_rows(table: QuestionTable, rows: np.ndarray, sizes: np.ndarray, ties: np.ndarray) -> np.ndarray:
    """`rows` with each context's together, and contexts of like shape side by side, so that little is padding."""
    contexts = table.context_index[rows]
    counts = np.bincount(contexts, minlength=len(sizes))
    rank = np.empty(len(sizes), np.int32)
    rank[np.lexsort((ties, sizes, np.round(3 * np.log2(counts + 1))))] = np.arange(len(sizes))
    return rows[np.argsort(rank[contexts], kind="stable")]


def _theory_batches(table: QuestionTable, rows: np.ndarray, batch_size: int) -> list[np.ndarray]:
    """ceil(rows / batch_size) batches, each cut moved to the nearest change of context if that is near."""
    changes = np.concatenate([[0], np.flatnonzero(np.diff(table.context_index[rows])) + 1, [len(rows)]])
    batches = -(-len(rows) // batch_size)
    cuts = np.arange(1, batches) * len(rows) // batches
    after = np.searchsorted(changes, cuts)
    nearest = np.where(cuts - changes[after - 1] < changes[after] - cuts, changes[after - 1], changes[after])
    return np.split(rows, np.where(4 * abs(nearest - cuts) < batch_size, nearest, cuts))


def training_plan(
    table: QuestionTable, batch_size: int, by_theory: bool, curriculum: str, curriculum_steps: int, seed: int
) -> Iterator[np.ndarray]:
    """Batches without end. For the first `curriculum_steps` they come from a growing share of the easiest rows."""
    sizes = context_sizes(table.contexts)

    def epochs(rows: np.ndarray, stage: int) -> Iterator[np.ndarray]:
        for epoch in count():
            rng = np.random.default_rng([seed, stage, epoch])
            if by_theory:
                batches = _theory_batches(table, _sorted_rows(table, rows, sizes, rng.random(len(sizes))), batch_size)
                yield from (np.sort(batches[i]) for i in rng.permutation(len(batches)))
            else:
                yield from map(np.sort, np.split(rng.permutation(rows), range(batch_size, len(rows), batch_size)))

    if curriculum != "none":
        difficulty = sizes[table.context_index] if curriculum == "length" else table.depths.clip(0)
        for stage in range(1, CURRICULUM_STAGES + 1):
            limit = np.quantile(difficulty, stage / (CURRICULUM_STAGES + 1))
            yield from islice(epochs(np.flatnonzero(difficulty <= limit), stage), curriculum_steps // CURRICULUM_STAGES)
    yield from epochs(np.arange(len(table)), 0)


def shares_by_work(table: QuestionTable, batch: np.ndarray, shares: int) -> list[np.ndarray]:
    """`batch` in shares that take about as long as each other, for a model that reads each context once."""
    contexts, index, counts = np.unique(table.context_index[batch], return_inverse=True, return_counts=True)
    if shares == 1 or counts.max(initial=1) * 2 * shares > len(batch):  # too few contexts to keep them whole
        return np.array_split(batch, shares)
    sizes = context_sizes(table.contexts[context] for context in contexts)
    order = np.lexsort((counts, sizes))  # so that a share has little padding
    work = ((counts + LONE_COST) * (sizes + LONE_COST))[order]
    share_of = ((work.cumsum() - work / 2) * shares // work.sum())[order.argsort()]
    return [batch[share_of[index] == share] for share in range(shares)]


def inference_plan(table: QuestionTable, size: int, pairs: int = PAIRS, sentences: int = SENTENCES) -> list[np.ndarray]:
    """Every row once, in batches of at most about so many rows, pairs of question and sentence, and sentences."""
    sizes = context_sizes(table.contexts)
    # Grouped by size first, so that one long context does not pad a batch of short ones.
    size_class = np.log2(sizes.clip(32)).astype(int)[table.context_index]
    batches = []
    for bits in np.unique(size_class):
        rows = _sorted_rows(table, np.flatnonzero(size_class == bits), sizes, sizes)
        for batch in _theory_batches(table, rows, min(size, max(16, pairs >> bits))):
            contexts = table.context_index[batch]
            so_far = (sizes[contexts] * (np.diff(contexts, prepend=-1) != 0)).cumsum()
            batches += np.split(batch, np.flatnonzero(np.diff((so_far - 1) // sentences)) + 1)
    return [np.sort(batch) for batch in batches]
