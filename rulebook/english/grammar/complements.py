"""What follows a verb: objects, amounts, prepositional phrases and adverbs, and what follows "is"."""

from typing import Any

from rulebook.english.grammar.amounts import MEASURES, is_moment
from rulebook.english.grammar.chart import Parses, built, costing, rule
from rulebook.english.grammar.determiners import AFTER_IS
from rulebook.english.grammar.restrictions import Restrictions
from rulebook.english.lexicon import AUXILIARIES, COST, LISTS, PARTICLES, PLURAL, PREPOSITIONS, SINGULAR, cost_if, entry
from rulebook.english.syntax import Amount, Join, Not, Noun, Quality, Verb, det_of, is_people, leaves
from rulebook.english.units import unit_named

ENDS = ("", ",", "and", "but", "if", "unless", ";")
_SPANS = ("day", "night", "morning", "evening", "week", "month", "year")
_PLACES = ("in", "at", "on", "to")
_LONGEST_QUALITY = 4
NO_MORE = 2  # a verb has at most two objects, and none after a phrase


def _restricts(noun: Any, parts: tuple[Any, ...]) -> float:
    """The cost of giving the verb what may narrow the noun before it: "anyone on leave", "orders over $50"."""
    if not isinstance(noun, Noun):
        return 0.0
    if noun.clauses:
        return COST.phrase_past_clause
    while isinstance(noun.owner, Noun) and noun.owner.at > noun.at:
        noun = noun.owner
    first = parts[0]
    is_bound = isinstance(first, Amount) and first.is_bound
    if isinstance(first, str) and first not in PREPOSITIONS and parts[1:] and "past" in entry(first).verbs:
        return COST.participle_on_verb
    if noun.det in ("any", "every") and first != "to":
        return COST.phrase_past_any if noun.words and not is_bound else COST.bound_past_any
    is_narrowing = is_bound or (first != "to" and isinstance(first, str) and first in PREPOSITIONS and is_people(noun))
    return cost_if(phrase_past_plural=is_narrowing and not noun.det and noun.number == PLURAL)


def _spread(verb: Verb) -> tuple[Any, ...]:
    """A verb as parts of another: the "to vote" of "is old enough to vote"."""
    return (
        verb.lemma,
        *(word for part in verb.parts for word in (part.words if isinstance(part, Quality) else (part,))),
    )


