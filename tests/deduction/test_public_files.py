"""The prover, the writer and the shortcuts against the authors' own files."""

import json
import re
from collections import Counter

import pytest

from deduction.pararule_plus import generate_problems
from deduction.parsing import ParseError, parse_theory
from deduction.prover import prove
from deduction.ruletaker_style import generate_problem
from deduction.sentences import split_sentences
from deduction.shortcuts import shortcut_answers
from deduction.theory import IS, VARIABLE
from deduction.writing import write_rule


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def texts(row):
    return [question["text"] for question in row["questions"]]


def pararule_plus(public_data, depth):
    return rows(public_data / f"pararule-plus/Depth{depth}/PARARULE_Plus_Depth{depth}_shuffled_test.jsonl")


@pytest.mark.parametrize(
    "name", ["depth-0/dev", *(f"depth-{depth}/{split}" for depth in (1, 2, 3, 5) for split in ("dev", "test"))]
)
def test_ruletaker_labels_and_depths(public_data, name):
    undetermined, failure_depths = 0, []
    for row in rows(public_data / f"ruletaker/{name}.jsonl"):
        for question, (answer, depth, status) in zip(row["questions"], prove(row["context"], texts(row)), strict=True):
            if status == "undetermined":
                undetermined += 1
                continue
            assert answer == question["label"], question["id"]
            if status == "unprovable":
                failure_depths.append(depth == question["meta"]["QDep"])
            else:
                assert depth == question["meta"]["QDep"], question["id"]
    assert sum(failure_depths) / len(failure_depths) > 0.96
    if independent_count := {"depth-5/test": [20], "depth-3/test": [11], "depth-2/dev": [0]}.get(name):
        assert [undetermined] == independent_count


@pytest.mark.parametrize(("depth", "expected"), [(3, [0.516, 0.613, 0.826]), (5, [0.557, 0.535, 0.789])])
def test_ruletaker_shortcuts(public_data, depth, expected):
    hits, total = Counter(), 0
    for row in rows(public_data / f"ruletaker/depth-{depth}/test.jsonl"):
        total += len(row["questions"])
        for name, answers in shortcut_answers(row["context"], texts(row)).items():
            hits[name] += sum(
                answer == question["label"] for answer, question in zip(answers, row["questions"], strict=True)
            )
    assert [count / total for count in hits.values()] == pytest.approx(expected, abs=0.001)


def test_every_ruletaker_sentence_can_be_written(public_data):
    for row in rows(public_data / "ruletaker/depth-3/dev.jsonl"):
        for sentence, rule in zip(split_sentences(row["context"]), parse_theory(row["context"]), strict=True):
            assert sentence in {
                write_rule(rule, noun, form) for noun in ("people", "things") for form in ("if", "all", "bare")
            }


def test_paraphrased_theories_are_refused(public_data):
    for row in rows(public_data / "ruletaker/NatLang/dev.jsonl"):
        with pytest.raises(ParseError):
            parse_theory(row["context"])


@pytest.mark.parametrize(("depth", "total", "flipped"), [(2, 2708, 0), (3, 2694, 0), (4, 2704, 144), (5, 2692, 140)])
def test_pararule_plus_under_both_semantics(public_data, depth, total, flipped):
    counts = Counter()
    for row in pararule_plus(public_data, depth):
        verdicts = zip(prove(row["context"], texts(row)), prove(row["context"], texts(row), "stated"), strict=True)
        for question, (well_founded, stated) in zip(row["questions"], verdicts, strict=True):
            assert stated.answer == (question["label"] == "true")
            shorter = well_founded.status == "proved" and well_founded.depth < depth
            counts.update(total=1, flipped=well_founded.answer != stated.answer, shorter=shorter)
    assert (counts["total"], counts["flipped"]) == (total, flipped)
    assert 0.11 <= round(counts["shorter"] / total, 2) <= 0.17


def shape(context, questions):
    """The text with each name, attribute and verb replaced by its order of first appearance."""
    numbers = {}
    fixed = {
        "if",
        "then",
        "is",
        "are",
        "not",
        "and",
        "all",
        "the",
        "it",
        "they",
        "someone",
        "something",
        "people",
        "animals",
    }
    words = re.findall(r"\w+", " ".join([context, *questions]).lower().replace("bald eagle", "eagle"))
    return [word if word in fixed else numbers.setdefault(word, len(numbers)) for word in words]


@pytest.mark.parametrize("depth", [2, 3, 4, 5])
def test_regenerated_pararule_plus_has_the_authors_templates_and_words(public_data, depth):
    official, ours = {}, {}
    for row in pararule_plus(public_data, depth):
        official.setdefault(row["id"].rsplit("-", 1)[0], []).append((row["context"], texts(row)))
    for problem in generate_problems(depth, "test"):
        ours.setdefault(problem.id.rsplit("-", 2)[0], []).append((problem.context, [q.text for q in problem.questions]))
    assert ours.keys() == official.keys()
    for family in official:
        words = [
            {word for context, _ in side[family] for word in re.findall(r"\w+", context.lower())}
            for side in (ours, official)
        ]
        assert words[0] == words[1]
        repaired = family in ("NegationRule-D4", "NegationRule-D5")
        assert (shape(*ours[family][0]) == shape(*official[family][0])) != repaired


def profile(problems):
    """Averages per theory, and the words used."""
    counts, words = Counter(), set()
    for context, questions in problems:
        words.update(re.findall(r"\w+", context.lower()))
        counts.update(verdict.status for verdict in prove(context, questions))
        for rule in parse_theory(context):
            conditions, (atom, positive) = rule
            counts.update(facts=not conditions, rules=bool(conditions), relations=atom.verb != IS, denials=not positive)
            counts.update(conjunctions=len(conditions) > 1, negations=not all(sign for _, sign in conditions))
            counts.update(named_conclusions=bool(conditions) and atom.subject != VARIABLE)
    del counts["undetermined"]
    return {name: count / len(problems) for name, count in counts.items()}, words


def test_generated_theories_resemble_ruletaker(public_data):
    official = [(row["context"], texts(row)) for row in rows(public_data / "ruletaker/depth-3/dev.jsonl")]
    problems = (generate_problem(0, "train", index) for index in range(2000))
    ours = [(p.context, [q.text for q in p.questions]) for p in problems if "-D3-" in p.id]
    (our_averages, our_words), (averages, words) = profile(ours), profile(official)
    assert our_words == words
    assert our_averages == pytest.approx(averages, rel=0.2)
