"""Rules that are put another way before they are read: "we", commands, definitions and requirements."""

from collections.abc import Container, Iterable
from typing import Any

from rulebook.english import syntax
from rulebook.english.lexicon import EMPTY_NOUNS, LISTS, PLURAL, SINGULAR, entry, inflected
from rulebook.english.meaning.mentions import is_kind
from rulebook.english.syntax import GAP, Clause, Join, Not, Noun, Quality, Rule, Verb, det_of, leaves, rewritten

_DEFINITE = ("pronoun", "any", "every", "that")
_MODALS = {"allow": "can", "permit": "can", "need": "must", "expect": "must"}


def _passive(verb: Verb) -> tuple[Any, Verb] | None:
    """ "Lend members a key" as "members" and "are lent a key"."""
    who, *rest = verb.parts or [None]
    if isinstance(who, str) and who in LISTS["particles"] and rest:  # "throw out any jar"
        who, rest = rest[0], [who, *rest[1:]]
    is_sent = det_of(who) in _DEFINITE  # "send it to the desk"
    if rest[:1] == ["to"] and len(rest) == 2 and isinstance(rest[1], Noun) and not is_sent and not _is_plural(who):
        who, rest = rest[1], [who]  # "we lend a key to members"
    if not isinstance(who, Noun | Join) or verb.lemma in ("be", "have"):
        return None
    if verb.lemma in _MODALS and rest[:1] == ["to"] and rest[1:] and isinstance(rest[1], str):
        return who, Verb(rest[1], tuple(rest[2:]), _MODALS[verb.lemma])
    if verb.lemma in ("give", "award", "grant", "issue") and rest and isinstance(rest[0], Noun):
        return who, Verb("get", tuple(rest), verb.modal)
    if verb.lemma in LISTS["counting_as"] and len(named := rest[rest[:1] == ["as"] :]) == 1:
        head: Any = Quality((named[0],)) if isinstance(named[0], str) else named[0]
        is_word = det_of(head) == "" and head.number != PLURAL
        return who, Verb("be", (Quality(head.words) if is_word else head,), verb.modal)
    return who, Verb("be", (Quality((inflected(verb.lemma, "VBN"),)), *rest), verb.modal)


def _is_plural(noun: Any) -> bool:
    return isinstance(noun, Noun) and noun.is_bare_plural


def turned(clause: Any) -> Any:
    """ "We lend members a key" as "Members are lent a key", and "Discard it" as "It is discarded, and must be"."""
    if not isinstance(clause, Clause) or not isinstance(clause.subject, Noun) or clause.subject.words != ("we",):
        return None
    we, predicate = clause
    is_denied = isinstance(predicate, Not)
    verb = predicate.part if is_denied else predicate
    found = _passive(verb) if isinstance(verb, Verb) else None
    if we.mark != syntax.COMMANDED:
        return found and rewritten(Clause(found[0], Not(found[1]) if is_denied else found[1]), turned)
    first = next(leaves(found[0])) if found else None
    is_done_to = first and (first.det in _DEFINITE or (_is_plural(first) and first.clauses))
    who, verb = found if found and is_done_to else (we._replace(words=("you",), mark=""), verb)
    duty = syntax.each_verb(verb, lambda each: each._replace(modal=syntax.NEVER if is_denied else each.modal or "must"))
    return Clause(who, Join("and", (duty, Not(verb) if is_denied else verb)) if is_done_to else duty)


def same_as_subject(node: Any) -> Any:
    """In "may judge anyone from the same club", it is the judge's club."""
    match node:
        case Clause(subject, Verb(_, [*_, Noun(at, "same")]) as verb) if subject == GAP:
            return Clause(GAP, verb._replace(parts=(*verb.parts, "as", Noun(at + 1, "pronoun", ("",)))))
    return None


def as_kinds(examples: Iterable[Noun], kind: Noun) -> Clause:
    """ "Bikes and vans are vehicles"."""
    head = Noun(kind.at + 100, "a", kind.kind, SINGULAR, kind.text)
    return Clause(Join("and", tuple(examples)), Verb("be", (head,)))


def included(clause: Any) -> list[Noun]:
    """The "cars" and "vans" of "Vehicles include cars and vans". Empty for any other clause."""
    match clause:
        case Clause(Noun(det="" | "the", owner=None, clauses=()) as kind, Verb("include", [listed], "")):
            nouns = list(leaves(listed))
            if kind.number == PLURAL and kind.words and all(det_of(noun) == "" and noun.words for noun in nouns):
                return [each for noun in nouns for each in noun.each_kind()]
    return []


