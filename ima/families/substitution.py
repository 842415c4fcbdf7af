"""Other words in place of a batch's names, attributes and verbs, so that a model learns to match words by identity."""

import logging
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
import torch

from deduction.errors import InputError
from deduction.generation.tiny_theories import plain_wording
from deduction.parsing import parse_question, parse_theory
from deduction.problem import Problem
from deduction.prover import Prover
from deduction.theory import Rule
from ima.data.table import QuestionTable
from ima.families.vocabulary import FUNCTION_WORDS, word_ids, words_in
from modeling_ima.spelling import HASH_BITS, INFLECTED, SPELLED, key_of, stem_of
from modeling_ima.theory_batch import SPECIAL_TOKENS

log = logging.getLogger(__name__)

_SAMPLE, _CHECKS_OF_A_WORD = 1_000, 5
_FROM_VOCABULARY = 0.5
_FORMS_SWAPPED = 0.05  # so that a name may look like a plural, as James does


def teachable_theory(context: str) -> list[Rule]:
    try:
        return parse_theory(context)
    except InputError:
        return parse_theory(plain_wording(context))


def is_decided_by_logic(problem: Problem) -> bool:
    """Whether the labels are the prover's answers, and so stay right whatever the words are."""
    try:
        prover = Prover(teachable_theory(problem.context))
        return all(prover.verdict(parse_question(q.text, prover.theory)).answer == q.label for q in problem.questions)
    except InputError:
        return False


def _by_stem(words: Iterable[tuple[str, int]]) -> np.ndarray:
    """[stems, 2]: the ids of each stem's plain and inflected form. One that is not given is spelled."""
    forms: dict[str, list[int]] = {}
    for word, index in words:
        stem = stem_of(word)
        forms.setdefault(stem, [key_of(stem), key_of(stem) ^ INFLECTED ^ 1])[stem != word] = index
    return np.array(list(forms.values()), np.int64).reshape(-1, 2)


def _meaningful_words(table: QuestionTable) -> set[str]:
    """Those of the theories whose labels the prover does not confirm, as such a label may rest on what they mean.

    Of much data it checks an even sample, and the first theories in which each word comes.
    """
    starts = table.context_index.searchsorted(np.arange(len(table.contexts) + 1)).tolist()
    stride, checks, texts = max(1, len(table.contexts) // _SAMPLE), Counter[str](), []
    familiar: set[str] = set()
    for index, context in enumerate(table.contexts):
        if (new := set(context.split()) - familiar) or index % stride == 0:
            checks.update(new)
            familiar.update(word for word in new if checks[word] >= _CHECKS_OF_A_WORD)
            [problem] = table.problems_of(np.arange(starts[index], starts[index + 1]))
            texts += [] if is_decided_by_logic(problem) else [context, *(q.text for q in problem.questions)]
    return words_in(texts)


class Substitution:
    """Each stem is replaced by another of the vocabulary, which with GloVe is large, or by an invented one."""

    def __init__(self, encoder: Any, model: Any, share: float) -> None:
        self._read_words, self._share = model.read_words, share
        met = words_in(chain(encoder.table.contexts, encoder.table.questions))
        content = sorted(word for word in met - FUNCTION_WORDS if word.isalpha())
        kept = {*map(stem_of, _meaningful_words(encoder.table))}
        words = [word for word in content if stem_of(word) not in kept]
        if len(words) < len(content):
            counts = f"{len(content) - len(words):,} of {len(content):,}"
            log.info("%s words are not substituted, since the prover cannot confirm labels that rest on them.", counts)
        self._originals = _by_stem(zip(words, word_ids(encoder.tokenizer, words), strict=True) if words else ())
        self._order = self._originals.argsort(None)

        taken = {*map(stem_of, met | FUNCTION_WORDS)}
        ids = range(len(SPECIAL_TOKENS), model.config.first_piece)
        known = zip(encoder.tokenizer.convert_ids_to_tokens(ids), ids, strict=True)
        self._others = _by_stem((word, index) for word, index in known if word.isalpha() and stem_of(word) not in taken)

    def __call__(self, inputs: dict[str, Any], rng: np.random.Generator) -> dict[str, Any]:
        if not len(self._originals) or rng.spawn(1)[0].random() >= self._share:
            return inputs
        originals, substitutes = (words.ravel()[self._order] for words in (self._originals, self._draw(rng)))

        def replaced(words: torch.Tensor) -> np.ndarray:
            places = originals.searchsorted(ids := words.numpy()).clip(max=len(originals) - 1)
            return np.where(originals[places] == ids, substitutes[places], ids)

        inputs = dict(inputs)
        for name in ("context_ids", "question_ids"):
            inputs[name] = replaced(self._read_words(torch.from_numpy(inputs[name])))
        if search := inputs.get("search"):
            inputs["search"] = search._replace(words=torch.from_numpy(replaced(search.words)))
        return inputs

    def _draw(self, rng: np.random.Generator) -> np.ndarray:
        count = len(self._originals)
        stems, spellings = rng.integers(2**HASH_BITS, size=(count, 1)), rng.integers(2**HASH_BITS, size=(count, 2))
        words = SPELLED | np.array([0, INFLECTED]) | stems << HASH_BITS | spellings
        known = rng.permutation(count)[: min(len(self._others), round(_FROM_VOCABULARY * count))]
        words[known] = self._others[rng.choice(len(self._others), len(known), replace=False)]
        return np.where(rng.random((count, 1)) < _FORMS_SWAPPED, words[:, ::-1], words)
