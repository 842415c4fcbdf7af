import gzip
import json
import re
import subprocess
import sys
import tracemalloc

import datasets
import pyarrow
import pyarrow.parquet
import pytest

from deduction.errors import InputError
from ima.data import data_splits, open_data
from ima.data.resolving import data_files
from tests.conftest import ROOT
from tests.data.samples import json_lines, rows, theory, theory_ids, write_files

pytestmark = pytest.mark.usefixtures("offline")

ZOE = 'Zoë is "big". If someone is big, then they are red.'
ROWS = [(ZOE, "Zoë is red.", True, 1), (ZOE, "Zoë is not red.", False, 1), ("Bob is kind.", "Bob is big.", False, None)]
FLAT = [dict(zip(("context", "question", "label", "depth"), row, strict=True)) for row in ROWS]
NESTED = [
    {"context": ZOE, "questions": [{"text": q, "label": a, "meta": {"QDep": d}} for _, q, a, d in ROWS[:2]]},
    {"context": "Bob is kind.", "questions": [{"text": "Bob is big.", "label": False, "meta": {"QDep": None}}]},
]
QUOTED = '"Zoë is ""big"". If someone is big, then they are red."'


def table(header, yes, no, delimiter=",", one="1"):
    lines = [header, [QUOTED, "Zoë is red.", yes, one], [QUOTED, "Zoë is not red.", no, one], [*ROWS[2][:2], no, ""]]
    return "".join(delimiter.join(line) + "\n" for line in lines)


HEADER = ["context", "question", "label", "depth"]
TEXT_FILES = {
    "flat.jsonl": json_lines(FLAT),
    "nested.jsonl": json_lines(NESTED),
    "windows.jsonl": "\ufeff\r\n" + json_lines(FLAT).replace("\n", "\r\n \r\n"),
    "array.json": json.dumps(FLAT, indent=2),
    "nested.json": json.dumps(NESTED),
    "wrapped.json": json.dumps({"version": 1, "data": FLAT}),
    "lines.json": json_lines(FLAT),
    "plain.csv": table(HEADER, "true", "false"),
    "EXCEL.CSV": "\ufeffsep=;\r\nMy rules;;;\r\n;;;\r\n"
    + table(["Theory", " Statement ", "ANSWER", "QDep"], "TRUE", "FALSE", ";", "1,0").replace("\n", "\r\n;;;\r\n"),
    "nli.tsv": table(["premise", "hypothesis", "gold_label", "depth"], "entailment", "not_entailment", "\t"),
    "pair.csv": table(["text", "text_pair", "label", "depth"], "Yes", "no", ", ", "1.0"),
    "tasksource.csv": table(["context", "text", "label", "depth"], "1", "0"),
}


@pytest.mark.parametrize("name", TEXT_FILES)
def test_every_text_format_gives_the_same_problems(tmp_path, name):
    (tmp_path / name).write_bytes(TEXT_FILES[name].encode())
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(TEXT_FILES[name].encode()))
    assert rows(tmp_path / name) == rows(tmp_path / f"{name}.gz") == ROWS
    assert [len(problem.questions) for problem in open_data(str(tmp_path / name)).problems()] == [2, 1]


@pytest.mark.parametrize("records", [FLAT, NESTED])
def test_parquet_is_read_flat_or_nested(tmp_path, records):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), tmp_path / "a.parquet")
    assert rows(tmp_path / "a.parquet") == ROWS


def class_label_file(path, names, numbers):
    columns = {"premise": ["A is b."] * len(numbers), "hypothesis": ["A is c."] * len(numbers), "label": numbers}
    datasets.Dataset.from_dict(columns).cast_column("label", datasets.ClassLabel(names=names)).to_parquet(path)
    return path


