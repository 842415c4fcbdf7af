"""Texts that invite a confident wrong answer. Each is read rightly, or a doubt names the line."""

import itertools
import re
from functools import partial

import pytest

import ima

ANY, ALL = (f"Someone can dive if {count} of these hold:\n" for count in ("any", "all"))
THREE = "- they are led\n- they are calm\n- they are tall"
TRAITS = ("led", "calm", "tall")
PEOPLE = dict(
    zip(["Ann", "Bea", "Cal", "Dov", "Eli", "Fay", "Gus", "Hal"], itertools.product((0, 1), repeat=3), strict=True)
)


@pytest.mark.parametrize(
    ("rule", "meaning"),
    [
        (ANY + "- they are led\n- they are calm\n  - unless they are tall", lambda a, b, c: a or (b and not c)),
        (ANY + "- they are led\n- they are calm\n  * but not if they are tall", lambda a, b, c: a or (b and not c)),
        (ANY + "- they are led\n- they are calm\n  - and they are tall", lambda a, b, c: a or (b and c)),
        (ANY + "1. they are calm\n   a. if they are tall\n2. they are led", lambda a, b, c: a or (b and c)),
        (ANY + "- they are led\n- they are calm and\n  - they are tall", lambda a, b, c: a or (b and c)),
        (ALL + "- they are led\n- they are calm\n  - or they are tall", lambda a, b, c: a and (b or c)),
        (ALL + "- they are led\n- they are calm\n- unless they are tall", lambda a, b, c: a and b and not c),
        (ANY + "- they are led\n- they are calm\n\nand they are tall.", lambda a, b, c: (a or b) and c),
        (
            ANY + "(a) they are led; or\n(b) they are calm,\nprovided that they are tall.",
            lambda a, b, c: (a or b) and c,
        ),
        (ANY + "(a) they are led; or\n(b) they are calm;\n\nunless they are tall.", lambda a, b, c: (a or b) and not c),
        (
            ANY + "<ul><li>they are calm<ul><li>if they are tall</li></ul></li><li>they are led</li></ul>",
            lambda a, b, c: a or (b and c),
        ),
        ("Guests can dive if they are neither:\n- led; nor\n- calm.", lambda a, b, c: not (a or b)),
        ("Guests can:\n- swim\n- dive\n\nunless they are tall.", lambda a, b, c: not c),
        ("- Guests can dive\n  - unless they are tall", lambda a, b, c: not c),
        (f"Guests can dive if exactly one of these holds:\n{THREE}", lambda *own: sum(own) == 1),
        (f"Guests can dive if at least two of these hold:\n{THREE}", lambda *own: sum(own) >= 2),
        (f"Guests can dive if more than two of these hold:\n{THREE}", lambda *own: sum(own) > 2),
        (f"Guests can dive if no more than one of these holds:\n{THREE}", lambda *own: sum(own) <= 1),
        (f"Guests can dive unless fewer than two of these hold:\n{THREE}", lambda *own: sum(own) >= 2),
    ],
)
def test_a_list_means_what_it_says(rule, meaning):
    facts = [f"{name} is a guest." for name in PEOPLE]
    facts += [f"{name} is {trait}." for name, own in PEOPLE.items() for trait in itertools.compress(TRAITS, own)]
    answers = ima.ask(" ".join(facts) + f"\n\n{rule}", [f"{name} can dive." for name in PEOPLE])
    assert [one.answer for one in answers] == [bool(meaning(*own)) for own in PEOPLE.values()]
    assert not ima.read_document(rule).doubts


