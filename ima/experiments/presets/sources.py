"""Finding the data of an experiment: official files, or generated problems that say what they are."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from dataset_scripts.local_files import list_files
from deduction.errors import InputError
from ima.data import data_splits, open_data
from ima.data.table import QuestionTable
from ima.experiments.presets.generated import Generator, generate_split
from ima.experiments.presets.scales import Scale
from ima.experiments.rows import Rows


@dataclass(frozen=True)
class Source:
    """One of our scripts' NAME:CONFIG or, with a generator, the name of a folder to write."""

    name: str
    generator: Generator | None = None


class NoData(Exception):
    """Why a row or a column of a table cannot be run."""


@dataclass
class Sources:
    scale: Scale
    folder: Path  # for generated data
    official_files: str | None  # `--data`
    _found: dict[tuple[str, str], Rows] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.official_files is not None:
            self.official_files = os.path.abspath(os.path.expanduser(self.official_files))
            list_files(self.official_files)  # a wrong path is a mistake, not a table of files that are missing

    @property
    def generates(self) -> bool:
        return bool(self.scale.theories)

    @property
    def reads_official(self) -> bool:
        """Only the full scale downloads."""
        return self.official_files is not None or not self.generates

    def rows(self, source: Source, split: str) -> Rows:
        if (key := (source.name, split)) not in self._found:
            data = open_data(spec := self._locate(source, split), split)
            self._found[key] = Rows.of(source.name, spec, data, QuestionTable.from_problems(data.problems()))
        return self._found[key]

    def _locate(self, source: Source, split: str) -> str:
        if source.generator:
            file = generate_split(self.folder / source.name, split, source.generator, self.scale.theories[split])
            if not file.stat().st_size:
                raise NoData(f"{source.name} has no {split} questions at this scale")
            return str(file.parent)
        if open_data(source.name, split).source == "generated":
            return source.name
        if not self.reads_official:
            raise NoData(f"needs the official files of {source.name}; give --data")
        if self.official_files is None:
            return source.name
        with suppress(InputError):
            if split in data_splits(spec := f"{source.name}@{self.official_files}"):
                return spec
        raise NoData(f"--data lacks a {split} file of {source.name}")
