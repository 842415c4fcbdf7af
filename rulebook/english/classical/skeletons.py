"""From the grammar's trees to logical skeletons: the connectives and quantifiers stay, and the rest becomes words."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from rulebook.english import syntax
from rulebook.english.classical.owners import said_of_owners
from rulebook.english.classical.properties import NO_CLAUSE, about_gap, connected, narrowed, properties, words_in
from rulebook.english.classical.trees import (
    Clause,
    Joined,
    Name,
    Phrase,
    Pronoun,
    Scope,
    Some,
    Tree,
    both,
    denied,
    is_joined,
    leaves,
)
from rulebook.english.classical.verbatim import Verbatim
from rulebook.english.classical.words import Key, logical_tokens
from rulebook.english.grammar.chart import Unreadable
from rulebook.english.lexicon import AUXILIARIES, COST, PLURAL, SINGULAR, entry, inflected
from rulebook.english.syntax import Join, Not, Noun, Rule, Verb, det_of
from rulebook.english.tokens import Token

MAX_WORDS = 150
_FORCED = 2.0
_ONE_MOVED, _MOST_MOVED = 0.6, 3
_QUANTIFIERS = {"every": "all", "any": "any", "no": "no", "some": "some", "a": "a"}
_ASKS_FOR_A_NAME = ("who", "whom", "whose", "which", "what", "where", "why", "how")
_WITH_AN_AFTERTHOUGHT = re.compile(r"(.*), (?:but|although|though|yet) (?!.*\b(?:if|when|unless|only|then)\b)[^,]*")
_PAIRING = ("either", "neither", "both")
_EITHER = Token("either", "either")
_SUBJECT_FORMS = {"him": "he", "her": "she", "them": "they", "it": "it"}


class Skeleton(NamedTuple):
    cost: float
    tree: Tree
    is_forced: bool  # nothing likelier was found
    must_recur: bool = False  # it is a reading only if another sentence has one of its phrases


@lru_cache(maxsize=2**13)
def skeletons(sentence: str, is_question: bool, recurring: frozenset[Key] = frozenset()) -> list[Skeleton]:
    """Raises `Unreadable` if there is none."""
    if len(sentence.split()) > MAX_WORDS:
        raise Unreadable(f"it has over {MAX_WORDS} words")
    if sentence.endswith("?") and not is_question:
        raise Unreadable("it is a question")
    if is_question:
        sentence = re.sub(r"(?i)^is it ((?:not )?(?:true|false|the case) that)", r"it is \1", sentence)
        sentence = re.sub(r"(?i)^(is|are) there\b", r"there \1", sentence)
        sentence = re.sub(r"(?i)^any(?=one\b|body\b|thing\b| )(?!.*\?)", "Every", sentence)  # not "Does any cat bite?"
    tokens = [_EITHER if token.word == "either" else token for token in logical_tokens(sentence)]
    if tokens and is_question and tokens[0].word in _ASKS_FOR_A_NAME:
        raise Unreadable("it is not a yes-or-no question")
    found: list[Skeleton] = []
    for price, variant in _variants(tokens):
        if price >= _ONE_MOVED and any(each.cost < price + 0.1 * len(tokens) for each in found):
            break
        lacks_either = variant.count(_EITHER) < tokens.count(_EITHER)
        with suppress(RecursionError, Unreadable):
            for cost, tree in Verbatim(variant, recurring).readings(is_question):
                with suppress(Unreadable):
                    if any(map(_needs_context, syntax.nodes(tree))):
                        continue
                    skeleton = _with_either(_statement(tree)) if lacks_either else _statement(tree)
                    skeleton = _about_some(skeleton) if _opens_with_some(variant) else skeleton
                    is_forced = cost > 2 * COST.stray_word + 0.3 * len(tokens) or price >= _FORCED
                    found.append(Skeleton(cost + price, said_of_owners(skeleton, False), is_forced))
                    if (owned := said_of_owners(skeleton, True)) != found[-1].tree:
                        found.append(Skeleton(cost + price - 0.5, owned, is_forced, must_recur=True))
    if not found and not is_question and (main := _WITH_AN_AFTERTHOUGHT.fullmatch(sentence)):
        return [each._replace(is_forced=True) for each in skeletons(main[1], False, recurring)]
    if not found:
        raise Unreadable(NO_CLAUSE)
    return found


def _opens_with_some(tokens: list[Token]) -> bool:
    first, second, *_ = (*(token.word for token in tokens[:2]), "", "")
    return first == "some" or (first == "not" and second.startswith(("all", "every")))


def _about_some(tree: Tree) -> Tree:
    """ "Some cats bite if they are hungry" is no rule about every cat, and nor is "not all cats bite if ..."."""
    if not isinstance(tree, Joined) or tree.connective == "not":
        return tree
    first, *others = tree.parts
    clause = first.parts[0] if is_joined(first, "not") else first
    is_denied = clause is not first
    if not (isinstance(clause, Clause) and isinstance(who := clause.subject, Some)):
        return tree
    if not all(isinstance(leaves(other)[0], Pronoun) for other in others):
        return tree
    if tree.connective == "and":  # "Not all cats bite, but they purr"
        return tree._replace(parts=(first, *(Scope(who, other) for other in others))) if is_denied else tree
    body = tree._replace(parts=(Clause(Pronoun("they"), clause.said), *others))
    return denied(Scope(who, body)) if is_denied else Scope(who._replace(quantifier="some"), body)


def _variants(tokens: list[Token]) -> Iterator[tuple[float, list[Token]]]:
    """People misplace "either", "neither" and "both", as in "is either a pilot or owns a boat". Each has its price."""
    yield 0.0, tokens
    words = [token.word for token in tokens]
    late = [at for at in range(1, len(words)) if words[at] in _PAIRING and words[at - 1] in AUXILIARIES]
    moved = _moved(tokens, late)
    if late:
        yield 0.5, moved
    for place in late[:_MOST_MOVED] if late[1:] else ():
        yield _ONE_MOVED, _moved(tokens, [place])
    plain = [token for token in tokens if token.word != "either"]
    if plain != tokens:
        yield 1.0, plain
    if moved != tokens:
        yield 1.0, [token for token in moved if token.word != "either"]
    if "both" in words:
        yield _FORCED, [token for token in plain if token.word != "both"]
    if words[1:] and words[0] == "either" and AUXILIARIES.isdisjoint(words):  # "Either mild or severe."
        subject = "people" if entry(words[1]).is_verb("base") and "their" in words else "everything is"
        yield _FORCED, [*logical_tokens(subject), *tokens]


def _moved(tokens: list[Token], places: list[int]) -> list[Token]:
    """With the word at each place put before the one ahead of it."""
    moved = list(tokens)
    for place in places:
        moved[place - 1 : place + 1] = tokens[place], tokens[place - 1]
    return moved


def _with_either(tree: Any) -> Any:
    """Gives a dropped "either" back to the outermost "or"."""
    if is_joined(tree, "or"):
        return tree._replace(connective="either")
    if isinstance(tree, Joined):
        return tree._replace(parts=tuple(map(_with_either, tree.parts)))
    if isinstance(tree, Clause):
        said = _with_either(tree.said)
        is_anyone = tree.subject == Some("some") and is_joined(said, "either")
        return Clause(Some("a") if is_anyone else tree.subject, said)
    return tree


def _needs_context(node: Any) -> bool:
    """Whether it leaves something to other clauses, as "so does Bob" and "all four" do."""
    if isinstance(node, Noun):
        return node.det in ("two", "group") or node.mark in (syntax.COMMANDED, "elided")
    if isinstance(node, Verb):
        return not node.lemma[:1].isalnum()
    return isinstance(node, Rule) and bool(node.doubt)


def _kind_of(noun: Any) -> Some:
    if not isinstance(noun, Noun | Join) or not isinstance(some := _subject(noun, is_kind=True), Some):
        raise Unreadable(NO_CLAUSE)
    return some


def _rule(rule: Rule) -> Tree:
    """Its parts keep the order of the text, so that a pronoun follows what it stands for."""

    def linked(connective: str, condition: Any, tree: Tree) -> Tree:
        if syntax.start_of(condition) < syntax.start_of(rule.main):
            return Joined(connective, (_statement(condition), tree))
        return Joined({"if": "fi", "fi": "if"}.get(connective, connective), (tree, _statement(condition)))

    tree = _statement(rule.main)
    required = rule.required.parts if rule.required else ()
    for part in required:
        tree = linked("iff" if part in rule.conditions else "fi", part, tree)
    conditions = [part for part in rule.conditions if part not in required and part != syntax.TRUE]
    for condition in reversed(conditions):
        tree = linked("if", condition, tree)
    if rule.otherwise and rule.conditions:
        other = Joined("if", (denied(_statement(Join("and", rule.conditions))), _statement(rule.otherwise)))
        tree = Joined("and", (tree, other))
    return Scope(_kind_of(rule.scope), tree) if rule.scope else tree


def _statement(tree: Any) -> Tree:
    if isinstance(tree, Rule):
        return _rule(tree)
    if type(tree) is tuple:
        return connected(Join("and", tree), _statement)
    if isinstance(tree, syntax.Clause):
        if isinstance(tree.subject, Noun) and tree.subject.words == syntax.THERE:
            if not isinstance(tree.predicate, Verb) or len(tree.predicate.parts) != 1:
                raise Unreadable(NO_CLAUSE)
            some = _kind_of(tree.predicate.parts[0])
            return Clause(some._replace(quantifier="no" if some.quantifier == "no" else "some"), None)
        if turned := _turned(tree):
            return turned
        who = _subject(tree.subject)
        is_event = all(verb.tense in ("past", "perfect") for verb in syntax.leaves(tree.predicate))
        if isinstance(who, Some) and who.quantifier == "a" and (is_event or tree.subject.text.startswith("One of")):
            who = who._replace(quantifier="some")  # "A Dane won" is not about all Danes
        said = properties(tree.predicate)
        is_someone = who == Some("some") and not tree.subject.text.lower().startswith("some ")
        if is_someone and is_joined(said, "either", "xor"):
            who = Some("a")  # "Someone is either in or out"
        return Clause(who, said)
    match joined := connected(tree, _statement):
        case Joined("either" | "xor" as connective, [Clause(Some("some", None, None), state), *others]):
            return Joined(connective, (Clause(Some("a"), state), *others))  # "Either someone is in or they are out"
    return joined


def _turned(clause: syntax.Clause) -> Tree | None:
    """ "People trust her" says of her that she is trusted."""
    who, verb = clause
    if not isinstance(who, Noun) or not isinstance(verb, Verb) or who.clauses or verb.lemma == "be":
        return None
    if not verb.parts or not isinstance(last := verb.parts[-1], Noun):
        return None
    is_vague = (not who.det and who.words in (("people",), ("others",))) or who.mark == "else"
    is_owned = det_of(who.owner) == "pronoun"
    is_crowd = (who.det in ("the", "") and who.number == PLURAL) or (who.det == "every" and not who.words)
    words = (inflected(verb.lemma, "VBN"), *words_in(verb.parts[:-1]), "by", *words_in(who.text.lower()))
    if last.det == "name" and who.words == ("others",) and not last.clauses:
        return Clause(_subject(last), Phrase(("be", *words)))
    if is_crowd and isinstance(last.owner, Noun) and last.owner.words in (("he",), ("she",)):
        return Clause(Pronoun(last.owner.words[0]), Phrase(("have", *last.words, "that", "is", *words)))
    pronoun = _SUBJECT_FORMS.get(last.words[0]) if last.det == "pronoun" else None
    if pronoun and (is_vague or is_owned or (is_crowd and pronoun in ("he", "she") and who.words != ("person",))):
        return Clause(Pronoun(pronoun), Phrase(("be", *words)))
    return None


def _subject(noun: Any, is_kind: bool = False) -> Tree:
    if isinstance(noun, Join) and all(det_of(part) not in (None, "name") for part in noun.parts):
        first, *others = noun.parts
        if first.det in ("", "every", "no", "any") and all(part.is_bare_plural for part in others):
            kinds = (both(some.kind, some.restriction) for some in map(narrowed, noun.parts))  # "no cats or dogs"
            return Some(_QUANTIFIERS.get(first.det, ""), None, Joined("or", tuple(filter(None, kinds))))
        if first.det == "some":  # "some cats and dogs"
            noun = noun._replace(parts=tuple(part._replace(det=part.det or "some") for part in noun.parts))
    if isinstance(noun, Not) and syntax.is_join(noun.part, "or"):
        each = list(map(_subject, noun.part.parts))
        if all(isinstance(part, Some) and part.quantifier in ("", "a") for part in each):  # "neither cats nor dogs"
            return Joined("and", tuple(Some("no", *part[1:]) for part in each))
    if not isinstance(noun, Noun):
        return connected(noun, _subject)
    if noun.det == "pronoun" and not noun.clauses:
        return Some("a") if noun.words == ("you",) else Pronoun(noun.words[0])
    if det_of(noun.owner) == "pronoun":
        if noun.clauses:
            raise Unreadable(NO_CLAUSE)
        return Name((f"{noun.owner.words[0]}'s", *noun.words))
    if noun.det == "the" and det_of(noun.owner) not in (None, "name", "the", "") and "'" in noun.text:
        if noun.clauses or noun.owner.det not in ("a", "every", "any"):
            raise Unreadable(NO_CLAUSE)
        return Name(tuple(noun.text.lower().split()))
    if noun.words == ("one",) and noun.det in ("name", "") and not noun.clauses:
        return Some("a")
    if noun.det == "name":
        words = words_in(noun)
        has_kind = noun.mark and noun.mark != " ".join(noun.words[:-1]) and words[0].lower() == "the"
        kind = Phrase(("be", "a", *noun.mark.split())) if has_kind else None  # "the pilot Mira"
        name = Name(tuple(word for word in words if word.lower() in noun.words) or noun.words)
        aside = both(kind, about_gap(noun.clauses) if noun.clauses else None)
        return Joined("aside", (name, aside)) if aside else Name(words)
    if noun.det:  # "the otters that dive", and not "the otter that dives"
        is_kind |= noun.det in _QUANTIFIERS or (noun.number == PLURAL and bool(noun.clauses) and noun.owner is None)
    if not (is_kind or (not noun.det and (noun.number != SINGULAR or noun.clauses))):
        words = words_in(noun)
        return Name((words[0].lower(), *words[1:]) if noun.det and noun.owner is None else words)
    # "Someone who sings is glad" is about anyone.
    is_someone = noun.det == "a" and (noun.mark == "one" or (noun.text.lower().startswith("some") and not noun.clauses))
    return narrowed(noun)._replace(quantifier="some" if is_someone else _QUANTIFIERS.get(noun.det, ""))
