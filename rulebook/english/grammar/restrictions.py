"""What may follow a noun: relative clauses, with or without their "who is", asides and examples."""

from collections.abc import Iterator
from typing import Any

from rulebook.english.grammar.chart import Parses, rule
from rulebook.english.grammar.nouns import AFTER_IS, INDEFINITES, OBJECT, RELATIVES, SUBJECT, Nouns
from rulebook.english.lexicon import (
    COST,
    PARTICLES,
    PLURAL,
    PREPOSITIONS,
    entry,
)
from rulebook.english.syntax import (
    ASIDE,
    GAP,
    INCLUDING,
    Clause,
    Join,
    Not,
    Noun,
    Verb,
    Words,
    each_verb,
    leaves,
)


class Restrictions(Nouns):
    def _describes(self, at: int) -> bool:
        own = entry(self.words[at])
        return self.words[at] in ("worth", "from") or (self.open[at] and (own.describes or "ing" in own.verbs))

    def _about_it(self, at: int, number: int) -> Parses:
        for cost, end, predicate in self.agreeing(at, number):
            yield cost, end, Clause(GAP, predicate)

    @rule
    def _with_gap(self, at: int, preposition: str = "") -> Parses:
        """ "Ann reports to", in "everyone that Ann reports to"."""
        for cost, middle, subject in self.noun(at, SUBJECT):
            is_bare = subject.det == "" and subject.number != PLURAL
            for extra, end, predicate in self.agreeing(middle, subject.number, True):
                for more, gapped in with_gap(predicate, GAP, preposition):
                    yield cost + extra + more + COST.bare_inner_subject * is_bare, end, Clause(subject, gapped)

    @rule
    def restriction(self, at: int, number: int, role: int, of_a_name: bool) -> Parses:
        """What may follow a noun, as a clause about it."""
        word = self.words[at]
        if word in ("(", ",") and (examples := list(self._examples(at))):
            yield from examples
            return
        if word == "(":
            inner = (*self.joined(at + 1, self.after_is), *self.agreeing(at + 1, number))
            said = [(cost, end, Clause(GAP, predicate)) for cost, end, predicate in inner]
            for cost, end, clause in (*said, *self.restriction(at + 1, number, role, False)):
                if self.words[end] == ")":
                    yield cost, end + 1, clause
            if self.words[at + 1] in ("including", "such", "e.g.", "like", "see", "even") and ")" in self.words[at:]:
                yield 0.0, self.words.index(")", at) + 1, Join("and", ())
            return
        if word in (",", "and", "but", "or"):
            start = at + 1
            if self.words[start] in (*RELATIVES, "except") or (word != "," and self.words[start] in ("that", "with")):
                for cost, end, clause in self.restriction(start, number, role, False) if word != "or" else ():
                    clause = Join(ASIDE, (clause,)) if word == "," and self.words[start] in ("who", "which") else clause
                    yield (
                        cost + COST.clause_after_joint + COST.clause_after_and * (word != ","),
                        self.past(end, ",") if word == "," and role == SUBJECT else end,
                        clause,
                    )
            elif (
                word == ","
                and (role == SUBJECT or (of_a_name and self.words[start] in ("a", "an")))
                and (
                    self.words[start] in ("a", "an", "the", "another", "aged")
                    or self.words[start][:1].isdigit()
                    or (of_a_name and self._describes(start))
                )
            ):
                for cost, end, predicate in self.after_is(start):
                    if self.words[end] == "," or end == self.size:
                        yield (
                            cost + COST.apposition + COST.object_apposition * (role != SUBJECT),
                            min(end + 1, self.size),
                            Join(ASIDE, (Clause(GAP, predicate),)),
                        )
            elif word == "," and self.words[start] == "including":
                yield from (
                    (cost, self.past(end, ","), Join("and", ())) for cost, end, _ in self.nouns(start + 1, OBJECT)
                )
            return
        if of_a_name:
            return
        if word in ("who", "that", "which", "whom"):
            yield from self._about_it(at + 1, number)
            yield from ((cost + COST.clause_with_gap, end, clause) for cost, end, clause in self._with_gap(at + 1))
        if word == "whose":
            yield from self.joined(at, self._whose)
        elif word == "where":
            for place, preposition in enumerate(("in", "at", "on")):
                found = self._with_gap(at + 1, preposition)
                yield from ((cost + COST.next_preposition * place, end, clause) for cost, end, clause in found)
        elif word in PREPOSITIONS and self.words[at + 1] in ("whom", "which"):
            yield from self._with_gap(at + 2, word)
        elif word == "except" or self.says(at, "but", "not"):
            for cost, end, others in self.nouns(at + 1 + (word == "but"), AFTER_IS):
                is_far = role != SUBJECT and number != PLURAL and self.words[at - 1] not in INDEFINITES
                yield cost + COST.far_exception * is_far, end, Not(Clause(GAP, among(others)))
        else:
            yield from self._reduced(at, role)

    def _examples(self, at: int) -> Parses:
        """ ", including bikes,", "(such as bikes)", "(bikes and vans)"."""
        start = at + 1 + (self.words[at + 1] == "including") + 2 * self.says(at + 1, "such", "as")
        is_bracketed = self.words[at] == "("
        for cost, end, tree in self.joined(start, self.owned) if is_bracketed or start > at + 1 else ():
            kinds = tuple(
                one._replace(words=own, others=()) for one in leaves(tree) for own in (one.words, *one.others)
            )
            is_closed = self.words[end] == ")" if is_bracketed else self.words[end] in (",", "")
            are_kinds = all(not one.det and (one.number == PLURAL or one.text.endswith("s")) for one in kinds)
            if is_closed and are_kinds and (start > at + 1 or kinds[1:]):
                yield cost, min(end + 1, self.size), Join(INCLUDING, kinds)

    @rule
    def _whose(self, at: int) -> Parses:
        for cost, middle, noun in self._kind(at + 1, at + 1, "the", owner=GAP) if self.words[at] == "whose" else ():
            for extra, end, predicate in self.agreeing(middle, noun.number):
                yield cost + extra, end, Clause(noun, predicate)
            for extra, end, clause in self._with_gap(middle):  # "whose author they know"
                verbs = each_verb(clause.predicate, lambda verb, noun=noun: _in_gap(verb, noun))  # type: ignore[misc]
                yield cost + extra + COST.whose_with_gap, end, Clause(clause.subject, verbs)

    def _reduced(self, at: int, role: int) -> Parses:
        """With no "who is": "on the rota", "made of glass", "containing nuts", "with a badge"."""
        word, distant = self.words[at], COST.phrase_on_object * (role != SUBJECT)
        if word in ("with", "without"):
            for cost, end, predicate in self.action(at, "with"):
                yield (
                    cost + COST.with_phrase + 0.7 * distant,
                    end,
                    Clause(GAP, Not(predicate) if word == "without" else predicate),
                )
        start = self.past(at, "not")
        own = entry(self.words[start]) if self.open[start] else None
        is_phrase = self.words[start] in PREPOSITIONS - {"of", "with", "without", "than", "to", "as"} or bool(
            self.order(start)
        )
        is_phrase = is_phrase or any(one.tests[0][0] != "=" or one.measure for _, _, one in self.amount(start))
        if is_phrase or (own and (own.describes or "ing" in own.verbs or self.words[start] == "worth")):
            for cost, end, predicate in self.joined(at, self.after_is):
                is_alone = end == start + 1
                if any(map(dangles, leaves(predicate))):
                    continue
                odd = COST.listed_reduced * (isinstance(predicate, Join)) + (
                    COST.one_word_reduced if is_alone else COST.reduced_phrase if is_phrase else COST.reduced_participle
                )
                odd += COST.noun_as_participle * bool(
                    own and own.noun < 1 and self.words[start + 1] == "of"
                )  # "the sugar level of"
                if not any(
                    isinstance(verb.parts[0], Noun) for verb in leaves(predicate) if verb.lemma == "be" and verb.parts
                ):
                    yield cost + odd + (distant if is_phrase else 0.0), end, Clause(GAP, predicate)
        if role != AFTER_IS and word not in PREPOSITIONS:
            for cost, end, clause in self._with_gap(at):
                yield (
                    cost
                    + (
                        COST.no_relative_pronoun
                        if clause.subject.det in ("pronoun", "that")
                        else COST.no_relative_bare
                        if not clause.subject.det
                        else COST.no_relative
                    ),
                    end,
                    clause,
                )


