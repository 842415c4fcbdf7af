"""From the reader's probabilities to readings."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from .fc_claims import BREAK, CONCLUSION, NONE, OUTSIDE, VERB, Reading, Tagged, read_tags
from .fc_reader import KINDS, Tags
from .fc_rivals import is_coherent, with_rivals
from .fc_words import Word
from .theory_batch import leading_mask

_DOUBTFUL_BELOW = 0.97
_LONGEST_SEARCHED = 60  # words; the search would be slow on more, and on text like that would not help
_LEAST_CANDIDATE = 0.03  # in training, a word this likely to be a claim takes part, weighted by its probability
_MOST_CANDIDATES = 12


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
    bar = likelihood.topk(min(_MOST_CANDIDATES, present.shape[1])).values[:, -1:].clamp(min=_LEAST_CANDIDATE)
    roles = torch.where(likelihood >= bar, tags.role[..., 1:].argmax(-1) + 1, NONE)
    return [read_tags(tagged, 0) for tagged, _ in _likeliest(tags, sentences, rows, roles, present)]


@torch.no_grad()
def round_tags(tags: Tags, sentences: Sequence[list[Word]], rows: Sequence[int], rivals: int) -> list[Reading]:
    """The likeliest reading of each sentence. A doubtful one has up to `rivals` in all."""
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
        reading = reading._replace(confidence=confidence)
        if rivals > 1 and len(tagged.words) <= _LONGEST_SEARCHED:
            doubtful = confidence < _DOUBTFUL_BELOW or len(used) != counted[index] or not is_coherent(reading.claims)
            if doubtful:
                reading = with_rivals(tagged, tags, index, confidence, rivals)
        readings.append(reading)
    return readings
