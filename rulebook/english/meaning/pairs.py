"""Rules and facts about two things at once, reworded to be about a first and a second."""

from collections.abc import Container, Sequence
from typing import Any

from rulebook.english.grammar.chart import Inapplicable
from rulebook.english.lexicon import DOER, LISTS, PLURAL, SINGULAR, stem
from rulebook.english.meaning.mentions import is_kind
from rulebook.english.meaning.phrases import EQUALS
from rulebook.english.syntax import (
    Clause,
    Join,
    Not,
    Noun,
    Quality,
    Rule,
    Rules,
    Verb,
    det_of,
    each_verb,
    leaves,
    moved,
    nodes,
    nouns_in,
    rewritten,
)


def paired(rules: Rules) -> Rules:
    """ "If two people share a flat, they are flatmates" as a rule about a first and a second."""
    pair = next((node for node in nouns_in(rules) if node.det == "two"), None)
    if pair is None:
        return rules

    is_mutual = any(node.det == "each other" for node in nouns_in(rules))
    is_plain = all(isinstance(clause, Clause) for clause in pair.clauses)
    if not is_plain or (pair.words and not (pair.clauses or rules[0].conditions or is_mutual)):
        raise Inapplicable("no fact or rule was found in it")
    if pair.clauses and isinstance(rules[0].main, Clause) and rules[0].main.subject == pair:  # "Two people in one flat"
        given = tuple(Clause(pair._replace(clauses=()), one.predicate) for one in pair.clauses)
        rules = (
            Rule(Clause(Noun(pair.at + 60, "two"), rules[0].main.predicate), (*given, *rules[0].conditions)),
            *rules[1:],
        )

    def change(node: Any) -> Any:
        subject = node.subject if isinstance(node, Clause) else None
        if not isinstance(subject, Noun) or (subject.det != "two" and (subject.words != ("they",) or not pair.words)):
            return None
        first = Noun(subject.at, "a" if subject.words and subject.det == "two" else "the", mark="first")
        second = Noun(subject.at + 100, first.det, mark="second" if first.det == "the" else "else")
        if first.det == "a":
            first, second = (one._replace(words=subject.kind, number=SINGULAR) for one in (first, second))
            second = second._replace(at=subject.at + 1)

        is_concluded = first.det == "the" or node == rules[0].main

        def related(verb: Verb) -> Any:
            parts = verb.parts
            if verb.lemma == "share" and len(parts) == 1 and isinstance(parts[0], Noun):
                verb, parts = verb._replace(lemma="have"), (parts[0]._replace(det="same"),)
            last = parts[-1] if parts and isinstance(parts[-1], Noun) else None
            if any(one.det == "each other" for one in nouns_in(parts)):
                parts = rewritten(parts, lambda one: second if det_of(one) == "each other" else None)
            elif last and last.det == "same":
                parts = (*parts, "as", second)
            elif last and is_kind(verb) and len(parts) == 1 and last.owner is None and is_concluded:
                parts = (last._replace(owner=second),)
            elif is_concluded:  # "may swap shifts", "are related"
                parts = (*parts, "to" if verb.lemma == "be" and len(parts) == 1 else "with", second)
            else:
                raise Inapplicable("it speaks of two things at once; name a first and a second")
            return verb._replace(parts=parts)

        return Clause(first, each_verb(node.predicate, related))

    return rewritten(rules, change)


def lettered(rules: Rules, subjects: Sequence[Noun]) -> Rules:
    """ "If town A is near town B, then town B is near town A" is about any two towns."""
    letters: dict[str, list[Noun]] = {}
    for node in nodes(rules):
        if isinstance(node, Noun) and node.det == "name" and len(node.words[-1]) == 1 and node.words[-1].isalpha():
            letters.setdefault(node.words[-1], []).append(node)
    known = {noun.words[-1] for noun in subjects if noun.words}
    is_general = letters.keys() <= {"x", "y", "z"} or len(letters) > 1
    if not rules[0].conditions or not is_general or any(not own[1:] or key in known for key, own in letters.items()):
        return rules

    def change(node: Any) -> Any:
        if isinstance(node, Noun) and node in (own := letters.get(node.words[-1] if node.words else "", [])):
            return Noun(min(one.at for one in own), "any", max((one.words[:-1] for one in own), key=len), SINGULAR)
        return None

    return rewritten(rules, change) if letters else rules


def transitive(rules: Rules) -> Rules:
    """ "A part of a part is a part" leaves out of what."""
    main = rules[0].main
    if rules[1:] or not isinstance(main, Clause) or not isinstance(main.predicate, Verb) or not is_kind(main.predicate):
        return rules
    outer, head = main.subject, main.predicate.parts[0]
    inner = outer.owner if isinstance(outer, Noun) else None
    if not isinstance(inner, Noun) or inner.owner is not None or head.owner is not None or inner.det != "a":
        return rules
    if not outer.kind == inner.kind == head.kind:
        return rules
    whole, same = Noun(inner.at + 100, "any", ("thing",)), Noun(head.at + 200, "that", ("thing",))
    subject = outer._replace(owner=inner._replace(owner=whole))
    return (rules[0]._replace(main=Clause(subject, main.predicate._replace(parts=(head._replace(owner=same),)))),)


