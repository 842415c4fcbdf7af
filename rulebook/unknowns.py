"""Why the answer "unknown" may be wrong: what was not understood, among the sentences linked to the question."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from deduction.logic import Logic
from deduction.logic.formulas import names
from deduction.logical_form import Compound, Formula, Quantified
from rulebook.english.classical.links import roots
from rulebook.english.classical.premises import Interpretation, Parse
from rulebook.english.classical.trees import Phrase
from rulebook.english.classical.words import words_key

_EXCEPTED = re.compile(r"\b(?:[Oo]nly|except(?: for)?|but|other than) ([A-Z]\w+)")
_MOST_COMPARED = 50  # phrases with one root


def reasons_to_doubt(
    logic: Logic,
    texts: Sequence[str],
    parses: Sequence[Parse],
    read: Interpretation,
    unused: Collection[int | None],
    quote: Callable[[int], str],
) -> Iterator[str]:
    """`texts` and `parses` are those of the statements, and then of the question."""
    unread = {number: parsed.doubt for number, parsed in enumerate(parses) if parsed.tree is None} | read.unresolved
    formulas = [read.asked, *(premise.formula for premise in read.premises if not premise.assumes)]
    named = {words_key((name,)) for name in names(formulas)}
    subjects = set().union(*map(roots, named))
    words: list[set[str]] = [set() for _ in texts]
    for key, places in read.places.items():
        for place in places:
            words[place] |= roots(key) | roots(key[:1])
    for number in unread:
        key = words_key(tuple(re.findall(r"\w+", texts[number].lower())))
        words[number] = {root for word in key for root in roots((word,))} - subjects or words[-1]
    near = linked(words)
    for number in sorted(near & unread.keys()):
        yield f"{quote(number)} was left out: {unread[number]}"
    for number in sorted(near.intersection(unused)):
        yield f"{quote(number)} was left out: forward chaining cannot use it, and the classical logic can"
    for number in sorted(near - unread.keys()):
        parsed, is_question = parses[number], number == len(texts) - 1
        if parsed.doubt and not is_question:
            yield f"{quote(number)} may be misread: {parsed.doubt}"
        elif parsed.hides:
            subject = "the question" if is_question else quote(number)
            yield f'{subject} has logic inside a phrase, which is only matched as words: "{parsed.hides}"'
    if logic == "open" and read.asked and _is_beyond_chaining(read.asked):
        yield 'forward chaining shows facts, and no rule or "all"; the classical logic can'
    excepted = _EXCEPTED.findall(" ".join(texts))
    for key, phrase in read.phrases.items():
        is_a_name = key[1:] in named or (key[1:] and phrase.words[1].istitle() and phrase.words[1] in excepted)
        if key[0] == "be" and phrase.words[1:2] not in (("a",), ("an",)) and is_a_name:
            yield f'"{_shown(phrase)}" is taken as a property: the logic cannot say that two names are one'
    for first, second in _near_misses(read, near):
        yield f'"{_shown(first)}" and "{_shown(second)}" are taken to be unrelated'


def linked(items: Sequence[set[Any]]) -> set[int]:
    """The places that shared items lead to, from the last."""
    places = defaultdict(list)
    for place, group in enumerate(items):
        for item in group:
            places[item].append(place)
    found = set(stack := [len(items) - 1])
    while stack:
        stack += (fresh := {place for item in items[stack.pop()] for place in places.pop(item, ())} - found)
        found |= fresh
    return found


def _is_beyond_chaining(asked: Formula) -> bool:
    if isinstance(asked, Compound):
        return asked.connective in ("if", "iff") or any(map(_is_beyond_chaining, asked.parts))
    return isinstance(asked, Quantified)


def _near_misses(read: Interpretation, near: set[int]) -> Iterator[tuple[Phrase, Phrase]]:
    """A phrase that stands in one sentence only, beside another that has most of its words."""
    roots_of = {key: roots(key) for key, places in read.places.items() if places & near}
    having, seen = defaultdict(list), set()
    for key in roots_of:
        for root in roots_of[key]:
            having[root].append(key)
    for key in (key for key in reversed(roots_of) if len(read.places[key]) == 1):
        for other in dict.fromkeys(other for root in sorted(roots_of[key]) for other in having[root][:_MOST_COMPARED]):
            shared, fewer = len(roots_of[key] & roots_of[other]), min(len(roots_of[key]), len(roots_of[other]))
            is_near = shared == fewer or (shared > 1 and 2 * shared > fewer)
            if is_near and read.places[key].isdisjoint(read.places[other]) and (other, key) not in seen:
                seen.add((key, other))
                yield read.phrases[key], read.phrases[other]


def _shown(phrase: Phrase) -> str:
    return " ".join(("is", *phrase.words[1:]) if phrase.words[0] == "be" else phrase.words)
