"""The step from end to end: markup, words, lines, paragraphs, then titles, lists and sentences."""

import re

from deduction.layout.clauses import sentences_of, with_stop
from deduction.layout.outline import Outline, nested
from deduction.layout.page import Block, Doubt, Page
from deduction.layout.text.lines import lines_of
from deduction.layout.text.markup import without_markup
from deduction.layout.text.spelling import Spelling, with_plain_marks
from deduction.layout.text.wrapping import unwrapped

_TRUE_OR_FALSE = re.compile(r"(?i)^(?:question: |(?:is the following statement )?true(?:/| or )false[:?] ?)+")


def lay_out_document(page: Page) -> None:
    spelling = Spelling(page, without_markup(page, with_plain_marks(page.text)))
    blocks = unwrapped(spelling, lines_of(spelling))
    Outline(page, blocks).read(nested(blocks))


def lay_out_question(page: Page) -> str:
    spelling = Spelling(page, without_markup(page, with_plain_marks(page.text)))
    words = [word for block in unwrapped(spelling, lines_of(spelling)) for word in block.words]
    if not words:  # a question is one even if it looks like a heading
        page.doubts.clear()
        words = spelling.words(0, len(page.text))
    sentences = [sentence.text for sentence in sentences_of(Block(words)) if any(map(str.isalnum, sentence.text))]
    sentences = [asked for text in sentences if (asked := _TRUE_OR_FALSE.sub("", text))] or sentences
    if sentences[1:] or any(";" in text.rstrip(";") for text in sentences):
        page.doubts.insert(0, Doubt(1, page.text, "is several sentences; ask about each by itself", grave=True))
    return " ".join(map(with_stop, sentences))
