"""Seeded choices for the generators."""

import json
from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar
from zlib import crc32

from deduction.errors import InputError

T = TypeVar("T")

SPLITS = ("train", "validation", "test")


def check_split(split: str) -> None:
    if split not in SPLITS:
        raise InputError(f"unknown split {split!r}; choose one of {', '.join(SPLITS)}")


def home_split(content: object) -> str:
    """The only split in which `content` may appear."""
    return SPLITS[crc32(json.dumps(content).encode()) % len(SPLITS)]


class Dice:
    """Draws only on `Random.random`, the one method whose sequence Python promises never to change."""

    def __init__(self, *key: object) -> None:
        self.random = Random("/".join(map(str, key))).random

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]

    def take(self, pool: list[T]) -> T:
        """Remove one item from `pool`."""
        return pool.pop(int(self.random() * len(pool)))

    def shuffled(self, items: Iterable[T]) -> list[T]:
        random = self.random
        return sorted(items, key=lambda _: random())

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """`count` of the items, or all if there are fewer, in random order."""
        pool = list(items)
        return [self.take(pool) for _ in range(min(count, len(pool)))]
