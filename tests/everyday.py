"""Small theories in everyday words, written apart from the generator that training uses, and labelled by the prover."""

import random

from deduction.prover import prove

NAMES = ("Priya", "Tomasz", "Mei", "Kwame", "Sofia", "Lucas", "Ingrid", "Omar", "Yuki", "Agnes", "Diego", "Fatima")
STATES = (
    *("employed", "bankrupt", "insured", "retired", "licensed", "married", "vaccinated", "overdue", "punctual"),
    *("qualified", "allergic", "bilingual", "absent", "registered", "exempt", "solvent", "injured", "homeless"),
)
VERBS = (("manages", "manage"), ("coaches", "coach"), ("envies", "envy"), ("pays", "pay"), ("admires", "admire"))


def everyday_rows(count, seed=0):
    """(context, question, label), true and false in turn."""
    rng, rows = random.Random(seed), []
    while len(rows) < count:
        names, states, verbs = rng.sample(NAMES, 3), rng.sample(STATES, 5), rng.sample(VERBS, 2)
        sentences = [_sentence(rng, names, states, verbs, rule=n > 0 and rng.random() < 0.6) for n in range(5)]
        context = " ".join(rng.sample(sentences := sentences[: rng.randint(1, 5)], len(sentences)))
        questions = [_fact(rng, names, states, verbs, negated=rng.random() < 0.3) for _ in range(12)]
        answers = [verdict.answer for verdict in prove(context, questions)]
        # A true and a false question of the same polarity.
        for negated in (False, True):
            asked = {answer: q for q, answer in zip(questions, answers, strict=True) if (" not " in q) == negated}
            rows += [(context, asked[label], label) for label in (True, False) if {True, False} <= asked.keys()]
    return rows[:count]


def _fact(rng, names, states, verbs, negated=False):
    if rng.random() < 0.8:
        return f"{rng.choice(names)} is {'not ' * negated}{rng.choice(states)}."
    (third, plain), (one, other) = rng.choice(verbs), rng.sample(names, 2)
    return f"{one} {f'does not {plain}' if negated else third} {other}."


def _sentence(rng, names, states, verbs, rule):
    a, b, c = rng.sample(states, 3)
    rules = [
        f"All {a} people are {b}.",
        f"{a.capitalize()} people are {b}.",
        f"If someone is {a} then they are {b}.",
        f"If someone is {a} and {c} then they are {b}.",
        f"If someone is {a} and not {c} then they are {b}.",
        f"If someone {rng.choice(verbs)[0]} {rng.choice(names)} then they are {b}.",
        f"If someone is {a} then they {rng.choice(verbs)[1]} {rng.choice(names)}.",
        f"If {names[0]} is {a} then {names[1]} is {b}.",
    ]
    return rng.choice(rules) if rule else _fact(rng, names, states, verbs)
