"""A folder that a command fills: one writer at a time, and only our own files are ever replaced.

A file is ours while its SHA-256 is in the folder's manifest, so one that the user adds or edits is theirs.
"""

import hashlib
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from deduction.errors import InputError
from ima.support.files import check_writable, read_json, write_json, writing

MANIFEST = ".ima-files"
REPORTS = ".ima-reports"  # a manifest apart, since a run or an export that shares the folder clears all in its own
FORMAT_VERSION = 1
_LOCK, _STAGING = ".ima-lock", ".ima-staging"


class FolderInUse(InputError):
    pass


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system frees the lock however the process ends. Folders made for it go again if they stay empty."""
    check_writable(folder / MANIFEST)
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise FolderInUse(f"another command is writing to {folder}; wait for it, or choose another folder") from None
    with lock:
        try:
            yield
        finally:
            with suppress(OSError):
                (folder / _LOCK).unlink()
                for path in made:
                    path.rmdir()


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """An empty folder inside the locked `folder`, for files that are not ready yet."""
    new = folder / _STAGING
    shutil.rmtree(new, ignore_errors=True)  # left by a kill
    try:
        with writing(folder):
            new.mkdir(parents=True)
            yield new
    finally:
        shutil.rmtree(new, ignore_errors=True)


def files_in(folder: Path, pattern: str = "**/*") -> set[str]:
    """Relative names. Hidden files are left out: they are our bookkeeping, or the system's."""
    names = (path.relative_to(folder) for path in folder.glob(pattern) if path.is_symlink() or not path.is_dir())
    return {name.as_posix() for name in names if not any(part.startswith(".") for part in name.parts)}


def manifest(folder: Path, listing: str = MANIFEST) -> dict[str, list[str]]:
    """The hashes under which we wrote each name."""
    try:
        return dict(read_json(folder / listing)["files"])
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def own_files(folder: Path, pattern: str = "**/*", listing: str = MANIFEST) -> set[str]:
    listed = manifest(folder, listing)
    return {name for name in files_in(folder, pattern) if name in listed and _digest(folder / name) in listed[name]}


def mark_as_ours(folder: Path, names: Iterable[str], source: Path | None = None, listing: str = MANIFEST) -> None:
    """With `source`, the files are still there. The hash before stays too, in case a kill keeps them from moving."""
    files = {name: hashes for name, hashes in manifest(folder, listing).items() if (folder / name).exists()}
    for name in names:
        files[name] = [*files.get(name, [])[-1:], _digest((source or folder) / name)]
    write_json(folder / listing, {"format_version": FORMAT_VERSION, "files": dict(sorted(files.items()))})


def _digest(path: Path) -> str:
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def refuse_to_replace(folder: Path, names: Iterable[str], ours: Collection[str]) -> None:
    for name in sorted(set(names).difference(ours)):
        path = folder / name
        above = [parent for parent in path.parents[: name.count("/")] if parent.is_symlink() or parent.is_file()]
        if above or path.is_symlink() or path.exists():
            problem = f"{above[0] if above else path} is in the way, and is not as this command wrote it"
            raise InputError(f"{problem}; move it elsewhere, or choose another folder")


def move_in(
    new: Path, folder: Path, ours: Collection[str], stale: Iterable[str] = (), last: str = "", listing: str = MANIFEST
) -> None:
    """Move the files of `new` into `folder`, and remove the `stale`. `last` is the file that makes the rest usable."""
    names = files_in(new)
    refuse_to_replace(folder, names, ours)
    mark_as_ours(folder, names, new, listing)
    for name in sorted(names, key=lambda name: name == last):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (new / name).replace(folder / name)
    remove(folder, set(stale) - names)


def remove(folder: Path, names: Iterable[str]) -> None:
    """The files, and the folders that this leaves empty."""
    for name in names:
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in (folder / name).parents[: name.count("/")]:
                parent.rmdir()
