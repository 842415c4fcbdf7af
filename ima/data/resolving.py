"""The one place that resolves DATA: one of our NAME[:CONFIG][@PATH], then a file or folder, then a Hub dataset id."""

import difflib
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from dataset_scripts import SCRIPTS, builder_class, reading
from dataset_scripts.local_files import walk
from dataset_scripts.text_files import DataFile
from deduction.errors import InputError
from deduction.logic import Logic
from deduction.problem import Problem
from ima.data import folders
from ima.data.cache import kept_problems
from ima.support.hub_ids import is_hub_id

_CHOICES = f"a file, a folder, a Hub id or one of {', '.join(SCRIPTS)}"


@dataclass(frozen=True)
class Data:
    """One split of a dataset. Each call of `problems` gives a fresh stream, with a context's questions together."""

    name: str
    source: str
    split: str | None  # None for a single file
    licence: str | None
    problems: Callable[[], Iterator[Problem]] = field(repr=False, compare=False)
    logic: Logic | None = None  # if its script or its card says


class ScriptSpec(NamedTuple):
    name: str
    config: str | None
    path: str | None


def open_data(spec: Any, split: str | None = None) -> Data:
    """A split of `spec`: by default test, or the only one. A single file is the same rows for any split."""
    first, *others = found = _resolve(spec)
    if first.split is None or (split is None and not others):
        return first
    splits = {str(data.split): data for data in found}
    split = split or ("test" if "test" in splits or first.logic in (None, "closed") else "validation")  # as in FOLIO
    if (split := folders.SPLIT_WORDS.get(split, split)) not in splits:
        raise InputError(f"{first.name} has no {split} split; choose one of {', '.join(splits)}")
    return splits[split]


def data_splits(spec: Any) -> tuple[str, ...]:
    """The splits of `spec`. A single file has none."""
    return tuple(data.split for data in _resolve(spec) if data.split)


def data_files(*specs: Any) -> list[Path]:
    """The local files of every split of `specs`, which no output may replace."""
    return [file for spec in specs for file in _local_files(spec)]


def _local_files(spec: Any) -> list[Path]:
    if isinstance(spec, Mapping):  # a DatasetDict
        return data_files(*spec.values())
    if not isinstance(spec, str | os.PathLike):
        return [Path(file["filename"]) for file in getattr(spec, "cache_files", ())]
    if script := script_spec(os.fspath(spec)):
        files = walk(Path(script.path).expanduser()) if script.path else []
        return [file for file in files if len(files) == 1 or folders.split_in_name(file.name)]
    location, _, _ = _parts(os.fspath(spec))
    if not os.path.exists(location):
        return []
    return folders.folder_files(Path(location)) if os.path.isdir(location) else [Path(location)]


def _parts(spec: str) -> tuple[str, str | None, list[str]]:
    """Of LOCATION[:CONFIG][#CLASS,CLASS], where the classes are the names of the labels 0, 1 and 2."""
    spec, classes = os.path.expanduser(spec), list[str]()
    if not os.path.exists(spec) and (numbered := re.fullmatch(r"(.+)#([\w -]+(?:,[\w -]+)+)", spec)):
        spec, classes = numbered[1], numbered[2].split(",")
    location, _, config = spec.rpartition(":")
    has_config = not os.path.exists(spec) and (os.path.isdir(location) or is_hub_id(location))
    return (location, config, classes) if has_config else (spec, None, classes)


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


def _resolve(spec: Any) -> list[Data]:
    if not isinstance(spec, str | os.PathLike):
        return _in_memory(spec)
    if not (spec := os.fspath(spec)).strip():
        raise InputError(f"the dataset's name is empty; give {_CHOICES}")
    if script := script_spec(spec):
        return list(_script(script))
    location, config, classes = _parts(spec)
    if os.path.exists(location):
        return _on_disk(Path(location), config, classes)
    if is_hub_id(location):
        return _on_hub(location, config, classes)
    if reading.file_format(location) or {"/", os.sep} & {*spec.partition("@")[0]}:
        raise InputError(f"{spec}: no such file or folder; check the path")
    close = difflib.get_close_matches(re.split("[:@]", spec)[0], SCRIPTS, n=1)
    remedy = f"did you mean {close[0]}? Otherwise give" if close else "give"
    raise InputError(f"unknown dataset {spec!r}; {remedy} {_CHOICES}")


