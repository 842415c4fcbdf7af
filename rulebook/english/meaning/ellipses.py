"""What a sentence leaves to those before it: "so does Bob", "Bob 75", "all four", "this does not apply"."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rulebook.english.grammar.chart import Inapplicable, Unreadable
from rulebook.english.lexicon import LISTS, PLURAL, stem
from rulebook.english.syntax import (
    ELLIPSIS,
    GAPPED,
    LIFTED,
    NUMBERED,
    Amount,
    Clause,
    Join,
    Not,
    Noun,
    Quality,
    Rule,
    Rules,
    Verb,
    auxiliary_of,
    det_of,
    each_verb,
    leaves,
    moved,
    nodes,
    nouns_in,
    rewritten,
    start_of,
)

_LET_OFF = {("exempt",), ("exception",), ("exceptions",), ("excepted",), ("excluded",), ("exempted",)}
_RULE_WORDS = {"rule", "requirement", "restriction", "policy", "ban", "provision", "obligation", "condition"}
_RULE_WORDS |= {"right", "privilege", "entitlement", "permission"}
_BOUND_BY = [(Quality((word,)),) for word in ("covered", "bound", "subject", "affected", "included")]
_EXEMPT = [Verb("be", (Quality((word,)),)) for word in ("exempt", "excluded")]
_REMEMBERED = 30


class Context(NamedTuple):
    """The rules, the lists of names and the subjects so far, latest last."""

    rules: Rules = ()
    lists: tuple[tuple[Noun, ...], ...] = ()
    subjects: tuple[Noun, ...] = ()

    @property
    def rule(self) -> Rule | None:
        return self.rules[-1] if self.rules else None

    def after(self, rules: Sequence[Rule]) -> "Context":
        lists, subjects = self.lists, {noun.words: noun for noun in self.subjects}
        clauses = [clause for rule in rules if rule.main for clause in leaves(rule.main)]
        each = {one.subject.words: one.subject for one in clauses if isinstance(one.subject, Noun)}
        if len(each) == len(clauses) > 1 and all(map(is_name, each.values())):  # "Ann sings and Bob plays"
            lists += (tuple(each.values()),)
        for clause in clauses:
            names = tuple(noun for noun in leaves(clause.subject) if is_name(noun))
            lists += (names,) * (len(names) > 1)
            for noun in names:
                subjects.pop(noun.words, None)
                subjects[noun.words] = noun
        return Context(
            (*self.rules, *rules)[-8:] if rules else (), lists[-_REMEMBERED:], tuple(subjects.values())[-_REMEMBERED:]
        )


def is_name(noun: Noun) -> bool:
    return noun.det == "name" or (noun.det == "the" and noun.owner is None and noun.number != PLURAL)


def first_clause(tree: Any) -> Clause | None:
    return next((one for one in leaves(tree) if isinstance(one, Clause)), None)


def _is_let_off(verb: Any) -> bool:
    """ "Interns are the exception", or "exempt from this rule"."""
    if isinstance(verb, Verb) and verb.lemma in ("lose", "forfeit") and len(verb.parts) == 1:  # "lose this right"
        return det_of(verb.parts[0]) == "that" and not _RULE_WORDS.isdisjoint(verb.parts[0].words)
    if isinstance(verb, Not) and isinstance(verb.part, Verb) and verb.part.parts[:1] in _BOUND_BY:
        last = verb.part.parts[-1]  # "are not covered by this rule"
        return isinstance(last, Noun) and (last.det == "that" or not _RULE_WORDS.isdisjoint(last.words))
    if not isinstance(verb, Verb) or verb.lemma != "be" or not isinstance(verb.parts[0], Noun | Quality):
        return False
    head, *rest = verb.parts
    if rest[:1] in (["from"], ["to"]) and isinstance(rest[-1], Noun):
        return head.words in _LET_OFF and (rest[-1].det == "that" or not _RULE_WORDS.isdisjoint(rest[-1].words))
    return not rest and head.words in _LET_OFF - {("exempt",), ("excluded",), ("exempted",)}


def _lifted(clause: Clause) -> Any:
    """What holds where a rule does not apply: its denial, or for a denial nothing at all."""
    if det_of(clause.subject) == "no":
        return Join(LIFTED, (Not(clause.predicate),))
    if isinstance(clause.predicate, Not):
        return Join(LIFTED, (clause.predicate,))
    return Not(Join("or", clause.predicate.parts if isinstance(clause.predicate, Join) else (clause.predicate,)))


def after_all_of(tree: Any, borrowed: Any) -> Any:
    places = [[node.at for node in nodes(own) if isinstance(node, Noun) and node.at >= 0] for own in (tree, borrowed)]
    return moved(borrowed, max(places[0], default=0) + 250 - min(places[1], default=0))


class Ellipses:
    """Fills in, clause by clause, what the clause before supplies."""

    def __init__(self, context: Context) -> None:
        self.context, self.before = context, context.rule
        self.last = first_clause(self.before.main) if self.before else None
        self.is_first = True  # `last` is of the sentence before
        self.borrowed: list[Any] = []
        self.doubt, self.lifts = "", False

    def rule(self, rule: Rule) -> Rule:
        if isinstance(rule.main, Verb):  # "This does not apply if"
            before = self._named(rule.main.parts[0])
            if (clause := first_clause(before.main)) is None:
                raise Inapplicable("it refers to a rule that was not found")
            is_none = det_of(clause.subject) == "no"
            main = Clause(clause.subject._replace(det="any") if is_none else clause.subject, _lifted(clause))
            return Rule(main, (*before.conditions, *rule.conditions), doubt=self.doubt, lifts=True)
        self.borrowed, self.lifts = [], False
        is_fronted = start_of(rule.conditions) < start_of(rule.main)
        done = {
            part: rewritten(getattr(rule, part), self.clause) for part in ("main", "conditions")[:: 1 - 2 * is_fronted]
        }
        conditions = (*done["conditions"], *after_all_of(done["main"], tuple(self.borrowed)))
        otherwise = rewritten(rule.otherwise, self.clause)
        return Rule(done["main"], conditions, rule.required, otherwise, rule.doubt or self.doubt, self.lifts)

    def _named(self, noun: str) -> Rule:
        """The rule that "the fee" or "this rule" means."""
        self.lifts = True
        if noun == NUMBERED:
            noun, self.doubt = "", "names a rule by its number, and was taken to mean the one before it"
        for rule in reversed((*self.context.rules, self.before)) if self.before else ():
            if rule.lifts and any(not one.lifts for one in self.context.rules):
                continue
            words = {
                stem(word) for node in nodes(rule.main) for word in node if isinstance(word, str) and word.isalpha()
            }
            if not noun or noun in _RULE_WORDS or stem(noun) in words:
                if not words & {stem("apply"), stem("waive")}:
                    return rule
                break
        raise Inapplicable("it refers to a rule that was not found")

    def _duty(self, exempt: Verb) -> Clause | None:
        """What the last few rules ask of someone, unless they say themselves what being exempt does."""
        for rule in reversed((*self.context.rules[-3:], self.before)) if self.before else ():
            if exempt in nodes(rule.conditions) or exempt in nodes(getattr(rule.main, "subject", ())):
                break
            clause = first_clause(rule.main)
            verb = clause.predicate if clause else None
            is_duty = isinstance(verb, Verb) and (verb.modal == "must" or verb.lemma in LISTS["burdens"])
            if is_duty if exempt == _EXEMPT[0] else getattr(verb, "modal", "") == "can":
                return clause
        return None

    def noun(self, node: Any) -> Any:
        if isinstance(node, Noun) and node.mark == "elided":  # "Sanjay's is 148"
            owned = [one for one in nouns_in(self.last) if one.owner is not None and one.words]
            if not owned:
                raise Unreadable("it leaves out a noun that was not found")
            return node._replace(words=owned[0].words, mark="")
        if isinstance(node, Noun) and node.det == "group":
            size = int(node.mark or 0)
            lists = [own for own in self.context.lists if len(own) == size or not size]
            names = lists[-1] if lists else self.context.subjects[-size:]
            if len(names) < max(size, 2):
                raise Unreadable("it speaks of a group that was not found")
            names = tuple(one._replace(clauses=()) for one in names if one.words not in node.others)
            return Join("and", names)
        return None

    def clause(self, node: Any) -> Any:
        if not isinstance(node, Clause) or det_of(node.subject) == "gap":
            return None
        subject, predicate = rewritten(node.subject, self.noun), rewritten(node.predicate, self.noun)
        predicate = Verb(LIFTED, ("",)) if _is_let_off(predicate) else predicate
        if predicate in _EXEMPT and (duty := self._duty(predicate)):  # "Children are exempt"
            self.lifts = True
            return Clause(subject, Join("and", (predicate, after_all_of(subject, _lifted(duty)))))
        verbs = list(leaves(self.last.predicate)) if self.last else []
        if isinstance(predicate, Not) and isinstance(predicate.part, Verb) and _has_one(predicate.part):
            found = self.clause(Clause(subject, predicate.part))  # "does not have one"
            self.last = Clause(subject, Not(found.predicate))
            return self.last
        verb = next(
            (one for one in verbs if one.lemma == getattr(predicate, "lemma", "")), verbs[-1] if verbs else None
        )
        if isinstance(predicate, Verb) and predicate.lemma == LIFTED:
            rule = self._named(predicate.parts[0]) if self.is_first or not self.last else Rule(self.last)
            return Clause(subject, after_all_of(subject, _lifted(first_clause(rule.main))))  # type: ignore[arg-type]
        first, *others = [*leaves(predicate)] or [None]
        if not others and isinstance(first, Verb) and not first.lemma:
            return Clause(
                subject, after_all_of(subject, self._repeated(each_verb(predicate, lambda _: ELLIPSIS), first.modal))
            )
        if isinstance(predicate, Verb) and predicate.lemma == GAPPED:
            if not verb or not verb.parts:
                raise Inapplicable("no fact or rule was found in it")
            first = predicate.parts[0]
            alike = (at for at, one in enumerate(verb.parts) if one == first or (type(one) is type(first) is not str))
            counted = next((one for one in verb.parts if isinstance(one, Amount)), None)
            parts = (
                _counted_as(one, counted) if counted and isinstance(one, Amount) and not one.noun else one
                for one in predicate.parts
            )
            predicate = verb._replace(parts=(*verb.parts[: next(alike, 0)], *parts))
        elif verb and isinstance(predicate, Verb) and predicate.lemma == verb.lemma and verb.parts:
            is_passive = verb.parts[1:] and isinstance(verb.parts[0], Quality) and predicate.parts[:1] == verb.parts[:1]
            if is_passive and isinstance(verb.parts[1], Noun) and _has_one(Verb("", predicate.parts[1:])):
                predicate = predicate._replace(
                    parts=(verb.parts[0], after_all_of(subject, verb.parts[1]), *predicate.parts[2:])
                )
            own, theirs = predicate.parts[:1], verb.parts[0]
            if (
                own
                and isinstance(own[0], Noun)
                and own[0].words == ("one",)
                and isinstance(theirs, Noun)
                and not own[0].clauses
            ):
                predicate = predicate._replace(parts=(after_all_of(subject, theirs), *predicate.parts[1:]))
            elif own and isinstance(own[0], Amount) and not own[0].noun and isinstance(theirs, Noun | Amount):
                is_one = isinstance(theirs, Noun) and getattr(own[0].tests[0][1], "text", "") == "one"  # "owns one too"
                if is_one or isinstance(theirs, Amount):  # "Ann has 5 points and Bob has 4"
                    whole = _counted_as(own[0], theirs) if isinstance(theirs, Amount) else after_all_of(subject, theirs)
                    predicate = predicate._replace(parts=(whole, *predicate.parts[1:]))
        self.last, self.is_first = Clause(subject, predicate), False
        self.context = self.context.after([Rule(self.last)])
        return self.last

    def _repeated(self, ellipsis: Any, auxiliary: str) -> Any:
        """A bare ellipsis repeats a denial too, and one negated twice affirms."""
        if self.last is None:
            raise Unreadable("it leaves its verb to a sentence that was not read")
        predicate = self.last.predicate
        if self.is_first and self.before and self.before.lifts and ellipsis != Not(ELLIPSIS):  # "So are students"
            self.lifts = True
            return predicate
        said = predicate.parts if isinstance(predicate, Join) and predicate.connective == "and" else (predicate,)
        earlier = first_clause(self.before.main) if self.before else None
        if (fitting := _with_auxiliary(said, auxiliary)) or (
            earlier and (fitting := _with_auxiliary((earlier.predicate,), auxiliary))
        ):
            said = fitting
        affirmed = tuple(one for one in said if not isinstance(one, Not))
        if ellipsis == ELLIPSIS and self.before and self.is_first:
            self.borrowed += self.before.conditions
        if ellipsis == ELLIPSIS:
            return Not(predicate) if det_of(self.last.subject) == "no" else predicate
        plain = affirmed or tuple(one.part for one in said)
        if ellipsis == Not(ELLIPSIS):
            return Not(Join("or", plain))
        if self.before and self.is_first and affirmed:
            self.borrowed += self.before.conditions
        return Join("and", plain)


def _with_auxiliary(parts: tuple[Any, ...], auxiliary: str) -> tuple[Any, ...]:
    """Those that go with this auxiliary. "Has a key" goes with "has" and with "does"."""

    def fits(verb: Verb) -> bool:
        return auxiliary_of(verb) == auxiliary or (auxiliary == verb.lemma == "have" and not verb.modal)

    return tuple(part for part in parts if any(map(fits, leaves(part))))


def _has_one(verb: Verb) -> bool:
    first = next((part for part in verb.parts[:2] if not isinstance(part, Quality)), None)
    is_number = isinstance(first, Amount) and not first.noun and getattr(first.tests[0][1], "text", "") == "one"
    return is_number or (isinstance(first, Noun) and first.words == ("one",))


def _counted_as(amount: Amount, other: Amount) -> Amount:
    (order, value), *more = amount.tests
    if more or isinstance(value, Noun) or value.unit or isinstance(other.tests[0][1], Noun):
        return amount
    return other._replace(tests=((order, value._replace(unit=other.tests[0][1].unit)),))
