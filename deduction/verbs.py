"""The two forms of an English verb. Atoms hold the third person ("chases"), which the plain form determines."""

from functools import lru_cache

_IRREGULAR = {"have": "has", "are": "is", "can": "can", "go": "goes", "do": "does"}
_IRREGULAR_PLAIN = {third: plain for plain, third in _IRREGULAR.items()}


def with_s(word: str) -> str:
    """The regular plural of a noun, or third person of a verb."""
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    return word[:-1] + "ies" if word.endswith("y") and word[-2:-1] not in "aeiou" else word + "s"


@lru_cache(maxsize=4096)
def third_person(verb: str) -> str:
    """ "look after" becomes "looks after"."""
    head, space, rest = verb.partition(" ")
    regular = head + "es" if head.endswith("o") and not head.endswith("oo") else with_s(head)
    return _IRREGULAR.get(head, regular) + space + rest


@lru_cache(maxsize=4096)
def plain_form(verb: str) -> str:
    """ "looks after" becomes "look after"."""
    head, space, rest = verb.partition(" ")
    if head in _IRREGULAR_PLAIN:
        head = _IRREGULAR_PLAIN[head]
    elif head.endswith(("sses", "xes", "zzes", "ches", "shes", "oes")):
        head = head[:-2]
    elif head.endswith("ies") and len(head) > 4:
        head = head[:-3] + "y"
    else:
        head = head.removesuffix("s")
    return head + space + rest


def looks_third_person(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is", "'s")) and len(word) > 2
