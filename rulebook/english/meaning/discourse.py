"""What a sentence leaves to those before it: "so does Bob", "Bob 75", "all four", "they", "the two"."""

from collections.abc import Container, Sequence
from typing import Any, NamedTuple

from rulebook.english.grammar.chart import Inapplicable, Unreadable
from rulebook.english.lexicon import LISTS, PLURAL, SINGULAR, personhood, stem
from rulebook.english.meaning.references import References, is_kind
from rulebook.english.meaning.rewording import (
    as_identity,
    as_kinds,
    as_members,
    as_pair,
    each_way,
    same_as_subject,
    turned,
    with_converse,
    with_requirement,
    with_sides,
)
from rulebook.english.syntax import (
    ASIDE,
    ECHO,
    GAP,
    GAPPED,
    INCLUDING,
    LIFTED,
    NUMBERED,
    Amount,
    Clause,
    Join,
    Not,
    Noun,
    Quality,
    Rule,
    Verb,
    auxiliary_of,
    each_verb,
    leaves,
    moved,
    nodes,
    rewritten,
    start_of,
    with_place_as_owner,
)

Rules = tuple[Rule, ...]
_LET_OFF = {("exempt",), ("exception",), ("exceptions",), ("excepted",), ("excluded",), ("exempted",)}
_RULE_WORDS = {"rule", "requirement", "restriction", "policy", "ban", "provision", "obligation", "condition"}
_RULE_WORDS |= {"right", "privilege", "entitlement", "permission"}
_BOUND_BY = [(Quality((word,)),) for word in ("covered", "bound", "subject", "affected", "included")]
_EXEMPT = [Verb("be", (Quality((word,)),)) for word in ("exempt", "excluded")]
_GENERAL = ("every", "any", "no", "some", "a", "")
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
        if len(each) == len(clauses) > 1 and all(map(_is_name, each.values())):  # "Ann sings and Bob plays"
            lists += (tuple(each.values()),)
        for clause in clauses:
            names = tuple(noun for noun in leaves(clause.subject) if _is_name(noun))
            lists += (names,) * (len(names) > 1)
            for noun in names:
                subjects.pop(noun.words, None)
                subjects[noun.words] = noun
        return Context(
            (*self.rules, *rules)[-8:] if rules else (), lists[-_REMEMBERED:], tuple(subjects.values())[-_REMEMBERED:]
        )


def _is_name(noun: Noun) -> bool:
    return noun.det == "name" or (noun.det == "the" and noun.owner is None and noun.number != PLURAL)


def _first_clause(tree: Any) -> Clause | None:
    return next((one for one in leaves(tree) if isinstance(one, Clause)), None)


def _is_let_off(verb: Any) -> bool:
    """ "Interns are the exception", or "exempt from this rule"."""
    if isinstance(verb, Verb) and verb.lemma in ("lose", "forfeit") and len(verb.parts) == 1:  # "lose this right"
        return getattr(verb.parts[0], "det", "") == "that" and not _RULE_WORDS.isdisjoint(verb.parts[0].words)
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
    if getattr(clause.subject, "det", "") == "no":
        return Join(LIFTED, (Not(clause.predicate),))
    if isinstance(clause.predicate, Not):
        return Join(LIFTED, (clause.predicate,))
    return Not(Join("or", clause.predicate.parts if isinstance(clause.predicate, Join) else (clause.predicate,)))


def _past(tree: Any, borrowed: Any) -> Any:
    places = [[node.at for node in nodes(own) if isinstance(node, Noun) and node.at >= 0] for own in (tree, borrowed)]
    return moved(borrowed, max(places[0], default=0) + 250 - min(places[1], default=0))


