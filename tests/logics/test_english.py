"""From English to three-way answers. Nothing here needs torch."""

import json
from pathlib import Path

import pytest

import ima
from deduction.layout import read_document
from rulebook.three_way import ThreeWayBook


def book(text, logic="classical"):
    return ThreeWayBook(read_document(text), logic)


def answer(text, question, logic="classical"):
    return book(text, logic).answer(question)


@pytest.mark.parametrize(
    ("text", "question", "expected"),
    [
        ("Ada rows or sails. Ada does not row.", "Ada sails.", True),
        ("Ada rows or sails (or both). Ada rows.", "Ada sails.", None),
        ("Ada either rows or sails, but not both. Ada rows.", "Ada sails.", False),
        ("Ada is either a vet or owns a farm, but not both. Ada is not a vet.", "Does Ada own a farm?", True),
        ("Either Ada rows or she sails, but she cannot do both. Ada sails.", "Ada does not row.", True),
        ("Ada either rows or sails, but not necessarily both. Ada rows.", "Ada sails.", None),
        ("Ada is red, green or blue. Ada is neither red nor blue.", "Ada is green.", True),
        ("Ada does not row or she sails. Ada rows.", "Ada sails.", True),
        ("Ada does not row or sail.", "Ada sails.", False),
        ("Ada is not both tall and quick. Ada is tall.", "Is Ada quick?", False),
        ("It is not the case that Ada rows and sails. Ada rows.", "Ada sails.", False),
        ("Ada rows if and only if she does not sail. Ada does not row.", "Ada sails.", True),
        ("Ada rows only if she swims. Ada swims.", "Ada rows.", None),
        ("Ada rows only if she swims. Ada does not swim.", "Ada rows.", False),
        ("Ada rows unless she is ill. Ada does not row.", "Ada is ill.", True),
        ("Ada does not win until she trains. Ada does not train.", "Ada wins.", False),
        ("Ada must pay. Whoever can pay is rich.", "Ada is rich.", None),
        ("If Ada is late, she must pay. Ada is late.", "Ada pays.", None),
        ("Ada can swim.", "Ada swims.", None),
        ("Ada must pay. Whoever must pay is poor.", "Ada is poor.", True),
        ("Ada must not swim.", "Can Ada swim?", False),
        ("Only members vote. Ada votes.", "Ada is a member.", True),
        ("Only members vote. Ada is a member.", "Ada votes.", None),
        ("Everyone who either rows or sails (but not both) is fit. Ada rows. Ada sails.", "Ada is fit.", None),
        ("Everyone who either rows or sails (but not both) is fit. Ada rows and is not fit.", "Ada sails.", True),
        (
            "Anyone who saves money and works hard will buy land. Ada saves money and works hard.",
            "Ada buys land.",
            True,
        ),
        ("No reptiles have fur. All snakes are reptiles.", "Some snakes have fur.", False),
        ("Some pets are fish. No fish bark.", "Not all pets bark.", True),
        ("Some pets are fish. Rex is a pet.", "Rex is a fish.", None),
        ("Not all birds fly.", "There is a bird that does not fly.", True),
        ("All cats are mammals. Rex is big.", "Rex is a mammal.", None),
        ("If Ada rows, she is fit. If Ada is fit, she is glad.", "If Ada is not glad, then she does not row.", True),
        ("Ada rows or sails. Everyone who rows is fit. Everyone who sails is fit.", "Ada is fit.", True),
        ("If someone is kind, then Ada trusts them. Ada does not trust Bo.", "Bo is kind.", False),
        ("Ada coaches Rovers. Rovers is a club. Whoever coaches a club is busy.", "Ada is busy.", True),
        ("Ada wrote Tides.", "Tides was written by Ada.", True),
        ("Ada is a tall pilot. No pilots are shy.", "Ada is shy.", False),
        ("Ada is a former pilot. No pilots are shy.", "Ada is shy.", None),
        ("Ada is a pilot. Senior pilots get a bonus.", "Ada gets a bonus.", None),
        ("Ada has a dog.", "Ada is a dog.", None),
        ("Ada is loved.", "Ada loves.", None),
        ("If it rains, the street is wet. The street is not wet.", "It is raining.", False),
        ("Ada is tall. It is Monday. If it is Monday, then the shop is shut.", "The shop is shut.", True),
        ("The cat is big. It is red.", "The cat is red.", True),
        ("Ada is not a pilot, nor is she a vet.", "Ada is a vet.", False),
        ("For all x, if x is a cat, then x purrs. Pip does not purr.", "Pip is a cat.", False),
        ("Being brave makes someone famous. Ada is not famous.", "Ada is brave.", False),
        ("Ada has many friends. Whoever has many friends does research.", "Ada does research.", True),
        ("Miles stays calm. If Miles stays calm, he wins.", "Miles wins.", True),
        ("Exactly one of Ann and Bo did it. Ann did it.", "Bo did it.", False),
        ("All birds fly, except penguins. Pip is a bird and does not fly.", "Pip is a penguin.", True),
        ("If Bo is big, he is red; otherwise he is blue. Bo is not big.", "Bo is blue.", True),
        ("Every dog chases every cat. Rex is a dog. Tom is a cat.", "Rex chases Tom.", True),
        ("Ann owns no cats. Tom is a cat.", "Ann owns Tom.", False),
        ("Glumpuses are not shy. Each blick is a glumpus. Rex is a blick.", "Rex is shy.", False),
    ],
)
def test_a_construction_has_its_classical_meaning(text, question, expected):
    found = answer(text, question)
    assert (found.answer, found.status) == (expected, {True: "proved", False: "denied", None: "unknown"}[expected])
    assert expected is None or not found.warnings


