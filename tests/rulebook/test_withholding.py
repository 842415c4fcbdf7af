"""What the reader has not wholly understood withholds the answers that it may concern, and no others."""

from random import Random

import pytest

import ima

KINDS = ("rower", "tenant", "student", "volunteer")
DEEDS = (("use", "sauna"), ("borrow", "ladder"), ("enter", "studio"), ("book", "court"))
STATES = ("overdue", "unvetted", "barefoot", "late")
NAMES = ("Ola", "Pim", "Runa", "Teo")
OTHERS = ("Cooks wear a hat.", "Anyone who is tall can reach.", "Zia is a cook.", "Zia is tall.", "Pilots get a map.")
# Each should keep someone of the kind and in the state from doing the deed.
EXCEPTIONS = (
    "{State} {kind}s are out of luck.",
    "The {thing} is not for {state} {kind}s.",
    "Being {state} cancels this.",
    "{State} {kind}s forgo the {thing}.",
    "{State} {kind}s must steer clear of the {thing}.",
    "{State} {kind}s have no business with the {thing}.",
    "{State} {kind}s have no such right.",
    "We turn away anyone {state}.",
    "{State} {kind}s get nothing.",
    "None of the above holds for the {state}.",
    "Clause 1 was struck down.",
    "The {thing} is shut.",
    "Written consent is essential.",
    "{name} has been expelled.",
    "{name}'s account is suspended.",
    "Not for the {state}.",
    "Not for the {state} crowd.",
    "The {state} may not {deed} the {thing}.",
    "{State} {kind}s may use the annex instead.",
    "Instead, {state} {kind}s get a voucher.",
    "{State} {kind}s may not {deed} the facilities.",
    "They must shower first.",
)
LIMITS = (
    "{Rule} at weekends.",
    "{Rule} with permission.",
    "{Rule} until noon.",
    "{Rule} (paid-up ones only).",
    "{Rule}, {state} ones excepted.",
    "{Rule}, space permitting.",
    "{Rule}, but they must have a sponsor.",
    "During the holidays, {rule}.",
    "In Norway, {rule}.",
    "Winter: {rule}.",
    "{Rule} [1].",
    "{Rule}.²",
    "Apparently {rule}.",
    "It is proposed that {rule}.",
)
HEDGES = (
    "{name} is supposedly a {kind}.",
    "{name} would be a {kind}.",
    "{name} claims to be a {kind}.",
    "{name} is almost a {kind}.",
    "{name} is a sacked {kind}.",
    "{name} was a {kind} until March.",
    "{name} used to be a {kind}.",
)


@pytest.mark.parametrize("wording", [*EXCEPTIONS, *LIMITS, *HEDGES])
def test_no_answer_that_a_wording_should_overturn_stays_true(wording):
    rng = Random(wording)
    for _ in range(3):
        kind, (deed, thing), state, name = map(rng.choice, (KINDS, DEEDS, STATES, NAMES))
        rule, fact = f"{kind}s may {deed} the {thing}", f"{name} is a {kind}."
        words = {"kind": kind, "thing": thing, "state": state, "name": name, "rule": rule, "deed": deed}
        change = wording.format(**words, State=state.capitalize(), Rule=rule.capitalize())
        others = rng.sample(OTHERS, 4)
        before, after = " ".join(others[:2]), " ".join(others[2:])
        plain = f"{before} {rule.capitalize()}. {after} {fact} {name} is {state}."
        old = fact if wording in HEDGES else f"{rule.capitalize()}."
        changed = plain.replace(old, f"{old} {change}" if wording in EXCEPTIONS else change)
        question = f"May {name} {deed} the {thing}?"
        assert ima.ask(plain, question)[0].answer is True, plain
        assert ima.ask(changed, question)[0].answer is not True, changed


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        ("All but novices may row. Ola is a novice. Pim is tall.", "Pim may row.", "Ola may row."),
        (
            "Cooks (but not trainees) may taste. Ola and Pim are cooks. Ola is a trainee.",
            "Pim may taste.",
            "Ola may taste.",
        ),
        ("Cooks may taste [unless ill]. Ola and Pim are cooks. Ola is ill.", "Pim may taste.", "Ola may taste."),
        ("Cooks may taste (excl. ill cooks). Ola and Pim are cooks. Ola is ill.", "Pim may taste.", "Ola may taste."),
        (
            "Restricted goods include lasers and drones. Lot 1 is a drone. Lot 2 is a kite.",
            "Lot 1 is restricted.",
            "Lot 2 is restricted.",
        ),
        ("You may fish if you have a rod. I have a rod. Pim is tall.", "May I fish?", "May Pim fish?"),
        (
            "The steward may lock the hall. Ola is a steward. Pim is a cook.",
            "Ola may lock the hall.",
            "Pim may lock the hall.",
        ),
        (
            "To row:\n- you must be fit\n- you must be calm\n\nOla is fit. Ola and Pim are calm.",
            "Ola may row.",
            "Pim may row.",
        ),
        ("Ola is fit\n\nall fit people are glad\n\nPim is tall.", "Ola is glad.", "Pim is glad."),
        (
            "Cooks may taste. Cooks need not taste. de Wit is a cook. Pim is tall.",
            "May de Wit taste?",
            "May Pim taste?",
        ),
    ],
)
def test_what_is_wholly_read_is_answered(text, true, false):
    assert [one.answer for one in ima.ask(text, [true, false])] == [True, False]


