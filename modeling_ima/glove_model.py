"""The word vectors and the sentence encoder that the paper's recurrent models share."""

import torch
from torch import Tensor, nn

from .shared_gru import prefix_tree, reverse_rows, tree_gru
from .theory_batch import QuestionGrid, TheoryBatch
from .theory_model import TheoryConfig, TheoryModel


class GloveConfig(TheoryConfig):
    embedding_size: int = 100
    frozen_embeddings: bool = True
    hidden_size: int = 64

    def check(self) -> None:
        super().check()
        self.check_positive("embedding_size", "hidden_size")


class FrozenEmbedding(nn.Module):
    """A buffer rather than a parameter, because loading a checkpoint forgets `requires_grad=False`."""

    weight: Tensor

    def __init__(self, count: int, size: int) -> None:
        super().__init__()
        self.register_buffer("weight", torch.randn(count, size))

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.weight)


def take(table: Tensor, index: Tensor) -> Tensor:
    """`table[index]` for an index on the host. The backward pass of `index_select` is the faster one."""
    return table.index_select(0, index.flatten().to(table.device, non_blocking=True)).unflatten(0, index.shape)


class GloveModel(TheoryModel):
    def __init__(self, config: GloveConfig) -> None:
        super().__init__(config)
        embedding = FrozenEmbedding if config.frozen_embeddings else nn.Embedding
        self.embeddings = embedding(config.vocab_size, config.embedding_size)

    def get_input_embeddings(self) -> nn.Module:
        return self.embeddings


class SentenceModel(GloveModel):
    """A model that starts from one vector for each sentence."""

    def __init__(self, config: GloveConfig) -> None:
        super().__init__(config)
        self.encoder = nn.GRUCell(config.embedding_size, config.hidden_size)

    def encode_sentences(self, batch: TheoryBatch) -> Tensor:
        """Equation 1, read backwards: [sentences, H], for the rows of `batch.tokens`."""
        weight = self.encoder.weight_hh
        tree = prefix_tree(reverse_rows(batch.tokens), batch.tokens.new_zeros(len(batch.tokens)), weight.device)
        read = tree_gru(self.encoder, tree, self.embeddings(tree.vocabulary))
        return read(weight.new_zeros(1, 1, self.config.hidden_size)).squeeze(1)

    def encode(self, batch: TheoryBatch, grid: QuestionGrid) -> tuple[Tensor, Tensor, Tensor]:
        return lay_out(self.encode_sentences(batch), batch, grid)


def lay_out(encoded: Tensor, batch: TheoryBatch, grid: QuestionGrid) -> tuple[Tensor, Tensor, Tensor]:
    """Questions [G, Q, H], sentences [G, R, H] and their mask [G, 1, R]."""
    mask = batch.context_mask[grid.contexts, None].to(encoded.device, non_blocking=True)
    return take(encoded, grid.questions), take(encoded, batch.contexts[grid.contexts]), mask
