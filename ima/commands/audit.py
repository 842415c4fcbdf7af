"""Audit a dataset: label balance, depths, duplicates, agreement with the prover, and baselines that do not reason."""

import argparse
from itertools import starmap
from typing import Any

from deduction.logic import LOGICS
from ima.commands.flags import add_semantics_flag
from ima.evaluation.outputs import check_reports
from ima.support.files import write_json
from ima.support.terminal import printable, text_table

_EXAMPLE = "For example, question {id}, {question!r}: {reason}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="NAME[:CONFIG][@PATH], a file, a folder or a Hub dataset id")
    parser.add_argument("--split", help="the split to audit (default: test, or the only one)")
    add_semantics_flag(parser)
    parser.add_argument("--logic", choices=LOGICS, help="what the labels mean (default: the dataset's own)")
    parser.add_argument("--json", metavar="FILE", help="also write the report here")


def run(args: argparse.Namespace) -> None:
    from ima.audit import audit_dataset
    from ima.data.resolving import data_files

    check_reports([args.json], data_files(args.data))
    report = audit_dataset(args.data, args.split, args.semantics, args.logic)
    if args.json:
        write_json(args.json, report)
    print(_baselines_text(report), _prover_text(report), _duplicates_text(report["duplicates"]), sep="\n\n")


def _baselines_text(report: dict[str, Any]) -> str:
    shares = [label for label in report["labels"] if label != "false"]

    def row(depth: str, part: dict[str, Any]) -> list[str]:
        figures = [*(part["labels"][label] / part["n"] for label in shares), *part["baselines"].values()]
        return [depth, f"{part['n']:,}", *("n/a" if figure is None else f"{figure:.3f}" for figure in figures)]

    split = f", {report['split']} split" if report["split"] else ""
    title = f"{report['dataset']}{split} (source: {report['source']}; {report['theories']:,} theories)"
    names = [*(f"share {label}" for label in shares), *(name.replace("_", " ") for name in report["baselines"])]
    rows = [*starmap(row, report["by_depth"].items()), row("all", report)]
    n, fit = report["classifiers"]["n"], report["classifiers"]["fit"]
    sample = f", and scored on a sample of {n:,}" if 0 < n < report["n"] else ""
    lines = [text_table(title, ["depth", "questions", *names], rows), f"The two classifiers were {fit}{sample}."]
    for name, partial in report["partial_baselines"].items():
        lines.append(f"{name} scores {partial['accuracy']:.3f} on the {partial['n']:,} questions that can be parsed.")
    return "\n".join(lines)


def _counts(name: str, counts: dict[str, int]) -> list[str]:
    return [name, *(f"{count:,}" for count in counts.values())]


def _prover_text(report: dict[str, Any]) -> str:
    depths = (_counts(f"depths of {kind} atoms", counts) for kind, counts in report["prover_depths"].items())
    meaning = f"{report['logic']} logic" if "logic" in report else f"{report['semantics']} semantics"
    rows = [_counts("labels", report["prover"]), *depths]
    table = text_table(f"Against the prover ({meaning})", ["", *report["prover"]], rows)
    examples = (printable(_EXAMPLE.format_map(first)) for first, *_ in report["examples"].values())
    return "\n".join([table, *examples])


def _duplicates_text(found: dict[str, Any]) -> str:
    rows = (_counts(f"{where} {splits}", counts) for where in found for splits, counts in found[where].items())
    return text_table("Duplicates", ["", "theories", "questions", "with both labels"], rows)
