"""Generated problems are made once, and a bad copy is never served."""

import pytest

from dataset_scripts import deep_rules
from deduction.problem import Problem, Question
from ima.audit import classifiers
from ima.data import cache, open_data

pytestmark = pytest.mark.usefixtures("offline")


@pytest.fixture
def made(monkeypatch):
    """The indices of the pairs that have been generated. A split has five."""
    indices, generate = [], deep_rules.generate_pair
    monkeypatch.setitem(deep_rules._SIZES, "depth1", (5, 5, 5))
    monkeypatch.setattr(deep_rules, "generate_pair", lambda *given: indices.append(given[-1]) or generate(*given))
    return indices


def read(split="test"):
    return list(open_data("deep_rules:depth1", split).problems())


def test_a_split_is_generated_once_and_comes_back_the_same(made):
    first = read()
    assert repr(read()) == repr(first) and len(made) == 5
    assert read("validation") != first


def test_a_stream_that_was_not_read_to_its_end_is_not_kept(made):
    next(open_data("deep_rules:depth1").problems())
    assert len(read()) == 10


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:99] + data[100:]])
def test_a_damaged_file_is_made_again(damage, made, tmp_path):
    first = read()
    [file] = (tmp_path / "cache/ima_generated").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert read() == read() == first and len(made) == 10


def test_changed_code_makes_it_again(made, monkeypatch):
    read()
    monkeypatch.setattr(cache, "code_fingerprint", lambda: "other")
    read()
    assert len(made) == 10


def test_a_cache_that_cannot_be_written_is_done_without(made, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert read() == read()


def test_the_learned_baselines_are_fitted_once_for_the_same_rows(monkeypatch):
    fits = []
    monkeypatch.setattr(classifiers, "_WORTH_KEEPING", 1)
    monkeypatch.setattr(classifiers, "_fitted_answers", lambda *_: fits.append(1) or [[len(fits)], [0]])

    def answers(label):
        problem = Problem("t", "Bob is big.", [Question("q", "Bob is big.", label)])
        return classifiers.classifier_answers([problem], [0], [])["question_only"]

    assert [answers(True), answers(True), answers(False)] == [[1], [1], [2]]
