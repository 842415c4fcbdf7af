"""Step 2, attend: tagged words become claims, and two claims match when their words are the same.

Names and predicates are tuples of word identities, so matching a condition to every conclusion is one hash look-up.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise, permutations
from typing import NamedTuple

from .fc_reader import KINDS, PARTS, ROLES
from .fc_words import LOOKS, Word, is_one_character, spelling
from .theory_batch import UNKNOWN

IS, VARIABLE = "is", "?"  # a rule has one unknown: "someone" or "something"
Phrase = tuple[str, ...]  # words, any of which may be the variable: "teaches ?", "? password"
# What stands in a phrase and is no word: a pronoun, the "all" of an object, the verb of "so does Bob", the entity
# that a question about a kind supposes, and the verb of a choice among conditions.
Mark = StrEnum("Mark", "PREVIOUS EVERY SAME STRANGER EITHER")
SOMEONE: Phrase = (VARIABLE,)
PRONOUN: Phrase = (Mark.PREVIOUS,)
ELLIPSIS: Phrase = (Mark.SAME,)
_UNNAMED = (SOMEONE, PRONOUN, ())  # in the order of UNNAMED_SUBJECTS
NONE, CONDITION, ALTERNATIVE, CONCLUSION = range(len(ROLES))
OUTSIDE, VERB, BREAK, _NAME, _JOINED = map(PARTS.index, ("outside", "verb", "break", "name", "joined"))
_QUALITY, _COMPOUND, _VARIABLE, _PREVIOUS = map(PARTS.index, ("quality", "compound", "variable", "previous"))
_EVERY, _SAME, _AGENT = map(PARTS.index, ("every", "same", "agent"))
_MARKERS: dict[int, str] = {_VARIABLE: VARIABLE, _PREVIOUS: Mark.PREVIOUS, _EVERY: Mark.EVERY}
_PLURAL = LOOKS.index("s")


def substitute(phrase: Phrase, entity: Phrase) -> Phrase:
    if VARIABLE not in phrase:
        return phrase
    return entity if phrase == SOMEONE else sum([entity if word == VARIABLE else (word,) for word in phrase], ())


class Atom(NamedTuple):
    subject: Phrase
    verb: str
    object: Phrase  # empty after an intransitive verb

    @property
    def is_general(self) -> bool:
        return VARIABLE in self.subject or VARIABLE in self.object

    def about(self, entity: Phrase) -> "Atom":
        return Atom(substitute(self.subject, entity), self.verb, substitute(self.object, entity))


class Denial(NamedTuple):
    atom: Atom

    def about(self, entity: Phrase) -> "Denial":
        return Denial(self.atom.about(entity))


Finding = Atom | Denial


class Claim(NamedTuple):
    role: int
    negated: bool
    subject: Phrase
    predicate: Phrase  # a verb, which may be IS, and its object
    target: Phrase = ()  # the entity that the predicate ends in, if any
    # Where it was read: a row of the batch's distinct sentences, and places among that sentence's words.
    row: int = -1
    words: tuple[int, ...] = ()
    subject_words: tuple[int, ...] = ()
    target_words: tuple[int, ...] = ()
    variable_word: int = -1  # the one of `words` that stands for the variable
    elided: bool = False  # its words are another claim's, as in "and so does Bob"

    @property
    def atom(self) -> Atom:
        return Atom(self.subject, self.predicate[0], self.predicate[1:])

    @property
    def finding(self) -> Finding:
        """What it gives as a conclusion."""
        return Denial(self.atom) if self.negated else self.atom


Rule = Sequence[Claim]


def conclusions(claims: Rule) -> list[Claim]:
    return [claim for claim in claims if claim.role == CONCLUSION]


class Reading(NamedTuple):
    claims: Rule
    kind: str  # one of KINDS; all but the first leave `claims` empty
    confidence: float  # the probability of the least sure decision
    definitions: tuple[Rule, ...] = ()  # what its noun phrases imply: a big cat is big, and a cat
    kinds: tuple[Claim, ...] = ()  # what its names imply: the office printer is a printer
    has_pronoun: bool = False  # or anything else that needs the sentence before
    clauses: tuple[Rule, ...] = ()  # `claims` again, cut into the rules that they make
    plurals: tuple[Phrase, ...] = ()  # its subjects that end like a plural
    candidates: tuple[tuple[float, "Reading"], ...] = ()  # if it is doubtful: the likeliest readings, with their shares
    names: tuple[tuple[str, str], ...] = ()  # the identity and the spelling of each word of a proper name
    tagged: "Tagged | None" = None  # what it was read from


class Tagged(NamedTuple):
    """A sentence with one choice of each tag for each word. The lists of tags may run on past its end."""

    row: int
    words: list[Word]
    roles: list[int]
    negated: list[int]
    subjects: list[int]
    parts: list[int]
    links: list[int]

    def phrase(self, last: int) -> tuple[int, ...]:
        places: tuple[int, ...] = (last,)
        while (earlier := self.links[places[0]]) != places[0]:
            places = (earlier, *places)
        return places

    def name(self, places: Sequence[int]) -> Phrase:
        names = [self.words[place].identity for place in places]
        if len(places) > 1 and (part := self.parts[places[0]]) in (_VARIABLE, _PREVIOUS):  # "its filter"
            names[0] = _MARKERS[part]
        return tuple(names)

    def predicate(self, places: tuple[int, ...]) -> Phrase:
        parts, words = self.parts, self.words
        if len(places) > 1 and (cut := self._fronted(places)):
            places = places[cut:] + places[:cut]
        if parts[places[0]] == _SAME:
            return ELLIPSIS
        # An opening "-ing" word is always a verb, so that "is glowing", "glowing things" and "glows" all match.
        first = words[places[0]]
        phrase: Phrase = (first.verb_identity,) if parts[places[0]] == VERB or first.is_gerund else (IS, first.identity)
        for place in places[1:]:
            part, word = parts[place], words[place]
            phrase += (word.verb_identity if part == VERB else _MARKERS.get(part) or word.identity,)
        return phrase

    def _fronted(self, places: tuple[int, ...]) -> int:
        """How many words belong at the end: "that Ann likes", "to whom Ann writes"."""
        if self.parts[places[0]] == _VARIABLE:
            return 1
        fronted = len(places) > 2 and self.parts[places[1]] == _VARIABLE and places[2] > places[1] + 1
        return 2 if fronted and self.parts[places[0]] != VERB else 0

    def subject_phrases(self, pointer: int) -> list[tuple[int, ...]]:
        """The words of each name that a pointer leads to. An unnamed subject has none."""
        if pointer < len(_UNNAMED):
            return [()]
        phrases = [self.phrase(pointer - len(_UNNAMED))]
        while self.parts[phrases[0][-1]] == _JOINED:
            earlier = [place for place in range(phrases[0][0]) if self.parts[place] in (_NAME, _JOINED)]
            if not earlier:
                break
            phrases.insert(0, self.phrase(earlier[-1]))
        return phrases

    def target(self, places: tuple[int, ...]) -> tuple[int, ...]:
        start = len(places)
        while start and self.parts[places[start - 1]] == _NAME:
            start -= 1
        return places[start:]

    def _of_variable(self, role: int, places: tuple[int, ...]) -> Claim:
        return Claim(role, False, SOMEONE, self.predicate(places))

    def definitions(self, places: tuple[int, ...]) -> Iterator[Rule]:
        """What a noun phrase implies."""
        claim, start = self._of_variable, 0
        for end, place in enumerate(places[:-1], 1):
            if self.parts[place] in (_QUALITY, _COMPOUND):
                whole, modifier, rest = places[start:], places[start:end], places[end:]
                implied = (rest, modifier) if self.parts[place] == _QUALITY else (rest,)
                yield (claim(CONDITION, whole), *(claim(CONCLUSION, phrase) for phrase in implied))
                yield claim(CONDITION, modifier), claim(CONDITION, rest), claim(CONCLUSION, whole)
                start = end

    def instances(self, claim: Claim) -> Iterator[Rule]:
        """Whoever "teaches all beginners" teaches each beginner."""
        start = next((at for at, place in enumerate(claim.words, 1) if self.parts[place] == _EVERY), len(claim.words))
        is_named = claim.subject_words and {VARIABLE, Mark.PREVIOUS}.isdisjoint(claim.subject + claim.predicate)
        if is_named and (kind := claim.words[start:]):
            verb = claim.predicate[: claim.predicate.index(Mark.EVERY)]
            each = Claim(CONCLUSION, False, claim.subject, verb + SOMEONE)
            yield Claim(CONDITION, False, claim.subject, claim.predicate), self._of_variable(CONDITION, kind), each
            yield from self.definitions(kind)

    def voices(self, claim: Claim) -> Iterator[Rule]:
        """Whoever "is seen by Ann" is someone that Ann sees, and the other way round."""
        if len(claim.words) == 2 + len(claim.target_words) > 2 and self.parts[claim.words[1]] == _AGENT:
            active = (claim.target, (self.words[claim.words[0]].verb_identity, *SOMEONE))
            for condition, conclusion in permutations([active, (SOMEONE, claim.predicate)]):
                yield Claim(CONDITION, False, *condition), Claim(CONCLUSION, False, *conclusion)

    def kinds(self, name: Phrase, places: tuple[int, ...]) -> Iterator[Claim]:
        last = self.words[places[-1]]
        # "Clouds" may be a name in one sentence and a kind in the next.
        if not last.capital or (last.look == _PLURAL and len(places) == 1):
            yield from (Claim(CONCLUSION, False, name, self.predicate(places[at:])) for at in range(len(places)))
        if len(places) > 1 and is_one_character(last):  # "Sample K", "Room 4"
            yield Claim(CONCLUSION, False, name, self.predicate(places[:-1]))


def read_tags(sentence: Tagged, confidence: float) -> Reading:
    row, words, roles, negated, subjects, parts, _ = sentence
    claims: list[Claim] = []
    definitions: list[Rule] = []
    names: dict[Phrase, tuple[int, ...]] = {}
    has_modifiers, has_agent, refers = _QUALITY in parts or _COMPOUND in parts, _AGENT in parts, False
    for anchor, role in enumerate(roles):
        if role == NONE:
            continue
        places = sentence.phrase(anchor)
        predicate, target = sentence.predicate(places), sentence.target(places)
        if has_modifiers and len(places) > 1 and parts[places[0]] != VERB and Mark.EVERY not in predicate:
            definitions += sentence.definitions(places)
        variable = next(place for place in places if parts[place] == _VARIABLE) if VARIABLE in predicate else -1
        for named in sentence.subject_phrases(subjects[anchor]):
            subject = sentence.name(named) if named else _UNNAMED[subjects[anchor]]
            where = (row, places, named, target, variable)
            claims.append(Claim(role, bool(negated[anchor]), subject, predicate, sentence.name(target), *where))
            if Mark.EVERY in predicate:
                definitions += sentence.instances(claims[-1])
            if has_agent:
                definitions += sentence.voices(claims[-1])
            if named and subject[:1] not in _UNNAMED:
                names[subject] = named
            refers = refers or subject[:1] == PRONOUN or predicate == ELLIPSIS
    kinds = tuple([claim for name, places in names.items() for claim in sentence.kinds(name, places)])
    plurals = tuple([name for name, places in names.items() if words[places[-1]].look == _PLURAL])
    breaks = [place for place in range(len(words)) if parts[place] == BREAK] if BREAK in parts else []
    clauses = _clauses(claims, breaks) if breaks else (claims,)
    proper = [words[at] for claim in claims for at in claim.target_words if words[at].capital]
    proper += [words[at] for places in names.values() for at in places if _is_proper(words[at], at)]
    spellings = tuple([(word.identity, spelling(word)) for word in proper])
    implied = tuple(definitions), kinds
    return Reading(claims, KINDS[0], confidence, *implied, refers, clauses, plurals, names=spellings, tagged=sentence)


def _is_proper(word: Word, place: int) -> bool:
    """Of a word in a subject. One that opens its sentence has no article, whatever its case."""
    return word.capital or not place or word.stem == UNKNOWN


def _clauses(claims: Rule, breaks: list[int]) -> tuple[Rule, ...]:
    """The claims between breaks. A piece that concludes nothing is another way to its neighbour's conclusion."""
    bounds = [-1, *breaks, claims[-1].words[-1] if claims else 0]
    pieces = [[claim for claim in claims if start < claim.words[-1] <= end] for start, end in pairwise(bounds)]
    clauses: list[Rule] = []
    for number, piece in enumerate(pieces):
        if piece and not conclusions(piece):
            if clauses:  # "A cat purrs if it is warm and fed, or if it is stroked" keeps "a cat"
                last = clauses[-1].index(conclusions(clauses[-1])[-1])
                leads = clauses[-1][: last + 1] if clauses[-1][last + 1 :] else conclusions(clauses[-1])
                piece = [*leads, piece[0]._replace(role=CONDITION), *piece[1:]]
            else:
                piece += next(filter(None, map(conclusions, pieces[number:])))
        if piece:
            clauses.append(piece)
    return tuple(clauses) or ((),)
