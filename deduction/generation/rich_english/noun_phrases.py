"""The noun phrases of one theory: its entities, and the objects of its predicates."""

from collections.abc import Sequence
from random import Random

from deduction.generation.rich_english.editions import Edition
from deduction.generation.rich_english.lexicon import PLAIN, SMALL, Lexicon, article, past, plural, words_of
from deduction.generation.rich_english.meanings import Entity, Piece

_DETERMINERS = {"a", "an", "the", "their", "its"}
_PREPOSITIONS = set(SMALL["prepositions"])
_NOUNS = {form for noun in words_of("role", "creature", "thing", "stuff") for form in (noun, plural(noun))}


def as_pieces(words: Sequence[str], part: str) -> tuple[Piece, ...]:
    return tuple((word, "" if word in _DETERMINERS else part) for word in words)


def cut_object(words: list[str], after_verb: bool) -> tuple[tuple[Piece, ...], Entity | None]:
    """The words before the last object, and that object if they end in one."""
    starts = [0] * after_verb
    for place, word in enumerate(words[:-1]):
        infinitive = word == "to" and words[place + 1] in words_of("transitive", "intransitive")
        if word in _DETERMINERS or word in _PREPOSITIONS:
            starts.append(place + (word in _PREPOSITIONS) + infinitive)
    if not starts or max(starts) >= len(words) or not (words[-1] in _NOUNS or words[-1][0].isupper()):
        return as_pieces(words, "word"), None
    return as_pieces(words[: max(starts)], "word"), Entity(as_pieces(words[max(starts) :], "name"))


