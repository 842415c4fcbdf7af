"""Rough judgements of English, enough to tell a sentence from a title and from the half of one."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from deduction.verbs import looks_third_person, plain_form
from deduction.word_lists import read_lists

LISTS = {name: frozenset(words) for name, words in read_lists("layout").items()}
AUXILIARIES, ARTICLES, PRONOUNS = LISTS["auxiliaries"], LISTS["articles"], LISTS["pronouns"]
SUBORDINATORS, CONJUNCTIONS, PREPOSITIONS = LISTS["subordinators"], LISTS["conjunctions"], LISTS["prepositions"]
NEVER_LAST = ARTICLES | SUBORDINATORS | CONJUNCTIONS | LISTS["never_last"]
SMALL_WORDS = NEVER_LAST | AUXILIARIES | PRONOUNS | PREPOSITIONS | LISTS["quantifiers"] | LISTS["negations"]
PAST_FORMS = {form: forms[0] for verb in LISTS["irregular_verbs"] if (forms := verb.split("/")) for form in forms[1:]}


def bare(word: str) -> str:
    return word.strip(".,;:!?()[]").lower()


def bare_words(text: str) -> list[str]:
    return [bare(word) for word in text.split()]


def opening(text: str) -> str:
    return bare(text.partition(" ")[0])


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


@lru_cache(maxsize=2**14)
def stem(word: str) -> str:
    return (plain_form(word) if looks_third_person(word) else word).removesuffix("e")


def has_stop(text: str) -> bool:
    return text.rstrip("\"')]").endswith((".", "!", "?"))


def verb_count(words: Sequence[str]) -> int:
    """Of bare words. A plural after an adjective counts too, and a verb with a plural subject does not."""
    count = 0
    for before, word in pairwise(words):
        if before not in AUXILIARIES and before not in ARTICLES:
            after_pronoun = before in ("they", "you", "we", "i")
            is_verb = looks_third_person(word) and word not in SMALL_WORDS and word not in ("things", "animals")
            count += word in AUXILIARIES or after_pronoun or (is_verb and before not in LISTS["quantifiers"])
    return count


def is_clause(text: str) -> bool:
    """Whether it has a subject and a verb of its own."""
    words = bare_words(text)
    if not words or words[0] in AUXILIARIES - {"will", "may"} or words[0] in CONJUNCTIONS:
        return False
    return bool(verb_count(words)) or (len(words) > 1 and words[0] not in SMALL_WORDS and looks_third_person(words[0]))


def lacks_main_clause(text: str) -> bool:
    """As "If Bob is big" does, and "unless they are banned"."""
    if opening(text) not in SUBORDINATORS and not text.lower().startswith(("as long ", "so long ", "only if ")):
        return False
    if main_clause := re.split(r"(?i)\bthen\b|,(?! (?:and|or)\b)", text, maxsplit=1)[1:]:
        return len(main_clause[0].split()) < 2
    words = bare_words(text)
    return verb_count(words) < 2 + sum(word in CONJUNCTIONS or word in LISTS["relatives"] for word in words)


def is_unfinished(text: str) -> bool:
    """Whether it waits for more, as "they have" and "it contains" do, and "they are rich" does not."""
    *earlier, last = words = bare_words(text) or [""]
    if last in SMALL_WORDS or last in ("be", "been") or last.endswith(("ed", "ing")) or last in PAST_FORMS:
        return True
    joint = max((at for at, word in enumerate(words) if word in SUBORDINATORS | CONJUNCTIONS), default=-1)
    earlier = [word for word in earlier[joint + 1 :] if word not in ("not", "also") and not word.endswith("ly")]
    before = earlier[-1] if earlier else ""
    if before in ("is", "are", "was", "were", "has", "have", "had", "be", "been"):
        return False
    if looks_third_person(before) and not looks_third_person(last) and PRONOUNS.isdisjoint(earlier):
        earlier.pop()  # "All senior members get"
    return before in AUXILIARIES or before == "to" or not verb_count(earlier)


def is_rule(words: Sequence[str]) -> bool:
    """Of bare words."""
    has_condition = not (SUBORDINATORS.isdisjoint(words) and LISTS["relatives"].isdisjoint(words))
    return has_condition or not LISTS["quantifiers"].isdisjoint(words[:1])


def reads_like_statement(text: str) -> bool:
    words = bare_words(text)
    if text.endswith("?") or len(words) < 2:
        return False
    if has_stop(text) or not AUXILIARIES.isdisjoint(words) or not SUBORDINATORS.isdisjoint(words):
        return True
    if words[0] in LISTS["quantifiers"]:
        return len(words) > 2
    return words[-1] not in LISTS["title_nouns"] and bool(verb_count(words[:-1]))
