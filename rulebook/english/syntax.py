"""The trees that the grammar builds. They are tuples, so that alternative parses share their parts."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from rulebook.english.lexicon import ANY, LISTS, PLURAL, entry, personhood

Words = tuple[str, ...]


class Amount(NamedTuple):
    """ "At least 3 points". Each test is an order, and a quantity or a noun phrase to compare with."""

    tests: tuple[tuple[str, Any], ...]
    noun: str = ""  # what is counted
    measure: str = ""  # "age", for "18 years old"
    either: bool = False  # one test is enough
    is_count: bool = False  # the noun stands right after the number
    is_exact: bool = False  # it says "exactly" or "only"

    @property
    def is_bound(self) -> bool:
        return self.tests[0][0] != "="


class Noun(NamedTuple):
    """A noun phrase. `at` is the place of its first word, and tells it from every other.

    `det` is "name", "pronoun", "gap" (what a relative clause is about), "wh", "the", "that", "a", "another", "same",
    "any", "every", "no", "some", "two", "each other", "group" ("all four"), or empty.
    """

    at: int
    det: str
    words: Words = ()
    number: int = ANY
    text: str = ""
    owner: Any = None
    clauses: tuple[Any, ...] = ()  # each has a gap
    amount: Amount | None = None  # "a score of 80"
    others: tuple[Words, ...] = ()  # "a dog or cat"
    mark: str = ""  # "first", "second", "other" or "else"; for a name, its kind
    person: float | None = None

    @property
    def kind(self) -> Words:
        return singular(self.words)

    @property
    def is_bare_plural(self) -> bool:
        return not self.det and self.number == PLURAL

    def narrowed(self, clause: Any) -> "Noun":
        return self._replace(clauses=(*self.clauses, clause))

    def each_kind(self) -> list["Noun"]:
        """ "A dog" and "a cat", of "a dog or cat"."""
        return [self._replace(words=words, others=()) for words in (self.words, *self.others)]


class Quality(NamedTuple):
    """What follows "is" with no article: "high risk", "approved"."""

    words: Words


class Verb(NamedTuple):
    """A verb and all that follows it: words, qualities, noun phrases and amounts."""

    lemma: str
    parts: tuple[Any, ...] = ()
    modal: str = ""
    tense: str = ""  # "past", "perfect", "future", or empty

    @property
    def head(self) -> Any:
        """What stands right after "is". None for another verb."""
        return self.parts[0] if self.lemma == "be" and self.parts else None

    @property
    def is_passive(self) -> bool:
        return isinstance(self.head, Quality) and "past" in entry(self.head.words[-1]).verbs


class Join(NamedTuple):
    connective: str  # "and", "or" or "xor"
    parts: tuple[Any, ...]
    has_either: bool = False  # an "either ... or" that does not say whether both may hold


class Not(NamedTuple):
    part: Any


class Clause(NamedTuple):
    subject: Any
    predicate: Any


class Rule(NamedTuple):
    """A fact is a rule with no conditions. A rule may stand for a clause of another."""

    main: Any
    conditions: tuple[Any, ...] = ()
    required: Any = None  # what follows "only if"
    otherwise: Any = None
    doubt: str = ""
    lifts: bool = False  # it says where an earlier rule does not apply
    scope: Noun | None = None  # "For all voles, ..."

    @property
    def as_clause(self) -> Any:
        return self.main if self == Rule(self.main) else self


Rules = tuple[Rule, ...]
GAP = Noun(-1, "gap")
TRUE = Join("and", ())
NEVER = "must not"  # a modal
# Connectives of one part: a clause between commas, and a denial that does not apply. The second is a verb too.
ASIDE, LIFTED = "aside", "\0lifted"
INCLUDING = "including"  # a connective of the kinds that a kind is said to include
GAPPED = "\0gapped"  # the verb that "Ann scored 80, Bob 75" leaves out
ELLIPSIS = Verb("")  # the "does" of "so does Bob"; its modal may say which auxiliary that was
NUMBERED = "\0numbered"  # the rule that "rule 4" names
# Tokens that stand for "but not both", "or both", "it is false that" and "implies that".
MARKS = "^~¬→"
NOT_BOTH, OR_BOTH, DENIED, IMPLIES = tuple(MARKS)
THERE = ("there",)  # the subject that has whatever "there is"
LABEL = "ordinal number"  # the 3 of "level 3"
COMMANDED = "commanded"  # the mark of the subject that a command leaves out


def auxiliary_of(verb: Verb) -> str:
    """What stands for it in an ellipsis: "can", "must", "be", "have" or "do"."""
    if verb.modal:
        return verb.modal.split()[0]
    return "have" if verb.tense == "perfect" else "be" if verb.lemma == "be" else "do"


def head_of(words: Words) -> int:
    """The place of the noun in "signed letter of consent", or in "level 3"."""
    return (words.index("of") if "of" in words else len(words)) - 1


def singular(words: Words) -> Words:
    if not words:
        return words
    head = head_of(words)
    return (*words[:head], entry(words[head]).singular, *words[head + 1 :])


def nodes(tree: Any) -> list[Any]:
    """The tuples within it, each before its parts."""
    found, stack = [], [tree] if isinstance(tree, tuple) else []
    while stack:
        found.append(node := stack.pop())
        stack += [part for part in node[::-1] if part and isinstance(part, tuple)]
    return found


def nouns_in(tree: Any) -> list[Noun]:
    return [node for node in nodes(tree) if isinstance(node, Noun)]


def det_of(tree: Any) -> str | None:
    return tree.det if isinstance(tree, Noun) else None


def mark_of(tree: Any) -> str:
    return tree.mark if isinstance(tree, Noun) else ""


def modal_of(tree: Any) -> str:
    return tree.modal if isinstance(tree, Verb) else ""


def is_join(tree: Any, connective: str) -> bool:
    return isinstance(tree, Join) and tree.connective == connective


def number_of(tree: Any) -> int:
    return tree.number if isinstance(tree, Noun) else PLURAL if is_join(tree, "and") else ANY


def are_names(tree: Any) -> bool:
    return all(noun.det in ("name", "the") for noun in leaves(tree))


def is_people(tree: Any) -> bool:
    noun = next(leaves(tree))
    return personhood(noun.kind[head_of(noun.words)]) > 0.7 if noun.words else noun.det != "name" and noun.person != 0


def among(tree: Any) -> Join:
    """The predicate "is one of these", for "except interns and those on leave"."""
    return Join("or", tuple(Verb("be", (noun,)) for noun in leaves(tree)))


def with_parts(predicate: Any, *parts: Any) -> Any:
    return each_verb(predicate, lambda verb: verb._replace(parts=(*verb.parts, *parts)))


def rule_of(main: Any, provisos: Sequence[tuple[str, Any]]) -> Rule:
    """Each proviso is "if", "only" or "iff", with its tree."""
    required = tuple(tree for kind, tree in provisos if kind != "if")
    conditions = tuple(tree for kind, tree in provisos if kind != "only")
    return Rule(main, conditions, Join("and", required) if required else None)


def requirement(clause: Clause, aim: Any, it: Noun) -> Rule:
    """That its subject may do `aim` only if the clause holds."""

    def plain(verb: Verb) -> Verb:
        return verb._replace(modal="", lemma="have" if verb.lemma == "need" else verb.lemma)

    wanted = each_verb(aim, lambda verb: verb if verb.lemma in LISTS["outcomes"] else verb._replace(modal="can"))
    return rule_of(Clause(clause.subject, wanted), [("only", Clause(it, each_verb(clause.predicate, plain)))])


def rewritten(tree: Any, change: Callable[[Any], Any]) -> Any:
    """`change` returns a node's replacement, or None to look inside it."""
    if not isinstance(tree, tuple):
        return tree
    if (new := change(tree)) is not None:
        return new
    parts = [rewritten(part, change) if part and isinstance(part, tuple) else part for part in tree]
    return tuple.__new__(type(tree), parts)


