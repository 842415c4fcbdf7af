"""What the wide edition's constructions share. A passage is one or more sentences that stay together."""

from collections.abc import Callable, Sequence

from deduction.generation.rich_english.forms import Draft, Speaker, Text
from deduction.generation.rich_english.generics import generic, modifier, relative_clause
from deduction.generation.rich_english.meanings import SOMEONE, Entity, Group, Meaning, Predicate, Statement
from deduction.generation.rich_english.phrases import verb_phrases
from deduction.generation.rich_english.topics import Topic

Passage = list[Meaning]


def worded(meaning: Meaning, write: Callable[[Draft], Text]) -> Passage:
    meaning.wording = write
    return [meaning]


def some_predicates(topic: Topic, count: int, without: Sequence[Predicate] = ()) -> list[Predicate]:
    while len(usable := [one for one in dict.fromkeys(topic.predicates) if one not in without]) < count:
        topic.relation()
    return topic.rng.sample(usable, count)


def of_anyone(*predicates: Predicate) -> list[Group]:
    return [[Statement(SOMEONE, predicate)] for predicate in predicates]


def rule(conditions: list[Group], conclusion: Predicate, subject: Entity = SOMEONE, negated: bool = False) -> Meaning:
    return Meaning(conditions, [Statement(subject, conclusion, negated)])


def conclude(draft: Draft, meaning: Meaning, speaker: Speaker) -> Text:
    return verb_phrases(draft, [[statement] for statement in meaning.conclusions], "conclusion", speaker)


def noun_phrase(draft: Draft, conditions: list[Group], animate: bool, *determiners: str) -> tuple[Text, Speaker]:
    """All of `conditions`, as "every big cat with a tail that can swim"."""
    text, many, _, rest = generic(draft, conditions, draft.pick(*determiners), animate, alone=False)
    text += modifier(draft, rest)
    return text + relative_clause(draft, rest, many, animate), Speaker(["variable"], many)
