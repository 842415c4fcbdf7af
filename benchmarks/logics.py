"""Writes the files on which the classical logic is scored, for `ima evaluate --model rulebook --dataset FILE`.

`one_subject/` has model-written problems in ProverQA's style. A sentence is followed by its formula, unless it is about
someone else, and a question starts with "?". A truth table gives the labels.
"""

import argparse
import hashlib
import json
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

BATCHES = sorted((Path(__file__).parent / "one_subject").glob("*.txt"))
_CONNECTIVES = {  # from the loosest to the tightest
    "=": lambda a, b: a == b,
    ">": lambda a, b: b or not a,
    "^": lambda a, b: a != b,
    "|": lambda a, b: a or b,
    "&": lambda a, b: a and b,
}


def holds(formula: str, case: dict[str, bool]) -> bool:
    while inner := re.search(r"\(([^()]*)\)", formula):
        formula = formula.replace(inner[0], str(int(holds(inner[1], case))))
    for sign, connect in _CONNECTIVES.items():
        if sign in formula:
            return connect(*(holds(part, case) for part in formula.split(sign, 1)))
    atom = formula.strip(" !")
    return case.get(atom, atom == "1") != ("!" in formula)


def one_subject_rows(batch: Path) -> Iterator[dict[str, str]]:
    for number, block in enumerate(batch.read_text().strip().split("\n\n")):
        lines = [line.partition(" :: ")[::2] for line in block.splitlines()]
        premises = [line for line in lines if not line[0].startswith("?")]
        atoms = sorted(set(re.findall("[a-z]", "".join(formula for _, formula in lines))))
        cases = [dict(zip(atoms, values, strict=True)) for values in product((True, False), repeat=len(atoms))]
        for formula in sorted(filter(None, (formula for _, formula in premises)), key=len):
            cases = [case for case in cases if holds(formula, case)]
        if not cases:
            raise ValueError(f"problem {number} of {batch} is contradictory")
        for place, (question, formula) in enumerate(lines[len(premises) :]):
            values = {holds(formula, case) for case in cases}
            yield {
                "id": f"{batch.stem}-{number}-{place}",
                "context": " ".join(text for text, _ in premises),
                "question": question.removeprefix("? "),
                "label": str(values.pop()) if len(values) == 1 else "Unknown",
            }


def is_held_out(story_id: object) -> bool:
    """A fifth of FOLIO's training stories, which are only scored."""
    return int(hashlib.sha256(str(story_id).encode()).hexdigest(), 16) % 5 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder for the files")
    parser.add_argument("--folio", type=Path, help="folio-train.jsonl, to split by story")
    args = parser.parse_args()
    files = {batch.stem: list(one_subject_rows(batch)) for batch in BATCHES}
    if args.folio:
        rows = list(map(json.loads, args.folio.read_text(encoding="utf-8").splitlines()))
        files["folio_development"] = [row for row in rows if not is_held_out(row["story_id"])]
        files["folio_held_out"] = [row for row in rows if is_held_out(row["story_id"])]
    args.folder.mkdir()
    for name, own in files.items():
        (args.folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in own))


if __name__ == "__main__":
    main()
