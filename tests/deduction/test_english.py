import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deduction.parsing import ParseError, parse_question, parse_theory
from deduction.theory import VARIABLE, Rule, fact, literal
from deduction.writing import write_rule, write_theory

X = VARIABLE


def rule(*literals):
    *conditions, conclusion = (literal(*parts) for parts in literals)
    return Rule(tuple(conditions), conclusion)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Bob is not big.", fact("Bob", "is", "big", False)),
        ("The bald eagle does not chase the cat.", fact("the bald eagle", "chases", "the cat", False)),
        ("Mary Jones looks after Chris.", fact("Mary Jones", "looks after", "Chris")),
        (
            "The bus driver takes care of the glass bottles.",
            fact("the bus driver", "takes care of", "the glass bottles"),
        ),
        ("Dr. Smith doesn’t carry the ball", fact("Dr. Smith", "carries", "the ball", False)),
        ("BOB ISN'T DARK RED!", fact("Bob", "is", "dark red", False)),
        ("james\u00a0watches  zoe\u0308", fact("James", "watches", "Zoë")),
        ("Robot 7 runs.", fact("Robot 7", "runs", "")),
        ("Bob likes big things.", fact("Bob", "likes", "Big Things")),
        (
            "Big, light blue things are not kind.",
            rule((X, "is", "big"), (X, "is", "light blue"), (X, "is", "kind", False)),
        ),
        ("All famous animals chase Bob.", rule((X, "is", "famous"), (X, "chases", "Bob"))),
        (
            "If someone is a bird and not abnormal, then they can fly.",
            rule((X, "is", "a bird"), (X, "is", "abnormal", False), (X, "can fly", "")),
        ),
        (
            "If something is big and sells cars and does not see Bob then the cat likes it.",
            rule((X, "is", "big"), (X, "sells", "Cars"), (X, "sees", "Bob", False), ("the cat", "likes", X)),
        ),
        (
            "If someone sees the cat and the cat is big and red then they do not have the ball.",
            rule(
                (X, "sees", "the cat"),
                ("the cat", "is", "big"),
                ("the cat", "is", "red"),
                (X, "has", "the ball", False),
            ),
        ),
    ],
)
def test_reads_any_names_attributes_and_verbs(sentence, expected):
    assert parse_theory(sentence) == [expected]


@pytest.mark.parametrize(
    "sentence",
    [
        "Bob is big or red.",
        "Bob is big and red.",
        "Bob is never big.",
        "Bob is not not big.",
        "Bob was big.",
        "Bob chased the cat.",
        "Bob is big if Anne is red.",
        "Bob is big because he eats.",
        "Some people are big.",
        "All people are big.",
        "Everyone is big.",
        "Someone is big.",
        "A cat is big.",
        "The cats are big.",
        "Dogs eat bones quickly.",
        "The cat plays games with the dog.",
        "If Bob is big then he is red.",
        "If the cat is big then it is red.",
        "If someone is big then someone is red.",
        "If someone is big or red then they are kind.",
        "If someone is big then they are red and kind.",
        "If someone is big, they are red.",
        "If Bob likes Anne and Carol then Bob is red.",
        "Is Bob big?",
        "- Bob is big.",
        "Bob is.",
        "Bob is big.Anne likes Bob.",
    ],
)
def test_names_the_sentence_it_cannot_read(sentence):
    with pytest.raises(ParseError) as error:
        parse_theory(f"Anne is red. {sentence} Anne is big.")
    assert f'sentence 2, "{sentence}"' in str(error.value)


def test_a_name_from_another_sentence_settles_where_the_subject_ends():
    theory = parse_theory("The cat plays games with the dog. Green tea helps Bob. The cat is big. Green tea is hot.")
    assert theory[:2] == [fact("the cat", "plays games with", "the dog"), fact("Green Tea", "helps", "Bob")]
    assert parse_question("Is green tea very hot?", theory) == literal("Green Tea", "is", "very hot")
    assert parse_question("Does the cat play games with the dog?", theory) == theory[0].conclusion


@pytest.mark.parametrize(
    "question", ["", "Bob", "Who is big?", "Bob is big. Anne is red.", "If Bob is big then Bob is red."]
)
def test_refuses_a_question_that_is_not_one_statement(question):
    with pytest.raises(ParseError, match="cannot read the question"):
        parse_question(question)


def test_refuses_an_endless_sentence_in_a_short_message():
    with pytest.raises(ParseError, match="characters long") as error:
        parse_theory("Bob is " + "very " * 100_000 + "big.")
    assert len(str(error.value)) < 400


NAMES = ["Bob", "Mary Jones", "the cat", "the bald eagle", "the boss"]
VERBS = ["likes", "watches", "carries", "has", "looks after", "goes to", "misses", "obeys"]


def literals(terms):
    terms = st.sampled_from(terms)
    attributes = st.sampled_from(["big", "famous", "dark red", "a bird"])
    return st.builds(literal, terms, st.just("is"), attributes, st.booleans()) | st.builds(
        literal, terms, st.sampled_from(VERBS), terms, st.booleans()
    )


rules = st.builds(Rule, st.lists(literals([*NAMES, X, X, X]), max_size=3).map(tuple), literals([*NAMES, X])).filter(
    lambda rule: X not in rule.conclusion.atom or any(X in atom for atom, _ in rule.conditions)
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(rules, st.sampled_from(["people", "things", "animals"]), st.sampled_from(["if", "all", "bare"]))
def test_reads_back_what_it_writes(rule, noun, form):
    if form == "bare" and rule.conditions and rule.conditions[0].atom.object == "a bird":
        form = "if"  # "A bird things are big" is not English
    assert parse_theory(write_rule(rule, noun, form)) == [rule]


WORDS = "If if then and not is are does do can All people things someone it they the a Bob likes big , . ? isn't of"


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join) | st.text(max_size=20))
def test_any_text_is_read_or_refused_by_name(text):
    for parse in (parse_theory, parse_question):
        try:
            parse(text)
        except ParseError as error:
            assert str(error).startswith("cannot read")


def test_writes_a_theory_in_order():
    theory = [
        fact("the cat", "sees", "Bob", False),
        rule((X, "is", "big"), (X, "is", "red", False), (X, "sees", "Bob")),
    ]
    assert (
        write_theory(theory, "people") == "The cat does not see Bob. If someone is big and not red then they see Bob."
    )
