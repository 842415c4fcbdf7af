"""The wide edition's constructions in which the variable is an object or an owner, or words refer back.

Each returns a passage: one or more sentences that stay together.
"""

from .facts import write_facts
from .forms import Draft, Subject, Text, Word, words_in
from .generics import generic, noun_phrase, restriction
from .lexicon import plural
from .meanings import SOMEONE, Entity, Meaning, Predicate, Statement, of_anyone, tagged
from .phrases import conclude, name_of, suppose, written
from .rules import if_word
from .topics import Topic

_POSSESSIVES = {"he": "his", "she": "her", "it": "its", "they": "their"}
_FRONTED = ("to", "in", "on", "for", "with", "from", "at")


def _to_anyone(topic: Topic) -> Predicate:
    while (relation := topic.relation()).after or relation.verb == "have":
        pass
    return relation._replace(target=SOMEONE)


def _variable_word(draft: Draft) -> Word:
    return next(word for word in draft.claims[-1].predicate if word.part == "variable")


def quantified_object(topic: Topic) -> list[Meaning]:
    """ "The coach praises every player who scores"."""
    kinds = [topic.kind()] if topic.chance(0.55) else []
    *firsts, last = topic.some(topic.pick(1, 1, 1, 2), *kinds)
    others = [*of_anyone(*firsts), [Statement(SOMEONE, last, bool(kinds or firsts) and topic.chance(0.25))]]
    result = Statement(predicate=_to_anyone(topic), subject=topic.entity())

    def write(draft: Draft) -> Text:
        marker = draft.pick("every", "any", "all", "each", "", "") if kinds else draft.word("anyone_as_object")
        text = conclude(draft, name_of(result.subject)._replace(variable=marker or draft.word("who")), [result])
        word, many, rest = _variable_word(draft), marker == "those", of_anyone(*kinds)
        if kinds:
            phrase = generic(draft, rest, marker)
            many, text = phrase.plural, text + phrase.text[1:] if marker else [*text[:-1], *phrase.text, word]
        if marker in ("", "whoever", "whatever"):
            return suppose(draft, Subject(text, plural=many), rest + others)
        return text + restriction(draft, rest + others, many)

    return [Meaning(of_anyone(*kinds) + others, [result], write)]


def every_object(topic: Topic) -> list[Meaning]:
    """ "Ann teaches all beginners"."""
    kind, relation, subject = topic.kind(), _to_anyone(topic), topic.entity()

    def write(draft: Draft) -> Text:
        marker, (*before, noun) = draft.word("every_object"), kind.pieces
        head = noun._replace(text=plural(noun.text)) if marker.startswith("all") else noun
        target = Entity((*tagged(marker, "every"), *before, head))
        return write_facts(draft, [Statement(subject, relation._replace(target=target))])

    return [Meaning(of_anyone(kind), [Statement(subject, relation)], write)]


def object_gap(topic: Topic) -> list[Meaning]:
    """ "Every module that Dana has reviewed is merged" and "anyone to whom Ann writes"."""
    kinds = [topic.kind()] if topic.chance(0.6) else []
    result = [Statement(SOMEONE, topic.some(1, *kinds)[0])]
    gap = Statement(topic.entity(), _to_anyone(topic))

    def write(draft: Draft) -> Text:
        subject = Subject([draft.word("anyone_that")])
        if kinds:
            subject = noun_phrase(draft, of_anyone(*kinds), "", "all", "every", "any", "a")
        relative = draft.pick("that", "that", draft.word("whom"))
        clause = suppose(draft, name_of(gap.subject)._replace(variable=relative), [[gap]])
        word, words, head = _variable_word(draft), draft.claims[-1].predicate, subject.text
        moved = [word]
        if len(words) > 2 and words[-2].text in _FRONTED and draft.chance(0.6):
            moved, word.text = words[-2:], draft.word("whom")
        elif head[0] and draft.chance(0.35):  # with no relative pronoun, the first word stands for the variable
            word.text, head[0] = str(head[0]), word
        words[:] = moved + words[: -len(moved)]
        clause = [*(item for item in moved if item not in head), *(item for item in clause if item not in moved)]
        return conclude(draft, subject.followed_by(*clause), result)

    return [Meaning([*of_anyone(*kinds), [gap]], result, write)]


