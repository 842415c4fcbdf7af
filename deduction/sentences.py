"""Where a sentence ends. The prover uses this pattern directly, and each tokenizer is built from it."""

import re

# Spelled out, because Python's `re` and the Oniguruma engine of `tokenizers` disagree on `\s`.
_LINE_BREAKS = r"\n\r\x0b\x0c\u0085\u2028\u2029"
SPACES = _LINE_BREAKS + r" \t\u00a0\u1680\u2000-\u200b\u202f\u205f\u3000\ufeff"
_CLOSERS = "\"')\\]\u201d\u2019"

_NEVER_LAST = ("mr", "mrs", "ms", "dr", "prof", "st", "mt", "vs", "e.g", "i.e", "cf")
_SOMETIMES_LAST = ("etc", "inc", "ltd", "co", "corp", "jr", "sr", "approx", "dept", "ph.d")


def _not_after(words: tuple[str, ...]) -> str:
    """Lookbehinds, placed after a full stop, that fail when it closes one of `words` in any case."""
    spellings = ("".join(f"[{c}{c.upper()}]" if c != "." else r"\." for c in word) for word in words)
    return "".join(rf"(?<!\b{spelling}\.)" for spelling in spellings)


_NOT_DOTTED = r"(?<!\.[A-Za-z]\.)"  # t.v., U.S.
_STOP = (
    r"[.!?](?<![.!?]{2})"
    rf"(?:(?:[.!?]+|(?<!\.)|{_not_after(_NEVER_LAST)}"
    rf"(?:{_NOT_DOTTED}{_not_after(_SOMETIMES_LAST)}|(?![{_CLOSERS}{SPACES}]+[a-z0-9(])))"
    rf"[{_CLOSERS}]*(?![^{SPACES}])"
    rf"|(?=[{_LINE_BREAKS}]|(?![^{SPACES}])(?![{SPACES}]*[^{SPACES}])))"
)
SENTENCE_END = rf"{_STOP}|[{_LINE_BREAKS}]"

_sentence_end = re.compile(SENTENCE_END)
_text = re.compile(rf"[^{SPACES}](?:.*[^{SPACES}])?", re.DOTALL)


def sentence_spans(context: str) -> list[tuple[int, int]]:
    """Start and end of each sentence, its closing punctuation included."""
    spans = []
    start = 0
    for end in _sentence_end.finditer(context):
        if text := _text.search(context, start, end.start()):
            spans.append((text.start(), end.end() if end[0][0] in ".!?" else text.end()))
        start = end.end()
    if text := _text.search(context, start):
        spans.append(text.span())
    return spans


def split_sentences(context: str) -> list[str]:
    """The sentences of `context` as written. A line break always ends one; the last needs no full stop."""
    return [context[start:end] for start, end in sentence_spans(context)]
