"""Widening a theory: objects that share a verb, and passages in constructions that the first edition lacks."""

from collections.abc import Callable

from . import references
from .facts import describe
from .forms import ANYONE, Draft, Subject, Text, Word
from .generics import noun_phrase, relative_clause, restriction
from .lexicon import gerund, plural
from .meanings import SOMEONE, WORLD, Meaning, Statement, all_of, named, of_anyone
from .phrases import bare_noun, complement, conclude, name_of
from .rules import Mentions
from .topics import Topic


def _exception(topic: Topic) -> list[Meaning]:
    """ "Birds fly, except penguins" and "All members except those on probation may vote"."""
    kind = topic.kind()
    conclusion, excepted = topic.some(2, kind)
    if topic.chance(0.5) and (other := topic.kind()) not in (kind, conclusion):
        excepted = other
    result = [Statement(SOMEONE, conclusion)]

    def exception(draft: Draft) -> Text:
        if excepted.shape == "noun" and not excepted.target:
            text = draft.claim("condition", ANYONE, bare_noun(excepted, many=True))
        else:
            text = ["those", *restriction(draft, of_anyone(excepted), many=True)]
        draft.claims[-1].negated = True
        return [draft.word("except"), *text]

    def write(draft: Draft) -> Text:
        subject = noun_phrase(draft, of_anyone(kind), "", "all", "all", "every")
        if draft.chance(0.5):
            return [*conclude(draft, subject, result), draft.pick(",", ""), *exception(draft)]
        comma = draft.pick(",", "", "")
        return conclude(draft, subject.followed_by(comma, *exception(draft), comma), result)

    return [Meaning([*of_anyone(kind), [Statement(SOMEONE, excepted, negated=True)]], result, write)]


def _definition(topic: Topic) -> list[Meaning]:
    """ "A cheetah is a fast carnivore that has spots"."""
    kind, wider = topic.kind(), topic.kind()
    said = [*topic.some(topic.pick(1, 1, 2), kind, wider), wider]
    results = [Statement(SOMEONE, predicate) for predicate in said if predicate != kind]

    def write(draft: Draft) -> Text:
        subject = noun_phrase(draft, of_anyone(kind), "a", "a", "every")
        description, rest = describe(draft, subject, results)
        subject = subject.followed_by("is", *description, "that" if rest else "") if description else subject
        return conclude(draft, subject, rest) if rest else subject.text

    return [Meaning(of_anyone(kind), results, write)]


def _bare_condition(topic: Topic) -> list[Meaning]:
    """ "Should the fuse blow, ..." and "Having a badge means that you can enter"."""
    condition, conclusion = topic.some(2)
    while condition.modal:
        condition, conclusion = topic.some(2)
    ground = topic.chance(0.4)
    entity, result = topic.entity() if ground else SOMEONE, Statement(topic.entity() if ground else SOMEONE, conclusion)

    def write(draft: Draft) -> Text:
        should = ground or draft.chance(0.3)
        subject = name_of(entity) if ground else Subject([draft.word("plain_anyone")])
        verb = (condition.verb or "be") if should else gerund(condition.verb) if condition.verb else "being"
        text = [Word(verb, "verb") if condition.verb else verb, *complement(draft, condition, subject)]
        draft.claim("condition", subject, text)
        text = ["should", *subject.text, *text, ","] if should else [*text, draft.word("means")]
        return text + Mentions(draft, draft.word("they") if should and not ground else "").conclusions([result])

    return [Meaning([[Statement(entity, condition)]], [result], write)]


def _existence(topic: Topic) -> list[Meaning]:
    """ "If there is someone who is late, the bell rings"."""
    condition, conclusion = topic.some(2)
    result = Statement(topic.entity(), conclusion)

    def write(draft: Draft) -> Text:
        text = ["if there is", draft.word("someone_at_all"), *relative_clause(draft, of_anyone(condition))]
        return [*text, draft.pick(",", ", then"), *conclude(draft, name_of(result.subject), [result])]

    return [Meaning(of_anyone(condition), [result], write)]


