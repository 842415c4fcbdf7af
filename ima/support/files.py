"""Writing files so that a reader sees the old one or the new one, never half of either, and no input is lost."""

import errno
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import combinations, product
from pathlib import Path
from typing import Any

from deduction.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


class CannotWrite(InputError, OSError):
    pass


@contextmanager
def writing(path: str | Path) -> Iterator[None]:
    """A full disk, as one line."""
    try:
        yield
    except Exception as error:  # safetensors and tokenizers give the number only in their text
        for number in _NO_ROOM:
            if getattr(error, "errno", None) == number or f"(os error {number})" in str(error):
                raise CannotWrite(f"cannot write {path}: {os.strerror(number)}; free space or use another") from None
        raise


def real_path(path: str | Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def check_writable(path: str | Path) -> None:
    """Refuse an output file that cannot be written, before the work that would fill it."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise InputError(f"{path} is a folder; give the name of a file to write")
    if _is_stream(path):
        return
    parent = next(folder for folder in real_path(path).parents if folder.exists())
    if not parent.is_dir() or _is_read_only(parent):
        raise InputError(f"cannot write {path}: {parent} is not a writable folder; choose another path")
    if path.exists() and _is_read_only(path):
        raise InputError(f"cannot write {path}: it is read-only; choose another path")
    with writing(path), tempfile.TemporaryFile(dir=parent, buffering=0) as probe:
        probe.write(b"\0")


def _is_read_only(path: Path) -> bool:
    """By its mode too, which root could ignore."""
    return not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222)


def _is_stream(path: Path) -> bool:
    """/dev/stdout or a pipe, which renaming would destroy."""
    return path.exists() and not path.is_file()


def check_outputs(outputs: Iterable[str | Path | None], inputs: Iterable[Path]) -> None:
    """Each output can be written, and is neither an input nor another output, by whatever name or link."""
    paths = [Path(output).expanduser() for output in outputs if output]
    for path in paths:
        check_writable(path)
    paths = [path for path in paths if not _is_stream(path)]
    for output, read in product(paths, inputs):
        if _is_same(output, read):
            raise InputError(f"writing {output} would replace {read}, which is an input; choose another path")
    for first, second in combinations(paths, 2):
        if _is_same(first, second):
            raise InputError(f"{first} and {second} are the same file; give each output its own")


def _is_same(first: Path, second: Path) -> bool:
    return real_path(first) == real_path(second) or (first.exists() and second.exists() and first.samefile(second))


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A temporary file name beside `path`, renamed to it when the block succeeds."""
    check_writable(path)
    with writing(path):
        if _is_stream(Path(path)):
            yield Path(path)
            return
        target = real_path(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f".{os.getpid()}.{target.name}")
        try:
            yield temporary
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_json(path: str | Path, value: Any) -> None:
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")
