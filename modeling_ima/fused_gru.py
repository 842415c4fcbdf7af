"""Equations 1 and 4, fused: a GRU over many sequences that runs each shared prefix once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from .theory_batch import PAD, example_of_each, random_multipliers, send

HASH_BITS = 48
BAND_ROWS = 4_096
_sigmoid_backward = torch.ops.aten.sigmoid_backward.grad_input


@dataclass
class PrefixTree:
    """Nodes by level. A node is one GRU step: a token read after its parent in the level above."""

    level_sizes: list[int]
    parents: Tensor  # [nodes]: a position in the level above; for the first level, a start state
    tokens: Tensor  # [nodes]: positions in `vocabulary`
    vocabulary: Tensor  # the distinct token ids
    ends: Tensor  # [sequences]: the node of each sequence's last token
    nodes: Tensor  # [tokens]: the node of every token, sequence by sequence


def prefix_tree(sequences: Tensor, starts: Tensor, device: torch.device) -> PrefixTree:
    """The tree of `sequences` [count, longest], where sequence i begins from start state `starts[i]`."""
    present = sequences != PAD
    tokens, lengths = sequences[present], present.sum(1)
    last = lengths.cumsum(0) - 1
    levels = torch.arange(sequences.shape[1])
    # A node is known by its level and a hash of its prefix, so that one sort finds them all, in order of level.
    for attempt in count():
        multipliers = random_multipliers(1 + len(levels), attempt)
        hashes = (sequences * multipliers[1:]).cumsum(1) + starts[:, None] * multipliers[0]
        keys, nodes = ((hashes & (2**HASH_BITS - 1)) | (levels << HASH_BITS))[present].unique(return_inverse=True)
        parents = nodes.roll(1).index_put_((last + 1 - lengths,), starts)
        edges = torch.stack([parents, tokens])
        node_edges = edges[:, example_of_each(nodes, len(keys))]
        if torch.equal(node_edges[:, nodes], edges):  # no two prefixes had the same hash
            break
    node_levels = keys >> HASH_BITS
    sizes = node_levels.bincount()
    above = nn.functional.pad(sizes.cumsum(0), (2, 0))[node_levels]  # where the level above begins
    vocabulary, node_tokens = node_edges[1].unique(return_inverse=True)
    indices = (node_edges[0] - above, node_tokens, vocabulary, nodes[last], nodes)
    return PrefixTree(sizes.tolist(), *(send(index, device) for index in indices))


def gru_step(cell: nn.GRUCell, from_input: Tensor, state: Tensor) -> Tensor:
    """`cell(x, state)`, given the projection of x, which many states can share."""
    sizes = [2 * cell.hidden_size, cell.hidden_size]
    input_gates, input_new = from_input.split(sizes, dim=-1)
    state_gates, state_new = nn.functional.linear(state, cell.weight_hh, cell.bias_hh).split(sizes, dim=-1)
    reset, keep = (input_gates + state_gates).sigmoid_().chunk(2, dim=-1)
    new = torch.addcmul(input_new, reset, state_new).mul_(2).sigmoid_() * 2 - 1
    return torch.addcmul(new, keep, state - new)


def tree_gru(cell: nn.GRUCell, tree: PrefixTree, vectors: Tensor) -> Callable[[Tensor], Tensor]:
    """A function of start states [starts, Q, H] to final states [sequences, Q, H], in the weights' precision.

    `vectors` are those of `tree.vocabulary`, so each distinct word is projected once.
    """
    # The steps work on (h + 1) / 2, whose candidate is sigmoid(2x) in place of the far slower tanh(x).
    hidden, dtype = cell.hidden_size, cell.weight_hh.dtype
    words = nn.functional.linear(vectors, cell.weight_ih, cell.bias_ih).to(dtype)
    word_gates, word_new = words.split(2 * hidden, -1)
    scale = gate_factors(cell, 1, 1, 2)
    weight = cell.weight_hh * scale[:, None]
    offsets = nn.functional.pad(word_gates, (0, hidden)) + (cell.bias_hh * scale - weight.sum(1))
    parts = (offsets[:, None], 2 * word_new[:, None], 2 * weight)

    def run(start: Tensor) -> Tensor:
        return _TreeGRU.apply((start.to(dtype) + 1) / 2, *parts, tree, torch.is_grad_enabled())

    return run


def gate_factors(cell: nn.GRUCell, reset: float, keep: float, new: float) -> Tensor:
    """[3H]: a factor for each row of the cell's weights."""
    return torch.cat([cell.bias_hh.new_full((cell.hidden_size,), factor) for factor in (reset, keep, new)])


