"""A sentence's logical form, tied to its text by character spans.

A form is a JSON object: `{"claims": [...], "unsupported": null}`. A sentence of several rules also has `breaks`, the
`[start, end]` of the word between each two. Each claim has

- `role`: "condition", "alternative" (a condition joined by "or" to the one before it) or "conclusion";
- `negated`;
- `subject`: the `[start, end]` of each word of a name, or "variable", "previous" (a pronoun for the subject of an
  earlier sentence) or "nobody" ("it is raining"). The first word of "its filter" has "variable" or "previous" as a
  third element;
- `predicate`: `[start, end, part]` for each word that counts. Articles, "is" and fillers do not.

A part is "word", "verb" (matched whatever its tense), "name" (a word of the object), "quality" (a big cat is big, and
a cat), "compound" (a fire truck is a truck, but no fire), "variable" ("someone" or "them" as the object), "every"
("teaches all beginners"), "same" (the whole predicate of "so does Bob") or "agent" (the "by" of a passive).

A sentence that one variable and "and" cannot express has no claims, and `unsupported` says why.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from deduction.generation.dice import T

from .lexicon import is_participle, third_person

GLUE = "+"  # before a piece of text that is written with no space, as the "not" of "cannot"

_ATTACHED = ",';" + GLUE
_HAVE = ("have", "has", "had", "having", "with", "without")
_DETERMINERS = ("a", "an", "the", "their", "his", "her", "its", "this", "my", "our")
_OWNERS = ("variable", "previous")
_SINGULARS = {"are": "is", "were": "was", "'re": "'s", "do": "does"}


@dataclass(eq=False, slots=True)
class Word:
    """One occurrence of a word that a claim points to."""

    text: str
    part: str


Text = list[Word | str]
Sentence = tuple[str, dict[str, Any]]  # as it is written, and its form
Referent = list[Word] | str  # a claim's `subject`


def words_in(text: Text) -> list[Word]:
    return [item for item in text if isinstance(item, Word)]


@dataclass(slots=True)
class Claim:
    role: str
    negated: bool
    subject: Referent
    predicate: list[Word]


class Subject(NamedTuple):
    """A noun phrase as it is written, what it stands for, and how a verb phrase agrees with it."""

    text: Text
    referents: Sequence[Referent] = ("variable",)
    plural: bool = False
    contracts: bool = False  # a pronoun, after which "is" may shrink to "'s"
    variable: str = "them"  # the variable as an object, as "them" or "the visitor"
    noun: str = ""  # for a later "the employee"

    def agree(self, verb: str) -> str:
        return verb if self.plural else _SINGULARS.get(verb) or third_person(verb)

    def followed_by(self, *text: Word | str) -> "Subject":
        return Subject([*self.text, *text], *self[1:])


ANYONE = Subject([])


def joined(text: Text) -> tuple[str, dict[Word, list[int]]]:
    """The text as one string, and the span of each of its words."""
    written = ""
    spans = {}
    for item in filter(None, text):
        piece = item.text if isinstance(item, Word) else item
        if piece == "," and written.endswith(","):
            continue
        if written and piece[0] not in _ATTACHED:
            written += " "
        if isinstance(item, Word):
            spans[item] = [len(written), len(written) + len(piece)]
        written += piece.removeprefix(GLUE)
    return written, spans


@dataclass
class Draft:
    """A sentence being written: its source of choices, and the claims made so far."""

    rng: Random
    wording: Mapping[str, Sequence[str]]
    animate: bool
    wide: bool
    plain: bool  # keep to RuleTaker's wording
    held_out: bool  # use the constructions that training never sees
    claims: list[Claim] = field(default_factory=list)
    unsupported: str | None = None
    lost_article: set[Word] = field(default_factory=set)  # to "no", as "fixed" in "has no fixed address"

    def chance(self, probability: float) -> bool:
        """Whether to depart from the plainest wording."""
        return not self.plain and self.rng.random() < probability

    def widely(self, probability: float) -> bool:
        """`chance`, in the wide edition alone. Otherwise it draws nothing, so the first edition's rows never change."""
        return self.wide and self.chance(probability)

    def pick(self, *options: T) -> T:
        """One of `options`, of which the first is the plainest."""
        return options[0] if self.plain else self.rng.choice(options)

    def word(self, name: str, *more: str) -> str:
        """One of the wordings that `words/rich_english.toml` or the edition lists under `name`, or of `more`."""
        options = [*self.wording[name], *more] if more else self.wording[name]
        return options[0] if self.plain or len(options) == 1 else self.rng.choice(options)

    def claim(self, role: str, subject: Subject, text: Text, negated: bool = False, lead: Sequence[Word] = ()) -> Text:
        """Record that the words of `lead` and `text` are said of `subject`, and return `text`."""
        words = [*lead, *words_in(text)]
        self.claims += [Claim(role, negated, referent, words.copy()) for referent in subject.referents]
        return text

    def finish(self, text: Text, stop: str = ".") -> Sentence:
        written, spans = joined(text)
        written = written.rstrip(",")
        if not self.chance(0.02):
            written = written[0].upper() + written[1:]
        claims = [] if self.unsupported else self.claims
        for claim in claims:
            self._retag(claim.predicate, written, spans)
        form = {"claims": [_claim_form(claim, spans) for claim in claims], "unsupported": self.unsupported}
        breaks = [span for word, span in spans.items() if word.part == "break"]
        return written + stop, form | {"breaks": breaks} if breaks else form

    def _retag(self, words: list[Word], written: str, spans: dict[Word, list[int]]) -> None:
        """Wordings that a reader cannot tell apart get the same form."""
        if self.wide and len(words) > 2 and words[0].text in _HAVE and is_participle(words[1].text):
            start, _ = spans[words[1]]  # "has written permission" counts as the perfect, as "has written letters" does
            if written[:start].split()[-1] not in _DETERMINERS and words[1] not in self.lost_article:
                del words[0]
                words[0].part = "verb"
        first, *rest = words
        is_passive = first.part == "word" and len(rest) > 1 and rest[0].text == "by" and is_participle(first.text)
        if self.wide and is_passive and rest[1].part != "word":
            rest[0].part = "agent"
        if first.part == "word" and first.text.endswith("ing") and first.text.isalpha() and len(first.text) > 5:
            first.part = "verb"  # "is charming", as "is glowing"


def _claim_form(claim: Claim, spans: dict[Word, list[int]]) -> dict[str, Any]:
    subject: str | list[Any] = claim.subject
    if not isinstance(subject, str):
        subject = [spans[word] + ([word.part] if word.part in _OWNERS else []) for word in subject]
    predicate = [[*spans[word], word.part] for word in claim.predicate]
    return {"role": claim.role, "negated": claim.negated, "subject": subject, "predicate": predicate}
