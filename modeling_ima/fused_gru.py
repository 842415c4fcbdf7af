"""Equations 1 and 4, fused: a GRU over many sequences that runs each shared prefix once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count, pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from .theory_batch import PAD, Embedder, example_of_each, random_multipliers, send

HASH_BITS = 48
sigmoid_backward = torch.ops.aten.sigmoid_backward


@dataclass
class PrefixTree:
    """A node is one GRU step: a token read after its parent in the level above."""

    levels: list[slice]  # of the nodes
    parents: Tensor  # [nodes]: a node, or a start state, which are numbered after the nodes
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
        edges = torch.stack([nodes.roll(1).index_put_((last + 1 - lengths,), len(keys) + starts), tokens])
        parents, node_tokens = node_edges = edges[:, example_of_each(nodes, len(keys))]
        if torch.equal(node_edges[:, nodes], edges):  # no two prefixes had the same hash
            break
    bounds = pairwise([0, *(keys >> HASH_BITS).bincount().cumsum(0).tolist()])
    vocabulary, node_tokens = node_tokens.unique(return_inverse=True)
    indices = (parents, node_tokens, vocabulary, nodes[last], nodes)
    return PrefixTree([slice(*level) for level in bounds], *(send(index, device) for index in indices))


def gate_factors(cell: nn.GRUCell, reset: float, keep: float, new: float) -> Tensor:
    """[3H]: a factor for each row of the cell's weights."""
    return torch.cat([cell.bias_hh.new_full((cell.hidden_size,), factor) for factor in (reset, keep, new)])


def tree_gru(cell: nn.GRUCell, tree: PrefixTree, vectors: Tensor) -> Callable[[Tensor], Tensor]:
    """A function of start states [starts, Q, H] to final states [sequences, Q, H], in the weights' precision.

    `vectors` are those of `tree.vocabulary`, so each distinct word is projected once.
    """
    # The steps work on (h + 1) / 2, whose candidate is sigmoid(2x) in place of the far slower tanh(x).
    hidden, dtype = cell.hidden_size, cell.weight_hh.dtype
    words = nn.functional.linear(vectors, cell.weight_ih, cell.bias_ih).to(dtype)[:, None]
    word_gates, word_new = words.split(2 * hidden, -1)
    scale = gate_factors(cell, 1, 1, 2)
    offsets = nn.functional.pad(word_gates, (0, hidden)) + (cell.bias_hh - cell.weight_hh.sum(1)) * scale
    parts = (offsets, 2 * word_new, cell.weight_hh * (2 * scale[:, None]))
    return lambda start: _TreeGRU.apply((start.to(dtype) + 1) / 2, *parts, tree, torch.is_grad_enabled())


def encode(cell: nn.GRUCell, embed: Embedder, sequences: Tensor, every_word: bool = False) -> Tensor:
    """From the zero state, the state after each of `sequences` [count, H], or after every word [words, H]."""
    tree = prefix_tree(sequences, sequences.new_zeros(len(sequences)), cell.weight_hh.device)
    read = tree_gru(cell, replace(tree, ends=tree.nodes) if every_word else tree, embed(tree.vocabulary))
    return read(cell.weight_hh.new_zeros(1, 1, cell.hidden_size))[:, 0]


class _TreeGRU(torch.autograd.Function):
    """A GRU whose three activations are sigmoids. Written out by hand, it works in place and keeps little."""

    @staticmethod
    def forward(
        ctx: Any, start: Tensor, offsets: Tensor, word_new: Tensor, weight: Tensor, tree: PrefixTree, learning: bool
    ) -> Tensor:
        starts, width, hidden = start.shape
        states, saved = start.new_empty(len(tree.tokens) + starts, width, hidden), []
        states[-starts:] = start
        for level in tree.levels:
            tokens, old = tree.tokens[level], states.index_select(0, tree.parents[level])
            gates = offsets.index_select(0, tokens).expand(-1, width, -1).contiguous()
            gates.flatten(0, 1).addmm_(old.flatten(0, 1), weight.T)[:, :-hidden].sigmoid_()
            reset, keep, state_new = gates.chunk(3, -1)
            new = torch.addcmul(word_new.index_select(0, tokens), reset, state_new).sigmoid_()
            torch.lerp(new, old, keep, out=states[level])
            if learning:
                saved += [old, gates, new]
        ctx.save_for_backward(weight, *saved)
        ctx.tree, ctx.shape = tree, states.shape
        return states.index_select(0, tree.ends).mul_(2).sub_(1)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_ends: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, None, None]:
        (weight, *saved), tree = ctx.saved_tensors, ctx.tree
        d_states, d_weight = d_ends.new_zeros(ctx.shape).index_add_(0, tree.ends, 2 * d_ends), torch.zeros_like(weight)
        d_offsets, d_word_new = (weight.new_zeros(len(tree.vocabulary), 1, size) for size in weight.shape)
        for level in reversed(tree.levels):
            new, gates, old = saved.pop(), saved.pop(), saved.pop()
            d_state, d_gates = d_states[level], torch.empty_like(gates)
            (reset, keep, state_new), (d_reset, d_keep, d_state_new) = gates.chunk(3, -1), d_gates.chunk(3, -1)
            sigmoid_backward((old - new).mul_(d_state), keep, grad_input=d_keep)
            d_old = d_state * keep
            d_word = sigmoid_backward(d_state.sub_(d_old), new, grad_input=d_state)
            sigmoid_backward(d_word * state_new, reset, grad_input=d_reset)
            torch.mul(d_word, reset, out=d_state_new)
            d_old.flatten(0, 1).addmm_(d_gates.flatten(0, 1), weight)
            d_states.index_add_(0, tree.parents[level], d_old)
            d_weight.addmm_(d_gates.flatten(0, 1).T, old.flatten(0, 1))
            for d_words, d_nodes in ((d_offsets, d_gates), (d_word_new, d_word)):
                d_words.index_add_(0, tree.tokens[level], d_nodes.sum(1, keepdim=True, dtype=weight.dtype))
        return d_states[len(tree.tokens) :], d_offsets, d_word_new, d_weight, None, None
