"""The noun phrases of one theory: its entities, and the objects of its predicates."""

from collections.abc import Callable, Sequence
from random import Random

from deduction.generation.rich_english.editions import WIDE, Edition
from deduction.generation.rich_english.lexicon import COMMON, PLAIN, SMALL, WORDS, Lexicon, plural, usual, words_of
from deduction.generation.rich_english.meanings import MEANINGLESS, Entity, Piece, named, tagged
from deduction.generation.rich_english.patterns import PATTERNS, expand
from deduction.writing import with_article

NOUNS = {form for noun in words_of("role", "creature", "thing", "stuff") for form in (noun, plural(noun))}
_SHARED_WORDS = MEANINGLESS | {"have", *SMALL["prepositions"]}
_LISTS = SMALL | {"plain_adjectives": PLAIN["adjective"], "common_adjectives": COMMON["adjective"]}
_LISTS["adverbs"] = usual(WIDE.added["adverb"])


def _spelled(pieces: Sequence[Piece]) -> str:
    return " ".join([piece.text for piece in pieces])


class NounPhrases:
    def __init__(self, rng: Random, held_out: bool, edition: Edition) -> None:
        self.rng, self.edition = rng, edition
        self.lexicon = Lexicon(rng, held_out, edition)
        self.animate = self.chance(0.55)
        self.terse = self.chance(edition.terse_share)
        self.familiar = not held_out and self.chance(edition.familiar_share)
        self.wording = WORDS["wording"] | WORDS["animate" if self.animate else "inanimate"] | edition.wording
        self.entities: list[Entity] = []
        self._slots: dict[str, Callable[..., str]] = {
            "number": lambda most: str(rng.randint(1, int(most))),
            "quality": self._quality,
            "nominal": lambda word_class, modified=0.35: self.nominal(word_class, float(modified)),
            "inner_object": self._inner_object,
            "without_article": lambda noun: noun if noun in NOUNS else noun.capitalize(),
        }

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def _widely(self, probability: float) -> bool:
        return self.edition.wide and self.chance(probability)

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
            return self.lexicon.draw(name, _LISTS[argument] if argument else ())
        return self.rng.choice([word for listed in name.split("+") for word in _LISTS[listed]])

    def _ready_made(self, kind: str, share: float = 0.45) -> list[str]:
        """The words of one of the edition's phrases, or none."""
        phrases = self.edition.phrases.get(kind)
        if not phrases or self.lexicon.held_out or not self.chance(share * (1 - self.lexicon.invented_share)):
            return []
        words = self.rng.choice(phrases).split()
        return words if self.lexicon.reserve([word.rstrip("*") for word in words if word not in _SHARED_WORDS]) else []

    def _quality(self) -> str:
        return (self._phrase("familiar_quality") if self.familiar else self._phrase("wide_quality", "quality"))["words"]

    def _nominal(self, word_class: str, modified: float = 0.35) -> list[Piece]:
        """A noun, perhaps after an adjective or another noun."""
        draw = self.lexicon.draw
        if self.familiar and self.edition.familiar_people and word_class == "role" and self.chance(0.6):
            return [Piece(self._quality(), "quality"), Piece(draw("role", self.edition.familiar_people), "word")]
        pieces = [Piece(draw(word_class), "word")]
        modified *= 0.65 if self.terse else 1
        if self.chance(modified * 0.6):
            pieces.insert(0, Piece(draw(self.rng.choice(("thing", "thing", "stuff"))), "compound"))
            if self.chance(0.1):
                pieces.insert(0, Piece(draw("thing"), "compound"))
        if self.chance(modified * 0.5):
            pieces.insert(0, Piece(self._quality(), "quality"))
        if len(pieces) == 2 and pieces[0].part == "compound" and self._widely(0.2):
            pieces[0] = Piece(draw("role", ["animal"] if self.chance(0.15) else ()), "compound")
        return pieces

    def nominal(self, word_class: str, modified: float) -> str:
        return _spelled(self._nominal(word_class, modified))

    def _entity(self) -> Entity:
        if words := self._ready_made("subjects", 0.05 if self.animate else 0.35):
            return named(" ".join(["the", *words]))
        if fields := self._phrase("wide_name"):
            return named(fields["words"], fields.get("pronoun", "it"))
        if self.chance(0.65 if self.animate else 0.12):
            name = self._phrase("name", first=self.lexicon.draw("name", PLAIN["name"] if self.familiar else ()))
            return named(name["words"], self.rng.choice(("he", "she")) if self.animate else "it")
        word_class = self.rng.choice(("role", "creature")) if self.animate else "thing"
        phrase, determiner = self.nominal(word_class, 0.55), self.rng.choice(SMALL["subject_determiners"])
        fields = self._phrase("description", phrase=phrase, noun=phrase.split()[-1], determiner=determiner)
        if "many" in fields and plural(phrase) != phrase:
            return named(fields["many"], "they", plural=True)
        is_person = word_class == "role" and "pronoun" not in fields
        return named(fields["words"], self.rng.choice(("he", "she")) if is_person else "it")

    def _object(self, indefinite: float = 0.2) -> Entity:
        if self._widely(0.01):
            return Entity(tagged(self.rng.choice(("everyone", "everything"))))
        found = self._common_object(indefinite)
        first, *rest = found.pieces
        if first.text == "the" and found not in self.entities and self._widely(0.05):
            return Entity((Piece("these" if rest[-1].text.endswith("s") else "this"), *rest))
        if self.edition.wide and first.text == "all":
            return Entity((Piece("all", "every"), *tagged(_spelled(rest))))
        return found

    def _common_object(self, indefinite: float) -> Entity:
        rng = self.rng
        if self.familiar and self.edition.familiar_things and self.chance(0.7):  # "red cheeks", "a big, round face"
            noun = self.lexicon.draw("thing", self.edition.familiar_things)
            first, second = rng.sample(PLAIN["adjective"], 2)
            words = f"{rng.choice((first, first, first, f'{first} {second}', f'{first} , {second}'))} {noun}"
            roll = rng.random()
            return named(f"a {words}" if roll < 0.3 else plural(words) if roll > 0.55 else words)
        if self.chance(0.2):
            return rng.choice(self.entities)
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
        return named(self.lexicon.draw("name") if roll > 0.96 else f"{determiner} {words}")

    def _inner_object(self, indefinite: str) -> str:
        """The "a key" of "has a key for the shed"."""
        found = self._object(float(indefinite))
        while found.pieces[0].part == "every":
            found = self._object()
        return _spelled(found.pieces)
