"""Blanking out comments, code and Markdown's marks. The text keeps its length, so offsets stay true."""

import re
from functools import cache, partial
from itertools import accumulate
from typing import Any

from deduction.layout.page import Page
from deduction.layout.text.characters import FILLER

_MAYBE_MARKDOWN = re.compile(r"[*_`\[\\&]|~~|<\S+>|^ *(?:==|--)", re.MULTILINE)
_COMMENT = re.compile(
    r"<!--.*?(?:-->|(\Z))|(?<!\S)/\*.*?(?:\*/|(\Z))"
    r"|(?<!\S)(?:\{#.*?(?:#\}|(\Z))|\(\*\s.*?(?:\*\)|(\Z))|\{-.*?(?:-\}|(\Z)))|(?<![^\s.\ufeff])//[^\n]*",
    re.DOTALL,
)
_QUOTED_BLOCK = re.compile(r"""("{3}|'{3}).*?(?:\1|\Z)""", re.DOTALL)
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")  # as pasted from a terminal
_PART_LABEL = re.compile(r"(?i)\((?:input\s+)?(?:facts|rules):\)")  # as in the figures of Bao et al. 2022
_TAG = re.compile(r"(?i)</?(?:b|i|u|em|strong|span|div|p|br|ul|ol|li|h[1-6]|a|html|body)(?:\s[^<>\n]{0,300})?/?>")
_STRUCK_HTML = re.compile(r"(?is)<(s|del|strike)>.*?(?:</\1>|\Z)")
_LINK_END = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])?|>")
_STRUCK = "is struck through, and was left out"


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    # Indented text is seldom code in a policy, and `lines` knows more kinds of list than Markdown has.
    parser = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
    return parser.disable(["code", "list", "blockquote", "heading", "text_join"])


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", FILLER, text)


def without_markup(page: Page, text: str) -> tuple[str, set[int]]:
    """`text` with fillers for all that is not prose, and the offsets of the lines that are underlined as headings."""

    def comment(found: re.Match[str]) -> str:
        if found.lastindex:
            page.doubt_span(*found.span(), "opens a comment that is never closed, and was left out", grave=True)
        return _blank(found[0])

    def quoted_block(found: re.Match[str]) -> str:
        page.doubt_span(*found.span(), "is in triple quotes, and was left out; remove them to have it read", True)
        return _blank(found[0])

    def struck(found: re.Match[str]) -> str:
        page.doubt_span(*found.span(), _STRUCK)
        return _blank(found[0])

    for mark in (_COLOUR, _PART_LABEL):
        text = mark.sub(lambda found: _blank(found[0]), text)
    text = _QUOTED_BLOCK.sub(quoted_block, text)
    text = _TAG.sub(partial(_tag, []), _STRUCK_HTML.sub(struck, _COMMENT.sub(comment, text)))
    if not _MAYBE_MARKDOWN.search(text):
        return text, set()
    characters, underlined = list(text), set()
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    for token in _parser().parse(text.replace("\ufeff", " "), notes := dict[str, Any]()):
        start, end = (starts[line] for line in token.map or (0, 0))
        if token.type == "fence":
            page.doubt_span(start, end, "is a block of code, and was left out; remove the fence to have it read", True)
            characters[start:end] = _blank(text[start:end])
        elif token.type == "heading_open":
            underlined.add(starts[token.map[1] - 2])
        elif token.type == "inline":
            _blank_inline(page, text, characters, token.children, start, end)
    for reference in notes.get("references", {}).values():
        start, end = (starts[line] for line in reference["map"])
        if re.search(r"\]: *<?(?:\w+:|[./#])", text[start:end]):
            characters[start:end] = _blank(text[start:end])
    return "".join(characters), underlined


def _tag(lists: list[str], found: re.Match[str]) -> str:
    """`lists` has those that are open. There is no room to indent, so each depth has its own bullet."""
    name = re.split(r"[\s>]", found[0][1:].lower())[0]
    is_block = name.strip("/") in ("p", "div", "br", "li", "ul", "ol") or name[-1].isdigit()
    if name in ("ul", "ol"):
        lists.append(name)
    elif name in ("/ul", "/ol"):
        del lists[-1:]
    bullet = "-*+\u2022\u25e6"[len(lists[1:5])]
    mark = f"\n{bullet} " if name == "li" else "\n## " if name[0] == "h" and name[-1].isdigit() else "\n" * is_block
    return mark.ljust(len(found[0]), FILLER)


def _blank_inline(page: Page, text: str, characters: list[str], tokens: list[Any], at: int, end: int) -> None:
    """The parser gives no offsets within a paragraph, so each token is looked for after the one before."""

    def replace(start: int, stop: int, content: str = "") -> int:
        characters[start:stop] = content + _blank(text[start + len(content) : stop])
        return stop

    struck_from = at
    for token in tokens:
        written = token.content if token.type == "text" else token.markup
        if token.type in ("link_close", "image"):
            start = text.find("![", at, end) if token.type == "image" else at
            if start < 0 or not (closing := _LINK_END.search(text, start, end)):
                return
            if token.type == "image":
                page.doubt_span(start, closing.end(), "is a picture, and was left out")
            at = replace(start if token.type == "image" else closing.start(), closing.end())
            continue
        if token.type == "link_open":
            written = "<" if token.markup == "autolink" else "["
        if (start := text.find(written, at, end)) < 0:
            return
        at = start + len(written)
        if token.type != "text":
            replace(start, at, token.content if token.type == "text_special" else "")
        if token.type == "code_inline" and (start := text.find(written, at, end)) >= 0:
            at = replace(start, start + len(written))
        elif token.type == "s_open":
            struck_from = start
        elif token.type == "s_close":
            page.doubt_span(struck_from, replace(struck_from, at), _STRUCK)
