"""A document read as a whole: each sentence in the light of those before it, and then of all the others."""

import re
from collections import ChainMap, Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from deduction.errors import InputError
from deduction.layout import Document
from deduction.layout.grammar import LISTS as LAYOUT_LISTS
from deduction.logic.formulas import atoms_in, kind_of
from deduction.logical_form import Implication
from rulebook.english import pieces
from rulebook.english.agreement import agreed, ranked
from rulebook.english.grammar.chart import Unreadable
from rulebook.english.grammar.determiners import IMPLIED
from rulebook.english.grammar.sentences import MAX_WORDS, NOT_FOUND, UNREAD_OPENING, parses
from rulebook.english.lexicon import CLOSED, entry, words_of
from rulebook.english.meaning.conditions import Notes
from rulebook.english.meaning.ellipses import Context
from rulebook.english.meaning.readings import Reading, readings_of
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
_LIMITING |= LAYOUT_LISTS["limiting"] - SIGNS["rules"] - {"example", "examples"}  # as they do in a heading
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
    origin: int  # an index into the document's sentences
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
        limit = f"has {len(tokens)} words, over the limit of {MAX_WORDS}; split it"
        raise InputError(f'the sentence that starts "{start}" {limit}')


def _parsed(tokens: Sequence[Token], number: int, is_question: bool = False) -> list[tuple[float, Any]]:
    _refuse_if_long(tokens)
    if mark := next((token.text for token in tokens if token.word in tuple(MARKS)), ""):
        raise Unreadable(f'it has the sign "{mark}"; write that in words')
    return parses(_with_speaker(list(tokens)), number * _PLACES, is_question)


def _statement(draft: _Draft, readings: Sequence[Reading], uses: Counter[Any]) -> Statement:
    if not readings or readings[0].doubt.startswith(UNREAD_OPENING):
        problem = readings[0].doubt if readings else draft.problem
        return Statement(draft.origin, draft.text, (), Notes(), (), problem, 0.0)
    best, *alternatives = readings
    confidence = 1 / sum(20 ** (best.cost - reading.cost) for reading in readings)
    doubt = best.doubt or unread_words(draft.text, best.forms, best.notes, uses)
    return Statement(draft.origin, draft.text, best.forms, best.notes, tuple(alternatives), doubt, confidence)


def _with_speaker(tokens: list[Token]) -> list[Token]:
    """ "I", "me" and "my" are one name."""
    speaker = Token("i", "I", True)
    forms = {"I": [speaker], "me": [speaker], "my": [speaker, Token("'s", "'s")]}
    return [form for token in tokens for form in forms.get(token.text.replace("My", "my"), [token])]


