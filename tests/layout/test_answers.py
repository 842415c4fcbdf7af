"""What `ask`, `prove` and `predict` make of a document: names, citations, warnings and refusals."""

import itertools
import json

import pytest

import ima
from deduction.prover import prove
from modeling_ima import fc_memory
from tests.samples import error_of, new_model, ready_fc
from tests.samples import ima as command

DOCUMENT = (
    "# Dive club\n\n1. Oda is fit.\n2. Someone can dive if any of these apply:\n   - they are led\n   - they are fit\n"
)


@pytest.mark.parametrize(
    ("named", "other"),
    [
        ("Edward", "Edwards"),
        ("Edwards", "Edward"),
        ("Rosie", "Rosy"),
        ("Oda Peters", "Oda Peter"),
        ("O'Neill", "Neill"),
        ("May", "Will"),
        ("a.lind@example.org", "b.lind@example.org"),
        ("svc_build", "svc_builds"),
        ("node-a", "node-b"),
    ],
)
def test_names_match_exactly(named, other):
    theory = f"{named} is a pilot. All pilots can sail. Pia trusts {named}."
    questions = [form.format(name) for form in ("{} can sail.", "Pia trusts {}.") for name in (named, other)]
    for context in (theory, f"{other} is a guest. {theory}"):
        answers = ima.ask(context, questions, strict=False)
        assert [answer.answer for answer in answers] == [True, False, True, False]
        assert (ima.predict(*ready_fc(), context, questions) > 0.5).tolist() == [True, False, True, False]
        assert answers[0].proof[-1].concludes == f"{named} can sail"


@pytest.mark.parametrize("name", ["ask", "prove"])
def test_a_proof_cites_the_users_text_and_line(name, tmp_path, capsys):
    (path := tmp_path / "club.md").write_text(DOCUMENT)
    command(name, path, "Oda can dive.", "--json")
    [answer] = json.loads(capsys.readouterr().out)
    assert [(step["sentence"], step["line"], step["text"]) for step in answer["proof"]] == [
        (0, 3, "Oda is fit."),
        (1, 4, DOCUMENT[DOCUMENT.index("Someone") :].rstrip()),
    ]
    command(name, path, "Oda can dive.")
    assert "[2, line 4] Someone can dive if any of these apply: - they are led" in capsys.readouterr().out


def test_every_model_warns_of_what_was_left_out_and_the_prover_refuses(tmp_path, capsys, caplog):
    (path := tmp_path / "club.md").write_text(text := DOCUMENT + "\n| Pia | led |\n")
    for model in (ready_fc(), new_model()):
        assert ima.ask(text, "Pia can dive.", *model)[0].warnings[0].startswith('line 8, "| Pia | led |"')
    ima.predict(*ready_fc(), text, "Pia can dive.")
    assert 'line 8, "| Pia | led |"' in caplog.text
    caplog.clear()
    assert "line 8" in error_of(capsys, "prove", path, "Pia can dive.")


def test_the_prover_names_the_line_that_it_cannot_read():
    with pytest.raises(ima.InputError, match='line 7, sentence 3, "Pia was fit'):
        ima.prove(DOCUMENT + "3. Pia was fit.", "Oda is fit.")


@pytest.mark.parametrize("question", ["Oda is fit. Oda is led.", "Oda is fit; Oda is led"])
def test_a_question_that_is_not_one_statement_gets_no_answer(question):
    [answer] = ima.ask(DOCUMENT, question)
    assert (answer.question, answer.answer, answer.status) == (question, None, "unread") and answer.warnings
    with pytest.raises(ima.InputError, match="cannot read the question"):
        ima.prove(DOCUMENT, question)


def test_an_opening_adverb_is_no_part_of_a_name():
    assert (
        prove("Oda is fit. Hence Oda is glad.", ["Oda is glad.", "Therefore, Oda is fit."]) == [(True, 0, "proved")] * 2
    )
    assert '"Evidently Oda" as one name' in ima.prove("Evidently Oda is glad.", "Oda is glad.").warnings[0]
    with pytest.raises(ima.InputError, match='"yesterday"'):
        ima.prove("Yesterday Oda is glad.", "Oda is glad.")


@pytest.mark.parametrize("wrong", [None, 7, b"Oda is fit.", [None], {"Oda is fit.": True}], ids=repr)
def test_a_wrong_type_is_named(wrong):
    for call in (ima.ask, ima.prove, lambda *texts: ima.predict(*ready_fc(), *texts)):
        for texts in ((wrong, "Oda is fit."), ("Oda is fit.", wrong)):
            with pytest.raises(ima.InputError, match="is of type"):
                call(*texts)


@pytest.mark.parametrize("model", [ready_fc, new_model])
def test_an_endless_word_never_reaches_a_tokenizers_patterns(model):
    (model, tokenizer), word = model(), "a" * 600_000
    for call in (tokenizer, lambda text: ima.predict(model, tokenizer, "Oda is fit.", text)):
        with pytest.raises(ValueError, match="600,000 characters"):
            call(word)


@pytest.mark.parametrize("model", [ready_fc, new_model])
def test_an_answer_prints_no_terminal_escape(model):
    printed = str(ima.ask("Oda is \x1b[2Jfit.", "Oda is \x1b[2Jfit.", *model())[0])
    assert "\x1b" not in printed and printed.count("\\x1b") == 2


def test_too_many_applications_are_refused_before_any_is_made(monkeypatch):
    names, steps = ["Ann", "Bob", "Carl", "Dora"], ["big", "red", "kind", "nice"]
    theory = "".join(f"{name} is big. " for name in names) + "Eve is cold. If someone is shy then they are sad. "
    theory += "".join(f"If someone is {a} then they are {b}. " for a, b in itertools.pairwise(steps))
    monkeypatch.setattr(fc_memory, "MAX_MATCHES", 12)
    model, tokenizer = ready_fc()
    assert model.explain(tokenizer, theory, "Dora is nice.")[0].answer is True
    monkeypatch.setattr(fc_memory, "MAX_MATCHES", 11)
    monkeypatch.setattr(fc_memory, "_Agenda", None)
    with pytest.raises(ValueError, match="over 11 ways"):
        model.explain(tokenizer, theory, "Dora is nice.")
