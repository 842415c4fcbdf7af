"""The words and the English of `deduction.shallow`."""

import re
from itertools import permutations
from typing import NamedTuple

from deduction.dice import Dice
from deduction.theory import IS, VARIABLE, Literal, Rule
from deduction.verbs import third_person
from deduction.vocabulary import ANIMALS, ATTRIBUTES, PEOPLE, VERBS
from deduction.writing import (
    Form,
    Noun,
    contracted,
    with_article,
    write_clause,
    write_inverted,
    write_literal,
    write_rule,
)

Predicate = tuple[str, str]  # a verb and its object

_NAMES_WITH_S = ("Agnes", "Charles", "James", "Lucas", "Thomas")
_NOUNS: tuple[Noun, ...] = ("people", "people", "people", "things", "things", "things", "animals")
_FORMS: tuple[Form, ...] = ("if", "all", "bare")
_PREPOSITIONS = """
about above after around as at before behind below by for from in inside into near of on over than through to under with
without
"""
# A predicate is a pattern filled with words. Its near miss has one other word.
_FILLERS = {
    "attribute": ATTRIBUTES,
    "verb": VERBS,
    "kind": ("artist", "cat", "doctor", "finch", "insect", "mammal", "otter", "pilot", "puppy", "singer", "walrus"),
    "action": ("climb", "dance", "dig", "fly", "run", "sing", "sleep", "swim", "vote", "work"),
    "thing": ("badge", "book", "car", "engine", "key", "letter", "permit", "tail", "umbrella", "wing"),
    "stuff": ("bread", "fur", "glass", "music", "steel", "water", "wood"),
    "place": ("London", "Paris", "Texas", "the city", "the museum", "the old town", "a forest"),
    "in": (*_PREPOSITIONS.split(), *["in", "of", "on", "to", "with"] * 2),
    "very": ("fairly", "highly", "partly", "very"),
}
_PLURALS = {"person": "people", **{kind: third_person(kind) for kind in (*_FILLERS["kind"], "animal")}}
_PLAIN = (("is", "attribute"), ("verb", "entity"))
_EVERYDAY = (
    *[("is", "attribute"), ("is", "a kind")] * 5,
    *[("is", "a attribute kind"), ("can action", ""), ("actions", ""), ("verb", "entity")] * 3,
    *[("has", "a thing"), ("has", "things"), ("verb", "things"), ("is", "attribute in place")],
    *[("has", "stuff"), ("has", "attribute things"), ("has", "a attribute thing"), ("verb", "stuff")],
    *[("verb", "a thing"), ("verb", "attribute things"), ("verb", "a attribute thing"), ("actions in", "place")],
    *[("can action", "things"), ("can action", "a thing"), ("can action in", "place"), ("can action", "attribute")],
    *[("is", "very attribute"), ("is", "attribute in things"), ("is", "attribute in stuff"), ("is", "in place")],
    *[("is", "a attribute attribute kind"), ("actions", "attribute"), ("is", "a kind in things")],
    *[("is", "an animal"), ("is", "a person"), ("is", "a sheep"), ("is", "overseas"), ("verb", "things in place")],
)


class Statement(NamedTuple):
    """What one sentence says."""

    conditions: tuple[Literal, ...]
    conclusions: tuple[Literal, ...]
    any_will_do: bool = False  # the conditions are joined by "or"

    def rules(self) -> list[Rule]:
        cases = [(condition,) for condition in self.conditions] if self.any_will_do else [self.conditions]
        return [Rule(case, conclusion) for case in cases for conclusion in self.conclusions]


