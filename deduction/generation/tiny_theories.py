"""Theories of one to five sentences, with questions that differ from what holds in a single word."""

import re
from itertools import product

from deduction import writing
from deduction.generation.dice import Dice, check_split, home_split
from deduction.generation.questions import labelled, numbered
from deduction.generation.vocabulary import ANIMALS, ATTRIBUTES, PEOPLE, VERBS
from deduction.problem import Problem
from deduction.prover import Prover
from deduction.theory import IS, VARIABLE, Atom, Literal, Predicate, Rule, atoms, fact, literal
from deduction.verbs import looks_third_person, plain_form, third_person
from deduction.word_lists import read_lists
from deduction.writing import contracted, with_article, write_inverted, write_literal, write_predicate, write_rule

_WORDS = read_lists("tiny")
_KINDS = {(IS, with_article(kind)): kind for kind in _WORDS["kinds"]}
_SIZES = (1, 2, 2, 3, 3, 4, 4, 5, 5)
_QUESTIONS_EACH_WAY = 4


def generate_tiny(split: str, index: int, everyday: bool = False) -> Problem:
    """Half of the questions are true. With `everyday`, the prover reads some rules only through `plain_wording`."""
    check_split(split)
    name = f"tiny{'-everyday' * everyday}-{split}-{index}"
    dice = Dice(name)
    while True:
        entities = dice.sample(dice.pick((PEOPLE, PEOPLE, ANIMALS, PEOPLE + ANIMALS)), 3)
        predicates = _predicates(dice, entities, everyday)
        theory = _theory(dice, entities, predicates)
        # Theories this short are few enough to be drawn twice, so each belongs to one split.
        if home_split(sorted(theory)) != split:
            continue
        prover = Prover(theory)
        asked = _questions(dice, prover, entities, predicates)
        if asked and not (prover.contradictions or prover.undetermined):
            break

    noun, short = dice.pick(_WORDS["nouns"]), dice.chance(0.15)
    sentences = [_sentence(dice, rule, noun, everyday) for rule in theory]

    def write(question: Literal) -> str:
        is_inverted = question.positive and question.atom.subject in prover.entities and dice.chance(0.15)
        text = write_inverted(question.atom) if is_inverted else write_literal(question)
        return contracted(text) if short else text

    questions = numbered(name, [labelled(prover, question) for question in asked], write)
    context = " ".join(dice.shuffled(sentences) if dice.chance(0.5) else sentences)
    return Problem(name, contracted(context) if short else context, questions)


def _predicates(dice: Dice, entities: list[str], everyday: bool) -> list[Predicate]:
    verbs = dice.sample(VERBS, 2)
    kinds = dice.sample(_KINDS, 5)
    attributes = [(IS, attribute) for attribute in dice.sample(ATTRIBUTES, 7)]
    relations = [(verb, entity) for verb in verbs for entity in entities]
    others = [(dice.pick((f"can {action}", third_person(action))), "") for action in dice.sample(_WORDS["actions"], 3)]
    others += [(dice.pick(("has", *verbs)), thing) for thing in dice.sample(_WORDS["things"], 3)]
    others += product([dice.pick(_WORDS["placings"])], dice.sample(_WORDS["places"], 2))
    mixes = (attributes, attributes[:3] + relations, attributes[:4] + kinds[:3] + relations[2:4] + others)
    return dice.shuffled(dice.pick((attributes[:3] + kinds, kinds + others, mixes[2]) if everyday else mixes))


def _theory(dice: Dice, entities: list[str], predicates: list[Predicate]) -> list[Rule]:
    """Each rule most often starts from what an earlier sentence concludes, so that chains form."""
    theory: list[Rule] = []
    for position in range(dice.pick(_SIZES)):
        if dice.chance(0.4 if position else 0.93):
            theory.append(fact(dice.pick(entities[:2]), *dice.pick(predicates[:4]), dice.chance(0.9)))
            continue
        subject = VARIABLE if dice.chance(0.85) else dice.pick(entities[:2])
        concluded = [rule.conclusion.atom[1:] for rule in theory] or predicates
        first = dice.pick(concluded[-2:] if dice.chance(0.8) else predicates)
        conditions = [literal(subject, *first, dice.chance(0.94))]
        rest = [predicate for predicate in predicates if predicate != first]
        if dice.chance(0.3):
            second = dice.pick([other for other in concluded if other != first and dice.chance(0.7)] or rest)
            conditions.append(Literal(Atom(subject, *second), dice.chance(0.65)))
            rest.remove(second)
        about = subject if dice.chance(0.92 if subject == VARIABLE else 0.5) else dice.pick(entities)
        theory.append(Rule(tuple(conditions), literal(about, *dice.pick(rest), dice.chance(0.94))))
    return list(dict.fromkeys(theory))


