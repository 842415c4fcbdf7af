"""The words and the English of `deduction.generation.shallow`."""

import re
import typing
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from deduction import writing
from deduction.generation.dice import Dice
from deduction.generation.vocabulary import ANIMALS, ATTRIBUTES, PEOPLE, VERBS
from deduction.theory import IS, VARIABLE, Literal, Predicate, Rule
from deduction.verbs import third_person
from deduction.word_lists import read_lists
from deduction.writing import MODALS, with_article, write_inverted, write_literal, write_predicate, write_rule

Number = typing.Literal["one", "many", "they"]  # "they" and "you" are one person, so a kind stays singular

_WORDS = read_lists("shallow")
_FILLERS = {"attribute": ATTRIBUTES, "verb": VERBS, **_WORDS["slots"]}
_PLURALS = {noun: third_person(noun) for noun in (*_FILLERS["kind"], *_FILLERS["thing"], "animal")}
_PLURALS["person"] = "people"
_AUXILIARIES = (IS, "has", *_FILLERS["can"])
_PLAIN = (("is", "attribute"), ("verb", "entity"))
_EVERYDAY = [(verb, object_) for verb, object_ in _WORDS["patterns"]]
_PERFECT = re.compile(rf"\b(?:(does)|do) not have(?= (?:{'|'.join(_FILLERS['done'])}))")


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
        first_names = dice.sample(PEOPLE, 3)
        people = [dice.pick(_WORDS["names_with_s"]) if dice.chance(0.1) else name for name in first_names]
        if everyday and dice.chance(0.25):
            people[:2] = [f"{dice.pick(first_names)} {dice.pick(('Smith', 'Lee'))}" for _ in range(2)]
        self.entities = list(dict.fromkeys(dice.pick((people, animals, [*people[:2], animals[0]]))))
        self.entities += ["Zoe"] * (len(self.entities) < 2)
        self.noun = dice.pick(_WORDS["nouns"])
        self._patterns = _EVERYDAY if everyday else dice.pick((_PLAIN[:1], _PLAIN, _PLAIN, (*_PLAIN, _PLAIN[1])))
        self._made: dict[Predicate, tuple[Predicate, list[str]]] = {}

    def predicate(self, kind: float = 0) -> Predicate:
        """With the chance `kind` it is surely one, as in "Every otter swims"."""
        dice = self.dice
        while True:
            pattern = dice.pick(self._patterns)
            if self.everyday and self._made and dice.chance(0.2):  # so that lists can share a verb
                pattern = self._made[next(reversed(self._made))][0]
            if self.everyday and dice.chance(kind):
                pattern = IS, dice.pick((*["a kind"] * 7, *["a attribute kind"] * 4, "a sheep"))
            made = len(self._made)
            predicate = self._fill(pattern, [self._word(slot) for slot in " ".join(pattern).split()])
            if len(self._made) > made:
                return predicate

    def near(self, predicate: Predicate) -> list[Predicate]:
        """For each of its words, a predicate that has another there. They come in random order."""
        pattern, words = self._made[predicate]
        slots, near = " ".join(pattern).split(), []
        for place, slot in enumerate(slots):
            if slot not in ("is", "a", "an", "the", "of", "has"):
                near.append(self._fill(pattern, [*words[:place], self._word(slot), *words[place + 1 :]]))
        verb, object_ = pattern
        if verb.startswith(("can ", "actions")):
            rest, deed = verb.removeprefix("can action").removeprefix("actions"), words[verb.startswith("can ") :]
            near.append(self._fill((f"actions{rest}", object_), deed))
            near += [self._fill((f"can action{rest}", object_), [modal.strip(), *deed]) for modal in MODALS]
            if len(deed) == 1:  # "has work" is not "must work"
                near.append(self._fill(("has", "stuff"), ["has", *deed]))
        elif verb == "has" and object_.startswith("a "):
            near.append(self._fill((IS, object_.replace("thing", "kind")), [IS, *words[1:]]))
        elif pattern == (IS, "a kind") and self.dice.chance(0.3):
            near.append(self._fill(("has", "a thing"), ["has", *words[1:]]))
        return self.dice.shuffled([other for other in near if other != predicate] or near)[:4]

    def overlap(self, predicates: set[Predicate]) -> bool:
        """Whether one predicate may imply another, as "is a bad pilot" does "is a pilot"."""
        bags = [set(self._made[predicate][1]) - {"a", "an", "the"} for predicate in predicates]
        verbs = {"has", *_FILLERS["can"]}
        return any(short == long or (short < long and long - short - verbs) for short, long in permutations(bags, 2))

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
    is_plain = " " not in subject.removeprefix("the ") or verb == "has"
    if verb == IS:
        has_preposition = any(word in _FILLERS["in"] for word in object_.split()[:2])  # it shows where the name ends
        is_plain = " " not in object_ or object_.startswith(("a ", "an ")) or has_preposition
    if not (positive and is_plain) or dice.chance(0.75):
        return _reworded(dice, write_literal(literal))
    if verb.startswith("has "):
        return f"Has {subject} {verb.removeprefix('has ')} {object_}?"
    return _reworded(dice, write_inverted(literal.atom))


