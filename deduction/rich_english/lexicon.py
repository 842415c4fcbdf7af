"""Drawing and inflecting words. One listed word in 12 is kept for the held-out data; in the wide edition, one in 36."""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from random import Random

from deduction.rich_english import wide_words, word_lists
from deduction.rich_english.word_lists import listed

_LISTS = {
    "role": word_lists.ROLES,
    "creature": word_lists.CREATURES + word_lists.PLAIN_ANIMALS,
    "thing": word_lists.THINGS,
    "stuff": word_lists.STUFF,
    "adjective": word_lists.ADJECTIVES + word_lists.PLAIN_ADJECTIVES + word_lists.TRICKY_ADJECTIVES * 2,
    "transitive": word_lists.TRANSITIVE + word_lists.PLAIN_VERBS * 2 + word_lists.TRICKY_VERBS,
    "intransitive": word_lists.INTRANSITIVE,
    "name": word_lists.NAMES + word_lists.PLAIN_NAMES,
}
_WIDE_LISTS = {
    "role": wide_words.ROLES,
    "creature": wide_words.CREATURES,
    "thing": wide_words.THINGS,
    "stuff": wide_words.STUFF,
    "adjective": wide_words.ADJECTIVES,
    "transitive": wide_words.TRANSITIVE,
    "intransitive": wide_words.INTRANSITIVE,
    "name": wide_words.NAMES + wide_words.PLACES,
}
_CAPITALISED = ("role", "thing", "adjective")  # now and then: "a Subscriber", "a French citizen"
_WIDE_SHARE = 0.7  # the first edition's words are the commoner ones, and get the rest to themselves
IRREGULAR_PLURALS = word_lists.IRREGULAR_PLURALS | dict(pair.split("/") for pair in wide_words.PLURAL_FORMS)
IRREGULAR_VERBS = word_lists.IRREGULAR_VERBS | {
    base: (past, participle) for base, past, participle in (forms.split("/") for forms in wide_words.VERB_FORMS)
}
_PARTICIPLES = {participle for base, (_, participle) in IRREGULAR_VERBS.items() if participle != base}
_PLAIN = {*word_lists.PLAIN_NAMES, *word_lists.PLAIN_ADJECTIVES, *word_lists.PLAIN_ANIMALS, *word_lists.PLAIN_VERBS}
_TRICKY = {*word_lists.TRICKY_ADJECTIVES, *word_lists.TRICKY_VERBS}
_ONSETS = listed("b bl br ch d dr f fl g gl gr j k kr l m n p pl r s sh sn st t tr v w y z")
_VOWELS = ["a", "e", "i", "o", "u", "a", "o", "oo"]
_CODAS = listed("b ck d f g k l ld m mp n nd nk p r rk rt sh t th x z")
_INVENTED_ENDINGS = {
    "adjective": ("", "", "", "y", "ous", "al", "ic", "ful", "ive", "ish", "e", "less", "ly"),
    "name": ("", "", "a", "o", "y", "e", "us", "s", "ie", "i"),
    "transitive": ("", "", "", "e"),
    "intransitive": ("", "", "", "e"),
}
_INVENTED_NOUN_ENDINGS = ("", "", "", "", "us", "us", "er", "e", "y", "a", "on")


def is_held_out(word: str, wide: bool = False) -> bool:
    return word not in _PLAIN and word not in _TRICKY and zlib.crc32(word.encode()) % (36 if wide else 12) == 0


@cache
def _available(word_class: str, held_out: bool, wide: bool, added: bool) -> list[str]:
    return [word for word in (_WIDE_LISTS if added else _LISTS)[word_class] if is_held_out(word, wide) == held_out]


@cache
def words_of(*word_classes: str) -> frozenset[str]:
    return frozenset(word for lists in (_LISTS, _WIDE_LISTS) for name in word_classes for word in lists[name])


def _root(word: str) -> str:
    return re.sub(r"(?<=...)(?:ing|ed|[esy]+)$", "", word.lower())


class Lexicon:
    """The words of one theory. No two share a root, so two phrases mean the same only when they are the same."""

    def __init__(self, rng: Random, held_out: bool, invented_share: float, wide: bool = False) -> None:
        self.rng = rng
        self.held_out = held_out
        self.invented_share = invented_share
        self.wide = wide
        self._roots: set[str] = set()

    def draw(self, word_class: str, among: Sequence[str] = ()) -> str:
        added = self.wide and (self.held_out or self.rng.random() < _WIDE_SHARE)
        choices = among or _available(word_class, self.held_out, self.wide, added)
        tries = 0 if not among and self.rng.random() < self.invented_share else 8
        while True:
            word = self.rng.choice(choices) if tries > 0 else self._invent(word_class)
            tries -= 1
            if (root := _root(word)) not in self._roots:
                self._roots.add(root)
                capital = self.wide and word_class in _CAPITALISED and not among and self.rng.random() < 0.015
                return word.capitalize() if capital and word not in IRREGULAR_PLURALS else word

    def reserve(self, words: Sequence[str]) -> bool:
        """Take the words of a ready-made phrase, if none is taken or held out."""
        roots = set(map(_root, words))
        singulars = {form for word in words for form in (word, word.removesuffix("s"), word.removesuffix("es"))}
        if roots & self._roots or any(is_held_out(word, True) for word in singulars & words_of(*_LISTS)):
            return False
        self._roots |= roots
        return True

    def _invent(self, word_class: str) -> str:
        pick = self.rng.choice
        word = "".join(pick(_ONSETS) + pick(_VOWELS) for _ in range(2)) + pick(_CODAS)
        word += pick(_INVENTED_ENDINGS.get(word_class, _INVENTED_NOUN_ENDINGS))
        return word.capitalize() if word_class == "name" else word


def _with_s(word: str) -> str:
    if word.endswith(("s", "x", "z", "ch", "sh")) or word == "go":
        return word + "es"
    return word[:-1] + "ies" if re.search("[^aeiou]y$", word) else word + "s"


def plural(noun: str) -> str:
    return IRREGULAR_PLURALS.get(noun) or _with_s(noun)


def third_person(verb: str) -> str:
    return "has" if verb == "have" else _with_s(verb)


def _before_vowel(verb: str) -> str:
    if re.fullmatch("[^aeiou]+[aeiou][bgmnprt]", verb) or verb.endswith("mit") or verb == "reset":
        return verb + verb[-1]
    return verb[:-1] if verb.endswith("e") and not verb.endswith("ee") else verb


def gerund(verb: str) -> str:
    return _before_vowel(verb) + "ing"


def past(verb: str, participle: bool = False) -> str:
    if verb in IRREGULAR_VERBS:
        return IRREGULAR_VERBS[verb][participle]
    return verb[:-1] + "ied" if re.search("[^aeiou]y$", verb) else _before_vowel(verb) + "ed"


def is_participle(word: str) -> bool:
    return word in _PARTICIPLES or bool(re.fullmatch("[a-z]{2,}[^e]ed", word))


def article(word: str) -> str:
    return "an" if word[0].lower() in "aeiou" else "a"
