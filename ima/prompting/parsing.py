"""The answer in a model's reply. Exported lm-eval tasks carry this file, so it imports only the standard library."""

import re

__all__ = ["parse_answer"]

_LABELS = {"false": 0, "true": 1, "unknown": 2, "uncertain": 2}
_LABEL = f"(?P<label>{'|'.join(_LABELS)})"
_MAX_CHARACTERS = 200_000  # of the reply's end; a longer one is a model in a loop
_NEARBY = 200  # characters

_THOUGHT_START = re.compile(r"<(?:think|thinking|thought)>|\[think\]")
_THOUGHT_END = re.compile(r"</(?:think|thinking|thought)>|\[/think\]")
_ENCLOSED = re.compile(r"\\boxed\{|<answer>")
_MARKUP = re.compile(r"\\[a-z]+\{|\\[][()]|</answer>|[*_`#$\"'“”‘’{}[\]]")
_PREMISES = r"(?:the|these) (?:given |provided )?(?:facts and rules|facts|rules|information)(?: given| provided)?"
_GROUNDS = rf"(?:based on|given|according to) {_PREMISES}"
_SO = rf"so|therefore|thus|hence|then|consequently|in conclusion|conclusion|(?:yes|no)(?=,)|{_GROUNDS}"
_LEAD = rf"(?:[->•] ?|\d+[.)] )?(?:(?:{_SO})[,:]? )*"
_ANSWER = r"(?:(?:the|my|our) )?(?:(?:final|correct|right) )?answer"
_STATEMENT = r"(?:the|this) (?:given )?statement is"
# "Answer: True" anywhere, or a sentence that starts "So the answer is true". The label may be on the next line.
_MARKED = re.compile(
    rf"(?:\banswer ?[:=]|(?:^|[.!?] ){_LEAD}{_ANSWER} is\b:?)\s*(?:answer:\s*)?(?:{_STATEMENT} )?(?:{_LABEL}\b)?",
    re.MULTILINE,
)
# A line that is only a label, a reply that opens with one, or the sentence "So the statement is true."
_BARE = re.compile(
    rf"(?:^(?=\w+[.!]?$)|\A(?=\w+[.!,])|(?:^|(?<=[.!?] )){_LEAD}{_STATEMENT}:? ){_LABEL}\b", re.MULTILINE
)
_CLEAN_END = re.compile(r" ?(?:$|[.!,;:(–—]|- |because\b|since\b)", re.MULTILINE)
_HEDGE = re.compile(
    r"[ ,;.(–—-]*(?:(?:or|nor|and|(?:only )?(?:if|when)|unless|assuming|provided|as long as|maybe|perhaps|probably"
    rf"|possibly|but)\b|{_LABEL}\b|\.\.|\?)|\nor\b"
)
# What may stand before a mark that is not the model's own answer: "Wrong answer:", "If he were, I would answer:".
_DISOWNED = re.compile(
    r"(?:\b(?:wrong|incorrect|(?<!only )possible|alternative|example)(?: to)?"
    r"|\b(?:not|cannot|never|(?:ca|do|wo|would|should|could)nt)(?: say)?"  # apostrophes are gone
    r"|(?:^|[.!?] )(?:if|unless|otherwise)\b[^.!?\n]*\bwould) ?\Z",
    re.MULTILINE,
)
# The reply's last words, where they are a verdict of another form: "... so it is false."
_CLOSING = re.compile(
    r"\b(?:(?:it|this|that|statement|claim|conclusion|answer)(?: is|s| must be| should be|(?= cannot))|so|therefore)"
    rf",? (?:actually |therefore |in fact )?(?P<denied>not |cannot be )?{_LABEL}[.!]?\Z"
)
_RETRACTION = re.compile(r"\b(?:wait|actually|correction|mistake|on second thoughts?)\b")
_ANOTHER_CASE = re.compile(r"^(?:facts and rules|statement|question):", re.MULTILINE)


def parse_answer(reply: str, labels: int = 2, question: str | None = None) -> int | None:
    """0 for false, 1 for true and, of three `labels`, 2 for unknown. None unless the reply commits to one.

    'The statement "Bob is big" is true' counts only if that is the `question`, since it may be about a step.
    """
    spoken = _THOUGHT_END.split(reply.lower())[-1]
    if _THOUGHT_START.search(spoken):
        return None
    text = _plain(_ENCLOSED.sub("\nanswer: ", spoken[-_MAX_CHARACTERS:]))
    if quoted := _plain((question or "").lower()).rstrip(".?!"):
        text = re.sub(rf"\bstatement(?: that|[,:])? {re.escape(quoted)}[.,]? is\b", "statement is", text)
    label = _marked_answer(text, marks, quoted) if (marks := _marks(text)) else _bare_answer(text)
    closing = _CLOSING.search(text[-_NEARBY:])
    if closing and (_LABELS[closing["label"]] == label) == bool(closing["denied"]):
        return None
    return label if label is not None and label < labels else None


def _plain(text: str) -> str:
    return "\n".join(" ".join(line.split()) for line in _MARKUP.sub("", text).splitlines() if line.strip())


def _marks(text: str) -> list[re.Match[str]]:
    """Without those that only head the reasoning, as in "Answer: Bob is big, so ..."."""
    marks = list(_MARKED.finditer(text))
    first = next((place for place, mark in enumerate(marks) if mark["label"]), len(marks))
    return marks[first:]


def _is_about_a_step(before: str, question: str) -> bool:
    """Whether a mark follows a question other than ours, as in "Is Bob big? Answer: True"."""
    if not (asked := re.search(r"([^.!?\n]*)\?\s*\Z", before)):
        return False
    words, ours = ({word.removesuffix("s") for word in each.split()} for each in (asked[1], question))
    is_ours = bool(ours) and ours <= words and ("not" in ours) == ("not" in words)
    return not (is_ours or words & {"statement", "claim", "false"})


def _marked_answer(text: str, marks: list[re.Match[str]], question: str) -> int | None:
    """The last one. It overrules others only by ending the reply, and not in a case that the model made up."""
    last = marks[-1]
    label, rest = _label(text, last), text[last.end() :]
    start = last.start() + last[0].startswith((".", "!", "?"))  # after the end of the sentence before
    before = text[max(0, start - _NEARBY) : start]
    if _DISOWNED.search(before) or ("\n" in rest and _is_about_a_step(before, question)):
        return None
    if _RETRACTION.search(rest) or any(_label(text, bare) != label for bare in _BARE.finditer(text, last.end())):
        return None
    if any(_label(text, mark) != label for mark in marks):
        between = text[marks[-2].end() : last.end()].replace("\nor\n", " ")
        in_one_line = "\n" not in between and _label(text, marks[-2]) != label
        if in_one_line or "\n" in rest or _ANOTHER_CASE.search(text, marks[0].end()):
            return None
    return label


def _bare_answer(text: str) -> int | None:
    """All must agree, and one must open or close the reply: in its middle it may be about a step."""
    found = list(_BARE.finditer(text))
    if not found or len({_label(text, bare) for bare in found}) > 1 or _RETRACTION.search(text, found[-1].end()):
        return None
    closes = not re.search(r"[.!?] |\n", text[found[-1].end() :])
    return _label(text, found[-1]) if found[0].start() == 0 or closes else None


def _label(text: str, match: re.Match[str]) -> int | None:
    is_firm = match["label"] and _CLEAN_END.match(text, match.end()) and not _HEDGE.match(text, match.end())
    return _LABELS[match["label"]] if is_firm else None
