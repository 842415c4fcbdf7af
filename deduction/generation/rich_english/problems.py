"""Theories in rich English, with questions labelled by the prover."""

import json
from itertools import islice
from random import Random

from deduction.generation.rich_english.asides import with_fillers, write_remark, write_unsupported
from deduction.generation.rich_english.constructions import widen
from deduction.generation.rich_english.editions import FAMILIAR, FIRST, WIDE
from deduction.generation.rich_english.facts import write_facts, write_question
from deduction.generation.rich_english.forms import Draft, Sentence, Text, Word
from deduction.generation.rich_english.meanings import SOMEONE, WORLD, Entity, Group, Meaning, Predicate, Statement
from deduction.generation.rich_english.rules import write_rule
from deduction.generation.rich_english.topics import Topic
from deduction.problem import Problem, Question
from deduction.prover import Prover

MAX_DEPTH = 3
_JOINTS = (";", ";", "and", "and", "and", "but", "while", "whereas")
_QUESTIONS = 4
_STRANGER = Entity((("a stranger", "name"),))


def _facts(rng: Random, topic: Topic, plain: bool) -> list[Meaning]:
    def statement(subject: Entity) -> Statement:
        return Statement(subject, rng.choice(topic.predicates), rng.random() < 0.17)

    meanings = []
    for entity in topic.entities:
        for _ in range(rng.choice((1, 1, 2))):
            count = 1 if plain else rng.choice((1,) * 9 + (2, 2, 2, 2, 3, 3, 4))
            said = list({said.predicate: said for said in (statement(entity) for _ in range(count))}.values())
            others = [other for other in topic.entities if other != entity]
            roll = 1 if plain else rng.random()
            if roll < 0.08:
                subjects = [entity, *rng.sample(others, rng.randint(1, min(2, len(others))))]
                said = [one._replace(subject=subject) for subject in subjects for one in said[:2]]
            elif roll < 0.14:
                said = [*said[:2], statement(rng.choice(others))]
            meanings.append(Meaning([], said))
    return meanings


def _rule(rng: Random, topic: Topic, plain: bool, known: list[Statement]) -> Meaning:
    """A rule whose conditions are mostly among `known`, so that chains form."""
    anchor = rng.choice(known).subject
    held = [statement.predicate for statement in known if statement.subject == anchor and not statement.negated]
    unused = rng.sample(topic.predicates, len(topic.predicates))
    ground = rng.random() < (0.2 if topic.animate or plain else 0.4)
    mixed = rng.random() < (0.5 if ground else 0.3 if plain else 0.14)
    main = anchor if ground else SOMEONE

    def predicate(likely: list[Predicate]) -> Predicate:
        likely = [candidate for candidate in likely if candidate in unused]
        unused.remove(chosen := rng.choice(likely) if likely and rng.random() < 0.75 else unused[0])
        return chosen

    def subject() -> Entity:
        return rng.choice(topic.entities) if mixed and rng.random() < 0.55 else main

    count = rng.choice((1, 2) if plain else (1, 1, 1, 2, 2) if topic.terse else (1,) * 8 + (2,) * 8 + (3, 3, 3, 4))
    nouns = [candidate for candidate in topic.predicates if candidate.shape == "noun"]
    first = predicate(nouns if not ground and rng.random() < 0.5 else held)
    conditions: list[Group] = [[Statement(main, first, not mixed and rng.random() < 0.08)]]
    conditions += [[Statement(subject(), predicate(held), rng.random() < 0.3)] for _ in range(count - 1)]
    conclusions = [Statement(subject(), predicate([]), rng.random() < 0.15)]
    if plain:
        return Meaning(conditions, conclusions)
    if rng.random() < (0.17 if first.shape == "noun" else 0.11):
        group = rng.choice(conditions)
        for _ in range(min(rng.choice((1, 1, 1, 2)), len(unused) - 1)):
            alike = [candidate for candidate in unused if candidate.shape == group[0].predicate.shape]
            group.append(Statement(subject() if ground else group[0].subject, predicate(alike), rng.random() < 0.04))
            group[-1] = group[-1]._replace(negated=group[-1].negated and (ground or not mixed))
        group[0] = group[0]._replace(negated=False)  # "not A or B" would be read as "neither"
        group.sort(key=lambda statement: statement.negated)
        del group[1 + max(1, sum(not statement.negated for statement in group[1:])) :]
    while unused and rng.random() < (0.4 if topic.familiar else 0.13):
        conclusions.append(Statement(subject(), predicate([]), rng.random() < 0.2))
    if rng.random() < 0.07:
        alone = ground and rng.random() < 0.6
        circumstance = Statement(WORLD, topic.circumstance(alone or topic.animate), rng.random() < 0.25)
        conditions = [[circumstance]] if alone else [*conditions, [circumstance]]
    elif not ground and rng.random() < 0.12:
        _put_variable_in_object(rng, topic, conditions, conclusions)
    elif not ground and not mixed and rng.random() < 0.015:
        conditions = []
    return Meaning(conditions, conclusions)


def _put_variable_in_object(rng: Random, topic: Topic, conditions: list[Group], conclusions: list[Statement]) -> None:
    relations = [predicate for predicate in topic.predicates if predicate.target and predicate.shape != "noun"]
    if relations and not any(statement.negated for statement in conditions[0]):
        statement = Statement(rng.choice(topic.entities), rng.choice(relations)._replace(target=SOMEONE))
        if rng.random() < 0.5:
            conditions[0] = [statement]
        else:
            conclusions[:] = [statement]


