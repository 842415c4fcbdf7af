"""The words and the English of `deduction.generation.shallow`."""

import re
import typing
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from deduction.generation.dice import Dice
from deduction.generation.vocabulary import ANIMALS, ATTRIBUTES, PEOPLE, VERBS
from deduction.theory import IS, VARIABLE, Literal, Rule
from deduction.verbs import third_person
from deduction.writing import (
    MODALS,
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
Number = typing.Literal["one", "many", "they"]  # "they" and "you" are one person, so a kind stays singular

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
    "can": ("can", "can", "must", "should"),
    "done": ("attended", "finished", "paid", "passed", "signed", "written"),
    "very": ("fairly", "highly", "partly", "very"),
}
_PLURALS = {noun: third_person(noun) for noun in (*_FILLERS["kind"], *_FILLERS["thing"], "animal")}
_PLURALS["person"] = "people"
_PLAIN = (("is", "attribute"), ("verb", "entity"))
_EVERYDAY = (
    *[("is", "attribute"), ("is", "a kind")] * 6,
    *[("can action", ""), ("actions", ""), ("verb", "things"), ("verb", "stuff")],
    *[("is", "a attribute kind"), ("can action", ""), ("actions", ""), ("verb", "entity"), ("has", "a thing")] * 3,
    *[("has", "things"), ("has", "stuff"), ("has", "attribute things"), ("has", "a attribute thing")],
    *[("has", "entity"), ("has", "attribute stuff"), ("has done", "the attribute thing"), ("has done", "stuff")],
    *[("verb", "things"), ("verb", "stuff"), ("verb", "a thing"), ("verb", "attribute things")],
    *[("verb", "a attribute thing"), ("verb", "attribute stuff"), ("verb", "things in place")],
    *[("actions in", "place"), ("actions in", "entity"), ("actions in", "things"), ("actions", "attribute")],
    *[("can action", "things"), ("can action", "a thing"), ("can action", "the attribute thing")],
    *[("can action in", "place"), ("can action", "attribute"), ("can action", "attribute in things")],
    *[("is", "very attribute"), ("is", "attribute in things"), ("is", "attribute in stuff"), ("is", "in")],
    *[("is", "attribute in place"), ("is", "attribute in a attribute thing"), ("is", "in place"), ("is", "in stuff")],
    *[("is", "a attribute attribute kind"), ("is", "a kind of things"), ("is", "a kind of stuff")],
    *[("is", "an animal")] * 2,
    *[("is", "a person"), ("is", "a sheep"), ("is", "overseas"), ("is", "a attribute animal")],
)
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
        people = [dice.pick(_NAMES_WITH_S) if dice.chance(0.1) else name for name in first_names]
        if everyday and dice.chance(0.25):
            people[:2] = [f"{dice.pick(first_names)} {dice.pick(('Smith', 'Lee'))}" for _ in range(2)]
        self.entities = list(dict.fromkeys(dice.pick((people, animals, [*people[:2], animals[0]]))))
        self.entities += ["Zoe"] * (len(self.entities) < 2)
        self.noun = dice.pick(_NOUNS)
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
        is_plain = " " not in object_ or object_.startswith(("a ", "an ")) or _has_preposition(object_)
    if not (positive and is_plain) or dice.chance(0.75):
        return _reworded(dice, write_literal(literal))
    if verb.startswith("has "):
        return f"Has {subject} {verb.removeprefix('has ')} {object_}?"
    return _reworded(dice, write_inverted(literal.atom))


def write(dice: Dice, words: Words, statement: Statement) -> str:
    conditions, conclusions, _ = statement
    if not words.everyday:
        return write_rule(statement.rules()[0], words.noun, dice.pick(_FORMS))
    is_general = all(literal.atom.subject == VARIABLE for literal in (*conditions, *conclusions))
    if not conditions and is_general:
        subject = dice.pick(("everyone", "everybody", "everything", "every person", "all people", "people"))
        text = f"{subject} {_listed(dice, conclusions, 'many' if subject.endswith('people') else 'one')}"
    elif not conditions:
        text = f"{conclusions[0].atom.subject} {_listed(dice, conclusions)}"
    elif is_general and dice.chance(0.75):
        text = _generic(dice, statement)
    else:
        text = _conditional(dice, statement)
    if conditions and dice.chance(0.05):
        text = re.sub(r"(.*\b(?:is|are|can))( (?!not))", r"\1 also\2", text)
    return _reworded(dice, f"{text[0].upper()}{text[1:]}.")


