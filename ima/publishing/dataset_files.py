"""The files of a dataset that go to the Hub: its card, its Parquet files and its loading script."""

import logging
import re
from pathlib import Path

import pyarrow.parquet
from huggingface_hub import DatasetCard

from dataset_scripts import builder_class
from deduction.errors import InputError
from ima.cards.dataset_card import SCRIPT_FILE
from ima.cards.hub_metadata import conform, licence_id
from ima.data import data_splits, open_data, script_spec
from ima.data.folders import SOURCE_KEY, card_metadata, card_source_and_licence, read_folder
from ima.export import export_dataset

log = logging.getLogger(__name__)

_UNKNOWN = "unknown"


def dataset_files(spec: str, staging: Path, repo_id: str, licence: str | None, allow_unknown: bool) -> dict[str, Path]:
    """A folder that `ima export` wrote goes as it is, even if it is named after a script. Other DATA is exported."""
    name = repo_id.rpartition("/")[2]
    if f"{name}.py" == SCRIPT_FILE:
        raise InputError(f"load_dataset cannot open a dataset named after its {SCRIPT_FILE}; choose another name")
    folder = Path(spec).expanduser()
    metadata = card_metadata(folder / "README.md")
    is_exported = SOURCE_KEY in metadata and "configs" in metadata
    own_licence = (card_source_and_licence(metadata)[1] if is_exported else _licence_of(spec)) or _UNKNOWN
    _check_licence(spec, licence_id(own_licence) or own_licence, licence, allow_unknown)
    if not is_exported:
        folder = export_dataset(spec, staging / "export" / name)

    card = DatasetCard.load(folder / "README.md")
    card.text = re.sub(r"load_dataset\('[^'\n]*'", f"load_dataset('{repo_id}'", card.text)
    card.text = re.sub(r"That works from the folder above this one\..*\n\n", "", card.text)
    if licence:
        card.data["license"] = licence
        card.text = card.text.replace(f"Licence: {_UNKNOWN}.", f"Licence: {licence}.")
    conform(card)
    card.save(staging / "README.md")

    paths = [*_parquet_files(folder), *folder.glob(SCRIPT_FILE), *folder.glob("LICEN[CS]E*")]
    files = {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}
    return {**files, "README.md": staging / "README.md"}


def _licence_of(spec: str) -> str | None:
    if script := script_spec(spec):
        return builder_class(script.name).LICENCE
    return open_data(spec, next(iter(data_splits(spec)), None)).licence


def _check_licence(spec: str, own: str, given: str | None, allow_unknown: bool) -> None:
    if given and own not in (_UNKNOWN, given):
        raise InputError(f"{spec} is under the licence {own}, not {given}; drop --licence")
    if (given or own) == _UNKNOWN:
        if not allow_unknown:
            remedy = "--licence ID, such as cc-by-4.0, or add --allow-unknown-licence if you may pass the data on"
            raise InputError(f"{spec} has no known licence; state it with {remedy}")
        log.warning("%s has no known licence, and its card says so.", spec)


def _parquet_files(folder: Path) -> list[Path]:
    """Those that the card's configs list, each checked to be whole."""
    configs = card_metadata(folder / "README.md")["configs"]
    names = [config.get("config_name") if isinstance(config, dict) else None for config in configs]
    paths = sorted({path for name in names for split in read_folder(folder, name).files.values() for path in split})
    for path in paths:
        if not path.is_relative_to(folder) or ".." in path.relative_to(folder).parts:
            raise InputError(f"{folder / 'README.md'} lists {path}, outside its folder; export the dataset again")
        try:
            pyarrow.parquet.read_metadata(path)
        except pyarrow.ArrowException:
            raise InputError(f"{path} is not a whole Parquet file; export the dataset again") from None
    return paths
