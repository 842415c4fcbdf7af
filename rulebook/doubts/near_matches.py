"""Phrases that nearly match, such as "works at" and "works in". Each match is a guess, taken or not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from deduction.logic.clauses import EXCEPTION, TABLE
from deduction.logic.formulas import NUMBER, SLOTS, claim, is_a, kind_of, terms_of, variables_in
from deduction.logical_form import Implication, Literal, Variable
from rulebook.definitions import PRIVATIVES, X, Y, implies
from rulebook.doubts.likeness import LIKELY, POSSIBLE, SURE, Likelihood, keys, likeness, likeness_of_numbers, words_of
from rulebook.doubts.words import stems
from rulebook.english.meaning.phrases import is_spelled_out
from rulebook.english.writing import Wording
from rulebook.vocabulary import HELD, OPEN, Place, Use, Vocabulary

_MOST_COMPARED = 40  # phrases under one key


@dataclass(frozen=True)
class Guess:
    """Something that the text may mean and does not say."""

    warning: str
    forms: tuple[Implication, ...]
    likelihood: Likelihood = POSSIBLE
    source: int | None = None  # the statement that it is about
    replaces: int | None = None  # the statement of which it is another reading
    loses: frozenset[str] = frozenset()  # the verbs that this reading lacks, so that asking for one rules it out

    @property
    def taken(self) -> bool:
        return self.likelihood >= LIKELY


def _pattern(use: Use, literal: Literal | None = None) -> Literal:
    """With a numbered variable in each open slot, so that two patterns share their things and numbers in order."""
    marks, counts = [word for word in use.verb.split() if word in SLOTS], Counter[str]()
    terms: list[Any] = []
    for at, (mark, slot) in enumerate(zip(marks, use.slots, strict=True)):
        if slot == OPEN:
            counts[mark] += 1
            terms.append(Variable(f"?{mark}{counts[mark]}"))
        elif literal:  # it is to be matched, so it keeps the text's own term
            term = terms_of(literal.atom)[at]
            terms.append(Variable(f"?{use.verb}{at}") if slot == HELD or isinstance(term, Variable) else term)
        else:
            terms.append(f"'s {use.verb[5:-5]}" if slot == HELD else slot)
    return claim(use.verb, *terms)


def _granting(need: Use, *conditions: Literal) -> tuple[Implication, ...]:
    kinds = (implies(is_a(slot, slot)) for slot in need.slots if slot[0] != "\0")
    return (implies(*conditions, _pattern(need)), *kinds)


def phrase_of(use: Use, wording: Wording) -> str:
    letters = iter("XYZWVUTS")
    said = {HELD: "'s it"} | {slot: wording.nouns.get(slot, slot) for slot in use.slots if slot[0] != "\0"}
    terms = [said.get(slot) or next(letters, "X") for slot in use.slots]
    return f'"{wording.clause(claim(use.verb, *terms)).removeprefix("X ")}"'


class NearMatches:
    def __init__(self, text: Vocabulary, wording: Wording, place: Callable[[int], str], texts: Sequence[str]) -> None:
        self._text, self._wording, self._place, self._sentences = text, wording, place, texts
        self._by_key: defaultdict[str, list[Use]] = defaultdict(list)
        for give, where in text.gives.items():
            if where.source != -1 and where.literal.atom.subject != kind_of(give.verb):  # "leave is leave" is implied
                for key in keys(give, False):
                    self._by_key[key].append(give)
        stated = (give for give, where in text.gives.items() if where.source >= 0 and give.verb not in text.ruled)
        self._relations = [give for give in stated if _is_relation(give) and words_of(give) and not text.is_used(give)]
        columns = (give for give, where in text.gives.items() if where.source == TABLE and _is_relation(give))
        self._relations += [give for give in columns if give.verb not in text.by_verb[False]]

    def guesses(self, asking: Vocabulary | None = None, wording: Wording | None = None) -> Iterator[Guess]:
        """For the text's own conditions, or for those of a question."""
        text, wording = self._text, wording or self._wording
        for need, place in (asking or text).needs.items():
            is_unmet = not (asking or text).is_met(need)
            if "\0" in need.verb or (asking and (need in text.needs or not is_unmet)):  # a table's verb is no phrase
                continue
            where = "the question" if asking else self._place(place.source)
            found = list(self._matches(need, place, is_unmet, where, wording))
            yield from found
            if is_unmet and not place.is_denied and not any(guess.taken for guess in found):
                yield from self._misreadings(need, place, where, wording)
        for need, place in () if asking else text.optional.items():  # "the owner", for one who owns
            found = list(self._matches(need, place, True, self._place(place.source), wording))
            yield from (guess for guess in found if guess.likelihood == SURE)

    def _matches(self, need: Use, place: Place, is_unmet: bool, where: str, wording: Wording) -> Iterator[Guess]:
        text = self._text
        near = (give for key in sorted(keys(need, True)) for give in self._by_key.get(key, ())[:_MOST_COMPARED])
        for give in (give for give in dict.fromkeys(near) if self._is_candidate(need, give, is_unmet)):
            given, other = _pattern(give, text.gives[give].literal), text.gives[give]
            likelihood, forms = self._likelihood(need, place, give, is_unmet), _granting(need, given)
            if place.is_denied and is_unmet and (denial := self._denial(need, give, likelihood)):
                denied = claim(EXCEPTION + need.verb, *terms_of(_pattern(need, place.literal).atom))
                warning = f"{where}: denying {phrase_of(need, wording)} was taken as denying {phrase_of(give, wording)}"
                yield Guess(warning, (implies(denied, given.negated()),), denial, place.source)
            if likelihood == POSSIBLE and _is_relation(need) and _is_relation(give):
                forms = _both_ways(need, give)
            if likelihood and other.source != place.source:
                taken = "was not taken" if likelihood == POSSIBLE else "was taken"
                warning = f"({self._place(other.source)}) {taken} for {phrase_of(need, wording)} ({where})"
                yield Guess(f"{phrase_of(give, wording)} {warning}", forms, likelihood, place.source)

    def _is_candidate(self, need: Use, give: Use, is_unmet: bool) -> bool:
        text, other = self._text, self._text.gives[give]
        sources = {text.gives[use].source for use in text.by_verb[True].get(need.verb, ())}
        if other.source == TABLE and TABLE in sources and not is_unmet and words_of(need) <= words_of(give):
            return False  # a column has several wordings, and another of them fits
        is_half = give.verb.endswith(" of _") if is_spelled_out(need.verb) else variables_in(other.literal)
        if is_half and is_spelled_out(give.verb) != is_spelled_out(need.verb):
            return False  # they are two forms of one phrase
        slots = zip(need.slots, give.slots, strict=False)
        return give.verb != need.verb or any(first != second and "\0" not in first + second for first, second in slots)

    def _likelihood(self, need: Use, place: Place, give: Use, is_unmet: bool) -> Likelihood | None:
        text, other, is_asked = self._text, self._text.gives[give], place.source < TABLE
        # A column's wordings all define each other, so only a rule's own verb counts as a use of one.
        is_unused = give.verb not in text.by_verb[False] if other.source == TABLE else not text.is_used(give)
        if NUMBER not in need.verb:
            found = likeness(need, give, is_unmet, is_unused) if is_unmet or is_unused else None
            is_sure = not is_asked or words_of(need, "getting") == words_of(give, "getting")
        elif NUMBER not in give.verb or need.slots.count(OPEN) != give.slots.count(OPEN):
            return None
        elif words_of(need) == words_of(give) != frozenset():  # "is rated 5" and "has a rating of 5"
            return likeness(need, give, True, True)
        else:
            # A column's unit is in its cells, so only a plain "amount" can be taken to fit.
            is_amount = other.source == TABLE and not words_of(give, "amounts")
            units = place.units - {""} if is_amount else place.units & other.units
            has_both = any(text.subjects[give] & text.subjects[use] for use in text.by_verb[True].get(need.verb, ()))
            found = likeness_of_numbers(need, give, units, is_unmet) if is_unused and not has_both else None
            is_sure = not (is_asked or give.verb in text.ruled or (found and self._is_contested(need, give, units)))
        return found and min(found, SURE if is_sure else LIKELY)

    def _is_contested(self, need: Use, give: Use, units: frozenset[str]) -> bool:
        """Whether the vaguer of the two fits a third measure too, as "over 2 m" fits a length and a width."""
        vague, exact = sorted((words_of(need, "amounts"), words_of(give, "amounts")), key=len)
        uses = (*self._text.needs.items(), *self._text.gives.items()) if vague < exact else ()
        return any(place.units & units and vague < words_of(use, "amounts") != exact for use, place in uses)

    def _denial(self, need: Use, give: Use, likelihood: Likelihood | None) -> Likelihood | None:
        """Whether "does not get the bonus" is an exception to "is entitled to the bonus"."""
        is_release = need.verb.startswith("_ must ") and " must " not in give.verb  # who need not, still may
        is_about_thing = need.verb.endswith(" of _") and " can " in give.verb
        if give.verb not in self._text.ruled or NUMBER in need.verb + give.verb or is_release or is_about_thing:
            return None
        if " must not " in give.verb:  # it denies the same
            return None
        is_same = words_of(need, "getting") == words_of(give, "getting") != frozenset()
        if is_same and need.slots.count(OPEN) == give.slots.count(OPEN):
            return SURE
        return LIKELY if likelihood in (LIKELY, SURE) else None

    @cached_property
    def _with_stem(self) -> defaultdict[str, set[int]]:
        found = defaultdict(set)
        for source, sentence in enumerate(self._sentences):
            for word in stems("".join(letter if letter.isalnum() else " " for letter in sentence.lower())):
                found[word].add(source)
        return found

    def _misreadings(self, need: Use, place: Place, where: str, wording: Wording) -> Iterator[Guess]:
        """Nothing gives this, yet a sentence has all its words or an unused relation: one of the two may be misread."""
        text, wanted = self._text, words_of(need)
        if not wanted or NUMBER in need.verb or kind_of(need.verb) in text.heads or is_spelled_out(need.verb):
            return
        unmet = f"nothing gives {phrase_of(need, wording)} ({where})"
        having = set.intersection(*(self._with_stem[word] for word in wanted)) - {place.source}
        for source in sorted(having)[:_MOST_COMPARED]:
            uses, sentence = text.uses_in[source], self._sentences[source]
            used = [use for use in uses if use.verb == need.verb or use in text.needs or text.is_used(use)]
            is_name = not any(word in sentence for word in wanted)
            is_other = is_name or not PRIVATIVES.isdisjoint(sentence.lower().replace("-", " ").split())
            if uses and not is_other and not wanted <= frozenset().union(*map(words_of, used)):
                yield Guess(f"{unmet}, but {self._place(source)} has its words", _granting(need), source=place.source)
                return
        is_lacking = len(need.slots) == 2 and place.source >= 0 and need.verb not in text.given
        for give in self._relations[:_MOST_COMPARED] if is_lacking else ():
            given = f"{phrase_of(give, wording)} ({self._place(text.gives[give].source)})"
            yield Guess(f"{unmet}, and {given} was not taken for it", _both_ways(need, give), source=place.source)


def _is_relation(use: Use) -> bool:
    return use.slots == (OPEN, OPEN) and NUMBER not in use.verb and not is_spelled_out(use.verb)


def _both_ways(need: Use, give: Use) -> tuple[Implication, ...]:
    return tuple(implies(claim(give.verb, X, Y), claim(need.verb, *terms)) for terms in ((X, Y), (Y, X)))
