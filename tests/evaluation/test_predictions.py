"""Predictions: written, read again, and the wrong ones with their proofs."""

import json

import pytest

import ima as package
from deduction.shortcuts import shortcut_answers
from tests.samples import error_of, ima

CONTEXT = "Bob is big. Big people are red. Red people are kind."
ROWS = [
    {"id": "a", "context": CONTEXT, "question": "Bob is kind.", "label": True, "depth": 2},
    {"id": "b", "context": CONTEXT, "question": "Bob is not red.", "label": False, "depth": 1},
    {"id": "c", "context": CONTEXT, "question": "Bob is old.", "label": False, "depth": 0},
]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture
def data(tmp_path):
    return write(tmp_path / "rows.jsonl", ROWS)


def test_a_row_holds_all_that_an_analysis_needs_and_scores_as_its_model_did(save, rows, tmp_path):
    [result] = package.evaluate(save(), rows, predictions=tmp_path / "answers.jsonl").results
    answers = read(tmp_path / "answers.jsonl")
    for answer, row in zip(answers, read(rows), strict=True):
        assert {key: answer[key] for key in row} == row
        assert answer["correct"] == (answer["prediction"] == row["label"])
        assert answer["prediction"] == (answer["probability"] > 0.5)
        for name, [own] in shortcut_answers(row["context"], [row["question"]]).items():
            assert answer["shortcuts"][name] == own
    assert len({answer["theory_id"] for answer in answers}) == len({answer["context"] for answer in answers})
    [again] = package.evaluate(write(tmp_path / "reversed.jsonl", answers[::-1]), rows).results
    assert (again["by_depth"], again["paired_tests"]) == (result["by_depth"], result["paired_tests"])


@pytest.mark.parametrize(
    ("name", "text", "right"),
    [
        ("words.csv", "ID,Prediction\nc,FALSE\nb,yes\na,1\n", 2),
        ("blank.csv", "id,prediction\na,true\nb,\nc,false\n", 2),
        ("odds.tsv", "id\tprobability\na\t0.9\nb\t0.2\nc\t1e-3\n", 3),
        ("pandas.csv", ",id,prediction\n0,a,True\n1,b,False\n\n2,c,nan\n", 2),
        ("r.csv", '"","id","prediction","probability"\n"1","a",TRUE,0.9\n"2","b",NA,NA\n"3","c",FALSE,0\n', 2),
        ("commas.csv", "id;probability\na;0,9\nb;0,2\nc;0,7\n", 2),
        ("nli.csv", "id,prediction\na,entailment\nb,not_entailment\nc,not_entailment\n", 3),
    ],
)
def test_another_systems_answers_need_only_ids(name, text, right, data, tmp_path):
    (tmp_path / name).write_text(text)
    assert package.evaluate(tmp_path / name, data).results[0]["accuracy"] == right / 3


@pytest.mark.parametrize(
    ("first", "message"),
    [
        ({"id": "z", "prediction": True}, "no answer to 'a'"),
        ({"id": "a"}, "row 1: it needs"),
        ({"id": "a", "prediction": "perhaps"}, "row 1: the prediction is 'perhaps'"),
        ({"id": "a", "probability": 3.2}, "row 1: the probability is '3.2'"),
        ({"id": "a", "prediction": True, "question": "Bob is red."}, "its question is not"),
        ({"id": "a", "prediction": True, "context": "Bob is kind."}, "its context is not"),
        ({"id": "a", "prediction": True, "label": False}, "its label is not"),
        ({"id": "a", "prediction": True, "dataset": "other.jsonl"}, "it answers the dataset 'other.jsonl'"),
    ],
)
def test_answers_that_do_not_fit_the_data_are_refused(first, message, data, tmp_path, capsys):
    file = write(tmp_path / "answers.jsonl", [first, *({"id": name, "prediction": True} for name in "bc")])
    assert message in error_of(capsys, "evaluate", "--model", file, "--dataset", data)


@pytest.mark.parametrize("command", [package.evaluate, package.compare])
def test_an_id_alone_does_not_answer_two_datasets_questions(command, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    other = write(tmp_path / "other.jsonl", [{**row, "id": id_} for row, id_ in zip(ROWS, "cab", strict=True)])
    bare = write(tmp_path / "bare.jsonl", [{"id": row["id"], "prediction": row["label"]} for row in ROWS])
    with pytest.raises(package.InputError, match="each have a question 'a'"):
        command(bare, [data, other])
    named = [{"dataset": f.name, "id": r["id"], "prediction": r["label"]} for f in (data, other) for r in read(f)]
    assert [own["accuracy"] for own in command(write(bare, named), [data, other]).results] == [1, 1]


def test_rows_counted_from_zero_are_not_taken_for_rows_counted_from_one(tmp_path):
    file = write(tmp_path / "answers.jsonl", [{"id": n, "prediction": row["label"]} for n, row in enumerate(ROWS)])
    unnamed = write(tmp_path / "unnamed.jsonl", [{**row, "id": None} for row in ROWS])
    with pytest.raises(package.InputError, match="start at 0"):
        package.evaluate(file, unnamed, limit=2)
    numbered = write(tmp_path / "numbered.jsonl", [{**row, "id": n} for n, row in enumerate(ROWS)])
    assert package.evaluate(file, numbered, depths=1).results[0]["accuracy"] == 1


def test_saved_answers_pass_for_shuffled_only_if_they_were(data, tmp_path):
    package.evaluate("prover", data, predictions=(file := tmp_path / "answers.jsonl"))
    with pytest.raises(package.InputError, match="--shuffle-rules"):
        package.evaluate(file, data, shuffle_rules=True)
    package.evaluate("prover", data, predictions=file, shuffle_rules=True)
    assert package.evaluate(file, data, shuffle_rules=True).results[0]["accuracy"] == 1


def test_two_runs_in_one_file_are_refused_and_the_file_is_never_replaced(data, tmp_path, capsys):
    file = write(tmp_path / "answers.jsonl", [{"id": name, "prediction": True} for name in "abcabc"])
    assert "row 4: it answers 'a' again" in error_of(capsys, "evaluate", "--model", file, "--dataset", data)
    assert "is an input" in error_of(capsys, "evaluate", "--model", file, "--dataset", data, "--predictions", file)


def test_the_most_confident_errors_stand_beside_their_proofs(data, tmp_path, capsys):
    file = write(
        tmp_path / "answers.jsonl", [{"id": n, "probability": p} for n, p in zip("abc", (0.1, 0.6, 0.8), strict=True)]
    )
    ima("evaluate", "--model", file, "--dataset", data, "--errors", 2)
    assert capsys.readouterr().out.partition("2 of 3 wrong answers\n")[2].strip().splitlines() == [
        "Bob is kind.  true, but answered false with P(true) = 0.100  (a, depth 2)",
        "  [1] Bob is big.  Stated.",
        "  [2] Big people are red.  So Bob is red.",
        "  [3] Red people are kind.  So Bob is kind.",
        "Bob is old.  false, but answered true with P(true) = 0.800  (c, depth 0)",
        "  No sentence says or concludes that Bob is old.",
    ]


def test_an_error_says_when_the_prover_disagrees_or_cannot_read(tmp_path):
    rows = [
        {**ROWS[0], "label": False},
        {**ROWS[1], "id": "\x1b[2J", "context": "Being blue, Bob tends, sadly, to sulk."},
    ]
    text = repr(package.evaluate("prover", write(tmp_path / "rows.jsonl", rows), errors=5))
    assert "does not confirm the label: its answer is true" in text
    assert "false, but no answer" in text and "No proof: cannot read" in text and "\x1b" not in text
