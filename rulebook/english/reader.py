"""A document read as a whole: each sentence in the light of those before it, and then of all the others."""

import re
from collections import ChainMap, Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from deduction.errors import InputError
from deduction.layout import Document
from deduction.logic.formulas import atoms_in, kind_of
from deduction.logical_form import Implication
from rulebook.english.agreement import agreed, ranked
from rulebook.english.grammar.chart import Unreadable
from rulebook.english.grammar.determiners import IMPLIED
from rulebook.english.grammar.sentences import MAX_WORDS, NOT_FOUND, UNREAD_OPENING, parses
from rulebook.english.lexicon import CLOSED, entry, words_of
from rulebook.english.meaning.conditions import Notes
from rulebook.english.meaning.ellipses import Context
from rulebook.english.meaning.readings import Reading, readings_of
from rulebook.english.pieces import (
    at_colon,
    at_joints,
    has_conditions,
    long_names,
    members,
    named_amounts,
    record,
    with_amounts,
    with_named_amounts,
    with_plain_asides,
)
from rulebook.english.syntax import MARKS
from rulebook.english.tokens import Token, name_key, tokens_of
from rulebook.english.unread_words import SIGNS, unread_words

MAX_STATEMENTS = 20_000
_PLACES = 1_000  # between the words of one sentence and those of the next
_LONGEST_CUT, _MOST_CUTS = 400, 6
_OTHERWISE = re.compile(r"(?i)otherwise\b|else\b|if not,|failing that\b")
_RELATIVE = re.compile(r" (?:who|that|which|whose) ")  # after which "and" may go on with the clause
_EXCEPTIONS = re.compile(r",? with (?:one|two|three|four|these|the following|a few) exceptions?: (?=[a-z])")
_LIMITS = re.compile(r"(?i)^(?:for|on|in|during|at|after|before) (?!the record|short|brief)|\b(?:who|under \d|over \d)")
_LIMITING = SIGNS["logic"] | SIGNS["hedges"] | SIGNS["circumstances"] | words_of("weather")
_OWNED = re.compile(r"(?:^_ be|^_ have|^the) ([a-z ]+?) of [_#]")  # a noun that facts give to someone


class Statement(NamedTuple):
    """What one plain sentence says. With no `forms`, `problem` says why; with both, why they are in doubt."""

    sentence: int  # an index into the document's sentences
    text: str
    forms: tuple[Implication, ...]
    notes: Notes
    alternatives: tuple[Reading, ...] = ()
    problem: str = ""
    confidence: float = 1.0


@dataclass
class _Draft:
    origin: int  # an index into the document's statements
    text: str
    before: Context
    parses: Sequence[tuple[float, Any]] = ()
    readings: Sequence[Reading] = ()
    problem: str = ""

    @property
    def after(self) -> Context:
        return self.before.after(self.readings[0].tree if self.readings else ())


def _refuse_if_long(tokens: Sequence[Token]) -> None:
    if len(tokens) > MAX_WORDS:
        start = " ".join(token.text for token in tokens[:8])
        raise InputError(
            f'the sentence that starts "{start}" has {len(tokens)} words, over the limit of {MAX_WORDS}; split it'
        )


def _parsed(tokens: Sequence[Token], number: int, is_question: bool = False) -> list[tuple[float, Any]]:
    _refuse_if_long(tokens)
    if mark := next((token.text for token in tokens if token.word in tuple(MARKS)), ""):
        raise Unreadable(f'it has the sign "{mark}"; write that in words')
    return parses(_with_speaker(list(tokens)), number * _PLACES, is_question)


def _statement(draft: _Draft, readings: Sequence[Reading], uses: Counter[Any]) -> Statement:
    if not readings or readings[0].doubt.startswith(UNREAD_OPENING):
        return Statement(
            draft.origin, draft.text, (), Notes(), (), readings[0].doubt if readings else draft.problem, 0.0
        )
    best, *alternatives = readings
    confidence = 1 / sum(20 ** (best.cost - one.cost) for one in (best, *alternatives))
    doubt = best.doubt or unread_words(draft.text, best.forms, best.notes, uses)
    return Statement(draft.origin, draft.text, best.forms, best.notes, tuple(alternatives), doubt, confidence)


