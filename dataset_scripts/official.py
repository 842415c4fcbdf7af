"""A published dataset: its files, downloaded or in a local folder or archive, and the builder that reads them."""

import abc
import hashlib
import logging
import re
import shutil
import tempfile
import urllib.request
from collections.abc import Iterator
from functools import cache
from http.client import HTTPException
from pathlib import Path
from typing import ClassVar, NamedTuple

import datasets

from dataset_scripts.builder import ProblemBuilder, ProblemConfig
from dataset_scripts.local_files import MAX_UNPACKED_BYTES, list_files
from dataset_scripts.reading import file_format, read_problems
from dataset_scripts.text_files import DataFile
from deduction.errors import InputError
from deduction.problem import Problem

TIMEOUT_SECONDS = 20
_JSON_STARTS = {".jsonl": (b"{",), ".json": (b"[", b"{")}


class Download(NamedTuple):
    url: str
    file_name: str  # an archive, unless it ends in .json or .jsonl
    sha256: str | None = None


def fetch(dataset: str, download: Download) -> Path:
    """The cached file, downloaded if it is not there. It gets its name only once it has passed every check."""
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


class Member(NamedTuple):
    """One official file."""

    usual_path: str
    patterns: tuple[str, ...]  # for the end of its path, from the most to the least wanted
    download: Download
    id_prefix: str = ""

    def among(self, files: dict[str, DataFile]) -> list[DataFile]:
        matches = ([files[name] for name in files if re.search(rf"(?i)(?:^|/){end}$", name)] for end in self.patterns)
        return next(filter(None, matches), [])

    def not_in(self, location: object) -> InputError:
        return InputError(f"{location} has no {self.usual_path}; give the folder or archive of {self.download.url}")


class OfficialBuilder(ProblemBuilder):
    SOURCE = "official"
    READS_FILES = True
    HEADER: ClassVar[tuple[str, ...]] = ()  # replaces that of tab-separated files whose columns are known by position

    @classmethod
    @abc.abstractmethod
    def members(cls, config: str, split: str) -> list[Member]:
        """The files of one split, which is train, dev or test."""

    @classmethod
    def _members(cls, config: str, split: str) -> list[Member]:
        parts = cls.named_config(config).parts or (config,)
        return [member for part in parts for member in cls.members(part, "dev" if split == "validation" else split)]

    @classmethod
    def splits(cls, config: str, path: str | None = None) -> tuple[str, ...]:
        published = super().splits(config)
        if path is None:
            return published
        files = list_files(path)
        absent = {split: [m for m in cls._members(config, split) if not m.among(files)] for split in published}
        if all(absent.values()):
            raise min(reversed(absent.values()), key=len)[0].not_in(path)
        return tuple(split for split in published if not absent[split])

    @classmethod
    def config_problems(cls, config: str, split: str, path: str | None) -> Iterator[Problem]:
        depths, is_empty = cls.named_config(config).depths, True
        for member in cls._members(config, split):
            file, prefix = cls._locate(member, path), member.id_prefix
            for problem in read_problems(file, header=cls.HEADER):
                if depths and (untagged := [question.id for question in problem.questions if question.depth is None]):
                    raise InputError(f"{file.name}: question {untagged[0]} has no depth; choose a config of all depths")
                if asked := [
                    q._replace(id=prefix + q.id) for q in problem.questions if not depths or q.depth in depths
                ]:
                    is_empty = False
                    yield problem._replace(id=prefix + problem.id, questions=asked)
        if is_empty:
            raise InputError(f"the {split} split of {cls.TITLE}'s {config} has no questions; choose another config")

    @classmethod
    def _locate(cls, member: Member, path: str | None) -> DataFile:
        location = path or fetch(datasets.naming.camelcase_to_snakecase(cls.__name__), member.download)
        if path is None and file_format(member.download.file_name):
            return DataFile.at(location)
        if not (found := member.among(list_files(location))):
            raise member.not_in(location)
        if len(found) > 1:
            both = f"{found[0].name} and {found[1].name}"
            raise InputError(f"{both} could each be {member.usual_path}; give the folder of the copy that you mean")
        return found[0]


def depth_configs(prefix: str, deepest: int, origin: str) -> Iterator[ProblemConfig]:
    """One for each single depth (`qdep2`), and for all depths up to each (`qdep0-2`)."""
    for n in range(deepest + 1):
        yield ProblemConfig(f"{prefix}{n}", description=f"Questions of depth {n} from {origin}", depths=(n,))
    for n in range(1, deepest + 1):
        description = f"Questions of depths 0 to {n} from {origin}"
        yield ProblemConfig(f"{prefix}0-{n}", description=description, depths=tuple(range(n + 1)))
