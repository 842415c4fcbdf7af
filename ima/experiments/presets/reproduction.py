"""One table of the paper, from the options of `ima reproduce` to its Markdown and JSON."""

import logging
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from deduction.errors import InputError
from ima.experiments.cell import plan_cell
from ima.experiments.comparison import REPORT_NAMES, comparison_of, write_comparison
from ima.experiments.contestants import Contestant, find_embeddings
from ima.experiments.formats import WRITERS
from ima.experiments.presets import counts, paper
from ima.experiments.presets.grids import GRIDS, Grid
from ima.experiments.presets.markdown import to_markdown
from ima.experiments.presets.models import enter
from ima.experiments.presets.scales import SCALES, ReproduceOptions, Scale
from ima.experiments.presets.sources import NoData, Source, Sources
from ima.experiments.report_files import claim_reports, write_reports
from ima.experiments.results import Column, Row
from ima.experiments.study import Study
from ima.support.files import check_outputs

log = logging.getLogger(__name__)

FORMAT_VERSION = 1


def reproduce(options: ReproduceOptions, on_table: Callable[[str], None]) -> None:
    scale, root = SCALES[options.scale], Path(options.output_dir).expanduser().absolute()
    stem, glove = f"{options.table}-{scale.name}", [Path(options.glove).expanduser()] if options.glove else []
    names = f"{stem}.md", f"{stem}.json"
    check_outputs([*claim_reports(root, names), *claim_reports(root / stem, REPORT_NAMES.values())], glove)
    log.info("The report goes to %s and %s", root / names[0], names[1])

    def write(report: dict[str, Any]) -> str:
        write_reports(root, {names[0]: (markdown := to_markdown(report)), names[1]: WRITERS["json"](report)})
        return markdown

    sources = Sources(scale, root / "data" / scale.name, options.data)
    heading = {
        "format_version": FORMAT_VERSION,
        "table": options.table,
        "scale": scale.name,
        "command": _command(options),
        "paper": paper.CITATION,
    }
    if options.table == "table2":
        on_table(write({**heading, "title": counts.TITLE, "counts": counts.count_questions(sources)}))
        return

    grid = GRIDS[options.table](sources)
    if options.data and all(source.generator for source in grid.tests.values()):
        log.warning("--data is not used: %s runs on generated data at the %s scale.", options.table, scale.name)
    contestants = _contestants(options, scale, root)
    columns = [_column(name, source, sources) for name, source in grid.tests.items()]
    if all(column.not_run for column in columns):
        raise InputError(f"{options.table} has nothing to test on ({columns[0].not_run}); give a folder that has it")
    rows = list(_rows(options, grid, contestants, columns, sources, root / "cells"))
    if all(row.not_run for row in rows):
        raise InputError(f"{options.table} has nothing to train on ({rows[0].not_run}); add it, or use --scale cpu")

    heading.update(title=grid.title, seeds=options.seeds, notes=grid.notes, paper_split="test")
    study = Study(columns, rows)

    def write_progress() -> None:
        """So that a grid which is cut short leaves what it has. A report edited meanwhile does not stop the cells."""
        try:
            write({**heading, **study.summary()})
        except InputError as error:
            log.warning("%s", error)

    study.run(options.jobs, on_progress=write_progress)
    on_table(write({**heading, **study.summary()}))
    if (comparison := comparison_of(_as_compared(study), _command(options))).results:
        write_comparison(comparison, root / stem, {})
    study.refuse_failures()


def _as_compared(study: Study) -> Study:
    """The part that has data. A comparison has no column for the training, so each row's name tells it."""
    rows = [row for row in study.rows if row.cells]

    def named(row: Row) -> Row:
        name, substitute = row.contestant.name, row.contestant.substitute
        label = f"{substitute} in place of {name}" if substitute else name
        label += f", {row.training_name}" if any(other.training_name != row.training_name for other in rows) else ""
        return replace(row, contestant=replace(row.contestant, label=label), paper=None)

    return replace(study, columns=[column for column in study.columns if column.rows], rows=list(map(named, rows)))


def _contestants(options: ReproduceOptions, scale: Scale, root: Path) -> list[Contestant]:
    names = list(dict.fromkeys(options.models or paper.ACCURACIES[options.table]))
    glove = options.glove or ("none" if scale.name == "tiny" else None)
    embeddings = find_embeddings(glove, scale.recipe == "paper") if set(names) & set(paper.RECURRENT) else None
    return [enter(name, options, embeddings, root) for name in names]


def _column(name: str, source: Source, sources: Sources) -> Column:
    try:
        return Column(name, source.name, sources.rows(source, "test"))
    except NoData as reason:
        # At the full scale the dev files choose the checkpoint. They overlap, so leaving one out would not do.
        if sources.generates and not source.generator:
            with suppress(NoData):
                return Column(f"{name} (dev)", source.name, sources.rows(source, "validation"))
        log.warning("%s will not be run: %s", name, reason)
        return Column(name, source.name, None, str(reason))


def _rows(
    options: ReproduceOptions,
    grid: Grid,
    contestants: list[Contestant],
    columns: list[Column],
    sources: Sources,
    folder: Path,
) -> Iterator[Row]:
    tests = [column.rows for column in columns if column.rows]
    for contestant in contestants:
        figures = paper.ACCURACIES[options.table].get(contestant.name) or [None] * len(grid.trainings)
        for training, own_figures in zip(grid.trainings, figures, strict=True):
            try:
                train = [sources.rows(source, "train") for source in (*training.sources, *training.additions)]
                validation = [sources.rows(source, "validation") for source in training.sources]
            except NoData as reason:
                yield Row(contestant, training.name, own_figures, [], [], {}, str(reason))
                continue
            validation = [rows for rows in validation if rows not in tests]  # a column of dev rows chooses nothing
            cells = {
                seed: plan_cell(folder, contestant, train, validation, tests, seed, grid.keeps_sentence_order)
                for seed in options.seeds
            }
            yield Row(contestant, training.name, own_figures, train, validation, cells)


def _command(options: ReproduceOptions) -> str:
    """The flags that decide the figures."""
    words = ["ima", "reproduce", options.table, "--scale", options.scale]
    words += ["--seeds", ",".join(map(str, options.seeds))] if options.seeds != (0,) else []
    words += ["--models", *options.models] if options.models else []
    for flag, value in (("--max-steps", options.max_steps), ("--data", options.data), ("--glove", options.glove)):
        words += [flag, str(value)] if value else []
    return shlex.join(words + ["--proofs"] * options.proofs)
