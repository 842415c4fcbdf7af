import random

import clingo
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deduction.errors import InputError
from deduction.evidence import evidence_levels
from deduction.prover import Prover, prove
from deduction.shortcuts import shortcut_answers
from deduction.theory import VARIABLE, Atom, Literal, Rule, fact, literal

NAMES = ["Anne", "Bob"]
PREDICATES = [("is", "big"), ("is", "red"), ("is", "kind"), ("is", "cold"), ("sees", "Anne")]
ATOMS = [Atom(name, *predicate) for name in NAMES for predicate in PREDICATES] + [
    Atom(name, "sees", "Bob") for name in NAMES
]


def random_theory(seed):
    """Small and dense, so that loops, with and without negation, are common."""
    rng = random.Random(seed)
    negation = rng.choice([0, 0.15, 0.4])

    def draw(subjects, negated):
        predicate = rng.choice([*PREDICATES, ("sees", rng.choice(subjects))])
        return literal(rng.choice(subjects), *predicate, rng.random() >= negated)

    terms = [VARIABLE] * 4 + NAMES
    facts = [fact(name, "is", "here") for name in NAMES] + [
        Rule((), draw(NAMES, 0.1)) for _ in range(rng.randint(0, 4))
    ]
    rules = [
        Rule(tuple(draw(terms, negation) for _ in range(rng.choice([1, 1, 2, 3]))), draw(terms, 0.1))
        for _ in range(rng.randint(1, 10))
    ]
    return rng.sample(facts + rules, len(facts + rules))


theories = st.integers(0, 2**32).map(random_theory)
seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)


def program(theory, holds, negated, head=None):
    """The theory in clingo's language. The three formats wrap a positive condition, a negated one and a conclusion."""

    def term(atom):
        return "t({},{},{})".format(*("X" if part == VARIABLE else f'"{part}"' for part in atom))

    lines = [f'entity("{name}").' for name in NAMES]
    for conditions, (atom, positive) in theory:
        if positive:
            body = [(holds if sign else negated).format(term(condition)) for condition, sign in conditions]
            lines.append(f"{(head or holds).format(term(atom))} :- {', '.join(['entity(X)', *body])}.")
            lines += [] if conditions else [f"stated({term(atom)})."]
    return "\n".join(lines)


def models(text, name):
    control = clingo.Control(["0", "--warn=none"])
    control.add(text)
    control.ground()
    with control.solve(yield_=True) as handle:
        return [
            [
                (
                    Atom(*(part.string for part in symbol.arguments[0].arguments)),
                    *(n.number for n in symbol.arguments[1:]),
                )
                for symbol in model.symbols(atoms=True)
                if symbol.name == name
            ]
            for model in handle
        ]


@seeded
@given(theories)
def test_well_founded_model_is_the_alternating_fixpoint_that_clingo_computes(theory):
    last = 2 * len(ATOMS) + 2
    text = f"round(1..{last + 1})." + program(theory, "at({},R)", "not at({},R-1)").replace(
        "entity(X)", "entity(X), round(R)"
    )
    [model] = models(text, "at")
    true, possible = ({atom for atom, number in model if number == wanted} for wanted in (last, last + 1))
    prover = Prover(theory)
    assert set(prover.proved) == true
    assert set(prover.undetermined) == possible - true


@seeded
@given(theories)
def test_every_stable_model_agrees_with_every_answer(theory):
    prover = Prover(theory)
    stable = [{atom for (atom,) in model} for model in models(program(theory, "holds({})", "not holds({})"), "holds")]
    assert prover.undetermined or len(stable) == 1
    for atom in ATOMS:
        answer = prover.verdict(Literal(atom)).answer
        assert answer is None or all((atom in model) == answer for model in stable)


@seeded
@given(theories)
def test_stated_semantics_and_least_depths_match_clingo(theory):
    text = program(theory, "by({},D-1)", "not stated({})", "by({},D)").replace("entity(X)", "entity(X), D=1..14")
    [model] = models(text + "by(A,0) :- stated(A).", "by")
    least = dict(sorted(model, key=lambda pair: -pair[1]))
    assert Prover(theory, "stated").proved == least


