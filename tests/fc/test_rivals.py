"""Rounding a doubtful reading, on tags whose probabilities the tests set."""

import pytest
import torch

from modeling_ima.fc_agreement import Vocabulary
from modeling_ima.fc_reader import KINDS, PARTS, ROLES, UNNAMED_SUBJECTS, Tags
from modeling_ima.fc_rounding import round_tags
from modeling_ima.fc_words import Word


def read(*tagged, rivals=8):
    """Each word is (text, role, part, link, subject). A tag is a choice, or a dict of probabilities."""
    size = len(tagged)
    choices = (ROLES, PARTS, range(size), [*UNNAMED_SUBJECTS, *range(size)])

    def scores(column):
        tags = [tag if isinstance(tag := word[column + 1], dict) else {tag: 1} for word in tagged]
        return torch.tensor([[[tag.get(choice, 1e-9) for choice in choices[column]] for tag in tags]]).log()

    role, part, link, subject = map(scores, range(4))
    affirmed, supported = torch.eye(2)[[0] * size][None], torch.eye(len(KINDS))[None, :1]
    tags = Tags(role, affirmed.clamp(min=1e-9).log(), part, link, subject, supported.clamp(min=1e-9).log())
    words = [Word(0, 0, False, text, text, False, text) for text, *_ in tagged]
    return round_tags(tags, [words], [0], rivals)[0]


def said(reading):
    return [(" ".join(claim.subject), " ".join(claim.atom.object)) for claim in reading.claims]


def fact(*name, attribute):
    names = [(word, "none", "name", max(0, place - 1), "nobody") for place, word in enumerate(name)]
    return read(*names, (attribute, "conclusion", "word", len(name), len(name) - 1))


def hall_light_on(share):
    """ "Is the hall light on?", where "light" is in the name with probability `share`."""
    return read(
        ("hall", "none", "name", 0, "nobody"),
        ("light", "none", {"name": 0.5, "word": 0.5}, {0: 0.5, 1: 0.5}, "nobody"),
        ("on", "conclusion", "word", {2: share, 1: 1 - share}, {1: share, 0: 1 - share}),
    )


def test_a_word_is_not_both_in_a_claim_and_in_its_subject():
    words = (("camera", "none", "name", 0, "nobody"), ("on", "conclusion", "word", {0: 0.6, 1: 0.4}, 0))
    assert said(read(*words, rivals=1)) == [("camera", "camera on")]
    assert said(read(*words)) == [("camera", "on")]


def test_a_word_that_counts_is_put_in_a_phrase():
    words = (
        ("Ann", "none", "name", 0, "nobody"),
        ("senior", "none", "word", 1, "nobody"),
        ("manager", "conclusion", "word", {2: 0.99, 1: 0.01}, 0),
    )
    assert said(read(*words, rivals=1)) == [("Ann", "manager")]
    assert said(found := read(*words)) == [("Ann", "senior manager")]
    assert found.confidence == pytest.approx(0.01, rel=0.01)


def test_the_theory_settles_a_doubtful_reading_but_not_a_sure_one():
    theory = Vocabulary([fact("hall", "light", attribute="bright"), fact("oven", attribute="on")])
    assert said(hall_light_on(0.3)) == [("hall", "light on")]
    assert said(theory.choose(hall_light_on(0.3))) == [("hall light", "on")]
    assert said(theory.choose(hall_light_on(0.001))) == [("hall", "light on")]
    assert said(Vocabulary([fact("oven", attribute="hot")]).choose(hall_light_on(0.3))) == [("hall", "light on")]


def test_a_sentence_does_not_vouch_for_itself_and_order_is_irrelevant():
    doubtful, other = hall_light_on(0.3), fact("hall", "light", attribute="on")
    assert said(Vocabulary([doubtful, hall_light_on(0.3)]).readings[0]) == [("hall", "light on")]
    assert said(Vocabulary([doubtful, other]).readings[0]) == [("hall light", "on")]
    assert said(Vocabulary([other, doubtful]).readings[1]) == [("hall light", "on")]
