"""One table of the paper, from the arguments of `ima reproduce` to its Markdown and JSON."""

import logging
import shlex
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deduction.errors import InputError
from ima.experiments import counts, paper
from ima.experiments.cell import Cell, plan_cell
from ima.experiments.contestants import Contestant, enter, find_embeddings
from ima.experiments.grids import GRIDS, Grid
from ima.experiments.jobs import run_cells
from ima.experiments.markdown import to_markdown
from ima.experiments.results import Column, Row, summarise
from ima.experiments.scales import SCALES, Scale
from ima.experiments.sources import NoData, Sources
from ima.files import check_writable, replacing, write_json

log = logging.getLogger(__name__)

FORMAT_VERSION = 1


def reproduce(args: Namespace) -> None:
    scale, root = SCALES[args.scale], Path(args.output_dir).expanduser().absolute()
    json_file = root / f"{args.table}-{scale.name}.json"
    check_writable(json_file)
    sources = Sources(scale, root / "data" / scale.name, args.data)
    heading = {
        "format_version": FORMAT_VERSION,
        "table": args.table,
        "scale": scale.name,
        "command": _command(args),
        "paper": paper.CITATION,
    }
    if args.table == "table2":
        _show(
            _write(json_file, {**heading, "title": counts.TITLE, "counts": counts.count_questions(sources)}), json_file
        )
        return

    grid = GRIDS[args.table](sources)
    if args.data and all(source.generator for source in grid.tests.values()):
        log.warning("--data is not used: %s runs on generated data at the %s scale.", args.table, scale.name)
    contestants = _contestants(args, scale, root)
    columns = list(_columns(grid, sources))
    if all(column.not_run for column in columns):
        raise InputError(f"{args.table} has nothing to test on ({columns[0].not_run}); give a folder that has it")
    rows = list(_rows(args, grid, contestants, columns, sources, root / "cells"))
    if all(row.not_run for row in rows):
        raise InputError(f"{args.table} has nothing to train on ({rows[0].not_run}); add it, or use --scale cpu")

    cells = list({cell.folder: cell for row in rows for cell in row.cells.values()}.values())
    waiting = [cell for cell in cells if not cell.is_finished()]
    log.info("%d cells, of which %d are already finished", len(cells), len(cells) - len(waiting))
    heading.update(title=grid.title, seeds=args.seeds, notes=grid.notes)
    failures: dict[str, str] = {}

    def write_report() -> str:
        return _write(json_file, {**heading, **summarise(columns, rows, failures)})

    def on_end(cell: Cell, failure: str | None) -> None:
        if failure:
            failures[cell.folder] = failure
        log.info("%s %s", cell.name, f"failed: {failure}" if failure else "has finished")
        write_report()  # so that a grid which is cut short leaves what it has

    write_report()
    run_cells(waiting, args.jobs, on_end)
    _show(write_report(), json_file)
    if failures:
        raise InputError(f"{len(failures)} of {len(cells)} cells failed; the first: {next(iter(failures.values()))}")


def _contestants(args: Namespace, scale: Scale, root: Path) -> list[Contestant]:
    names = list(dict.fromkeys(args.models or paper.ACCURACIES[args.table]))
    glove = args.glove or ("none" if scale.name == "tiny" else None)
    embeddings = find_embeddings(glove) if set(names) & set(paper.RECURRENT) else None
    return [enter(name, scale, args.max_steps, embeddings, root) for name in names]


def _columns(grid: Grid, sources: Sources) -> Iterator[Column]:
    for name, source in grid.tests.items():
        try:
            yield Column(name, source.name, sources.rows(source, "test"))
        except NoData as reason:
            log.warning("%s will not be run: %s", name, reason)
            yield Column(name, source.name, None, str(reason))


def _rows(
    args: Namespace, grid: Grid, contestants: list[Contestant], columns: list[Column], sources: Sources, folder: Path
) -> Iterator[Row]:
    tests = [column.rows for column in columns if column.rows]
    for contestant in contestants:
        figures = paper.ACCURACIES[args.table].get(contestant.name) or [None] * len(grid.trainings)
        for training, own_figures in zip(grid.trainings, figures, strict=True):
            try:
                train = [sources.rows(source, "train") for source in (*training.sources, *training.additions)]
                validation = [sources.rows(source, "validation") for source in training.sources]
            except NoData as reason:
                yield Row(contestant, training.name, own_figures, [], [], {}, str(reason))
                continue
            cells = {
                seed: plan_cell(folder, contestant, train, validation, tests, seed, grid.keeps_sentence_order)
                for seed in args.seeds
            }
            yield Row(contestant, training.name, own_figures, train, validation, cells)


def _command(args: Namespace) -> str:
    """The flags that decide the figures."""
    words = ["ima", "reproduce", args.table, "--scale", args.scale]
    words += ["--seeds", ",".join(map(str, args.seeds))] if args.seeds != [0] else []
    words += ["--models", *args.models] if args.models else []
    for flag, value in (("--max-steps", args.max_steps), ("--data", args.data), ("--glove", args.glove)):
        words += [flag, str(value)] if value else []
    return shlex.join(words)


def _write(json_file: Path, report: dict[str, Any]) -> str:
    write_json(json_file, report)
    markdown = to_markdown(report)
    with replacing(json_file.with_suffix(".md")) as temporary:
        temporary.write_text(markdown, encoding="utf-8")
    return markdown


def _show(markdown: str, json_file: Path) -> None:
    print(markdown, end="")
    log.info("Wrote %s and %s", json_file.with_suffix(".md"), json_file.name)
