"""Audit a dataset: label balance, depths, duplicates, agreement with the prover, and baselines that do not reason."""

import argparse
from typing import Any

from deduction.logic import LOGICS
from deduction.prover import SEMANTICS
from ima.evaluation.outputs import check_reports
from ima.support.files import write_json
from ima.support.terminal import print_table, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="NAME[:CONFIG][@PATH], a file, a folder or a Hub dataset id")
    parser.add_argument("--split", help="the split to audit (default: test, or the only one)")
    parser.add_argument(
        "--semantics",
        choices=SEMANTICS,
        default=SEMANTICS[0],
        help="check a negated condition against all that can be proved (the default), or against the stated facts",
    )
    parser.add_argument("--logic", choices=LOGICS, help="what the labels mean (default: the dataset's own)")
    parser.add_argument("--json", metavar="FILE", help="also write the report here")


def run(args: argparse.Namespace) -> None:
    from ima.audit import audit_dataset
    from ima.data.resolving import data_files

    check_reports([args.json], data_files(args.data))
    report = audit_dataset(args.data, args.split, args.semantics, args.logic)
    if args.json:
        write_json(args.json, report)
    _print_baselines(report)
    _print_prover(report)
    _print_duplicates(report["duplicates"])


def _print_baselines(report: dict[str, Any]) -> None:
    split = f", {report['split']} split" if report["split"] else ""
    shares = [label for label in report["labels"] if label != "false"]
    rows = (
        [
            depth,
            f"{part['n']:,}",
            *(f"{part['labels'][label] / part['n']:.3f}" for label in shares),
            *("n/a" if score is None else f"{score:.3f}" for score in part["baselines"].values()),
        ]
        for depth, part in (*report["by_depth"].items(), ("all", report))
    )
    print_table(
        f"{report['dataset']}{split} (source: {report['source']}; {report['theories']:,} theories)",
        [
            "depth",
            "questions",
            *(f"share {label}" for label in shares),
            *(name.replace("_", " ") for name in report["baselines"]),
        ],
        rows,
    )
    classifiers = report["classifiers"]
    sample = f", and scored on a sample of {classifiers['n']:,}" if 0 < classifiers["n"] < report["n"] else ""
    print(f"The two classifiers were {classifiers['fit']}{sample}.")
    for name, partial in report["partial_baselines"].items():
        print(f"{name} scores {partial['accuracy']:.3f} on the {partial['n']:,} questions that can be parsed.")


def _print_prover(report: dict[str, Any]) -> None:
    print()
    rows = [["labels", *(f"{count:,}" for count in report["prover"].values())]]
    for kind, counts in report["prover_depths"].items():
        rows.append([f"depths of {kind} atoms", *(f"{count:,}" for count in counts.values()), "", ""])
    meaning = f"{report['logic']} logic" if "logic" in report else f"{report['semantics']} semantics"
    print_table(f"Against the prover ({meaning})", ["", *report["prover"]], rows)
    for examples in report["examples"].values():
        print(printable("For example, question {id}, {question!r}: {reason}".format_map(examples[0])))


def _print_duplicates(duplicates: dict[str, Any]) -> None:
    print()
    rows = [
        [f"{where} {splits}", *(f"{count:,}" for count in counts.values())]
        for where in ("within", "across")
        for splits, counts in duplicates[where].items()
    ]
    print_table("Duplicates", ["", "theories", "questions", "with both labels"], rows)
