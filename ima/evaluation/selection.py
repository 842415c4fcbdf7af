"""Which of a dataset's questions are scored: those of the asked depths, of unseen theories, and within the limit."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from deduction.errors import InputError
from deduction.problem import Problem
from ima.audit.duplicates import pair_id, theory_hash
from ima.data import Data
from ima.data.table import DepthFilter, QuestionTable
from ima.evaluation.options import ScoringOptions
from ima.inference.checkpoints import checkpoint_paths
from ima.support.files import write_json

log = logging.getLogger(__name__)

THEORIES_FILE = "trained_theories.json"


def record_theories(folder: Path, hashes: Iterable[int]) -> None:
    write_json(folder / THEORIES_FILE, {"format_version": 1, "hashes": sorted(hashes)})


def trained_theories(model: Any) -> set[int]:
    """The `theory_hash` of each theory that a local checkpoint was trained on, as far as its folder records them."""
    if not (files := checkpoint_paths(model)):
        return set()
    try:
        return set(json.loads((record := files[0].with_name(THEORIES_FILE)).read_bytes())["hashes"])
    except FileNotFoundError:
        with suppress(OSError, ValueError, LookupError, TypeError):  # a run of an earlier release knows only the names
            datasets = json.loads(record.with_name("run.json").read_bytes())["data"]["train"]["datasets"]
            for name in (each["name"] for each in datasets if each["source"] not in ("generated", "official")):
                log.warning("%s does not record its theories, so a score on rows of %s is no test", record.parent, name)
        return set()
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{record} is damaged ({error}); restore it, or delete it to score every row") from None


def select_rows(data: Data, options: ScoringOptions, trained: Collection[int] = ()) -> tuple[QuestionTable, int]:
    """The rows to score, and how many questions were left out because their theories are among the `trained`."""
    at_depths = DepthFilter(options.depths)
    problems = [problem for problem in at_depths(data.problems()) if problem.questions]
    if not problems:
        raise InputError(f"{data.name} has no questions at those --depths; choose others")
    if at_depths.left_out:
        log.info("%s: --depths leaves out %s questions", data.name, f"{at_depths.left_out:,}")
    total = _count(problems)
    if trained and not options.keep_trained and options.split not in ("train", "training"):
        problems = [problem for problem in problems if theory_hash(problem.context) not in trained]
    if not problems:
        raise InputError(
            f"the model was trained on the theories of all {total:,} questions of {data.name}; give other data, "
            "or ask for the training rows with --split train (--keep-trained, for another split)"
        )
    if left_out := total - _count(problems):
        log.warning("%s: leaving out %s questions whose theories the model was trained on", data.name, f"{left_out:,}")
    if options.limit and options.limit < total - left_out:
        problems = _sample(
            problems, options.limit, options.seed if options.sample_seed is None else options.sample_seed
        )
    return QuestionTable.from_problems(problems, keep_problems=True), left_out


def chosen_rows(data: Data, options: ScoringOptions, trained: Collection[int] = ()) -> QuestionTable:
    return select_rows(data, options, trained)[0]


def _count(problems: Iterable[Problem]) -> int:
    return sum(len(problem.questions) for problem in problems)


def _sample(problems: list[Problem], limit: int, seed: int) -> list[Problem]:
    """At most `limit` questions, in their order. Under one seed, a smaller sample is part of each larger one."""
    ranks = [_ranks(problem, seed) for problem in problems]
    sizes = Counter(rank for of_problem in ranks for rank in of_problem)
    chosen: set[bytes] = set()
    for rank in sorted(sizes):
        if (limit := limit - sizes[rank]) < 0 and chosen:  # the first twins stay together under any limit
            break
        chosen.add(rank)
    return [
        problem._replace(questions=[q for q, rank in zip(problem.questions, of_problem, strict=True) if rank in chosen])
        for problem, of_problem in zip(problems, ranks, strict=True)
    ]


def _ranks(problem: Problem, seed: int) -> list[bytes]:
    """Each question's place in a random order. Twins' questions share theirs."""
    pair = pair_id(problem)
    keys = (
        (pair, position) if pair != problem.id else (problem.context, question.id)
        for position, question in enumerate(problem.questions)
    )
    return [hashlib.blake2b(ascii((seed, key)).encode(), digest_size=8).digest() for key in keys]
