"""Theories in varied English, each sentence with its logical form. `forms` describes that format."""

from deduction.generation.rich_english.problems import generate_problem

__all__ = ["generate_problem"]
