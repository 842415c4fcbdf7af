"""The entities and predicates that one theory talks about."""

from collections.abc import Callable
from random import Random

from deduction.rich_english import word_lists
from deduction.rich_english.lexicon import Lexicon, article, gerund, past, plural
from deduction.rich_english.meanings import Entity, Piece, Predicate
from deduction.rich_english.word_lists import listed

_PLACES = listed("in in in on on at at from under near inside outside behind above below within")
_LINKS = listed("to to to for for with with of of on in in from at by through into about over")
_PARTICLES = listed("on off on off up down out in away back")
_STATES = listed("on off on off up down out away inside outside indoors outdoors here home")
_MANNERS = listed("""
    fast well early late slowly quickly safely quietly remotely daily alone online abroad outside twice
""")
_DEGREES = listed("fully partly highly badly nearly almost poorly too well")
_COUNTS = listed("two three four five six eight ten 2 3 4 12 20 100 many enough")
_MODALS = listed("can can can can can can may may must must should could")
_BEFORE_TO = listed("allowed allowed able permitted required ready eligible entitled authorized free safe easy")
_COMPARATIVES = listed("older larger taller faster higher smaller heavier lower longer")
_WEATHER = listed("""
    raining snowing sunny dark night daytime windy cloudy foggy stormy freezing winter summer Sunday
""")

# How often a theory's predicates are adjectives, nouns, other phrases after "is", actions, possessions and abilities.
_MIXES = ((2, 3, 2, 4, 2, 2), (2, 3, 2, 4, 2, 2), (4, 6, 1, 1, 1, 0), (1, 2, 3, 5, 2, 3))


def _words(*texts: str) -> tuple[Piece, ...]:
    return tuple((text, "word") for text in texts)


