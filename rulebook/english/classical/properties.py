"""What is said of something, as properties under connectives. Each property is only its words."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from deduction.logical_form import Quantity
from rulebook.english import syntax
from rulebook.english.classical.trees import Joined, Phrase, Some, Tree, both, denied
from rulebook.english.classical.words import LISTS, Words, noun_key
from rulebook.english.grammar.chart import Unreadable
from rulebook.english.lexicon import PLURAL, PREPOSITIONS, entry
from rulebook.english.syntax import NEVER, Amount, Join, Not, Noun, Quality, Verb, det_of

_ORDERS = {"<": "less than", "<=": "at most", "=": "", "!=": "other than", ">=": "at least", ">": "more than"}
NO_CLAUSE = "no subject and verb were found, or its logical words do not pair up"


def connected(tree: Join | Not, each: Any) -> Tree:
    if isinstance(tree, Not):
        return denied(each(tree.part))
    if not tree.parts or tree.connective == syntax.INCLUDING:
        raise Unreadable(NO_CLAUSE)
    parts = tuple(map(each, tree.parts))
    return Joined("either" if tree.has_either else tree.connective, parts) if parts[1:] else parts[0]


def narrowed(noun: Noun) -> Some:
    """A kind, with what its adjectives and clauses say."""
    clauses = about_gap(noun.clauses) if noun.clauses else None
    owned = [word for part in (noun.owner, noun.amount) if part for word in ("of", *words_in(part))]
    if noun.others:
        kinds = tuple(Phrase(("be", "a", *each.kind, *owned)) for each in noun.each_kind())
        return Some("", None, both(Joined("or", kinds), clauses))
    adjectives = noun.words[:-1]
    all_describe = all(entry(word).describes for word in adjectives)
    is_listed = adjectives[1:] and all_describe and re.match(r"(?:\w+ )?[\w-]+(?:,| and) ", noun.text)
    if is_listed and not owned and not _is_anything(noun.words):  # "brave and loyal dogs"
        kind = narrowed(noun._replace(words=noun.words[-1:])).kind
        return narrowed(noun._replace(words=(*adjectives, "things")))._replace(kind=kind)
    if not owned and (opposite := re.fullmatch(r"non[- ](\w+)", " ".join(noun.kind))):
        return Some("", None, both(denied(Phrase(("be", "a", opposite[1]))), clauses))
    if owned or not _is_anything(noun.words):
        return Some("", Phrase(("be", "an" if noun.kind[0][0] in "aeiou" else "a", *noun.kind, *owned)), clauses)
    are_apart = all_describe and all(entry(word).adverb > 0.5 for word in adjectives)
    are_apart |= "," in noun.text or " and " in noun.text
    for words in reversed([(word,) for word in adjectives if word != "and"] if are_apart else [adjectives]):
        clauses = both(properties(Verb("be", (Quality(words),))), clauses)
    return Some("", None, clauses)


def _is_anything(words: Words) -> bool:
    """ "people" or "big things", and not "morning people"."""
    is_compound = len(words) > 1 and entry(words[-2]).noun == 0 and not entry(words[-2]).describes
    return not words or (noun_key(words[-1]) in LISTS["anything"] and not is_compound)


def about_gap(clauses: Sequence[Any]) -> Tree:
    def said(clause: Any) -> Tree:
        if not isinstance(clause, syntax.Clause):
            return connected(clause, said)
        if clause.subject == syntax.GAP:
            return properties(clause.predicate)
        return Phrase(("be", "one", "that", *words_in(clause)))  # "that Ann likes"

    return connected(Join("and", tuple(clauses)), said)


def properties(tree: Any) -> Tree:
    """Tense carries no meaning."""
    if not isinstance(tree, Verb):
        return connected(tree, properties)
    if tree == syntax.ELLIPSIS or tree == Verb("be"):
        raise Unreadable("it leaves a verb to be understood")
    if tree.modal == NEVER:
        return denied(_with_modal(properties(tree._replace(modal="")), "can"))
    if tree.modal:
        return _with_modal(properties(tree._replace(modal="")), tree.modal)
    for place, part in enumerate(tree.parts):

        def with_part(other: Any, place: int = place) -> Tree:
            return properties(tree._replace(parts=(*tree.parts[:place], other, *tree.parts[place + 1 :])))

        if syntax.is_join(part, "or") and not part.has_either:
            first, *others = part.parts
            if tree.parts[place - 1 : place] == ("without",):
                return connected(part._replace(connective="and"), with_part)
            if det_of(first) == "no" and all(det_of(other) in ("", "any") for other in others):  # "no cats or dogs"
                return Joined("and", (with_part(first), *map(denied, map(with_part, others))))
        if isinstance(part, Join | Not):
            return connected(part, with_part)
        if isinstance(part, Noun) and part.others and " or " in part.text:
            if part.det == "no":
                return denied(with_part(part._replace(det="a")))
            kinds = (Noun(part.at, part.det, words, text=" ".join(words)) for words in (part.words, *part.others))
            return connected(Join("or", tuple(kinds)), with_part)
        if det_of(part) == "no" and part.words:
            is_plain = part.number == PLURAL and not (part.clauses or part.owner)
            text = f"a {' '.join(part.kind)}" if is_plain else part.text.partition(" ")[2]
            return denied(with_part(part._replace(det="a", text=text)))
    head = tree.head
    if isinstance(head, Noun):
        is_narrowed = not all(map(_is_a_place, head.clauses))
        if is_narrowed and tree.parts[1:]:
            raise Unreadable(NO_CLAUSE)  # the rest belongs to the clause, as in another reading
        is_vague = head.owner is None and not tree.parts[1:] and _is_anything(head.words)
        is_every = head.det in ("any", "every") and not tree.parts[1:]  # after "only", "except" or "vice versa"
        if is_every or (head.det in ("a", "") and (is_narrowed or is_vague)):
            _, kind, restriction = narrowed(head)
            if found := kind or restriction:
                return Joined("narrowed", (kind, restriction)) if kind and restriction else found
    words = words_in(tree)
    if words[0] == "be" and words[1] in ("without", "with"):
        having = Phrase(("have", *words[2:]))
        return denied(having) if words[1] == "without" else having
    if words[0] == "be" and words[1].startswith(("non-", "non ")):
        return denied(Phrase(("be", words[1][4:], *words[2:])))
    if isinstance(head, Quality) and len(words) == 2 and entry(words[1]).adjective and entry(words[1]).is_verb("ing"):
        return Phrase((entry(words[1]).verbs["ing"][1],))  # "glowing things" glow
    return Phrase(words)


def _with_modal(said: Tree, modal: str) -> Tree:
    if isinstance(said, Joined):
        return said._replace(parts=tuple(_with_modal(part, modal) for part in said.parts))
    return said._replace(modal=modal) if isinstance(said, Phrase) else said


def _is_a_place(clause: Any) -> bool:
    """ "An expert in law" is not just an expert who is in law."""
    verb = clause.predicate if isinstance(clause, syntax.Clause) else None
    return isinstance(verb, Verb) and isinstance(verb.head, str) and verb.head in PREPOSITIONS


def words_in(tree: Any) -> Words:
    return tuple(word for part in _pieces(tree) for word in part.split())


def _pieces(tree: Any) -> Iterator[str]:
    if isinstance(tree, str):
        yield _ORDERS.get(tree, tree)
    elif isinstance(tree, Noun):
        yield tree.text or " ".join(tree.words)
    elif isinstance(tree, Quantity):
        yield tree.text
    elif isinstance(tree, Join):
        for place, part in enumerate(tree.parts):
            yield from (tree.connective, *_pieces(part)) if place else _pieces(part)
    elif isinstance(tree, Not):
        yield from ("not", *_pieces(tree.part))
    elif isinstance(tree, tuple):
        parts = (tree.lemma, tree.parts) if isinstance(tree, Verb) else tree[:3] if isinstance(tree, Amount) else tree
        yield from (piece for part in parts for piece in _pieces(part))
