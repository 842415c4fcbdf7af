"""The cards in model_cards/, from the result files there: `python -m ima.reference_cards [JSON_FILE ...]`.

Each argument is first copied in without its local paths. It is a report of `ima reproduce table4` or, for a
ready checkpoint, a report of `ima evaluate` or the `run.json` of its training.
"""

import json
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from huggingface_hub import ModelCard

from deduction.errors import InputError
from ima.cards.model_card import without_local_path
from ima.cards.rendering import model_card
from ima.evaluation.report import best_baseline
from ima.experiments.presets import paper
from ima.experiments.presets.grids import GRIDS
from ima.experiments.presets.scales import SCALES
from ima.experiments.presets.sources import Sources
from ima.experiments.results import with_earlier_rows
from ima.publishing import READY
from ima.ready import adopt_record, ready_card
from ima.support.files import replacing, write_json
from ima.support.markdown import code, table

FOLDER = Path("model_cards")

Report = Mapping[str, Any]


def reference_cards(folder: Path) -> dict[str, ModelCard]:
    reports = [_read(file) for scale in SCALES if (file := folder / f"table4-{scale}.json").is_file()]  # fullest first
    cards = {name: _paper_model_card(name, reports) for name in paper.ACCURACIES["table4"]}
    return {**cards, **{name: ready_card(folder / name) for name in READY}}  # these describe their weights instead


def _read(file: Path) -> dict[str, Any]:
    return json.loads(file.read_text(encoding="utf-8"))


def _paper_model_card(name: str, reports: Sequence[Report]) -> ModelCard:
    runs, pretrained = _runs_of(name, reports), name == paper.ROBERTA
    tests = GRIDS["table4"](Sources(SCALES["full"], Path(), None)).tests
    figures = table(["", *tests], [["The paper's", *(f"{each:.3f}" for each in paper.ACCURACIES["table4"][name][0])]])
    # Another encoder's scores must not be indexed under this one's name, and an index holds one run.
    own = [(report, row) for report, row in runs if not (pretrained and SCALES[report["scale"]].encoder)]
    indexed = (result for report, row in own[:1] for result in _mean_results(report, row).values())
    rows = [{"command": report["command"], **row, **_tables(report, row)} for report, row in runs]
    return model_card(
        "paper_model", name, indexed, {}, name=name, pretrained=pretrained, papers_figures=figures, rows=rows
    )


def _runs_of(name: str, reports: Sequence[Report]) -> list[tuple[Report, Report]]:
    return [(report, row) for report in reports for row in report["rows"] if row["model"] == name and row["runs"]]


def _mean_results(report: Report, row: Report) -> dict[str, dict[str, Any]]:
    """For each column that was run, a result in the form of `ima evaluate` with accuracies averaged over seeds."""

    def mean(parts: Sequence[Report]) -> dict[str, Any]:
        return {**parts[0], "accuracy": fmean(part["accuracy"] for part in parts)}

    return {
        column["name"]: {
            **mean(results),
            "within_error": any(result.get("beats_baselines") is False for result in results),
            "dataset": column["dataset"],
            "source": column["source"],
            "by_depth": {depth: mean([r["by_depth"][depth] for r in results]) for depth in results[0]["by_depth"]},
        }
        for column in report["columns"]
        if (results := row["scores"][column["name"]]["results"])
    }


def _tables(report: Report, row: Report) -> dict[str, str]:
    results = _mean_results(report, row)
    depths = sorted({depth for result in results.values() for depth in result["by_depth"]}, key=lambda d: (len(d), d))

    def overall(name: str) -> list[str]:
        if not (result := results.get(name)):
            return [name, "", "", "not run", ""]
        best = best_baseline(result)
        shortcut = f"{best[1]:.3f} ({code(best[0])})" if best else "n/a"
        data = f"{code(result['dataset'])} ({result['source']})"
        return [name, data, f"{result['n']:,}", _accuracy(result), shortcut]

    def by_depth(name: str) -> list[str]:
        parts = (results[name]["by_depth"].get(depth) for depth in depths)
        return [name, *(_beside_shortcut(part) if part else "" for part in parts)]

    header = ["Test set", "Data", "Questions", "Accuracy", "Best shortcut"]
    return {
        "overall": table(header, (overall(column["name"]) for column in report["columns"])),
        "by_depth": table(["Test set", *(f"Depth {depth}" for depth in depths)], map(by_depth, results)),
    }


def _accuracy(part: dict[str, Any]) -> str:
    best = best_baseline(part)
    is_marked = part.get("within_error") or (best and part["accuracy"] <= best[1])
    return f"{part['accuracy']:.3f}" + (" †" if is_marked else "")


def _beside_shortcut(part: dict[str, Any]) -> str:
    best = best_baseline(part)
    return f"{_accuracy(part)} ({f'{best[1]:.3f}' if best else 'n/a'}; {part['n']:,})"


def adopt(file: Path, folder: Path) -> None:
    if (report := _read(file)).get("table") != "table4":
        return adopt_record(file, folder)
    target, report["command"] = folder / f"table4-{report['scale']}.json", _public(report["command"])
    write_json(target, with_earlier_rows(report, _read(target)) if target.is_file() else report)


def _public(command: str) -> str:
    words = shlex.split(command)
    flags = ["", *words[:-1]]
    return shlex.join(
        "DATA_FOLDER" if flag == "--data" else without_local_path(word) for flag, word in zip(flags, words, strict=True)
    )


def write_cards(folder: Path) -> None:
    for name, card in reference_cards(folder).items():
        with replacing(folder / name / "README.md") as temporary:
            card.save(temporary)


if __name__ == "__main__":
    try:
        if not FOLDER.is_dir():
            raise InputError(f"there is no {FOLDER}/ here; run this in the root of a clone")
        for argument in sys.argv[1:]:
            adopt(Path(argument), FOLDER)
        write_cards(FOLDER)
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(2) from None
