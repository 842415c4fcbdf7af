"""From the files of finished cells to the rows of a table: means over seeds, chance and ranks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

from ima.evaluation.report import best_baseline
from ima.experiments.cell import Cell
from ima.experiments.contestants import Contestant
from ima.experiments.rows import Rows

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
    cells: Mapping[Any, Cell]  # by seed, which is None for a model that depends on none
    not_run: str | None = None

    @property
    def label(self) -> str:
        return self.contestant.label or self.contestant.name

    @property
    def shown_cells(self) -> dict[Any, Cell]:
        """Every column averages the same seeds: the finished ones, or else the first as far as it has come."""
        finished = {seed: cell for seed, cell in self.cells.items() if cell.is_finished()}
        return finished or {seed: cell for seed, cell in list(self.cells.items())[:1] if cell.has_model()}


def never_left_chance(validation_result: Mapping[str, Any], true_share: float) -> bool:
    """Whether the best checkpoint's validation accuracy is not clearly above always giving the commoner answer."""
    lowest = (validation_result["interval"] or [validation_result["accuracy"]])[0]
    return lowest <= max(true_share, 1 - true_share) + CHANCE_MARGIN


def summarise(columns: Sequence[Column], rows: Sequence[Row], failures: Mapping[str, str]) -> dict[str, Any]:
    summaries = [_row(row, columns, failures) for row in rows]
    for training in {row.training_name for row in rows}:
        rank([summary for summary in summaries if summary["training"] == training])
    return {"columns": [_column(column, rows) for column in columns], "rows": summaries}


def with_earlier_rows(report: dict[str, Any], earlier: Mapping[str, Any]) -> dict[str, Any]:
    """`report`, and the other models' rows of an earlier one on the same test sets: a table can be run row by row."""
    if [column["sha256"] for column in earlier["columns"]] != [column["sha256"] for column in report["columns"]]:
        return report
    models = {row["model"] for row in report["rows"]}
    kept = [{"command": earlier["command"], **row} for row in earlier["rows"] if row["model"] not in models]
    rank(rows := [*kept, *report["rows"]])
    return {**report, "rows": rows}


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
    return {"dataset": rows.name, "source": rows.origin, "n": rows.n or None, "sha256": rows.sha256}


def _column(column: Column, rows: Sequence[Row]) -> dict[str, Any]:
    summary = {"name": column.name, "dataset": column.dataset, **dict.fromkeys(("split", "source", "n", "sha256"))}
    best = None
    if column.rows:
        summary.update(_describe(column.rows), split=column.rows.split)
        scores = (cell.score(column.rows.sha256) for row in rows for cell in row.cells.values())
        whole = (score for score in scores if score and score["n"] == column.rows.n)
        # A score from the first release has no learned baselines.
        best = max(filter(None, map(best_baseline, whole)), key=lambda best: best[1], default=None)
    return {**summary, "not_run": column.not_run, "best_baseline": best and {"name": best[0], "accuracy": best[1]}}


def _row(row: Row, columns: Sequence[Column], failures: Mapping[str, str]) -> dict[str, Any]:
    finished = {seed: cell for seed, cell in row.cells.items() if cell.is_finished()}
    runs = [_run(seed, cell, row.validation) for seed, cell in finished.items() if not cell.given]
    failure = next((failures[cell.key] for cell in row.cells.values() if cell.key in failures), None)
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
            column.name: {"paper": figure, **_scores(column, list(row.shown_cells.values()))}
            for column, figure in zip(columns, figures, strict=True)
        },
    }


def _run(seed: int, cell: Cell, validation: Sequence[Rows]) -> dict[str, Any]:
    record = cell.record()
    assert record is not None
    questions = sum(rows.n for rows in validation)
    true_share = sum(rows.true_answers for rows in validation) / questions if questions else 0.5
    return {
        "seed": seed,
        "cell": cell.name,
        "validation_accuracy": record["results"][0]["accuracy"],
        "never_left_chance": never_left_chance(record["results"][0], true_share),
        "seconds": record["progress"]["seconds"],
        "learning_rate": record["recipe"]["learning_rate"],
        "curve": record["progress"]["history"],
        "supervision": record.get("supervision"),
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
