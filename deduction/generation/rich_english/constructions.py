"""Widening a theory: objects that share a verb, and passages in constructions that the first edition lacks."""

from collections.abc import Callable

from deduction.generation.rich_english.echoes import or_if, so_does, they, two_subjects
from deduction.generation.rich_english.facts import describe
from deduction.generation.rich_english.forms import Claim, Draft, Speaker, Text, Word
from deduction.generation.rich_english.generics import modifier, relative_clause
from deduction.generation.rich_english.lexicon import gerund, plural
from deduction.generation.rich_english.meanings import SOMEONE, WORLD, Entity, Meaning, Statement
from deduction.generation.rich_english.objects import every_object, object_gap, possession, quantified_object
from deduction.generation.rich_english.passages import (
    Passage,
    conclude,
    noun_phrase,
    of_anyone,
    rule,
    some_predicates,
    worded,
)
from deduction.generation.rich_english.phrases import complement, noun_pieces, verb_phrases, write_name, write_pieces
from deduction.generation.rich_english.rules import Mentions
from deduction.generation.rich_english.topics import Topic


def _exception(topic: Topic) -> Passage:
    """ "Birds fly, except penguins" and "All members except those on probation may vote"."""
    kind = topic.kind()
    conclusion, excepted = some_predicates(topic, 2, [kind])
    if topic.rng.random() < 0.5 and (other := topic.kind()) not in (kind, conclusion):
        excepted = other
    meaning = rule([*of_anyone(kind), [Statement(SOMEONE, excepted, True)]], conclusion)

    def exception(draft: Draft) -> Text:
        made, rest = len(draft.claims), of_anyone(excepted)
        if excepted.shape == "noun" and not excepted.target:
            text, words = write_pieces(noun_pieces(excepted, True))
            draft.claims.append(Claim("condition", False, "variable", words))
        else:
            text = ["those", *modifier(draft, rest)]
            text += relative_clause(draft, rest, True, topic.animate)
        draft.claims[made] = draft.claims[made]._replace(negated=True)
        word = draft.pick(
            "except", "except", "except for", "other than", "apart from", "with the exception of", "excluding"
        )
        return [word, *text]

    def write(draft: Draft) -> Text:
        text, speaker = noun_phrase(draft, of_anyone(kind), topic.animate, "", "all", "all", "every")
        if draft.chance(0.5):
            return [*text, *conclude(draft, meaning, speaker), draft.pick(",", ""), *exception(draft)]
        comma = draft.pick(",", "", "")
        return [*text, comma, *exception(draft), comma, *conclude(draft, meaning, speaker)]

    return worded(meaning, write)


def _definition(topic: Topic) -> Passage:
    """ "A cheetah is a fast carnivore that has spots"."""
    kind, wider = topic.kind(), topic.kind()
    said = some_predicates(topic, topic.rng.choice((1, 1, 2)), [kind, wider]) + [wider] * (wider != kind)
    meaning = Meaning(of_anyone(kind), [Statement(SOMEONE, predicate) for predicate in said])

    def write(draft: Draft) -> Text:
        text, speaker = noun_phrase(draft, meaning.conditions, topic.animate, "a", "a", "every")
        description, rest = describe(draft, meaning.conclusions, speaker)
        text += ["is", *description, "that" if rest else ""] if description else []
        return text + (verb_phrases(draft, [[one] for one in rest], "conclusion", speaker) if rest else [])

    return worded(meaning, write)


def _bare_condition(topic: Topic) -> Passage:
    """ "Should the fuse blow, ..." and "Having a badge means that you can enter"."""
    rng = topic.rng
    condition, conclusion = some_predicates(topic, 2)
    while condition.modal:
        condition, conclusion = some_predicates(topic, 2)
    ground = rng.random() < 0.4
    subjects = [rng.choice(topic.entities) if ground else SOMEONE for _ in range(2)]
    meaning = rule([[Statement(subjects[0], condition)]], conclusion, subjects[1])

    def write(draft: Draft) -> Text:
        mentions, should = Mentions(draft, topic.animate), ground or draft.chance(0.3)
        name, speaker = write_name(subjects[0]) if ground else ([], Speaker(["variable"]))
        verb = Word(
            (condition.verb or "be") if should else gerund(condition.verb) if condition.verb else "being", "verb"
        )
        text, words = complement(draft, condition, speaker)
        draft.claims.append(Claim("condition", False, speaker.subjects[0], [verb] * bool(condition.verb) + words))
        if should:
            mentions.introduce("" if ground else "they" if topic.animate else "it")
            text = ["should", *(name or ["anyone" if topic.animate else "anything"]), verb, *text, ","]
        else:
            text = [verb, *text, draft.pick("means", "means that", "implies that", "guarantees that")]
        return text + mentions.clauses([meaning.conclusions], "conclusion")

    return worded(meaning, write)


