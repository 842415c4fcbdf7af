"""Writing files so that a reader sees the old one or the new one, never half of either."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from deduction.errors import InputError


def check_writable(path: str | Path) -> None:
    """Refuse an output file that cannot be written, before the work that would fill it."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder; give the name of a file to write")
    parent = next(folder for folder in path.absolute().parents if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise InputError(f"cannot write {path}: {parent} is not a writable folder; choose another path")


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A temporary file name beside `path`, renamed to it when the block succeeds."""
    check_writable(path)
    path = Path(path)
    if path.exists() and not path.is_file():  # /dev/stdout or a pipe: renaming would destroy it
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_json(path: str | Path, value: Any) -> None:
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")
