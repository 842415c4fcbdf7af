"""`ima evaluate --perturb`."""

import json
import re
from collections import Counter

import clingo
import numpy as np
import pytest

import ima as package
from deduction.generation.vocabulary import ATTRIBUTES, VERBS
from deduction.parsing import parse_question, parse_theory
from deduction.problem import UNKNOWN, Problem, Question, problem_rows
from deduction.ruletaker_style import generate_problem
from deduction.sentences import split_sentences
from deduction.theory import IS, VARIABLE, atoms, entities
from deduction.twins import generate_pair
from ima.data.table import QuestionTable
from ima.evaluation.edits import EDITS
from ima.evaluation.perturbations import perturbed, score_pairs
from ima.evaluation.scoring import Scorer
from tests.samples import error_of

PROBLEMS = [
    *(generate_problem(0, "test", index) for index in range(8)),
    *(twin for index in range(12) for twin in generate_pair(index % 4 + 1, 0, "test", index)),
]


def table_of(problems):
    return QuestionTable.from_problems(problems, keep_problems=True)


def pairs_of(name, problems=PROBLEMS, logic="closed", seed=0):
    """Each original with its copy, as (context, question)."""
    pairs = perturbed(table_of(problems), name, logic, seed)
    originals, copies = ([(p.context, q) for p in own for q in p.questions] for own in (problems, pairs.table.problems))
    return [(originals[row], copy) for row, copy in zip(pairs.originals, copies, strict=True)]


def clingos_answer(context, question):
    def term(atom):
        return "t({},{},{})".format(*("X" if part == VARIABLE else f'"{part}"' for part in atom))

    theory = parse_theory(context)
    lines = [f'entity("{name}").' for name in entities(theory)]
    for conditions, (atom, positive) in theory:
        body = ["entity(X)", *("not " * (not sign) + term(condition) for condition, sign in conditions)]
        lines += [f"{term(atom)} :- {', '.join(body)}."] * positive
    control = clingo.Control(["--warn=none"])
    control.add("\n".join(lines))
    control.ground()
    atom, positive = parse_question(question, theory)
    with control.solve(yield_=True) as models:
        return next(iter(models)).contains(clingo.parse_term(term(atom))) == positive


@pytest.mark.parametrize("name", EDITS)
def test_every_copy_differs_and_has_the_label_that_clingo_gives(name):
    pairs = pairs_of(name)
    assert len(pairs) >= len(table_of(PROBLEMS)) * {"remove_fact": 0.35, "reword": 0.7}.get(name, 1)
    for (context, question), (new_context, new) in pairs:
        assert (new_context, new.text) != (context, question.text)
        assert (new.id, new.depth) == (question.id, question.depth)
        assert new.label == clingos_answer(new_context, new.text)
        assert (new.label != question.label) == (name in ("remove_fact", "negate"))


def test_each_edit_changes_only_what_it_names():
    def changes(name):
        return [(context, new) for (context, _), (new, _) in pairs_of(name)]

    def predicates(text):
        return [object_ if verb == IS else verb for _, verb, object_ in atoms(parse_theory(text))]

    def sentences(text):
        return Counter(split_sentences(text))

    def meanings(text):
        return [(set(conditions), conclusion) for conditions, conclusion in parse_theory(text)]

    assert all(predicates(old) == predicates(new) for old, new in changes("rename"))
    for old, new in changes("unseen_words"):
        assert entities(parse_theory(old)) == entities(parse_theory(new))
        assert not {*predicates(new)} & {*predicates(old), *ATTRIBUTES, *VERBS}
    assert all(sentences(old) < sentences(new) for old, new in changes("distractors"))
    assert all(sentences(old) == sentences(new) for old, new in changes("reorder"))
    assert all(meanings(old) == meanings(new) for old, new in changes("reword"))
    assert all(old == new for old, new in changes("negate"))
    for old, new in changes("remove_fact"):
        [removed] = sentences(old) - sentences(new)
        assert sentences(new) < sentences(old) and not parse_theory(removed)[0].conditions


def test_the_seed_alone_decides_the_edits():
    assert pairs_of("distractors") == pairs_of("distractors") != pairs_of("distractors", seed=1)