def _with_speaker(tokens: list[Token]) -> list[Token]:
    """ "I", "me" and "my" are one name."""
    speaker = Token("i", "I", True)
    forms = {"I": [speaker], "me": [speaker], "my": [speaker, Token("'s", "'s")]}
    return [own for one in tokens for own in forms.get(one.text.replace("My", "my"), [one])]


class ReadBook:
    """The seam between reading and reasoning: `statements` holds logical forms, and `question` makes one more."""

    def __init__(self, document: Document) -> None:
        if (count := len(document.statements)) > MAX_STATEMENTS:
            raise InputError(
                f"the context has {count:,} sentences, over the limit of {MAX_STATEMENTS:,}; give the facts as a table"
            )
        self.document = document
        own_it = [bool(re.search(r"(?i)\bits?\b", one.text)) for one in document.sentences]
        self._rewritten = {text for sentence, text in document.statements if not own_it[sentence]}
        whole = "\n".join(text for _, text in document.statements)
        small = {entry(word).singular for word in set(re.findall(r"\b[a-z]+\b", whole))}
        within = set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+\b(?! [A-Z\d])", whole))
        self._names = {
            word for word in within if word.lower() not in CLOSED and entry(word.lower()).singular not in small
        }
        self._long_names = long_names(text for _, text in document.statements)
        self.known: set[tuple[str, str]] = set()
        self.uses: Counter[Any] = Counter()
        self.introduced: set[int] = set()  # the sentences whose colon was understood
        self._last = Context()
        self._count = 0
        self._limits: dict[str, str] = {}
        statements = self._read([(origin, text) for origin, (_, text) in enumerate(document.statements)])
        self.statements = [one._replace(sentence=document.statements[one.sentence][0]) for one in statements]

    def _draft(self, origin: int, text: str, before: Context, earlier: _Draft | None = None) -> _Draft:
        draft, tokens = _Draft(origin, text, before), self._tokens(text)
        self._count += 1
        try:
            if _OTHERWISE.match(text):  # it is read with the rule before it
                if not earlier or not before.rule or not before.rule.conditions:
                    raise Unreadable('it has "otherwise" with no condition before it')
                whole = _parsed([*tokens_of(earlier.text), Token(";", ";"), *tokens], self._count)
                draft.parses = [(cost, rules[-1:]) for cost, rules in whole if rules[-1].otherwise]
                draft.before = earlier.before
            else:
                draft.parses = _parsed(tokens, self._count)
            draft.readings = readings_of(draft.parses, draft.before, (), False)
        except Unreadable as reason:
            draft.problem = str(reason)
        return draft

    def _drafts(self, origin: int, text: str, earlier: _Draft | None) -> list[_Draft]:
        """One for the whole sentence, or one for each part that can be read alone."""
        before = earlier.after if earlier else Context()
        text = with_amounts(text, earlier.text if earlier else "")
        text = _EXCEPTIONS.sub(", except ", with_plain_asides(text))
        if (cut := at_colon(text)) and cut[0].lower() not in _LIMITING | SIGNS["rules"] and (entries := record(*cut)):
            drafts: list[_Draft] = []
            for one in entries:
                drafts.append(self._draft(origin, one, drafts[-1].after if drafts else before))
            if all(draft.readings for draft in drafts):
                self.introduced.add(self.document.statements[origin][0])
                return drafts
        if cut and not has_conditions(cut[0]):
            lead = self._draft(origin, cut[0], before)
            last = lead if lead.readings else earlier
            rest = self._drafts(origin, members(*cut) or cut[1][0].upper() + cut[1][1:], last)
            is_limit = _LIMITS.search(cut[0]) or any(
                entry(word).singular in _LIMITING for word in cut[0].lower().split()
            )
            if rest[0].readings and (lead.readings or members(*cut) or not is_limit):
                self.introduced.add(self.document.statements[origin][0])
                return [lead] * (bool(lead.readings) and cut[0].count(" ") > 1 and not members(*cut)) + rest
        whole = self._draft(origin, text, before, earlier)
        if whole.problem != NOT_FOUND or len(text) > _LONGEST_CUT:
            return [whole]
        for start, end in reversed(at_joints(text)[:_MOST_CUTS]) if not has_conditions(text) else ():
            is_whole = start.count(" ") > 1 and not (_RELATIVE.search(start) and end[0].islower() and end[:4] != "the ")
            if is_whole and (first := self._draft(origin, start, before)).readings:
                second = self._draft(origin, end[0].upper() + end[1:], first.after)
                return [first, second] if second.readings else [whole]
        return [whole]

    def _read(self, statements: Sequence[tuple[int, str]]) -> list[Statement]:
        for _, text in statements:  # before the slow work, unless a colon or an aside may yet cut the sentence short
            if len(text) > MAX_WORDS and ":" not in text and "(" not in text:
                _refuse_if_long(self._tokens(text))
        drafts: list[_Draft] = []
        self._limits = named_amounts(text for _, text in statements)
        for origin, text in statements:
            drafts += self._drafts(origin, with_named_amounts(text, self._limits), drafts[-1] if drafts else None)
        self._last = drafts[-1].after if drafts else Context()

        self.known = set()
        for notes in (draft.readings[0].notes for draft in drafts if draft.readings):
            self.known.update(("kind", kind.split()[-1]) for kind in notes.kinds)
            self.known.update(("kind", kind) for kind in notes.kinds | notes.heads)
            self.known.update(("role", " ".join(role)) for role in notes.roles)
            self.known.update(("role", verb[5:-5]) for verb in notes.tenses if verb.endswith(" to _"))
            self.known.update(("subject", name[8:]) for name in notes.individuals if name.startswith("subject "))
        facts = (one for draft in drafts if draft.readings for one in draft.readings[0].forms if not one.conditions)
        self.known.update(("stated", kind_of(atom.verb)) for form in facts for atom in atoms_in(*form.conclusions))
        for form in (one for draft in drafts if draft.readings for one in draft.readings[0].forms):
            for atom in atoms_in(*form.conclusions) if not form.conditions else ():
                self.known.update(("owned", noun) for noun in _OWNED.findall(atom.verb) if "'s " not in atom.subject)
        asked_about = {word for _, word in self.known}
        for draft in drafts:
            if any(not reading.notes.asked.isdisjoint(asked_about) for reading in draft.readings):
                try:
                    draft.readings = readings_of(draft.parses, draft.before, self.known, False)
                except Unreadable as reason:
                    draft.readings, draft.problem = (), str(reason)
        chosen, self.uses = agreed([draft.readings for draft in drafts])
        return [_statement(draft, readings, self.uses) for draft, readings in zip(drafts, chosen, strict=True)]

    def _with_name(self, tokens: list[Token]) -> list[Token]:
        """A first word is a name if it has its capital elsewhere too."""
        if tokens and not tokens[0].is_name and tokens[0].text in self._names:
            tokens[0] = Token(name_key(tokens[0].text), tokens[0].text, True)
        return tokens

    def _tokens(self, text: str) -> list[Token]:
        tokens = self._with_name(tokens_of(text, self._long_names))
        if text not in self._rewritten:
            return tokens
        return [one._replace(word=IMPLIED + one.word[2:]) if one.word in ("it", "its") else one for one in tokens]

    def question(
        self, text: str, identifiers: Mapping[str, str] | None = None, uses: Counter[Any] | None = None
    ) -> list[Reading]:
        """The chosen reading, then its alternatives. Raises `Unreadable`."""
        identifiers = ChainMap(self._long_names, identifiers or {}) if self._long_names else identifiers  # type: ignore[arg-type]
        found = _parsed(self._with_name(tokens_of(text, identifiers)), self._count + 2, True)
        return ranked(readings_of(found, self._last, self.known, True), uses or self.uses)

    def fact(self, text: str, identifiers: Mapping[str, str]) -> Reading:
        """For what a table's column says. Raises `Unreadable`."""
        return ranked(readings_of(_parsed(tokens_of(text, identifiers), 0), Context(), self.known, False), self.uses)[0]
