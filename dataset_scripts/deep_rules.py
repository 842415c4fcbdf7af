"""Generated problems: RuleTaker's kind, pairs of twins at any depth, and triplets for the logics with "unknown"."""

from collections.abc import Iterator
from itertools import islice

from dataset_scripts.builder import ProblemBuilder, ProblemConfig
from deduction.generation.drills import generate_drills
from deduction.generation.shallow import generate_shallow
from deduction.generation.tiny_theories import generate_tiny
from deduction.generation.triplets import generate_triplet
from deduction.logic import LOGICS
from deduction.problem import Problem
from deduction.ruletaker_style import generate_problem
from deduction.twins import generate_pair

_SEED = 0
_THEORIES = {
    "ruletaker_style": {"train": 20_000, "validation": 600, "test": 600},
    "ruletaker_style_large": {"train": 150_000, "validation": 600, "test": 600},
}
_DRILLS = {"train": 80_000, "validation": 1_000, "test": 1_000}
_TINY = {"train": 12_000, "validation": 300, "test": 1_000}
_SHALLOW = {
    "shallow": {"train": 30_000, "validation": 500, "test": 1_000},
    "shallow_open": {"train": 30_000, "validation": 500, "test": 1_000},
    "shallow_everyday": {"train": 150_000, "validation": 1_000, "test": 2_000},
}
_TRIPLETS = {"train": 2_000, "validation": 200, "test": 200}
_THREE_WAY = {f"{logic}_depth{depth}": (logic, depth) for logic in LOGICS[1:] for depth in range(1, 11)}
_DEPTHS = (0, 1, 2, 3, 4, 5, 10, 20, 50, 100)
_PAIRS = {"train": 10_000, "validation": 1_000, "test": 1_000}


class DeepRules(ProblemBuilder):
    TITLE = "Deep Rules"
    DESCRIPTION = (
        "Generated rules and facts in English, with true-or-false questions under the closed world. The depth "
        "configs hold pairs of problems that differ in one word and have opposite answers, so that only following "
        "the chain of rules tells them apart. The ids of a pair end in `a` and `b`. The `open` and `classical` "
        "configs hold triplets likewise, which are true, false and unknown; their test splits have other words and "
        "other wording."
    )
    CREDIT = "The English follows RuleTaker (Clark, Tafjord and Richardson 2020). No row is taken from it."
    DEFAULT_CONFIG_NAME = "ruletaker_style"
    BUILDER_CONFIGS = (
        *(
            ProblemConfig(name, description=f"RuleTaker's English and question mix; {n['train']:,} training theories")
            for name, n in _THEORIES.items()
        ),
        *(ProblemConfig(f"depth{depth}", description=f"Twins of exactly depth {depth}") for depth in _DEPTHS),
        *(
            ProblemConfig(name, description=f"Triplets of depth {depth}, in the {logic} logic", logic=logic, labels=3)
            for name, (logic, depth) in _THREE_WAY.items()
        ),
        ProblemConfig("drills", description="Hard questions on RuleTaker-style, twin and PARARULE-Plus theories"),
        ProblemConfig("tiny", description="Theories of one to five sentences, and near misses of what they prove"),
        ProblemConfig("tiny_everyday", description="The same with kinds and plurals, which the prover does not read"),
        ProblemConfig("shallow", description="No chain is deeper than 2, and each condition decides an answer"),
        ProblemConfig("shallow_open", description="The same in the open logic", logic="open", labels=3),
        ProblemConfig("shallow_everyday", description="The same with kinds, plurals, abilities, phrases and lists"),
    )

    @classmethod
    def config_problems(cls, config: str, split: str, path: str | None) -> Iterator[Problem]:
        if config in _THEORIES:
            for index in range(_THEORIES[config][split]):
                yield generate_problem(_SEED, split, index)
        elif config == "drills":
            yield from islice(generate_drills(split), _DRILLS[split])
        elif config.startswith("tiny"):
            for index in range(_TINY[split]):
                yield generate_tiny(split, index, everyday=config == "tiny_everyday")
        elif config in _SHALLOW:
            for index in range(_SHALLOW[config][split]):
                yield generate_shallow(split, index, config == "shallow_everyday", config == "shallow_open")
        elif config in _THREE_WAY:
            for index in range(_TRIPLETS[split]):
                yield from generate_triplet(*_THREE_WAY[config], _SEED, split, index)
        else:
            for index in range(_PAIRS[split]):
                yield from generate_pair(int(config.removeprefix("depth")), _SEED, split, index)
