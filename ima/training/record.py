"""`run.json`: a run's arguments, recipe, data hashes, versions and results."""

import platform
import re
from dataclasses import replace
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from deduction.errors import InputError
from ima.support.files import read_json
from ima.support.options import flag
from ima.training.options import DefiningOptions, TrainOptions

RECORD = "run.json"
FORMAT_VERSION = 1
_PACKAGES = ("ima-reasoning", "torch", "transformers", "tokenizers", "datasets", "accelerate", "numpy")


def read_record(folder: Path) -> dict[str, Any] | None:
    path = folder / RECORD
    if not path.is_file():
        return None
    try:
        record = read_json(path)
        newer = record["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error}); restore it, or start again in another folder") from None
    if newer:
        raise InputError(f"{path} has format version {record['format_version']}; upgrade the package to read it")
    return record


def resumed_options(options: TrainOptions, record: dict[str, Any], folder: Path) -> TrainOptions:
    """A resumed run has the arguments that it started with. Giving them again is fine; changing them is not."""
    for name, given in options.recorded(DefiningOptions).items():
        saved = record["arguments"].get(name)
        if given is None and re.search(r"'<\w+>'", repr(saved)):
            raise InputError(f"{folder} was started with {name}= in memory; resume it from Python, and pass that again")
        if given not in (None, saved) and name not in ("dataset", "validation"):  # their hashes are checked
            problem = f"{folder} was started with {flag(name)} {'unset' if saved is None else saved}, not {given}"
            raise InputError(f"{problem}; drop the flag to resume, or start a new run with --model {folder}")
    earlier = {**record["arguments"], **record.get("options", {})}
    return replace(options, **{name: value for name, value in earlier.items() if getattr(options, name) is None})


def versions() -> dict[str, str | None]:
    installed = {package: next((found.version for found in distributions(name=package)), None) for package in _PACKAGES}
    return {"python": platform.python_version(), **installed}