class _Ellipses:
    """Fills in, clause by clause, what the clause before supplies."""

    def __init__(self, context: Context) -> None:
        self.context, self.before = context, context.rule
        self.last = _first_clause(self.before.main) if self.before else None
        self.is_first = True  # `last` is of the sentence before
        self.borrowed: list[Any] = []
        self.doubt, self.lifts = "", False

    def rule(self, rule: Rule) -> Rule:
        if isinstance(rule.main, Verb):  # "This does not apply if"
            before = self._named(rule.main.parts[0])
            if (clause := _first_clause(before.main)) is None:
                raise Inapplicable("it refers to a rule that was not found")
            is_none = getattr(clause.subject, "det", "") == "no"
            main = Clause(clause.subject._replace(det="any") if is_none else clause.subject, _lifted(clause))
            return Rule(main, (*before.conditions, *rule.conditions), doubt=self.doubt, lifts=True)
        self.borrowed, self.lifts = [], False
        is_fronted = start_of(rule.conditions) < start_of(rule.main)
        done = {
            part: rewritten(getattr(rule, part), self.clause) for part in ("main", "conditions")[:: 1 - 2 * is_fronted]
        }
        conditions = (*done["conditions"], *_past(done["main"], tuple(self.borrowed)))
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
            clause = _first_clause(rule.main)
            verb = clause.predicate if clause else None
            is_duty = isinstance(verb, Verb) and (verb.modal == "must" or verb.lemma in LISTS["burdens"])
            if is_duty if exempt == _EXEMPT[0] else getattr(verb, "modal", "") == "can":
                return clause
        return None

    def noun(self, node: Any) -> Any:
        if isinstance(node, Noun) and node.mark == "elided":  # "Sanjay's is 148"
            owned = [one for one in nodes(self.last) if isinstance(one, Noun) and one.owner is not None and one.words]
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
        if not isinstance(node, Clause) or getattr(node.subject, "det", "") == "gap":
            return None
        subject, predicate = rewritten(node.subject, self.noun), rewritten(node.predicate, self.noun)
        predicate = Verb(LIFTED, ("",)) if _is_let_off(predicate) else predicate
        if predicate in _EXEMPT and (duty := self._duty(predicate)):  # "Children are exempt"
            self.lifts = True
            return Clause(subject, Join("and", (predicate, _past(subject, _lifted(duty)))))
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
            return Clause(subject, _past(subject, _lifted(_first_clause(rule.main))))  # type: ignore[arg-type]
        first, *others = [*leaves(predicate)] or [None]
        if not others and isinstance(first, Verb) and not first.lemma:
            return Clause(subject, _past(subject, self._echo(each_verb(predicate, lambda _: ECHO), first.modal)))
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
                    parts=(verb.parts[0], _past(subject, verb.parts[1]), *predicate.parts[2:])
                )
            own, theirs = predicate.parts[:1], verb.parts[0]
            if (
                own
                and isinstance(own[0], Noun)
                and own[0].words == ("one",)
                and isinstance(theirs, Noun)
                and not own[0].clauses
            ):
                predicate = predicate._replace(parts=(_past(subject, theirs), *predicate.parts[1:]))
            elif own and isinstance(own[0], Amount) and not own[0].noun and isinstance(theirs, Noun | Amount):
                is_one = isinstance(theirs, Noun) and getattr(own[0].tests[0][1], "text", "") == "one"  # "owns one too"
                if is_one or isinstance(theirs, Amount):  # "Ann has 5 points and Bob has 4"
                    whole = _counted_as(own[0], theirs) if isinstance(theirs, Amount) else _past(subject, theirs)
                    predicate = predicate._replace(parts=(whole, *predicate.parts[1:]))
        self.last, self.is_first = Clause(subject, predicate), False
        self.context = self.context.after([Rule(self.last)])
        return self.last

    def _echo(self, echo: Any, auxiliary: str) -> Any:
        """A bare echo repeats a denial too, and one negated twice affirms."""
        if self.last is None:
            raise Unreadable("it echoes a sentence that was not read")
        predicate = self.last.predicate
        if self.is_first and self.before and self.before.lifts and echo != Not(ECHO):  # "So are students"
            self.lifts = True
            return predicate
        said = predicate.parts if isinstance(predicate, Join) and predicate.connective == "and" else (predicate,)
        earlier = _first_clause(self.before.main) if self.before else None
        if (fitting := _echoed(said, auxiliary)) or (earlier and (fitting := _echoed((earlier.predicate,), auxiliary))):
            said = fitting
        affirmed = tuple(one for one in said if not isinstance(one, Not))
        if echo == ECHO and self.before and self.is_first:
            self.borrowed += self.before.conditions
        if echo == ECHO:
            return Not(predicate) if getattr(self.last.subject, "det", "") == "no" else predicate
        plain = affirmed or tuple(one.part for one in said)
        if echo == Not(ECHO):
            return Not(Join("or", plain))
        if self.before and self.is_first and affirmed:
            self.borrowed += self.before.conditions
        return Join("and", plain)


