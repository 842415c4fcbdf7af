"""Which words count as one, and which may. Every comparison of wordings in a rule book starts here."""

import re
from difflib import SequenceMatcher
from functools import cache, lru_cache

from deduction.logic.formulas import SLOTS
from rulebook.english.lexicon import CLOSED, entry, is_listed, root, synonyms
from rulebook.english.unread_words import SIGNS

ALL_RULES = re.compile(r"(?i)\b(?:(?:none|all|any) of (?:this|that)|the above|(?:these|those) (?:rules|rights))\b")
_SHARED_LETTERS = 6  # "suspension" and "suspended" are one clue
_SLIP_RATIO = 0.82


@lru_cache(maxsize=2**14)
def stems(phrase: str) -> frozenset[str]:
    """The roots of its content words. Two phrases with the same stems are likely to mean the same."""
    return frozenset(map(root, content_words(phrase)))


@cache
def listed_stems(name: str) -> frozenset[str]:
    """Of a list in `doubts.toml`."""
    return frozenset(map(root, SIGNS.get(name, ())))


def content_words(phrase: str) -> list[str]:
    return [word for word in phrase.split() if word not in CLOSED and word not in SLOTS and word[0] != "\0"]


@lru_cache(maxsize=2**14)
def clues(text: str) -> frozenset[str]:
    """Its stems, cut short so that all forms of a word meet. Two texts with a clue in common may be about one thing."""
    words = stems(" ".join(re.findall(r"[^\W\d_]{2,}", text.lower()))) - listed_stems("light")
    return frozenset(word[:_SHARED_LETTERS] for word in words)


@cache
def listed_clues(name: str) -> frozenset[str]:
    return clues(" ".join(SIGNS[name]))


@lru_cache(maxsize=2**14)
def related(words: frozenset[str]) -> frozenset[str]:
    """The clues by which a fact may speak of the same: "husband" for "married"."""
    return frozenset().union(*(group for group in map(clues, SIGNS["related"]) if group & words))


@lru_cache(maxsize=2**14)
def opposites(words: frozenset[str]) -> frozenset[str]:
    """The clues that say the contrary: "dangerous" and "unsafe" for "safe"."""
    pairs = [tuple(map(clues, pair.split("/"))) for pair in SIGNS["contraries"]]
    listed = (other for pair in pairs for side, other in (pair, pair[::-1]) if side & words)
    prefixed = ((prefix + word)[:_SHARED_LETTERS] for word in words if word[3:] for prefix in ("un", "in", "non"))
    return frozenset(prefixed).union(*listed) - words


def has_sign(text: str, *lists: str) -> bool:
    """Whether it has a form of a word in one of these lists of `doubts.toml`."""
    words = set(re.findall(r"[a-z]+", text.lower().replace("n't", " not")))
    words |= {lemma for word in words for cost, lemma in entry(word).verbs.values() if cost < 1}
    words |= {entry(word).singular for word in words}
    return any(not words.isdisjoint(SIGNS[name]) for name in lists)


def names_rules(text: str) -> bool:
    return has_sign(text, "rules") or bool(ALL_RULES.search(text))


def is_near(first: str, second: str) -> bool:
    """Whether one word may be meant for the other: a synonym, a slip of the pen, or an abbreviation such as "mgr"."""
    short, long = sorted((first, second), key=len)
    if short[:_SHARED_LETTERS] == long[:_SHARED_LETTERS] or long in synonyms().get(short, ()):
        return bool(short)
    if clues(first) & related(clues(second)):
        return True
    if short[:1] != long[0] or not (short + long).isalpha():
        return False
    letters = iter(long)
    if not is_listed(short) and all(letter in letters for letter in short):
        return True
    may_be_slip = len(long) - len(short) == 1 or not (is_listed(short) and is_listed(long))
    return may_be_slip and len(short) > 3 and SequenceMatcher(None, short, long).ratio() > _SLIP_RATIO
