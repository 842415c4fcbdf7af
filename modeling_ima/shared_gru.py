"""A GRU over many sequences that runs each shared prefix once."""

from dataclasses import dataclass
from itertools import count
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from .theory_batch import PAD, example_of_each, random_multipliers

HASH_BITS = 48


@dataclass
class PrefixTree:
    """Nodes by level. A node is one GRU step: a token read after its parent in the level above."""

    level_sizes: list[int]
    parents: Tensor  # [nodes]: a position in the level above; for the first level, a start state
    tokens: Tensor  # [nodes]: positions in `vocabulary`
    vocabulary: Tensor  # the distinct token ids
    ends: Tensor  # [sequences]: the node of each sequence's last token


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
    indices = (node_edges[0] - above, node_tokens, vocabulary, nodes[last])
    return PrefixTree(sizes.tolist(), *(index.to(device, non_blocking=True) for index in indices))


def reverse_rows(sequences: Tensor) -> Tensor:
    """Each row's tokens backwards, with the padding still at the end."""
    present = sequences != PAD
    positions = present.sum(1, keepdim=True) - 1 - torch.arange(sequences.shape[1])
    return sequences.gather(1, positions.clamp(min=0)) * present


def tanh_(x: Tensor) -> Tensor:
    """In place. PyTorch's CPU sigmoid is over three times as fast as its tanh."""
    return x.mul_(2).sigmoid_().mul_(2).sub_(1) if x.is_cpu else x.tanh_()


def gru_step(cell: nn.GRUCell, from_input: Tensor, state: Tensor) -> Tensor:
    """`cell(x, state)`, given the projection of x, which many states can share."""
    sizes = [2 * cell.hidden_size, cell.hidden_size]
    input_gates, input_new = from_input.split(sizes, dim=-1)
    state_gates, state_new = nn.functional.linear(state, cell.weight_hh, cell.bias_hh).split(sizes, dim=-1)
    reset, keep = (input_gates + state_gates).sigmoid_().chunk(2, dim=-1)
    new = torch.addcmul(input_new, reset, state_new).mul_(2).sigmoid_() * 2 - 1
    return torch.addcmul(new, keep, state - new)


def project_tokens(cell: nn.GRUCell, tree: PrefixTree, vectors: Tensor) -> Tensor:
    """[nodes, 3 * hidden] from the vectors of `tree.vocabulary`: each distinct word is projected once."""
    return nn.functional.linear(vectors, cell.weight_ih, cell.bias_ih).index_select(0, tree.tokens)


def run_tree(cell: nn.GRUCell, tree: PrefixTree, from_input: Tensor, start: Tensor) -> Tensor:
    """Final states [sequences, Q, hidden] from start states [starts, Q, hidden], in the weights' precision."""
    dtype = cell.weight_hh.dtype
    return _TreeGRU.apply(from_input[:, None].to(dtype), start.to(dtype), cell.weight_hh, cell.bias_hh, tree)


class _TreeGRU(torch.autograd.Function):
    """Written out by hand so that the loop over levels holds only what depends on the level before."""

    @staticmethod
    def forward(ctx: Any, from_input: Tensor, start: Tensor, weight: Tensor, bias: Tensor, tree: PrefixTree) -> Tensor:
        nodes, (_, width, hidden) = len(from_input), start.shape
        before, new, after = (start.new_empty(nodes, width, hidden) for _ in range(3))
        gates = start.new_empty(nodes, width, 3 * hidden)  # reset, keep, and the state's part of the new state
        parts = (tree.parents, *from_input.split(2 * hidden, -1), before, gates, new, after)
        above = start
        for parents, input_gates, input_new, old, gate, candidate, state in _levels(tree, parts):
            torch.index_select(above, 0, parents, out=old)
            torch.addmm(bias, old.flatten(0, 1), weight.T, out=gate.flatten(0, 1))
            gate[..., : 2 * hidden].add_(input_gates).sigmoid_()
            reset, keep, state_new = gate.chunk(3, -1)
            tanh_(torch.addcmul(input_new, reset, state_new, out=candidate))
            above = torch.lerp(candidate, old, keep, out=state)
        ctx.save_for_backward(before, gates, new, weight)
        ctx.tree, ctx.starts = tree, len(start)
        return after.index_select(0, tree.ends)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_ends: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, None]:
        (before, gates, new, weight), tree = ctx.saved_tensors, ctx.tree
        reset, keep, state_new = gates.chunk(3, -1)
        # First the derivatives of each node's state by its own gates, for all nodes at once.
        by_new = torch.ops.aten.tanh_backward(1 - keep, new)
        d_gates = torch.empty_like(gates)
        by_reset, by_keep, by_state_new = d_gates.chunk(3, -1)
        torch.mul(by_new, reset, out=by_state_new)
        torch.mul(by_state_new, state_new, out=by_reset).addcmul_(by_reset, reset, value=-1)
        torch.sub(before, new, out=by_keep).mul_(keep).addcmul_(by_keep, keep, value=-1)

        d_states = torch.zeros_like(before).index_add_(0, tree.ends, d_ends)
        d_start = before.new_zeros(ctx.starts, *before.shape[1:])
        levels = _levels(tree, (tree.parents, d_states, d_gates, keep))
        d_above = [d_start, *(level[1] for level in levels[:-1])]
        for (parents, d_state, d_gate, kept), d_parents in zip(levels[::-1], d_above[::-1], strict=True):
            d_gate.unflatten(-1, (3, -1)).mul_(d_state[:, :, None])
            d_old = d_state * kept
            d_old.flatten(0, 1).addmm_(d_gate.flatten(0, 1), weight)
            d_parents.index_add_(0, parents, d_old)

        d_input = d_gates.sum(1, keepdim=True)
        d_bias = d_input.sum((0, 1))
        d_input[..., 2 * new.shape[-1] :] = by_new.mul_(d_states).sum(1, keepdim=True)
        return d_input, d_start, d_gates.flatten(0, 1).T @ before.flatten(0, 1), d_bias, None


def _levels(tree: PrefixTree, by_node: tuple[Tensor, ...]) -> list[tuple[Tensor, ...]]:
    return list(zip(*(tensor.split(tree.level_sizes) for tensor in by_node), strict=True))