def _echoed(parts: tuple[Any, ...], auxiliary: str) -> tuple[Any, ...]:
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
    if more or getattr(value, "unit", True) or not hasattr(other.tests[0][1], "unit"):
        return amount
    return other._replace(tests=((order, value._replace(unit=other.tests[0][1].unit)),))


def _paired(rules: Rules) -> Rules:
    """ "If two people share a flat, they are flatmates" as a rule about a first and a second."""
    pair = next((node for node in nodes(rules) if isinstance(node, Noun) and node.det == "two"), None)
    if pair is None:
        return rules

    is_mutual = any(isinstance(node, Noun) and node.det == "each other" for node in nodes(rules))
    is_plain = all(isinstance(clause, Clause) for clause in pair.clauses)
    if not is_plain or (pair.words and not (pair.clauses or rules[0].conditions or is_mutual)):
        raise Inapplicable("no fact or rule was found in it")
    if pair.clauses and isinstance(rules[0].main, Clause) and rules[0].main.subject == pair:  # "Two people in one flat"
        given = tuple(Clause(pair._replace(clauses=()), one.predicate) for one in pair.clauses)
        rules = (
            Rule(Clause(Noun(pair.at + 60, "two"), rules[0].main.predicate), (*given, *rules[0].conditions)),
            *rules[1:],
        )

    def change(node: Any) -> Any:
        subject = node.subject if isinstance(node, Clause) else None
        if not isinstance(subject, Noun) or (subject.det != "two" and (subject.words != ("they",) or not pair.words)):
            return None
        first = Noun(subject.at, "a" if subject.words and subject.det == "two" else "the", mark="first")
        second = Noun(subject.at + 100, first.det, mark="second" if first.det == "the" else "else")
        if first.det == "a":
            first, second = (one._replace(words=subject.kind, number=SINGULAR) for one in (first, second))
            second = second._replace(at=subject.at + 1)

        is_concluded = first.det == "the" or node == rules[0].main

        def related(verb: Verb) -> Any:
            parts = verb.parts
            if verb.lemma == "share" and len(parts) == 1 and isinstance(parts[0], Noun):
                verb, parts = verb._replace(lemma="have"), (parts[0]._replace(det="same"),)
            last = parts[-1] if parts and isinstance(parts[-1], Noun) else None
            if any(isinstance(one, Noun) and one.det == "each other" for one in nodes(parts)):
                parts = rewritten(parts, lambda one: second if getattr(one, "det", "") == "each other" else None)
            elif last and last.det == "same":
                parts = (*parts, "as", second)
            elif last and is_kind(verb) and len(parts) == 1 and last.owner is None and is_concluded:
                parts = (last._replace(owner=second),)
            elif is_concluded:  # "may swap shifts", "are related"
                parts = (*parts, "to" if verb.lemma == "be" and len(parts) == 1 else "with", second)
            else:
                raise Inapplicable("it speaks of two things at once; name a first and a second")
            return verb._replace(parts=parts)

        return Clause(first, each_verb(node.predicate, related))

    return rewritten(rules, change)


def _lettered(rules: Rules, context: Context) -> Rules:
    """ "If town A is near town B, then town B is near town A" is about any two towns."""
    letters: dict[str, list[Noun]] = {}
    for node in nodes(rules):
        if isinstance(node, Noun) and node.det == "name" and len(node.words[-1]) == 1 and node.words[-1].isalpha():
            letters.setdefault(node.words[-1], []).append(node)
    known = {noun.words[-1] for noun in context.subjects if noun.words}
    is_general = letters.keys() <= {"x", "y", "z"} or len(letters) > 1
    if not rules[0].conditions or not is_general or any(not own[1:] or key in known for key, own in letters.items()):
        return rules

    def change(node: Any) -> Any:
        if isinstance(node, Noun) and node in (own := letters.get(node.words[-1] if node.words else "", [])):
            return Noun(min(one.at for one in own), "any", max((one.words[:-1] for one in own), key=len), SINGULAR)
        return None

    return rewritten(rules, change) if letters else rules


