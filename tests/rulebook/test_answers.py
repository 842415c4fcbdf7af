"""Proofs, matches, warnings, tables and `ima check`."""

import json
import pickle

import pytest

import ima
from tests.samples import error_of
from tests.samples import ima as command

RULES = (
    "A keeper can feed any animal that lives in a pen that they manage, if they are trained and at least 18 years old. "
    "Vets can feed any animal. No one who is ill can feed an animal. "
)
FACTS = (
    "Una, Vik and Wyn are keepers. Una and Wyn are trained. Una is 18. Vik is 17. Wyn is 30. Wyn is ill. "
    "Una, Vik and Wyn manage pen 4. Leo is an animal. Leo lives in pen 4. "
)
TRIPLES = "subject,relation,object\nk-1,is a,keeper\nk-1,trained,\nk-1,age,40\nk-1,manages,P4\nK-1,is a,keeper\n"
TRIPLES += "P4,type,pen\nThe Who,is a,animal\nThe Who,lives_in,P4\n"


@pytest.fixture(scope="module")
def book():
    return ima.RuleBook(RULES + FACTS)


def test_each_match_has_its_proof(book):
    who, which, anyone, nobody = book.ask(
        ["Who is trained?", "Which animal can Una feed?", "Can anyone feed Leo?", "Who is a vet?"]
    )
    assert [one.matches for one in (who, which, anyone, nobody)] == [["Una", "Wyn"], ["Leo"], ["Una"], []]
    assert [step.concludes for step in who.proofs["Wyn"]] == ["Wyn is trained"]
    assert (anyone.answer, nobody.answer, anyone.proof[-1].concludes) == (True, False, "Una can feed Leo")


def test_a_false_answer_has_every_missing_condition_of_every_rule(book):
    [answer] = book.ask("Can Vik feed Leo?")
    assert set(answer.missing) == {"Vik is trained", "Vik has an age of at least 18 years (it is 17)", "Vik is a vet"}


def test_no_match_has_its_reasons_too():
    text = "A clerk's manager can sign any bill that the clerk sent if the bill's amount is under $50. "
    text += "Una is a clerk. Vik is Una's manager. Una sent bill 7. The amount of bill 7 is $60."
    for answer in ima.ask(text, ["Who can sign bill 7?", "Which bills can Vik sign?"]):
        assert (answer.matches, answer.missing) == ([], ("bill 7 has an amount of less than $50 (it is $60)",))


def test_who_is_not_leaves_out_things_of_which_it_is_never_said():
    text = "Una and Vik are clerks. Una is insured. Acme and Zed are companies. Acme is insured. D1 is a document."
    assert ima.ask(text, "Who is not insured?")[0].matches == ["Vik", "Zed"]


def test_who_cannot_shows_why_each_cannot(book):
    [answer] = book.ask("Who cannot feed Leo?")
    assert "Vik is trained" in answer.proofs["Vik"][0].missing and set(answer.proofs["Vik"]) <= set(answer.proof)
    assert "Wyn cannot feed Leo" in [step.concludes for step in answer.proofs["Wyn"]]
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert "So Wyn cannot feed Leo." in [step["finding"] for step in answer.to_dict()["proofs"]["Wyn"]]
    [answer] = ima.ask("Una and Vik are clerks. Una owns a van.", "Who does not own a van?")
    assert (answer.matches, answer.reading.form) == (["Vik"], "who does not own a van")
    assert [step.finding for step in answer.proofs["Vik"]] == ["No sentence states or concludes that Vik owns a van."]


def test_depth_is_the_longest_chain_of_rules_whoever_answers():
    text = "Ann is big. Bob is kind. Big people are red. Red people are cold. Cold people are sad."
    questions = ["Ann is sad.", "Bob is sad."]
    for answering in (ima.ask, ima.prove):
        assert [answer.depth for answer in answering(text, questions)] == [3, 3]
        assert [answering(text, questions[0], logic=logic)[0].depth for logic in ("open", "classical")] == [3, 3]


def test_nobody_is_not_somebody_who_does_not():
    book = ima.RuleBook("If nobody is late then the show starts. Una is late. Vik is early.")
    assert book.readings[0].form == "if none is late, then the show starts"
    asked = ["The show starts.", "Nobody is early.", "Is no one absent?"]
    assert [one.answer for one in book.ask(asked)] == [False, False, True]


def test_an_exception_beats_a_rule_and_the_proof_shows_both(book):
    [answer] = book.ask("Can Wyn feed Leo?")
    assert (answer.answer, answer.status, answer.warnings) == (False, "denied", ())
    assert {0, 2} <= {step.sentence for step in answer.proof}
    assert ima.ask(RULES + FACTS, "Can Wyn feed Leo?", exceptions=False)[0].status == "contradictory"
    for fact in ("Wyn can feed Leo.", "Una cannot feed Leo."):
        assert ima.ask(RULES + FACTS + fact, fact)[0].status == "contradictory"


