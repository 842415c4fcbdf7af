"""The wide edition's topics, in which many phrases are ready-made ones."""

from collections.abc import Sequence
from functools import cache

from deduction.rich_english import wide_phrases, wide_words, word_lists
from deduction.rich_english.generics import EMPTY_NOUNS
from deduction.rich_english.lexicon import IRREGULAR_VERBS, article, gerund, is_held_out, past, plural, words_of
from deduction.rich_english.meanings import Entity, Piece, Predicate
from deduction.rich_english.topics import Topic
from deduction.rich_english.word_lists import listed

_READY_SHARE = 0.45
_DETERMINERS = {"a", "an", "the", "their", "its"}
_PREPOSITIONS = set(listed("""
    about above across against along among around at behind below between beyond by during for from in inside into near
    of off on onto outside over past per than through to towards under underneath upon via with within
"""))  # fmt: skip
_GIVING = listed("give give give send offer assign grant award issue charge pay show lend owe sell serve teach deny")
_TITLES = listed("Mr Ms Mrs Dr Miss Sir Professor Aunt Uncle Officer Old Little King Coach")
_ADVERBS = [adverb for adverb in wide_words.ADVERBS if not is_held_out(adverb, True)]
_IRREGULAR = [verb for verb in IRREGULAR_VERBS if verb in words_of("transitive") and not is_held_out(verb, True)]
_NOUNLIKE_VERBS = [
    verb for verb in sorted(words_of("transitive", "intransitive") & words_of("thing")) if not is_held_out(verb, True)
]


@cache
def _nouns() -> frozenset[str]:
    singular = words_of("role", "creature", "thing", "stuff")
    return singular | frozenset(map(plural, singular))


def _pieces(words: Sequence[str], part: str) -> tuple[Piece, ...]:
    return tuple((word, "" if word in _DETERMINERS else part) for word in words)


def _cut(words: list[str], after_verb: bool) -> tuple[tuple[Piece, ...], Entity | None]:
    """The words before the last object, and that object if they end in one."""
    starts = [0] * after_verb
    for place, word in enumerate(words[:-1]):
        infinitive = word == "to" and words[place + 1] in words_of("transitive", "intransitive")
        if word in _DETERMINERS or word in _PREPOSITIONS:
            starts.append(place + (word in _PREPOSITIONS) + infinitive)
    if not starts or max(starts) >= len(words) or not (words[-1] in _nouns() or words[-1][0].isupper()):
        return _pieces(words, "word"), None
    return _pieces(words[: max(starts)], "word"), Entity(_pieces(words[max(starts) :], "name"))


