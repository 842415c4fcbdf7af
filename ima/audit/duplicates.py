"""Repeated theories and questions, within and across splits."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, combinations
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from deduction.errors import InputError
from deduction.layout import plain_question, plain_text
from deduction.problem import Problem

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
    text = " ".join(context.lower().replace("\n", ". ").split()).replace("! ", ". ").replace("? ", ". ")
    sentences = "\n".join(sorted({sentence.strip(" .!?") for sentence in text.split(". ")} - {""}))
    return int.from_bytes(hashlib.blake2b(sentences.encode(errors="replace"), digest_size=8).digest(), signed=True)


def question_hashes(problems: Iterable[Problem]) -> np.ndarray:
    """A record for each question. `named` is the hash of its theory with that theory's id."""

    def records(problem: Problem) -> Iterator[tuple[int, int, int, int]]:
        theory = theory_hash(problem.context)
        for question in problem.questions:
            text = " ".join(plain_question(question.text).lower().rstrip(".!? ").split())
            yield theory, hash((theory, problem.id)), hash((theory, text)), question.label

    fields = [("theory", "i8"), ("named", "i8"), ("question", "i8"), ("label", "i1")]
    return np.fromiter(chain.from_iterable(map(records, problems)), fields)


def _repeats(hashes: np.ndarray) -> dict[str, int]:
    """Copies beyond the first. The scattered rows of one theory, under one id, are not copies of it."""
    once_a_label = np.concatenate([np.unique(hashes["question"][hashes["label"] == label]) for label in range(3)])
    return {
        "theories": len(np.unique(hashes["named"])) - len(np.unique(hashes["theory"])),
        "questions": len(hashes) - len(np.unique(hashes["question"])),
        "conflicting_labels": int((np.unique(once_a_label, return_counts=True)[1] > 1).sum()),
    }


def duplicates(splits: dict[str, np.ndarray]) -> dict[str, Any]:
    def shared(first: str, second: str, field: str) -> int:
        return len(np.intersect1d(splits[first][field], splits[second][field]))

    pairs = combinations(splits, 2)
    across = {
        "/".join(pair): {"theories": shared(*pair, "theory"), "questions": shared(*pair, "question")} for pair in pairs
    }
    return {"within": {name: _repeats(hashes) for name, hashes in splits.items()}, "across": across}
