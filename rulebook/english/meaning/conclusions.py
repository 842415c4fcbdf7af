"""From a sentence's rules to implications: what each concludes, of what, and on which conditions."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from deduction.logic.formulas import EXCEPTION, MENTIONED, NAMED, Condition, claim, conjuncts, every, is_a, negation
from deduction.logic.quantities import exactly, within
from deduction.logical_form import Comparison, Implication, Literal, Quantity, Variable
from rulebook.english.grammar.chart import Unreadable
from rulebook.english.lexicon import COST, PLURAL, entry
from rulebook.english.meaning.conditions import Conditions, same_as_words, shared_part
from rulebook.english.meaning.phrases import Kind, Slot, Value, had, noun_text, shaped
from rulebook.english.syntax import (
    LIFTED,
    NEVER,
    Amount,
    Clause,
    Join,
    Not,
    Noun,
    Quality,
    Rule,
    Verb,
    det_of,
    is_people,
    leaves,
)

Outcomes = list[tuple[Condition, Condition]]  # each a condition, and what follows on it
Next = Callable[[Slot, bool], Outcomes]  # given a slot, and whether it is denied
ALWAYS = every()


def _given(condition: Condition, outcomes: Outcomes) -> Outcomes:
    return [(every(condition, own), conclusion) for own, conclusion in outcomes]


def _also(condition: Condition, outcomes: Outcomes) -> Outcomes:
    return [(every(own, condition), conclusion) for own, conclusion in outcomes]


def _is_one_case(clause: Clause) -> bool:
    """ "A ferry runs from Oban to Mull" and "A guest has reported Ann" are not about all."""
    noun, verb = clause
    if not isinstance(noun, Noun) or not isinstance(verb, Verb) or noun.det != "a" or noun.clauses or not noun.words:
        return False
    names = sum(isinstance(one, Join) + (det_of(one) == "name") for one in verb.parts)
    return noun.owner is None and not verb.modal and names + (verb.tense in ("past", "perfect")) > 1


def _is_one_thing(clause: Clause) -> bool:
    """ "Pine nuts are an ingredient of pesto" names them."""
    noun, verb = clause
    head = verb.parts[0] if isinstance(verb, Verb) and verb.lemma == "be" and verb.parts else None
    is_bare = isinstance(noun, Noun) and not (noun.det or noun.clauses or noun.others or noun.owner)
    return (
        is_bare
        and isinstance(head, Noun)
        and head.det == "a"
        and getattr(head.owner, "det", "a") in ("name", "", "the")
    )


def _is_favoured(noun: Noun, verb: Verb) -> bool:
    return noun.number == PLURAL and any(part in ("to", "for", "on", "by") for part in verb.parts)


class Conclusions(Conditions):
    is_rule = False  # whether what is being concluded has conditions
    is_universal = False  # whether "a book" is any book

    def implications(self, rule: Rule) -> Iterator[Implication]:
        condition = self.holds(Join("and", rule.conditions))
        required = self.holds(rule.required) if rule.required else None
        self.is_rule = bool(rule.conditions or required)
        outcomes = [] if required and not rule.conditions else _also(condition, self.concluded(rule.main, False))
        if rule.otherwise:
            outcomes += _given(negation(condition), self.concluded(rule.otherwise, False))
        grouped: dict[Condition, list[Condition]] = {}
        for own, conclusion in outcomes:
            grouped.setdefault(own, []).extend(conjuncts(conclusion))
        yield from (Implication(conjuncts(own), tuple(dict.fromkeys(all_))) for own, all_ in grouped.items() if all_)
        if required:
            self.is_universal = True
            for own, conclusion in self.concluded(rule.main, False):
                if not isinstance(conclusion, Literal) or not conclusion.positive:
                    if not rule.conditions:
                        raise Unreadable('it has "only" with a denial or a choice')
                    continue
                yield Implication((*conjuncts(own), conclusion), conjuncts(required), necessary=True)
            self.is_universal = False

    def concluded(self, tree: Any, denied: bool) -> Outcomes:
        if isinstance(tree, Join | Not):
            return self.each(tree, denied, self.concluded, self.holds)
        is_choice = isinstance(tree.subject, Join) and tree.subject.connective != "and"
        if is_choice and not any(map(self.is_variable, leaves(tree.subject))):
            return [(ALWAYS, self.holds(tree))]
        for noun in leaves(tree.subject):
            if noun.det == "some" or (noun.det == "a" and not (noun.words or noun.clauses or self.is_rule)):
                raise Unreadable('it speaks of "some", and a rule is about all')
        if not (self.is_rule or denied) and _is_one_case(tree) and not self.knows("kind", tree.subject.kind[-1]):
            one = Slot(self.belonging(f"{tree.subject.at}", tree.subject))
            self.imply(is_a(noun_text(tree.subject), one.term))
            return self.said(one, tree.predicate, False)
        if not self.is_rule and _is_one_thing(tree):
            self.references.variables.discard(tree.subject.at)
        predicate = tree.predicate
        if self._is_office(tree):
            self.references.variables.add(tree.subject.at)
        if det_of(tree.subject) == "no" and getattr(predicate, "modal", "") == "must":  # "No one must"
            predicate = predicate._replace(modal="can")
        return self.bound(tree.subject, denied, None, lambda slot, own: self.said(slot, predicate, own))

    def _is_office(self, clause: Clause) -> bool:
        """ "The treasurer may sign" is about whoever is said to be one."""
        noun = clause.subject
        is_role = isinstance(noun, Noun) and noun.det == "the" and noun.words and noun.owner is None and is_people(noun)
        has_modal = all(getattr(verb, "modal", "") for verb in leaves(clause.predicate))
        return bool(is_role and has_modal and not noun.clauses) and self.knows("stated", noun_text(noun))

    def each(
        self, tree: Any, denied: bool, one: Callable[[Any, bool], Outcomes], whole: Any, free: bool = False
    ) -> Outcomes:
        """With `free`, "or" grants each, as in "may swim or dive"."""
        if isinstance(tree, Not):
            return one(tree.part, not denied)
        if tree.connective == ("or" if denied else "and") or len(tree.parts) < 2 or (free and not denied):
            return [outcome for part in tree.parts for outcome in one(part, denied)]
        return [(ALWAYS, negation(whole(tree)) if denied else whole(tree))]

    def bound(self, noun: Any, denied: bool, verb: Verb | None, then: Next) -> Outcomes:
        """Binds a subject, or a part of `verb`."""
        if isinstance(noun, Not):
            return self.bound(noun.part, not denied, verb, then)
        if isinstance(noun, Join):
            return [outcome for part in noun.parts for outcome in self.bound(part, denied, verb, then)]
        if noun.det == "gap":
            return then(self.gaps[-1], denied)
        if noun.at in self.references.antecedents:
            origin = self.references.origin(noun)
            is_bound = self.is_variable(origin) and origin.at not in self.owned
            self.is_rule = self.is_rule or is_bound
            return _given(self.restrictions(origin) if is_bound else ALWAYS, then(Slot(self.term(noun)), denied))
        if self.is_flat(noun):
            return self.bound(noun.owner, denied, verb, lambda by, own: then(Slot(by.term, (*by.chain, noun)), own))
        is_open = noun.det in ("a", "", "some")
        if is_open and (denied or self.is_universal):
            self.references.variables.add(noun.at)
        if self.is_variable(noun):
            self.is_rule = self.is_rule or verb is None
            own = self.restrictions(noun)
            self._inside.append(noun.at)
            outcomes = _given(own, then(Slot(self.term(noun)), denied != (noun.det == "no")))
            self._inside.pop()
            is_given = noun.det == "a" and not (denied or self.is_universal) and verb and verb.lemma in ("get", "need")
            if (
                noun.words
                and not (noun.clauses or noun.owner or noun.others)
                and (is_given or noun.det in ("every", "any"))
            ):
                if verb is not None:
                    self.imply(is_a(noun_text(noun), noun_text(noun)))
                if noun.det == "every" and (verb is not None or "the" in noun.text.split()):
                    outcomes += then(Slot(self.every(noun)), denied)
            return outcomes
        if noun.others:
            kinds = (noun._replace(words=words, others=()) for words in (noun.words, *noun.others))
            return [outcome for one in kinds for outcome in self.bound(one, denied, verb, then)]
        slot = Slot(self.constant(noun))
        if verb is None:
            self.imply(claim(NAMED, slot.term))
            self.notes.individuals.update([f"subject {slot.term}"] * (not self.is_rule))
        outcomes = then(slot, denied) + self.described(slot, noun)
        self.notes.cost += COST.clause_on_concluded * (bool(noun.clauses) and verb is not None and noun.det != "name")
        if (
            verb is None
            and not noun.mark
            and ((not noun.det and not noun.clauses) or (noun.det == "name" and self.knows("kind", slot.term)))
        ):
            anything = Variable(f"?{noun.at}")  # "Waste is sealed" is about all waste too
            outcomes += _given(
                every(is_a(slot.term, anything), claim(MENTIONED, anything)), then(Slot(anything), denied)
            )
            self.imply(is_a(slot.term, slot.term))
        # Who may borrow books may borrow this one, and what is free for members is free for Ann.
        is_any = verb is not None and (verb.modal == "can" or (_is_favoured(noun, verb) and not self.is_rule))
        if is_open and is_any and noun.words:
            anything = Variable(f"?{noun.at}")
            own = every(is_a(noun_text(noun), anything), claim(NAMED, anything))
            outcomes += _given(own, then(Slot(anything), denied))
        return outcomes

    def described(self, slot: Slot, noun: Noun) -> Outcomes:
        """What a phrase says in passing: "Ann, who is a nurse", "a voucher of $5"."""
        outcomes = self.said(slot, Verb("be", (noun.amount,)), False) if noun.amount else []
        return outcomes + [outcome for clause in noun.clauses for outcome in self.said(slot, clause, False)]

    def said(self, subject: Slot, tree: Any, denied: bool) -> Outcomes:
        if isinstance(tree, Verb):
            tree = shaped(tree)
        if isinstance(tree, Join) and tree.connective == LIFTED:  # an exception to an exception
            denials = self.said(subject, tree.parts[0], denied)
            return [
                (own, Literal(one.atom._replace(verb=EXCEPTION + one.atom.verb), False))
                for own, one in denials
                if isinstance(one, Literal)
            ]
        if isinstance(tree, Join | Not):
            free = all(isinstance(verb, Verb) and verb.modal == "can" for verb in leaves(tree))
            return self.each(
                tree,
                denied,
                lambda part, own: self.said(subject, part, own),
                lambda whole: self.predicate(subject, whole),
                free,
            )
        if isinstance(tree, Clause):
            self.gaps.append(subject)
            outcomes = self.concluded(tree, denied)
            self.gaps.pop()
            return outcomes
        outcomes = self.filled(subject, tree, same_as_words(tree.parts), (), denied)
        if (
            (same := shared_part(tree)) is not None and not denied and tree.lemma != "have"
        ):  # "sees the same clients as Ann"
            noun, other = tree.parts[same], tree.parts[same + 2]
            self.references.variables.add(noun.at)
            each = tree._replace(parts=(*tree.parts[:same], noun._replace(det="any")))
            phrases = dict(self.notes.phrases)  # the added rule has no words of its own
            outcomes += _given(self.holds(Clause(other, each)), self.said(subject, each, False))
            self.notes.phrases = phrases
        if tree.modal == NEVER and not denied:
            outcomes += self.said(subject, tree._replace(modal="can"), True)
        return outcomes

    def filled(self, subject: Slot, verb: Verb, rest: Sequence[Any], done: tuple[Any, ...], denied: bool) -> Outcomes:
        if not rest:
            return self.stated(verb, (subject, *done), denied)
        part, *later = rest
        if isinstance(part, Join | Not):
            return self.each(
                part,
                denied,
                lambda one, own: self.filled(subject, verb, (one, *later), done, own),
                lambda whole: self.fill(subject, verb, (whole, *later), done),
                verb.modal in ("can", NEVER),
            )
        if self.is_had(verb, rest, done):
            return self.having(subject, verb, had(part)._replace(owner=None), denied != (part.det == "no"))
        if isinstance(part, Noun):
            return self.bound(
                part, denied, verb, lambda slot, own: self.filled(subject, verb, later, (*done, slot), own)
            )
        if not isinstance(part, Amount):
            return self.filled(subject, verb, later, (*done, part), denied)
        if denied or self.is_universal or (verb.modal and part.tests[0][0] != "="):
            value = self.fresh()
            return _given(
                self.tests(value, part), self.filled(subject, verb, later, (*done, Value(value, part)), denied)
            )
        if part.either or not all(isinstance(bound, Quantity) and order != "!=" for order, bound in part.tests):
            raise Unreadable("it concludes how two values compare")
        return self.filled(subject, verb, later, (*done, Value(within(part.tests), part)), denied)

    def having(self, subject: Slot, verb: Verb, noun: Noun, denied: bool) -> Outcomes:
        if noun.amount:
            return self.filled(subject, verb, (noun.amount._replace(noun=noun_text(noun), measure=""),), (), denied)
        outcomes: Outcomes = []
        self.notes.uncounted.update([noun_text(noun)] * (not noun.det))
        for words in (noun.words, *noun.others):
            own = noun._replace(words=words, others=())
            if denied or self.is_universal:
                self.references.variables.add(noun.at)
                slot = Slot(self.term(noun))
                condition = self.about(slot, Join("and", noun.clauses))
            else:
                slot, condition = Slot(self.belonging(subject.term, own)), ALWAYS
                outcomes += self.described(slot, own)
                if noun.mark == "one" and not isinstance(subject.term, Variable):
                    self.imply(self.atom(verb, (subject, Value(exactly(Decimal(1)), Amount((), noun_text(own))))))
            outcomes += _given(
                condition, self.stated(verb._replace(lemma="be"), (slot, Kind(own.kind), "of", subject), denied)
            )
            if denied and not noun.clauses and not isinstance(subject.term, Variable):  # "has no points": it has 0
                zero = Value(exactly(Decimal(0)), Amount((), noun_text(own)))
                if not self.is_rule:
                    self.imply(self.atom(verb, (subject, zero)))
        return outcomes

    def belonging(self, owner: Any, noun: Noun) -> str:
        """A name for what someone has. Those that a rule gives to all share one."""
        key = f"{'' if isinstance(owner, Variable) else owner}'s {noun_text(noun)}"
        key += f" {noun.text.lower()}" * bool(noun.clauses)
        self.notes.spellings.setdefault(key, noun.text if noun.owner is None else f"a {noun_text(noun)}")
        return key

    def stated(self, verb: Verb, slots: tuple[Any, ...], denied: bool, start: int = 0) -> Outcomes:
        """What is said of "its owner" is kept in those words, and holds of whatever is its owner."""
        at = next((at for at in range(start, len(slots)) if isinstance(slots[at], Slot) and slots[at].chain), None)
        if at is None:
            found = self.atom(verb, slots)
            if found == ALWAYS and not denied and not isinstance(slots[0].term, Variable):  # "Ann is a person"
                found = claim(NAMED, slots[0].term)
            if isinstance(found, Comparison):
                raise Unreadable("it says that two things are the same")
            if (
                verb.lemma == "be"
                and isinstance(slots[1], Kind | Quality)
                and not denied
                and not slots[2:]
                and entry(slots[1].words[-1]).noun < 0.4
            ):
                self.notes.kinds.add(" ".join(slots[1].words))
            return [(ALWAYS, negation(found) if denied else found)]
        outcomes = self.stated(verb, slots, denied, at + 1)
        slot = slots[at]
        if len(slot.chain) > self.stays_flat(verb, slots, at):
            noun, *outer = slot.chain

            def of(term: Any) -> Outcomes:
                return self.stated(verb, (*slots[:at], Slot(term, tuple(outer)), *slots[at + 1 :]), denied, at)

            term = Variable(f"?{noun.at}")
            outcomes += _given(every(self.role(term, noun.kind, Slot(slot.term)), claim(NAMED, term)), of(term))
            if not isinstance(slot.term, Variable) and not self.is_rule and at == 0:
                thing = self.belonging(slot.term, noun)
                self.imply(self.role(thing, noun.kind, Slot(slot.term)))
                self.notes.implied += [Implication(conjuncts(own), conjuncts(one)) for own, one in of(thing)]
        return outcomes
