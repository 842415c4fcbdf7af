"""Whether a phrase that is given may mean one that is needed, judged by their words."""

from difflib import SequenceMatcher
from functools import lru_cache

from deduction.logic.atoms import NUMBER, SLOTS
from rulebook.definitions import PRIVATIVES
from rulebook.english.lexicon import CLOSED, LISTS, PREPOSITIONS, entry, root, stem
from rulebook.vocabulary import HELD, OPEN, Use

MODALS = frozenset({"can", "must", "should", "not"})
OPPOSITES = [frozenset(pair.split()) for pair in LISTS["opposites"]]
PLACES = frozenset(LISTS["places"])
GETTING = frozenset(map(root, LISTS["getting"]["verbs"]))
AMOUNTS = frozenset(map(root, LISTS["amounts"]))
SCORES = frozenset(map(root, ("score", "mark", "point", "grade", "result", "rating", "get", "earn")))
_SIZES = frozenset(("height", "length", "measur"))
_MEASURES = _SIZES | SCORES | {root(word) for (word,) in LISTS["measures"].values()}
_PERIODS = frozenset(map(root, ("hourly", "daily", "weekly", "monthly", "quarterly", "yearly", "annual")))
BARE_VALUE = f"_ be {NUMBER}"


@lru_cache(maxsize=2**14)
def stems(text: str) -> frozenset[str]:
    words = (word for word in text.split() if word not in CLOSED and word not in SLOTS and word[0] != "\0")
    return frozenset(map(root, words))


def words_of(use: Use) -> frozenset[str]:
    return stems(" ".join([use.verb, *use.slots]))


@lru_cache(maxsize=1)
def near_synonyms() -> list[frozenset[str]]:
    return [frozenset(map(root, group.split())) for group in LISTS["near_synonyms"]]


def _is_slip(first: str, second: str) -> bool:
    is_unknown = any(
        entry(word).noun in (0.2, 3.5) and entry(word).verbs.get("base", (1,))[0] > 0.5 for word in (first, second)
    )
    is_alike = first[0] == second[0] and min(len(first), len(second)) > 3 and first.isalpha() and second.isalpha()
    return (
        is_alike
        and (is_unknown or abs(len(first) - len(second)) == 1)
        and SequenceMatcher(None, first, second).ratio() > 0.82
    )


def _light_verb(use: Use) -> str:
    """The verb that `words_of` leaves out."""
    _, lemma, following, *_ = [*use.verb.split(), ""]
    return root("have") if HELD in use.slots or lemma == "have" else "be" if following in PREPOSITIONS else ""


def is_one_measure(need: Use, give: Use) -> bool:
    """ "Is rated 5" and "has a rating of 5"."""
    return NUMBER in need.verb and NUMBER in give.verb and words_of(need) == words_of(give) != frozenset()


def may_be_another_number(need: Use, give: Use) -> bool:
    """A "monthly income" is no "annual income", and a claim's "deductible" is not what it is for."""
    wanted, had = words_of(need) - AMOUNTS, words_of(give) - AMOUNTS
    if need.verb == BARE_VALUE:
        return give.verb.startswith("_ have ") and not had <= _MEASURES
    return bool(wanted - had and had - wanted and (wanted ^ had) & _PERIODS)


def may_be_reversed(need: Use, give: Use) -> bool:
    """A "dependency" of a thing does not depend on it."""
    first, second = (set(map(stem, set(one.verb.split()) - CLOSED - set(SLOTS))) for one in (need, give))
    return (
        need.slots.count(OPEN) > 1
        and NUMBER not in need.verb
        and first != second
        and stems(need.verb) == stems(give.verb)
    )


def is_had(need: Use, give: Use) -> bool:
    """Who "gets a sticker on the menu" or "is lent a gown" has one."""
    words = [word for word in give.verb.split()[1:] if word != "be"]
    is_getting = words[1:2] == ["_"] and root(words[0]) in GETTING and give.slots[1][0] != "\0"
    return is_getting and _light_verb(need) == root("have") and words_of(need) == stems(give.slots[1])


def likeness_of(need: Use, give: Use, is_unmet: bool, is_idle: bool, same_unit: bool) -> bool | None:
    """True to count `give` as `need`, False only to warn of it, and None if they are not alike."""
    needed, given = set(need.verb.split()), set(give.verb.split())
    if any(pair & needed and pair & given and not pair & needed & given for pair in OPPOSITES):
        return None
    if (NUMBER in needed) > (NUMBER in given) or not PRIVATIVES.isdisjoint(needed ^ given):
        return None
    wanted, had = words_of(need), words_of(give)
    missing, extra, both = wanted - had, had - wanted, is_unmet and is_idle
    slots = give.slots.count(OPEN) - need.slots.count(OPEN)
    objects = [slot for slot in need.slots if slot[0] != "\0"]
    is_same_object = bool(objects) and objects == [slot for slot in give.slots if slot[0] != "\0"]
    is_same_place = is_same_object and all(own & PLACES for own in (needed, given)) and not (needed | given) & MODALS
    if is_same_place and is_unmet and slots >= 0 and (is_idle or not missing or _light_verb(give) or "go" in given):
        return True
    is_inside = need.verb in ("_ be in _", "_ be on _", "_ be at _", "_ belong to _", "_ be member of _")
    if is_same_object and is_unmet and is_inside and give.verb in ("_ join _", "_ enter _", "_ attend _", "_ make _"):
        return True
    if slots < 0 or (slots and missing):
        return None
    if needed & MODALS != given & MODALS:
        is_alike = is_unmet and wanted and wanted == had and "not" not in needed ^ given
        return False if is_alike and not {"can", "must"} <= needed | given else None
    if (is_unmet or is_idle) and is_had(need, give):
        return True
    if not missing and not extra and not slots:
        return True if wanted or both else None
    if len(missing) < 2 and len(extra) < 2 and not slots:
        pair = {min(missing, default=_light_verb(need)), min(extra, default=_light_verb(give))}
        if any(pair <= group for group in near_synonyms()):
            return is_unmet
        if missing and extra and _is_slip(*sorted(pair)):
            return False
    if (need.verb == BARE_VALUE or wanted | had <= _SIZES) and same_unit and is_unmet:  # "an order of $50"
        return True
    if NUMBER in needed and both and (same_unit or wanted & had):
        return same_unit or not missing or not extra
    if not missing and wanted:  # "is suspended until Monday"
        is_kind = need.verb.startswith("_ be ") and give.verb.split()[2:3] != need.verb.split()[2:3]
        return (
            None
            if (is_kind and not is_unmet) or need.verb.split()[1] != give.verb.split()[1]
            else is_unmet and not is_kind
        )
    return False if both and (is_same_object or (had and not extra)) else None


def is_denied_by(need: Use, give: Use, likeness: bool | None) -> bool:
    """Whether "does not get the bonus" may be an exception to "is entitled to the bonus"."""
    if need.slots.count(OPEN) != give.slots.count(OPEN) or NUMBER in need.verb + give.verb:
        return False
    if need.verb.endswith(" of _") and " can " in give.verb:  # its subject is the thing that is had
        return False
    if need.verb.split()[1:2] == ["must"] and "must" not in give.verb.split():  # who need not, still may
        return False
    wanted, had = words_of(need) - GETTING, words_of(give) - GETTING
    return bool(wanted) and (bool(likeness) or wanted == had)
