"""From the grammar's trees to logical skeletons: the connectives and quantifiers stay, and the rest becomes words."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from deduction.logical_form import Quantity
from rulebook.english import syntax
from rulebook.english.classical.owners import said_of_owners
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
    leaves,
)
from rulebook.english.classical.verbatim import Verbatim
from rulebook.english.classical.words import LISTS, Key, Words, logical_tokens, noun_key
from rulebook.english.grammar.chart import Unreadable
from rulebook.english.lexicon import AUXILIARIES, COST, PLURAL, PREPOSITIONS, SINGULAR, entry, inflected
from rulebook.english.syntax import NEVER, Amount, Join, Not, Noun, Quality, Rule, Verb, det_of
from rulebook.english.tokens import Token

MAX_WORDS = 150
_FORCED = 2.0
_ONE_MOVED, _MOST_MOVED = 0.6, 3
_QUANTIFIERS = {"every": "all", "any": "any", "no": "no", "some": "some", "a": "a"}
_ORDERS = {"<": "less than", "<=": "at most", "=": "", "!=": "other than", ">=": "at least", ">": "more than"}
_ASKS_FOR_A_NAME = ("who", "whom", "whose", "which", "what", "where", "why", "how")
_WITH_AN_AFTERTHOUGHT = re.compile(r"(.*), (?:but|although|though|yet) (?!.*\b(?:if|when|unless|only|then)\b)[^,]*")
_SUBJECT_FORMS = {"him": "he", "her": "she", "them": "they", "it": "it"}
_NOT_FOUND = "no subject and verb were found, or its logical words do not pair up"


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
    tokens = list(logical_tokens(sentence))
    if tokens and is_question and tokens[0].word in _ASKS_FOR_A_NAME:
        raise Unreadable("it is not a yes-or-no question")
    found: list[Skeleton] = []
    for price, variant in _variants(tokens):
        if price >= _ONE_MOVED and any(one.cost < price + 0.1 * len(tokens) for one in found):
            break
        lacks_either = sum(token.word == "either" for token in variant) < sum(
            token.word == "either" for token in tokens
        )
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
        return [one._replace(is_forced=True) for one in skeletons(main[1], False, recurring)]
    if not found:
        raise Unreadable(_NOT_FOUND)
    return found


def _opens_with_some(tokens: list[Token]) -> bool:
    first, second, *_ = (*(token.word for token in tokens[:2]), "", "")
    return first == "some" or (first == "not" and second.startswith(("all", "every")))


def _about_some(tree: Tree) -> Tree:
    """ "Some cats bite if they are hungry" is no rule about every cat, and nor is "not all cats bite if ..."."""
    if not isinstance(tree, Joined) or tree.connective == "not":
        return tree
    first, *others = tree.parts
    is_denied = isinstance(first, Joined) and first.connective == "not"
    clause = first.parts[0] if is_denied and isinstance(first, Joined) else first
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
    late = [
        place
        for place, token in enumerate(tokens[1:], 1)
        if token.word in ("either", "neither", "both") and tokens[place - 1].word in AUXILIARIES
    ]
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
    if any(token.word == "both" for token in tokens):
        yield _FORCED, [token for token in plain if token.word != "both"]
    if tokens[:1] and tokens[0].word == "either" and tokens[1:] and AUXILIARIES.isdisjoint(one.word for one in tokens):
        is_a_verb = entry(tokens[1].word).verbs.get("base", (1,))[0] < 0.5 and "their" in (one.word for one in tokens)
        yield (
            _FORCED,
            [*logical_tokens("people" if is_a_verb else "everything is"), *tokens],
        )  # "Either mild or severe."


def _moved(tokens: list[Token], places: list[int]) -> list[Token]:
    """With the word at each place put before the one ahead of it."""
    moved = list(tokens)
    for place in places:
        moved[place - 1 : place + 1] = tokens[place], tokens[place - 1]
    return moved


def _with_either(tree: Any) -> Any:
    """Gives a dropped "either" back to the outermost "or"."""
    if isinstance(tree, Joined):
        return (
            tree._replace(connective="either")
            if tree.connective == "or"
            else tree._replace(parts=tuple(map(_with_either, tree.parts)))
        )
    if isinstance(tree, Clause):
        said = _with_either(tree.said)
        is_anyone = tree.subject == Some("some") and getattr(said, "connective", "") == "either"
        return Clause(Some("a") if is_anyone else tree.subject, said)
    return tree


def _needs_context(node: Any) -> bool:
    """Whether it leaves something to other clauses, as "so does Bob" and "all four" do."""
    if isinstance(node, Noun):
        return node.det in ("two", "group") or node.mark in (syntax.COMMANDED, "elided")
    if isinstance(node, Verb):
        return not node.lemma[:1].isalnum()
    return isinstance(node, Rule) and bool(node.doubt)


def _connected(tree: Join | Not, each: Any) -> Tree:
    if isinstance(tree, Not):
        return denied(each(tree.part))
    if not tree.parts or tree.connective == syntax.INCLUDING:
        raise Unreadable(_NOT_FOUND)
    parts = tuple(map(each, tree.parts))
    return Joined("either" if tree.has_either else tree.connective, parts) if parts[1:] else parts[0]


def _kind_of(noun: Any) -> Some:
    if not isinstance(noun, Noun | Join) or not isinstance(some := _subject(noun, is_kind=True), Some):
        raise Unreadable(_NOT_FOUND)
    return some


def _rule(rule: Rule) -> Tree:
    """Its parts keep the order of the text, so that a pronoun follows what it stands for."""

    def linked(connective: str, condition: Any, tree: Tree) -> Tree:
        if syntax.start_of(condition) < syntax.start_of(rule.main):
            return Joined(connective, (_statement(condition), tree))
        return Joined({"if": "fi", "fi": "if"}.get(connective, connective), (tree, _statement(condition)))

    tree = _statement(rule.main)
    required = rule.required.parts if rule.required else ()
    for one in required:
        tree = linked("iff" if one in rule.conditions else "fi", one, tree)
    conditions = [one for one in rule.conditions if one not in required and one != Join("and", ())]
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
        return _connected(Join("and", tree), _statement)
    if isinstance(tree, syntax.Clause):
        if isinstance(tree.subject, Noun) and tree.subject.words == syntax.THERE:
            if not isinstance(tree.predicate, Verb) or len(tree.predicate.parts) != 1:
                raise Unreadable(_NOT_FOUND)
            some = _kind_of(tree.predicate.parts[0])
            return Clause(some._replace(quantifier="no" if some.quantifier == "no" else "some"), None)
        if turned := _turned(tree):
            return turned
        who = _subject(tree.subject)
        is_event = all(getattr(verb, "tense", "") in ("past", "perfect") for verb in syntax.leaves(tree.predicate))
        if (
            isinstance(who, Some)
            and who.quantifier == "a"
            and (is_event or tree.subject.text.lower().startswith("one of"))
        ):
            who = who._replace(quantifier="some")  # "A Dane won" is not about all Danes
        said = _said(tree.predicate)
        is_someone = who == Some("some") and not tree.subject.text.lower().startswith("some ")
        if is_someone and isinstance(said, Joined) and said.connective in ("either", "xor"):
            who = Some("a")  # "Someone is either in or out"
        return Clause(who, said)
    joined = _connected(tree, _statement)
    if isinstance(joined, Joined) and joined.connective in ("either", "xor"):
        first, *others = joined.parts
        if isinstance(first, Clause) and first.subject == Some("some"):  # "Either someone is in or they are out"
            return joined._replace(parts=(first._replace(subject=Some("a")), *others))
    return joined


def _turned(clause: syntax.Clause) -> Tree | None:
    """ "People trust her" says of her that she is trusted."""
    who, verb = clause
    if not isinstance(who, Noun) or not isinstance(verb, Verb) or who.clauses or verb.lemma == "be":
        return None
    is_vague = (not who.det and who.words in (("people",), ("others",))) or who.mark == "else"
    last = verb.parts[-1] if verb.parts else None
    is_owned = det_of(who.owner) == "pronoun"
    if not isinstance(last, Noun):
        return None
    is_crowd = (who.det in ("the", "") and who.number == PLURAL) or (who.det == "every" and not who.words)
    words = (inflected(verb.lemma, "VBN"), *_words(verb.parts[:-1]), "by", *_words(who.text.lower()))
    if last.det == "name" and who.words == ("others",) and not last.clauses:
        return Clause(_subject(last), Phrase(("be", *words)))
    if is_crowd and isinstance(last.owner, Noun) and last.owner.words in (("he",), ("she",)):
        return Clause(Pronoun(last.owner.words[0]), Phrase(("have", *last.words, "that", "is", *words)))
    pronoun = _SUBJECT_FORMS.get(last.words[0]) if last.det == "pronoun" else None
    if pronoun and (is_vague or is_owned or (is_crowd and pronoun in ("he", "she") and who.words != ("person",))):
        return Clause(Pronoun(pronoun), Phrase(("be", *words)))
    return None


def _subject(noun: Any, is_kind: bool = False) -> Tree:
    if isinstance(noun, Join) and all(isinstance(one, Noun) and one.det != "name" for one in noun.parts):
        first, *others = noun.parts
        if first.det in ("", "every", "no", "any") and all(not one.det and one.number == PLURAL for one in others):
            kinds = (both(some.kind, some.restriction) for some in map(_narrowed, noun.parts))  # "no cats or dogs"
            return Some(_QUANTIFIERS.get(first.det, ""), None, Joined("or", tuple(filter(None, kinds))))
        if first.det == "some":  # "some cats and dogs"
            noun = noun._replace(parts=tuple(one._replace(det=one.det or "some") for one in noun.parts))
    if isinstance(noun, Not) and isinstance(choice := noun.part, Join) and choice.connective == "or":
        each = list(map(_subject, choice.parts))
        if all(isinstance(one, Some) and one.quantifier in ("", "a") for one in each):  # "neither cats nor dogs"
            return Joined("and", tuple(Some("no", *one[1:]) for one in each))
    if not isinstance(noun, Noun):
        return _connected(noun, _subject)
    if noun.det == "pronoun" and not noun.clauses:
        return Some("a") if noun.words == ("you",) else Pronoun(noun.words[0])
    if isinstance(noun.owner, Noun) and noun.owner.det == "pronoun":
        if noun.clauses:
            raise Unreadable(_NOT_FOUND)
        return Name((f"{noun.owner.words[0]}'s", *noun.words))
    if noun.det == "the" and getattr(noun.owner, "det", "name") not in ("name", "the", "") and "'" in noun.text:
        if noun.clauses or noun.owner.det not in ("a", "every", "any"):
            raise Unreadable(_NOT_FOUND)
        return Name(tuple(noun.text.lower().split()))
    if noun.words == ("one",) and noun.det in ("name", "") and not noun.clauses:
        return Some("a")
    if noun.det == "name":
        words = _words(noun)
        has_kind = (
            noun.mark and noun.mark != " ".join(noun.words[:-1]) and words[0].lower() == "the"
        )  # "the pilot Mira"
        aside = both(
            Phrase(("be", "a", *noun.mark.split())) if has_kind else None,
            _clauses(noun.clauses) if noun.clauses else None,
        )
        if aside:
            return Joined(
                "aside", (Name(tuple(word for word in words if word.lower() in noun.words) or noun.words), aside)
            )
        return Name(words)
    if noun.det:  # "the otters that dive", and not "the otter that dives"
        is_kind = (
            is_kind or noun.det in _QUANTIFIERS or (noun.number == PLURAL and bool(noun.clauses) and noun.owner is None)
        )
    if not (is_kind or (not noun.det and (noun.number != SINGULAR or noun.clauses))):
        words = _words(noun)
        return Name((words[0].lower(), *words[1:]) if noun.det and noun.owner is None else words)
    # "Someone who sings is glad" is about anyone.
    is_someone = noun.det == "a" and (noun.mark == "one" or (noun.text.lower().startswith("some") and not noun.clauses))
    return _narrowed(noun)._replace(quantifier="some" if is_someone else _QUANTIFIERS.get(noun.det, ""))


def _narrowed(noun: Noun) -> Some:
    """A kind, with what its adjectives and clauses say."""
    clauses = _clauses(noun.clauses) if noun.clauses else None
    owned = (
        *(("of", *_words(noun.owner)) if noun.owner is not None else ()),
        *(("of", *_words(noun.amount)) if noun.amount else ()),
    )
    if noun.others:
        kinds = tuple(Phrase(("be", "a", *syntax.singular(words), *owned)) for words in (noun.words, *noun.others))
        return Some("", None, both(Joined("or", kinds), clauses))
    is_listed = (
        len(noun.words) > 2
        and re.match(r"(?:\w+ )?[\w-]+(?:,| and) ", noun.text)
        and all(entry(word).describes for word in noun.words[:-1])
    )
    if is_listed and not owned and not _is_anything(noun.words):  # "brave and loyal dogs"
        return _narrowed(noun._replace(words=(*noun.words[:-1], "things")))._replace(
            kind=_narrowed(noun._replace(words=noun.words[-1:])).kind
        )
    if not owned and (opposite := re.fullmatch(r"non[- ](\w+)", " ".join(noun.kind))):
        return Some("", None, both(denied(Phrase(("be", "a", opposite[1]))), clauses))
    if owned or not _is_anything(noun.words):
        return Some("", Phrase(("be", "an" if noun.kind[0][0] in "aeiou" else "a", *noun.kind, *owned)), clauses)
    adjectives = noun.words[:-1]
    are_apart = (
        "," in noun.text
        or " and " in noun.text
        or all(entry(word).describes and entry(word).adverb > 0.5 for word in adjectives)
    )
    for words in reversed([(word,) for word in adjectives if word != "and"] if are_apart else [adjectives]):
        clauses = both(_said(Verb("be", (Quality(words),))), clauses)
    return Some("", None, clauses)


def _is_anything(words: Words) -> bool:
    """ "people" or "big things", and not "morning people"."""
    is_compound = len(words) > 1 and entry(words[-2]).noun == 0 and not entry(words[-2]).describes
    return not words or (noun_key(words[-1]) in LISTS["anything"] and not is_compound)


def _clauses(clauses: Sequence[Any]) -> Tree:
    def one(clause: Any) -> Tree:
        if not isinstance(clause, syntax.Clause):
            return _connected(clause, one)
        if clause.subject == syntax.GAP:
            return _said(clause.predicate)
        return Phrase(("be", "one", "that", *_words(clause)))  # "that Ann likes"

    return _connected(Join("and", tuple(clauses)), one)


def _said(tree: Any) -> Tree:
    """Tense carries no meaning."""
    if not isinstance(tree, Verb):
        return _connected(tree, _said)
    if tree == syntax.ELLIPSIS or tree == Verb("be"):
        raise Unreadable("it leaves a verb to be understood")
    if tree.modal == NEVER:
        return denied(_with_modal(_said(tree._replace(modal="")), "can"))
    if tree.modal:
        return _with_modal(_said(tree._replace(modal="")), tree.modal)
    for place, part in enumerate(tree.parts):

        def with_part(other: Any, place: int = place) -> Tree:
            return _said(tree._replace(parts=(*tree.parts[:place], other, *tree.parts[place + 1 :])))

        if isinstance(part, Join) and part.connective == "or" and not part.has_either:
            first, *others = part.parts
            if tree.parts[place - 1 : place] == ("without",):
                return _connected(part._replace(connective="and"), with_part)
            if det_of(first) == "no" and all(getattr(one, "det", "?") in ("", "any") for one in others):
                return Joined(
                    "and", (with_part(first), *(denied(with_part(one)) for one in others))
                )  # "no cats or dogs"
        if isinstance(part, Join | Not):
            return _connected(part, with_part)
        if isinstance(part, Noun) and part.others and " or " in part.text:
            kinds = (Noun(part.at, part.det, words, text=" ".join(words)) for words in (part.words, *part.others))
            return (
                _connected(Join("or", tuple(kinds)), with_part)
                if part.det != "no"
                else denied(with_part(part._replace(det="a")))
            )
        if isinstance(part, Noun) and part.det == "no" and part.words:
            return denied(
                with_part(
                    part._replace(
                        det="a",
                        text=part.text.partition(" ")[2]
                        if part.clauses or part.owner or part.number != PLURAL
                        else f"a {' '.join(part.kind)}",
                    )
                )
            )
    head = tree.parts[0] if tree.lemma == "be" else None
    if isinstance(head, Noun) and tree.parts[1:] and not all(map(_is_a_place, head.clauses)):
        raise Unreadable(_NOT_FOUND)  # the rest belongs to the clause, as in another reading
    if isinstance(head, Noun) and head.det in ("a", "") and not tree.parts[1:]:
        is_narrowed = not all(map(_is_a_place, head.clauses))
        if is_narrowed or (_is_anything(head.words) and head.owner is None):
            some = _narrowed(head)
            if found := some.kind or some.restriction:
                return Joined("narrowed", (some.kind, some.restriction)) if some.kind and some.restriction else found
    words = _words(tree)
    if words[0] == "be" and words[1] in ("without", "with"):
        return (denied if words[1] == "without" else lambda tree: tree)(Phrase(("have", *words[2:])))
    if words[0] == "be" and words[1].startswith(("non-", "non ")):
        return denied(Phrase(("be", words[1][4:], *words[2:])))
    if (
        isinstance(head, Quality)
        and len(words) == 2
        and (own := entry(words[1])).adjective
        and own.verbs.get("ing", (1,))[0] < 0.5
    ):
        return Phrase((own.verbs["ing"][1],))  # "glowing things" glow
    return Phrase(words)


def _with_modal(said: Tree, modal: str) -> Tree:
    if isinstance(said, Joined):
        return said._replace(parts=tuple(_with_modal(part, modal) for part in said.parts))
    return said._replace(modal=modal) if isinstance(said, Phrase) else said


def _is_a_place(clause: Any) -> bool:
    """ "An expert in law" is not just an expert who is in law."""
    verb = getattr(clause, "predicate", None)
    return (
        isinstance(verb, Verb)
        and verb.lemma == "be"
        and isinstance(verb.parts[0], str)
        and verb.parts[0] in PREPOSITIONS
    )


def _words(tree: Any) -> Words:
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
            yield from [tree.connective] * bool(place) + list(_pieces(part))
    elif isinstance(tree, Not):
        yield from ("not", *_pieces(tree.part))
    elif isinstance(tree, tuple):
        parts = (tree.lemma, tree.parts) if isinstance(tree, Verb) else tree[:3] if isinstance(tree, Amount) else tree
        yield from (piece for part in parts for piece in _pieces(part))
