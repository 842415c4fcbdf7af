"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from ima.support.terminal import printable


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def escaped(words: str) -> str:
    """With nothing left for Markdown or HTML to act on. An underscore inside a word is never markup."""
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(words))


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    """A code span, inside which neither Markdown nor HTML has any effect."""
    text = one_line(text)
    fence, gap = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{gap}{text}{gap}{fence}"


def code_block(text: str, language: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{printable(text)}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    # A bar ends a cell even inside a code span.
    lines = ([re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in row] for row in (header, ["---"] * len(header), *rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)
