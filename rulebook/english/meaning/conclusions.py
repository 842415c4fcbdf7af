"""From a sentence's rules to implications: what each concludes, of what, and on which conditions."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

from deduction.logic.formulas import EXCEPTION, MENTIONED, NAMED, Condition, claim, conjuncts, every, is_a, negation
from deduction.logic.quantities import exactly, within
from deduction.logical_form import Comparison, Implication, Literal, Quantity, Variable
from rulebook.english import syntax
from rulebook.english.grammar.chart import Unreadable
from rulebook.english.lexicon import COST, PLURAL, entry
from rulebook.english.meaning.conditions import ALWAYS, Conditions, same_as_words, shared_part
from rulebook.english.meaning.phrases import Kind, Slot, Value, had, next_chain, noun_text, shaped, variable_for
from rulebook.english.syntax import NEVER, Amount, Clause, Join, Not, Noun, Quality, Rule, Verb, det_of, leaves

Outcomes = list[tuple[Condition, Condition]]  # each a condition, and what follows on it
Next = Callable[[Any, bool], Outcomes]  # given a slot or a tree, and whether it is denied


def _given(condition: Condition, outcomes: Outcomes) -> Outcomes:
    return [(every(condition, inner), conclusion) for inner, conclusion in outcomes]


def _is_one_case(clause: Clause) -> bool:
    """ "A ferry runs from Oban to Mull" and "A guest has reported Ann" are not about all."""
    match clause:
        case Clause(Noun(det="a", owner=None, clauses=()) as noun, Verb(_, parts, "", tense)) if noun.words:
            names = sum(isinstance(part, Join) or det_of(part) == "name" for part in parts)
            return names + (tense in ("past", "perfect")) > 1
    return False


def _is_one_thing(clause: Clause) -> bool:
    """ "Pine nuts are an ingredient of pesto" names them."""
    match clause:
        case Clause(Noun(det="", owner=None, clauses=(), others=()), Verb(head=Noun(det="a", owner=owner))):
            return det_of(owner) in ("name", "", "the")
    return False


class Conclusions(Conditions):
    is_rule = False  # whether what is being concluded has conditions
    is_universal = False  # whether "a book" is any book

    def implications(self, rule: Rule) -> Iterator[Implication]:
        condition = self.holds(Join("and", rule.conditions))
        required = self.holds(rule.required) if rule.required else None
        self.is_rule = bool(rule.conditions or required)
        outcomes = [] if required and not rule.conditions else self.concluded(rule.main, False)
        outcomes = [(every(given, condition), conclusion) for given, conclusion in outcomes]
        if rule.otherwise:
            outcomes += _given(negation(condition), self.concluded(rule.otherwise, False))
        grouped: dict[Condition, list[Condition]] = {}
        for given, conclusion in outcomes:
            grouped.setdefault(given, []).extend(conjuncts(conclusion))
        yield from (
            Implication(conjuncts(given), tuple(dict.fromkeys(said))) for given, said in grouped.items() if said
        )
        if required:
            self.is_universal = True
            for given, conclusion in self.concluded(rule.main, False):
                if not isinstance(conclusion, Literal) or not conclusion.positive:
                    if not rule.conditions:
                        raise Unreadable('it has "only" with a denial or a choice')
                    continue
                yield Implication((*conjuncts(given), conclusion), conjuncts(required), necessary=True)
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
            case = Slot(self.belonging(f"{tree.subject.at}", tree.subject))
            self.imply(is_a(noun_text(tree.subject), case.term))
            return self.said(case, tree.predicate, False)
        if not self.is_rule and _is_one_thing(tree):
            self.variables.discard(tree.subject.at)
        predicate = tree.predicate
        if self._is_office(tree):
            self.variables.add(tree.subject.at)
        if det_of(tree.subject) == "no" and syntax.modal_of(predicate) == "must":  # "No one must"
            predicate = predicate._replace(modal="can")
        return self.bound(tree.subject, denied, None, lambda slot, denies: self.said(slot, predicate, denies))

    def _is_office(self, clause: Clause) -> bool:
        """ "The treasurer may sign" is about whoever is said to be one."""
        match clause:
            case Clause(Noun(det="the", owner=None, clauses=()) as noun, said) if noun.words and syntax.is_people(noun):
                return all(map(syntax.modal_of, leaves(said))) and self.knows("stated", noun_text(noun))
        return False

    def each(self, tree: Any, denied: bool, single: Next, whole: Any, free: bool = False) -> Outcomes:
        """With `free`, "or" grants each, as in "may swim or dive"."""
        if isinstance(tree, Not):
            return single(tree.part, not denied)
        if tree.connective == ("or" if denied else "and") or len(tree.parts) < 2 or (free and not denied):
            return [outcome for part in tree.parts for outcome in single(part, denied)]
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
            return self.bound(noun.owner, denied, verb, lambda by, no: then(Slot(by.term, (*by.chain, noun)), no))
        is_open = noun.det in ("a", "", "some")
        if is_open and (denied or self.is_universal):
            self.variables.add(noun.at)
        if self.is_variable(noun):
            self.is_rule = self.is_rule or verb is None
            restriction = self.restrictions(noun)
            self._inside.append(noun.at)
            outcomes = _given(restriction, then(Slot(self.term(noun)), denied != (noun.det == "no")))
            self._inside.pop()
            is_given = noun.det == "a" and not (denied or self.is_universal) and verb and verb.lemma in ("get", "need")
            is_plain = noun.words and not (noun.clauses or noun.owner or noun.others)
            if is_plain and (is_given or noun.det in ("every", "any")):
                if verb is not None:
                    self.imply(is_a(noun_text(noun), noun_text(noun)))
                if noun.det == "every" and (verb is not None or "the" in noun.text.split()):
                    outcomes += then(Slot(self.every(noun)), denied)
            return outcomes
        if noun.others:
            return self.bound(Join("and", tuple(noun.each_kind())), denied, verb, then)
        slot = Slot(self.constant(noun))
        if verb is None:
            self.imply(claim(NAMED, slot.term))
            if not self.is_rule:
                self.notes.individuals.add(f"subject {slot.term}")
        outcomes = then(slot, denied) + self.described(slot, noun)
        self.notes.cost += COST.clause_on_concluded * (bool(noun.clauses) and verb is not None and noun.det != "name")
        anything = variable_for(noun)

        def of_any(kind: str, test: str) -> Outcomes:
            return _given(every(is_a(kind, anything), claim(test, anything)), then(Slot(anything), denied))

        is_mass = not noun.det and not noun.clauses
        if verb is None and not noun.mark and (is_mass or (noun.det == "name" and self.knows("kind", slot.term))):
            outcomes += of_any(slot.term, MENTIONED)  # "Waste is sealed" is about all waste too
            self.imply(is_a(slot.term, slot.term))
        if verb and is_open and noun.words:
            # Who may borrow books may borrow this one, and what is free for members is free for Ann.
            is_favoured = noun.number == PLURAL and any(part in ("to", "for", "on", "by") for part in verb.parts)
            if verb.modal == "can" or (is_favoured and not self.is_rule):
                outcomes += of_any(noun_text(noun), NAMED)
        return outcomes

    def described(self, slot: Slot, noun: Noun) -> Outcomes:
        """What a phrase says in passing: "Ann, who is a nurse", "a voucher of $5"."""
        outcomes = self.said(slot, Verb("be", (noun.amount,)), False) if noun.amount else []
        return outcomes + [outcome for clause in noun.clauses for outcome in self.said(slot, clause, False)]

    def said(self, subject: Slot, tree: Any, denied: bool) -> Outcomes:
        if isinstance(tree, Verb):
            tree = shaped(tree)
        if syntax.is_join(tree, syntax.LIFTED):  # an exception to an exception
            return [
                (given, Literal(denial.atom._replace(verb=EXCEPTION + denial.atom.verb), False))
                for given, denial in self.said(subject, tree.parts[0], denied)
                if isinstance(denial, Literal)
            ]
        if isinstance(tree, Join | Not):
            free = all(syntax.modal_of(verb) == "can" for verb in leaves(tree))
            return self.each(tree, denied, partial(self.said, subject), partial(self.predicate, subject), free)
        if isinstance(tree, Clause):
            self.gaps.append(subject)
            outcomes = self.concluded(tree, denied)
            self.gaps.pop()
            return outcomes
        outcomes = self.filled(subject, tree, same_as_words(tree.parts), (), denied)
        if (same := shared_part(tree)) is not None and not denied and tree.lemma != "have":
            noun, other = tree.parts[same], tree.parts[same + 2]  # "sees the same clients as Ann"
            self.variables.add(noun.at)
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

        def with_next(slot: Any, denies: bool = denied) -> Outcomes:
            return self.filled(subject, verb, later, (*done, slot), denies)

        if isinstance(part, Join | Not):
            return self.each(
                part,
                denied,
                lambda each, denies: self.filled(subject, verb, (each, *later), done, denies),
                lambda whole: self.fill(subject, verb, (whole, *later), done),
                verb.modal in ("can", NEVER),
            )
        if self.is_had(verb, rest, done):
            return self.having(subject, verb, had(part)._replace(owner=None), denied != (part.det == "no"))
        if isinstance(part, Noun):
            return self.bound(part, denied, verb, with_next)
        if not isinstance(part, Amount):
            return with_next(part)
        if denied or self.is_universal or (verb.modal and part.is_bound):
            value = self.fresh()
            return _given(self.tests(value, part), with_next(Value(value, part)))
        if part.either or not all(isinstance(bound, Quantity) and order != "!=" for order, bound in part.tests):
            raise Unreadable("it concludes how two values compare")
        return with_next(Value(within(part.tests), part))

    def having(self, subject: Slot, verb: Verb, noun: Noun, denied: bool) -> Outcomes:
        if noun.amount:
            return self.filled(subject, verb, (noun.amount._replace(noun=noun_text(noun), measure=""),), (), denied)
        outcomes: Outcomes = []
        if not noun.det:
            self.notes.uncounted.add(noun_text(noun))
        for each in noun.each_kind():
            if denied or self.is_universal:
                self.variables.add(noun.at)
                slot = Slot(self.term(noun))
                condition = self.about(slot, Join("and", noun.clauses))
            else:
                slot, condition = Slot(self.belonging(subject.term, each)), ALWAYS
                outcomes += self.described(slot, each)
                if noun.mark == "one":
                    self._count(subject, verb, each, 1)
            owned = self.stated(verb._replace(lemma="be"), (slot, Kind(each.kind), "of", subject), denied)
            outcomes += _given(condition, owned)
            if denied and not noun.clauses and not self.is_rule:  # "has no points": it has 0
                self._count(subject, verb, each, 0)
        return outcomes

    def _count(self, owner: Slot, verb: Verb, noun: Noun, count: int) -> None:
        if not isinstance(owner.term, Variable):
            self.imply(self.atom(verb, (owner, Value(exactly(Decimal(count)), Amount((), noun_text(noun))))))

    def belonging(self, owner: Any, noun: Noun) -> str:
        """A name for what someone has. Those that a rule gives to all share one."""
        key = f"{'' if isinstance(owner, Variable) else owner}'s {noun_text(noun)}"
        key += f" {noun.text.lower()}" if noun.clauses else ""
        self.notes.spellings.setdefault(key, noun.text if noun.owner is None else f"a {noun_text(noun)}")
        return key

    def stated(self, verb: Verb, slots: tuple[Any, ...], denied: bool, start: int = 0) -> Outcomes:
        """What is said of "its owner" is kept in those words, and holds of whatever is its owner."""
        if (at := next_chain(slots, start)) is None:
            found = self.atom(verb, slots)
            if found == ALWAYS and not denied and not isinstance(slots[0].term, Variable):  # "Ann is a person"
                found = claim(NAMED, slots[0].term)
            if isinstance(found, Comparison):
                raise Unreadable("it says that two things are the same")
            match verb.lemma, *slots:
                case "be", _, Kind(words) | Quality(words) if not denied and entry(words[-1]).noun < 0.4:
                    self.notes.kinds.add(" ".join(words))
            return [(ALWAYS, negation(found) if denied else found)]
        outcomes = self.stated(verb, slots, denied, at + 1)
        slot = slots[at]
        if len(slot.chain) > self.stays_flat(verb, slots, at):
            noun, *outer = slot.chain

            def of(term: Any) -> Outcomes:
                return self.stated(verb, (*slots[:at], Slot(term, tuple(outer)), *slots[at + 1 :]), denied, at)

            term = variable_for(noun)
            outcomes += _given(every(self.role(term, noun.kind, Slot(slot.term)), claim(NAMED, term)), of(term))
            if not isinstance(slot.term, Variable) and not self.is_rule and at == 0:
                thing = self.belonging(slot.term, noun)
                self.imply(self.role(thing, noun.kind, Slot(slot.term)))
                self.notes.implied += [Implication(conjuncts(given), conjuncts(said)) for given, said in of(thing)]
        return outcomes
