"""What may follow a noun: relative clauses, with or without their "who is", asides and examples."""

from typing import Any

from rulebook.english.grammar.chart import Parses, built, costing, rule
from rulebook.english.grammar.determiners import AFTER_IS, INDEFINITES, OBJECT, RELATIVES, SUBJECT
from rulebook.english.grammar.nouns import Nouns
from rulebook.english.lexicon import COST, PARTICLES, PLURAL, PREPOSITIONS, cost_if
from rulebook.english.syntax import ASIDE, GAP, INCLUDING, TRUE, Clause, Join, Not, Noun, Verb, among, each_verb, leaves

_OPENS_A_PHRASE = PREPOSITIONS - {"of", "with", "without", "than", "to", "as"}
_NEEDS_AN_OBJECT = PREPOSITIONS - PARTICLES


def _about_gap(predicate: Any) -> Clause:
    return Clause(GAP, predicate)


class Restrictions(Nouns):
    agreeing: Any

    def _describes(self, at: int) -> bool:
        return self.open[at] and (self.entries[at].describes or "ing" in self.entries[at].verbs)

    def _about_it(self, at: int, number: int) -> Parses:
        return built(self.agreeing(at, number), _about_gap)

    @rule
    def _with_gap(self, at: int, preposition: str = "") -> Parses:
        """ "Ann reports to", in "everyone that Ann reports to"."""
        for cost, middle, subject in self.noun(at, SUBJECT):
            cost += cost_if(bare_inner_subject=not subject.det and subject.number != PLURAL)
            for extra, end, predicate in self.agreeing(middle, subject.number, True):
                more, gapped = with_gap(predicate, GAP, preposition)
                yield cost + extra + more, end, Clause(subject, gapped)

    @rule
    def restriction(self, at: int, number: int, role: int, of_a_name: bool) -> Parses:
        """What may follow a noun, as a clause about it."""
        word = self.words[at]
        if word in ("(", ",") and (examples := list(self._examples(at))):
            yield from examples
        elif word == "(":
            said = built((*self.qualities(at + 1), *self.agreeing(at + 1, number)), _about_gap)
            for cost, end, clause in (*said, *self.restriction(at + 1, number, role, False)):
                if self.words[end] == ")":
                    yield cost, end + 1, clause
            if self.words[at + 1] in ("including", "such", "e.g.", "like", "see", "even") and ")" in self.words[at:]:
                yield 0.0, self.words.index(")", at) + 1, TRUE
        elif word == ",":
            yield from self._after_comma(at + 1, number, role, of_a_name)
        elif word in ("and", "but", "or"):
            if word != "or" and self.words[at + 1] in (*RELATIVES, "except", "that", "with"):
                cost = COST.clause_after_joint + COST.clause_after_and
                yield from costing(cost, self.restriction(at + 1, number, role, False))
        elif not of_a_name:
            yield from self._relative(at, number, role)

    def _after_comma(self, at: int, number: int, role: int, of_a_name: bool) -> Parses:
        word = self.words[at]
        is_description = word in ("a", "an", "the", "another", "aged") or word[:1].isdigit()
        is_description |= of_a_name and (word in ("worth", "from") or self._describes(at))
        if word in (*RELATIVES, "except"):
            for cost, end, clause in self.restriction(at, number, role, False):
                clause = Join(ASIDE, (clause,)) if word in ("who", "which") else clause
                yield cost + COST.clause_after_joint, self.past(end, ",") if role == SUBJECT else end, clause
        elif is_description and (role == SUBJECT or (of_a_name and word in ("a", "an"))):
            for cost, end, predicate in self.after_is(at):
                if self.words[end] in (",", ""):
                    cost += COST.apposition + cost_if(object_apposition=role != SUBJECT)
                    yield cost, self.past(end, ","), Join(ASIDE, (_about_gap(predicate),))
        elif word == "including":
            yield from ((cost, self.past(end, ","), TRUE) for cost, end, _ in self.nouns(at + 1, OBJECT))

    def _relative(self, at: int, number: int, role: int) -> Parses:
        word = self.words[at]
        if word in ("who", "that", "which", "whom"):
            yield from self._about_it(at + 1, number)
            yield from costing(COST.clause_with_gap, self._with_gap(at + 1))
        if word == "whose":
            yield from self.joined(at, self._whose)
        elif word == "where":
            for place, preposition in enumerate(("in", "at", "on")):
                yield from costing(COST.next_preposition * place, self._with_gap(at + 1, preposition))
        elif word in PREPOSITIONS and self.words[at + 1] in ("whom", "which"):
            yield from self._with_gap(at + 2, word)
        elif word == "except":
            cost = cost_if(far_exception=role != SUBJECT and number != PLURAL and self.words[at - 1] not in INDEFINITES)
            yield from built(self.nouns(at + 1, AFTER_IS), lambda others: Not(_about_gap(among(others))), cost)
        else:
            yield from self._reduced(at, role)

    def _examples(self, at: int) -> Parses:
        """ ", including bikes,", "(such as bikes)", "(bikes and vans)"."""
        start = self.past_words(self.past(at + 1, "including"), "such", "as")
        is_bracketed = self.words[at] == "("
        for cost, end, tree in self.joined(start, self.owned) if is_bracketed or start > at + 1 else ():
            kinds = tuple(kind for noun in leaves(tree) for kind in noun.each_kind())
            is_closed = self.words[end] == ")" if is_bracketed else self.words[end] in (",", "")
            are_kinds = all(not kind.det and (kind.number == PLURAL or kind.text.endswith("s")) for kind in kinds)
            if is_closed and are_kinds and (start > at + 1 or kinds[1:]):
                yield cost, min(end + 1, self.size), Join(INCLUDING, kinds)

    @rule
    def _whose(self, at: int) -> Parses:
        for cost, middle, noun in self._kind(at + 1, at + 1, "the", owner=GAP) if self.words[at] == "whose" else ():
            for extra, end, predicate in self.agreeing(middle, noun.number):
                yield cost + extra, end, Clause(noun, predicate)
            for extra, end, clause in self._with_gap(middle):  # "whose author they know"
                yield cost + extra + COST.whose_with_gap, end, Clause(clause.subject, _in_gap(clause.predicate, noun))

    def _reduced(self, at: int, role: int) -> Parses:
        """With no "who is": "on the rota", "made of glass", "containing nuts", "with a badge"."""
        word, start = self.words[at], self.past(at, "not")
        for cost, end, verb in self.action(at, "with") if word in ("with", "without") else ():
            cost += COST.with_phrase + cost_if(with_on_object=role != SUBJECT)
            yield cost, end, _about_gap(Not(verb) if word == "without" else verb)
        is_phrase = self.words[start] in _OPENS_A_PHRASE or bool(self.order(start))
        is_phrase |= any(amount.is_bound or amount.measure for _, _, amount in self.amount(start))
        is_noun = self.open[start] and self.entries[start].noun < 1 and self.words[start + 1] == "of"  # "level of"
        if is_phrase or self._describes(start) or self.words[start] == "worth":
            for cost, end, predicate in self.qualities(at):
                if any(dangles(verb) or isinstance(verb.head, Noun) for verb in leaves(predicate)):
                    continue
                is_alone = end == start + 1
                cost += COST.one_word_reduced if is_alone else COST.reduced_phrase if is_phrase else COST.reduced_verb
                cost += cost_if(listed_reduced=isinstance(predicate, Join), noun_as_participle=is_noun)
                yield cost + cost_if(phrase_on_object=is_phrase and role != SUBJECT), end, _about_gap(predicate)
        odd = {"pronoun": COST.no_relative_pronoun, "that": COST.no_relative_pronoun, "": COST.no_relative_bare}
        for cost, end, clause in self._with_gap(at) if role != AFTER_IS and word not in PREPOSITIONS else ():
            yield cost + odd.get(clause.subject.det, COST.no_relative), end, clause


