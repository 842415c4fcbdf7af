"""Generated problems: RuleTaker's kind, and pairs of twins at any depth."""

from collections.abc import Iterator

from dataset_scripts.builder import ProblemBuilder, ProblemConfig
from deduction.problem import Problem
from deduction.ruletaker_style import generate_problem
from deduction.twins import generate_pair

_SEED = 0
_THEORIES = {
    "ruletaker_style": {"train": 20_000, "validation": 600, "test": 600},
    "ruletaker_style_large": {"train": 150_000, "validation": 600, "test": 600},
}
_DEPTHS = (0, 1, 2, 3, 4, 5, 10, 20, 50)
_PAIRS = {"train": 10_000, "validation": 1_000, "test": 1_000}


class DeepRules(ProblemBuilder):
    TITLE = "Deep Rules"
    DESCRIPTION = (
        "Generated rules and facts in English, with true-or-false questions under the closed world. The depth "
        "configs hold pairs of problems that differ in one word and have opposite answers, so that only following "
        "the chain of rules tells them apart. The ids of a pair end in `a` and `b`."
    )
    CREDIT = "The English follows RuleTaker (Clark, Tafjord and Richardson 2020). No row is taken from it."
    DEFAULT_CONFIG_NAME = "ruletaker_style"
    BUILDER_CONFIGS = (
        *(
            ProblemConfig(name, description=f"RuleTaker's English and question mix; {n['train']:,} training theories")
            for name, n in _THEORIES.items()
        ),
        *(ProblemConfig(f"depth{depth}", description=f"Twins of exactly depth {depth}") for depth in _DEPTHS),
    )

    @classmethod
    def config_problems(cls, config: str, split: str, path: str | None) -> Iterator[Problem]:
        if config in _THEORIES:
            for index in range(_THEORIES[config][split]):
                yield generate_problem(_SEED, split, index)
        else:
            for index in range(_PAIRS[split]):
                yield from generate_pair(int(config.removeprefix("depth")), _SEED, split, index)
