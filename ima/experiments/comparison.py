"""A comparison, from its options to its tables and its plot."""

import json
import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from ima.cards.commands import command_line
from ima.data import open_data
from ima.data.resolving import data_files
from ima.evaluation.outputs import check_reports
from ima.evaluation.plots import check_plot_file, write_figure
from ima.evaluation.selection import select_rows, trained_theories
from ima.experiments.entries import Planner
from ima.experiments.formats import Content, claim_reports, write_report, write_reports
from ima.experiments.names import numbered, shortest_ending
from ima.experiments.options import FORMATS, CompareOptions
from ima.experiments.report import Comparison
from ima.experiments.results import comparison_of
from ima.experiments.rows import Rows, known_rows
from ima.experiments.study import Column, Study
from ima.support.errors import as_input_errors
from ima.support.files import check_outputs, real_path

log = logging.getLogger(__name__)

REPORT_NAMES = {kind: f"comparison.{ending}" for kind, ending in FORMATS.items()}


@as_input_errors()
def run_comparison(options: CompareOptions, on_table: Callable[[str], None] = lambda table: None) -> Comparison:
    """If a model fails, the report of the others is written and given to `on_table` before the error is raised."""
    folder = Path(options.output_dir).expanduser().absolute()
    copies = {kind: path for kind in FORMATS if (path := getattr(options, kind))}
    copies = {kind: path for kind, path in copies.items() if real_path(path) != real_path(folder / REPORT_NAMES[kind])}
    outputs = [*copies.values(), *claim_reports(folder, REPORT_NAMES.values())]
    if options.plot:
        check_plot_file(options.plot)
    check_outputs(outputs, data_files(*options.all_data))
    plan = Planner(options, folder)
    check_outputs(outputs, plan.inputs)
    check_reports([copies.get("json"), copies.get("plot")], [])

    study = Study([], plan.rows)
    if options.train:  # first, since the test rows depend on what the runs have seen
        _with_tests(study, options, plan.training_theories)  # so that a bad dataset costs no training
        study.run(options.jobs)
    study = _with_tests(study, options, plan.training_theories)
    study.run(options.jobs)

    flags = {"models": options.models, "train": options.train, **options.given()}
    deciding = {name: value for name, value in flags.items() if name not in (*FORMATS, "jobs", "output_dir")}
    comparison = write_comparison(study, command_line("ima compare", deciding), folder, copies)
    if comparison.results:
        on_table(comparison.to_markdown())
    study.refuse_failures()
    return comparison


def _with_tests(study: Study, options: CompareOptions, trained: set[int]) -> Study:
    """Every model gets the same questions, so a theory that any was trained on is left out for all."""
    models = {cell.given or str(cell.model_folder) for cell in study.cells}
    trained = trained.union(*(trained_theories(model, options.dataset) or () for model in models))
    found: dict[str, Rows] = {}
    for spec in options.dataset:
        data = open_data(spec, options.split)
        rows = known_rows(spec, data, *select_rows(data, options, trained))
        found[spec if isinstance(spec, str) else f"{rows.name} {len(found) + 1}"] = rows
    # A dataset is called by its path where its name would not tell it from another.
    names = [rows.name for rows in found.values()]
    labels = [rows.name if names.count(rows.name) == 1 else key for key, rows in found.items()]
    short_names = numbered([label if label in names else shortest_ending(label, labels) for label in labels])
    columns = list(map(Column, labels, short_names, found.values()))
    choice = {"split": options.split, "leave_out": sorted(trained), "sample_seed": options.seed}
    tests = {rows.sha256: rows.keywords | choice for rows in found.values()}
    rows_with_tests = [
        replace(row, cells={seed: replace(cell, tests=tests) for seed, cell in row.cells.items()}) for row in study.rows
    ]
    return Study(columns, rows_with_tests, study.failures)


def write_comparison(study: Study, command: str, folder: Path, copies: dict[str, str]) -> Comparison:
    """In every format, unless there is no result at all."""
    if not (report := comparison_of(study, command)).results:
        return report
    contents: dict[str, Content] = {"markdown": report.to_markdown(), "latex": report.to_latex()}
    contents.update(csv=report.to_csv(), json=json.dumps(report.to_dict(), indent=2) + "\n")
    if find_spec("matplotlib"):
        contents["plot"] = partial(write_figure, report.figure)
    for kind, path in copies.items():
        write_report(path, contents[kind])
    write_reports(folder, {name: contents.get(kind) for kind, name in REPORT_NAMES.items()})
    log.info("The report is in %s", folder / "comparison.*")
    return report
