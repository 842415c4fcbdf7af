"""What each pronoun and each "the" of a sentence stands for."""

from collections.abc import Callable, Container, Sequence
from operator import itemgetter
from typing import Any

from rulebook.english.grammar.chart import Unreadable
from rulebook.english.lexicon import COST, DOER, EMPTY_NOUNS, LISTS, PLURAL, cost_if, entry, past_of, personhood, stem
from rulebook.english.meaning.mentions import INDEFINITE, Mention, Mentions
from rulebook.english.syntax import Clause, Noun, Verb, head_of, nouns_in

Choose = Callable[[Any, Sequence[float]], int]  # a key and the cost of each option -> the option to take
_ORDINALS = LISTS["ordinals"]


def _person(noun: Noun) -> float:
    if noun.person is not None:
        return noun.person
    if noun.det in ("name", "pronoun"):
        return 1.0 if noun.words[0] in ("you", "he", "she") else personhood(noun.mark) if noun.mark else 0.6
    return personhood(noun.kind[head_of(noun.words)]) if noun.words else 0.5


def _unlikeness(pronoun: str, other: Noun) -> float:
    person, is_plural = _person(other), other.number == PLURAL
    if other.det == "pronoun" and pronoun:
        return COST.they_for_you
    if pronoun == "it":
        return cost_if(
            singular_for_plural=is_plural,
            it_for_person=person == 1,
            it_for_likely_person=0.7 < person < 1,
            it_for_firm=0 < person <= 0.7,
        )
    if pronoun in ("he", "she", "him", "her"):
        return cost_if(singular_for_plural=is_plural, he_for_thing=not person)
    if pronoun not in ("they", "them") or is_plural:
        return 0.0
    if other.det == "name":
        return COST.they_for_name
    return 0.0 if person else COST.they_for_thing if other.words else COST.they_for_something