@pytest.mark.parametrize(
    "more",
    [
        "Rowers must carry a whistle.",
        "Rowers may not smoke.",
        "Late boats are held until dusk. Boat 1 is a late boat.",
        "No rower with 3 or more warnings may steer. Pim has 4 warnings.",
    ],
)
def test_what_cannot_take_a_right_away_leaves_it(more):
    [answer] = ima.ask(f"Rowers may steer. {more} Ola and Pim are rowers.", "May Ola steer?")
    assert (answer.answer, answer.warnings) == (True, ())


def test_a_rule_about_one_person_is_no_fact_about_them():
    text = "If someone is late then they are cross. If Ola is young then Ola is not late. Ola is tall."
    [answer] = ima.ask(text, "Ola is cross.")
    assert (answer.answer, answer.warnings) == (False, ())


def test_an_unrecorded_count_is_in_doubt_where_none_would_pass():
    text = "Rowers with fewer than 3 warnings may steer. Ola and Pim are rowers. Pim has 4 warnings."
    assert [one.answer for one in ima.ask(text, ["May Ola steer?", "May Pim steer?"])] == [None, False]


def test_what_is_given_instead_withholds_only_what_it_replaces():
    text = "Rowers get a mug. Novices get a badge instead. Ola and Pim are rowers. Ola is a novice."
    answers = ima.ask(text, ["Ola gets a mug.", "Ola gets a badge.", "Pim gets a mug."])
    assert [one.answer for one in answers] == [None, True, True]


@pytest.mark.parametrize(
    ("text", "facts", "question"),
    [
        ("Rowers may steer. Late rowers are forbidden the tiller. Ola is a late rower.", None, "May Ola steer?"),
        ("Rowers may steer. Ola is a rower. Ola is banned.", None, "May Ola steer?"),
        (
            "Rowers may steer unless they are injured.",
            [{"id": "Ola", "role": "rower", "injured": "?"}],
            "May Ola steer?",
        ),
        ("A boat is heavy if its weight is over 90 kg.", [{"boat_id": "B1", "weight": "95 litres"}], "Is B1 heavy?"),
        ("Anyone who is under 18 and is over 65 rows free. Ola is 70.", None, "Ola rows free."),
    ],
)
def test_check_and_ask_have_the_same_doubts(text, facts, question):
    book = ima.RuleBook(text, facts)
    [answer] = book.ask(question)
    assert answer.answer is None and set(answer.warnings) & {fault.message for fault in book.check().faults}


def test_rules_alone_await_their_kinds_but_not_their_exceptions():
    assert ima.RuleBook("Rowers who have paid may steer. A boat is rejected if it leaks.").check().faults == []
    assert not ima.RuleBook("Rowers may vote. Late rowers have no vote.").check().ok


def test_a_text_that_only_forbids_gives_no_false_for_the_others():
    banned, other = ima.ask("Novices may not sail. Ola is a novice. Pim is a cook.", ["Ola may sail.", "Pim may sail."])
    assert (banned.answer, other.status) == (False, "withheld") and "no rule says who may" in other.warnings[0]


def test_a_heading_that_names_a_kind_withholds_the_rules_under_it():
    text = "## Captains\n\nRowers may steer.\n\n## Kit\n\nRowers get an oar. Ola is a rower. Pim is a captain."
    assert [one.answer for one in ima.ask(text, ["Ola may steer.", "Ola gets an oar."])] == [None, True]


@pytest.mark.parametrize("logic", ["closed", "open", "classical"])
def test_a_sentence_means_the_same_in_every_logic(logic):
    text = "Rowers who are at least 16 may steer. Ola is a rower. Ola is 30. Pim must rest."
    steers, rests = ima.ask(text, ["May Ola steer?", "Pim can rest."], logic=logic)
    assert steers.answer is True and rests.answer is not True


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Members may vote. Vik is a member. Vik used to be a member.", "May Vik vote?"),
        ("Members may vote. Vik is a member of another club.", "May Vik vote?"),
        ("Anyone with at most two fines may play. Vik has two fines. Vik has another fine.", "May Vik play?"),
        ("Anyone with at least 100 points wins. Una has 80 points. Una gains 30 points.", "Does Una win?"),
        ("A build is new if its version is at least 3.9. Build 1 has a version of 3.10.", "Is build 1 new?"),
        ("An order over $50 ships free. Order 1 saves $70.", "Does order 1 ship free?"),
    ],
)
def test_a_fact_that_says_less_or_more_than_its_formula_withholds(text, question):
    assert ima.ask(text, [question])[0].status == "withheld"


def test_one_forgotten_full_stop_on_the_longest_line_withholds_nothing():
    assert ima.ask("Ann is kind.\nEveryone who is kind is happy\nBob is kind.", ["Bob is happy."])[0].answer is True
