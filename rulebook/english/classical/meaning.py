"""From a tree to a formula: what each pronoun stands for, and how far each quantifier reaches."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from deduction.logic.formulas import either, every, implies, negation, one_of
from deduction.logical_form import IS, Atom, Compound, Formula, Literal, Quantified, Variable
from deduction.verbs import third_person
from rulebook.english.classical.owners import owner_of
from rulebook.english.classical.trees import Clause, Joined, Name, Phrase, Pronoun, Scope, Some, Tree, is_joined, leaves
from rulebook.english.classical.words import INDEFINITES, LISTS, Key, Words, noun_key
from rulebook.english.lexicon import personhood

X, Y = Variable("?x"), Variable("?y")
_MODALS = {"can": "able to", "must": "bound to", "should": "supposed to"}
_DEFINITE = ("the", "that", "this", "such")
_CONDITIONALS = ("if", "fi", "iff")


class Unresolved(Exception):
    """Why a sentence that fits the grammar has no formula."""


class Vocabulary:
    """One atom for each property and one spelling for each name, both as they were first written."""

    def __init__(self, trees: Iterable[Tree]) -> None:
        self.phrases: dict[Key, Phrase] = {}
        self.modals: defaultdict[Key, set[str]] = defaultdict(set)  # that each phrase stands with
        self.names: dict[Key, Name] = {}
        self.circumstances: set[Key] = set()  # what the "it" of "if it is late" is said to be
        # The verbs that some sentence gives "someone" or "them" as an object. Only these need their objects told apart.
        self._relations: dict[Key, str] = {}
        for tree in (trees := list(trees)):
            if isinstance(tree, Joined) and tree.connective != "and":
                self.circumstances.update(_said_of_it(tree))
        for leaf in (leaf for tree in trees for leaf in leaves(tree)):
            if isinstance(leaf, Name):
                self.name(leaf.words)
            elif isinstance(leaf, Phrase):
                self.phrases.setdefault(leaf.key, Phrase(leaf.words))
                self.modals[leaf.key].add(leaf.modal)
                if _has_open_object(leaf):
                    verb = Phrase(leaf.words[:-1])
                    self._relations.setdefault(verb.key, _third_person(verb.words))

    def name(self, words: Words) -> str:
        name = Name(words)
        return " ".join(self.names.setdefault(name.key, name).words)

    def atom(self, subject: str, phrase: Phrase) -> Atom:
        words = self.phrases.setdefault(phrase.key, Phrase(phrase.words)).words
        if phrase.modal:
            return Atom(subject, IS, " ".join((_MODALS[phrase.modal], *words)))
        for end in range(len(words) - 1, 0, -1) if self._relations else ():
            if (verb := self._relations.get(Phrase(words[:end]).key)) and words[end - 1] not in ("a", "an", "the"):
                return Atom(subject, verb, self.name(words[end:]))
        if words[0] == "be":
            return Atom(subject, IS, " ".join(words[1:]))
        return Atom(subject, _third_person(words), "")

    def relation(self, subject: str, phrase: Phrase, object_: str) -> Atom:
        return Atom(subject, self._relations[Phrase(phrase.words[:-1]).key], object_)


def _said_of_it(tree: Tree) -> Iterator[Key]:
    """The phrases after an "it" that has no other subject before it."""
    for leaf in leaves(tree):
        if isinstance(leaf, Name | Some):
            return
        if isinstance(leaf, Phrase):
            yield leaf.key
        elif leaf.word != "it":
            return


def _has_open_object(phrase: Phrase) -> bool:
    is_open = phrase.words[-1] in INDEFINITES or phrase.words[-1] in LISTS["object_pronouns"]
    return is_open and len(phrase.words) > 1 + (phrase.words[0] == "be")


def _third_person(words: Words) -> str:
    return " ".join((IS if words[0] == "be" else third_person(words[0]), *words[1:]))


@dataclass
class Interpreter:
    """For one sentence. `last` is the last name before it.

    With `exclusive`, a bare "either" means "but not both". The `idle` kinds are left out of rules that say more.
    With `indefinite`, "a pilot sings" is about some pilot.
    """

    vocabulary: Vocabulary
    last: Name | None
    exclusive: bool = False
    idle: Container[Key] = ()
    is_question: bool = False
    indefinite: bool = False

    def __post_init__(self) -> None:
        self._topic: Some | None = None  # what X stands for, inside the clauses that share it
        self._is_introduced = False
        self._own_name: Name | None = None
        self.left_out: list[Phrase] = []
        self.whole_kinds: list[Phrase] = []  # those of which a rule speaks with no other condition

    def formula(self, tree: Tree) -> Formula:
        self._own_name = next((leaf for leaf in leaves(tree) if isinstance(leaf, Name)), None)
        has_pronoun = any(isinstance(leaf, Pronoun) for leaf in leaves(tree))
        self.last = self._own_name or (self.last if has_pronoun else None)
        return self._sentence(tree, in_condition=False)

    def _sentence(self, tree: Tree, in_condition: bool) -> Formula:
        if isinstance(tree, Clause):
            return self._clause(tree.subject, tree.said, in_condition)
        if isinstance(tree, Scope):
            inner = _shared_topic(tree.body) if isinstance(tree.body, Joined) else None
            if inner and inner.kind and inner.quantifier == "a" and not _repeats(inner, tree.subject):
                return self._sentence(tree.body, in_condition)  # "For all pets, if a cat purrs, then it"
            return self._sharing(tree.subject, tree.body, is_introduced=True)
        assert isinstance(tree, Joined)
        if self._topic is None and (topic := _shared_topic(tree)):
            return self._sharing(topic, tree, is_introduced=False)
        condition = {"if": 0, "fi": 1, "iff": 1}.get(tree.connective)
        parts = [self._sentence(part, in_condition or place == condition) for place, part in enumerate(tree.parts)]
        return self._connect(tree.connective, parts)

    def _connect(self, connective: str, parts: list[Formula]) -> Formula:
        if connective == "not":
            return negation(parts[0])
        if connective == "iff":
            return Compound("iff", tuple(parts))
        if connective in _CONDITIONALS:
            return implies(*(parts if connective == "if" else parts[::-1]))
        is_exclusive = connective == "xor" or (connective == "either" and self.exclusive)
        return (every if connective in ("and", "narrowed") else one_of if is_exclusive else either)(*parts)

    def _sharing(self, topic: Some, body: Tree, is_introduced: bool) -> Formula:
        if self._topic or topic.quantifier in ("only", "not all"):
            raise Unresolved("it relates several unnamed things")
        self._topic, self._is_introduced = topic, is_introduced
        said = self._sentence(body, in_condition=False)
        exists = topic.quantifier == "some" and (is_introduced or is_joined(body, "and"))
        formula = self._quantified("some" if exists else "all", topic, said)
        self._topic = None
        return formula

    def _quantified(self, quantifier: str, some: Some, said: Formula | None) -> Formula:
        kind = some.kind
        says_more = some.restriction or (isinstance(said, Compound) and said.connective not in ("and", "not"))
        if kind and not says_more:
            self.whole_kinds.append(kind)
        if kind and quantifier == "all" and says_more and kind.key in self.idle:
            self.left_out.append(kind)
            kind = None
        narrowing = [self._said(part, X) for part in (kind, some.restriction) if part]
        if quantifier == "all" and said:
            return Quantified("all", X, implies(every(*narrowing), said) if narrowing else said)
        if not (parts := [*narrowing, *filter(None, [said])]):
            raise Unresolved("it says nothing of anything")
        return Quantified("some", X, every(*parts))

    def _clause(self, who: Tree, said: Tree | None, in_condition: bool) -> Formula:
        if isinstance(who, Joined):
            if who.connective == "aside":
                return every(*(self._clause(who.parts[0], part, False) for part in (who.parts[1], said)))
            return self._connect(who.connective, [self._clause(part, said, in_condition) for part in who.parts])
        if isinstance(who, Some) and not self._is_topic(who):
            if self._topic and (who.quantifier not in ("some", "no", "all") or any(map(_has_pronoun, leaves(said)))):
                raise Unresolved("it relates several unnamed things")
            return self._about_some(who, said, in_condition)
        if said is None:
            raise Unresolved('it goes on about something that "there is"')
        if isinstance(who, Some):
            is_first, self._is_introduced = not self._is_introduced, True
            body = self._said(said, X)
            if who.restriction and who is not self._topic:
                body = (every if in_condition else implies)(self._said(who.restriction, X), body)
            return negation(body) if is_first and who.quantifier == "no" else body
        if who == Pronoun("it") and self._is_impersonal(said):
            return self._said(said, "it")
        if self._topic and (isinstance(who, Pronoun) or _is_definite(who, self._topic)):
            return self._said(said, X)
        if isinstance(who, Name):
            self.last = who
        elif self.last and who in (Pronoun("he"), Pronoun("she")):
            owner, owned = owner_of(self.last) or (None, ())
            if isinstance(owner, Name) and not personhood(noun_key(owned[-1])):  # "If Ann's car is red, she"
                self.last = owner
        if self.last is None or (who == Pronoun("they") and self._own_name is None):
            raise Unresolved("it has a pronoun with no name before it")
        return self._said(said, self.vocabulary.name(self.last.words))

    def _is_impersonal(self, said: Tree) -> bool:
        keys = [leaf.key for leaf in leaves(said) if isinstance(leaf, Phrase)]
        if self._topic:
            return all(key[-1] in LISTS["weather"] for key in keys)
        is_circumstance = any(key in self.vocabulary.circumstances or key[-1] in LISTS["weather"] for key in keys)
        return is_circumstance or self.last is None

    def _about_some(self, who: Some, said: Tree | None, in_condition: bool) -> Formula:
        topic, self._topic = self._topic, None
        body = said and self._said(said, X)
        is_existential = who.quantifier in ("some", "no") or (in_condition and who.quantifier in ("a", "any", ""))
        is_existential |= (self.is_question and who.quantifier == "any") or (self.indefinite and who.quantifier == "a")
        if who.quantifier == "only" and body:
            kind = self._quantified("some", who, None)
            assert isinstance(kind, Quantified)
            formula: Formula = Quantified("all", X, implies(body, kind.body))
        elif who.quantifier == "no" and body:
            formula = self._quantified("all", who, negation(body))
        elif is_existential:
            formula = self._quantified("some", who, body)
            formula = negation(formula) if who.quantifier == "no" else formula
        else:
            formula = self._quantified("all", who, body)
        self._topic = topic
        return negation(formula) if who.quantifier == "not all" else formula

    def _is_topic(self, who: Some) -> bool:
        if self._topic is None:
            return False
        # "For all people, if someone sings"
        is_anyone = who in (Some("some"), Some("a")) and self._topic.quantifier in ("all", "any")
        return (who is self._topic and not self._is_introduced) or _repeats(who, self._topic) or is_anyone

    def _said(self, tree: Tree, subject: str) -> Formula:
        if isinstance(tree, Joined):
            return self._connect(tree.connective, [self._said(part, subject) for part in tree.parts])
        assert isinstance(tree, Phrase)
        if _has_open_object(tree):
            if quantifier := INDEFINITES.get(tree.words[-1]):
                literal = Literal(self.vocabulary.relation(subject, tree, Y), quantifier != "no")
                return Quantified("all" if quantifier in ("all", "no") else "some", Y, literal)
            if self._topic and subject != X:
                return Literal(self.vocabulary.relation(subject, tree, X))
        return Literal(self.vocabulary.atom(subject, tree))


def _has_pronoun(leaf: Tree) -> bool:
    return isinstance(leaf, Phrase) and leaf.words[-1] in LISTS["object_pronouns"]


def _is_definite(name: Tree, topic: Some) -> bool:
    """ "the otter" or "that person", after "an otter"."""
    if not isinstance(name, Name) or name.words[0].lower() not in _DEFINITE or not name.words[-1].islower():
        return False
    noun = noun_key(name.words[-1])
    is_generic = noun in LISTS["anything"]
    return (is_generic and len(name.words) == 2) or (topic.kind is not None and noun == topic.kind.key[-1])


def generalised(tree: Tree, kinds: Container[Key]) -> Tree | None:
    """ "If the boat leaks, it sinks", as a rule about any boat."""
    match tree:
        case Joined("if", [Clause(Name(["the", *noun]), said), then]) if (
            kind := Phrase(("be", "a", *noun))
        ).key in kinds:
            return Joined("if", (Clause(Some("a", kind), said), then))
    return None


def _repeats(who: Some, topic: Some) -> bool:
    """ "If people sing, then people dance." """
    return who.quantifier in ("a", "") and (who.kind and who.kind.key) == (topic.kind and topic.kind.key)


def _shared_topic(tree: Joined) -> Some | None:
    """An unnamed subject of one part that another part speaks of."""
    parts = [leaves(part) for part in tree.parts]
    for place, part in enumerate(parts):
        topic = next((leaf for leaf in part if isinstance(leaf, Some)), None)
        earlier = parts[:place] if tree.connective in _CONDITIONALS else []  # "They sing if someone is glad"
        if topic and any(_speaks_of(other, topic, tree.connective) for other in earlier + parts[place + 1 :]):
            return topic
    return None


def _speaks_of(part: Iterable[Tree], topic: Some, connective: str) -> bool:
    is_named = False
    for leaf in part:
        if isinstance(leaf, Some):
            return connective != "and" and _repeats(leaf, topic) and leaf.restriction is None
        is_named |= isinstance(leaf, Name)
        if _is_definite(leaf, topic) or (_has_pronoun(leaf) if is_named else isinstance(leaf, Pronoun)):
            return True
    return False
