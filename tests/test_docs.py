"""The README's examples run as written, and the manual's links lead somewhere."""

import re
import shlex
import subprocess

import pytest

from tests.samples import ROOT, ima, python, write_rows

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
ENTRY_POINTS = {"accelerate launch train.py": "ima train", "python evaluate_depths.py": "ima evaluate"}


@pytest.mark.slow
def test_the_readmes_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for folder in ("pararule_plus", "model_cards"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    rows = write_rows(tmp_path / "rows.jsonl", 50)
    shortened = {"train": ["--max-steps", 1, "--glove", "none", "--dataset", rows, "--validation", rows]}

    for line in (line for kind, block in BLOCKS if kind == "sh" for line in block.splitlines()):
        for script, command in ENTRY_POINTS.items():
            line = line.replace(script, command)
        program, command, *arguments = shlex.split(line, comments=True)
        if program == "ima":
            ima(command, *arguments, *shortened.get(command, []))
        elif program != "make":  # which runs these tests
            subprocess.run(line, shell=True, check=True)
    assert capsys.readouterr().out.count("Bob is successful.  true") == 2

    code = "\n".join(block for kind, block in BLOCKS if kind == "python")
    output = python("-c", code, cwd=tmp_path, PYTHONPATH=str(ROOT), HF_HUB_OFFLINE="1").stdout
    (promised,) = (block for kind, block in BLOCKS if kind == "text")
    assert promised in output and output.startswith("tensor([1, 0])")
    assert re.search(r"tensor\(\[([01], ){7}[01]\]\)", output)


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
