"""The files of a folder or an archive. Archives are read in place, so nothing in one is ever written to disk."""

import hashlib
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

import deduction
from dataset_scripts.formats import DataFile
from deduction.errors import InputError

MAX_UNPACKED_BYTES = 64 * 2**30


def is_archive(path: Path) -> bool:
    try:
        return zipfile.is_zipfile(path) or tarfile.is_tarfile(path)
    except (EOFError, zlib.error):
        return False


def list_files(location: str | Path) -> dict[str, DataFile]:
    """Every file, by its path from the folder's own name down, or from the top of the archive."""
    path = Path(location).expanduser()
    if not path.exists():
        raise InputError(f"{path} does not exist; give the folder or archive that holds the dataset's files")
    if path.is_dir():
        top = path.resolve().name
        files = {f"{top}/{file.relative_to(path).as_posix()}": DataFile.at(file) for file in _walk(path)}
    elif is_archive(path):
        opener = _zip_member if zipfile.is_zipfile(path) else _tar_member
        files = {name: DataFile(f"{path}/{name}", partial(opener, path, name)) for name in archive_members(path)}
    else:
        raise InputError(f"{path} is neither a folder nor a whole zip or tar archive; give one, or unpack it yourself")
    # macOS leaves a "._" twin of every file in the archives that it makes.
    return {name: files[name] for name in sorted(files) if not PurePosixPath(name).name.startswith(".")}


def archive_members(path: Path) -> list[str]:
    sizes: dict[str, int] = {}
    total = 0
    try:
        for name, size in _member_sizes(path):
            sizes[name] = size
            if (total := total + size) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to over {MAX_UNPACKED_BYTES:,} bytes; check that it is the dataset")
    except (EOFError, zlib.error, zipfile.BadZipFile, tarfile.TarError) as error:
        raise InputError(f"{path}: damaged ({error}); copy or download it again") from None
    return list(sizes)


def _member_sizes(path: Path) -> Iterator[tuple[str, int]]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            yield from ((member.filename, member.file_size) for member in archive.infolist() if not member.is_dir())
    else:
        with tarfile.open(path) as tar:
            yield from ((member.name, member.size) for member in tar if member.isfile())


@contextmanager
def _zip_member(path: Path, name: str) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(path) as archive, archive.open(name) as member:
        yield member


@contextmanager
def _tar_member(path: Path, name: str) -> Iterator[IO[bytes]]:
    with tarfile.open(path) as archive:
        yield cast(IO[bytes], archive.extractfile(name))


def _walk(folder: Path) -> list[Path]:
    found = (Path(parent, name) for parent, _, names in os.walk(folder, followlinks=True) for name in names)
    return sorted(file for file in found if file.is_file())


def files_fingerprint(location: str | Path) -> str:
    path = Path(location).expanduser()
    files = _walk(path) if path.is_dir() else [path] * path.exists()
    return repr([(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files])


@cache
def code_fingerprint() -> str:
    """A hash of the code that decides a script's rows."""
    packages = (Path(__file__).parent, Path(deduction.__file__).parent)
    sources = (file.read_bytes() for package in packages for file in sorted(package.rglob("*.py")))
    return hashlib.sha256(b"".join(sources)).hexdigest()
