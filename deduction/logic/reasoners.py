"""The reasoner of a logic."""

from collections.abc import Sequence

from deduction.logic import Logic
from deduction.logic.open_world import OpenWorld
from deduction.logic.outcomes import Reasoner
from deduction.logical_form import Formula


def reasoner_for(logic: Logic, premises: Sequence[Formula], asked: Sequence[Formula] = ()) -> Reasoner:
    if logic == "open":
        return OpenWorld(premises, asked)
    from deduction.logic.classical import Classical

    return Classical(premises)