def dangles(verb: Verb) -> bool:
    """Whether it ends in a preposition that lacks its object."""
    return bool(verb.parts) and isinstance(verb.parts[-1], str) and verb.parts[-1] in PREPOSITIONS - PARTICLES


def _in_gap(verb: Verb, noun: Noun) -> Verb:
    return verb._replace(parts=tuple(noun if part == GAP else part for part in verb.parts))


def among(tree: Any) -> Any:
    """The predicate "is one of these", for "except interns and those on leave"."""
    return Join("or", tuple(Verb("be", (noun,)) for noun in leaves(tree)))


def with_gap(predicate: Any, gap: Noun, preposition: str = "") -> Iterator[tuple[float, Any]]:
    """Puts `gap` where an object is missing."""
    costs = []

    def filled(verb: Verb) -> Verb:
        parts: Words = verb.parts
        if len(parts) == 1 and "".join(getattr(parts[0], "words", ())).endswith(("self", "selves")):
            parts = ()  # "that they wrote themselves"
        if preposition:
            return verb._replace(parts=(*parts, preposition, gap))
        if parts and isinstance(parts[-1], str) and (parts[-1] in PREPOSITIONS or (parts[-2:-1] == ("to",))):
            return verb._replace(parts=(*parts, gap))
        has_object = bool(parts) and not isinstance(parts[0], str)
        costs.append(COST.gap_after_is if verb.lemma == "be" and parts else COST.gap_after_object * has_object)
        return verb._replace(parts=(gap, *parts) if not has_object else (*parts, gap))

    tree = each_verb(predicate, filled)
    yield sum(costs), tree
