import json

import numpy as np
import pytest
import torch
from transformers.dynamic_module_utils import get_class_from_dynamic_module

import ima
from benchmarks.ima_fc import checked_proofs
from benchmarks.ima_wm import twins
from deduction.parsing import parse_question, parse_theory
from deduction.prover import Prover
from deduction.ruletaker_style import generate_problem
from ima.cli import main
from ima.inference.checkpoints import save_checkpoint
from tests.samples import error_of

THEORY = """# Animals
The bald eagle is big. Ann is big.
Ann is red.
If someone is big and not red
then they are strong. If someone is strong then they chase the cat.
"""
LOOP = "Bob is big. If Bob is not red then Bob is cold. If Bob is not cold then Bob is red."


@pytest.fixture(scope="module")
def ready():
    return ima.load("ima-wm")


@pytest.fixture
def theory_file(tmp_path):
    (path := tmp_path / "theory.txt").write_text(THEORY, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def problems():
    return [*(generate_problem(1, "validation", index) for index in range(15)), *twins(10, "validation", 3)]


def test_steps_cite_the_users_own_sentences_lines_and_names(ready):
    proved, stopped = ima.ask(THEORY, ["The bald eagle chases the cat.", "Ann chases the cat."], *ready)
    assert (proved.answer, proved.status, proved.warnings) == (True, "proved", ())
    assert [(step.sentence, step.line, step.entity, step.concludes) for step in proved.proof] == [
        (0, 2, None, "big(bald eagle)"),
        (3, 4, "bald eagle", "strong(bald eagle)"),
        (4, 5, "bald eagle", "chase the cat(bald eagle)"),
    ]
    assert proved.proof[1].text == "If someone is big and not red\nthen they are strong."
    assert (stopped.answer, stopped.status) == (False, "unprovable")
    assert [(step.sentence, step.failed) for step in stopped.proof] == [
        (4, "strong(Ann)"),
        (3, "not red(Ann)"),
        (2, None),
    ]


def test_steps_keep_has_can_and_must(ready):
    rules = "Ann has a dog. Anyone who has a dog and cannot swim must walk. Bob has a dog. Bob can swim."
    proved, stopped = ima.ask(rules, ["Ann must walk.", "Bob must walk."], *ready)
    assert [step.concludes for step in proved.proof] == ["has dog(Ann)", "must walk(Ann)"]
    assert [step.failed or step.concludes for step in stopped.proof] == ["not can swim(Bob)", "can swim(Bob)"]


def test_words_outside_ascii_and_titles_keep_their_spelling(ready):
    [answer] = ima.ask("Dr. No is red. Zoë is naïve. If someone is naïve then they are big.", "Zoë is big.", *ready)
    assert [step.concludes for step in answer.proof] == ["naïve(Zoë)", "big(Zoë)"]


def test_the_prover_accepts_its_evidence(ready, problems):
    assert {check for problem in problems for check in checked_proofs(*ready, problem)} == {(True, True), (False, True)}


def test_the_evidence_against_leaves_out_no_rule_and_the_probability_is_the_models(ready, problems):
    most_rules = 0
    for problem in problems:
        prover = Prover(theory := parse_theory(problem.context))
        questions = [question.text for question in problem.questions]
        answers = ima.ask(problem.context, questions, *ready)
        expected = ima.predict(*ready, problem.context, questions)
        np.testing.assert_allclose([answer.probability for answer in answers], expected, atol=1e-5)
        for answer in (answer for answer in answers if answer.status == "unprovable"):
            wanted = parse_question(answer.question, theory)._replace(positive=True)
            rules = {n for n, rule in enumerate(theory) for name in prover.entities if rule.about(name)[1] == wanted}
            assert rules <= {step.sentence for step in answer.proof if step.failed}
            most_rules = max(most_rules, len(rules))
    assert most_rules > 1


def test_a_loop_of_rules_is_no_proof(ready):
    rules = (
        "If someone is red then they are cold. If someone is cold then they are red. Big people are red. Ann is big."
    )
    proved, failed = ima.ask(f"{rules} Bob is kind.", ["Ann is cold.", "Bob is cold."], *ready)
    assert [step.sentence for step in proved.proof] == [3, 2, 0]
    assert [step.failed for step in failed.proof] == ["red(Bob)", "cold(Bob)", "big(Bob)"]


def test_evidence_of_depth_100(ready):
    for twin in twins(100, "validation", 1):
        assert [valid for _, valid in checked_proofs(*ready, twin)] == [True]
        assert len(ima.ask(twin.context, twin.questions[0].text, *ready)[0].proof) >= 100


def test_a_memory_that_does_not_settle_gives_no_answer_where_that_matters(ready):
    questions = ["Bob is red.", "Bob is not cold.", "Bob is big."]
    answers = ima.ask(LOOP, questions, *ready)
    assert [(a.answer, a.status) for a in answers] == [(a.answer, a.status) for a in ima.prove(LOOP, questions)]
    assert "does not settle" in answers[0].warnings[0] and answers[0].probability == 0.5
    assert not answers[2].warnings


@pytest.mark.parametrize("question", ["It is.", "Someone is red.", "Ann is big and strong.", "Ann is big or cold."])
def test_a_question_that_it_cannot_read_gets_no_answer(ready, question):
    [answer] = ima.ask(THEORY, question, *ready)
    assert (answer.answer, answer.status, answer.proof) == (None, "unread", ())
    assert question in answer.warnings[-1]


@pytest.mark.parametrize(
    ("more", "question", "warning"),
    [
        ("It is.", "Ann is big.", 'line 6, "It is.", was left out'),
        ("Ann is not big.", "Ann is big.", 'line 6, "Ann is not big.", may deny'),
        ("If someone is red then they are not big.", "Ann is big.", "may deny"),
        ("She is kind.", "The bald eagle is kind.", "was read as about everyone"),
        ("Ann is a large bird. Birds have wings.", "Ann has wings.", 'has "large bird"'),
        ("Ann is a bird. Red birds can sing.", "Ann is a red bird.", 'has "bird"'),
        ("Joanna is big.", "Jo is big.", "no one whom the context mentions"),
        ("", "Zed is big.", "no one whom the context mentions"),
    ],
)
def test_signs_of_a_misreading_are_warnings_and_strict_withholds_the_answer(ready, more, question, warning):
    [guess], [withheld] = (ima.ask(THEORY + more, question, *ready, strict=strict) for strict in (False, True))
    assert guess.answer is not None and any(warning in own for own in guess.warnings)
    assert (withheld.answer, withheld.status) == (None, "withheld")


def test_a_sentence_that_barely_fires_is_a_warning(ready, monkeypatch):
    model, tokenizer = ready
    sure_roles = model.roles

    def roles(shapes):
        sure, penalty = sure_roles(shapes)
        return sure._replace(bias=sure.bias * torch.tensor([0.01, 1])), penalty

    roles.__module__ = sure_roles.__module__
    monkeypatch.setattr(model, "roles", roles)
    [answer] = ima.ask("Ann is big. Bob is red.", "Ann is big.", model, tokenizer, strict=False)
    assert answer.answer and len(answer.warnings) == 1 and '"Ann is big.", may be misread' in answer.warnings[0]


def test_a_denial_about_someone_else_is_no_warning(ready):
    denials = "Ann is not strong. If someone is red then they are not strong."
    assert not ima.ask(THEORY + denials, "The bald eagle is strong.", *ready).warnings


@pytest.mark.parametrize("channels", [[0, 1], [1, 0]])
def test_three_labels_whichever_channel_holds_the_denials(ready, monkeypatch, channels):
    """The ready network's roles are rearranged for an open world, with a channel for "big" and one for "not big"."""
    model, tokenizer = ready
    closed_roles = model.roles

    def roles(shapes):
        closed, penalty = closed_roles(shapes)
        is_denial = (shapes == tokenizer.convert_tokens_to_ids("not")).any(1)
        denies = is_denial[closed.place // shapes.shape[1]].float()
        condition, true = closed.reads.sum(-1).unbind(1)
        reads = [(condition * (1 - denies), 0 * condition), (true, -true), (-true.abs(), -true.abs())]
        reads = torch.stack([torch.stack(pair, 1) for pair in reads], 1)
        writes = torch.stack([closed.writes.amax(1) * (1 - denies), denies], 1)
        bias = torch.stack([closed.bias[:, 0].where(~is_denial, 5), 0 * is_denial, 0 * is_denial - 5], 1)
        return closed._replace(reads=reads[..., channels], writes=writes[:, channels], bias=bias), penalty

    roles.__module__ = closed_roles.__module__
    monkeypatch.setattr(model, "roles", roles)
    context = "Ann is big. Ann is not kind. If someone is red then they are cold."
    questions = [f"Ann is {sign}{word}." for word in ("big", "kind", "cold") for sign in ("", "not ")]
    answers, expected = ima.ask(context, questions, model, tokenizer), ima.prove(context, questions, logic="open")
    assert [(a.answer, a.status) for a in answers] == [(a.answer, a.status) for a in expected]
    findings = [step.failed or step.concludes for answer in answers[::2] for step in answer.proof]
    assert findings == ["big(Ann)", "not kind(Ann)", "red(Ann)"] and not answers.warnings


def test_a_model_in_training_answers_alike_and_stays_in_training(ready):
    model, tokenizer = ima.load("ima-wm")
    assert ima.ask(THEORY, "Ann is strong.", model.train(), tokenizer) == ima.ask(THEORY, "Ann is strong.", *ready)
    assert model.training


def test_a_checkpoint_with_its_own_code(ready, tmp_path):
    save_checkpoint(*ready, tmp_path / "own")
    own_class = get_class_from_dynamic_module("wm_modeling.IMAWMModel", tmp_path / "own")
    own = own_class.from_pretrained(tmp_path / "own"), ready[1]
    assert type(own[0]) is not type(ready[0])
    assert ima.ask(THEORY, "Ann is strong.", *own) == ima.ask(THEORY, "Ann is strong.", *ready)


def test_the_command(theory_file, tmp_path, capsys):
    command = ["ask", str(theory_file), "Ann is strong.", "--model", "ima-wm"]
    main(command)
    assert "they are strong.  fails on not red(Ann)\n  [3] Ann is red.  => red(Ann)" in capsys.readouterr().out
    main([*command, "--json"])
    [answer] = json.loads(capsys.readouterr().out)
    assert list(answer) == ["question", "answer", "status", "probability", "proof", "warnings"]
    assert [step["line"] for step in answer["proof"]] == [4, 3]
    assert "no attention" in error_of(capsys, *command, "--heat-map", tmp_path / "map.png")
    assert "--readings" in error_of(capsys, *command, "--readings")