@pytest.mark.parametrize(
    "text",
    [
        ANY + "- they are led\n- they are calm\n  - they are tall",
        ANY + "- they are led\n- they are calm\n- unless they are tall",
        ANY + "- they are led\n- they are calm\n- and they are tall",
        ANY + "- they are led\n- they own a boat:\n  - a yawl; or\n  - a ketch",
        ANY + "(a) they are led; or\n(b) they are calm, provided that they are tall.",
        ANY + "(a) they are led; or\n(b) they are calm\nunless they are tall.",
        ANY + "- they are led\n- they are calm\n\nin daylight.",
        ANY + "- they are led\n- they are calm.\n\nand they are tall.",
        ANY + "- they are led\n- they are calm\n\nExceptions:\n- they are tall",
        ANY + "- they are led\n- they are calm\n\nThey must also be tall.",
        ANY + "- they are led\n- they are calm\n\nand all of these hold:\n- they are tall\n- they are fit",
        ANY + "- they are led\n- they are calm\n- if they are tall",
        ANY + "- they are led\n- they are calm\n\n\u2014 provided they are tall.",
        ANY + "- they are led\n- they are calm\n\n...and they are tall.",
        ALL + "- they are led (optional)\n- they are calm",
        ALL + "- they are led\n  This is checked on board.\n- they are calm",
        ALL + "- they are led\n- they are calm\nor they are tall.",
        "Someone can dive if (a) they are led, or (b) they are calm, and they are tall.",
        "Guests can:\n- dive\n- swim\n- unless they are tall",
        *(
            f"Guests can dive if {count} of these hold:\n{THREE}"
            for count in ("all but one", "a couple", "two or three", "between one and two", "half", "up to two")
        ),
        f"Guests can dive if all of the following four conditions hold:\n{THREE}",
        "**All calm people can dive**",
        "All Calm People Can Dive",
        "ALL CALM PEOPLE CAN DIVE",
        "Section 4: Calm people can dive",
        "4. Calm people can dive\n4.1 Pia is tall.",
        '"""\nAll calm people can dive.\n"""',
        "[All calm people can dive.]",
    ],
)
def test_what_is_lost_or_guessed_is_reported_and_refused(text):
    text = f"Oda is calm. Oda is a guest.\n\n{text}"
    assert any(doubt.grave and doubt.line >= 3 for doubt in ima.read_document(text).doubts)
    assert re.search(r"line [3-9]", " ".join(ima.ask(text, "Oda can dive.")[0].warnings))
    with pytest.raises(ima.InputError, match=r"line [3-9]"):
        ima.prove(text, "Oda can dive.")


@pytest.mark.parametrize("form", ["\n;{}", "\n--{}", "\n%{}", "\nREM {}", "  #{}", "#{}", " -- {}", "\n{{# {} #}}"])
def test_a_comment_does_not_fire(form):
    text = "Oda is calm." + form.format("All calm people are safe.")
    assert [answer(text, "Oda is safe.")[0].answer for answer in (ima.ask, ima.prove)] == [False, False]


@pytest.mark.parametrize(
    "text",
    [
        "ODA IS CALM\nALL CALM PEOPLE ARE SAFE",
        "Oda is calm.\n\n**All calm people are safe.**",
        "DECK RULES: WORK AT NIGHT\n\nOda is calm. All calm people are safe.",
        "Who is safe\n\nOda is calm.\nRule 1: All calm people are safe",
        "Oda is calm.\nMary Jones is French\nSection 2: All calm people are safe.",
    ],
)
def test_a_sentence_is_not_taken_for_a_heading(text):
    [answer] = ima.prove(text, "Oda is safe.")
    assert (answer.answer, answer.warnings) == (True, ())


@pytest.mark.parametrize(
    "exception",
    [
        *(f"are {word}" for word in ("groun- ded.", "groun - ded.", "grounded.7", "grounded7.")),
        *(f"{word} cleared." for word in ("aren’ t", "aren t", "aint", "ain't", "are'nt", "aren 't")),
    ],
)
def test_text_from_a_pdf_keeps_its_exception(exception):
    text = f"Oda is a pilot. Oda is grounded. Pia is a pilot. Pia is cleared. Pilots can sail unless they {exception}"
    assert [one.answer for one in ima.ask(text, ["Oda can sail.", "Pia can sail."])] == [False, True]


def test_the_mark_of_a_footnote_keeps_the_exception_as_a_best_guess():
    text = "Oda and Pia are pilots. Oda is grounded. Pilots can sail unless they are grounded [7]."
    answers = ima.ask(text, ["Oda can sail.", "Pia can sail."], strict=False)
    assert [(one.answer, "footnote" in one.warnings[0]) for one in answers] == [(False, True), (True, True)]