def as_members(clause: Any, known: Container[Any]) -> Any:
    """ "Heirs include spouses" and "Banned goods include knives" say what is one, unlike "Meals include drinks"."""
    if not (examples := included(clause)):
        return None
    kind = clause.subject
    is_class = all(map(syntax.is_people, (kind, *examples))) or (kind.words[1:] and entry(kind.words[0]).describes)
    has_instance = examples[1:] and any(("stated", noun.kind[-1]) in known for noun in examples)
    return as_kinds(examples, kind) if is_class or has_instance else None


def defined_kind(rule: Rule) -> str:
    """The "expert" of "An expert is a member who has passed". Empty if the rule could be no definition."""
    match rule:
        case Rule(Clause(Noun(clauses=()) as term, Verb(_, [Noun() as head], "") as verb), (), None) if term.words:
            return " ".join(term.kind) if _defines(term, verb, head) else ""
    return ""


def _defines(term: Noun, verb: Verb, head: Noun) -> bool:
    if term.owner is not None:  # "Someone's uncle is a brother of their parent"
        is_anyone = isinstance(term.owner, Noun) and term.owner.owner is None
        is_anyone = is_anyone and (term.owner.det in ("a", "any") or term.owner.words == ("you",))
        is_longer = getattr(head.owner, "owner", None) is not None or (head.clauses and head.owner is None)
        return bool(is_anyone and is_longer) and is_kind(verb) and head.kind != term.kind
    has_clause = not all(syntax.is_join(clause, syntax.ASIDE) for clause in head.clauses)
    is_narrowed = has_clause or bool(head.amount) or head.det == "any"
    return verb.lemma == "mean" or (is_kind(verb) and (term.det == "a" or term.is_bare_plural) and is_narrowed)


def with_converse(rule: Rule, known: Container[Any]) -> list[Rule]:
    """A definition holds both ways. "A whale is a mammal that swims" is none, if the text says what is a whale."""
    if not (kind := defined_kind(rule)):
        return [rule]
    term, verb = rule.main
    head = verb.parts[0]
    is_sure = verb.lemma == "mean" or head.det == "any" or head.kind[-1:] in ((), term.kind[-1:])
    if not (is_sure or head.kind[-1] in EMPTY_NOUNS) and ("owned" if term.owner else "stated", kind) in known:
        return [rule]
    defined = term._replace(at=head.at + 150, det="a", words=term.kind, number=SINGULAR, mark="")
    if term.owner is not None:
        owner = term.owner._replace(det="any") if term.owner.det == "a" else term.owner
        head = rewritten(head, lambda node: owner if syntax.mark_of(node) == "owner" else None)
        return [Rule(Clause(head._replace(det="any"), Verb("be", (defined._replace(at=term.at, owner=owner),))))]
    converse = Rule(syntax.moved(Clause(head._replace(det="any"), Verb("be", (defined,))), 400))
    return [converse] if verb.lemma == "mean" or ("stated", kind) not in known else [rule, converse]


def with_requirement(rule: Rule) -> list[Rule]:
    """ "You need a permit to fish" also says that whoever has none may not."""
    if rule.conditions or rule.required or not isinstance(rule.main, Clause):
        return [rule]
    subject, verb = rule.main
    if not isinstance(verb, Verb) or any(noun.det in ("name", "the") for noun in leaves(subject)):
        return [rule]
    is_needed = verb.lemma == "need" and not verb.modal
    if not is_needed and not (verb.modal == "must" and (verb.lemma in ("be", "have", "hold") or verb.tense)):
        return [rule]
    at = next((at for at, part in enumerate(verb.parts[1:-1], 1) if part == "to"), 0)
    if not at or not isinstance(lemma := verb.parts[at + 1], str) or isinstance(verb.parts[at - 1], Quality):
        return [rule]
    rest = verb.parts[at + 2 :]
    aim = Verb(lemma, (Quality(rest[:1]), *rest[1:]) if lemma == "be" and rest and isinstance(rest[0], str) else rest)

    needed = syntax.requirement(Clause(subject, verb._replace(parts=verb.parts[:at])), aim, subject)
    return [rule, syntax.moved(needed, 400)] if is_needed else [needed]
