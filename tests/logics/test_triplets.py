import json

import pytest

from deduction.generation.triplets import generate_triplet
from deduction.layout import read_document
from deduction.sentences import split_sentences
from deduction.word_lists import read_lists
from ima.audit import audit_dataset
from ima.cli import main
from rulebook.three_way import ThreeWayBook


@pytest.mark.parametrize("logic", ["open", "classical"])
def test_triplets_differ_in_one_fact_and_their_english_says_what_their_labels_do(logic):
    for index in range(10):
        problems = generate_triplet(logic, 1 + index, 0, "validation", index)
        questions = [problem.questions[0] for problem in problems]
        assert len({one.text for one in questions}) == 1 and sorted(one.label for one in questions) == [0, 1, 2]
        assert (
            sum(len(set(own)) > 1 for own in zip(*(split_sentences(one.context) for one in problems), strict=True)) == 1
        )
        found = ThreeWayBook(read_document(problems[index % 3].context), logic).answer(questions[0].text)
        assert found.status == ["denied", "proved", "unknown"][questions[index % 3].label]


def test_the_test_split_shares_no_word_list_entry_and_no_template_but_the_plain_fact():
    def entries(value):
        return {one for part in value.values() for one in entries(part)} if isinstance(value, dict) else set(value)

    editions = read_lists("triplets")
    assert entries(editions["usual"]) & entries(editions["held_out"]) == {"{name} {a}"}


@pytest.mark.parametrize("logic", ["open", "classical"])
def test_generated_rows_select_their_logic_and_defeat_every_shortcut(logic, tmp_path):
    file = str(tmp_path / "rows.jsonl")
    main(["generate", "--logic", logic, "--depth", "2", "--questions", "90", "--output", file])
    report = audit_dataset(file)
    assert report["logic"] == logic and report["prover"]["agree"] == 90
    assert max(score for score in report["baselines"].values() if score is not None) < 0.36


def test_made_up_words_and_bad_counts(capsys, error_line):
    main(["generate", "--logic", "classical", "--depth", "50", "--questions", "3", "--made-up-words"])
    assert sorted(json.loads(line)["label"] for line in capsys.readouterr().out.splitlines()) == [0, 1, 2]
    assert "ask for 12" in error_line("generate", "--logic", "open", "--depth", 1, "--questions", 10)
    assert "from 1 to 50" in error_line("generate", "--logic", "open", "--depth", 0)
