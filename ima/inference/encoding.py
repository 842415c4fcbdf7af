"""Rows to a model's keyword arguments.

A model with `reads_theories` gets each context of the batch once, from a cache of token ids. Any other
classifier gets a text pair for each row. A model with `extra_columns` also gets what the `targets` function of
its family makes from the batch's problems, which come in the order of `context_ids`, with their
questions in the order of `question_ids`.
"""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.random import Generator

from deduction.errors import InputError
from deduction.problem import Problem
from deduction.sentences import split_sentences
from ima.data.table import QuestionTable
from ima.inference.batching import shares_by_work
from ima.inference.documents import laid_out, rewritten
from ima.inference.token_cache import TextTokenizer, TokenCache
from ima.support.errors import TextError, check_length
from modeling_ima.errors import ModelInputError
from modeling_ima.spelling import LAST_PIECES
from modeling_ima.theory_batch import MAX_SENTENCE_TOKENS, MAX_SENTENCES, PAD, SENTENCE_END, check_sizes

log = logging.getLogger(__name__)
LEAST_CHARACTERS = 20_000  # less text is tokenised whole sooner than `reads_word_by_word` answers
Inputs = dict[str, Any]
Targets = Callable[[Any, list[Problem]], Inputs]


def _check_sizes(text: str) -> None:
    """The model checks too, but only after seconds of tokenising, and cannot say in which text."""
    if len(text) > 2 * MAX_SENTENCES or max(map(len, text.split(". "))) > 2 * MAX_SENTENCE_TOKENS:
        sentences = split_sentences(text)
        try:
            check_sizes(len(sentences), max((len(sentence.split()) for sentence in sentences), default=0))
        except ModelInputError as error:
            raise TextError(f"{error} (the text starts {text[:40]!r})", text) from None


def shuffle_token_sentences(ids: np.ndarray, rng: Generator, among: int, chosen: np.ndarray) -> np.ndarray:
    """Each row with its sentences in random order. The rows are `chosen` of the `among` that share `rng`."""
    lengths = (ids != PAD).sum(1)
    ids = np.pad(ids, ((0, 0), (0, 1)))
    ids[np.arange(len(ids)), lengths] = SENTENCE_END  # the last sentence may have had no full stop
    ends = ids == SENTENCE_END
    sentence = ends.cumsum(1) - ends
    keys = np.take_along_axis(rng.random((sentence.max() + 1, among)).T[chosen], sentence, 1)
    return np.take_along_axis(ids, np.where(ids == PAD, 2, keys).argsort(1, kind="stable"), 1)


def shuffle_sentences(context: str, rng: Generator) -> str:
    sentences = split_sentences(context)
    shuffled = " ".join(sentences := [sentences[i] for i in rng.permutation(len(sentences))])
    return shuffled if split_sentences(shuffled) == sentences else "\n".join(sentences)


class Encoder:
    """Calling it gives the inputs for `rows`, a process's share of `batch`.

    With `rng`, sentences are shuffled, in a way that does not depend on how the batch was shared out.
    """

    batch_size: int  # a good one for inference
    loss_names: tuple[str, ...] = ()

    def __init__(self, table: QuestionTable) -> None:
        for kind, texts in (("context", table.contexts), ("question", table.questions)):
            for text in texts:
                if not text or text.isspace():
                    raise InputError(f"a {kind} is empty; give at least one sentence")
                check_length(text, kind)
        self.table = table
        self._losses = np.zeros((len(table), len(self.loss_names)), np.int32)

    def __call__(self, rows: np.ndarray, batch: np.ndarray | None = None, rng: Generator | None = None) -> Inputs:
        raise NotImplementedError

    def shares(self, batch: np.ndarray, count: int) -> list[np.ndarray]:
        """`batch` in `count` parts that cost the model about the same. Some may be empty."""
        return np.array_split(batch, count)

    def counts(self) -> dict[str, int]:
        """What was lost on the way to token ids, among the rows encoded so far."""
        return dict(zip(self.loss_names, self._losses.sum(0).tolist(), strict=True))

    def join(self, accelerator: Any) -> None:
        """Make `counts` cover the rows of all processes. Every process calls this."""
        if accelerator.num_processes > 1:
            everyones = accelerator.gather(torch.from_numpy(self._losses[None]).to(accelerator.device))
            self._losses = everyones.amax(0).cpu().numpy()


