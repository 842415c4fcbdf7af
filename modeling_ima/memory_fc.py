"""Step 3, update, at inference: one truth value for each atom, iterated to a fixed point.

Only rules whose conditions are matched are ever instantiated, so the work grows with the matches. Negation is
by failure, in the well-founded sense: an atom on a loop through "not" stays undetermined.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from .claims_fc import ABOUT, CONCLUSION, DOES, SPACE, VARIABLE, Claim, Reading, Rule
from .errors import ModelInputError
from .theory_fc import Theory, alternatives, entities

MAX_MATCHES = 2_000_000
_MOST_MEMORIES = 8
DENIED = DOES + DOES  # before an atom: its negation is stated or concluded
STRANGER = DOES  # the entity that a question about a kind supposes; no name can equal it


class Match(NamedTuple):
    """A rule with one conclusion. `entity` is what stands for its variable, once there is one."""

    rule: int
    head: str
    needs: tuple[str, ...]
    forbids: tuple[str, ...]
    entity: str = ""


def _clauses(rules: Sequence[Rule]) -> Iterator[Match]:
    for index, rule in enumerate(rules):
        needs: list[str] = []
        forbids: list[str] = []
        for number, group in enumerate(alternatives(rule)):
            if len(group) == 1:
                (forbids if group[0].negated else needs).append(group[0].atom)
                continue
            # Alternatives conclude an atom of their own, which keeps many of them from multiplying.
            subject = VARIABLE * any(VARIABLE in claim.atom for claim in group)
            needs.append(either := f"{subject}{ABOUT}{ABOUT}{index} {number}")
            for claim in group:
                yield Match(-1, either, *(((), (claim.atom,)) if claim.negated else ((claim.atom,), ())))
        for claim in rule:
            if claim.role == CONCLUSION:
                yield Match(index, DENIED * claim.negated + claim.atom, tuple(needs), tuple(forbids))


def _bindings(atom: str, with_objects: bool) -> Iterator[tuple[str, str]]:
    """Each condition with a variable that `atom` satisfies, and the entity that it puts there."""
    subject, _, predicate = atom.partition(ABOUT)
    yield VARIABLE + ABOUT + predicate, subject
    cut = predicate.find(SPACE) + 1 if with_objects else 0
    while cut:
        yield subject + ABOUT + predicate[:cut] + VARIABLE, predicate[cut:]
        if predicate[cut:] == subject:
            yield VARIABLE + ABOUT + predicate[:cut] + VARIABLE, subject
        cut = predicate.find(SPACE, cut) + 1


def _can_trigger(condition: str) -> bool:
    """Whether `_bindings` finds it: the variable is its whole subject, or its last word."""
    return VARIABLE not in condition[1:-1] and not condition.startswith(VARIABLE + SPACE)


def _attend(clauses: Iterable[Match], domain: Collection[str]) -> list[Match]:
    """The instances whose positive conditions can be met, shallowest first."""
    matches: list[Match] = []
    possible: set[str] = set()
    waiting: defaultdict[str, list[Match]] = defaultdict(list)
    triggers: defaultdict[str, list[Match]] = defaultdict(list)
    made = 0

    def offer(match: Match) -> None:
        for atom in match.needs:
            if atom not in possible:
                waiting[atom].append(match)
                return
        matches.append(match)

    def instantiate(clause: Match, entity: str) -> None:
        nonlocal made
        if (made := made + 1) > MAX_MATCHES:
            raise ModelInputError(f"a context's rules apply in over {MAX_MATCHES:,} ways, which is the limit; split it")
        rule, head, needs, forbids, _ = clause
        needs = tuple([atom.replace(VARIABLE, entity) for atom in needs])
        forbids = forbids and tuple([atom.replace(VARIABLE, entity) for atom in forbids])
        offer(Match(rule, head.replace(VARIABLE, entity), needs, forbids, entity))

    for clause in clauses:
        open_needs = [atom for atom in clause.needs if VARIABLE in atom]
        if trigger := next(filter(_can_trigger, open_needs), None):
            triggers[trigger].append(clause)
        elif open_needs or VARIABLE in clause.head or any(VARIABLE in atom for atom in clause.forbids):
            for entity in domain:
                instantiate(clause, entity)
        else:
            offer(clause)
    with_objects = any(trigger.endswith(VARIABLE) for trigger in triggers)
    for match in matches:  # grows as it goes
        if (atom := match.head) in possible:
            continue
        possible.add(atom)
        for waiter in waiting.pop(atom, ()):
            offer(waiter)
        for condition, entity in _bindings(atom, with_objects):
            if condition in triggers and entity in domain:
                for clause in triggers[condition]:
                    instantiate(clause, entity)
    return matches


def _derive(matches: Iterable[Match], given: Collection[str] = ()) -> dict[str, Match]:
    """Each atom that follows if every negated condition holds, with its shallowest reason."""
    reasons: dict[str, Match] = {}
    waiting: defaultdict[str, list[Match]] = defaultdict(list)
    ready: list[Match] = []

    def offer(match: Match) -> None:
        missing = next((atom for atom in match.needs if atom not in reasons and atom not in given), None)
        (ready if missing is None else waiting[missing]).append(match)

    for match in matches:
        offer(match)
    for match in ready:  # grows as it goes
        if match.head not in reasons:
            reasons[match.head] = match
            for waiter in waiting.pop(match.head, ()):
                offer(waiter)
    return reasons


def _settle(matches: Sequence[Match], possible: Collection[str]) -> dict[str, bool]:
    """The truth of each atom of `possible` that has one."""
    values: dict[str, bool] = {}
    supports = Counter(match.head for match in matches)
    uses: defaultdict[str, list[tuple[int, bool]]] = defaultdict(list)
    unmet = []  # for each match, the conditions not yet known to hold; negative once one fails
    for index, match in enumerate(matches):
        conditions = [(atom, True) for atom in match.needs]
        conditions += [(atom, False) for atom in match.forbids if atom in possible]
        unmet.append(len(conditions))
        for atom, wanted in conditions:
            uses[atom].append((index, wanted))
    news = [(match.head, True) for match, count in zip(matches, unmet, strict=True) if not count]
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
        live = [match for match, count in zip(matches, unmet, strict=True) if count > 0 and match.head not in values]
        founded = _derive(live, values)
        if not (news := [(match.head, False) for match in live if match.head not in founded]):
            return values


class Memory:
    """Everything that follows from `rules`. `reasons` has the true atoms, each with the match that won."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = rules
        self.entities = dict.fromkeys(entities(rules))
        matches = _attend(_clauses(rules), self.entities)
        self.reasons = {match.head: match for match in reversed(matches)}
        self.undetermined: set[str] = set()
        if any(atom in self.reasons for match in matches for atom in match.forbids):
            values = _settle(matches, self.reasons)
            self.undetermined = self.reasons.keys() - values.keys()
            blocking = self.undetermined.union(atom for atom, value in values.items() if value)
            self.reasons = _derive(match for match in matches if blocking.isdisjoint(match.forbids))

    def holds(self, claim: Claim, entity: str = STRANGER) -> bool:
        return (claim.atom.replace(VARIABLE, entity) in self.reasons) != claim.negated


def suppositions(question: Rule) -> Rule:
    """A question's conditions as facts: "Can penguins fly?" supposes a new penguin."""
    facts = []
    for claim in question:
        if claim.role != CONCLUSION:
            subject, _, predicate = claim.atom.replace(VARIABLE, STRANGER).partition(ABOUT)
            facts.append(Claim(CONCLUSION, claim.negated, subject, predicate, claim.target))
    return tuple(facts)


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
        if len(goals) < len(claims) or any(VARIABLE in goal.atom for goal in goals):
            # The second claim only names the stranger, for "Is everyone mortal?".
            extra.append((*suppositions(claims), Claim(CONCLUSION, False, STRANGER, "")))
            if len(question.clauses) > 1 or any(len(group) > 1 for group in alternatives(claims)):
                goals = []
        return goals, self.memory(*extra)

    def memory(self, *extra: Rule) -> Memory:
        if extra not in self._memories:
            if len(self._memories) >= _MOST_MEMORIES:
                self._memories.popitem()
            self._memories[extra] = Memory([*self.theory.rules, *self.theory.definitions, *extra])
        return self._memories[extra]
