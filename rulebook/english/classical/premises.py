"""A text's sentences as premises, with what else may be assumed of them and what is in doubt."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import Any, NamedTuple

from deduction.logic.formulas import is_fact
from deduction.logic.writing import write_formula
from deduction.logical_form import Formula, Quantified
from rulebook.english.classical import doubts
from rulebook.english.classical.links import links, loose_ends, modal_links, roots
from rulebook.english.classical.meaning import Interpreter, Unresolved, Vocabulary, generalised
from rulebook.english.classical.objects import alike, misspelt_names, object_links, short_names
from rulebook.english.classical.skeletons import MAX_WORDS, Skeleton, skeletons
from rulebook.english.classical.trees import Clause, Joined, Name, Phrase, Scope, Some, Tree, leaves, whoever
from rulebook.english.classical.words import Key, logical_tokens, words_key
from rulebook.english.grammar.chart import Unreadable
from rulebook.english.syntax import NOT_BOTH, OR_BOTH

FORCED = "its wording is unusual"
_NEW_PHRASE = 1.2  # what a phrase adds to a reading's cost if no other sentence has it
_LONGEST_PHRASE = 25
_ALTERNATIVE_WITHIN = 0.15
_LONG_TEXT = 5  # sentences; in fewer, a writer's wording has had no time to drift
EXCLUDES_BOTH = 'its "either" means "but not both"'


class Parse(NamedTuple):
    tree: Tree | None
    doubt: str = ""  # why it has no tree, or why that may be wrong
    hides: str = ""  # a phrase with logic inside it, which is matched whole and never reasoned with


class Premise(NamedTuple):
    formula: Formula
    statement: int | None  # None for what one phrase says about another
    assumes: str = ""  # in words, if the text does not say it
    is_bold: bool = False  # tried only if the other assumptions leave the question open


class Interpretation(NamedTuple):
    premises: list[Premise]
    unresolved: dict[int, str]  # by statement
    asked: Formula | None
    alternative: Formula | None  # the question, if its "either" excludes both
    about_some: Formula | None  # the question, if its "a" means "some"
    phrases: dict[Key, Phrase]
    places: dict[Key, set[int]]  # the statements of each phrase, the question being last


def keys_of(tree: Tree | None) -> set[Key]:
    return {leaf.key for leaf in leaves(tree) if isinstance(leaf, Phrase | Name)}


def _shape(tree: Tree | None, within: str = "") -> frozenset[object]:
    """The same for two trees that differ only in how they nest one connective."""
    if isinstance(tree, Joined):
        connective = {"either": "or", "narrowed": "and"}.get(tree.connective, tree.connective)
        parts = frozenset().union(*(_shape(part, connective) for part in tree.parts))
        return parts if connective == within and within in ("and", "or") else frozenset([(connective, parts)])
    return frozenset([(_shape(tree.subject), _shape(tree.said))] if isinstance(tree, Clause) else keys_of(tree))


def _said_plainly(tree: Tree | None) -> set[Key]:
    """The phrases that are said of something, and are not just the noun of a relative clause."""
    if isinstance(tree, Phrase):
        return {tree.key}
    if isinstance(tree, Some):
        return _said_plainly(tree.restriction)
    if isinstance(tree, Joined):
        return set().union(*map(_said_plainly, tree.parts[tree.connective == "narrowed" :]))
    return set().union(*map(_said_plainly, tree)) if isinstance(tree, Clause | Scope) else set()


class Known:
    """The phrases and names of a text, each with the number of sentences that have it."""

    def __init__(self) -> None:
        self._counts: Counter[Key] = Counter()
        self._by_words: defaultdict[Key, set[Key]] = defaultdict(set)
        self._by_roots: defaultdict[frozenset[str], set[Key]] = defaultdict(set)

    def __contains__(self, key: Key) -> bool:
        return self._counts[key] > 0

    def count(self, tree: Tree | None, times: int) -> None:
        for key in keys_of(tree):
            self._counts[key] += times
            self._by_words[key[1:]].add(key)
            self._by_roots[roots(key)].add(key)

    def has_one_like(self, key: Key) -> bool:
        return any(other in self for other in self._by_roots.get(roots(key), ()) if other[0])

    def within(self, sentence: str) -> frozenset[Key]:
        """The phrases whose words, after the verb, stand in it."""
        words = words_key(tuple(token.word for token in logical_tokens(sentence)))
        spans = (words[at:end] for at in range(len(words)) for end in range(at + 1, at + _LONGEST_PHRASE))
        return frozenset(key for span in spans for key in self._by_words.get(span, ()) if key[0] and key in self)


def _novelty(tree: Tree, known: Known) -> float:
    """Also of a phrase that swallows a connective, and of taking a name for a kind, as "Miles" may be."""
    kinds = (leaf.kind for leaf in leaves(tree) if isinstance(leaf, Some) and leaf.kind and not leaf.quantifier)
    fresh = (key for key in keys_of(tree) if key not in known and not ("that" in key and known.has_one_like(key)))
    new = (1 + 1.3 * ("and" in key or "or" in key) + 0.5 * (key[0] == "be" and "that" in key) for key in fresh)
    return _NEW_PHRASE * (sum(new) + 3 * sum(("", kind.key[1]) in known for kind in kinds))


def _readings(sentence: str, known: Known, is_question: bool) -> list[tuple[float, Skeleton]]:
    """The cheapest first. If that has a new phrase, the words are cut again, around the phrases that are known."""

    def is_owned(key: Key) -> bool:
        return key[0] == "have" and "that" in key and known.has_one_like(key)

    def priced(recurring: frozenset[Key]) -> list[tuple[float, Skeleton]]:
        found = skeletons(sentence, is_question, recurring)
        kept = (each for each in found if not each.must_recur or any(map(is_owned, keys_of(each.tree))))
        return sorted(((each.cost + _novelty(each.tree, known), each) for each in kept), key=itemgetter(0))

    try:
        found = priced(frozenset())
    except Unreadable:
        if len(sentence.split()) > MAX_WORDS or not (recurring := known.within(sentence)):
            raise
        return priced(recurring)
    keys = keys_of(found[0][1].tree)
    if not all(map(known.__contains__, keys)) and (recurring := known.within(sentence)) - keys:
        with suppress(Unreadable):
            return priced(recurring)
    return found


def parse(sentence: str, known: Known | None = None, is_question: bool = False) -> Parse:
    """The likeliest reading, in a text that has the `known` phrases and names."""
    try:
        found = _readings(sentence, known or Known(), is_question)
    except Unreadable as reason:
        return Parse(None, str(reason))
    least, (_, tree, is_forced, _) = found[0]
    is_open = any(cost < least + _ALTERNATIVE_WITHIN and _shape(other.tree) != _shape(tree) for cost, other in found)
    doubt = FORCED if is_forced else doubts.OPEN_TO_ALTERNATIVES if is_open else ""
    worded = doubts.doubt_about(sentence, tree, is_question)
    doubt = doubt if doubt and worded in ("", doubts.OPEN_TO_ALTERNATIVES) else worded
    return Parse(tree, doubt, doubts.hidden_logic(tree))


class Text:
    """Each sentence is parsed alone, and again in the light of the others: a cut is likelier if its phrases recur."""

    def __init__(self, statements: Sequence[str]) -> None:
        self.parses, self.known = [parse(statement) for statement in statements], Known()
        for parsed in self.parses:
            self.known.count(parsed.tree, 1)
        # The longest go first, since they are the likeliest to be cut wrongly.
        for number in sorted(range(len(statements)), key=lambda number: -len(statements[number])):
            self.known.count(self.parses[number].tree, -1)
            self.parses[number] = parse(statements[number], self.known)
            self.known.count(self.parses[number].tree, 1)
        for number, parsed in enumerate(self.parses):
            if parsed.doubt:
                continue
            after = number + 1
            if after < len(statements) and doubts.qualifies_the_last(statements[after], self.parses[after].tree):
                self.parses[number] = parsed._replace(doubt="the next sentence qualifies it")
            elif doubts.has_loose_pronoun(parsed.tree, self.parses[number - 1].tree if number else None):
                self.parses[number] = parsed._replace(doubt=doubts.LOOSE_PRONOUN)
        # A writer who says "but not both" or "or both" would have said so.
        read = (text for text, parsed in zip(statements, self.parses, strict=True) if parsed.tree)
        self.marks_exclusion = any(token.word in (NOT_BOTH, OR_BOTH) for text in read for token in logical_tokens(text))

    def interpret(self, asked: Tree | None = None) -> Interpretation:
        return _Premises(self, asked).interpretation()


def _kinds_in(tree: Tree | None) -> set[Key]:
    return {leaf.kind.key for leaf in leaves(tree) if isinstance(leaf, Some) and leaf.kind}


class _Premises:
    """Of one text and one question."""

    def __init__(self, text: Text, asked: Tree | None) -> None:
        self.text, self.asked = text, asked
        trees = [*(parsed.tree for parsed in text.parses), asked]
        self.vocabulary = Vocabulary(filter(None, trees))
        self.places: dict[Key, set[int]] = {}
        for number, tree in enumerate(trees):
            for leaf in leaves(tree):
                if isinstance(leaf, Phrase):
                    self.places.setdefault(leaf.key, set()).add(number)
        self.kinds = set().union(*map(_kinds_in, trees))
        self.idle = self.kinds.difference(*map(_said_plainly, trees))  # nothing is said to be one
        self.whole_kinds: set[Key] = set()
        self.in_rules: set[Key] = set()
        self.earlier: Name | None = None  # the last name so far

    def _formula(self, tree: Tree, **options: Any) -> Formula:
        return Interpreter(self.vocabulary, self.earlier, **options).formula(tree)

    def interpretation(self) -> Interpretation:
        premises: list[Premise] = []
        unresolved: dict[int, str] = {}
        for number, parsed in enumerate(self.text.parses):
            try:
                premises += self._of_statement(number, parsed.tree) if parsed.tree else ()
            except Unresolved as reason:
                unresolved[number] = str(reason)
        asked = exclusive = about_some = None
        try:
            asked, exclusive, about_some = self._of_question(self.asked) if self.asked else (None, None, None)
        except Unresolved as reason:
            unresolved[len(self.text.parses)] = str(reason)
        self.earlier = None
        premises += (*self._about_kinds(asked), *self._about_words())
        return Interpretation(premises, unresolved, asked, exclusive, about_some, self.vocabulary.phrases, self.places)

    def _of_statement(self, number: int, tree: Tree) -> Iterator[Premise]:
        plain = Interpreter(self.vocabulary, self.earlier)
        loose = Interpreter(self.vocabulary, self.earlier, idle=self.idle)
        yield Premise(formula := plain.formula(tree), number)
        self.in_rules.update(() if is_fact(formula) else keys_of(tree))
        if not self.text.marks_exclusion and (exclusive := self._formula(tree, exclusive=True)) != formula:
            yield Premise(exclusive, number, EXCLUDES_BOTH)
        if self.idle and (wider := loose.formula(tree)) != formula:
            kind = " ".join(loose.left_out[0].words[1:])
            yield Premise(wider, number, f'it is about everything, since nothing is called "{kind}"')
        if general := generalised(tree, self.kinds):
            with suppress(Unresolved):
                yield Premise(self._formula(general, idle=self.idle), number, 'its "the" means "any"')
        self.earlier = plain.last
        self.whole_kinds.update(kind.key for kind in plain.whole_kinds)

    def _of_question(self, tree: Tree) -> tuple[Formula, Formula | None, Formula | None]:
        formula = self._formula(tree, is_question=True)
        exclusive = self._formula(tree, is_question=True, exclusive=not self.text.marks_exclusion)
        some = self._formula(tree, is_question=True, indefinite=self.whole_kinds.isdisjoint(_kinds_in(tree)))
        return formula, None if exclusive == formula else exclusive, None if some == formula else some

    def _assumed(self, tree: Tree, is_bold: bool = False) -> Premise:
        formula = self._formula(tree)
        return Premise(formula, None, write_formula(formula), is_bold)

    def _half_knows(self, kind: Key) -> bool:
        """The text has some word of it, unlike "unicorns", and does not speak of both its parts, as of "black cats"."""
        known = self.text.known
        has_parts = any(kind[:cut] in known and ("be", *kind[cut:]) in known for cut in range(2, len(kind)))
        said = (roots(key) for parsed in self.text.parses for key in keys_of(parsed.tree))
        return not has_parts and not all(map(roots(kind).isdisjoint, said))

    def _about_kinds(self, asked: Formula | None) -> Iterator[Premise]:
        """That everything is a vole, for "Is Pip a vole that digs?", and that there are voles, for "Do voles dig?"."""
        for key in sorted((self.idle - self.whole_kinds) & keys_of(self.asked)):
            if key not in _kinds_in(self.asked) or self._half_knows(key):
                yield self._assumed(Clause(Some("all"), self.vocabulary.phrases[key]))
        for leaf in leaves(self.asked) if isinstance(asked, Quantified) and asked.quantifier == "all" else ():
            if isinstance(leaf, Some) and leaf.kind and leaf.quantifier in ("all", "a", "", "no", "any"):
                yield self._assumed(Clause(leaf._replace(quantifier="some"), None))

    def _about_words(self) -> Iterator[Premise]:
        phrases, names = self.vocabulary.phrases, self.vocabulary.names
        for short, name in [*short_names(phrases, names), *misspelt_names(phrases, names)]:
            formula = self._formula(alike(short, name, phrases))
            yield Premise(formula, None, f"{' '.join(short.words)} is {' '.join(name.words)}")
        yield from (Premise(self._formula(tree), None) for tree in list(object_links(phrases, names)))
        modals = modal_links(phrases, self.vocabulary.modals, self.in_rules)
        for link in (*links(phrases, self.places, self.kinds, self.idle), *modals):
            rule = whoever(link.condition, link.conclusion)
            yield Premise(self._formula(rule), None) if link.is_sure else self._assumed(rule)
        for link in loose_ends(phrases, self.places, self.in_rules) if len(self.text.parses) >= _LONG_TEXT else ():
            yield self._assumed(whoever(link.condition, link.conclusion), is_bold=True)
