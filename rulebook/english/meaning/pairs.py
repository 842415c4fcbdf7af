"""Rules and facts about two things at once, reworded to be about a first and a second."""

from collections.abc import Container, Sequence
from typing import Any

from rulebook.english import syntax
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
    rule = rules[0]
    if pair.clauses and isinstance(rule.main, Clause) and rule.main.subject == pair:  # "Two people in one flat"
        given = (Clause(pair._replace(clauses=()), clause.predicate) for clause in pair.clauses)
        rules = (Rule(Clause(Noun(pair.at + 60, "two"), rule.main.predicate), (*given, *rule.conditions)), *rules[1:])

    def change(node: Any) -> Any:
        subject = node.subject if isinstance(node, Clause) else None
        if not isinstance(subject, Noun) or (subject.det != "two" and (subject.words != ("they",) or not pair.words)):
            return None
        first = Noun(subject.at, "a" if subject.words and subject.det == "two" else "the", mark="first")
        second = Noun(subject.at + 100, first.det, mark="second")
        if first.det == "a":
            first = first._replace(words=subject.kind, number=SINGULAR)
            second = first._replace(at=subject.at + 1, mark="else")
        is_concluded = first.det == "the" or node == rules[0].main

        def related(verb: Verb) -> Any:
            parts = verb.parts
            if verb.lemma == "share" and len(parts) == 1 and isinstance(parts[0], Noun):
                verb, parts = verb._replace(lemma="have"), (parts[0]._replace(det="same"),)
            last = parts[-1] if parts and isinstance(parts[-1], Noun) else None
            if any(noun.det == "each other" for noun in nouns_in(parts)):
                parts = rewritten(parts, lambda noun: second if det_of(noun) == "each other" else None)
            elif last and last.det == "same":
                parts = (*parts, "as", second)
            elif last and is_kind(verb) and len(parts) == 1 and last.owner is None and is_concluded:
                parts = (last._replace(owner=second),)
            elif is_concluded:  # "may swap shifts", "are related"
                parts = (*parts, "to" if verb.lemma == "be" and len(parts) == 1 else "with", second)
            else:
                raise Inapplicable("it speaks of two things at once; name a first and a second")
            return verb._replace(parts=parts)

        return Clause(first, syntax.each_verb(node.predicate, related))

    return rewritten(rules, change)


def lettered(rules: Rules, subjects: Sequence[Noun]) -> Rules:
    """ "If town A is near town B, then town B is near town A" is about any two towns."""
    letters: dict[str, list[Noun]] = {}
    for noun in nouns_in(rules):
        if noun.det == "name" and len(noun.words[-1]) == 1 and noun.words[-1].isalpha():
            letters.setdefault(noun.words[-1], []).append(noun)
    known = {noun.words[-1] for noun in subjects if noun.words}
    is_general = len(letters) > 1 or letters.keys() & {"x", "y", "z"}
    if not rules[0].conditions or not is_general or any(key in known or not letters[key][1:] for key in letters):
        return rules
    variables = [
        (same, Noun(min(noun.at for noun in same), "any", max((noun.words[:-1] for noun in same), key=len), SINGULAR))
        for same in letters.values()
    ]
    return rewritten(rules, lambda node: next((variable for same, variable in variables if node in same), None))


def transitive(rules: Rules) -> Rules:
    """ "A part of a part is a part" leaves out of what."""
    match rules:
        case [Rule(Clause(Noun(owner=Noun(det="a", owner=None) as inner) as outer, Verb() as verb)) as rule]:
            if is_kind(verb) and (head := verb.head).owner is None and outer.kind == inner.kind == head.kind:
                whole, same = Noun(inner.at + 100, "any", ("thing",)), Noun(head.at + 200, "that", ("thing",))
                subject = outer._replace(owner=inner._replace(owner=whole))
                return (rule._replace(main=Clause(subject, verb._replace(parts=(head._replace(owner=same),)))),)
    return rules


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
        turned = syntax.replaced(said, other, Noun(other.at, "the", mark=object_))
        return Clause(Noun(each.at, "the", mark=subject), turned)

    return rule._replace(main=Join("and", (about("first", "second"), syntax.moved(about("second", "first"), 50))))


def with_sides(rule: Rule) -> Rule:
    """In "If one player beats another, the winner ranks above the loser", those are the first and the second."""
    if not isinstance(rule.main, Clause) or "else" not in map(syntax.mark_of, nodes(rule.conditions)):
        return rule
    said = {word for noun in nouns_in(rule.conditions) for word in noun.kind}
    plain = (noun for noun in nouns_in(rule.main) if noun.det == "the" and not (noun.owner or noun.clauses))
    sides = [noun for noun in plain if len(words := noun.words) == 1 and DOER.search(words[0]) and words[0] not in said]
    if len(sides) != 2:
        return rule
    done = {stem(node.lemma) for node in nodes(rule.conditions) if isinstance(node, Verb) and node.lemma.isalpha()}
    first, second = (side.words[0] for side in sides)
    if stem(second) in done or (stem(first) not in done and (first in LISTS["receivers"] or first.endswith("ee"))):
        sides.reverse()
    marked = {side: Noun(side.at, "the", mark=mark) for side, mark in zip(sides, ("first", "second"), strict=True)}
    return rule._replace(main=rewritten(rule.main, lambda node: marked.get(node) if isinstance(node, Noun) else None))


def _said_of_two(clause: Any) -> Any:
    """What follows "are" or "are not" as their only part, after two subjects."""
    match clause:
        case Clause(Join(_, [_, _]), Verb("be", [head]) | Not(Verb("be", [head]))):
            return head
    return None


def as_identity(clause: Any) -> Any:
    """ "The sender and the payee are different people" as "The sender is not the payee"."""
    head = _said_of_two(clause)
    is_same = det_of(head) == "same" and head.kind == ("person",)
    is_other = syntax.mark_of(head) == "else" and head.number == PLURAL
    if not (is_same or is_other) or clause.subject.connective != "and":
        return None
    first, second = clause.subject.parts
    same = Verb("be", (EQUALS, second))
    return Clause(first, same if is_same != isinstance(clause.predicate, Not) else Not(same))


def mutual_word(clause: Any) -> str:
    """The "sibling" of "Ann and Bob are siblings", or the "married" of "Ann and Bob are married"."""
    match _said_of_two(clause):
        case Quality(words) | Noun(is_bare_plural=True, owner=None, clauses=(), kind=words):
            word = " ".join(words)
            if word.endswith("mate") or word.startswith("co ") or word.rpartition(" ")[2] in LISTS["mutual"]:
                return word if syntax.are_names(clause.subject) else ""
    return ""


def as_pair(clause: Any, known: Container[Any]) -> Any:
    """Each is the other's, if the text speaks elsewhere of being someone's."""
    if not (word := mutual_word(clause)) or ("role", word) not in known:
        return None

    head = _said_of_two(clause)

    def related(first: Noun, second: Noun) -> Clause:
        parts = (head, "to", second) if isinstance(head, Quality) else (head._replace(owner=second),)
        return Clause(first, syntax.each_verb(clause.predicate, lambda verb: verb._replace(parts=parts)))

    return Join("and", (related(*clause.subject.parts), related(*clause.subject.parts[::-1])))
