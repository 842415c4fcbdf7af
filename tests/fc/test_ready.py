"""The ready checkpoint: what it answers, its evidence, and how it is reached."""

import json
from itertools import islice

import numpy as np
import pytest

import ima
from benchmarks.ima_fc import checked_proofs, long_context, pairs, relabelled
from deduction.ruletaker_style import generate_problem
from deduction.twins import generate_pair
from ima.data import open_data
from ima.inference.checkpoints import MODEL_CARDS, save_checkpoint
from ima.inference.encoding import shuffle_sentences
from tests.samples import error_of, new_model, python
from tests.samples import ima as command

READY_FOLDER = MODEL_CARDS / "ima-fc"
BIRDS = (
    "Tweety is a canary. Every canary is a bird. Birds can fly unless they are injured. Pingu is a bird. He is injured."
)


def accuracy(ready, problems):
    labels = [question.label for problem in problems for question in problem.questions]
    return np.mean((ima.predict(*ready, *pairs(problems)) > 0.5) == labels)


@pytest.mark.parametrize(
    ("context", "true", "false"),
    [
        ("Every wumpus is a tumpus. Tumpuses are sour. Max is a wumpus.", "Max is sour.", "Max is a rompus."),
        ("Metals conduct electricity. Iron is a metal.", "Does iron conduct electricity?", "Iron conducts heat."),
        ("Mice are afraid of wolves. Gertrude is a mouse.", "Gertrude is afraid of wolves.", "Gertrude is a wolf."),
        ("Ann and Joe are pilots. They can swim.", "Can Joe swim?", "Ann can't swim."),
        ("Cats are mammals. They have fur. Tom is a cat. Rex is a mammal.", "Tom has fur.", "Rex has fur."),
        (
            "Anyone who is an admin or an owner can vote. Eve is an owner. Tim is a guest.",
            "Eve can vote.",
            "Tim can vote.",
        ),
        ("If Ann likes someone then they are happy. Ann likes Joe.", "Joe is happy.", "Ann is happy."),
        ("Penguins are birds. Birds have wings.", "Do penguins have wings?", "Every bird is a penguin."),
        ("Ann is a senior manager. Managers sign contracts.", "Ann signs contracts.", "Ann is a junior manager."),
        (
            "The office printer is empty. A printer beeps if it is empty. Joe is empty.",
            "The office printer beeps.",
            "Joe beeps.",
        ),
        ("The bell rings when the door is open. The door is open.", "The bell is ringing.", "The door rings."),
        ("Whoever passes the exam gets a prize. Ann has passed the exam.", "Ann gets a prize.", "Ann is an exam."),
        (
            "The cake contains milk and eggs. The pie contains milk.",
            "The cake contains eggs.",
            "The pie contains eggs.",
        ),
        (
            "Things made of glass or steel sink. The cup is made of steel.",
            "The cup sinks.",
            "The cup is made of glass.",
        ),
        (
            "Ann and Joe have passed calculus. Those who passed calculus can teach.",
            "Joe can teach.",
            "Joe has calculus.",
        ),
        ("Ann swims, and so does Joe. Eve runs, but Tim does not.", "Joe swims.", "Tim runs."),
        ("Cats are pets, and so are dogs. Rex is a dog.", "Rex is a pet.", "Rex is a cat."),
        ("Acids are sour, while bases are bitter. Sample K is a base.", "Sample K is bitter.", "Sample K is sour."),
        (
            "All birds except penguins can fly. Pip and Sam are birds. Pip is a penguin.",
            "Sam can fly.",
            "Pip can fly.",
        ),
        (
            "The coach praises every player who scores. Ann and Joe are players. Ann scores.",
            "The coach praises Ann.",
            "The coach praises Joe.",
        ),
        ("Marco teaches all beginners. Ann is a beginner. Joe is a diver.", "Marco teaches Ann.", "Marco teaches Joe."),
        (
            "Any file that Dana has reviewed is merged. The parser and the lexer are files. Dana reviewed the lexer.",
            "The lexer is merged.",
            "The parser is merged.",
        ),
        (
            "Anyone whose password has expired is locked out. Ann and Joe are users. Ann's password has expired.",
            "Ann is locked out.",
            "Joe is locked out.",
        ),
        ("Ann is a guest. Her badge is valid. She is happy.", "Ann is happy.", "Ann is valid."),
        (
            "A member may vote if they have paid and are present, or if they are a founder. "
            "Ann is a member and a founder. Joe is a founder.",
            "Ann may vote.",
            "Joe may vote.",
        ),
        (
            "If a tenant is late, the landlord sends them a reminder. Ann and Joe are tenants. Ann is late.",
            "The landlord sends Ann a reminder.",
            "The landlord sends Joe a reminder.",
        ),
        ("Dr. Shah examines Rosa. Joe is a nurse.", "Rosa is examined by Dr. Shah.", "Dr. Shah is examined by Rosa."),
        ("Ann is able to swim. Joe is unable to swim.", "Ann can swim.", "Joe can swim."),
        ("Samples that are heated melt. Sample K is heated. Room K is heated.", "Sample K melts.", "Room K melts."),
        ("Rich Miller is a clerk. Rich people are happy.", "Rich Miller is a clerk.", "Rich Miller is happy."),
        ("Bill Gates is a clerk. Gates are closed.", "Bill Gates is a clerk.", "Bill Gates is closed."),
        ("Ann swims but does not sing. So does Bob.", "Bob swims.", "Bob sings."),
        ("If Carl is late then Ann is angry. So is Bob.", "Bob is not angry.", "Bob is angry."),
        (
            "Birds fly unless they are injured. So do bats. Rex and Max are bats. Max is injured.",
            "Rex flies.",
            "Max flies.",
        ),
        ("Anyone whose badge has expired is barred. Ann's badge has expired.", "Ann is barred.", "Ann has expired."),
        ("Bob is tall. Ann is a pilot, and her badge is valid.", "Ann's badge is valid.", "Bob's badge is valid."),
    ],
)
def test_it_reads_general_english(explain, context, true, false):
    assert [answer.answer for answer in explain(context, true, false)] == [True, False]
    assert [answer.answer for answer in ima.ask(context, [true, false], strict=False)] == [True, False]


