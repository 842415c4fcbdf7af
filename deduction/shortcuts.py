"""Ways to answer without reasoning. A score means something only where it beats them."""

import re
from collections.abc import Sequence

from deduction.errors import InputError
from deduction.grounding import ground
from deduction.layout import plain_question
from deduction.parsing import ParseError, parse_asked, parse_context
from deduction.theory import entities

SHORTCUTS = ("question_polarity", "stated", "mentioned")

_NEGATION = re.compile(r"\b(?:not|cannot)\b|n['\u2019]t\b", re.IGNORECASE)


def polarity_answers(questions: Sequence[str]) -> list[bool]:
    return [not _NEGATION.search(plain_question(question)) for question in questions]


def shortcut_answers(context: str, questions: Sequence[str]) -> dict[str, list[bool | None]]:
    """Each shortcut's answer to each question, or None where it needs a parse that fails.

    `question_polarity` says true unless the question is negated. `stated` takes the question's atom to hold if it
    is a fact, and `mentioned` if it is a fact or if some rule could conclude it and no fact denies it.
    """
    answers: dict[str, list[bool | None]] = {name: [None] * len(questions) for name in SHORTCUTS}
    answers["question_polarity"] = list(polarity_answers(questions))
    try:
        theory = parse_context(context)
        heads = [rule for rule in ground(theory, entities(theory)) if theory[rule[0]].conclusion.positive]
    except InputError:
        return answers
    stated = {head for _, _, head, needed, excluded in heads if not needed and not excluded}
    denied = {conclusion.atom for conditions, conclusion in theory if not conditions and not conclusion.positive}
    mentioned = stated | ({head for _, _, head, _, _ in heads} - denied)
    for position, question in enumerate(questions):
        try:
            atom, positive = parse_asked(question, theory)
        except ParseError:
            continue
        answers["stated"][position] = (atom in stated) == positive
        answers["mentioned"][position] = (atom in mentioned) == positive
    return answers
