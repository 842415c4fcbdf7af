"""From the files of a study's cells to its report: means over seeds, chance and ranks."""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev

from ima.evaluation.report import best_baseline, label_count
from ima.experiments.cell import Cell
from ima.experiments.report import Comparison, Json
from ima.experiments.significance import paired_tests
from ima.experiments.study import Column, Row, Study
from ima.support.values import as_json

# The checkpoint is the best of several on the validation data, so one that only guesses lands a little above chance.
CHANCE_MARGIN = 0.05


def comparison_of(study: Study, command: str, title: str = "", notes: Sequence[str] = ()) -> Comparison:
    results = [result for row in study.rows for column in study.columns if (result := _result(row, column))]
    models = [_model(row, study.failures) for row in study.rows]
    rank(models, results)
    datasets = [_dataset(column, results) for column in study.columns]
    tests, shortcut_tests = paired_tests(study)
    results = [{**result, **_verdicts(result, tests + shortcut_tests)} for result in results]
    return Comparison(command, models, datasets, results, tests, shortcut_tests, title, list(notes))


def _verdicts(result: Json, tests: Sequence[Json]) -> Json:
    """The best are clearly above the shortcuts, and clearly below no other model."""
    name, p_against, beats_shortcuts, is_beaten = result["model"], {}, None, False
    for test in (test for test in tests if test["dataset"] == result["dataset"]):
        if test.get("model") == name:
            beats_shortcuts = test["significant"] and test["difference"] > 0
        elif name in test.get("models", ()):
            first, second = test["models"]
            other, lead = (second, test["difference"]) if name == first else (first, -test["difference"])
            p_against[other], is_beaten = test["p"], is_beaten or (test["significant"] and lead < 0)
    best = bool(p_against) and not is_beaten and beats_shortcuts is not False
    return {"beats_shortcuts": beats_shortcuts, "best": best, "p_against": p_against}


def never_left_chance(validation_result: Json, true_share: float) -> bool:
    """Whether the best checkpoint's validation accuracy is not clearly above always giving the commoner answer."""
    lowest = (validation_result["interval"] or [validation_result["accuracy"]])[0]
    return lowest <= max(true_share, 1 - true_share) + CHANCE_MARGIN


def rank(models: Sequence[Json], results: Sequence[Json]) -> None:
    """By mean accuracy, among those trained alike. A model that is unfinished or never left chance has no rank."""
    ranked = [model for model in models if model["status"] == "finished" and not model["never_left_chance"]]
    means = {m["model"]: fmean(r["accuracy"] for r in results if r["model"] == m["model"]) for m in ranked}
    for model in ranked:
        peers = (means[other["model"]] for other in ranked if other["training"] == model["training"])
        model["rank"] = 1 + sum(mean > means[model["model"]] for mean in peers)


def _dataset(column: Column, results: Sequence[Json]) -> Json:
    """The shortcuts are those of its result on the most questions. A model may have a limit of its own."""
    scored = (result for result in results if result["dataset"] == column.name)
    unscored: Json = {"n": column.rows.n or None, "baselines": {}, "runs": [{}]}
    fullest = max(scored, key=lambda result: result["n"], default=unscored)
    best = best_baseline(fullest)
    return {
        **column.rows.describe(),
        **{"dataset": column.name, "short_name": column.short_name, "split": column.rows.split},
        **{"n": fullest["n"], "not_run": column.not_run, "baselines": fullest["baselines"]},
        "trained_on": fullest["runs"][0].get("trained_on", 0),
        "best_baseline": best and {"name": best[0], "accuracy": best[1]},
    }


def _model(row: Row, failures: Mapping[str, str]) -> Json:
    cells, finished = list(row.cells.values()), row.finished_cells()
    runs = [_run(seed, cell, row) for seed, cell in finished.items() if not cell.given]
    failure = next((failures[cell.key] for cell in cells if cell.key in failures), None)
    status = "finished" if len(finished) == len(cells) else "failed" if failure else "unfinished"
    return {
        **{"model": row.label, "given_as": row.model, "short_name": row.short_name, "substitute": row.substitute},
        "options": {name: as_json(value) for cell in cells[:1] for name, value in cell.scoring.items()},
        "training": row.training_name,
        "training_data": [rows.describe() for rows in row.training],
        "fine_tuned": row.is_fine_tuned,
        "stand_ins": list(row.stand_ins),
        "status": "not run" if row.not_run else status,
        "reason": row.not_run or failure,
        "never_left_chance": all(run["never_left_chance"] for run in runs) if runs else None,
        **{"rank": None, "paper": row.paper, "runs": runs},
    }


def _run(seed: int | None, cell: Cell, row: Row) -> Json:
    record, questions = cell.record(), sum(rows.n for rows in row.validation)
    true_share = sum(rows.true_answers for rows in row.validation) / questions if questions else 0.5
    return {
        "seed": seed,
        "cell": cell.title,
        "validation_accuracy": record["results"][0]["accuracy"],
        "never_left_chance": never_left_chance(record["results"][0], true_share),
        "seconds": record["progress"]["seconds"],
        "learning_rate": record["recipe"]["learning_rate"],
        "curve": record["progress"]["history"],
        "supervision": record.get("supervision"),
        **{key: record[key] for key in ("steps", "parameters", "embeddings", "device", "counts", "versions")},
    }


def _result(row: Row, column: Column) -> Json | None:
    runs = [
        {**score.result, "seed": seed, "predictions": row.cells[seed].predictions_file(column.rows.sha256)}
        for seed, score in row.scores(column).items()
    ]
    if not runs:
        return None
    first, edits = runs[0], {}
    for name, part in first.get("perturbations", {}).items():
        if all(run["perturbations"][name]["n"] for run in runs):
            means = {key: fmean(run["perturbations"][name][key] for run in runs) for key in ("accuracy", "consistency")}
            edits[name] = {**means, "n": part["n"], "baselines": part["baselines"]}
    return {
        **{"model": row.label, "dataset": column.name, "source": column.rows.source, "split": first["split"]},
        **_over_seeds(runs),
        "pair_accuracy": fmean(run["pair_accuracy"] for run in runs) if all(run["pairs"] for run in runs) else None,
        "limit": first["n"] if first.get("limit") and first["n"] < column.rows.n else None,
        "by_depth": {depth: _over_seeds([run["by_depth"][depth] for run in runs]) for depth in first["by_depth"]},
        **{"labels": label_count(first), "perturbations": edits, "runs": runs},
    }


def _over_seeds(parts: Sequence[Json]) -> Json:
    """One run has an interval over theories, and several have a standard deviation."""
    accuracies = [part["accuracy"] for part in parts]
    std, interval = (stdev(accuracies), None) if len(parts) > 1 else (None, parts[0]["interval"])
    shared = {key: parts[0][key] for key in ("n", "baselines")}
    return {**shared, "accuracy": fmean(accuracies), "std": std, "interval": interval}
