"""Generated problems are made once, and a bad copy is never served."""

import pytest

from dataset_scripts import deep_rules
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
    [file] = (tmp_path / "cache/generated_problems").iterdir()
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
