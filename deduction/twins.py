"""Pairs of problems that differ in one word and have opposite answers, at any depth up to 100.

A theory holds two chains of rules that mirror each other: at each step they have the same shape and the same
entities, and differ only in an attribute or a verb. One fact starts one of them, and the question asks about the
end of one of them. The twins differ in that fact. So each twin has a chain that succeeds and one that fails, both
of the full depth, and nothing short of following a chain from end to end shows which of them the question is on.
"""

from itertools import pairwise

from deduction.errors import InputError
from deduction.generation.dice import Dice, check_split
from deduction.generation.questions import variants
from deduction.generation.vocabulary import ANIMALS, ATTRIBUTES, PEOPLE, VERBS, made_up_word
from deduction.problem import Problem
from deduction.theory import IS, VARIABLE, Literal, Predicate, Rule, fact, literal
from deduction.writing import FORMS, Noun, write_literal, write_rule

MAX_DEPTH = 100

_ENTITIES = 4
_RELATION = 0.3
_GROUND_RULE = 0.15
_CHANGE_OF_SUBJECT = 0.5
_SECOND_CONDITION = 0.35
_CROSSOVER = 0.5
_NEGATED = 0.4
_DERIVED_CONDITION = 0.3


def generate_pair(depth: int, seed: int, split: str, index: int, made_up_words: bool = False) -> list[Problem]:
    """Two problems with the same question, whose atom takes `depth` steps to prove in one and to refute in the other.

    Their ids end in "a" and "b", and their labels hold under both semantics. With `made_up_words`, every name,
    attribute and verb is invented.
    """
    check_split(split)
    if not 0 <= depth <= MAX_DEPTH:
        raise InputError(f"cannot generate depth {depth}; choose a depth from 0 to {MAX_DEPTH}")
    name = f"twins{'-made-up' if made_up_words else ''}-D{depth}-{split}-{seed}-{index}"
    dice = Dice(name)
    people = dice.chance(0.5)
    chains = _MirroredChains(dice, _Words(dice, depth, people, made_up_words), depth)

    noun: Noun = "people" if people else "things"
    sentences = dice.shuffled(write_rule(rule, noun, dice.pick(FORMS)) for rule in chains.theory)
    place = dice.pick(range(len(sentences) + 1))
    question = Literal(chains.ends[0].atom, dice.chance(0.5))
    labels = {write_rule(chains.starters[chain]): question.positive == (chain == 0) for chain in dice.shuffled((0, 1))}
    return variants(name, sentences, place, labels, write_literal(question), depth)


