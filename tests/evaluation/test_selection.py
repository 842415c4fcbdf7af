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
from ima.evaluation.selection import select_rows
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
    table, _ = select_rows(open_data(spec), ScoringOptions(dataset=spec, limit=limit, seed=seed))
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


@pytest.mark.parametrize("theories", [4, 40])  # too few for one whose turn it is to be held out, and enough
def test_a_run_of_an_earlier_release_finds_its_split_again(theories, tmp_path):
    mine = write(tmp_path / "mine.jsonl", facts(range(theories)))
    package.train("ima-glove", mine, glove="none", max_steps=1, output_dir=(run := tmp_path / "run"))
    [listed] = package.evaluate(run, mine).results
    (run / "trained_theories.json").unlink()
    reordered = datasets.Dataset.from_list(facts(range(theories))[::-1])
    assert package.evaluate(run, reordered).results[0]["trained_on"] == listed["trained_on"]
    renamed = mine.rename(tmp_path / "renamed.jsonl")
    assert package.evaluate(run, renamed).results[0]["trained_on"] == listed["trained_on"]
    compared = package.compare(models=[run, "prover"], dataset=renamed, output_dir=tmp_path / "out")
    assert [result["n"] for result in compared.results] == [listed["n"]] * 2
    assert package.evaluate(run, reordered).results[0]["may_be_trained_on"]  # nothing has the run's hash now


def test_an_earlier_run_with_validation_data_was_trained_on_all_of_its_file(trained, tmp_path):
    earlier = shutil.copytree(trained, tmp_path / "earlier", ignore=shutil.ignore_patterns("trained_theories.json"))
    with pytest.raises(package.InputError, match="all 12 questions"):
        package.evaluate(earlier, trained.parent / "mine.jsonl")


def test_an_exported_copy_is_scored_with_a_warning(trained, tmp_path, caplog):
    ima("export", trained, "--output-dir", copy := tmp_path / "copy")
    mine, warning = trained.parent / "mine.jsonl", "a score on rows that it was trained on is no test"
    assert warning in repr(package.evaluate(copy, mine)) and warning in caplog.text
    assert warning in package.compare(models=[copy], dataset=mine, output_dir=tmp_path / "out").to_latex()
    for model, asking in ((copy, {"split": "train"}), ("prover", {}), ("ima-glove-ga", {})):
        assert warning not in repr(package.evaluate(model, mine, **asking))


def test_the_sample_is_the_same_in_any_order_and_keeps_twins_of_many_questions_together(tmp_path):
    def texts(rows):
        table, _ = select_rows(open_data(rows), ScoringOptions(dataset=rows, limit=10))
        return {(problem.context, question.text) for problem in table.problems for question in problem.questions}

    assert texts(write(tmp_path / "a.jsonl", facts(range(30)))) == texts(
        datasets.Dataset.from_list(facts(range(30))[::-1])
    )
    twins = [
        {"theory_id": f"t-{n}{side}", "context": f"Bob{n} is {side}.", "question": f"Bob{n} is w{k}.", "label": True}
        for n in range(30)
        for side, order in (("a", range(8)), ("b", reversed(range(8))))
        for k in order
    ]
    chosen = texts(write(tmp_path / "twins.jsonl", twins))
    assert (len(chosen), len({question for _, question in chosen})) == (10, 5)


@pytest.mark.slow
def test_evaluation_does_not_load_the_grammar():
    assert python("-c", "import sys, ima.evaluation.run; print('rulebook' in sys.modules)").stdout == "False\n"