class NounPhrases:
    def __init__(self, rng: Random, held_out: bool, edition: Edition) -> None:
        self.rng = rng
        self.edition = edition
        self.lexicon = Lexicon(rng, held_out, edition)
        self.animate = rng.random() < 0.55
        self.terse = rng.random() < edition.terse_share
        self.familiar = not held_out and rng.random() < edition.familiar_share
        self.entities: list[Entity] = []

    def _wide_roll(self) -> float:
        """Chooses among the wide constructions. An edition without them draws nothing, and gets none."""
        return self.rng.random() if self.edition.wide else 1

    def _ready_made(self, kind: str, share: float = 0.45) -> list[str]:
        """The words of one of the edition's phrases, or none."""
        phrases = self.edition.phrases.get(kind)
        if not phrases or self.lexicon.held_out or self.rng.random() >= share * (1 - self.lexicon.invented_share):
            return []
        words = self.rng.choice(phrases).split()
        own = [word.rstrip("*") for word in words if word not in _DETERMINERS | _PREPOSITIONS and word != "have"]
        return words if self.lexicon.reserve(own) else []

    def _nominal(self, word_class: str, modified: float = 0.35) -> list[Piece]:
        """A noun, perhaps after an adjective or another noun."""
        draw, roll = self.lexicon.draw, self.rng.random
        if self.familiar and self.edition.familiar_people and word_class == "role" and roll() < 0.6:
            return [(self._quality(), "quality"), (draw("role", self.edition.familiar_people), "word")]
        pieces = [(draw(word_class), "word")]
        modified *= 0.65 if self.terse else 1
        if roll() < modified * 0.6:
            pieces.insert(0, (draw(self.rng.choice(("thing", "thing", "stuff"))), "compound"))
            if roll() < 0.1:
                pieces.insert(0, (draw("thing"), "compound"))
        if roll() < modified * 0.5:
            pieces.insert(0, (self._quality(), "quality"))
        if len(pieces) == 2 and pieces[0][1] == "compound" and self._wide_roll() < 0.2:
            pieces[0] = (draw("role", ("animal",) * (roll() < 0.15)), "compound")
        return pieces

    def _quality(self) -> str:
        if not self.familiar and self._wide_roll() < 0.04:  # among other words, NatLang's ten mean what they say
            return self.lexicon.draw("adjective", PLAIN["adjective"])
        draw, roll = self.lexicon.draw, self.rng.random()
        if self.familiar:
            return draw("adjective", PLAIN["adjective"])
        if roll < 0.14:
            return past(draw("transitive"), participle=True)
        if roll < 0.2:
            second = self.rng.choice((draw("thing") + "ed", "free", "time", draw("adjective")))
            return f"{self.rng.choice((draw('adjective'), draw('stuff'), 'non'))}-{second}"
        return draw("adjective")

    def _entity(self) -> Entity:
        rng, draw = self.rng, self.lexicon.draw
        if words := self._ready_made("subjects", 0.05 if self.animate else 0.35):
            return Entity(as_pieces(["the", *words], "name"))
        roll = self._wide_roll()
        if roll < 0.04:
            return Entity(as_pieces([rng.choice(SMALL["titles"]), draw("name")], "name"), rng.choice(("he", "she")))
        if roll < 0.06:
            return Entity(((draw("name", [*"BCDEFGHJKLMNPQRSTUVW", *map(str, range(2, 40))]), "name"),))
        if roll < 0.08:
            return Entity(as_pieces(["the", draw("name")], "name"))
        if roll < 0.1:  # a noun that serves as a name, or has lost its article
            noun = draw(rng.choice(("thing", "thing", "creature", "creature", "adjective")))
            return Entity(((noun.capitalize() if roll < 0.09 or noun not in _NOUNS else noun, "name"),))
        if roll < 0.2 and not self.animate:
            return Entity(((draw("name"), "name"),))
        roll = rng.random()
        if roll < (0.65 if self.animate else 0.12):
            name = [draw("name", PLAIN["name"] if self.familiar else ())]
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
        if self._wide_roll() < 0.01:
            return Entity(((self.rng.choice(("everyone", "everything")), "word"),))
        found = self._common_object(indefinite)
        if found.pieces[0] == ("the", "") and found not in self.entities and self._wide_roll() < 0.05:
            return Entity((("these" if found.pieces[-1][0].endswith("s") else "this", ""), *found.pieces[1:]))
        if self.edition.wide and found.pieces[0] == ("all", "name"):
            return Entity((("all", "every"), *((text, "word") for text, _ in found.pieces[1:])))
        return found

    def _described(self) -> Entity:
        """ "Red cheeks", or "a big, round face"."""
        rng, noun = self.rng, self.lexicon.draw("thing", self.edition.familiar_things)
        first, second = ((word, "name") for word in rng.sample(PLAIN["adjective"], 2))
        before = rng.choice(([first], [first], [first], [first, second], [first, (",", ""), second]))
        if (roll := rng.random()) < 0.3:
            before.insert(0, ("a", ""))
        return Entity((*before, (plural(noun) if roll > 0.55 else noun, "name")))

    def _common_object(self, indefinite: float) -> Entity:
        rng = self.rng
        if self.familiar and self.edition.familiar_things and rng.random() < 0.7:
            return self._described()
        if rng.random() < 0.2:
            return rng.choice(self.entities)
        if rng.random() < 0.2:
            return Entity(tuple((text, "name") for text, _ in self._nominal("stuff", 0.25)))
        words = [text for text, _ in self._nominal(rng.choice(("thing",) * 5 + ("role", "creature")), 0.45)]
        if self.familiar and len(words) == 1:
            words.insert(0, rng.choice(PLAIN["adjective"]))
        roll = rng.random()
        lead: list[Piece] = [(rng.choice(("the",) * 10 + ("their", "his", "her", "its")), "")]
        if roll < indefinite:
            lead = [(article(words[0]), "")]
        elif roll < indefinite + 0.25:
            words[-1] = plural(words[-1])
            lead = rng.choice(([], [], [], [], [], lead, [(rng.choice(SMALL["counts"]), "name")], [("all", "name")]))
        elif roll > 0.96:
            return Entity(((self.lexicon.draw("name"), "name"),))
        return Entity((*lead, *((text, "name") for text in words)))

    def _linked(self, first: Entity) -> tuple[Piece, ...]:
        """`first` and a preposition, as in "access to" or "a key for"."""
        while first.pieces[0][1] == "every":
            first = self._object()
        return (*((text, part and "word") for text, part in first.pieces), (self.rng.choice(SMALL["links"]), "word"))

    def belonging(self) -> tuple[Piece, ...]:
        return tuple((text, "name") for text, _ in self._nominal("thing", 0.2))
