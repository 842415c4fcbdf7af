"""What the paper's recurrent models share: the word vectors, the sentence encoder and the outputs."""

from copy import copy
from functools import partial
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import SequenceClassifierOutput

from .equations import Trace
from .errors import ModelInputError
from .fused_gru import encode
from .given_vectors import number_words
from .question_grid import Grid, Steps, question_grids
from .spelling import INFLECTED, PIECES, SPELLED, join_pieces, key_of, spelled_vectors
from .theory_batch import SPECIAL_TOKENS, Embedder, TheoryBatch, reverse_rows, take
from .theory_model import TheoryConfig, TheoryModel


class GloveConfig(TheoryConfig):
    """first_piece: the id of the first of the tokens that spell other words. By default they are the last tokens.
    spelling_size: how many numbers of such a word's vector come from its spelling; the rest are 0. By default all.
    """

    newest_format: ClassVar[int] = 2

    format_version: int = 2
    vocab_size: int = len(SPECIAL_TOKENS) + len(PIECES)
    first_piece: int | None = None
    embedding_size: int = 100
    spelling_size: int | None = None
    frozen_embeddings: bool = True
    hidden_size: int = 64

    def __post_init__(self, **kwargs: Any) -> None:
        has_pieces = self.format_version != 1 and self.vocab_size >= len(SPECIAL_TOKENS) + len(PIECES)
        self.first_piece = self.first_piece or self.vocab_size - (len(PIECES) if has_pieces else 0)
        super().__post_init__(**kwargs)

    def check(self) -> None:
        super().check()
        self.check_positive("embedding_size", "hidden_size", "first_piece")
        if self.spelling_size is not None:
            self.check_positive("spelling_size")
            self.require("spelling_size", self.spelling_size > 1, "more, as 1 only says whether a word is inflected")


class SentenceConfig(GloveConfig):
    num_iterations: int = 4

    def check(self) -> None:
        super().check()
        self.check_positive("num_iterations")

    def iterations(self, asked: Any) -> int:
        """How many iterations one call runs, if it asks for `asked`."""
        if asked is None:
            return self.num_iterations
        changed = copy(self)
        changed.num_iterations = asked.item() if hasattr(asked, "item") else asked  # NumPy's or PyTorch's integer
        changed.check()
        return changed.num_iterations


class FrozenEmbedding(nn.Module):
    """A buffer rather than a parameter, because loading a checkpoint forgets `requires_grad=False`."""

    def __init__(self, count: int, size: int) -> None:
        super().__init__()
        self.weight = nn.Buffer(torch.randn(count, size))

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.weight)


