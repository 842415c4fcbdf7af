"""`--logic` and `logic=`, wherever a theory is asked about."""

import json

import pytest

import ima
from ima.cli import main
from ima.demo.panels import answers_html
from tests.samples import new_model, ready_fc

THEORY = "Big things are rough. Bob is not rough."
ANSWERS = {"closed": (False, "unprovable"), "open": (None, "unknown"), "classical": (False, "denied")}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "rules.txt").write_text(THEORY)
    return str(tmp_path / "rules.txt")


@pytest.mark.parametrize("logic", ANSWERS)
@pytest.mark.parametrize("command", ["ask", "prove"])
def test_each_logic_has_its_answer(command, logic, file, capsys):
    [found] = getattr(ima, command)(THEORY, "Bob is big.", logic=logic)
    main([command, file, "Bob is big.", "--logic", logic, "--json"])
    [printed] = json.loads(capsys.readouterr().out)
    assert (found.answer, found.status) == (printed["answer"], printed["status"]) == ANSWERS[logic]


def test_prove_assumes_nothing_and_refuses_what_it_cannot_read():
    [found] = ima.prove("Voles that dig are muddy. Pip digs.", "Pip is muddy.", logic="classical")
    assert found.status == "unknown" and "it would be true, assuming" in found.warnings[0] and len(found.cases) == 2
    for theory, question in (
        ("Most voles dig.", "Pip digs."),
        ("Pip digs. Either or.", "Pip digs."),
        ("Pip digs.", "Who digs?"),
    ):
        with pytest.raises(ValueError, match="cannot"):
            ima.prove(theory, question, logic="classical")


def test_strict_withholds_a_warned_unknown_too():
    text = "Ada owns a boat. Whoever owns a red boat rows."
    assert [one.status for one in ima.ask(text, ["Ada rows.", "Ada sings."], logic="classical", strict=True)] == [
        "withheld",
        "unknown",
    ]


def test_check_runs_tests_with_three_answers(file, tmp_path):
    (tmp_path / "tests.csv").write_text("question,answer\nBob is big.,unknown\nBob is red.,Uncertain\n")
    main(["check", file, "--logic", "open", "--tests", str(tmp_path / "tests.csv")])
    with pytest.raises(SystemExit, match="1"):
        main(["check", file, "--logic", "classical", "--tests", str(tmp_path / "tests.csv")])


def test_what_a_logic_cannot_take_is_refused():
    with pytest.raises(ValueError, match="choose one of closed, open, classical"):
        ima.ask(THEORY, "Bob is big.", logic="fuzzy")
    with pytest.raises(ValueError, match="a table of facts is for the closed world"):
        ima.ask(THEORY, "Bob is big.", logic="open", facts=[("Ann", "is", "big")])
    with pytest.raises(ValueError, match="semantics is for the closed world"):
        ima.prove(THEORY, "Bob is big.", "stated", logic="open")
    with pytest.raises(ValueError, match="has two labels"):
        ima.ask(THEORY, "Bob is big.", *new_model(), logic="open")


def test_the_demo_answers_in_the_chosen_logic():
    page = answers_html({"IMA-FC": ready_fc()}, THEORY, "Bob is big.\nBob is <i>kind</i>.", "classical")
    assert page.count('<p class="verdict false">') == page.count(">unknown</p>") == 2
    assert "It holds in this case" in page and "IMA-FC gives no second opinion" in page
