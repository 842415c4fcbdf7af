"""The layout step: from a document as people write it to plain sentences, each with its line and its own text."""

from deduction.layout.document import Document, plain_question, plain_text, read_document
from deduction.layout.page import Doubt, Sentence

__all__ = ["Document", "Doubt", "Sentence", "plain_question", "plain_text", "read_document"]
