"""Table 2: how many questions each dataset has at each depth."""

from typing import Any

from deduction.generation.dice import SPLITS
from ima.experiments.presets import paper
from ima.experiments.presets.grids import PARARULE_PLUS_SAMPLE, RULETAKER_STYLE
from ima.experiments.presets.sources import NoData, Source, Sources

TITLE = "Table 2: questions at each depth"


def _source(dataset: str, depth: int, sources: Sources) -> Source:
    if dataset == "PARARULES":
        return Source("pararules:all_with_ext") if sources.reads_official else RULETAKER_STYLE
    if dataset == "PARARULE-Plus":
        if sources.reads_official:
            return Source(f"pararule_plus_official:depth{depth}")
        return PARARULE_PLUS_SAMPLE if sources.scale.name == "tiny" else Source(f"pararule_plus:depth{depth}")
    return Source("conceptrules_v2:full" if "full" in dataset else "conceptrules_v2:simplified")


def count_questions(sources: Sources) -> list[dict[str, Any]]:
    """An entry for each figure of the paper's table."""
    entries = []
    for dataset, splits in paper.QUESTION_COUNTS.items():
        for split, figures in zip(SPLITS, splits, strict=True):
            for depth, figure in enumerate(figures):
                if figure is None:
                    continue
                entry = {"dataset": dataset, "split": split, "depth": depth, "paper": figure}
                try:
                    rows = sources.rows(_source(dataset, depth, sources), split)
                except NoData as reason:
                    entries.append({**entry, "n": None, "source": None, "not_run": str(reason)})
                else:
                    count = rows.by_depth.get(str(depth), 0)
                    entries.append({**entry, "n": count, "source": rows.origin, "not_run": None})
    return entries