class WideTopic(Topic):
    wide = True
    invented_shares = (0, 0, 0.02, 0.02, 0.05, 0.05, 0.1, 0.2, 0.4, 0.95)
    terse_share = 0.7
    familiar_share = 0.08

    def _ready_made(self, phrases: Sequence[str], share: float = _READY_SHARE) -> list[str]:
        """The words of one of `phrases`, or none."""
        if self.lexicon.held_out or self.rng.random() >= share * (1 - self.lexicon.invented_share):
            return []
        words = self.rng.choice(phrases).split()
        own = [word.rstrip("*") for word in words if word not in _DETERMINERS | _PREPOSITIONS and word != "have"]
        return words if self.lexicon.reserve(own) else []

    def _nominal(self, word_class: str, modified: float = 0.35) -> list[Piece]:
        pieces = super()._nominal(word_class, modified)
        if len(pieces) == 2 and pieces[0][1] == "compound" and self.rng.random() < 0.2:
            pieces[0] = (self.lexicon.draw("role", ("animal",) * (self.rng.random() < 0.15)), "compound")
        return pieces

    def _possession(self) -> Predicate:
        if self.rng.random() < 0.1:  # "has worn brakes"
            noun = self.rng.choice((plural(self.lexicon.draw("thing")), self.lexicon.draw("stuff")))
            return Predicate("verb", verb="have", target=Entity(_pieces([self._participle(), noun], "name")))
        return super()._possession()

    def _participle(self) -> str:
        return past(self.lexicon.draw("transitive", _IRREGULAR * (self.rng.random() < 0.25)), True)

    def _quality(self) -> str:
        if not self.familiar and self.rng.random() < 0.04:  # among other words, NatLang's ten mean what they say
            return self.lexicon.draw("adjective", word_lists.PLAIN_ADJECTIVES)
        return super()._quality()

    def _entity(self) -> Entity:
        rng, draw = self.rng, self.lexicon.draw
        if words := self._ready_made(wide_phrases.SUBJECTS, 0.05 if self.animate else 0.35):
            return Entity(_pieces(["the", *words], "name"))
        roll = rng.random()
        if roll < 0.04:
            return Entity(_pieces([rng.choice(_TITLES), draw("name")], "name"), rng.choice(("he", "she")))
        if roll < 0.06:
            return Entity(((draw("name", [*"BCDEFGHJKLMNPQRSTUVW", *map(str, range(2, 40))]), "name"),))
        if roll < 0.08:
            return Entity(_pieces(["the", draw("name")], "name"))
        if roll < 0.1:  # a noun that serves as a name, or has lost its article
            noun = draw(rng.choice(("thing", "thing", "creature", "creature", "adjective")))
            return Entity(((noun.capitalize() if roll < 0.09 or noun not in _nouns() else noun, "name"),))
        if roll < 0.2 and not self.animate:
            return Entity(((draw("name"), "name"),))
        return super()._entity()

    def _object(self, indefinite: float = 0.2) -> Entity:
        if self.rng.random() < 0.01:
            return Entity(((self.rng.choice(("everyone", "everything")), "word"),))
        found = super()._object(indefinite)
        if found.pieces[0] == ("the", "") and found not in self.entities and self.rng.random() < 0.05:
            return Entity((("these" if found.pieces[-1][0].endswith("s") else "this", ""), *found.pieces[1:]))
        if found.pieces[0] == ("all", "name"):
            return Entity((("all", "every"), *((text, "word") for text, _ in found.pieces[1:])))
        return found

    def _linked(self, first: Entity) -> tuple[Piece, ...]:
        while first.pieces[0][1] == "every":
            first = self._object()
        return super()._linked(first)

    def _noun(self) -> Predicate:
        if words := self._ready_made(wide_phrases.KINDS, 0.2):
            before = [(word.rstrip("*"), "quality" if word.endswith("*") else "compound") for word in words[:-1]]
            return Predicate("noun", (*before, (words[-1].rstrip("*"), "word")))
        if self.rng.random() < 0.3:
            classes = ("role", "role", "creature") if self.animate else ("thing", "thing", "creature")
            return Predicate("noun", ((self.lexicon.draw(self.rng.choice(classes)), "word"),))
        return super()._noun()

    def _place(self) -> Predicate:
        rng, draw = self.rng, self.lexicon.draw
        if words := self._ready_made(wide_phrases.STATES):
            pieces, target = _cut(words, after_verb=False)
            return Predicate("adjective" if len(words) == 1 else "place", pieces, target=target)
        roll = rng.random()
        if roll < 0.1:  # "is assigned a tutor"
            return Predicate("place", ((past(rng.choice(_GIVING), True), "word"),), target=self._object(0.7))
        if roll < 0.13:  # "is Ann's aunt"
            return Predicate("place", ((draw("name"), "word"), ("'s", ""), (draw("role"), "word")))
        if roll < 0.23:
            return Predicate("place", _pieces([self._participle(), "by"], "word"), target=self._object(0.15))
        if roll < 0.29:
            words = [self._participle(), rng.choice(_ADVERBS)]
            return Predicate("place", _pieces(words if roll < 0.27 else words[::-1], "word"))
        while (predicate := super()._place()).pieces[0][0] == "able":  # which is "can" here
            pass
        return predicate

    def _action(self) -> Predicate:
        rng, draw = self.rng, self.lexicon.draw
        if words := self._ready_made(wide_phrases.ACTIONS):
            pieces, target = _cut(words[1:], after_verb=True)
            return Predicate("verb", pieces, words[0], target=target)
        roll = rng.random()
        if roll < 0.05:
            return self._giving()
        if roll < 0.12:
            return Predicate("verb", ((rng.choice(_ADVERBS), "word"),), draw("intransitive"))
        if roll < 0.15:
            pieces = (*self._linked(self._object())[:-1], (rng.choice(_ADVERBS), "word"))
            return Predicate("verb", pieces, draw("transitive"))
        if roll < 0.17:
            return Predicate("verb", ((gerund(draw("transitive")), "word"),), rng.choice(("need", "stop", "keep")))
        if roll < 0.21:
            return Predicate(
                "verb", verb="get", target=Entity(_pieces([text for text, _ in self._nominal("stuff", 0.6)], "name"))
            )
        if roll < 0.3:
            return self.event()
        return super()._action()

    def _ability(self) -> Predicate:
        if self.rng.random() < 0.12 and (words := self._ready_made(wide_phrases.STATES, 1)) and words[0].endswith("ed"):
            pieces, target = _cut(words, after_verb=False)
            return Predicate("verb", pieces, "be", self.rng.choice(("must", "must", "can", "should", "may")), target)
        return super()._ability()

    def _giving(self) -> Predicate:
        words = [text for text, _ in self._nominal("thing")]
        after = _pieces([article(words[0]), *words], "word")
        return Predicate("verb", verb=self.rng.choice(_GIVING), target=self.rng.choice(self.entities), after=after)

    def event(self) -> Predicate:
        """A verb on its own, which is often one that could be a noun: "flashes", "records"."""
        among = _NOUNLIKE_VERBS * (self.rng.random() < 0.5 and not self.lexicon.held_out)
        return Predicate("verb", verb=self.lexicon.draw("intransitive", among))

    def kind(self) -> Predicate:
        """One of the topic's nouns, other than "animal" and its like, which restrict nothing."""
        while not (kinds := [one for one in self.predicates if _is_kind(one)]):
            self.predicates.append(self._noun())
        return self.rng.choice(kinds)

    def relation(self) -> Predicate:
        """A predicate that ends in one of the topic's entities."""
        while (predicate := self.rng.choice((self._action, self._action, self._giving, self._place))()).target is None:
            pass
        self.predicates += [predicate._replace(target=entity) for entity in self.entities[:2]]
        return self.predicates[-1]

    def sibling(self, predicate: Predicate) -> Predicate:
        """The same with another object."""
        while (target := self._object(0.5 if predicate.verb == "have" else 0.15)) in (predicate.target, *self.entities):
            pass
        self.predicates.append(predicate._replace(target=target))
        return self.predicates[-1]

    def belonging(self) -> tuple[Piece, ...]:
        return tuple((text, "name") for text, _ in self._nominal("thing", 0.2))


def _is_kind(predicate: Predicate) -> bool:
    return predicate.shape == "noun" and not predicate.target and predicate.pieces[-1][0] not in EMPTY_NOUNS
