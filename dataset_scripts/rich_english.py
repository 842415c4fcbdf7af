"""Generated problems in varied English, with the logical form of every sentence."""

from collections.abc import Iterator

from dataset_scripts.builder import FORMS, ProblemBuilder, ProblemConfig
from deduction.generation.rich_english import generate_problem
from deduction.problem import Problem

_SEED = 0
_SCORED = {"validation": 300, "test": 500}
_THEORIES = {
    "small": {"train": 2_000, **_SCORED},
    "large": {"train": 18_000, "validation": 400, "test": 500},
    "held_out": _SCORED,
    "wide": {"train": 25_000, "validation": 400, "test": 500},
    "wide_held_out": _SCORED,
    "familiar": {"train": 12_000},
}
_DESCRIPTIONS = {
    "small": "2,000 training theories",
    "large": "18,000 training theories",
    "held_out": "Only words, and many constructions, that `small` and `large` never have",
    "wide": "25,000 training theories with six times the vocabulary, ready-made phrases and more constructions",
    "wide_held_out": "Only words, and some constructions, that `wide` never has",
    "familiar": "12,000 theories like those of `wide`, with NatLang's ten attributes in many, meant literally",
}


class RichEnglish(ProblemBuilder):
    TITLE = "Rich English"
    DESCRIPTION = (
        "Generated rules and facts in varied English, with questions of depth at most 3 under the closed world. "
        "Each sentence has its logical form, with character spans."
    )
    DEFAULT_CONFIG_NAME = "small"
    BUILDER_CONFIGS = tuple(
        ProblemConfig(name, description=text, targets=FORMS, splits=tuple(_THEORIES[name]))
        for name, text in _DESCRIPTIONS.items()
    )

    @classmethod
    def config_problems(cls, config: str, split: str, path: str | None) -> Iterator[Problem]:
        edition = config.endswith("held_out"), config.startswith("wide"), config == "familiar"
        return (generate_problem(_SEED, split, index, *edition) for index in range(_THEORIES[config][split]))