def _transitive(rules: Rules) -> Rules:
    """ "A part of a part is a part" leaves out of what."""
    main = rules[0].main
    if rules[1:] or not isinstance(main, Clause) or not isinstance(main.predicate, Verb) or not is_kind(main.predicate):
        return rules
    outer, head = main.subject, main.predicate.parts[0]
    inner = outer.owner if isinstance(outer, Noun) else None
    if not isinstance(inner, Noun) or inner.owner is not None or head.owner is not None or inner.det != "a":
        return rules
    if not outer.kind == inner.kind == head.kind:
        return rules
    whole, same = Noun(inner.at + 100, "any", ("thing",)), Noun(head.at + 200, "that", ("thing",))
    subject = outer._replace(owner=inner._replace(owner=whole))
    return (rules[0]._replace(main=Clause(subject, main.predicate._replace(parts=(head._replace(owner=same),)))),)


def _with_asides(rule: Rule) -> list[Rule]:
    """ "Except ferns, which are watered daily" says so of all ferns."""
    asides: list[Rule] = []

    def change(node: Any) -> Any:
        if isinstance(node, Join) and node.connective == ASIDE:
            return rewritten(node.parts[0], change)
        for one in node.clauses if isinstance(node, Noun) else ():
            if getattr(one, "connective", "") == INCLUDING:
                is_plain = node.words and node.owner is None and node.det != "name" and not node.clauses[1:]
                asides.extend(Rule(moved(as_kinds(one.parts, node), 400)) for _ in range(bool(is_plain)))
                return rewritten(node._replace(clauses=tuple(own for own in node.clauses if own != one)), change)
        last = node.clauses[-1] if isinstance(node, Noun) and node.clauses else None
        if (
            isinstance(last, Join)
            and last.connective == ASIDE
            and (node.det == "the" or (not node.det and node.number == PLURAL))
        ):
            noun, clause = node._replace(clauses=node.clauses[:-1]), last.parts[0]
            if isinstance(clause, Clause) and clause.subject == GAP:
                asides.append(Rule(moved(Clause(noun, clause.predicate), 400)))
                return noun
            if isinstance(clause, Clause) and sum(one == GAP for one in nodes(clause)) == 1:  # "which Ann owns"
                asides.append(Rule(moved(_replaced(clause, GAP, noun), 400)))
                return noun
        return None

    return [rewritten(rule, change), *asides]


def _the_rest(rule: Rule, context: Context) -> Rule:
    """ "Everyone else" is whoever the rules before do not cover."""
    subject = rule.main.subject if isinstance(rule.main, Clause) else None
    if not isinstance(subject, Noun) or subject.mark != "else" or rule.conditions:
        return rule
    covered: list[Any] = []
    lemmas = {verb.lemma for verb in leaves(rule.main.predicate)}
    for clause in (_first_clause(one.main) for one in reversed(context.rules)):
        if not clause or (covered and lemmas.isdisjoint(verb.lemma for verb in leaves(clause.predicate))):
            break
        if isinstance(clause.predicate, Not) or getattr(clause.subject, "det", "") == "no":
            break  # a denial overrides this rule as it is
        if all(map(_is_name, leaves(clause.subject))) or clause.predicate != rule.main.predicate:
            covered.append(moved(_past(rule.main, clause.predicate), 30 * len(covered)))
    others = (Not(Clause(GAP, one)) for one in covered)
    return rule._replace(
        main=rule.main._replace(subject=subject._replace(mark="", clauses=(*subject.clauses, *others)))
    )


def _replaced(tree: Any, old: Any, new: Any) -> Any:
    return rewritten(tree, lambda node: new if node == old else None)


