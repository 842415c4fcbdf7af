"""The one place that resolves DATA: one of our NAME[:CONFIG][@PATH], then a file or folder, then a Hub dataset id."""

import difflib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from dataset_scripts import SCRIPTS, builder_class
from dataset_scripts.formats import file_format, read_records
from dataset_scripts.local_files import walk
from dataset_scripts.reading import read_problems
from dataset_scripts.text_files import DataFile
from deduction.errors import InputError
from deduction.logic import Logic
from deduction.problem import Problem
from ima.data.folders import SPLIT_WORDS, folder_files, read_folder, split_in_name
from ima.support.hub_ids import is_hub_id

Reader = Callable[[], Iterator[Problem]]


@dataclass(frozen=True)
class Data:
    """One split of a dataset."""

    name: str
    source: str
    split: str | None
    licence: str | None
    _read: Reader = field(repr=False, compare=False)
    logic: Logic | None = None  # if its script or its card says

    def problems(self) -> Iterator[Problem]:
        """A fresh stream, with the questions of a context together."""
        return self._read()


class ScriptSpec(NamedTuple):
    name: str
    config: str | None
    path: str | None


class _Dataset(NamedTuple):
    name: str
    source: str
    licence: str | None
    readers: Mapping[str | None, Reader]  # a single file has the one key None
    logic: Logic | None = None


def open_data(spec: Any, split: str | None = None) -> Data:
    """A split of `spec`: by default test, or the only one. A single file is the same rows for any split."""
    name, source, licence, readers, logic = _resolve(spec)
    if None in readers:
        split = None
    elif split is None:
        split = next(iter(readers)) if len(readers) == 1 else "test"
        split = "validation" if logic not in (None, "closed") and split not in readers else split  # FOLIO
    else:
        split = SPLIT_WORDS.get(split, split)
    if split not in readers:
        raise InputError(f"{name} has no {split} split; choose one of {', '.join(map(str, readers))}")
    return Data(name, source, split, licence, readers[split], logic)


def data_splits(spec: Any) -> tuple[str, ...]:
    """The splits of `spec`. A single file has none."""
    return tuple(split for split in _resolve(spec).readers if split)


def data_files(*specs: Any) -> list[Path]:
    """The local files of every split of `specs`, which no output may replace."""
    return [file for spec in specs for file in _local_files(spec)]


def _local_files(spec: Any) -> list[Path]:
    if isinstance(spec, Mapping):  # a DatasetDict
        return data_files(*spec.values())
    if not isinstance(spec, str | os.PathLike):
        return [Path(file["filename"]) for file in getattr(spec, "cache_files", ())]
    spec = os.fspath(spec)
    if script := script_spec(spec):
        if not script.path or not (path := Path(script.path).expanduser()).exists():
            return []
        return [file for file in walk(path) if split_in_name(file.name)] if path.is_dir() else [path]
    if not (found := _on_disk(spec)):
        return []
    path, config = found
    if not path.is_dir():
        return [path]
    return [*path.glob("README.md"), *folder_files(path, config)]


def _on_disk(spec: str) -> tuple[Path, str | None] | None:
    """The file, or the folder and its config."""
    if os.path.exists(path := os.path.expanduser(spec)):
        return Path(path), None
    location, _, config = path.rpartition(":")
    return (Path(location), config) if os.path.isdir(location) else None


def script_spec(spec: str) -> ScriptSpec | None:
    """The parts of NAME[:CONFIG][@PATH], if NAME is one of our scripts."""
    head, at, path = spec.partition("@")
    name, _, config = head.partition(":")
    if name not in SCRIPTS:
        return None
    if at and not builder_class(name).READS_FILES:
        raise InputError(f"{spec}: {name} is generated and reads no files; drop the @, or give the path alone")
    if at and not path:
        raise InputError(f"{spec}: nothing follows the @; add the folder or archive of the official files")
    return ScriptSpec(name, config or None, path or None)


