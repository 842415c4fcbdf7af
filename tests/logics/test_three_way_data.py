"""Three labels, from the files to the report. The rows are ours, in the benchmarks' formats."""

import json

import datasets
import pytest
import torch
from datasets import Dataset
from transformers import AutoModelForSequenceClassification

import ima
from dataset_scripts import builder_class
from dataset_scripts.official import Download, fetch
from ima.audit import audit_dataset
from ima.data import open_data
from ima.data.logic import logic_of
from ima.export import export_dataset
from ima.prompting.prompts import write_prompt
from tests.data.samples import json_lines, rows, write_files
from tests.prompting.test_likelihood import likelihood, write_language_model
from tests.samples import new_model, write_tiny_roberta

pytestmark = pytest.mark.usefixtures("offline")

STATEMENTS = {"{} is rough.": 1, "{} is red.": 0, "{} is kind.": 2}
NAMES = ["Bob", "Anne", "Erin", "Dave", "Gary", "Fiona", "Harry", "Alan", "Nina", "Leo", "Kate", "Ivan"]


def context(name):
    return f"{name} is big. Big things are rough. Rough things are not red. If something is red then it is kind."


def multiple_choice(prefix="", third="Unknown", names=NAMES):
    lead = f"Based on the above information, is the following statement true, false, or {third.lower()}? "
    options = ["A) True", "B) False", f"C) {third}"]
    asked = [(name, text, label) for name in names for text, label in STATEMENTS.items()]
    return [
        {"id": f"{prefix}{n}", "context": context(name), "question": lead + text.format(name)}
        | {"options": options, "answer": "BAC"[label], "reasoning": "", "nl2fol": {}}
        for n, (name, text, label) in enumerate(asked)
    ]


ROWS = [(context(name), text.format(name), label, None) for name in NAMES for text, label in STATEMENTS.items()]


@pytest.fixture
def three(tmp_path):
    return write_files(tmp_path, {"three.json": json.dumps(multiple_choice())}) / "three.json"


@pytest.mark.parametrize(
    ("spec", "file", "logic"),
    [
        ("proverqa:hard", "dev/hard.json", "classical"),
        ("proverqa:training", "train/problems.json", "classical"),
        ("proofwriter_owa:five-hop", "data/ProofWriter/dev.json", "open"),
    ],
)
def test_a_script_reads_multiple_choice_from_a_folder_or_a_file(tmp_path, spec, file, logic):
    write_files(tmp_path, {file: json.dumps(multiple_choice(third="Uncertain"), indent=1)})
    assert rows(f"{spec}@{tmp_path}") == rows(f"{spec}@{tmp_path / file}") == rows(tmp_path / file) == ROWS
    assert logic_of(open_data(f"{spec}@{tmp_path}")) == logic
    name, config = spec.split(":")
    assert builder_class(name)(config_name=config).info.features["label"].names == ["false", "true", "unknown"]


def test_prontoqa_has_two_labels_and_an_open_world(tmp_path):
    row = {"id": "ProntoQA_1", "context": "Rex is a blick. Blicks are not shy.", "options": ["A) True", "B) False"]}
    row |= {"question": "Is the following statement true or false? Rex is shy.", "answer": "B"}
    write_files(tmp_path, {"dev.json": json.dumps([row])})
    for spec in (f"prontoqa@{tmp_path}", str(tmp_path / "dev.json")):
        assert rows(spec) == [(row["context"], "Rex is shy.", False, None)]
        assert logic_of(open_data(spec)) == "open"


def test_folio_is_read_with_either_name_for_the_third_label(tmp_path):
    story = {
        "premises": ["Pia rows or sails ", "No sailor is idle."],
        "premises-FOL": ["", ""],
        "conclusion": "Pia rows.",
    }
    train = story | {"story_id": 4, "example_id": 9, "label": "Unknown"}
    files = {"folio-train.jsonl": [train], "folio-validation.jsonl": [story | {"label": "Uncertain"}]}
    write_files(tmp_path, {name: json_lines(records) for name, records in files.items()})
    expected = [("Pia rows or sails.\nNo sailor is idle.", "Pia rows.", 2, None)]
    assert rows(f"folio@{tmp_path}") == rows(f"folio@{tmp_path}", "train") == expected
    [problem] = open_data(tmp_path / "folio-train.jsonl").problems()
    assert (problem.id, problem.questions[0].id) == ("4", "9")
    assert logic_of(open_data(tmp_path / "folio-train.jsonl")) == "classical"


def test_a_json_array_is_downloaded(serve, monkeypatch):
    body = json.dumps(multiple_choice()).encode()

    def respond(handler):
        handler.send_response(200)
        handler.send_header("Content-Length", str(len(body)))
        handler.end_headers()
        handler.wfile.write(body)

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", False)
    assert rows(fetch("proverqa", Download(serve(respond), "easy.json"))) == ROWS


def test_an_export_keeps_the_third_label_and_the_logic(tmp_path):
    write_files(tmp_path, {"raw/easy.json": json.dumps(multiple_choice())})
    folder = export_dataset(f"proverqa:easy@{tmp_path / 'raw'}", tmp_path / "out")
    assert datasets.load_dataset(str(folder), "easy")["test"].features["label"].names[2] == "unknown"
    assert rows(folder) == ROWS and logic_of(open_data(folder)) == "classical"
    assert "2 is unknown" in (folder / "README.md").read_text()
    own = export_dataset(str(tmp_path / "raw/easy.json"), tmp_path / "own", audit=False)
    assert rows(own) == ROWS and logic_of(open_data(own)) == "open"


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_the_rows_does_not_choose_the_logic(tmp_path, order):
    lines = ["Ada rows or sails. Ada does not row.,Ada sails.,True", "Ada rows.,Ada sails.,Uncertain"][::order]
    write_files(tmp_path, {"own.csv": "\n".join(["context,question,label", *lines])})
    assert logic_of(open_data(tmp_path / "own.csv")) == "classical"


