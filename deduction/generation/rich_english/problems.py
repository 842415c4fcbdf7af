"""Theories in rich English, with questions labelled by the prover."""

import json
import re
from collections.abc import Iterator
from itertools import islice, product
from random import Random

from deduction.problem import Problem, Question
from deduction.prover import Prover

from .editions import FAMILIAR, FIRST, WIDE
from .facts import write_facts, write_question
from .forms import Draft, Sentence, Subject, Word, joined
from .lexicon import past, third_person
from .meanings import SOMEONE, WORLD, Entity, Meaning, Predicate, Statement, named
from .passages import widen
from .patterns import PATTERNS, expand
from .phrases import name_of, verb_phrases
from .rules import write_rule
from .topics import Topic

_DEPTHS = (0, 1, 2, 3)
_QUESTIONS = 4
_STRANGER = named("some stranger")


def _facts(topic: Topic) -> Iterator[Meaning]:
    rng = topic.rng

    def statement(subject: Entity) -> Statement:
        return Statement(subject, rng.choice(topic.predicates), topic.chance(0.17))

    for entity in topic.entities:
        for _ in range(topic.pick(1, 1, 2)):
            count = 1 if topic.plain else rng.choice((1,) * 9 + (2, 2, 2, 2, 3, 3, 4))
            said = list({said.predicate: said for said in (statement(entity) for _ in range(count))}.values())
            others = [other for other in topic.entities if other != entity]
            roll = 1 if topic.plain else rng.random()
            if roll < 0.08:
                subjects = [entity, *rng.sample(others, rng.randint(1, min(2, len(others))))]
                said = [shared._replace(subject=subject) for subject in subjects for shared in said[:2]]
            elif roll < 0.14:
                said = [*said[:2], statement(rng.choice(others))]
            yield Meaning([], said)


def _rule(topic: Topic, known: list[Statement]) -> Meaning:
    """A rule whose conditions are mostly among `known`, so that chains form."""
    rng, chance, plain = topic.rng, topic.chance, topic.plain
    anchor = rng.choice(known).subject
    held = [statement.predicate for statement in known if statement.subject == anchor and not statement.negated]
    unused = rng.sample(topic.predicates, len(topic.predicates))
    ground = chance(0.2 if topic.animate or plain else 0.4)
    mixed = chance(0.5 if ground else 0.3 if plain else 0.14)
    main = anchor if ground else SOMEONE

    def predicate(likely: list[Predicate]) -> Predicate:
        likely = [candidate for candidate in likely if candidate in unused]
        unused.remove(chosen := rng.choice(likely) if likely and chance(0.75) else unused[0])
        return chosen

    def subject() -> Entity:
        return topic.entity() if mixed and chance(0.55) else main

    count = rng.choice((1, 2) if plain else (1, 1, 1, 2, 2) if topic.terse else (1,) * 8 + (2,) * 8 + (3, 3, 3, 4))
    nouns = [candidate for candidate in topic.predicates if candidate.shape == "noun"]
    first = predicate(nouns if not ground and chance(0.5) else held)
    conditions = [[Statement(main, first, not mixed and chance(0.08))]]
    conditions += [[Statement(subject(), predicate(held), chance(0.3))] for _ in range(count - 1)]
    conclusions = [Statement(subject(), predicate([]), chance(0.15))]
    if plain:
        return Meaning(conditions, conclusions)
    if chance(0.17 if first.shape == "noun" else 0.11):
        group = rng.choice(conditions)
        for _ in range(min(topic.pick(1, 1, 1, 2), len(unused) - 1)):
            alike = [candidate for candidate in unused if candidate.shape == group[0].predicate.shape]
            about = subject() if ground else group[0].subject
            group.append(Statement(about, predicate(alike), chance(0.04) and (ground or not mixed)))
        group[0] = group[0]._replace(negated=False)  # "not A or B" would be read as "neither"
        group.sort(key=lambda statement: statement.negated)
        del group[1 + max(1, sum(not statement.negated for statement in group[1:])) :]
    while unused and chance(0.4 if topic.familiar else 0.13):
        conclusions.append(Statement(subject(), predicate([]), chance(0.2)))
    if chance(0.07):
        alone = ground and chance(0.6)
        circumstance = Statement(WORLD, topic.circumstance(alone or topic.animate), chance(0.25))
        conditions = [[circumstance]] if alone else [*conditions, [circumstance]]
    elif not ground and chance(0.12):  # the variable as an object
        relations = [candidate for candidate in topic.predicates if candidate.target and candidate.shape != "noun"]
        if relations and not any(statement.negated for statement in conditions[0]):
            statement = Statement(topic.entity(), rng.choice(relations)._replace(target=SOMEONE))
            (conditions[0] if chance(0.5) else conclusions)[:] = [statement]
    elif not ground and not mixed and chance(0.015):
        conditions = []
    return Meaning(conditions, conclusions)


