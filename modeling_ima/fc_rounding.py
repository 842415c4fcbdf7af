"""From the reader's probabilities to readings.

The reader chooses each tag alone, so its choices may not fit together: a word may be tagged as counting and be in no
phrase, or be in a claim and in that claim's subject. For such a sentence the taggings a few changes away are searched.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from functools import cache, partial

import torch
from torch import Tensor

from .fc_claims import BREAK, CONCLUSION, NONE, OUTSIDE, SOMEONE, VERB, Reading, Rule, Tagged, read_tags
from .fc_reader import KINDS, Tags
from .fc_words import Word
from .theory_batch import leading_mask

_DOUBTFUL_BELOW = 0.97
_LONGEST_SEARCHED = 60  # words; the search would be slow on more, and on text like that would not help
_LEAST_CLAIM = 0.03  # in training, a word this likely to be a claim takes part, weighted by its probability
_MOST_CLAIMS = 12
_FARTHEST = 7.0  # a tag that is less likely than the best by more nats than this is not tried
_CHANGES = 8  # tried from each tagging
_STEPS = 6
_TAGS = ("roles", "negated", "subjects", "parts", "links")  # the fields of `Tagged`
_INCOHERENCE = 6.0  # in nats


def _present(tags: Tags, sentences: Sequence[list[Word]]) -> Tensor:
    return leading_mask(torch.tensor([len(sentence) for sentence in sentences])).to(tags.role.device)


def _likeliest(
    tags: Tags, sentences: Sequence[list[Word]], rows: Sequence[int], roles: Tensor, present: Tensor
) -> Iterator[tuple[Tagged, bool]]:
    """Each sentence with these roles and its likeliest other tags, and whether it had to be given a conclusion."""
    roles = roles * present
    lacking = roles.any(1) & (roles != CONCLUSION).all(1)  # conditions must lead to something
    conclusions = tags.role[..., CONCLUSION].masked_fill(~present, -torch.inf).argmax(1, keepdim=True)
    roles = torch.where(lacking[:, None], roles.scatter(1, conclusions, CONCLUSION), roles)
    columns = (roles, *(scores.argmax(-1) for scores in (tags.negated, tags.subject, tags.part, tags.link)))
    tagged = map(Tagged, rows, sentences, *(column.tolist() for column in columns))
    return zip(tagged, lacking.tolist(), strict=True)


@torch.no_grad()
def round_generously(tags: Tags, sentences: Sequence[list[Word]], rows: Sequence[int]) -> list[Reading]:
    """Readings that also keep doubtful claims, for training to weigh."""
    present = _present(tags, sentences)
    likelihood = (1 - tags.role[..., NONE].exp()) * present
    bar = likelihood.topk(min(_MOST_CLAIMS, present.shape[1])).values[:, -1:].clamp(min=_LEAST_CLAIM)
    roles = torch.where(likelihood >= bar, tags.role[..., 1:].argmax(-1) + 1, NONE)
    return [read_tags(tagged, 0) for tagged, _ in _likeliest(tags, sentences, rows, roles, present)]


@torch.no_grad()
def round_tags(tags: Tags, sentences: Sequence[list[Word]], rows: Sequence[int], most: int) -> list[Reading]:
    """The likeliest reading of each sentence. A doubtful one has up to `most` in all."""
    present = _present(tags, sentences)
    (role_scores, roles), (kind_scores, kinds) = tags.role.max(-1), tags.kind[:, 0].max(-1)
    verb = tags.part[..., VERB].exp()
    # The other parts only refine a match, so doubt about them is no doubt about the reading.
    word_scores = torch.minimum(tags.link.amax(-1).exp(), torch.maximum(verb, 1 - verb)).tolist()
    anchor_scores = torch.minimum(tags.negated.amax(-1), tags.subject.amax(-1)).exp().tolist()
    sure = torch.where(kinds > 0, kind_scores, torch.minimum(kind_scores, (role_scores * present).amin(1))).exp()
    parts = tags.part.argmax(-1)
    counted = ((parts != OUTSIDE) & (parts != BREAK) & present).sum(1).tolist()

    readings = []
    likeliest = zip(_likeliest(tags, sentences, rows, roles, present), kinds.tolist(), sure.tolist(), strict=True)
    for index, ((tagged, lacking), kind, confidence) in enumerate(likeliest):
        if kind:
            readings.append(Reading((), KINDS[kind], confidence))
            continue
        reading = read_tags(tagged, confidence)
        used = {place for claim in reading.claims for place in claim.words + claim.subject_words}
        doubts = [anchor_scores[index][claim.words[-1]] for claim in reading.claims]
        confidence = min(confidence, 0.5 if lacking else 1, *doubts, *map(word_scores[index].__getitem__, used))
        is_doubtful = confidence < _DOUBTFUL_BELOW or len(used) != counted[index] or not _is_coherent(reading.claims)
        is_searched = is_doubtful and most > 1 and len(tagged.words) <= _LONGEST_SEARCHED
        found = _Search(tags, index, len(tagged.words)).best(tagged, confidence, most) if is_searched else None
        readings.append(found or reading._replace(confidence=confidence))
    return readings


def _is_coherent(claims: Rule) -> bool:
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


def _options(odds: dict[str, list[list[float]]], field: str, place: int) -> list[tuple[float, int]]:
    """The likeliest few choices of one tag. A word that is in a phrase has a part in it."""
    barred = (OUTSIDE, BREAK) if field == "parts" else ()
    return heapq.nlargest(3, [(score, new) for new, score in enumerate(odds[field][place]) if new not in barred])


class _Search:
    """Best-first, among the taggings of sentence `index` of `tags`."""

    def __init__(self, tags: Tags, index: int, size: int) -> None:
        heads = zip(_TAGS, (tags.role, tags.negated, tags.subject, tags.part, tags.link), strict=True)
        self.odds = {field: scores[index, :size].tolist() for field, scores in heads}  # by word and choice
        self.idle = [max([scores[OUTSIDE], *scores[BREAK : BREAK + 1]]) for scores in self.odds["parts"]]
        self.options = cache(partial(_options, self.odds))

    def weigh(self, tagged: Tagged) -> tuple[float, list[tuple[str, int]]]:
        """The log-probability of the tags that matter, and each one's field and word. Mends `parts`."""
        places = range(len(tagged.words))
        anchors, used = [place for place in places if tagged.roles[place] != NONE], set[int]()
        for anchor in anchors:
            used.update(tagged.phrase(anchor), *tagged.subject_phrases(tagged.subjects[anchor]))
        for place in used:
            if tagged.parts[place] in (OUTSIDE, BREAK):
                _, tagged.parts[place] = self.options("parts", place)[0]
        by_field = zip(self.odds, (places, anchors, anchors, used, used), strict=True)
        counted = [(field, place) for field, words in by_field for place in words]
        total = sum(self.odds[field][place][getattr(tagged, field)[place]] for field, place in counted)
        total += sum(self.idle[place] for place in places if place not in used)
        return total if not anchors or CONCLUSION in tagged.roles else -math.inf, counted

    def changes(self, tagged: Tagged, counted: list[tuple[str, int]]) -> Iterator[Tagged]:
        found = []
        for field, place in counted:
            chosen = getattr(tagged, field)[place]
            if (now := self.odds[field][place][chosen]) < -math.exp(-_FARTHEST):
                found += [(now - odds, field, place, new) for odds, new in self.options(field, place) if new != chosen]
        for cost, field, place, choice in heapq.nsmallest(_CHANGES, found):
            if cost < _FARTHEST:
                changed = tagged._replace(**{name: getattr(tagged, name).copy() for name in self.odds})
                getattr(changed, field)[place] = choice
                yield changed

    def best(self, likeliest: Tagged, confidence: float, most: int) -> Reading | None:
        """The best whole reading, with the `most` best as its `candidates`. None if the weights have diverged."""
        waiting: list[tuple[float, int, Iterator[Tagged]]] = [(0.0, 0, iter([likeliest]))]
        best: dict[tuple[object, ...], tuple[float, Reading]] = {}
        seen: set[tuple[int, ...]] = set()
        for _ in range(1 + _STEPS):
            for tagged in heapq.heappop(waiting)[-1] if waiting else ():
                if (key := (*tagged.roles, *tagged.negated, *tagged.subjects, *tagged.parts, *tagged.links)) in seen:
                    continue
                seen.add(key)
                score, counted = self.weigh(tagged)
                if not score > -math.inf:
                    continue
                reading = read_tags(tagged, confidence if tagged is likeliest else min(confidence, math.exp(score)))
                score -= 0 if _is_coherent(reading.claims) else _INCOHERENCE
                heapq.heappush(waiting, (-score, len(seen), self.changes(tagged, counted)))
                said = (tuple((claim.role, claim.finding) for claim in clause) for clause in reading.clauses)
                if score > best.get(meaning := (*said, reading.definitions), (-math.inf,))[0]:
                    best[meaning] = (score, reading)
        if not (ranked := heapq.nlargest(most, best.values(), key=lambda pair: pair[0])):
            return None
        top, winner = ranked[0]
        total = sum(math.exp(score - top) for score, _ in ranked)
        shares = [(math.exp(score - top) / total, reading) for score, reading in ranked]
        return winner._replace(candidates=tuple(pair for pair in shares if pair[0] > math.exp(-2 * _FARTHEST)))
