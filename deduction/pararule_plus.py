"""PARARULE-Plus, regenerated: the paper's Algorithm 1 over the authors' templates, in `words/pararule_plus.toml`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from deduction.errors import InputError
from deduction.generation.dice import Dice, check_split, home_split
from deduction.generation.questions import LogicalQuestion, labelled, numbered
from deduction.problem import Problem
from deduction.prover import SEMANTICS, Prover
from deduction.theory import IS, VARIABLE, Literal, Rule, literal
from deduction.word_lists import read_lists
from deduction.writing import Form, capitalized, write_literal, write_rule

DEPTHS = (2, 3, 4, 5)

_WORDS = read_lists("pararule_plus")
# The four families ask 36 questions a round, which gives the split sizes of the paper's Table 2 within 0.4%.
_THEORIES_PER_FAMILY = {"train": 2500, "validation": 449, "test": 75}
_FORMS: dict[str, Form] = {">": "if", "=>": "all", ":": "bare"}


def generate_problems(depth: int, split: str, balanced: bool = False) -> Iterator[Problem]:
    """Every problem of one split, the four families in turn.

    As published, each chain's conclusion is asked once plainly (true) and once negated (false), and tagged with
    `depth` even where a shorter proof exists. `balanced` keeps the contexts, but asks the same thing of an entity
    for which it is provable, as near to `depth` as the context allows, and of one for which it is not. Those
    questions have the prover's depth.
    """
    check_split(split)
    if depth not in DEPTHS:
        raise InputError(f"PARARULE-Plus has no depth {depth}; choose 2, 3, 4 or 5")
    templates = [_Template(family, depth) for family in _WORDS["families"]]
    indices = range(_THEORIES_PER_FAMILY[split])
    return (template.problem(split, index, balanced) for index in indices for template in templates)


def _literal(notation: str, subject: str | None = None) -> Literal:
    """The slots become `str.format` fields, so a template is written and proved only once."""
    slots = [f"{{{slot}}}" for slot in notation.removeprefix("~").split()]
    subject = subject or slots.pop(0)
    return literal(subject, slots[0] if len(slots) == 2 else IS, slots[-1], not notation.startswith("~"))


class _Template:
    def __init__(self, name: str, depth: int) -> None:
        self.name, self.depth, family = f"{name}-D{depth}", depth, _WORDS["families"][name]
        theory = [Rule((), _literal(notation)) for notation in family["facts"]]
        self.sentences = [write_rule(rule) for rule in theory]
        for notation in family["rules"][str(depth)]:
            body, arrow, head = re.split("(=>|>|:)", notation)
            theory.append(Rule(tuple(_literal(part, VARIABLE) for part in body.split(",")), _literal(head, VARIABLE)))
            self.sentences.append(write_rule(theory[-1], family["noun"][0], _FORMS[arrow]))
        self.goals = [_literal(notation) for notation in family["questions"][str(depth)]]

        self.pools = dict(_WORDS["pools"])
        for pool, entries in family["attributes"].items():
            dated = (entry.partition("@") for entry in entries)
            self.pools[pool] = [word for word, _, first_depth in dated if int(first_depth or 0) <= depth]
        self.slot_counts = Counter(slot[0] for slot in sorted(set(re.findall(r"{(..)}", "".join(self.sentences)))))

        self.provers = [Prover(theory, semantics) for semantics in SEMANTICS]
        # Some chains end in an attribute that every entity has, so contrasts come from the nearest depths instead.
        proved = self.provers[0].proved
        derived = [Literal(atom) for atom, level in proved.items() if level and atom.verb == IS]
        derived = [goal for goal in derived if all(prover.verdict(goal).answer for prover in self.provers)]
        derived.sort(key=lambda goal: (abs(proved[goal.atom] - depth), goal not in self.goals))
        self.contrasts = [(goal, foils) for goal in derived if (foils := self._foils(goal))][: len(self.goals)]

    def _foils(self, goal: Literal) -> list[Literal]:
        """The goal about each other entity of its pool for which neither semantics can prove it.

        Hunters and prey have attributes of their own, so a foil from the other pool would give its answer away.
        """
        subject, verb, object_ = goal.atom
        others = [literal(entity, verb, object_) for entity in self.provers[0].entities if entity[1] == subject[1]]
        return [other for other in others if all(prover.verdict(other).answer is False for prover in self.provers)]

    def _draw_words(self, dice: Dice, split: str) -> dict[str, str]:
        while True:
            drawn = {pool: dice.sample(self.pools[pool], count) for pool, count in self.slot_counts.items()}
            words = {f"{pool}{number}": word for pool in drawn for number, word in enumerate(drawn[pool])}
            # A theory determines its questions, so giving those one split keeps the theory out of the others.
            if home_split([(goal.atom.subject + goal.atom.object).format_map(words) for goal in self.goals]) == split:
                return words

    def _questions(self, dice: Dice, balanced: bool) -> Iterator[LogicalQuestion]:
        if not balanced:
            for (atom, _), positive in product(self.goals, (True, False)):
                yield LogicalQuestion(Literal(atom, positive), positive, self.depth)
            return
        for goal, foils in self.contrasts:
            positive = dice.chance(0.5)
            for atom, _ in dice.shuffled([goal, dice.pick(foils)]):
                yield labelled(self.provers[0], Literal(atom, positive))

    def problem(self, split: str, index: int, balanced: bool) -> Problem:
        name = f"{self.name}-{split}-{index}"
        dice = Dice("pararule-plus", name)
        words, asked = self._draw_words(dice, split), self._questions(dice, balanced)
        context = " ".join([capitalized(sentence.format_map(words)) for sentence in self.sentences])
        return Problem(name, context, numbered(name, asked, lambda q: capitalized(write_literal(q).format_map(words))))
