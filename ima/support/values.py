"""The kinds of value that options take. Each function accepts the value itself, or its text from a command line."""

import json
import math
import os
import re
from typing import Any


def count(value: Any, least: int = 0) -> int:
    if not str(value).isdecimal() or not least <= int(value) < 2**63:
        raise ValueError(f"{value!r} is not a whole number of at least {least}, and under 2^63")
    return int(value)


def positive(value: Any) -> int:
    return count(value, 1)


def non_negative(value: Any) -> float:
    if not 0 <= float(value) < math.inf:
        raise ValueError(f"{value!r} is not a finite number of at least 0")
    return float(value)


def share(value: Any) -> float:
    if not 0 <= float(value) <= 1:
        raise ValueError(f"{value!r} is not between 0 and 1")
    return float(value)


def switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{value!r} is neither True nor False")
    return value


def text(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError(f"{value!r} is neither text nor a path")
    return os.fspath(value)


def path_or_object(value: Any) -> Any:
    """A model, a tokenizer or rows in memory, which whoever uses them checks."""
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def numbers(value: Any) -> tuple[int, ...]:
    """Numbers and ranges: 0-2,5 is 0, 1, 2 and 5."""
    written = value if isinstance(value, list | tuple | range | set) else str(value).split(",")
    parts = [re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", str(part).strip()) for part in written]
    ranges = [range(int(part[1]), int(part[2] or part[1]) + 1) if part else range(0) for part in parts]
    if not ranges or not all(ranges):
        raise ValueError(f"{value!r} is not a list of numbers and rising ranges, such as 0-3,5")
    return tuple(sorted({number for each in ranges for number in each}))


def setting(value: Any) -> tuple[str, Any]:
    """A name with its value, or NAME=VALUE, where the value is JSON or plain text."""
    if isinstance(value, list | tuple) and len(value) == 2:
        return value[0], value[1]
    name, equals, written = str(value).partition("=")
    if not equals:
        raise ValueError(f"{value!r} is not NAME=VALUE, such as num_iterations=6")
    try:
        return name, json.loads(written)
    except ValueError:
        return name, written


def listed(value: Any) -> list[Any]:
    """One value or several. A `DatasetDict` is a mapping too, and is one value."""
    if type(value) is dict:
        return list(value.items())
    return list(value) if isinstance(value, list | tuple) else [value]


def as_json(value: Any) -> Any:
    """An option's value for a record or a message. An object in memory becomes its <ClassName>."""
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    return value if type(value) is dict or isinstance(value, str | int | float | None) else f"<{type(value).__name__}>"


def as_text(value: Any) -> str:
    """As it would be typed after NAME=."""
    plain = as_json(path_or_object(value))
    if isinstance(plain, list):
        return ",".join(map(as_text, plain))
    return plain if isinstance(plain, str) else json.dumps(plain, default=str)
