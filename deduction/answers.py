"""What the prover, a rule book and a network all return: an answer, with the steps of its proof."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, is_dataclass
from typing import Any, Literal

from deduction.layout import Document
from deduction.layout.page import quoted

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# What each answerer fills in, after the question, the answer and the status.
_FIELDS = {
    "rulebook": ("proof", "reading", "warnings", "matches", "proofs", "missing", "depth", "cases"),
    "prover": ("depth", "proof", "warnings", "cases"),
    "ima-fc": ("proof", "reading", "warnings"),
    "ima-wm": ("probability", "proof", "warnings"),
    "classifier": ("probability", "sentences", "attention", "proof", "warnings", "lines"),
}


def printable(text: str) -> str:
    """`text` with escape sequences and other control characters spelled out."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


@dataclass(frozen=True)
class SentenceReading:
    """How a sentence was read, in plain English. `form` is empty if nothing was, and `warning` then says why."""

    text: str
    form: str
    confidence: float = 1.0
    warning: str | None = None
    sentence: int | None = None
    line: int | None = None


@dataclass(frozen=True)
class Step:
    """One use of sentence number `sentence`, counted from 0, or of a table's row, or else a remark on the proof."""

    finding: str
    sentence: int | None = None
    text: str | None = None  # the sentence or the row, as it is written
    line: int | None = None  # or the number of the row
    entity: str | None = None  # what stands for the rule's first variable
    concludes: str = ""
    failed: str | None = None  # why the rule does not apply
    missing: tuple[str, ...] = ()  # each condition that does not hold
    is_stated: bool = False  # the sentence is a fact

    @classmethod
    def citing(cls, document: Document, number: int, finding: str, **details: Any) -> "Step":
        sentence = document.sentences[number]
        return cls(finding, number, sentence.text, sentence.line, **details)

    @property
    def citation(self) -> str:
        text = " ".join((self.text or "").split())
        if self.sentence is None:
            return f"[row {self.line}] {text}" if self.line else text
        line = "" if self.line in (1, self.sentence + 1) else f", line {self.line}"
        return f"[{self.sentence + 1}{line}] {text}"

    def __str__(self) -> str:
        return f"{self.citation}  {self.finding}".lstrip()


def place_of(document: Document, number: int) -> str:
    return f"sentence {number + 1} on line {document.sentences[number].line}"


def quotation_of(document: Document, number: int) -> str:
    """A sentence as the subject of a warning."""
    return f"{place_of(document, number)}, {quoted(document.sentences[number].text)},"


@dataclass(frozen=True, repr=False)
class Answer:
    """With an `answer`, the status is "proved", "denied" or "unprovable", or empty from a network that has no proof.

    With None, it is "unknown", "undetermined", "contradictory", "unread" or "withheld". The closed world's status is
    that of what the question asks about, whether or not it is negated; the other logics' is that of the question.
    """

    question: str
    answer: bool | None
    status: str
    proof: tuple[Step, ...] = ()  # from the facts to the question, or for a failure from the question back
    warnings: tuple[str, ...] = ()
    depth: int | None = None  # the number of rules in the proof's longest chain
    reading: SentenceReading = SentenceReading("", "")
    matches: list[str] | None = None  # for "who", "which", "what" and "anyone"
    proofs: Mapping[str, tuple[Step, ...]] = field(default_factory=dict)  # of each match
    missing: tuple[str, ...] = ()  # the unmet conditions of every rule that could have made it true
    cases: tuple[tuple[str, ...], ...] = ()  # one in which an unknown statement holds, and one in which it fails
    probability: float | None = None  # of "true", as `ima.predict` gives it
    attention: tuple[tuple[float, ...], ...] = ()  # [iterations][sentences]
    sentences: tuple[str, ...] = ()  # that the attention is over
    lines: tuple[int, ...] = ()  # of those sentences
    answerer: Literal["rulebook", "prover", "ima-fc", "ima-wm", "classifier"] = "rulebook"

    @property
    def label(self) -> str:
        return self.status if self.answer is None else str(self.answer).lower()

    def to_dict(self) -> dict[str, Any]:
        found = {key: _as_json(getattr(self, key)) for key in ("question", "answer", "status", *_FIELDS[self.answerer])}
        return found | {"proof": None} if self.answerer == "classifier" else found

    def __repr__(self) -> str:
        headline = f"{self.question}  {self.label}"
        if self.matches:
            headline += f": {', '.join(self.matches)}"
        elif self.probability is not None and self.status not in ("unread", "undetermined"):
            headline += f" (P(true) = {self.probability:.2f})"
        elif self.answerer == "prover" and self.answer is not None:
            headline += f" (depth {self.depth})"
        lines = list(dict.fromkeys(map(str, self.proof)))
        if self.status == "unprovable" and not lines:
            lines.append("No sentence states or concludes it.")
        if self.attention and self.status != "unread":
            lines.append("".join(f"{n:>6}" for n in range(1, len(self.attention) + 1)) + "  attention by iteration")
            for sentence, *weights in zip(self.sentences, *self.attention, strict=True):
                lines.append("".join(f"{weight:6.2f}" for weight in weights) + f"  {sentence}")
        return printable("\n  ".join([headline, *lines]))


def _as_json(value: Any) -> Any:
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        return {key: _as_json(part) for key, part in value.items()}
    return list(map(_as_json, value)) if isinstance(value, tuple) else value