def test_class_labels_are_read_by_name_not_by_number(tmp_path):
    path = class_label_file(tmp_path / "rte.parquet", ["entailment", "not_entailment"], [0, 1, 1])
    assert [row[2] for row in rows(path)] == [True, False, False]
    with pytest.raises(InputError, match="row 2: the label"):
        rows(class_label_file(tmp_path / "hidden.parquet", ["false", "true"], [0, -1]))
    path = class_label_file(tmp_path / "nli.parquet", ["entailment", "neutral", "contradiction"], [0, 1, 2])
    assert [row[2] for row in rows(path)] == [True, 2, False]


def test_ids_and_training_targets_are_carried(tmp_path):
    row = FLAT[0] | {"id": 7, "theory_id": "t", "context_forms": [[0, 3]], "question_form": "[1]", "proof": "[2]"}
    (tmp_path / "a.jsonl").write_text(json_lines([row]))
    assert list(open_data(str(tmp_path / "a.jsonl")).problems()) == [
        ("t", ZOE, [("7", "Zoë is red.", True, 1, "[1]", "[2]")], "[[0, 3]]")
    ]


def test_scattered_rows_of_a_context_share_a_theory_id(tmp_path):
    (tmp_path / "a.jsonl").write_text(json_lines([FLAT[0], FLAT[2], FLAT[1]]))
    first, other, again = theory_ids(tmp_path / "a.jsonl")
    assert first == again != other


def test_skipped_input_is_reported(tmp_path, caplog):
    write_files(tmp_path, {"a.jsonl": json_lines([{"context": "A is b.", "questions": []}, *NESTED])})
    write_files(tmp_path, {"a.csv": "Title\n" + TEXT_FILES["plain.csv"]})
    assert rows(tmp_path / "a.jsonl") == rows(tmp_path / "a.csv") == ROWS
    assert "skipped 1 context(s)" in caplog.text and "skipped 1 line(s)" in caplog.text


def second_row(**changes):
    return json_lines([FLAT[0], FLAT[1] | changes])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", second_row(context=" "), "line 2: the context is empty"),
        ("a.jsonl", second_row(question=None), "line 2: the question is empty"),
        ("a.jsonl", second_row(question=4), "line 2: the question is 4"),
        ("a.jsonl", second_row(question="\ud800"), "line 2: the question '\\ud800' holds half"),
        ("a.jsonl", second_row(label="maybe"), "line 2: the label is 'maybe'"),
        ("a.jsonl", second_row(label=3), "line 2: the label is 3"),
        ("a.jsonl", second_row(label="C", options=["A) True", "B) False"]), "line 2: the answer is 'C'"),
        ("a.jsonl", second_row(label="A", options=["A) Paris", "B) Rome"]), "line 2: the answer is 'A'"),
        ("a.jsonl", second_row(label=-1), "line 2: the label is -1"),
        ("a.jsonl", second_row(label=0.7), "line 2: the label is 0.7"),
        ("a.jsonl", second_row(label=[1]), "line 2: the label is [1]"),
        ("a.jsonl", second_row(label=None), "line 2: the label is None"),
        ("a.jsonl", second_row(depth=True), "line 2: the depth is True"),
        ("a.jsonl", second_row(depth=1.5), "line 2: the depth is 1.5"),
        ("a.jsonl", second_row(Label=True), "line 2: the columns ['label', 'Label']"),
        ("a.jsonl", second_row()[:-20], "line 2: not valid JSON"),
        ("a.jsonl", "[" * 100_000, "line 1: not valid JSON"),
        ("a.jsonl", "[1]", "line 1: found [1]"),
        ("a.jsonl", '{"context": "A.", "questions": [{"text": "A."}]}', "line 1: in question 1, no label"),
        ("a.jsonl", "\n", "has no questions"),
        ("a.json", '[{"context": "A.", "label": 1}]', "row 1: no question"),
        ("a.csv", "context,question\nA.,B.\n", "line 1: the header ['context', 'question'] has no label"),
        ("a.csv", 'context,question,label\n"A.\nB.",C.,1\nA, b.,C.,1\n', "line 4: 4 cells under a header of 3"),
        ("a.csv", 'context,question,label\n"A.,B.,1\nA.,B.,1\n', "line 2: unexpected end of data"),
        ("a.csv", "context,question,label\nZoë.,B.,1\n".encode("cp1252"), "not UTF-8"),
        ("a.jsonl.gz", gzip.compress(second_row().encode(), mtime=0)[:-12], "damaged"),
        ("a.parquet", "PAR1", "not a readable Parquet file"),
        ("a.xlsx", "", "unknown format"),
        ("a.zip", "", "is an archive; unpack it, or name its dataset"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_bad_file_gets_one_line_with_its_name_and_row(tmp_path, error_line, name, content, message):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    line = error_line("audit", tmp_path / name)
    assert str(tmp_path / name) in line and message in line


def test_an_overlong_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("dataset_scripts.text_files.MAX_LINE_CHARACTERS", 200)
    (tmp_path / "a.jsonl").write_text(second_row(context="A is b. " * 30))
    with pytest.raises(InputError, match="line 2: over 200 characters"):
        rows(tmp_path / "a.jsonl")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("missing.jsonl", "missing.jsonl: no such file"),
        ("some/missing.csv", "some/missing.csv: no such file"),
        ("pararule_pls:depth2", "did you mean pararule_plus?"),
        ("pararule_plus:depth9", "no config 'depth9'; choose one of depth2,"),
        ("deep_rules@.", "is generated and reads no files"),
        ("pararules:depth-3@nowhere", "nowhere does not exist"),
        ("owner/name", "cannot be loaded from the Hub"),
        ("", "name is empty"),
    ],
)
def test_a_bad_name_gets_one_line(error_line, spec, message):
    assert message in error_line("audit", spec)


