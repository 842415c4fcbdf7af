"""The cards in model_cards/, from the result files there: `python -m ima.reference_cards [JSON_FILE ...]`.

Each argument is first copied in without its local paths. It is a report of `ima reproduce table4` or, for a
ready checkpoint, a report of `ima evaluate` or the `run.json` of its training.
"""

import re
import shlex
import sys
from pathlib import Path
from statistics import fmean
from typing import Any

from huggingface_hub import ModelCard

from ima.cards.commands import without_local_path
from ima.cards.model_card import model_card
from ima.evaluation.report import beats_guessing, best_baseline
from ima.experiments.presets import paper
from ima.experiments.presets.grids import TABLE4_SETS
from ima.experiments.presets.scales import SCALES
from ima.inference.checkpoints import MODEL_CARDS
from ima.publishing import READY
from ima.ready import adopt_record, ready_card
from ima.support.files import read_json, write_json
from ima.support.markdown import code, table

Json = dict[str, Any]


def reference_cards(folder: Path) -> dict[str, ModelCard]:
    files = (folder / f"table4-{scale}.json" for scale in SCALES)  # the fullest first
    reports = [read_json(file) for file in files if file.is_file()]
    cards = {name: _paper_model_card(name, reports) for name in paper.ACCURACIES["table4"]}
    return {**cards, **{name: ready_card(folder / name) for name in READY}}  # these describe their weights instead


def _paper_model_card(name: str, reports: list[Json]) -> ModelCard:
    rows = [_measured(report, row) for report in reports for row in report["rows"] if row["model"] == name]
    rows = [row for row in rows if row["runs"]]
    # Another encoder's scores must not be indexed under this one's name, and an index holds one run.
    indexed = next((row["results"].values() for row in rows if not row["substitute"]), ())
    figures = [f"{figure:.3f}" for figure in paper.ACCURACIES["table4"][name][0]]
    variables = {"name": name, "pretrained": name == paper.ROBERTA, "rows": rows}
    papers_figures = table(["", *TABLE4_SETS], [["The paper's", *figures]])
    return model_card("paper_model", name, indexed, {}, papers_figures=papers_figures, **variables)


def _is_clearly_above(run: Json, shortcut: float) -> bool:
    """A whole test set by its paired test and its twins, and one depth by its interval."""
    if "beats_baselines" in run:
        return run["beats_baselines"] and beats_guessing(run)
    return not run.get("interval") or run["interval"][0] > shortcut


def _mean(runs: list[Json]) -> Json:
    """The first seed's result, with the mean accuracy of all and the weakest of their verdicts."""
    depths = {depth: _mean([run["by_depth"][depth] for run in runs]) for depth in runs[0].get("by_depth", ())}
    best, accuracy = best_baseline(runs[0]), fmean(run["accuracy"] for run in runs)
    is_weak = best and (accuracy <= best[1] or not all(_is_clearly_above(run, best[1]) for run in runs))
    shown = {"ours": f"{accuracy:.3f}{' †' if is_weak else ''}", "shortcut": f"{best[1]:.3f}" if best else "n/a"}
    return {**runs[0], "accuracy": accuracy, "by_depth": depths, "best": best and best[0], **shown}


def _measured(report: Json, row: Json) -> Json:
    """The row with its two tables, overall and by depth."""
    results, overall = {}, []
    for column in report["columns"]:
        if not (runs := row["scores"][name := column["name"]]["results"]):
            overall.append([name, "", "", "not run", ""])
            continue
        results[name] = result = {**_mean(runs), "dataset": column["dataset"], "source": column["source"]}
        shortcut = result["shortcut"] + (f" ({code(result['best'])})" if result["best"] else "")
        data = f"{code(result['dataset'])} ({result['source']})"
        overall.append([name, data, f"{result['n']:,}", result["ours"], shortcut])
    depths = sorted({depth for result in results.values() for depth in result["by_depth"]}, key=lambda d: (len(d), d))
    by_depth = []
    for name, result in results.items():
        parts = map(result["by_depth"].get, depths)
        by_depth.append([name, *("{ours} ({shortcut}; {n:,})".format(**part) if part else "" for part in parts)])
    tables = {
        "overall": table(["Test set", "Data", "Questions", "Accuracy", "Best shortcut"], overall),
        "by_depth": table(["Test set", *(f"Depth {depth}" for depth in depths)], by_depth),
    }
    return {"command": report["command"], **row, "results": results, **tables}


def adopt(file: Path, folder: Path) -> None:
    if (report := read_json(file)).get("table") != "table4":
        return adopt_record(file, folder)
    command = shlex.join(map(without_local_path, shlex.split(report["command"])))
    report["command"] = re.sub(r"--data .*?(?= --|$)", "--data DATA_FOLDER", command)
    target = folder / f"table4-{report['scale']}.json"
    earlier = read_json(target) if target.is_file() else report
    # A table can be run a model at a time. An earlier row on the same test sets stays, with its command and its rank.
    if [column["sha256"] for column in earlier["columns"]] == [column["sha256"] for column in report["columns"]]:
        models = {row["model"] for row in report["rows"]}
        kept = [{"command": earlier["command"], **row} for row in earlier["rows"] if row["model"] not in models]
        report["rows"] = kept + report["rows"]
    write_json(target, report)


if __name__ == "__main__":
    from ima.commands.process import as_a_command

    with as_a_command():
        for argument in sys.argv[1:]:
            adopt(Path(argument), MODEL_CARDS)
        for name, card in reference_cards(MODEL_CARDS).items():
            card.save(MODEL_CARDS / name / "README.md")
