"""Logical forms, as `deduction.generation.rich_english.forms` defines them, turned into IMA-FC's tagging targets."""

import json
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from deduction.errors import InputError
from deduction.problem import Problem
from modeling_ima.fc_offsets import Located, locate
from modeling_ima.fc_reader import IGNORED, KINDS, PARTS, ROLES, UNNAMED_SUBJECTS

_ROLE, _NEGATED, _PART, _LINK, _SUBJECT, _KIND = range(6)


def _sentence_targets(text: str, sentence: Located, form: Any, targets: np.ndarray) -> None:
    """Fills `targets` [words, 6]."""
    targets[0, _KIND] = KINDS.index(form.get("unsupported") or KINDS[0])
    if form.get("unsupported"):
        return
    origin = sentence.words[0][0]
    starts = [(start - origin, place) for place, (start, _) in enumerate(sentence.words) if text[start].isalnum()]
    targets[: len(sentence.words), [_ROLE, _PART]] = 0

    def phrase(spans: list[list[Any]]) -> int:
        """Tags and links the words in `spans`, and returns the last."""
        places = []
        for start, end, part in spans:
            inside = [place for at, place in starts if start <= at < end]
            # The "'s" of "a cat's tail" can stand for the variable.
            inside = inside or [place for place, (at, _) in enumerate(sentence.words) if at - origin == start]
            for place in inside:  # only the end of "cold-blooded" closes a modifier
                closes = place == inside[-1] or part not in ("quality", "compound")
                targets[place, _PART] = PARTS.index(part if closes else "word")
            places += inside
        for earlier, place in pairwise([places[0], *places]):
            if earlier > place:
                raise ValueError("a phrase's words are out of order")
            targets[place, _LINK] = earlier
        return places[-1]

    for span in form.get("breaks", ()):
        mark = min(place for place, (start, _) in enumerate(sentence.words) if start - origin >= span[0])
        targets[mark, _PART] = PARTS.index("break")
    for claim in form["claims"]:
        anchor = phrase(claim["predicate"])
        if isinstance(subject := claim["subject"], str):
            pointer = UNNAMED_SUBJECTS.index(subject)
        else:
            last = phrase([[*span, "name"][:3] for span in subject])
            pointer = len(UNNAMED_SUBJECTS) + last
            if targets[anchor, _ROLE]:  # a second subject for the same words
                targets[last, _PART] = PARTS.index("joined")
        targets[anchor, [_ROLE, _NEGATED, _SUBJECT]] = ROLES.index(claim["role"]), claim["negated"], pointer


def fc_targets(tokenizer: Any, problems: list[Problem]) -> dict[str, Any]:
    """`context_targets` [contexts, sentences, words, 6] and `question_targets` [questions, words, 6]."""
    questions = [question for problem in problems for question in problem.questions]
    if not any(problem.context_forms for problem in problems) and not any(q.question_form for q in questions):
        return {}
    contexts = [locate(tokenizer, problem.context) for problem in problems]
    asked = [locate(tokenizer, question.text, whole=True) for question in questions]
    width = max(len(sentence.words) for sentences in (*contexts, *asked) for sentence in sentences)
    context_targets = np.full((len(problems), max(map(len, contexts)), width, 6), IGNORED)
    question_targets = np.full((len(questions), 1, width, 6), IGNORED)
    texts = [(problem.id, problem.context, problem.context_forms) for problem in problems]
    texts += [(q.id, q.text, q.question_form and f"[{q.question_form}]") for q in questions]
    located, blank = (*contexts, *asked), (*context_targets, *question_targets)
    for (name, text, forms), sentences, targets in zip(texts, located, blank, strict=True):
        try:
            for place, (form, sentence) in enumerate(zip(json.loads(forms), sentences, strict=True) if forms else ()):
                if form is not None:
                    _sentence_targets(text, sentence, form, targets[place])
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            remedy = "give one form for each sentence, as docs/ima_fc.md describes, or leave the column empty"
            raise InputError(f"{name}: its logical forms do not fit its text ({error}); {remedy}") from error
    return {
        "context_targets": torch.from_numpy(context_targets),
        "question_targets": torch.from_numpy(question_targets[:, 0]),
    }
