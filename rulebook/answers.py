"""What a rule book returns."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class SentenceReading:
    """How a sentence was read, in plain English. `form` is empty if nothing was, and `warning` then says why."""

    text: str
    form: str
    confidence: float
    warning: str | None
    sentence: int | None = None
    line: int | None = None


@dataclass(frozen=True)
class Step:
    """One use of sentence number `sentence`, counted from 0. For a table that is None, and `line` is the row."""

    sentence: int | None
    text: str
    entity: str | None  # what stands for the rule's first variable
    concludes: str
    failed: str | None = None  # why it does not apply
    line: int = 1
    missing: tuple[str, ...] = ()  # each condition that does not hold
    is_stated: bool = False  # the sentence is a fact

    @property
    def citation(self) -> str:
        if self.sentence is None:
            return f"[row {self.line}] {self.text}" if self.line else self.text
        line = "" if self.line in (1, self.sentence + 1) else f", line {self.line}"
        return f"[{self.sentence + 1}{line}] {' '.join(self.text.split())}"

    @property
    def finding(self) -> str:
        if self.failed is None:
            return "Stated." if self.is_stated else f"So {self.concludes}."
        if not self.missing:
            return f"Would show that {self.concludes}, but {self.failed}."
        return f"Does not show that {self.concludes}. Missing: {self.failed}."


@dataclass(frozen=True)
class Answer:
    """`answer` is None when `status` is "undetermined", "contradictory", "unread" or, under `strict`, "withheld".

    The status describes what the question asks about, whether or not it is negated; the others are "proved",
    "denied" and "unprovable". A proof runs from the facts to the question, and a failure from the question back.
    """

    question: str
    answer: bool | None
    status: str
    proof: tuple[Step, ...]
    reading: SentenceReading
    warnings: tuple[str, ...]
    matches: list[str] | None = None  # for "who", "which", "what" and "anyone"
    proofs: dict[str, tuple[Step, ...]] = field(default_factory=dict)  # of each match
    missing: tuple[str, ...] = ()  # the unmet conditions of every rule that could have made it true
    depth: int | None = 0  # the longest chain of rules in the proof

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        outcome = self.status if self.answer is None else str(self.answer).lower()
        lines = [f"{self.question}  {outcome}{': ' + ', '.join(self.matches) if self.matches else ''}"]
        lines += dict.fromkeys(f"  {step.citation}  {step.finding}" for step in self.proof)
        if self.status == "unprovable" and not self.proof:
            lines.append("  No sentence states or concludes it.")
        return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), "\n".join(lines))