@pytest.mark.parametrize("line", Path(__file__).with_name("wordings.txt").read_text().splitlines())
def test_another_wording_means_the_same(line):
    text, question, label = line.split(" | ")
    assert answer(text, question).status == {"true": "proved", "false": "denied", "unknown": "unknown"}[label]


@pytest.mark.parametrize(
    ("concluded", "required", "expected"),
    [
        ("takes pride in what he does", "take pride in what they do", True),
        ("has a curious mind", "are curious", True),
        ("leads a quiet life", "have a quiet life", True),
        ("is fearless", "do not have fear", True),
        ("is not happy", "are unhappy", True),
        ("inspires those around him", "inspire others", True),
        ("admires sculpture", "admire sculpure", True),
        ("has an open mind", "have an open heart", False),
        ("has sharp teeth", "have sharp claws", False),
        ("seeks fame", "are famous", False),
        ("is careless", "are careful", False),
    ],
)
def test_a_reworded_property_is_matched_and_another_is_not(concluded, required, expected):
    found = answer(f"Zed is calm. If Zed is calm, he {concluded}. If people {required}, they sing.", "Zed sings.")
    assert found.answer is (expected or None)


def test_the_open_world_needs_a_negation_stated_and_never_runs_a_rule_backwards():
    text = "Big things are rough. Bob is not rough. If something is not rough then it is soft. Ann is young."
    questions = ["Bob is big.", "Bob is soft.", "Ann is soft.", "Bob is rough or soft."]
    assert [answer(text, one, "open").answer for one in questions] == [None, True, None, True]
    assert answer(text, "Bob is big.").answer is False
    assert "nothing shows that Ann is not rough" in str(answer(text, "Ann is soft.", "open"))


@pytest.mark.parametrize("verb", ["eats", "needs", "sees"])
def test_doing_something_to_the_dog_is_not_being_the_dog(verb):
    text = f"The cat {verb} the dog. The dog chases the cat. If something chases the dog then it is big."
    assert answer(text, "The dog is big.", "open").status == "unknown"


def test_no_assumption_changes_an_unknown_of_proofwriter(public_data):
    rows = json.loads((public_data / "proofwriter/OWA/five-hop/train.json").read_text())
    unknown = [row for row in rows if row["answer"] == "C"][:100]
    assert {answer(row["context"], row["question"].split("? ")[1], "open").status for row in unknown} == {"unknown"}


