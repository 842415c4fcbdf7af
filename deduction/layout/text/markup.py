"""Blanking out comments, code, HTML tags and Markdown's marks. The text keeps its length, so offsets stay true."""

import re
from functools import partial
from itertools import accumulate
from typing import Any

from deduction.layout.page import Page, Word
from deduction.layout.text.spelling import FILLER

_STRUCK = "is struck through, and was left out"
# A terminal's colours, and the labels in the figures of Bao et al. 2022.
_NOISE = re.compile(r"\x1b\[[\d;]*[A-Za-z]|(?i:\((?:input\s+)?(?:facts|rules):\))")
_TRIPLE_QUOTES = re.compile(r"""(?s)("{3}|'{3}).*?(?:\1|\Z)""")
_COMMENT = re.compile(  # a group matches if it is never closed
    r"(?s)<!--.*?(?:-->|(\Z))|(?<![^\s.\ufeff])//[^\n]*"
    r"|(?<!\S)(?:/\*.*?(?:\*/|(\Z))|\{#.*?(?:#\}|(\Z))|\(\*\s.*?(?:\*\)|(\Z))|\{-.*?(?:-\}|(\Z)))"
)
_STRUCK_HTML = re.compile(r"(?is)<(s|del|strike)>.*?(?:</\1>|\Z)")
_TAG = re.compile(r"(?i)<(/?(?:b|i|u|em|strong|span|div|p|br|ul|ol|li|h[1-6]|a|html|body))(?:\s[^<>\n]{0,300})?/?>")
_MAYBE_MARKDOWN = re.compile(r"[*_`\[\\&]|~~|<\S+>")
_LINK_END = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])?|>")
_LINK_TARGET = re.compile(r"(?m)^ *\[[^\]\n]+\]: *<?(?:\w+:|[./#])\S*(?: +\".*\")? *$")


def without_markup(page: Page, text: str) -> str:
    """`text` with fillers for all that is not prose."""

    def left_out(found: re.Match[str], reason: str = "", grave: bool = True) -> str:
        if reason and found.lastindex:
            page.doubt(Word("", *found.span()), reason, grave)
        return _blank(found[0])

    text = _NOISE.sub(left_out, text)
    text = _TRIPLE_QUOTES.sub(partial(left_out, reason="is in triple quotes, and was left out; remove them"), text)
    text = _COMMENT.sub(partial(left_out, reason="opens a comment that is never closed, and was left out"), text)
    text = _STRUCK_HTML.sub(partial(left_out, reason=_STRUCK, grave=False), text)
    text = _TAG.sub(partial(_tag, []), text)
    return _LINK_TARGET.sub(left_out, _without_markdown(page, text)) if _MAYBE_MARKDOWN.search(text) else text


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", FILLER, text)


def _tag(open_lists: list[str], found: re.Match[str]) -> str:
    """The tag as Markdown. There is no room to indent, so each depth of list has its own bullet."""
    name = found[1].lower()
    if name in ("ul", "ol"):
        open_lists.append(name)
    elif name in ("/ul", "/ol"):
        del open_lists[-1:]
    mark = "\n" if re.fullmatch(r"/?(?:p|div|br|li|ul|ol|h\d)", name) else ""
    if name == "li":
        mark += "-*+•◦"[len(open_lists[1:5])] + " "
    elif re.fullmatch(r"h\d", name):
        mark += "## "
    return mark.ljust(len(found[0]), FILLER)


def _without_markdown(page: Page, text: str) -> str:
    from markdown_it import MarkdownIt

    # Indented text is seldom code in a policy, and `lines` knows more kinds of list and heading than Markdown has.
    parser = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
    parser.disable(["code", "list", "blockquote", "heading", "lheading", "text_join"])
    characters, starts = list(text), [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    for token in parser.parse(text.replace("\ufeff", " ")):
        start, end = (starts[line] for line in token.map or (0, 0))
        if token.type == "fence":
            page.doubt(Word("", start, end), "is a block of code, and was left out; remove the fence", grave=True)
            characters[start:end] = _blank(text[start:end])
        elif token.children:
            _blank_inline(page, text, characters, token.children, start, end)
    return "".join(characters)


def _blank_inline(page: Page, text: str, characters: list[str], tokens: list[Any], at: int, end: int) -> None:
    """The parser gives no offsets within a paragraph, so each token is looked for after the one before."""
    struck_from = at
    for token in tokens:
        marks = {"text": token.content, "image": "![", "link_close": "", "link_open": "<" if token.markup else "["}
        written = marks.get(token.type, token.markup)
        if (start := text.find(written, at, end)) < 0:
            return
        at = start + len(written)
        if token.type in ("link_close", "image") and (closing := _LINK_END.search(text, at, end)):
            start, at = start if token.type == "image" else closing.start(), closing.end()
        elif token.type == "code_inline" and (closer := text.find(written, at, end)) >= 0:
            characters[start:at] = _blank(written)
            start, at = closer, closer + len(written)
        elif token.type == "s_open":
            struck_from = start
        elif token.type == "s_close":
            start = struck_from
        if token.type in ("image", "s_close"):
            page.doubt(Word("", start, at), "is a picture, and was left out" if token.type == "image" else _STRUCK)
        if token.type != "text":
            content = token.content if token.type == "text_special" else ""  # an entity or an escape
            characters[start:at] = content + _blank(text[start + len(content) : at])
