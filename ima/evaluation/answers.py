"""What is put to a model and what comes back, and the exact answers and proofs that stand beside it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from deduction.errors import InputError
from deduction.logic import Logic
from deduction.logic.reasoners import reasoner_for
from deduction.parsing import parse_asked, parse_context
from deduction.problem import UNKNOWN, Problem
from deduction.prover import Prover
from ima.answering.rule_book import RuleBook
from ima.audit.baselines import NO_ANSWER
from ima.data import Data
from ima.data.table import QuestionTable
from ima.inference.labels import chosen, of_true
from ima.prompting.chatting import Reply
from rulebook.exact import Exact, exact_readings

_LABEL_OF_STATUS = {"proved": 1, "denied": 0, "unknown": UNKNOWN}
_LABEL_OF_ANSWER = {True: 1, False: 0, None: NO_ANSWER}


class Task(NamedTuple):
    data: Data
    table: QuestionTable  # laid out
    logic: Logic
    labels: int  # how many the dataset has
    shots: Sequence[Any] = ()
    perturbation: str | None = None


class Answers(NamedTuple):
    labels: np.ndarray  # NO_ANSWER, which counts as wrong, where the model gave none
    probabilities: np.ndarray | None  # of true; None from a model that has none
    counts: dict[str, Any]  # these join the result
    is_three_way: bool = False
    replies: Sequence[Reply] = ()  # of a chat model

    @classmethod
    def from_probabilities(cls, probabilities: np.ndarray, counts: dict[str, Any], dataset: str) -> "Answers":
        if np.isnan(probabilities).any():
            raise InputError(f"the model answers NaN on {dataset}; use bf16 in place of fp16, or restore or retrain it")
        return cls(chosen(probabilities), of_true(probabilities), counts, probabilities.ndim > 1)

    @classmethod
    def from_labels(cls, labels: Sequence[int], probabilities: np.ndarray | None = None) -> "Answers":
        counts = {"no_answer": list(labels).count(NO_ANSWER)}
        return cls(np.array(labels, np.int8), probabilities, counts, UNKNOWN in labels)


def exact_labels(context: str, questions: Sequence[str], logic: Logic) -> list[int]:
    """The prover's. NO_ANSWER for English that it cannot read, a contradiction or a loop through negation."""
    labels = [NO_ANSWER] * len(questions)
    with suppress(InputError):
        if logic != "closed":
            return [_three_way_label(reading, logic) for reading in exact_readings(context, questions)]
        prover = Prover(theory := parse_context(context))
        for place, question in enumerate(questions):
            with suppress(InputError):
                answer = prover.verdict(parse_asked(question, theory)).answer
                labels[place] = NO_ANSWER if answer is None else int(answer)
    return labels


def book_answers(problems: Iterable[Problem], logic: Logic) -> Answers:
    """The rule-book reader's best guesses, and how many have a warning. Only "unknown" is the answer unknown."""
    labels, warned = [], 0
    for problem in problems:
        own = [NO_ANSWER] * len(problem.questions)
        with suppress(InputError):
            book = RuleBook(problem.context, logic=logic)
            for place, question in enumerate(problem.questions):
                with suppress(InputError):
                    answer = book.verdict(question.text)
                    own[place] = UNKNOWN if answer.status == "unknown" else _LABEL_OF_ANSWER[answer.answer]
                    warned += bool(answer.warnings)
        labels += own
    answers = Answers.from_labels(labels)
    return answers._replace(counts={**answers.counts, "warned": warned})


def _three_way_label(reading: Exact | str, logic: Logic) -> int:
    if isinstance(reading, str):
        return NO_ANSWER
    status = reasoner_for(logic, reading.premises, [reading.statement]).status(reading.statement)
    return _LABEL_OF_STATUS.get(status, NO_ANSWER)
