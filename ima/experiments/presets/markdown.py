"""A report as Markdown. It shows nothing that the JSON does not hold."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from ima.experiments.formats import beats_shortcuts, markdown_table, tests_table
from ima.support.markdown import bullets, escaped, table
from ima.support.terminal import printable


def to_markdown(report: dict[str, Any]) -> str:
    figures, notes = _counts(report["counts"]) if "counts" in report else _accuracies(report)
    notes = [f'Figures marked "paper" are from {report["paper"]}. The others were measured by this command.', *notes]
    command = printable(report["command"]).replace("\n", "\\n")
    parts = [f"## {report['title']}", f"    {command}", figures, bullets(map(escaped, notes))]
    if "tests" in report:  # an earlier release's report has none
        tests = tests_table(report, [column["name"] for column in report["columns"] if not column["not_run"]])
        parts += [markdown_table(tests)] if tests else []
    return "\n\n".join(parts) + "\n"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return table(list(map(escaped, header)), (list(map(escaped, row)) for row in rows))


def _accuracies(report: dict[str, Any]) -> tuple[str, list[str]]:
    columns, rows = report["columns"], report["rows"]
    headings = [c["name"] + (" (generated)" if c["source"] == "generated" else "") for c in columns]
    body = [
        [
            f"{row['substitute']} in place of {row['model']}" if row["substitute"] else row["model"],
            row["training"],
            ", ".join(row["stand_ins"]) or "none",
            *(_score(report, row, column) for column in columns),
            _standing(row),
        ]
        for row in rows
    ]
    body.append(["Best shortcut baseline", "", "", *map(_baseline, columns), ""])
    body.append(["Questions", "", "", *(f"{c['n']:,}" if c["n"] else "" for c in columns), ""])

    seeds = ", ".join(map(str, report["seeds"]))
    above = "significantly above" if "shortcut_tests" in report else "above"
    notes = [
        f"Ours is the mean ± the standard deviation over seeds {seeds}." if "," in seeds else f"Ours is seed {seeds}.",
        f"† is not {above} the best shortcut baseline, and so is no evidence of reasoning.",
        "Ranks compare mean accuracy over the columns, among models with the same training data.",
        *report["notes"],
        "Test data: " + "; ".join(f"{c['name']} is {c['dataset']}" for c in columns if not c["not_run"]) + ".",
        *(f"{c['name']} has no test file. Its dev rows chose no checkpoint." for c in columns if _is_dev(c)),
        *(f"{c['name']} was not run: {c['not_run']}." for c in columns if c["not_run"]),
        *(f"{row['model']}, {row['training']} ({row['status']}): {row['reason']}." for row in rows if row["reason"]),
        *(note for row in rows for note in _losses(row)),
    ]
    return _table(["Model", "Trained on", "Stand-ins", *headings, "Rank"], body), notes


def _losses(row: dict[str, Any]) -> Iterator[str]:
    """What the first run could not read. The seed changes neither the vocabulary nor the limit on length."""
    tests = [score["results"][0] for score in row["scores"].values() if score["results"]]
    for key, what in (("truncated_rows", "questions had a truncated context"), ("unknown_words", "words were unknown")):
        in_training = row["runs"][0]["counts"].get(key, 0) if row["runs"] else 0
        in_tests = sum(result.get(key, 0) for result in tests)
        if in_training or in_tests:
            yield f"{row['model']}, {row['training']}: {in_training:,} training and {in_tests:,} test {what}."


def _score(report: dict[str, Any], row: dict[str, Any], column: dict[str, Any]) -> str:
    score, best = row["scores"][column["name"]], column["best_baseline"]
    if score["mean"] is None:
        ours = "not run" if column["not_run"] else row["status"]
    else:
        ours = f"{score['mean']:.3f}" + ("" if score["std"] is None else f" ± {score['std']:.3f}")
        beats = beats_shortcuts(report, row["model"], column["name"], training=row["training"])
        ours += " †" if beats is False or (best and score["mean"] <= best["accuracy"]) else ""
    return ours if score["paper"] is None else f"{ours} (paper {score['paper']:.3f}{' on test' * _is_dev(column)})"


def _is_dev(column: dict[str, Any]) -> bool:
    return column.get("split") == "validation"


def _baseline(column: dict[str, Any]) -> str:
    best = column["best_baseline"]
    return f"{best['accuracy']:.3f} ({best['name']})" if best else "not run"


def _standing(row: dict[str, Any]) -> str:
    runs = row["runs"]
    if row["status"] != "finished":
        return row["status"] + (f"; only seeds {', '.join(str(run['seed']) for run in runs)} shown" if runs else "")
    if row["never_left_chance"]:
        return "never left chance"
    stuck = sum(run["never_left_chance"] for run in runs)
    return str(row["rank"]) + (f" ({stuck} of {len(runs)} seeds never left chance)" if stuck else "")


def _counts(entries: list[dict[str, Any]]) -> tuple[str, list[str]]:
    depths = sorted({entry["depth"] for entry in entries})
    body = []
    for (dataset, split), group in groupby(entries, key=lambda entry: (entry["dataset"], entry["split"])):
        own = {entry["depth"]: entry for entry in group}
        generated = any(entry["source"] == "generated" for entry in own.values())
        cells = [_count(own[depth]) if depth in own else "" for depth in depths]
        body.append([dataset, split, "generated data" if generated else "none", *cells])
    reasons = dict.fromkeys(entry["not_run"] for entry in entries if entry["not_run"])
    header = ["Dataset", "Split", "Stand-ins", *(f"Depth={depth}" for depth in depths)]
    return _table(header, body), [f"Not run: {reason}." for reason in reasons]


def _count(entry: dict[str, Any]) -> str:
    return ("not run" if entry["not_run"] else f"{entry['n']:,}") + f" (paper {entry['paper']:,})"
