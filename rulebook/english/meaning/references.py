"""What each noun phrase of a sentence stands for: a name, a variable, or what an earlier phrase stands for."""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any, NamedTuple

from rulebook.english.grammar.chart import Unreadable
from rulebook.english.grammar.predicates import NEVER
from rulebook.english.lexicon import (
    COST,
    DOER,
    EMPTY_NOUNS,
    LISTS,
    PLURAL,
    PREPOSITIONS,
    SINGULAR,
    entry,
    personhood,
    stem,
)
from rulebook.english.syntax import Amount, Clause, Join, Not, Noun, Quality, Rule, Verb, head_of, leaves, nodes

Choose = Callable[[Any, Sequence[float]], int]  # a key and the cost of each option -> the option to take
_INDEFINITE = ("a", "", "some", "same")
_UNIVERSAL = ("any", "every", "no", "wh")
_ORDINALS = LISTS["ordinals"]


class Mention(NamedTuple):
    noun: Noun
    role: str  # "subject", "object", "owner", "had" (the object of "have") or "kind" (after "is")
    in_condition: bool
    beside: tuple[Noun, ...]  # the verb's other terms, which a pronoun is not
    is_inner: bool  # within a relative clause


def is_place(clause: Any) -> bool:
    """Whether it only says where: "the printer in room 4" is a name."""
    verb = clause.predicate if isinstance(clause, Clause) else None
    if not isinstance(verb, Verb) or verb.lemma != "be" or not isinstance(verb.parts[0], str):
        return False
    inner = [node for node in nodes(verb) if isinstance(node, Noun)]
    return verb.parts[0] in PREPOSITIONS and all(noun.det in ("name", "the", "") for noun in inner)


def is_kind(verb: Verb) -> bool:
    """Whether "is" is followed by a noun that describes the subject."""
    head = verb.parts[0] if verb.lemma == "be" and verb.parts else None
    return isinstance(head, Noun) and head.det not in ("name", "pronoun", "gap", "wh", "that")


def _person(noun: Noun) -> float:
    if noun.person is not None:
        return noun.person
    if noun.det in ("name", "pronoun"):
        return 1.0 if noun.words[0] in ("you", "he", "she") else personhood(noun.mark) if noun.mark else 0.6
    return personhood(noun.kind[head_of(noun.words)]) if noun.words else 0.5


