"""Doubts about what plain sentences mean: a tense, an exception that is nearly met, a rule about a rule."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from deduction.layout.document import Document
from deduction.layout.grammar import (
    ARTICLES,
    AUXILIARIES,
    CONJUNCTIONS,
    LISTS,
    PRONOUNS,
    SMALL_WORDS,
    SUBORDINATORS,
    bare,
    bare_words,
    is_general,
    is_rule,
    stem,
)
from deduction.layout.names import NearNames
from deduction.layout.page import Doubt
from deduction.layout.tenses import Times, marks_time, times_of

MOST_SHOWN = 20
ANOTHER_TIME = "speaks of another time, but was read as if it held now"
_FILLERS = (
    ARTICLES | PRONOUNS | LISTS["quantifiers"] | {"people", "things", "animals", "been", "be", "also", "them", ""}
)
_BARS = LISTS["negations"] | {"unless", "except"} | {word for word in AUXILIARIES if word.endswith("n't")}
_BREAKS = AUXILIARIES | CONJUNCTIONS | SUBORDINATORS | LISTS["relatives"] | _BARS | {","}
_STAND_FOR_SUBJECT = PRONOUNS | LISTS["quantifiers"]
_BEFORE_PREDICATE = AUXILIARIES | _BARS | LISTS["relatives"]
_REFERRING = re.compile("rule|clause|section|paragraph|appl|notwithstanding")
_REFERENCE = re.compile(r"(?i)\b(?:(?:rule|clause|section|paragraph)s? [\d(]|not appl(?:y|icable)\b|notwithstanding)")


_NARROWING = frozenset(map(stem, LISTS["prepositions"] | {"pending"}))


class _Phrase(NamedTuple):
    sentence: int
    words: tuple[str, ...]
    stems: tuple[str, ...]
    bars: bool  # it is an exception, or a negated condition
    has_subject: bool
    in_rule: bool


@lru_cache(maxsize=2**12)
def _phrases(statement: str) -> list[tuple[tuple[str, ...], tuple[str, ...], bool, bool, bool]]:
    """The runs of words between auxiliaries and joints, as the fields of `_Phrase` after its first."""
    phrases = []
    words = [word if word == "," else word.strip(".;:!?()").lower() for word in statement.replace(",", " ,").split()]
    in_rule = has_conditions = is_rule(words) or "without" in words
    excepting, bars, has_subject = False, False, True
    run: list[str] = []
    for word in [*words[words[:1] == ["no"] :], ","]:
        if word not in _BREAKS:
            has_subject = has_subject and (bool(run) or word not in _STAND_FOR_SUBJECT)
            run += [word] * (word not in _FILLERS)
            continue
        if run:
            phrases.append(
                (tuple(run), tuple(map(stem, run)), in_rule and (bars or excepting), has_subject, has_conditions)
            )
            bars, run = False, []
        excepting = word in ("unless", "except") or (excepting and word != "then")
        in_rule = in_rule and word != "then"
        bars = bars or word in _BARS
        has_subject = word not in _BEFORE_PREDICATE
    return phrases


@lru_cache(maxsize=2**12)
def _neighbours(word: str) -> set[str]:
    """Two words that are one slip apart share one of these."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))} if 1 < len(word) < 40 else set()


def _one_slip_apart(first: str, second: str) -> bool:
    if len(first) != len(second) or len(first) < 4:
        return len(first) != len(second) and max(len(first), len(second)) > 2
    differing = [at for at, pair in enumerate(zip(first, second, strict=True)) if pair[0] != pair[1]]
    return len(differing) == 1 or (len(differing) == 2 and sorted(first) == sorted(second))


