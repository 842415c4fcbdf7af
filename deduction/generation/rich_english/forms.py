"""A sentence's logical form, tied to its text by character spans.

A form is a JSON object: `{"claims": [...], "unsupported": null}`. A sentence of several rules also has `breaks`, the
`[start, end]` of the word between each two. Each claim has

- `role`: "condition", "alternative" (a condition joined by "or" to the one before it) or "conclusion";
- `negated`;
- `subject`: the `[start, end]` of each word of a name, or "variable", "previous" (a pronoun for the subject of an
  earlier sentence) or "nobody" ("it is raining"). The first word of "its filter" has "variable" or "previous" as a
  third element;
- `predicate`: `[start, end, part]` for each word that counts. Articles, "is" and fillers do not.

A sentence that one variable and "and" cannot express has no claims, and `unsupported` says why.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple, TypeVar

from deduction.generation.rich_english.editions import FIRST, WIDE, Edition
from deduction.generation.rich_english.lexicon import is_participle

PARTS = (
    "word",
    "verb",  # matched whatever its tense
    "name",  # a word of the object
    "quality",  # an adjective before a noun: a big cat is big, and a cat
    "compound",  # a noun before a noun: a fire truck is a truck, but no fire
    "variable",  # "someone" or "them" as the object
    "every",  # before a kind in the object: "teaches all beginners"
    "same",  # the whole predicate of "so does Bob"
    "agent",  # the "by" of a passive
)
UNSUPPORTED = ("two variables", "or", "quantifier", "open question")

GLUE = "+"  # before a piece of text that is written with no space, as the "not" of "cannot"

_HAVE = ("have", "has", "had", "having", "with", "without")
_DETERMINERS = ("a", "an", "the", "their", "his", "her", "its", "this", "my", "our")

T = TypeVar("T")


@dataclass(eq=False, slots=True)
class Word:
    """One occurrence of a word that a claim points to."""

    text: str
    part: str


Text = list[Word | str]
Subject = list[Word] | str


class Claim(NamedTuple):
    role: str
    negated: bool
    subject: Subject
    predicate: list[Word]


class Speaker(NamedTuple):
    """How a verb phrase refers to, and agrees with, what it is about."""

    subjects: Sequence[Subject]
    plural: bool = False
    contracts: bool = False  # a pronoun, after which "is" may shrink to "'s"
    variable: str = "them"  # the variable as an object, as "them" or "the visitor"


class Sentence(NamedTuple):
    text: str
    form: dict[str, Any]


@dataclass
class Draft:
    """A sentence being written: its source of choices, and the claims made so far."""

    rng: Random
    plain: bool = False  # keep to RuleTaker's wording
    held_out: bool = False  # use the constructions that training never sees
    claims: list[Claim] = field(default_factory=list)
    unsupported: str | None = None
    wide: bool = False
    lost_article: set[Word] = field(default_factory=set)  # to "no", as "fixed" in "has no fixed address"

    @property
    def edition(self) -> Edition:
        return WIDE if self.wide else FIRST

    def chance(self, probability: float) -> bool:
        """Whether to depart from the plainest wording."""
        return not self.plain and self.rng.random() < probability

    def widely(self, probability: float) -> bool:
        """`chance`, in the wide edition alone. Otherwise it draws nothing, so the first edition's rows never change."""
        return self.wide and self.chance(probability)

    def pick(self, *options: T, wide: Sequence[T] = ()) -> T:
        """One of `options`, of which the first is the plainest, or of those that the wide edition adds."""
        return options[0] if self.plain else self.rng.choice((*options, *wide) if self.wide else options)

    def finish(self, text: Text, stop: str = ".") -> Sentence:
        written = ""
        spans: dict[Word, list[int]] = {}
        for item in text:
            piece = item if isinstance(item, str) else item.text
            if not piece or (piece == "," and written.endswith(",")):
                continue
            if written and piece[0] not in ",';" + GLUE:
                written += " "
            if isinstance(item, Word):
                spans[item] = [len(written), len(written) + len(piece)]
            written += piece.removeprefix(GLUE)
        written = written.rstrip(",")
        if not self.chance(0.02):
            written = written[0].upper() + written[1:]
        if self.wide and not self.unsupported:
            self._prefer_the_perfect(written, spans)
            self._mark_agents()
        for claim in self.claims:  # nothing tells "is charming" from "is glowing", so both count as verbs
            first = claim.predicate[0]
            if first.part == "word" and first.text.endswith("ing") and first.text.isalpha() and len(first.text) > 5:
                first.part = "verb"
        claims = [
            {
                "role": role,
                "negated": negated,
                "subject": subject if isinstance(subject, str) else [_named(word, spans) for word in subject],
                "predicate": [[*spans[word], word.part] for word in predicate],
            }
            for role, negated, subject, predicate in ([] if self.unsupported else self.claims)
        ]
        form: dict[str, Any] = {"claims": claims, "unsupported": self.unsupported}
        if breaks := [span for word, span in spans.items() if word.part == "break"]:
            form["breaks"] = breaks
        return Sentence(written + stop, form)

    def _mark_agents(self) -> None:
        for first, by, *rest in (claim.predicate for claim in self.claims if len(claim.predicate) > 2):
            if first.part == "word" and by.text == "by" and is_participle(first.text) and rest[0].part != "word":
                by.part = "agent"

    def _prefer_the_perfect(self, written: str, spans: dict[Word, list[int]]) -> None:
        """Nothing tells "has written permission" from "has written letters", so both count as the perfect."""
        for claim in self.claims:
            if len(words := claim.predicate) > 2 and words[0].text in _HAVE and is_participle(words[1].text):
                before = written[: spans[words[1]][0]].split()[-1]
                if before not in _DETERMINERS and words[1] not in self.lost_article:
                    del words[0]
                    words[0].part = "verb"


def _named(word: Word, spans: dict[Word, list[int]]) -> list[Any]:
    return [*spans[word], word.part] if word.part in ("variable", "previous") else spans[word]