@seeded
@given(theories, st.sampled_from(["well-founded", "stated"]))
def test_proofs_replay_and_failing_chains_connect(theory, semantics):
    prover = Prover(theory, semantics)
    for atom in ATOMS:
        verdict, steps = prover.verdict(Literal(atom)), prover.proof(Literal(atom))
        assert all(step.rule in [theory[step.sentence].about(name) for name in NAMES] for step in steps)
        if verdict.status in ("proved", "denied"):
            depths = {}
            for _ in steps:
                for _, (conditions, conclusion), _, _ in steps:
                    premises = [depths.get(condition) for condition in conditions if condition.positive]
                    if None not in premises:
                        depths[conclusion] = max(premises, default=0) + bool(conditions)
            assert depths[Literal(atom, verdict.answer)] == verdict.depth
        elif verdict.status == "unprovable":
            chain = [step for step in steps if step.failed]
            assert len(chain) == verdict.depth
            wanted = Literal(atom)
            for step in chain:
                assert step.rule.conclusion == wanted and step.failed in step.rule.conditions
                assert (step.failed.atom in prover.proved) != step.failed.positive
                wanted = step.failed


@seeded
@given(theories)
def test_sentence_order_changes_no_verdict(theory):
    forwards, backwards = Prover(theory), Prover(theory[::-1])
    assert [forwards.verdict(Literal(atom)) for atom in ATOMS] == [backwards.verdict(Literal(atom)) for atom in ATOMS]


def test_negation_is_decided_on_ground_atoms_not_predicates():
    context = "Anne is kind. If Bob is not big then Anne is big."
    assert prove(context, ["Anne is big.", "Bob is big."]) == [(True, 1, "proved"), (False, 0, "unprovable")]


def test_loops_through_negation_are_undetermined_and_contradictions_are_named():
    context = (
        "If Bob is not big then Bob is red. If Bob is not red then Bob is big. "
        "Bob is kind. Bob is cold. Kind people are not cold."
    )
    assert prove(context, ["Bob is big.", "Bob is not cold.", "Bob is kind."]) == [
        (None, None, "undetermined"),
        (None, None, "contradictory"),
        (True, 0, "proved"),
    ]


def test_the_two_semantics_differ_on_a_derived_negated_condition():
    context = "Bob is big. Big people are red. If someone is not red then they are kind."
    assert [prove(context, ["Bob is kind."], semantics)[0].answer for semantics in ("well-founded", "stated")] == [
        False,
        True,
    ]
    with pytest.raises(InputError, match="'open'"):
        prove(context, [], "open")


def test_failure_depth_is_the_deepest_rule_at_its_shallowest_failing_condition():
    context = (
        "Bob is here. Red people are big. Kind people are red. Big, cold people are nice. "
        "Big people are round. Cold people are round."
    )
    questions = ["Bob is kind.", "Bob is big.", "Bob is nice.", "Bob is round."]
    assert [verdict.depth for verdict in prove(context, questions)] == [0, 2, 1, 3]


@pytest.mark.parametrize(
    ("start", "link", "expected"),
    [
        ("a0", "is", (True, 5000, "proved")),
        ("big", "is", (False, 5000, "unprovable")),
        ("a0", "is not", (True, 1, "proved")),
    ],
)
def test_a_chain_of_5000_rules_needs_no_recursion(start, link, expected):
    rules = [f"If someone {link} a{n} then they are a{n + 1}." for n in reversed(range(5000))]
    context = " ".join([f"Bob is {start}.", *rules])
    assert prove(context, ["Bob is a5000."]) == [expected]
    assert len(evidence_levels(context, ["Bob is a5000."])[0]) == expected[1] + (expected[:2] == (True, 5000))


def test_refuses_a_theory_too_large_to_ground():
    facts = [fact(f"N{n}", "is", "big") for n in range(2000)]
    rules = [Rule((literal(VARIABLE, "is", "big"),), literal(VARIABLE, "is", f"a{n}")) for n in range(2000)]
    with pytest.raises(InputError, match="4,002,000 rule instances"):
        Prover(facts + rules)


CONTEXT = (
    "Big, red people are kind. Bob is big. Cold people are red. Bob is cold. Anne is big. Anne is not nice. "
    "If someone is not cold then they are round."
)


def test_evidence_is_grouped_by_distance_from_the_question():
    questions = ["Bob is kind.", "Anne is not kind.", "Bob is round.", "Anne is nice.", "Bob is tall.", "Why?"]
    assert evidence_levels(CONTEXT, questions) == [[[0], [1, 2], [3]], [[0], [2]], [[6], [3]], [[5]], [], None]
    assert evidence_levels("Most cats purr.", ["Bob is big."]) == [None]


def test_shortcuts_answer_without_reasoning_and_never_guess():
    assert shortcut_answers(CONTEXT, ["Bob is big.", "Anne is kind.", "Bob isn't nice.", "Why?"]) == {
        "question_polarity": [True, True, False, True],
        "stated": [True, False, True, None],
        "mentioned": [True, True, True, None],
    }
    assert shortcut_answers("Most cats purr.", ["Bob is big."])["mentioned"] == [None]
