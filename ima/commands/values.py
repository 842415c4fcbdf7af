"""Parsers of flag values, which refuse bad ones by name."""

import json
import math
import re
from argparse import ArgumentTypeError
from typing import Any


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of at least 1")
    return int(text)


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**63:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to 2^63")
    return int(text)


def non_negative(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ArgumentTypeError(f"{text!r} is not a finite number of at least 0")
    return float(text)


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"{text!r} is not between 0 and 1")
    return float(text)


def numbers(text: str) -> list[int]:
    """Numbers and ranges: 0-2,5 is 0, 1, 2 and 5."""
    parts = [re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part.strip()) for part in text.split(",")]
    ranges = [range(int(part[1]), int(part[2] or part[1]) + 1) if part else range(0) for part in parts]
    if not all(ranges):
        raise ArgumentTypeError(f"{text!r} is not a list of numbers and rising ranges, such as 0-3,5")
    return sorted({number for each in ranges for number in each})


def setting(text: str) -> list[Any]:
    """NAME=VALUE, where the value is JSON or plain text."""
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE, such as num_iterations=6")
    try:
        return [name, json.loads(value)]
    except ValueError:
        return [name, value]
