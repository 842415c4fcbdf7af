"""An answer's evidence, in the user's own sentences: the winning matches, or the condition that fails."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from .errors import ModelInputError
from .fc_claims import IS, PRONOUN, SOMEONE, VARIABLE, Atom, Claim, Denial, Finding, Phrase, Reading, Rule, conclusions
from .fc_memory import STRANGER, Match, Memory, Reasoner
from .fc_offsets import Located
from .fc_theory import alternatives, assemble, owner

UNSURE_BELOW = 0.8
_SHOWN_CONTRADICTIONS = 5
_BEYOND = {
    "two variables": "it relates two unnamed things, and a rule can have one",
    "or": 'it has "otherwise", or an "or" that is not between conditions',
    "quantifier": 'it speaks of "some" or "only", and a rule is about all',
    "open question": "it is not a yes-or-no question",
}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ANYONE = re.compile(
    r"(?i)\b(?:any|some)(?:one|body|thing)\b(?! (?:who|that|which|with)\b)|^\w+ (?:there )?(?:any|some) "
)
_NUMBER = r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twenty|hundred)\b"
_COMPARISON = re.compile(
    rf"\b(?:over|under|above|below|than|least|most|exceeds?|between|within|before|after)\b.*(?:{_NUMBER})"
    rf"|(?:{_NUMBER}).*\bor (?:more|less|fewer|older|younger|over|under|higher|lower)\b|[<>]=? *\d",
    re.IGNORECASE,
)
Source = tuple[int, str, int]  # the user's sentence behind one that was read: its number from 0, its text and its line


@dataclass(frozen=True)
class SentenceReading:
    """How one sentence was read. `form` is empty if nothing was, and `warning` then says why."""

    text: str
    form: str
    confidence: float
    warning: str | None


@dataclass(frozen=True)
class Step:
    """One use of sentence number `sentence`, counted from 0, with `entity` for its variable if it has one."""

    sentence: int
    text: str
    entity: str | None
    concludes: str
    failed: str | None = None  # the condition that stops it, if it does not apply
    line: int = 1  # where `text` starts in the context, counted from 1

    @property
    def citation(self) -> str:
        line = "" if self.line in (1, self.sentence + 1) else f", line {self.line}"
        return f"[{self.sentence + 1}{line}] {' '.join(self.text.split())}"


@dataclass(frozen=True)
class Answer:
    """`answer` is None when `status` is "undetermined", "contradictory" or "unread".

    The status describes what the question asks about, whether or not it is negated; the others are "proved",
    "denied" and "unprovable". A proof runs from the facts to the question, and a failure from the question back.
    """

    question: str
    answer: bool | None
    status: str
    proof: tuple[Step, ...]
    reading: SentenceReading
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        lines = [f"{self.question}  {self.status if self.answer is None else str(self.answer).lower()}"]
        for step in self.proof:
            outcome = f"fails on {step.failed}" if step.failed else f"=> {step.concludes}"
            lines.append(f"  {step.citation}  {outcome}")
        if self.status == "unprovable" and not self.proof:
            lines.append("  No sentence states or concludes it.")
        return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), "\n".join(lines))


class _Names(dict[Phrase, str]):
    def __missing__(self, entity: Phrase) -> str:
        """An entity with no words of its own: Ann's dog, read as "her dog", or an owner named only in "Ann's dog"."""
        owners = (re.split("['’]", text)[0] for name, text in self.items() if name[: len(entity)] == entity)
        belongings = (text for name, text in self.items() if name[:1] == PRONOUN and owner(entity, name))
        return next(belongings, "") or next(filter(None, owners), "?")


