"""Step 3, update, at inference: one truth value for each atom, iterated to a fixed point.

Only rules whose conditions are matched are ever instantiated, so the work grows with the matches. Negation is
by failure, in the well-founded sense: an atom on a loop through "not" stays undetermined.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from .errors import ModelInputError
from .fc_claims import CONCLUSION, SOMEONE, Claim, Mark, Reading, Rule
from .fc_counting import applies_over
from .fc_theory import Theory, alternatives, entities, logical_form
from .logical_form import IS, VARIABLE, Atom, Either, Implication, Literal, Phrase

MAX_MATCHES = 2_000_000
_MOST_MEMORIES = 8
STRANGER: Phrase = (Mark.STRANGER,)
Finding = Atom | Literal  # an atom, or its denial


class Match(NamedTuple):
    """A rule with one conclusion. `entity` is what stands for its variable, once there is one."""

    rule: int
    head: Finding
    needs: tuple[Atom, ...]
    forbids: tuple[Atom, ...]
    entity: Phrase = ()


def finding(literal: Literal) -> Finding:
    return literal.atom if literal.positive else literal


def _clauses(forms: Iterable[Implication]) -> Iterator[Match]:
    for index, (conditions, conclusions, _) in enumerate(forms):
        needs: list[Atom] = []
        forbids: list[Atom] = []
        for number, condition in enumerate(conditions):
            if isinstance(condition, Literal):
                (needs if condition.positive else forbids).append(condition.atom)
                continue
            assert isinstance(condition, Either)
            # Alternatives conclude an atom of their own, which keeps many of them from multiplying.
            subject = SOMEONE * any(atom.has() for atom, _ in condition.options)
            needs.append(either := Atom(subject, Mark.EITHER, (str(index), str(number))))
            for atom, positive in condition.options:
                yield Match(-1, either, *(((atom,), ()) if positive else ((), (atom,))))
        for conclusion in conclusions:
            assert isinstance(conclusion, Literal)
            yield Match(index, finding(conclusion), tuple(needs), tuple(forbids))


def _bindings(atom: Atom, with_objects: bool) -> Iterator[tuple[tuple[Phrase, str, Phrase], Phrase]]:
    """Each condition with a variable that `atom` satisfies, and the entity that it puts there."""
    subject, verb, object_ = atom
    yield (SOMEONE, verb, object_), subject
    for cut in range(verb == IS, len(object_) * with_objects):
        yield (subject, verb, object_[:cut] + SOMEONE), object_[cut:]
        if object_[cut:] == subject:
            yield (SOMEONE, verb, object_[:cut] + SOMEONE), subject


def _can_trigger(condition: Atom) -> bool:
    """Whether `_bindings` finds it: the variable is its whole subject, or its last word."""
    subject, _, object_ = condition
    return VARIABLE not in object_[:-1] and (subject == SOMEONE or (VARIABLE in object_ and VARIABLE not in subject))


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


def _too_many() -> ModelInputError:
    return ModelInputError(f"a context's rules apply in over {MAX_MATCHES:,} ways, which is the limit; split it")


def _is_general(clause: Match) -> bool:
    head = clause.head if isinstance(clause.head, Atom) else clause.head.atom
    return any(map(Atom.has, (head, *clause.needs, *clause.forbids)))


def _refuse_early(clauses: Sequence[Match], domain: Collection[Phrase]) -> None:
    own = [(one.head, one.needs, next(filter(_can_trigger, one.needs), None)) for one in clauses]
    for_everyone = sum(not trigger and _is_general(one) for one, (_, _, trigger) in zip(clauses, own, strict=True))
    room = MAX_MATCHES - for_everyone * len(domain)
    if room < 0 or applies_over(room, own, domain, lambda atom: _bindings(atom, True)):
        raise _too_many()


def _attend(clauses: Sequence[Match], domain: Collection[Phrase]) -> list[Match]:
    """The instances whose positive conditions can be met, shallowest first."""
    if len(clauses) * len(domain) > MAX_MATCHES:
        _refuse_early(clauses, domain)
    agenda = _Agenda()
    triggers: defaultdict[tuple[Phrase, str, Phrase], list[Match]] = defaultdict(list)
    made = 0

    def instantiate(clause: Match, entity: Phrase) -> None:
        nonlocal made
        if (made := made + 1) > MAX_MATCHES:
            raise _too_many()
        rule, head, needs, forbids, _ = clause
        needs = tuple([atom.about(entity) for atom in needs])
        forbids = forbids and tuple([atom.about(entity) for atom in forbids])
        agenda.offer(Match(rule, head.about(entity), needs, forbids, entity))

    for clause in clauses:
        if trigger := next(filter(_can_trigger, clause.needs), None):
            triggers[trigger].append(clause)
        elif _is_general(clause):
            for entity in domain:
                instantiate(clause, entity)
        else:
            agenda.offer(clause)
    with_objects = any(VARIABLE in object_ for _, _, object_ in triggers)
    for _, atom, _, _, _ in agenda.run(()):
        for condition, entity in _bindings(atom, with_objects) if isinstance(atom, Atom) else ():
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
        founded = {match.head for match in _Agenda(values).run(live)}
        if not (news := [(match.head, False) for match in live if match.head not in founded]):
            return values


class Memory:
    """Everything that follows from `rules`. `reasons` has the true atoms, each with the match that won."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.entities = dict.fromkeys(entities(rules))
        matches = _attend(list(_clauses(map(logical_form, rules))), self.entities)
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
        if len(goals) < len(claims) or any(goal.atom.has() for goal in goals):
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
