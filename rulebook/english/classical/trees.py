"""A sentence's logical skeleton, before its pronouns and quantifiers are given their places."""

from functools import lru_cache
from typing import NamedTuple, TypeGuard

from rulebook.english.classical.words import Key, Words, words_key
from rulebook.english.lexicon import entry


class Phrase(NamedTuple):
    """A property: a verb in its plain form, and the words after it. Its key is the same with any modal."""

    words: Words
    modal: str = ""  # "can", "must" or "should"

    @property
    def key(self) -> Key:
        return _key(self.words)

    @property
    def is_kind(self) -> bool:
        return self.words[:2] in (("be", "a"), ("be", "an"))


@lru_cache(maxsize=2**16)
def _key(words: Words) -> Key:
    if words[0] == "have" and len(words) > 1 and (past := entry(words[1]).verbs.get("past")):
        return (past[1], *words_key(words[2:]))  # "has faced trials", where "faced" was taken for an adjective
    return (words[0], *words_key(words[1:]))


class Joined(NamedTuple):
    """Clauses, subjects or properties under one of the form's connectives, or under one of these:

    "either": an "either ... or" that does not say whether both may hold. "fi": an "if" with its condition last.
    "aside": a name and what is said of it in passing. "narrowed": a kind and a clause, as in "is a pilot who sings".
    """

    connective: str
    parts: tuple["Tree", ...]


class Name(NamedTuple):
    words: Words

    @property
    def key(self) -> Key:
        return ("", *(words_key(self.words) or self.words))


class Pronoun(NamedTuple):
    word: str


class Some(NamedTuple):
    """ "every otter that dives". The quantifier is all, any, some, a, no, not all, only, or empty for a bare plural."""

    quantifier: str
    kind: "Phrase | None" = None
    restriction: "Tree | None" = None


class Clause(NamedTuple):
    subject: "Tree"
    said: "Tree | None"  # None in "there is ..."


class Scope(NamedTuple):
    """ "For all otters, ..." """

    subject: Some
    body: "Tree"


Tree = Phrase | Joined | Name | Pronoun | Some | Clause | Scope
Leaf = Phrase | Name | Pronoun | Some


def is_joined(tree: Tree | None, *connectives: str) -> TypeGuard[Joined]:
    return isinstance(tree, Joined) and tree.connective in connectives


def denied(tree: Tree) -> Tree:
    return Joined("not", (tree,))


def whoever(condition: Tree, conclusion: Tree) -> Tree:
    return Clause(Some("all", None, condition), conclusion)


def both(first: Tree | None, second: Tree | None) -> Tree | None:
    return Joined("and", (first, second)) if first and second else first or second


def leaves(tree: Tree | None) -> list[Leaf]:
    """In the order of the text."""
    if tree is None:
        return []
    if isinstance(tree, Phrase | Name | Pronoun):
        return [tree]
    if isinstance(tree, Some):
        return [tree, *leaves(tree.kind), *leaves(tree.restriction)]
    return [leaf for part in (tree.parts if isinstance(tree, Joined) else tree) for leaf in leaves(part)]
