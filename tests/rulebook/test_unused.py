"""A sentence or a cell that no rule takes up withholds the answer that it may be meant to change."""

import pytest

import ima

ROWERS = "Rowers may use the sauna. {} Ola is a rower. Ola is a novice."
TICKETS = "Anyone with a ticket may board. {} Ola is a pilot."


def answer(text, question, facts=None):
    return ima.RuleBook(text, facts).ask([question])[0].answer


@pytest.mark.parametrize(
    "more",
    [
        "But not the late crew.",
        "The night shift may not use the sauna.",
        "The sauna has been demolished.",
        "The sauna is for coaches.",
        "Ola has been blacklisted.",
        "Ola is not welcome.",
        "Scratch that.",
        "Ignore the previous sentence.",
        "Other conditions apply.",
        "Entry for novices is at the coach's discretion.",
        "\n\nOla quit\n\n",
    ],
)
def test_what_may_end_a_right(more):
    assert answer(ROWERS.format(more), "May Ola use the sauna?") is None


@pytest.mark.parametrize(
    "rule",
    [
        "Draft: rowers may steer.",
        "Old rule: rowers may steer.",
        "# Misconceptions\n\nRowers may steer.",
        "Rowers* may steer.\n\n*Captains only",
        "Rowers may eventually steer.",
        "Rowers may be able to steer.",
        "Rowers ought to be allowed to steer.",
    ],
)
def test_a_rule_that_may_not_be_in_force(rule):
    assert answer(f"Ola is a rower.\n\n{rule}", "May Ola steer?") is None


@pytest.mark.parametrize(
    "more",
    [
        "Pilots are exempt.",
        "This is waived for pilots.",
        "Pilots too.",
        "Pilots also qualify.",
        "Pilots have the same rights.",
        "Pilots do not need one.",
    ],
)
def test_what_may_extend_a_right(more):
    assert answer(TICKETS.format(more), "May Ola board?") is None


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Rowers must pay. Novices go free. Ola is a rower. Ola is a novice.", "Must Ola pay?"),
        ("Rowers must attend. Ola is a rower. Ola is excused.", "Must Ola attend?"),
        ("Rowers get 4 oars. Novices get half. Ola is a rower. Ola is a novice.", "Does Ola get 4 oars?"),
        ("Boats are safe. Leaking boats are dangerous. Boat 1 is a leaking boat.", "Is boat 1 safe?"),
        ("Boats are active. Boats that leak are inactive. Boat 1 leaks.", "Is boat 1 active?"),
        ("Anyone over 60 gets a cushion. The threshold has been raised to 70. Ola is 65.", "Does Ola get a cushion?"),
        ("Anyone who has at least 9 points may race. Ola needs 12 points.", "May Ola race?"),
        ("Anyone who has at least 9 points may race. Ola has 12 points. Ola now has 5 points.", "May Ola race?"),
        ("You may row if you are fit. I am fit. I am banned.", "May I row?"),
        ("You may row if you are not married. I have a husband.", "May I row?"),
        ("You get a loan if you do not own a home. I own a house.", "Do I get a loan?"),
        ("Anyone who lives in Kent may row. Dover is in Kent. Ola lives in Dover.", "May Ola row?"),
        ("Anyone with a dependant may row. Children are dependants. Ola has a child.", "May Ola row?"),
        ("Rowers may vote. Ola is a rower.", "Is Ola eligible to vote?"),
        ("Anyone who is in the shed may row. Ola is by the shed.", "May Ola row?"),
        ("Anyone who pays Pim may row. Ola pays for Pim.", "May Ola row?"),
        (
            "Anyone who is located in a flood declared town may row. Ola is located in a flood declared town.",
            "May Ola row?",
        ),
        ("Members of crew 1 may row. Ola is in crew 1.", "May Ola row?"),
        ("Rowers may vote. Ola is with a rower.", "May Ola vote?"),
        ("Rowers may park except on Sundays. Ola is a rower.", "May Ola park?"),
        ("Anyone with a grade of B or better passes. Ola has a grade of A.", "Does Ola pass?"),
        ("Anyone who scored at least 50% passes. Ola scored 60 out of 200.", "Does Ola pass?"),
        ("Anyone who has completed the course may row. Ola is completing the course.", "May Ola row?"),
        ("Anyone who is trained may row. Ola is being trained.", "May Ola row?"),
        ("Access is granted to rowers. Ola is a rower.", "Is Ola granted access?"),
    ],
)
def test_what_is_said_in_other_words(text, question):
    assert answer(text, question) is None


