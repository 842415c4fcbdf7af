"""Generated problems: RuleTaker's kind, pairs of twins at any depth, and triplets for the logics with "unknown"."""

from collections.abc import Iterator
from itertools import islice

from dataset_scripts.builder import SPLITS, ProblemBuilder, ProblemConfig
from deduction.generation.drills import generate_drills
from deduction.generation.shallow import generate_shallow
from deduction.generation.tiny_theories import generate_tiny
from deduction.generation.triplets import generate_triplet
from deduction.logic import LOGICS
from deduction.problem import Problem
from deduction.ruletaker_style import generate_problem
from deduction.twins import generate_pair

_SEED = 0
_DEPTHS = (0, 1, 2, 3, 4, 5, 10, 20, 50, 100)
_THREE_WAY = {f"{logic}_depth{depth}": (logic, depth) for logic in LOGICS[1:] for depth in range(1, 11)}
# The theories, pairs or triplets of the train, validation and test splits.
_SIZES = {
    "ruletaker_style": (20_000, 600, 600),
    "ruletaker_style_large": (150_000, 600, 600),
    "drills": (80_000, 1_000, 1_000),
    "shallow_everyday": (150_000, 1_000, 2_000),
    **dict.fromkeys(("shallow", "shallow_open"), (30_000, 500, 1_000)),
    **dict.fromkeys(("tiny", "tiny_everyday"), (12_000, 300, 1_000)),
    **dict.fromkeys(_THREE_WAY, (2_000, 200, 200)),
    **{f"depth{depth}": (10_000, 1_000, 1_000) for depth in _DEPTHS},
}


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
            ProblemConfig(name, description=f"RuleTaker's English and question mix; {_SIZES[name][0]:,} to train on")
            for name in ("ruletaker_style", "ruletaker_style_large")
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
        size = _SIZES[config][SPLITS.index(split)]
        if config == "drills":
            return islice(generate_drills(split), size)
        if config.startswith("ruletaker_style"):
            return (generate_problem(_SEED, split, index) for index in range(size))
        if config.startswith("tiny"):
            return (generate_tiny(split, index, config == "tiny_everyday") for index in range(size))
        if config.startswith("shallow"):
            wording = config == "shallow_everyday", config == "shallow_open"
            return (generate_shallow(split, index, *wording) for index in range(size))
        if config in _THREE_WAY:
            return (p for index in range(size) for p in generate_triplet(*_THREE_WAY[config], _SEED, split, index))
        depth = int(config.removeprefix("depth"))
        return (twin for index in range(size) for twin in generate_pair(depth, _SEED, split, index))
