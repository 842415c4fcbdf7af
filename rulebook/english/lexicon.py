"""What a word may be. The classes are costs, not verdicts: a word that the lexicon lacks can be anything."""

import re
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple

from deduction.verbs import looks_third_person, plain_form
from deduction.word_lists import read_lists

LISTS = read_lists("reading", "rulebook.english")
COST = SimpleNamespace(**read_lists("costs", "rulebook.english"))


def words_of(name: str) -> frozenset[str]:
    return frozenset(LISTS[name])


PREPOSITIONS, PARTICLES, AUXILIARIES = map(words_of, ("prepositions", "particles", "auxiliaries"))
CLOSED = (PREPOSITIONS | AUXILIARIES | words_of("structural")) - {"like", "past"}
EMPTY_NOUNS, VAGUE_NOUNS, ADVERBS = map(words_of, ("empty_nouns", "vague_nouns", "adverbs"))
_EITHER_NUMBER, _SAME_IN_THE_PAST, _PEOPLE = map(words_of, ("either_number", "same_in_the_past", "people"))
DOER = re.compile(r"..(?:er|or|ist|ant|ent|ee|ian|man)$")
_SILENT_E = re.compile(r"(?:is|at|[uvc]|[^aeiou](?:[aeiou][dk]|ut|ur|in|il|am|ap)|[bdgkpt]l|[dr]g)$")
_ADJECTIVE = re.compile(r"....(?:[ai]ble|ful|ous|less)$")
_UNKNOWN_NOUN = 0.2
ANY, SINGULAR, PLURAL = range(3)


class Entry(NamedTuple):
    """The cost of taking a word as the head of a noun phrase, and so on. Zero is its usual use."""

    noun: float
    singular: str
    number: int
    modifier: float
    adjective: float  # as the last word after "is"
    adverb: float
    verbs: dict[str, tuple[float, str]]  # "base", "s", "past" or "ing": the cost and the plain form
    describes: bool  # an adjective or a participle

    @property
    def is_unknown(self) -> bool:
        return self.noun == _UNKNOWN_NOUN

    def is_verb(self, *forms: str) -> bool:
        """Whether it is likely to be a verb in one of these forms."""
        return any(self.verbs[form][0] < 0.5 for form in forms if form in self.verbs)


def cost_if(**conditions: object) -> float:
    """The sum of the costs whose conditions hold."""
    return sum([getattr(COST, name) for name, holds in conditions.items() if holds])


@cache
def _lemminflect() -> Any:
    import lemminflect  # it reads its tables for a third of a second

    return lemminflect


@cache
def _wordnet() -> dict[str, frozenset[str]]:
    return {name: frozenset(words) for name, words in read_lists("wordnet", "rulebook.english").items()}


def _guessed_verb(word: str) -> str:
    if looks_third_person(word):
        return plain_form(word)
    if found := re.fullmatch(r"(.{2,}?)(?:ied|(?<!e)ed|ing)", word):
        stem = found[1] + "y" * word.endswith("ied")
        return stem[:-1] if re.search(r"([^lsfz])\1$", stem) else stem + "e" * bool(_SILENT_E.search(stem))
    return word


