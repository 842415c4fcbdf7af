"""Problems with RuleTaker's English, theory sizes and question mix, as measured on its dev files."""

from collections.abc import Container
from itertools import product
from typing import NamedTuple

from deduction.errors import InputError
from deduction.generation.dice import Dice, check_split, home_split
from deduction.generation.questions import LogicalQuestion, numbered
from deduction.grounding import GroundAtom
from deduction.problem import Problem
from deduction.prover import Prover
from deduction.theory import IS, VARIABLE, Atom, Literal, Rule, literal
from deduction.word_lists import read_lists
from deduction.writing import FORMS, Noun, write_rule

_LISTS = read_lists("ruletaker")
PEOPLE, ANIMALS = _LISTS["people"], _LISTS["animals"]

_GROUND_RULE = 0.16
_SECOND_CONDITION = 0.47
_RELATION = 0.62
_NEGATED_FIRST_CONDITION = 0.2
_NEGATED_SECOND_CONDITION = 0.45
_NEGATIVE_CONCLUSION = 0.26
_NEGATIVE_FACT = 0.22
_SHORT_THEORY = 5  # theories this short are few enough to be drawn twice, so each belongs to one split


class LogicalProblem(NamedTuple):
    id: str
    theory: list[Rule]
    questions: list[LogicalQuestion]


def generate_problem(seed: int, split: str, index: int, max_depth: int = 5) -> Problem:
    """One theory and its questions, half of them true. No question is deeper than `max_depth`, if that is below 5.

    As in RuleTaker, a few unprovable questions otherwise fail deeper than the deepest proof.
    """
    name, theory, questions = generate_logical_problem(seed, split, index, max_depth)
    dice = Dice("ruletaker wording", seed, split, index)
    noun: Noun = "people" if dice.chance(0.5) else "things"
    context = " ".join([write_rule(rule, noun, dice.pick(FORMS) if rule.conditions else "if") for rule in theory])
    return Problem(name, context, numbered(name, questions))


def generate_logical_problem(seed: int, split: str, index: int, max_depth: int = 5) -> LogicalProblem:
    """The logical forms of `generate_problem` with the same arguments, sentence for sentence."""
    check_split(split)
    if not 0 <= max_depth <= 5:
        raise InputError(f"max_depth is {max_depth}; RuleTaker-style problems have depths from 0 to 5")
    dice = Dice("ruletaker", seed, split, index)
    depth = min(dice.pick(_LISTS["depths"]), max_depth)
    relations, negation = dice.chance(0.5), dice.chance(0.5)
    while True:
        draft = _Draft(dice, depth, relations, negation)
        theory = draft.theory()
        if not theory or (len(theory) <= _SHORT_THEORY and home_split(sorted(theory)) != split):
            continue
        prover = Prover(theory)
        is_decided = not (prover.contradictions or prover.undetermined)
        if is_decided and (questions := _questions(dice, prover, draft, max_depth)):
            family = ("Rel" if relations else "Att") + ("Neg" if negation else "Noneg")
            return LogicalProblem(f"{family}-D{depth}-{split}-{seed}-{index}", theory, questions)


