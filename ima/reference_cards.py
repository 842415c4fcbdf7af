"""The cards in model_cards/, from the result files there: `python -m ima.reference_cards [JSON_FILE ...]`.

Each argument is first copied in without its local paths. It is a report of `ima reproduce table4` or, for the
ready IMA-FC, a report of `ima evaluate` or the `run.json` of its training.
"""

import hashlib
import json
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from huggingface_hub import ModelCard

from deduction.errors import InputError
from ima import card_sections as sections
from ima.experiments import paper
from ima.experiments.grids import GRIDS
from ima.experiments.scales import SCALES
from ima.experiments.sources import Sources
from ima.files import replacing, write_json
from ima.markdown import bullets, code, code_block, table
from ima.model_card import citations, training_section, without_local_path
from ima.ready import halved_weights
from ima.report import best_baseline

FOLDER = Path("model_cards")
GENERATED = "<!-- Written by `python -m ima.reference_cards` from the result files in model_cards/. Do not edit. -->"
NOT_RUN = "not run"
READY = "ima-fc"

_NO_RECORD = "No record of the run is kept here. The project's `docs/ima_fc.md` has the training command."
_ROBERTA = sections.Kind(
    "RoBERTa-Large",
    f"The paper's pretrained baseline, `FacebookAI/roberta-large`. {sections.TRANSFORMER.summary}",
    sections.TRANSFORMER.limits,
)
_ROBERTA_CITATION = "The pretrained weights are by Facebook AI; `FacebookAI/roberta-large` on the Hub has their card."

Report = Mapping[str, Any]


def reference_cards(folder: Path) -> dict[str, ModelCard]:
    reports = [_read(file) for file in sorted(folder.glob("table4-*.json"))]
    cards = {name: _paper_model_card(name, reports) for name in paper.ACCURACIES["table4"]}
    return {**cards, READY: _ready_card(folder / READY)}


def _read(file: Path) -> dict[str, Any]:
    return json.loads(file.read_text(encoding="utf-8"))


def _weights_digest(folder: Path) -> str | None:
    weights = folder / "model.safetensors"
    return hashlib.sha256(weights.read_bytes()).hexdigest() if weights.is_file() else None


def _ready_card(folder: Path) -> ModelCard:
    def current(pattern: str) -> list[dict[str, Any]]:
        """Without the files that were made for other weights than these."""
        digest = _weights_digest(folder)
        return [each for each in map(_read, sorted(folder.glob(pattern))) if each.get("weights", digest) == digest]

    kind, records = sections.KINDS[READY], current("run.json")
    results = [result for report in current("results*.json") for result in report["results"]]
    names = dict.fromkeys(result["dataset"] for result in results)
    command = shlex.join(["ima", "evaluate", "--model", f"model_cards/{READY}", "--dataset", *names])
    scores = [
        code_block(command, "bash"),
        *(part for result in results for part in sections.result_section(result)),
        sections.SHORTCUTS,
    ]
    return sections.build_card(
        kind.title,
        [
            GENERATED,
            f"Says whether a statement follows from facts and rules written in English, with a proof. {kind.summary}",
            "## Use",
            "This is the checkpoint that `ima ask` uses. In a clone, with the package installed, its path is "
            f"`model_cards/{READY}`. A copy on the Hub carries its own code.",
            sections.usage(has_code=True),
            "## Results",
            *(scores if results else [f"{NOT_RUN.capitalize()} for these weights."]),
            "## Training",
            *(training_section(records[0], _read(folder / "config.json")) if records else [_NO_RECORD]),
            "## Limits",
            bullets([*kind.limits, *sections.GENERAL_LIMITS]),
            "## Citations",
            bullets(citations(records[0]) if records else [sections.PAPER]),
        ],
        sections.model_index(result for result in results if not result.get("shuffled")),
        license="apache-2.0",
    )


