"""A GRU over many sequences that runs each shared prefix once."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from .theory_batch import PAD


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
    vocabulary, tokens = sequences.unique(return_inverse=True)
    lengths, order = (sequences != PAD).sum(1).sort(descending=True, stable=True)
    unfinished = (lengths > torch.arange(int(lengths[0]))[:, None]).sum(1).tolist()
    nodes, levels = starts[order], []
    for count, column in zip(unfinished, tokens[order].T, strict=False):
        keys = column[:count].add(nodes[:count], alpha=len(vocabulary))
        level, nodes[:count] = keys.unique(return_inverse=True)
        levels.append(level)
    sizes = torch.tensor([len(level) for level in levels])
    ends = torch.empty_like(nodes).scatter_(0, order, nodes + (sizes.cumsum(0) - sizes)[lengths - 1])
    keys = torch.cat(levels)
    indices = (keys // len(vocabulary), keys % len(vocabulary), vocabulary, ends)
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
