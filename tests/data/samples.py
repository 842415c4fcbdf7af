"""Small files in the published datasets' formats."""

import io
import json
import zipfile

from ima.data import open_data


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def theory(name):
    """One line of a RuleTaker file, with a question at each of depths 0, 1 and 2."""
    questions = [("Bob is big.", True), ("Bob is not red.", False), ("Bob is kind.", True)]
    return {
        "id": name,
        "context": "Bob is big. Big people are red. Red people are kind.",
        "questions": [
            {"id": f"{name}-{depth}", "text": text, "label": label, "meta": {"QDep": depth}}
            for depth, (text, label) in enumerate(questions)
        ],
    }


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def rows(spec, split=None):
    problems = open_data(str(spec), split).problems()
    return [(problem.context, q.text, q.label, q.depth) for problem in problems for q in problem.questions]


def theory_ids(spec, split=None):
    return [problem.id for problem in open_data(str(spec), split).problems()]
