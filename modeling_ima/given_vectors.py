"""`inputs_embeds` as token ids: each word's vector gets an id of its own, and so a gradient of its own."""

import torch
from torch import Tensor

from .errors import ModelInputError
from .theory_batch import PAD, SPECIAL_TOKENS, UNKNOWN, distinct_rows


def number_words(table: Tensor, vectors: Tensor, ids: Tensor | None, mask: Tensor | None) -> tuple[Tensor, Tensor]:
    """New ids for `vectors` [rows, tokens, E], and the table that they point to. `table` is the model's own.

    Padding, sentence ends and [SEP] keep their ids and the model's vectors, as they only mark where things end.
    """
    if vectors.dim() != 3 or vectors.shape[2] != table.shape[1]:
        raise ModelInputError(f"inputs_embeds has shape {list(vectors.shape)}; give [rows, tokens, {table.shape[1]}]")
    for name, given in (("input_ids", ids), ("attention_mask", mask)):
        if given is not None and given.shape != vectors.shape[:2]:
            raise ModelInputError(
                f"{name} has shape {list(given.shape)} and inputs_embeds {list(vectors.shape)}; give both for one text"
            )
    present = torch.ones(vectors.shape[:2], dtype=torch.bool) if mask is None else mask.cpu() != 0
    kinds = _recognise(table, vectors, present) if ids is None else _kinds(ids.cpu().long())
    is_word = present & (kinds == UNKNOWN)
    numbered = kinds.masked_scatter(is_word, torch.arange(int(is_word.sum())) + len(SPECIAL_TOKENS))
    return numbered, torch.cat([table[: len(SPECIAL_TOKENS)], vectors[is_word].to(table)])


def _kinds(ids: Tensor) -> Tensor:
    """The ids with UNKNOWN for every word."""
    return ids.where(ids < len(SPECIAL_TOKENS), UNKNOWN)


def _recognise(table: Tensor, vectors: Tensor, present: Tensor) -> Tensor:
    """The kind of each vector, if it is exactly a row of `table`. Any other might be a word or a sentence's end."""
    both = torch.cat([each.detach().cpu().float() for each in (table, vectors.flatten(0, 1))])
    distinct, rows = distinct_rows(both.view(torch.int32).long())
    could_be = torch.zeros(len(distinct), len(SPECIAL_TOKENS), dtype=torch.long)
    could_be[rows[: len(table)], _kinds(torch.arange(len(table)))] = 1
    could_be = could_be[rows[len(table) :].view(present.shape)]
    # GloVe's padding is zero, as an erased word is, so only the mask may say what is padding.
    unclear = present & ((could_be.sum(-1) != 1) | (could_be[..., PAD] == 1))
    if unclear.any():
        raise ModelInputError(
            f"inputs_embeds{unclear.nonzero()[0].tolist()} is not the vector of exactly one kind of token, so where "
            "sentences end is not known; pass input_ids beside it, and attention_mask if there is padding"
        )
    return could_be.argmax(-1)