class _Words:
    """Hands out each predicate once, so that rules connect only where they are meant to."""

    def __init__(self, dice: Dice, depth: int, people: bool, made_up: bool) -> None:
        self.dice, self.made_up = dice, made_up
        self.invented: set[str] = set()
        if made_up:
            names = [self._invent() for _ in range(_ENTITIES)]
            self.entities = [name.capitalize() if people else f"the {name}" for name in names]
        else:
            self.entities = dice.sample(PEOPLE if people else ANIMALS, _ENTITIES)
        # Few verbs in a short theory, so that they recur with different objects.
        verbs = [self._invent() + "s" if made_up else verb for verb in dice.sample(VERBS, 4 + depth // 2)]
        self.verbs = {entity: list(verbs) for entity in self.entities}
        self.attributes = list(ATTRIBUTES)

    def _invent(self) -> str:
        while (word := made_up_word(self.dice)) in self.invented:
            pass
        self.invented.add(word)
        return word

    def other_than(self, entity: str) -> str:
        return self.dice.pick([other for other in self.entities if other != entity])

    def predicates(self, count: int, *subjects: str) -> list[Predicate]:
        """Attributes, or relations to one entity that is none of `subjects`."""
        dice = self.dice
        if dice.chance(_RELATION):
            object_ = dice.pick([entity for entity in self.entities if entity not in subjects])
            if len(self.verbs[object_]) >= count:
                return [(dice.take(self.verbs[object_]), object_) for _ in range(count)]
        attributes = [dice.take(self.attributes) for _ in range(count)]
        return [(IS, self._invent() if self.made_up else attribute) for attribute in attributes]


class _MirroredChains:
    """`theory` and `starters[n]` together prove `ends[n]`, and leave the other end unprovable."""

    def __init__(self, dice: Dice, words: _Words, depth: int) -> None:
        self.dice, self.words = dice, words
        self.theory: list[Rule] = []
        for _ in range(dice.pick((1, 2))):
            self._add_distractor_chain(dice.pick((1, 2, 3)[:depth]) if depth else 1)

        subject = dice.pick(words.entities)
        decoy = words.other_than(subject)
        starts = words.predicates(2, subject, decoy)
        negated = depth > 0 and dice.chance(_NEGATED / 2)
        self.ends = [literal(subject, *start, not negated) for start in starts]
        self.starters = [fact(subject, *start) for start in (starts[::-1] if negated else starts)]
        # The decoy has both starting facts, so a reader that loses track of who is who cannot tell the twins apart.
        self.theory += [fact(decoy, *start) for start in starts]
        self.others_follow = True  # whether the chains may hold for entities other than their subject
        for level in range(1, depth + 1):
            # The chains have first call on the attributes: two for each step left, and four for this one's conditions.
            self._add_step(level, may_branch=len(words.attributes) >= 2 * (depth - level + 1) + 4)

    def _add_distractor_chain(self, length: int) -> None:
        subject = self.dice.pick(self.words.entities)
        predicates = [self.words.predicates(1, subject)[0] for _ in range(length + 1)]
        self.theory.append(fact(subject, *predicates[0], self.dice.chance(0.75)))
        for condition, conclusion in pairwise(predicates):
            self.theory.append(Rule((literal(VARIABLE, *condition),), literal(VARIABLE, *conclusion)))

    def _add_step(self, level: int, may_branch: bool) -> None:
        dice = self.dice
        subject, verb, object_ = self.ends[0].atom
        moves = verb != IS and dice.chance(_CHANGE_OF_SUBJECT)
        # "If something sees the cat then the cat is big" would let any other entity on the chain decide the answer.
        ground = dice.chance(_GROUND_RULE) or (moves and self.others_follow)
        self.others_follow &= not ground
        term = subject if ground else VARIABLE
        next_subject = object_ if moves else subject
        predicates = self.words.predicates(2, next_subject)
        links = [literal(term, *end.atom[1:], end.positive) for end in self.ends]
        conclusions = [literal(object_ if moves else term, *predicate) for predicate in predicates]
        self.ends = [literal(next_subject, *predicate) for predicate in predicates]

        if not (may_branch and dice.chance(_SECOND_CONDITION)):
            self.theory += [Rule((link,), conclusion) for link, conclusion in zip(links, conclusions, strict=True)]
            return
        self._add_conjunctions(links, self._side_condition(subject, term, level, holds=True), conclusions)
        if dice.chance(_CROSSOVER):
            # Rules that would join each chain to the other, so the second conditions have to be checked.
            self._add_conjunctions(links, self._side_condition(subject, term, level, holds=False), conclusions[::-1])

    def _add_conjunctions(self, links: list[Literal], side: Literal, conclusions: list[Literal]) -> None:
        for link, conclusion in zip(links, conclusions, strict=True):
            self.theory.append(Rule((link, side) if self.dice.chance(0.5) else (side, link), conclusion))

    def _side_condition(self, subject: str, term: str, level: int, holds: bool) -> Literal:
        """A condition that holds for `subject`, or fails. Either way its predicate is true of somebody."""
        positive = not self.dice.chance(_NEGATED)
        bearer = subject if positive == holds else self.words.other_than(subject)
        [predicate] = [stated] = self.words.predicates(1, subject, bearer)
        if positive and level > 1 and self.dice.chance(_DERIVED_CONDITION):
            [stated] = self.words.predicates(1, bearer)
            self.theory.append(Rule((literal(VARIABLE, *stated),), literal(VARIABLE, *predicate)))
        self.theory.append(fact(bearer, *stated))
        return literal(term, *predicate, positive)
