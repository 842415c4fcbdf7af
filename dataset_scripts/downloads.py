"""Fetching an official file into the cache. A file gets its name there only once it has passed every check."""

import hashlib
import logging
import os
import shutil
import tempfile
import urllib.request
from functools import cache
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

import datasets

from dataset_scripts.local_files import MAX_UNPACKED_BYTES, archive_members, is_archive
from deduction.errors import InputError

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 20


class Download(NamedTuple):
    url: str
    file_name: str  # an archive, unless it ends in .json or .jsonl
    sha256: str | None = None

    @property
    def is_json(self) -> bool:
        return self.file_name.endswith((".json", ".jsonl"))


class _UnusableError(Exception):
    """Why a file is not the one that was asked for."""


def cache_path(dataset: str, download: Download) -> Path:
    return Path(datasets.config.HF_DATASETS_CACHE) / "official_files" / dataset / download.file_name


def fetch(dataset: str, download: Download) -> Path:
    """The cached file, downloaded if it is not there."""
    path = cache_path(dataset, download)
    try:
        if path.exists():  # perhaps put there by hand
            _check_once(path, download, path.stat().st_size, path.stat().st_mtime_ns)
            return path
    except (_UnusableError, InputError) as error:
        raise InputError(f"{path} cannot be used ({error}); delete it, and it will be downloaded again") from None
    try:
        if datasets.config.HF_HUB_OFFLINE:
            raise _UnusableError("offline mode is on")
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
            partial = Path(folder, path.name)
            _save(download, partial)
            _check(partial, download)
            os.replace(partial, path)
    except (_UnusableError, InputError, OSError, HTTPException) as error:
        raise InputError(
            f"cannot download {dataset} ({error}); download {download.url} yourself and save it as {path}, "
            f"or name your copy with {dataset}:CONFIG@FOLDER_OR_ARCHIVE"
        ) from None
    return path


def _save(download: Download, path: Path) -> None:
    logger.info("Downloading %s", download.url)
    with urllib.request.urlopen(download.url, timeout=TIMEOUT_SECONDS) as response, path.open("wb") as file:
        expected = response.length
        if expected is None and not response.chunked and download.is_json and not download.sha256:
            raise _UnusableError("the server gave no length, so a cut file would pass for a whole one")
        if expected and expected > MAX_UNPACKED_BYTES:
            raise _UnusableError(f"it has {expected:,} bytes, far more than the dataset")
        shutil.copyfileobj(response, file, 2**20)
        if expected is not None and file.tell() != expected:
            raise _UnusableError(f"the connection was cut after {file.tell():,} of {expected:,} bytes")


def _check(path: Path, download: Download) -> None:
    with path.open("rb") as file:
        start = file.read(1024).removeprefix(b"\xef\xbb\xbf").lstrip()
        if start.startswith(b"<"):
            raise _UnusableError("it is a web page, not the data")
        file.seek(0)
        if download.sha256 and (found := hashlib.file_digest(file, "sha256").hexdigest()) != download.sha256:
            raise _UnusableError(f"its SHA-256 checksum is {found}, not {download.sha256}")
    if download.is_json:
        if not start.startswith(b"{" if path.suffix == ".jsonl" else (b"[", b"{")):
            raise _UnusableError("it is not JSON" + " lines" * (path.suffix == ".jsonl"))
    elif not is_archive(path) or not archive_members(path):
        raise _UnusableError("it is not a whole zip or tar archive")


@cache
def _check_once(path: Path, download: Download, size: int, modified: int) -> None:
    _check(path, download)