class _TreeGRU(torch.autograd.Function):
    """A GRU whose three activations are sigmoids.

    Written out by hand so that the loop over levels holds only what depends on the level before. The rest is done
    for a band of levels at once: many where levels are small, and one where it fills the cache.
    """

    @staticmethod
    def forward(
        ctx: Any, start: Tensor, offsets: Tensor, word_new: Tensor, weight: Tensor, tree: PrefixTree, learning: bool
    ) -> Tensor:
        _, width, hidden = start.shape
        states = start.new_empty(len(tree.tokens), width, hidden)
        above, saved, transposed = start, [], weight.T.contiguous()
        for nodes, sizes in _bands(tree, width):
            gates = offsets.index_select(0, tree.tokens[nodes]).expand(-1, width, -1).contiguous()
            words = word_new.index_select(0, tree.tokens[nodes])
            olds, news = torch.empty_like(states[nodes]), torch.empty_like(states[nodes])
            by_node = (tree.parents[nodes], words, olds, gates[..., :-hidden], *gates.chunk(3, -1), news, states[nodes])
            for level in zip(*_by_level(sizes, *by_node), *_rows_by_level(sizes, olds, gates), strict=True):
                parents, word, old, reset_and_keep, reset, keep, state_new, new, state, old_rows, gate_rows = level
                torch.index_select(above, 0, parents, out=old)
                gate_rows.addmm_(old_rows, transposed)
                reset_and_keep.sigmoid_()
                torch.addcmul(word, reset, state_new, out=new).sigmoid_()
                above = torch.lerp(new, old, keep, out=state)
            if learning:
                saved += [olds, gates, news]
        ctx.save_for_backward(weight, *saved)
        ctx.tree, ctx.starts = tree, len(start)
        return states.index_select(0, tree.ends).mul_(2).sub_(1)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_ends: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, None, None]:
        (weight, *saved), tree = ctx.saved_tensors, ctx.tree
        _, width, hidden = d_ends.shape
        d_states = d_ends.new_zeros(len(tree.tokens), width, hidden).index_add_(0, tree.ends, 2 * d_ends)
        d_start, d_weight = d_ends.new_zeros(ctx.starts, width, hidden), torch.zeros_like(weight)
        d_offsets, d_word_new = (d_ends.new_zeros(len(tree.vocabulary), size) for size in (3 * hidden, hidden))
        d_levels = [d_start, *d_states.split_with_sizes(tree.level_sizes)]
        for nodes, sizes in reversed(_bands(tree, width)):
            news, gates, olds = saved.pop(), saved.pop(), saved.pop()
            d_gates, by_word = _own_derivatives(olds, gates, news)
            d_olds, keeps = torch.empty_like(olds), gates[..., hidden:-hidden]
            by_node = (tree.parents[nodes], d_gates.unflatten(2, (3, -1)), d_states[nodes, :, None], keeps, d_olds)
            levels = zip(*_by_level(sizes, *by_node), *_rows_by_level(sizes, d_olds, d_gates), strict=True)
            for parents, d_gate, d_state, keep, d_old, d_old_rows, d_gate_rows in reversed([*levels]):
                d_gate.mul_(d_state)
                torch.mul(d_levels.pop(), keep, out=d_old)
                d_old_rows.addmm_(d_gate_rows, weight)
                d_levels[-1].index_add_(0, parents, d_old)
            d_weight.addmm_(d_gates.flatten(0, 1).T, olds.flatten(0, 1))
            d_offsets.index_add_(0, tree.tokens[nodes], _sum_over_width(d_gates))
            d_word_new.index_add_(0, tree.tokens[nodes], _sum_over_width(by_word.mul_(d_states[nodes])))
        return d_start, d_offsets[:, None], d_word_new[:, None], d_weight, None, None


def _own_derivatives(old: Tensor, gates: Tensor, new: Tensor) -> tuple[Tensor, Tensor]:
    """Of each node's state by its `gates` before their activations, and by its word's part of `new`."""
    reset, keep, state_new = gates.chunk(3, -1)
    by_gates, by_word = torch.empty_like(gates), 1 - keep
    by_reset, by_keep, by_state_new = by_gates.chunk(3, -1)
    _sigmoid_backward(by_word, new, grad_input=by_word)
    _sigmoid_backward(torch.sub(old, new, out=by_keep), keep, grad_input=by_keep)
    _sigmoid_backward(torch.mul(by_word, state_new, out=by_reset), reset, grad_input=by_reset)
    torch.mul(by_word, reset, out=by_state_new)
    return by_gates, by_word


def _sum_over_width(x: Tensor) -> Tensor:
    """`x.sum(1)`, which is faster as a matrix product. The cast undoes autocast's."""
    return (x if x.shape[1] == 1 else x.new_ones(len(x), 1, x.shape[1]) @ x).squeeze(1).to(x.dtype)


def _bands(tree: PrefixTree, width: int) -> list[tuple[slice, list[int]]]:
    """Runs of levels with at most BAND_ROWS states, or of one level: their nodes, and the size of each level."""
    bands: list[tuple[slice, list[int]]] = []
    first = end = 0
    sizes: list[int] = []
    for size in tree.level_sizes:
        if sizes and (end + size - first) * width > BAND_ROWS:
            bands.append((slice(first, end), sizes))
            first, sizes = end, []
        sizes.append(size)
        end += size
    return [*bands, (slice(first, end), sizes)]


def _by_level(sizes: list[int], *by_node: Tensor) -> list[Sequence[Tensor]]:
    return [tensor.split_with_sizes(sizes) for tensor in by_node]


def _rows_by_level(sizes: list[int], *by_node: Tensor) -> list[Sequence[Tensor]]:
    """Each level of tensors [nodes, Q, columns] as a matrix."""
    width = by_node[0].shape[1]
    return _by_level([size * width for size in sizes], *(tensor.view(-1, tensor.shape[2]) for tensor in by_node))