class TheoryEncoder(Encoder):
    batch_size = 512

    def __init__(self, table: QuestionTable, tokenizer: Any, targets: Targets | None, has_vocabulary: bool) -> None:
        """Without a vocabulary, a word that is spelled out is nothing to report."""
        super().__init__(table)
        for text in (texts := (*table.contexts, *table.questions)):
            if len(text) > 2 * MAX_SENTENCE_TOKENS:
                _check_sizes(text)
        self.tokenizer, self._targets = tokenizer, targets
        tokenise = TextTokenizer(tokenizer, tries_words=sum(map(len, texts)) >= LEAST_CHARACTERS)
        word_ends = np.unique(tokenizer.convert_tokens_to_ids(LAST_PIECES) if has_vocabulary else [])
        self._contexts = TokenCache(tokenise, table.contexts, word_ends)
        self._questions = TokenCache(tokenise, table.questions, word_ends)

    def __call__(self, rows: np.ndarray, batch: np.ndarray | None = None, rng: Generator | None = None) -> Inputs:
        contexts, context_index = np.unique(self.table.context_index[rows], return_inverse=True)
        context_ids = self._contexts.padded(contexts)
        if rng is not None:
            everyones = np.unique(self.table.context_index[rows if batch is None else batch])
            context_ids = shuffle_token_sentences(context_ids, rng, len(everyones), everyones.searchsorted(contexts))
        # Arrays, because DDP would send tensors to the GPU, and the model would wait to get them back.
        return {
            "context_ids": context_ids,
            "question_ids": self._questions.padded(self.table.question_index[rows]),
            "context_index": context_index,
            **(self._targets(self.tokenizer, self.table.problems_of(rows)) if self._targets else {}),
        }

    def shares(self, batch: np.ndarray, count: int) -> list[np.ndarray]:
        return shares_by_work(self.table, batch, count)

    def counts(self) -> dict[str, int]:
        return {"unknown_words": self._contexts.count + self._questions.count}

    def join(self, accelerator: Any) -> None:
        if accelerator.num_processes > 1 and accelerator.is_main_process:
            self._contexts.fill_all()
            self._questions.fill_all()


class PairEncoder(Encoder):
    """A context that does not fit loses its end; the question is never cut."""

    batch_size = 16
    loss_names = ("truncated_rows", "unknown_words")

    def __init__(self, table: QuestionTable, tokenizer: Any, max_length: int, device: torch.device) -> None:
        super().__init__(table)
        self._tokenizer, self._max_length, self._device = tokenizer, max_length, device
        self._tokenise = partial(tokenizer, split_special_tokens=True, verbose=False)
        room = max_length - tokenizer.num_special_tokens_to_add(pair=True)
        for question in table.questions:  # no token is shorter than a byte, so few questions need tokenising
            if len(question.encode()) + 1 < room:
                continue
            if len(self._tokenise(question, add_special_tokens=False)["input_ids"]) >= room:
                problem = f"leaves no room for its context in the model's {max_length} tokens"
                raise InputError(f"the question that starts {question[:40]!r} {problem}; shorten it")

    def __call__(self, rows: np.ndarray, batch: np.ndarray | None = None, rng: Generator | None = None) -> Inputs:
        contexts = [self.table.contexts[i] for i in self.table.context_index[rows]]
        if rng is not None:
            seed = rng.integers(2**32)
            contexts = [*map(shuffle_sentences, contexts, (np.random.default_rng([seed, row]) for row in rows))]
        questions = [self.table.questions[i] for i in self.table.question_index[rows]]
        fitting = {"truncation": "only_first", "max_length": self._max_length, "padding": True}
        encoded = self._tokenise(contexts, questions, return_tensors="pt", **fitting)
        present = encoded["attention_mask"].bool()
        for full in (present.sum(1) == self._max_length).nonzero().flatten().tolist():
            whole = self._tokenise(contexts[full], questions[full])["input_ids"]
            self._losses[rows[full], 0] = len(whole) > self._max_length
        if self._tokenizer.unk_token_id is not None:
            self._losses[rows, 1] = ((encoded["input_ids"] == self._tokenizer.unk_token_id) & present).sum(1).numpy()
        return dict(encoded.to(self._device))


def make_encoder(
    model: Any, tokenizer: Any, table: QuestionTable, targets: Targets | None = None, layout: bool = True
) -> Encoder:
    """Without `layout`, the model gets the texts as they are, as in a run that began before there was such a step."""
    if layout:
        table = table if table.is_laid_out else laid_out(table, for_targets=bool(targets))
        if stand_ins := getattr(model, "with_stand_ins", None):
            table = rewritten(table, stand_ins, stand_ins, for_targets=bool(targets))
    if getattr(model, "reads_theories", False):
        return TheoryEncoder(table, tokenizer, targets, getattr(model, "has_vocabulary", True))
    # RoBERTa counts positions from 2, so that is the safe limit for a tokenizer that states none.
    positions = getattr(model.config, "max_position_embeddings", 2**20)
    max_length = tokenizer.model_max_length if tokenizer.model_max_length <= positions else positions - 2
    return PairEncoder(table, tokenizer, max_length, model.device)


def report_losses(counts: dict[str, int], name: str) -> None:
    if unknown := counts.get("unknown_words"):
        log.warning("%s: %s words are outside the model's vocabulary", name, f"{unknown:,}")
    if fewer := counts.get("rows_with_fewer_shots"):
        log.warning("%s: in %s rows the prompt had no room for all the solved examples", name, f"{fewer:,}")
    if truncated := counts.get("truncated_rows"):
        log.warning("%s: in %s rows the context did not fit the model, and lost its end", name, f"{truncated:,}")