@lru_cache(maxsize=2**16)
def entry(word: str) -> Entry:
    """Of a word in lower case. A hyphenated one, which has spaces here, inflects as its last part does."""
    start, space, last = word.rpartition(" ")
    known = _lemminflect().getAllLemmas(last) if last.isalpha() else {}
    if not known and "is" in last:
        known = _lemminflect().getAllLemmas(re.sub("is(?=e|ing|ation)", "iz", last))
        known = {part: tuple(map(spelled, lemmas)) for part, lemmas in known.items()}
    start += space
    is_adjective = "ADJ" in known or bool(_ADJECTIVE.search(last) and (not known or last.endswith("ible")))
    verb_cost = (0.3 if known.keys() - {"VERB"} else 0.0) if "VERB" in known else 2.5 if known else 0.8
    verbs: dict[str, tuple[float, str]] = {}
    for lemma in known.get("VERB") or (_guessed_verb(last),):
        form = "base" if lemma == last else "ing" if last.endswith("ing") else "s" if last.endswith("s") else "past"
        cost = min(verb_cost, 0.8) if form in ("past", "ing") or lemma in _wordnet()["more_verbs"] else verb_cost
        cost += 0.3 * (form in ("base", "s") and lemma in _wordnet()["seldom_verbs"])
        verbs.setdefault(form, (cost + 0.5 * bool(start), start + LISTS["verbs"].get(lemma, [lemma])[0]))
    if last in _SAME_IN_THE_PAST:
        verbs["past"] = (0.6, word)

    others = [lemma for lemma in known.get("NOUN", ()) if lemma != last]
    singular = plain_form(last) if looks_third_person(last) and "NOUN" not in known and "ADJ" not in known else last
    if others and last not in _EITHER_NUMBER and others != [f"{last[:-1]}a"]:  # "dive" is no plural of "diva"
        singular = plain_form(last) if plain_form(last) in others and last != "leaves" else others[0]
    singular = "person" if last == "people" else singular
    number = ANY if last in _EITHER_NUMBER else SINGULAR if singular == last else PLURAL

    is_participle = "past" in verbs and ("base" not in verbs or last in ("found", "bound"))
    is_adverb = last in ADVERBS or (last.endswith("ly") and not known.keys() - {"ADV", "ADJ"})
    if "NOUN" in known:
        noun = 1.5 if is_participle or is_adverb else 0.4 if is_adjective else 0.0
    elif is_participle or is_adverb:
        noun = 3.5
    else:
        noun = 2.0 if is_adjective or "ADV" in known else 0.6 if known else _UNKNOWN_NOUN
        if known and "ing" not in verbs:  # "comes" is no noun, and "a bid" is one
            noun = min(noun, 1.2) if singular in _wordnet()["more_nouns"] else max(noun, 1.5)
    describes = is_adjective or is_participle or bool(start) or ("ing" in verbs and "NOUN" not in known)
    modifier = 0.1 if is_adjective or start else 1.6 if number == PLURAL else 0.3 if noun < 1 or describes else 0.8
    adjective = 0.0 if is_adjective or "past" in verbs else 0.3 if not known or is_adverb or start else 0.8
    adverb = 0.1 if is_adverb else 0.8 if "ADV" in known else 1.6 if describes else 9.0
    return Entry(noun, start + singular, number, modifier, adjective, adverb, verbs, describes)


@lru_cache(maxsize=2**14)
def is_listed(word: str) -> bool:
    return len(word) > 1 and bool(_lemminflect().getAllLemmas(word))


def past_of(word: str) -> str:
    """The verb whose past tense or participle it is, if any."""
    return entry(word).verbs.get("past", (0, ""))[1]


def is_only_participle(word: str) -> bool:
    """As "grown" is, unlike "grew" and "paid"."""
    lemma = past_of(word)
    return word.endswith(("n", "ne")) and word == inflected(lemma, "VBN") != inflected(lemma, "VBD")


def spelled(word: str) -> str:
    """One spelling for the British and the American."""
    if "iz" in word and "size" not in word:
        word = re.sub(r"(?<=\w{3})iz(?=e[sdr]?$|ing$|ations?$)", "is", word)
    if (stem := word.removesuffix("s")) in LISTS["spellings"]:
        return LISTS["spellings"][stem][0] + word[len(stem) :]
    return word


def personhood(noun: str) -> float:
    """1 for a person, less for what may be one or a firm, and 0 for a thing."""
    noun = noun.rpartition(" ")[2]
    if noun in LISTS["firms"]:
        return 0.5
    if noun in _PEOPLE or noun in _wordnet()["people"]:
        return 1.0 if noun in _PEOPLE else 0.8
    return 0.5 * bool(DOER.search(noun) and not noun.endswith("ment") and noun not in _wordnet()["things"])


@lru_cache(maxsize=2**14)
def stem(word: str) -> str:
    """What "manages", "managed" and "manager" share."""
    found = entry(word)
    plain = next((lemma for cost, lemma in found.verbs.values() if cost < 1), found.singular)
    return re.sub(r"(?<=...)(?:ers?|ors?|e)$", "", plain)


@lru_cache(maxsize=2**14)
def root(word: str) -> str:
    """What "insured" and "insurance" share too."""
    plain = stem(word).replace("bility", "bl")
    short = re.sub(r"(?<=\w{5})(?:at)?(?:ion|anc|ency?|al|ment|ship|)$", "", plain, count=1)
    return re.sub(r"(?<=t)r$|(?<=\w{5})e$", "", short)


@cache
def synonyms() -> dict[str, frozenset[str]]:
    """For each word, the others whose commonest sense is its own."""
    found: dict[str, frozenset[str]] = {}
    for group in (line.split("/") for line in _wordnet()["synonyms"]):
        for word in group:
            found[word] = found.get(word, frozenset()).union(group) - {word}
    return found


@lru_cache(maxsize=2**12)
def inflected(verb: str, tag: str) -> str:
    """`tag` is "VBD" for the past tense and "VBN" for the participle."""
    forms = _lemminflect().getAllInflections(verb, "VERB")
    return (forms.get(tag) or forms.get("VBD") or (verb.removesuffix("e") + "ed",))[0]
