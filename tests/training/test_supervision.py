import json

import pytest
import torch

from deduction.problem import Problem, Question
from ima.data.table import QuestionTable
from ima.families.proof_targets import proof_targets
from ima.inference.documents import laid_out
from tests.samples import error_of, ima
from tests.training.test_training import LEARNED, record_of, stop_at, weights_of

FREE = {"context": "Well, Bob sure is something else. Go figure!", "question": "Whatever?", "label": True}
PLAIN = {"context": "Bob is big. Big people are kind.", "question": "Bob is kind.", "label": True}
SEARCH = "labels, logical forms and the steps of a backward search"


@pytest.mark.parametrize(
    ("rows", "flags", "learned_from", "notice"),
    [
        ([PLAIN], [], SEARCH, ""),
        ([PLAIN], ["--recipe", "long", "--model", "ima-glove"], SEARCH, ""),
        ([PLAIN], ["--substitution", 0], "labels and proofs", ""),
        ([PLAIN], ["--set", "hidden_size=32"], "labels and proofs", "too narrow to be taught a search"),
        ([PLAIN], ["--set", "search_weight=0.5"], SEARCH, ""),
        ([PLAIN], ["--set", "proof_weight=1"], "labels and proofs", ""),
        ([PLAIN | {"proof": [[1], [0]]}], [], "labels and proofs", ""),
        ([PLAIN, FREE], [], "labels and proofs for about 50% of the questions", ""),
        ([FREE | {"proof": [[1], [0]]}], [], "labels and proofs", ""),
        ([FREE | {"proof": "[(triple1) -> rule2]"}], [], "labels alone", "the prover cannot read it"),
        ([PLAIN], ["--no-proofs"], "labels alone", ""),
        ([PLAIN], ["--set", "proof_weight=0"], "labels alone", ""),
        ([PLAIN], ["--shuffle-sentences"], "labels alone", "with --shuffle-sentences this run learns from labels"),
        ([PLAIN], ["--recipe", "paper"], "labels alone", ""),
        ([PLAIN], ["--recipe", "paper", "--proofs", "--no-shuffle-sentences"], "labels and proofs", ""),
        ([PLAIN], ["--model", "dmn-glove"], "labels alone", ""),
    ],
)
def test_the_report_and_the_card_say_what_it_learned_from(rows, flags, learned_from, notice, tmp_path, capsys):
    (data := tmp_path / "rows.json").write_text(json.dumps(rows))
    run = tmp_path / "run"
    ima("train", "--dataset", data, "--validation", data, *LEARNED, "--max-steps", 1, *flags, "--output-dir", run)
    output = capsys.readouterr()
    assert f"It learned from {learned_from}." in output.out and notice in output.err
    assert f"Learned from: {learned_from}." in (run / "README.md").read_text()
    assert bool(json.loads((run / "config.json").read_text()).get("proof_weight")) == ("proofs" in learned_from)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--proofs", "--shuffle-sentences"], "--no-shuffle-sentences"),
        (["--proofs", "--model", "lstm-glove"], "IMA-GloVe models"),
        (["--no-proofs", "--set", "proof_weight=1"], "contradicts"),
        (["--no-proofs", "--recipe", "ready", "--set", "search_weight=1"], "contradicts --set search_weight"),
        (["--recipe", "ready", "--set", "search_weight=1", "proof_weight=1"], "give only one"),
        (["--set", "search_weight=1", "search_codes=[4,4]"], "three whole numbers"),
        (["--set", "search_weight=1", "spelling_size=8"], "at least 34 numbers"),
        (["--set", "null_sentence=2"], "null_sentence is 2"),
        (["--no-proofs", "--model", "ima-fc"], "cannot learn from labels alone"),
    ],
)
def test_what_is_asked_for_outright_is_never_dropped(flags, expected, train, tmp_path, capsys):
    assert expected in error_of(capsys, *train, *LEARNED, *flags, "--output-dir", tmp_path)


def test_the_datas_own_proof_comes_before_the_provers():
    questions = [Question("a", "Bob is kind.", True, proof="[[0, 1]]"), Question("b", "Bob is kind.", True)]
    table = QuestionTable.from_problems([Problem("t", PLAIN["context"], questions)])
    proof = proof_targets(None, table.problems_of(torch.arange(2).numpy()))["proof"]
    assert proof[:, :3].int().tolist() == [[[1, 1], [0, 0], [0, 0]], [[0, 1], [1, 0], [0, 0]]]


@pytest.mark.parametrize("keep_problems", [False, True])
def test_a_proof_whose_sentences_are_renumbered_gives_way_to_the_provers(keep_problems, caplog):
    question = Question("a", "Bob is kind.", True, proof="[[1], [0]]")
    problem = Problem("t", "Big people\nare kind. Is Bob sad? Anne is big. Bob is big.", [question])
    table = laid_out(QuestionTable.from_problems([problem], keep_problems), for_targets=True)
    proof = proof_targets(None, table.problems_of(torch.arange(1).numpy()))["proof"]
    assert proof[0, :2].int().tolist() == [[1, 0, 0], [0, 0, 1]]
    assert "renumbered the sentences behind 1 of" in caplog.text


def test_a_run_of_the_first_release_that_saved_no_state_keeps_to_labels(train, tmp_path, monkeypatch):
    arguments = [*train, *LEARNED, "--max-steps", 3, "--no-proofs", "--output-dir"]
    ima(*arguments, tmp_path / "unbroken")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        stop_at(patch, 0)
        patch.setattr("ima.training.loop.CHECK_EVERY_FAST_STEPS", 1)
        patch.setattr("ima.training.loop.save_state", lambda *_: None)
        ima(*arguments, tmp_path / "old")
    record = record_of(tmp_path / "old")
    del record["arguments"]["proofs"], record["recipe"]["config"]["proof_weight"]
    (tmp_path / "old/run.json").write_text(json.dumps(record))
    ima("train", "--resume", "--output-dir", tmp_path / "old")
    torch.testing.assert_close(weights_of(tmp_path / "old"), weights_of(tmp_path / "unbroken"), atol=0, rtol=0)
