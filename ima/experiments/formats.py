"""A comparison's report as Markdown, LaTeX, CSV and JSON. They show nothing that the JSON does not hold."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from ima.evaluation.report import p_text
from ima.support import markdown
from ima.support.terminal import printable

Report = Mapping[str, Any]

_LOSSES = {
    "no_answer": "questions got no answer",
    "unparsed_replies": "replies gave no clear answer",
    "cut_replies": "replies were cut",
    "truncated_rows": "contexts lost their end",
    "rows_with_fewer_shots": "prompts had no room for all the shots",
    "unknown_words": "words were outside its vocabulary",
}
_LATEX = {
    **{sign: rf"\{sign}" for sign in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": "$<$", ">": "$>$", "±": r"$\pm$", "†": r"$\dagger$", "[": "{[}", "]": "{]}", "*": "{*}"},
    "≤": r"$\leq$",
}


class Bold(str):
    pass


class Table(NamedTuple):
    caption: str
    header: list[str]
    sections: list[list[list[str]]]  # of rows, of cells


def _lookup(report: Report) -> dict[tuple[str, str], Report]:
    return {(result["model"], result["dataset"]): result for result in report["results"]}


def _fullest(report: Report, dataset: str) -> list[Report]:
    """Its results on the most questions, whose shortcuts are shown. A model may have a limit of its own."""
    results = [result for result in report["results"] if result["dataset"] == dataset]
    return [result for result in results if result["n"] == max(other["n"] for other in results)]


def _questions(report: Report, dataset: Report) -> int:
    return next((result["n"] for result in _fullest(report, dataset["dataset"])), dataset["n"])


def _shortcuts(report: Report) -> dict[str, dict[str, float | None]]:
    """Each one's accuracy on each dataset."""
    found: dict[str, dict[str, float | None]] = {}
    for result in (result for each in report["datasets"] for result in _fullest(report, each["dataset"])):
        for name, accuracy in result["baselines"].items():
            found.setdefault(name, {}).setdefault(result["dataset"], accuracy)
    return found


def _is_best(report: Report, result: Report) -> bool:
    """Whether no other model is clearly above it, and it is clearly above the shortcuts."""
    tests = [test for test in report["tests"] if test["dataset"] == result["dataset"]]
    losers = (test["models"][test["difference"] > 0] for test in tests if test["significant"])
    beats = beats_shortcuts(report, result["model"], result["dataset"])
    return bool(tests) and result["model"] not in losers and beats is not False


def beats_shortcuts(report: Report, model: str, dataset: str, **place: str) -> bool | None:
    """By the paired test, if one was made."""
    wanted = {"model": model, "dataset": dataset, **place}.items()
    tests = (test for test in report.get("shortcut_tests", ()) if wanted <= test.items())
    return next((test["significant"] and test["difference"] > 0 for test in tests), None)


def _number(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.3f}"


def _accuracies(report: Report) -> Table:
    datasets, results = [each["dataset"] for each in report["datasets"]], _lookup(report)

    def score(result: Report | None) -> str:
        if result is None:
            return "failed"
        text = _number(result["accuracy"])
        text += "" if result["std"] is None else f" ± {result['std']:.3f}"
        text += " ({:.3f}-{:.3f})".format(*result["interval"]) if result["interval"] else ""
        text += " †" if beats_shortcuts(report, result["model"], result["dataset"]) is False else ""
        return Bold(text) if _is_best(report, result) else text

    def mean(accuracies: Sequence[Any]) -> list[str]:
        return [_number(None if None in accuracies else fmean(accuracies))] if datasets[1:] else []

    def of_model(name: str) -> list[str]:
        own = [results.get((name, dataset)) for dataset in datasets]
        return [name, *map(score, own), *mean([result and result["accuracy"] for result in own])]

    def of_shortcut(name: str, accuracies: Mapping[str, float | None]) -> list[str]:
        own = [accuracies.get(dataset) for dataset in datasets]
        return [f"shortcut: {name}", *map(_number, own), *mean(own)]

    caption = (
        "Accuracy, with the 95% interval over theories or ± the standard deviation over seeds. † is not significantly "
        "above the best shortcut. Bold is above it, and not significantly below any other model."
    )
    sections = [
        [of_model(model["model"]) for model in report["models"]],
        [of_shortcut(*item) for item in _shortcuts(report).items()],
        [["questions", *(f"{_questions(report, each):,}" for each in report["datasets"]), *[""] * bool(datasets[1:])]],
    ]
    return Table(caption, ["Model", *datasets, *["Mean"] * bool(datasets[1:])], sections)


