"""The open world against clingo, and classical logic against a truth table."""

import signal
import threading
import time
from itertools import product
from random import Random

import clingo
import pytest

from deduction.logic.classical import Classical
from deduction.logic.formulas import either, every, for_all, implies, negation
from deduction.logic.open_world import OpenWorld
from deduction.logical_form import IS, Atom, Compound, Literal, Quantified, Variable

X, Y = Variable("?x"), Variable("?y")


def has(subject, quality, positive=True):
    return Literal(Atom(subject, IS, quality), positive)


def random_literal(rng, terms, relations=0.0):
    if rng.random() < relations:
        return Literal(Atom(rng.choice(terms), "likes", rng.choice(terms)), rng.random() < 0.7)
    return has(rng.choice(terms), rng.choice("pqr"), rng.random() < 0.65)


def in_clingo(literal):
    (subject, verb, object_), positive = literal
    terms = [term[1:].upper() if term[0] == "?" else term for term in (subject, object_)]
    return f"holds({'yes' if positive else 'no'},{terms[0]},{verb},{terms[1]})"


@pytest.mark.parametrize("seed", range(4))
def test_the_open_world_agrees_with_clingo(seed):
    rng, seen = Random(seed), set()
    for _ in range(60):
        premises = [has(name, "named") for name in "ab"] + [random_literal(rng, "ab", 0.3) for _ in range(4)]
        program = ["thing(a;b).", *(f"{in_clingo(fact)}." for fact in premises)]
        for _ in range(rng.randrange(1, 7)):
            groups = [
                [random_literal(rng, [X, X, Y, "a"], 0.3) for _ in range(rng.choice((1, 1, 2)))]
                for _ in range(rng.choice((1, 2)))
            ]
            heads = [random_literal(rng, [X, X, Y, "b"], 0.3) for _ in range(rng.choice((1, 2)))]
            premises.append(for_all([X, Y], implies(every(*(either(*group) for group in groups)), every(*heads))))
            for head, body in product(heads, product(*groups)):
                program.append(f"{in_clingo(head)} :- {', '.join(map(in_clingo, body))}, thing(X), thing(Y).")
        control = clingo.Control(["--warn=none"])
        control.add("\n".join(program))
        control.ground([("base", [])])
        with control.solve(yield_=True) as models:
            model = set(map(str, next(iter(models)).symbols(atoms=True)))

        world = OpenWorld(premises)
        for asked in (random_literal(rng, "ab", 0.3) for _ in range(10)):
            expected = in_clingo(asked) in model, in_clingo(asked.negated()) in model
            outcome = world.outcome(asked)
            assert outcome.status == [["unknown", "denied"], ["proved", "contradictory"]][expected[0]][expected[1]]
            if outcome.answer is not None:
                used = [premises[0], premises[1], *(premises[step.premise] for step in outcome.steps)]
                assert OpenWorld(used).status(asked) in (outcome.status, "contradictory")
            seen.add(outcome.status)
    assert len(seen) == 4


def random_formula(rng, terms, size):
    if size <= 1:
        return random_literal(rng, terms)
    connective = rng.choice(["not", "and", "or", "or", "xor", "if", "if", "iff"])
    count = 1 if connective == "not" else 2 if connective in ("if", "iff") else rng.choice((2, 2, 3))
    return Compound(connective, tuple(random_formula(rng, terms, size - rng.choice((1, 2))) for _ in range(count)))


def random_sentence(rng):
    if rng.random() < 0.4:
        return Quantified(rng.choice(["all", "all", "some"]), X, random_formula(rng, [X], 2))
    return random_formula(rng, ["a"], rng.choice((1, 1, 2, 3)))


def value(formula, world, things):
    """`world` gives each thing its qualities."""
    if isinstance(formula, Literal):
        return (formula.atom.object in world[formula.atom.subject]) == formula.positive
    if isinstance(formula, Quantified):
        found = [value(formula.body, {**world, X: thing}, things) for thing in things]
        return all(found) if formula.quantifier == "all" else any(found)
    parts = [value(part, world, things) for part in formula.parts]
    return {
        "not": not parts[0],
        "and": all(parts),
        "or": any(parts),
        "xor": sum(parts) == 1,
        "if": parts[0] <= parts[-1],
        "iff": parts[0] == parts[-1],
    }[formula.connective]