def _script(spec: ScriptSpec) -> Iterator[Data]:
    builder = builder_class(spec.name)
    config = builder.named_config(spec.config)
    for split in builder.splits(config.name, spec.path):
        read = partial(builder.problems, config.name, split, spec.path)
        if not builder.READS_FILES:
            read = partial(kept_problems, f"{spec.name}-{config.name}-{split}", read)
        yield Data(f"{spec.name}:{config.name}", builder.SOURCE, split, builder.LICENCE, read, config.logic)


def _on_disk(path: Path, config: str | None, classes: Sequence[str]) -> list[Data]:
    folder = folders.read_folder(path, config) if path.is_dir() else folders.Folder({None: [path]})
    source = path.resolve().name
    name = f"{source}:{folder.config}" if folder.config else source
    if None in folder.files:
        [file] = folder.files[None]
        reading.read_problems(DataFile.at(file))  # refuses an unknown format now, not in the middle of a run
        name = source = file.name
        if re.fullmatch(r"(meta-)?[a-z]+", name.partition(".")[0]) and folders.split_in_name(name):
            name = f"{file.absolute().parent.name}/{name}".lstrip("/")  # "test.jsonl" alone says too little
    return [
        Data(name, folder.source or source, split, folder.licence, partial(_read_files, files, classes), folder.logic)
        for split, files in folder.files.items()
    ]


def _read_files(paths: list[Path], classes: Sequence[str]) -> Iterator[Problem]:
    for path in paths:
        yield from reading.read_problems(DataFile.at(path), classes)


def _on_hub(repo: str, config: str | None, classes: Sequence[str]) -> list[Data]:
    import datasets
    import huggingface_hub as hub

    try:
        # A mistyped path lands here too. Without this, `datasets` would retry for half a minute before saying so.
        if not datasets.config.HF_HUB_OFFLINE and not hub.try_to_load_from_cache(
            repo, "README.md", repo_type="dataset"
        ):
            hub.dataset_info(repo, timeout=10)
        splits = datasets.load_dataset(repo, config)
    except Exception as error:  # a missing repo, a wrong config and no network share no narrower class
        reason = " ".join(str(error).split())[:300]
        raise InputError(
            f"{repo} is not here, and cannot be loaded from the Hub ({reason}); give {_CHOICES}"
        ) from error
    try:
        card = folders.card_metadata(Path(hub.hf_hub_download(repo, "README.md", repo_type="dataset")))
    except hub.errors.EntryNotFoundError:
        card = {}
    source, licence = folders.card_source_and_licence(card)
    return _arrow(f"{repo}:{config}" if config else repo, source or repo, licence, splits, classes)


def _in_memory(rows: Any) -> list[Data]:
    from datasets import Dataset, DatasetDict

    if not isinstance(rows, Dataset | DatasetDict) or not len(rows):
        kind = "empty" if isinstance(rows, Dataset | DatasetDict) else f"a {type(rows).__name__}"
        raise InputError(f"the data is {kind}; give a name, a path, a Hub id, or a Dataset or DatasetDict with rows")
    splits = rows if isinstance(rows, DatasetDict) else {None: rows}
    stated = {source for part in splits.values() if "source" in part.features for source in part.unique("source")}
    source = stated.pop() if stated in ({"official"}, {"generated"}) else "in memory"
    return _arrow(f"<{type(rows).__name__}>", source, None, splits, ())


def _arrow(name: str, source: str, licence: str | None, splits: Any, classes: Sequence[str]) -> list[Data]:
    return [
        Data(name, source, split, licence, partial(_read_arrow, f"{name} ({split})" if split else name, rows, classes))
        for key, rows in splits.items()
        for split in [key and folders.SPLIT_WORDS.get(str(key), str(key))]
    ]


def _read_arrow(name: str, rows: Any, classes: Sequence[str]) -> Iterator[Problem]:
    rows = rows.select_columns(reading.used_columns(name, rows.column_names))
    records = reading.arrow_records(rows.with_format("arrow").iter(reading.ARROW_BATCH), rows.features.to_dict())
    return reading.records_to_problems(name, "row", records, classes)
