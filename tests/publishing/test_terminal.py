import pytest

from tests.samples import error_of, ima

MARKUP = "[bold red]very[/] :smile: \x1b[2J<b>big</b>"
AS_TEXT = r"[bold red]very[/] :smile: \x1b[2J<b>big</b>"


@pytest.fixture
def theory(tmp_path, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")  # as in a terminal, where markup would take effect
    (tmp_path / "theory.txt").write_text(f"Bob is {MARKUP}.")
    return tmp_path / "theory.txt"


@pytest.mark.parametrize(("model", "flags"), [("ima-glove-ga", []), ("ima-fc", ["--readings"])])
def test_an_answer_shows_markup_as_text(model, flags, theory, save, capsys):
    ima("ask", theory, f"Bob is {MARKUP}.", "--model", save(model), *flags)
    out, err = capsys.readouterr()
    assert out.count(AS_TEXT) >= 2 and "\x1b[2J" not in out + err


def test_an_error_shows_markup_as_text(theory, capsys):
    assert AS_TEXT in error_of(capsys, "prove", theory, "Bob is big.")