def _resolve(spec: Any) -> _Dataset:
    if not isinstance(spec, str | os.PathLike):
        return _in_memory(spec)
    if not (spec := os.fspath(spec)).strip():
        raise InputError(f"the dataset's name is empty; give a file, a folder, a Hub id or one of {', '.join(SCRIPTS)}")
    if script := script_spec(spec):
        return _script(script)
    if found := _on_disk(spec):
        return _folder(*found) if found[0].is_dir() else _file(found[0])
    location, config = spec.rsplit(":", 1) if ":" in spec else (spec, None)
    if is_hub_id(location):
        return _hub(location, config)
    if file_format(spec) or "/" in spec.partition("@")[0] or os.sep in spec.partition("@")[0]:
        raise InputError(f"{spec}: no such file or folder; check the path")
    close = difflib.get_close_matches(re.split("[:@]", spec)[0], SCRIPTS, n=1)
    remedy = f"did you mean {close[0]}? Otherwise give" if close else "give"
    raise InputError(f"unknown dataset {spec!r}; {remedy} a file, a folder, a Hub id or one of {', '.join(SCRIPTS)}")


def _script(spec: ScriptSpec) -> _Dataset:
    builder = builder_class(spec.name)
    config = builder.named_config(spec.config).name
    readers: dict[str | None, Reader] = {
        split: partial(builder.problems, config, split, spec.path) for split in builder.splits(config, spec.path)
    }
    return _Dataset(
        f"{spec.name}:{config}", builder.SOURCE, builder.LICENCE, readers, builder.named_config(config).logic
    )


def _file(path: Path) -> _Dataset:
    file = DataFile.at(path)
    read_records(file)  # refuses an unknown format now, not in the middle of a run
    name = path.name
    if re.fullmatch(r"(meta-)?[a-z]+", name.partition(".")[0]) and split_in_name(name):
        name = f"{path.absolute().parent.name}/{name}".lstrip("/")  # "test.jsonl" alone says too little
    return _Dataset(name, path.name, None, {None: partial(read_problems, file)})


def _folder(path: Path, config: str | None) -> _Dataset:
    folder = read_folder(path, config)
    if None in folder.files:
        return _file(folder.files[None][0])
    name = path.resolve().name + (f":{folder.config}" if folder.config else "")
    readers = {split: partial(_read_files, files) for split, files in folder.files.items()}
    return _Dataset(name, folder.source or path.resolve().name, folder.licence, readers, folder.logic)


def _read_files(paths: list[Path]) -> Iterator[Problem]:
    for path in paths:
        yield from read_problems(DataFile.at(path))


def _hub(repo_id: str, config: str | None) -> _Dataset:
    from ima.data.hub import load_from_hub

    splits, source, licence = load_from_hub(repo_id, config)
    return _arrow(f"{repo_id}:{config}" if config else repo_id, source or repo_id, licence, splits)


def _in_memory(rows: Any) -> _Dataset:
    from datasets import Dataset, DatasetDict

    if not isinstance(rows, Dataset | DatasetDict) or not len(rows):
        kind = "empty" if isinstance(rows, Dataset | DatasetDict) else f"a {type(rows).__name__}"
        raise InputError(f"the data is {kind}; give a name, a path, a Hub id, or a Dataset or DatasetDict with rows")
    splits = rows if isinstance(rows, DatasetDict) else {None: rows}
    stated = {source for part in splits.values() if "source" in part.features for source in part.unique("source")}
    source = stated.pop() if stated in ({"official"}, {"generated"}) else "in memory"
    return _arrow(f"<{type(rows).__name__}>", source, None, splits)


def _arrow(name: str, source: str, licence: str | None, splits: Mapping[Any, Any]) -> _Dataset:
    from ima.data.hub import hub_problems

    readers: dict[str | None, Reader] = {
        SPLIT_WORDS.get(split, split): partial(hub_problems, f"{name} ({split})" if split else name, rows)
        for split, rows in splits.items()
    }
    return _Dataset(name, source, licence, readers)
