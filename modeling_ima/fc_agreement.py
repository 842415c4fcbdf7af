"""One reading of each sentence, chosen in the light of the others.

A theory repeats its phrases, so of a sentence's candidate readings, the one with the others' phrases is likelier.
And names match exactly: William is not the singular of Williams.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from .fc_claims import Phrase, Reading, read_tags
from .fc_words import Word, spelling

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
    for share, candidate in reading.candidates or ((1.0, reading),):
        phrases = {phrase for phrase, _ in _phrases(candidate)}
        phrases.update((claim.target,) for claim in candidate.claims)
        phrases.update(claim.predicate for rule in candidate.definitions for claim in rule)
        for phrase in phrases:
            shares[phrase] += share
    return shares


class Vocabulary:
    """The phrases of one context. `readings` has the chosen reading of each sentence, whatever their order."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self._given = readings
        chosen = [self._choose(reading, _shares(reading)) if reading.candidates else reading for reading in readings]
        spellings = sorted({name for reading in chosen for name in reading.names}, reverse=True)
        # Where several spellings share an identity, all but the first get one of their own.
        self._first_spelling = dict(spellings)
        self._other_spellings = {written for _, written in spellings} - set(self._first_spelling.values())
        self.readings = list(map(self._with_exact_names, chosen)) if self._other_spellings else chosen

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
        return self._with_exact_names(self._choose(question, {}) if question.candidates else question)

    def _choose(self, reading: Reading, its_shares: dict[_Key, float]) -> Reading:
        def score(share: float, candidate: Reading) -> float:
            familiar: dict[int, float] = {}
            for phrase, words in _phrases(candidate):
                mentions = self._mentions.get(phrase, 0)
                if mentions - its_shares.get(phrase, 0) >= _LEAST_SHARE:
                    familiar.update(dict.fromkeys(words, min(1.0, mentions)))
            return math.log(share) + _NATS_A_WORD * sum(familiar.values())

        return max(reading.candidates, key=lambda pair: score(*pair))[1]

    def _with_exact_names(self, reading: Reading) -> Reading:
        others = {written for name, written in reading.names if self._first_spelling.get(name, written) != written}
        if not (others := others | self._other_spellings) or (tagged := reading.tagged) is None:
            return reading
        named = {place for claim in reading.claims for place in claim.subject_words + claim.target_words}

        def exact(place: int, word: Word) -> Word:
            is_other = (word.capital or not place or place in named) and spelling(word) in others
            return word._replace(identity="\0" + spelling(word)) if is_other else word

        words = [exact(place, word) for place, word in enumerate(tagged.words)]
        return reading if words == tagged.words else read_tags(tagged._replace(words=words), reading.confidence)
