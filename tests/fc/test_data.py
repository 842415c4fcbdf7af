"""The generator and the NatLang script."""

import json

import pytest

from deduction.errors import InputError
from deduction.prover import prove
from deduction.rich_english import generate_problem, word_lists
from deduction.rich_english.lexicon import is_held_out
from deduction.sentences import split_sentences
from ima.data import open_data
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
    words = [f" {word} " for word in word_lists.ROLES + word_lists.CREATURES if is_held_out(word) and word != "person"]
    for phrase in ("assuming that", "in the event that", "every time", "those who", "not only", "each and every"):
        assert phrase in held_out
        assert phrase not in training
    assert sum(word in held_out for word in words) > len(words) / 2
    assert [word for word in words if word in training] == []


def test_the_everyday_rule_sets_are_balanced():
    sets = list(open_data(str(ROOT / "benchmarks" / "everyday_rules.jsonl")).problems())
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


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "has none"), (HEADER + FACT + "t\ts2\n", "line 3"), (HEADER + FACT, "too few facts or rules")],
)
def test_bad_mappings_are_refused(tmp_path, text, message):
    if text:
        (tmp_path / "train-mappings.tsv").write_text(text)
    with pytest.raises(InputError, match=message):
        next(open_data(f"natlang_recombined@{tmp_path}", "train").problems())