class References:
    def __init__(self, tree: Any, choose: Choose, generic: Container[str], is_question: bool = False) -> None:
        """`generic` has the kinds for which "the applicant" means any applicant."""
        self.antecedents: dict[int, Noun] = {}
        self.variables: set[int] = set()
        self.unresolved: list[Noun] = []
        self.definite: set[str] = set()  # the kinds that `generic` was asked about
        self._choose, self._generic = choose, generic
        self._mentions: dict[int, Mention] = {}
        self._is_rule = False
        self._is_given: set[int] = set()  # "an audit", in "needs an audit"
        self._called: dict[int, str] = {}  # the pronoun that each was referred to by
        self._rule_of: dict[int, int] = {}  # for a sentence of several rules
        self._rules = 0
        self._last_object = "", 0
        self._impersonal: set[int] = set()
        self._conditions: list[tuple[Noun, Verb]] = []
        self._walk(tree, is_question, None, False)
        self.mentions = sorted(self._mentions.values(), key=lambda mention: mention.noun.at)
        for mention in self.mentions:
            self._resolve(mention)
        self.mention_at = self._mentions
        self.referenced = {noun.at for noun in self.antecedents.values()}

    def lacking_owner(self, known: Container[Any]) -> Noun | None:
        """The "owner" of "If a car is untaxed, the owner is fined", where the text speaks of the owners of things."""
        first = min(self.variables, default=0)
        for noun, role, in_condition, *_ in self.mentions if self.variables else ():
            is_bare = noun.det == "the" and noun.owner is None and not (noun.clauses or noun.mark) and role != "kind"
            if (
                is_bare
                and (noun.at > first or (in_condition and noun.at < first))
                and noun.at not in self.antecedents
                and noun.at not in self.referenced
            ):
                kind = " ".join(noun.kind)
                if ("owned", kind) in known and ("subject", kind) not in known:
                    return noun
        return None

    def ownerless(self, known: Container[Any]) -> tuple[Noun, str] | None:
        """The "parent" of "A pupil may go if a parent agrees", where the text has only parents of someone.

        With it comes the pronoun for its owner.
        """
        first = min(self.variables, default=0)
        for noun, role, in_condition, *_ in self.mentions if self.variables else ():
            is_bare = noun.det in ("a", "any", "every") and noun.words and noun.owner is None and not noun.clauses
            if is_bare and noun.at > first and noun.at not in self.referenced and role in ("subject", "object", "kind"):
                self.definite.add(kind := " ".join(noun.kind))
                if ("owned", kind) in known and ("stated", kind) not in known and (in_condition or role == "object"):
                    return noun, "it" if role == "kind" else ""
        return None

    def origin(self, noun: Noun) -> Noun:
        while noun.at in self.antecedents:
            noun = self.antecedents[noun.at]
        return noun

    def _walk(self, tree: Any, in_condition: bool, gap: Noun | None, is_inner: bool) -> None:
        if isinstance(tree, Rule):
            self._is_rule = self._is_rule or bool(tree.conditions or tree.required)
            self._rules += 1
            for part, own in (
                (tree.conditions, True),
                (tree.required, True),
                (tree.main, False),
                (tree.otherwise, False),
            ):
                self._walk(part, own, gap, is_inner)
        elif isinstance(tree, Join | Not):
            self._walk(tree.parts if isinstance(tree, Join) else tree.part, in_condition, gap, is_inner)
        elif isinstance(tree, Clause):
            subjects = tuple(gap if noun.det == "gap" and gap else noun for noun in leaves(tree.subject))
            for noun in leaves(tree.subject):
                self._noun(Mention(noun, "subject", in_condition, (), is_inner), gap)
            for verb in leaves(tree.predicate):
                self._verb(verb, subjects, in_condition, gap, is_inner)
        elif tree:
            for part in tree:
                self._walk(part, in_condition, gap, is_inner)

    def _verb(self, verb: Verb, subjects: tuple[Noun, ...], in_condition: bool, gap: Noun | None, inner: bool) -> None:
        self._conditions += [(subjects[0], verb)] * in_condition
        head = verb.parts[0] if verb.parts else None
        said = head.words[-1:] if isinstance(head, Quality | Noun) and verb.lemma == "be" else (verb.lemma,)
        if said and said[0] in LISTS["weather"]:
            self._impersonal.update(noun.at for noun in subjects if noun.words == ("it",))
        objects: list[Noun] = []
        for place, part in enumerate(verb.parts):
            if isinstance(part, Amount):
                nouns, role = [value for _, value in part.tests if isinstance(value, Noun)], "object"
            else:
                nouns = list(leaves(part)) if isinstance(part, Noun | Join | Not) else []
                role = "object" if place else "kind" if is_kind(verb) else "had" if verb.lemma == "have" else "object"
            for noun in nouns:
                if noun.det == "gap" and gap:  # "any service it depends on": "it" is not that service
                    for subject in (one for one in subjects if one.at in self._mentions):
                        self._mentions[subject.at] = self._mentions[subject.at]._replace(beside=(gap,))
                self._noun(
                    Mention(noun, role, in_condition, (*subjects, *objects), inner), gap, verb.modal in ("can", NEVER)
                )
                if (
                    inner
                    and gap
                    and getattr(self._mentions.get(gap.at), "role", "") == "object"
                    and verb.lemma == "be"
                    and isinstance(head, str)
                    and getattr(noun.owner, "mark", "") == "owner"
                ):
                    own = self._mentions[noun.owner.at]  # "any patient in their care" is not in its own
                    self._mentions[noun.owner.at] = own._replace(role="of kind")
                self._is_given.update([noun.at] * (not in_condition and verb.modal != "can"))
            objects += [noun for noun in nouns if noun.det != "gap"]

    def _noun(self, mention: Mention, gap: Noun | None, is_permitted: bool = False, is_sort: bool = False) -> None:
        """With `is_sort`, it is the "doctor" of "needs a doctor's note"."""
        noun, role, in_condition, beside, is_inner = mention
        if noun.det == "gap":
            return
        self._mentions.setdefault(noun.at, mention)
        self._rule_of.setdefault(noun.at, self._rules)
        refers_out = any(isinstance(one, Noun) and one.det in ("pronoun", "that") for one in nodes(noun.clauses))
        is_variable = noun.det in _UNIVERSAL
        if role == "kind":
            is_variable = False
        elif noun.det in _INDEFINITE:
            is_described = (
                bool(noun.clauses or noun.amount) and role != "had" and (is_permitted or noun.number == PLURAL)
            )
            is_named = all(
                is_place(one) and any(getattr(n, "det", "") == "name" for n in nodes(one)) for one in noun.clauses
            )
            is_mass = not noun.det and noun.number == SINGULAR and is_named
            is_general = role == "owner" and not is_mass and not is_sort
            is_variable = in_condition or role == "subject" or is_general or is_described
            is_variable = is_variable or (noun.mark == "else" and self._is_rule and role == "object")
            if (
                is_mass
                and role == "subject"
                and not noun.others
                and not (in_condition and (noun.words[1:] or noun.clauses))
            ):
                is_variable = False  # "iron", "green tea"
            is_variable = is_variable or (refers_out and role != "had" and is_permitted)
        elif noun.det in ("the", "that") and (noun.clauses or noun.amount):
            is_variable = noun.owner is not None or bool(noun.amount) or not all(map(is_place, noun.clauses))
        if is_variable:
            self.variables.add(noun.at)
        for owner in leaves(noun.owner) if noun.owner is not None else ():
            own = "object" if role == "kind" else "owner"
            is_reflexive = owner.mark == "owner" or role != "kind"
            mentioned = Mention(owner, own, in_condition or is_variable, () if is_reflexive else beside, is_inner)
            is_sort = role in ("object", "had") and not is_permitted and owner.at < noun.at and not owner.clauses
            self._noun(mentioned, gap, is_sort=is_sort)
            if owner.det == "pronoun" and owner.mark != "owner":  # "any replica of it"
                self._mentions[owner.at] = self._mentions[owner.at]._replace(beside=(noun, *beside))
            elif owner.det == "pronoun" and role != "subject":
                own = "of kind" if role == "kind" else "own"  # in "is their heir", they are someone else
                self._mentions[owner.at] = self._mentions[owner.at]._replace(role=own, beside=(noun, *beside))
        about = beside[0] if role == "kind" and beside else noun
        self._walk(noun.clauses, in_condition or is_variable, about, True)

    def _resolve(self, mention: Mention) -> None:
        noun, found = mention.noun, None
        if noun.det in ("two", "each other", "group"):
            raise Unreadable("it speaks of two things at once; name a first and a second")
        if noun.det == "pronoun":
            found = None if noun.at in self._impersonal else self._of_pronoun(mention)
            if found is None and noun.words[0] in ("you", "we"):
                self.variables.add(noun.at)
            elif found is None and noun.at not in self._impersonal:
                self.unresolved.append(noun)
        elif noun.det == "the" and noun.clauses and noun.owner is None:
            found = self._of_restated(noun)
        elif noun.det in ("the", "that") and mention.role != "kind" and noun.owner is None and not noun.clauses:
            self.definite.update(noun.kind[-1:])
            if (found := self._of_definite(mention)) is None and noun.det == "that":
                self.unresolved.append(noun)
            elif (
                found is None
                and self.variables
                and noun.words[1:]
                and noun.kind[-1] in self._generic
                and "past" in entry(noun.words[0]).verbs
                and mention.in_condition
            ):
                self.unresolved.append(noun._replace(det="that"))  # "the sampled track"
            elif found is None and (self._is_rule or self.variables) and mention.role in ("subject", "owner"):
                self.definite.add(kind := " ".join(noun.kind))
                if kind in self._generic or kind == "person":
                    self.variables.add(noun.at)
        if found is not None and found.det != "gap" and (found := self.origin(found)).at != noun.at:
            self.antecedents[noun.at] = found
            self.variables.discard(noun.at)
            is_open = found.det in _INDEFINITE or found.owner is not None
            if is_open and (mention.in_condition or mention.is_inner or found.owner is not None):
                self.variables.add(found.at)

    def _earlier(self, noun: Noun) -> Iterator[Mention]:
        inside = {one.at for one in nodes(noun) if isinstance(one, Noun)}
        return (one for one in self.mentions if one.noun.at < noun.at and one.noun.at not in inside)

    def _sides(self, noun: Noun, lemma: str) -> tuple[Noun, Noun] | None:
        """The subject and the object of an earlier condition with this verb, if they may be of the noun's kind."""
        for subject, verb in self._conditions:
            other = next((one for one in verb.parts if isinstance(one, Noun)), None)
            is_alike = noun.kind[-1:] in (("one",), subject.kind[-1:]) and other is not None and other.at < noun.at
            if (
                other
                and other.det != "gap"
                and verb.lemma == lemma
                and is_alike
                and other.kind[-1:] in ((), subject.kind[-1:])
            ):
                return subject, other
        return None

    def _of_restated(self, noun: Noun) -> Noun | None:
        """ "The song that samples it", after "one song samples another"."""
        clause = noun.clauses[0]
        if noun.clauses[1:] or not isinstance(clause, Clause) or not isinstance(verb := clause.predicate, Verb):
            return None
        inner = [one for one in nodes(clause) if isinstance(one, Noun) and one.det != "gap"]
        if any(one.det != "pronoun" for one in inner):
            return None
        head = verb.parts[0] if verb.lemma == "be" else None
        done = entry(head.words[-1]).verbs.get("past") if isinstance(head, Quality) else None
        sides = self._sides(noun, done[1] if done else verb.lemma)
        return sides and sides[bool(done) or clause.subject.det != "gap"]

    def _of_definite(self, mention: Mention) -> Noun | None:
        noun, kind = mention.noun, mention.noun.kind
        for side, form in enumerate(("ing", "past")):  # "the calling service", "the sampled song"
            if kind[1:] and form in (verbs := entry(kind[0]).verbs) and (sides := self._sides(noun, verbs[form][1])):
                return sides[side]
        for subject, verb in self._conditions if len(kind) == 1 and DOER.search(kind[0]) else ():
            if stem(verb.lemma) == stem(kind[0]) and subject.at < noun.at and subject.at in self.variables:
                return subject  # "the owner", after "someone owns"
        is_vague = not kind or (len(kind) == 1 and kind[0] in EMPTY_NOUNS)
        open_ = [
            one
            for one in self._earlier(noun)
            if one.noun.at in self.variables or one.noun.det in _INDEFINITE or one.noun.owner is not None
            if one.noun.det != "pronoun"
        ]

        if not kind and noun.mark in _ORDINALS:  # "the first player ... the second"
            kind = next((one.noun.kind for one in self._earlier(noun) if one.noun.mark in _ORDINALS), ())

        def fits(other: Noun, kind: tuple[str, ...] = kind) -> bool:
            if not other.words and other.mark in ("else", *_ORDINALS):  # "one course builds on another"
                other = next((one.noun for one in open_ if one.noun.words), other)
            kinds = [other.kind, *(other._replace(words=words).kind for words in other.others)]
            return any(own[-len(kind) :] == kind or own[: len(kind) + 1] == (*kind, "of") for own in kinds)

        fitting = [
            one
            for one in open_
            if kind and fits(one.noun) and (one.noun.det or noun.det == "that" or one.role in ("subject", "kind"))
        ]
        if (
            not fitting
            and kind[1:]
            and (self._is_rule or self.variables)
            and (entry(kind[0]).describes or kind[0].endswith("ing"))
        ):
            alike = [one.noun for one in open_ if kind[-1] == "one" or fits(one.noun, kind[-1:])]
            alike = [one for one in alike if one.at in self.variables]
            if alike[1:]:  # "the earlier course", "the supplying depot"
                taken = {self.origin(one).at for one in mention.beside}
                is_doer = kind[0] in ("newer", "later") or (kind[0].endswith("ing") and kind[0] != "receiving")
                alike = [one for one in (alike if is_doer else alike[::-1]) if one.at not in taken] or alike
                return alike[self._choose(noun.at, [0.0, COST.other_side][: len(alike)])]
        if is_vague and (len(fitting) < 2 if noun.mark else not fitting):
            fitting = [
                one
                for one in open_
                if one.role != "kind" and one.noun.owner is None and (kind != ("person",) or _person(one.noun) > 0)
            ]
        found = [one.beside[0] if one.role == "kind" and one.beside else one.noun for one in fitting]
        if not found:
            return None
        if noun.mark in _ORDINALS:
            marked = [one for one in found if one.mark == noun.mark]
            marked += [one for one in found if one.mark == "else" and noun.mark == "second"]
            if noun.mark == "first" and found[0].mark in _ORDINALS[1:]:  # "someone ... a second person"
                marked += [one.noun for one in open_ if one.role == "subject" and one.noun.at < found[0].at]
            return marked[0] if marked else found[min(_ORDINALS.index(noun.mark), len(found) - 1)]
        if noun.mark in ("other", "latter"):
            return found[-1]
        beside = {self.origin(one).at for one in mention.beside}
        found = [one for one in found if self.origin(one).at not in beside] or found
        found = found[::-1] if noun.det == "that" else found
        return found[self._choose(noun.at, [COST.next_definite * place for place in range(len(found))])]

    def _of_pronoun(self, mention: Mention) -> Noun | None:
        noun, word = mention.noun, mention.noun.words[0]
        if word.endswith(("self", "selves")):
            return mention.beside[0] if mention.beside else None
        if word in ("you", "we", "us"):
            return next((one.noun for one in self._earlier(noun) if one.noun.words == noun.words), None)
        beside = {self.origin(one).at for one in mention.beside}
        own = beside - {mention.beside[0].at} if mention.role in ("own", "of kind") else set()
        later = (one for one in self.mentions if one.noun.at > noun.at and one.role == "subject" and not one.is_inner)
        candidates = list(self._earlier(noun))
        if mention.in_condition and all(self.origin(one.noun).at in beside - own for one in candidates):
            candidates = [one for one in later if not one.in_condition]
        near = [one for one in candidates if self._rule_of[one.noun.at] == self._rule_of[noun.at]]
        if any(one.role == "subject" and one.noun.det != "pronoun" and one.noun.at not in beside - own for one in near):
            candidates = near if word != "it" else candidates
        role = "object" if mention.role == "object" else "subject"
        owners = {self.origin(one.owner).at for one in mention.beside[:1] if isinstance(one.owner, Noun)}
        costs: dict[int, tuple[float, Noun]] = {}
        for place, one in enumerate(candidates):
            other = self.origin(one.noun)
            if (
                one.role == "kind"
                or other.at in beside - own
                or (other.det == "pronoun" and other.at not in self.variables)
                or (mention.role == "of kind" and other.at in own and other.det == "name")
            ):
                continue
            cost = self._unlikeness(word, other) + COST.next_noun * place
            cost += {
                "subject": 0.0,
                "object": COST.object_for_object
                if mention.role == "object" or (mention.role, word) == ("own", "it")
                else COST.an_object,
                "owner": COST.an_owner,
                "own": COST.an_owner,
                "of kind": COST.an_owner,
                "had": COST.a_possession,
            }[one.role] + COST.in_inner_clause * one.is_inner
            cost += COST.later_subject * (
                one.role == "subject" and any(earlier.role == "subject" for earlier in candidates[:place])
            )
            cost += COST.name_in_a_rule * (
                other.at not in self.variables and other.det not in _INDEFINITE and bool(self.variables)
            )
            cost += COST.bare_object * (not other.det and one.role != "subject") + COST.the_same * (other.det == "same")
            cost += (other.at in own) * (
                COST.own_kind if mention.role == "of kind" else COST.its_own if word == "it" else COST.their_own
            )
            cost += COST.it_for_role * (
                word == "it" and other.owner is not None and _person(other) > 0
            )  # "a mayor of a town"
            cost += COST.an_owned_thing * (other.owner is not None) * (word != "they") + COST.anything_owned * (
                other.owner is not None
            )
            cost += COST.implied_object * (not word and one.role != "subject") + COST.a_given_thing * (
                other.at in self._is_given and _person(other) < 0.7
            )
            cost += COST.the_owner * (role == "object" and other.at in owners)
            cost += COST.plural_object * (
                word == "them" and one.role == "object" and other.number == PLURAL and other.det in ("the", "every")
            )
            cost += COST.same_object * (role == "object" and self._last_object == (word, other.at))
            if word and (called := self._called.get(other.at)):
                cost += COST.same_pronoun if (called == "it") == (word == "it") else COST.other_pronoun
            if other.at not in costs or cost < costs[other.at][0]:
                costs[other.at] = cost, other
        ranked = sorted(costs.values(), key=lambda pair: pair[0])
        if not ranked or (ranked[0][0] > 4.5 and not self._is_rule and not self.variables):
            return None
        found = ranked[self._choose(noun.at, [cost - ranked[0][0] for cost, _ in ranked])][1]
        self._last_object = (word, found.at) if role == "object" else self._last_object
        self._called.setdefault(found.at, word)
        return found

    @staticmethod
    def _unlikeness(word: str, other: Noun) -> float:
        person, is_plural = _person(other), other.number == PLURAL
        if other.det == "pronoun" and word:
            return COST.they_for_you  # "you" is never "they"
        if word == "it":
            return COST.singular_for_plural * is_plural + (
                COST.it_for_person
                if person == 1
                else COST.it_for_likely_person
                if person > 0.7
                else COST.it_for_firm
                if person
                else 0.0
            )
        if word in ("he", "she", "him", "her"):
            return COST.singular_for_plural * is_plural + COST.he_for_thing * (not person)
        if word in ("they", "them") and not is_plural:
            return (
                COST.they_for_name
                if other.det == "name"
                else 0.0
                if person
                else COST.they_for_thing
                if other.words
                else COST.they_for_something
            )
        return 0.0