class GloveModel(TheoryModel):
    _input_embed_layer = "embeddings"  # for `get_input_embeddings` and `set_input_embeddings`

    def __init__(self, config: GloveConfig) -> None:
        super().__init__(config)
        embedding = FrozenEmbedding if config.frozen_embeddings else nn.Embedding
        self.embeddings = embedding(config.vocab_size, config.embedding_size)

    @classmethod
    def from_pretrained(cls, *args: Any, output_loading_info: bool = False, **options: Any) -> Any:
        model, info = super().from_pretrained(*args, output_loading_info=True, **options)
        if model.config.format_version == 1:  # its tokenizer gains the pieces as it loads, and they need rows
            rows = max(model.config.vocab_size, model.config.first_piece + len(PIECES))
            with torch.random.fork_rng([]):
                torch.default_generator.manual_seed(0)
                model.resize_token_embeddings(rows, mean_resizing=False)
            model.config.format_version = 2
        return (model, info) if output_loading_info else model

    def resize_token_embeddings(
        self, new_num_tokens: int | None = None, pad_to_multiple_of: int | None = None, mean_resizing: bool = True
    ) -> Any:
        """New words get random vectors: like the old ones, or else standard normal.

        Transformers would put them all at the mean, where frozen ones could never be told apart.
        """
        if pad_to_multiple_of is not None:
            raise ModelInputError("this model keeps one vector for each token; leave out pad_to_multiple_of")
        if new_num_tokens is None:
            return self.embeddings
        if new_num_tokens < len(SPECIAL_TOKENS):
            raise ModelInputError(f"{new_num_tokens} tokens leave no room for the special ones; use len(tokenizer)")
        old = self.embeddings.weight.detach()
        new = torch.randn(max(0, new_num_tokens - len(old)), old.shape[1]).to(old)
        if mean_resizing and self.config.spelling_size:
            new = self.spelled_vectors(SPELLED | torch.randint(INFLECTED, (len(new),)).to(old.device))
        elif mean_resizing:
            new = new * old.std(0) + old.mean(0)
        weight = torch.cat([old[:new_num_tokens], new])
        if isinstance(self.embeddings, nn.Embedding):
            self.embeddings.num_embeddings = new_num_tokens
            weight = nn.Parameter(weight, self.embeddings.weight.requires_grad)
        self.embeddings.weight, self.config.vocab_size = weight, new_num_tokens
        return self.embeddings

    def add_words(self, tokenizer: Any, words: list[str]) -> None:
        """Give each word a token and a row. The row starts as the vector of its spelling, so no answer changes."""
        known = len(tokenizer)
        tokenizer.add_tokens(words)
        keys = [key_of(word) for word in tokenizer.convert_ids_to_tokens(range(known, len(tokenizer)))]
        rows = self.resize_token_embeddings(len(tokenizer)).weight.data
        rows[known:] = self.spelled_vectors(torch.tensor(keys, dtype=torch.long, device=rows.device))

    def read_vectors(self, vectors: Tensor, ids: Tensor | None, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        return number_words(self, vectors, ids, mask)

    def read_words(self, ids: Tensor) -> Tensor:
        words = join_pieces(ids, self.config.first_piece)
        super().read_words(words * (words < SPELLED))
        return words

    def spelled_vectors(self, keys: Tensor) -> Tensor:
        whole = self.config.embedding_size
        vectors = spelled_vectors(keys, min(whole, self.config.spelling_size or whole))
        return nn.functional.pad(vectors, (0, whole - vectors.shape[-1])).to(self.embeddings.weight.dtype)

    def word_vectors(self, words: Tensor) -> Tensor:
        """Of token ids and keys alike."""
        is_known = words < SPELLED
        return self.embeddings(words * is_known).where(is_known[..., None], self.spelled_vectors(words))

    def embedder(self, batch: TheoryBatch) -> Embedder:
        if batch.vectors is not None:
            return partial(nn.functional.embedding, weight=batch.vectors)
        return self.word_vectors if batch.tokens.max() >= SPELLED else self.embeddings


class SentenceModel(GloveModel):
    """A model that starts from one vector for each sentence. Subclasses write `iterate`."""

    works_in_parts = True

    def __init__(self, config: SentenceConfig) -> None:
        super().__init__(config)
        self.encoder = nn.GRUCell(config.embedding_size, config.hidden_size)

    def iterate(self, encoded: Tensor, batch: TheoryBatch, grid: Grid, iterations: int) -> Steps:
        raise NotImplementedError

    def attention(self, scores: Tensor) -> Tensor:
        return scores.softmax(-1)

    def encode_sentences(self, batch: TheoryBatch) -> Tensor:
        """Equation 1, read backwards: [sentences, H], for the rows of `batch.tokens`."""
        return encode(self.encoder, self.embedder(batch), reverse_rows(batch.tokens))

    def trace_from(self, encoded: Tensor, batch: TheoryBatch, iterations: int, whole: bool) -> Trace:
        """The forward pass. Unless it is wanted `whole`, the logit will do."""
        grids, places = question_grids(batch, self.works_in_parts and encoded.is_cpu)
        by_grid = []
        for grid in grids:
            logit, states, scores = self.iterate(encoded, batch, grid, iterations)
            fields = [logit.squeeze(-1)]
            if whole:
                missing = (0, batch.contexts.shape[1] - grid.sentences.shape[1])
                fields += [torch.stack(states, 2), nn.functional.pad(torch.stack(scores, 2), missing, value=-torch.inf)]
            by_grid.append([field.flatten(0, 1) for field in fields])
        return Trace(*(take(torch.cat(field), places) for field in zip(*by_grid, strict=True)))

    def answer(
        self,
        batch: TheoryBatch,
        labels: Tensor | None,
        output_attentions: bool = False,
        output_hidden_states: bool = False,
        num_iterations: int | None = None,
    ) -> SequenceClassifierOutput:
        iterations, whole = self.config.iterations(num_iterations), output_attentions or output_hidden_states
        trace = self.trace_from(self.encode_sentences(batch), batch, iterations, whole)
        return self.output(trace, labels, output_attentions, output_hidden_states)

    def output(self, trace: Trace, labels: Tensor | None, attentions: bool, states: bool) -> SequenceClassifierOutput:
        weights = self.attention(trace.scores).unbind(1) if attentions else None
        hidden_states = trace.states.unbind(1) if states else None
        return self.classify(trace.logit, labels, attentions=weights, hidden_states=hidden_states)
