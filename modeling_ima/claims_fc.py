"""Step 2, attend: tagged words become claims, and two claims match when their words are the same.

An atom is a string of word identities, so matching a condition to every conclusion is one hash look-up. The
separators are the ids of special tokens, which no word contains.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import torch

from .reader_fc import KINDS, PARTS, ROLES, Tags
from .words_fc import Word

VARIABLE, PREVIOUS, ABOUT, DOES, SPACE = "\0", "\1", "\2", "\3", "\4"
_UNNAMED = (VARIABLE, PREVIOUS, "")  # in the order of UNNAMED_SUBJECTS
NONE, CONDITION, ALTERNATIVE, CONCLUSION = range(len(ROLES))
_OUTSIDE, _WORD, _VERB, _NAME, _JOINED, _QUALITY, _COMPOUND, _VARIABLE = range(len(PARTS))
_LEAST_CANDIDATE = 0.03  # in training, a word this likely to be a claim takes part, weighted by its probability
_MOST_CANDIDATES = 12


class Claim(NamedTuple):
    role: int
    negated: bool
    subject: str
    predicate: str
    target: str = ""  # the entity that the predicate ends in, if any
    # Where it was read: a row of the batch's distinct sentences, and places among that sentence's words.
    row: int = -1
    words: tuple[int, ...] = ()
    subject_words: tuple[int, ...] = ()
    target_words: tuple[int, ...] = ()

    @property
    def atom(self) -> str:
        return self.subject + ABOUT + self.predicate


Rule = Sequence[Claim]


class Reading(NamedTuple):
    claims: Rule
    kind: str  # one of KINDS; all but the first leave `claims` empty
    confidence: float  # the probability of the least sure decision
    definitions: tuple[Rule, ...]  # what its noun phrases imply: a big cat is big, and a cat
    kinds: tuple[Claim, ...]  # what its names imply: the office printer is a printer
    has_pronoun: bool


class _Sentence(NamedTuple):
    row: int
    words: list[Word]
    parts: list[int]
    links: list[int]

    def phrase(self, last: int) -> tuple[int, ...]:
        places = [last]
        while (earlier := self.links[places[-1]]) != places[-1]:
            places.append(earlier)
        return tuple(reversed(places))

    def name(self, places: Sequence[int]) -> str:
        return SPACE.join([self.words[place].identity for place in places])

    def predicate(self, places: Sequence[int]) -> str:
        # An opening "-ing" word is always a verb, so that "is glowing", "glowing things" and "glows" all match.
        verbal = self.parts[places[0]] == _VERB or self.words[places[0]].is_gerund
        names = [self.words[places[0]].verb_identity if verbal else self.words[places[0]].identity]
        for place in places[1:]:
            part, word = self.parts[place], self.words[place]
            names.append(word.verb_identity if part == _VERB else VARIABLE if part == _VARIABLE else word.identity)
        return DOES * verbal + SPACE.join(names)

    def subjects(self, pointer: int) -> list[tuple[str, tuple[int, ...]]]:
        if pointer < len(_UNNAMED):
            return [(_UNNAMED[pointer], ())]
        phrases = [self.phrase(pointer - len(_UNNAMED))]
        while self.parts[phrases[0][-1]] == _JOINED:
            earlier = [place for place in range(phrases[0][0]) if self.parts[place] in (_NAME, _JOINED)]
            if not earlier:
                break
            phrases.insert(0, self.phrase(earlier[-1]))
        return [(self.name(places), places) for places in phrases]

    def target(self, places: tuple[int, ...]) -> tuple[int, ...]:
        start = len(places)
        while start and self.parts[places[start - 1]] == _NAME:
            start -= 1
        return places[start:]

    def definitions(self, places: tuple[int, ...]) -> Iterator[Rule]:
        def claim(role: int, phrase: tuple[int, ...]) -> Claim:
            return Claim(role, False, VARIABLE, self.predicate(phrase))

        start = 0
        for end, place in enumerate(places[:-1], 1):
            if self.parts[place] in (_QUALITY, _COMPOUND):
                whole, modifier, rest = places[start:], places[start:end], places[end:]
                implied = (rest, modifier) if self.parts[place] == _QUALITY else (rest,)
                yield (claim(CONDITION, whole), *(claim(CONCLUSION, phrase) for phrase in implied))
                yield claim(CONDITION, modifier), claim(CONDITION, rest), claim(CONCLUSION, whole)
                start = end


@torch.no_grad()
def round_tags(tags: Tags, sentences: Sequence[list[Word]], rows: Sequence[int], generous: bool) -> list[Reading]:
    """The likeliest reading of each sentence. `generous` also keeps doubtful claims, for training to weigh."""
    role_scores, roles = tags.role.max(-1)
    if generous:
        likelihood = 1 - tags.role[..., NONE].exp()
        likelihood = likelihood * (
            torch.arange(roles.shape[1]) < torch.tensor([len(s) for s in sentences])[:, None]
        ).to(roles.device)
        bar = likelihood.topk(min(_MOST_CANDIDATES, roles.shape[1])).values[:, -1:].clamp(min=_LEAST_CANDIDATE)
        roles = torch.where(likelihood >= bar, tags.role[..., 1:].argmax(-1) + 1, NONE)
    (negated_scores, negated), (subject_scores, subjects), (link_scores, links), (kind_scores, kinds) = (
        scores.max(-1) for scores in (tags.negated, tags.subject, tags.link, tags.kind[:, 0])
    )
    if generous:
        kinds = torch.zeros_like(kinds)
    verb = tags.part[..., _VERB].exp()
    # The other parts only refine a match, so doubt about them is no doubt about the reading.
    word_scores = torch.minimum(link_scores.exp(), torch.maximum(verb, 1 - verb))
    anchor_scores = torch.minimum(negated_scores, subject_scores).exp()
    columns = (roles, negated, subjects, tags.part.argmax(-1), links, tags.role[..., CONCLUSION], kinds)
    scores = (role_scores.exp(), anchor_scores, word_scores, kind_scores.exp())
    return [
        _reading(*values)
        for values in zip(rows, sentences, *(tensor.tolist() for tensor in (*columns, *scores)), strict=True)
    ]


def _reading(
    row: int,
    words: list[Word],
    roles: list[int],
    negated: list[int],
    subjects: list[int],
    parts: list[int],
    links: list[int],
    conclusion_scores: list[float],
    kind: int,
    role_scores: list[float],
    anchor_scores: list[float],
    word_scores: list[float],
    confidence: float,
) -> Reading:
    if kind:
        return Reading((), KINDS[kind], confidence, (), (), False)
    del roles[len(words) :]
    confidence = min(confidence, *role_scores[: len(words)])
    if any(roles) and CONCLUSION not in roles:  # conditions must lead to something
        roles[max(range(len(words)), key=conclusion_scores.__getitem__)] = CONCLUSION
        confidence = min(confidence, 0.5)
    sentence = _Sentence(row, words, parts, links)
    claims: list[Claim] = []
    definitions: list[Rule] = []
    names: dict[str, tuple[int, ...]] = {}
    for anchor, role in enumerate(roles):
        if role == NONE:
            continue
        places = sentence.phrase(anchor)
        predicate, target = sentence.predicate(places), sentence.target(places)
        if len(places) > 1:
            definitions += sentence.definitions(places)
        for subject, named in sentence.subjects(subjects[anchor]):
            claims.append(
                Claim(
                    role, bool(negated[anchor]), subject, predicate, sentence.name(target), row, places, named, target
                )
            )
            names[subject] = named
            confidence = min(confidence, anchor_scores[anchor], *[word_scores[place] for place in places + named])
    kinds = tuple(
        Claim(CONCLUSION, False, name, sentence.predicate(places[start:]))
        for name, places in names.items()
        if places and not words[places[-1]].capital
        for start in range(len(places))
    )
    return Reading(claims, KINDS[0], confidence, tuple(definitions), kinds, PREVIOUS in names)


def resolve(reading: Reading, antecedent: Rule) -> Rule:
    """The claims of `reading`, with a pronoun standing for what the `antecedent` concludes about."""
    if not reading.has_pronoun:
        return reading.claims
    first = next((claim for claim in antecedent if claim.role == CONCLUSION), None)
    sharers = [claim for claim in antecedent if first and (claim.row, claim.words) == (first.row, first.words)]
    subjects = [claim.subject for claim in sharers] or [""]
    # "Cats are mammals. They purr." is about cats.
    claims = [claim for claim in antecedent if claim.role != CONCLUSION and VARIABLE in subjects]
    for claim in reading.claims:
        claims += [claim._replace(subject=name) for name in subjects] if claim.subject == PREVIOUS else [claim]
    return claims


class Theory(NamedTuple):
    rules: list[Rule]  # one for each sentence
    definitions: list[Rule]
    last: Rule  # what a pronoun in a question refers to
    tested: set[str]  # the predicates of all conditions

    def implied_by(self, reading: Reading) -> list[Rule]:
        """The definitions of `reading`, and the kinds that some condition asks about."""
        return [*reading.definitions, *((kind,) for kind in reading.kinds if kind.predicate in self.tested)]


def _bind_it(rule: Rule, circumstances: set[str]) -> Rule:
    """One sentence cannot tell "if it is empty" from "if it is dark", but the theory can.

    Unless some sentence states or concludes "it is dark", such an "it" is the nearest subject before it.
    """
    if all(claim.subject for claim in rule):
        return rule
    bound: list[Claim] = []
    for claim in rule:
        refers = bound and not claim.subject and claim.predicate not in circumstances and not claim.target
        bound.append(claim._replace(subject=bound[-1].subject) if refers else claim)
    return bound


def assemble(readings: Sequence[Reading]) -> Theory:
    rules: list[Rule] = []
    antecedent: Rule = ()
    for reading in readings:
        rules.append(rule := resolve(reading, antecedent))
        if any(claim.subject for claim in rule):
            antecedent = rule
    circumstances = {
        claim.predicate
        for rule in rules
        for claim in rule
        if not claim.subject and claim.role == CONCLUSION and (claim is rule[0] or rule[0].role != CONCLUSION)
    }
    rules = [_bind_it(rule, circumstances) for rule in rules]
    stated = [*rules, *(rule for reading in readings for rule in reading.definitions)]
    theory = Theory(rules, [], antecedent, {c.predicate for rule in stated for c in rule if c.role != CONCLUSION})
    theory.definitions.extend(dict.fromkeys(rule for reading in readings for rule in theory.implied_by(reading)))
    return theory


def entities(rules: Iterable[Rule]) -> list[str]:
    """Everything that `rules` name: what a variable ranges over."""
    named = {name: None for rule in rules for claim in rule for name in (claim.subject, claim.target)}
    return [name for name in named if name and name != VARIABLE]


def alternatives(rule: Rule) -> list[list[Claim]]:
    """The conditions of `rule` in groups, from each of which one has to hold."""
    groups: list[list[Claim]] = []
    for claim in rule:
        if claim.role == ALTERNATIVE and groups:
            groups[-1].append(claim)
        elif claim.role != CONCLUSION:
            groups.append([claim])
    return groups
