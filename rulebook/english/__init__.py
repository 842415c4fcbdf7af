"""The reader of rule books: from plain sentences to logical forms, by a grammar of English and a broad lexicon."""

from rulebook.english.grammar.chart import Unreadable
from rulebook.english.meaning.readings import Asked, Reading
from rulebook.english.reader import ReadBook, Statement

__all__ = ["Asked", "ReadBook", "Reading", "Statement", "Unreadable"]