def dangles(verb: Verb) -> bool:
    """Whether it ends in a preposition that lacks its object."""
    return bool(verb.parts) and isinstance(verb.parts[-1], str) and verb.parts[-1] in _NEEDS_AN_OBJECT


def _in_gap(predicate: Any, noun: Noun) -> Any:
    return each_verb(predicate, lambda verb: verb._replace(parts=tuple(noun if p == GAP else p for p in verb.parts)))


def with_gap(predicate: Any, gap: Noun, preposition: str = "") -> tuple[float, Any]:
    """Puts `gap` where an object is missing, and says what that costs."""
    costs = []

    def filled(verb: Verb) -> Verb:
        parts = verb.parts
        if len(parts) == 1 and isinstance(parts[0], Noun) and "".join(parts[0].words).endswith(("self", "selves")):
            parts = ()  # "that they wrote themselves"
        if preposition:
            return verb._replace(parts=(*parts, preposition, gap))
        if parts and isinstance(parts[-1], str) and (parts[-1] in PREPOSITIONS or parts[-2:-1] == ("to",)):
            return verb._replace(parts=(*parts, gap))
        has_object = bool(parts) and not isinstance(parts[0], str)
        costs.append(COST.gap_after_is if verb.lemma == "be" and parts else cost_if(gap_after_object=has_object))
        return verb._replace(parts=(*parts, gap) if has_object else (gap, *parts))

    tree = each_verb(predicate, filled)
    return sum(costs), tree
