"""What is said of someone's thing, as a property of its owner: "her work is sold" is "she has work that is sold"."""

from deduction.verbs import third_person
from rulebook.english.classical.trees import Clause, Joined, Name, Phrase, Pronoun, Scope, Some, Tree
from rulebook.english.lexicon import PLURAL, entry

_PRONOUNS = ("he", "she", "it", "they", "you")


def owner_of(name: Name) -> tuple[Name | Pronoun | Some, tuple[str, ...]] | None:
    """With the words for what is owned. The skeleton of "her work" has the name "she's work"."""
    for place, word in enumerate(name.words[:-1]):
        if word.endswith("'s"):
            words, owned = (*name.words[:place], word.removesuffix("'s")), name.words[place + 1 :]
            if words[0] in _PRONOUNS:
                return Pronoun(words[0]), owned
            if words[0] in ("someone", "somebody", "anyone", "one"):
                return Some("a"), owned
            if words[0] in ("a", "an", "every", "each", "any"):
                kind = None if words[1:] == ("person",) else Phrase(("be", "a", *words[1:]))
                return Some("a", kind), owned
            return Name(words), owned
    return None


def said_of_owners(tree: Tree, named_too: bool) -> Tree:
    """Only with `named_too` does "Ann's car" stop being a name of its own."""
    if isinstance(tree, Joined):
        return tree._replace(parts=tuple(said_of_owners(part, named_too) for part in tree.parts))
    if isinstance(tree, Scope):
        return tree._replace(body=said_of_owners(tree.body, named_too))
    if isinstance(tree, Clause) and isinstance(tree.subject, Name) and tree.said:
        found = owner_of(tree.subject)
        if found and (named_too or not isinstance(found[0], Name)):
            return Clause(found[0], _having(found[1], tree.said))
    return tree


def _having(owned: tuple[str, ...], said: Tree) -> Tree:
    if isinstance(said, Joined):
        return said._replace(parts=tuple(_having(owned, part) for part in said.parts))
    assert isinstance(said, Phrase)
    verb, *rest = said.words
    is_plural = entry(owned[-1].lower()).number == PLURAL
    verb = ("is", "are")[is_plural] if verb == "be" else verb if is_plural else third_person(verb)
    return Phrase(("have", *owned, "that", verb, *rest))
