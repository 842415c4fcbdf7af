"""Which of a dataset's questions are scored: those of the asked depths, of unseen theories, and within the limit."""

import hashlib
import heapq
import json
import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from deduction.errors import InputError
from deduction.problem import LABEL_NAMES, Problem
from ima.audit.duplicates import pair_id, theory_hash
from ima.data import Data, script_spec
from ima.data.resolving import data_files
from ima.data.table import DepthFilter, QuestionTable
from ima.evaluation.options import ScoringOptions
from ima.evaluation.training_data import load_training_data
from ima.inference.checkpoints import MODEL_CARDS, checkpoint_paths
from ima.support.files import write_json

log = logging.getLogger(__name__)

THEORIES_FILE = "trained_theories.json"


def record_theories(folder: Path, hashes: Iterable[int]) -> None:
    write_json(folder / THEORIES_FILE, {"format_version": 1, "hashes": sorted(hashes)})


def trained_theories(model: Any, specs: Sequence[Any] = ()) -> set[int] | None:
    """The `theory_hash` of each theory that a checkpoint was trained on, or None if nothing tells.

    `specs` may hold the training data of a run that has no list.
    """
    if not (files := checkpoint_paths(model)):
        return None
    try:
        return set(json.loads((record := files[0].with_name(THEORIES_FILE)).read_bytes())["hashes"])
    except FileNotFoundError:
        with suppress(OSError, ValueError, LookupError, TypeError):
            return _split_again(json.loads(record.with_name("run.json").read_bytes()), specs)
        return set() if record.parent.parent == MODEL_CARDS else None
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{record} is damaged ({error}); restore it, or delete it to score every row") from None


def _split_again(run: dict[str, Any], specs: Sequence[Any]) -> set[int] | None:
    """A run of an earlier release has only the hash of its training rows, which finds them under any name."""
    train, arguments = run["data"]["train"], run["arguments"]
    if not any(is_users(each["source"]) for each in train["datasets"]):
        return set()
    named = [spec for spec in arguments["dataset"] if script_spec(spec) or data_files(spec)]  # so no Hub id is fetched
    for tried in filter(None, [*([spec] for spec in specs), specs[1:] and specs, named]):
        with suppress(InputError):
            validation = tried if arguments["validation"] else None  # any will do, for then nothing is held out
            table = load_training_data(tried, validation, arguments["depths"], False, not run.get("layout")).train
            if table.digest() == train["sha256"]:
                return set(map(theory_hash, table.contexts))
    return None


def is_users(source: str) -> bool:
    return source not in ("generated", "official")


def select_rows(data: Data, options: ScoringOptions, trained: Collection[int] = ()) -> tuple[QuestionTable, int]:
    """The rows to score, and how many questions were left out because their theories are among the `trained`."""
    at_depths, left_out = DepthFilter(options.depths), 0

    def unseen() -> Iterator[Problem]:
        nonlocal left_out
        for problem in at_depths(data.problems()):
            if trained and not options.wants_trained and theory_hash(problem.context) in trained:
                left_out += len(problem.questions)
            else:
                yield problem

    seed = options.seed if options.sample_seed is None else options.sample_seed
    problems = _sample(unseen(), options.limit, seed) if options.limit else unseen()
    table = QuestionTable.from_problems(problems, keep_problems=True)
    if not len(table):
        raise InputError(
            f"the model was trained on the theories of all {left_out:,} questions of {data.name}; give other data, "
            "or ask for the training rows with --split train (--keep-trained, for another split)"
            if left_out
            else f"{data.name} has no questions at those --depths; choose others"
        )
    if at_depths.left_out:
        log.info("%s: --depths leaves out %s questions", data.name, f"{at_depths.left_out:,}")
    if left_out:
        log.warning("%s: leaving out %s questions whose theories the model was trained on", data.name, f"{left_out:,}")
    return table, left_out


class _Drawn(NamedTuple):
    rank: tuple[Any, ...]  # in a random order. Twins' questions share theirs.
    place: int
    position: int  # of the question in its problem
    problem: Problem


def _sample(problems: Iterable[Problem], limit: int, seed: int) -> Iterator[Problem]:
    """At most `limit` questions, in their order. Under one seed, a smaller sample is part of each larger one."""
    drawn = heapq.nsmallest(limit + len(LABEL_NAMES), _ranked(problems, seed))
    if len(drawn) > limit:  # twins that the limit would part are dropped, unless they are the first
        drawn = [each for each in drawn if each.rank < drawn[limit].rank or each.rank == drawn[0].rank]
    for _, group in groupby(sorted(drawn, key=attrgetter("place", "position")), attrgetter("place")):
        asked = list(group)
        yield asked[0].problem._replace(questions=[each.problem.questions[each.position] for each in asked])


def _ranked(problems: Iterable[Problem], seed: int) -> Iterator[_Drawn]:
    """By text, so that neither the order of the rows nor the kind of file changes the sample."""
    for place, problem in enumerate(problems):
        is_twin = (pair := pair_id(problem)) != problem.id
        theory = ascii((seed, pair if is_twin else problem.context))
        for position, question in enumerate(problem.questions):
            digest = hashlib.blake2b(f"{theory}{question.text!a}".encode(), digest_size=8).digest()
            yield _Drawn((digest,) if is_twin else (digest, place, position), place, position, problem)
