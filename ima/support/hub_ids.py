"""Telling a Hub id from a local path."""

import os
import re

_FILE_ENDINGS = (".txt", ".gz", ".zip", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet")


def is_hub_id(text: str, needs_owner: bool = True) -> bool:
    """Whether `text` is OWNER/NAME, where OWNER is nothing in the working folder and NAME is no data file."""
    well_formed = re.fullmatch(rf"(\w[\w.-]*/){'' if needs_owner else '?'}\w[\w.-]*", text)
    return bool(well_formed) and not os.path.exists(text.partition("/")[0]) and not text.lower().endswith(_FILE_ENDINGS)
