"""The command behind a result, as a card or a report shows it."""

import re
import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from dataset_scripts import SCRIPTS
from ima.families.registry import FAMILIES, HUB_NAMES
from ima.support.hub_ids import is_hub_id
from ima.support.options import flag
from ima.support.values import as_text, listed


def command_line(program: str, arguments: Mapping[str, Any], shown: Callable[[str], str] = str) -> str:
    """The options as flags. Each value's text goes through `shown`."""

    def word(value: Any) -> str:
        if isinstance(value, Mapping):  # a model of `ima compare`, with its options
            return ",".join([word(value["model"]), *(word(item) for item in value.items() if item[0] != "model")])
        return "=".join(shown(as_text(part)) for part in listed(value))  # a setting has two parts

    words = program.split()
    for name, value in arguments.items():
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
        elif value is not None and (parts := listed(value)):
            are_numbers = all(isinstance(part, int) for part in parts)
            words += [flag(name), *([as_text(parts)] if are_numbers else map(word, parts))]
    return shlex.join(words)


def without_local_path(spec: str) -> str:
    """A local file or folder under its name alone."""
    name, at, path = spec.partition("@")
    if at and re.fullmatch(r"[\w:-]+", name):
        return f"{name}@{Path(path).name or '.'}"
    repository = "/".join(spec.partition(":")[0].split("/")[:2])  # a config or a file may follow it
    name = Path(spec).name or "."
    if name == spec or is_hub_id(repository):
        return spec
    return f"./{name}" if name in (*FAMILIES, *HUB_NAMES, *SCRIPTS, "none") else name  # bare, those name no folder
