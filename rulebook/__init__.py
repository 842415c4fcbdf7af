"""From rules in free English, and tables of facts, to answers with proofs and warnings."""

from deduction.answers import Answer, SentenceReading, Step
from rulebook.book import ClosedBook
from rulebook.checking import Fault

__all__ = ["Answer", "ClosedBook", "Fault", "SentenceReading", "Step"]
