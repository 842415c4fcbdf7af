"""What exported lm-eval tasks call. It is copied beside them, so they need no `ima` and their folder may be moved."""

import runpy
from functools import cache
from pathlib import Path
from typing import Any

import datasets

_FOLDER = Path(__file__).parent


def load(files: dict[str, str], **metadata: Any) -> datasets.DatasetDict:
    splits = {split: datasets.Dataset.from_json(str(_FOLDER / name)) for split, name in files.items()}
    return datasets.DatasetDict(splits)


def score_reply(row: dict[str, Any], replies: list[str]) -> dict[str, float]:
    answer = _parser()(replies[0], row["labels"], row["question"])
    return {"acc": float(answer == row["label"]), "unparsed": float(answer is None)}


@cache
def _parser() -> Any:
    return runpy.run_path(str(_FOLDER / "parsing.py"))["parse_answer"]
