"""What every loading script shares: the row schema, and a builder whose source is a stream of problems."""

import abc
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import datasets

from dataset_scripts.local_files import code_fingerprint, walk
from deduction.errors import InputError
from deduction.logic import Logic
from deduction.problem import LABEL_NAMES, Problem, problem_rows

SPLITS = ("train", "validation", "test")
FORMS = ("context_forms", "question_form")


@dataclass(eq=False)
class ProblemConfig(datasets.BuilderConfig):
    parts: tuple[str, ...] = ()  # the configs that it joins, so that an exported folder stores their rows once
    targets: tuple[str, ...] = ()  # the optional columns that it fills: any of context_forms, question_form and proof
    logic: Logic = "closed"  # what its labels mean
    labels: int = 2  # or 3, with "unknown"
    splits: tuple[str, ...] = SPLITS
    depths: tuple[int, ...] = ()  # of the questions that it keeps, if not all

    def create_config_id(self, *args: Any, **kwargs: Any) -> str:
        # `datasets` keys its cache by name alone, and would go on serving the rows of older code or files.
        files = walk(Path(self.data_dir).expanduser()) if self.data_dir else []
        state = code_fingerprint(), [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        return f"{super().create_config_id(*args, **kwargs)}-{hashlib.sha256(ascii(state).encode()).hexdigest()[:12]}"


def row_features(targets: Sequence[str] = (), labels: int = 2) -> datasets.Features:
    text, label = datasets.Value("string"), datasets.ClassLabel(names=list(LABEL_NAMES[:labels]))
    columns = {"id": text, "theory_id": text, "context": text, "question": text, "label": label}
    return datasets.Features(columns, depth=datasets.Value("int32"), source=text, **dict.fromkeys(targets, text))


class ProblemBuilder(datasets.GeneratorBasedBuilder):
    """A script sets the constants below and `BUILDER_CONFIGS`, and defines `config_problems`.

    The source is reached through class methods, so reading it needs no instance and writes no Arrow cache.
    `path` is a local folder or archive of official files, which `datasets` calls `data_dir`.
    """

    BUILDER_CONFIG_CLASS = ProblemConfig
    TITLE: ClassVar[str]
    DESCRIPTION: ClassVar[str]  # Markdown, for the card
    SOURCE: ClassVar[str] = "generated"  # or "official"
    READS_FILES: ClassVar[bool] = False
    LICENCE: ClassVar[str] = "apache-2.0"  # the Hub's identifier
    CREDIT: ClassVar[str] = ""
    NOTICE: ClassVar[str] = ""  # text that the licence requires every copy to carry
    HOMEPAGE: ClassVar[str] = ""

    @classmethod
    @abc.abstractmethod
    def config_problems(cls, config: str, split: str, path: str | None) -> Iterable[Problem]:
        """The problems of a config that has no `parts`."""

    @classmethod
    def splits(cls, config: str, path: str | None = None) -> tuple[str, ...]:
        return cls.named_config(config).splits

    @classmethod
    def problems(cls, config: str, split: str, path: str | None = None) -> Iterator[Problem]:
        for part in cls.named_config(config).parts or (config,):
            yield from cls.config_problems(part, split, path)

    @classmethod
    def named_config(cls, name: str | None) -> ProblemConfig:
        configs = {config.name: config for config in cls.BUILDER_CONFIGS}
        if (name := name or cls.DEFAULT_CONFIG_NAME or next(iter(configs))) not in configs:
            raise InputError(f"{cls.TITLE} has no config {name!r}; choose one of {', '.join(configs)}")
        return configs[name]

    def _info(self) -> datasets.DatasetInfo:
        features = row_features(self.config.targets, self.config.labels)
        return datasets.DatasetInfo(self.DESCRIPTION, self.CREDIT, self.HOMEPAGE, self.LICENCE, features)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        splits = self.splits(self.config.name, self.config.data_dir)
        return [datasets.SplitGenerator(split, gen_kwargs={"split": split}) for split in splits]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, dict[str, Any]]]:
        problems = self.problems(self.config.name, split, self.config.data_dir)
        yield from enumerate(problem_rows(problems, self.SOURCE, self.config.targets))
