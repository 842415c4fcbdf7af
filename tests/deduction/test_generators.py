import hashlib
import json
import os
import re
import subprocess
import sys
from collections import Counter
from itertools import islice, product

import pytest

from deduction.errors import InputError
from deduction.generation.dice import SPLITS
from deduction.generation.triplets import generate_triplet
from deduction.generation.vocabulary import ATTRIBUTES, VERBS
from deduction.pararule_plus import generate_problems
from deduction.parsing import parse_question, parse_theory
from deduction.prover import SEMANTICS, Prover, prove
from deduction.ruletaker_style import generate_logical_problem, generate_problem
from deduction.sentences import split_sentences
from deduction.shortcuts import shortcut_answers
from deduction.theory import entities
from deduction.twins import generate_pair


def texts(problem):
    return [question.text for question in problem.questions]


def shortcut_scores(problems):
    hits = Counter()
    for problem in problems:
        for name, answers in shortcut_answers(problem.context, texts(problem)).items():
            hits[name] += sum(answer == q.label for answer, q in zip(answers, problem.questions, strict=True))
    return {name: count / sum(len(problem.questions) for problem in problems) for name, count in hits.items()}


def test_ruletaker_style_is_balanced_consistent_and_says_what_its_logical_forms_say():
    for index in range(500):
        problem, logical = generate_problem(3, "train", index), generate_logical_problem(3, "train", index)
        assert parse_theory(problem.context) == logical.theory
        assert [parse_question(text) for text in texts(problem)] == [q.literal for q in logical.questions]
        assert [v[:2] for v in prove(problem.context, texts(problem))] == [
            (q.label, q.depth) for q in problem.questions
        ]
        assert 2 * sum(q.label for q in problem.questions) == len(problem.questions)
        prover = Prover(logical.theory)
        assert not prover.contradictions and not prover.undetermined


@pytest.mark.parametrize("max_depth", [0, 2, 4])
def test_ruletaker_style_keeps_to_max_depth(max_depth):
    problems = [generate_problem(0, "train", index, max_depth) for index in range(200)]
    assert {q.depth for problem in problems for q in problem.questions} == set(range(max_depth + 1))


def test_short_ruletaker_style_theories_stay_in_one_split():
    theories = [
        {frozenset(generate_logical_problem(0, split, index, max_depth=0).theory) for index in range(1500)}
        for split in SPLITS
    ]
    assert len(set.union(*theories)) == sum(map(len, theories))


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("depth", [2, 3, 4, 5])
def test_pararule_plus_labels_hold_under_both_semantics(depth, balanced):
    problems = list(islice(generate_problems(depth, "test", balanced), 60))
    for problem in problems:
        assert problem.questions
        for semantics in SEMANTICS:
            verdicts = prove(problem.context, texts(problem), semantics)
            assert [verdict.answer for verdict in verdicts] == [q.label for q in problem.questions]
    scores = shortcut_scores(problems)
    assert set(scores.values()) == {0.5} if balanced else scores["question_polarity"] == 1


def test_balanced_pararule_plus_has_the_same_contexts_and_the_provers_depths():
    for plain, balanced in zip(generate_problems(4, "test"), generate_problems(4, "test", True), strict=True):
        assert plain.context == balanced.context
        assert [v.depth for v in prove(balanced.context, texts(balanced))] == [q.depth for q in balanced.questions]


def test_pararule_plus_has_the_papers_sizes_and_no_theory_twice():
    theories = []
    for split, size in {"train": 89_952, "validation": 16_204, "test": 2_708}.items():
        problems = list(generate_problems(2, split))
        assert sum(len(problem.questions) for problem in problems) == pytest.approx(size, rel=0.01)
        theories += [frozenset(problem.context.removesuffix(".").split(". ")) for problem in problems]
    assert len(set(theories)) == len(theories)


@pytest.mark.parametrize("made_up_words", [False, True])
@pytest.mark.parametrize(("depth", "pairs"), [(0, 50), (1, 100), (2, 100), (5, 100), (20, 20), (100, 5)])
def test_twins_differ_in_one_word_and_both_take_the_full_depth(depth, pairs, made_up_words):
    for index in range(pairs):
        first, second = pair = generate_pair(depth, 1, "test", index, made_up_words)
        assert texts(first) == texts(second) and first.questions[0].label != second.questions[0].label
        assert sum(a != b for a, b in zip(first.context.split(), second.context.split(), strict=True)) == 1
        for problem in pair:
            [question] = problem.questions
            for semantics in SEMANTICS:
                assert prove(problem.context, [question.text], semantics)[0][:2] == (question.label, depth)
            assert question.depth == depth


def ground_rules(problem):
    theory = parse_theory(problem.context)
    return {rule.about(name) for rule in theory for name in entities(theory) if rule.conclusion.positive}


