"""Moved to `deduction.logic.formulas`."""

from deduction.logic.formulas import *  # noqa: F403