def _existence(topic: Topic) -> Passage:
    """ "If there is someone who is late, the bell rings"."""
    condition, conclusion = some_predicates(topic, 2)
    meaning = rule(of_anyone(condition), conclusion, topic.rng.choice(topic.entities))

    def write(draft: Draft) -> Text:
        one = (
            draft.pick("someone", "anyone", "at least one person")
            if topic.animate
            else draft.pick("something", "anything")
        )
        text = ["if there is", one, *relative_clause(draft, meaning.conditions, False, topic.animate)]
        name, speaker = write_name(meaning.conclusions[0].subject)
        return [*text, draft.pick(",", ", then"), *name, *conclude(draft, meaning, speaker)]

    return worded(meaning, write)


def _introduction(topic: Topic) -> Passage:
    """ "Let R be a ring" and "There is a miller named Hob"."""
    kind, entity = topic.kind(), topic.rng.choice(topic.entities)
    meaning = rule([], kind, entity)

    def write(draft: Draft) -> Text:
        (name, speaker), (text, words) = write_name(entity), complement(draft, kind, Speaker([]))
        draft.claims.append(Claim("conclusion", False, speaker.subjects[0], words))
        if draft.chance(0.4) or not entity.pieces[0][0][0].isupper():
            return ["let", *name, "be", *text]
        return [draft.pick("there is", "there was", "we have", "meet"), *text, draft.pick("named", "called"), *name]

    return worded(meaning, write)


def _circumstance(topic: Topic) -> Passage:
    """ "If clouds form, it rains": a bare plural is a name when no pronoun takes it up."""
    rng = topic.rng
    condition, conclusion = some_predicates(topic, 2)
    bare = Entity(((plural(topic.lexicon.draw("thing")), "name"),), "they", plural=True)
    subject = bare if rng.random() < 0.5 else rng.choice(topic.entities)
    result = Statement(rng.choice([one for one in topic.entities if one != subject]), conclusion)
    if rng.random() < 0.5:
        result = Statement(WORLD, topic.circumstance(subject.pronoun != "it"))
    meaning = Meaning([[Statement(subject, condition)]], [result])

    def write(draft: Draft) -> Text:
        mentions = Mentions(draft, topic.animate)
        text = [draft.pick("if", "when"), *mentions.clauses(meaning.conditions, "condition"), draft.pick(",", "then")]
        return text + mentions.clauses([[result]], "conclusion")

    return worded(meaning, write)


def _described_together(topic: Topic) -> Passage:
    """ "Irra and Sello are volcanoes that are swelling"."""
    kind, subjects = topic.kind(), topic.rng.sample(topic.entities, 2)
    (more,) = some_predicates(topic, 1, [kind])
    meaning = Meaning([], [Statement(subject, said) for subject in subjects for said in (kind, more)])

    def write(draft: Draft) -> Text:
        (one, first), (other, second) = map(write_name, subjects)
        speaker = Speaker([*first.subjects, *second.subjects], True)
        text, words = write_pieces(noun_pieces(kind, True))
        draft.claims += [Claim("conclusion", False, subject, words) for subject in speaker.subjects]
        text += ["who" if topic.animate else "that", *verb_phrases(draft, of_anyone(more), "conclusion", speaker)]
        return [*one, "and", *other, "are", *text]

    return worded(meaning, write)


def _weather(topic: Topic) -> Passage:
    """ "The match is off if it rains or it snows"."""
    cases = [Statement(WORLD, topic.circumstance(True)) for _ in range(2)]
    result = Statement(topic.rng.choice(topic.entities), some_predicates(topic, 1)[0])
    fact = Meaning([], cases[:1])
    return [Meaning([cases] if topic.rng.random() < 0.6 else [[case] for case in cases], [result]), fact]


