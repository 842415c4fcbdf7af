"""A score, always beside the shortcut baselines and the data's source."""

from collections import defaultdict
from typing import Any

import numpy as np

from deduction.errors import InputError
from deduction.shortcuts import shortcut_answers
from ima.encoding import Encoder, report_losses
from ima.table import QuestionTable
from ima.terminal import print_table


def shortcut_scores(table: QuestionTable) -> dict[str, np.ndarray]:
    """For each baseline, 1 or 0 for each row that it gets right or wrong, and NaN where it cannot parse."""
    answers: dict[str, list[bool | None]] = defaultdict(list)
    for problem in table.problems:
        for name, own in shortcut_answers(problem.context, [q.text for q in problem.questions]).items():
            answers[name] += own
    return {name: 1 - abs(np.array(own, float) - table.labels) for name, own in answers.items()}


def score(encoder: Encoder, probabilities: np.ndarray, dataset: str, source: str, split: str | None) -> dict[str, Any]:
    from ima.metric import DepthAccuracy, rows_by_depth  # importing `evaluate` takes seconds

    if np.isnan(probabilities).any():
        raise InputError(f"the model answers NaN on {dataset}; use bf16 in place of fp16, or restore or retrain it")
    table = encoder.table
    # By text, since ids repeat across some official files, and a shuffled file scatters a theory's rows.
    theories: dict[str, str] = {}
    theory_ids = [theories.setdefault(context, str(len(theories))) for context in table.contexts]
    result = DepthAccuracy(keep_in_memory=True).compute(
        predictions=(probabilities > 0.5).astype(np.int32),
        references=table.labels.astype(np.int32),
        depths=table.depths.astype(np.int32),
        theory_ids=[theory_ids[index] for index in table.context_index],
    )
    shortcuts = shortcut_scores(table)

    def baselines(rows: np.ndarray | slice) -> dict[str, float | None]:
        return {name: None if np.isnan(mean := float(own[rows].mean())) else mean for name, own in shortcuts.items()}

    for depth, rows in rows_by_depth(table.depths).items():
        result["by_depth"][depth]["baselines"] = baselines(rows)
    result = {"dataset": dataset, "source": source, "split": split, **result, "baselines": baselines(slice(None))}
    best = best_baseline(result)
    report_losses(counts := encoder.counts(), dataset)
    return {**result, "beats_baselines": result["accuracy"] > best[1] if best else None, **counts}


def best_baseline(result: dict[str, Any]) -> tuple[str, float] | None:
    known = {name: accuracy for name, accuracy in result["baselines"].items() if accuracy is not None}
    return max(known.items(), key=lambda item: item[1], default=None)


def verdict(result: dict[str, Any]) -> str:
    best = best_baseline(result)
    if best is None:
        return "No shortcut baseline could read this English, so there is none to compare with."
    against = f"the best shortcut baseline, {best[0]} ({best[1]:.3f})"
    if result["accuracy"] <= best[1]:
        return f"The model does not beat {against}: this score is no evidence of reasoning."
    if result["interval"] is None or result["interval"][0] <= best[1]:
        return f"The model is above {against}, but within the margin of error."
    return f"The model beats {against}."


def result_table(result: dict[str, Any]) -> tuple[list[str], list[list[str]]]:
    """A header and a row for each depth, as text."""

    def row(name: str, part: dict[str, Any]) -> list[str]:
        interval = "{:.3f}-{:.3f}".format(*part["interval"]) if part["interval"] else "n/a"
        baselines = ("n/a" if value is None else f"{value:.3f}" for value in part["baselines"].values())
        return [name, f"{part['n']:,}", f"{part['accuracy']:.3f}", interval, *baselines]

    header = ["depth", "n", "accuracy", "95% interval", *result["baselines"]]
    return header, [*(row(*item) for item in result["by_depth"].items()), row("all", result)]


def print_result(result: dict[str, Any], embeddings: str) -> None:
    details = [result["split"], f"source: {result['source']}", f"embeddings: {embeddings}"]
    details += ["sentences shuffled"] if result.get("shuffled") else []
    details += [f"{result['num_iterations']} iterations"] if result.get("num_iterations") else []
    print_table(f"{result['dataset']} ({'; '.join(filter(None, details))})", *result_table(result))
    print(verdict(result), end="\n\n")
