"""All the warnings about a document, for `prove` and the networks: its layout's, and words that may be mistaken."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from deduction.layout import grammar
from deduction.layout.document import Document
from deduction.layout.exceptions import near_exceptions
from deduction.layout.grammar import AUXILIARIES, LISTS, PREPOSITIONS, SMALL_WORDS, bare_words, stem
from deduction.layout.names import NearNames

MOST_SHOWN = 20
_ANOTHER_TIME = "speaks of another time, but was read as if it held now"
_ANOTHER_RULE = "speaks of another rule, but each is read by itself; write it into that rule"
_REFERENCE = re.compile(r"(?:[Rr]ule|[Cc]lause|[Ss]ection|[Pp]aragraph)s? [\d(]|not appl(?:y|icable)\b|otwithstanding")
_BEFORE_VERB = {"has", "have", "they", "he", "she", "it", "you", "who", "someone", "something", "and"}
_ENDS_PHRASE = AUXILIARIES | grammar.CONJUNCTIONS | grammar.SUBORDINATORS | LISTS["relatives"]
_ABOUT_ONE = re.compile(r"\w+[^s ] (?:is|had|\w+s|\w+ed|\w+ the)\b(?!.* (?:is|are|can|may|must) )")
_PAST = re.compile(r"(?<!is )(?<!are )\bused to\b|\bex-|'d\b")
_DATES_A_FACT = re.compile(  # in a rule, "will" only means "then"
    r"(?<=\w) (?:will|won't|would|is going to)\b|'ll\b|\bbeen(?!(?: \w{4,})? \w+(?:ed|ing)\b)"
    rf"|(?:^\w+[^s ]| ha(?:s|ve)(?: not)?) (?=(?:{'|'.join(LISTS['same_in_the_past'])})\b)"
)


class _Times(NamedTuple):
    """The stems of a statement, by the time that it says them of."""

    other: set[str]
    present: set[str]
    is_general: bool  # it may be a rule, as "Members vote" may


class Doubts:
    def __init__(self, document: Document, has_exceptions: bool = True) -> None:
        """Only in a closed world does a rule apply unless its exception is shown."""
        self._document, self._names = document, NearNames(document)
        times = [(index, _times(statement)) for index, statement in document.statements]
        self._present = {word for _, time in times for word in time.present}
        in_rules = {word for _, time in times if time.is_general for word in time.present}
        # One fact never meets another, so only a rule's present counts against it.
        self._dated = [(at, time, self._present if time.is_general else in_rules) for at, time in times if time.other]
        used = _stems(document.text) if document.titles else set()
        self._doubts = {
            *document.doubts,
            *(title for title in document.titles if _stems(title.text) <= used),
            *(near_exceptions(document) if has_exceptions else ()),
            *(doubt for _, doubt in self._names.doubts),
            *(document.doubt(index, _ANOTHER_RULE) for index, text in document.statements if _REFERENCE.search(text)),
        }

    def about(self, question: str) -> list[str]:
        """For a question as `plain_question` gives it."""
        asked = _times(question)
        met = (at for at, time, present in self._dated if time.other & present or time.other & asked.present)
        dated = [self._document.doubt(at, _ANOTHER_TIME) for at in met]
        titles = [title for title in self._document.titles if _stems(title.text) & _stems(question)]
        doubts = sorted(self._doubts.union(titles, dated))
        warnings = [str(doubt) for doubt in doubts[:MOST_SHOWN]]
        if more := len(doubts[MOST_SHOWN:]):
            warnings.append(f"{more:,} more places are in doubt")
        if asked.other & self._present:
            warnings.append(f'the question "{question}" is not in the present tense, but tenses are not told apart')
        return [*warnings, *dict.fromkeys(self._names.about(question))]


def _stems(text: str) -> set[str]:
    return {stem(word) for word in bare_words(text) if word not in SMALL_WORDS}


@lru_cache(maxsize=2**14)
def _times(statement: str) -> _Times:
    """No reader tells the times apart. It errs on another time."""
    is_fact = not grammar.is_rule(bare_words(statement)) and grammar.opening(statement) not in ("a", "an")
    words = bare_words(_PAST.sub(" was ", _DATES_A_FACT.sub(" was ", statement) if is_fact else statement))
    times, is_dated, has_verb = _Times(set(), set(), not (is_fact and _ABOUT_ONE.match(statement))), False, False
    for before, word in pairwise(["", *(word for word in words if word not in ("not", "also", "never"))]):
        if word in LISTS["past"] or word in _ENDS_PHRASE or (word in PREPOSITIONS and before not in LISTS["past"]):
            is_dated, has_verb = word in LISTS["past"], True
        elif word not in SMALL_WORDS and word != "be":
            (times.other if is_dated else times.present).add(stem(word))
            is_dated = is_dated and not (before in LISTS["past"] and _plain_forms(word))  # "was named Ann"
            if before in _BEFORE_VERB or (is_fact and not has_verb and before not in SMALL_WORDS | {""}):
                times.other.update(_plain_forms(word))
    return times


def _plain_forms(word: str) -> list[str]:
    """The stems that it may be the past or the participle of."""
    if len(word) > 3 and word.endswith("ed") and not word.endswith("eed"):
        return [word[:-2], re.sub("i$", "y", word[:-2]), re.sub(r"(.)\1$", r"\1", word[:-2])]
    return [stem(plain)] if (plain := grammar.PAST_FORMS.get(word, word)) != word else []