def _questions(dice: Dice, prover: Prover, draft: "_Draft", limit: int) -> list[LogicalQuestion]:
    """Two proven literals at each depth, then as many unproven atoms, up to half of them rule conclusions."""
    proved, denied, depth = prover.proved, prover.denied, draft.depth
    levels: dict[int, list[tuple[Atom, bool]]] = {}
    for depths, positive in ((proved, True), (denied, False)):
        for atom, level in depths.items():
            levels.setdefault(level, []).append((atom, positive))
    if any(level not in levels for level in range(depth + 1)):
        return []
    questions = []
    for level, label in product(range(depth + 1), (True, False)):
        atom, positive = dice.pick(levels[level])
        questions.append(LogicalQuestion(Literal(atom, positive == label), label, level))

    conclusions = prover.unproved_conclusions
    failing = dice.sample([atom for atom in conclusions if atom not in denied], depth + 1)
    unproven = {atom: prover.verdict(Literal(atom)).depth or 0 for atom in failing}
    unproven = {atom: level for atom, level in unproven.items() if level <= limit or limit == 5}
    taken: set[GroundAtom] = {*proved, *denied, *conclusions}
    others = [other for name in prover.entities for said in draft.predicates if (other := (name, *said)) not in taken]
    unproven |= {Atom(*other): 0 for other in dice.sample(others, len(questions) - len(unproven))}
    label = dice.chance(0.5)
    for atom in list(unproven)[: len(unproven) // 2 * 2]:
        questions.append(LogicalQuestion(Literal(atom, not label), label, unproven[atom]))
        label = not label
    return questions


class _Draft:
    """One attempt at a theory: a chain of the wanted depth, then random facts and rules that seldom shorten it."""

    def __init__(self, dice: Dice, depth: int, relations: bool, negation: bool) -> None:
        self.dice, self.depth, self.negation = dice, depth, negation
        self.entities = dice.sample(ANIMALS if relations else PEOPLE, dice.pick(_LISTS["entities_by_depth"][depth]))
        attributes, count = (_LISTS["animal_attributes"], 5) if relations else (_LISTS["people_attributes"], 7)
        self.attributes = [(IS, attribute) for attribute in dice.sample(attributes, count)]
        pairs = list(product(dice.sample(_LISTS["verbs"], 3 if relations else 0), self.entities))
        self.predicates, self.relations = self.attributes + pairs, pairs if len(self.entities) > 1 else []
        self.facts: list[Atom] = []
        self.rules: list[Rule] = []
        self.chain: dict[Atom, int] = {}  # the planted atoms and their depths
        self.absent: list[Atom] = []  # atoms that the chain needs to stay unprovable

    def theory(self) -> list[Rule]:
        dice = self.dice
        if not self._plant_chain():
            return []
        counts = _LISTS["facts_at_depth_5"] if self.depth == 5 else _LISTS["facts_by_entities"][len(self.entities)]
        fact_count = dice.pick(counts)
        negative_share = _NEGATIVE_FACT * self.negation / (2 if self.depth == 5 else 1)
        negative_count = sum([dice.chance(negative_share) for _ in range(fact_count - len(self.facts))])
        wanted, taken = fact_count - negative_count, {*self.chain, *self.absent}
        self.facts += self._new_atoms(wanted - len(self.facts), taken, tries=wanted * 4)

        # One pass over the rules finds nearly all that is provable; the prover has the last word.
        known: set[GroundAtom] = set(self.facts)
        for rule in self.rules:
            known.update(self._conclusions(rule, known))
        spare_rules = dice.pick(_LISTS["rules_by_depth"][self.depth]) - len(self.rules)
        denials = [self.negation and dice.chance(_NEGATIVE_CONCLUSION) for _ in range(spare_rules)]
        for denial in sorted(denials):
            self._add_rule(known, positive=not denial)

        denied = self._new_atoms(fact_count - len(self.facts), known, tries=negative_count * 3)
        facts = [*map(Literal, self.facts), *(Literal(atom, False) for atom in denied)]
        return dice.shuffled([Rule((), fact) for fact in facts] + self.rules)

    def _new_atoms(self, count: int, taken: Container[GroundAtom], tries: int) -> list[Atom]:
        atoms: list[Atom] = []
        for _ in range(tries):
            if len(atoms) >= count:
                break
            if (atom := self._atom(self.dice.pick(self.entities))) not in taken and atom not in atoms:
                atoms.append(atom)
        return atoms

    def _atom(self, subject: str) -> Atom:
        """A random atom about `subject`. RuleTaker never writes that an entity chases itself."""
        while True:
            relation = self.relations and self.dice.chance(_RELATION)
            verb, object_ = self.dice.pick(self.relations if relation else self.attributes)
            if object_ != subject:
                return Atom(subject, verb, object_)

    def _next_subject(self, conditions: list[Literal]) -> str:
        """Each clause of a rule is about the first subject, or an entity that an earlier clause has as object."""
        objects = [atom.object for atom, _ in conditions if atom.verb != IS]
        return self.dice.pick(objects) if objects and self.dice.chance(0.45) else conditions[0].atom.subject

    def _fresh_atom(self, conditions: list[Literal], entity: str) -> Atom | None:
        """An atom for a rule's next clause which, about `entity`, the chain does not use yet."""
        for _ in range(20):
            atom = self._atom(self._next_subject(conditions))
            if (instance := atom.about(entity)) not in self.chain and instance not in self.absent:
                return atom
        return None

    def _plant_chain(self) -> bool:
        dice = self.dice
        last = self._atom(dice.pick(self.entities))
        starts_negated = self.negation and self.depth > 0 and dice.chance(_NEGATED_FIRST_CONDITION)
        self._plant(last, not starts_negated)
        for level in range(1, self.depth + 1):
            conditions, entity = self._planted_conditions(Literal(last, level > 1 or not starts_negated), level)
            if not (head := self._fresh_atom(conditions, entity)):
                return False
            last = head.about(entity)
            denial = self.negation and level == self.depth and dice.chance(0.12 if level == 5 else 0.3)
            if denial:
                self.absent.append(last)
            else:
                self.chain[last] = level
            self.rules.append(Rule(tuple(conditions), Literal(head, not denial)))
        return True

    def _plant(self, atom: Atom, stated: bool) -> None:
        if stated:
            self.facts.append(atom)
            self.chain[atom] = 0
        else:
            self.absent.append(atom)

    def _planted_conditions(self, link: Literal, level: int) -> tuple[list[Literal], str]:
        """Conditions that hold once `link` does, and the entity that stands for their variable."""
        dice = self.dice
        entity, verb, object_ = link.atom
        general = not dice.chance(_GROUND_RULE) or entity == object_
        first = literal(VARIABLE if general else entity, verb, object_, link.positive)
        if not dice.chance(_SECOND_CONDITION):
            return [first], entity
        leads = [atom for atom in self.chain if atom.object == entity != atom.subject and entity != object_]
        if leads and dice.chance(0.3):  # "If something sees the cat and the cat is big"
            lead = dice.pick(leads)
            return [Literal(lead._replace(subject=VARIABLE) if general else lead), link], lead.subject

        positive = not (self.negation and dice.chance(_NEGATED_SECOND_CONDITION))
        other = self._next_subject([first])
        about = entity if other == VARIABLE else other
        planted = self.chain if positive else self.absent
        reusable = [old for old in planted if old.subject == about and old != link.atom and old.object != other]
        room = self.relations or len(self.chain) + len(self.absent) + self.depth - level + 1 < len(self.attributes)
        if reusable and (not room or dice.chance(0.6)):
            atom = dice.pick(reusable)._replace(subject=other)
        elif room and (fresh := self._fresh_atom([first], entity)) and fresh.about(entity).object != entity:
            atom = fresh
            self._plant(atom.about(entity), positive)
        else:
            return [first], entity
        second = Literal(atom, positive)
        swap = positive and atom.subject == first.atom.subject and dice.chance(0.5)
        return [second, first] if swap else [first, second], entity

    def _conclusions(self, rule: Rule, known: set[GroundAtom]) -> list[GroundAtom]:
        conditions, ((subject, verb, object_), _) = rule
        matches = self.entities
        for atom, positive in conditions:
            if atom.subject == VARIABLE:
                matches = [name for name in matches if ((name, atom.verb, atom.object) in known) == positive]
            elif (atom in known) != positive:
                return []
        return [(name if subject == VARIABLE else subject, verb, object_) for name in matches]

    def _add_rule(self, known: set[GroundAtom], positive: bool) -> None:
        for _ in range(8):
            if rule := self._random_rule(positive):
                concluded = self._conclusions(rule, known)
                clashes = (self._breaks_chain(rule, atom) for atom in concluded)
                if not any(clashes) if positive else known.isdisjoint(concluded):
                    known.update(concluded if positive else ())
                    self.rules.append(rule)
                    return

    def _breaks_chain(self, rule: Rule, atom: GroundAtom) -> bool:
        """Whether proving `atom` by `rule` would block the chain or skip part of it."""
        if atom not in self.chain:
            return atom in self.absent
        head = Atom(*atom)
        premises = [self.chain.get(premise.about(head.subject), 0) for premise, positive in rule.conditions if positive]
        return max(premises, default=0) + 1 < self.chain[head]

    def _random_rule(self, positive: bool) -> Rule | None:
        dice = self.dice
        first = self._atom(dice.pick(self.entities) if dice.chance(_GROUND_RULE) else VARIABLE)
        conditions = [Literal(first, not (self.negation and dice.chance(_NEGATED_FIRST_CONDITION)))]
        if dice.chance(_SECOND_CONDITION):
            negated = self.negation and (not conditions[0].positive or dice.chance(_NEGATED_SECOND_CONDITION))
            conditions.append(Literal(self._atom(self._next_subject(conditions)), not negated))
        head = self._atom(self._next_subject(conditions))
        repeats = len({head, *[atom for atom, _ in conditions]}) <= len(conditions)
        return None if repeats else Rule(tuple(conditions), Literal(head, positive))