@pytest.mark.parametrize("word", ["late7.", "late.7", "late. 7 Pia is tall.", "late*."])
def test_what_may_be_a_footnote_is_reported(word):
    [doubt] = ima.read_document(f"Oda is late.\nPilots can sail unless they are {word}").doubts
    assert doubt.line == 2 and "footnote" in doubt.reason


def test_numbered_names_and_open_hyphens_stay():
    text = "Oda runs node1. Pia runs node2. node1 is a node. Rui is full- or part-time. Sol won t-shirts."
    document = ima.read_document(text)
    assert (document.text, document.doubts) == (text, ())


@pytest.mark.parametrize(
    ("fact", "condition"),
    [
        ("Oda bought the boat", "buys the boat"),
        ("Oda met Pia", "meets Pia"),
        ("Oda slept", "sleeps"),
        ("Oda used the crane", "uses the crane"),
        ("Oda quit the crew", "quits the crew"),
        ("Oda is tall and won the cup", "wins the cup"),
        ("Oda has worked in Oslo", "works in Oslo"),
        ("Oda has been a pilot", "is a pilot"),
        ("Oda was licensed", "is licensed"),
        ("Oda'll be a pilot", "is a pilot"),
    ],
)
def test_another_time_does_not_pass_for_now(fact, condition):
    [answer] = ima.ask(f"Pia is calm.\n{fact}.\nIf someone {condition} then they can sail.", "Oda can sail.")
    assert answer.answer is False or any("line 2" in warning for warning in answer.warnings)


@pytest.mark.parametrize("fact", ["bought", "has bought", "had bought"])
@pytest.mark.parametrize("condition", ["bought", "has bought"])
def test_a_past_meets_a_past_with_no_warning(fact, condition):
    text = f"Oda {fact} the boat. Pia buys rope. If someone {condition} the boat then they can sail."
    [answer] = ima.ask(text, "Oda can sail.")
    assert (answer.answer, answer.warnings) == (True, ())


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Oda is a pilot.\nPilots can sail.", "Oda can sail."),
        ("Oda is a child.\nChildren can sail.", "Oda can sail."),
        ("Oda is crew.\nCrew can sail.", "Oda can sail."),
        ("Oda is a senior pilot.\nThe senior pilots can sail.", "Oda can sail."),
        ("Oda is a pilot.\nThe pilots need charts.", "Oda needs charts."),
        ("The gull is red.\nGulls can fly.", "The gull can fly."),
    ],
)
def test_the_prover_takes_no_plural_for_a_name(text, question):
    try:
        assert ima.prove(text, question)[0].answer is True
    except ima.InputError as error:
        assert "line 2" in str(error)


def test_a_name_that_looks_plural_is_still_a_name():
    text = "James can sail. Rose is tall. Rose can row. The wall is rose."
    assert [one.answer for one in ima.prove(text, ["James can sail.", "Rose can row."])] == [True, True]


@pytest.mark.parametrize("answer", [partial(ima.ask, strict=False), ima.prove], ids=["ask", "prove"])
@pytest.mark.parametrize(
    "pair",
    [
        ("deck-hands", "deck-hand"),
        ("Eva-Lena", "Eva Lena"),
        ("OLind", "olind"),
        ("kQ7z", "Kq7Z"),
        ("roberts", "robert"),
        ("Ed", "ED"),
    ],
)
def test_names_that_are_nearly_alike_are_told_apart_or_reported(answer, pair):
    for named, other in (pair, pair[::-1]):
        for more in ("", f"\n{other} is tall."):
            [one] = answer(f"{named} is calm.\nAll calm people are safe.{more}", f"{other} is safe.")
            assert one.answer is False or any("line" in warning for warning in one.warnings), (named, more)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("deck-hand is a user.\ndeck-hands can sail.", "deck-hand can sail."),
        ("Eva-Lena is a pilot.\nEva Lena is a guest. All pilots can sail.", "Who can sail?"),
    ],
)
def test_an_answer_that_rests_on_a_near_name_says_so(text, question):
    assert any(warning.startswith("line 2") for warning in ima.ask(text, question)[0].warnings)