class Words:
    """The entities of one theory, and predicates that it has not used yet."""

    def __init__(self, dice: Dice, everyday: bool) -> None:
        self.dice, self.everyday = dice, everyday
        animals = dice.sample(ANIMALS, 3)
        if dice.chance(0.45):  # two may differ in either word alone
            animals[:2] = [f"the {dice.pick(('bald', 'wild'))} {dice.pick(animals).split()[1]}" for _ in range(2)]
        people = [dice.pick(_NAMES_WITH_S) if dice.chance(0.1) else name for name in dice.sample(PEOPLE, 3)]
        if everyday and dice.chance(0.25):
            people[:2] = [f"{dice.pick(people)} {dice.pick(('Smith', 'Lee'))}" for _ in range(2)]
        self.entities = list(dict.fromkeys(dice.pick((people, animals, [*people[:2], animals[0]]))))
        self.entities += ["Zoe"] * (len(self.entities) < 2)
        self.noun = dice.pick(_NOUNS)
        self._patterns = _EVERYDAY if everyday else dice.pick((_PLAIN[:1], _PLAIN, _PLAIN, (*_PLAIN, _PLAIN[1])))
        self._made: dict[Predicate, tuple[Predicate, list[str]]] = {}

    def predicate(self, first: bool = False) -> Predicate:
        """A rule's `first` condition is often a kind, as in "Every otter swims"."""
        dice = self.dice
        while True:
            pattern = dice.pick(self._patterns)
            if first and self.everyday and dice.chance(0.5):
                pattern = IS, dice.pick(("a kind", "a kind", "a attribute kind"))
            made = len(self._made)
            predicate = self._fill(pattern, [self._word(slot) for slot in " ".join(pattern).split()])
            if len(self._made) > made:
                return predicate

    def attribute(self) -> Predicate:
        return self._fill(_PLAIN[0], [IS, self._word("attribute")])

    def near(self, predicate: Predicate) -> list[Predicate]:
        """For each of its words, a predicate that has another there. They come in random order."""
        pattern, words = self._made[predicate]
        slots, near = " ".join(pattern).split(), []
        for place, slot in enumerate(slots):
            if slot not in ("is", "a", "an", "can", "has"):
                near.append(self._fill(pattern, [*words[:place], self._word(slot), *words[place + 1 :]]))
        if pattern == ("can action", ""):
            near.append(self._fill(("actions", ""), words[1:]))
        elif pattern == ("actions", ""):
            near.append(self._fill(("can action", ""), ["can", *words]))
        elif pattern == (IS, "a kind") and self.dice.chance(0.3):
            near.append(self._fill(("has", "a thing"), ["has", *words[1:]]))
        return self.dice.shuffled(near)

    def overlap(self, predicates: set[Predicate]) -> bool:
        """Whether one predicate may imply another, as "is a bad pilot" does "is a pilot"."""
        bags = [set(self._made[predicate][1]) - {"a", "an"} for predicate in predicates]
        return any(short <= long and long - short != {"can"} for short, long in permutations(bags, 2))

    def _word(self, slot: str) -> str:
        return self.dice.pick(self.entities if slot == "entity" else _FILLERS.get(slot.removesuffix("s"), (slot,)))

    def _fill(self, pattern: Predicate, words: list[str]) -> Predicate:
        slots, size = " ".join(pattern).split(), len(pattern[0].split())
        forms = [third_person(w) if slot in ("actions", "things") else w for slot, w in zip(slots, words, strict=True)]
        if "a" in slots and forms[slots.index("a") + 1][0] in "aeiou":
            forms[slots.index("a")] = "an"
        predicate = " ".join(forms[:size]), " ".join(forms[size:])
        self._made[predicate] = pattern, words
        return predicate


def write_question(dice: Dice, words: Words, literal: Literal) -> str:
    if not words.everyday:
        return write_literal(literal)
    (subject, verb, object_), positive = literal
    # "Is Bob very big?" has the shape of "Is Bob Lee big?", and "Can Bob Lee fly?" that of "Can Bob eat fish?"
    is_plain = " " not in object_ or object_.startswith(("a ", "an ", "the "))
    is_plain &= verb == IS or " " not in subject.removeprefix("the ")
    if not (positive and is_plain) or dice.chance(0.8):
        return _contracted(dice, write_literal(literal))
    return write_inverted(literal.atom)


def write(dice: Dice, words: Words, statement: Statement) -> str:
    conditions, conclusions, _ = statement
    if not words.everyday:
        return write_rule(statement.rules()[0], words.noun, dice.pick(_FORMS))
    is_general = all(literal.atom.subject == VARIABLE for literal in (*conditions, *conclusions))
    if not conditions and is_general:
        subject = dice.pick(("everyone", "everybody", "everything", "every person", "all people", "people"))
        text = f"{subject} {_listed(dice, conclusions, subject.endswith('people'))}"
    elif not conditions:
        text = f"{conclusions[0].atom.subject} {_listed(dice, conclusions)}"
    elif is_general and dice.chance(0.75):
        text = _generic(dice, statement)
    else:
        text = _conditional(dice, statement)
    if conditions and dice.chance(0.05):
        text = re.sub(r"(.*\b(?:is|are|can))( (?!not))", r"\1 also\2", text)
    return _contracted(dice, f"{text[0].upper()}{text[1:]}.")


def _contracted(dice: Dice, text: str) -> str:
    return contracted(text, dice.pick(("can't", "can not"))) if dice.chance(0.1) else text


def _kind(literal: Literal, plural: bool) -> str | None:
    """ "strong swimmer" or "strong swimmers", if the literal says that someone is one."""
    article, *phrase = literal.atom.object.split() or [""]
    if literal.atom.verb != IS or article not in ("a", "an"):
        return None
    return " ".join(_PLURALS.get(word, word) if plural else word for word in phrase)


def _verb_phrase(literal: Literal, plural: bool) -> str:
    return write_clause(literal, "they" if plural else "it", _kind(literal, True) if plural else None).split(" ", 1)[1]