class Complements(Restrictions):
    @rule
    def complements(self, at: int, objects: int) -> Parses:
        """One or more, for a verb that has `objects` objects so far."""
        for cost, end, (parts, count) in self._complement(at, objects):
            yield cost, end, parts
            is_open = isinstance(parts[-1], str) and parts[-1] in PREPOSITIONS and parts[-1] not in PARTICLES
            if not is_open or self.words[end] in PREPOSITIONS:  # "behind with the rent"
                *_, last = leaves(parts[-1])
                cost += cost_if(after_open_preposition=is_open)
                for extra, stop, more in self.complements(end, count):
                    yield cost + extra + _restricts(last, more), stop, parts + more

    def _gives(self, at: int) -> bool:
        return any(lemma in LISTS["two_objects"] for _, lemma in self.entries[at].verbs.values())

    @rule
    def _complement(self, at: int, objects: int) -> Parses:
        """One, as its parts and the number of objects after it."""
        word = self.words[at]
        for cost, end, amount in self.amount(at):
            if objects and not amount.is_bound:  # "claim 17"
                cost += COST.amount_after_object if amount.noun or amount.tests[0][1].unit else COST.label_after_object
            yield cost, end, ((amount,), NO_MORE)
        for cost, end, noun in self.objects(at) if objects < NO_MORE else ():
            det = next(leaves(noun)).det
            cost += objects * (COST.second_object if det in ("a", "the") else COST.odd_second_object)
            is_recipient = det in ("pronoun", "name", "the", "that", "every") or self._gives(at - 1)
            yield cost, end, ((noun,), 1 if is_recipient and not objects else NO_MORE)
        yield from built(self._time_or_place(at), lambda parts: (parts, NO_MORE))
        if word in PREPOSITIONS or (word in PARTICLES and not objects):
            yield from self._phrase(at, objects)
        elif word in PARTICLES and self.open[at]:
            yield COST.particle_as_adverb, at + 1, ((word,), NO_MORE)
        elif self.open[at] and self.entries[at].adverb < 9:
            yield self.entries[at].adverb + COST.adverb, at + 1, ((word,), NO_MORE)

    def _time_or_place(self, at: int) -> Parses:
        """With no preposition: "while skiing", "wherever Ann works", "there", "the next day"."""
        word, following = self.words[at : at + 2]
        for cost, end, verb in self.following(at, "while", self.action, "ing"):
            if isinstance(verb, Verb):
                cost += COST.while_of_event if "past" in self.entries[at - 1].verbs else COST.while_of_state
                yield cost, end, (word, *_spread(verb))
        for place, preposition in enumerate(_PLACES) if word in ("wherever", "anywhere", "everywhere", "there") else ():
            odd = COST.next_preposition * place
            if word == "there":
                yield odd + COST.there_as_place, at + 1, (preposition, self.new_noun(at, "pronoun", ("it",)))
                continue
            for cost, end, clause in self._with_gap(self.past(at + 1, "that"), preposition):
                anywhere = self.new_noun(at, "any", (), SINGULAR, word, clauses=(clause,), person=0.0)
                yield cost + odd + COST.wherever, end, (preposition, anywhere)
        if word in ("this", "every", "each", "next", "last") and following in (*LISTS["times"], "day"):
            yield 0.0, at + 2, (word, following)
        if word == "the" and following in ("same", "next", "following") and self.words[at + 2] in _SPANS:
            cost = COST.same_day + cost_if(same_day_as=self.words[at + 3] == "as")
            yield cost, at + 3, (following, self.words[at + 2])

    def _phrase(self, at: int, objects: int) -> Parses:
        """A preposition and what follows it, if anything does."""
        word, follows_unit = self.words[at], bool(unit_named(self.words[at - 1]))
        odd = COST.phrase + cost_if(of_after_object=word in ("of", "like", "past") and objects and not follows_unit)
        if word == "of" and follows_unit:  # "within 5 km of"
            word, odd = "from", odd + cost_if(of_after_unit=self.open[at + 1] and self.words[at - 3] != "within")
        for cost, end, amount in self.amount(at + 1) if not self.order(at) or word in ("after", "before") else ():
            cost += cost_if(order_as_preposition=self.order(at))  # "after 5" compares
            is_silent = (word in ("on", "in", "at") and is_moment(amount)) or word == "for"
            yield cost + odd, end, ((amount,) if is_silent else (word, amount), NO_MORE)
        for cost, end, noun in self.objects(at + 1, word):
            is_bound = word == "with" and isinstance(noun, Noun) and noun.amount and noun.amount.is_bound
            yield cost + odd + cost_if(bound_as_phrase=is_bound), end, ((word, noun), NO_MORE)
        if word == "before" and self.words[at + 1] in (*ENDS, "or", *AUXILIARIES):
            yield COST.bare_before, at + 1, (("previously",), NO_MORE)
        cost, count = (COST.particle, objects) if word in PARTICLES else (COST.bare_preposition, NO_MORE)
        is_dated = any(is_moment(amount) for _, _, amount in self.amount(at + 1))
        yield cost + cost_if(preposition_before_date=is_dated), at + 1, ((word,), count)
        for form in ("ing", "base") if word == "to" else ("ing",):
            for cost, end, verb in self.action(at + 1, form):
                if isinstance(verb, Verb):
                    is_counted = word in ("on", "upon", "after") and any(isinstance(p, Amount) for p in verb.parts)
                    cost += COST.verb_in_phrase if verb.parts else cost_if(bare_gerund=form == "ing")
                    yield cost + cost_if(gerund_with_amount=is_counted), end, ((word, *_spread(verb)), NO_MORE)

    def described(self, at: int) -> Parses:
        """What is plainly said after "is": an amount, a noun, a phrase, an -ing form or an adjective."""
        word = self.words[at]
        measure = MEASURES[word] if word in ("aged", "worth", "valued", "priced") else ""
        start = self.past(at + 1, "at") if measure else self.past(at, "on", "at", "in", "for")
        for cost, end, amount in self.amount(start):
            bound = amount.tests[0][1]
            cost += cost_if(
                count_after_and=amount.is_count and self.words[at - 1] in ("and", ","),
                span_as_age=word == "for" and not isinstance(bound, Noun) and bound.unit in _SPANS,
                is_aged=measure,
            )
            yield from costing(cost, self._followed(end, amount._replace(measure=measure or amount.measure)))
        if word == "aged" and self.amount(at + 1):
            return
        for cost, end, noun in self.noun(at, AFTER_IS):
            if noun.det or noun.number == PLURAL or noun.owner is not None or noun.clauses or "of" in noun.words:
                has_of = "of" in noun.words[:2] or (noun.owner is not None and not noun.words[1:])
                cost += cost_if(
                    kinds_as_one=noun.others and "or" not in self.words[at:end],  # "are cooks and cleaners" is both
                    adjective_as_noun=not noun.det and entry(noun.words[0]).noun > 1 and has_of,  # "is fond of"
                    is_a_name=noun.det == "name",
                    is_bare_noun=not noun.det and noun.number != PLURAL,
                )
                yield from costing(cost, self._followed(end, noun))
        if word == "without":
            yield from built(self.action(at, "with"), Not)
        elif word in PREPOSITIONS:
            for cost, end, parts in self.complements(at, NO_MORE):
                yield cost + cost_if(is_preposition=len(parts) == 1), end, Verb("be", parts)
        if self.open[at] and "ing" in self.entries[at].verbs:
            yield from costing(COST.progressive, self.action(at, "ing"))
        yield from self._adjectives(at)

    def _adjectives(self, at: int) -> Parses:
        cost = 0.0
        for place in range(at, at + _LONGEST_QUALITY):
            if not (self.open[place] or (self.words[place] == "\0" and self.open[place + 1])):
                return
            last = entry(self.tokens[place].word)
            if self.open[place] and last.number != PLURAL:
                quality = Quality(tuple(token.word for token in self.tokens[at : place + 1]))
                takes_object = "past" in last.verbs or self.words[at] == "due"
                yield from costing(cost + last.adjective, self._followed(place + 1, quality, takes_object))
            if last.adverb < 0.5 or last.number == PLURAL:
                cost += COST.adverb_in_quality if last.adverb < 0.5 else COST.plural_in_quality
            else:
                cost += COST.participle_in_quality if "past" in last.verbs else COST.word_in_quality

    def _followed(self, at: int, head: Any, takes_object: bool = False) -> Parses:
        """ "Is" with this head, alone and with complements."""
        yield 0.0, at, Verb("be", (head,))
        is_quality, is_noun = isinstance(head, Quality), isinstance(head, Noun)
        for cost, end, parts in self.complements(at, 0 if takes_object else NO_MORE):
            first, is_bare = parts[0], isinstance(parts[0], Noun) and not parts[0].det
            is_measure = isinstance(first, Amount) and self.words[at] not in ("for", "in", "on", "before", "after")
            cost += cost_if(
                after_is_name=det_of(head) == "name",
                people_after_participle=is_quality and is_bare and not self._gives(at - 1) and is_people(first),
                quality_of_amount=is_quality and first == "of" and isinstance(parts[-1], Amount),
                adjective_with_of=is_quality and first == "of" and not takes_object,
                phrase_after_kind=is_noun and (first in ("with", "without") or is_measure),
                kind_with_thing=is_noun and first == "with" and det_of(parts[-1]) in ("", "a"),
                object_after_is=isinstance(first, Noun | Join),
            )
            yield cost, end, Verb("be", (head, *parts))
