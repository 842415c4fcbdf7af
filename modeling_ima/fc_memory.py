"""Step 3, update, at inference: one truth value for each atom, iterated to a fixed point.

Only rules whose conditions are matched are ever instantiated, so the work grows with the matches. Negation is
by failure, in the well-founded sense: an atom on a loop through "not" stays undetermined.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import reduce
from itertools import count
from operator import and_
from typing import Any, NamedTuple

from .errors import ModelInputError
from .fc_claims import CONCLUSION, CONDITION, IS, SOMEONE, VARIABLE, Atom, Claim, Finding, Mark, Phrase, Reading, Rule
from .fc_theory import Theory, alternatives, entities

MAX_MATCHES = 2_000_000
_MOST_MEMORIES = 8
STRANGER: Phrase = (Mark.STRANGER,)


class Match(NamedTuple):
    """A rule with one conclusion. `entity` is what stands for its variable, once there is one."""

    rule: int
    head: Finding
    needs: tuple[Atom, ...]
    forbids: tuple[Atom, ...]
    entity: Phrase = ()

    @property
    def trigger(self) -> Atom | None:
        """The first condition that `_bindings` can find: the variable is its whole subject, or its last word."""
        for condition in self.needs:
            ends_in_it = VARIABLE in condition.object and VARIABLE not in condition.subject
            if VARIABLE not in condition.object[:-1] and (condition.subject == SOMEONE or ends_in_it):
                return condition
        return None

    @property
    def is_general(self) -> bool:
        head = self.head if isinstance(self.head, Atom) else self.head.atom
        return any(atom.is_general for atom in (head, *self.needs, *self.forbids))


def _clauses(rules: Iterable[Rule]) -> Iterator[Match]:
    def match(index: int, head: Finding, conditions: list[Claim]) -> Match:
        needs = tuple([claim.atom for claim in conditions if not claim.negated])
        return Match(index, head, needs, tuple([claim.atom for claim in conditions if claim.negated]))

    for index, rule in enumerate(rules):
        conditions = []
        for number, group in enumerate(alternatives(rule)):
            condition = group[0]
            if len(group) > 1:  # alternatives conclude an atom of their own, which keeps many of them from multiplying
                subject = SOMEONE if any(claim.atom.is_general for claim in group) else ()
                condition = Claim(CONDITION, False, subject, (Mark.EITHER, str(index), str(number)))
                yield from (match(-1, condition.atom, [claim]) for claim in group)
            conditions.append(condition)
        yield from (match(index, claim.finding, conditions) for claim in rule if claim.role == CONCLUSION)


def _bindings(atom: Atom, with_objects: bool = True) -> Iterator[tuple[tuple[Phrase, str, Phrase], Phrase]]:
    """Each condition with a variable that `atom` satisfies, and the entity that it puts there."""
    subject, verb, object_ = atom
    yield (SOMEONE, verb, object_), subject
    for cut in range(verb == IS, len(object_) * with_objects):
        yield (subject, verb, object_[:cut] + SOMEONE), object_[cut:]
        if object_[cut:] == subject:
            yield (SOMEONE, verb, object_[:cut] + SOMEONE), subject


class _Agenda:
    """Breadth-first chaining that ignores negated conditions. More matches may be offered while it runs."""

    def __init__(self, given: Collection[Finding] = ()) -> None:
        self.known = set(given)
        self.ready: list[Match] = []
        self._waiting: defaultdict[Finding, list[Match]] = defaultdict(list)

    def offer(self, match: Match) -> None:
        for atom in match.needs:
            if atom not in self.known:
                self._waiting[atom].append(match)
                return
        self.ready.append(match)

    def run(self, matches: Iterable[Match]) -> Iterator[Match]:
        """The shallowest reason for each new finding."""
        for match in matches:
            self.offer(match)
        for match in self.ready:  # grows as it goes
            if match.head not in self.known:
                self.known.add(match.head)
                for waiter in self._waiting.pop(match.head, ()):
                    self.offer(waiter)
                yield match


def _check_matches(matches: int) -> None:
    if matches > MAX_MATCHES:
        raise ModelInputError(f"a context's rules apply in over {MAX_MATCHES:,} ways, which is the limit; split it")


def _count_ahead(clauses: Sequence[Match], domain: Collection[Phrase]) -> None:
    """How often the clauses apply at the least, found for all entities at once, so that a refusal is quick."""
    _check_matches(total := len(domain) * sum(clause.is_general and not clause.trigger for clause in clauses))
    bit = {entity: 1 << place for place, entity in enumerate(domain)}
    everyone, triggered = (1 << len(bit)) - 1, Counter[Any](clause.trigger for clause in clauses)
    holders = Counter[Any]()  # a bit for each entity that is known to satisfy an atom
    users: defaultdict[Any, set[int]] = defaultdict(set)
    for index, clause in enumerate(clauses):
        for atom in clause.needs:
            users[atom].add(index)
    agenda, waiting = deque(range(len(clauses))), set(range(len(clauses)))
    while agenda:
        waiting.remove(index := agenda.popleft())
        head, able = clauses[index].head, reduce(and_, (holders[atom] for atom in clauses[index].needs), everyone)
        if not able or not isinstance(head, Atom):
            continue
        bound = ((condition, bit.get(entity, 0)) for condition, entity in _bindings(head))
        for finding, bits in [(head, able)] if head.is_general else [(head, everyone), *bound]:
            if new := bits & ~holders[finding]:
                holders[finding] |= new
                _check_matches(total := total + triggered[finding] * new.bit_count())
                agenda += users[finding] - waiting
                waiting |= users[finding]


def _attend(clauses: Sequence[Match], domain: Collection[Phrase]) -> list[Match]:
    """The instances whose positive conditions can be met, shallowest first."""
    if len(clauses) * len(domain) > MAX_MATCHES:
        _count_ahead(clauses, domain)
    agenda = _Agenda()
    triggers: defaultdict[tuple[Phrase, str, Phrase], list[Match]] = defaultdict(list)
    made = count(1)

    def instantiate(clause: Match, entity: Phrase) -> None:
        _check_matches(next(made))
        rule, head, needs, forbids, _ = clause
        needs = tuple([atom.about(entity) for atom in needs])
        forbids = forbids and tuple([atom.about(entity) for atom in forbids])
        agenda.offer(Match(rule, head.about(entity), needs, forbids, entity))

    for clause in clauses:
        if trigger := clause.trigger:
            triggers[trigger].append(clause)
        elif clause.is_general:
            for entity in domain:
                instantiate(clause, entity)
        else:
            agenda.offer(clause)
    with_objects = any(VARIABLE in object_ for _, _, object_ in triggers)
    for match in agenda.run(()):
        for condition, entity in _bindings(match.head, with_objects) if isinstance(match.head, Atom) else ():
            if condition in triggers and entity in domain:
                for clause in triggers[condition]:
                    instantiate(clause, entity)
    return agenda.ready


def _settle(matches: Sequence[Match], possible: Collection[Finding]) -> dict[Finding, bool]:
    """The truth of each atom of `possible` that has one."""
    values: dict[Finding, bool] = {}
    supports = Counter(match.head for match in matches)
    uses: defaultdict[Finding, list[tuple[int, bool]]] = defaultdict(list)
    atom: Finding
    unmet = []  # for each match, the conditions not yet known to hold; negative once one fails
    for index, match in enumerate(matches):
        conditions = [(atom, True) for atom in match.needs]
        conditions += [(atom, False) for atom in match.forbids if atom in possible]
        unmet.append(len(conditions))
        for atom, wanted in conditions:
            uses[atom].append((index, wanted))
    news = [(match.head, True) for match, left in zip(matches, unmet, strict=True) if not left]
    while True:
        for atom, value in news:  # grows as it goes
            if atom in values:
                continue
            values[atom] = value
            for index, wanted in uses.get(atom, ()):
                if unmet[index] < 0:
                    continue
                head = matches[index].head
                unmet[index] = unmet[index] - 1 if wanted == value else -1
                supports[head] -= wanted != value
                if not unmet[index] or not supports[head]:
                    news.append((head, not unmet[index]))
        # Atoms that only support one another are false.
        live = [match for match, left in zip(matches, unmet, strict=True) if left > 0 and match.head not in values]
        founded = {match.head for match in _Agenda(values).run(live)}
        if not (news := [(match.head, False) for match in live if match.head not in founded]):
            return values


class Memory:
    """Everything that follows from `rules`. `reasons` has the true atoms, each with the match that won."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.entities = dict.fromkeys(entities(rules))
        matches = _attend(list(_clauses(rules)), self.entities)
        self.reasons = {match.head: match for match in reversed(matches)}
        self.undetermined: set[Finding] = set()
        if any(atom in self.reasons for match in matches for atom in match.forbids):
            values = _settle(matches, self.reasons)
            self.undetermined = self.reasons.keys() - values.keys()
            blocking = self.undetermined.union(atom for atom, value in values.items() if value)
            usable = (match for match in matches if blocking.isdisjoint(match.forbids))
            self.reasons = {match.head: match for match in _Agenda().run(usable)}

    def holds(self, claim: Claim, entity: Phrase = STRANGER) -> bool:
        return (claim.atom.about(entity) in self.reasons) != claim.negated