class References(Mentions):
    def __init__(self, tree: Any, choose: Choose, generic: Callable[[str], bool], is_question: bool = False) -> None:
        """`generic` says of a kind whether "the applicant" means any applicant."""
        super().__init__(tree, is_question)
        self.antecedents: dict[int, Noun] = {}
        self.unresolved: list[Noun] = []
        self.definite: set[str] = set()  # the kinds that `generic` was asked about
        self._choose, self._generic = choose, generic
        self._called: dict[int, str] = {}  # the pronoun that each was referred to by
        self._last_object = "", 0
        for mention in self.mentions:
            self._resolve(mention)
        self.referenced = {noun.at for noun in self.antecedents.values()}

    def _bare(self) -> list[Mention]:
        """The phrases of a rule that have no owner or clause, and that nothing refers to."""
        bare = (each for each in self.mentions if each.noun.owner is None and not each.noun.clauses)
        return [each for each in bare if each.noun.at not in self.referenced] if self.variables else []

    def lacking_owner(self, known: Container[Any]) -> Noun | None:
        """The "owner" of "If a car is untaxed, the owner is fined", where the text speaks of the owners of things."""
        for noun, role, in_condition, *_ in self._bare():
            kind, first = " ".join(noun.kind), min(self.variables)
            is_new = noun.det == "the" and not noun.mark and role != "kind" and noun.at not in self.antecedents
            is_placed = noun.at > first or (in_condition and noun.at < first)
            if is_new and is_placed and ("owned", kind) in known and ("subject", kind) not in known:
                return noun
        return None

    def ownerless(self, known: Container[Any]) -> tuple[Noun, str] | None:
        """The "parent" of "A pupil may go if a parent agrees", where the text has only parents of someone.

        With it comes the pronoun for its owner.
        """
        for noun, role, in_condition, *_ in self._bare():
            is_later = noun.at > min(self.variables) and role in ("subject", "object", "kind")
            if noun.det in ("a", "any", "every") and noun.words and is_later:
                self.definite.add(kind := " ".join(noun.kind))
                if ("owned", kind) in known and ("stated", kind) not in known and (in_condition or role == "object"):
                    return noun, "it" if role == "kind" else ""
        return None

    def origin(self, noun: Noun) -> Noun:
        while noun.at in self.antecedents:
            noun = self.antecedents[noun.at]
        return noun

    def _resolve(self, mention: Mention) -> None:
        noun, found = mention.noun, None
        if noun.det in ("two", "each other", "group"):
            raise Unreadable("it speaks of two things at once; name a first and a second")
        if noun.det == "pronoun" and noun.at not in self._impersonal:
            if (found := self._of_pronoun(mention)) is None:
                self.variables.add(noun.at) if noun.words[0] in ("you", "we") else self.unresolved.append(noun)
        elif noun.det == "the" and noun.clauses and noun.owner is None:
            found = self._of_restated(noun)
        elif noun.det in ("the", "that") and mention.role != "kind" and noun.owner is None and not noun.clauses:
            self.definite.update(noun.kind[-1:])
            if (found := self._of_definite(mention)) is None:
                self._unfound(mention)
        if found is not None and found.det != "gap" and (found := self.origin(found)).at != noun.at:
            self.antecedents[noun.at] = found
            self.variables.discard(noun.at)
            if found.owner is not None or (found.det in INDEFINITE and (mention.in_condition or mention.is_inner)):
                self.variables.add(found.at)

    def _unfound(self, mention: Mention) -> None:
        """A "the" with nothing before it is a name, or any one of its kind, or like "the sampled track" unresolved."""
        noun = mention.noun
        is_described = noun.words[1:] and "past" in entry(noun.words[0]).verbs and self._generic(noun.kind[-1])
        if noun.det == "that" or (self.variables and is_described and mention.in_condition):
            self.unresolved.append(noun._replace(det="that"))
        elif (self._is_rule or self.variables) and mention.role in ("subject", "owner"):
            self.definite.add(kind := " ".join(noun.kind))
            if self._generic(kind) or kind == "person":
                self.variables.add(noun.at)

    def _earlier(self, noun: Noun) -> list[Mention]:
        inside = {inner.at for inner in nouns_in(noun)}
        return [each for each in self.mentions if each.noun.at < noun.at and each.noun.at not in inside]

    def _sides(self, noun: Noun, lemma: str) -> tuple[Noun, Noun] | None:
        """The subject and the object of an earlier condition with this verb, if they may be of the noun's kind."""
        for subject, verb in self._conditions:
            other, kind = next((part for part in verb.parts if isinstance(part, Noun)), None), subject.kind[-1:]
            is_alike = other and noun.kind[-1:] in (("one",), kind) and other.kind[-1:] in ((), kind)
            if other and is_alike and verb.lemma == lemma and other.det != "gap" and other.at < noun.at:
                return subject, other
        return None

    def _of_restated(self, noun: Noun) -> Noun | None:
        """ "The song that samples it", after "one song samples another"."""
        match noun.clauses:
            case [Clause(subject, Verb() as verb)] if all(n.det in ("pronoun", "gap") for n in nouns_in(noun.clauses)):
                sides = self._sides(noun, past_of(verb.head.words[-1]) if verb.is_passive else verb.lemma)
                return sides and sides[verb.is_passive or subject.det != "gap"]
        return None

    def _of_doer(self, noun: Noun) -> Noun | None:
        """ "The calling service", "the sampled song", and "the owner" after "someone owns"."""
        kind = noun.kind
        for side, form in enumerate(("ing", "past")) if kind[1:] else ():
            if form in (verbs := entry(kind[0]).verbs) and (sides := self._sides(noun, verbs[form][1])):
                return sides[side]
        for subject, verb in self._conditions if len(kind) == 1 and DOER.search(kind[0]) else ():
            if stem(verb.lemma) == stem(kind[0]) and subject.at < noun.at and subject.at in self.variables:
                return subject
        return None

    def _of_definite(self, mention: Mention) -> Noun | None:
        noun, kind, earlier = mention.noun, mention.noun.kind, self._earlier(mention.noun)
        if doer := self._of_doer(noun):
            return doer
        is_vague = not kind or (len(kind) == 1 and kind[0] in EMPTY_NOUNS)
        unnamed = [
            each
            for each in earlier
            if each.noun.at in self.variables or each.noun.det in INDEFINITE or each.noun.owner is not None
            if each.noun.det != "pronoun"
        ]
        beside = {self.origin(other).at for other in mention.beside}
        if not kind and noun.mark in _ORDINALS:  # "the first player ... the second"
            kind = next((each.noun.kind for each in earlier if each.noun.mark in _ORDINALS), ())

        def fits(other: Noun, kind: tuple[str, ...]) -> bool:
            if not other.words and other.mark in ("else", *_ORDINALS):  # "one course builds on another"
                other = next((each.noun for each in unnamed if each.noun.words), other)
            kinds = (each.kind for each in other.each_kind())
            return any(words[-len(kind) :] == kind or words[: len(kind) + 1] == (*kind, "of") for words in kinds)

        fitting = [each for each in unnamed if kind and fits(each.noun, kind)]
        fitting = [each for each in fitting if each.noun.det or noun.det == "that" or each.role in ("subject", "kind")]
        if not fitting and kind[1:] and (entry(kind[0]).describes or kind[0].endswith("ing")):
            variables = (each.noun for each in unnamed if each.noun.at in self.variables)
            alike = [other for other in variables if kind[-1] == "one" or fits(other, kind[-1:])]
            if alike[1:]:  # "the earlier course", "the supplying depot"
                is_doer = kind[0] in ("newer", "later") or (kind[0].endswith("ing") and kind[0] != "receiving")
                alike = [other for other in (alike if is_doer else alike[::-1]) if other.at not in beside] or alike
                return alike[self._choose(noun.at, [0.0, COST.other_side][: len(alike)])]
        if is_vague and len(fitting) < (2 if noun.mark else 1):
            plain = (each for each in unnamed if each.role != "kind" and each.noun.owner is None)
            fitting = [each for each in plain if kind != ("person",) or _person(each.noun) > 0]
        if not (found := [each.beside[0] if each.role == "kind" and each.beside else each.noun for each in fitting]):
            return None
        if noun.mark in _ORDINALS:
            marked = [other for other in found if other.mark == noun.mark]
            marked += [other for other in found if other.mark == "else" and noun.mark == "second"]
            if noun.mark == "first" and found[0].mark in _ORDINALS[1:]:  # "someone ... a second person"
                marked += [each.noun for each in unnamed if each.role == "subject" and each.noun.at < found[0].at]
            return marked[0] if marked else found[min(_ORDINALS.index(noun.mark), len(found) - 1)]
        found = [other for other in found if self.origin(other).at not in beside] or found
        if noun.mark in ("other", "latter"):
            return next((other for other in found if other.mark == "else" and noun.mark == "other"), found[-1])
        found = found[::-1] if noun.det == "that" else found
        return found[self._choose(noun.at, [COST.next_definite * place for place in range(len(found))])]

    def _of_pronoun(self, mention: Mention) -> Noun | None:
        noun, word, candidates = mention.noun, mention.noun.words[0], self._earlier(mention.noun)
        if word.endswith(("self", "selves")):
            return mention.beside[0] if mention.beside else None
        if word in ("you", "we", "us"):
            return next((each.noun for each in candidates if each.noun.words == noun.words), None)
        beside = {self.origin(other).at for other in mention.beside}
        owners = beside - {mention.beside[0].at} if mention.role in ("own", "of kind") else set()
        barred = beside - owners
        if mention.in_condition and all(self.origin(each.noun).at in barred for each in candidates):
            later = (each for each in self.mentions if each.noun.at > noun.at and each.role == "subject")
            candidates = [each for each in later if not each.is_inner and not each.in_condition]
        near = [each for each in candidates if self._rule_of[each.noun.at] == self._rule_of[noun.at]]
        subjects = (each.noun for each in near if each.role == "subject")
        if word != "it" and any(other.det != "pronoun" and other.at not in barred for other in subjects):
            candidates = near
        costs: dict[int, tuple[float, Noun]] = {}
        for place, candidate in enumerate(candidates):
            other = self.origin(candidate.noun)
            is_unbound = other.det == "pronoun" and other.at not in self.variables
            is_itself = mention.role == "of kind" and other.at in owners and other.det == "name"
            if candidate.role == "kind" or other.at in barred or is_unbound or is_itself:
                continue
            cost = self._cost(mention, candidate, other.at in owners) + COST.next_noun * place
            follows_a_subject = any(each.role == "subject" for each in candidates[:place])
            cost += cost_if(later_subject=candidate.role == "subject" and follows_a_subject)
            if other.at not in costs or cost < costs[other.at][0]:
                costs[other.at] = cost, other
        ranked = sorted(costs.values(), key=itemgetter(0))
        if not ranked or (ranked[0][0] > COST.most_for_a_pronoun and not self._is_rule and not self.variables):
            return None
        _, found = ranked[self._choose(noun.at, [cost - ranked[0][0] for cost, _ in ranked])]
        self._last_object = (word, found.at) if mention.role == "object" else self._last_object
        self._called.setdefault(found.at, word)
        return found

    def _cost(self, pronoun: Mention, candidate: Mention, may_own: bool) -> float:
        word, other, role = pronoun.noun.words[0], self.origin(candidate.noun), candidate.role
        is_object, has_owner, called = pronoun.role == "object", other.owner is not None, self._called.get(other.at)
        is_parallel = is_object or (pronoun.role, word) == ("own", "it")
        owners = [self.origin(noun.owner).at for noun in pronoun.beside[:1] if isinstance(noun.owner, Noun)]
        return _unlikeness(word, other) + cost_if(
            object_for_object=role == "object" and is_parallel,
            an_object=role == "object" and not is_parallel,
            an_owner=role in ("owner", "own", "of kind"),
            a_possession=role == "had",
            in_inner_clause=candidate.is_inner,
            name_in_a_rule=self.variables and other.at not in self.variables and other.det not in INDEFINITE,
            bare_object=not other.det and role != "subject",
            the_same=other.det == "same",
            own_kind=may_own and pronoun.role == "of kind",
            its_own=may_own and pronoun.role == "own" and word == "it",
            their_own=may_own and pronoun.role == "own" and word != "it",
            it_for_role=has_owner and word == "it" and _person(other),  # "a mayor of a town"
            an_owned_thing=has_owner and word != "they",
            anything_owned=has_owner,
            implied_object=not word and role != "subject",
            a_given_thing=other.at in self._is_given and _person(other) < 0.7,
            the_owner=is_object and other.at in owners,
            plural_object=(word, role, other.number) == ("them", "object", PLURAL) and other.det in ("the", "every"),
            same_object=is_object and self._last_object == (word, other.at),
            same_pronoun=word and called and (called == "it") == (word == "it"),
            other_pronoun=word and called and (called == "it") != (word == "it"),
        )
