"""The builder of a published dataset, whose files are downloaded or lie in a local folder or archive."""

import abc
import re
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from datasets.naming import camelcase_to_snakecase

from dataset_scripts.builder import ProblemBuilder, ProblemConfig
from dataset_scripts.downloads import Download, fetch
from dataset_scripts.local_files import list_files
from dataset_scripts.reading import file_format, read_problems
from dataset_scripts.text_files import DataFile
from deduction.errors import InputError
from deduction.problem import Problem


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
        location = path or fetch(camelcase_to_snakecase(cls.__name__), member.download)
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
