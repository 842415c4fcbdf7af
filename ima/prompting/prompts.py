"""Rows as prompts for a generative language model, with solved examples that are none of the scored rows."""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from deduction.errors import InputError
from deduction.logic import Logic
from deduction.problem import LABEL_NAMES, has_unknown
from deduction.sentences import split_sentences
from ima.data import Data
from ima.data.table import QuestionTable

ANSWERS = ("False", "True", "Unknown")
CUE = "Answer:"
_THREE_WAY = "A statement is true if it follows, false if its negation follows, and otherwise unknown."
INSTRUCTIONS = {
    "closed": "Use only the facts and rules given. Whatever does not follow from them is false.",
    "open": f"Use only the facts and rules given, and each rule only forwards. {_THREE_WAY}",
    "classical": f"Use only the facts and rules given, and classical logic. {_THREE_WAY}",
}

_CANDIDATE_THEORIES = 500  # examples are drawn from the start of their dataset, which may be large


class Shot(NamedTuple):
    id: str
    context: str
    question: str
    label: int


def write_case(context: str, question: str, labels: int) -> str:
    choices = "True or False" if labels == 2 else "True, False or Unknown"
    return f"Facts and rules: {context}\nStatement: {question}\nIs the statement {choices}?\n"


def write_prompt(
    shots: Sequence[Shot], context: str, question: str, logic: Logic = "closed", labels: int = 2, ending: str = CUE
) -> str:
    solved = (f"{write_case(shot.context, shot.question, labels)}{CUE} {ANSWERS[shot.label]}" for shot in shots)
    return "\n\n".join([INSTRUCTIONS[logic], *solved, write_case(context, question, labels) + ending])


def chat_prompt(shots: Sequence[Shot], context: str, question: str, logic: Logic, labels: int, reasoning: bool) -> str:
    """One message from the user. Some templates have no system role, and solved turns would teach not to reason."""
    *others, last = (f'"{CUE} {ANSWERS[label]}"' for label in (1, 0, 2)[:labels])
    lead = "Reason step by step, then end your reply with the line" if reasoning else "Reply with only the line"
    return write_prompt(shots, context, question, logic, labels, f"{lead} {', '.join(others)} or {last}.")


def prompts_of(table: QuestionTable, shots: Sequence[Shot], logic: Logic, labels: int, reasoning: bool) -> list[str]:
    texts = zip(table.context_index, table.question_index, strict=True)
    return [chat_prompt(shots, table.contexts[c], table.questions[q], logic, labels, reasoning) for c, q in texts]


def choose_shots(source: Data, count: int, scored: QuestionTable, seed: int) -> list[Shot]:
    """Examples of each label in turn, each about a theory of its own that is not scored in any sentence order."""
    rng = np.random.default_rng(seed)
    taken = {frozenset(split_sentences(context)) for context in scored.contexts}
    pools: list[list[Shot]] = [[] for _ in range(scored.label_count)]
    for problem in source.problems():
        if not problem.questions or (theory := frozenset(split_sentences(problem.context))) in taken:
            continue
        taken.add(theory)
        questions = [problem.questions[index] for index in rng.permutation(len(problem.questions))]
        if len(pools) == 2 and has_unknown([problem]):
            raise InputError(f"{source.name} has three labels and the scored data two; choose other --shots-from")
        question = min(questions, key=lambda question: len(pools[question.label]))
        pools[question.label].append(Shot(question.id, problem.context, question.text, question.label))
        if min(map(len, pools)) >= max(count, _CANDIDATE_THEORIES // 2):
            break
    turns = list(islice(cycle(sorted(pools, key=len, reverse=True)), count))
    if any(len(pool) <= turn // len(pools) for turn, pool in enumerate(turns)):
        found = " and ".join(f"{len(pools[label])} {LABEL_NAMES[label]}" for label in (1, 0, 2)[: len(pools)])
        raise InputError(
            f"{source.name} has {found} examples outside the scored theories, "
            f"too few for --shots {count}; give other data with --shots-from DATA"
        )
    return [pool.pop(rng.integers(len(pool))) for pool in turns]
