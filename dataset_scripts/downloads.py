"""Fetching an official file into the cache. A file gets its name there only once it has passed every check."""

import hashlib
import logging
import shutil
import tempfile
import urllib.request
from functools import cache
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

import datasets

from dataset_scripts.local_files import MAX_UNPACKED_BYTES, list_files
from deduction.errors import InputError

TIMEOUT_SECONDS = 20
_JSON_STARTS = {".jsonl": (b"{",), ".json": (b"[", b"{")}


class Download(NamedTuple):
    url: str
    file_name: str  # an archive, unless it ends in .json or .jsonl
    sha256: str | None = None


def fetch(dataset: str, download: Download) -> Path:
    """The cached file, downloaded if it is not there."""
    path = Path(datasets.config.HF_DATASETS_CACHE, "official_files", dataset, download.file_name)
    if path.exists():  # perhaps put there by hand
        try:
            _check(path, download.sha256, path.stat().st_mtime_ns)
        except InputError as error:
            raise InputError(f"{path} cannot be used ({error}); delete it, and it will be downloaded again") from None
        return path
    try:
        if datasets.config.HF_HUB_OFFLINE:
            raise InputError("offline mode is on")
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
            _save(download, partial := Path(folder, path.name))
            _check(partial, download.sha256, partial.stat().st_mtime_ns)
            return partial.replace(path)
    except (InputError, OSError, HTTPException) as error:
        raise InputError(
            f"cannot download {dataset} ({error}); download {download.url} yourself and save it as {path}, "
            f"or name your copy with {dataset}:CONFIG@FOLDER_OR_ARCHIVE"
        ) from None


def _save(download: Download, path: Path) -> None:
    logging.getLogger(__name__).info("Downloading %s", download.url)
    with urllib.request.urlopen(download.url, timeout=TIMEOUT_SECONDS) as response, path.open("wb") as file:
        expected = response.length
        if expected is None and not response.chunked and path.suffix in _JSON_STARTS and not download.sha256:
            raise InputError("the server gave no length, so a cut file would pass for a whole one")
        if expected and expected > MAX_UNPACKED_BYTES:
            raise InputError(f"it has {expected:,} bytes, far more than the dataset")
        shutil.copyfileobj(response, file, 2**20)
        if expected is not None and file.tell() != expected:
            raise InputError(f"the connection was cut after {file.tell():,} of {expected:,} bytes")


@cache  # so once for each time that the file was `modified`
def _check(path: Path, sha256: str | None, modified: int) -> None:
    with path.open("rb") as file:
        start = file.read(1024).removeprefix(b"\xef\xbb\xbf").lstrip()
        if start.startswith(b"<"):
            raise InputError("it is a web page, not the data")
        file.seek(0)
        if sha256 and (found := hashlib.file_digest(file, "sha256").hexdigest()) != sha256:
            raise InputError(f"its SHA-256 checksum is {found}, not {sha256}")
    if path.suffix in _JSON_STARTS and not start.startswith(_JSON_STARTS[path.suffix]):
        raise InputError("it is not JSON lines" if path.suffix == ".jsonl" else "it is not JSON")
    list_files(path)  # refuses an archive that is not whole