def _supposed(condition: Claim) -> Claim:
    """A question's condition as a fact: "Can penguins fly?" supposes a new penguin."""
    subject, verb, object_ = condition.atom.about(STRANGER)
    return Claim(CONCLUSION, condition.negated, subject, (verb, *object_), condition.target)


class Reasoner:
    """One theory, worked out once for all the questions that add nothing to it."""

    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self._defined = set(theory.definitions)
        self._memories: dict[tuple[Rule, ...], Memory] = {}

    def consider(self, question: Reading) -> tuple[list[Claim], Memory]:
        """What `question` asks, which is nothing if it cannot be answered, and the memory to look it up in."""
        claims = self.theory.question(question)
        goals = [claim for claim in claims if claim.role == CONCLUSION]
        extra = [rule for rule in self.theory.implied_by(question) if rule not in self._defined]
        if len(goals) < len(claims) or any(goal.atom.is_general for goal in goals):
            supposed = [_supposed(claim) for claim in claims if claim.role != CONCLUSION]
            # The last claim only names the stranger, for "Is everyone mortal?".
            extra.append((*supposed, Claim(CONCLUSION, False, STRANGER, (IS,))))
            if len(question.clauses) > 1 or any(len(group) > 1 for group in alternatives(claims)):
                goals = []
        return goals, self.memory(*extra)

    def memory(self, *extra: Rule) -> Memory:
        if extra not in self._memories:
            if len(self._memories) >= _MOST_MEMORIES:
                self._memories.popitem()
            self._memories[extra] = Memory([*self.theory.rules, *self.theory.definitions, *extra])
        return self._memories[extra]
