"""The `search` column of IMA: each sentence's logical form, and each step of a backward search for each question."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import torch

from deduction.backward_search import BackwardSearch, SearchStep
from deduction.errors import InputError
from deduction.parsing import parse_question
from deduction.problem import Problem, Question
from deduction.sentences import sentence_spans
from deduction.theory import VARIABLE, Literal, Rule
from ima.families.substitution import is_decided_by_logic, teachable_theory
from ima.families.vocabulary import word_ids
from modeling_ima.search_loss import SearchTargets
from modeling_ima.theory_batch import PAD

MAX_STEPS = 16
_NO_LITERAL = (0, 0, 0, 0)
_ENDLESS = 2**30


class _Searches(NamedTuple):
    """One problem's `SearchTargets` without padding: the steps of all its questions stand in one row."""

    step_counts: np.ndarray
    words: list[int]
    forms: np.ndarray
    reads: np.ndarray
    evenly: np.ndarray
    goals: np.ndarray
    is_taught: np.ndarray
    lengths: np.ndarray
    holds: np.ndarray


class _Words(dict[str, int]):
    """Numbers the words of one problem as they come, from 1."""

    def __missing__(self, word: str) -> int:
        self[word] = len(self) + 1
        return self[word]

    def of(self, literal: Literal) -> tuple[int, ...]:
        subject, verb, object_ = literal.atom
        parts = subject, verb.removeprefix("can ").partition(" ")[0], object_  # "lives in" is "lives"
        places = (0 if part in (VARIABLE, "") else self[part] for part in parts)
        return *places, 1 if literal.positive else -1


@lru_cache(maxsize=2**16)
def _word_id(tokenizer: Any, phrase: str) -> int:
    """A phrase's last word stands for it: "the bald eagle" is "eagle"."""
    return word_ids(tokenizer, [phrase])[0]


def _form(words: _Words, rule: Rule) -> list[tuple[int, ...]]:
    return [words.of(rule.conclusion), *[_NO_LITERAL, _NO_LITERAL, *map(words.of, rule.conditions)][-2:]]


def _search(context: str, questions: tuple[Question, ...]) -> tuple[list[Rule], list[list[SearchStep]]] | None:
    """A question whose label does not follow from the rules gets no steps, as they would teach another answer."""
    try:
        theory = teachable_theory(context)
        literals = [parse_question(question.text, theory) for question in questions]
    except InputError:
        return None
    if not BackwardSearch.covers(theory):
        return None
    search, searches = BackwardSearch(theory), []
    for question, (atom, positive) in zip(questions, literals, strict=True):
        steps = list(islice(search.steps(atom), MAX_STEPS))
        agrees = ((steps[-1].outcome == "holds") == positive) == question.label
        searches.append(steps if agrees or is_decided_by_logic(Problem("", context, [question])) else [])
    return theory, searches


def questions_searched(problem: Problem) -> int:
    _, searches = _search(problem.context, tuple(problem.questions)) or ([], [])
    return sum(map(bool, searches))


def _follows_rules(theory: list[Rule], step: SearchStep) -> bool:
    return any(theory[index].conditions for index in step.sentences)


def _goals(words: _Words, theory: list[Rule], step: SearchStep) -> list[tuple[int, ...]]:
    goals = [words.of(*goal) if len(goal) == 1 else _NO_LITERAL for goal in (step.goal, step.waiting)]
    replaced = words.of(theory[step.sentences[0]].conclusion)[2] if _follows_rules(theory, step) else 0
    return [*goals, (0, 0, replaced, 0)]


@lru_cache(maxsize=2**18)
def _searches(tokenizer: Any, context: str, questions: tuple[Question, ...]) -> _Searches:
    """English that is not parsed, and rules that the search does not cover, teach only the answer."""
    theory, searches = _search(context, questions) or ([], [[] for _ in questions])
    words, forms = _Words(), np.zeros((len(theory) or len(sentence_spans(context)), 3, 4), np.int32)
    forms[: len(theory)] = np.reshape([_form(words, rule) for rule in theory], (-1, 3, 4))
    steps = [step for search in searches for step in search]
    reads = np.zeros((len(steps), 1 + len(forms)), bool)
    for row, step in zip(reads, steps, strict=True):
        row[[1 + sentence for sentence in step.sentences] or 0] = True
    is_taught = [len(goal) <= 1 and step.outcome != "fails" for step in steps for goal in (step.goal, step.waiting)]
    outcomes = [search[-1].outcome if search else None for search in searches]
    counts = np.array([len(search) for search in searches])
    goals = np.array([_goals(words, theory, step) for step in steps], np.int32).reshape(-1, 3, 4)
    return _Searches(
        counts,
        [_word_id(tokenizer, phrase) for phrase in words],
        forms,
        reads,
        np.array([_follows_rules(theory, step) for step in steps], bool),
        goals,
        np.array(is_taught, bool).reshape(-1, 2),
        np.where([outcome is None for outcome in outcomes], _ENDLESS, counts),
        np.array([outcome == "holds" for outcome in outcomes]),
    )


def search_targets(tokenizer: Any, problems: list[Problem]) -> dict[str, SearchTargets]:
    parts = (_searches(tokenizer, p.context, tuple(p.questions)) for p in problems)
    counts, words, forms, reads, evenly, goals, is_taught, lengths, holds = zip(*parts, strict=True)
    longest, is_step = max(map(len, forms)), np.arange(MAX_STEPS) < np.concatenate(counts)[:, None]

    def by_question(steps: Sequence[np.ndarray]) -> np.ndarray:
        padded = np.zeros((*is_step.shape, *steps[0].shape[1:]), steps[0].dtype)
        padded[is_step] = np.concatenate(steps)
        return padded

    width = 1 + max(map(len, words))

    def among_all_words(literals: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [own + (own > 0) * np.array([row * width] * 3 + [0], np.int32) for row, own in enumerate(literals)]

    columns = (
        np.array([[PAD, *own, *[PAD] * (width - 1 - len(own))] for own in words], np.int64),
        np.stack([np.pad(own, ((0, longest - len(own)), (0, 0), (0, 0))) for own in among_all_words(forms)]),
        by_question([np.pad(own, ((0, 0), (0, 1 + longest - own.shape[1]))) for own in reads]),
        by_question(evenly),
        by_question(among_all_words(goals)),
        by_question(is_taught),
        np.concatenate(lengths),
        np.concatenate(holds),
    )
    return {"search": SearchTargets(*map(torch.from_numpy, columns))}