def test_an_argument_cites_only_the_sentences_that_force_the_answer():
    text = (
        "Whoever sails is tanned.\nBo sails.\nAda either rows or sails, but not both.\nAda is not tanned.\nAda sings."
    )
    found = answer(text, "Ada rows.")
    assert [(step.sentence, step.line, step.finding) for step in found.proof] == [
        (3, 4, "Stated."),
        (0, 1, "So Ada does not sail."),
        (2, 3, "So Ada rows."),
    ]
    assert found.depth == 2


def test_an_unknown_statement_has_a_case_each_way():
    found = answer("Whoever rows is fit. Ada is fit.", "Ada rows.")
    assert [set(case) for case in found.cases] == [{"Ada rows", "Ada is fit"}, {"Ada does not row", "Ada is fit"}]
    assert "It fails in this case: Ada does not row; Ada is fit." in str(found) and not found.warnings


@pytest.mark.parametrize("logic", ["open", "classical"])
def test_the_sentences_that_clash_are_named(logic):
    rules = book("Ada rows. Bo sings. Whoever rows is fit. Ada is not fit.", logic)
    found = rules.answer("Ada is fit.")
    assert (found.answer, found.status) == (None, "contradictory")
    assert sorted(step.sentence for step in found.proof if step.sentence is not None) == [0, 2, 3]
    [fault] = rules.faults()
    assert fault.kind == "contradiction" and "Bo sings" not in fault.message and fault.message in found.warnings


@pytest.mark.parametrize(
    ("text", "question", "expected", "warning"),
    [
        ("For all voles, if a vole digs, then it is muddy. Pip digs.", "Pip is muddy.", True, 'called "a vole"'),
        ("Ada has broad shoulders. If someone is broad shouldered, they row.", "Ada rows.", True, "assumes that"),
        ("Ada either rows or sails. Ada rows.", "Ada sails.", False, "but not both"),
        ("Ada rows. Ada sails.", "Ada either rows or sails.", True, "is false if the question's"),
        ("Most pilots are tall.", "Some pilots are tall.", True, 'no "Most"'),
        ("Ada owns a boat. Whoever owns a red boat rows.", "Ada rows.", None, "taken to be unrelated"),
        ("Ada rows. Rowing, fit, and so on or neither.", "Ada is fit.", None, "sentence 2 on line 1"),
        ("Ada is not necessarily rich.", "Ada is rich.", False, 'no "not necessarily"'),
        ("Ada is tall. Cats are pets. They purr.", "Ada purrs.", None, "a pronoun"),
        ("Ada owns a boat, which floats.", "Ada owns a boat.", True, "is not used"),
        ("Ada rows.", "Who rows?", None, "not a yes-or-no question"),
    ],
)
def test_an_answer_that_rests_on_a_guess_or_a_gap_has_a_warning(text, question, expected, warning):
    found = answer(text, question)
    assert found.answer is expected and any(warning in one for one in found.warnings)


@pytest.mark.parametrize(
    ("text", "question", "warning"),
    [
        ("Allegedly, Ada rows.", "Ada rows.", 'no "Allegedly"'),
        ("It is hardly true that Ada rows.", "Ada rows.", 'no "hardly"'),
        ("It is not certain that Ada rows.", "Ada rows.", 'no "not certain"'),
        ("Ada does not have to row.", "Ada rows.", 'no "not have to"'),
        ("Ada does not like some cats. Tom is a cat.", "Ada likes Tom.", 'no "not like some"'),
        ("Only one cat purrs. Tom purrs.", "Tom is a cat.", 'no "Only one"'),
        ("Only Ada rows. Bo sings.", "Bo rows.", 'no "Only"'),
        ("Ada rows. Everyone else sails.", "Ada sails.", 'no "else"'),
        ("Tom is a cat. All other cats purr.", "Tom purrs.", 'no "other"'),
        ("If Ada rows, a dog barks. Ada rows. Rex is a dog.", "Rex barks.", 'may mean "some"'),
        ("A dog is barking. Rex is a dog.", "Rex barks.", 'may mean "some"'),
        ("Cats can be black. Tom is a cat.", "Tom is black.", "only some are"),
        ("Bo believes that Ada rows and Cy sails.", "Cy sails.", "more than one way"),
        ("Ada rows, and she sails if she is fit.", "Ada rows.", "more than one way"),
        ("Ada is not banned from voting.", "Ada votes.", 'no "not banned"'),
        ("Ada eats everything but fish.", "Ada eats fish.", 'no "everything but"'),
        ("Ada rows. Or she sails.", "Ada rows.", "the next sentence"),
        ("If Ada is fit, she rows. In that case, she rests.", "Ada rests.", "the sentence before"),
        ("Ada owns a dog. It barks.", "Ada barks.", "its pronoun"),
        ("If Ada likes Bo, then he is glad. Ada likes Bo.", "Ada is glad.", "its pronoun"),
        ("If Ada or Bo sings, they are glad. Ada sings.", "Bo is glad.", "its pronoun"),
        ("Ada is a heavy smoker.", "Ada is heavy.", "assumes"),
        ("Everyone except Ada rows.", "Bo rows.", "two names are one"),
        ("Ada is Bo. Bo rows.", "Ada rows.", "two names are one"),
        ("Ada does not sing. Neither does Bo.", "Bo sings.", "was left out"),
        ("Ada can swim. Whoever swims is fit.", "Ada is fit.", "assumes"),
    ],
)
def test_english_that_says_more_or_less_than_its_formula_has_a_warning(text, question, warning):
    assert any(warning in one for one in answer(text, question).warnings)


