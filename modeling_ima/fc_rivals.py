"""The likeliest whole readings of a doubtful sentence.

The reader chooses each tag alone, so its choices may not fit together: a word may be tagged as counting and be in no
phrase, or be in a claim and in that claim's subject. This searches the taggings a few changes away.
"""

import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

from .fc_claims import BREAK, CONCLUSION, NONE, OUTSIDE, SOMEONE, Reading, Rule, Tagged, read_tags
from .fc_reader import Tags

_FARTHEST = 7.0  # a tag that is less likely than the best by more nats than this is not tried
_CHANGES = 8  # tried from each tagging
_STEPS = 6
_INCOHERENCE = 6.0  # in nats


class _Odds(NamedTuple):
    """One sentence's log-probabilities, by word and choice."""

    roles: list[list[float]]
    negated: list[list[float]]
    subjects: list[list[float]]
    parts: list[list[float]]
    links: list[list[float]]


def is_coherent(claims: Rule) -> bool:
    """No claim ends inside another, no name overlaps a predicate or runs into a kind, and the variable is bound."""
    inner = {place for claim in claims for place in claim.words[:-1]}
    anchors = {claim.words[-1] for claim in claims}
    named = {place for claim in claims for place in claim.subject_words}
    if not (inner.isdisjoint(anchors) and named.isdisjoint(inner) and named.isdisjoint(anchors)):
        return False
    conditions = [claim for claim in claims if claim.role != CONCLUSION]
    if any(claim.subject == SOMEONE and claim.words[0] - 1 in named for claim in conditions):
        return False
    bound = not conditions or any(claim.subject[:1] == SOMEONE or claim.variable_word >= 0 for claim in conditions)
    return bound or not any(claim.subject == SOMEONE for claim in claims)


class _Search:
    def __init__(self, odds: _Odds) -> None:
        self.odds = odds
        self.idle = [
            max(scores[OUTSIDE], scores[BREAK]) if scores[BREAK:] else scores[OUTSIDE] for scores in odds.parts
        ]
        self._options: dict[tuple[str, int], list[tuple[float, int]]] = {}

    def options(self, field: str, place: int) -> list[tuple[float, int]]:
        """The likeliest few choices of one tag. A word that is in a phrase has a part in it."""
        if (field, place) not in self._options:
            scores = enumerate(getattr(self.odds, field)[place])
            usable = [(score, choice) for choice, score in scores if field != "parts" or choice not in (OUTSIDE, BREAK)]
            self._options[field, place] = heapq.nlargest(3, usable)
        return self._options[field, place]

    def weigh(self, tagged: Tagged) -> tuple[float, list[int], set[int]]:
        """The log-probability of the tags that matter, with the anchors and the words in phrases. Mends `parts`."""
        odds, roles, parts = self.odds, tagged.roles, tagged.parts
        anchors = [place for place in range(len(tagged.words)) if roles[place] != NONE]
        total, used = sum(scores[role] for scores, role in zip(odds.roles, roles, strict=False)), set[int]()
        for anchor in anchors:
            total += odds.negated[anchor][tagged.negated[anchor]] + odds.subjects[anchor][tagged.subjects[anchor]]
            used.update(tagged.phrase(anchor), *tagged.subject_phrases(tagged.subjects[anchor]))
        for place, idle in enumerate(self.idle):
            if place in used and parts[place] in (OUTSIDE, BREAK):
                parts[place] = self.options("parts", place)[0][1]
            total += odds.parts[place][parts[place]] + odds.links[place][tagged.links[place]] if place in used else idle
        concludes = not anchors or CONCLUSION in roles
        return total if concludes else -math.inf, anchors, used

    def changes(self, tagged: Tagged, anchors: list[int], used: set[int]) -> Iterator[Tagged]:
        found = []
        for field, places in zip(_Odds._fields, (range(len(tagged.words)), anchors, anchors, used, used), strict=True):
            chosen, odds = getattr(tagged, field), getattr(self.odds, field)
            for place in places:
                if (now := odds[place][chosen[place]]) < -math.exp(-_FARTHEST):
                    found += [(now - s, field, place, c) for s, c in self.options(field, place) if c != chosen[place]]
        for cost, field, place, choice in heapq.nsmallest(_CHANGES, found):
            if cost < _FARTHEST:
                changed = Tagged(tagged.row, tagged.words, *(getattr(tagged, name).copy() for name in _Odds._fields))
                getattr(changed, field)[place] = choice
                yield changed


def _meaning(reading: Reading) -> tuple[object, ...]:
    return (*(tuple(claim[:4] for claim in clause) for clause in reading.clauses), reading.definitions)


def with_rivals(likeliest: Tagged, tags: Tags, index: int, confidence: float, most: int) -> Reading:
    """The best whole reading of sentence `index` of `tags`, with the `most` best as its `rivals`."""
    heads = (tags.role, tags.negated, tags.subject, tags.part, tags.link)
    search = _Search(_Odds(*(scores[index, : len(likeliest.words)].tolist() for scores in heads)))
    waiting: list[tuple[float, int, Tagged, list[int], set[int], Reading]] = []
    best: dict[tuple[object, ...], tuple[float, Reading]] = {}
    seen: set[tuple[int, ...]] = set()

    def consider(tagged: Tagged) -> None:
        if (key := (*tagged.roles, *tagged.negated, *tagged.subjects, *tagged.parts, *tagged.links)) in seen:
            return
        seen.add(key)
        score, anchors, used = search.weigh(tagged)
        if not score > -math.inf:
            return
        reading = read_tags(tagged, confidence if len(seen) == 1 else min(confidence, math.exp(score)))
        score -= _INCOHERENCE * (not is_coherent(reading.claims))
        heapq.heappush(waiting, (-score, len(seen), tagged, anchors, used, reading))
        if score > best.get(meaning := _meaning(reading), (-math.inf,))[0]:
            best[meaning] = (score, reading)

    consider(likeliest)
    for _ in range(_STEPS):
        if waiting:
            for changed in search.changes(*heapq.heappop(waiting)[2:5]):
                consider(changed)
    if not best:  # the weights have diverged
        return read_tags(likeliest, confidence)
    ranked = heapq.nlargest(most, best.values(), key=lambda pair: pair[0])
    total = sum(math.exp(score - ranked[0][0]) for score, _ in ranked)
    shares = [(math.exp(score - ranked[0][0]) / total, reading) for score, reading in ranked]
    return ranked[0][1]._replace(rivals=tuple(pair for pair in shares if pair[0] > math.exp(-2 * _FARTHEST)))
