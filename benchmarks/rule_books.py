"""The shares of answers that are right, withheld and wrong: python -m benchmarks.rule_books FILE ...

A null answer is withheld. Each file has a row for each question, with `context`, `question`, `label` and `kind`.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import ima
from ima.answering.answers import strictly

SHARES = ("right", "withheld", "wrong", "best guess")


def rows_of(path: Path) -> Iterator[dict[str, Any]]:
    for record in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        for own in record.get("questions", [record]):
            yield record | {"question": own.get("question") or own["text"], "label": bool(own["label"])}


def score(path: Path) -> dict[str, Counter[str]]:
    """Counts for each kind and for "all". The shortcuts answer by the question's form, or by its words alone."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for context, group in groupby(rows_of(path), key=lambda row: row["context"]):
        rows = list(group)
        guesses = ima.ask(context, [row["question"] for row in rows], strict=False)
        for row, guess in zip(rows, guesses, strict=True):
            answer, words = strictly(guess).answer, row["question"].lower().strip(".?").split()
            is_denial = any(word in ("not", "cannot") or word.endswith("n't") for word in words)
            found = {
                "questions": True,
                "right": answer is row["label"],
                "withheld": answer is None,
                "wrong": answer is (not row["label"]),
                "best guess": guess.answer is row["label"],
                "majority": row["label"],
                "question_polarity": row["label"] != is_denial,
                "stated": row["label"] == (" ".join(words) in context.lower()),
            }
            for kind in {"all", row.get("kind", "all")}:
                counts[kind].update({name: int(value) for name, value in found.items()})
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    print("| File | Kind | Questions | Right | Withheld | Wrong | Best guess right | Best shortcut |")
    print("|---|---|---:|---:|---:|---:|---:|---|")
    for path in parser.parse_args().files:
        for kind, own in sorted(score(path).items()):
            size = own["questions"]
            own["majority"] = max(own["majority"], size - own["majority"])
            best = max(("majority", "question_polarity", "stated"), key=own.__getitem__)
            shares = " | ".join(f"{own[name] / size:.3f}" for name in SHARES)
            print(f"| {path.name} | {kind} | {size} | {shares} | {own[best] / size:.3f} `{best}` |")


if __name__ == "__main__":
    main()
