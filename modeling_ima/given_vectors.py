"""`inputs_embeds` as token ids: each word's vector gets an id of its own, and so a gradient of its own."""

from typing import Any

import torch
from torch import Tensor

from .errors import ModelInputError
from .spelling import find_pieces, spelled_keys, spells
from .theory_batch import PAD, SPECIAL_TOKENS, UNKNOWN, distinct_rows, keep_in_rows


def number_words(model: Any, vectors: Tensor, ids: Tensor | None, mask: Tensor | None) -> tuple[Tensor, Tensor]:
    """New ids for `vectors` [rows, tokens, E], and the table that they point to.

    Padding, sentence ends and [SEP] keep their ids and the model's vectors, as they only mark where things end.
    A spelled word's vector is scaled as its pieces' are on average, so their attributions sum to the word's.
    """
    table, first_piece = model.embeddings.weight, model.config.first_piece
    if vectors.dim() != 3 or vectors.shape[2] != table.shape[1]:
        raise ModelInputError(f"inputs_embeds has shape {list(vectors.shape)}; give [rows, tokens, {table.shape[1]}]")
    for name, given in (("input_ids", ids), ("attention_mask", mask)):
        if given is not None and given.shape != vectors.shape[:2]:
            raise ModelInputError(
                f"{name} has shape {list(given.shape)} and inputs_embeds {list(vectors.shape)}; give both for one text"
            )
    present = torch.ones(vectors.shape[:2], dtype=torch.bool) if mask is None else mask.cpu() != 0
    ids = _recognise(table, vectors, present, first_piece) if ids is None else ids.cpu().long()
    kinds = _kinds(ids, first_piece) * present
    is_piece, is_last = find_pieces(kinds, first_piece)
    is_known, vectors = kinds == UNKNOWN, vectors.to(table)
    words = [table[: len(SPECIAL_TOKENS)], vectors[is_known]]
    if is_piece.any():
        pieces, ends = table[kinds[is_piece]].detach(), is_last[is_piece].long()
        word = (ends.cumsum(0) - ends).to(table.device)
        scales = (vectors[is_piece] * pieces).sum(-1) / pieces.square().sum(-1) / word.bincount()[word]
        spelled = model.spelled_vectors(spelled_keys(kinds, first_piece, is_piece, is_last).to(table.device))
        words.append(spelled * scales.new_zeros(len(spelled)).index_add(0, word, scales)[:, None])
    first_spelled = len(SPECIAL_TOKENS) + int(is_known.sum())
    kinds[is_known] = torch.arange(len(SPECIAL_TOKENS), first_spelled)
    kinds[is_last] = first_spelled + torch.arange(int(is_last.sum()))
    return keep_in_rows(kinds, (kinds != PAD) & (is_last | ~is_piece)), torch.cat(words)


def _kinds(ids: Tensor, first_piece: int) -> Tensor:
    """The ids with UNKNOWN for every word of the vocabulary."""
    return ids.where((ids < len(SPECIAL_TOKENS)) | spells(ids, first_piece), UNKNOWN)


def _recognise(table: Tensor, vectors: Tensor, present: Tensor, first_piece: int) -> Tensor:
    """The kind of each vector, if it is exactly a row of `table`. Any other might be a word or a sentence's end."""
    both = torch.cat([each.detach().cpu().float() for each in (table, vectors.flatten(0, 1))])
    distinct, rows = distinct_rows(both.view(torch.int32).long())
    known, given = rows[: len(table)], rows[len(table) :].view(present.shape)
    kinds, unmatched = _kinds(torch.arange(len(table)), first_piece), torch.full((len(distinct),), PAD)
    least = unmatched.scatter_reduce(0, known, kinds, "amin", include_self=False)[given]
    most = unmatched.scatter_reduce(0, known, kinds, "amax", include_self=False)[given]
    # GloVe's padding is zero, as an erased word is, so only the mask may say what is padding.
    if (unclear := present & ((least != most) | (least == PAD))).any():
        raise ModelInputError(
            f"inputs_embeds{unclear.nonzero()[0].tolist()} is not the vector of exactly one kind of token, so where "
            "sentences end is not known; pass input_ids beside it, and attention_mask if there is padding"
        )
    return least