class Wording:
    """The user's words for what was read. Row r of the readings is `sentences[r]`, which lies in `texts[r]`."""

    def __init__(self, texts: Sequence[str], sentences: Sequence[Located], readings: Sequence[Reading]) -> None:
        self.texts, self.sentences, self.readings = texts, sentences, readings
        self.names = _Names({SOMEONE: "X", STRANGER: "X", (): ""})
        claims = [claim for reading in readings for claim in reading.claims]
        mentions = [(claim.subject, claim.row, claim.subject_words) for claim in claims]
        for name, row, places in mentions + [(claim.target, claim.row, claim.target_words) for claim in claims]:
            if places and name not in self.names:
                self.names[name] = self.phrase(row, places)

    def sentence(self, row: int) -> str:
        return self.texts[row][self.sentences[row].words[0][0] : self.sentences[row].end]

    def sources(self, size: int) -> list[Source]:
        """For a context that was read as it was written."""
        starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self.texts[0]))]
        lines = (bisect_right(starts, sentence.words[0][0]) for sentence in self.sentences[:size])
        return [(row, self.sentence(row), line) for row, line in enumerate(lines)]

    def phrase(self, row: int, places: Sequence[int]) -> str:
        text, spans = self.texts[row], self.sentences[row].words
        written = text[slice(*spans[places[0]])] if places else ""
        for earlier, place in pairwise(places):
            gap = text[spans[earlier][1] : spans[place][0]]
            keep = re.fullmatch(r"(?:['’]s|[-.'’])? ?(?:(?:a|an|the) )?", gap)
            written += (gap if keep else " ") + text[slice(*spans[place])]
        return written

    def claim(self, claim: Claim, entity: Phrase = SOMEONE) -> str:
        """As `not has a badge(Ann)`."""
        predicate = self._predicate(claim, self.names[entity])
        if claim.words[0] == 0 and predicate[1:2].islower():
            predicate = predicate[0].lower() + predicate[1:]
        subject = self._subject(claim, entity)
        return ("not " if claim.negated else "") + (f"{predicate}({subject})" if subject else predicate)

    def _predicate(self, claim: Claim, name: str) -> str:
        if claim.variable_word < 0:
            return self.phrase(claim.row, claim.words)
        at = claim.words.index(claim.variable_word)
        before, after = self.phrase(claim.row, claim.words[:at]), self.phrase(claim.row, claim.words[at + 1 :])
        parts = (after, before, name) if claim.predicate[-1] == VARIABLE else (before, name, after)
        return " ".join(filter(None, parts))

    def _subject(self, claim: Claim, entity: Phrase) -> str:
        if claim.subject[:1] == SOMEONE and claim.subject[1:] and claim.subject_words:
            return f"{self.names[entity]}'s {self.phrase(claim.row, claim.subject_words[1:])}"
        return self.names[entity if claim.subject == SOMEONE else claim.subject]

    def group(self, claims: Sequence[Claim], entity: Phrase = SOMEONE) -> str:
        text = " or ".join(self.claim(claim, entity) for claim in claims)
        return f"({text})" if len(claims) > 1 else text

    def rule(self, rule: Rule) -> str:
        conditions = " and ".join(map(self.group, alternatives(rule)))
        concluded = " and ".join(map(self.claim, conclusions(rule)))
        return f"{conditions} => {concluded}" if conditions else concluded

    def reading(self, row: int, rules: Sequence[Rule]) -> SentenceReading:
        reading, text = self.readings[row], self.sentence(row)
        form = "; ".join(self.rule(rule) for rule in rules if rule)
        warning = None
        if reading.kind in _BEYOND:
            warning = f"is beyond the model and was left out: {_BEYOND[reading.kind]}"
        elif not form:
            warning = "was left out: no fact or rule was found in it"
        elif _COMPARISON.search(text):
            warning = "compares numbers, which are matched as words and never calculated with"
        elif reading.has_pronoun and not any(claim.subject for rule in rules for claim in rule):
            warning = "has a pronoun with no earlier subject to refer to"
        elif reading.confidence < UNSURE_BELOW:
            warning = f"may be misread (confidence {reading.confidence:.2f}): {form}"
        return SentenceReading(text, form, reading.confidence, warning)


