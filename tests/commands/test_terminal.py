import io

import pytest

from tests.samples import error_of, ima

pytestmark = pytest.mark.usefixtures("hub")

MARKUP = "[bold red]very[/] :smile: \x1b[2J<b>big</b>"
AS_TEXT = r"[bold red]very[/] :smile: \x1b[2J<b>big</b>"


@pytest.fixture
def theory(tmp_path, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")  # as in a terminal, where markup would take effect
    (tmp_path / "theory.txt").write_text(f"Bob is {MARKUP}.")
    return tmp_path / "theory.txt"


@pytest.mark.parametrize(("model", "flags"), [("ima-glove-ga", []), ("ima-fc", ["--readings"])])
def test_an_answer_shows_markup_as_text(model, flags, theory, save, capsys):
    ima("ask", theory, f"Bob is {MARKUP}.", "--model", save(model), "--no-strict", *flags)
    out, err = capsys.readouterr()
    # A reading shows its sentence as laid out, with no control codes or HTML.
    assert AS_TEXT in out and out.count("[bold red]very[/] :smile:") >= 2 and "\x1b[2J" not in out + err


def test_an_error_shows_markup_as_text(theory, capsys):
    assert AS_TEXT in error_of(capsys, "prove", theory, "Bob is big.")


def test_a_pipe_with_few_characters_gets_escapes_and_no_crash(tmp_path, monkeypatch):
    (tmp_path / "rules.txt").write_text("Łukasz is big.", encoding="utf-8")
    monkeypatch.setattr("sys.stdout", pipe := io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    ima("prove", tmp_path / "rules.txt", "Łukasz is big.")
    assert pipe.buffer.getvalue().startswith(b"\\u0141ukasz is big.  true")