def _introduction(topic: Topic) -> list[Meaning]:
    """ "Let R be a ring" and "There is a miller named Hob"."""
    kind, entity = topic.kind(), topic.entity()

    def write(draft: Draft) -> Text:
        name = name_of(entity)
        text = draft.claim("conclusion", name, complement(draft, kind))
        if draft.chance(0.4) or not entity.pieces[0].text[0].isupper():
            return ["let", *name.text, "be", *text]
        return [draft.word("there_is"), *text, draft.pick("named", "called"), *name.text]

    return [Meaning([], [Statement(entity, kind)], write)]


def _circumstance(topic: Topic) -> list[Meaning]:
    """ "If clouds form, it rains": a bare plural is a name when no pronoun takes it up."""
    condition, conclusion = topic.some(2)
    bare = named(plural(topic.draw("thing")), "they", plural=True)
    subject = bare if topic.chance(0.5) else topic.entity()
    conditions = [[Statement(subject, condition)]]
    result = Statement(topic.rng.choice([entity for entity in topic.entities if entity != subject]), conclusion)
    if topic.chance(0.5):
        result = Statement(WORLD, topic.circumstance(subject.pronoun != "it"))

    def write(draft: Draft) -> Text:
        mentions = Mentions(draft)
        text = [draft.pick("if", "when"), *mentions.clauses(conditions), draft.pick(",", "then")]
        return text + mentions.conclusions([result])

    return [Meaning(conditions, [result], write)]


def _described_together(topic: Topic) -> list[Meaning]:
    """ "Irra and Sello are volcanoes that are swelling"."""
    kind, entities = topic.kind(), topic.rng.sample(topic.entities, 2)
    [more] = topic.some(1, kind)

    def write(draft: Draft) -> Text:
        first, second = map(name_of, entities)
        both = Subject([*first.text, "and", *second.text, "are"], [*first.referents, *second.referents], plural=True)
        noun = draft.claim("conclusion", both, bare_noun(kind, many=True))
        return conclude(draft, both.followed_by(*noun, draft.word("who")), [Statement(SOMEONE, more)])

    return [Meaning([], [Statement(entity, said) for entity in entities for said in (kind, more)], write)]


def _or_if(topic: Topic) -> list[Meaning]:
    """ "A member may vote if they have paid and are present, or if they are a founder"."""
    kind = topic.kind()
    conclusion, *others = topic.some(topic.pick(3, 4, 4, 5), kind)
    ground, cut = topic.chance(0.4), topic.rng.randint(1, len(others) - 1)
    result, *said = (Statement(topic.entity() if ground else SOMEONE, what) for what in (conclusion, *others))
    kinds, groups = [] if ground else of_anyone(kind), all_of(said)

    def cases(draft: Draft, mentions: Mentions, word: str) -> Text:
        text = [word, *mentions.clauses(groups[:cut]), draft.pick(",", ""), Word("or", "break")]
        return [*text, word, *mentions.clauses(groups[cut:])]

    def write(draft: Draft) -> Text:
        mentions, word = Mentions(draft), draft.pick("if", "if", "when")
        if ground and draft.chance(0.4):
            return [*cases(draft, mentions, word), draft.pick(",", ", then"), *mentions.conclusions([result])]
        subject = name_of(result.subject) if ground else noun_phrase(draft, kinds, "a", "a", "")
        mentions.pronoun = "" if ground else "they" if subject.plural else draft.word("they")
        return conclude(draft, subject, [result]) + cases(draft, mentions, word)

    return [Meaning(kinds + groups[:cut], [result], write, more=[Meaning(kinds + groups[cut:], [result])])]


def _weather(topic: Topic) -> list[Meaning]:
    """ "The match is off if it rains or it snows"."""
    cases = [Statement(WORLD, topic.circumstance(True)) for _ in range(2)]
    result = Statement(topic.entity(), topic.some(1)[0])
    return [Meaning([cases] if topic.chance(0.6) else all_of(cases), [result]), Meaning([], cases[:1])]


