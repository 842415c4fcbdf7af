"""IMA-FC: iterative memory with forward chaining. It reads each sentence, matches claims, and updates truth values."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, compress, groupby
from operator import not_
from typing import Any

import torch
from torch import Tensor, nn
from transformers import initialization
from transformers.modeling_outputs import SequenceClassifierOutput

from .errors import ModelInputError
from .fc_agreement import Vocabulary
from .fc_claims import Reading
from .fc_configuration import IMAFCConfig
from .fc_evidence import Answer, Explainer, SentenceReading, Wording
from .fc_memory import Reasoner
from .fc_offsets import locate_all, with_stand_ins
from .fc_reader import GIST_WARNING, IGNORED, GistReader, PretrainedEncoder, RecurrentEncoder, Tagger, Tags
from .fc_rounding import round_generously, round_tags
from .fc_soft_memory import soft_answers, word_weights
from .fc_theory import assemble
from .fc_words import Word, WordCutter
from .theory_batch import TheoryBatch, leading_mask
from .theory_model import TheoryModel

_CHUNK_WORDS = 4096  # sentences are read in chunks of like length, so that little is padding
_SMOOTHING = 0.005  # bounds the loss of an answer that no nearby reading gives


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Claims and matches are many small tuples without cycles; scanning them took a fifth of the time."""
    restore = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    try:
        yield
    finally:
        restore()


def _chunks(lengths: Sequence[int]) -> Iterator[list[int]]:
    chunk: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        padding = len(chunk) * (lengths[row] - lengths[chunk[0]]) if chunk else 0
        if chunk and (padding > 400 or len(chunk) * lengths[row] > _CHUNK_WORDS):
            yield chunk
            chunk = []
        chunk.append(row)
    yield chunk


def _targets_by_row(batch: TheoryBatch, contexts: Tensor, questions: Tensor) -> Tensor:
    """Targets for each distinct sentence, from those for each place where it occurs."""
    targets = torch.cat([contexts.cpu()[batch.context_mask], questions.cpu()])
    rows = torch.cat([batch.contexts[batch.context_mask], batch.questions])
    known = (targets[:, 0, -1] != IGNORED).nonzero().flatten()
    source = rows.new_full((len(batch.tokens),), -1).scatter_reduce(0, rows[known], known, "amax")
    return targets[source].masked_fill(source[:, None, None] < 0, IGNORED)


