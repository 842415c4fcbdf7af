"""Table 2: how many questions each dataset has at each depth."""

from typing import Any

from deduction.generation.dice import SPLITS
from ima.experiments.formats import Table
from ima.experiments.presets import paper
from ima.experiments.presets.grids import PARARULE_PLUS_SAMPLE, RULETAKER_STYLE
from ima.experiments.presets.sources import NoData, Source, Sources
from ima.experiments.report import GENERATED_DATA

TITLE = "Table 2: questions at each depth"


def _source(dataset: str, depth: int, sources: Sources) -> Source:
    if dataset == "PARARULES":
        return Source("pararules:all_with_ext") if sources.reads_official else RULETAKER_STYLE
    if dataset == "PARARULE-Plus":
        if sources.reads_official:
            return Source(f"pararule_plus_official:depth{depth}")
        return PARARULE_PLUS_SAMPLE if sources.scale.name == "tiny" else Source(f"pararule_plus:depth{depth}")
    return Source("conceptrules_v2:full" if "full" in dataset else "conceptrules_v2:simplified")


def count_questions(sources: Sources) -> tuple[list[dict[str, Any]], Table]:
    """An entry for each figure of the paper's table, and the table."""
    entries, lines = [], []
    for dataset, splits in paper.QUESTION_COUNTS.items():
        for split, figures in zip(SPLITS, splits, strict=True):
            cells, stand_in = [""] * len(figures), "none"
            for depth, figure in ((depth, figure) for depth, figure in enumerate(figures) if figure):
                entry: dict[str, Any] = {"dataset": dataset, "split": split, "depth": depth, "paper": figure}
                try:
                    rows = sources.rows(_source(dataset, depth, sources), split)
                    entry.update(n=rows.by_depth.get(str(depth), 0), source=rows.source, not_run=None)
                except NoData as reason:
                    entry.update(n=None, source=None, not_run=str(reason))
                entries.append(entry)
                cells[depth] = ("not run" if entry["not_run"] else f"{entry['n']:,}") + f" (paper {figure:,})"
                stand_in = GENERATED_DATA if entry["source"] == "generated" else stand_in
            lines.append([dataset, split, stand_in, *cells])
    return entries, Table("", ["Dataset", "Split", "Stand-ins", *(f"Depth={depth}" for depth in range(6))], [lines])
