"""Reading GloVe vectors from a .txt, .gz or .zip file, or from the Hub."""

import codecs
import gzip
import io
import logging
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from huggingface_hub import HfFileSystem, cached_assets_path, constants, hf_hub_url
from huggingface_hub.errors import OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers, http_stream_backoff, httpx

from deduction.errors import InputError
from ima.support.files import replacing
from ima.support.hub_ids import is_hub_id

log = logging.getLogger(__name__)

DEFAULT_REPO = "stanfordnlp/glove"
DEFAULT_ARCHIVE = "glove.6B.zip"
GENERAL_WORDS = 50_000  # the most frequent words are kept whether or not training meets them
MAX_LINE_BYTES = 1_000_000
BLOCK_BYTES = 2**21
SMALLEST_ZIP_BYTES = 98  # that holds a file


class _NotOnHub(Exception):
    """The Hub is out of reach, or lacks or refuses the file, before any of it is read."""


@dataclass
class WordVectors:
    words: list[str]
    vectors: np.ndarray
    source: str


def load_glove(source: str | None, needed: set[str], may_fall_back: bool = True) -> WordVectors | None:
    """The most frequent words and those in `needed`. None means that embeddings must be learned.

    `source` is FILE, ARCHIVE.zip:MEMBER, OWNER/REPO[/FILE[:MEMBER]], "none", or None for the default.
    """
    if source is None:
        try:
            return _from_hub(DEFAULT_REPO, DEFAULT_ARCHIVE, None, needed)
        except _NotOnHub as error:
            if not may_fall_back:
                remedy = "give --glove a local copy, or none to learn embeddings"
                raise InputError(f"this recipe needs GloVe, and {error}; {remedy}") from None
            log.warning("GloVe is not available (%s). Training embeddings instead; --glove FILE gives a copy.", error)
            return None
    if source.lower() == "none":
        return None
    archive, member = archive_and_member(source)
    if (path := Path(archive).expanduser()).is_file():
        with path.open("rb") as file, _lines(file, archive, member) as (name, lines):
            return _read_vectors(lines, archive, needed, name)
    parts = archive.split("/")
    repo, filename = "/".join(parts[:2]), "/".join(parts[2:])
    if not is_hub_id(repo):
        raise InputError(f"--glove {source}: no such file; give a .txt, .gz or .zip file, a Hub id, or none")
    try:
        return _from_hub(repo, filename or DEFAULT_ARCHIVE, member, needed)
    except _NotOnHub as error:
        raise InputError(f"--glove {source}: no such file, and {error}; give a local copy, or none") from None


def archive_and_member(source: str) -> tuple[str, str | None]:
    archive, *member = re.split(r"(?<=\.zip):(?=.)", source, maxsplit=1)
    return archive, next(iter(member), None)


def _from_hub(repo: str, filename: str, member: str | None, needed: set[str]) -> WordVectors:
    """Streams the file only as far as the vocabulary needs, and caches the lines that it read."""
    where = f"{repo}/{filename}" + (f":{member}" if member else "")
    cache = cached_assets_path("ima", "glove", re.sub(r"[^\w.-]", "--", where))
    whole, beginning = cache / "whole.txt", cache / "beginning.txt"
    for path in filter(Path.is_file, (whole, beginning)):
        with path.open("rb") as file:
            found = _read_vectors(file, str(path), needed, where)
        if path == whole or needed.issubset(found.words):
            return found

    with (
        _open_on_hub(repo, filename) as remote,
        _lines(remote, where.partition(":")[0], member) as (_, lines),
        replacing(beginning) as temporary,
        temporary.open("wb") as copy,
    ):
        log.info("Fetching GloVe from %s", where)
        found = _read_vectors(_copied(lines, copy), where, needed, where)
        finished = next(lines, None) is None
    if finished:
        beginning.replace(whole)
    return found


@contextmanager
def _open_on_hub(repo: str, filename: str) -> Iterator[IO[bytes]]:
    """A seekable stream, so that part of a large archive can be read without the rest."""
    path = f"{repo}/{filename}"
    try:
        if reason := _why_absent(hf_hub_url(repo, filename)):
            raise _NotOnHub(f"{path} could not be read from the Hub: {reason}")
        remote = HfFileSystem(skip_instance_cache=True).open(path, cache_type="none")
        if remote.size < SMALLEST_ZIP_BYTES and filename.lower().endswith(".zip"):  # `zipfile` would seek before it
            raise InputError(f"{path}: the archive is damaged (it has {remote.size} bytes); give --glove another")
        with io.BufferedReader(remote, BLOCK_BYTES) as file:
            yield file
    except (httpx.HTTPError, FileNotFoundError) as error:
        reason = f"HTTP status {error.response.status_code}" if hasattr(error, "response") else type(error).__name__
        remedy = "run again, or give --glove a local copy, or none"
        raise InputError(f"the download of {path} failed ({reason}); {remedy}") from None