class Explainer:
    """Answers for one context. The first `size` rows of `wording` are its sentences, and the rest are questions."""

    def __init__(self, wording: Wording, size: int, sources: Sequence[Source] | None) -> None:
        self.wording, self.size = wording, size
        self.sources = wording.sources(size) if sources is None else sources
        if len(self.sources) != size:
            raise ModelInputError(f"{len(self.sources)} sources for {size} sentences; give one for each")
        self.reasoner = Reasoner(assemble(wording.readings[:size]))
        self.rules, self.sentences = self.reasoner.theory.rules, self.reasoner.theory.sentences
        by_sentence = groupby(zip(self.sentences, self.rules, strict=True), key=lambda pair: pair[0])
        self.readings = [wording.reading(row, [rule for _, rule in pairs]) for row, pairs in by_sentence]
        self._concluding: defaultdict[Phrase, list[tuple[int, Claim]]] = defaultdict(list)
        for index, rule in enumerate(self.rules):
            for claim in conclusions(rule):
                if not claim.negated:
                    self._concluding[_first_word(claim.atom)].append((index, claim))

    def warnings(self) -> list[str]:
        found = [
            f'sentence {number + 1} on line {line}, "{" ".join(text.split())}", {reading.warning}'
            for (number, text, line), reading in zip(self.sources, self.readings, strict=True)
            if reading.warning
        ]
        reasons = self.reasoner.memory().reasons
        clashes = [match for head, match in reasons.items() if isinstance(head, Denial) and head.atom in reasons]
        for match in sorted(clashes)[:_SHOWN_CONTRADICTIONS]:
            step = self._step(match)
            where = f"sentence {step.sentence + 1} on line {step.line}"
            found.append(f"the theory is contradictory: {where} gives {step.concludes}, but the opposite follows too")
        if more := len(clashes[_SHOWN_CONTRADICTIONS:]):
            found.append(f"the theory has {more:,} more contradictions")
        return found

    def answer(self, row: int, theory_warnings: Sequence[str]) -> Answer:
        question = self.wording.readings[row]
        goals, memory = self.reasoner.consider(question)
        reading = self.wording.reading(row, [self.reasoner.theory.question(question)])
        text, doubt = self.wording.texts[row], reading.warning
        if goals and _ANYONE.search(text) and not re.match(r"(?i)if\b|any", text):
            goals, doubt = [], 'is about "some" or "any"; ask about each name'
        elif not goals:
            doubt = doubt or 'has "or" or several rules; ask about each case'
        warnings = [*theory_warnings, f'the question "{reading.text}" {doubt}'] if doubt else [*theory_warnings]
        if not goals:
            return Answer(text, None, "unread", (), reading, tuple(warnings))
        for subject in dict.fromkeys(goal.subject for goal in goals):
            if not self._is_mentioned(memory, subject):
                warnings.append(f'the theory never mentions "{self.wording.names[subject]}"')

        failing = [goal for goal in goals if not memory.holds(goal)]
        atoms = [goal.atom.about(STRANGER) for goal in failing[:1] or goals]
        statuses = [_status(memory, atom) for atom in atoms]
        undecided = next((status for status in statuses if status in ("undetermined", "contradictory")), None)
        proof = dict.fromkeys(step for atom in atoms for step in self._evidence(memory, atom))
        answer = None if undecided else not failing
        return Answer(text, answer, undecided or statuses[0], tuple(proof), reading, tuple(warnings))

    def _is_mentioned(self, memory: Memory, subject: Phrase) -> bool:
        if not subject or VARIABLE in subject or subject in memory.entities:
            return True
        owned = {claim.subject for rule in self.rules for claim in rule if claim.subject[:1] == SOMEONE}
        return any(owner(subject, belonging) in memory.entities for belonging in owned)

    def _evidence(self, memory: Memory, atom: Atom) -> list[Step]:
        if atom in memory.reasons or Denial(atom) in memory.reasons:
            return [*self._derivation(memory, atom), *self._derivation(memory, Denial(atom))]
        return [] if atom in memory.undetermined else list(self._failure(memory, atom))

    def _step(self, match: Match, failed: Sequence[Claim] = ()) -> Step:
        wording, entity, rule = self.wording, match.entity, self.rules[match.rule]
        claim = next(claim for claim in conclusions(rule) if claim.finding.about(entity) == match.head)
        number, text, line = self.sources[self.sentences[match.rule]]
        concludes, failure = wording.claim(claim, entity), wording.group(failed, entity) or None
        return Step(number, text, wording.names[entity] or None, concludes, failure, line)

    def _derivation(self, memory: Memory, goal: Finding) -> Iterator[Step]:
        """Each step after its premises. Definitions and suppositions are no sentences, and are passed through."""
        seen: set[Finding] = set()
        stack = [(goal, False)] if goal in memory.reasons else []
        while stack:
            atom, premises_done = stack.pop()
            match = memory.reasons[atom]
            if premises_done and 0 <= match.rule < len(self.rules):
                yield self._step(match)
            elif atom not in seen:
                seen.add(atom)
                stack += [(atom, True), *((premise, False) for premise in reversed(match.needs))]

    def _attempts(self, memory: Memory, atom: Atom) -> Iterator[tuple[float, Match, list[Claim]]]:
        """Each failing use of a sentence that concludes `atom`, with the share and the first of its failures."""
        for index, claim in self._concluding[_first_word(atom)]:
            if claim.atom.about(filling := _filling(claim.atom, atom)) != atom:
                continue
            groups = alternatives(self.rules[index])
            is_free = not claim.atom.is_general and any(part.atom.is_general for group in groups for part in group)
            for entity in memory.entities if is_free else [filling]:
                if failed := [group for group in groups if not any(memory.holds(part, entity) for part in group)]:
                    yield len(failed) / len(groups), Match(index, atom, (), (), entity), failed[0]

    def _failure(self, memory: Memory, atom: Atom) -> Iterator[Step]:
        """The rule that comes nearest to concluding `atom`, then the same for the condition that stops it."""
        seen = set()
        while atom not in seen and (attempts := list(self._attempts(memory, atom))):
            seen.add(atom)
            _, match, group = min(attempts, key=lambda attempt: attempt[0])
            yield self._step(match, group)
            atom = group[0].atom.about(match.entity)
            if group[0].negated:
                yield from self._derivation(memory, atom)
                return


def _first_word(atom: Atom) -> Phrase:
    return atom.object[:1] if atom.verb == IS else (atom.verb,)


def _filling(pattern: Atom, atom: Atom) -> Phrase:
    """What the variable in `pattern` would have to stand for in `atom`."""
    term, words = (pattern.subject, atom.subject) if VARIABLE in pattern.subject else (pattern.object, atom.object)
    if VARIABLE not in term:
        return ()
    return words[term.index(VARIABLE) :][: 1 + max(0, len(words) - len(term)) // term.count(VARIABLE)] or SOMEONE


def _status(memory: Memory, atom: Atom) -> str:
    denied = Denial(atom) in memory.reasons
    if atom in memory.reasons:
        return "contradictory" if denied else "proved"
    return "undetermined" if atom in memory.undetermined else "denied" if denied else "unprovable"
