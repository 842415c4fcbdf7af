"""Text as people type it: lines wrapped in mid-sentence, and labels, bullets and numbers before the sentences."""

import re
from typing import Any

_HEADING = r"(?:input\s+)?(?:fact|rule|premise)s?|context|theory|question|statement|[frq]"
_LABEL = rf"\(?(?:{_HEADING})(?:\s*#?\d+)?(?::\)?|\):)|(?:rule|fact)\s+\d+(?:[.)]| -)(?=\s)"
_LEAD_IN = r"(?:is the following statement )?true(?:/| or )false[:?]"
_NUMBER = r"\(\d+\)|\(?[a-z]\)(?=\s)|\d+\)(?=\s)|\d+\.(?=[ \t]+\S)|[-*>•](?=[ \t])"
_MARKS = re.compile(
    rf"(?:^|(?<=[.!?]\s))[ \t]*(?:(?:{_LABEL}|{_NUMBER}|{_LEAD_IN})[ \t]*)+",
    re.IGNORECASE | re.MULTILINE,
)
_MAY_HAVE_MARKS = re.compile(r"[:)\n\d•*>]|- |alse\?")
_WRAPPED_NUMBER = re.compile(r"\s*(?:(?!1\.)\d+\.|- \d)")  # unless a list has begun
_STOP = re.compile(r"[.!?][\"')\]”’]*(?:\s|$)")
_TITLE = re.compile(r"\b(?:mr|mrs|ms|dr|prof|st|mt)\.", re.IGNORECASE)  # as "the", it needs a word after it
_VERB = re.compile(r"is|are|do|does|have|can|cannot|\w+n['’]t|\w+[^\Wsui]s")
_NEVER_FIRST = re.compile(r"and|or|then|is|are|does|do|has|have|not|can|cannot|they|it|who|that")
_NEVER_LAST = re.compile(
    r"a|(?i:an|the|all|every|if|and|or|then|is|are|does|do|has|have|not|can|cannot|they|who|that|\w+n['’]t"
    r"|at|for|from|in|near|of|on|to|with)"
)
_LOOK_BACK = 100  # words


def untyped(texts: Any) -> Any:
    """With spaces in place of the marks and of the line breaks inside sentences, so that offsets still hold."""
    if isinstance(texts, list | tuple):
        return type(texts)(map(untyped, texts))
    if not isinstance(texts, str) or not _MAY_HAVE_MARKS.search(texts):
        return texts
    unmarked = _MARKS.sub(lambda marks: re.sub(r"\S", " ", marks[0]), texts)
    stops_left, in_list = len(_STOP.findall(unmarked)), False
    lines: list[str] = []
    unfinished: list[str] = []  # the words since the last sentence ended
    for typed, line in zip(texts.splitlines(keepends=True), unmarked.splitlines(keepends=True), strict=True):
        line = typed if unfinished and not in_list and _WRAPPED_NUMBER.match(typed) else line
        is_marked = len(line.lstrip()) < len(typed.lstrip())
        first, *later = (part.split() for part in _STOP.split(_TITLE.sub("The", line)))
        if unfinished and first and not is_marked and _goes_on(unfinished[-_LOOK_BACK:], first, stops_left > 0):
            lines[-1] = lines[-1].splitlines()[0].ljust(len(lines[-1]))
            unfinished += first
        else:
            unfinished = first
        unfinished = later[-1] if later else unfinished
        stops_left, in_list = stops_left - len(later), in_list or is_marked
        lines.append(line)
    return "".join(lines)


def _goes_on(before: list[str], after: list[str], has_stop_ahead: bool) -> bool:
    """Whether a line break between these words is inside a sentence. A line with no full stop may be a whole one."""
    if len(before) < 2 or len(after) < 2 or _NEVER_LAST.fullmatch(before[-1]) or _NEVER_FIRST.fullmatch(after[0]):
        return True
    if _lacks_conclusion(before) and (after[0].islower() or "then" in after or _count_verbs(before) < 2):
        return True
    if not after[0][0].islower() and after[0] != "-":
        return False
    are_clauses = _count_verbs(before) > 0 and _count_verbs(after) > 0
    if before[0].islower():
        return has_stop_ahead and not are_clauses
    # Here sentences begin with capitals, so only a whole clause can be a new one.
    return not are_clauses or (has_stop_ahead and not {"is", "are"} & {*after})


def _lacks_conclusion(words: list[str]) -> bool:
    ends = [place for place, word in enumerate(words) if word == "then" or word.endswith(",")]
    return words[0].lower() == "if" and (not ends or len(words) - ends[-1] < 3)


def _count_verbs(words: list[str]) -> int:
    """Roughly: a plural counts too."""
    return sum(bool(_VERB.fullmatch(word)) for word in words[1:])
