"""A dataset on the Hugging Face Hub, fetched and cached by `datasets`."""

from collections.abc import Iterator
from pathlib import Path

import datasets
from huggingface_hub import dataset_info, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError

from dataset_scripts import SCRIPTS
from dataset_scripts.formats import arrow_records, wanted_columns
from dataset_scripts.reading import records_to_problems
from deduction.errors import InputError
from deduction.problem import Problem
from ima.data.folders import card_metadata, card_source_and_licence


def load_from_hub(repo_id: str, config: str | None) -> tuple[dict[str, datasets.Dataset], str | None, str | None]:
    """The splits, and the source and the licence where the card gives them."""
    try:
        # A mistyped path lands here too. Without this, `datasets` would retry for half a minute before saying so.
        if not datasets.config.HF_HUB_OFFLINE and not try_to_load_from_cache(repo_id, "README.md", repo_type="dataset"):
            dataset_info(repo_id, timeout=10)
        splits = datasets.load_dataset(repo_id, config)
    except Exception as error:  # a missing repo, a wrong config and no network share no narrower class
        reason = " ".join(str(error).split())[:300]
        raise InputError(
            f"{repo_id} is no file or folder, and cannot be loaded from the Hub ({reason}); "
            f"check the path or the id, or choose one of {', '.join(SCRIPTS)}"
        ) from error
    try:
        card = card_metadata(Path(hf_hub_download(repo_id, "README.md", repo_type="dataset")))
    except EntryNotFoundError:
        card = {}
    return {str(split): rows for split, rows in splits.items()}, *card_source_and_licence(card)


def hub_problems(name: str, rows: datasets.Dataset) -> Iterator[Problem]:
    rows = rows.select_columns(wanted_columns(name, rows.column_names))
    batches = rows.with_format("arrow").iter(batch_size=4096)
    return records_to_problems(name, "row", arrow_records(name, batches, rows.features.to_dict()))
