"""A GRU over many sequences that runs each shared prefix once."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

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


def tanh(x: Tensor) -> Tensor:
    """PyTorch's CPU sigmoid is over three times as fast as its tanh."""
    return (2 * x).sigmoid_() * 2 - 1 if x.is_cpu else x.tanh()


def gru_step(from_input: Tensor, from_state: Tensor, state: Tensor) -> Tensor:
    """`nn.GRUCell` after its two projections."""
    if state.is_cuda and from_input.shape == from_state.shape and state.dim() == 2:
        return torch.ops.aten._thnn_fused_gru_cell(from_input, from_state, state.to(from_state.dtype))[0]
    sizes = [2 * state.shape[-1], state.shape[-1]]
    input_gates, input_new = from_input.split(sizes, dim=-1)
    state_gates, state_new = from_state.split(sizes, dim=-1)
    reset, keep = (input_gates + state_gates).sigmoid_().chunk(2, dim=-1)
    new = tanh(torch.addcmul(input_new, reset, state_new))
    return torch.addcmul(new, keep, state - new)


def project_tokens(cell: nn.GRUCell, tree: PrefixTree, vectors: Tensor) -> Tensor:
    """[nodes, 3 * hidden] from the vectors of `tree.vocabulary`: each distinct word is projected once."""
    return nn.functional.linear(vectors, cell.weight_ih, cell.bias_ih).index_select(0, tree.tokens)


def run_tree(cell: nn.GRUCell, tree: PrefixTree, from_input: Tensor, state: Tensor) -> Tensor:
    """Final states [sequences, ..., hidden] from start states [starts, ..., hidden]."""
    states = []
    for parents, inputs in zip(tree.parents.split(tree.level_sizes), from_input.split(tree.level_sizes), strict=True):
        state = state.index_select(0, parents)
        state = gru_step(inputs, nn.functional.linear(state, cell.weight_hh, cell.bias_hh), state)
        states.append(state)
    return torch.cat(states).index_select(0, tree.ends)
