"""Which files of a folder make which split: its dataset card says so, or else the files' names do."""

import glob
import re
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from dataset_scripts.reading import file_format
from deduction.errors import InputError
from deduction.logic import LOGICS, Logic

SPLIT_WORDS = {"train": "train", "training": "train", "test": "test"}
SPLIT_WORDS |= dict.fromkeys(("validation", "valid", "val", "dev"), "validation")
# The key of an exported card that says whether the rows are official or generated.
SOURCE_KEY = "row_source"
LOGIC_KEY = "logic"  # of each config that is not in the closed world


class Folder(NamedTuple):
    files: dict[str | None, list[Path]]  # the one key None for a lone file that names no split
    config: str | None = None
    source: str | None = None
    licence: str | None = None
    logic: Logic | None = None


def split_in_name(name: str) -> str | None:
    words = re.split(r"[^a-z]+", name.lower())
    return next((SPLIT_WORDS[word] for word in reversed(words) if word in SPLIT_WORDS), None)


def read_folder(path: Path, config: str | None) -> Folder:
    card = card_metadata(path / "README.md")
    if card.get("configs"):
        try:
            return _by_card(path, card, config)
        except (KeyError, TypeError, AttributeError):
            raise InputError(f"{path / 'README.md'}: give each of its configs a config_name and data_files") from None
    if config:
        raise InputError(f"{path} has no README.md that lists configs; drop the :{config}")
    return Folder(_by_names(path), None, *card_source_and_licence(card))


def folder_files(path: Path) -> list[Path]:
    """Its card, and the data files of each config that is whole."""
    listed = card_metadata(path / "README.md").get("configs")
    names = [each.get("config_name") for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    found = list(path.glob("README.md"))
    for name in names or [None]:
        with suppress(InputError):
            found += chain(*read_folder(path, name and str(name)).files.values())
    return found


def card_metadata(readme: Path) -> dict[str, Any]:
    if not readme.is_file():
        return {}
    import yaml
    from huggingface_hub import metadata_load

    try:
        return metadata_load(readme) or {}
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{readme}: its YAML header cannot be read ({error}); mend or remove it") from None


def card_source_and_licence(card: dict[str, Any]) -> tuple[str | None, str | None]:
    source, licence = card.get(SOURCE_KEY), card.get("license")
    licence = ", ".join(map(str, licence)) if isinstance(licence, list) else licence
    return source if source in ("official", "generated") else None, str(licence) if licence else None


def _by_card(path: Path, card: dict[str, Any], name: str | None) -> Folder:
    configs = {str(config["config_name"]): config for config in card["configs"]}
    defaults = [n for n, config in configs.items() if config.get("default") or n == "default" or len(configs) == 1]
    if (name := name or next(iter(defaults), None)) not in configs:
        problem = f"has no config {name!r}" if name else "has several configs"
        raise InputError(f"{path} {problem}; write {path}:CONFIG with one of {', '.join(configs)}")
    base, entries = path / configs[name].get("data_dir", ""), configs[name].get("data_files")
    if entries is None:
        return Folder(_by_names(base), name, *card_source_and_licence(card))
    if isinstance(entries, str) or all(isinstance(entry, str) for entry in entries):
        entries = [{"split": "train", "path": entries}]
    files: dict[str | None, list[Path]] = {}
    for entry in entries:
        for pattern in [entry["path"]] if isinstance(entry["path"], str) else entry["path"]:
            matches = sorted(glob.glob(pattern, root_dir=base, recursive=True))
            if not matches:
                raise InputError(f"{path / 'README.md'} lists {pattern}, which is missing; copy the whole folder")
            files.setdefault(SPLIT_WORDS.get(entry["split"], entry["split"]), []).extend(base / m for m in matches)
    logics = card.get(LOGIC_KEY)
    logic = logics.get(name) if isinstance(logics, dict) else logics
    return Folder(files, name, *card_source_and_licence(card), logic if logic in LOGICS else None)


def _by_names(path: Path) -> dict[str | None, list[Path]]:
    found = [file for file in sorted([*path.glob("[!.]*"), *path.glob("data/[!.]*")]) if file.is_file()]
    found = [file for file in found if file_format(file.name) not in (None, ".txt")]
    files: dict[str | None, list[Path]] = {}
    for split in ("train", "validation", "test"):
        named = [file for file in found if split_in_name(file.name) == split]
        # RuleTaker keeps meta-dev.jsonl beside dev.jsonl, with the same questions.
        named = [file for file in named if file.name.lower().partition(".")[0] in SPLIT_WORDS] or named
        if len(named) > 1 and not all(re.search(r"\d+-of-\d+", file.name) for file in named):
            choices = ", ".join(file.name for file in named[:5])
            raise InputError(f"{path}: {choices} could each be the {split} split; give the file that you mean")
        if named:
            files[split] = named
    if not files and len(found) != 1:
        raise InputError(f"{path} has no data files named train, validation (or dev) or test; give one file instead")
    return files or {None: found}
