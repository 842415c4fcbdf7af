"""The builder of a published dataset, whose files are downloaded or lie in a local folder or archive."""

import abc
import re
from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from dataset_scripts.builder import SPLITS, ProblemBuilder
from dataset_scripts.downloads import Download, fetch
from dataset_scripts.local_files import list_files
from dataset_scripts.reading import read_problems
from dataset_scripts.text_files import DataFile
from deduction.errors import InputError
from deduction.problem import Problem


class Member(NamedTuple):
    """One official file."""

    usual_path: str
    patterns: tuple[str, ...]  # for the end of its path, from the most to the least wanted
    download: Download
    id_prefix: str = ""


class OfficialBuilder(ProblemBuilder):
    SOURCE = "official"
    READS_FILES = True
    NAME: ClassVar[str]
    # Replaces the header of tab-separated files whose columns are known by position.
    HEADER: ClassVar[tuple[str, ...] | None] = None

    @classmethod
    @abc.abstractmethod
    def members(cls, config: str, split: str) -> list[Member]:
        """The files of one split, or none if it is not published. `split` is train, dev or test."""

    @classmethod
    def depths(cls, config: str) -> range | None:
        """The question depths that the config keeps, if not all."""
        return None

    @classmethod
    def splits(cls, config: str, path: str | None = None) -> tuple[str, ...]:
        parts = cls.named_config(config).parts or (config,)
        published = {
            split: members for split in SPLITS if (members := [m for p in parts for m in cls._members(p, split)])
        }
        if path is None:
            return tuple(published)
        files = list_files(path)
        absent = {split: [m for m in members if not _matches(files, m)] for split, members in published.items()}
        if all(absent.values()):
            raise _not_found(path, min(reversed(absent.values()), key=len)[0])
        return tuple(split for split in published if not absent[split])

    @classmethod
    def config_problems(cls, config: str, split: str, path: str | None) -> Iterator[Problem]:
        depths = cls.depths(config)
        empty = True
        for member in cls._members(config, split):
            file = cls._locate(member, path)
            problems = read_problems(file, cls.HEADER)
            for problem in problems if depths is None else _of_depths(problems, depths, file):
                empty = False
                yield _prefixed(problem, member.id_prefix) if member.id_prefix else problem
        if empty:
            raise InputError(f"the {split} split of {cls.NAME}:{config} has no questions; choose another config")

    @classmethod
    def _members(cls, config: str, split: str) -> list[Member]:
        return cls.members(config, "dev" if split == "validation" else split)

    @classmethod
    def _locate(cls, member: Member, path: str | None) -> DataFile:
        location = path or fetch(cls.NAME, member.download)
        if path is None and member.download.is_json:
            return DataFile.at(location)
        matches = _matches(list_files(location), member)
        if not matches:
            raise _not_found(str(location), member)
        if len(matches) > 1:
            raise InputError(
                f"{matches[0].name} and {matches[1].name} could each be {member.usual_path}; "
                "give the folder of the copy that you mean"
            )
        return matches[0]


def depth_ranges(prefix: str, deepest: int) -> dict[str, range]:
    """Config names for each single depth (`qdep2`) and for all depths up to one (`qdep0-2`)."""
    single = {f"{prefix}{depth}": range(depth, depth + 1) for depth in range(deepest + 1)}
    return single | {f"{prefix}0-{depth}": range(depth + 1) for depth in range(1, deepest + 1)}


def describe_depths(depths: range) -> str:
    return f"depth {depths[0]}" if len(depths) == 1 else f"depths {depths[0]} to {depths[-1]}"


def _matches(files: dict[str, DataFile], member: Member) -> list[DataFile]:
    for pattern in member.patterns:
        if found := [file for name, file in files.items() if re.search(rf"(?:^|/){pattern}$", name, re.IGNORECASE)]:
            return found
    return []


def _not_found(location: str, member: Member) -> InputError:
    return InputError(f"{location} has no {member.usual_path}; give the folder or archive of {member.download.url}")


def _of_depths(problems: Iterable[Problem], depths: range, file: DataFile) -> Iterator[Problem]:
    for problem in problems:
        for question in problem.questions:
            if question.depth is None:
                raise InputError(f"{file.name}: question {question.id} has no depth; choose a config of all depths")
        if questions := [question for question in problem.questions if question.depth in depths]:
            yield problem._replace(questions=questions)


def _prefixed(problem: Problem, prefix: str) -> Problem:
    questions = [question._replace(id=prefix + question.id) for question in problem.questions]
    return problem._replace(id=prefix + problem.id, questions=questions)
