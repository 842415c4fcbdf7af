"""The ways to word facts and questions."""

from itertools import groupby

from deduction.writing import article

from .auxiliaries import can_come_about
from .forms import Draft, Subject, Text, Word, words_in
from .generics import adjectives, generic
from .lexicon import gerund, past
from .meanings import SOMEONE, WORLD, Meaning, Statement
from .phrases import bare_noun, circumstances, complement, conclude, name_of, pronoun_for, suppose


def describe(draft: Draft, subject: Subject, statements: list[Statement]) -> tuple[Text, list[Statement]]:
    """ "a big, red truck" or "a kind person", and the statements left over."""
    affirmed = [statement for statement in statements if not statement.negated]
    nouns = [statement for statement in affirmed if statement.predicate.shape == "noun"][:1]
    qualities = [statement for statement in affirmed if statement.predicate.shape == "adjective"]
    if subject.plural or not (nouns or (qualities and draft.chance(0.3))):
        return [], statements
    text = adjectives(draft, qualities, "quality" if nouns else "word")
    if nouns:
        text = draft.claim("conclusion", subject, text + bare_noun(nouns[0].predicate))
    else:
        for word in words_in(text):
            draft.claim("conclusion", subject, [word])
        text.append(draft.pick("person", "person", "thing", "individual", "one"))
    return [article(words_in(text)[0].text), *text], [other for other in statements if other not in nouns + qualities]


def _after_description(draft: Draft, subject: Subject, statement: Statement) -> Text:
    """ "with a badge", "holding a key" or "in the lab"; empty if none fits."""
    _, predicate, negated = statement
    lead = [Word("without" if negated else "with", "verb")] if predicate.verb == "have" else []
    if predicate.verb and not lead and predicate.target and not negated and draft.widely(0.3):
        lead = [Word(gerund(predicate.verb), "verb")]
    if (lead and not predicate.modal) or (predicate.shape == "place" and predicate.target and not negated):
        return draft.claim("conclusion", subject, [*lead, *complement(draft, predicate, subject)], negated)
    return []


def _about_one(draft: Draft, statements: list[Statement], continues: bool) -> Text:
    first, *others = statements
    if first.subject == WORLD:
        return circumstances(draft, first, "conclusion")
    subject = pronoun_for(first.subject, Subject([], ["previous"])) if continues else name_of(first.subject)
    again, relative = pronoun_for(first.subject, subject), "who" if first.subject.pronoun in ("he", "she") else "which"
    if not others and first.negated and draft.chance(0.03):
        return [draft.word("not_true"), *conclude(draft, subject, statements, flipped=True)]
    if not others:
        return conclude(draft, subject, statements)
    if draft.held_out and len(others) == 1 and not any(said.negated or said.predicate.verb for said in statements):
        only, also = (draft.claim("conclusion", subject, complement(draft, said, subject)) for _, said, _ in statements)
        return [*subject.text, subject.agree("are"), "not only", *only, "but also", *also]
    description, rest = describe(draft, subject, statements) if draft.chance(0.35) else ([], [])
    if description and rest and not continues and draft.chance(0.25):
        return conclude(draft, subject.followed_by(",", *description, ","), rest)
    if description:
        described = subject.followed_by("is", *description)
        if len(rest) == 1 and draft.chance(0.7) and (tail := _after_description(draft, subject, rest[0])):
            return described.text + tail
        if not rest:
            return described.text
        return conclude(draft, described.followed_by(draft.pick(relative, "that", "and")), rest)
    if not continues and draft.chance(0.06):
        text = conclude(draft, subject.followed_by(",", relative), [first])
        return text + conclude(draft, subject._replace(text=[","]), others)
    if draft.chance(0.05):
        return [draft.word("although"), *conclude(draft, subject, [first]), ",", *conclude(draft, again, others)]
    if draft.chance(0.2):
        joint = draft.word("before_pronoun")
        return [*conclude(draft, subject, [first]), joint, *conclude(draft, again, others)]
    return conclude(draft, subject, statements)


def _about_several(draft: Draft, runs: list[list[Statement]]) -> Text:
    """The same said of each subject: "Ann and Bob are tall"."""
    names, is_pair = [name_of(run[0].subject) for run in runs], len(runs) == 2
    neither = is_pair and len(runs[0]) == 1 and runs[0][0].negated and draft.chance(0.5)
    opening = "neither" if neither else "both" if is_pair and draft.chance(0.2) else ""
    text: Text = []
    for place, name in enumerate(names):
        last = "nor" if neither else "and" if is_pair else draft.pick("and", ", and")
        text += [opening if not place else last if place == len(names) - 1 else ",", *name.text]
    said = conclude(draft, Subject([], [name.referents[0] for name in names], not neither), runs[0], flipped=neither)
    if said[2] == "are" and not opening and draft.chance(0.2):
        said.insert(3, "both" if is_pair else "all")
    elif not opening and "are" not in said and draft.widely(0.15):
        said.insert(0, draft.pick("each", "both" if is_pair else "all"))
    return text + said


def write_facts(draft: Draft, statements: list[Statement], continues: bool = False) -> Text:
    """`continues` says that a pronoun may stand for the first subject, which the sentence before named."""
    runs = [list(run) for _, run in groupby(statements, key=lambda statement: statement.subject)]
    if len(runs) > 1 and len({tuple((said.predicate, said.negated) for said in run) for run in runs}) == 1:
        return _about_several(draft, runs)
    text = _about_one(draft, runs[0], continues)
    for run in runs[1:]:
        text += [draft.word("between_facts"), *_about_one(draft, run, False)]
    return text


def _inverted(draft: Draft, subject: Subject, statement: Statement) -> Text:
    """A yes-or-no question: "is Bob big", "can Bob fly" or "does Bob have a key"."""
    _, predicate, negated = statement
    be, do, have, was = map(subject.agree, ("are", "do", "have", "were"))
    opening: Word | str = Word(predicate.modal, "verb") if predicate.modal else be
    verb = predicate.verb
    if verb and not predicate.modal:
        others = [("did", verb), ("will", verb), (have, past(verb, participle=True)), *[(be, gerund(verb))] * 2]
        opening, verb = draft.pick(*[(do, verb)] * 6, *others)
    elif not verb and draft.widely(0.15):
        changes = [(do, "get"), (do, "become")] if can_come_about(predicate) else []
        changes += [(do, "count as")] if predicate.shape == "noun" else []
        opening, verb = draft.pick((was, ""), (was, ""), (have, "been"), ("will", "be"), *changes)
    rest = [verb if predicate.verb in ("", "be") else Word(verb, "verb"), *complement(draft, predicate, subject)]
    draft.claim("conclusion", subject, [opening, *rest], negated)
    return [opening, *subject.text, "not" if negated else "", *rest]


def write_question(draft: Draft, meaning: Meaning) -> tuple[Text, str]:
    """A question about an entity, or about a kind when `meaning` has a condition, and its closing mark."""
    [statement], rest = meaning.conclusions, list(meaning.conditions)
    if statement.subject == SOMEONE:
        subject = generic(draft, rest, draft.pick("", "", "a", "all", "every"), alone=True)
    else:
        subject = name_of(statement.subject)
    if rest:
        subject = subject._replace(text=suppose(draft, subject.followed_by("that"), rest))
    if draft.chance(0.12 if statement.negated else 0.5):
        return _inverted(draft, subject, statement), "?"
    text = conclude(draft, subject, [statement])
    return ([draft.word("is_it_true"), *text], "?") if draft.chance(0.05) else (text, ".")
