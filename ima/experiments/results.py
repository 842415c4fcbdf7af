"""From the files of finished cells to the rows of a table: means over seeds, chance and ranks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

from ima.experiments.cell import Cell
from ima.experiments.contestants import Contestant
from ima.experiments.sources import Rows
from ima.report import best_baseline

# The checkpoint is the best of several on the validation data, so one that only guesses lands a little above chance.
CHANCE_MARGIN = 0.05


@dataclass(frozen=True)
class Column:
    name: str
    dataset: str
    rows: Rows | None
    not_run: str | None = None


@dataclass(frozen=True)
class Row:
    contestant: Contestant
    training_name: str
    paper: Sequence[float] | None  # a figure for each column
    training: Sequence[Rows]
    validation: Sequence[Rows]
    cells: Mapping[int, Cell]  # by seed
    not_run: str | None = None


def never_left_chance(validation_result: Mapping[str, Any], true_share: float) -> bool:
    """Whether the best checkpoint's validation accuracy is not clearly above always giving the commoner answer."""
    lowest = (validation_result["interval"] or [validation_result["accuracy"]])[0]
    return lowest <= max(true_share, 1 - true_share) + CHANCE_MARGIN


def summarise(columns: Sequence[Column], rows: Sequence[Row], failures: Mapping[str, str]) -> dict[str, Any]:
    summaries = [_row(row, columns, failures) for row in rows]
    for training in {row.training_name for row in rows}:
        rank([summary for summary in summaries if summary["training"] == training])
    return {"columns": [_column(column, rows) for column in columns], "rows": summaries}


def rank(rows: Sequence[dict[str, Any]]) -> None:
    """By mean accuracy over the columns. A row that is unfinished or never left chance has no rank."""
    means = [
        (row, fmean(score["mean"] for score in row["scores"].values() if score["mean"] is not None))
        for row in rows
        if row["status"] == "finished" and not row["never_left_chance"]
    ]
    for row, mean in means:
        row["rank"] = 1 + sum(other > mean for _, other in means)


def _describe(rows: Rows) -> dict[str, Any]:
    return {"dataset": rows.name, "source": rows.origin, "n": rows.n, "sha256": rows.sha256}


def _column(column: Column, rows: Sequence[Row]) -> dict[str, Any]:
    summary = {"name": column.name, "dataset": column.dataset, "source": None, "n": None, "sha256": None}
    best = None
    if column.rows:
        summary.update(_describe(column.rows))
        scores = (cell.score(column.rows.sha256) for row in rows for cell in row.cells.values())
        best = next((best_baseline(score) for score in scores if score), None)
    return {**summary, "not_run": column.not_run, "best_baseline": best and {"name": best[0], "accuracy": best[1]}}


def _row(row: Row, columns: Sequence[Column], failures: Mapping[str, str]) -> dict[str, Any]:
    finished = {seed: cell for seed, cell in row.cells.items() if cell.is_finished()}
    runs = [_run(seed, cell, row.validation) for seed, cell in finished.items()]
    failure = next((failures[cell.folder] for cell in row.cells.values() if cell.folder in failures), None)
    status = "finished" if len(finished) == len(row.cells) else "failed" if failure else "unfinished"
    generated = ["generated data"] if any(rows.origin == "generated" for rows in row.training) else []
    figures: Sequence[float | None] = row.paper or [None] * len(columns)
    return {
        "model": row.contestant.name,
        "substitute": row.contestant.substitute,
        "training": row.training_name,
        "training_data": [_describe(rows) for rows in row.training],
        "stand_ins": generated + row.contestant.stand_ins,
        "status": "not run" if row.not_run else status,
        "reason": row.not_run or failure,
        "never_left_chance": all(run["never_left_chance"] for run in runs) if runs else None,
        "rank": None,
        "runs": runs,
        "scores": {
            column.name: {"paper": figure, **_scores(column, list(finished.values()))}
            for column, figure in zip(columns, figures, strict=True)
        },
    }


def _run(seed: int, cell: Cell, validation: Sequence[Rows]) -> dict[str, Any]:
    record = cell.record()
    assert record is not None
    true_share = sum(rows.true_answers for rows in validation) / sum(rows.n for rows in validation)
    return {
        "seed": seed,
        "cell": cell.name,
        "validation_accuracy": record["results"][0]["accuracy"],
        "never_left_chance": never_left_chance(record["results"][0], true_share),
        "seconds": record["progress"]["seconds"],
        **{key: record[key] for key in ("steps", "parameters", "embeddings", "device", "counts", "versions")},
    }


def _scores(column: Column, cells: Sequence[Cell]) -> dict[str, Any]:
    results = [result for cell in cells if column.rows and (result := cell.score(column.rows.sha256))]
    accuracies = [result["accuracy"] for result in results]
    return {
        "mean": fmean(accuracies) if accuracies else None,
        "std": stdev(accuracies) if len(accuracies) > 1 else None,
        "results": results,
    }
