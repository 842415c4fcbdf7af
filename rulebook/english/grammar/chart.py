"""A chart parser's plumbing: each rule of the grammar yields every way to read on from one place, with its cost."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import wraps
from operator import itemgetter
from typing import Any, NamedTuple

from rulebook.english.lexicon import CLOSED, COST, cost_if, entry
from rulebook.english.syntax import NOT_BOTH, OR_BOTH, Join, Not, Noun, Verb
from rulebook.english.tokens import Token

Parse = tuple[float, int, Any]  # the cost, the place after it, and the tree
Parses = Iterator[Parse]
MAX_STEPS = 40_000
_KEPT = 7  # for each span
_BEAM = 4.5
_OPENERS = {"either": "or", "neither": "or", "both": "and"}


class _Path(NamedTuple):
    """The start of a list. Each joint is ",", "and", "or", ",and" or ",or"."""

    cost: float
    end: int
    trees: tuple[Any, ...]
    joints: tuple[str, ...]


class Unreadable(Exception):
    """Why a sentence was not read."""


class Inapplicable(Unreadable):
    """This parse needs something of the text that is not there, so a costlier one may be meant."""


def rule(method: Callable[..., Iterable[Parse]]) -> Callable[..., list[Parse]]:
    """Remembers the cheapest parses of each span."""

    @wraps(method)
    def remembered(self: "Chart", *key: Any) -> list[Parse]:
        if (found := self.memory.get((method, key))) is None:
            found = self.memory[method, key] = []
            if key[0] < self.size:
                parses = sorted(method(self, *key), key=itemgetter(0))
                self.steps += len(parses)
                if self.steps > MAX_STEPS:
                    raise Unreadable("it can be read in too many ways; split it")
                by_end: dict[int, list[Parse]] = {}
                for parse in parses:
                    own = by_end.setdefault(parse[1], [])
                    is_near = not own or (len(own) < _KEPT and parse[0] < own[0][0] + _BEAM)
                    if is_near and all(parse[2] != other[2] for other in own):
                        own.append(parse)
                        found.append(parse)
        return found

    return remembered


def costing(extra: float, parses: Iterable[Parse]) -> Parses:
    return ((cost + extra, end, tree) for cost, end, tree in parses)


def built(parses: Iterable[Parse], build: Callable[[Any], Any], extra: float = 0.0) -> Parses:
    return ((cost + extra, end, build(tree)) for cost, end, tree in parses)


class Chart:
    action: Any
    after_is: Any

    def __init__(self, tokens: Sequence[Token], offset: int = 0) -> None:
        self.tokens, self.size, self.offset = tokens, len(tokens), offset
        # A name is no word of the grammar, whatever it spells.
        self.words = [*("\0" if token.is_name else token.word for token in tokens), *[""] * 8]
        self.open = [word[:1].isalpha() and word not in CLOSED for word in self.words]
        for at in range(1, self.size):  # "the can"
            self.open[at] |= self.words[at] in ("can", "will", "past") and self.words[at - 1] in ("a", "the", "every")
        self.entries = [entry(word) for word in self.words]
        self.memory: dict[Any, list[Parse]] = {}
        self.steps = 0

    def says(self, at: int, *phrase: str) -> bool:
        return tuple(self.words[at : at + len(phrase)]) == phrase

    def past(self, at: int, *optional: str) -> int:
        return at + (self.words[at] in optional)

    def past_words(self, at: int, *phrase: str) -> int:
        return at + len(phrase) * self.says(at, *phrase)

    def next_of(self, at: int, words: Container[str]) -> int:
        """`words` has "", which follows the last word."""
        return next(place for place in range(at, self.size + 1) if self.words[place] in words)

    def following(self, at: int, word: str | None, item: Callable[..., Iterable[Parse]], *more: Any) -> Iterable[Parse]:
        """The item's parses, if this word stands before it."""
        return item(at + 1, *more) if self.words[at] == word else ()

    def new_noun(self, at: int, *fields: Any, **named: Any) -> Noun:
        return Noun(self.offset + at, *fields, **named)

    def verbs(self, at: int, form: str = "base") -> list[Parse]:
        return self.joined(at, self.action, form)

    def qualities(self, at: int) -> list[Parse]:
        return self.joined(at, self.after_is)

    def text(self, start: int, end: int) -> str:
        return " ".join([token.text for token in self.tokens[start:end]]).replace(" '", "'")

    def joined(self, at: int, item: Callable[..., list[Parse]], *more: Any) -> list[Parse]:
        """One item, or several with commas, "and" and "or"."""
        return self._list(at, "", item, more)

    def _member(self, at: int, item: Callable[..., list[Parse]], more: tuple[Any, ...]) -> list[Parse]:
        """One item, or a list that a word of its own opens."""
        opener = self.words[at]
        return item(at, *more) + self._list(at + 1, opener, item, more) if opener in _OPENERS else item(at, *more)

    @rule
    def _list(self, at: int, opener: str, item: Callable[..., list[Parse]], more: tuple[Any, ...]) -> Parses:
        paths = [_Path(cost, end, (tree,), ()) for cost, end, tree in self._member(at, item, more)]
        while paths:
            longer: dict[int, list[_Path]] = {}
            for path in paths:
                for cost, tree in self._closed(at, opener, item.__name__, path):
                    yield from self._marked(cost, path.end, tree)
                start = self.past(path.end, ",")
                word = {"but": "and", "nor": "or"}.get(self.words[start], self.words[start])
                joint = "," * (start > path.end) + (word if word in ("and", "or") else "")
                is_noun = item.__name__ == "noun"
                excepts = is_noun and self.words[start] == "but" and self.words[start + 1] != "no"  # "all but juniors"
                if not joint or excepts or (self.words[start] == "nor" and opener != "neither"):
                    continue
                cost = path.cost + COST.list_item
                if is_noun and joint == ",and":  # which rather joins clauses
                    cost += cost_if(second_comma_and="and" in path.joints, comma_and_pair=not path.joints)
                for extra, end, tree in self._member(start + (joint != ","), item, more):
                    longer.setdefault(end, []).append(
                        _Path(cost + extra, end, (*path.trees, tree), (*path.joints, joint))
                    )
            paths = [path for own in longer.values() for path in sorted(own, key=itemgetter(0))[:_KEPT]]

    def _closed(self, at: int, opener: str, item: str, path: "_Path") -> Iterator[tuple[float, Any]]:
        """The trees of a list that ends here."""
        if not path.joints:
            yield from [] if opener else [(path.cost, path.trees[0])]
        elif {*path.joints} == {","}:  # "Ann is 9, Bob 7". After "if", a comma may be "or".
            if item in ("clause", "predicate", "after_is") and {"if", "when", "unless"}.isdisjoint(self.words[:at]):
                yield from [] if opener else [(path.cost + COST.commas_alone, Join("and", path.trees))]
        elif path.joints[-1] != ",":
            for cost, tree in _grouped(path.trees, path.joints):
                if not opener:
                    yield path.cost + cost, tree
                elif tree.connective == _OPENERS[opener]:
                    tree = Not(tree) if opener == "neither" else tree._replace(has_either=opener == "either")
                    cost += cost_if(opened_list_cut_short=self.words[path.end] == "and" and opener != "both")
                    yield path.cost + cost + COST.opened_list, tree

    def _marked(self, cost: float, at: int, tree: Any) -> Parses:
        """The tree, and with "but not both" or "or both" after it."""
        yield cost, at, tree
        mark, end = self.words[at], at + 1
        if self.says(start := self.past(at, ","), "but", "not", "both"):
            mark, end = NOT_BOTH, start + 3
        if mark in (NOT_BOTH, OR_BOTH) and (choice := _as_choice(tree, "xor" if mark == NOT_BOTH else "or")):
            cost += COST.marked_either * (isinstance(tree, Join) and tree.has_either)
            yield from ((cost, stop, choice) for stop in {end, self.past(end, ",")})


