"""Which logic a dataset's labels follow."""

import logging
import re
from collections.abc import Sequence

from deduction.errors import InputError
from deduction.logic import Logic
from deduction.problem import Problem, has_unknown
from ima.data.resolving import Data

log = logging.getLogger(__name__)

# In the ids of ProofWriter and of our own triplets.
_OPEN_ID = re.compile(r"-OWA-|^ProofWriter|^triplets-open-")
_BEYOND_CHAINING = re.compile(r"\b(?:or|nor|some|no|not all|only|unless)\b", re.IGNORECASE)


def logic_of(data: Data, problems: Sequence[Problem] | None = None, asked: Logic | None = None) -> Logic:
    """`asked`, or what the script or the card says. Other rows are closed unless one is labelled unknown.

    Then their ids decide, or else their words. No label but "unknown" has a say, so the choice cannot fit the answers.
    """
    if (named := asked or data.logic) and asked != "closed":
        return named
    for problem in data.problems() if problems is None else problems:
        if not asked and _ids(problem)[-1].startswith("ProntoQA"):
            return "open"
        if has_unknown([problem]):
            break
    else:
        return "closed"
    if asked:
        raise InputError(
            f'{data.name} has the label "unknown", which the closed world lacks; use --logic open or classical'
        )
    is_open = is_classical = False
    for problem in data.problems() if problems is None else problems:
        is_open = is_open or any(map(_OPEN_ID.search, _ids(problem)))
        texts = (problem.context, *(question.text for question in problem.questions))
        is_classical = is_classical or problem.id.startswith("triplets-") or any(map(_BEYOND_CHAINING.search, texts))
    chosen: Logic = "classical" if is_classical and not is_open else "open"
    log.info("%s has three labels, and is taken to follow the %s logic; --logic chooses another", data.name, chosen)
    return chosen


def _ids(problem: Problem) -> list[str]:
    return [problem.id, *(question.id for question in problem.questions[:1])]