@pytest.mark.parametrize(
    ("text", "warned", "warning"),
    [
        (
            "Bags over 20 kg are heavy. Bag 1 weighs 50 litres. Bags weighing over 20 kg are slow.",
            "Bag 1 is slow.",
            "compared",
        ),
        ("Bags weighing over 20 kg are heavy. Bag 1 is red. Bag 2 weighs 3 kg.", "Bag 1 is heavy.", "value is missing"),
        ("Una is a plumer. Anyone who is a plumber can drive.", "Una can drive.", "plumer"),
        ("Una is a cook or a maid. Cooks can enter.", "Una can enter.", '"or"'),
        ("Una is a cook. Most cooks are tired.", "Una is tired.", "left out"),
        ("Una was a cook. Cooks can enter.", "Una can enter.", "another time"),
        ("Una is a deputy mayor. Mayors can sign.", "Una can sign.", "deputy mayor"),
    ],
)
def test_a_doubt_warns_only_the_answers_that_it_could_change(text, warned, warning):
    book = ima.RuleBook(f"{text} Vik is tall. Tall people can reach.")
    doubtful, sure = book.ask([warned, "Vik can reach."])
    assert any(warning in one for one in doubtful.warnings), doubtful.warnings
    assert (sure.answer, sure.warnings) == (True, ())
    withheld, kept = book.ask([warned, "Vik can reach."], strict=True)
    assert (withheld.answer, withheld.warnings, kept.answer) == (None, doubtful.warnings, True)


def test_a_missing_value_that_cannot_matter_is_no_warning():
    [answer] = ima.ask("Anyone over 17 who has a permit can drive. Una is a pupil. Vik has a permit.", "Una can drive.")
    assert (answer.answer, answer.warnings) == (False, ())


def test_one_bad_question_leaves_the_others(book):
    assert [one.status for one in book.ask(["Of of the?", "Una is trained."])] == ["unread", "proved"]


def test_identifiers_in_a_table_are_exact(tmp_path):
    (path := tmp_path / "facts.csv").write_text(TRIPLES)
    book = ima.RuleBook(RULES)
    who, lower, upper = book.ask(["Who can feed The Who?", "Can k-1 feed The Who?", "Can K-1 feed The Who?"], path)
    assert (who.matches, lower.answer, upper.answer) == (["k-1"], True, False)
    assert "[row 3] k-1, age, 40" in [step.citation for step in lower.proof]
    path.write_text(TRIPLES + "k-1,is,ill\n")
    assert book.ask("Can k-1 feed The Who?", path)[0].answer is False


def test_a_row_for_each_entity_and_other_facts_for_each_call():
    book = ima.RuleBook("Members with a balance under $100 may borrow unless they are barred.")
    rows = [
        {"name": "Una", "type": "member", "tier": "gold", "balance": 99.99, "barred": False},
        {"name": "Vik", "type": "member", "tier": "gold", "balance": "$100", "barred": False},
        {"name": "Wyn", "type": "member", "tier": "gold", "balance": 5, "barred": True},
    ]
    assert book.ask("Who may borrow?", rows)[0].matches == ["Una"]
    rows[2]["barred"] = False
    assert book.ask("Who may borrow?", rows)[0].matches == ["Una", "Wyn"]
    assert book.ask("Who may borrow?")[0].matches == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "subject,relation,object\nUna,likes,Vik,Wyn\n", "line 2: 4 cells"),
        ("a.csv", "subject,relation,object\n,likes,Vik\n", "row 1: the subject"),
        ("a.json", '[{"subject": "Una", "relation": "likes", "object": {}}]', "row 1: 'likes'"),
        ("a.json", "[1,\n2", "line 2: not valid JSON"),
        ("a.txt", "", "not a table"),
    ],
)
def test_a_bad_table_gets_one_line(name, content, message, tmp_path, capsys):
    (rules := tmp_path / "rules.txt").write_text(RULES)
    (tmp_path / name).write_text(content)
    assert message in error_of(capsys, "ask", rules, "Who is a vet?", "--facts", tmp_path / name)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Most cooks are tired.", "unread"),
        ("Una is a cook. Cooks who have a wand can fly.", "never fires"),
        ("Anyone who is over 60 and is under 18 is rare.", "never fires"),
        ("Una is insurred. Vik is insured. Anyone who is insured can drive.", "near duplicate"),
        ("Una is a cook. Cooks are busy. Una is not busy.", "contradiction"),
        ("Anyone who is not on duty is resting. Anyone who is not resting is on duty.", "loop"),
    ],
)
def test_check_finds(text, kind):
    assert [fault.kind for fault in ima.RuleBook(text).check().faults][:1] == [kind]


def test_names_may_stand_in_the_answer_column(book):
    tests = {"Who is trained?": "Wyn; Una", "Who is a vet?": "nobody", "Who is ill?": "yes", "Who is 17?": "Una"}
    failed = [fault.message for fault in book.check(tests=tests).faults if fault.kind == "test"]
    assert failed == ["\"Who is 17?\" is ['Vik'], and should be ['Una']"]


def test_the_commands_exit_with_one_on_a_fault_or_a_withheld_answer(tmp_path, capsys):
    (rules := tmp_path / "rules.txt").write_text(RULES + FACTS + "Zed is a vet.")
    (tests := tmp_path / "tests.csv").write_text("question,answer\nCan Una feed Leo?,true\nCan Vik feed Leo?,false\n")
    command("check", rules, "--tests", tests)
    output = capsys.readouterr().out
    assert "if X is ill and Y is an animal, then X cannot feed Y" in output and "2 of 2 tests passed" in output
    tests.write_text("question,matches\nWho can feed Leo?,Una\n")
    for arguments in (("check", rules, "--tests", tests), ("ask", rules, "Is Xan ill?", "--strict")):
        with pytest.raises(SystemExit) as stop:
            command(*arguments, "--json")
        assert stop.value.code == 1
        found = json.loads(capsys.readouterr().out)
        assert (
            found[0]["answer"] is None if arguments[0] == "ask" else "['Una', 'Zed']" in found["faults"][0]["message"]
        )
