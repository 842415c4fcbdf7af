"""The ways to word facts and questions."""

from itertools import groupby

from deduction.generation.rich_english.forms import Claim, Draft, Speaker, Text, Word
from deduction.generation.rich_english.generics import adjectives, generic
from deduction.generation.rich_english.lexicon import article, gerund
from deduction.generation.rich_english.meanings import SOMEONE, WORLD, Meaning, Statement
from deduction.generation.rich_english.phrases import (
    circumstances,
    complement,
    inverted,
    verb_phrases,
    write_name,
    write_pieces,
)


def _said(draft: Draft, statements: list[Statement], speaker: Speaker, flipped: bool = False) -> Text:
    return verb_phrases(draft, [[statement] for statement in statements], "conclusion", speaker, flipped)


def _affirmed(statements: list[Statement], shape: str) -> list[Statement]:
    return [statement for statement in statements if statement.predicate.shape == shape and not statement.negated]


def describe(draft: Draft, statements: list[Statement], speaker: Speaker) -> tuple[Text, list[Statement]]:
    """ "a big, red truck" or "a kind person", and the statements left over."""
    nouns, qualities = _affirmed(statements, "noun")[:1], _affirmed(statements, "adjective")
    if speaker.plural or not (nouns or (qualities and draft.chance(0.3))):
        return [], statements
    text, words = adjectives(draft, qualities, "quality" if nouns else "word")
    if nouns:
        predicate = nouns[0].predicate
        name, own = write_pieces([*predicate.pieces, *(predicate.target.pieces if predicate.target else ())])
        text += name
        draft.claims.append(Claim("conclusion", False, speaker.subjects[0], words + own))
    else:
        text.append(draft.pick("person", "person", "thing", "individual", "one"))
        draft.claims += [Claim("conclusion", False, speaker.subjects[0], [word]) for word in words]
    first = next(item for item in text if isinstance(item, Word))
    return [article(first.text), *text], [statement for statement in statements if statement not in nouns + qualities]


def _about_one(draft: Draft, statements: list[Statement], continues: bool) -> Text:
    entity = statements[0].subject
    if entity == WORLD:
        return circumstances(draft, statements[0], "conclusion")
    pronoun_is_plural = entity.pronoun == "they"
    name: Text
    if continues:
        name, speaker = [entity.pronoun], Speaker(["previous"], pronoun_is_plural, True)
    else:
        name, speaker = write_name(entity)
    again = Speaker(speaker.subjects, pronoun_is_plural, True)
    relative = "who" if entity.pronoun in ("he", "she") else "which"
    first, others = statements[:1], statements[1:]
    if not others:
        if first[0].negated and draft.chance(0.03):
            opening = draft.pick("it is not true that", "it is not the case that", "it is false that")
            return [opening, *name, *_said(draft, first, speaker, flipped=True)]
        return [*name, *_said(draft, first, speaker)]
    if draft.held_out and len(others) == 1 and all(not s.negated and not s.predicate.verb for s in statements):
        parts = [complement(draft, statement.predicate, speaker) for statement in statements]
        draft.claims += [Claim("conclusion", False, speaker.subjects[0], words) for _, words in parts]
        return [*name, "are" if speaker.plural else "is", "not only", *parts[0][0], "but also", *parts[1][0]]
    if draft.chance(0.35):
        description, rest = describe(draft, statements, speaker)
        if description and rest and not continues and draft.chance(0.25):
            return [*name, ",", *description, ",", *_said(draft, rest, speaker)]
        if description and len(rest) == 1 and draft.chance(0.7):
            _, predicate, negated = rest[0]
            lead = [Word("without" if negated else "with", "verb")] if predicate.verb == "have" else []
            if predicate.verb and not lead and predicate.target and not negated and draft.widely(0.3):
                lead = [Word(gerund(predicate.verb), "verb")]
            if (lead and not predicate.modal) or (predicate.shape == "place" and predicate.target and not negated):
                text, words = complement(draft, predicate, speaker)
                draft.claims.append(Claim("conclusion", negated, speaker.subjects[0], lead + words))
                return [*name, "is", *description, *lead, *text]
        if description:
            tail = [draft.pick(relative, "that", "and"), *_said(draft, rest, speaker)] if rest else []
            return [*name, "is", *description, *tail]
    if not continues and draft.chance(0.06):
        return [*name, ",", relative, *_said(draft, first, speaker), ",", *_said(draft, others, speaker)]
    if draft.chance(0.05):
        opening = draft.pick("although", "though", "even though", "because", "since")
        return [opening, *name, *_said(draft, first, speaker), ",", entity.pronoun, *_said(draft, others, again)]
    if draft.chance(0.2):
        joint = draft.pick("and", "and", ", and", ", but", "but", ";", "because", ", so")
        return [*name, *_said(draft, first, speaker), joint, entity.pronoun, *_said(draft, others, again)]
    return [*name, *_said(draft, statements, speaker)]


def _about_several(draft: Draft, runs: list[list[Statement]]) -> Text:
    """The same said of each subject: "Ann and Bob are tall"."""
    names = [write_name(run[0].subject) for run in runs]
    neither = len(runs) == 2 and len(runs[0]) == 1 and runs[0][0].negated and draft.chance(0.5)
    text: Text = ["neither" if neither else "both" if len(runs) == 2 and draft.chance(0.2) else ""]
    for place, (name, _) in enumerate(names):
        last = "nor" if neither else "and" if len(runs) == 2 else draft.pick("and", ", and")
        text += ["" if not place else last if place == len(names) - 1 else ",", *name]
    speaker = Speaker([named.subjects[0] for _, named in names], plural=not neither)
    said = _said(draft, runs[0], speaker, flipped=neither)
    if said[2] == "are" and not text[0] and draft.chance(0.2):
        said.insert(3, "both" if len(runs) == 2 else "all")
    elif not text[0] and "are" not in said and draft.widely(0.15):
        said.insert(0, draft.pick("each", "both" if len(runs) == 2 else "all"))
    return text + said


def write_facts(draft: Draft, statements: list[Statement], continues: bool = False) -> Text:
    """`continues` says that a pronoun may stand for the first subject, which the sentence before named."""
    runs = [list(run) for _, run in groupby(statements, key=lambda statement: statement.subject)]
    if len(runs) > 1 and len({tuple(statement[1:] for statement in run) for run in runs}) == 1:
        return _about_several(draft, runs)
    text = _about_one(draft, runs[0], continues)
    for run in runs[1:]:
        text += [draft.pick("and", "and", ", and", ", but", ";", ", while"), *_about_one(draft, run, False)]
    return text


def write_question(draft: Draft, meaning: Meaning, animate: bool) -> tuple[Text, str]:
    """A question about an entity, or about a kind when `meaning` has a condition, and its closing mark."""
    (statement,) = meaning.conclusions
    name: Text
    if statement.subject == SOMEONE:
        determiner = draft.pick("", "", "a", "all", "every")
        name, many, _, rest = generic(draft, meaning.conditions, determiner, animate, alone=True)
        speaker = Speaker(["variable"], many)
        if rest:
            name += ["that", *verb_phrases(draft, rest, "condition", speaker)]
    elif statement.subject == WORLD:
        return circumstances(draft, statement, "conclusion"), "."
    else:
        name, speaker = write_name(statement.subject)
    if draft.chance(0.12 if statement.negated else 0.5):
        return inverted(draft, statement, name, speaker), "?"
    text = [*name, *_said(draft, [statement], speaker)]
    if draft.chance(0.05):
        opening = draft.pick("is it true that", "is it true that", "is it the case that", "true or false:")
        return [opening, *text], "?"
    return text, "."
