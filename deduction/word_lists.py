"""Reading the word lists in `words/`. Their order and repeats decide the rows, so a released list never changes."""

import tomllib
from importlib.resources import files
from typing import Any


def read_lists(name: str, package: str = "deduction") -> dict[str, Any]:
    """The tables of the package's `words/NAME.toml`, where a string lists words and an array lists phrases."""
    return _split(tomllib.loads((files(package) / "words" / f"{name}.toml").read_text("utf-8")))


def _split(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _split(item) for key, item in value.items()}
    return value.split() if isinstance(value, str) else value
