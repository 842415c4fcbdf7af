"""Noun phrases that stand for the variable and carry conditions: "every big cat with a tail that can swim"."""

from itertools import pairwise
from typing import NamedTuple

from deduction.generation.rich_english.forms import Claim, Draft, Speaker, Text, Word
from deduction.generation.rich_english.lexicon import article, gerund, plural
from deduction.generation.rich_english.meanings import SOMEONE, Group, Statement
from deduction.generation.rich_english.phrases import (
    complement,
    further_object,
    noun_pieces,
    shares_opening,
    verb_phrases,
    write_pieces,
)

# Beside another condition these nouns restrict nothing: "lazy animals" are whatever is lazy.
EMPTY_NOUNS = ("person", "thing", "animal", "individual", "creature", "object", "item")


class Generic(NamedTuple):
    text: Text
    plural: bool
    noun: str  # for a later "the employee"; empty after "someone"
    rest: list[Group]  # the conditions that it left for the sentence to say


def is_plain(group: Group, shape: str) -> bool:
    """Whether all of `group` is affirmed of the variable, and has this shape."""
    return all(
        subject == SOMEONE and predicate.shape == shape and not negated and predicate.target != SOMEONE
        for subject, predicate, negated in group
    )


def _take(groups: list[Group], shape: str, single: bool = True) -> Group | None:
    found = next((group for group in groups if is_plain(group, shape) and (len(group) == 1 or not single)), None)
    if found:
        groups.remove(found)
    return found


def adjectives(draft: Draft, statements: list[Statement], part: str) -> tuple[Text, list[Word]]:
    """ "big, red", "big and red" or "big red"."""
    words = [Word(statement.predicate.pieces[0][0], part) for statement in statements]
    joint = draft.pick(",", ",", "", "and")
    text: Text = []
    for place, word in enumerate(words):
        text += ["" if not place else "," if joint == "and" and place < len(words) - 1 else joint, word]
    return text, words


def generic(draft: Draft, conditions: list[Group], determiner: str, animate: bool, alone: bool) -> Generic:
    """`determiner`, a noun, and some of `conditions`. `alone` says that the rule has no other condition."""
    rest = list(conditions)
    many = determiner in ("", "all", "all the") or (determiner == "no" and draft.chance(0.4))
    head = None if draft.rng.random() < 0.08 else _take(rest, "noun", single=False)
    if head and (rest or not alone) and any(kind.predicate.pieces[-1][0] in EMPTY_NOUNS for kind in head):
        rest, head = list(conditions), None
    qualities: list[Statement] = []
    while (not head or len(head) == 1) and (draft.plain or draft.chance(0.7)) and (found := _take(rest, "adjective")):
        qualities += found
    text, words = adjectives(draft, qualities, "quality" if head else "word")
    if head:
        for place, kind in enumerate(head):
            target = kind.predicate.target
            name, own = write_pieces([*noun_pieces(kind.predicate, many), *(target.pieces if target else ())])
            joint = "," if place < len(head) - 1 else draft.pick("and", "and", "or") if many else "or"
            text += [joint if place else "", *name]
            draft.claims.append(Claim("alternative" if place else "condition", False, "variable", words + own))
        noun = (
            noun_pieces(head[0].predicate, False)[-2 if head[0].predicate.target else -1][0] if len(head) == 1 else ""
        )
    else:
        draft.claims += [Claim("condition", False, "variable", [word]) for word in words]
        usual = ["person"] * 4 + ["animal"] if animate else ["thing"] * 4 + ["animal"]
        noun = draft.rng.choice(usual + list(EMPTY_NOUNS) * (not draft.plain))
        if words and draft.widely(0.06):
            noun = "one"
        text.append(plural(noun) if many else noun)
    first = next(item if isinstance(item, str) else item.text for item in text if item)
    return Generic([article(first) if determiner == "a" else determiner, *text], many, noun, rest)


def _goes_with(first: Statement, second: Statement) -> bool:
    alike = first.subject == second.subject and not first.negated and not second.negated
    return alike and shares_opening(first.predicate, second.predicate)


def postposed(draft: Draft, rest: list[Group]) -> Text:
    """One condition, taken from `rest`, that follows a pronoun bare: "anything fragile", "anyone signed up"."""
    for group in rest:
        predicate = group[0].predicate
        if len(group) == 1 and (is_plain(group, "adjective") or (is_plain(group, "place") and not predicate.target)):
            text, words = complement(draft, predicate, Speaker([]))
            draft.claims.append(Claim("condition", False, "variable", words))
            rest.remove(group)
            return text
    return []


def modifier(draft: Draft, rest: list[Group]) -> Text:
    """One condition, taken from `rest`, as "with a badge", "in the lab" or "holding a key"; empty if none fits."""
    for group in rest:
        subject, predicate, negated = group[0]
        several = draft.wide and len(group) > 1 and all(_goes_with(group[0], other) for other in group[1:])
        if (
            (len(group) > 1 and not several)
            or subject != SOMEONE
            or predicate.modal
            or predicate.target in (None, SOMEONE)
        ):
            continue
        lead: list[Word] = []
        if predicate.verb == "have" and draft.chance(0.7):
            lead = [Word("without" if negated else "with", "verb")]
        elif predicate.verb and draft.chance(0.15):
            lead = [Word(gerund(predicate.verb), "verb")]
        elif predicate.shape != "place" or not draft.chance(0.6):
            continue
        text, words = complement(draft, predicate, Speaker([]))
        draft.claims.append(Claim("condition", negated, "variable", lead + words))
        following = rest[rest.index(group) + 1 :][:1]
        rest.remove(group)
        more, role = group[1:], "alternative"
        if draft.wide and not more and following and len(following[0]) == 1 and _goes_with(group[0], following[0][0]):
            more, role = following[0], "condition"
            rest.remove(more)
        for before, statement in pairwise([group[0], *more]):
            text += ["or" if several else "and", *further_object(draft, before, statement, role, Speaker(["variable"]))]
        if negated and lead and lead[0].text == "without" and isinstance(text[0], str) and draft.widely(0.25):
            lead[0].text, text[0] = "with", "no"
            return [*lead, *text]
        return ["not" if negated and not (lead and lead[0].text == "without") else "", *lead, *text]
    return []


def relative_clause(draft: Draft, groups: list[Group], many: bool, animate: bool) -> Text:
    if not groups:
        return []
    pronoun = draft.pick("who", "who", "who", "that") if animate else draft.pick("that", "that", "that", "which")
    speaker = Speaker(["variable"], many)
    if len(groups) > 1 and draft.chance(0.1):
        first, last = (verb_phrases(draft, part, "condition", speaker) for part in (groups[:-1], groups[-1:]))
        return [pronoun, *first, "and", pronoun, *last]
    return [pronoun, *verb_phrases(draft, groups, "condition", speaker)]
