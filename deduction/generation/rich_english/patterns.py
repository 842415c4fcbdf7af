"""The notation of `words/rich_patterns.toml`: `[a|b]` is one of its options, and `{name argument}` is a slot.

They nest, and are filled from the inside out and from the left. So `[{thing}|{role}]` draws two words and keeps one,
while `{[thing|role]}` chooses a class and draws one word.
"""

import re
import string
from collections.abc import Callable, Mapping
from random import Random

from deduction.word_lists import read_lists
from deduction.writing import with_article

from .lexicon import gerund, past, plural

PATTERNS = read_lists("rich_patterns")
_INNERMOST = re.compile(r"\{([^][{} ]+) ?([^][{}]*)\}|\[([^][{}]*)\]")
_INFLECTIONS: dict[str, Callable[[str], str]] = {
    "a": with_article,
    "capital": string.capwords,
    "gerund": gerund,
    "participle": lambda verb: past(verb, participle=True),
    "plural": plural,
}


def expand(pattern: str, rng: Random, fields: Mapping[str, str], slot: Callable[[str, str], str]) -> str:
    """`slot` fills those that are neither one of `fields` nor an inflection."""
    while match := _INNERMOST.search(pattern):
        name, argument, options = match.groups()
        if not name:
            filling = rng.choice(options.split("|"))
        elif name in fields:
            filling = fields[name]
        else:
            filling = _INFLECTIONS[name](argument) if name in _INFLECTIONS else slot(name, argument)
        pattern = pattern[: match.start()] + filling + pattern[match.end() :]
    return pattern
