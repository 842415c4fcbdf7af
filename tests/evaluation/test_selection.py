"""Which rows are scored, and which files a report may replace."""

import json
import shutil

import datasets
import pytest

import ima as package
from deduction.problem import problem_rows
from deduction.twins import generate_pair
from ima.audit.duplicates import theory_hash
from ima.data import open_data
from ima.evaluation.options import ScoringOptions
from ima.evaluation.selection import chosen_rows
from tests.data.samples import json_lines
from tests.samples import error_of, ima, new_model, python

pytestmark = pytest.mark.usefixtures("offline")


def facts(numbers):
    return [
        {"context": f"Bob{n} is big. Big people are red.", "question": f"Bob{n} is {word}.", "label": word == "red"}
        for n in numbers
        for word in ("red", "cold")
    ]


def write(path, rows):
    path.write_text(json_lines(rows))
    return path


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A run on theories 0 to 5, which has been moved since."""
    folder = tmp_path_factory.mktemp("trained")
    data = {
        "dataset": write(folder / "mine.jsonl", facts(range(6))),
        "validation": write(folder / "v.jsonl", facts([6])),
    }
    package.train("ima-glove", **data, glove="none", max_steps=1, output_dir=folder / "run")
    return shutil.move(folder / "run", folder / "moved")


def test_trained_theories_are_left_out_under_any_name_or_order(trained, tmp_path):
    rows = facts(range(8))[::-1]
    for row in rows:
        row["context"] = "- big people are red\n- " + row["context"].partition(" Big")[0]
    copy = write(tmp_path / "copy.jsonl", rows)
    report = package.evaluate(trained, copy)
    assert (report.results[0]["n"], report.results[0]["trained_on"]) == (4, 12)
    assert "Left out: 12 questions" in repr(report)
    model, tokenizer = package.load(trained)
    assert package.evaluate(model, copy, tokenizer=tokenizer, limit=3).results[0]["n"] == 3
    assert package.evaluate(model, copy, tokenizer=tokenizer, limit=5).results[0]["n"] == 4


def test_only_those_who_ask_get_a_score_on_the_training_rows(trained, capsys):
    mine = trained.parent / "mine.jsonl"
    assert "all 12 questions" in error_of(capsys, "evaluate", "--model", trained, "--dataset", mine)
    for asking in ({"split": "train"}, {"keep_trained": True}):
        assert package.evaluate(trained, mine, **asking).results[0]["n"] == 12


def test_a_run_knows_the_theories_of_the_checkpoint_that_it_went_on_from(trained, tmp_path):
    more = write(tmp_path / "more.jsonl", facts([6]))
    run = package.train(trained, more, validation=more, max_steps=1, output_dir=tmp_path / "run")
    assert package.evaluate(run, write(tmp_path / "all.jsonl", facts(range(8)))).results[0]["n"] == 2


def test_a_model_that_was_trained_in_place_knows_its_theories(tmp_path):
    (model, tokenizer), mine = new_model(), write(tmp_path / "mine.jsonl", facts(range(4)))
    package.train(model, mine, tokenizer=tokenizer, max_steps=1, output_dir=tmp_path / "run")
    [result] = package.evaluate(model, mine, tokenizer=tokenizer).results
    assert (result["n"], result["trained_on"]) == (2, 6)  # one theory was held out


def test_the_stored_hash_of_a_theory_never_changes():
    assert theory_hash("Bob is big. Big people are red.") == 5500535612942364694


def sample(spec, limit, seed=0):
    table = chosen_rows(open_data(spec), ScoringOptions(dataset=spec, limit=limit, seed=seed))
    return [(problem.id, question) for problem in table.problems for question in problem.questions]


def test_a_limit_samples_every_part_of_the_data_by_the_seed():
    rows = sample("pararule_plus:all", 100)
    assert len(rows) == 100 and {question.depth for _, question in rows} == {2, 3, 4, 5}
    assert rows == sample("pararule_plus:all", 100) != sample("pararule_plus:all", 100, seed=1)
    assert set(sample("pararule_plus:all", 30)) < set(rows)


@pytest.mark.parametrize(("limit", "pairs"), [(1, 1), (8, 4), (9, 4), (99, 20)])
def test_a_limit_keeps_twins_together_wherever_they_stand(limit, pairs, tmp_path):
    rows = list(problem_rows((twin for n in range(20) for twin in generate_pair(1, 0, "test", n)), "generated"))
    ids = [theory for theory, _ in sample(write(tmp_path / "twins.jsonl", rows[::2] + rows[1::2]), limit)]
    assert (len(ids), len({theory[:-1] for theory in ids})) == (2 * pairs, pairs)


@pytest.mark.parametrize(("option", "name"), [("json", "a.json"), ("predictions", "a.jsonl")])
def test_a_report_does_not_replace_the_file_behind_rows_in_memory(option, name, tmp_path):
    file = write(tmp_path / name, facts([1]))
    rows = datasets.Dataset.from_list(facts([1]))
    with pytest.raises(package.InputError, match="other than one of our reports"):
        package.evaluate("prover", rows, **{option: file})
    assert file.read_text() == json_lines(facts([1]))


@pytest.mark.parametrize(
    "output", ["--json a.json", "--predictions a.jsonl", *(f"--plot a.{e}" for e in ("png", "svg", "pdf"))]
)
def test_an_empty_file_or_a_report_is_replaced_and_no_other(output, tmp_path, capsys):
    flag, name = output.split()
    command = ["evaluate", "--model", "prover", "--dataset", write(tmp_path / "rows.jsonl", facts([1])), flag]
    (file := tmp_path / name).touch()
    for _ in range(2):
        ima(*command, file)
    for theirs in (b"notes", b"\x89PNG\r\n", b"<?xml?>\n<svg/>", json.dumps({"results": []}, indent=1).encode()):
        file.write_bytes(theirs)
        assert "other than one of our reports" in error_of(capsys, *command, file) and file.read_bytes() == theirs


def test_an_audit_replaces_only_a_report(trained, tmp_path, capsys):
    command = ["audit", trained.parent / "mine.jsonl", "--json"]
    for _ in range(2):
        ima(*command, tmp_path / "audit.json")
    assert "other than one of our reports" in error_of(capsys, *command, trained / "run.json")


def test_a_run_of_an_earlier_release_is_scored_with_a_warning(trained, tmp_path, caplog):
    earlier = shutil.copytree(trained, tmp_path / "earlier", ignore=shutil.ignore_patterns("trained_theories.json"))
    assert package.evaluate(earlier, trained.parent / "mine.jsonl").results[0]["n"] == 12
    assert "a score on rows of mine.jsonl is no test" in caplog.text


@pytest.mark.slow
def test_evaluation_does_not_load_the_grammar():
    assert python("-c", "import sys, ima.evaluation.run; print('rulebook' in sys.modules)").stdout == "False\n"
