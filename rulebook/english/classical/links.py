"""What one phrase says about another: a "big dog" is a "dog", and "is quick reflexed" may be "has quick reflexes"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from rulebook.english.classical.trees import Joined, Phrase, Tree, denied
from rulebook.english.classical.words import LISTS, Key, noun_key, words_key
from rulebook.english.lexicon import CLOSED, PREPOSITIONS, entry, personhood, stem, words_of

_ENDING = re.compile(
    r"(?:(?<=....)(?:ship|osity|abil|abl|ity|iv|ation|ion|ment|anc|enc|ant|ent|er|or|ist|ary|at|ic|al|ous)"
    r"|(?<=...)(?:ness|(?<=[le])ty|ly|ful|ed|ing|y|i|e))$"
)
_WEAKENING = words_of("privatives") | LISTS["hedges"] | {"no", "not", "never", "without", "or"}
_IDLE = LISTS["light"] | (CLOSED - _WEAKENING - {"against", "before", "after", "above", "below", "under", "over"})
_LIGHT_VERBS = LISTS["getting"] | LISTS["giving"] | LISTS["doing"]
_FAMILIES = {
    form: family.split()[0]
    for family in LISTS["families"]
    for word in family.split()
    for form in (word, noun_key(word))
}
_AFTER_A_HEAD = PREPOSITIONS | {"that", "who", "which"}
_MOST_COMPARED = 20


class Link(NamedTuple):
    """Whatever has the first property has the second."""

    condition: Tree
    conclusion: Tree
    is_sure: bool = False


@lru_cache(maxsize=2**16)
def root(word: str) -> str:
    """Shared by the words of one family, such as "loyal" and "loyalty", and now and then by others."""
    word = _FAMILIES.get(word, word)
    word = _FAMILIES.get(word := stem(word) if word.isalpha() else word, word)
    for _ in range(4):
        word = _ENDING.sub("", word)
    return re.sub(r"(.)\1$", r"\1", word)


@lru_cache(maxsize=2**16)
def roots(key: Key) -> frozenset[str]:
    """Of the words that carry its meaning. A light verb does if nothing else does."""
    words = [word for word, after in pairwise((*key, "")) if (word, after) != ("kind", "of")]
    full = [word for word in words if word not in _IDLE]
    weighty = [word for word in full if _plain(word) not in _LIGHT_VERBS]
    return frozenset(map(root, weighty or full or (word for word in words[1:2] if word not in CLOSED)))


def _plain(word: str) -> str:
    """ "Take", of "taking" and of the "taker" in "risk-taker"."""
    word = re.sub("^(tak|mak|giv)er$", r"\1e", word)
    return entry(word).verbs.get("ing", (0, word))[1] if word.isalpha() else word


def _flourishes(key: Key) -> frozenset[str]:
    """What a writer adds at no cost: "greatly", "true", "in the world"."""
    start = next((place for place, word in enumerate(key) if word in PREPOSITIONS and place > 1), len(key))
    vague = (word for word in key[start:] if word in LISTS["surroundings"])
    adverbs = (word for word in key[1:] if word.endswith("ly") and entry(word).adverb < 0.5 and len(roots(key)) > 2)
    praise = (word for word in key[1:-1] if word in LISTS["praise"])
    bearing = (word for word in key[2:] if word in LISTS["bearing"] and key[0] == "have")
    living = key[:1] if key[0] == "lead" and "life" in key else ()
    return frozenset(map(root, (*vague, *adverbs, *praise, *bearing, *living)))


def links(phrases: Mapping[Key, Phrase], places: Mapping[Key, Set[int]], kinds: Set[Key], idle: Set[Key]) -> list[Link]:
    """`places` has the sentences of each phrase. `kinds` are subjects' nouns, and nothing is one of the `idle`."""
    found = [link for key in phrases for link in _parts(key, phrases, key in kinds, idle)]
    found += _misspelt(phrases)
    alike: defaultdict[object, list[Key]] = defaultdict(list)
    having: defaultdict[str, list[Key]] = defaultdict(list)
    for key in phrases:
        meaning = roots(key)
        words = [word for word in key if root(word) in meaning]
        orders = (words, words[::-1]) if 0 < len(words) < 3 else ()
        compounds = {"".join(order[:-1]) + root(order[-1]) for order in orders}  # "hardworking"
        for likeness in (meaning - _flourishes(key), meaning, *sorted(compounds), "".join(key)):
            alike[likeness].append(key)
        found += _opposites(key, phrases)
        for word in meaning:
            having[word].append(key)
    for key in sorted(idle):  # "talented singers", where someone "has talent"
        same = alike.get(roots(key[:-1]), ()) if len(key) > 2 and key[:-1] not in phrases else ()
        found += [
            Link(phrases[other], phrases[key]) for other in same if other not in idle and PREPOSITIONS.isdisjoint(key)
        ]
    pairs = (pair for likeness, keys in alike.items() if likeness for pair in combinations(keys[:_MOST_COMPARED], 2))
    for first, second in dict.fromkeys(pairs):
        if first != second and _may_be_one(phrases[first], phrases[second], places):
            found += _same(phrases[first], phrases[second])
    for key, phrase in phrases.items():  # "wins gold medals at games" says that it "wins medals"
        meaning = roots(key)
        for longer in min((having[word] for word in sorted(meaning)), key=len, default=[])[:_MOST_COMPARED]:
            if meaning < roots(longer) and _WEAKENING.isdisjoint(longer) and not _differ(phrase, phrases[longer]):
                is_plain = longer[0] == key[0] and _keeps_its_head(key, longer)
                is_a_noun = len(meaning) <= 1 and phrase.words[1:2] in (("a",), ("an",), ("the",))
                may_start = longer[0] != key[0] and not is_a_noun
                if is_plain or (may_start and _starts_alike(key, longer)):
                    found.append(Link(phrases[longer], phrase))
    return found