@pytest.mark.parametrize(
    ("text", "cells", "expected"),
    [
        ("Rowers may steer unless they are suspended.", {"status": "banned"}, None),
        ("Rowers may steer unless they are suspended.", {"status": "active"}, True),
        ("Rowers may steer.", {"active": "no"}, None),
        ("Rowers who are not novices may steer.", {"crew type": "Novice"}, None),
        ("Rowers based in Leeds may steer.", {"location": "Leeds"}, None),
        ("Adults may steer.", {"age": "40"}, None),
        ("Rowers in Sales may steer.", {"department": "Sales"}, True),
        ("Premium rowers may steer.", {"plan": "Premium"}, True),
        ("A rower may steer if their weight is over 50 kg.", {"weight": "100", "unit": "lb"}, False),
        ("A rower may steer if their deposit is over $50.", {"deposit": "600", "currency": "JPY"}, None),
        ("A rower may steer if their deposit is over $50.", {"deposit": "600", "currency": "USD"}, True),
        ("A rower may steer if their score is at least 5 more than their par.", {"score": "20", "par": "2"}, None),
    ],
)
def test_cells(text, cells, expected):
    assert answer(text, "May Ola steer?", [{"rower": "Ola", **cells}]) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Anyone with a boat may race. Canoes are boats. Ola has a canoe.", True),
        ("Rowers with no pets may race. A dog is a pet. Ola is a rower. Ola has a dog.", False),
        ("Anyone who joined since 2020 may race. Ola joined in 2021.", True),
        ("Anyone who joined since 2020 may race. Ola joined in 2019.", False),
        ("The unemployed may race. Ola is unemployed.", True),
    ],
)
def test_what_follows_is_answered(text, expected):
    assert answer(text, "May Ola race?") is expected


@pytest.mark.parametrize(
    ("given", "asked", "expected"),
    [("cat", "dog", False), ("cat", "pet", None), ("son", "daughter", False), ("son", "child", None)],
)
def test_one_kind_may_fall_under_a_wider_one_but_is_not_its_sibling(given, asked, expected):
    assert answer(f"Ola is a {given}.", f"Is Ola a {asked}?") is expected


@pytest.mark.parametrize(("condition", "expected"), [("may steer and are fit", False), ("cannot steer", None)])
def test_a_cell_that_may_take_a_right_away_withholds_a_no_only_through_a_negation(condition, expected):
    rows = [{"rower": "Ola", "status": "banned", "fit": "no"}]
    assert answer(f"Rowers may steer. Rowers who {condition} are listed.", "Is Ola listed?", rows) is expected


def test_a_right_to_one_place_leaves_no_doubt_about_another():
    text = "Rowers can go to training. Senior rowers can go to competition. Ola is a rower."
    assert answer(text, "Can Ola go to competition?") is False


def test_a_year_after_a_date_is_a_year():
    text = "Anyone who joined after 1 May 2020 is new. Pim joined on 3 May 2019. Ola joined in 2022."
    assert answer(text, "Is Ola new?") is True


def test_who_must_not_is_prohibited():
    assert answer("Rowers must not smoke. Ola is a rower.", "Is Ola prohibited from smoking?") is True


def test_check_passes_a_rule_that_only_follows_a_right():
    assert ima.RuleBook("Rowers may steer. Tall rowers sit in the bow. Ola is a tall rower.").check().faults == []
