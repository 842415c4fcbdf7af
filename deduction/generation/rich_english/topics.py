"""The predicates that one theory talks about."""

from random import Random

from deduction.generation.rich_english.editions import Edition
from deduction.generation.rich_english.forms import Draft
from deduction.generation.rich_english.lexicon import EMPTY_NOUNS, IRREGULAR_VERBS, PLAIN, SMALL, past, usual, words_of
from deduction.generation.rich_english.meanings import MEANINGLESS, Entity, Piece, Predicate, named, tagged
from deduction.generation.rich_english.noun_phrases import NOUNS, NounPhrases

_IRREGULAR = usual(verb for verb in IRREGULAR_VERBS if verb in words_of("transitive"))
_NOUNLIKE_VERBS = usual(sorted(words_of("transitive", "intransitive") & words_of("thing")))
# How often a theory's predicates are adjectives, nouns, other phrases after "is", actions, possessions and abilities.
_MIXES = ((2, 3, 2, 4, 2, 2), (2, 3, 2, 4, 2, 2), (4, 6, 1, 1, 1, 0), (1, 2, 3, 5, 2, 3))


def _cut(shape: str, words: list[str], verb: str = "") -> Predicate:
    """A ready-made phrase, with its last object as the target if it ends in one."""
    start = 0 if verb else -1
    for place, word in enumerate(words[:-1]):
        if word in MEANINGLESS:
            start = max(start, place)
        elif word in SMALL["prepositions"]:
            is_infinitive = word == "to" and words[place + 1] in words_of("transitive", "intransitive")
            start = max(start, place + 1 + is_infinitive)
    if not 0 <= start < len(words) or not (words[-1] in NOUNS or words[-1][0].isupper()):
        return Predicate(shape, tagged(" ".join(words)), verb)
    return Predicate(shape, tagged(" ".join(words[:start])), verb, target=named(" ".join(words[start:])))


def _is_kind(predicate: Predicate) -> bool:
    return predicate.shape == "noun" and not predicate.target and predicate.pieces[-1].text not in EMPTY_NOUNS


