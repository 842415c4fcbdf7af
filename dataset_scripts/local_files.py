"""The files of a folder or an archive. Archives are read in place, so nothing in one is ever written to disk."""

import hashlib
import os
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import IO, Any

import deduction
from dataset_scripts.reading import file_format
from dataset_scripts.text_files import DAMAGE, DataFile
from deduction.errors import InputError

MAX_UNPACKED_BYTES = 64 * 2**30


def list_files(location: str | Path) -> dict[str, DataFile]:
    """Each file by its path from the folder's own name down, or from the top of the archive, or else the one file."""
    path = Path(location).expanduser()
    if not path.exists():
        raise InputError(f"{path} does not exist; give the folder or archive that holds the dataset's files")
    if path.is_dir():
        files = {f"{path.resolve().name}/{file.relative_to(path).as_posix()}": DataFile.at(file) for file in walk(path)}
    elif file_format(path.name):
        files = {path.resolve().as_posix(): DataFile.at(path)}
    else:
        files = {name: DataFile(f"{path}/{name}", partial(_member, path, name)) for name in _member_names(path)}
    # macOS leaves a "._" twin of every file in the archives that it makes.
    return {name: files[name] for name in sorted(files) if not Path(name).name.startswith(".")}


def _member_names(path: Path) -> Iterator[str]:
    total = 0
    try:
        with _archive(path) as (members, _):
            for name, size in members:
                if (total := total + size) > MAX_UNPACKED_BYTES:
                    raise InputError(f"{path} unpacks to over {MAX_UNPACKED_BYTES:,} bytes; check that it is the data")
                yield name
    except DAMAGE:
        raise InputError(f"{path} is not a whole zip or tar archive; copy it again, or give a folder") from None


@contextmanager
def _archive(path: Path) -> Iterator[tuple[Iterator[tuple[str, int]], Callable[[str], Any]]]:
    """Its files' names and sizes, and how to open one. fsspec would unpack a whole tar before it gave any size."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            yield ((file.filename, file.file_size) for file in archive.infolist() if not file.is_dir()), archive.open
    else:
        with tarfile.open(path) as tar:
            yield ((file.name, file.size) for file in tar if file.isfile()), tar.extractfile


@contextmanager
def _member(path: Path, name: str) -> Iterator[IO[bytes]]:
    with _archive(path) as (_, open_member), open_member(name) as member:
        yield member


def walk(path: Path) -> list[Path]:
    """The files under a folder, or the one file."""
    found = (Path(parent, name) for parent, _, names in os.walk(path, followlinks=True) for name in names)
    return sorted(file for file in (path, *found) if file.is_file())


@cache
def code_fingerprint() -> str:
    """A hash of the code and the word lists that decide a script's rows."""
    files = [*walk(Path(__file__).parent), *walk(Path(deduction.__file__).parent)]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files if file.suffix != ".pyc")).hexdigest()
