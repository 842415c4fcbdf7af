"""The `search` column of IMA: each sentence's logical form, and each step of a backward search for each question."""

from functools import lru_cache
from itertools import islice
from typing import Any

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


def _form(words: _Words, rule: Rule) -> list[tuple[int, ...]]:
    return [words.of(rule.conclusion), *[_NO_LITERAL, _NO_LITERAL, *map(words.of, rule.conditions)][-2:]]


@lru_cache(maxsize=2**11)  # a run asks twice what share of a sample is searched
def _search(context: str, questions: tuple[Question, ...]) -> tuple[list[Rule], list[list[SearchStep]]]:
    """A question whose label does not follow from the rules gets no steps, as they would teach another answer."""
    try:
        theory = teachable_theory(context)
        literals = [parse_question(question.text, theory) for question in questions]
    except InputError:
        theory = []
    if not theory or not BackwardSearch.covers(theory):  # then only the answers are taught
        return [], [[] for _ in questions]
    search, searches = BackwardSearch(theory), []
    for question, (atom, positive) in zip(questions, literals, strict=True):
        steps = list(islice(search.steps(atom), MAX_STEPS))
        agrees = ((steps[-1].outcome == "holds") == positive) == question.label
        searches.append(steps if agrees or is_decided_by_logic(Problem("", context, [question])) else [])
    return theory, searches


def questions_searched(problem: Problem) -> int:
    _, searches = _search(problem.context, tuple(problem.questions))
    return sum(map(bool, searches))


def _follows_rules(theory: list[Rule], step: SearchStep) -> bool:
    return any(theory[index].conditions for index in step.sentences)


def _goals(words: _Words, theory: list[Rule], step: SearchStep) -> list[tuple[int, ...]]:
    goals = [words.of(*goal) if len(goal) == 1 else _NO_LITERAL for goal in (step.goal, step.waiting)]
    replaced = words.of(theory[step.sentences[0]].conclusion)[2] if _follows_rules(theory, step) else 0
    return [*goals, (0, 0, replaced, 0)]


@lru_cache(maxsize=2**16)
def _word_id(tokenizer: Any, phrase: str) -> int:
    """A phrase's last word stands for it: "the bald eagle" is "eagle"."""
    return word_ids(tokenizer, [phrase])[0]


@lru_cache(maxsize=2**18)
def _unpadded(tokenizer: Any, context: str, questions: tuple[Question, ...]) -> dict[str, np.ndarray]:
    """One problem's `SearchTargets`, in which the steps of all its questions stand in one row, and their `counts`."""
    theory, searches = _search(context, questions)
    words, forms = _Words(), np.zeros((len(theory) or len(sentence_spans(context)), 3, 4), np.int32)
    forms[: len(theory)] = np.reshape([_form(words, rule) for rule in theory], (-1, 3, 4))
    steps = [step for search in searches for step in search]
    reads = np.zeros((len(steps), 1 + len(forms)), bool)
    for row, step in zip(reads, steps, strict=True):
        row[[1 + sentence for sentence in step.sentences] or 0] = True
    is_taught = [len(goal) <= 1 and step.outcome != "fails" for step in steps for goal in (step.goal, step.waiting)]
    return {
        "forms": forms,
        "reads": reads,
        "evenly": np.array([_follows_rules(theory, step) for step in steps], bool),
        "goals": np.array([_goals(words, theory, step) for step in steps], np.int32).reshape(-1, 3, 4),
        "is_taught": np.array(is_taught, bool).reshape(-1, 2),
        "lengths": np.array([len(search) if search and search[-1].outcome else _ENDLESS for search in searches]),
        "holds": np.array([bool(search) and search[-1].outcome == "holds" for search in searches]),
        "counts": np.array([len(search) for search in searches]),
        "words": np.array([PAD, *(_word_id(tokenizer, phrase) for phrase in words)], np.int64),
    }


def _stacked(arrays: list[np.ndarray]) -> np.ndarray:
    stack = np.zeros((len(arrays), *np.max([array.shape for array in arrays], 0)), arrays[0].dtype)
    for padded, array in zip(stack, arrays, strict=True):
        padded[tuple(map(slice, array.shape))] = array
    return stack


def search_targets(tokenizer: Any, problems: list[Problem]) -> dict[str, SearchTargets]:
    parts = [_unpadded(tokenizer, problem.context, tuple(problem.questions)) for problem in problems]
    columns = {name: _stacked([part[name] for part in parts]) for name in parts[0]}
    first_words = np.arange(len(parts), dtype=np.int32) * columns["words"].shape[1]
    for name in ("forms", "goals"):
        places = columns[name][..., :3]
        places += (places > 0) * first_words[:, None, None, None]
    counts = columns.pop("counts")
    is_question = np.arange(counts.shape[1]) < np.array([[len(problem.questions)] for problem in problems])
    was_step = np.arange(columns["evenly"].shape[1]) < counts.sum(1, keepdims=True)
    is_step = np.arange(MAX_STEPS) < counts[is_question][:, None]
    for name in ("reads", "evenly", "goals", "is_taught"):
        steps = columns[name][was_step]
        columns[name] = np.zeros((*is_step.shape, *steps.shape[1:]), steps.dtype)
        columns[name][is_step] = steps
    columns.update({name: columns[name][is_question] for name in ("lengths", "holds")})
    return {"search": SearchTargets(**{name: torch.from_numpy(column) for name, column in columns.items()})}