def each_way(rule: Rule) -> Rule:
    """In "If one firm sues another, each is an opponent of the other", that is said of the first and of the second."""
    match rule.main:
        case Clause(Noun(det="group") as each, said) if rule.conditions and each.number == SINGULAR:
            other = next((noun for noun in nouns_in(said) if noun.mark == "other"), None)
        case _:
            return rule
    if other is None:
        return rule

    def about(subject: str, object_: str) -> Clause:
        turned = rewritten(said, lambda node: Noun(other.at, "the", mark=object_) if node == other else None)
        return Clause(Noun(each.at, "the", mark=subject), turned)

    return rule._replace(main=Join("and", (about("first", "second"), moved(about("second", "first"), 50))))


def with_sides(rule: Rule) -> Rule:
    """In "If one player beats another, the winner ranks above the loser", those are the first and the second."""
    if not isinstance(rule.main, Clause) or not any(
        getattr(one, "mark", "") == "else" for one in nodes(rule.conditions)
    ):
        return rule
    said = {word for one in nodes(rule.conditions) if isinstance(one, Noun) for word in one.kind}
    sides = [
        one
        for one in nodes(rule.main)
        if isinstance(one, Noun) and one.det == "the" and len(one.words) == 1 and one.owner is None and not one.clauses
        if DOER.search(one.words[0]) and one.words[0] not in said
    ]
    if len(sides) != 2:
        return rule
    done = {stem(one.lemma) for one in nodes(rule.conditions) if isinstance(one, Verb) and one.lemma.isalpha()}
    first, second = (one.words[0] for one in sides)
    if stem(second) in done or (stem(first) not in done and (first in LISTS["receivers"] or first.endswith("ee"))):
        sides.reverse()
    marked = {one: Noun(one.at, "the", mark=mark) for one, mark in zip(sides, ("first", "second"), strict=True)}
    return rule._replace(main=rewritten(rule.main, lambda node: marked.get(node) if isinstance(node, Noun) else None))


def as_identity(clause: Any) -> Any:
    """ "The sender and the payee are different people" as "The sender is not the payee"."""
    if not isinstance(clause, Clause) or not isinstance(pair := clause.subject, Join) or len(pair.parts) != 2:
        return None
    is_denied = isinstance(clause.predicate, Not)
    verb = clause.predicate.part if is_denied else clause.predicate
    if pair.connective != "and" or not isinstance(verb, Verb) or verb.lemma != "be" or len(verb.parts) != 1:
        return None
    head = verb.parts[0]
    is_same = det_of(head) == "same" and head.kind == ("person",)
    if not is_same and not (getattr(head, "mark", "") == "else" and head.number == PLURAL):
        return None
    same = Verb("be", (EQUALS, pair.parts[1]))
    return Clause(pair.parts[0], same if is_same != is_denied else Not(same))


def mutual_word(clause: Any) -> str:
    """The "sibling" of "Ann and Bob are siblings", or the "married" of "Ann and Bob are married"."""
    if not isinstance(clause, Clause) or not isinstance(clause.subject, Join) or len(clause.subject.parts) != 2:
        return ""
    verb = clause.predicate.part if isinstance(clause.predicate, Not) else clause.predicate
    if (
        not isinstance(verb, Verb)
        or verb.lemma != "be"
        or any(one.det not in ("name", "the") for one in leaves(clause.subject))
    ):
        return ""
    head, *rest = verb.parts
    if rest or not (
        isinstance(head, Quality)
        or (isinstance(head, Noun) and head.is_bare_plural and head.owner is None and not head.clauses)
    ):
        return ""
    word = " ".join(head.words if isinstance(head, Quality) else head.kind)
    return word if word.split()[-1] in LISTS["mutual"] or word.endswith("mate") or word.startswith("co ") else ""


def as_pair(clause: Any, known: Container[Any]) -> Any:
    """Each is the other's, if the text speaks elsewhere of being someone's."""
    if not (word := mutual_word(clause)) or ("role", word) not in known:
        return None

    def related(first: Noun, second: Noun) -> Clause:
        def to_second(verb: Verb) -> Verb:
            head = verb.parts[0]
            return verb._replace(
                parts=(head, "to", second) if isinstance(head, Quality) else (head._replace(owner=second),)
            )

        return Clause(first, each_verb(clause.predicate, to_second))

    return Join("and", (related(*clause.subject.parts), related(*clause.subject.parts[::-1])))
