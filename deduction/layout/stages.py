"""The step from end to end, for a text that needs it."""

import re

from deduction.layout.clauses import sentences_of, with_stop
from deduction.layout.outline import Outline, nested
from deduction.layout.page import Doubt, Page, joined
from deduction.layout.text.characters import Spelling, with_plain_marks
from deduction.layout.text.lines import lines_of
from deduction.layout.text.markup import without_markup
from deduction.layout.text.titles import without_titles
from deduction.layout.text.wrapping import unwrapped

_TRUE_OR_FALSE = re.compile(r"(?i)^(?:question: |(?:is the following statement )?true(?:/| or )false[:?] ?)+")


def lay_out_document(page: Page) -> None:
    prose, underlined = without_markup(page, with_plain_marks(page.text))
    spelling = Spelling(prose)
    lines = list(without_titles(page, list(lines_of(page, spelling, underlined))))
    blocks = [block for block in unwrapped(page, spelling, lines) if block.words]
    outline = Outline(page, blocks)
    outline.read(nested(blocks))
    outline.doubt_sequels()


def lay_out_question(page: Page) -> str:
    spelling = Spelling(without_markup(page, with_plain_marks(page.text))[0])
    lines = [line for line in lines_of(page, spelling, set()) if line.words]
    words = [word for line in unwrapped(page, spelling, lines) for word in line.words]
    if not words:  # a question is one even if it looks like a heading
        page.doubts.clear()
        words = spelling.words(0, len(page.text))
    sentences = [text for own in sentences_of(page, words) if any(map(str.isalnum, text := joined(own)))]
    sentences = [own for text in sentences if (own := _TRUE_OR_FALSE.sub("", text))] or sentences
    if sentences[1:] or any(";" in text.rstrip(";") for text in sentences):
        page.doubts.insert(0, Doubt(1, page.text, "is several sentences; ask about each by itself", grave=True))
    return " ".join(map(with_stop, sentences))
