"""The generator and the NatLang script."""

import json
import re
from itertools import islice

import pytest

from deduction.errors import InputError
from deduction.generation.rich_english import generate_problem
from deduction.generation.rich_english.editions import WIDE
from deduction.generation.rich_english.lexicon import COMMON, is_held_out
from deduction.prover import prove
from deduction.sentences import split_sentences
from ima.data import open_data
from ima.data.table import QuestionTable
from tests.samples import ROOT

HEADER = "Theory\tSID\tTID\tBinding\tNLSentence\tOrigSentences\tTriple/RuleIDs\tTriples/Rule\n"
FACT = (
    't\ts1\t1\tAlan\tBig Alan naps. He is a kind of kind man.\t\t\t("Alan" "is" "big" "+") ("Alan" "is" "kind" "+")\n'
)
RULE = 't\ts2\t2\t\tFolk who are big end up red.\t\t\t((("someone" "is" "big" "+")) -> ("someone" "is" "red" "+"))\n'


@pytest.fixture(scope="module")
def problems():
    return [generate_problem(0, "train", index) for index in range(400)]


def test_generation_is_repeatable_balanced_and_shallow(problems):
    assert generate_problem(0, "train", 7) == problems[7] != generate_problem(0, "test", 7)
    questions = [question for problem in problems for question in problem.questions]
    assert 0.45 < sum(question.label for question in questions) / len(questions) < 0.55
    assert {question.depth for question in questions} == {0, 1, 2, 3}


def test_plain_theories_get_the_same_labels_when_the_prover_parses_their_text(problems):
    checked = 0
    for problem in problems:
        if all(s.startswith(("The ", "If ", "All ")) for s in split_sentences(problem.context)) and "?" not in str(
            problem
        ):
            try:
                verdicts = prove(problem.context, [question.text for question in problem.questions])
            except InputError:
                continue
            assert [verdict.answer for verdict in verdicts] == [question.label for question in problem.questions]
            checked += 1
    assert checked >= 10


def test_held_out_words_and_constructions_are_absent_from_training(problems):
    training = " ".join(problem.context.lower() for problem in problems)
    held_out = " ".join(generate_problem(0, "test", index, held_out=True).context.lower() for index in range(100))
    words = [f" {word} " for word in COMMON["role"] + COMMON["creature"] if is_held_out(word) and word != "person"]
    for phrase in ("assuming that", "in the event that", "every time", "those who", "not only", "each and every"):
        assert phrase in held_out
        assert phrase not in training
    assert sum(word in held_out for word in words) > len(words) / 2
    assert [word for word in words if word in training] == []


def test_the_wide_edition_holds_out_words_and_constructions_too():
    training = " ".join(generate_problem(0, "train", index, wide=True).context.lower() for index in range(400))
    held_out = " ".join(generate_problem(0, "test", index, True, True).context.lower() for index in range(100))
    for phrase in ("in the event that", "on condition that", "supposing", "granted that", "not only", "each and every"):
        assert phrase in held_out
        assert phrase not in training
    words = [f" {word} " for word in WIDE.added["role"] + WIDE.added["creature"] if is_held_out(word, WIDE)]
    assert sum(word in held_out for word in words) > len(words) / 2
    assert [word for word in words if word in training] == []


@pytest.mark.parametrize(
    ("spec", "split", "digest"),
    [
        ("rich_english:large", "train", "5377fb7b8aafa730"),
        ("rich_english:held_out", "test", "2880190de8ee3228"),
        ("natlang_recombined@{}", "train", "4ee4951a5b3b7e2e"),
    ],
)
def test_released_configs_keep_their_rows(tmp_path, spec, split, digest):
    """A stopped run resumes only on the same rows. Never rewrite these digests: add a config."""
    (tmp_path / "train-mappings.tsv").write_text(HEADER + FACT + RULE)
    problems = islice(open_data(spec.format(tmp_path), split).problems(), 150)
    assert QuestionTable.from_problems(problems).digest().startswith(digest)


@pytest.mark.parametrize("name", ["everyday_rules.jsonl", "everyday_rules_blind.jsonl"])
def test_the_everyday_rule_sets_are_balanced(name):
    sets = list(open_data(str(ROOT / "benchmarks" / name)).problems())
    assert [(len(one.questions), sum(q.label for q in one.questions)) for one in sets] == [(20, 10)] * 20


def test_natlang_spans_survive_renaming(tmp_path):
    (tmp_path / "turk-questions-train-mappings.tsv").write_text(HEADER + FACT + RULE)
    problems = open_data(f"natlang_recombined@{tmp_path}", "train").problems()
    contexts = set()
    for _, problem in zip(range(20), problems, strict=False):
        contexts.add(problem.context)
        first, second, rule = split_sentences(problem.context)
        said = [
            [(claim["role"], claim["subject"], text[slice(*claim["predicate"][0][:2])]) for claim in form["claims"]]
            for text, form in zip((first, second, rule), json.loads(problem.context_forms), strict=True)
        ]
        start = first.index("Alan")
        assert said[0] == [("conclusion", [[start, start + 4]], first.split()[0])]
        assert said[1] == [("conclusion", "previous", second.split()[-2])]
        assert said[2] == [
            ("condition", "variable", rule.split()[3]),
            ("conclusion", "variable", rule.split()[-1][:-1]),
        ]
        assert second.startswith("He is a kind of ")
    assert len(contexts) > 5


def test_spliced_rules_are_new_and_conclude_their_last_attribute(tmp_path):
    def rule(number, text, *attributes):
        *conditions, conclusion = (f'("someone" "is" "{attribute}" "+")' for attribute in attributes)
        return f"t\ts\t{number}\t\t{text}\t\t\t(({' '.join(conditions)}) -> {conclusion})\n"

    rules = rule(2, "People who are big and cold end up red.", "big", "cold", "red")
    rules += rule(3, "If someone looks kind, expect them to be round.", "kind", "round")
    rules += rule(4, "People who look nice can't avoid being blue.", "nice", "blue")
    (tmp_path / "train-mappings.tsv").write_text(HEADER + FACT + rules)
    attributes = {"big", "cold", "red", "kind", "round", "nice", "blue"}
    openings = set()
    for problem in islice(open_data(f"natlang_recombined:spliced@{tmp_path}", "train").problems(), 40):
        for text, form in zip(split_sentences(problem.context), json.loads(problem.context_forms), strict=True):
            if form["claims"][0]["subject"] == "variable":
                claims = sorted(form["claims"], key=lambda claim: claim["predicate"])
                said = [text[slice(*claim["predicate"][0][:2])] for claim in claims]
                assert said == [word for word in re.findall(r"\w+", text) if word in attributes]
                assert [claim["role"] for claim in claims] == ["condition"] * (len(said) - 1) + ["conclusion"]
                openings.add((text.split()[0], "to be" in text, "can't" in text))
    assert {("People", True, False), ("If", False, False)} <= openings
    assert ("If", False, True) not in openings  # a negation is never cut from its other half


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "has none"), (HEADER + FACT + "t\ts2\n", "line 3"), (HEADER + FACT, "too few facts or rules")],
)
def test_bad_mappings_are_refused(tmp_path, text, message):
    if text:
        (tmp_path / "train-mappings.tsv").write_text(text)
    with pytest.raises(InputError, match=message):
        next(open_data(f"natlang_recombined@{tmp_path}", "train").problems())
