"""Small theories with no chain deeper than 2, in which each condition of each rule decides some answer.

A random theory seldom shows whether a reader has seen the "not" in a second condition. Here the facts are made to
measure: for one entity all of a rule's conditions hold, and for another just one fails, often by a single word.
"""

from collections.abc import Iterator
from functools import partial

from deduction.generation.dice import Dice, check_split
from deduction.generation.questions import LogicalQuestion, numbered
from deduction.generation.shallow_wording import Statement, Words, write, write_question
from deduction.problem import UNKNOWN, Problem, Question
from deduction.prover import Prover
from deduction.theory import IS, VARIABLE, Atom, Literal, Predicate, Rule

MAX_DEPTH = 2
_QUESTIONS = 8
_NEGATED_CONDITION, _NEGATED_CONCLUSION = 0.27, 0.15
_NEAR_MISS = 0.7


def generate_shallow(split: str, index: int, everyday: bool = False, open_world: bool = False) -> Problem:
    """In RuleTaker's English or, with `everyday`, with kinds, plurals, abilities, phrases, "or" and lists too."""
    check_split(split)
    name = f"shallow{'-everyday' * everyday}{'-open' * open_world}-{split}-{index}"
    dice = Dice(name)
    while True:
        words = Words(dice, everyday)
        draft = _Draft(dice, words, open_world)
        statements = dice.shuffled(draft.statements())
        asked = list(_labelled(draft, statements))[:_QUESTIONS]
        said = [literal for statement in statements for literal in statement.conditions + statement.conclusions]
        if asked and not (everyday and words.overlap({atom[1:] for atom, _ in said + [q.literal for q in asked]})):
            break
    context = " ".join(write(dice, words, statement) for statement in statements)
    questions = numbered(name, asked, partial(write_question, dice, words))
    first, *others = asked
    other = next((other for other in others if other.literal.atom.subject == first.literal.atom.subject), None)
    if everyday and not open_world and dice.chance(0.3) and other:
        both = write(dice, words, Statement((), (first.literal, other.literal)))
        questions.append(Question(f"{name}-0", both, first.label and other.label, max(first.depth, other.depth)))
    return Problem(name, context, questions)


def _labelled(draft: "_Draft", statements: list[Statement]) -> Iterator[LogicalQuestion]:
    """Nothing, for a theory that contradicts itself or goes too deep. A coin decides if a question is negated."""
    dice, open_world = draft.dice, draft.open_world
    # The prover's own variable would also range over objects, and find that "a key" is someone who does not fly.
    written = (rule for statement in statements for rule in statement.rules())
    rules = list(dict.fromkeys(rule.about(entity) for rule in written for entity in draft.words.entities))
    if open_world:
        rules = [Rule(tuple(map(_affirmed, conditions)), _affirmed(conclusion)) for conditions, conclusion in rules]
    prover = Prover(rules)
    proved = prover.proved
    is_contradictory = prover.contradictions or any(_affirmed(Literal(atom, False)).atom in proved for atom in proved)
    if is_contradictory or prover.undetermined or max(proved.values(), default=0) > MAX_DEPTH:
        return
    for atom in dict.fromkeys(draft.asked):
        literal, denial = Literal(atom, dice.chance(0.5)), _affirmed(Literal(atom, False)).atom
        answer, depth, _ = prover.verdict(literal)
        if denial in proved:
            yield LogicalQuestion(literal, not literal.positive, proved[denial])
        elif depth is not None and depth <= MAX_DEPTH:
            yield LogicalQuestion(literal, UNKNOWN if open_world and atom not in proved else bool(answer), depth)


def _affirmed(literal: Literal) -> Literal:
    """In the open world "not big" has to be proved, like any other property."""
    atom, positive = literal
    return literal if positive else Literal(atom._replace(verb=f"not {atom.verb}"))


