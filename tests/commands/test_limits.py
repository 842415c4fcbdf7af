"""Input just past each limit, at its real size, as the commands meet it. `--durations=0` shows how soon."""

import zipfile

import pytest

from dataset_scripts.local_files import MAX_UNPACKED_BYTES
from dataset_scripts.text_files import MAX_LINE_CHARACTERS
from deduction.parsing import MAX_SENTENCE_CHARACTERS
from ima.demo.panels import MAX_CHARACTERS, MAX_QUESTIONS, answers_html
from ima.support.errors import MAX_TEXT_CHARACTERS
from ima.theory_file import MAX_THEORY_BYTES
from modeling_ima.fc_words import MAX_WORDS
from modeling_ima.theory_batch import MAX_SENTENCE_TOKENS, MAX_SENTENCES
from tests.samples import error_of

pytestmark = pytest.mark.usefixtures("hub")

_NAMES = [f"B{a}{b}{c}o" for a in "aeiou" for b in "bcdfghjklmnpqrtvwz" for c in "bcdfghjklmnpqrtvwz"]
_EVERY_RULE_FOR_EVERYONE = "".join(
    f"{name} is big. If someone is big then they are {name.lower()}y.\n" for name in _NAMES
)

THEORIES = {
    "bytes": ("a" * (MAX_THEORY_BYTES + 1), [None, "ima-fc", "ima-glove-ga"], MAX_THEORY_BYTES),
    "characters": ("Bob is big. " * (MAX_TEXT_CHARACTERS // 12 + 1), ["ima-glove-ga"], MAX_TEXT_CHARACTERS),
    "sentences": ("Bob is big.\n" * (MAX_SENTENCES + 1), ["ima-fc", "ima-glove-ga"], MAX_SENTENCES),
    "tokens": ("big " * (MAX_SENTENCE_TOKENS + 1), ["ima-glove-ga"], MAX_SENTENCE_TOKENS),
    "words": ("big " * (MAX_WORDS + 1), ["ima-fc"], MAX_WORDS),
    "sentence length": ("Bob is " + "b" * MAX_SENTENCE_CHARACTERS, [None], MAX_SENTENCE_CHARACTERS),
    "rule instances": (_EVERY_RULE_FOR_EVERYONE, [None], None),
}


@pytest.fixture
def model_flags(model, save):
    return ["ask", "--model", save(model)] if model else ["prove"]


@pytest.mark.parametrize(("case", "model"), [(case, m) for case, (_, models, _) in THEORIES.items() for m in models])
def test_a_theory_past_a_limit(case, model_flags, tmp_path, capsys):
    text, _, limit = THEORIES[case]
    (tmp_path / "theory.txt").write_text(text)
    error = error_of(capsys, *model_flags, tmp_path / "theory.txt", "Bob is big.")
    assert (f"{limit:,}" if limit else "limit") in error and len(error) < 600


def test_a_line_of_data_past_the_limit(tmp_path, capsys):
    (tmp_path / "rows.jsonl").write_bytes(b" " * (MAX_LINE_CHARACTERS + 1))
    assert f"{MAX_LINE_CHARACTERS:,}" in error_of(capsys, "audit", tmp_path / "rows.jsonl")


def test_an_archive_that_would_unpack_past_the_limit(tmp_path, capsys):
    with zipfile.ZipFile(tmp_path / "rules.zip", "w") as archive:
        archive.writestr("depth-1/test.jsonl", "{}")
        archive.filelist[0].file_size = MAX_UNPACKED_BYTES + 1
    assert f"{MAX_UNPACKED_BYTES:,}" in error_of(capsys, "audit", f"pararules:depth-1@{tmp_path / 'rules.zip'}")


def test_the_demos_limits():
    assert f"limit of {MAX_CHARACTERS:,}" in answers_html({}, "a" * (MAX_CHARACTERS + 1), "Bob is big.")
    assert f"takes {MAX_QUESTIONS} questions" in answers_html({}, "Bob is big.", "Bob is big.\n" * (MAX_QUESTIONS + 1))


@pytest.mark.parametrize("command", ["train", "evaluate"])
@pytest.mark.parametrize("text", ["big " * (MAX_SENTENCE_TOKENS + 1), "b" * 600_000, "<!-- Bob is big. -->"], ids=len)
def test_a_text_that_cannot_be_read_is_named_by_its_row(command, text, tmp_path, capsys):
    (tmp_path / "a.csv").write_text(f"context,question,label\nBob is big.,Bob is big.,1\n{text},Bob is big.,1\n")
    flags = ["--glove", "none", "--output-dir", tmp_path / "run"] if command == "train" else ["--model", "ima-glove-ga"]
    assert "a.csv, row 3: " in error_of(capsys, command, "--dataset", tmp_path / "a.csv", *flags)