def _listed(dice: Dice, literals: tuple[Literal, ...], plural: bool = False, joint: str = "and") -> str:
    """ "is big, red and a pilot", or "is big and can swim"."""
    phrases = [_verb_phrase(literal, plural) for literal in literals]
    if len(phrases) == 1:
        return phrases[0]
    # "is not big and red" could be read two ways.
    if all(own.atom.verb == IS for own in literals) and all(own.positive for own in literals[:-1]) and dice.chance(0.7):
        phrases[1:] = [phrase.split(" ", 1)[1] for phrase in phrases[1:]]
    if joint == "and" and literals[0].positive and not literals[-1].positive and dice.chance(0.3):
        joint = "but"
    if len(phrases) == 2 and joint != "but" and literals[0].positive and dice.chance(0.1):
        verb, _, rest = phrases[0].partition(" ")
        word = "both" if joint == "and" else "either"
        phrases[0] = f"{verb} {word} {rest}" if verb in (IS, "are") else f"{word} {phrases[0]}"
    if dice.chance(0.3):
        return f" {joint} ".join(phrases)
    return f"{', '.join(phrases[:-1])}{',' * (len(phrases) > 2 and dice.chance(0.6))} {joint} {phrases[-1]}"


def _generic(dice: Dice, statement: Statement) -> str:
    """ "Every otter that swims is fit", "Moles cannot see" or "Anyone who sings is happy"."""
    conditions, conclusions, any_will_do = statement
    plural, first = dice.chance(0.45), conditions[0]
    denies = len(conclusions) == 1 and not conclusions[0].positive and dice.chance(0.3)
    # As in RuleTaker, "every person" is everyone, and needs no fact that says so.
    kinds = [_kind(own, plural) if own.positive and own.atom.object != "a person" else None for own in conditions]
    if any_will_do and plural and all(kinds):
        return f"{dice.pick(('', 'all '))}{' and '.join(filter(None, kinds))} {_listed(dice, conclusions, plural)}"
    is_attribute = first.positive and first.atom.verb == IS and " " not in first.atom.object
    head = kinds[0] if not any_will_do and dice.chance(0.9) else None
    if is_attribute and not any_will_do and dice.chance(0.6):
        head = f"{first.atom.object} {dice.pick(('people', 'things') if plural else ('person', 'thing'))}"
    if head:
        article = with_article(head).removesuffix(head)
        openings: tuple[str, ...]
        openings = ("all ", "", "", "") if plural else ("every ", "every ", "each ", "each ", "any ", article)
        verb = conclusions[0].atom.verb.split()[0]
        if plural and not conditions[1:] and verb != IS and (head == "sheep" or (" " in head and verb != "can")):
            openings = ("all ",)  # "Strong swimmers sing" has the shape of "Bob needs water"
        subject, conditions = ("no " if denies else dice.pick(openings)) + head, conditions[1:]
    else:
        denies, people = False, ("everyone", "anyone", "everything", "anything", "everybody", "anybody", "someone")
        subject = dice.pick(("people", "things", "all people", "all things") if plural else (*people, "a person"))
    if conditions:
        pronoun = dice.pick(("that", "that", "which") if "thing" in subject else ("who", "who", "that"))
        subject = "whoever" if not (head or plural) and dice.chance(0.08) else f"{subject} {pronoun}"
        subject += " " + _listed(dice, conditions, plural, "or" if any_will_do else "and")
    if denies:
        conclusions = (Literal(conclusions[0].atom),)
    return f"{subject} {_listed(dice, conclusions, plural)}"


def _conditional(dice: Dice, statement: Statement) -> str:
    conditions, conclusions, any_will_do = statement
    anyone, pronoun = dice.pick(
        [("something", "it"), ("someone", "they")] * 3
        + [
            ("somebody", "they"),
            ("anyone", "they"),
            ("someone", "he"),
            ("a person", "she"),
            ("a person", "that person"),
        ]
    )
    kind = _kind(conditions[0], False) if conditions[0].positive and not any_will_do else None
    is_narrowed = [own.atom.subject for own in conditions[:2]] == [VARIABLE] * 2
    if kind and kind != "person" and is_narrowed and dice.chance(0.6):  # "If an otter swims"
        anyone, conditions = with_article(kind), conditions[1:]
    mentions = [anyone]

    def clause(literals: tuple[Literal, ...], joint: str = "and") -> str:
        subject = literals[0].atom.subject
        if subject == VARIABLE:
            subject = mentions.pop() if mentions else pronoun
        # "They" is one person here, so a kind stays singular.
        phrases = _listed(dice, literals, joint=joint) if subject != "they" else None
        return f"{subject} {phrases or f' {joint} '.join(write_clause(own, 'they')[5:] for own in literals)}"

    def premise() -> str:
        joint = "or" if any_will_do else "and"
        if len({own.atom.subject for own in conditions}) == 1 and dice.chance(0.6):
            return clause(conditions, joint)
        return f" {joint} ".join(clause((condition,)) for condition in conditions)

    opening = dice.pick(("if", "if", "if", "if", "if", "when", "whenever"))
    if dice.chance(0.2):
        conclusion = clause(conclusions)
        if len(conditions) == 1 and not conditions[0].positive and dice.chance(0.5):
            return f"{conclusion} unless {clause((Literal(conditions[0].atom),))}"
        return f"{conclusion} {opening} {premise()}"
    return (
        f"{opening} {premise()}{dice.pick((' then', ', then', ',')) if opening == 'if' else ','} {clause(conclusions)}"
    )