def possession(topic: Topic) -> list[Meaning]:
    """ "A pump overheats if its filter is blocked. The north pump's filter is blocked." """
    kind, noun = topic.kind(), tagged(topic.nominal("thing", 0.2), "name")
    state, other = topic.some(2, kind)
    verb, _ = state.keys  # to the prover, it is said of the owner
    of_owner = Predicate("owned", (*noun, *tagged(verb)), target=state.target)
    negated, concluded = topic.chance(0.25), topic.chance(0.25)
    kinds = of_anyone(kind) if topic.chance(0.75) else []
    said, result = [Statement(SOMEONE, state, negated)], [Statement(SOMEONE, other)]

    def owned(word: str, referent: str = "variable") -> Subject:
        text = [Word(word, referent), *written(noun)]
        return Subject(text, [words_in(text)])

    def write(draft: Draft) -> Text:
        shape = "if" if concluded else draft.pick("whose", "whose", "trailing", "trailing", "if")
        if kinds:
            owner = noun_phrase(draft, kinds, *(("a",) if shape == "if" else ("a", "any", "", "all")))
        else:
            owner = Subject([draft.word("anyone_whose" if shape == "whose" else "plain_someone")])
        its = owned("their" if owner.plural else draft.word("their"))
        if concluded:
            text = [if_word(draft), *suppose(draft, owner, [result]), draft.pick(",", "then", ", then")]
            return text + conclude(draft, its, said)
        if shape == "whose":
            return conclude(draft, owner.followed_by(*suppose(draft, owned("whose"), [said])), result)
        if shape == "trailing":
            unless = negated and draft.chance(0.6)
            text = [*conclude(draft, owner, result), "unless" if unless else if_word(draft)]
            return text + suppose(draft, its, [said], flipped=unless)
        text = [if_word(draft), *owner.text, *suppose(draft, owned("'s"), [said]), draft.pick(",", "then")]
        return text + conclude(draft, Subject([draft.word("they")], plural=draft.animate, contracts=True), result)

    def write_fact(draft: Draft) -> Text:
        if draft.chance(0.4):
            return conclude(draft, owned(_POSSESSIVES[entity.pronoun], "previous"), [Statement(entity, state)])
        return write_facts(draft, [Statement(Entity((*entity.pieces, *tagged("'s"), *noun)), state)])

    if concluded:
        return [Meaning([*kinds, result], [Statement(SOMEONE, of_owner, negated)], write)]
    entity = topic.entity()
    return [
        Meaning([*kinds, [Statement(SOMEONE, of_owner, negated)]], result, write),
        Meaning([], [Statement(entity, kind)], lambda draft: write_facts(draft, [Statement(entity, kind)])),
        Meaning([], [Statement(entity, of_owner)], write_fact),
    ]


def _pro_verb(draft: Draft, subject: Subject, statement: Statement, role: str) -> Text:
    """The auxiliary that stands for a whole predicate, as in "so does Bob"."""
    _, predicate, negated = statement
    verb = predicate.modal or subject.agree("are")
    if predicate.verb and not predicate.modal:
        verb = draft.pick(*[subject.agree("do")] * 3, "did", subject.agree("have"))
    return draft.claim(role, subject, [Word(verb, "same")], negated)


