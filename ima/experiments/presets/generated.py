"""The generated problems that stand in for official data, and their folders."""

import hashlib
import logging
import math
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from itertools import count, islice
from pathlib import Path

from dataset_scripts.local_files import code_fingerprint
from deduction import pararule_plus
from deduction.generation.dice import Dice
from deduction.parsing import parse_theory
from deduction.problem import Problem
from deduction.prover import Prover
from deduction.ruletaker_style import generate_problem
from deduction.sentences import split_sentences
from deduction.theory import Rule
from ima.data.table import DepthFilter
from ima.experiments.rows import write_split

log = logging.getLogger(__name__)

# From a split and a number of theories to the problems.
Generator = Callable[[str, int], Iterable[Problem]]

_SEED = 0


@lru_cache(maxsize=3)  # a table cuts several sets from the same three splits
def mixed_depths(split: str, theories: int) -> list[Problem]:
    """The first problems of `deep_rules:ruletaker_style`."""
    return [generate_problem(_SEED, split, index) for index in range(theories)]


def with_question_depths(depths: Collection[int], split: str, theories: int) -> Iterator[Problem]:
    return (problem for problem in DepthFilter(depths)(mixed_depths(split, theories)) if problem.questions)


def with_theory_depths(depths: Collection[int], split: str, theories: int) -> Iterator[Problem]:
    """Like RuleTaker's depth-N sets, whose theories are built to a depth and asked about at every depth up to it."""
    problems = (generate_problem(_SEED, split, index) for index in count())
    return islice((problem for problem in problems if any(f"-D{depth}-" in problem.id for depth in depths)), theories)


def pararule_plus_sample(split: str, theories: int) -> Iterator[Problem]:
    for depth in pararule_plus.DEPTHS:
        yield from islice(pararule_plus.generate_problems(depth, split), theories // len(pararule_plus.DEPTHS))


def in_chain_order(split: str, theories: int) -> Iterator[Problem]:
    return (problem._replace(context=chain_order(problem.context)) for problem in mixed_depths(split, theories))


def in_random_order(split: str, theories: int) -> Iterator[Problem]:
    for problem in mixed_depths(split, theories):
        sentences = Dice("sentence order", problem.id).shuffled(split_sentences(problem.context))
        yield problem._replace(context=" ".join(sentences))


def chain_order(context: str) -> str:
    """Facts, then rules in the order in which they first fire, then those that never do: position is a clue."""
    theory = parse_theory(context)
    prover = Prover(theory)
    depths = prover.proved

    def first_firing(rule: Rule) -> float:
        if not rule.conditions:
            return 0
        instances = (rule.about(entity).conditions for entity in prover.entities)
        steps = (
            1 + max(depths.get(atom, 0) for atom, _ in conditions)
            for conditions in instances
            if all((atom in depths) == positive for atom, positive in conditions)
        )
        return min(steps, default=math.inf)

    pairs = sorted(zip(theory, split_sentences(context), strict=True), key=lambda pair: first_firing(pair[0]))
    return " ".join(sentence for _, sentence in pairs)


def generate_split(folder: Path, split: str, generator: Generator, theories: int) -> Path:
    """Writes `folder/SPLIT.jsonl`, unless the same code has written it at the same size."""
    file, stamp = folder / f"{split}.jsonl", folder / f".{split}.stamp"
    expected = f"{theories} {code_fingerprint()} {hashlib.sha256(Path(__file__).read_bytes()).hexdigest()}".encode()
    if not (file.is_file() and stamp.is_file() and stamp.read_bytes() == expected):
        log.info("Generating %s", file)
        write_split(file, generator(split, theories), "generated")
        stamp.write_bytes(expected)
    return file
