"""Other words in place of a batch's names, attributes and verbs, so that a model learns to match words by identity."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
import torch

from deduction.errors import InputError
from deduction.parsing import parse_question, parse_theory
from deduction.problem import Problem
from deduction.prover import Prover
from deduction.theory import Rule
from deduction.tiny_theories import plain_wording
from ima.families.vocabulary import FUNCTION_WORDS, word_ids, words_in
from modeling_ima.spelling import HASH_BITS, INFLECTED, SPELLED, key_of, stem_of
from modeling_ima.theory_batch import SPECIAL_TOKENS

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


class Substitution:
    """Each stem is replaced by another of the vocabulary, which with GloVe is large, or by an invented one.

    A theory keeps its words unless the prover confirms its labels, since they may rest on what a word means.
    """

    def __init__(self, encoder: Any, model: Any, share: float) -> None:
        self._table, self._read_words, self._share = encoder.table, model.read_words, share
        self._is_decided: dict[int, bool] = {}
        met = words_in(chain(encoder.table.contexts, encoder.table.questions))
        words = sorted(word for word in met - FUNCTION_WORDS if word.isalpha())
        self._originals = _by_stem(zip(words, word_ids(encoder.tokenizer, words), strict=True) if words else ())
        self._order = self._originals.argsort(None)

        taken = {*map(stem_of, met | FUNCTION_WORDS)}
        ids = range(len(SPECIAL_TOKENS), model.config.first_piece)
        known = zip(encoder.tokenizer.convert_ids_to_tokens(ids), ids, strict=True)
        self._others = _by_stem((word, index) for word, index in known if word.isalpha() and stem_of(word) not in taken)

    def __call__(self, inputs: dict[str, Any], rows: np.ndarray, rng: np.random.Generator) -> dict[str, Any]:
        """`inputs` are the encoder's, for `rows`."""
        if not len(self._originals) or rng.spawn(1)[0].random() >= self._share:
            return inputs
        originals, substitutes = (words.ravel()[self._order] for words in (self._originals, self._draw(rng)))
        is_free = np.array([self._may_change(context) for context in np.unique(self._table.context_index[rows])])

        def replaced(words: torch.Tensor, is_free: np.ndarray) -> np.ndarray:
            places = originals.searchsorted(ids := words.numpy()).clip(max=len(originals) - 1)
            return np.where((originals[places] == ids) & is_free[:, None], substitutes[places], ids)

        contexts, questions = (
            self._read_words(torch.from_numpy(inputs[ids])) for ids in ("context_ids", "question_ids")
        )
        inputs = {
            **inputs,
            "context_ids": replaced(contexts, is_free),
            "question_ids": replaced(questions, is_free[inputs["context_index"]]),
        }
        if search := inputs.get("search"):
            inputs["search"] = search._replace(words=torch.from_numpy(replaced(search.words, is_free)))
        return inputs

    def _may_change(self, context: int) -> bool:
        if context not in self._is_decided:
            rows = np.arange(*self._table.context_index.searchsorted(np.int32([context, context + 1])))
            self._is_decided[context] = is_decided_by_logic(*self._table.problems_of(rows))
        return self._is_decided[context]

    def _draw(self, rng: np.random.Generator) -> np.ndarray:
        count = len(self._originals)
        stems, spellings = rng.integers(2**HASH_BITS, size=(count, 1)), rng.integers(2**HASH_BITS, size=(count, 2))
        words = SPELLED | np.array([0, INFLECTED]) | stems << HASH_BITS | spellings
        known = rng.permutation(count)[: min(len(self._others), round(_FROM_VOCABULARY * count))]
        words[known] = self._others[rng.choice(len(self._others), len(known), replace=False)]
        return np.where(rng.random((count, 1)) < _FORMS_SWAPPED, words[:, ::-1], words)