def tests_table(report: Report, datasets: Sequence[str]) -> Table | None:
    """Of any study. It has a column for the training data where the tests name any."""
    every = [*report["tests"], *report["shortcut_tests"]]
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for test in every:
        names = test.get("models") or [test["model"], "best shortcut"]
        p = p_text(test["p"])
        text = f"{test['difference']:+.3f} (p {p if p.startswith('<') else f'= {p}'})"
        key = (*([test["training"]] if "training" in test else []), *names)
        rows.setdefault(key, {})[test["dataset"]] = Bold(text) if test["significant"] else text
    if not rows:
        return None
    caption = (
        f"Paired tests over theories, and over seeds where there are several. Each p is two-sided, with Holm's "
        f"correction for all {len(every):,} tests. Bold is p < 0.05."
    )
    header = [*["Trained on"] * ("training" in every[0]), "Lead of", "Over", *datasets]
    return Table(caption, header, [[[*key, *(own.get(name, "") for name in datasets)] for key, own in rows.items()]])


def _consistencies(report: Report) -> Table | None:
    edits = list(dict.fromkeys(name for result in report["results"] for name in result["perturbations"]))

    def row(dataset: str, name: str, parts: Mapping[str, Any]) -> list[str]:
        own = map(parts.get, edits)
        return [dataset, name, *(f"{p['accuracy']:.3f} / {p['consistency']:.3f}" if p else "n/a" for p in own)]

    def section(dataset: str) -> Iterator[list[str]]:
        results = [result for result in report["results"] if result["dataset"] == dataset]
        yield from (row(dataset, result["model"], result["perturbations"]) for result in results)
        parts = {edit: part for result in _fullest(report, dataset) for edit, part in result["perturbations"].items()}
        for name in dict.fromkeys(name for part in parts.values() for name in part["baselines"]):
            yield row(dataset, f"shortcut: {name}", {edit: part["baselines"].get(name) for edit, part in parts.items()})
        yield [dataset, "pairs", *(f"{parts[edit]['n']:,}" if edit in parts else "0" for edit in edits)]

    caption = "Accuracy on edited copies / the share of pairs whose answer changes just as its label does."
    sections = [list(section(each["dataset"])) for each in report["datasets"]]
    return Table(caption, ["Dataset", "Model", *edits], sections) if edits else None


def _tables(report: Report) -> list[Table]:
    datasets = [each["dataset"] for each in report["datasets"]]
    return list(filter(None, [_accuracies(report), tests_table(report, datasets), _consistencies(report)]))


def _notes(report: Report) -> Iterator[str]:
    if generated := [each["dataset"] for each in report["datasets"] if each["source"] == "generated"]:
        yield f"Generated data: {'all' if len(generated) == len(report['datasets']) else ', '.join(generated)}."
    for model in report["models"]:
        runs = [run for result in report["results"] if result["model"] == model["model"] for run in result["runs"]]
        limits = (own["limit"] for own in report["results"] if own["model"] == model["model"] and own["limit"])
        said = [f"scored and tested on a sample of {limit:,} questions of a dataset" for limit in set(limits)]
        if model["training_data"]:
            names = (own["dataset"] + " (generated)" * (own["source"] == "generated") for own in model["training_data"])
            said.append(f"trained on {', '.join(names)}")
        if stand_ins := [each for each in model["stand_ins"] if each != "generated data"]:  # in a table of the paper
            said.append(f"stand-ins: {', '.join(stand_ins)}")
        for run in () if stand_ins else model["runs"][:1]:
            said += [f"{run['steps']:,} step{'s' * (run['steps'] > 1)}", f"embeddings: {run['embeddings']}"]
            said += [f"learned from {run['supervision']}"] if run.get("supervision") else []
        if seeds := sorted({run["seed"] for run in runs} - {None}):
            said.append(f"seed{'s' * (len(seeds) > 1)} {', '.join(map(str, seeds))}")
        said += [f"{count:,} {text}" for key, text in _LOSSES.items() if (count := sum(r.get(key, 0) for r in runs))]
        said += [f"failed: {model['reason']}"] if model["reason"] else []
        if said:
            yield f"{model['model']}: {'; '.join(said)}."


