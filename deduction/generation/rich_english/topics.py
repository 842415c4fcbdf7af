"""The predicates that one theory talks about."""

from collections.abc import Callable
from random import Random

from deduction.generation.rich_english.editions import WIDE, Edition
from deduction.generation.rich_english.generics import EMPTY_NOUNS
from deduction.generation.rich_english.lexicon import (
    COMMON,
    IRREGULAR_VERBS,
    PLAIN,
    SMALL,
    article,
    gerund,
    is_held_out,
    past,
    plural,
    words_of,
)
from deduction.generation.rich_english.meanings import Entity, Piece, Predicate
from deduction.generation.rich_english.noun_phrases import NounPhrases, as_pieces, cut_object

_ADVERBS = [adverb for adverb in WIDE.added["adverb"] if not is_held_out(adverb, WIDE)]
_IRREGULAR = [verb for verb in IRREGULAR_VERBS if verb in words_of("transitive") and not is_held_out(verb, WIDE)]
_NOUNLIKE_VERBS = [
    verb for verb in sorted(words_of("transitive", "intransitive") & words_of("thing")) if not is_held_out(verb, WIDE)
]

# How often a theory's predicates are adjectives, nouns, other phrases after "is", actions, possessions and abilities.
_MIXES = ((2, 3, 2, 4, 2, 2), (2, 3, 2, 4, 2, 2), (4, 6, 1, 1, 1, 0), (1, 2, 3, 5, 2, 3))


def _words(*texts: str) -> tuple[Piece, ...]:
    return tuple((text, "word") for text in texts)


