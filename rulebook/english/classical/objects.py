"""What follows from the names inside phrases: whoever coaches Rovers, which is a club, coaches a club."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations, permutations

from rulebook.english.classical.skeletons import skeletons
from rulebook.english.classical.trees import Clause, Joined, Name, Phrase, Tree, whoever
from rulebook.english.classical.words import Key, Words, is_a_slip
from rulebook.english.grammar.chart import Unreadable
from rulebook.english.lexicon import CLOSED, PLURAL, PREPOSITIONS, entry

MAX_PAIRS = 2_000  # of a name and a phrase; a larger text goes without these
_EVERY = ("every", "each", "all")
_SOME = ("a", "an", "some", "someone", "something", "anyone", "anything", "any")
_WITHIN = ("in", "at", "to", "from")  # what is so of a place is so of the region around it

Named = defaultdict[Key, dict[Key, tuple[Phrase, Name]]]  # by verb, the phrases whose object is a name


def _cuts(phrase: Phrase) -> Iterator[tuple[Words, Words]]:
    """Its verb with any words up to a preposition, and the rest."""
    for place in range(1, len(phrase.words)):
        if phrase.words[place - 1] in PREPOSITIONS or (place == 1 and phrase.words[0] != "be"):
            yield phrase.words[:place], phrase.words[place:]


def _active(verb: Words) -> Words | None:
    past = entry(verb[1].lower()).verbs.get("past") if len(verb) == 3 and (verb[0], verb[2]) == ("be", "by") else None
    return past and (past[1],)


def _name_in(words: Words, names: Mapping[Key, Name]) -> tuple[Name, Words] | None:
    """A name that the words start with, and any time or place after it."""
    if name := names.get(Name(words).key):
        return name, ()
    if all(word[0].isupper() for word in words[words[0] == "the" :]) and words != ("the",):
        return Name(words), ()
    for end in range(len(words) - 1, 0, -1):
        is_tail = words[end] in ("in", "on", "at", "during", "for", "with") or words[end].isdigit()
        if is_tail and (name := names.get(Name(words[:end]).key)):
            return name, words[end:]
    return None


def _place(phrase: Phrase) -> Phrase | None:
    """ "Is in Norway", of "is a town in Norway"."""
    words = phrase.words[phrase.words.index("in") :] if phrase.words[:2] == ("be", "a") and "in" in phrase.words else ()
    is_named = words[1:] and all(word.istitle() or word in ("in", "the") for word in words)
    return Phrase(("be", *words)) if is_named and PREPOSITIONS.isdisjoint(phrase.words[: -len(words)]) else None


def _kind(words: Words) -> Tree:
    """Of "a club that plays in red"."""
    if words[0] not in ("a", "an", "the", "someone", "something"):
        words = ("a", *words[words[0] in _SOME + _EVERY :])
    with suppress(Unreadable):
        tree = min(skeletons(" ".join(("it is", *words)), False), key=lambda each: each.cost).tree
        if isinstance(tree, Clause) and tree.said:
            return tree.said
    return Phrase(("be", *words))


def object_links(phrases: Mapping[Key, Phrase], names: Mapping[Key, Name]) -> Iterator[Tree]:
    if len(phrases) * len(names) > MAX_PAIRS:
        return
    located = {key: where for key, phrase in phrases.items() if (where := _place(phrase))}
    yield from (whoever(phrases[key], where) for key, where in located.items())
    phrases = {**{where.key: where for where in located.values()}, **phrases}
    named: Named = defaultdict(dict)
    described: list[tuple[Phrase, Words, Words]] = []
    verbs: dict[Key, Words] = {}
    for phrase in phrases.values():
        for verb, rest in _cuts(phrase):
            verbs[Phrase(verb).key] = verb
            name, tail = _name_in(rest, names) or (None, ())
            if name:
                plain = Phrase((*verb, *name.words)) if tail else phrase
                named[Phrase(verb).key][plain.key] = plain, name
                yield from [whoever(phrase, plain)] if tail else []
            is_described = rest[0] in (*_EVERY, *_SOME) or (rest[0] == "the" and (not name or len(rest) > 3))
            is_plural = not name and rest[-1].islower() and entry(rest[-1]).number == PLURAL and CLOSED.isdisjoint(rest)
            if is_plural or (rest[1:] and is_described and not all(word.istitle() for word in rest[1:])):
                described.append((phrase, verb, rest))

    yield from _in_both_voices(verbs, named, names)
    for verb_key, objects in named.items():
        for (inner, place), (outer, region) in permutations(objects.values(), 2) if verb_key[-1] in _WITHIN else ():
            if any(key[0] == "be" and key[-len(region.key) :] == ("in", *region.key[1:]) for key in phrases):
                yield Joined("if", (Clause(place, Phrase(("be", "in", *region.words))), whoever(inner, outer)))
    for general, verb, rest in described:
        for phrase, name in named[Phrase(verb).key].values():
            if phrase.key != general.key:
                rule = whoever(general, phrase) if rest[0] in _EVERY else whoever(phrase, general)
                yield Joined("if", (Clause(name, _kind(rest)), rule))
    yield from _descriptions(phrases, names)
    for key, phrase in phrases.items():  # "is another name for Leeds"
        if key[0] == "be" and key[2:4] == ("name", "for") and (other := names.get(("", *key[4:]))):
            yield from (Joined("if", (Clause(name, phrase), alike(name, other, phrases))) for name in names.values())


def _in_both_voices(verbs: Mapping[Key, Words], named: Named, names: Mapping[Key, Name]) -> Iterator[Tree]:
    """Adds each turned phrase to `named`."""
    stated = {verb: list(objects.values()) for verb, objects in named.items()}
    for passive in verbs.values():
        if not (active := _active(passive)) or Phrase(active).key not in verbs:
            continue
        for voice, other in ((active, passive), (passive, active)):
            for phrase, name in stated.get(Phrase(voice).key, ()):
                for subject in names.values():
                    if subject.key != name.key:
                        turned = Phrase((*other, *subject.words))
                        named[Phrase(other).key][turned.key] = turned, subject
                        yield Joined("iff", (Clause(subject, phrase), Clause(name, turned)))


def _descriptions(phrases: Mapping[Key, Phrase], names: Mapping[Key, Name]) -> Iterator[Tree]:
    """If Ann is the coach of Rovers, then what holds of the one holds of the other."""
    for key, description in names.items():
        if description.words[0] == "the" and (phrase := phrases.get(("be", *key[1:]))) and phrase.words[1] == "the":
            yield Clause(description, phrase)
            for name in names.values():
                if name.words[0] != "the":
                    yield Joined("if", (Clause(name, phrase), alike(name, description, phrases)))


def alike(first: Name, second: Name, phrases: Mapping[Key, Phrase]) -> Tree:
    pairs = ((Clause(first, phrase), Clause(second, phrase)) for phrase in phrases.values())
    return Joined("and", tuple(Joined("iff", pair) for pair in pairs))


def misspelt_names(phrases: Mapping[Key, Phrase], names: Mapping[Key, Name]) -> Iterator[tuple[Name, Name]]:
    for pair in combinations(names.values(), 2) if len(phrases) * len(names) <= MAX_PAIRS else ():
        if is_a_slip(*(" ".join(name.key) for name in pair)):
            yield pair


def short_names(phrases: Mapping[Key, Phrase], names: Mapping[Key, Name]) -> Iterator[tuple[Name, Name]]:
    """ "Lee" beside "Ann Lee", or "Ann Lee" beside "Ann Mary Lee", where it can be short for only one."""
    proper = [name for name in names.values() if all(word.istitle() and word.isalpha() for word in name.words)]
    for short in proper if len(phrases) * len(names) <= MAX_PAIRS else ():
        longer = [name for name in proper if set(short.words) < set(name.words)]
        longer = [name for name in longer if short.words[-1] == name.words[-1] or short.words == name.words[:1]]
        if len(longer) == 1 and set(longer[0].words) - set(short.words) != {"The"}:
            yield short, longer[0]
