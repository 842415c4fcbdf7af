"""Text as people type it: lines wrapped in mid-sentence, and labels, bullets and numbers before the sentences."""

import re
from typing import Any

_LABEL = (
    r"\(?(?:(?:input )?(?:fact|rule|premise)s?|context|theory|question|statement|[frq](?=\d))(?: ?#?\d+)?(?::\)?|\):)"
)
_NUMBER = r"(?:rule|fact) \d+[.)](?=\s)|\(\d+\)|\(?[a-z]\)(?=\s)|\d+\)(?=\s)"
_MARKS = re.compile(
    rf"(?:^|(?<=[.!?]\s))[ \t]*(?:(?:{_LABEL}|{_NUMBER}|^[ \t]*(?:\d+\.|[-*>•])(?=[ \t]+\S))[ \t]*)+"
    r"|(?<=[.?]\s)true(?:/| or )false\?",
    re.IGNORECASE | re.MULTILINE,
)
_MAY_HAVE_MARKS = re.compile(r"[:)\n\d•*>]|^\s*-|alse\?")
_STOP = re.compile(r"[.!?][\"')\]”’]*(?:\s|$)")
_TITLE = re.compile(r"\b(?:mr|mrs|ms|dr|prof|st|mt)\.", re.IGNORECASE)  # as "the", it needs a word after it
_VERB = re.compile(r"is|are|do|does|can|cannot|\w+n['’]t|\w+[^\Wsui]s")
_LOOK_BACK = 100  # words
_NEVER_FIRST = frozenset("and or then is are does do not can cannot they it who that".split())  # noqa: SIM905
_NEVER_LAST = frozenset("a an the all every if and or then is are does do not can cannot they who that".split())  # noqa: SIM905


def untyped(texts: Any) -> Any:
    """With spaces in place of the marks and of the line breaks inside sentences, so that offsets still hold."""
    if isinstance(texts, list | tuple):
        return type(texts)(map(untyped, texts))
    if not isinstance(texts, str) or not _MAY_HAVE_MARKS.search(texts):
        return texts
    pieces: list[str] = []
    unfinished: list[str] = []  # the words since the last sentence ended
    for line in texts.splitlines(keepends=True):
        bare = _MARKS.sub(lambda marks: " " * len(marks[0]), line)
        first, *later = (part.split() for part in _STOP.split(_TITLE.sub("The", bare)))
        if unfinished and first and not _MARKS.match(line) and _goes_on(unfinished, first):
            pieces[-1] = pieces[-1].splitlines()[0].ljust(len(pieces[-1]))
            unfinished += first
        else:
            unfinished = first
        unfinished = later[-1] if later else unfinished
        pieces.append(bare)
    return "".join(pieces)


def _goes_on(before: list[str], after: list[str]) -> bool:
    """Whether a line break between these words is inside a sentence. A line with no full stop may be a whole one."""
    if len(before) < 2 or len(after) < 2 or _is_open(before[-_LOOK_BACK:]) or after[0] in _NEVER_FIRST:
        return True
    return after[0].islower() and not (_has_verb(before[-_LOOK_BACK:]) and _has_verb(after))


def _is_open(words: list[str]) -> bool:
    words = [word.lower() for word in words]
    if words[0] == "if":
        ends = [place for place, word in enumerate(words) if word == "then" or word.endswith(",")]
        if not ends or len(words) - ends[-1] < 3:
            return True
    return words[-1] in _NEVER_LAST or words[-1].endswith((",", "n't", "n’t"))


def _has_verb(words: list[str]) -> bool:
    return any(_VERB.fullmatch(word) for word in words[1:])
