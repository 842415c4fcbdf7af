"""A theory repeats its phrases, so of a sentence's rival readings, the one with the others' phrases is likelier."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from .fc_claims import Reading
from .fc_names import Names
from .logical_form import Phrase

_NATS_A_WORD = 2.5  # for each word in a phrase that another sentence has too
_LEAST_SHARE = 0.05  # of a doubtful sentence's readings, for them to vouch for a phrase
_Key = Phrase | tuple[Phrase]  # a predicate, or a name in a tuple of its own


def _phrases(reading: Reading) -> Iterator[tuple[_Key, tuple[int, ...]]]:
    """Its predicates and names, each with its words."""
    for claim in reading.claims:
        yield claim.predicate, claim.words
        if claim.subject_words:
            yield (claim.subject,), claim.subject_words


def _shares(reading: Reading) -> dict[_Key, float]:
    """How likely the sentence is to have each phrase, stated or implied."""
    shares: defaultdict[_Key, float] = defaultdict(float)
    for share, rival in reading.rivals or ((1.0, reading),):
        phrases = {phrase for phrase, _ in _phrases(rival)}
        phrases.update((claim.target,) for claim in rival.claims)
        phrases.update(claim.predicate for rule in rival.definitions for claim in rule)
        for phrase in phrases:
            shares[phrase] += share
    return shares


class Vocabulary:
    """The phrases of one context. `readings` has the chosen reading of each sentence, whatever their order."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self._given = readings
        self._names = Names([self._choose(one, _shares(one)) if one.rivals else one for one in readings])
        self.readings = self._names.readings

    @cached_property
    def _mentions(self) -> dict[_Key, float]:
        """For each phrase, about how many sentences have it. Those with all the same phrases count as one."""
        distinct: dict[tuple[frozenset[_Key], _Key], float] = {}
        for shares in map(_shares, self._given):
            phrases = frozenset(shares)
            for phrase, share in shares.items():
                distinct[phrases, phrase] = max(share, distinct.get((phrases, phrase), 0))
        mentions: defaultdict[_Key, float] = defaultdict(float)
        for (_, phrase), share in distinct.items():
            mentions[phrase] += share
        return mentions

    def choose(self, question: Reading) -> Reading:
        return self._names.exact(self._choose(question, {}) if question.rivals else question)

    def _choose(self, reading: Reading, own: dict[_Key, float]) -> Reading:
        def score(rival: tuple[float, Reading]) -> float:
            familiar: dict[int, float] = {}
            for phrase, words in _phrases(rival[1]):
                mentions = self._mentions.get(phrase, 0)
                if mentions - own.get(phrase, 0) >= _LEAST_SHARE:
                    familiar.update(dict.fromkeys(words, min(1.0, mentions)))
            return math.log(rival[0]) + _NATS_A_WORD * sum(familiar.values())

        return max(reading.rivals, key=score)[1]