def replaced(tree: Any, old: Any, new: Any) -> Any:
    return rewritten(tree, lambda node: new if node == old else None)


def start_of(tree: Any) -> int:
    """The place of its first noun phrase."""
    return min((noun.at for noun in nouns_in(tree) if noun.at >= 0), default=10**9)


def there_is(at: int, noun: Any) -> Clause:
    return Clause(Noun(at, "name", THERE, text="there"), Verb("have", (noun,)))


def with_place_as_owner(clause: Any) -> Clause | None:
    """ "There is a fee for every dog" says that every dog has a fee."""
    match clause:
        case Clause(Noun(words=["there"]), Verb(parts=[Noun(clauses=[*_, last]) as noun, *_])):
            match last:
                case Clause(_, Verb("be", ("for" | "on" | "in" | "at" | "against", Noun() | Join() as place))):
                    return Clause(place, Verb("have", (noun._replace(clauses=noun.clauses[:-1]),)))
    return None


def moved(tree: Any, by: int) -> Any:
    """Borrowed words stand after the sentence's own, so that their pronouns find its subject."""

    def change(node: Any) -> Any:
        if isinstance(node, Noun) and node.at >= 0:
            return Noun(node.at + by, *rewritten(tuple(node)[1:], change))
        return None

    return rewritten(tree, change)


def each_verb(tree: Any, change: Callable[[Verb], Any]) -> Any:
    """Changes the verbs of a predicate, and not those of the clauses within it."""
    if isinstance(tree, Join):
        return tree._replace(parts=tuple(each_verb(part, change) for part in tree.parts))
    return Not(each_verb(tree.part, change)) if isinstance(tree, Not) else change(tree)


def leaves(tree: Any) -> Iterator[Any]:
    if isinstance(tree, Join):
        for part in tree.parts:
            yield from leaves(part)
    else:
        yield from leaves(tree.part) if isinstance(tree, Not) else (tree,)