@pytest.mark.parametrize(
    "text",
    [
        "Clearly, Ada rows.",
        "Ada rows. Unless Bo sails, he swims.",
        "If Ada lives in Oslo, she rows. Ada lives in Oslo.",
        "If Ada owns a boat, she rows. Ada owns a boat.",
    ],
)
def test_plain_english_that_looks_like_it_has_none(text):
    found = answer(text, "Ada rows.")
    assert found.answer is True and not found.warnings


def test_the_open_world_keeps_two_unnamed_things_apart_and_says_that_it_proves_no_rule():
    text = "If a cat purrs and a dog barks, then Ada wakes. Tom is a cat that purrs. Rex is a dog that barks."
    assert answer(text, "Ada wakes.", "open").answer is True
    assert answer("If someone sings, everyone dances. Ada sings.", "Bo dances.", "open").answer is True
    assert "the classical logic can" in answer("All cats purr.", "All cats purr.", "open").warnings[0]


def test_a_gap_that_cannot_change_the_answer_gives_no_warning():
    rules = book("Ada rows. Whoever rows is fit. Cheese, wine, and so on or neither.")
    assert not rules.answer("Ada is fit.").warnings and not rules.answer("Bo is fit.").warnings
    assert [fault.kind for fault in rules.faults()] == ["unread"]
    assert [one.form for one in rules.readings()] == ["Ada rows", "for every X, if X rows, then X is fit", ""]


def test_forward_chaining_says_which_sentence_it_cannot_use():
    found = answer("Ada rows or sails. Ada does not row.", "Ada sails.", "open")
    assert found.status == "unknown" and "the classical logic can" in found.warnings[0]


@pytest.mark.parametrize("logic", ["closed", "open", "classical"])
@pytest.mark.parametrize(
    ("text", "question", "expected"),
    [
        ("If someone is not tall and slim, they row. Ada is not tall. Ada is slim.", "Ada rows.", True),
        ("Ada never rows or sails.", "Ada sails.", False),
        ("Ada skates and has long hair.", "Ada skates.", True),
        ("Ada is not ill. Ada rows unless ill.", "Ada rows.", True),
        ("Being brave leads to having friends. Ada is brave.", "Ada has friends.", True),
        ("Ada is both a vet and a cook.", "Ada is a cook.", True),
    ],
)
def test_a_sentence_means_the_same_in_every_logic(text, question, expected, logic):
    assert ima.ask(text, [question], logic=logic, strict=False)[0].answer is expected


@pytest.mark.parametrize(
    "text", ["Not all birds fly.", "It rains, or if Pip is a bird then Pip flies.", "Pip ¬ flies."]
)
def test_the_closed_world_withholds_what_only_the_classical_logic_can_hold(text):
    assert ima.ask(f"Pip is a bird. {text}", ["Pip flies."])[0].status == "withheld"
