"""A sentence's tokens, with one wording for each logical word, and the keys of phrases."""

import re
from functools import cache, lru_cache

from deduction.word_lists import read_lists
from rulebook.english.lexicon import entry
from rulebook.english.syntax import MARKS
from rulebook.english.tokens import Token, tokens_of

Words = tuple[str, ...]
Key = tuple[str, ...]

LISTS = {name: frozenset(words) for name, words in read_lists("classical_words", "rulebook.english").items()}
INDEFINITES = {
    start + end: quantifier
    for start, quantifier in (("every", "all"), ("any", "any"), ("some", "some"), ("no", "no"))
    for end in ("one", "body", "thing")
}
_SHORTEST_SLIP = 6
_SILENT = LISTS["possessives"] | {"a", "an", "the", "The", ",", "any", "'s"}
# Inside a phrase, these change with its subject: "likes what he does", "like what they do".
_AGREEING = {
    **dict.fromkeys(LISTS["reflexives"], "self"),
    **{"he": "they", "she": "they", "him": "them", "does": "do", "goes": "go", "has": "have", "are": "is"},
}


@cache
def _paraphrases() -> list[tuple[re.Pattern[str], str]]:
    tables = read_lists("classical_rewrites", "rulebook.english")
    parts: dict[str, str] = {}

    def expanded(pattern: str) -> str:
        return re.sub(r"<([a-z_]+)>", lambda name: parts[name[1]], pattern)

    for name, pattern in tables["parts"]:
        parts[name] = expanded(pattern)
    pairs = (pair for group in tables["rewrites"].values() for pair in group)
    return [(re.compile(expanded(pattern), re.IGNORECASE), replacement) for pattern, replacement in pairs]


def _paraphrased(sentence: str) -> str:
    text = " ".join(re.sub(f"[{re.escape(MARKS)}]", " _ ", sentence).replace("’", "'").split()).rstrip(".!? ")
    if re.match(r"(?i)for (?:all|every|any|each) x\b", text):
        text = re.sub(r"\b[xX]\b", "it", re.sub(r"(?i)^for \w+ x\b", "for everything", text))
    text = re.sub(r'["“]([A-Z]\w*(?: \w+){1,6})["”]', lambda title: title[1].title().replace(" ", "-"), text)
    for pattern, replacement in _paraphrases():
        text, count = pattern.subn(replacement, text)
        text = " ".join(text.split()) if count else text
    return text


def _too(found: re.Match[str]) -> str:
    """It says something in "is too tall", and nothing in "sings and dances too"."""
    word = found[1]
    is_a_degree = word in ("many", "much", "few") or (word and entry(word).describes and word not in LISTS["fillers"])
    follows_is = re.search(r"\b(?:is|are|be|not|was|were)$", found.string[: found.start()])
    return found[0] if is_a_degree and (follows_is or " and " not in found.string[: found.start()]) else ""


@lru_cache(maxsize=2**13)
def logical_tokens(sentence: str) -> tuple[Token, ...]:
    text = re.sub(r" too\b(?= ?([a-z]*))", _too, _paraphrased(sentence))
    kept = (token for token in tokens_of(text) if token.is_name or token.word not in LISTS["fillers"])
    return tuple(Token("with", "with") if token.word == "alongside" else token for token in kept)


@lru_cache(maxsize=2**16)
def noun_key(word: str) -> str:
    """The same for a noun's singular and plural, though it may be neither: "jompus" and "jompuses" share one."""
    word = word.lower().removesuffix("'s").removesuffix("'")
    return re.sub(r"(?<=[sxz])e$|(?<=[cs]h)e$", "", entry(word).singular if word.isalpha() else word)


def is_a_slip(first: str, second: str) -> bool:
    """Whether two spellings differ only in a doubled letter, or in two letters that have changed places."""
    if min(len(first), len(second)) < _SHORTEST_SLIP or first == second:
        return False
    swaps = (
        first[:at] + first[at + 1] + first[at] + first[at + 2 :]
        for at in range(2, len(first) - 2)
        if first[at : at + 2].isalpha()
    )
    return len({re.sub(r"([a-z])\1", r"\1", word) for word in (first, second)}) == 1 or second in swaps


def words_key(words: Words) -> Key:
    """Without articles, case, plurals and hyphens."""
    parts = (part for word in words for part in re.split("[- ]", word.rstrip(".")) if part and part not in _SILENT)
    return tuple(_AGREEING.get(part) or noun_key(part) for part in parts)
