"""Texts that a person would answer otherwise than the rules of the engine do. None may pass in silence."""

import pytest

import ima

GUESTS = "Una and Vik are guests. Una is ill."


@pytest.mark.parametrize(
    ("text", "warned", "warning"),
    [
        ("Guests may not swim. Guests who are ill may swim.", "Una may swim.", "a denial always wins"),
        ("No one who is ill may swim. Guests may still swim.", "Una may swim.", "a denial always wins"),
        ("Guests may not enter. Ill guests are an exception.", "Una may enter.", "lifts a ban"),
        ("Guests pay $9. Ill guests pay $4.", "Una pays $9.", "not taken to replace"),
        ("Guests get a 5% rebate. Ill guests get a 9% rebate.", "Una gets a 5% rebate.", "not taken to replace"),
        ("Guests get a gift. Ill guests are not eligible.", "Una gets a gift.", "may be an exception"),
        ("Guests may swim. Swimming is not allowed for ill guests.", "Una may swim.", "may be an exception"),
        ("Guests may roll the dice. Ill guests cannot roll.", "Una may roll the dice.", "was taken as denying"),
        ("Anyone with a pass may swim. Una has an expired pass.", "Una may swim.", "expired pass"),
        ("The spouse of an ill guest may stay. Wyn is Una's wife.", "Wyn may stay.", "is a spouse of"),
        ("Anyone married to an ill guest may stay. Una is married to Wyn.", "Wyn may stay.", "Y is married to X"),
        ("Ill guests who spend $50 get a gift. Una spent $70.", "Una gets a gift.", "at least $50"),
        ("Ill guests who spent over $50 get a gift. Una spent $30. Una spent $40.", "Una gets a gift.", "added up"),
        ("Ill guests over 60 are members of the club.", "Una is a member of the club.", "value is missing"),
        ("Ill guests hired before 1 May 2020 are senior. Una was hired in 2020.", "Una is senior.", "compared"),
        ("Ill guests who serve a duke bow. Wyn is a duke. Wyn employs Una.", "Una bows.", "was not taken for it"),
        ("Ill guests with an annual wage under $900 get aid. Una's weekly wage is $90.", "Una gets aid.", "weekly"),
    ],
)
def test_a_doubt_about_one_guest_leaves_the_other(text, warned, warning):
    about_vik = warned.replace("Una", "Vik").replace("Wyn", "Vik")
    doubtful, sure = ima.ask(f"{text} {GUESTS}", [warned, about_vik])
    assert any(warning in one for one in doubtful.warnings), doubtful.warnings
    assert sure.warnings == ()


@pytest.mark.parametrize(
    ("text", "warned", "warning"),
    [
        ("The guest with the highest score wins. Una has a score of 4.", "Una wins.", '"highest"'),
        ("A guest pays if their bill is over 80% of their limit.", "Una pays.", "not worked out"),
        ("Guests may swim. They must also have paid.", "Una may swim.", "a condition"),
        ("Guests may use the spa. The spa is closed to ill guests.", "Una may use the spa.", "may be an exception"),
        ("Guests may use the spa. The spa is reserved for adults.", "Una may use the spa.", "may be an exception"),
        ("Guests may vote. The minimum voting age is 21.", "Una may vote.", "minimum"),
        ("Guests are insured.\n\nExclusions:\n- guests injured by fire\n\n", "Una is insured.", "Exclusions"),
        ("Eligibility criteria:\n- at least 18 years old\n- of good standing\n\n", "Una is eligible.", "criteria"),
        ("Auditors may audit any firm. Most may not audit. Una is an auditor.", "Una may audit firm 1.", "left out"),
    ],
)
def test_what_is_not_worked_out_is_warned_of(text, warned, warning):
    doubtful, sure = ima.ask(f"{text} {GUESTS}", [warned, "Una is ill."])
    assert any(warning in one for one in doubtful.warnings), doubtful.warnings
    assert sure.warnings == ()


def test_the_narrower_of_two_amounts_is_not_in_doubt():
    [answer] = ima.ask(f"Guests pay $9. Ill guests pay $4. {GUESTS}", "Una pays $4.")
    assert (answer.answer, answer.warnings) == (True, ())


def test_check_finds_a_rule_that_a_denial_always_beats():
    [fault] = ima.RuleBook("Guests may not swim. Guests who are ill may swim.").check().faults
    assert fault.kind == "never fires" and "sentence 2" in fault.message
    assert ima.RuleBook("Guests may swim. Guests who are ill may not swim.").check().ok


@pytest.mark.parametrize(
    ("unread", "warns"), [("Most guests are tired.", False), ("Most people are not guests.", True)]
)
def test_a_stated_fact_is_in_doubt_only_from_what_could_deny_it(unread, warns):
    [answer] = ima.ask(f"{GUESTS} {unread}", "Una is a guest.", strict=False)
    assert (answer.answer, bool(answer.warnings)) == (True, warns)


def test_requirements_are_enough_unless_another_rule_gives_the_same():
    text = f"To swim, a guest must:\n- be fit\n- not be ill\n- not have a cold\n\n{GUESTS} Una and Vik are fit."
    una, vik = ima.ask(text, ["Una may swim.", "Vik may swim."])
    assert (una.answer, una.warnings, vik.answer) == (False, (), True)
    assert "enough" in ima.ask(f"{text} Lifeguards may swim.", "Vik may swim.")[0].warnings[0]


@pytest.mark.parametrize(
    "rule",
    [
        "At weekends, guests get a gift.",
        "In Peru, guests get a gift.",
        "Under the gold plan, guests get a gift.",
        "From 1 July 2030, guests get a gift.",
        "Guests get a gift, subject to approval.",
        "Guests get a gift after dinner.",
    ],
)
def test_words_that_narrow_a_rule_are_not_dropped_in_silence(rule):
    [answer] = ima.ask(f"{GUESTS} {rule}", "Una gets a gift.")
    assert not answer.answer or answer.warnings


def test_a_list_of_exceptions_is_about_the_rule_before_it():
    text = f"Guests may swim.\n\nExceptions:\n- children\n- anyone in debt\n\n{GUESTS} Una is a child."
    answers = ima.ask(text, ["Una may swim.", "Vik may swim."])
    assert [(one.answer, one.warnings) for one in answers] == [(False, ()), (True, ())]
    assert "one sentence before" in ima.ask(f"Guests may dive. {text}", "Una may dive.")[0].warnings[0]


def test_a_rule_named_by_its_number_withholds_what_any_rule_gives():
    una, vik = ima.ask(
        f"Guests may swim. Rule 1 does not apply to ill guests. {GUESTS}", ["Una may swim.", "Vik may swim."]
    )
    assert (una.status, vik.status) == ("withheld", "withheld") and "by its number" in una.warnings[0]
