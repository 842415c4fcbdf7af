import json

import pytest

from tests.samples import ima


@pytest.fixture
def reproduce(tmp_path):
    """Runs a table at the tiny scale, always into the same folder, and returns its JSON and its Markdown."""

    def run(table, *arguments, scale="tiny", folder=tmp_path / "out"):
        ima("reproduce", table, "--scale", scale, "--output-dir", folder, *arguments)
        report = folder / f"{table}-{scale}.json"
        return json.loads(report.read_text()), report.with_suffix(".md").read_text(encoding="utf-8")

    return run