class _Draft:
    def __init__(self, dice: Dice, words: Words, open_world: bool) -> None:
        self.dice, self.words, self.open_world = dice, words, open_world
        self.facts: dict[Atom, bool | None] = {}  # None for an atom that is to stay unstated
        self.rules: list[Statement] = []
        self.asked: list[Atom] = []

    def statements(self) -> list[Statement]:
        dice, entities = self.dice, self.words.entities
        for _ in range(dice.pick((0, 1, 1, 1, 1, 2, 2, 2))):
            self.rules.append(self._rule())
        for rule in reversed(self.rules):
            for entity in dice.sample(entities, 2):
                self._arrange(rule, entity, fires=dice.chance(0.55))
                self.asked += [conclusion.atom.about(entity) for conclusion in rule.conclusions]
            head = dice.pick(rule.conclusions).atom
            near_misses = [self._near(head.about(entity)), head._replace(subject=dice.pick(entities))]
            self.asked += near_misses[: dice.pick((1, 2))]
        if dice.chance(0.5):
            self.asked.append(missing := Atom(dice.pick(entities), *self.words.predicate()))
            self._make(Literal(missing), holds=False)
        for entity in entities:
            if not any(atom.subject == entity and positive for atom, positive in self.facts.items()):
                self.facts[Atom(entity, *self.words.predicate())] = True
        stated = [Literal(atom, positive) for atom, positive in self.facts.items() if positive is not None]
        others = [*self.facts, *(self._near(atom) for atom, _ in stated)]
        self.asked = [*dice.sample(self.asked, _QUESTIONS - 2), *dice.shuffled(others)]
        return [*self.rules, *self._grouped(stated)]

    def _grouped(self, facts: list[Literal]) -> Iterator[Statement]:
        while facts:
            together = [fact for fact in facts if fact.atom.subject == facts[0].atom.subject]
            together = together[: self.dice.pick((1, 1, 1, 2, 2, 3)) if self.words.everyday else 1]
            facts = [fact for fact in facts if fact not in together]
            yield Statement((), tuple(together))

    def _rule(self) -> Statement:
        """A second rule most often has the first one's conclusion as a condition."""
        dice, words = self.dice, self.words
        is_general = dice.chance(0.7 if words.everyday else 0.55)  # all of it is about the variable
        has_variable = is_general or dice.chance(0.65)
        counts = (1, 1, 1, 1, 2, 2, 3) if words.everyday else (1, 1, 1, 2, 2, 2, 2, 3)
        if words.everyday and not self.rules and dice.chance(0.03):  # "Everyone is mortal"
            return Statement((), (Literal(Atom(VARIABLE, *words.predicate())),))
        of_kinds = words.everyday and dice.chance(0.15)
        predicates = [words.predicate(kind=1 if of_kinds else 0.5 * (place == 0)) for place in range(dice.pick(counts))]
        signs = [not dice.chance(_NEGATED_CONDITION) for _ in predicates]
        if self.rules and dice.chance(0.8):
            link, place = dice.pick(self.rules[0].conclusions), dice.pick(range(len(predicates)))
            predicates[place] = link.atom[1:]
            signs[place] = link.positive if dice.chance(0.75) else signs[place]

        def subject(earlier: list[Predicate]) -> str:
            if is_general or (has_variable and dice.chance(0.4)):
                return VARIABLE
            objects = [object_ for verb, object_ in earlier if verb != IS and object_ in words.entities]
            return dice.pick(objects if objects and dice.chance(0.5) else words.entities)

        subjects = [subject(predicates[:place]) for place in range(len(predicates))]
        if has_variable and VARIABLE not in subjects:
            subjects[0 if dice.chance(0.8) else -1] = VARIABLE
        about, count = subject(predicates), dice.pick((1, 1, 1, 1, 2)) if words.everyday else 1
        return Statement(
            tuple(Literal(Atom(who, *what), sign) for who, what, sign in zip(subjects, predicates, signs, strict=True)),
            tuple(Literal(Atom(about, *words.predicate()), not dice.chance(_NEGATED_CONCLUSION)) for _ in range(count)),
            any_will_do=words.everyday and len(predicates) > 1 and dice.chance(0.6 if of_kinds else 0.25),
        )

    def _arrange(self, rule: Statement, entity: str, fires: bool) -> None:
        """Add facts so that the rule fires for `entity`, or fails, and a single condition could turn it."""
        decisive = self.dice.pick(rule.conditions) if rule.conditions else None
        for condition in rule.conditions:
            self._make(condition.about(entity), holds=fires if condition == decisive else not rule.any_will_do)

    def _make(self, literal: Literal, holds: bool) -> None:
        dice, (atom, positive) = self.dice, literal
        if atom in self.facts:
            return
        self.facts[atom] = None
        is_stated = holds if self.open_world else holds == positive
        for rule in self.rules:
            if any(conclusion.atom.about(atom.subject) == atom for conclusion in rule.conclusions):
                return self._arrange(rule, atom.subject, fires=is_stated)
        if is_stated:
            self.facts[atom] = positive or not self.open_world
        elif dice.chance(0.15):
            self.facts[atom] = self.open_world and not positive
        elif dice.chance(_NEAR_MISS):
            # One near miss, or several that between them may have every word of the atom.
            single = [self._near(atom)] if dice.chance(0.4) else []
            for near in single or [Atom(atom.subject, *predicate) for predicate in self.words.near(atom[1:])]:
                self.facts.setdefault(near, positive or not self.open_world)

    def _near(self, atom: Atom) -> Atom:
        """With another subject, or a predicate that differs in one word."""
        if self.dice.chance(0.45):
            others = [entity for entity in self.words.entities if entity != atom.subject]
            return atom._replace(subject=self.dice.pick(others))
        return Atom(atom.subject, *self.words.near(atom[1:])[0])