def _terse_rule(topic: Topic) -> list[Meaning]:
    """ "Evergreen trees shelter owls" and "Birds that do not fly nest on the ground": no word marks the verb."""
    rng, kind, predicates = topic.rng, topic.kind(), topic.predicates
    conclusion = rng.choice([said for said in predicates if said.verb and not said.modal] or [topic.event()])
    qualities = [said for said in predicates if said.shape == "adjective"]
    pools = [[], qualities, qualities, [topic.event()], [said for said in predicates if said != conclusion]]
    conditions, result = of_anyone(kind), Statement(SOMEONE, conclusion)
    if others := [said for said in rng.choice(pools) if said != kind]:
        other = rng.choice(others)
        conditions.append([Statement(SOMEONE, other, bool(other.verb) and topic.chance(0.3))])

    def write(draft: Draft) -> Text:
        return conclude(draft, noun_phrase(draft, conditions, "", "", "", "every", "a"), [result])

    return [Meaning(conditions, [result], write)]


def _mechanism(topic: Topic) -> list[Meaning]:
    """ "When the siren sounds, the camera records and the porch light flashes"."""
    events = [topic.event(), topic.event(), *topic.some(2)]
    topic.rng.shuffle(events)
    topic.predicates += [event for event in events if event not in topic.predicates]
    said = [Statement(topic.entity(), event) for event in events[: topic.pick(2, 3, 3, 4)]]
    cut = topic.rng.randint(1, len(said) - 1)
    either = cut == 2 and topic.chance(0.4)
    return [Meaning([said[:cut]] if either else all_of(said[:cut]), said[cut:])]


def _addressed(topic: Topic) -> list[Meaning]:
    """ "If a tenant is late, the landlord sends that tenant a reminder"."""
    kind, relation = topic.kind(), topic.relation()
    conditions = of_anyone(kind, *topic.some(topic.pick(1, 1, 2), kind))
    return [Meaning(conditions, [Statement(topic.entity(), relation._replace(target=SOMEONE))])]


# How often each is drawn.
_PASSAGES: dict[Callable[[Topic], list[Meaning]], int] = {
    _terse_rule: 22,
    _mechanism: 14,
    _addressed: 5,
    references.quantified_object: 10,
    references.so_does: 10,
    references.two_subjects: 7,
    _described_together: 3,
    _weather: 2,
    references.possession: 6,
    references.object_gap: 5,
    _or_if: 4,
    references.they: 4,
    _exception: 4,
    references.every_object: 3,
    _definition: 3,
    _bare_condition: 3,
    _circumstance: 3,
    _existence: 1,
    _introduction: 1,
}


def _further(topic: Topic, statement: Statement) -> list[Statement]:
    """Now and then, the same with one or two other objects."""
    subject, predicate, negated = statement
    if subject == WORLD or predicate.target in (None, SOMEONE) or predicate.shape == "noun":
        return []
    [count] = topic.rng.choices((0, 1, 2), (88, 10, 2))
    return [] if negated or predicate.after else [Statement(subject, topic.sibling(predicate)) for _ in range(count)]


def _add_objects(topic: Topic, meaning: Meaning) -> None:
    """Here and there, the same predicate with a further object, or a second thing denied."""
    if len({statement.subject for statement in meaning.conclusions}) == 1:
        meaning.conclusions = [said for first in meaning.conclusions for said in (first, *_further(topic, first))]
    groups = []
    for group in meaning.conditions:
        more = _further(topic, group[0]) if len(group) == 1 else []
        groups += [group + more] if topic.chance(0.55) else [group, *all_of(more)]
        if len(group) == 1 and group[0].negated and group[0].subject != WORLD and topic.chance(0.1):
            [predicate] = topic.some(1, *(statement.predicate for statement in meaning.statements()))
            groups.append([Statement(group[0].subject, predicate, negated=True)])
    meaning.conditions = groups


def widen(topic: Topic, meanings: list[Meaning]) -> list[Meaning]:
    for meaning in meanings:
        _add_objects(topic, meaning)
    passages = [[meaning] for meaning in meanings]
    for make in topic.rng.choices(list(_PASSAGES), list(_PASSAGES.values()), k=topic.pick(2, 3, 3, 4)):
        passages.insert(topic.rng.randint(0, len(passages)), make(topic))
    return [meaning for passage in passages for meaning in passage]