# With three qualities, a world is the kinds of thing that exist in it, and which of them "a" is.
KINDS = ["".join(kind) for kind in product(("", "p"), ("", "q"), ("", "r"))]
WORLDS = [
    ({"a": own}, things)
    for present in product((False, True), repeat=8)
    for things in [[kind for kind, is_there in zip(KINDS, present, strict=True) if is_there]]
    for own in things
]


def worlds_of(formula):
    return frozenset(number for number, world in enumerate(WORLDS) if value(formula, *world))


def allowed(tables):
    return frozenset(range(len(WORLDS))).intersection(*tables)


@pytest.mark.parametrize("seed", range(3))
def test_classical_answers_and_their_evidence_agree_with_a_truth_table(seed):
    rng, seen = Random(seed), set()
    for _ in range(25):
        premises, asked = [random_sentence(rng) for _ in range(rng.randrange(1, 6))], random_sentence(rng)
        tables, holding = list(map(worlds_of, premises)), worlds_of(asked)
        possible = allowed(tables)
        outcome = Classical(premises).outcome(asked)
        can_hold, can_fail = bool(possible & holding), bool(possible - holding)
        assert outcome.status == [["contradictory", "denied"], ["proved", "unknown"]][can_hold][can_fail]
        seen.add(outcome.status)

        if outcome.status == "unknown":
            for case, holds in zip(outcome.cases, (True, False), strict=True):
                world = {atom.subject: "" for atom, _ in case}
                for atom, positive in case:
                    world[atom.subject] += atom.object * positive
                assert all(value(premise, world, world.values()) for premise in premises)
                assert value(asked, world, world.values()) == holds
            continue
        against = {"proved": [worlds_of(negation(asked))], "denied": [holding], "contradictory": []}[outcome.status]
        used = [tables[step.premise] for step in outcome.steps]
        assert not allowed(used + against)
        assert all(allowed(used[:at] + used[at + 1 :] + against) for at in range(len(used)))
        for at, step in enumerate(outcome.steps, 1):
            assert all(allowed(used[:at]) <= worlds_of(literal) for literal in step.yields)
    assert len(seen) == 4


def test_an_argument_runs_from_the_facts_to_the_statement():
    premises = [
        for_all([X], implies(has(X, "d"), has(X, "c"))),
        has("Bob", "e"),
        either(has("Bob", "d"), has("Bob", "e", False), has("Bob", "f")),
        for_all([X], implies(has(X, "b"), has(X, "a"))),
        has("Ann", "c"),
        Compound("iff", (has("Bob", "c"), has("Bob", "b"))),
        has("Bob", "a", False),
    ]
    outcome = Classical(premises).outcome(has("Bob", "f"))
    assert (outcome.answer, outcome.depth) == (True, 4)
    assert [step.premise for step in outcome.steps] == [6, 3, 5, 0, 1, 2]
    assert outcome.steps[-1].yields == (has("Bob", "f"),)
    assert OpenWorld(premises).status(has("Bob", "f")) == "unknown"
    assert OpenWorld(premises).unused == [2]


def endless_order():
    def before(first, second, positive=True):
        return Literal(Atom(first, "precedes", second), positive)

    z = Variable("?z")
    return [
        for_all([X], Quantified("some", Y, before(X, Y))),
        for_all([X], before(X, X, False)),
        for_all([X, Y, z], implies(every(before(X, Y), before(Y, z)), before(X, z))),
    ]


def test_premises_with_only_infinite_cases_run_out_of_time():
    outcome = Classical(endless_order(), time_limit=0.2).outcome(has("Bob", "big"))
    assert (outcome.answer, outcome.status) == (None, "undetermined")


def test_ctrl_c_stops_the_solver_and_is_no_time_out():
    reasoner, start = Classical(endless_order(), time_limit=30), time.monotonic()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            reasoner.outcome(has("Bob", "big"))
    finally:
        signal.signal(signal.SIGINT, handler)
    assert time.monotonic() - start < 15
