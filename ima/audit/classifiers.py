"""Two classifiers that cannot reason. Whatever they score above chance is a shortcut in the data."""

import hashlib
import re
from functools import partial
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from deduction.problem import UNKNOWN, Problem
from deduction.sentences import split_sentences
from ima.data.cache import kept

CLASSIFIERS = ("question_only", "surface_counts")
_FOLDS = 5
_WORTH_KEEPING = 2_000  # questions

_WORD = re.compile(r"\w+(?:['’]t)?")
_NEGATIONS = frozenset(("not", "no", "never", "cannot"))
_RULE_WORDS = frozenset(("if", "then", "when", "whenever", "all", "every", "people", "things", "animals"))
_FUNCTION_WORDS = frozenset(("the", "a", "an", "is", "are", "does", "do", "not"))


def classifier_answers(scored: list[Problem], groups: list[int], training: list[Problem]) -> dict[str, list[int]]:
    """Each classifier's answers to the questions of `scored`, from a fit that never saw their group.

    The fit is on `training` if there is any, else on the other folds of `scored`, which has one group a problem.
    """
    fit = partial(_fitted_answers, scored, groups, training)
    if sum(len(problem.questions) for problem in (*scored, *training)) < _WORTH_KEEPING:
        return dict(zip(CLASSIFIERS, fit(), strict=True))
    inputs = scored, groups, training, Path(__file__).read_bytes(), version("scikit-learn")
    key = hashlib.sha256(ascii(inputs).encode()).hexdigest()
    return dict(zip(CLASSIFIERS, kept(f"classifiers-{key[:2]}", key, fit), strict=True))  # so at most 256 files


def _fitted_answers(scored: list[Problem], groups: list[int], training: list[Problem]) -> list[list[int]]:
    from sklearn import ensemble, feature_extraction, linear_model, model_selection, multiclass

    questions = [question for problem in (*scored, *training) for question in problem.questions]
    labels = np.array([question.label for question in questions], dtype=np.int8)
    words = [_words(question.text) for question in questions]
    negated = np.array([any(map(_is_negation, question)) for question in words])
    grams = feature_extraction.FeatureHasher(2**17, input_type="string").transform(map(_grams, words, negated))
    counts = np.array([row for problem in (*scored, *training) for row in _surface_counts(problem)], dtype=np.float32)
    linear = linear_model.LogisticRegression(solver="liblinear", random_state=0)
    linear = multiclass.OneVsRestClassifier(linear) if UNKNOWN in labels else linear
    trees = ensemble.HistGradientBoostingClassifier(max_iter=60, early_stopping=False, random_state=0)

    row_groups = np.repeat(groups, [len(problem.questions) for problem in scored])
    one_fold = [(np.arange(len(row_groups), len(labels)), np.arange(len(row_groups)))]
    by_question, by_counts = answers = np.zeros((2, len(row_groups)), dtype=np.int8)
    for fit, held_out in (
        one_fold if training else model_selection.GroupKFold(_FOLDS).split(row_groups, groups=row_groups)
    ):
        by_question[held_out] = _predict(linear, grams[fit], labels[fit], grams[held_out])
        # Counts tell whether the atom holds, and "not" flips that. Trees are poor at finding such a flip alone,
        # and as poor at undoing it, so both targets are tried and the one that fits better is kept.
        flips = negated, np.zeros_like(negated)
        tries = [_flipped(_predict(trees, counts[fit], _flipped(labels, flip)[fit], counts), flip) for flip in flips]
        by_counts[held_out] = tries[np.argmax([(each == labels)[fit].mean() for each in tries])][held_out]
    return answers.tolist()


def _flipped(labels: np.ndarray, flip: np.ndarray) -> np.ndarray:
    return labels ^ (flip & (labels != UNKNOWN))


def _predict(model: Any, features: np.ndarray, targets: np.ndarray, asked: np.ndarray) -> np.ndarray:
    is_constant = (targets == targets[0]).all()
    return np.full(asked.shape[0], targets[0]) if is_constant else model.fit(features, targets).predict(asked)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _is_negation(word: str) -> bool:
    return word in _NEGATIONS or word.endswith(("n't", "n’t"))


def _grams(words: list[str], negated: bool) -> list[str]:
    """Words and word pairs, alone and crossed with the polarity, which a linear model cannot combine by itself."""
    grams = words + [f"{first} {second}" for first, second in pairwise(words)]
    return grams + [f"{negated}:{gram}" for gram in grams]


def _stem(word: str) -> str:
    return word.removesuffix("s").removesuffix("e")  # "chases" and "chase" are one word


def _surface_counts(problem: Problem) -> list[list[float]]:
    sentences = [_words(sentence) for sentence in split_sentences(problem.context)]
    is_rule = [not _RULE_WORDS.isdisjoint(sentence) for sentence in sentences]
    # For each word: its mentions in facts, in rules, at a sentence's end, after "then" and after a negation.
    mentions: dict[str, list[int]] = {}
    places: dict[str, list[int]] = {}
    negations = 0
    for place, sentence in enumerate(sentences):
        then = sentence.index("then") if "then" in sentence else len(sentence)
        after_negation = False
        for position, word in enumerate(sentence):
            stem = _stem(word)
            tally = mentions.setdefault(stem, [0] * 5)
            tally[is_rule[place]] += 1
            tally[2] += position == len(sentence) - 1
            tally[3] += position > then
            tally[4] += after_negation
            places.setdefault(stem, []).append(place)
            after_negation = _is_negation(word)
            negations += after_negation
    size = max(len(sentences), 1)
    whole = [len(sentences), sum(is_rule), sum(map(len, sentences)), len(mentions), negations]

    rows = []
    for question in problem.questions:
        words = _words(question.text)
        content = [_stem(word) for word in words if word not in _FUNCTION_WORDS] or [""]
        row: list[float] = [*whole, any(map(_is_negation, words)), len(content)]
        for word in (content[0], content[len(content) // 2], content[-1]):
            found = places.get(word, [-1])
            row += [*mentions.get(word, [0] * 5), found[0], found[0] / size, found[-1] / size, size - found[-1]]
        together = set.intersection(*(set(places.get(word, ())) for word in content))
        in_rules = sum(is_rule[place] for place in together)
        row += [len(together) - in_rules, in_rules, min(together, default=-1) / size]
        row.append(sum(len(places.get(word, ())) for word in content))
        rows.append(row)
    return rows