def test_a_folder_is_split_by_its_file_names(tmp_path):
    names = ["train-00000-of-00002", "train-00001-of-00002", "dev", "meta-dev", "my_test"]
    folder = str(write_files(tmp_path / "mine", {f"{name}.jsonl": json_lines([theory(name)]) for name in names}))
    assert data_splits(folder) == ("train", "validation", "test")
    assert [theory_ids(folder, split) for split in ("train", "dev", None)] == [names[:2], ["dev"], ["my_test"]]
    data = open_data(folder, "dev")
    assert (data.name, data.source, data.split, data.licence) == ("mine", "mine", "validation", None)
    with pytest.raises(InputError, match="has no extra split; choose one of train, validation, test"):
        open_data(folder, "extra")
    write_files(tmp_path / "mine", {"other_test.csv": ""})
    with pytest.raises(InputError, match="could each be the test split"):
        open_data(folder)


def test_a_single_file_is_the_same_for_any_split(tmp_path):
    file = str(write_files(tmp_path / "depth-3", {"test.jsonl": json_lines(FLAT)}) / "test.jsonl")
    assert data_splits(file) == ()
    assert rows(file, "train") == rows(file) == ROWS
    data = open_data(file, "train")
    assert (data.name, data.source, data.split) == ("depth-3/test.jsonl", "test.jsonl", None)


