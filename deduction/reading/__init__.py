"""The reader of rule books: from plain sentences to logical forms, by a grammar of English and a broad lexicon."""

from deduction.reading.book import ReadBook, Statement
from deduction.reading.grammar.chart import Unreadable
from deduction.reading.meaning.readings import Asked, Reading

__all__ = ["Asked", "ReadBook", "Reading", "Statement", "Unreadable"]
