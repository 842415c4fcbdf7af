"""The English of the triplets: their words, and one of several sentences for each formula."""

import re
from collections.abc import Sequence

from deduction.generation.dice import Dice
from deduction.generation.vocabulary import made_up_word
from deduction.logic.formulas import is_compound, literals
from deduction.logical_form import IS, Compound, Formula, Literal, Quantified, Variable
from deduction.theory import Predicate
from deduction.verbs import third_person
from deduction.word_lists import read_lists
from deduction.writing import capitalized, with_article, write_predicate

_EDITIONS = read_lists("triplets")


class English:
    """It hands out each property once, so that sentences connect only where they are meant to."""

    def __init__(self, dice: Dice, split: str, made_up: bool) -> None:
        self.dice, self.made_up = dice, made_up
        self.lists = lists = _EDITIONS["held_out" if split == "test" else "usual"]
        people = dice.sample([(name, "she") for name in lists["women"]] + [(name, "he") for name in lists["men"]], 2)
        self.pronouns = {made_up_word(dice).capitalize() if made_up else name: he for name, he in people}
        self._pools: list[list[Predicate]] = [
            [(IS, adjective) for adjective in lists["adjectives"]],
            [(IS, with_article(noun)) for noun in lists["nouns"]],
            [(third_person(verb), "") for verb in lists["lone_verbs"]],
            [("has", possession) for possession in lists["possessions"]],
            [(third_person(verb), thing) for verb in lists["verbs"] for thing in lists["things"]],
        ]

    def properties(self, count: int) -> list[Predicate]:
        """All of one shape, so that no count of words tells them apart."""
        pool = self.dice.pick([pool for pool in (*self._pools, self._pools[0]) if len(pool) >= count])
        taken = [self.dice.take(pool) for _ in range(count)]
        return [self._invented(*real) for real in taken] if self.made_up else taken

    def _invented(self, verb: str, rest: str) -> Predicate:
        word = made_up_word(self.dice)
        if verb in (IS, "has"):
            return verb, f"a {word}" if " " in rest else word
        return f"{word}s", rest and f"{made_up_word(self.dice)}s"

    def sentence(self, formula: Formula) -> str:
        text = self._general(formula) if isinstance(formula, Quantified) else self._named(formula)
        return capitalized(re.sub(r",(?=,|$)", "", text)) + "."

    def _filled(self, table: str, kind: str, parts: Sequence[Formula], name: str = "") -> str:
        template = self.dice.pick(self.lists[table][kind])
        slots = {"name": name, "he": self.pronouns.get(name, "")}
        is_many = "{a}" not in template and "{b}" not in template  # "people are pilots", but "they are a pilot"
        for letter, part in zip("ab", parts, strict=False):
            slots |= {letter: self._said(part, False, False), letter.upper(): self._said(part, True, is_many)}
        return template.format_map(slots)

    def _named(self, formula: Formula) -> str:
        name = next(atom.subject for atom, _ in literals(formula) if not isinstance(atom.subject, Variable))
        if isinstance(formula, Compound):
            connective, (first, *rest) = formula
            if isinstance(first, Quantified):
                return self._filled("named", "if_some", (first.body, *rest), name)
            if connective == "not" and is_compound(first, "and"):
                return self._filled("named", "nand", first.parts, name)
            if connective in ("if", "iff") or (connective in ("or", "xor") and self.dice.chance(0.4)):
                return self._filled("named", connective, formula.parts, name)
        return self._filled("named", "plain", (formula,), name)

    def _general(self, formula: Quantified) -> str:
        body = formula.body
        if isinstance(body, Literal) and not body.positive and (formula.quantifier == "all" or self.dice.chance(0.6)):
            return self._filled("general", "none" if formula.quantifier == "all" else "not_all", (body.negated(),))
        if formula.quantifier == "some":
            return self._filled("general", "some", (body,))
        if isinstance(body, Compound) and body.connective == "not" and is_compound(body.parts[0], "and"):
            return self._filled("general", "nand", body.parts[0].parts)
        if isinstance(body, Compound) and body.connective in ("if", "iff"):
            condition, conclusion = body.parts
            denies = body.connective == "if" and isinstance(conclusion, Literal) and not conclusion.positive
            if denies and self.dice.chance(0.5):
                return self._filled("general", "if_not", (condition, conclusion.negated()))
            return self._filled("general", body.connective, body.parts)
        return self._filled("general", "plain", (body,))

    def _said(self, formula: Formula, plural: bool, is_many: bool) -> str:
        if isinstance(formula, Literal):
            _, verb, object_ = formula.atom
            is_kind = is_many and verb == IS and object_.startswith(("a ", "an "))
            return write_predicate(formula, plural, third_person(object_.partition(" ")[2]) if is_kind else None)
        assert isinstance(formula, Compound)
        kind, parts = ("nor", formula.parts[0].parts) if formula.connective == "not" else formula
        # A "not" comes last, where it cannot seem to reach over the other part.
        first, second = (self._said(part, plural, is_many) for part in sorted(parts, key=lambda p: not p.positive))
        template = self.dice.pick(self.lists["predicates"][kind])
        verb = "are " if plural else "is "
        if first.startswith(verb) and second.startswith(verb) and not first.startswith(f"{verb}not"):
            return verb + template.format(a=first.removeprefix(verb), b=second.removeprefix(verb))
        return template.format(a=first, b=second)
