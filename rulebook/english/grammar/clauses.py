"""A subject with what is said of it, the clauses that leave one of them out, and questions."""

import re
from typing import Any

from rulebook.english.grammar.chart import Parses, built, costing, rule
from rulebook.english.grammar.determiners import SUBJECT
from rulebook.english.grammar.frames import Frames
from rulebook.english.grammar.predicates import affirmed, ellipsis, forbidden, with_features
from rulebook.english.grammar.restrictions import with_gap
from rulebook.english.lexicon import ANY, AUXILIARIES, COST, PREPOSITIONS, SINGULAR, cost_if
from rulebook.english.syntax import (
    DENIED,
    ELLIPSIS,
    GAPPED,
    IMPLIES,
    LIFTED,
    NUMBERED,
    TRUE,
    Clause,
    Join,
    Not,
    Noun,
    Verb,
    among,
    are_names,
    leaves,
    number_of,
    there_is,
    with_place_as_owner,
)

IS_IT_SO = re.compile(r"(?:it is|is it) (?:not )?(?:true|false|the case|correct) that ")
_ASKING = ("who", "whom", "what", "which", "whose", *PREPOSITIONS)
_BEFORE_INNER_RULE = ("then", "either", "or", "if", "iff", IMPLIES)
_IT_IS = {"allowed": "can", "permitted": "can", "compulsory": "must", "mandatory": "must"}
_NUMBERED = r"(?:rules?|paragraph|clause|section|subsection|article) (?:\( )?[\w.\0]+(?: \))?(?: above)?"
_THIS = rf"(?:this|that|it|the same|(?:this|that|the) (?:\w+ )?\w+|{_NUMBERED})"
_APPLIES_TO = re.compile(
    r"(?:this|that|the same|this rule) (?:(?:applies|extends) to|(?:goes|holds|is true) for|is true of) "
    r"|(?:this|that) (?:includes|covers) "
)
DOES_NOT_APPLY = rf"{_THIS} (?:(?:does|will|shall) not (?:apply|extend|hold|go)|never applies|is (?:waived|lifted)) "
_DOES_NOT_APPLY_TO = re.compile(
    rf"{DOES_NOT_APPLY}(?:to|for) |(?:this|that) (?:excludes|does not (?:include|cover)) |not so for "
    rf"|none of this applies to |(?:nor|neither) does {_THIS} (?:apply|extend) to |(?:this|that) rule does not cover "
    r"|(?:an exception is made|an exception applies|there is an exception|we make an exception) (?:for|to) "
    r"|the (?:only |one |sole )?exceptions? (?:is|are) "
)


def _unlikely_subject(noun: Noun) -> float:
    """A bare singular is a name, if it can be."""
    if noun.det or noun.number != SINGULAR or noun.clauses:
        return 0.0
    if not noun.text[0].isupper():
        return COST.bare_subject
    return COST.capital_bare_noun if noun.words[1:] else COST.name_as_bare_noun


def _denied(clause: Clause) -> Clause:
    return Clause(clause.subject, Not(clause.predicate))


