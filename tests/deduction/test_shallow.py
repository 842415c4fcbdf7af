import re

import pytest

from deduction.errors import InputError
from deduction.generation.shallow import generate_shallow
from deduction.parsing import parse_question, parse_theory
from deduction.problem import UNKNOWN
from deduction.prover import Prover, prove
from deduction.theory import entities


def test_the_english_gives_the_labels_and_no_chain_has_more_than_two_rules():
    depths = set()
    for _, context, questions, _ in (generate_shallow("train", index) for index in range(500)):
        verdicts = prove(context, [question.text for question in questions])
        assert [(v.answer, v.depth) for v in verdicts] == [(q.label, q.depth) for q in questions]
        theory = parse_theory(context)
        assert sum(bool(rule.conditions) for rule in theory) <= 2
        depths.update(Prover(theory).proved.values())
    assert depths == {0, 1, 2}


def open_answers(context, questions):
    """By chaining forward on literals, where "not" is never assumed."""
    theory, known = parse_theory(context), set()
    rules = [rule.about(entity) for rule in theory for entity in entities(theory)]
    for _ in theory:
        known |= {rule.conclusion for rule in rules if known.issuperset(rule.conditions)}
    for atom, positive in (parse_question(question.text, theory) for question in questions):
        yield True if (atom, positive) in known else False if (atom, not positive) in known else UNKNOWN


def test_the_open_labels_are_those_of_forward_chaining():
    labels = set()
    for _, context, questions, _ in (generate_shallow("train", index, open_world=True) for index in range(500)):
        assert list(open_answers(context, questions)) == [question.label for question in questions], context
        labels.update(question.label for question in questions)
    assert labels == {False, True, UNKNOWN}


def test_each_split_has_problems_of_its_own():
    assert generate_shallow("train", 1, everyday=True) == generate_shallow("train", 1, everyday=True)
    contexts = [{generate_shallow(split, n, everyday=True).context for n in range(300)} for split in ("train", "test")]
    assert set.isdisjoint(*contexts)
    with pytest.raises(InputError, match="unknown split"):
        generate_shallow("dev", 0)


def test_unless_never_brings_in_someone_new():
    contexts = [generate_shallow("train", index, everyday=True).context for index in range(1_600)]
    assert any(" unless " in context for context in contexts)
    assert not any(re.search(r"unless (?:some|any|an? )", context) for context in contexts)