def test_a_proof_and_a_failing_condition(explain):
    flies, grounded, unknown = explain(BIRDS, "Can Tweety fly?", "Can Pingu fly?", "Rex is a bird.")
    assert [(step.sentence, step.entity) for step in flies.proof] == [(0, None), (1, "Tweety"), (2, "Tweety")]
    assert [(step.text, step.failed) for step in grounded.proof] == [
        ("Birds can fly unless they are injured.", "not injured(Pingu)"),
        ("He is injured.", None),
    ]
    assert (flies.warnings, unknown.warnings) == ((), ('the theory never mentions "Rex"',))


def test_evidence_cites_the_sentence_when_one_holds_several_rules(explain):
    theory = "Cats purr; dogs bark. Rex is a dog. A dog is tired if its owner is busy. Ann feeds everyone who barks."
    fed, tired = explain(theory, "Ann feeds Rex.", "Rex is tired.")
    assert [(step.sentence, step.concludes) for step in fed.proof] == [
        (1, "dog(Rex)"),
        (0, "bark(Rex)"),
        (3, "feeds Rex(Ann)"),
    ]
    assert [(step.sentence, step.failed) for step in tired.proof] == [(2, "busy(Rex's owner)")]


@pytest.mark.parametrize(
    ("context", "question", "answer", "warning"),
    [
        ("Bob is big. Big things are red. Bob is not red.", "Bob is red.", None, "contradictory"),
        ("Bob is big. If someone likes someone then they trust them.", "Bob is big.", True, "two unnamed things"),
        ("Bob is tall or short.", "Bob is tall.", False, '"or"'),
        ("Bob is big. If Bob is red, he is calm; otherwise he is shy.", "Bob is shy.", False, '"otherwise"'),
        ("Some cats are black. Tom is a cat.", "Tom is black.", False, '"some"'),
        ("Ann is 30. Anyone who is over 18 can vote.", "Ann can vote.", False, "compares numbers"),
        ("He is tall. Bob is big.", "Bob is tall.", False, "no earlier subject"),
        ("Acids are sour, while bases are bitter.", "Acids are bitter, while bases are sour.", None, "several rules"),
        ("Bob is big.", "Who is big?", None, "yes-or-no"),
        ("Bob is big. of when the and not who if is", "Bob is big.", True, "sentence 2"),
    ],
)
def test_it_warns(explain, context, question, answer, warning):
    (found,) = explain(context, question)
    assert found.answer is answer
    assert any(warning in one for one in found.warnings), found.warnings


def test_a_loop_through_negation_is_undetermined(explain):
    (found,) = explain("If Bob is not big then Bob is red. If Bob is not red then Bob is big.", "Bob is big.")
    assert (found.answer, found.status) == (None, "undetermined")


def test_depth_and_unseen_words_do_not_matter(ready, explain):
    assert accuracy(ready, [twin for index in range(10) for twin in generate_pair(50, 1, "test", index, True)]) == 1
    (found,) = explain(*long_context())
    assert (found.answer, len(found.proof)) == (True, 1_501)


def test_the_prover_accepts_its_evidence_and_order_changes_nothing(ready):
    problems = [generate_problem(1, "test", index) for index in range(40)]
    checks = [check for problem in problems for check in checked_proofs(*ready, problem)]
    assert set(checks) == {(True, True), (False, True)}
    rng = np.random.default_rng(0)
    shuffled = [problem._replace(context=shuffle_sentences(problem.context, rng)) for problem in problems]
    np.testing.assert_allclose(*(ima.predict(*ready, *pairs(each)) for each in (problems, shuffled)), atol=1e-4)


