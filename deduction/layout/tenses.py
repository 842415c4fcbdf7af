"""What a sentence says of another time, and what of the present. No reader tells the two apart."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from deduction.layout.grammar import (
    ARTICLES,
    AUXILIARIES,
    CONJUNCTIONS,
    LISTS,
    PLAIN_FORMS,
    PREPOSITIONS,
    PRONOUNS,
    SMALL_WORDS,
    SUBORDINATORS,
    is_rule,
    stem,
)
from deduction.verbs import looks_third_person

_BE = frozenset(["is", "are", "am", "isn't", "aren't", "be", "been", "being", "was", "were", "wasn't", "weren't"])
_HAVE = frozenset(["has", "have", "hasn't", "haven't", "had", "hadn't"])
_DO = frozenset(["does", "do", "doesn't", "don't", "did", "didn't"])
_FUTURE = frozenset(["will", "won't", "would"])
_ADVERBS = frozenset(["not", "never", "also", "already", "just", "once", "ever", "always", "often", "yet", "still"])
_SUBJECTS = PRONOUNS | LISTS["quantifiers"] | LISTS["relatives"]
_BEFORE_NO_VERB = (AUXILIARIES - _DO) | _BE | ARTICLES | PREPOSITIONS | {"their", "its", "his", "her", "your"}
_ENDS_PHRASE = AUXILIARIES | CONJUNCTIONS | SUBORDINATORS | LISTS["relatives"]
_MARKS = LISTS["past_or_future"] | LISTS["same_in_the_past"] | {"been", "going"}
_CONTRACTION = re.compile(r"'(?:ll|d|ve)$")
_SPELLED_OUT = {"'ll": "will", "'d": "had", "'ve": "have"}
_STATE = "is "  # opens the key of a participle
_VERB = "to "  # opens the key of a verb, so that "signed" is no other time of "the sign"


class Times(NamedTuple):
    """Keys, which are equal where a sentence of another time would be taken to hold now."""

    other: frozenset[str]
    present: frozenset[str]


@lru_cache(maxsize=2**14)
def marks_time(word: str) -> bool:
    return word in _MARKS or word.startswith("ex-") or bool(_plain_forms(word) or _CONTRACTION.search(word))


@lru_cache(maxsize=2**14)
def _plain_forms(word: str) -> tuple[str, ...]:
    """The stems that it may be the past or the participle of."""
    if word in PLAIN_FORMS:
        return (stem(PLAIN_FORMS[word]),)
    if len(word) < 4 or not word.endswith("ed") or word in ("need", "feed", "seed", "shed", "speed", "breed"):
        return ()
    rest = word[:-2]
    return rest, re.sub("i$", "y", rest), rest[:-1] if rest[-1] == rest[-2] else rest


def _spelled_out(words: Sequence[str]) -> Iterator[str]:
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if found := _CONTRACTION.search(word):
            yield from (word[: found.start()], _SPELLED_OUT[found[0]])
        elif word.endswith("'s") and following == "been":
            yield from (word[:-2], "has")
        elif word not in _ADVERBS and not (word.endswith("ly") and _plain_forms(following) and word not in _MARKS):
            yield word


def _phrase(words: Sequence[str], start: int) -> list[int]:
    """The places of the telling words from `start` on, up to a joint or a narrowing preposition."""
    places: list[int] = []
    for at, word in enumerate(words[start : start + 7], start):
        if word in _ENDS_PHRASE or (places and word in PREPOSITIONS):
            break
        places += [at] * (word not in SMALL_WORDS and word not in _BE)
    return places


def times_of(bare_words: Sequence[str]) -> Times:
    words, in_rule = list(_spelled_out(bare_words)), is_rule(bare_words)
    other, dated = set[str](), set[int]()
    for at, word in enumerate(words):
        if at in dated:
            continue
        if word.startswith("ex-"):
            other.add(stem(word[3:]))
            dated.add(at)
        elif _dates_its_phrase(words, at, in_rule):
            places = _phrase(words, at + 1)
            participles = [place for place in places[:2] if _plain_forms(words[place])]
            if word in _BE and participles and words[at + 1] not in ARTICLES:
                other.update([_STATE + words[participles[0]]] * (word != "been"))  # "has been banned" still holds
                dated.update(range(at, participles[0] + 1))
                continue
            if in_rule:  # its own verb may come next: "whoever was late pays"
                places = places[:1] + list(takewhile(lambda place: not looks_third_person(words[place]), places[1:]))
            # After "did", only the verb is past. "Did Kim pay" has its subject first.
            places = places[at == 0 and word in _DO :][: 1 if word in _DO else None]
            other.update(_VERB * (word in _DO) + stem(words[place]) for place in places)
            dated.update([at, *places])
        elif at and _is_past(words, at, in_rule):
            # A rule may well ask what someone has done, so only the very same deed in the present is in doubt.
            deed = "".join(f" {stem(words[place])}" for place in _phrase(words, at + 1)[:1]) if in_rule else ""
            other.update(_VERB + plain + deed for plain in _plain_forms(word) or [stem(word)])
            dated.add(at)
    present = set[str]()
    for at, word in enumerate(words):
        if at not in dated and word not in SMALL_WORDS:
            present.add(stem(word))
            if _plain_forms(word) and (
                not at or words[at - 1] in SMALL_WORDS or not PREPOSITIONS & {*words[at + 1 : at + 2]}
            ):
                present.add(_STATE + word)
            if at and words[at - 1] not in _BEFORE_NO_VERB:
                present.add(verb := _VERB + stem(word))
                present.update(f"{verb} {stem(words[place])}" for place in _phrase(words, at + 1)[:1])
    return Times(frozenset(other), frozenset(present))


def _dates_its_phrase(words: Sequence[str], at: int, in_rule: bool) -> bool:
    word, following = words[at], words[at + 1] if at + 1 < len(words) else ""
    if word in _FUTURE or (word == "going" and words[at + 1 : at + 3] == ["to", "be"]):  # in a rule, it means "then"
        return not in_rule and following != "is" and words[0] not in ("a", "an", "somebody")
    if word == "used":
        return following == "to" and (not at or words[at - 1] not in _BE)
    if word == "been":
        goes_on = following.endswith("ing") or "since" in words[at:]
        return not goes_on and (not in_rule or following in ARTICLES or bool(_plain_forms(following)))
    return word in LISTS["past_or_future"] and not (word in _HAVE and (_plain_forms(following) or following == "been"))


def _is_past(words: Sequence[str], at: int, in_rule: bool) -> bool:
    """Whether it is a verb in the past or the perfect, and no adjective."""
    word, before, following = words[at], words[at - 1], words[at + 1] if at + 1 < len(words) else ""
    if word in LISTS["same_in_the_past"] or PLAIN_FORMS.get(word) == word:
        is_singular = before not in SMALL_WORDS and not looks_third_person(before) and before not in ("people", "staff")
        is_bare = is_singular and not in_rule and at == 1 + (words[0] == "the")
        return before in _HAVE or is_bare
    if not _plain_forms(word) or (before in _BEFORE_NO_VERB and before not in _HAVE):
        return False
    if before in ("has", "have") and "since" in words[at:]:
        return False
    if before in _HAVE or following in ARTICLES or (before in _SUBJECTS and (not in_rule or at > 1)):
        return True
    return not in_rule and AUXILIARIES.isdisjoint(words[:at])
