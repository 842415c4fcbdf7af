from itertools import islice

import pytest

from deduction.backward_search import BackwardSearch
from deduction.generation.drills import generate_drills
from deduction.parsing import parse_question, parse_theory
from deduction.prover import prove
from deduction.ruletaker_style import generate_problem
from deduction.twins import generate_pair


def search(context, question, most=12):
    theory = parse_theory(context)
    return list(islice(BackwardSearch(theory).steps(parse_question(question, theory).atom), most))


@pytest.mark.parametrize(
    ("context", "sentences", "outcome"),
    [
        ("Bob is kind. Big things are kind.", [[0]], "holds"),
        ("Anne is kind. Bob is not kind.", [[]], "fails"),
        ("Big, red things are kind. Bob is red. Bob is big.", [[0], [1], [2]], "holds"),
        ("Big, red things are kind. Bob is red. Anne is big.", [[0], [1], []], "fails"),
        ("Big things are kind. Red things are kind. Bob is red.", [[0, 1], [2]], "holds"),
        ("If someone is not big then they are kind. Anne is big.", [[0], []], "holds"),
        ("If someone is not big then they are kind. Bob is big.", [[0], [1]], "fails"),
        ("If someone sees Bob then Bob is kind. Anne sees Bob.", [[0], [1]], "holds"),
        ("Big things are kind. Kind things are big.", [[0], [1]] * 6, None),
    ],
)
def test_the_steps_towards_a_goal(context, sentences, outcome):
    steps = search(context, "Bob is kind.")
    assert [step.sentences for step in steps] == sentences
    assert [step.outcome for step in steps] == [None] * (len(steps) - 1) + [outcome]


def test_the_search_mostly_agrees_with_the_prover():
    agreements = [
        (search(problem.context, question.text)[-1].outcome == "holds")
        == (question.label != (" not " in question.text))
        for problem in (generate_problem(0, "validation", index) for index in range(100))
        for question in problem.questions
    ]
    assert sum(agreements) / len(agreements) > 0.95


def test_rules_that_do_not_fit_two_goals_are_not_covered():
    assert BackwardSearch.covers(parse_theory("Big, red things are kind."))
    assert not BackwardSearch.covers(parse_theory("Big, red, round things are kind."))
    assert not BackwardSearch.covers(parse_theory("If Bob sees something then it is kind."))


def test_drills_are_mostly_hard_and_keep_clear_of_the_benchmarks():
    drills = list(islice(generate_drills("test"), 100))
    questions = [question for problem in drills for question in problem.questions]
    verdicts = [verdict for p in drills for verdict in prove(p.context, [question.text for question in p.questions])]
    assert [(question.label, question.depth) for question in questions] == [verdict[:2] for verdict in verdicts]
    assert sum(question.depth > 0 for question in questions) / len(questions) > 0.6
    assert 0.45 < sum(question.label for question in questions) / len(questions) < 0.55

    benchmarks = [generate_problem(0, "test", index) for index in range(100)]
    benchmarks += [p for depth in range(1, 6) for index in range(35) for p in generate_pair(depth, 0, "test", index)]
    assert not {problem.context for problem in drills} & {problem.context for problem in benchmarks}