class Topic(NounPhrases):
    def __init__(self, rng: Random, plain: bool, held_out: bool, edition: Edition) -> None:
        super().__init__(rng, held_out, edition)
        self.plain = plain
        self.predicates: list[Predicate] = []
        self._slots |= {
            "any_participle": self._participle,
            "before_object": lambda verb: "go to" if verb == "go" else verb,
            "event": lambda: self.event().verb,
        }
        if plain:
            self._fill_plain()
            return
        self.entities = [self._entity() for _ in range(rng.randint(2, 4))]
        weights = edition.familiar_mix if self.familiar else rng.choice(_MIXES)
        makers = (self._adjective, self._noun, self._place, self._action, self._possession, self._ability)
        for make in rng.choices(makers, weights, k=rng.randint(7, 11)):
            self.predicates.append(predicate := make())
            if predicate.verb and predicate.target and not predicate.pieces and self.chance(0.3):
                self.predicates.append(predicate._replace(target=self._object()))  # for "has fur and a tail"
        self.predicates = list(dict.fromkeys(self.predicates))

    def _fill_plain(self) -> None:
        familiar = self.chance(0.35)

        def word(word_class: str) -> str:
            return self.lexicon.draw(word_class, PLAIN[word_class] if familiar else ())

        self.predicates = [Predicate("adjective", tagged(word("adjective"))) for _ in range(6)]
        if self.chance(0.5):
            self.entities = [named(word("name"), "they") for _ in range(3)]
            return
        for _ in range(3):
            name = word("creature")
            if self.chance(0.15):
                name = "bald eagle" if familiar and not self.entities else f"{self.lexicon.draw('adjective')} {name}"
            self.entities.append(named(f"the {name}"))
        verbs = [word("transitive") for _ in range(2)]
        self.predicates += [Predicate("verb", verb=verb, target=entity) for verb in verbs for entity in self.entities]

    def _participle(self) -> str:
        return past(self.lexicon.draw("transitive", _IRREGULAR if self.chance(0.25) else ()), participle=True)

    def _predicate(self, shape: str, fields: dict[str, str]) -> Predicate:
        """Of a filled pattern. With the shape "verb", its first word is the verb."""
        verb, _, words = fields["words"].partition(" ") if shape == "verb" else ("", "", fields["words"])
        target = named(fields["name"]) if "name" in fields else None
        if "object" in fields:
            target = self._object(float(fields["object"]))
        elif "after" in fields:
            target = self.entity()
        return Predicate(shape, tagged(words), verb, target=target, after=tagged(fields.get("after", "")))

    def _adjective(self) -> Predicate:
        words = self._quality() if self.familiar else self._phrase("adjective")["words"]
        return Predicate("place" if " " in words else "adjective", tagged(words))

    def _noun(self) -> Predicate:
        draw = self.lexicon.draw
        if words := self._ready_made("kinds", 0.2):
            before = [Piece(word.rstrip("*"), "quality" if word.endswith("*") else "compound") for word in words[:-1]]
            return Predicate("noun", (*before, Piece(words[-1].rstrip("*"), "word")))
        if self._widely(0.3):
            return Predicate("noun", tagged(draw(self.draft().word("plain_noun_class"))))
        if self.chance(0.05):
            return Predicate("noun", tagged(draw("role", ("animal", "animal", "person", "creature"))))
        word_class = self.draft().word("noun_class")
        if self.chance(0.08):
            return Predicate("noun", (*self._nominal(word_class, 0.1), Piece("of", "word")), target=self._object())
        return Predicate("noun", tuple(self._nominal(word_class)))

    def _place(self) -> Predicate:
        if words := self._ready_made("states"):
            return _cut("adjective" if len(words) == 1 else "place", words)
        fields = self._phrase("wide_place", "place")
        while not fields:
            action = self._action()
            lead = self._phrase("before_action", allowed=self.rng.choice(SMALL["before_to"]), verb=action.verb)["words"]
            if not (self.edition.wide and lead.startswith("able ")):  # there "is able to" means "can"
                return Predicate("place", tagged(lead) + action.pieces, target=action.target)
            fields = self._phrase("place")
        return self._predicate("place", fields)

    def _action(self) -> Predicate:
        if words := self._ready_made("actions"):
            return _cut("verb", words[1:], words[0])
        return self._predicate("verb", self._phrase("wide_action", "action"))

    def _giving(self) -> Predicate:
        return self._predicate("verb", self._phrase("giving"))

    def _possession(self) -> Predicate:
        return self._predicate("verb", self._phrase("wide_possession", "possession"))

    def _ability(self) -> Predicate:
        if self._widely(0.12) and (words := self._ready_made("states", 1)) and words[0].endswith("ed"):
            modal = self.rng.choice(("must", "must", "can", "should", "may"))
            return _cut("verb", words)._replace(verb="be", modal=modal)
        modal = self.rng.choice(SMALL["modals"])
        if self.chance(0.15):
            fields = self._phrase("passive", done=past(self.lexicon.draw("transitive"), participle=True))
            return self._predicate("verb", fields)._replace(modal=modal)
        return self._action()._replace(modal=modal)

    def draft(self, held_out: bool = False) -> Draft:
        return Draft(self.rng, self.wording, self.animate, self.edition.wide, self.plain, held_out)

    def entity(self) -> Entity:
        return self.rng.choice(self.entities)

    def some(self, count: int, *without: Predicate) -> list[Predicate]:
        while len(usable := [other for other in dict.fromkeys(self.predicates) if other not in without]) < count:
            self.relation()
        return self.rng.sample(usable, count)

    def circumstance(self, it_is_free: bool) -> Predicate:
        """Something that holds of no entity. `it_is_free` says that "it" could not be taken for anything else."""
        if it_is_free and self.chance(0.6):
            word = self.lexicon.draw("adjective", SMALL["weather"])
            return Predicate("weather", tagged(word, "verb" if word.endswith("ing") else "word"))
        while (target := self._object(0.6)) in self.entities:
            pass
        return Predicate("existence", target=target)

    def event(self) -> Predicate:
        """A verb on its own, which is often one that could be a noun: "flashes", "records"."""
        among = _NOUNLIKE_VERBS if self.chance(0.5) and not self.lexicon.held_out else ()
        return Predicate("verb", verb=self.lexicon.draw("intransitive", among))

    def kind(self) -> Predicate:
        """One of the topic's nouns, other than "animal" and its like, which restrict nothing."""
        while not (kinds := list(filter(_is_kind, self.predicates))):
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