def _why_absent(url: str) -> str | None:
    """Asks for one byte. A Hub that is slow or busy is there, and is tried again; one that takes no call is not."""
    try:
        with http_stream_backoff(
            "GET",
            url,
            headers={**build_hf_headers(), "Range": "bytes=0-0"},
            timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT,
            retry_on_exceptions=(httpx.ReadTimeout, httpx.ReadError, httpx.RemoteProtocolError),
        ) as reply:
            return None if reply.status_code == 206 else f"HTTP status {reply.status_code}"
    except (OfflineModeIsEnabled, httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        return type(error).__name__


def _copied(lines: Iterator[bytes], copy: IO[bytes]) -> Iterator[bytes]:
    for line in lines:
        copy.write(line)
        yield line


@contextmanager
def _lines(file: IO[bytes], where: str, member: str | None) -> Iterator[tuple[str, Iterator[bytes]]]:
    """The name and the lines of the text in `file`, unpacked as they are read."""
    name = Path(where).name
    try:
        if name.lower().endswith(".zip"):
            archive = zipfile.ZipFile(file)
            name = _choose_member(archive, where, member)
            file = archive.open(name)
        elif name.lower().endswith(".gz"):
            file = gzip.open(file)  # type: ignore[assignment]  # noqa: SIM115
        yield Path(name).name, iter(lambda: file.readline(MAX_LINE_BYTES), b"")
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
        if isinstance(error.__context__, httpx.HTTPError):  # `zipfile` blames the archive for a failed request
            raise error.__context__ from None
        raise InputError(f"{where}: the archive is damaged ({error}); download it again") from None


def _choose_member(archive: zipfile.ZipFile, where: str, member: str | None) -> str:
    texts = [name for name in archive.namelist() if name.endswith(".txt") and not Path(name).name.startswith(".")]
    if len(texts) == 1 and member is None:
        return texts[0]
    chosen = [name for name in texts if name == member or (member or "100d") in Path(name).name.split(".")]
    if len(chosen) != 1:
        raise InputError(f"{where} holds {', '.join(texts) or 'no .txt file'}; choose one with {where}:MEMBER")
    return chosen[0]


def _read_vectors(lines: Iterable[bytes], where: str, needed: set[str], name: str) -> WordVectors:
    vectors: dict[str, np.ndarray] = {}
    missing, size = set(needed), 0
    for number, line in enumerate(lines, 1):
        if len(line) >= MAX_LINE_BYTES:
            raise InputError(f"{where}, line {number}: over the limit of {MAX_LINE_BYTES:,} bytes; give GloVe text")
        fields = line.removeprefix(codecs.BOM_UTF8).split(maxsplit=-1 if len(vectors) < GENERAL_WORDS else 1)
        if not fields:
            continue
        if not size and len(fields) == 2 and all(field.isdigit() for field in fields):
            size = int(fields[1])  # word2vec's header
            continue
        word = fields[0].decode(errors="replace").lower()
        if len(vectors) >= GENERAL_WORDS:
            if word not in missing:
                continue
            fields = line.split()
        size = size or len(fields) - 1
        if len(fields) > size + 1 and not re.fullmatch(rb"-?\d+\.\d+(e-?\d+)?", fields[-size - 1]):
            continue  # a token with spaces in it, which the tokenizer never produces
        vectors.setdefault(word, _vector(fields, size, f"{where}, line {number}"))
        missing.discard(word)
        if len(vectors) >= GENERAL_WORDS and not missing:
            break
    if not vectors:
        raise InputError(f"{where} holds no vectors; give GloVe text, with a word and its numbers on each line")
    return WordVectors(list(vectors), np.stack(list(vectors.values())), f"GloVe ({name})")


def _vector(fields: list[bytes], size: int, where: str) -> np.ndarray:
    word = fields[0].decode(errors="replace")[:40]
    remedy = "mend the line, or download the file again (UTF-8 text, a word and its numbers on each line)"
    if not size or len(fields) != size + 1:
        raise InputError(f"{where}: {word!r} has {len(fields) - 1} numbers, not {size or 'one or more'}; {remedy}")
    try:
        vector = np.array(fields[1:], dtype=np.float32)
    except ValueError as error:
        raise InputError(f"{where}: {word!r} has a bad value ({str(error)[:80]}); {remedy}") from None
    if not np.isfinite(vector).all():
        raise InputError(f"{where}: {word!r} has the value {vector[~np.isfinite(vector)][0]}; {remedy}")
    return vector


def whiten(vectors: np.ndarray, training_rows: list[int], shrinkage: float = 0.02) -> np.ndarray:
    """Spread the training words evenly in all directions; similar adjectives are otherwise hard to tell apart.

    Shrinkage adds a share of the mean eigenvalue to each, as there may be fewer words than dimensions.
    """
    sample = vectors[training_rows].astype(np.float64)
    mean = sample.mean(0)
    values, axes = np.linalg.eigh((sample - mean).T @ (sample - mean) / len(sample))
    transform = axes / np.sqrt(values.clip(0) + shrinkage * values.mean() + 1e-12) @ axes.T
    return (vectors - mean.astype(np.float32)) @ transform.astype(np.float32)