class Topic(NounPhrases):
    def __init__(self, rng: Random, plain: bool, held_out: bool, edition: Edition) -> None:
        super().__init__(rng, held_out, edition)
        self.predicates: list[Predicate] = []
        if plain:
            self._fill_plain()
            return
        self.entities = [self._entity() for _ in range(rng.randint(2, 4))]
        weights = edition.familiar_mix if self.familiar else rng.choice(_MIXES)
        makers: list[Callable[[], Predicate]]
        makers = [self._adjective, self._noun, self._place, self._action, self._possession, self._ability]
        for make in rng.choices(makers, weights, k=rng.randint(7, 11)):
            self.predicates.append(predicate := make())
            if predicate.verb and predicate.target and not predicate.pieces and rng.random() < 0.3:
                self.predicates.append(predicate._replace(target=self._object()))  # for "has fur and a tail"
        self.predicates = list(dict.fromkeys(self.predicates))

    def _fill_plain(self) -> None:
        rng, draw = self.rng, self.lexicon.draw
        familiar = rng.random() < 0.35

        def word(word_class: str) -> str:
            return draw(word_class, PLAIN[word_class] if familiar else ())

        self.predicates = [Predicate("adjective", _words(word("adjective"))) for _ in range(6)]
        if rng.random() < 0.5:
            self.entities = [Entity(((word("name"), "name"),), "they") for _ in range(3)]
            return
        for _ in range(3):
            name = [word("creature")]
            if rng.random() < 0.15:
                name = ["bald", "eagle"] if familiar and not self.entities else [draw("adjective"), *name]
            self.entities.append(Entity((("the", ""), *((text, "name") for text in name))))
        verbs = [word("transitive") for _ in range(2)]
        self.predicates += [Predicate("verb", verb=verb, target=entity) for verb in verbs for entity in self.entities]

    def _participle(self) -> str:
        return past(self.lexicon.draw("transitive", _IRREGULAR * (self.rng.random() < 0.25)), True)

    def _adjective(self) -> Predicate:
        rng, draw = self.rng, self.lexicon.draw
        roll = 1 if self.familiar else rng.random()
        if roll < 0.06:
            return Predicate(
                "place", _words(rng.choice((*SMALL["degrees"], "dark", "light", "bright")), self._quality())
            )
        if roll < 0.1:
            return Predicate("place", _words(draw(rng.choice(("adjective", "stuff"))), self._quality()))
        if roll < 0.15:
            return Predicate("adjective", _words(draw(rng.choice(("stuff", "thing")))))  # "is metal"
        if roll < 0.22:
            return Predicate("adjective", _words(draw("adjective", PLAIN["adjective"])))
        return Predicate("adjective", _words(self._quality()))

    def _noun(self) -> Predicate:
        rng = self.rng
        if words := self._ready_made("kinds", 0.2):
            before = [(word.rstrip("*"), "quality" if word.endswith("*") else "compound") for word in words[:-1]]
            return Predicate("noun", (*before, (words[-1].rstrip("*"), "word")))
        if self._wide_roll() < 0.3:
            classes = ("role", "role", "creature") if self.animate else ("thing", "thing", "creature")
            return Predicate("noun", ((self.lexicon.draw(rng.choice(classes)), "word"),))
        if rng.random() < 0.05:
            return Predicate("noun", _words(self.lexicon.draw("role", ("animal", "animal", "person", "creature"))))
        word_class = rng.choice(("role", "role", "creature")) if self.animate else "thing"
        if rng.random() < 0.08:
            return Predicate("noun", (*self._nominal(word_class, 0.1), ("of", "word")), target=self._object())
        return Predicate("noun", tuple(self._nominal(word_class)))

    def _place(self) -> Predicate:
        rng, draw = self.rng, self.lexicon.draw
        if words := self._ready_made("states"):
            pieces, target = cut_object(words, after_verb=False)
            return Predicate("adjective" if len(words) == 1 else "place", pieces, target=target)
        roll = self._wide_roll()
        if roll < 0.1:  # "is assigned a tutor"
            return Predicate("place", ((past(rng.choice(SMALL["giving"]), True), "word"),), target=self._object(0.7))
        if roll < 0.13:  # "is Ann's aunt"
            return Predicate("place", ((draw("name"), "word"), ("'s", ""), (draw("role"), "word")))
        if roll < 0.23:
            return Predicate("place", as_pieces([self._participle(), "by"], "word"), target=self._object(0.15))
        if roll < 0.29:
            words = [self._participle(), rng.choice(_ADVERBS)]
            return Predicate("place", as_pieces(words if roll < 0.27 else words[::-1], "word"))
        while (predicate := self._common_place()).pieces[0][0] == "able" and self.edition.wide:
            pass  # there "is able to" means "can"
        return predicate

    def _common_place(self) -> Predicate:
        rng, draw = self.rng, self.lexicon.draw
        roll = rng.random()
        if roll < 0.12:
            return Predicate("place", _words(draw("adjective", SMALL["states"])))
        if roll < 0.2:
            last = rng.choice((*SMALL["particles"], *SMALL["manners"][::2], draw("adjective")))
            return Predicate("place", _words(past(draw("transitive"), True), last))
        if roll < 0.45:
            lead = rng.choice([[place] for place in SMALL["places"]] + [["out", "of"], ["next", "to"], ["part", "of"]])
            return Predicate("place", _words(*lead), target=self._object(0.1))
        if roll < 0.5:
            lead = rng.choice((["over"], ["under"], ["above"], ["at", "least"], ["more", "than"], ["below"]))
            unit = rng.choice(([], [], ["years", "old"], [plural(draw("thing"))]))
            return Predicate("place", _words(*lead, str(rng.randint(1, 99)), *unit))
        if roll < 0.53:
            return Predicate("place", _words(rng.choice(SMALL["comparatives"]), "than"), target=self._object(0.1))
        if roll < 0.65:
            action = self._action()
            lead = [rng.choice(SMALL["before_to"]), "to", action.verb]
            if rng.random() < 0.25:
                lead = [*rng.choice(("capable of", "used for", "good at", "responsible for")).split(), gerund(lead[2])]
            return Predicate("place", (*_words(*lead), *action.pieces), target=action.target)
        if roll < 0.72:
            lead = rng.choice((["made", "of"], ["made", "of"], ["made", "from"], ["afraid", "of"], ["located", "in"]))
            return Predicate("place", _words(*lead), target=self._object(0.05))
        head = past(draw("transitive"), True) if roll < 0.87 else draw("adjective", COMMON["adjective"])
        return Predicate("place", _words(head, rng.choice(SMALL["links"])), target=self._object())

    def _action(self) -> Predicate:
        rng, draw = self.rng, self.lexicon.draw
        if words := self._ready_made("actions"):
            pieces, target = cut_object(words[1:], after_verb=True)
            return Predicate("verb", pieces, words[0], target=target)
        roll = self._wide_roll()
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
                "verb", verb="get", target=Entity(as_pieces([text for text, _ in self._nominal("stuff", 0.6)], "name"))
            )
        if roll < 0.3:
            return self.event()
        roll = rng.random()
        if roll < 0.2:
            return Predicate("verb", verb=draw("intransitive"))
        if roll < 0.28:
            return Predicate("verb", _words(rng.choice(SMALL["particles"] + SMALL["manners"])), draw("intransitive"))
        if roll < 0.43:
            link = rng.choice(SMALL["links"] + SMALL["places"])
            return Predicate("verb", _words(link), draw("intransitive"), target=self._object())
        if roll < 0.52:
            return Predicate("verb", self._linked(self._object(0.4)), draw("transitive"), target=self._object())
        if roll < 0.56:
            last = rng.choice(
                ([rng.choice(SMALL["manners"])], [rng.choice(SMALL["particles"])], ["to", draw("intransitive")])
            )
            pieces = (*self._linked(self._object())[:-1], *_words(*last))
            return Predicate("verb", pieces, draw("transitive"))
        if roll < 0.59:
            second = rng.choice((("to", draw("transitive")), (gerund(draw("transitive")),)))
            return Predicate(
                "verb", _words(*second), rng.choice(("need", "want", "like", "have")), target=self._object()
            )
        verb = rng.choice(("get", "need", "go")) if roll < 0.63 else draw("transitive")
        return Predicate("verb", _words("to") if verb == "go" else (), verb, target=self._object())

    def _possession(self) -> Predicate:
        if self._wide_roll() < 0.1:  # "has worn brakes"
            noun = self.rng.choice((plural(self.lexicon.draw("thing")), self.lexicon.draw("stuff")))
            return Predicate("verb", verb="have", target=Entity(as_pieces([self._participle(), noun], "name")))
        if self.rng.random() < 0.2:
            return Predicate("verb", self._linked(self._object(0.4)), "have", target=self._object())
        return Predicate("verb", verb="have", target=self._object(0.55))

    def _ability(self) -> Predicate:
        if self._wide_roll() < 0.12 and (words := self._ready_made("states", 1)) and words[0].endswith("ed"):
            pieces, target = cut_object(words, after_verb=False)
            return Predicate("verb", pieces, "be", self.rng.choice(("must", "must", "can", "should", "may")), target)
        modal = self.rng.choice(SMALL["modals"])
        if self.rng.random() < 0.15:
            participle = past(self.lexicon.draw("transitive"), True)
            if self.rng.random() < 0.4:
                return Predicate(
                    "verb", _words(participle, self.rng.choice(SMALL["links"])), "be", modal, self._object()
                )
            return Predicate("verb", _words(participle), "be", modal)
        return self._action()._replace(modal=modal)

    def _giving(self) -> Predicate:
        words = [text for text, _ in self._nominal("thing")]
        after = as_pieces([article(words[0]), *words], "word")
        return Predicate(
            "verb", verb=self.rng.choice(SMALL["giving"]), target=self.rng.choice(self.entities), after=after
        )

    def circumstance(self, it_is_free: bool) -> Predicate:
        """Something that holds of no entity. `it_is_free` says that "it" could not be taken for anything else."""
        if it_is_free and self.rng.random() < 0.6:
            word = self.lexicon.draw("adjective", SMALL["weather"])
            return Predicate("weather", ((word, "verb" if word.endswith("ing") else "word"),))
        target = self._object(0.6)
        while target in self.entities:
            target = self._object(0.6)
        return Predicate("existence", target=target)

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


def _is_kind(predicate: Predicate) -> bool:
    return predicate.shape == "noun" and not predicate.target and predicate.pieces[-1][0] not in EMPTY_NOUNS
