"""What the open and the classical reasoner both give."""

import typing
from typing import NamedTuple, Protocol

from deduction.logical_form import Formula, Literal

Status = typing.Literal["proved", "denied", "unknown", "contradictory", "undetermined"]
ANSWERS: dict[str, bool] = {"proved": True, "denied": False}


class Step(NamedTuple):
    """One use of a premise, with what is first known once it is taken. A premise that only opens cases yields none."""

    premise: int
    yields: tuple[Literal, ...] = ()


class Outcome(NamedTuple):
    """The status is that of the statement as asked. It is "undetermined" only when the solver ran out of time."""

    status: Status
    steps: tuple[Step, ...] = ()  # the proof, or the premises that clash
    depth: int | None = None
    cases: tuple[tuple[Literal, ...], ...] = ()  # one in which an unknown statement holds, and one in which it fails

    @property
    def answer(self) -> bool | None:
        return ANSWERS.get(self.status)


class Reasoner(Protocol):
    unused: list[int]  # the premises that say more than the logic can use

    def status(self, statement: Formula) -> Status: ...

    def outcome(self, statement: Formula, evidence: bool = True) -> Outcome:
        """Without `evidence` it may have no cases, and its steps no order."""

    def clash(self) -> tuple[Step, ...]:
        """Premises that cannot all hold, if there are any."""
