"""The files of a folder or an archive. Archives are read in place, so nothing in one is ever written to disk."""

import hashlib
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import deduction
from dataset_scripts.formats import file_format
from dataset_scripts.text_files import DataFile
from deduction.errors import InputError

MAX_UNPACKED_BYTES = 64 * 2**30


def is_archive(path: Path) -> bool:
    try:
        return zipfile.is_zipfile(path) or tarfile.is_tarfile(path)
    except (EOFError, zlib.error):
        return False


def list_files(location: str | Path) -> dict[str, DataFile]:
    """Each file by its path from the folder's own name down, or from the top of the archive, or else the one file."""
    path = Path(location).expanduser()
    if not path.exists():
        raise InputError(f"{path} does not exist; give the folder or archive that holds the dataset's files")
    if path.is_dir():
        top = path.resolve().name
        files = {f"{top}/{file.relative_to(path).as_posix()}": DataFile.at(file) for file in walk(path)}
    elif file_format(path.name):
        files = {path.resolve().as_posix(): DataFile.at(path)}
    elif is_archive(path):
        files = {name: DataFile(f"{path}/{name}", partial(_member, path, name)) for name in archive_members(path)}
    else:
        raise InputError(f"{path} is neither a folder nor a whole zip or tar archive; give one, or unpack it yourself")
    # macOS leaves a "._" twin of every file in the archives that it makes.
    return {name: files[name] for name in sorted(files) if not PurePosixPath(name).name.startswith(".")}


def archive_members(path: Path) -> list[str]:
    names, total = [], 0
    try:
        with _archive(path) as (members, _):
            for name, size in members:
                names.append(name)
                if (total := total + size) > MAX_UNPACKED_BYTES:
                    raise InputError(
                        f"{path} unpacks to over {MAX_UNPACKED_BYTES:,} bytes; check that it is the dataset"
                    )
    except (EOFError, zlib.error, zipfile.BadZipFile, tarfile.TarError) as error:
        raise InputError(f"{path}: damaged ({error}); copy or download it again") from None
    return names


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


def walk(folder: Path) -> list[Path]:
    found = (Path(parent, name) for parent, _, names in os.walk(folder, followlinks=True) for name in names)
    return sorted(file for file in found if file.is_file())


def files_fingerprint(location: str | Path) -> str:
    path = Path(location).expanduser()
    files = walk(path) if path.is_dir() else [path] * path.exists()
    return repr([(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files])


@cache
def code_fingerprint() -> str:
    """A hash of the code and the word lists that decide a script's rows."""
    packages = (Path(__file__).parent, Path(deduction.__file__).parent)
    files = [file for package in packages for file in sorted(package.rglob("*")) if file.suffix in (".py", ".toml")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
