"""What a sentence leaves to those before it: "so does Bob", "Bob 75", "all four", "this does not apply"."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from deduction.logic.quantities import DATES
from rulebook.english import syntax
from rulebook.english.grammar.chart import Inapplicable, Unreadable
from rulebook.english.lexicon import LISTS, PLURAL, stem
from rulebook.english.syntax import (
    ELLIPSIS,
    Amount,
    Clause,
    Join,
    Not,
    Noun,
    Quality,
    Rule,
    Rules,
    Verb,
    det_of,
    leaves,
)

_EXCEPTED = {("exception",), ("exceptions",), ("excepted",)}
_LET_OFF = _EXCEPTED | {("exempt",), ("excluded",), ("exempted",)}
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
        each = {subject.words: subject for subject, *_ in clauses if isinstance(subject, Noun)}
        if len(each) == len(clauses) > 1 and all(map(is_name, each.values())):  # "Ann sings and Bob plays"
            lists += (tuple(each.values()),)
        for clause in clauses:
            names = tuple(noun for noun in leaves(clause.subject) if is_name(noun))
            if names[1:]:
                lists += (names,)
            for noun in names:
                subjects.pop(noun.words, None)
                subjects[noun.words] = noun
        latest = (*self.rules, *rules)[-8:] if rules else ()
        return Context(latest, lists[-_REMEMBERED:], tuple(subjects.values())[-_REMEMBERED:])


def is_name(noun: Noun) -> bool:
    return noun.det == "name" or (noun.det == "the" and noun.owner is None and noun.number != PLURAL)


def first_clause(tree: Any) -> Clause | None:
    return next((leaf for leaf in leaves(tree) if isinstance(leaf, Clause)), None)


def _is_a_rule(noun: Noun) -> bool:
    return noun.det == "that" or not _RULE_WORDS.isdisjoint(noun.words)


def _is_let_off(verb: Any) -> bool:
    """ "Interns are the exception", or "exempt from this rule"."""
    match verb:
        case Verb("lose" | "forfeit", [Noun(det="that") as noun]):  # "lose this right"
            return not _RULE_WORDS.isdisjoint(noun.words)
        case Not(Verb(_, [*_, Noun() as noun] as parts)) if parts[:1] in _BOUND_BY:  # "are not covered by this rule"
            return _is_a_rule(noun)
        case Verb("be", [Noun() | Quality() as head, "from" | "to", *_, Noun() as noun]):
            return head.words in _LET_OFF and _is_a_rule(noun)
        case Verb("be", [Noun() | Quality() as head]):
            return head.words in _EXCEPTED
    return False


def _lifted(clause: Clause) -> Any:
    """What holds where a rule does not apply: its denial, or for a denial nothing at all."""
    if det_of(clause.subject) == "no":
        return Join(syntax.LIFTED, (Not(clause.predicate),))
    if isinstance(clause.predicate, Not):
        return Join(syntax.LIFTED, (clause.predicate,))
    return Not(Join("or", clause.predicate.parts if isinstance(clause.predicate, Join) else (clause.predicate,)))


def after_all_of(tree: Any, borrowed: Any) -> Any:
    places, others = ([noun.at for noun in syntax.nouns_in(part) if noun.at >= 0] for part in (tree, borrowed))
    return syntax.moved(borrowed, max(places, default=0) + 250 - min(others, default=0))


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
        is_fronted = syntax.start_of(rule.conditions) < syntax.start_of(rule.main)
        order = ("conditions", "main") if is_fronted else ("main", "conditions")
        done = {part: syntax.rewritten(getattr(rule, part), self.clause) for part in order}
        conditions = (*done["conditions"], *after_all_of(done["main"], tuple(self.borrowed)))
        otherwise = syntax.rewritten(rule.otherwise, self.clause)
        return Rule(done["main"], conditions, rule.required, otherwise, rule.doubt or self.doubt, self.lifts)

    def _named(self, noun: str) -> Rule:
        """The rule that "the fee" or "this rule" means."""
        self.lifts = True
        if noun == syntax.NUMBERED:
            noun, self.doubt = "", "names a rule by its number, and was taken to mean the one before it"
        for rule in reversed((*self.context.rules, self.before)) if self.before else ():
            if rule.lifts and any(not other.lifts for other in self.context.rules):
                continue
            said = (word for node in syntax.nodes(rule.main) for word in node if isinstance(word, str))
            words = {stem(word) for word in said if word.isalpha()}
            if not noun or noun in _RULE_WORDS or stem(noun) in words:
                if not words & {stem("apply"), stem("waive")}:
                    return rule
                break
        raise Inapplicable("it refers to a rule that was not found")

    def _duty(self, exempt: Verb) -> Clause | None:
        """What the last few rules ask of someone, unless they say themselves what being exempt does."""
        for rule in reversed((*self.context.rules[-3:], self.before)) if self.before else ():
            if exempt in syntax.nodes(rule.conditions) or exempt in syntax.nodes(getattr(rule.main, "subject", ())):
                break
            clause = first_clause(rule.main)
            verb = clause.predicate if clause else None
            is_duty = isinstance(verb, Verb) and (verb.modal == "must" or verb.lemma in LISTS["burdens"])
            if is_duty if exempt == _EXEMPT[0] else syntax.modal_of(verb) == "can":
                return clause
        return None

    def noun(self, node: Any) -> Any:
        if syntax.mark_of(node) == "elided":  # "Sanjay's is 148"
            owned = [noun for noun in syntax.nouns_in(self.last) if noun.owner and noun.words]
            if not owned:
                raise Unreadable("it leaves out a noun that was not found")
            return node._replace(words=owned[0].words, mark="")
        if det_of(node) == "group":
            size = int(node.mark or 0)
            lists = [names for names in self.context.lists if len(names) == size or not size]
            names = lists[-1] if lists else self.context.subjects[-size:]
            if len(names) < max(size, 2):
                raise Unreadable("it speaks of a group that was not found")
            return Join("and", tuple(name._replace(clauses=()) for name in names if name.words not in node.others))
        return None

    def clause(self, node: Any) -> Any:
        if not isinstance(node, Clause) or det_of(node.subject) == "gap":
            return None
        subject, predicate = syntax.rewritten(node.subject, self.noun), syntax.rewritten(node.predicate, self.noun)
        predicate = Verb(syntax.LIFTED, ("",)) if _is_let_off(predicate) else predicate
        if predicate in _EXEMPT and (duty := self._duty(predicate)):  # "Children are exempt"
            self.lifts = True
            return Clause(subject, Join("and", (predicate, after_all_of(subject, _lifted(duty)))))
        match predicate:
            case Not(Verb(_, parts) as affirmed) if _has_one(parts):  # "does not have one"
                self.last = Clause(subject, Not(self.clause(Clause(subject, affirmed)).predicate))
                return self.last
            case Verb(lemma, parts) if lemma == syntax.LIFTED:
                rule = self._named(parts[0]) if self.is_first or not self.last else Rule(self.last)
                return Clause(subject, after_all_of(subject, _lifted(first_clause(rule.main))))  # type: ignore[arg-type]
        match list(leaves(predicate)):
            case [Verb("", _, auxiliary)]:
                repeated = self._repeated(syntax.each_verb(predicate, lambda _: ELLIPSIS), auxiliary)
                return Clause(subject, after_all_of(subject, repeated))
        if isinstance(predicate, Verb):
            verbs = list(leaves(self.last.predicate)) if self.last else []
            verb = next((verb for verb in verbs if verb.lemma == predicate.lemma), verbs[-1] if verbs else None)
            if predicate.lemma == syntax.GAPPED:
                predicate = _ungapped(predicate.parts, verb)
            elif verb and predicate.lemma == verb.lemma and verb.parts:
                predicate = predicate._replace(parts=_with_nouns(subject, predicate.parts, verb.parts))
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
        said = predicate.parts if syntax.is_join(predicate, "and") else (predicate,)
        earlier = first_clause(self.before.main) if self.before else None
        fitting = _with_auxiliary(said, auxiliary) or (earlier and _with_auxiliary((earlier.predicate,), auxiliary))
        said = fitting or said
        affirmed = tuple(part for part in said if not isinstance(part, Not))
        if ellipsis == ELLIPSIS and self.before and self.is_first:
            self.borrowed += self.before.conditions
        if ellipsis == ELLIPSIS:
            return Not(predicate) if det_of(self.last.subject) == "no" else predicate
        plain = affirmed or tuple(part.part for part in said)
        if ellipsis == Not(ELLIPSIS):
            return Not(Join("or", plain))
        if self.before and self.is_first and affirmed:
            self.borrowed += self.before.conditions
        return Join("and", plain)


def _with_auxiliary(parts: tuple[Any, ...], auxiliary: str) -> tuple[Any, ...]:
    """Those that go with this auxiliary. "Has a key" goes with "has" and with "does"."""

    def fits(verb: Verb) -> bool:
        return syntax.auxiliary_of(verb) == auxiliary or (auxiliary == verb.lemma == "have" and not verb.modal)

    return tuple(part for part in parts if any(map(fits, leaves(part))))


def _ungapped(parts: tuple[Any, ...], verb: Verb | None) -> Verb:
    """The earlier verb, with these parts from the first that is like theirs."""
    if not verb or not verb.parts:
        raise Inapplicable("no fact or rule was found in it")
    alike = (at for at, part in enumerate(verb.parts) if part == parts[0] or (type(part) is type(parts[0]) is not str))
    kept = verb.parts[: next(alike, 0)]
    if counted := next((part for part in verb.parts if isinstance(part, Amount)), None):
        parts = tuple(_counted_as(part, counted) if isinstance(part, Amount) else part for part in parts)
    return verb._replace(parts=(*kept, *parts))


def _with_nouns(subject: Any, parts: tuple[Any, ...], earlier: tuple[Any, ...]) -> tuple[Any, ...]:
    """Puts the earlier clause's noun for "one", or after a bare number."""
    match parts, earlier:
        case [first, *_], [Quality() as done, Noun() as noun, *_] if first == done and _has_one(parts[1:]):
            return done, after_all_of(subject, noun), *parts[2:]
        case [Noun(clauses=()) | Amount(), *rest], [Noun() as noun, *_] if _has_one(parts):  # "owns one too"
            return after_all_of(subject, noun), *rest
        case [Amount() as amount, *rest], [Amount() as counted, *_]:  # "Ann has 5 points and Bob has 4"
            return _counted_as(amount, counted), *rest
    return parts


def _has_one(parts: tuple[Any, ...]) -> bool:
    first = next((part for part in parts[:2] if not isinstance(part, Quality)), None)
    is_number = isinstance(first, Amount) and not first.noun and first.tests[0][1].text == "one"
    return is_number or (isinstance(first, Noun) and first.words == ("one",))


def _counted_as(amount: Amount, other: Amount) -> Amount:
    (order, value), *more = amount.tests
    if amount.noun or more or isinstance(value, Noun) or value.unit or isinstance(other.tests[0][1], Noun):
        return amount
    if other.tests[0][1].unit in DATES:  # 2024 after a date is a year
        return amount
    return other._replace(tests=((order, value._replace(unit=other.tests[0][1].unit)),))
