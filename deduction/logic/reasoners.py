"""The one interface of the engines that take whole formulas. To add an engine, implement it and name it below."""

import typing
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from deduction.logic import Logic
from deduction.logical_form import Formula, Literal

Status = typing.Literal["proved", "denied", "unknown", "contradictory", "undetermined"]
ANSWERS: dict[str, bool] = {"proved": True, "denied": False}


class Inference(NamedTuple):
    """One use of a premise, with what is first known once it is taken. A premise that only opens cases yields none."""

    premise: int
    yields: tuple[Literal, ...] = ()
    lacks: Literal | None = None  # the condition for want of which it yields nothing after all


class Outcome(NamedTuple):
    """The status is that of the statement as asked. It is "undetermined" only when the solver ran out of time."""

    status: Status
    steps: tuple[Inference, ...] = ()  # the proof, or the premises that clash
    depth: int | None = None
    cases: tuple[tuple[Literal, ...], ...] = ()  # one in which an unknown statement holds, and one in which it fails
    attempts: tuple[Inference, ...] = ()  # the premises that could have settled an unknown statement

    @property
    def answer(self) -> bool | None:
        return ANSWERS.get(self.status)


class Reasoner(Protocol):
    unused: list[int]  # the premises that say more than the logic can use

    def status(self, statement: Formula) -> Status: ...

    def outcome(self, statement: Formula, evidence: bool = True) -> Outcome:
        """Without `evidence` it may have no cases or attempts, and its steps no order."""

    def clash(self) -> tuple[Inference, ...]:
        """Premises that cannot all hold, if there are any."""


def reasoner_for(logic: Logic, premises: Sequence[Formula], asked: Sequence[Formula] = ()) -> Reasoner:
    if logic == "open":
        from deduction.logic.open_world import OpenWorld

        return OpenWorld(premises, asked)
    from deduction.logic.classical import Classical

    return Classical(premises)