class ReadBook:
    """The seam between reading and reasoning: `statements` holds logical forms, and `question` makes one more."""

    def __init__(self, document: Document) -> None:
        if (count := len(document.statements)) > MAX_STATEMENTS:
            raise InputError(
                f"the context has {count:,} sentences, over the limit of {MAX_STATEMENTS:,}; give the facts as a table"
            )
        self.document = document
        has_it = [re.search(r"(?i)\bits?\b", sentence.text) for sentence in document.sentences]
        self._rewritten = {text for sentence, text in document.statements if not has_it[sentence]}
        whole = "\n".join(text for _, text in document.statements)
        small = {entry(word).singular for word in set(re.findall(r"\b[a-z]+\b", whole))}
        within = set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+\b(?! [A-Z\d])", whole))
        within = {word for word in within if word.lower() not in CLOSED}
        self._names = {word for word in within if entry(word.lower()).singular not in small}
        self._long_names = pieces.long_names(text for _, text in document.statements)
        self.known: set[tuple[str, str]] = set()
        self.introduced: set[int] = set()  # the sentences whose colon was understood
        self._count = 0
        drafts = self._read()
        self._last = drafts[-1].after if drafts else Context()
        self._reread(drafts)
        chosen, self.uses = agreed([draft.readings for draft in drafts])
        self.statements = [_statement(*pair, self.uses) for pair in zip(drafts, chosen, strict=True)]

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
        text = pieces.with_amounts(text, earlier.text if earlier else "")
        text = _EXCEPTIONS.sub(", except ", pieces.with_plain_asides(text))
        cut = pieces.at_colon(text)
        if cut and cut[0].lower() not in _LIMITING | SIGNS["rules"] and (entries := pieces.record(*cut)):
            drafts: list[_Draft] = []
            for part in entries:
                drafts.append(self._draft(origin, part, drafts[-1].after if drafts else before))
            if all(draft.readings for draft in drafts):
                self.introduced.add(origin)
                return drafts
        if cut and not pieces.has_conditions(cut[0]):
            start, end = cut
            lead, members = self._draft(origin, start, before), pieces.members(start, end)
            rest = self._drafts(origin, members or end[0].upper() + end[1:], lead if lead.readings else earlier)
            is_limit = _LIMITS.search(start) or any(entry(word).singular in _LIMITING for word in start.lower().split())
            is_sentence = lead.readings and start.count(" ") > 1
            if rest[0].readings and (is_sentence or members or not is_limit):
                self.introduced.add(origin)
                return [lead, *rest] if is_sentence and not members else rest
        whole = self._draft(origin, text, before, earlier)
        if whole.problem != NOT_FOUND or len(text) > _LONGEST_CUT:
            return [whole]
        for start, end in reversed(pieces.at_joints(text)[:_MOST_CUTS]) if not pieces.has_conditions(text) else ():
            is_whole = start.count(" ") > 1 and not (_RELATIVE.search(start) and end[0].islower() and end[:4] != "the ")
            if is_whole and (first := self._draft(origin, start, before)).readings:
                second = self._draft(origin, end[0].upper() + end[1:], first.after)
                return [first, second] if second.readings else [whole]
        return [whole]

    def _read(self) -> list[_Draft]:
        statements = self.document.statements
        for _, text in statements:  # before the slow work, unless a colon or an aside may yet cut the sentence short
            if len(text) > MAX_WORDS and ":" not in text and "(" not in text:
                _refuse_if_long(self._tokens(text))
        drafts: list[_Draft] = []
        limits = pieces.named_amounts(text for _, text in statements)
        for origin, text in statements:
            drafts += self._drafts(origin, pieces.with_named_amounts(text, limits), drafts[-1] if drafts else None)
        return drafts

    def _reread(self, drafts: Sequence[_Draft]) -> None:
        """Notes what the whole text shows of its words, and reads again the sentences that depend on that."""
        known = self.known
        for _, forms, notes, *_ in (draft.readings[0] for draft in drafts if draft.readings):
            known.update(("kind", kind.split()[-1]) for kind in notes.kinds)
            known.update(("kind", kind) for kind in notes.kinds | notes.heads)
            known.update(("role", " ".join(role)) for role in notes.roles)
            known.update(("role", verb[5:-5]) for verb in notes.tenses if verb.endswith(" to _"))
            known.update(("subject", name[8:]) for name in notes.individuals if name.startswith("subject "))
            for atom in (atom for form in forms if not form.conditions for atom in atoms_in(*form.conclusions)):
                known.add(("stated", kind_of(atom.verb)))
                known.update(("owned", noun) for noun in _OWNED.findall(atom.verb) if "'s " not in atom.subject)
        asked_about = {word for _, word in known}
        for draft in drafts:
            if any(not reading.notes.asked.isdisjoint(asked_about) for reading in draft.readings):
                try:
                    draft.readings = readings_of(draft.parses, draft.before, known, False)
                except Unreadable as reason:
                    draft.readings, draft.problem = (), str(reason)

    def _with_name(self, tokens: list[Token]) -> list[Token]:
        """A first word is a name if it has its capital elsewhere too."""
        if tokens and not tokens[0].is_name and tokens[0].text in self._names:
            tokens[0] = Token(name_key(tokens[0].text), tokens[0].text, True)
        return tokens

    def _tokens(self, text: str) -> list[Token]:
        tokens = self._with_name(tokens_of(text, self._long_names))
        if text not in self._rewritten:
            return tokens
        return [each._replace(word=IMPLIED + each.word[2:]) if each.word in ("it", "its") else each for each in tokens]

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
