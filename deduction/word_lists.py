"""Reading the word lists in `words/`. Their order and repeats decide the rows, so a released list never changes."""

import tomllib
from pathlib import Path
from typing import Any


def read_lists(name: str) -> dict[str, Any]:
    """The tables of `words/NAME.toml`, in which a string is a list of words and an array is a list of phrases."""
    with (Path(__file__).parent / "words" / f"{name}.toml").open("rb") as file:
        return _split(tomllib.load(file))


def _split(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _split(item) for key, item in value.items()}
    return value.split() if isinstance(value, str) else value