def _meanings(topic: Topic) -> list[Meaning]:
    meanings = list(_facts(topic))
    known = [statement for meaning in meanings for statement in meaning.conclusions]
    for _ in range(topic.rng.randint(*(FIRST if topic.plain else topic.edition).rule_counts)):
        meanings.append(rule := _rule(topic, known))
        known += [
            statement._replace(subject=known[-1].subject) if statement.subject == SOMEONE else statement
            for statement in rule.conclusions
            if statement.predicate.target != SOMEONE
        ]
        for statement, *_ in rule.conditions:
            if statement.subject == WORLD and topic.chance(0.6):
                meanings.append(Meaning([], [statement._replace(negated=topic.chance(0.2))]))
    if topic.chance(0.5):
        topic.rng.shuffle(meanings)
    return widen(topic, meanings) if topic.edition.wide and not topic.plain else meanings


def _ask(topic: Topic, meanings: list[Meaning]) -> list[tuple[Meaning, bool, int]]:
    """Questions with their labels and depths, half of them about provable atoms. Empty if the theory will not do."""
    rng, rules = topic.rng, [rule for meaning in meanings for rule in meaning.rules()]
    prover = Prover(rules)
    if prover.undetermined:
        return []
    proved, concluded = prover.proved, set(prover.unproved_conclusions)
    statements = [Statement(*pair) for pair in product(topic.entities, topic.predicates)]
    rng.shuffle(statements)
    atoms = {said: said.literal().atom for said in statements}
    true = [said for said in statements if atoms[said] in proved]
    false = [said for said in statements if atoms[said] not in proved]
    true.sort(key=lambda said: -proved[atoms[said]] - 2 * rng.random())
    false.sort(key=lambda said: atoms[said] not in concluded)
    asked = []
    for candidates in (true, false):
        verdicts = ((said, *prover.verdict(said.literal())) for said in candidates)
        usable = ((said, answer, depth) for said, answer, depth, _ in verdicts if depth in _DEPTHS)
        for said, answer, depth in islice(usable, _QUESTIONS // 2):
            negated = topic.chance(0.5)
            asked.append((Meaning([], [said._replace(negated=negated)]), answer != negated, depth))
    if len(asked) < _QUESTIONS:
        return []
    rng.shuffle(asked)
    kinds = [predicate for predicate in topic.predicates if predicate.shape == "noun"]
    if kinds and topic.chance(0.45):  # "Can penguins fly?" asks about a new penguin
        kind = rng.choice(kinds)
        goal = Statement(_STRANGER, rng.choice([other for other in topic.predicates if other != kind]))
        verdict = Prover([*rules, *Meaning([], [Statement(_STRANGER, kind)]).rules()]).verdict(goal.literal())
        if verdict.depth in _DEPTHS:
            negated = topic.chance(0.5)
            question = Meaning([[Statement(SOMEONE, kind)]], [Statement(SOMEONE, goal.predicate, negated)])
            asked[0] = (question, verdict.answer != negated, verdict.depth)
    return asked


def _is_short_rule(meaning: Meaning) -> bool:
    statements = meaning.statements()
    is_simple = len(statements) == 2 or all(statement.subject == SOMEONE for statement in statements)
    return is_simple and not meaning.wording and len(meaning.conditions) in (1, 2)


def _sentences(topic: Topic, meanings: list[Meaning]) -> Iterator[Sentence]:
    waiting = meanings[::-1]
    last_subjects: set[Entity] = set()
    while waiting:
        meaning, draft = waiting.pop(), topic.draft()
        subjects = {statement.subject for statement in meaning.conclusions}
        if meaning.wording:
            text, last_subjects = meaning.wording(draft), set()
        elif meaning.conditions or SOMEONE in subjects:
            text, last_subjects = write_rule(draft, meaning), set()
        else:
            continues = len(subjects) == 1 and subjects == last_subjects and draft.chance(0.6)
            text, last_subjects = write_facts(draft, meaning.conclusions, continues), subjects
        if draft.wide and not meaning.wording and waiting and _is_short_rule(waiting[-1]) and draft.chance(0.06):
            second, joint = topic.draft(), draft.word("between_rules")
            comma = "" if joint == ";" or (not meaning.conditions and draft.chance(0.4)) else ","
            text, last_subjects = [*text, comma, Word(joint, "break"), *write_rule(second, waiting.pop())], set()
            draft.claims += second.claims
        opening = draft.word("opening") if draft.chance(0.07) else ""
        closing = draft.word("closing") if draft.chance(0.06) else ""
        yield draft.finish([opening, *text, closing], "!" if draft.chance(0.01) else ".")
    draft = topic.draft()
    if not draft.chance(0.55):
        return
    if draft.chance(topic.edition.unsupported_share):
        yield draft.finish([_unsupported(draft, topic)], "?" if draft.unsupported == "open question" else ".")
    else:  # the number of a list's item ends like a sentence
        yield draft.finish([str(topic.rng.randint(1, 30)) if draft.widely(0.5) else draft.word("remark")])


def _unsupported(draft: Draft, topic: Topic) -> str:
    """A sentence that says more than a rule with one variable can."""
    draft.unsupported = draft.pick("two variables", "or", "quantifier", "open question", "two variables")
    draw, predicates = topic.draw, draft.rng.sample(topic.predicates, 3)
    noun, other = draw(draft.pick("role", "thing")), draw(draft.pick("role", "thing"))
    verb, result, entity = draw("transitive"), draw("transitive"), name_of(topic.entity())
    verbs = third_person(verb)
    link = draft.pick(verbs, verbs, f"is {past(verb, True)} by", f"is the {other} of", "is in", "is older than")
    fields = dict(zip("xyz", draft.pick("XYZ", "XYZ", "ABC", "xyz"), strict=True), noun=noun, other=other, link=link)
    fields |= {"verb": verb, "result": result, "results": third_person(result), "entity": joined(entity.text)[0]}

    def said(slot: str, numbers: str) -> str:
        subject = Subject([], plural=entity.plural if slot == "entity_said" else slot == "they_said")
        group = [Statement(SOMEONE, predicates[int(number)]) for number in numbers.split()]
        return joined(verb_phrases(draft, subject, [group], "conclusion"))[0]

    def filled(reason: str) -> list[str]:
        return [expand(pattern, draft.rng, fields, said) for pattern in PATTERNS["unsupported"][reason]]

    # The rows depend on every pattern's being filled, though one is kept.
    sentences = {reason: filled(reason) for reason in ("two variables", "or", "quantifier", "open question")}
    usable = [sentence for sentence in sentences[draft.unsupported] if not (draft.wide and "*" in sentence)]
    if draft.wide and draft.unsupported == "or":
        fields["otherwise"] = draft.word("otherwise")
        usable += filled("otherwise")
    return re.sub(r" (?=[,;])|[*+]", "", draft.pick(*usable)).strip()


def generate_problem(
    seed: int, split: str, index: int, held_out: bool = False, wide: bool = False, familiar: bool = False
) -> Problem:
    """One theory with its questions. `held_out` uses only words, and favours constructions, that others never have.

    `wide` is the edition with a larger vocabulary, ready-made phrases and many more constructions. `familiar` is the
    same with many more phrases such as "has red cheeks", in which one of NatLang's attributes describes an object.
    """
    wide = wide or familiar
    rng = Random(f"rich_english/{seed}/{split}/{index}/{held_out}" + "/wide" * wide + "/familiar" * familiar)
    name = f"rich-{'familiar-' if familiar else 'wide-' * wide}{'held-out-' * held_out}{split}-{index}"
    edition = FAMILIAR if familiar else WIDE if wide else FIRST
    while True:
        topic = Topic(rng, not held_out and rng.random() < edition.plain_share, held_out, edition)
        if asked := _ask(topic, meanings := _meanings(topic)):
            break
    sentences, forms = zip(*_sentences(topic, meanings), strict=True)
    questions = []
    for number, (meaning, label, depth) in enumerate(asked, 1):
        draft = topic.draft()
        text, form = draft.finish(*write_question(draft, meaning))
        questions.append(Question(f"{name}-{number}", text, label, depth, json.dumps(form)))
    return Problem(name, " ".join(sentences), questions, json.dumps(forms))
