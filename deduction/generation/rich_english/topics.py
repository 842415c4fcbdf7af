"""What one theory talks about: its entities, its predicates and their objects."""

from collections.abc import Callable, Sequence
from random import Random

from deduction.writing import with_article

from .editions import WIDE, Edition
from .forms import Draft
from .lexicon import COMMON, EMPTY_NOUNS, IRREGULAR_VERBS, PLAIN, SMALL, WORDS, Lexicon, past, plural, usual, words_of
from .meanings import MEANINGLESS, Entity, Piece, Predicate, named, tagged
from .patterns import PATTERNS, expand

_NOUNS = {form for noun in words_of("role", "creature", "thing", "stuff") for form in (noun, plural(noun))}
_SHARED_WORDS = MEANINGLESS | {"have", *SMALL["prepositions"]}
_LISTS = SMALL | {"plain_adjectives": PLAIN["adjective"], "common_adjectives": COMMON["adjective"]}
_LISTS["adverbs"] = usual(WIDE.added["adverb"])
_IRREGULAR = usual(verb for verb in IRREGULAR_VERBS if verb in words_of("transitive"))
_NOUNLIKE_VERBS = usual(sorted(words_of("transitive", "intransitive") & words_of("thing")))
# How often a theory's predicates are adjectives, nouns, other phrases after "is", actions, possessions and abilities.
_MIXES = ((2, 3, 2, 4, 2, 2), (2, 3, 2, 4, 2, 2), (4, 6, 1, 1, 1, 0), (1, 2, 3, 5, 2, 3))


def _spelled(pieces: Sequence[Piece]) -> str:
    return " ".join([piece.text for piece in pieces])


def _cut(shape: str, words: list[str], verb: str = "") -> Predicate:
    """A ready-made phrase, with its last object as the target if it ends in one."""
    start = 0 if verb else -1
    for place, word in enumerate(words[:-1]):
        if word in MEANINGLESS:
            start = max(start, place)
        elif word in SMALL["prepositions"]:
            is_infinitive = word == "to" and words[place + 1] in words_of("transitive", "intransitive")
            start = max(start, place + 1 + is_infinitive)
    if not 0 <= start < len(words) or not (words[-1] in _NOUNS or words[-1][0].isupper()):
        return Predicate(shape, tagged(" ".join(words)), verb)
    return Predicate(shape, tagged(" ".join(words[:start])), verb, target=named(" ".join(words[start:])))


def _is_kind(predicate: Predicate) -> bool:
    return predicate.shape == "noun" and not predicate.target and predicate.pieces[-1].text not in EMPTY_NOUNS


