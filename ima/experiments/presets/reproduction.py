"""One table of the paper, from the options of `ima reproduce` to its Markdown and JSON."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from deduction.errors import InputError
from ima.cards.commands import command_line
from ima.experiments.comparison import REPORT_NAMES, write_comparison
from ima.experiments.formats import claim_reports, to_markdown, write_reports
from ima.experiments.presets import counts, paper
from ima.experiments.presets.grids import GRIDS, Grid
from ima.experiments.presets.models import enter
from ima.experiments.presets.scales import SCALES, ReproduceOptions
from ima.experiments.presets.sources import NoData, Source, Sources
from ima.experiments.report import FORMAT_VERSION, GENERATED_DATA, Comparison, Json
from ima.experiments.results import comparison_of
from ima.experiments.rows import Rows
from ima.experiments.study import Column, Row, Study
from ima.experiments.trainees import find_embeddings
from ima.support.files import check_outputs

log = logging.getLogger(__name__)

_CREDIT = f'Figures marked "paper" are from {paper.CITATION}. The others were measured by this command.'


def reproduce(options: ReproduceOptions, on_table: Callable[[str], None]) -> None:
    root, stem = Path(options.output_dir).expanduser().absolute(), f"{options.table}-{options.scale}"
    outputs = [*claim_reports(root, [f"{stem}.md", f"{stem}.json"]), *claim_reports(root / stem, REPORT_NAMES.values())]
    check_outputs(outputs, [Path(options.glove).expanduser()] if options.glove else [])
    log.info("The report goes to %s.md and .json", root / stem)
    deciding = ("seeds", "models", "max_steps", "data", "glove", "proofs")
    flags = {name: value for name in deciding if (value := getattr(options, name)) != getattr(ReproduceOptions, name)}
    command = command_line(f"ima reproduce {options.table} --scale {options.scale}", flags)

    def write(markdown: str, **report: object) -> str:
        heading = {"format_version": FORMAT_VERSION, "table": options.table, "scale": options.scale, "command": command}
        text = json.dumps({**heading, "paper": paper.CITATION, **report}, indent=2) + "\n"
        write_reports(root, {f"{stem}.md": markdown, f"{stem}.json": text})
        return markdown

    sources = Sources(SCALES[options.scale], root / "data" / options.scale, options.data)
    if options.table == "table2":
        entries, table = counts.count_questions(sources)
        reasons = dict.fromkeys(f"Not run: {entry['not_run']}." for entry in entries if entry["not_run"])
        markdown = to_markdown(counts.TITLE, command, [table], [_CREDIT, *reasons])
        return on_table(write(markdown, title=counts.TITLE, counts=entries))

    grid = GRIDS[options.table](sources)
    study = _plan(options, grid, sources, root)

    def write_table() -> str:
        report = comparison_of(study, command, grid.title, _notes(options, grid, study))
        about = {"title": grid.title, "seeds": options.seeds, "notes": grid.notes, "paper_split": "test"}
        return write(report.to_markdown(), **about, **_as_grid(report, study))

    def write_progress() -> None:
        """So that a grid which is cut short leaves what it has. A report edited meanwhile does not stop the cells."""
        try:
            write_table()
        except InputError as error:
            log.warning("%s", error)

    study.run(options.jobs, on_progress=write_progress)
    on_table(write_table())
    columns, rows = [column for column in study.columns if not column.not_run], [row for row in study.rows if row.cells]
    write_comparison(replace(study, columns=columns, rows=rows), command, root / stem, {})
    study.refuse_failures()


def _plan(options: ReproduceOptions, grid: Grid, sources: Sources, root: Path) -> Study:
    if options.data and all(source.generator for source in grid.tests.values()):
        log.warning("--data is not used: %s runs on generated data at the %s scale.", options.table, options.scale)
    columns = [_column(name, source, sources) for name, source in grid.tests.items()]
    if all(column.not_run for column in columns):
        raise InputError(f"{options.table} has nothing to test on ({columns[0].not_run}); give a folder that has it")
    rows = list(_rows(options, grid, columns, sources, root))
    if all(row.not_run for row in rows):
        raise InputError(f"{options.table} has nothing to train on ({rows[0].not_run}); add it, or use --scale cpu")
    return Study(columns, rows)


def _column(name: str, source: Source, sources: Sources) -> Column:
    try:
        return Column(name, name, sources.rows(source, "test"))
    except NoData as reason:
        # At the full scale the dev files choose the checkpoint. They overlap, so leaving one out would not do.
        if sources.generates and not source.generator:
            with suppress(NoData):
                return Column(f"{name} (dev)", f"{name} (dev)", sources.rows(source, "validation"))
        log.warning("%s will not be run: %s", name, reason)
        return Column(name, name, Rows(source.name), str(reason))


def _rows(options: ReproduceOptions, grid: Grid, columns: list[Column], sources: Sources, root: Path) -> Iterator[Row]:
    published, tests = paper.ACCURACIES[options.table], [column.rows for column in columns if not column.not_run]
    names = dict.fromkeys(options.models or published)
    glove = options.glove or ("none" if options.scale == "tiny" else None)
    embeddings = find_embeddings(glove, sources.scale.recipe == "paper") if names.keys() & paper.RECURRENT else None
    for trainee, model in [enter(name, options, embeddings, root) for name in names]:
        trainee, figures = replace(trainee, keeps_sentence_order=grid.keeps_sentence_order), published.get(model.model)
        for index, training in enumerate(grid.trainings):
            ending = f", {training.name}" if len(grid.trainings) > 1 else ""
            row = replace(model, label=model.label + ending, short_name=model.short_name + ending)
            by_column = {column.name: figures[index][place] for place, column in enumerate(columns) if figures}
            row = replace(row, training_name=training.name, paper=by_column)
            try:
                train = [sources.rows(source, "train") for source in (*training.sources, *training.additions)]
                validation = [sources.rows(source, "validation") for source in training.sources]
            except NoData as reason:
                yield replace(row, not_run=str(reason))
                continue
            validation = [rows for rows in validation if rows not in tests]  # a column of dev rows chooses nothing
            cells = {seed: trainee.cell(root / "cells", seed, train, validation, tests) for seed in options.seeds}
            generated = [GENERATED_DATA] if any(rows.source == "generated" for rows in train) else []
            row = replace(row, stand_ins=[*generated, *row.stand_ins])
            yield replace(row, cells=cells, training=train, validation=validation)


def _notes(options: ReproduceOptions, grid: Grid, study: Study) -> list[str]:
    on_dev_files = [column.name for column in study.columns if column.rows.split == "validation"]
    return [
        _CREDIT,
        f"Seeds: {', '.join(map(str, options.seeds))}.",
        "Ranks compare mean accuracy over the columns, among models with the same training data.",
        *grid.notes,
        "Test data: " + "; ".join(f"{c.name} is {c.rows.name}" for c in study.columns if not c.not_run) + ".",
        *(f"{name} has no test file. Its dev rows chose no checkpoint." for name in on_dev_files),
        *(f"{column.name} was not run: {column.not_run}." for column in study.columns if column.not_run),
    ]


def _as_grid(report: Comparison, study: Study) -> Json:
    """The JSON of a table has each row's scores inside it, and knows a row by its model and its training."""
    names = {model["model"]: model["given_as"] for model in report.models}
    columns = [
        {"name": column.name, **data, "dataset": column.rows.name}
        for column, data in zip(study.columns, report.datasets, strict=True)
    ]
    rows = []
    for model in report.models:
        scores = {
            column.name: {"paper": model["paper"].get(column.name), "mean": result.get("accuracy")}
            | {"std": result.get("std"), "results": result.get("runs", [])}
            for column, result in zip(study.columns, report.results_of(model), strict=True)
        }
        rows.append({**model, "model": model["given_as"], "scores": scores})
    tests = [{**test, "models": [names[label] for label in test["models"]]} for test in report.tests]
    shortcut_tests = [{**test, "model": names[test["model"]]} for test in report.shortcut_tests]
    return {"columns": columns, "rows": rows, "tests": tests, "shortcut_tests": shortcut_tests}