def test_the_audit_checks_labels_by_the_logic(tmp_path, error_line):
    records = multiple_choice()
    records.append(records[0] | {"context": "Big things are rough. Bob is not rough.", "question": "Bob is big."})
    records[-1]["answer"] = "C"
    file = str(write_files(tmp_path, {"a.json": json.dumps(records)}) / "a.json")
    report = audit_dataset(file)
    assert (report["logic"], report["labels"]) == ("open", {"true": 12, "false": 12, "unknown": 13})
    assert report["prover"] == {"agree": 37, "disagree": 0, "undetermined": 0, "unparsed": 0}
    expected = {"question_polarity": 12 / 37, "stated": 13 / 37, "mentioned": 25 / 37, "majority": 13 / 37}
    assert expected.items() <= report["baselines"].items() and report["baselines"]["question_only"] > 0.9
    assert audit_dataset(file, logic="classical")["prover"]["disagree"] == 1
    assert "use --logic open or classical" in error_line("audit", file, "--logic", "closed")


@pytest.mark.parametrize("name", ["ima-glove-ga", "dmn-glove", "mac-glove", "lstm-glove", "roberta", "two labels"])
def test_a_classifier_trains_and_is_scored_with_three_labels(name, three, tmp_path, save):
    options = {"glove": "none"} if "glove" in name else {}
    if name == "roberta":
        write_tiny_roberta(tmp_path / name)
    model = {"roberta": tmp_path / name, "two labels": save()}.get(name, name)
    steps = 40 if name == "ima-glove-ga" else 1
    run = ima.train(model, three, validation=three, max_steps=steps, output_dir=tmp_path / "run", **options)
    [result] = run.record["results"]
    assert [sum(row.values()) for row in result["confusion"].values()] == [12, 12, 12]
    assert sum(result["confusion"][label][label] for label in result["confusion"]) == round(36 * result["accuracy"])
    assert "answered unknown" in (run.folder / "README.md").read_text()
    if steps > 1:
        assert ima.evaluate(run, three, split="train").results[0]["accuracy"] == 1
        assert [one.answer for one in ima.ask(ROWS[0][0], [row[1] for row in ROWS[:3]], run)] == [True, False, None]
        loaded = AutoModelForSequenceClassification.from_pretrained(run.folder)
        assert loaded.config.id2label == {0: "false", 1: "true", 2: "unknown"}


def test_two_labels_are_refused_with_the_remedy(three, tmp_path):
    model, tokenizer = new_model()
    with pytest.raises(ValueError, match=r"has two labels.*ima train"):
        ima.evaluate(model, three, tokenizer=tokenizer)
    with pytest.raises(ValueError, match=r"has two labels.*--model rulebook"):
        ima.evaluate("ima-fc", three)
    with pytest.raises(ValueError, match="score `rulebook`"):
        ima.train("ima-fc", three, validation=three, max_steps=1, output_dir=tmp_path / "run")


def test_the_rule_book_reader_is_a_model(three, tmp_path):
    report = ima.evaluate("rulebook", three, predictions=tmp_path / "answers.jsonl")
    assert report.results[0]["confusion"]["unknown"] == {"false": 0, "true": 0, "unknown": 12}
    assert report.results[0]["accuracy"] == 1 and "open logic" in repr(report)
    answers = map(json.loads, (tmp_path / "answers.jsonl").read_text().splitlines()[:3])
    assert [answer["prediction"] for answer in answers] == [True, False, "unknown"]


def test_the_rule_book_reader_is_scored_on_two_way_data_and_no_answer_counts_as_wrong():
    context = "Anyone who weighs over 70 kg is heavy. Ann weighs 80 kg. Bob weighs 60 kg."
    asked = {"Ann is heavy.": True, "Bob is heavy.": False, "The of and.": False}
    rows = Dataset.from_list([{"context": context, "question": text, "label": label} for text, label in asked.items()])
    [result] = ima.evaluate("rulebook", rows).results
    assert (result["accuracy"], result["no_answer"], result["warned"]) == (pytest.approx(2 / 3), 1, 1)


def test_a_language_model_chooses_among_three_answers(tmp_path):
    model, tokenizer = write_language_model(tmp_path / "lm")
    files = {"a.json": multiple_choice(names=NAMES[:1]), "shots.json": multiple_choice(names=NAMES[1:])}
    write_files(tmp_path, {name: json.dumps(records) for name, records in files.items()})
    ima.evaluate(tmp_path / "lm", tmp_path / "a.json", predictions=tmp_path / "answers.jsonl")
    prompt = write_prompt([], *ROWS[0][:2], "open", 3)
    scores = torch.tensor([likelihood(model, tokenizer, prompt, word) for word in ("False", "True", "Unknown")])
    first = json.loads((tmp_path / "answers.jsonl").read_text().splitlines()[0])
    assert "True, False or Unknown?" in prompt
    assert first["probability"] == pytest.approx(scores.softmax(0)[1].item(), rel=1e-3)
    report = ima.evaluate(tmp_path / "lm", tmp_path / "a.json", shots=3, shots_from=tmp_path / "shots.json")
    assert sorted(int(shot) % 3 for shot in report.results[0]["shots"]) == [0, 1, 2]
