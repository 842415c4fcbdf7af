"""Drawing and inflecting words."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from random import Random

from deduction.generation.dice import T
from deduction.verbs import with_s
from deduction.word_lists import read_lists

from .editions import FIRST, WIDE, Edition

WORDS = read_lists("rich_english")
COMMON, PLAIN, _TRICKY, SMALL = (WORDS[table] for table in ("common", "plain", "tricky", "small"))
_LISTS = {name: words + PLAIN.get(name, []) for name, words in COMMON.items()}
_LISTS["adjective"] += _TRICKY["adjective"] * 2
_LISTS["transitive"] += PLAIN["transitive"] + _TRICKY["transitive"]
_CAPITALISED = ("role", "thing", "adjective")  # now and then: "a Subscriber", "a French citizen"
_ADDED_SHARE = 0.7  # where an edition adds words; the common ones get the rest to themselves
IRREGULAR_PLURALS = dict(pair.split("/") for pair in WORDS["irregular_plurals"] + WIDE.added["irregular_plurals"])
_VERB_FORMS = [forms.split("/") for forms in WORDS["irregular_verbs"] + WIDE.added["irregular_verbs"]]
IRREGULAR_VERBS = {base: (past, participle) for base, past, participle in _VERB_FORMS}
_PARTICIPLES = {participle for base, (_, participle) in IRREGULAR_VERBS.items() if participle != base}
_NEVER_HELD_OUT = {word for words in (*PLAIN.values(), *_TRICKY.values()) for word in words}
EMPTY_NOUNS = SMALL["empty_nouns"]


def is_held_out(word: str, edition: Edition = FIRST) -> bool:
    return word not in _NEVER_HELD_OUT and zlib.crc32(word.encode()) % edition.hold_out_every == 0


def usual(words: Iterable[str]) -> list[str]:
    return [word for word in words if not is_held_out(word, WIDE)]


@cache
def _available(word_class: str, held_out: bool, edition: Edition, added: bool) -> list[str]:
    return [word for word in (edition.added if added else _LISTS)[word_class] if is_held_out(word, edition) == held_out]


@cache
def words_of(*word_classes: str) -> frozenset[str]:
    return frozenset(word for lists in (_LISTS, WIDE.added) for name in word_classes for word in lists[name])


@lru_cache(maxsize=16384)
def _root(word: str) -> str:
    return re.sub(r"(?<=...)(?:ing|ed|[esy]+)$", "", word.lower())


class Lexicon:
    """The words of one theory. No two share a root, so two phrases mean the same only when they are the same."""

    def __init__(self, rng: Random, held_out: bool, edition: Edition) -> None:
        self.rng, self.held_out, self.edition = rng, held_out, edition
        self.invented_share = rng.choice(edition.invented_shares)
        self._roots: set[str] = set()

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def widely(self, probability: float) -> bool:
        return self.edition.wide and self.chance(probability)

    def pick(self, *options: T) -> T:
        return self.rng.choice(options)

    def draw(self, word_class: str, among: Sequence[str] = ()) -> str:
        added = bool(self.edition.added) and (self.held_out or self.chance(_ADDED_SHARE))
        choices = among or _available(word_class, self.held_out, self.edition, added)
        tries = 0 if not among and self.chance(self.invented_share) else 8
        while True:
            word = self.rng.choice(choices) if tries > 0 else self._invent(word_class)
            tries -= 1
            if (root := _root(word)) not in self._roots:
                self._roots.add(root)
                capital = word_class in _CAPITALISED and not among and self.widely(0.015)
                return word.capitalize() if capital and word not in IRREGULAR_PLURALS else word

    def reserve(self, words: Sequence[str]) -> bool:
        """Take the words of a ready-made phrase, if none is taken or held out."""
        roots = set(map(_root, words))
        singulars = {form for word in words for form in (word, word.removesuffix("s"), word.removesuffix("es"))}
        if roots & self._roots or any(is_held_out(word, self.edition) for word in singulars & words_of(*_LISTS)):
            return False
        self._roots |= roots
        return True

    def _invent(self, word_class: str) -> str:
        pick = self.rng.choice
        word = "".join(pick(SMALL["onsets"]) + pick(SMALL["vowels"]) for _ in range(2)) + pick(SMALL["codas"])
        word += pick(WORDS["endings"].get(word_class, WORDS["endings"]["noun"]))
        return word.capitalize() if word_class == "name" else word


def plural(noun: str) -> str:
    before, space, head = noun.rpartition(" ")
    return before + space + (IRREGULAR_PLURALS.get(head) or with_s(head))


@lru_cache(maxsize=4096)
def third_person(verb: str) -> str:
    """Unlike `deduction.verbs.third_person`, it adds no "es" after other "o"s, and the released rows depend on that."""
    return {"have": "has", "go": "goes"}.get(verb) or with_s(verb)


def _before_vowel(verb: str) -> str:
    if re.fullmatch("[^aeiou]+[aeiou][bgmnprt]", verb) or verb.endswith("mit") or verb == "reset":
        return verb + verb[-1]
    return verb[:-1] if verb.endswith("e") and not verb.endswith("ee") else verb


def gerund(verb: str) -> str:
    return _before_vowel(verb) + "ing"


@lru_cache(maxsize=4096)
def past(verb: str, participle: bool = False) -> str:
    if verb in IRREGULAR_VERBS:
        return IRREGULAR_VERBS[verb][participle]
    return verb[:-1] + "ied" if re.search("[^aeiou]y$", verb) else _before_vowel(verb) + "ed"


def is_participle(word: str) -> bool:
    return word in _PARTICIPLES or bool(re.fullmatch("[a-z]{2,}[^e]ed", word))
