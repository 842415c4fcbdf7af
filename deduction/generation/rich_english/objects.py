"""Constructions in which the variable is an object or an owner."""

from deduction.generation.rich_english.facts import write_facts
from deduction.generation.rich_english.forms import Draft, Speaker, Text, Word
from deduction.generation.rich_english.generics import generic, modifier, relative_clause
from deduction.generation.rich_english.lexicon import plural
from deduction.generation.rich_english.meanings import SOMEONE, Entity, Group, Meaning, Piece, Predicate, Statement
from deduction.generation.rich_english.passages import (
    Passage,
    conclude,
    noun_phrase,
    of_anyone,
    rule,
    some_predicates,
    worded,
)
from deduction.generation.rich_english.phrases import verb_phrases, write_name, write_pieces
from deduction.generation.rich_english.rules import if_word
from deduction.generation.rich_english.topics import Topic


def _clause(draft: Draft, statement: Statement, role: str, variable: str) -> tuple[Text, Word]:
    """A statement whose object is the variable, and the word that stands for it."""
    name, speaker = write_name(statement.subject)
    text = name + verb_phrases(draft, [[statement]], role, speaker._replace(variable=variable))
    return text, next(word for word in draft.claims[-1].predicate if word.part == "variable")


def _plain_relation(topic: Topic) -> Predicate:
    while (relation := topic.relation()).after or relation.verb == "have":
        pass
    return relation._replace(target=SOMEONE)


def quantified_object(topic: Topic) -> Passage:
    """ "The coach praises every player who scores"."""
    rng, animate = topic.rng, topic.animate
    kinds = of_anyone(topic.kind()) if rng.random() < 0.55 else []
    others = of_anyone(*some_predicates(topic, rng.choice((1, 1, 1, 2)), [group[0].predicate for group in kinds]))
    others[-1] = [others[-1][0]._replace(negated=bool(kinds or others[1:]) and rng.random() < 0.25)]
    meaning = rule(kinds + others, _plain_relation(topic), rng.choice(topic.entities))

    def write(draft: Draft) -> Text:
        pronouns = ("anyone", "everyone", "whoever", "those") if animate else ("anything", "everything", "whatever")
        marker = draft.pick("every", "any", "all", "each", "", "") if kinds else draft.pick(*pronouns)
        text, word = _clause(draft, meaning.conclusions[0], "conclusion", marker or ("who" if animate else "that"))
        many, rest = marker == "those", list(others)
        if kinds:
            phrase = generic(draft, kinds, marker, animate, alone=False)
            many, rest = phrase.plural, phrase.rest + rest
            text = text + phrase.text[1:] if marker else [*text[:-1], *phrase.text, word]
        if marker in ("", "whoever", "whatever"):
            return text + verb_phrases(draft, rest, "condition", Speaker(["variable"], many))
        text += modifier(draft, rest)
        return text + relative_clause(draft, rest, many, animate)

    return worded(meaning, write)


def every_object(topic: Topic) -> Passage:
    """ "Ann teaches all beginners"."""
    kind, relation, subject = topic.kind(), _plain_relation(topic), topic.rng.choice(topic.entities)
    meaning = rule(of_anyone(kind), relation, subject)

    def write(draft: Draft) -> Text:
        word = draft.pick("all", "all", "every", "every", "each", "all the", "any")
        *before, (noun, part) = kind.pieces
        marker: list[Piece] = [(word[:3], "every"), ("the", "")] if word == "all the" else [(word, "every")]
        target = Entity((*marker, *before, (plural(noun) if word.startswith("all") else noun, part)))
        return write_facts(draft, [Statement(subject, relation._replace(target=target))])

    return worded(meaning, write)