def write(dice: Dice, words: Words, statement: Statement) -> str:
    conditions, conclusions, _ = statement
    if not words.everyday:
        return write_rule(statement.rules()[0], words.noun, dice.pick(writing.FORMS))
    is_general = all(literal.atom.subject == VARIABLE for literal in (*conditions, *conclusions))
    if not conditions and is_general:
        subject = dice.pick(_WORDS["everyone"])
        text = f"{subject} {_listed(dice, conclusions, 'many' if subject.endswith('people') else 'one')}"
    elif not conditions:
        text = f"{conclusions[0].atom.subject} {_listed(dice, conclusions)}"
    elif is_general and dice.chance(0.75):
        text = _generic(dice, statement)
    else:
        text = _conditional(dice, statement)
    if conditions and dice.chance(0.05):
        text = re.sub(r"(.*\b(?:is|are|can))( (?!not))", r"\1 also\2", text)
    return _reworded(dice, writing.capitalized(text) + ".")


def _reworded(dice: Dice, text: str) -> str:
    text = _PERFECT.sub(lambda denial: "has not" if denial[1] else "have not", text)
    if dice.chance(0.4):
        text = re.sub(r"\bdo not have (?:an? |(?!the|[A-Z]))", "have no ", text)
        text = re.sub(r"\bdoes not have (?:an? |(?!the|[A-Z]))", "has no ", text)
        text = re.sub(r"\b(ha(?:s|ve) (?:\w+ ){1,3}but) ha(?:s|ve) no\b", r"\1 no", text)
    if dice.chance(0.15):
        text = re.sub(r"\bcan\b", "may", text.replace("cannot", "may not")).replace("Can ", "May ")
    return writing.contracted(text, dice.pick(("can't", "can not"))) if dice.chance(0.1) else text


def _kind(literal: Literal, plural: bool) -> str | None:
    """ "strong swimmer" or "strong swimmers", if the literal says that someone is one."""
    article, *phrase = literal.atom.object.split() or [""]
    if literal.atom.verb != IS or article not in ("a", "an"):
        return None
    return " ".join(_PLURALS.get(word, word) if plural else word for word in phrase)