def _as_choice(tree: Any, connective: str) -> Any:
    """With this connective in place of its "or". None if it has no "or"."""
    if isinstance(tree, Join) and tree.connective == "or":
        return Join(connective, tree.parts)
    if isinstance(tree, Noun) and tree.others:
        kinds = (tree._replace(words=words, others=(), text=" ".join(words)) for words in (tree.words, *tree.others))
        return Join(connective, tuple(kinds))
    for at, part in enumerate(tree.parts) if isinstance(tree, Verb) else ():
        if choice := _as_choice(part, connective):
            return tree._replace(parts=(*tree.parts[:at], choice, *tree.parts[at + 1 :]))
    return None


def _grouped(trees: tuple[Any, ...], joints: tuple[str, ...]) -> Iterator[tuple[float, Any]]:
    """ "A and B or C" has two readings, unless a comma settles it."""
    words = [next(later.lstrip(",") for later in joints[at:] if later != ",") for at in range(len(joints))]
    if len(set(words)) == 1:
        yield 0.0, Join(words[0], trees)
        return
    marked = {word for word, joint in zip(words, joints, strict=True) if joint[0] == ","}
    for outer, inner, cost in (("or", "and", COST.and_within_or), ("and", "or", COST.or_within_and)):
        groups = [[trees[0]]]
        for word, tree in zip(words, trees[1:], strict=True):
            groups.append([tree]) if word == outer else groups[-1].append(tree)
        parts = tuple(Join(inner, tuple(group)) if group[1:] else group[0] for group in groups)
        yield (0.0 if marked == {outer} else COST.against_the_comma if marked == {inner} else cost), Join(outer, parts)
