"""Small files with the names and the layout of the official ones."""

import json

from deduction.ruletaker_style import generate_problem

RULETAKER_SETS = ("depth-0", "depth-1", "depth-2", "depth-3", "depth-5", "NatLang", "depth-3ext", "depth-3ext-NatLang")


def write_official(path, theories=4, seed=1):
    """Returns the questions that it wrote."""
    split = next(name for name in ("train", "dev", "test") if name in path.name).replace("dev", "validation")
    problems = [generate_problem(seed, split, index) for index in range(theories)]
    records = [
        {
            "id": problem.id,
            "context": problem.context,
            "questions": [
                {"id": q.id, "text": q.text, "label": q.label, "meta": {"QDep": q.depth}} for q in problem.questions
            ],
        }
        for problem in problems
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return [question for problem in problems for question in problem.questions]


def write_everything(folder):
    for split in ("train", "dev", "test"):
        for name in RULETAKER_SETS:
            write_official(folder / name / f"{split}.jsonl", 12 if name == "depth-5" else 1)
        for depth in range(2, 6):
            write_official(folder / f"PARARULE_Plus_Depth{depth}_shuffled_{split}.jsonl", 1)
        write_official(folder / f"conceptrules_simplified_{split}.jsonl", seed=2)
        write_official(folder / f"conceptrules_full_{split}.jsonl", seed=3)
        write_official(folder / f"conceptrules_v2_full_{split}.jsonl", 12)
    return folder
