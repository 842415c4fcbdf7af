"""How likely it is that a phrase which the text gives means one that a rule needs, judged by their words."""

from enum import IntEnum
from functools import cache, lru_cache

from deduction.logic.formulas import NUMBER, kind_of
from rulebook.definitions import PRIVATIVES
from rulebook.doubts.words import content_words, has_sign, is_near, listed_stems, related, stems
from rulebook.english.lexicon import LISTS, PREPOSITIONS, is_listed, root, stem, synonyms
from rulebook.english.unread_words import SIGNS
from rulebook.vocabulary import HELD, OPEN, Use

_MODALS = frozenset({"can", "must", "should", "not"})


class Likelihood(IntEnum):
    POSSIBLE = 1  # not taken, and an answer is withheld if taking it would change that answer
    LIKELY = 2  # taken, and an answer is withheld if it rests on this
    SURE = 3  # the text makes no sense without it, so the proof shows it and nothing is withheld


POSSIBLE, LIKELY, SURE = Likelihood


@lru_cache(maxsize=2**14)
def words_of(use: Use, without: str = "") -> frozenset[str]:
    """Its stems. Without "getting", "gets the bonus" and "is entitled to the bonus" both leave "bonus"."""
    return stems(" ".join([use.verb, *use.slots])) - listed_stems(without)


@cache
def _near_synonyms() -> list[frozenset[str]]:
    return [frozenset(map(root, group.split())) for group in SIGNS["near_synonyms"]]


def keys(use: Use, is_need: bool) -> set[str]:
    """Two phrases are compared only if they share one of these."""
    words, said = words_of(use), content_words(" ".join([use.verb, *use.slots]))
    keys = {*words, *(f"{word[:3]}~" for word in words), *([NUMBER] if NUMBER in use.verb else [])}
    keys.update(min(group) for group in _near_synonyms() if group & words)
    keys.update(f"{word[0]}~" for word in said if is_need or not is_listed(word))  # it may be an abbreviation
    keys.update(root(other) for word in said if is_need for other in synonyms().get(word, ()))
    keys.update(related(words))
    return keys or {""}


def _is_paraphrase(need: Use, give: Use) -> bool:
    """Whether they differ in no more than a near synonym: "holds a pass" and "has a pass"."""
    differing = words_of(need) ^ words_of(give)
    for use in (need, give) if len(differing) == 1 else ():
        _, verb, following, *_ = [*use.verb.split(), ""]
        if HELD in use.slots or verb == "have" or (verb == "be" and following in PREPOSITIONS):
            differing |= {root("be" if following in PREPOSITIONS else "have")}
    return len(differing) != 1 and any(differing <= group for group in _near_synonyms())


def _say_the_same(prepositions: set[str]) -> bool:
    """One alone is there in one phrase and not in the other: "is in quarantine", but "pays for Ann"."""
    groups = SIGNS["same_prepositions"] if len(prepositions) > 1 else ["in on"]
    return any(prepositions <= set(group.split()) for group in groups)


def likeness(need: Use, give: Use, is_unmet: bool, is_unused: bool) -> Likelihood | None:
    """`is_unmet` says that nothing else could meet the need, and `is_unused` that no rule asks for what is given."""
    wanted, had, needed, given = words_of(need), words_of(give), need.verb.split(), give.verb.split()
    differing, more_slots = {*needed} ^ {*given}, give.slots.count(OPEN) - need.slots.count(OPEN)
    pairs = (set(pair.split()) for pair in SIGNS["opposites"])
    if differing & PRIVATIVES or any(pair <= differing for pair in pairs):  # a former guard is no guard
        return None
    if modals := differing & _MODALS:
        is_alike = is_unmet and wanted and wanted == had and "not" not in modals and modals != {"can", "must"}
        return None if not is_alike else LIKELY if "must" in modals else POSSIBLE  # "must be sealed", "is sealed"
    if not more_slots and _is_paraphrase(need, give) and (wanted or had or (is_unmet and is_unused)):
        spellings = [set(map(stem, content_words(use.verb))) for use in (need, give)]
        may_be_reversed = need.slots == (OPEN, OPEN) and wanted == had and spellings[0] != spellings[1]  # "dependency"
        may_be_reversed |= "location" in differing  # "is in York" is "York is the location of"
        is_the_thing = HELD in need.slots and f"_ be {kind_of(give.verb)} of _" == need.verb  # no dog has a dog
        if (
            may_be_reversed
            or (differing & SIGNS["apart"] and NUMBER not in needed)
            or not (is_unmet or wanted ^ had <= listed_stems("getting"))
        ):
            return POSSIBLE
        swapped = differing & PREPOSITIONS if (needed[1], wanted) == (given[1], had) and NUMBER not in needed else set()
        if swapped and "of" not in swapped and not _say_the_same(swapped):
            return LIKELY
        return None if is_the_thing else SURE if is_unused or wanted ^ had <= listed_stems("light_verbs") else LIKELY
    if more_slots >= 0 and wanted and wanted <= had:  # "is suspended until Monday"
        is_same_start = needed[1] == given[1] and (needed[1] != "be" or needed[2:3] == given[2:3])
        return LIKELY if is_unmet and is_same_start else POSSIBLE if is_unmet or is_same_start else None
    said = (content_words(" ".join([use.verb, *use.slots])) for use in (need, give))
    odd = ["".join(word for word in words if root(word) not in wanted & had) for words in said]
    if not more_slots and all(odd) and is_near(*odd):
        return POSSIBLE
    says_less = bool(had) and had <= wanted and not (kind_of(give.verb) and more_slots)
    is_same_object = need.slots == give.slots and any(slot[0] != "\0" for slot in need.slots)
    return POSSIBLE if is_unmet and is_unused and (says_less or is_same_object) else None


def likeness_of_numbers(need: Use, give: Use, units: frozenset[str], is_unmet: bool) -> Likelihood | None:
    """For a number that nothing uses. `units` are those that both have, where "" is that of a plain number."""
    wanted, had, has_unit = words_of(need, "amounts"), words_of(give, "amounts"), bool(units - {""})
    if units and wanted and had and any(wanted | had <= group for group in _near_synonyms()):
        return SURE
    if units and (wanted <= had or had <= wanted) and (has_unit or wanted & had or need.verb == f"_ be {NUMBER}"):
        measures = stems(" ".join(word for (word,) in LISTS["measures"].values())) | stems("score mark rating")
        is_detail = not wanted and give.verb.startswith("_ have ") and not had <= measures  # a claim's "deductible"
        is_other = has_sign(" ".join(set(give.verb.split()) - set(need.verb.split())), "lacking")
        return LIKELY if is_detail or is_other else SURE
    if is_unmet and (has_unit or wanted & had):  # "net income" and "gross income"
        return LIKELY if units else POSSIBLE
    return None