def test_the_proof_checker_rejects_a_missing_step(ready, monkeypatch):
    model, tokenizer = ready
    explain = model.explain
    monkeypatch.setattr(
        model, "explain", lambda *given: [type(a)(**{**vars(a), "proof": a.proof[1:]}) for a in explain(*given)]
    )
    checks = list(checked_proofs(model, tokenizer, generate_problem(1, "test", 0)))
    assert {valid for provable, valid in checks if provable} == {False}


def test_official_development_files(ready, public_data):
    def first(name, count):
        return list(islice(open_data(str(public_data / name)).problems(), count))

    assert accuracy(ready, first("ruletaker/depth-5/dev.jsonl", 100)) >= 0.998
    pararule = first("pararule-plus/Depth4/PARARULE_Plus_Depth4_shuffled_dev.jsonl", 60)
    assert accuracy(ready, [relabelled(problem) for problem in pararule]) >= 0.99


@pytest.mark.parametrize(
    ("context", "question", "message"),
    [
        (" ", "Bob is big.", "context is empty"),
        ("Bob is big.", "?", "question is empty"),
        (["Bob is big."], "Bob is big.", "one string"),
        ("Bob is \ud800.", "Bob is big.", "not valid Unicode"),
        ("the cat " * 150, "Bob is big.", "300 words"),
    ],
    ids=["no context", "no question", "list", "surrogate", "long sentence"],
)
def test_bad_text_is_refused(context, question, message):
    with pytest.raises(ValueError, match=message):
        ima.ask(context, question)


@pytest.fixture
def birds(tmp_path):
    (path := tmp_path / "birds.txt").write_text(BIRDS + " Some \x1b[31mcats are black.")
    return path


def test_the_command_prints_proofs_readings_and_json(birds, capsys, caplog):
    command("ask", birds, "Can Tweety fly?", "--readings", "--no-strict")
    output = capsys.readouterr().out
    assert "if X is a canary, then X is a bird" in output
    assert "Can Tweety fly?  true\n  [1] Tweety is a canary." in output
    assert "Some \\x1b[31mcats are black." in output
    assert "\x1b" not in output + "".join(caplog.messages)
    command("ask", birds, "Can Tweety fly?", "Can Pingu fly?", "--json", "--no-strict")
    assert [(one["answer"], len(one["proof"])) for one in json.loads(capsys.readouterr().out)] == [
        (True, 3),
        (False, 2),
    ]
    assert "no attention" in error_of(
        capsys, "ask", birds, "Tweety is a bird.", "--heat-map", birds.with_suffix(".png")
    )


def test_the_papers_models_show_attention(birds, tmp_path, capsys):
    save_checkpoint(*new_model("imasm-glove"), folder := tmp_path / "model")
    options = ("ask", birds, "Tweety is $a$ bird.", "Pingu is big.", "--model", folder)
    command(*options, "--json", "--heat-map", picture := tmp_path / "attention.png")
    attention = np.array([one["attention"] for one in json.loads(capsys.readouterr().out)])
    assert attention.shape == (2, 4, 6)
    np.testing.assert_allclose(attention.sum(-1), 1, atol=1e-5)
    assert picture.read_bytes().startswith(b"\x89PNG")
    command(*options)
    assert f"{attention[1, 3, 0]:6.2f}  Tweety is a canary." in capsys.readouterr().out
    assert "ima-fc checkpoint" in error_of(capsys, *options, "--readings")
    assert "picture format" in error_of(capsys, *options, "--heat-map", tmp_path / "attention.txt")


REMOTE = f"""
import sys
from transformers import AutoModel, AutoTokenizer

def show(path):
    model = AutoModel.from_pretrained(path, trust_remote_code=True)
    print(model.explain(AutoTokenizer.from_pretrained(path, trust_remote_code=True), {BIRDS!r}, "Can Tweety fly?")[0])

sys.modules.update(dict.fromkeys(["ima", "modeling_ima", "deduction"]))  # importing them now fails
show(sys.argv[1])
del sys.modules["modeling_ima"]
show(sys.argv[2])
"""


@pytest.mark.slow
def test_remote_code_explains_from_a_saved_copy_and_from_the_ready_folder(ready, explain, tmp_path):
    save_checkpoint(*ready, tmp_path)
    assert python("-c", REMOTE, tmp_path, READY_FOLDER).stdout == f"{explain(BIRDS, 'Can Tweety fly?')[0]}\n" * 2


def test_it_is_small_and_holds_no_copy_of_the_code():
    assert sum(file.stat().st_size for file in READY_FOLDER.iterdir()) < 3_500_000
    assert [file.name for file in READY_FOLDER.glob("*.py")] == ["ready_fc.py"]