def forward_search(rules, goal, steps):
    known = stated = {rule.conclusion.atom for rule in rules if not rule.conditions}
    for _ in range(steps):
        known = known | {
            conclusion.atom
            for conditions, conclusion in rules
            if all(atom in known if positive else atom not in stated for atom, positive in conditions)
        }
    return goal in known


def backward_search(rules, goal, steps, hopeful=False):
    """A hopeful search takes a goal to hold if it runs out of steps with a rule still to try."""
    bodies = [conditions for conditions, conclusion in rules if conclusion.atom == goal]
    if steps == 0:
        return bool(bodies) if hopeful else () in bodies
    return any(
        all(backward_search(rules, atom, steps - 1, hopeful) == positive for atom, positive in body) for body in bodies
    )


def hopeful_search(rules, goal, steps):
    return backward_search(rules, goal, steps, hopeful=True)


def search_score(problems, search, steps, edit=lambda rule: rule):
    hits = 0
    for problem in problems:
        [question] = problem.questions
        atom, positive = parse_question(question.text)
        hits += (search({edit(rule) for rule in ground_rules(problem)}, atom, steps) == positive) == question.label
    return hits / len(problems)


def twins(depth, pairs):
    return [problem for index in range(pairs) for problem in generate_pair(depth, 0, "test", index)]


@pytest.mark.parametrize("search", [forward_search, backward_search, hopeful_search])
@pytest.mark.parametrize("depth", [1, 2, 5])
def test_a_search_that_stops_early_scores_chance_on_twins(search, depth):
    problems = twins(depth, 25)
    assert [search_score(problems, search, steps) for steps in range(depth + 1)] == [0.5] * depth + [1]


def test_twins_defeat_the_shortcuts_and_a_search_that_skips_conditions():
    problems = twins(5, 60)
    assert set(shortcut_scores(problems).values()) == {0.5}

    def ignore_negated(rule):
        return rule._replace(conditions=tuple(c for c in rule.conditions if c.positive) or rule.conditions)

    assert search_score(problems, forward_search, 5, ignore_negated) < 0.95
    assert search_score(problems, forward_search, 5, lambda rule: rule._replace(conditions=rule.conditions[:1])) < 0.8


def test_made_up_twins_share_no_content_word_with_the_others():
    def words(made_up):
        pairs = (generate_pair(5, 0, "test", index, made_up) for index in range(100))
        return {word for problem, _ in pairs for word in re.findall(r"\w+", problem.context.lower())}

    function_words = "if then is are not does do and all the it they someone something people things"
    assert words(True) & words(False) <= set(function_words.split())
    assert len(set(ATTRIBUTES + VERBS)) == len(ATTRIBUTES + VERBS)


def test_twins_change_with_seed_split_and_index():
    keys = [(0, "train", 0), (1, "train", 0), (0, "test", 0), (0, "train", 1)]
    assert len({frozenset(split_sentences(generate_pair(2, *key)[0].context)) for key in keys}) == len(keys)


@pytest.mark.parametrize(
    ("call", "value"),
    [
        (lambda: generate_pair(101, 0, "test", 0), "101"),
        (lambda: generate_pair(1, 0, "dev", 0), "'dev'"),
        (lambda: generate_problems(6, "test"), "6"),
        (lambda: generate_problem(0, "test", 0, max_depth=-1), "-1"),
    ],
)
def test_bad_arguments_are_refused_by_value(call, value):
    with pytest.raises(InputError, match=value):
        call()


def digest(problems):
    return hashlib.sha256(json.dumps(list(problems)).encode()).hexdigest()[:16]


def test_pararule_plus_made_up_twins_and_triplets_keep_their_rows():
    configs = [generate_problems(depth, "test", balanced) for depth in (2, 3, 4, 5) for balanced in (False, True)]
    assert digest(problem for problems in configs for problem in islice(problems, 8)) == "1641f085c588e603"
    assert digest(generate_pair(3, 0, "train", index, True) for index in range(20)) == "10f58dda92a7b7e3"
    keys = product(("open", "classical"), SPLITS, range(3))
    triplets = (generate_triplet(logic, 3, 0, split, index, index == 0) for logic, split, index in keys)
    assert digest(triplets) == "b7cab8b3adf1c62f"


@pytest.mark.slow
def test_output_does_not_depend_on_the_hash_seed():
    script = (
        "from deduction import pararule_plus, ruletaker_style, twins\n"
        "print([ruletaker_style.generate_problem(0, 'train', n) for n in range(200)])\n"
        "print([twins.generate_pair(7, 0, 'train', n, n % 2) for n in range(50)])\n"
        "print(list(pararule_plus.generate_problems(3, 'test', balanced=True)))"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1