class IMAFCModel(TheoryModel):
    """In `train()` mode the answers come from a soft memory, and in `eval()` mode from a rounded one."""

    config_class = IMAFCConfig
    extra_columns = ("context_forms", "question_form")
    batch_scale = 48  # it reads in chunks, so larger batches only let more sentences be read once
    own_iterations = "iterates until nothing changes"
    with_stand_ins = staticmethod(with_stand_ins)  # for a text on its way to the tokenizer

    def __init__(self, config: IMAFCConfig) -> None:
        super().__init__(config)
        irregular = config.irregular_plurals or {}, config.irregular_verbs or {}
        self.cut_words, setup = WordCutter(*irregular, marks_verbs=config.format_version > 1), config.pretrained_setup
        self.encoder = PretrainedEncoder(setup) if setup else RecurrentEncoder(config)
        self.tagger = Tagger(config, self.encoder.output_size)
        self.gist = GistReader(config, config.gist) if config.gist else None
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding):
            initialization.normal_(module.weight, std=0.3)
        else:
            super()._init_weights(module)

    def _tag(self, tokens: Tensor, reader: Any) -> Iterator[tuple[list[int], list[list[Word]], Tags]]:
        sentences = [self.cut_words(row) for row in tokens.tolist()]
        for rows in _chunks([len(sentence) for sentence in sentences]):
            chunk = [sentences[row] for row in rows]
            lengths = torch.tensor([len(sentence) for sentence in chunk])
            yield rows, chunk, reader.tagger(reader.encoder(chunk, lengths), lengths)

    @torch.no_grad()
    def _readings(self, tokens: Tensor, wanted: Sequence[int], reader: Any) -> dict[int, Reading]:
        readings: dict[int, Reading] = {}
        for places, sentences, tags in self._tag(tokens[wanted], reader) if wanted else ():
            rows = [wanted[place] for place in places]
            readings.update(zip(rows, round_tags(tags, sentences, rows, self.config.rival_readings), strict=True))
        return readings

    def _read_all(
        self, tokens: Tensor, contexts: list[list[int]], asked: Iterable[int]
    ) -> tuple[list[list[Reading]], dict[int, Reading], list[bool]]:
        """Each context's readings, the questions' by row, and whether each context was read for its gist."""
        by_gist = [self.gist is not None and self.gist.suits(tokens[rows].tolist()) for rows in contexts]
        plain = self._readings(tokens, sorted({*asked, *chain(*compress(contexts, map(not_, by_gist)))}), self)
        loose = self._readings(tokens, sorted({*chain(*compress(contexts, by_gist))}), self.gist)
        pairs = zip(contexts, by_gist, strict=True)
        return [[(loose if is_gist else plain)[row] for row in rows] for rows, is_gist in pairs], plain, by_gist

    @_collector_paused()
    def explain(
        self, tokenizer: Any, context: str, questions: str | Sequence[str], sources: Sequence[Any] | None = None
    ) -> list[Answer]:
        """Each question's answer with its evidence and warnings. The context is read and worked out once.

        If it was made from a document, `sources` has the number, text and line to cite for each of its sentences.
        """
        asked = list(questions) if isinstance(questions, Iterable) and not isinstance(questions, str) else [questions]
        explainer, is_gist = self._explainer(tokenizer, context, asked, sources)
        warnings = [GIST_WARNING, *explainer.warnings()] if is_gist else explainer.warnings()
        return [explainer.answer(row, warnings) for row in range(explainer.size, len(explainer.wording.readings))]

    def read(self, tokenizer: Any, context: str) -> list[SentenceReading]:
        """How each sentence of `context` is understood."""
        return self._explainer(tokenizer, context, [], None)[0].readings

    def _explainer(self, tokenizer: Any, context: str, questions: list[str], sources: Any) -> tuple[Explainer, bool]:
        sentences, asked = locate_all(tokenizer, context, questions)
        located = sentences + asked
        tokens = nn.utils.rnn.pad_sequence([torch.tensor(sentence.tokens) for sentence in located], batch_first=True)
        if len(tokenizer) != self.config.vocab_size:
            raise ModelInputError("the tokenizer does not fit the model; use the one that was saved with it")
        was_training, size, rows = self.training, len(sentences), list(range(len(located)))
        try:
            (stated,), by_row, (is_gist,) = self.eval()._read_all(tokens, [rows[:size]], rows[size:])
        finally:
            self.train(was_training)
        vocabulary = Vocabulary(stated)
        readings = vocabulary.readings + [vocabulary.choose(by_row[row]) for row in rows[size:]]
        return Explainer(Wording([context] * size + questions, located, readings), size, sources), is_gist

    def answer(
        self,
        batch: TheoryBatch,
        labels: Tensor | None,
        context_targets: Tensor | None = None,
        question_targets: Tensor | None = None,
    ) -> SequenceClassifierOutput:
        sizes = batch.context_mask.sum(1).tolist()
        contexts = [rows[:size] for rows, size in zip(batch.contexts.tolist(), sizes, strict=True)]
        questions = list(zip(batch.context_index.tolist(), batch.questions.tolist(), strict=True))
        if not self.training:
            return self.classify(self._rounded_logit(batch.tokens, contexts, questions), labels)

        targets = None
        if context_targets is not None and question_targets is not None:
            targets = _targets_by_row(batch, context_targets, question_targets).to(self.device)
        probability, tagging_loss = self._soft_pass(batch.tokens, contexts, questions, targets)
        output = self.classify((_SMOOTHING + (1 - 2 * _SMOOTHING) * probability).logit(), labels)
        if labels is not None:
            output.loss = output.loss + self.config.tagging_weight * tagging_loss
        return output

    @_collector_paused()
    def _rounded_logit(self, tokens: Tensor, contexts: list[list[int]], questions: list[tuple[int, int]]) -> Tensor:
        """The sign is the answer. The size follows the least sure reading in the context and the question."""
        stated, readings, _ = self._read_all(tokens, contexts, (row for _, row in questions))
        logits = [0.0] * len(questions)
        order = sorted(range(len(questions)), key=questions.__getitem__)
        for context, places in groupby(order, key=lambda place: questions[place][0]):
            vocabulary = Vocabulary(stated[context])
            reasoner = Reasoner(assemble(vocabulary.readings))
            sure = min(reading.confidence for reading in vocabulary.readings)
            for place in places:
                question = vocabulary.choose(readings[questions[place][1]])
                goals, memory = reasoner.consider(question)
                margin = min(sure, question.confidence) if goals else 0.0
                logits[place] = max(margin, 0.01) * (1 if goals and all(map(memory.holds, goals)) else -1)
        return (0.5 + (0.5 - _SMOOTHING) * torch.tensor(logits, device=self.device)).logit()

    def _soft_pass(
        self, tokens: Tensor, contexts: list[list[int]], questions: list[tuple[int, int]], targets: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """P(true) for each question, and the tagging loss for each distinct sentence."""
        readings: dict[int, Reading] = {}
        weights: list[Tensor] = []
        first_word, words = [0] * len(tokens), 0
        tagging_loss = torch.zeros((), device=self.device)
        for rows, sentences, tags in self._tag(tokens, self):
            readings.update(zip(rows, round_generously(tags, sentences, rows), strict=True))
            lengths = [len(sentence) for sentence in sentences]
            weights.append(word_weights(tags)[leading_mask(torch.tensor(lengths)).to(self.device)])
            for row, length in zip(rows, lengths, strict=True):
                first_word[row], words = words, words + length
            if targets is not None:
                tagging_loss = tagging_loss + tags.loss(targets[rows])
        theories = [assemble([readings[row] for row in rows]) for rows in contexts]
        asked = [(context, readings[row]) for context, row in questions]
        probability = soft_answers(theories, asked, torch.cat(weights), first_word, self.config.num_iterations)
        return probability, tagging_loss / len(tokens)