def _reworded(dice: Dice, text: str) -> str:
    text = _PERFECT.sub(lambda denial: "has not" if denial[1] else "have not", text)
    if dice.chance(0.4):
        text = re.sub(r"\bdo not have (?:an? |(?!the|[A-Z]))", "have no ", text)
        text = re.sub(r"\bdoes not have (?:an? |(?!the|[A-Z]))", "has no ", text)
        text = re.sub(r"\b(ha(?:s|ve) (?:\w+ ){1,3}but) ha(?:s|ve) no\b", r"\1 no", text)
    if dice.chance(0.15):
        text = re.sub(r"\bcan\b", "may", text.replace("cannot", "may not")).replace("Can ", "May ")
    return contracted(text, dice.pick(("can't", "can not"))) if dice.chance(0.1) else text


def _has_preposition(phrase: str) -> bool:
    """As its first or second word, and so where a name or a kind would have ended."""
    return any(word in _FILLERS["in"] for word in phrase.split()[:2])


def _kind(literal: Literal, plural: bool) -> str | None:
    """ "strong swimmer" or "strong swimmers", if the literal says that someone is one."""
    article, *phrase = literal.atom.object.split() or [""]
    if literal.atom.verb != IS or article not in ("a", "an"):
        return None
    return " ".join(_PLURALS.get(word, word) if plural else word for word in phrase)


def _verb_phrase(literal: Literal, number: Number) -> str:
    kind = _kind(literal, True) if number == "many" else None
    return write_clause(literal, "it" if number == "one" else "they", kind).split(" ", 1)[1]


def _listed(dice: Dice, literals: Sequence[Literal], number: Number = "one", joint: str = "and") -> str:
    """ "is big, red and a pilot", "has a key and a badge", or "is big and can swim"."""
    if number != "one":  # "can swim and dive" says that they can dive
        literals = sorted(literals, key=lambda literal: literal.atom.verb.startswith(MODALS))
    phrases = [_verb_phrase(literal, number) for literal in literals]
    if len(phrases) == 1:
        return phrases[0]
    # "is not big and red" could be read two ways.
    verb, *others = {literal.atom.verb.split()[0] for literal in literals}
    may_share = all(literal.positive for literal in (literals[:-1] if verb == IS else literals))
    if not others and may_share and verb in (IS, "has", *_FILLERS["can"]) and dice.chance(0.7):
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
    kinds = [_kind(own, plural) if own.positive and own.atom.object != "a person" else None for own in conditions]
    if any_will_do and plural and all(kinds):
        return f"{dice.pick(('', 'all '))}{' and '.join(filter(None, kinds))} {_listed(dice, conclusions, number)}"
    is_attribute = first.positive and first.atom.verb == IS and " " not in first.atom.object
    head = kinds[0] if not any_will_do and dice.chance(0.9) else None
    if is_attribute and not any_will_do and dice.chance(0.6):
        head = f"{first.atom.object} {dice.pick(('people', 'things') if plural else ('person', 'thing'))}"
    if head:
        article = with_article(head).removesuffix(head)
        openings: tuple[str, ...]
        openings = ("all ", "", "", "") if plural else ("every ", "every ", "each ", "each ", "any ", article)
        subject, conditions = ("no " if denies else dice.pick(openings)) + head, conditions[1:]
    else:
        denies, people = False, ("everyone", "anyone", "everything", "anything", "everybody", "anybody", "someone")
        subject = dice.pick(
            ("people", "things", "all people", "all things", "those") if plural else (*people, "a person")
        )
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
    is_clear = all(own.atom.verb.split()[0] in (IS, "has", *_FILLERS["can"]) for own in conclusions)
    if not (is_clear or conditions[1:] or (not plural and re.search(r"\b(an?|the) ", object_))):
        return None
    if verb == "has":
        return f"{'with' if positive else 'without'} {object_}"
    is_place = verb == IS and positive and " " in object_ and object_.split()[0] in _FILLERS["in"]
    return object_ if is_place and not object_.startswith(("of ", "with")) else None


def _conditional(dice: Dice, statement: Statement) -> str:
    conditions, conclusions, any_will_do = statement
    anyone, pronoun = dice.pick(
        [("something", "it"), ("someone", "they")] * 3
        + [
            ("somebody", "they"),
            ("anyone", "they"),
            ("someone", "he"),
            ("you", "you"),
            ("a person", "she"),
            ("a person", "that person"),
        ]
    )
    kind = _kind(conditions[0], False) if conditions[0].positive and not any_will_do else None
    is_narrowed = [own.atom.subject for own in conditions[:2]] == [VARIABLE] * 2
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
        if len({own.atom.subject for own in conditions}) == 1 and dice.chance(0.6):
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
    return (
        f"{opening} {premise()}{dice.pick((' then', ', then', ',')) if opening == 'if' else ','} {clause(conclusions)}"
    )