def object_gap(topic: Topic) -> Passage:
    """ "Every module that Dana has reviewed is merged" and "anyone to whom Ann writes"."""
    rng, animate = topic.rng, topic.animate
    kinds = of_anyone(topic.kind()) if rng.random() < 0.6 else []
    (conclusion,) = some_predicates(topic, 1, [group[0].predicate for group in kinds])
    gap = Statement(rng.choice(topic.entities), _plain_relation(topic))
    meaning = rule([*kinds, [gap]], conclusion)

    def write(draft: Draft) -> Text:
        head: Text = [draft.pick("anyone", "everyone") if animate else draft.pick("anything", "everything")]
        speaker = Speaker(["variable"])
        if kinds:
            head, speaker = noun_phrase(draft, kinds, animate, "", "all", "every", "any", "a")
        text, word = _clause(draft, gap, "condition", draft.pick("that", "that", "whom" if animate else "which"))
        words = draft.claims[-1].predicate
        moved = [word]
        if len(words) > 2 and words[-2].text in ("to", "in", "on", "for", "with", "from", "at") and draft.chance(0.6):
            moved, word.text = words[-2:], "whom" if animate else "which"
        elif head[0] and draft.chance(0.35):  # with no relative pronoun, the first word stands for the variable
            word.text, head[0] = str(head[0]), word
        words[:] = moved + words[: -len(moved)]
        text = [item for item in text if item not in moved]
        return [*head, *(one for one in moved if one not in head), *text, *conclude(draft, meaning, speaker)]

    return worded(meaning, write)


def _owned(draft: Draft, owner: Word, noun: tuple[Piece, ...], said: Group, role: str, flipped: bool = False) -> Text:
    text, words = write_pieces(noun)
    return [owner, *text, *verb_phrases(draft, [said], role, Speaker([[owner, *words]]), flipped)]


def possession(topic: Topic) -> Passage:
    """ "A pump overheats if its filter is blocked. The north pump's filter is blocked." """
    rng, animate, kind, noun = topic.rng, topic.animate, topic.kind(), topic.belonging()
    state, other = some_predicates(topic, 2, [kind])
    # To the prover, something about the owner.
    of_owner = Predicate("owned", (*noun, (state.key, "word")), target=state.target)
    negated, concluded, kinds = rng.random() < 0.25, rng.random() < 0.25, of_anyone(kind) * (rng.random() < 0.75)
    said = [Statement(SOMEONE, state, negated)]
    if concluded:
        meaning = rule(kinds + of_anyone(other), of_owner, negated=negated)
    else:
        meaning = rule([*kinds, [Statement(SOMEONE, of_owner, negated)]], other)

    def write(draft: Draft) -> Text:
        shape = "if" if concluded else draft.pick("whose", "whose", "trailing", "trailing", "if")
        head: Text = ["someone" if animate else "something"]
        speaker = Speaker(["variable"])
        if kinds:
            head, speaker = noun_phrase(draft, kinds, animate, *(("a",) if shape == "if" else ("a", "any", "", "all")))
        elif shape == "whose":
            head = [draft.pick("anyone", "everyone") if animate else "anything"]
        its = Word(
            "their" if speaker.plural else draft.pick("their", "their", "his", "her") if animate else "its", "variable"
        )
        if concluded:
            text = [if_word(draft), *head, *verb_phrases(draft, of_anyone(other), "condition", speaker)]
            return [*text, draft.pick(",", "then", ", then"), *_owned(draft, its, noun, said, "conclusion")]
        if shape == "whose":
            return (
                head
                + _owned(draft, Word("whose", "variable"), noun, said, "condition")
                + conclude(draft, meaning, speaker)
            )
        if shape == "trailing":
            unless = negated and draft.chance(0.6)
            text = [*head, *conclude(draft, meaning, speaker), "unless" if unless else if_word(draft)]
            return text + _owned(draft, its, noun, said, "condition", unless)
        text = [if_word(draft), *head, *_owned(draft, Word("'s", "variable"), noun, said, "condition")]
        they = Speaker(["variable"], animate, True)
        return [*text, draft.pick(",", "then"), "they" if animate else "it", *conclude(draft, meaning, they)]

    meaning.wording = write
    if concluded:
        return [meaning]
    owner = rng.choice(topic.entities)
    introduction, fact = Meaning([], [Statement(owner, kind)]), Meaning([], [Statement(owner, of_owner)])
    introduction.wording = lambda draft: write_facts(draft, introduction.conclusions)

    def write_fact(draft: Draft) -> Text:
        if draft.chance(0.4):
            its = {"he": "his", "she": "her", "it": "its", "they": "their"}[owner.pronoun]
            return _owned(draft, Word(its, "previous"), noun, [Statement(owner, state)], "conclusion")
        return write_facts(draft, [Statement(Entity((*owner.pieces, ("'s", ""), *noun)), state)])

    fact.wording = write_fact
    return [meaning, introduction, fact]
