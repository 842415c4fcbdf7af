"""Writing the reports of `compare` and `reproduce`. An earlier one is replaced, unless the user has edited it."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from filelock import FileLock

from ima.support.files import replacing
from ima.support.output_folder import REPORTS, move_in, own_files, refuse_to_replace, staging

Content = str | Callable[[Path], object]  # a text, or what writes the file


def _ours(folder: Path, names: Collection[str]) -> set[str]:
    return {own for name in names for own in own_files(folder, name, REPORTS)}


def claim_reports(folder: Path, names: Collection[str]) -> list[Path]:
    """Their paths. A file there that the user has made or edited is refused, before any work."""
    refuse_to_replace(folder, names, _ours(folder, names))
    return [folder / name for name in names]


def write_report(path: str | Path, content: Content) -> None:
    if not isinstance(content, str):
        content(Path(path))
        return
    with replacing(path) as temporary:
        temporary.write_text(content, encoding="utf-8", newline="")


def write_reports(folder: Path, contents: Mapping[str, Content | None]) -> None:
    """By name. An earlier file whose content is now None is removed."""
    with FileLock(folder / ".lock"), staging(folder) as new:  # other tables may share the folder
        for name, content in contents.items():
            if content is not None:
                write_report(new / name, content)
        ours = _ours(folder, contents)
        move_in(new, folder, ours, stale=ours, listing=REPORTS)
