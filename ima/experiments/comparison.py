"""A comparison, from its options to its tables and its plot."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from ima.data import open_data
from ima.data.resolving import data_files
from ima.evaluation.plots import check_plot_file, comparison_figure, write_figure
from ima.evaluation.selection import chosen_rows
from ima.experiments import formats
from ima.experiments.entries import Planner
from ima.experiments.options import FORMATS, CompareOptions
from ima.experiments.report_files import Content, claim_reports, write_report, write_reports
from ima.experiments.results import Column, Row
from ima.experiments.rows import Rows, known_rows
from ima.experiments.study import Study
from ima.support.errors import as_input_errors
from ima.support.files import check_outputs, real_path
from ima.support.values import as_json

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
REPORT_NAMES = {kind: f"comparison.{ending}" for kind, ending in FORMATS.items()}


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `ima.compare` found: a result for each model and dataset, and the paired tests."""

    command: str
    models: list[dict[str, Any]]
    datasets: list[dict[str, Any]]
    results: list[dict[str, Any]]
    tests: list[dict[str, Any]]
    shortcut_tests: list[dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` writes."""
        return {"format_version": FORMAT_VERSION, **deepcopy(vars(self))}

    def to_markdown(self) -> str:
        return formats.to_markdown(self.to_dict())

    def to_latex(self) -> str:
        return formats.to_latex(self.to_dict())

    def to_csv(self) -> str:
        return formats.to_csv(self.to_dict())

    def figure(self) -> Any:
        """Accuracy against depth, as a matplotlib `Figure`."""
        return comparison_figure(self.results)

    __repr__ = _repr_markdown_ = to_markdown


@as_input_errors()
def run_comparison(options: CompareOptions, on_table: Callable[[str], None] = lambda table: None) -> Comparison:
    """If a model fails, the report of the others is written and given to `on_table` before the error is raised."""
    folder = Path(options.output_dir).expanduser().absolute()
    named = {kind: path for kind in FORMATS if (path := getattr(options, kind))}
    named = {kind: path for kind, path in named.items() if real_path(path) != real_path(folder / REPORT_NAMES[kind])}
    outputs = [*named.values(), *claim_reports(folder, REPORT_NAMES.values())]
    if options.plot:
        check_plot_file(options.plot)
    check_outputs(outputs, data_files(*options.all_data))

    columns = _columns(options)
    planner = Planner(options, [column.rows for column in columns if column.rows], folder / "cells")
    study = Study(columns, planner.rows())
    check_outputs(outputs, planner.inputs)
    study.run(options.jobs)

    comparison = comparison_of(study, options.command())
    if comparison.results:
        write_comparison(comparison, folder, named)
        on_table(comparison.to_markdown())
    study.refuse_failures()
    return comparison


def _columns(options: CompareOptions) -> list[Column]:
    """A dataset is called by its path where its name would not tell it from another."""
    found: dict[str, Rows] = {}
    for spec in options.dataset:
        data = open_data(spec, options.split)
        rows = known_rows(spec, data, chosen_rows(data, options))
        found[spec if isinstance(spec, str) else f"{rows.name} {len(found) + 1}"] = rows
    uses = Counter(rows.name for rows in found.values())
    names = [rows.name if uses[rows.name] == 1 else key for key, rows in found.items()]
    return [Column(name, name, replace(rows, name=name)) for name, rows in zip(names, found.values(), strict=True)]


def comparison_of(study: Study, command: str) -> Comparison:
    summary = study.summary()
    models = [
        {
            "model": row.label,
            "given_as": row.contestant.name,
            "options": {name: as_json(value) for name, value in next(iter(row.cells.values())).scoring.items()},
            **{key: own[key] for key in ("status", "reason", "training_data", "stand_ins", "runs")},
        }
        for row, own in zip(study.rows, summary["rows"], strict=True)
    ]
    datasets = [
        {"dataset": own["name"], **{key: own[key] for key in ("source", "n", "best_baseline")}}
        for own in summary["columns"]
    ]
    results = [result for row in study.rows for result in _results(row, study)]
    return Comparison(command, models, datasets, results, summary["tests"], summary["shortcut_tests"])


def _results(row: Row, study: Study) -> Iterator[dict[str, Any]]:
    for column in study.columns:
        assert column.rows is not None
        runs = [
            {
                **score,
                "seed": seed,
                "predictions": str(cell.predictions_file(column.rows.sha256)) if cell.protocol else None,
            }
            for seed, cell in row.shown_cells.items()
            if (score := cell.score(column.rows.sha256))
        ]
        if not runs:
            continue
        edits = runs[0].get("perturbations", {})
        yield {
            **{"model": row.label, "dataset": column.name, "source": column.rows.origin, "split": runs[0]["split"]},
            **_over_runs(runs),
            "limit": runs[0]["n"] if runs[0]["n"] < column.rows.n else None,
            "by_depth": {depth: _over_runs([run["by_depth"][depth] for run in runs]) for depth in runs[0]["by_depth"]},
            "labels": len(runs[0].get("confusion", ())) or 2,
            "perturbations": {
                name: {
                    **{
                        key: fmean(run["perturbations"][name][key] for run in runs)
                        for key in ("accuracy", "consistency")
                    },
                    **{key: part[key] for key in ("n", "baselines")},
                }
                for name, part in edits.items()
                if all(run["perturbations"][name]["n"] for run in runs)
            },
            "runs": runs,
        }


def _over_runs(parts: list[dict[str, Any]]) -> dict[str, Any]:
    """One run has an interval over theories, and several have a standard deviation."""
    accuracies = [part["accuracy"] for part in parts]
    return {
        "n": parts[0]["n"],
        "accuracy": fmean(accuracies),
        "std": stdev(accuracies) if parts[1:] else None,
        "interval": None if parts[1:] else parts[0]["interval"],
        "baselines": parts[0]["baselines"],
    }


def write_comparison(comparison: Comparison, folder: Path, named: dict[str, str]) -> None:
    report = comparison.to_dict()
    contents: dict[str, Content] = {kind: write(report) for kind, write in formats.WRITERS.items()}
    if find_spec("matplotlib"):
        contents["plot"] = partial(write_figure, comparison.figure)
    for kind, path in named.items():
        write_report(path, contents[kind])
    write_reports(folder, {name: contents.get(kind) for kind, name in REPORT_NAMES.items()})
    log.info("The report is in %s", folder / "comparison.*")