def _terse_rule(topic: Topic) -> Passage:
    """ "Evergreen trees shelter owls" and "Birds that do not fly nest on the ground": no word marks the verb."""
    rng, kind = topic.rng, topic.kind()
    verbs = [one for one in topic.predicates if one.verb and not one.modal] or [topic.event()]
    conclusion = rng.choice(verbs)
    qualities = [one for one in topic.predicates if one.shape == "adjective"]
    others = rng.choice(
        ([], qualities, qualities, [topic.event()], [one for one in topic.predicates if one != conclusion])
    )
    others = [one for one in others if one != kind]
    conditions = of_anyone(kind) + [
        [Statement(SOMEONE, one, one.verb != "" and rng.random() < 0.3)] for one in rng.sample(others, len(others[:1]))
    ]
    meaning = rule(conditions, conclusion)

    def write(draft: Draft) -> Text:
        text, speaker = noun_phrase(draft, conditions, topic.animate, "", "", "", "every", "a")
        return text + conclude(draft, meaning, speaker)

    return worded(meaning, write)


def _mechanism(topic: Topic) -> Passage:
    """ "When the siren sounds, the camera records and the porch light flashes"."""
    rng = topic.rng
    events = [topic.event(), topic.event(), *some_predicates(topic, 2)]
    rng.shuffle(events)
    topic.predicates += [event for event in events if event not in topic.predicates]
    said = [Statement(rng.choice(topic.entities), event) for event in events[: rng.choice((2, 3, 3, 4))]]
    cut = rng.randint(1, len(said) - 1)
    either = cut == 2 and rng.random() < 0.4
    return [Meaning([said[:cut]] if either else [[one] for one in said[:cut]], said[cut:])]


def _addressed(topic: Topic) -> Passage:
    """ "If a tenant is late, the landlord sends that tenant a reminder"."""
    kind, relation = topic.kind(), topic.relation()
    conditions = of_anyone(kind, *some_predicates(topic, topic.rng.choice((1, 1, 2)), [kind]))
    return [rule(conditions, relation._replace(target=SOMEONE), topic.rng.choice(topic.entities))]


_PASSAGES: dict[Callable[[Topic], Passage], int] = {
    _terse_rule: 22,
    _mechanism: 14,
    _addressed: 5,
    quantified_object: 10,
    so_does: 10,
    two_subjects: 7,
    _described_together: 3,
    _weather: 2,
    possession: 6,
    object_gap: 5,
    or_if: 4,
    they: 4,
    _exception: 4,
    every_object: 3,
    _definition: 3,
    _bare_condition: 3,
    _circumstance: 3,
    _existence: 1,
    _introduction: 1,
}


def _add_objects(topic: Topic, meaning: Meaning) -> None:
    """Here and there, the same predicate with a further object, or a second thing denied."""
    rng = topic.rng

    def further(statement: Statement) -> list[Statement]:
        predicate = statement.predicate
        if statement.subject == WORLD or predicate.target in (None, SOMEONE) or predicate.shape == "noun":
            return []
        count = rng.choices((0, 1, 2), (88, 10, 2))[0] * (not statement.negated and not predicate.after)
        return [statement._replace(predicate=topic.sibling(predicate)) for _ in range(count)]

    if len({statement.subject for statement in meaning.conclusions}) == 1:
        meaning.conclusions = [one for first in meaning.conclusions for one in (first, *further(first))]
    groups = []
    for group in meaning.conditions:
        more = further(group[0]) if len(group) == 1 else []
        groups += [group + more] if rng.random() < 0.55 else [group, *([one] for one in more)]
        if len(group) == 1 and group[0].negated and group[0].subject != WORLD and rng.random() < 0.1:
            (predicate,) = some_predicates(topic, 1, [statement.predicate for statement in meaning.statements()])
            groups.append([Statement(group[0].subject, predicate, True)])
    meaning.conditions = groups


def widen(topic: Topic, meanings: list[Meaning]) -> list[Meaning]:
    rng = topic.rng
    for meaning in meanings:
        _add_objects(topic, meaning)
    passages = [[meaning] for meaning in meanings]
    for make in rng.choices(list(_PASSAGES), list(_PASSAGES.values()), k=rng.choice((2, 3, 3, 4))):
        passages.insert(rng.randint(0, len(passages)), make(topic))
    return [meaning for passage in passages for meaning in passage]
