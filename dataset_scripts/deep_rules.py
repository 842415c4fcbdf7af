"""Generated problems: RuleTaker's kind, and pairs of twins at any depth."""

from collections.abc import Iterator

from dataset_scripts.builder import ProblemBuilder, ProblemConfig
from deduction.problem import Problem
from deduction.ruletaker_style import generate_problem

_SEED = 0
_THEORIES = {
    "ruletaker_style": {"train": 20_000, "validation": 600, "test": 600},
    "ruletaker_style_large": {"train": 150_000, "validation": 600, "test": 600},
}


class DeepRules(ProblemBuilder):
    TITLE = "Deep Rules"
    DESCRIPTION = "Generated rules and facts in English, with true-or-false questions under the closed world."
    CREDIT = "The English follows RuleTaker (Clark, Tafjord and Richardson 2020). No row is taken from it."
    DEFAULT_CONFIG_NAME = "ruletaker_style"
    BUILDER_CONFIGS = (
        *(
            ProblemConfig(name, description=f"RuleTaker's English and question mix; {n['train']:,} training theories")
            for name, n in _THEORIES.items()
        ),
    )

    @classmethod
    def config_problems(cls, config: str, split: str, path: str | None) -> Iterator[Problem]:
        for index in range(_THEORIES[config][split]):
            yield generate_problem(_SEED, split, index)
