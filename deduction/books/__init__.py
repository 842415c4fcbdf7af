"""Closed-world answers from a rule book's logical forms and from tables, with proofs and warnings."""

from deduction.books.answers import Answer, SentenceReading, Step
from deduction.books.book import ClosedBook
from deduction.books.checking import Fault

__all__ = ["Answer", "ClosedBook", "Fault", "SentenceReading", "Step"]
