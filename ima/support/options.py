"""Frozen options, each declared once. The name of a field is both a keyword in Python and a flag of the command."""

import difflib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

from deduction.errors import InputError
from ima.support import values


class UnknownKeyword(InputError, TypeError):
    pass


class Option(NamedTuple):
    kind: Callable[[Any], Any] = values.text
    metavar: str | None = None
    help: str | None = None
    several: bool = False
    choices: Sequence[str] | None = None
    required: bool = False


def option(*rules: Any, default: Any = None, **named_rules: Any) -> Any:
    return field(default=default, metadata={"option": Option(*rules, **named_rules)})


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def refuse_unknown(keywords: Collection[str], known: Collection[str]) -> None:
    for keyword in sorted(set(keywords) - set(known)):
        close = difflib.get_close_matches(keyword, known, n=1)
        remedy = f"did you mean {close[0]}?" if close else f"the keywords are {', '.join(known)}"
        raise UnknownKeyword(f"unknown keyword {keyword!r}; {remedy}")


@dataclass(frozen=True, kw_only=True)
class Options:
    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """None stands for a keyword's default."""
        refuse_unknown(keywords, [each.name for each in fields(cls)])
        return cls(**{name: value for name, value in keywords.items() if value is not None})

    @classmethod
    def declared(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls) if each.metadata}

    def __post_init__(self) -> None:
        for name, rules in self.declared().items():
            if (value := getattr(self, name)) is None:
                if rules.required:
                    raise InputError(f"{name} is missing; give {rules.help}")
                continue
            try:
                if rules.choices and value not in rules.choices:
                    raise ValueError(f"{value!r} is not one of {', '.join(rules.choices)}")
                value = tuple(map(rules.kind, values.listed(value))) if rules.several else rules.kind(value)
                if rules.several and not value and rules.kind is not values.setting:
                    raise ValueError("the list is empty; give at least one")
            except (ValueError, TypeError) as error:
                raise InputError(f"{flag(name)}: {error}") from None
            object.__setattr__(self, name, value)