def modal_links(phrases: Mapping[Key, Phrase], modals: Mapping[Key, Set[str]], in_rules: Set[Key]) -> Iterator[Link]:
    """In a rule, "can swim" may be "swims", and "must be red" "is red". Who must pay may neither pay nor be able to."""
    for key, used in modals.items():
        said = used - {""}
        if key in in_rules and (said == {"can"} or (len(said) == 1 and key[0] in ("be", "have"))):
            yield from _same(phrases[key]._replace(modal=min(said)), phrases[key])


def loose_ends(phrases: Mapping[Key, Phrase], places: Mapping[Key, Set[int]], in_rules: Set[Key]) -> Iterator[Link]:
    """A phrase that stands in one sentence only may be another with a word more or less.

    The shorter gives the longer only from rule to rule: "owns a boat", as a fact, never gives "owns a red boat".
    """
    by_roots: defaultdict[frozenset[str], list[Key]] = defaultdict(list)
    for key in places:
        by_roots[roots(key)].append(key)
    for longer in places:
        words, meaning = phrases[longer].words, roots(longer)
        fixed = roots(words_key(tuple(word for word in words if not word.islower() or not word.isalpha())))
        for extra in sorted(meaning - fixed) if len(meaning) > 2 and _WEAKENING.isdisjoint(longer) else ():
            for shorter in by_roots.get(meaning - {extra}, ())[:_MOST_COMPARED]:
                pair = phrases[longer], phrases[shorter]
                is_loose = min(len(places[longer]), len(places[shorter])) == 1
                keeps_its_noun = not pair[1].is_kind or (words[0] == "be" and root(shorter[-1]) == root(longer[-1]))
                if is_loose and keeps_its_noun and places[longer].isdisjoint(places[shorter]) and not _differ(*pair):
                    yield from _same(*pair) if {longer, shorter} <= in_rules else [Link(*pair)]


def _misspelt(phrases: Mapping[Key, Phrase]) -> Iterator[Link]:
    """Phrases that differ only in a word that the lexicon lacks, and one of nearly its spelling that it has."""
    frames: defaultdict[tuple[Key, Key], list[Key]] = defaultdict(list)
    for key in phrases:
        for place in range(len(key)):
            frames[key[:place], key[place + 1 :]].append(key)
    for (start, _), keys in frames.items():
        for first, second in combinations(keys[:_MOST_COMPARED], 2):
            word, other = first[len(start)], second[len(start)]
            has_one_unknown = entry(word).is_unknown != entry(other).is_unknown
            if has_one_unknown and word[0] == other[0] and SequenceMatcher(None, word, other).ratio() > 0.85:
                yield from _same(phrases[first], phrases[second])


def _opposites(key: Key, phrases: Mapping[Key, Phrase]) -> Iterator[Link]:
    """Of "is unkind", "dislikes noise" and "is fearless"."""
    place = int(key[0] == "be" and len(key) > 1)
    bare = re.sub("^(?:un|dis|in|im)" if place else "^dis", "", key[place])
    plain = [(*key[:place], bare, *key[place + 1 :])] if bare != key[place] else []
    if place and key[-1].endswith("less") and len(key) == 2:
        plain += [("have", key[1].removesuffix("less")), ("be", key[1].removesuffix("less") + "ful")]
    for other in filter(None, map(phrases.get, plain)):
        yield Link(phrases[key], denied(other))
        if key[place].startswith("un") or other.key[0] == "have":
            yield Link(denied(other), phrases[key])


def _may_be_one(first: Phrase, second: Phrase, places: Mapping[Key, Set[int]]) -> bool:
    """Not if a sentence has both. If both recur, only a verb or a small word may tell them apart."""
    here, there = (places.get(phrase.key, frozenset()) for phrase in (first, second))
    ours, theirs = roots(first.key), roots(second.key)
    if not here.isdisjoint(there) or _differ(first, second):
        return False
    if len(ours & theirs) == 1 and ours - theirs and theirs - ours:  # "good with children", "good with people"
        return False
    apart = {*first.key[1:]} ^ {*second.key[1:]}
    is_slight = ours == theirs and all(word in CLOSED or root(word) in ours for word in apart)
    return is_slight or min(len(here), len(there)) <= 1


