"""A run's folder, and `run.json` in it: the run's arguments, data hashes and versions."""

import json
import platform
import shutil
from argparse import Namespace
from importlib.metadata import PackageNotFoundError, version
from itertools import count
from pathlib import Path
from typing import Any

from deduction.errors import InputError
from ima.files import check_writable
from ima.training_state import STATE_FOLDER

RECORD = "run.json"
FORMAT_VERSION = 1
_PACKAGES = ("ima-reasoning", "torch", "transformers", "tokenizers", "datasets", "accelerate", "numpy")


def choose_folder(args: Namespace) -> Path:
    """Where this run writes. With no `--output-dir`, a new folder under runs/, or the latest one to resume."""
    if args.output_dir is None:
        name = Path(args.model).name if args.model else "ima-glove-ga"
        numbered = (Path("runs", name if n == 1 else f"{name}-{n}") for n in count(1))
        previous = None
        for folder in numbered:
            if not folder.exists():
                return previous if previous and (args.resume or args.overwrite) else folder
            previous = folder
    folder = Path(args.output_dir).expanduser()
    check_writable(folder / RECORD)
    is_run = (folder / RECORD).is_file()
    if folder.exists() and any(folder.iterdir()) and not (args.overwrite or (args.resume and is_run)):
        remedy = "add --resume to go on with it, or --overwrite to replace it" if is_run else "or add --overwrite"
        raise InputError(f"{folder} is not empty; choose another --output-dir, {remedy}")
    return folder


def claim(folder: Path, args: Namespace) -> Path:
    """Take the folder just before the first write: another run may have chosen it while this one read its data."""
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            (folder / RECORD).touch(exist_ok=args.overwrite or args.resume)
            return folder
        except FileExistsError:
            folder = choose_folder(args)


def read_record(folder: Path) -> dict[str, Any] | None:
    path = folder / RECORD
    if not path.is_file():
        return None
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
        newer = record["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error}); restore it, or start again with --overwrite") from None
    if newer:
        raise InputError(f"{path} has format version {record['format_version']}; upgrade the package to read it")
    return record


def adopt_arguments(args: Namespace, record: dict[str, Any], folder: Path) -> None:
    """A resumed run has the arguments that it started with. Giving them again is fine; changing them is not."""
    for name, saved in record["arguments"].items():
        given = getattr(args, name, None)
        if given is None:
            setattr(args, name, saved)
        elif given != saved and name not in ("dataset", "validation"):  # files may move; their hashes are checked
            raise InputError(
                f"{folder} was started with --{name.replace('_', '-')} {'unset' if saved is None else saved}, "
                f"not {given}; drop the flag to resume, or start a new run with --model {folder}"
            )


def adopt_running_options(args: Namespace, record: dict[str, Any]) -> None:
    """Precision, accumulation and the like stay as they were, unless they are given again."""
    for name, saved in record.get("options", {}).items():
        if getattr(args, name, None) is None:
            setattr(args, name, saved)


def forget_earlier_run(folder: Path) -> None:
    """Remove what would be mistaken for this run's. Its checkpoint stays until this run has one to replace it."""
    shutil.rmtree(folder / STATE_FOLDER, ignore_errors=True)
    shutil.rmtree(folder / "tensorboard", ignore_errors=True)


def versions() -> dict[str, str | None]:
    def installed(package: str) -> str | None:
        try:
            return version(package)
        except PackageNotFoundError:
            return None

    return {"python": platform.python_version(), **{package: installed(package) for package in _PACKAGES}}