def _meanings(rng: Random, topic: Topic, plain: bool) -> list[Meaning]:
    meanings = _facts(rng, topic, plain)
    known = [statement for meaning in meanings for statement in meaning.conclusions]
    for _ in range(rng.randint(*(FIRST if plain else topic.edition).rule_counts)):
        meanings.append(rule := _rule(rng, topic, plain, known))
        known += [
            statement._replace(subject=known[-1].subject) if statement.subject == SOMEONE else statement
            for statement in rule.conclusions
            if statement.predicate.target != SOMEONE
        ]
        for statement, *_ in rule.conditions:
            if statement.subject == WORLD and rng.random() < 0.6:
                meanings.append(Meaning([], [statement._replace(negated=rng.random() < 0.2)]))
    if rng.random() < 0.5:
        rng.shuffle(meanings)
    return meanings


def _ask(rng: Random, topic: Topic, meanings: list[Meaning], plain: bool) -> list[tuple[Meaning, bool, int]]:
    """Questions with their labels and depths, half of them about provable atoms. Empty if the theory will not do."""
    rules = [rule for meaning in meanings for rule in meaning.rules()]
    prover = Prover(rules)
    if prover.undetermined:
        return []
    statements = [Statement(entity, predicate) for entity in topic.entities for predicate in topic.predicates]
    proved, concluded = prover.proved, set(prover.unproved_conclusions)
    rng.shuffle(statements)
    atoms = {statement: statement.literal().atom for statement in statements}
    true = sorted((s for s in statements if atoms[s] in proved), key=lambda s: -proved[atoms[s]] - 2 * rng.random())
    false = sorted((s for s in statements if atoms[s] not in proved), key=lambda s: atoms[s] not in concluded)
    asked = []
    for candidates in (true, false):
        verdicts = ((statement, prover.verdict(statement.literal())) for statement in candidates)
        usable = ((s, v.answer, v.depth) for s, v in verdicts if v.depth is not None and v.depth <= MAX_DEPTH)
        for statement, answer, depth in islice(usable, _QUESTIONS // 2):
            negated = rng.random() < 0.5
            asked.append((Meaning([], [statement._replace(negated=negated)]), answer != negated, depth))
    if len(asked) < _QUESTIONS:
        return []
    rng.shuffle(asked)
    kinds = [predicate for predicate in topic.predicates if predicate.shape == "noun"]
    if kinds and not plain and rng.random() < 0.45:  # "Can penguins fly?" asks about a new penguin
        kind = rng.choice(kinds)
        goal = Statement(_STRANGER, rng.choice([other for other in topic.predicates if other != kind]))
        verdict = Prover([*rules, *Meaning([], [Statement(_STRANGER, kind)]).rules()]).verdict(goal.literal())
        if verdict.depth is not None and verdict.depth <= MAX_DEPTH:
            negated = rng.random() < 0.5
            question = Meaning([[Statement(SOMEONE, kind)]], [Statement(SOMEONE, goal.predicate, negated)])
            asked[0] = (question, verdict.answer != negated, verdict.depth)
    return asked


def _is_short_rule(meaning: Meaning) -> bool:
    about_anyone = all(statement.subject == SOMEONE for statement in meaning.statements())
    return (
        not meaning.wording and len(meaning.conditions) in (1, 2) and (about_anyone or len(meaning.statements()) == 2)
    )


def _write(rng: Random, topic: Topic, meanings: list[Meaning], plain: bool, held_out: bool) -> list[Sentence]:
    sentences = []
    last_subject = None
    waiting = list(reversed(meanings))
    while waiting:
        meaning, draft = waiting.pop(), Draft(rng, plain, held_out, wide=topic.edition.wide)
        subjects = {statement.subject for statement in meaning.conclusions}
        if meaning.wording:
            text, last_subject = meaning.wording(draft), None
        elif meaning.conditions or SOMEONE in subjects:
            text, last_subject = write_rule(draft, meaning, topic.animate), None
        else:
            text = write_facts(draft, meaning.conclusions, subjects == {last_subject} and draft.chance(0.6))
            last_subject = subjects.pop() if len(subjects) == 1 else None
        if not meaning.wording and waiting and _is_short_rule(waiting[-1]) and draft.widely(0.06):
            second = Draft(rng, plain, held_out, wide=draft.wide)
            word = draft.pick(*_JOINTS)
            joint: Text = [
                "" if word == ";" or (not meaning.conditions and draft.chance(0.4)) else ",",
                Word(word, "break"),
            ]
            text, last_subject = [*text, *joint, *write_rule(second, waiting.pop(), topic.animate)], None
            draft.claims += second.claims
        sentences.append(draft.finish(with_fillers(draft, text), "!" if draft.chance(0.01) else "."))
    draft = Draft(rng, plain, held_out, wide=topic.edition.wide)
    if draft.chance(0.55):
        text = write_unsupported(draft, topic) if draft.chance(topic.edition.unsupported_share) else write_remark(draft)
        sentences.append(draft.finish(text, "?" if draft.unsupported == "open question" else "."))
    return sentences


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
        plain = not held_out and rng.random() < edition.plain_share
        topic = Topic(rng, plain, held_out, edition)
        meanings = _meanings(rng, topic, plain)
        if edition.wide and not plain:
            meanings = widen(topic, meanings)
        if asked := _ask(rng, topic, meanings, plain):
            break
    sentences = _write(rng, topic, meanings, plain, held_out)
    questions = []
    for number, (meaning, label, depth) in enumerate(asked, 1):
        draft = Draft(rng, plain, wide=wide)
        text, form = draft.finish(*write_question(draft, meaning, topic.animate))
        questions.append(Question(f"{name}-{number}", text, label, depth, json.dumps(form)))
    context = " ".join(sentence.text for sentence in sentences)
    return Problem(name, context, questions, json.dumps([sentence.form for sentence in sentences]))
