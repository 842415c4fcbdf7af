"""A chart parser's plumbing: each rule of the grammar yields every way to read on from one place, with its cost."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from operator import itemgetter
from typing import Any

from rulebook.english.lexicon import CLOSED
from rulebook.english.syntax import Join, Not
from rulebook.english.tokens import Token

Parse = tuple[float, int, Any]  # the cost, the place after it, and the tree
Parses = Iterator[Parse]
MAX_STEPS = 40_000
_KEPT = 7  # for each span
_BEAM = 4.5
_ONE_STEP_MORE = 0.05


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


class Chart:
    has_discourse = True  # whether `discourse` will fill in what a tree leaves to other clauses

    def __init__(self, tokens: Sequence[Token], offset: int = 0) -> None:
        self.tokens, self.size, self.offset = tokens, len(tokens), offset
        # A name is no word of the grammar, whatever it spells.
        self.words = [*("\0" if token.is_name else token.word for token in tokens), *[""] * 8]
        self.open = [word[:1].isalpha() and word not in CLOSED for word in self.words]
        for at in range(1, self.size):  # "the can"
            self.open[at] |= self.words[at] in ("can", "will", "past") and self.words[at - 1] in ("a", "the", "every")
        self.memory: dict[Any, list[Parse]] = {}
        self.steps = 0

    def says(self, at: int, *phrase: str) -> bool:
        return tuple(self.words[at : at + len(phrase)]) == phrase

    def past(self, at: int, *optional: str) -> int:
        return at + (self.words[at] in optional)

    def text(self, start: int, end: int) -> str:
        return " ".join([token.text for token in self.tokens[start:end]]).replace(" '", "'")

    def joined(self, at: int, item: Callable[..., list[Parse]], *more: Any) -> Parses:
        """One item, or several with commas, "and" and "or"."""
        if self.words[at] in ("either", "both", "neither"):
            yield from self._joined(at, self.words[at], item, more)
            if not self.has_discourse or item.__name__ != "clause":
                yield from item(at, *more)
                return
        yield from self._joined(at, "", item, more)

    def _joined(self, at: int, opener: str, item: Callable[..., list[Parse]], more: tuple[Any, ...]) -> Parses:
        paths: list[tuple[float, int, tuple[Any, ...], tuple[str, ...]]]
        paths = [(cost, end, (tree,), ()) for cost, end, tree in item(at + bool(opener), *more)]
        while paths:
            longer = []
            for cost, end, trees, joints in paths:
                if not joints and not opener:
                    yield cost, end, trees[0]
                elif {*joints} == {","} and self.has_discourse and item.__name__ in ("clause", "predicate", "after_is"):
                    if not {"if", "when", "unless"}.intersection(self.words[:at]):  # there a comma may be "or"
                        yield cost + 2.5, end, Join("and", trees)  # "Ann is 9, Bob 7"
                elif joints and joints[-1] != ",":
                    if opener == "either" and (self.says(at_but := self.past(end, ","), "but", "not", "both")):
                        yield cost, at_but + 3, Join("xor", trees)
                    for extra, tree in _grouped(trees, joints):
                        yield cost + extra - 0.3 * bool(opener), end, Not(tree) if opener == "neither" else tree
                start = self.past(end, ",")
                word = {"but": "and", "nor": "or"}.get(self.words[start], self.words[start])
                joint = "," * (start > end) + (word if word in ("and", "or") else "")
                excepts = self.words[start] == "but" and self.words[start + 1] != "no"  # "all but juniors"
                excepts = excepts and self.has_discourse and item.__name__ == "noun"
                if joint and not excepts and (self.words[start] != "nor" or opener == "neither"):
                    for extra, stop, tree in item(start + (joint != ","), *more):
                        extra += 0.9 * (
                            joint[1:] == "and" and not joints and item.__name__ == "noun"
                        )  # "A, and B" joins clauses
                        extra += 2.0 * (joint == ",and" and "and" in joints and item.__name__ == "noun")
                        longer.append((cost + extra + _ONE_STEP_MORE, stop, (*trees, tree), (*joints, joint)))
            best: dict[int, list[Any]] = {}
            for path in sorted(longer, key=itemgetter(0)):
                best.setdefault(path[1], []).append(path)
            paths = [path for own in best.values() for path in own[:_KEPT]]


def _grouped(trees: tuple[Any, ...], joints: tuple[str, ...]) -> Iterator[tuple[float, Any]]:
    """ "A and B or C" has two readings, unless a comma settles it."""
    words = [next(later.lstrip(",") for later in joints[at:] if later != ",") for at in range(len(joints))]
    if len(set(words)) == 1:
        yield 0.0, Join(words[0], trees)
        return
    marked = {word for word, joint in zip(words, joints, strict=True) if joint[0] == ","}
    for outer, inner, cost in (("or", "and", 0.3), ("and", "or", 0.5)):
        groups = [[trees[0]]]
        for word, tree in zip(words, trees[1:], strict=True):
            groups.append([tree]) if word == outer else groups[-1].append(tree)
        parts = tuple(Join(inner, tuple(group)) if group[1:] else group[0] for group in groups)
        yield (0.0 if marked == {outer} else 3.0 if marked == {inner} else cost), Join(outer, parts)
