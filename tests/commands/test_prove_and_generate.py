import io
import json
import subprocess
import sys

import pytest

from deduction.prover import prove
from deduction.twins import generate_pair
from ima.cli import main
from ima.theory_file import MAX_THEORY_BYTES

THEORY = """\
Mary McDonald is big.
All big people are red.
If someone is red and not lazy then they are kind.
If someone is not red then they are sad.
If someone is rich then they are sad.
"""


@pytest.fixture
def theory(tmp_path):
    path = tmp_path / "theory.txt"
    path.write_text(THEORY)
    return path


def run(capsys, *argv):
    main([str(argument) for argument in argv])
    return capsys.readouterr().out


def refusal(capsys, *argv):
    with pytest.raises(SystemExit) as stop:
        run(capsys, *argv)
    out, err = capsys.readouterr()
    assert (stop.value.code, out, err.count("\n")) == (2, "", 1)
    return err


def test_prove_shows_the_proof_or_the_condition_that_fails(capsys, theory):
    assert run(capsys, "prove", theory, "Is Mary McDonald kind?", "mary mcdonald is sad").splitlines() == [
        "Is Mary McDonald kind?  true (depth 2)",
        "  [1] Mary McDonald is big.  Stated.",
        "  [2] All big people are red.  So Mary McDonald is red.",
        "  [3] If someone is red and not lazy then they are kind.  "
        "So Mary McDonald is kind, as nothing shows that Mary McDonald is lazy.",
        "",
        "mary mcdonald is sad  false (depth 1)",
        "  [4] If someone is not red then they are sad.  "
        "Does not show that Mary McDonald is sad, because Mary McDonald is red.",
        "  [1] Mary McDonald is big.  Stated.",
        "  [2] All big people are red.  So Mary McDonald is red.",
        "  [5] If someone is rich then they are sad.  "
        "Does not show that Mary McDonald is sad, because it cannot be shown that Mary McDonald is rich.",
    ]


def test_prove_writes_json_under_either_semantics(capsys, theory):
    question = "Mary McDonald is sad."
    [default], [stated] = (
        json.loads(run(capsys, "prove", theory, question, "--json", *flags))
        for flags in ([], ["--semantics", "stated"])
    )
    assert (default["question"], default["answer"], stated["answer"]) == (question, False, True)
    assert [(line["sentence"], line["text"]) for line in stated["proof"]] == [(3, THEORY.splitlines()[3])]


def test_prove_reports_contradictions_loops_and_unknown_words(capsys, caplog, theory):
    theory.write_text(
        "Bob is big. Bob is not big. If Bob is not red then Bob is red. Cold people are sad. Sad people are cold."
    )
    questions = ["Bob is big.", "Bob is red.", "Bob is sad.", "Bob is bgi."]
    results = json.loads(run(capsys, "prove", theory, *questions, "--json"))
    assert [result["answer"] for result in results] == [None, None, False, False]
    assert [line["sentence"] for line in results[0]["proof"]] == [0, 1]
    assert "loop" in results[1]["proof"][0]["finding"] and "circle" in results[2]["proof"][-1]["finding"]
    assert "both proves and denies that Bob is big" in caplog.text and 'never mentions "bgi"' in caplog.text


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + THEORY.replace("\n", "\r\n").encode(),
        THEORY.replace(".\n", "\r\r").encode(),
        THEORY.upper().encode(),
    ],
    ids=["bom-crlf", "no-full-stops", "upper-case"],
)
def test_prove_reads_files_as_people_save_them_and_standard_input(capsys, monkeypatch, theory, data):
    theory.write_bytes(data)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    for source in (theory, "-"):
        assert "true (depth 2)" in run(capsys, "prove", source, "Mary McDonald is kind.")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "No such file"),
        (b" \n", "no sentences"),
        ("Bob is big.\nZoë is big.".encode("cp1252"), "line 2: byte 0xeb is not UTF-8"),
        (THEORY.encode("utf-16-le"), "UTF-16"),
        (b"Bob is big.\nMost cats \x1b[31mpurr.", 'sentence 2, "Most cats \\x1b[31mpurr."'),
        (b" " * (MAX_THEORY_BYTES + 1), "over the limit"),
    ],
    ids=["missing", "empty", "cp1252", "utf-16", "unreadable", "huge"],
)
def test_prove_refuses_a_bad_file_in_one_line(capsys, tmp_path, data, cause):
    path = tmp_path / "bad.txt"
    if data is not None:
        path.write_bytes(data)
    message = refusal(capsys, "prove", path, "Bob is big.")
    assert str(path) in message and cause in message


def test_generate_writes_rows_of_the_common_schema(capsys, tmp_path):
    path = tmp_path / "new" / "rows.jsonl"
    run(capsys, "generate", "--depth", 3, "--questions", 206, "--seed", 5, "--split", "test", "--output", path)
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    problems = [problem for index in range(103) for problem in generate_pair(3, 5, "test", index)]
    assert list(rows[0]) == ["id", "theory_id", "context", "question", "label", "depth", "source"]
    assert [tuple(row.values()) for row in rows] == [
        (asked.id, name, context, asked.text, asked.label, 3, "generated") for name, context, (asked,), _ in problems
    ]
    assert {type(row["label"]) for row in rows} == {int} and sum(row["label"] for row in rows) == 103
    assert all(prove(row["context"], [row["question"]])[0][:2] == (row["label"], 3) for row in rows)


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--depth", 101], "0 to 100"), (["--depth", 2, "--questions", 7], "pairs; ask for 8")]
)
def test_generate_refuses_bad_flags_and_leaves_no_file(capsys, tmp_path, flags, cause):
    assert cause in refusal(capsys, "generate", *flags, "--output", tmp_path / "rows.jsonl")
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_generate_is_the_same_for_any_number_of_workers():
    command = [sys.executable, "-m", "ima", "generate", "--depth", "2", "--questions", "1402", "--workers"]
    one, two = (subprocess.check_output([*command, workers]) for workers in "12")
    assert one == two and one.count(b"\n") == 1402


@pytest.mark.slow
def test_prove_imports_no_heavy_library(theory):
    command = [sys.executable, "-X", "importtime", "-m", "ima", "prove", theory, "Mary McDonald is red."]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "deduction.prover" in imported and not imported & {"torch", "numpy", "datasets", "transformers"}


@pytest.mark.parametrize(("name", "warns"), [("rows.CSV", True), ("rows.jsonl", False)])
def test_generate_warns_of_a_name_that_promises_another_format(name, warns, tmp_path, capsys):
    main(["generate", "--depth", "1", "--questions", "4", "--output", str(tmp_path / name)])
    assert ("will hold JSON lines" in capsys.readouterr().err) == warns
    assert len([json.loads(line) for line in (tmp_path / name).read_text().splitlines()]) == 4
