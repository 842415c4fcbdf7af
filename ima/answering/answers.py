"""What `ask` and `prove` return."""

from dataclasses import replace
from typing import Any

from deduction.answers import Answer, printable


def network_finding(concludes: str, failed: str | None) -> str:
    return f"fails on {failed}" if failed else f"=> {concludes}"


def strictly(answer: Answer) -> Answer:
    """No answer in place of a warned one. Its warnings are the reason."""
    if not answer.warnings or (answer.answer is None and answer.status != "unknown"):
        return answer
    return replace(answer, answer=None, status="withheld", matches=None, proofs={})


class Answers(list[Answer]):
    """A list with an answer for each question, which prints as the command does."""

    def to_dict(self) -> list[dict[str, Any]]:
        """What the command's `--json` prints."""
        return [answer.to_dict() for answer in self]

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for answer in self for warning in answer.warnings))

    def __str__(self) -> str:
        return "\n\n".join(map(str, self))

    def __repr__(self) -> str:
        return printable("\n".join([str(self), *(f"warning: {warning}" for warning in self.warnings)]))
