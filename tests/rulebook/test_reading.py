"""The English of rule books. Each case is a text, a statement that follows from it, and one that does not."""

import ast
from pathlib import Path

import pytest

import ima
from benchmarks.rule_books import score
from rulebook.english.lexicon import COST
from tests.samples import ROOT

CASES = Path(__file__).with_name("wordings.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("case", CASES.strip().splitlines(), ids=lambda case: case[:40])
def test_it_reads(case):
    text, *questions = case.split(" | ")
    assert [(one.answer, one.warnings) for one in ima.ask(text, questions)] == [(True, ()), (False, ())]


@pytest.mark.parametrize(
    "rule",
    [
        "You earn a star by doing any of these:\n- baking a cake\n- planting a tree",
        "You earn a star once you have done any one of the following:\n1. baked a cake\n2. planted a tree",
        "Anyone who does any of the following earns a star:\n- bake a cake\n- plant a tree",
    ],
)
def test_a_list_needs_no_if(rule):
    answers = ima.ask(
        f"{rule}\n\nUna has planted a tree. Vik has felled a tree.", ["Una earns a star.", "Vik earns a star."]
    )
    assert [one.answer for one in answers] == [True, False]


@pytest.mark.parametrize(
    "rule",
    [
        "A pump is stopped in each of the following cases:\n(a) the pump is noisy;\n(b) the pump is hot.",
        "A pump is stopped if it shows any of these signs:\n- it is noisy\n- it is hot",
        "A pump is stopped if it meets either condition:\n- it is noisy\n- it is hot",
        "A pump is stopped if it meets both conditions:\n- it is not cold\n- it is hot",
        "A pump is stopped if:\n- it is noisy, or\n- it is hot\n\nYou need a mask if you are ill. Una is ill.",
        "A pump is stopped if it satisfies (a) or (b):\n(a) it is noisy\n(b) it is hot",
        "Where a pump—\n(a) is noisy, or\n(b) is hot,\nthe pump is stopped.",
        "If a pump meets any of these criteria, it is stopped:\n- noisy\n- hot",
        "The following pumps are stopped:\n- noisy pumps\n- any pump that is hot",
        "All pumps are stopped, except:\n- new pumps\n- pumps that are cold",
    ],
)
def test_a_lead_in_has_many_wordings(rule):
    answers = ima.ask(f"{rule}\n\nPump 1 is hot. Pump 2 is cold.", ["Pump 1 is stopped.", "Pump 2 is stopped."])
    assert [(one.answer, one.warnings) for one in answers] == [(True, ()), (False, ())]


def test_a_sentence_is_never_read_in_part():
    book = ima.RuleBook("Cooks, come what may, wear a hat. Una is a cook.")
    [answer] = book.ask("Una wears a hat.")
    assert (book.readings[0].form, answer.status) == ("", "withheld") and "left out" in answer.warnings[0]


def test_the_benchmarks_rule_books_stay_readable():
    counts = score(ROOT / "benchmarks" / "rule_books.jsonl")["all"]
    assert counts["wrong"] == 0
    assert counts["right"] >= 0.96 * counts["questions"]
    assert counts["best guess"] >= 0.99 * counts["questions"]


def test_a_negated_clause_about_what_may_be_a_pair():
    rules = "Cooks who do not row wear the same hat. Una and Vik are cooks. Vik rows."
    answers = ima.ask(rules, ["Una wears the same hat.", "Vik wears the same hat."], strict=False)
    assert [answer.answer for answer in answers] == [True, False]


def test_a_synonym_is_warned_of():
    [answer] = ima.ask("Anyone who is a stockholder may vote. Una is a shareholder.", "Una may vote.", strict=False)
    assert answer.answer is False and "shareholder" in answer.warnings[0]


@pytest.mark.parametrize(("question", "wanted"), [("Is it true that", True), ("It is not the case that", False)])
def test_a_question_may_ask_whether_a_statement_is_true(question, wanted):
    [answer] = ima.ask("Cooks may enter. Una is a cook.", f"{question} Una may enter?")
    assert (answer.answer, answer.warnings) == (wanted, ())


@pytest.mark.parametrize("heading", ["What to do:", "Signing off", "Where things stand", "In the yard"])
@pytest.mark.parametrize("marks", [("A.", "B."), ("Rule 1.", "Rule 2.")])
def test_a_heading_is_no_lead_in(heading, marks):
    text = (
        f"Pump 1 is hot. Pump 2 is cold.\n\n{heading}\n{marks[0]} A pump is faulty if any of these apply:\n"
        f"- it is noisy\n- it is hot\n{marks[1]} Faulty pumps are stopped."
    )
    assert [one.answer for one in ima.ask(text, ["Pump 1 is stopped.", "Pump 2 is stopped."])] == [True, False]


def test_the_table_of_costs_has_just_those_that_the_reader_names():
    named = set()
    for node in (node for file in (ROOT / "rulebook").rglob("*.py") for node in ast.walk(ast.parse(file.read_text()))):
        match node:
            case ast.Attribute(ast.Name("COST"), name):
                named.add(name)
            case ast.Call(ast.Name("cost_if"), _, keywords):
                named.update(keyword.arg for keyword in keywords)
    assert named == set(vars(COST))