def _listed(dice: Dice, literals: Sequence[Literal], number: Number = "one", joint: str = "and") -> str:
    """ "is big, red and a pilot", "has a key and a badge", or "is big and can swim"."""
    if number != "one":  # "can swim and dive" says that they can dive
        literals = sorted(literals, key=lambda literal: literal.atom.verb.startswith(MODALS))
    kinds = [_kind(literal, True) if number == "many" else None for literal in literals]
    phrases = [write_predicate(literal, number != "one", kind) for literal, kind in zip(literals, kinds, strict=True)]
    if len(phrases) == 1:
        return phrases[0]
    # "is not big and red" could be read two ways.
    verb, *others = {literal.atom.verb.split()[0] for literal in literals}
    may_share = all(literal.positive for literal in (literals[:-1] if verb == IS else literals))
    if not others and may_share and verb in _AUXILIARIES and dice.chance(0.7):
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
    number: Number = "many" if plural else "one"
    denies = len(conclusions) == 1 and not conclusions[0].positive and dice.chance(0.3)
    # As in RuleTaker, "every person" is everyone, and needs no fact that says so.
    kinds = [_kind(said, plural) if said.positive and said.atom.object != "a person" else None for said in conditions]
    if any_will_do and plural and all(kinds):
        return f"{dice.pick(('', 'all '))}{' and '.join(filter(None, kinds))} {_listed(dice, conclusions, number)}"
    is_attribute = first.positive and first.atom.verb == IS and " " not in first.atom.object
    head = kinds[0] if not any_will_do and dice.chance(0.9) else None
    if is_attribute and not any_will_do and dice.chance(0.6):
        head = f"{first.atom.object} {dice.pick(('people', 'things') if plural else ('person', 'thing'))}"
    if head:
        singular = ("every ", "every ", "each ", "each ", "any ", writing.article(head) + " ")
        opening = "no " if denies else dice.pick(("all ", "", "", "") if plural else singular)
        subject, conditions = opening + head, conditions[1:]
    else:
        denies, subject = False, dice.pick(_WORDS["all_people" if plural else "anyone"])
    if conditions and not any_will_do and dice.chance(0.6) and (modifier := _modifier(conditions, conclusions, plural)):
        subject, conditions = f"{subject} {modifier}", conditions[1:]
    elif not (head or plural) and dice.chance(0.08):
        subject = ""
    if conditions:
        pronoun = dice.pick(("that", "that", "which") if "thing" in subject else ("who", "who", "that"))
        subject = f"{subject} {pronoun}" if subject else dice.pick(("whoever", "whatever"))
        subject += " " + _listed(dice, conditions, number, "or" if any_will_do else "and")
    if denies:
        conclusions = (Literal(conclusions[0].atom),)
    return f"{subject} {_listed(dice, conclusions, number)}"


def _modifier(conditions: Sequence[Literal], conclusions: Sequence[Literal], plural: bool) -> str | None:
    """The first condition as "with a badge" or "on the rota", where the next word will show that it has ended."""
    (_, verb, object_), positive = conditions[0]
    is_clear = all(said.atom.verb.split()[0] in _AUXILIARIES for said in conclusions)
    if not (is_clear or conditions[1:] or (not plural and re.search(r"\b(an?|the) ", object_))):
        return None
    if verb == "has":
        return f"{'with' if positive else 'without'} {object_}"
    is_place = verb == IS and positive and " " in object_ and object_.split()[0] in _FILLERS["in"]
    return object_ if is_place and not object_.startswith(("of ", "with")) else None


def _conditional(dice: Dice, statement: Statement) -> str:
    conditions, conclusions, any_will_do = statement
    anyone, pronoun = dice.pick(_WORDS["mentions"])
    kind = _kind(conditions[0], False) if conditions[0].positive and not any_will_do else None
    is_narrowed = [said.atom.subject for said in conditions[:2]] == [VARIABLE] * 2
    if kind and kind != "person" and is_narrowed and dice.chance(0.6):  # "If an otter swims"
        anyone, pronoun, conditions = with_article(kind), "it" if pronoun == "you" else pronoun, conditions[1:]
    mentions = [anyone]

    def clause(literals: tuple[Literal, ...], joint: str = "and") -> str:
        subject = literals[0].atom.subject
        if subject == VARIABLE:
            subject = mentions.pop() if mentions else pronoun
        return f"{subject} {_listed(dice, literals, 'they' if subject in ('they', 'you') else 'one', joint)}"

    def premise() -> str:
        joint = "or" if any_will_do else "and"
        if len({said.atom.subject for said in conditions}) == 1 and dice.chance(0.6):
            return clause(conditions, joint)
        return f" {joint} ".join(clause((condition,)) for condition in conditions)

    opening = dice.pick(("if", "if", "if", "if", "if", "when", "whenever"))
    if dice.chance(0.2):
        conclusion = clause(conclusions)
        # "Unless someone is red" says that no one is, and not that someone is not.
        is_known = conditions[0].atom.subject != VARIABLE or not mentions
        if len(conditions) == 1 and not conditions[0].positive and dice.chance(0.5) and is_known:
            return f"{conclusion} unless {clause((Literal(conditions[0].atom),))}"
        return f"{conclusion} {opening} {premise()}"
    text = f"{opening} {premise()}{dice.pick((' then', ', then', ',')) if opening == 'if' else ','}"
    return f"{text} {clause(conclusions)}"