class Topic(Lexicon):
    def __init__(self, rng: Random, plain: bool, held_out: bool, edition: Edition) -> None:
        super().__init__(rng, held_out, edition)
        self.plain = plain
        self.animate = self.chance(0.55)
        self.terse = self.chance(edition.terse_share)
        self.familiar = not held_out and self.chance(edition.familiar_share)
        self.wording = WORDS["wording"] | WORDS["animate" if self.animate else "inanimate"] | edition.wording
        self.entities: list[Entity] = []
        self.predicates: list[Predicate] = []
        self._slots: dict[str, Callable[..., str]] = {
            "number": lambda most: str(rng.randint(1, int(most))),
            "quality": self._quality,
            "nominal": lambda word_class, modified=0.35: self.nominal(word_class, float(modified)),
            "inner_object": self._inner_object,
            "without_article": lambda noun: noun if noun in _NOUNS else noun.capitalize(),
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
            return self.draw(word_class, PLAIN[word_class] if familiar else ())

        self.predicates = [Predicate("adjective", tagged(word("adjective"))) for _ in range(6)]
        if self.chance(0.5):
            self.entities = [named(word("name"), "they") for _ in range(3)]
            return
        for _ in range(3):
            name = word("creature")
            if self.chance(0.15):
                name = "bald eagle" if familiar and not self.entities else f"{self.draw('adjective')} {name}"
            self.entities.append(named(f"the {name}"))
        verbs = [word("transitive") for _ in range(2)]
        self.predicates += [Predicate("verb", verb=verb, target=entity) for verb in verbs for entity in self.entities]

    def _phrase(self, *rules: str, **fields: str) -> dict[str, str]:
        """The filled fields of one pattern, from the first of `rules` that chooses any."""
        for rule in rules:
            if rule.startswith("wide_") and not self.edition.wide:
                continue
            patterns = PATTERNS["phrases"][rule]
            roll = self.rng.random() if "below" in patterns[0] else 0
            for pattern in patterns:
                if roll < pattern.get("below", 1) and pattern.get("animate", self.animate) == self.animate:
                    for name, text in pattern.items():
                        if isinstance(text, str):
                            fields[name] = expand(text, self.rng, fields, self._slot)
                    return fields
        return fields

    def _slot(self, name: str, argument: str) -> str:
        """One of `_slots`, a new word of a class (perhaps from a list), or any word of the lists joined by "+"."""
        if name in self._slots:
            return self._slots[name](*argument.split())
        if name in COMMON:
            return self.draw(name, _LISTS[argument] if argument else ())
        return self.rng.choice([word for listed in name.split("+") for word in _LISTS[listed]])

    def _ready_made(self, kind: str, share: float = 0.45) -> list[str]:
        """The words of one of the edition's phrases, or none."""
        phrases = self.edition.phrases.get(kind)
        if not phrases or self.held_out or not self.chance(share * (1 - self.invented_share)):
            return []
        words = self.rng.choice(phrases).split()
        return words if self.reserve([word.rstrip("*") for word in words if word not in _SHARED_WORDS]) else []

    def _quality(self) -> str:
        return (self._phrase("familiar_quality") if self.familiar else self._phrase("wide_quality", "quality"))["words"]

    def _nominal(self, word_class: str, modified: float = 0.35) -> list[Piece]:
        """A noun, perhaps after an adjective or another noun."""
        if self.familiar and self.edition.familiar_people and word_class == "role" and self.chance(0.6):
            return [Piece(self._quality(), "quality"), Piece(self.draw("role", self.edition.familiar_people), "word")]
        pieces = [Piece(self.draw(word_class), "word")]
        modified *= 0.65 if self.terse else 1
        if self.chance(modified * 0.6):
            pieces.insert(0, Piece(self.draw(self.pick("thing", "thing", "stuff")), "compound"))
            if self.chance(0.1):
                pieces.insert(0, Piece(self.draw("thing"), "compound"))
        if self.chance(modified * 0.5):
            pieces.insert(0, Piece(self._quality(), "quality"))
        if len(pieces) == 2 and pieces[0].part == "compound" and self.widely(0.2):
            pieces[0] = Piece(self.draw("role", ["animal"] if self.chance(0.15) else ()), "compound")
        return pieces

    def nominal(self, word_class: str, modified: float) -> str:
        return _spelled(self._nominal(word_class, modified))

    def _entity(self) -> Entity:
        if words := self._ready_made("subjects", 0.05 if self.animate else 0.35):
            return named(" ".join(["the", *words]))
        if fields := self._phrase("wide_name"):
            return named(fields["words"], fields.get("pronoun", "it"))
        if self.chance(0.65 if self.animate else 0.12):
            name = self._phrase("name", first=self.draw("name", PLAIN["name"] if self.familiar else ()))
            return named(name["words"], self.pick("he", "she") if self.animate else "it")
        word_class = self.pick("role", "creature") if self.animate else "thing"
        phrase, determiner = self.nominal(word_class, 0.55), self.rng.choice(SMALL["subject_determiners"])
        fields = self._phrase("description", phrase=phrase, noun=phrase.split()[-1], determiner=determiner)
        if "many" in fields and plural(phrase) != phrase:
            return named(fields["many"], "they", plural=True)
        is_person = word_class == "role" and "pronoun" not in fields
        return named(fields["words"], self.pick("he", "she") if is_person else "it")

    def _object(self, indefinite: float = 0.2) -> Entity:
        if self.widely(0.01):
            return Entity(tagged(self.pick("everyone", "everything")))
        found = self._common_object(indefinite)
        first, *rest = found.pieces
        if first.text == "the" and found not in self.entities and self.widely(0.05):
            return Entity((Piece("these" if rest[-1].text.endswith("s") else "this"), *rest))
        if self.edition.wide and first.text == "all":
            return Entity((Piece("all", "every"), *tagged(_spelled(rest))))
        return found

    def _common_object(self, indefinite: float) -> Entity:
        rng = self.rng
        if self.familiar and self.edition.familiar_things and self.chance(0.7):  # "red cheeks", "a big, round face"
            noun = self.draw("thing", self.edition.familiar_things)
            first, second = rng.sample(PLAIN["adjective"], 2)
            words = f"{self.pick(first, first, first, f'{first} {second}', f'{first} , {second}')} {noun}"
            roll = rng.random()
            return named(f"a {words}" if roll < 0.3 else plural(words) if roll > 0.55 else words)
        if self.chance(0.2):
            return self.entity()
        if self.chance(0.2):
            return named(self.nominal("stuff", 0.25))
        words = self.nominal(rng.choice(("thing",) * 5 + ("role", "creature")), 0.45)
        if self.familiar and " " not in words:
            words = f"{rng.choice(PLAIN['adjective'])} {words}"
        roll, determiner = rng.random(), rng.choice(SMALL["object_determiners"])
        if roll < indefinite:
            return named(with_article(words))
        if roll < indefinite + 0.25:
            return named(f"{rng.choice([*[''] * 5, determiner, rng.choice(SMALL['counts']), 'all'])} {plural(words)}")
        return named(self.draw("name") if roll > 0.96 else f"{determiner} {words}")

    def _inner_object(self, indefinite: str) -> str:
        """The "a key" of "has a key for the shed"."""
        found = self._object(float(indefinite))
        while found.pieces[0].part == "every":
            found = self._object()
        return _spelled(found.pieces)

    def _participle(self) -> str:
        return past(self.draw("transitive", _IRREGULAR if self.chance(0.25) else ()), participle=True)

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
        if words := self._ready_made("kinds", 0.2):
            before = [Piece(word.rstrip("*"), "quality" if word.endswith("*") else "compound") for word in words[:-1]]
            return Predicate("noun", (*before, Piece(words[-1].rstrip("*"), "word")))
        if self.widely(0.3):
            return Predicate("noun", tagged(self.draw(self.draft().word("plain_noun_class"))))
        if self.chance(0.05):
            return Predicate("noun", tagged(self.draw("role", ("animal", "animal", "person", "creature"))))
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
        if self.widely(0.12) and (words := self._ready_made("states", 1)) and words[0].endswith("ed"):
            return _cut("verb", words)._replace(verb="be", modal=self.pick("must", "must", "can", "should", "may"))
        modal = self.rng.choice(SMALL["modals"])
        if self.chance(0.15):
            fields = self._phrase("passive", done=past(self.draw("transitive"), participle=True))
            return self._predicate("verb", fields)._replace(modal=modal)
        return self._action()._replace(modal=modal)

    def draft(self) -> Draft:
        return Draft(self.rng, self.wording, self.animate, self.edition.wide, self.plain, self.held_out)

    def entity(self) -> Entity:
        return self.rng.choice(self.entities)

    def some(self, count: int, *without: Predicate) -> list[Predicate]:
        while len(usable := [other for other in dict.fromkeys(self.predicates) if other not in without]) < count:
            self.relation()
        return self.rng.sample(usable, count)

    def circumstance(self, it_is_free: bool) -> Predicate:
        """Something that holds of no entity. `it_is_free` says that "it" could not be taken for anything else."""
        if it_is_free and self.chance(0.6):
            word = self.draw("adjective", SMALL["weather"])
            return Predicate("weather", tagged(word, "verb" if word.endswith("ing") else "word"))
        while (target := self._object(0.6)) in self.entities:
            pass
        return Predicate("existence", target=target)

    def event(self) -> Predicate:
        """A verb on its own, which is often one that could be a noun: "flashes", "records"."""
        among = _NOUNLIKE_VERBS if self.chance(0.5) and not self.held_out else ()
        return Predicate("verb", verb=self.draw("intransitive", among))

    def kind(self) -> Predicate:
        """One of the topic's nouns, other than "animal" and its like, which restrict nothing."""
        while not (kinds := list(filter(_is_kind, self.predicates))):
            self.predicates.append(self._noun())
        return self.rng.choice(kinds)

    def relation(self) -> Predicate:
        """A predicate that ends in one of the topic's entities."""
        while (predicate := self.pick(self._action, self._action, self._giving, self._place)()).target is None:
            pass
        self.predicates += [predicate._replace(target=entity) for entity in self.entities[:2]]
        return self.predicates[-1]

    def sibling(self, predicate: Predicate) -> Predicate:
        """The same with another object."""
        while (target := self._object(0.5 if predicate.verb == "have" else 0.15)) in (predicate.target, *self.entities):
            pass
        self.predicates.append(predicate._replace(target=target))
        return self.predicates[-1]
