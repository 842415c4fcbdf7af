"""Constructions that lean on what was just said: "so does Bob", "both of them", "or if"."""

from deduction.generation.rich_english.facts import write_facts
from deduction.generation.rich_english.forms import Claim, Draft, Speaker, Subject, Text, Word
from deduction.generation.rich_english.meanings import SOMEONE, Group, Meaning, Predicate, Statement
from deduction.generation.rich_english.passages import (
    Passage,
    conclude,
    noun_phrase,
    of_anyone,
    rule,
    some_predicates,
    worded,
)
from deduction.generation.rich_english.phrases import verb_phrases, write_name
from deduction.generation.rich_english.rules import Mentions, if_word
from deduction.generation.rich_english.topics import Topic


def _auxiliary(draft: Draft, predicate: Predicate, many: bool) -> str:
    if predicate.modal or not predicate.verb:
        return predicate.modal or ("are" if many else "is")
    return draft.pick(*["do" if many else "does"] * 3, "did", "have" if many else "has")


def _echo(
    draft: Draft, text: Text, subject: Subject, auxiliary: str, first: Statement, negated: bool, joined: bool
) -> Text:
    """What follows `first` and says the same of `text`. The auxiliary stands for the predicate."""
    word = Word(auxiliary, "same")
    draft.claims.append(Claim("conclusion", negated, subject, [word]))
    joint = "and"
    if negated != first.negated:
        joint, said = "but", [*text, word, "not" if negated else ""]
    elif negated:
        said = [draft.pick("neither", "nor"), word, *text]
    elif draft.chance(0.2):
        said = [*text, word, draft.pick("too", "as well")]
    elif joined and draft.chance(0.25):
        joint, said = "as", [word, *text]
    else:
        said = ["so", word, *text]
    return [draft.pick(",", ",", ""), Word(joint, "break"), *said] if joined else said


def so_does(topic: Topic) -> Passage:
    """ "Ann swims, and so does Bob" and "Cats purr. So do lions." """
    rng, about_kinds = topic.rng, topic.rng.random() < 0.45
    kind, joined, negated = topic.kind(), rng.random() < 0.65, rng.random() < 0.15
    said, other, another = some_predicates(topic, 3, [kind])
    subjects = [SOMEONE, SOMEONE] if about_kinds else rng.sample(topic.entities, 2)
    conditions: list[list[Group]] = [[], []]
    if about_kinds:
        conditions = [
            of_anyone(kind, *[other] * (rng.random() < 0.25)),
            of_anyone(topic.kind(), *[another] * (rng.random() < 0.5)),
        ]
    first = rule(conditions[0], said, subjects[0], negated)
    second = rule(conditions[1], said, subjects[1], negated != (rng.random() < 0.15))

    def subject(draft: Draft, meaning: Meaning) -> tuple[Text, Speaker]:
        if about_kinds:
            return noun_phrase(draft, meaning.conditions, topic.animate, "", "", "", "all", "every")
        return write_name(meaning.conclusions[0].subject)

    def write_second(draft: Draft) -> Text:
        text, speaker = subject(draft, second)
        auxiliary = _auxiliary(draft, said, speaker.plural)
        return _echo(
            draft, text, speaker.subjects[0], auxiliary, first.conclusions[0], second.conclusions[0].negated, joined
        )

    def write_first(draft: Draft) -> Text:
        text, speaker = subject(draft, first)
        return text + conclude(draft, first, speaker) + (write_second(draft) if joined else [])

    first.wording, second.wording, first.more = write_first, write_second, [second] * joined
    return [first] if joined else [first, second]


