"""The rows that a study trains or tests on."""

import hashlib
import json
import logging
import math
import random
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from deduction.errors import InputError
from deduction.problem import LABEL_NAMES, Problem
from ima.audit.baselines import rows_by_depth
from ima.audit.duplicates import theory_groups, theory_hash
from ima.data import Data, open_data, script_spec
from ima.data.folders import SOURCE_KEY
from ima.data.resolving import data_files
from ima.data.table import QuestionTable
from ima.support.files import replacing

log = logging.getLogger(__name__)

HELD_OUT_SHARE = 0.2


@dataclass(frozen=True)
class Rows:
    name: str
    spec: Any = None  # the DATA of `ima train` and `ima evaluate`
    source: str | None = None  # "official", "generated" or the user's file
    split: str | None = None
    sha256: str = ""  # what a cell knows them by
    n: int = 0  # for rows that were read
    true_answers: int = 0
    by_depth: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, spec: Any, data: Data, table: QuestionTable) -> Self:
        by_depth = {depth: int(rows.sum()) for depth, rows in rows_by_depth(table.depths).items()}
        return cls(name, spec, data.source, data.split, table.digest(), len(table), int(table.labels.sum()), by_depth)

    @property
    def keywords(self) -> dict[str, Any]:
        return {"dataset": [self.spec], "split": self.split}

    def describe(self) -> dict[str, Any]:
        return {"dataset": self.name, "source": self.source, "n": self.n or None, "sha256": self.sha256 or None}


def files_digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in sorted(set(paths)):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def known_rows(spec: Any, data: Data, table: QuestionTable, left_out: int = 0) -> Rows:
    """Known also by their ids, which make twins, and by the other splits, on which shortcuts and shots draw."""
    rows = Rows.of(data.name, spec, data, table)
    ids = [[problem.id, *(question.id for question in problem.questions)] for problem in table.problems]
    others = files_digest(files) if len(files := data_files(spec)) > 1 else None
    known_by = [rows.sha256, ids, data.logic, others, *([left_out] if left_out else [])]  # a score states that count
    return replace(rows, sha256=hashlib.sha256(json.dumps(known_by).encode()).hexdigest())


def training_rows(spec: Any, split: str | None) -> Rows:
    """One of our generated configs keeps its rows, so its name serves, and spares a run that has finished minutes."""
    data = open_data(spec, split)
    if isinstance(spec, str) and data.source == "generated" and (script := script_spec(spec)) and not script.path:
        return Rows(data.name, spec, data.source, sha256=f"{data.name}/{split}")
    return known_rows(spec, data, QuestionTable.from_problems(data.problems(), keep_problems=True))


def training_part(data: Data, folder: Path) -> tuple[Rows, set[int]]:
    """All but the theories to test on, written under `folder`, and their hashes. Twins stay on one side.

    The run takes its validation rows from this part, so the test rows do not choose its checkpoint.
    """
    problems = list(data.problems())
    groups = theory_groups(problems)
    if (count := max(groups) + 1) < 3:
        raise InputError(f"{data.name} has too few theories to train, validate and test on; give --train-dataset")
    held_out = set(random.Random(0).sample(range(count), math.ceil(count * HELD_OUT_SHARE)))
    kept = [problem for problem, group in zip(problems, groups, strict=True) if group not in held_out]
    log.info("%s: training on %d of its %d contexts, and testing on the rest", data.name, len(kept), len(problems))
    digest = hashlib.sha256(ascii(kept).encode()).hexdigest()
    file = folder / digest[:12] / re.sub(r"[^\w.-]+", "-", data.name) / "train.jsonl"
    write_split(file, kept, data.source)
    rows = Rows.of(data.name, str(file.parent), data, QuestionTable.from_problems(kept))
    return replace(rows, sha256=digest), {theory_hash(problem.context) for problem in kept}


def write_split(file: Path, problems: Iterable[Problem], source: str) -> None:
    """One problem a line, beside a card that says whether they are generated."""
    with replacing(file.with_name("README.md")) as temporary:
        temporary.write_text(f"---\n{SOURCE_KEY}: {json.dumps(source)}\n---\n", encoding="utf-8")
    with replacing(file) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as lines:
        for problem in problems:
            questions = [{**question._asdict(), "label": LABEL_NAMES[question.label]} for question in problem.questions]
            lines.write(json.dumps({**problem._asdict(), "questions": questions}) + "\n")
