"""Words that come close to an exception's. A reader would not count them as it, and so would let the rule apply."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from deduction.layout import grammar
from deduction.layout.document import Document
from deduction.layout.grammar import AUXILIARIES, LISTS, PRONOUNS, SMALL_WORDS, stem
from deduction.layout.page import Doubt

_FILLERS = grammar.ARTICLES | {"people", "things", "animals", "been", "be", "also", "them", ""}
_BARS = LISTS["negations"] | {"unless", "except"} | {word for word in AUXILIARIES if word.endswith("n't")}
_BEFORE_PREDICATE = AUXILIARIES | _BARS | LISTS["relatives"]
_BREAKS = _BEFORE_PREDICATE | grammar.CONJUNCTIONS | grammar.SUBORDINATORS | {","}
_NARROWING = frozenset(map(stem, grammar.PREPOSITIONS | {"pending"}))
_LONGEST = 12  # words of a phrase that are compared


class _Phrase(NamedTuple):
    """A run of words between auxiliaries and joints."""

    words: tuple[str, ...]
    stems: tuple[str, ...]
    bars: bool  # it is an exception, or a negated condition
    has_subject: bool
    in_rule: bool


def near_exceptions(document: Document) -> Iterator[Doubt]:
    phrases = {phrase: sentence for sentence, statement in document.statements for phrase in _phrases(statement)}
    if not (exceptions := {phrase.stems: phrase for phrase in phrases if phrase.bars}):
        return
    slips = _slips(phrases)
    run_together = {"".join(stems): exception for stems, exception in exceptions.items()}  # "black listed"
    # "Suspended" falls short of "suspended for misconduct", and a "fine" of an "unpaid fine".
    shorter = {part: phrase for stems, phrase in exceptions.items() for part in (_head(stems), stems[1:], stems[2:])}
    # In "whoever is not late sails", the phrase runs on into the rule's own verb.
    openings = {stems[:end]: phrase for stems, phrase in exceptions.items() for end in (1, 2)}
    for phrase in (phrase for phrase in phrases if phrase.stems not in exceptions):
        stems, head = phrase.stems[:_LONGEST], _head(phrase.stems)
        near = [run_together.get("".join(stems)), exceptions.get(head), *map(slips.get, phrase.words)]
        if not phrase.in_rule:
            near += [openings.get(head) if head != stems else None, None if phrase.has_subject else shorter.get(stems)]
            # A part of it may be the exception, but without only its subject it is still the same phrase.
            last = len(stems) - phrase.has_subject
            near += (exceptions.get(stems[at:end]) for end in range(last + 1) for at in range(phrase.has_subject, end))
        for exception in filter(None, near):
            place = f'"{" ".join(exception.words)}" of line {document.sentences[phrases[exception]].line}'
            yield document.doubt(phrases[phrase], f"is close to the exception {place}, but may not count as it")


@lru_cache(maxsize=2**12)
def _phrases(statement: str) -> list[_Phrase]:
    words = [word if word == "," else grammar.bare(word) for word in statement.replace(",", " ,").split()]
    in_rule = in_conditions = grammar.is_rule(words) or "without" in words
    phrases, run, excepting, bars, has_subject = [], list[str](), False, False, True
    for word in [*words[words[:1] == ["no"] :], ","]:
        if word in _BREAKS:
            if run:
                is_exception = in_conditions and (bars or excepting)
                phrases.append(_Phrase(tuple(run), tuple(map(stem, run)), is_exception, has_subject, in_rule))
            excepting = word in ("unless", "except") or (excepting and word != "then")
            in_conditions, has_subject = in_conditions and word != "then", word not in _BEFORE_PREDICATE
            bars, run = word in _BARS or (bars and not run), []
        elif word in PRONOUNS or word in LISTS["quantifiers"]:
            has_subject = has_subject and bool(run)
        elif word not in _FILLERS:
            run.append(word)
    return phrases


def _head(stems: tuple[str, ...]) -> tuple[str, ...]:
    """A phrase up to the preposition that narrows it."""
    return stems[: next((at for at, word in enumerate(stems[1:-1], 1) if word in _NARROWING), len(stems))]


def _slips(phrases: Collection[_Phrase]) -> dict[str, _Phrase]:
    """The words that are one slip from an exception's, unless the text uses both as words of their own."""
    barring = {word: phrase for phrase in phrases if phrase.bars for word in phrase.words}
    meant = {typo: word for word in barring for typo in _typos(word)}
    uses = Counter(word for phrase in phrases for word in phrase.stems)
    in_rules = {word for phrase in phrases if phrase.in_rule for word in phrase.stems}
    return {
        word: barring[meant[typo]]
        for word in {word for phrase in phrases for word in phrase.words}
        for typo in sorted(_typos(word) & meant.keys())
        if stem(word) != stem(meant[typo]) and (stem(word) not in in_rules or uses[stem(meant[typo])] == 1)
    }


@lru_cache(maxsize=2**12)
def _typos(word: str) -> set[str]:
    """Two words share one of these if a letter is added or changed, or two are swapped."""
    if word in SMALL_WORDS or not word.replace("-", "").isalpha() or not 2 < len(word) < 40:
        return set()
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    swapped = {start + "".join(sorted(rest[:2])) + rest[2:] for start, rest in cuts}
    return swapped | {f"{start}?{end}" for start, rest in cuts for end in (rest, rest[1:]) if len(start + end) > 2}
