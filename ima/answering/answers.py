"""What `ask` and `prove` return."""

from dataclasses import asdict, replace
from typing import Any, TypeVar

from ima.support.terminal import printable

Answer = TypeVar("Answer")


def strictly(answer: Any) -> Any:
    """No answer in place of a warned one. Its warnings are the reason."""
    if not answer.warnings or (answer.answer is None and getattr(answer, "status", "unknown") != "unknown"):
        return answer
    withheld: dict[str, Any] = {"status": "withheld", "matches": None, "proofs": {}}
    return replace(answer, answer=None, **{key: value for key, value in withheld.items() if hasattr(answer, key)})


class Answers(list[Answer]):
    """A list with an answer for each question, which prints as the command does."""

    def to_dict(self) -> list[dict[str, Any]]:
        """What the command's `--json` prints."""
        return [answer.to_dict() if hasattr(answer, "to_dict") else asdict(answer) for answer in self]  # type: ignore[call-overload]

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for answer in self for warning in getattr(answer, "warnings", ())))

    def __str__(self) -> str:
        return printable("\n\n".join(map(str, self)))

    def __repr__(self) -> str:
        return printable("\n".join([str(self), *(f"warning: {warning}" for warning in self.warnings)]))
