"""The reasoner of a logic."""

from collections.abc import Sequence

from deduction.logical_form import Formula
from deduction.logics import Logic
from deduction.logics.open_world import OpenWorld
from deduction.logics.outcomes import Reasoner


def reasoner_for(logic: Logic, premises: Sequence[Formula], asked: Sequence[Formula] = ()) -> Reasoner:
    if logic == "open":
        return OpenWorld(premises, asked)
    from deduction.logics.classical import Classical

    return Classical(premises)
