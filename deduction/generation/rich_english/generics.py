"""Noun phrases that stand for the variable and carry conditions: "every big cat with a tail that can swim".

A function that is given `rest`, the conditions not yet said, removes from it those that it says.
"""

from itertools import pairwise

from deduction.writing import article

from .forms import ANYONE, Draft, Subject, Text, Word, words_in
from .lexicon import EMPTY_NOUNS, gerund, plural
from .meanings import SOMEONE, Group, Statement
from .phrases import bare_noun, complement, further_object, head_noun, shares_opening, suppose


def is_plain(group: Group, shape: str) -> bool:
    """Whether all of `group` is affirmed of the variable, and has this shape."""
    return all(
        subject == SOMEONE and predicate.shape == shape and not negated and predicate.target != SOMEONE
        for subject, predicate, negated in group
    )


def adjectives(draft: Draft, statements: list[Statement], part: str) -> Text:
    """ "big, red", "big and red" or "big red"."""
    joint = draft.pick(",", ",", "", "and")
    text: Text = []
    for place, statement in enumerate(statements, 1):
        text.append("" if place == 1 else "," if joint == "and" and place < len(statements) else joint)
        text.append(Word(statement.predicate.pieces[0].text, part))
    return text


def generic(draft: Draft, rest: list[Group], determiner: str, alone: bool = False) -> Subject:
    """`determiner`, a noun, and some conditions. `alone` says that the rule has no others than `rest`."""
    many = determiner in ("", "all", "all the") or (determiner == "no" and draft.chance(0.4))
    kinds = [] if draft.rng.random() < 0.08 else next((group for group in rest if is_plain(group, "noun")), [])
    if (len(rest) > 1 or not alone) and any(kind.predicate.pieces[-1].text in EMPTY_NOUNS for kind in kinds):
        kinds = []
    if kinds:
        rest.remove(kinds)
    qualities: list[Statement] = []
    unsaid = [group for group in rest if len(group) == 1 and is_plain(group, "adjective")]
    while len(kinds) < 2 and (draft.plain or draft.chance(0.7)) and unsaid:
        qualities += unsaid[0]
        rest.remove(unsaid.pop(0))
    text = adjectives(draft, qualities, "quality" if kinds else "word")
    words = words_in(text)
    for place, (_, kind, _) in enumerate(kinds):
        joint = "," if place < len(kinds) - 1 else draft.pick("and", "and", "or") if many else "or"
        name = draft.claim("alternative" if place else "condition", ANYONE, bare_noun(kind, many), lead=words)
        text += [joint if place else "", *name]
        noun = "" if place else kind.pieces[head_noun(kind)].text
    if not kinds:
        for word in words:
            draft.claim("condition", ANYONE, [word])
        noun = draft.rng.choice([*draft.wording["person"], *([] if draft.plain else EMPTY_NOUNS)])
        noun = "one" if words and draft.widely(0.06) else noun
        text.append(plural(noun) if many else noun)
    first = next(item if isinstance(item, str) else item.text for item in text if item)
    return Subject([article(first) if determiner == "a" else determiner, *text], plural=many, noun=noun)


def _goes_with(first: Statement, second: Statement) -> bool:
    alike = first.subject == second.subject and not first.negated and not second.negated
    return alike and shares_opening(first.predicate, second.predicate)


def postposed(draft: Draft, rest: list[Group]) -> Text:
    """One condition that follows a pronoun bare: "anything fragile", "anyone signed up"."""
    for group in rest:
        predicate = group[0].predicate
        if len(group) == 1 and (is_plain(group, "adjective") or (is_plain(group, "place") and not predicate.target)):
            rest.remove(group)
            return draft.claim("condition", ANYONE, complement(draft, predicate))
    return []


def modifier(draft: Draft, rest: list[Group]) -> Text:
    """One condition, as "with a badge", "in the lab" or "holding a key"; empty if none fits."""
    for place, (first, *more) in enumerate(rest):
        subject, predicate, negated = first
        if subject != SOMEONE or predicate.modal or predicate.target in (None, SOMEONE):
            continue
        if not all(draft.wide and _goes_with(first, other) for other in more):
            continue
        lead: list[Word] = []
        if has := predicate.verb == "have" and draft.chance(0.7):
            lead = [Word("without" if negated else "with", "verb")]
        elif predicate.verb and draft.chance(0.15):
            lead = [Word(gerund(predicate.verb), "verb")]
        elif predicate.shape != "place" or not draft.chance(0.6):
            continue
        text = draft.claim("condition", ANYONE, complement(draft, predicate), negated, lead)
        joint, role = ("or", "alternative") if more else ("and", "condition")
        following = rest[place + 1] if place + 1 < len(rest) else []
        rest.remove(rest[place])
        if draft.wide and not more and len(following) == 1 and _goes_with(first, following[0]):
            rest.remove(more := following)
        for before, statement in pairwise([first, *more]):
            text += [joint, *further_object(draft, ANYONE, before, statement, role)]
        if negated and has and isinstance(text[0], str) and draft.widely(0.25):
            lead[0].text, text[0] = "with", "no"
        return ["not" if negated and not has else "", *lead, *text]
    return []


def relative_clause(draft: Draft, groups: list[Group], many: bool = False) -> Text:
    if not groups:
        return []
    pronoun = Subject([draft.word("relative")], plural=many)
    if len(groups) > 1 and draft.chance(0.1):
        return [*suppose(draft, pronoun, groups[:-1]), "and", *suppose(draft, pronoun, groups[-1:])]
    return suppose(draft, pronoun, groups)


def restriction(draft: Draft, rest: list[Group], many: bool) -> Text:
    """All the conditions that are left, after their noun."""
    return modifier(draft, rest) + relative_clause(draft, rest, many)


def noun_phrase(draft: Draft, conditions: list[Group], *determiners: str) -> Subject:
    """All of `conditions`, after one of `determiners`."""
    rest = list(conditions)
    subject = generic(draft, rest, draft.pick(*determiners))
    return subject.followed_by(*restriction(draft, rest, subject.plural))