def _starts_alike(shorter: Key, longer: Key) -> bool:
    """ "Is a careful planner" and "plans carefully for winter", up to the longer's preposition."""
    return any(word in PREPOSITIONS and roots(longer[:place]) == roots(shorter) for place, word in enumerate(longer))


def _keeps_its_head(shorter: Key, longer: Key) -> bool:
    """ "likes the owner of the cat" is not "likes the cat", nor "is a cat owner" "is a cat"."""

    def head(key: Key) -> str:
        ends = (before for before, word in pairwise(key) if word in _AFTER_A_HEAD or re.fullmatch(r"\d{4}", word))
        return next(ends, key[-1])

    if len(shorter) == 1 or root(head(shorter)) == root(head(longer)):
        return True
    return shorter[1] in PREPOSITIONS and shorter[1] != "of" and shorter[1:] == longer[1 - len(shorter) :]


def _same(first: Tree, second: Tree) -> list[Link]:
    """With the negations too, for the open world."""
    return [Link(*pair) for a, b in ((first, second), (second, first)) for pair in ((a, b), (denied(a), denied(b)))]


def _voice(phrase: Phrase) -> str:
    """Whether its subject "gets" something or "does" it, if its words tell."""
    verb, *rest = phrase.key
    if rest == ["well"]:  # whoever behaves well is well behaved
        return ""
    if verb == "be" or verb in LISTS["getting"]:
        is_passive = any("past" in entry(word).verbs and "base" not in entry(word).verbs for word in rest[:2])
        return "gets" if is_passive or verb not in ("be", "have") else ""
    return "" if verb in LISTS["light"] and verb not in LISTS["giving"] else "does"


def _differ(first: Phrase, second: Phrase) -> bool:
    """ "has a dog" and "is a dog", "loves" and "is loved", "flies to Rome" and "flies from Rome"."""
    verbs = {first.key[0], second.key[0]}
    is_a = first.is_kind or second.is_kind
    if is_a and first.key[1:] == second.key[1:] and verbs - {"be", "make", "become"}:
        return True
    if is_a and verbs & {"have", *LISTS["getting"], *LISTS["giving"]} - {"make"} and first.key[-1] == second.key[-1]:
        return True
    ours, theirs = (PREPOSITIONS.intersection(phrase.key) for phrase in (first, second))
    if {_voice(first), _voice(second)} == {"gets", "does"} and not (ours == theirs and ours - {"by", "for", "as"}):
        return True  # but "connects to" is "is connected to"
    if "have" in verbs and verbs & LISTS["giving"] - {"make"}:
        return True
    is_a_doer = any(each.is_kind and personhood(each.words[2]) for each in (first, second) if each.words[2:])
    is_turned = ours - theirs and theirs - ours and not {"to", "from", "by", "against"}.isdisjoint(ours ^ theirs)
    if is_turned and (is_a_doer or ours ^ theirs != {"of", "by"}):
        return True
    names, others = (
        [word for word in each.words if word[0].isupper() or word[0].isdigit()] for each in (first, second)
    )
    return names != others and sorted(names) == sorted(others)


def _parts(key: Key, phrases: Mapping[Key, Phrase], is_kind: bool, idle: Set[Key]) -> Iterator[Link]:
    """Of "is a big dog" or "is a town in Norway"."""
    whole = phrases[key]
    if key[0] != "be" or not _WEAKENING.isdisjoint(key):
        return
    is_noun = is_kind or whole.is_kind
    for cut in range(2, len(key)):
        front, back = phrases.get(key[:cut]), phrases.get(("be", *key[cut:]))
        if key[cut] in PREPOSITIONS:
            if back and key[cut] != "of":
                yield Link(whole, back)
                yield from [Link(Joined("and", (front, back)), whole)] if front else []
            return
        is_plain = is_noun and LISTS["relative_adjectives"].isdisjoint(key[:cut])
        # A "bus driver" is no bus, and a "heavy smoker" need not be heavy.
        is_compound = not entry(key[cut - 1]).describes and entry(key[cut - 1]).noun == 0
        if front and is_noun and is_compound and personhood(key[-1]) and not personhood(key[cut - 1]):
            front = None
        is_plain &= not is_compound and not key[-1].endswith("er") and not (front and front.is_kind)
        if back:
            yield Link(whole, back, is_noun and words_of("doubtful_modifiers").isdisjoint(key[:cut]))
        if front and is_noun:
            yield Link(whole, front, is_plain)
        if front and back:
            yield Link(Joined("and", (front, back)), whole, is_plain)
        if front and is_noun and (back.key in idle if back else is_kind):
            yield Link(front, whole)