def test_memory_does_not_grow_with_the_file(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text(json_lines(FLAT[0] | {"context": f"Bob is {n // 4}. " * 60} for n in range(8000)))
    tracemalloc.start()
    try:
        assert sum(1 for _ in open_data(str(path)).problems()) == 2000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 20
    finally:
        tracemalloc.stop()


@pytest.mark.slow
def test_reading_a_file_imports_neither_torch_nor_datasets(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(FLAT), tmp_path / "a.parquet")
    code = (
        "import sys; from ima.data import open_data; assert list(open_data(sys.argv[1]).problems());"
        "assert not {'torch', 'datasets'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "a.parquet"], check=True, cwd=ROOT)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (b"A.,B.,1.00E+00,1E+00", (True, 1)),
        (b'A.,B.,"0,00","1,2E+01"', (False, 12)),
        (b"A.,B.,1,1.5E+00", "line 3: the depth is '1.5E+00'"),
        (b"A.,B.,1,1.000", "line 3: the depth is '1.000'"),
        (b"Total,,7,9", "or remove the row (it holds only ['Total', '7', '9'])"),
        (b"Zo\xeb is big.,B.,1,1", "line 3: not UTF-8 text"),
    ],
)
def test_a_spreadsheets_row_is_read_or_named(row, expected, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(b"context,question,label,depth\nC.,D.,1,0\n" + row)
    if isinstance(expected, str):
        with pytest.raises(InputError, match=re.escape(expected)):
            list(open_data(path).problems())
    else:
        assert list(open_data(path).problems())[1].questions[0][2:4] == expected


def nli(tmp_path, header="premise,hypothesis,label", labels=(0, 1, 2)):
    lines = [header, *(f"A is b.,A is c{n}.,{label}" for n, label in enumerate(labels))]
    return write_files(tmp_path, {"nli.csv": "\n".join(lines)}) / "nli.csv"


@pytest.mark.parametrize("header", ["premise,hypothesis,label", "sentence1,sentence2,gold", "context,Hypothesis,label"])
@pytest.mark.parametrize("labels", [(0, 1), ("1.0", "0.0"), ("entailment", 0)])
def test_numbered_labels_of_entailment_data_are_not_guessed(header, labels, tmp_path, error_line):
    assert "FILE#entailment,neutral,contradiction" in error_line("audit", nli(tmp_path, header, labels))


def test_the_user_says_what_the_numbers_mean(tmp_path):
    def labels(spec):
        return [row[2] for row in rows(spec)]

    assert labels(f"{nli(tmp_path)}#entailment,neutral,contradiction") == [True, 2, False]
    assert labels(f"{tmp_path}#false,true,unknown") == [False, True, 2]
    assert data_files(f"{tmp_path / 'nli.csv'}#false,true") == [tmp_path / "nli.csv"]
    with pytest.raises(InputError, match="line 4: the label is '2'"):
        labels(f"{tmp_path / 'nli.csv'}#entailment,not_entailment")
    assert labels(nli(tmp_path, labels=("true", "false"))) == [True, False]
    assert labels(f"{nli(tmp_path, 'context,question,label', (0, 1))}#true,false") == [True, False]


def test_numbered_labels_in_memory_or_under_numbered_classes_are_not_guessed(tmp_path):
    in_memory = datasets.Dataset.from_dict({"premise": ["A is b."], "hypothesis": ["A is c."], "label": [0]})
    nested = datasets.Dataset.from_list([{"premise": "A is b.", "questions": [{"text": "A is c.", "label": 0}]}])
    plural = in_memory.rename_columns({"premise": "premises", "hypothesis": "conclusion"})
    for spec in (in_memory, nested, plural, class_label_file(tmp_path / "a.parquet", ["0", "1"], [0, 1])):
        with pytest.raises(InputError, match=r"row 1: .*different orders"):
            list(open_data(spec).problems())


def test_the_layout_of_tasksources_ruletaker_is_read_and_its_config_is_no_depth(tmp_path):
    records = [
        {
            "context": context,
            "question": text,
            "label": "entailment" if label else "not entailment",
            "config": "depth-3",
        }
        for context, text, label, _ in ROWS
    ]
    (tmp_path / "data").mkdir()
    for split in ("train", "dev", "test"):
        datasets.Dataset.from_list(records).to_parquet(tmp_path / f"data/{split}-00000-of-00001-52adaa8.parquet")
    expected = [(*row[:3], None) for row in ROWS]
    assert rows(tmp_path) == rows(tmp_path, "validation") == expected
    as_on_the_hub = datasets.DatasetDict(dev=datasets.Dataset.from_list(records))
    assert [q.label for p in open_data(as_on_the_hub, "dev").problems() for q in p.questions] == [True, False, False]