class Topic:
    wide = False
    invented_shares: tuple[float, ...] = (0.03, 0.1, 0.1, 0.2, 0.3, 0.5, 0.95)
    terse_share = 0.5
    familiar_share = 0.16

    def __init__(self, rng: Random, plain: bool, held_out: bool) -> None:
        self.rng = rng
        self.lexicon = Lexicon(rng, held_out, rng.choice(self.invented_shares), self.wide)
        self.animate = rng.random() < 0.55
        self.terse = rng.random() < self.terse_share  # short phrases and short rules, as most people write them
        # NatLang reads its ten attributes loosely, so some theories must use them in exact English.
        self.familiar = not held_out and rng.random() < self.familiar_share
        self.entities: list[Entity] = []
        self.predicates: list[Predicate] = []
        if plain:
            self._fill_plain()
            return
        self.entities = [self._entity() for _ in range(rng.randint(2, 4))]
        weights = (12, 1, 0, 1, 2, 0) if self.familiar else rng.choice(_MIXES)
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

        def word(word_class: str, among: list[str]) -> str:
            return draw(word_class, among if familiar else ())

        self.predicates = [
            Predicate("adjective", _words(word("adjective", word_lists.PLAIN_ADJECTIVES))) for _ in range(6)
        ]
        if rng.random() < 0.5:
            self.entities = [Entity(((word("name", word_lists.PLAIN_NAMES), "name"),), "they") for _ in range(3)]
            return
        for _ in range(3):
            name = [word("creature", word_lists.PLAIN_ANIMALS)]
            if rng.random() < 0.15:
                name = ["bald", "eagle"] if familiar and not self.entities else [draw("adjective"), *name]
            self.entities.append(Entity((("the", ""), *((text, "name") for text in name))))
        verbs = [word("transitive", word_lists.PLAIN_VERBS) for _ in range(2)]
        self.predicates += [Predicate("verb", verb=verb, target=entity) for verb in verbs for entity in self.entities]

    def _nominal(self, word_class: str, modified: float = 0.35) -> list[Piece]:
        """A noun, perhaps after an adjective or another noun."""
        draw, roll = self.lexicon.draw, self.rng.random
        pieces = [(draw(word_class), "word")]
        modified *= 0.65 if self.terse else 1
        if roll() < modified * 0.6:
            pieces.insert(0, (draw(self.rng.choice(("thing", "thing", "stuff"))), "compound"))
            if roll() < 0.1:
                pieces.insert(0, (draw("thing"), "compound"))
        if roll() < modified * 0.5:
            pieces.insert(0, (self._quality(), "quality"))
        return pieces

    def _quality(self) -> str:
        draw, roll = self.lexicon.draw, self.rng.random()
        if self.familiar:
            return draw("adjective", word_lists.PLAIN_ADJECTIVES)
        if roll < 0.14:
            return past(draw("transitive"), participle=True)
        if roll < 0.2:
            second = self.rng.choice((draw("thing") + "ed", "free", "time", draw("adjective")))
            return f"{self.rng.choice((draw('adjective'), draw('stuff'), 'non'))}-{second}"
        return draw("adjective")

    def _entity(self) -> Entity:
        rng, draw = self.rng, self.lexicon.draw
        roll = rng.random()
        if roll < (0.65 if self.animate else 0.12):
            name = [draw("name", word_lists.PLAIN_NAMES if self.familiar else ())]
            if rng.random() < 0.12:
                name = rng.choice(([*name, draw("name")], [rng.choice(("Dr.", "Mr.", "Ms.", "Captain")), *name]))
            return Entity(tuple((text, "name") for text in name), rng.choice(("he", "she")) if self.animate else "it")
        word_class = rng.choice(("role", "creature")) if self.animate else "thing"
        words = [text for text, _ in self._nominal(word_class, 0.55)]
        lead: list[Piece] = [(rng.choice(("the",) * 12 + ("this", "my", "our")), "")]
        roll = rng.random()
        if roll < 0.08:
            label = rng.choice((rng.choice("AAABCDEFGHKXYZ"), str(rng.randint(1, 300)), draw("name")))
            lead, words = [], [words[-1].capitalize(), label]
        elif roll < 0.15 and not self.animate:
            lead, words = [], [text for text, _ in self._nominal("stuff", 0.2)]
        elif roll < 0.2:
            lead = [(draw("name"), "name"), ("'s", "")]
        elif roll < 0.24:
            head = tuple((text, "name") for text in (words[-1], rng.choice(("of", "of", "in", "on"))))
            return Entity((("the", ""), *head, ("the", ""), (draw("thing"), "name")))
        elif roll < 0.3 and plural(words[-1]) != words[-1]:
            words[-1] = plural(words[-1])
            return Entity((*lead, *((text, "name") for text in words)), "they", plural=True)
        elif roll < 0.33:
            words = [text.capitalize() for text in words]
        pronoun = rng.choice(("he", "she")) if word_class == "role" else "it"
        return Entity((*lead, *((text, "name") for text in words)), pronoun)

    def _object(self, indefinite: float = 0.2) -> Entity:
        rng = self.rng
        if rng.random() < 0.2:
            return rng.choice(self.entities)
        if rng.random() < 0.2:
            return Entity(tuple((text, "name") for text, _ in self._nominal("stuff", 0.25)))
        words = [text for text, _ in self._nominal(rng.choice(("thing",) * 5 + ("role", "creature")), 0.45)]
        if self.familiar and len(words) == 1:
            words.insert(0, rng.choice(word_lists.PLAIN_ADJECTIVES))
        roll = rng.random()
        lead: list[Piece] = [(rng.choice(("the",) * 10 + ("their", "his", "her", "its")), "")]
        if roll < indefinite:
            lead = [(article(words[0]), "")]
        elif roll < indefinite + 0.25:
            words[-1] = plural(words[-1])
            lead = rng.choice(([], [], [], [], [], lead, [(rng.choice(_COUNTS), "name")], [("all", "name")]))
        elif roll > 0.96:
            return Entity(((self.lexicon.draw("name"), "name"),))
        return Entity((*lead, *((text, "name") for text in words)))

    def _linked(self, first: Entity) -> tuple[Piece, ...]:
        """`first` and a preposition, as in "access to" or "a key for"."""
        return (*((text, part and "word") for text, part in first.pieces), (self.rng.choice(_LINKS), "word"))

    def _adjective(self) -> Predicate:
        rng, draw = self.rng, self.lexicon.draw
        roll = 1 if self.familiar else rng.random()
        if roll < 0.06:
            return Predicate("place", _words(rng.choice((*_DEGREES, "dark", "light", "bright")), self._quality()))
        if roll < 0.1:
            return Predicate("place", _words(draw(rng.choice(("adjective", "stuff"))), self._quality()))
        if roll < 0.15:
            return Predicate("adjective", _words(draw(rng.choice(("stuff", "thing")))))  # "is metal"
        if roll < 0.22:
            return Predicate("adjective", _words(draw("adjective", word_lists.PLAIN_ADJECTIVES)))
        return Predicate("adjective", _words(self._quality()))

    def _noun(self) -> Predicate:
        rng = self.rng
        if rng.random() < 0.05:
            return Predicate("noun", _words(self.lexicon.draw("role", ("animal", "animal", "person", "creature"))))
        word_class = rng.choice(("role", "role", "creature")) if self.animate else "thing"
        if rng.random() < 0.08:
            return Predicate("noun", (*self._nominal(word_class, 0.1), ("of", "word")), target=self._object())
        return Predicate("noun", tuple(self._nominal(word_class)))

    def _place(self) -> Predicate:
        rng, draw = self.rng, self.lexicon.draw
        roll = rng.random()
        if roll < 0.12:
            return Predicate("place", _words(draw("adjective", _STATES)))
        if roll < 0.2:
            last = rng.choice((*_PARTICLES, *_MANNERS[::2], draw("adjective")))
            return Predicate("place", _words(past(draw("transitive"), True), last))
        if roll < 0.45:
            lead = rng.choice([[place] for place in _PLACES] + [["out", "of"], ["next", "to"], ["part", "of"]])
            return Predicate("place", _words(*lead), target=self._object(0.1))
        if roll < 0.5:
            lead = rng.choice((["over"], ["under"], ["above"], ["at", "least"], ["more", "than"], ["below"]))
            unit = rng.choice(([], [], ["years", "old"], [plural(draw("thing"))]))
            return Predicate("place", _words(*lead, str(rng.randint(1, 99)), *unit))
        if roll < 0.53:
            return Predicate("place", _words(rng.choice(_COMPARATIVES), "than"), target=self._object(0.1))
        if roll < 0.65:
            action = self._action()
            lead = [rng.choice(_BEFORE_TO), "to", action.verb]
            if rng.random() < 0.25:
                lead = [*rng.choice(("capable of", "used for", "good at", "responsible for")).split(), gerund(lead[2])]
            return Predicate("place", (*_words(*lead), *action.pieces), target=action.target)
        if roll < 0.72:
            lead = rng.choice((["made", "of"], ["made", "of"], ["made", "from"], ["afraid", "of"], ["located", "in"]))
            return Predicate("place", _words(*lead), target=self._object(0.05))
        head = past(draw("transitive"), True) if roll < 0.87 else draw("adjective", word_lists.ADJECTIVES)
        return Predicate("place", _words(head, rng.choice(_LINKS)), target=self._object())

    def _action(self) -> Predicate:
        rng, draw = self.rng, self.lexicon.draw
        roll = rng.random()
        if roll < 0.2:
            return Predicate("verb", verb=draw("intransitive"))
        if roll < 0.28:
            return Predicate("verb", _words(rng.choice(_PARTICLES + _MANNERS)), draw("intransitive"))
        if roll < 0.43:
            link = rng.choice(_LINKS + _PLACES)
            return Predicate("verb", _words(link), draw("intransitive"), target=self._object())
        if roll < 0.52:
            return Predicate("verb", self._linked(self._object(0.4)), draw("transitive"), target=self._object())
        if roll < 0.56:
            last = rng.choice(([rng.choice(_MANNERS)], [rng.choice(_PARTICLES)], ["to", draw("intransitive")]))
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
        if self.rng.random() < 0.2:
            return Predicate("verb", self._linked(self._object(0.4)), "have", target=self._object())
        return Predicate("verb", verb="have", target=self._object(0.55))

    def _ability(self) -> Predicate:
        modal = self.rng.choice(_MODALS)
        if self.rng.random() < 0.15:
            participle = past(self.lexicon.draw("transitive"), True)
            if self.rng.random() < 0.4:
                return Predicate("verb", _words(participle, self.rng.choice(_LINKS)), "be", modal, self._object())
            return Predicate("verb", _words(participle), "be", modal)
        return self._action()._replace(modal=modal)

    def circumstance(self, it_is_free: bool) -> Predicate:
        """Something that holds of no entity. `it_is_free` says that "it" could not be taken for anything else."""
        if it_is_free and self.rng.random() < 0.6:
            word = self.lexicon.draw("adjective", _WEATHER)
            return Predicate("weather", ((word, "verb" if word.endswith("ing") else "word"),))
        target = self._object(0.6)
        while target in self.entities:
            target = self._object(0.6)
        return Predicate("existence", target=target)