def apart(rules: Rules) -> list[Rules]:
    """One copy for each of several subjects, if a pronoun has to stand for each in turn."""
    for rule in rules if any(isinstance(node, Noun) and node.det == "pronoun" for node in nodes(rules)) else ():
        choices = [
            one for one in leaves(Join("and", rule.conditions)) if getattr(one.subject, "connective", "") == "or"
        ]
        for whole in (clause.subject for clause in (*choices, *leaves(rule.main))):
            if isinstance(whole, Join) and (whole.connective == "and" or not any(map(_is_name, leaves(whole)))):
                return [_replaced(rules, whole, one) for one in whole.parts]
    return [rules]


def _refuse_classical(rules: Rules) -> None:
    """A closed world has no rule inside a rule, and no "not all"."""
    for rule in rules:
        inner = [node for part in rule for node in nodes(part)]
        denied = (one for node in nodes(rule.main) if isinstance(node, Not) for one in leaves(node))
        subjects = (noun for one in denied if isinstance(one, Clause) for noun in leaves(one.subject))
        if rule.scope or any(isinstance(node, Rule) for node in inner) or any(one.det in _GENERAL for one in subjects):
            raise Unreadable('it speaks about a rule, or about "not all"; the classical logic reads that')


def completed(rules: Rules, context: Context, known: Container[Any] = ()) -> Rules:
    """The rules with nothing left out but what pronouns stand for."""
    ellipses, done, earlier = _Ellipses(context), [], context
    _refuse_classical(rules)
    rules = rewritten(rules, with_place_as_owner)
    rules = rewritten(rules, lambda node: as_pair(node, known) or as_identity(node) or as_members(node, known))
    whole = (own for one in rewritten(rules, turned) for own in _with_asides(with_sides(each_way(one))))
    for rule in (own for one in whole for both in with_converse(one, known) for own in with_requirement(both)):
        done.append(_the_rest(ellipses.rule(rule), context))
        ellipses.before, ellipses.is_first = done[-1], True
        ellipses.context = context = context.after(done[-1:])
    rules = _transitive(_paired(_lettered(tuple(done), earlier)))
    is_same = [getattr(node, "det", "") == "same" for node in nodes(rules)]
    return rewritten(rules, _of_objects) if sum(is_same) == 1 else rules


def _of_objects(node: Any) -> Any:
    return rewritten(node, same_as_subject) if isinstance(node, Verb) else None


def with_topic(rules: Rules, references: References, context: Context) -> Rules:
    """Puts the last sentence's subject or object for a pronoun, with that sentence's conditions if it is a variable."""
    before, pronoun = context.rule, references.unresolved[0]
    if not before or (clause := _first_clause(before.main)) is None:
        return rules
    topic = clause.subject
    earlier = References(before, lambda key, costs: 0, ())
    role = references.mention_at[pronoun.at].role
    objects = [
        one.noun
        for one in earlier.mentions
        if one.role in ("object", "had") and not one.in_condition and not one.is_inner
    ]
    if isinstance(topic, Noun):
        is_person = (
            pronoun.words[0] in ("he", "she") and isinstance(topic.owner, Noun) and not personhood(topic.kind[-1])
        )
        is_parallel = pronoun.mark == "owner" and isinstance(topic.owner, Noun)  # "So is its dam"
        topic = earlier.origin(topic.owner if is_person or is_parallel else topic)
    if pronoun.det == "that":
        fitting = [
            noun
            for noun in ((*objects, topic) if pronoun.words[1:] else (topic, *objects))
            if any(one.kind[-1:] == pronoun.kind[-1:] for one in leaves(noun))
        ]
        if not fitting:
            return rules
        topic = fitting[0]
    elif role == "object" and objects and pronoun.words[0] in ("it", "them"):
        topic = objects[0]
    is_general = any(noun.at in earlier.variables for noun in leaves(topic))
    if not (is_general and topic in nodes(before.conditions)):
        rules = rewritten(
            rules,
            lambda node: (
                topic if isinstance(node, Noun) and node[:1] + node[2:3] == (pronoun.at, pronoun.words) else None
            ),
        )
    if not is_general:
        return rules
    return tuple(rule._replace(conditions=(*before.conditions, *rule.conditions)) for rule in rules)