class Clauses(Frames):
    one_rule: Any

    def subjects(self, at: int, predicate: Any, cost: float = 0.0) -> Parses:
        return built(self.nouns(at, SUBJECT), lambda subject: Clause(subject, predicate), cost)

    def predicates(self, at: int, subject: Any, cost: float = 0.0) -> Parses:
        return built(self.agreeing(at, number_of(subject)), lambda predicate: Clause(subject, predicate), cost)

    @rule
    def clause(self, at: int) -> Parses:
        word = self.words[at]
        if word == "there":
            yield from self._existence(at)
        elif word == "not" and self.words[at + 1].startswith(("all", "every")):
            yield from built(self.clause(at + 1), Not)
        elif word == DENIED:
            for cost, end, inner in self.one_rule(at + 1):
                yield (
                    cost + cost_if(denial_cut_short=self.words[end] in ("and", "or", "but")),
                    end,
                    Not(inner.as_clause),
                )
        elif word == "if" and self.words[at - 1] in _BEFORE_INNER_RULE:
            yield from costing(COST.inner_rule, self.one_rule(at))
        for cost, end, tree in self.clause(at + 1) if at and word == "only" else ():
            if isinstance(tree, Clause) and are_names(tree.subject):  # "Both sing, but only Ann plays"
                yield cost + COST.only_name, end, tree
        yield from (*self._elliptical(at), *self._it_is(at), *self.by_several(at))
        for cost, middle, subject in self.nouns(at, SUBJECT):
            cost += sum(map(_unlikely_subject, leaves(subject)))
            yield from costing(cost, self._after_subject(at, middle, subject))

    def _after_subject(self, start: int, at: int, subject: Any) -> Parses:
        nouns, word = list(leaves(subject)), self.words[at]
        first = nouns[0]
        is_object = first.det == "pronoun" and first.words[0] in ("them", "him", "her", "us")
        yield from self.predicates(at, subject, cost_if(object_as_subject=is_object))
        if word == "," and nouns[-1].clauses:
            cost = COST.comma_closes_subject if "," in self.words[start:at] else COST.comma_after_subject
            yield from self.predicates(at + 1, subject, cost)
        if word in ("is", "are") and first.det in ("the", "") and first.number != SINGULAR:
            for cost, end, names in self.nouns(at + 1, SUBJECT):  # "The guests are Ann and Bob"
                if isinstance(names, Join) and are_names(names):
                    yield cost + COST.kind_is_names, end, Clause(names, among(subject))
        if word in ("is", "are") and isinstance(subject, Join) and self.words[self.size - 1] == "respectively":
            for cost, end, said in self.qualities(at + 1):
                if isinstance(said, Join) and len(said.parts) == len(subject.parts):
                    each = Join("and", tuple(map(Clause, subject.parts, said.parts)))
                    yield cost + COST.respectively, self.past(end, ",") + 1, each
        if self.words[start - 1] in (",", "and") and first is subject and are_names(first):  # "Ann scored 80, Bob 75"
            cost = COST.gapped_after_name if first.det == "name" else COST.gapped_verb
            yield from built(self.complements(at, 0), lambda parts: Clause(subject, Verb(GAPPED, parts)), cost)

    def _existence(self, at: int) -> Parses:
        """ "There is a dog", "there does not exist a dog", "there are 3 dogs in the yard"."""
        after_verb = self.past(at + 1, "is", "are", "was", "were", "do", "does")
        start = self.past(denied := self.past(after_verb, "not"), "exists", "exist")
        for cost, end, noun in self.nouns(start, SUBJECT) if start > at + 1 else ():
            clause = there_is(self.offset + at, noun)
            yield cost, end, Not(clause) if denied > after_verb else clause
        if start == after_verb == at + 2:
            yield from self._link(start)
            for cost, end, amount in self.amount(start):
                yield cost, end, there_is(self.offset + at, amount)
                for extra, stop, place in self.noun(end + 1) if self.words[end] in ("in", "on", "at") else ():
                    yield cost + extra, stop, Clause(place, Verb("have", (amount,)))

    def _link(self, at: int) -> Parses:
        """ "There is a road from Ash to Elm" says that Ash has a road to Elm."""

        def has(owner: Noun, link: Noun, place: int, goal: Noun) -> Clause:
            return Clause(owner, Verb("have", (link._replace(det="", at=self.offset + place), "to", goal)))

        for cost, middle, link in self.owned(at):
            joint = {"from": "to", "between": "and"}.get(self.words[middle])
            if joint == "and" and (self.words[middle + 1] == "them" or self.says(middle + 1, "the", "two")):
                first, second = (
                    self.new_noun(middle, "the", mark="first"),
                    self.new_noun(middle + 1, "the", mark="second"),
                )
                yield cost + COST.link, self.past(middle + 1, "the") + 1, has(first, link, middle + 2, second)
            for extra, place, first in self.noun(middle + 1) if joint else ():
                for more, end, second in self.following(place, joint, self.noun):
                    there = has(first, link, end, second)
                    both_ways = Join("and", (there, has(second, link, end, first)))
                    yield cost + extra + more + COST.link, end, both_ways if joint == "and" else there

    def after_phrase(self, at: int, pattern: re.Pattern[str]) -> int:
        """The place after the words that `pattern` matches, or 0."""
        found = pattern.match(" ".join(self.words[at : at + 12]) + " ")
        return at + found[0].count(" ") if found else 0

    def is_denial(self, start: int, end: int) -> bool:
        return ("not" in self.words[start:end]) != ("false" in self.words[start:end])

    def lifted(self, at: int) -> Verb:
        """That a rule does not apply, with the word that names the rule: the "fee" of "The late fee is waived"."""
        if re.match(_NUMBERED, " ".join(self.words[at : at + 4])):
            return Verb(LIFTED, (NUMBERED,))
        end = next((end for end in range(at + 1, at + 5) if not self.open[end] or self.words[end] == "applies"), at)
        is_named = end > at + 1 and self.words[end - 1] not in ("same", "exception", "exceptions", "excludes", "never")
        return Verb(LIFTED, (self.words[end - 1] if is_named else "",))

    def _elliptical(self, at: int) -> Parses:
        """ "So does Bob", "Nor does it cover bikes", "But not juniors", "This does not apply to interns"."""
        word, auxiliary = self.words[at : at + 2]
        if word in ("so", "as") and auxiliary in AUXILIARIES:
            yield from self.subjects(at + 2, affirmed(auxiliary))
        elif word in ("neither", "nor") and auxiliary in AUXILIARIES:
            yield from self.subjects(at + 2, Not(ellipsis(auxiliary)))
            yield from built(self._inverted(at + 1), _denied, cost_if(nor_is=auxiliary in ("is", "are")))
        elif word == "never":  # "Under no circumstances may"
            yield from built(self._inverted(at + 1), _denied)
        elif word == "not" and self.words[at - 1] in ("", "but") and at < 2:
            for cost, end, clause in self.subjects(self.past(at + 1, "for"), Verb(LIFTED, ("",))):
                if self.past_words(end, ",", "though") == self.size:
                    yield cost + COST.but_not_fragment, self.size, clause
        if start := self.after_phrase(at, _APPLIES_TO):
            yield from self.subjects(start, ELLIPSIS, COST.about_a_rule)
        if start := self.after_phrase(at, _DOES_NOT_APPLY_TO):
            yield from self.subjects(start, self.lifted(at), COST.about_a_rule)

    def _it_is(self, at: int) -> Parses:
        """ "It is the duty of members to pay", "It is forbidden for guests to swim"."""
        if not self.says(at, "it", "is"):
            return
        start = self.past(at + 2, "not")
        word, modal = self.words[start], _IT_IS.get(self.words[start])
        is_barred = word in ("forbidden", "prohibited", "illegal")
        subjects = list(self.following(start + 1, "for", self.nouns, SUBJECT)) if modal or is_barred else []
        if word == "the" and self.words[start + 1] in ("duty", "job", "responsibility"):
            subjects, modal = list(self.following(start + 2, "of", self.nouns, SUBJECT)), "must"
        elif is_barred and start == at + 2:
            subjects.append((0.0, start + 1, self.new_noun(at, "any")))
        for cost, middle, subject in subjects:
            for extra, end, verb in self.following(middle, "to", self.action, "base"):
                verb = with_features(verb, modal=modal) if modal else forbidden(verb)
                yield cost + extra + COST.it_is_frame, end, Clause(subject, Not(verb) if start > at + 2 else verb)

    def _inverted(self, at: int) -> Parses:
        """ "Can Ann vote"."""
        word = self.words[at]
        for cost, middle, subject in self.nouns(self.past(at + 1, "not"), SUBJECT) if word in AUXILIARIES else ():
            cost += sum(map(_unlikely_subject, leaves(subject)))
            for extra, end, predicate in self.after(middle, word):
                yield cost + extra, end, Clause(subject, predicate)
            if middle == self.size and word in ("is", "are") and self.words[0] in _ASKING:  # "What is Ann"
                yield cost + COST.bare_is, middle, Clause(subject, Verb("be"))

    def _asked_for(self, at: int) -> Parses:
        word = self.words[at]
        if word in ("who", "whom", "what"):
            yield 0.0, at + 1, self.new_noun(at, "wh", person=float(word != "what"))
        if word in ("which", "what"):
            nouns = self.noun(self.past_words(at + 1, "of", "the"), SUBJECT)
            yield from ((cost, end, noun._replace(det="wh")) for cost, end, noun in nouns if not noun.det)
        for cost, end, words in self.following(at, "whose", self.nominal):
            yield cost, end, self.new_noun(at + 1, "the", words, owner=self.new_noun(at, "wh"))

    @rule
    def question(self, at: int) -> Parses:
        if start := self.after_phrase(at, IS_IT_SO):
            clauses = self.joined(start, self.clause)
            yield from built(clauses, Not) if self.is_denial(at, start) else clauses
            return
        yield from (parse for parse in self._inverted(at) if Verb("be") not in leaves(parse[2].predicate))
        yield from self.joined(at, self.clause)
        if self.words[at + 1] == "there" and self.words[at] in ("is", "are"):
            yield from self._link(at + 2)
            for cost, end, noun in self.noun(at + 2, SUBJECT):
                there = there_is(self.offset + at, noun)
                if not noun.clauses or (noun.words and with_place_as_owner(there)):
                    yield cost + cost_if(there_is_phrase=noun.clauses), end, there
                if noun.clauses:
                    yield cost, end, Clause(noun._replace(det="wh"), TRUE)
        preposition = self.words[at] if self.words[at] in PREPOSITIONS else ""
        for cost, middle, asked in self._asked_for(at + bool(preposition)):
            for extra, end, predicate in () if preposition else self.agreeing(middle, ANY):
                yield cost + extra, end, Clause(asked, predicate)
            for extra, end, clause in self._inverted(middle):
                more, predicate = with_gap(clause.predicate, asked, preposition)
                yield cost + extra + more, end, Clause(clause.subject, predicate)