def so_does(topic: Topic) -> list[Meaning]:
    """ "Ann swims, and so does Bob" and "Cats purr. So do lions." """
    about_kinds, kind, joined, negated = topic.chance(0.45), topic.kind(), topic.chance(0.65), topic.chance(0.15)
    said, other, another = topic.some(3, kind)
    entities = [SOMEONE, SOMEONE] if about_kinds else topic.rng.sample(topic.entities, 2)
    first, second = (Meaning([], [Statement(entity, said, negated)]) for entity in entities)
    if about_kinds:
        first.conditions = of_anyone(kind, other) if topic.chance(0.25) else of_anyone(kind)
        second.conditions = of_anyone(topic.kind()) + (of_anyone(another) if topic.chance(0.5) else [])
    if contrasts := topic.chance(0.15):
        second.conclusions = [Statement(entities[1], said, not negated)]

    def subject_of(draft: Draft, meaning: Meaning) -> Subject:
        if about_kinds:
            return noun_phrase(draft, meaning.conditions, "", "", "", "all", "every")
        return name_of(meaning.conclusions[0].subject)

    def write_second(draft: Draft) -> Text:
        subject = subject_of(draft, second)
        verb = _pro_verb(draft, subject, second.conclusions[0], "conclusion")
        if contrasts:
            joint, text = "but", [*subject.text, *verb, "" if negated else "not"]
        elif negated:
            joint, text = "and", [draft.pick("neither", "nor"), *verb, *subject.text]
        elif draft.chance(0.2):
            joint, text = "and", [*subject.text, *verb, draft.pick("too", "as well")]
        elif joined and draft.chance(0.25):
            joint, text = "as", [*verb, *subject.text]
        else:
            joint, text = "and", ["so", *verb, *subject.text]
        return [draft.pick(",", ",", ""), Word(joint, "break"), *text] if joined else text

    def write_first(draft: Draft) -> Text:
        return conclude(draft, subject_of(draft, first), first.conclusions) + (write_second(draft) if joined else [])

    first.wording, second.wording, first.more = write_first, write_second, [second] if joined else []
    return [first] if joined else [first, second]


def two_subjects(topic: Topic) -> list[Meaning]:
    """ "If both the hatch and the door are sealed, ..." and "if the hatch is sealed but the door is not"."""
    (shared, conclusion), entities = topic.some(2), topic.rng.sample(topic.entities, 2)
    elided = topic.chance(0.35)
    first, second = Statement(entities[0], shared), Statement(entities[1], shared, elided and topic.chance(0.7))
    result = Statement(topic.entity(), conclusion)

    def conditions(draft: Draft) -> Text:
        word, (name, partner) = if_word(draft), map(name_of, entities)
        if elided:
            text, verb = suppose(draft, name, [[first]]), _pro_verb(draft, partner, second, "condition")
            return [word, *text, draft.pick("but", "and"), *partner.text, *verb, "not" if second.negated else "too"]
        before, after = draft.pick(("both", ""), ("both", ""), ("", ""), ("", ""), ("", "both"))
        text = [word, before, *name.text, "and", *partner.text, after]
        return suppose(draft, Subject(text, [*name.referents, *partner.referents], plural=True), [[first]])

    def write(draft: Draft) -> Text:
        if draft.chance(0.5):
            return conclude(draft, name_of(result.subject), [result]) + conditions(draft)
        return [*conditions(draft), draft.pick(",", ",", "then"), *conclude(draft, name_of(result.subject), [result])]

    return [Meaning([[first], [second]], [result], write)]


def they(topic: Topic) -> list[Meaning]:
    """ "Ann and Bob are pilots. Both of them can swim" and "Cats are mammals. They purr." """
    rng, kind = topic.rng, topic.kind()
    predicates = topic.some(2, kind)
    kinds = of_anyone(kind) if topic.chance(0.35) else []
    entities = [SOMEONE] if kinds else rng.sample(topic.entities, rng.randint(2, min(3, len(topic.entities))))
    first, second = ([Statement(entity, predicate) for entity in entities] for predicate in predicates)

    def write_first(draft: Draft) -> Text:
        return conclude(draft, noun_phrase(draft, kinds, "", "", "all"), first) if kinds else write_facts(draft, first)

    def write_second(draft: Draft) -> Text:
        word = draft.word(f"they_{len(entities)}")
        return conclude(draft, Subject([word], ["previous"], word != "each of them", word == "they"), second[:1])

    return [Meaning(kinds, first, write_first), Meaning(kinds, second, write_second)]