def _paper_model_card(name: str, reports: Sequence[Report]) -> ModelCard:
    kind = _ROBERTA if name == paper.ROBERTA else sections.KINDS[name]
    runs = _runs_of(name, reports)
    tests = GRIDS["table4"](Sources(SCALES["full"], Path(), None)).tests
    figures = [f"{figure:.3f}" for figure in paper.ACCURACIES["table4"][name][0]]
    return sections.build_card(
        kind.title,
        [
            GENERATED,
            f"Says whether a statement follows from facts and rules written in English. {kind.summary}",
            "## Use",
            "This folder holds no weights. Train the model, then load the run's folder:",
            code_block(f"accelerate launch train.py --model {name} --output-dir runs/{name}", "bash"),
            sections.usage(has_code=name != paper.ROBERTA, path=f"runs/{name}"),
            "## The paper's figures",
            "Accuracy on PARARULES as printed in Table 4 of Bao et al. (2022). These are not our measurements.",
            table(["", *tests], [["The paper's", *figures]]),
            "## Our results",
            *(part for report, row in runs for part in table4_section(report, row)),
            sections.SHORTCUTS if runs else f"{NOT_RUN.capitalize()}. `ima reproduce table4` runs it.",
            "## Limits",
            bullets([*kind.limits, *sections.GENERAL_LIMITS]),
            "## Citations",
            bullets([sections.PAPER, _ROBERTA_CITATION if name == paper.ROBERTA else sections.GLOVE]),
        ],
        # Another encoder's scores must not be indexed under this one's name.
        sections.model_index(
            result
            for report, row in runs
            if name != paper.ROBERTA or not SCALES[report["scale"]].encoder
            for result in _mean_results(report, row).values()
        ),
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
            "dataset": column["dataset"],
            "source": column["source"],
            "by_depth": {depth: mean([r["by_depth"][depth] for r in results]) for depth in results[0]["by_depth"]},
        }
        for column in report["columns"]
        if (results := row["scores"][column["name"]]["results"])
    }


def table4_section(report: Report, row: Report) -> list[str]:
    results, run = _mean_results(report, row), row["runs"][0]
    depths = sorted({depth for result in results.values() for depth in result["by_depth"]}, key=lambda d: (len(d), d))

    def overall(name: str) -> list[str]:
        if not (result := results.get(name)):
            return [name, "", "", NOT_RUN, ""]
        best = best_baseline(result)
        shortcut = f"{best[1]:.3f} ({code(best[0])})" if best else "n/a"
        data = f"{code(result['dataset'])} ({result['source']})"
        return [name, data, f"{result['n']:,}", _accuracy(result), shortcut]

    def by_depth(name: str) -> list[str]:
        parts = (results[name]["by_depth"].get(depth) for depth in depths)
        return [name, *(_beside_shortcut(part) if part else "" for part in parts)]

    data = ", ".join(
        f"{code(each['dataset'])} ({each['source']}, {each['n']:,} questions)" for each in row["training_data"]
    )
    facts = [
        f"Trained on {data} for {run['steps']:,} steps, on {run['device']}.",
        f"Embeddings: {code(run['embeddings'])}. Trained parameters: {run['parameters']:,}.",
        f"Seeds: {', '.join(str(each['seed']) for each in row['runs'])}.",
    ]
    if row["stand_ins"]:
        facts.insert(0, f"**This is not the paper's setting.** Stand-ins: {', '.join(map(code, row['stand_ins']))}.")
    if row["never_left_chance"]:
        facts.append("The model never left chance on its validation data.")
    return [
        code_block(report["command"], "bash"),
        bullets(facts),
        table(
            ["Test set", "Data", "Questions", "Accuracy", "Best shortcut"],
            (overall(column["name"]) for column in report["columns"]),
        ),
        "By the question's depth, with the best shortcut for that depth and the number of questions in brackets:",
        table(["Test set", *(f"Depth {depth}" for depth in depths)], map(by_depth, results)),
        "† is not above the best shortcut baseline, and so is no evidence of reasoning.",
    ]


def _accuracy(part: dict[str, Any]) -> str:
    best = best_baseline(part)
    return f"{part['accuracy']:.3f}" + (" †" if best and part["accuracy"] <= best[1] else "")


def _beside_shortcut(part: dict[str, Any]) -> str:
    best = best_baseline(part)
    return f"{_accuracy(part)} ({f'{best[1]:.3f}' if best else 'n/a'}; {part['n']:,})"


def adopt(file: Path, folder: Path) -> None:
    report, weights = _read(file), _weights_digest(folder / READY)
    if report.get("table") == "table4":
        write_json(folder / f"table4-{report['scale']}.json", {**report, "command": _public(report["command"])})
        return
    is_run = "arguments" in report
    source = file.parent if is_run else Path(report.get("model", file))
    digest = _weights_digest(source)
    if is_run and digest and digest != weights:  # the ready copy is in half precision
        digest = hashlib.sha256(halved_weights(source)).hexdigest()
    if digest != weights:
        raise InputError(f"{file} is neither a table4 report nor about the weights in {folder / READY}; leave it out")
    if is_run:
        for holder, name in (("arguments", "dataset"), ("arguments", "validation"), ("recipe", "datasets")):
            report[holder][name] = report[holder][name] and list(map(without_local_path, report[holder][name]))
    else:
        report["model"] = f"model_cards/{READY}"
    write_json(folder / READY / ("run.json" if is_run else "results.json"), {**report, "weights": weights})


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