class Doubts:
    """All the warnings about one document, whoever answers from it."""

    def __init__(self, document: Document, has_exceptions: bool = True) -> None:
        """Only in a closed world does a rule apply unless its exception is shown."""
        self._document, self._has_exceptions = document, has_exceptions
        self._names = NearNames(document)

    def about(self, question: str) -> list[str]:
        """For a question as `plain_question` gives it."""
        asked, doubts = bare_words(question), self._own
        if self._document.titles or self._of_other_time:
            dated = [self._doubt(index, ANOTHER_TIME) for index in self.of_another_time(question)]
            doubts = [*doubts, *self._titles(set(map(stem, asked))), *dated]
        doubts = sorted(dict.fromkeys(doubts))
        found = [str(doubt) for doubt in doubts[:MOST_SHOWN]]
        if more := len(doubts[MOST_SHOWN:]):
            found.append(f"{more:,} more places are in doubt")
        if any(map(marks_time, asked)) and (other := times_of(asked).other) and other & self._in_present:
            found.append(f'the question "{question}" is not in the present tense, but tenses are not told apart')
        return [*found, *dict.fromkeys(self._names.about(question))]

    @cached_property
    def _words(self) -> list[tuple[int, list[str]]]:
        return [(index, bare_words(statement)) for index, statement in self._document.statements]

    @cached_property
    def _vocabulary(self) -> set[str]:
        """It rules out most doubts, with no look at any sentence."""
        written = " ".join([statement for _, statement in self._document.statements])
        return set(map(bare, set(written.split())))

    @cached_property
    def _own(self) -> list[Doubt]:
        titles = self._titles(set(map(stem, self._vocabulary)), every=True) if self._document.titles else ()
        near = [*self._near_misses(), *(doubt for _, doubt in self._names.doubts)]
        return [*self._document.doubts, *titles, *near, *self._references()]

    def _references(self) -> Iterator[Doubt]:
        for index, statement in self._document.statements if _REFERRING.search(" ".join(self._vocabulary)) else ():
            if _REFERENCE.search(statement):
                yield self._doubt(index, "speaks of another rule, but each is read by itself; write it into that rule")

    def _doubt(self, index: int, reason: str) -> Doubt:
        sentence = self._document.sentences[index]
        return Doubt(sentence.line, sentence.text, reason)

    def _titles(self, used: set[str], every: bool = False) -> Iterator[Doubt]:
        for title in self._document.titles:
            stems = [stem(word) for word in bare_words(title.text) if word not in SMALL_WORDS]
            if used.issuperset(stems if every else stems[-1:]):
                yield title

    @cached_property
    def _times(self) -> list[tuple[int, bool, Times]]:
        """Each statement's sentence, whether it is a general one, and its times."""
        return [(index, is_general(words), times_of(words)) for index, words in self._words]

    @cached_property
    def _in_present(self) -> frozenset[str]:
        return frozenset().union(*(times.present for _, _, times in self._times))

    @cached_property
    def _in_rules(self) -> frozenset[str]:
        return frozenset().union(*(times.present for _, in_rule, times in self._times if in_rule))

    @cached_property
    def _of_other_time(self) -> list[tuple[int, bool, Times]]:
        return [one for one in self._times if one[2].other] if any(map(marks_time, self._vocabulary)) else []

    @cached_property
    def _dated(self) -> set[int]:
        """One fact never meets another, so only a rule's present counts against it."""
        return {
            index
            for index, in_rule, times in self._of_other_time
            if not times.other.isdisjoint(self._in_present if in_rule else self._in_rules)
        }

    def of_another_time(self, question: str) -> list[int]:
        """The sentences that speak of another time, where the text or the question uses the present."""
        if not self._of_other_time:
            return []
        asked = times_of(bare_words(question)).present
        return sorted(self._dated.union(index for index, _, times in self._of_other_time if times.other & asked))

    def _near_misses(self) -> Iterator[Doubt]:
        statements = self._document.statements
        if not self._has_exceptions or _BARS.isdisjoint(self._vocabulary):
            return
        phrases = [_Phrase(index, *phrase) for index, statement in statements for phrase in _phrases(statement)]
        if not (exceptions := {one.stems: one for one in phrases if one.bars}):
            return
        slips = self._slips(exceptions.values(), phrases)
        run_together = {"".join(stems): one for stems, one in exceptions.items()}  # "black listed"
        # "Suspended" falls short of "suspended for misconduct", and a "fine" of an "unpaid fine".
        shorter = {part: one for stems, one in exceptions.items() for part in (_head(stems), stems[1:], stems[2:])}
        # In "whoever is not late sails", the phrase runs on into the rule's own verb.
        openings = {stems[:end]: one for stems, one in exceptions.items() for end in (1, 2) if _head(stems) == stems}
        for one in phrases:
            if one.bars or one.stems in exceptions:
                continue
            near = [run_together.get("".join(one.stems))]
            if (head := _head(one.stems)) != one.stems:
                near.append(exceptions.get(head) or (None if one.in_rule else openings.get(head)))
            if not one.in_rule:
                near.append(None if one.has_subject else shorter.get(one.stems))
                near += map(exceptions.get, _parts(one.stems, one.has_subject))
            for exception in filter(None, [*near, *map(slips.get, one.words)]):
                yield self._near_miss(one, exception)

    def _slips(self, exceptions: Iterable[_Phrase], phrases: Sequence[_Phrase]) -> dict[str, _Phrase]:
        """The words that are one slip from an exception's, unless the text uses both as words of their own."""
        spellings = {
            near: (word, one)
            for one in exceptions
            for word in set(one.words) - SMALL_WORDS
            for near in _neighbours(word)
        }
        slips = [
            (word, *spellings[near])
            for word in self._vocabulary - SMALL_WORDS
            for near in sorted(spellings.keys() & _neighbours(word))
            if stem(word) != stem(meant := spellings[near][0])
            and not any(map(str.isdigit, meant))
            and _one_slip_apart(word, meant)
        ]
        if not slips:
            return {}
        uses = Counter(own for one in phrases for own in one.stems)
        in_rules = {stem(word) for _, words in self._words if is_rule(words) for word in words}
        return {word: one for word, meant, one in slips if stem(word) not in in_rules or uses[stem(meant)] == 1}

    def _near_miss(self, phrase: _Phrase, exception: _Phrase) -> Doubt:
        line = self._document.sentences[exception.sentence].line
        reason = f'is close to the exception "{" ".join(exception.words)}" of line {line}, but may not count as it'
        return self._doubt(phrase.sentence, reason)


@lru_cache(maxsize=2**12)
def _head(stems: tuple[str, ...]) -> tuple[str, ...]:
    """A phrase up to the preposition that narrows it."""
    return stems[: next((at for at, own in enumerate(stems[1:-1], 1) if own in _NARROWING), len(stems))]


@lru_cache(maxsize=2**12)
def _parts(stems: tuple[str, ...], has_subject: bool = False) -> list[tuple[str, ...]]:
    """The shorter phrases within one. Dropping only the subject leaves the same phrase."""
    size = min(len(stems), 12)
    spans = ((start, end) for start in range(has_subject, size) for end in range(start + 1, size + 1))
    return [stems[start:end] for start, end in spans if end < len(stems) or (start and not has_subject)]