def two_subjects(topic: Topic) -> Passage:
    """ "If both the hatch and the door are sealed, ..." and "if the hatch is sealed but the door is not"."""
    rng = topic.rng
    shared, conclusion = some_predicates(topic, 2)
    first, second = rng.sample(topic.entities, 2)
    echoes = rng.random() < 0.35
    negated = echoes and rng.random() < 0.7
    conditions = [[Statement(first, shared)], [Statement(second, shared, negated)]]
    meaning = rule(conditions, conclusion, rng.choice(topic.entities))

    def both(draft: Draft) -> Text:
        (one, speaker), (other, partner) = write_name(first), write_name(second)
        if echoes:
            text = one + verb_phrases(draft, conditions[:1], "condition", speaker)
            word = Word(_auxiliary(draft, shared, second.plural), "same")
            draft.claims.append(Claim("condition", negated, partner.subjects[0], [word]))
            return [*text, draft.pick("but", "and"), *other, word, "not" if negated else "too"]
        before, after = draft.pick(("both", ""), ("both", ""), ("", ""), ("", ""), ("", "both"))
        said = verb_phrases(draft, conditions[:1], "condition", Speaker([*speaker.subjects, *partner.subjects], True))
        return [before, *one, "and", *other, after, *said]

    def write(draft: Draft) -> Text:
        name, speaker = write_name(meaning.conclusions[0].subject)
        if draft.chance(0.5):
            return [*name, *conclude(draft, meaning, speaker), if_word(draft), *both(draft)]
        return [if_word(draft), *both(draft), draft.pick(",", ",", "then"), *name, *conclude(draft, meaning, speaker)]

    return worded(meaning, write)


def they(topic: Topic) -> Passage:
    """ "Ann and Bob are pilots. Both of them can swim" and "Cats are mammals. They purr." """
    rng, kind = topic.rng, topic.kind()
    said, more = some_predicates(topic, 2, [kind])
    conditions = of_anyone(kind) * (rng.random() < 0.35)
    subjects = [SOMEONE] if conditions else rng.sample(topic.entities, rng.randint(2, min(3, len(topic.entities))))
    first, second = (Meaning(conditions, [Statement(one, what) for one in subjects]) for what in (said, more))

    def write_first(draft: Draft) -> Text:
        if not conditions:
            return write_facts(draft, first.conclusions)
        text, speaker = noun_phrase(draft, conditions, topic.animate, "", "", "all")
        return text + conclude(draft, first, speaker)

    def write_second(draft: Draft) -> Text:
        counted = {
            1: ("they all", "all of them"),
            2: ("both", "both of them", "they both"),
            3: ("all three", "all of them"),
        }
        pronoun = draft.pick("they", "they", "each of them", *counted[len(subjects)])
        speaker = Speaker(["previous"], pronoun != "each of them", pronoun == "they")
        return [pronoun, *verb_phrases(draft, [second.conclusions[:1]], "conclusion", speaker)]

    first.wording, second.wording = write_first, write_second
    return [first, second]


def or_if(topic: Topic) -> Passage:
    """ "A member may vote if they have paid and are present, or if they are a founder"."""
    rng, kind, animate = topic.rng, topic.kind(), topic.animate
    conclusion, *others = some_predicates(topic, rng.choice((3, 4, 4, 5)), [kind])
    ground, cut = rng.random() < 0.4, rng.randint(1, len(others) - 1)
    subject = rng.choice(topic.entities) if ground else SOMEONE
    groups = [[Statement(rng.choice(topic.entities) if ground else SOMEONE, other)] for other in others]
    kinds = of_anyone(kind) * (not ground)
    meaning = rule(kinds + groups[:cut], conclusion, subject)
    meaning.more = [rule(kinds + groups[cut:], conclusion, subject)]

    def write(draft: Draft) -> Text:
        mentions, word = Mentions(draft, animate), draft.pick("if", "if", "when")

        def cases() -> Text:
            text = [word, *mentions.clauses(groups[:cut], "condition"), draft.pick(",", ""), Word("or", "break")]
            return [*text, word, *mentions.clauses(groups[cut:], "condition")]

        if ground and draft.chance(0.4):
            return [*cases(), draft.pick(",", ", then"), *mentions.clauses([meaning.conclusions], "conclusion")]
        text, speaker = write_name(subject) if ground else noun_phrase(draft, kinds, animate, "a", "a", "")
        if not ground:
            mentions.introduce("they" if speaker.plural or animate else "it")
        return text + conclude(draft, meaning, speaker) + cases()

    return worded(meaning, write)