def _questions(dice: Dice, prover: Prover, entities: list[str], predicates: list[Predicate]) -> list[Literal]:
    """Atoms that hold and near misses of them. A pair is negated as a whole, so that a "not" gives nothing away."""
    holding = dice.shuffled(atom for atom in prover.proved if atom.subject in entities)
    named = [entity for entity in entities if entity in prover.entities]
    written = [atom._replace(subject=entity) for atom in atoms(prover.theory) for entity in named]
    near = [atom._replace(subject=dice.pick(entities)) for atom in holding]
    near += [Atom(atom.subject, *dice.pick(predicates)) for atom in holding]
    near += [atom._replace(verb=dice.pick(VERBS)) for atom in holding if atom.verb in VERBS]
    near += [Atom(atom.object, atom.verb, atom.subject) for atom in holding if atom.object in entities]
    candidates = dice.shuffled([*prover.unproved_conclusions, *dice.sample(written, 3), *near, *near])
    failing = [atom for atom in dict.fromkeys(candidates) if atom not in prover.proved and atom.subject in entities]
    if not holding:
        return [Literal(atom, positive) for atom in failing[:1] for positive in (True, False)]
    signs = [dice.chance(0.6) for _ in holding]
    asked = [*map(Literal, holding, signs), *map(Literal, holding, [not sign for sign in signs])]
    pairs = zip(asked[:_QUESTIONS_EACH_WAY], failing, strict=False)
    return [question for holds, fails in pairs for question in (holds, Literal(fails, holds.positive))]


def _sentence(dice: Dice, rule: Rule, noun: writing.Noun, everyday: bool) -> str:
    has_kind = any(atom[1:] in _KINDS for atom in atoms([rule]))
    plain = write_rule(rule, noun, "if" if has_kind else dice.pick(writing.FORMS))
    if not everyday or not rule.conditions or dice.chance(0.15):
        return plain.replace(" then ", ", then ") if dice.chance(0.2) else plain
    plain = plain.replace("If someone", dice.pick(("If someone", "If somebody", "If anyone", "If a person")))

    (first, *others), conclusion = rule
    if others or not first.positive or first.atom[:2] != (VARIABLE, IS) or conclusion.atom.subject != VARIABLE:
        return plain.replace(" then ", dice.pick((", ", ", ", " then ")))
    kind, singular = _KINDS.get(first.atom[1:]), write_predicate(conclusion)
    if not kind:
        return f"{dice.pick(('Everyone who', 'Anyone who', 'Everything that'))} is {first.atom.object} {singular}."
    if not dice.chance(0.7):
        return f"{dice.pick(('Every', 'Every', 'Each', 'Any'))} {kind} {singular}."
    wider = _KINDS.get(conclusion.atom[1:])
    plural = write_predicate(conclusion, plural=True, object_=wider and wider + "s")
    is_bare = plural.startswith(("are", "can")) and dice.chance(0.4)
    return f"{kind.capitalize()}s {plural}." if is_bare else f"All {kind}s {plural}."


def _plural_rule(match: re.Match[str]) -> str:
    *predicate, last = match["predicate"].split()
    if predicate[:1] in (["are"], ["aren't"]) and looks_third_person(last):
        last = with_article(plain_form(last))
    kind = with_article(plain_form(match["kinds"].lower()))
    return " ".join([f"If something is {kind} then they", *predicate, last])


_SENTENCE_START = r"(?:^|(?<=\. ))"
_REWORDINGS = (
    (r"(?:All |(?=\w+ (?:are|can)))(?P<kinds>\w+[^\Wsui]s) (?P<predicate>[^.]+)", _plural_rule),
    (r"(?:Every|Each|Any) (\w+)", lambda match: f"If something is {with_article(match[1])} then it"),
    (r"(?:Every|Any)(?:one|thing) (?:who|that) is (\w+)", r"If something is \1 then it"),
    (r"If a person", "If someone"),
    (r"(If (?![^.]* then )[^.,]+),", r"\1 then"),
)


def plain_wording(context: str) -> str:
    """The `everyday` wordings in the prover's English, sentence for sentence. It is for training targets alone."""
    for wording, plain in _REWORDINGS:
        context = re.sub(_SENTENCE_START + wording, plain, context)  # type: ignore[call-overload]
    return context
