"""A pretrained BERT encoder as IMA-FC's reader. It spells the model's words out again, and cuts them its own way."""

import unicodedata
from typing import Any

import torch
from tokenizers import decoders, models
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from .errors import ModelInputError
from .fc_words import CAPITAL_MARK, ENDING_MARK, SILENT_MARK, Word
from .theory_batch import fill_rows, leading_mask

_MARKS = dict.fromkeys(map(ord, CAPITAL_MARK + ENDING_MARK + SILENT_MARK))


class PretrainedEncoder(nn.Module):
    def __init__(self, setup: dict[str, Any]) -> None:
        super().__init__()
        bert_config = AutoConfig.for_model("bert", **setup["config"])
        self.bert = AutoModel.from_config(bert_config, add_pooling_layer=False)
        self.output_size = self.bert.config.hidden_size
        self.norm = nn.LayerNorm(self.output_size)
        self._spellings = [token.removeprefix("##") for token in setup["spellings"].split(" ")]
        self._pieces = {piece: index for index, piece in enumerate(setup["pieces"].split(" "))}
        self._cutter = models.WordPiece(self._pieces, unk_token="[UNK]")

    def _cut(self, word: Word) -> list[int]:
        text = decoders.ByteLevel().decode([self._spellings[ord(token)] for token in word.ids]).translate(_MARKS)
        text = "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
        return [piece.id for piece in self._cutter.tokenize(text)] or [self._pieces["[UNK]"]]

    def forward(self, sentences: list[list[Word]], lengths: Tensor) -> Tensor:
        ids, sizes, firsts = [], [], []
        for sentence in sentences:
            row = [self._pieces["[CLS]"]]
            for word in sentence:
                firsts.append(len(row))
                row += self._cut(word)
            ids += [*row, self._pieces["[SEP]"]]
            sizes.append(len(row) + 1)
        if max(sizes) > (limit := self.bert.config.max_position_embeddings):
            raise ModelInputError(f"a sentence has {max(sizes)} word pieces, over the reader's {limit}; split it")
        device, counts = self.norm.weight.device, torch.tensor(sizes)
        # The vectors stay as pretrained, so that words which fine-tuning never saw keep their place among the rest.
        vectors = self.bert.get_input_embeddings()(fill_rows(torch.tensor(ids), counts).to(device)).detach()
        states = self.bert(inputs_embeds=vectors, attention_mask=leading_mask(counts).to(device)).last_hidden_state
        first_pieces = fill_rows(torch.tensor(firsts), lengths).to(device)
        return self.norm(states.take_along_dim(first_pieces[..., None], dim=1))
