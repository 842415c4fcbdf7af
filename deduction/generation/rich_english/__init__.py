"""Theories in varied English, each sentence with its logical form. `forms` describes that format."""

from .problems import generate_problem

__all__ = ["generate_problem"]
