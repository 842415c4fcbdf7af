"""Repeated theories and questions, within and across splits."""

import hashlib
import re
from array import array
from contextlib import suppress
from itertools import combinations
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from deduction.errors import InputError
from deduction.layout import plain_question, plain_text
from deduction.problem import Problem

_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_TWIN_SUFFIX = re.compile(r"(-\d+)[ab]$")  # twins' ids are alike but for this letter


def pair_id(problem: Problem) -> str:
    return problem.id.rstrip("abc") if problem.id.startswith("triplets-") else _TWIN_SUFFIX.sub(r"\1", problem.id)


def theory_groups(problems: list[Problem]) -> list[int]:
    """One number for twins, and for copies of a theory: their answers are not independent.

    Other ids count for nothing, since they repeat across some official files.
    """
    first: dict[object, int] = {}
    links = [
        (position, first.setdefault(key, position))
        for position, problem in enumerate(problems)
        for key in (theory_hash(problem.context), *{pair_id(problem)} - {problem.id})
    ]
    graph = coo_array(([1] * len(links), tuple(zip(*links, strict=True))), shape=(len(problems),) * 2)
    return connected_components(graph, directed=False)[1].tolist()


def theory_hash(context: str) -> int:
    """The same for two contexts that differ only in case, layout or the order of their sentences.

    Runs store these, so the value for a plain context must not change.
    """
    with suppress(InputError):  # whoever reads the text refuses it, and names its row
        context = plain_text(context)
    sentences = {" ".join(sentence.split()) for sentence in _SENTENCE_END.split(context.lower() + "\n")}
    text = "\n".join(sorted(sentences - {""})).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), signed=True)


def _plain(sentence: str) -> str:
    return " ".join(sentence.lower().rstrip(".!? ").split())


class SplitHashes:
    def __init__(self) -> None:
        self.theories = array("q")
        self.names = array("q")  # of each theory with its id
        self.questions = array("q")
        self.labels = array("b")

    def add(self, problem: Problem) -> None:
        theory = theory_hash(problem.context)
        self.theories.append(theory)
        self.names.append(hash((theory, problem.id)))
        for question in problem.questions:
            self.questions.append(hash((theory, _plain(plain_question(question.text)))))
            self.labels.append(question.label)

    def repeats(self) -> dict[str, int]:
        """Copies beyond the first. The scattered rows of one theory, under one id, are not copies of it."""
        questions, labels = np.asarray(self.questions), np.asarray(self.labels)
        once_a_label = np.concatenate([np.unique(questions[labels == label]) for label in range(3)])
        return {
            "theories": len(np.unique(self.names)) - len(np.unique(self.theories)),
            "questions": len(questions) - len(np.unique(questions)),
            "conflicting_labels": int((np.unique(once_a_label, return_counts=True)[1] > 1).sum()),
        }


def duplicates(splits: dict[str, SplitHashes]) -> dict[str, Any]:
    return {
        "within": {name: hashes.repeats() for name, hashes in splits.items()},
        "across": {
            f"{first}/{second}": {
                "theories": len(np.intersect1d(splits[first].theories, splits[second].theories)),
                "questions": len(np.intersect1d(splits[first].questions, splits[second].questions)),
            }
            for first, second in combinations(splits, 2)
        },
    }