def markdown_table(table: Table) -> str:
    def cell(text: str) -> str:
        return f"**{markdown.escaped(text)}**" if isinstance(text, Bold) else markdown.escaped(text)

    rows = (list(map(cell, row)) for section in table.sections for row in section)
    text = f"{markdown.table(list(map(cell, table.header)), rows)}\n\n{table.caption}"
    return text.replace("(p \\< 0.001)", "(p < 0.001)")


def to_markdown(report: Report) -> str:
    command = "    " + printable(report["command"]).replace("\n", "\\n")
    notes = markdown.bullets(map(markdown.escaped, _notes(report)))
    return "\n\n".join(filter(None, [command, *map(markdown_table, _tables(report)), notes])) + "\n"


def _latex(text: str) -> str:
    plain = "".join(_LATEX.get(sign, sign) for sign in markdown.one_line(text))
    plain = re.sub(r"-(?=-)", "-{}", plain)  # two would be set as one dash
    return rf"\textbf{{{plain}}}" if isinstance(text, Bold) else plain


def _latex_table(table: Table, notes: Sequence[str] = ()) -> Iterator[str]:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(_latex, cells)) + r" \\"

    yield from (r"\begin{table}", r"\centering", rf"\caption{{{_latex(' '.join([table.caption, *notes]))}}}")
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield from (rf"\begin{{tabular}}{{{'l' * len(table.header)}}}", r"\toprule", line(table.header))
    for section in table.sections:
        yield from (r"\midrule", *map(line, section))
    yield from (r"\bottomrule", r"\end{tabular}}", r"\end{table}", "")


def to_latex(report: Report) -> str:
    first, *others = _tables(report)
    lines = [r"% Needs \usepackage{booktabs,graphicx}", f"% {markdown.one_line(report['command'])}"]
    lines += _latex_table(first, list(_notes(report)))
    return "\n".join([*lines, *(line for table in others for line in _latex_table(table))])


def to_csv(report: Report) -> str:
    """A row for each model or shortcut on each dataset."""
    rows: list[dict[str, Any]] = []
    for result in report["results"]:
        row = {"model": result["model"], "kind": "model", **{key: result[key] for key in ("dataset", "source", "n")}}
        row.update(runs=len(result["runs"]), accuracy=result["accuracy"], std=result["std"])
        row.update(zip(("interval_low", "interval_high"), result["interval"] or (None, None), strict=True))
        beats = beats_shortcuts(report, result["model"], result["dataset"])
        row.update(best=_is_best(report, result), beats_shortcuts=beats)
        for test in report["tests"]:
            if test["dataset"] == result["dataset"] and result["model"] in test["models"]:
                [other] = {*test["models"]} - {result["model"]}
                row[f"p_against_{other}"] = test["p"]
        for edit, part in result["perturbations"].items():
            row.update({f"{edit}_{key}": part[key] for key in ("accuracy", "consistency")})
        rows.append(row)
    for name, accuracies in _shortcuts(report).items():
        for dataset in (each for each in report["datasets"] if each["dataset"] in accuracies):
            own = {"dataset": dataset["dataset"], "source": dataset["source"], "n": _questions(report, dataset)}
            rows.append({"model": name, "kind": "shortcut", **own, "accuracy": accuracies[dataset["dataset"]]})

    def cell(value: Any) -> Any:
        """A spreadsheet would run text that starts like a formula."""
        return re.sub(r"^(?=[=+\-@])", "'", markdown.one_line(value)) if isinstance(value, str) else value

    header, text = list(dict.fromkeys(key for row in rows for key in row)), io.StringIO()
    lines: list[list[Any]] = [header, *([row.get(key) for key in header] for row in rows)]
    csv.writer(text, lineterminator="\n").writerows([map(cell, line) for line in lines])
    return text.getvalue()


WRITERS: dict[str, Callable[[Report], str]] = {
    "json": lambda report: json.dumps(report, indent=2) + "\n",
    "markdown": to_markdown,
    "latex": to_latex,
    "csv": to_csv,
}
