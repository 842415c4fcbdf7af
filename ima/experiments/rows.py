"""The rows that a study trains or tests on, as found."""

import hashlib
import json
from dataclasses import dataclass, replace
from typing import Any, Self

from ima.audit.baselines import rows_by_depth
from ima.data import Data, open_data, script_spec
from ima.data.resolving import data_files
from ima.data.table import QuestionTable
from ima.experiments.contestants import files_digest


@dataclass(frozen=True)
class Rows:
    name: str
    spec: Any  # the DATA of `ima train` and `ima evaluate`
    origin: str  # "official", "generated" or the user's file
    sha256: str  # what a cell knows them by
    n: int  # 0 for rows that were not read
    true_answers: int
    by_depth: dict[str, int]
    split: str | None = None

    @classmethod
    def of(cls, name: str, spec: Any, data: Data, table: QuestionTable) -> Self:
        by_depth = {depth: int(rows.sum()) for depth, rows in rows_by_depth(table.depths).items()}
        return cls(name, spec, data.source, table.digest(), len(table), int(table.labels.sum()), by_depth, data.split)


def known_rows(spec: Any, data: Data, table: QuestionTable) -> Rows:
    """Known also by their ids, which make twins, and by the other splits, on which shortcuts and shots draw."""
    rows = Rows.of(data.name, spec, data, table)
    ids = [[problem.id, *(question.id for question in problem.questions)] for problem in table.problems]
    others = files_digest(files) if len(files := data_files(spec)) > 1 else None
    return replace(rows, sha256=hashlib.sha256(json.dumps([rows.sha256, ids, data.logic, others]).encode()).hexdigest())


def training_rows(spec: Any, split: str | None) -> Rows:
    """One of our generated configs keeps its rows, so its name serves, and spares a run that has finished minutes."""
    data = open_data(spec, split)
    if isinstance(spec, str) and data.source == "generated" and (script := script_spec(spec)) and not script.path:
        return Rows(data.name, spec, data.source, f"{data.name}/{split}", 0, 0, {})
    return known_rows(spec, data, QuestionTable.from_problems(data.problems(), keep_problems=True))