def test_the_prover_is_always_right_and_mentioned_misses_a_removed_fact(tmp_path):
    data = tmp_path / "rows.jsonl"
    data.write_text("".join(json.dumps(row) + "\n" for row in problem_rows(PROBLEMS, "generated")))
    report = package.evaluate("prover", data, perturb="all", depths="1-5", predictions=tmp_path / "answers.jsonl")
    parts = report.results[0]["perturbations"]
    assert {name: (part["accuracy"], part["consistency"]) for name, part in parts.items()} == dict.fromkeys(
        EDITS, (1, 1)
    )
    assert parts["remove_fact"]["baselines"]["mentioned"]["consistency"] < 0.2
    assert parts["reorder"]["baselines"]["mentioned"]["consistency"] == 1
    assert re.search(r"remove_fact .* 1\.000 +1\.000 .* 0\.\d+ / 0\.[01]", repr(report))

    again = package.evaluate(tmp_path / "answers.jsonl", data, perturb="all", depths="1-5")
    assert again.results[0]["perturbations"] == parts


@pytest.mark.parametrize(
    ("name", "before", "after", "accuracy", "consistency"),
    [
        ("reorder", [1, 0, 0, 1], [1, 0, 1, 0], 0.5, 0.5),
        ("reorder", [-1, 1, 1, 1], [-1, 1, 1, 1], 0.75, 0.75),
        ("remove_fact", [1, 0, 1, 0], [0, 1, 1, 1], 0.25, 0.75),
        ("negate", [1, 0, 1, 0], [0, 1, 1, 0], 0.5, 0.5),
    ],
)
def test_a_pair_is_consistent_if_its_answer_changes_as_its_label_does(name, before, after, accuracy, consistency):
    problems = [
        Problem(who, f"{who} is big. Big people are red.", [Question(who, f"{who} is red.", True)])
        for who in ("Anne", "Bob", "Carol", "Dave")
    ]
    scorer = Scorer(table := table_of(problems))
    scores = score_pairs(perturbed(table, name, "closed", 0), scorer, np.array(before), np.array(after))
    assert (scores["accuracy"], scores["consistency"]) == (accuracy, consistency)


def test_in_the_open_world_a_removed_fact_leaves_the_question_unknown():
    questions = [Question("1", "Bob is red.", True), Question("2", "Bob is kind.", UNKNOWN)]
    problems = [Problem("t", "Bob is big. Bob is old. Big people are red.", questions)]
    [(_, (context, question))] = pairs_of("remove_fact", problems, "open")
    assert (context, question.label) == ("Bob is old. Big people are red.", UNKNOWN)
    assert [question.label for _, (_, question) in pairs_of("negate", problems, "open")] == [False, UNKNOWN]


def test_what_the_prover_cannot_confirm_is_left_out_and_counted(tmp_path):
    rows = [
        {"context": "Being blue, poor old Bob tends, sadly, to sulk.", "question": "Bob is blue.", "label": True},
        {"context": "Bob is big.", "question": "Bob is big.", "label": False},
        {"context": "Anne is big.", "question": "Anne is big.", "label": True},
    ]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    report = package.evaluate("prover", tmp_path / "rows.json", perturb=["negate", "remove-fact"])
    [result] = report.results
    assert {name: (own["n"], own["left_out"]) for name, own in result["perturbations"].items()} == {
        "negate": (1, 2),
        "remove_fact": (0, 3),
    }
    assert (result["accuracy"], result["no_answer"]) == (1 / 3, 1)
    assert "No answer to 1 question" in repr(report)


def test_a_model_is_asked_the_edited_text(save, rows, tmp_path):
    model = save()
    package.evaluate(model, rows, perturb="distractors", predictions=tmp_path / "answers.jsonl")
    written = [json.loads(line) for line in (tmp_path / "answers.jsonl").read_text().splitlines()]
    assert Counter(row["perturbation"] for row in written) == {None: 60, "distractors": 60}
    texts = ([row[key] for row in written] for key in ("context", "question"))
    expected = package.predict(*package.load(model), *texts)
    assert [row["probability"] for row in written] == pytest.approx(expected, abs=1e-5)


def test_an_unknown_edit_is_refused(rows, capsys):
    assert "remove_fact" in error_of(capsys, "evaluate", "--model", "prover", "--dataset", rows, "--perturb", "typos")
