"""What a sentence is to say, before it has any wording."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from deduction.theory import VARIABLE, Atom, Literal, Rule

from .forms import Draft, Text
from .lexicon import SMALL

MEANINGLESS = frozenset(SMALL["meaningless"])


class Piece(NamedTuple):
    text: str
    part: str = ""  # that it plays in its phrase, as `forms` lists them; "the" plays none


def tagged(words: str, part: str = "word") -> tuple[Piece, ...]:
    return tuple([Piece(word, "" if word in MEANINGLESS else part) for word in words.split()])


class Entity(NamedTuple):
    pieces: tuple[Piece, ...]
    pronoun: str = "it"
    plural: bool = False

    @property
    def key(self) -> str:
        return " ".join([text for text, part in self.pieces if part])


def named(words: str, pronoun: str = "it", plural: bool = False) -> Entity:
    return Entity(tagged(words, "name"), pronoun, plural)


SOMEONE = Entity((Piece(VARIABLE, "variable"),))  # the rule's variable
WORLD = Entity((Piece("it"),))  # the empty subject of "it is raining" and "there is smoke"


class Predicate(NamedTuple):
    """What can be said of a subject: `modal verb pieces target`, or "is" and the rest when there is no verb."""

    shape: str  # adjective, noun, place (any other phrase after "is"), verb, weather or existence
    pieces: tuple[Piece, ...] = ()
    verb: str = ""
    modal: str = ""
    target: Entity | None = None
    after: tuple[Piece, ...] = ()  # a second object: "sends Ann a reminder"

    @property
    def keys(self) -> tuple[str, str]:
        """Its verb and its object, for the prover."""
        words = [text for text, part in self.pieces + self.after if part]
        return " ".join([self.modal, self.verb or "is", *words]).strip(), self.target.key if self.target else ""


class Statement(NamedTuple):
    subject: Entity
    predicate: Predicate
    negated: bool = False

    def literal(self) -> Literal:
        return Literal(Atom(self.subject.key, *self.predicate.keys), not self.negated)


Group = list[Statement]  # alternatives: one of them has to hold


def all_of(statements: Sequence[Statement]) -> list[Group]:
    return [[statement] for statement in statements]


def of_anyone(*predicates: Predicate) -> list[Group]:
    return [[Statement(SOMEONE, predicate)] for predicate in predicates]


@dataclass
class Meaning:
    conditions: list[Group]
    conclusions: list[Statement]
    wording: Callable[[Draft], Text] | None = None  # for a construction that has a meaning of its own
    more: Sequence["Meaning"] = ()  # further rules in the same sentence

    def statements(self) -> list[Statement]:
        return [*(statement for group in self.conditions for statement in group), *self.conclusions]

    def rules(self) -> list[Rule]:
        cases = product(*([statement.literal() for statement in group] for group in self.conditions))
        rules = [Rule(case, conclusion.literal()) for case in cases for conclusion in self.conclusions]
        return rules + [rule for meaning in self.more for rule in meaning.rules()]
