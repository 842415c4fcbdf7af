"""Which logic a dataset's labels follow."""

import logging
import re
from collections.abc import Sequence

from deduction.errors import InputError
from deduction.logic import Logic
from deduction.problem import Problem, has_unknown
from ima.data.resolving import Data

log = logging.getLogger(__name__)

_OPEN_ID = re.compile(r"-OWA-|\bProofWriter|\btriplets-open-")
_BEYOND_CHAINING = re.compile(r"\b(?:or|nor|some|no|not all|only|unless)\b|^triplets-", re.IGNORECASE)


def logic_of(data: Data, problems: Sequence[Problem] | None = None, asked: Logic | None = None) -> Logic:
    """`asked`, or what the script or the card says. Other rows are closed unless one is labelled unknown.

    Then their ids decide, or else their words. No label but "unknown" has a say, so the choice cannot fit the answers.
    """
    if (named := asked or data.logic) and asked != "closed":
        return named
    is_three_way = is_open = is_classical = False
    for problem in problems or data.problems():
        if not asked and problem.questions[0].id.startswith("ProntoQA"):
            return "open"
        texts = (problem.id, problem.context, *(question.text for question in problem.questions))
        is_three_way = is_three_way or has_unknown([problem])
        is_open = is_open or bool(_OPEN_ID.search(f"{problem.id} {problem.questions[0].id}"))
        is_classical = is_classical or bool(_BEYOND_CHAINING.search("\n".join(texts)))
    if not is_three_way:
        return "closed"
    if asked:
        raise InputError(
            f'{data.name} has "unknown" labels, which the closed world lacks; use --logic open or classical'
        )
    chosen: Logic = "classical" if is_classical and not is_open else "open"
    log.info("%s has three labels, and is taken to follow the %s logic; --logic chooses another", data.name, chosen)
    return chosen
