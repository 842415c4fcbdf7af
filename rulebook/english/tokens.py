"""A sentence as words, with contractions spelled out, fillers dropped and one spelling for each joint."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple

from deduction.word_lists import read_lists
from rulebook.english.dates import MONTH_NAME
from rulebook.english.lexicon import AUXILIARIES, CLOSED, LISTS, entry, spelled, words_of
from rulebook.english.units import unit_named

_FILLERS, _TITLES = words_of("fillers"), words_of("titles")
_WORDINGS = read_lists("wordings", "rulebook.english")
_SAME = {tuple(phrase.split()): same.split() for same, phrases in _WORDINGS.items() for phrase in phrases}
_OPENS_SAME = {phrase[0] for phrase in _SAME}
_LONGEST_NAME = 8
_TOKEN = re.compile(
    r"(?i:n't|'(?:s|re|ve|ll))\b|(?<=s)'(?!\w)|(?:[A-Za-z]\.){2,}"
    r"|(?:Mrs?|Ms|Dr|Prof|St|Mt|No)\.(?= \w)|(?:Ltd|Inc|Co|Corp)\.(?= [a-z])"
    r"|°[CFcf]?|[<>]=?|\b[A-Z]{1,2}\$|\b\d+(?=\+(?!\w))|(?<![\w.,:/-])-?(?:"
    r"\d{1,3}(?:[.,'’]\d\d\d?)*[,'’]\d{3}(?:[.,]\d+(?![\d,]))?(?!\d)"  # 1,20,000 and 1'200.50
    r"|\d+(?:\.\d{3})*,\d\d?(?!\d|,\d| (?:and|or) \d+(?![\d,])))"  # 1.500,00, but not "rooms 1,2 and 3"
    r"|(?:(?<![\w.])[-/@#.])?\w(?:(?!n't\b)[\w@/\\+#]|[-.:](?=\w)|(?<=[OD])'(?=[A-Z]))*|\S"
)
_NUMBER_AND_UNIT = re.compile(r"(?!\d*(?:1st|nd|rd|th|s)$)(-?[\d.:/]*\d)-?([^\W\d][A-Za-z/.²³]*)(-olds?)?")
_ENDINGS = ("am", "pm", "a.m", "p.m", "k", "bn", "mn")
# One spelling for each way to write a number.
_NUMERALS: list[tuple[str, Any]] = [
    (r"[¼-¾⅐-⅞]", lambda found: " " + unicodedata.normalize("NFKC", found[0]).replace("⁄", "/")),
    (r"−|(?<!\S)(?<!\d )–(?=[$£€¥₹]?\d)", "-"),
    (r"(?<![\w%])(?<!\d )-([$£€¥₹])(?=\d)", r"\1-"),
    (r"(?<![\w.])(\d)['′] ?(\d\d?)(?:[\"″]|'')?(?!\w)", r"\1 ft \2 inches"),
    (r"(?<=\d)(h|hr|ft|lb|kg)(?=\d+[a-z]{1,4}\b)", r"\1 "),
    (r"(:\d\d|\d(?= o'c))(?: o'clock)? in the morning\b", r"\1 am"),
    (r"(:\d\d|\d(?= o'c))(?: o'clock)? (?:in the afternoon|in the evening)\b", r"\1 pm"),
    (rf"((?:between|from) ((?=[A-Z])(?i:{MONTH_NAME})) \d\d?) (and|to) (?=\d\d?\b(?! [A-Z]))", r"\1 \3 \2 "),
    (rf"(?:from |on |between )?\b((?=[A-Z])(?i:{MONTH_NAME})) (\d\d?) ?[-–] ?(\d\d?)\b", r"from \1 \2 to \1 \3"),
    (r"(?<=\d)in\b", " inches"),
    (r"([$£€¥₹][\d.,]+)([KM])\b", lambda found: found[1] + found[2].lower()),
    (r"(?<=\d)[- ]plus(?=[,.?]|$| (?:years|may|can|must|is|are|get)\b)", "+"),
    (r"(?: not|n't) (?:yet (?=\d)|(?=\d+(?: years(?: old)?)? yet\b))", " under "),
]
_SPACED = re.compile(r"(?<![\w.,:/])((?:[A-Za-z]+ )?)([1-9]\d{0,2}(?:\s\d{3})+)(?![\d/:])")
_PLURAL_OWNER = re.compile(r"(?:[^']|(?<=\w)')*s'$")  # and no quotation is open
_AGE_GROUP = re.compile(r"(?i)\b(?:the )?(under|over)-(\d+)s\b")
_CONTRACTIONS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'": "'s", "plus": "and"}
_BEFORE_EMPHASIS = {"is", "are", "that", "who", "which", "not", "they", "it", "you", "can", "may", "must", "be"}
_LEAD_INS = {"like", "unlike", "meet", "take", "suppose", "today", "now", "also", "however", "remember", "note"}
_DATED = re.compile(r"\b(?:(?:up to|out of) date|in charge(?= of))\b")
_REMAINING = re.compile(r"^(?:The|All|Any|All the) remaining (?=[a-z]+s\b)")
_EXCLUDED = re.compile(r" \(([a-z][a-z -]*) (?:are )?(?:excluded|excepted)\)")
_GETS = ("get", "gets", "receive", "receives", "given", "issued")
_END = r"([$£€]?\d[\d,]{0,12}(?:[.:]\d+)?(?: ?[ap]m|[km%])?)"
_RANGE = re.compile(rf"\b(in the range|[a-z]+) {_END} ?[-–] ?{_END}(?![\w-]|[.,:]\d)( ?[A-Za-z%]+)?")
_BEFORE_RANGE = ("aged", "of", "is", "are", "between", "from", "in the range", "scores", "score")
_STUMPS = {"ca": "can", "wo": "will", "sha": "shall"}
_MARKS = {"—": ",", "–": ",", "-": ",", ":": ","}


class Token(NamedTuple):
    word: str  # in lower case, with spaces for hyphens
    text: str
    is_name: bool = False  # or a part of one, by its capital or its digits
    is_exact: bool = False  # an identifier from a table


_BEFORE_ONLY = [[Token(word, word)] for word in ("is", "are")]  # "is reference only"


def _pieces(sentence: str, identifiers: Mapping[str, str]) -> list[tuple[str, bool]]:
    found = list(_TOKEN.finditer(sentence))
    pieces, at = [], 0
    while at < len(found):
        for last in range(min(len(found), at + _LONGEST_NAME) - 1, at - 1, -1) if identifiers else ():
            text = sentence[found[at].start() : found[last].end()]
            is_word = text.lower() in CLOSED and not at and last + 1 < len(found) and found[1][0] not in AUXILIARIES
            if text in identifiers and not is_word:
                pieces.append((text, True))
                at = last + 1
                break
        else:
            text, at = found[at][0], at + 1
            split = _NUMBER_AND_UNIT.fullmatch(text)
            unit = split[2] if split and (split[2][1:] or split[2].islower()) else ""  # "4G" is a name
            if split and (unit.lower() in _ENDINGS or unit_named(unit.lower())):
                pieces += [(part, False) for part in (split[1], split[2].lower(), split[3] and "old") if part]
            elif text not in "\"'`*“”" or (text == "'" and _PLURAL_OWNER.match(sentence, 0, found[at - 1].end())):
                pieces.append((text, False))
    return pieces


def _from_to(found: re.Match[str]) -> str:
    """ "Aged 5-11" and "5-11 kg" are ranges, and "room 5-11" is a name."""
    before, low, high, after = found.groups()
    ending, is_plain = (after or "").strip().lower(), re.fullmatch(r"[\d.]+", low + high)
    is_timed = ending in _ENDINGS or ((ending != "may" or "M" in after) and re.fullmatch(MONTH_NAME, ending))
    is_range = before in _BEFORE_RANGE or before.endswith("ing") or unit_named(ending)
    if is_plain and not is_timed and (not is_range or float(low) >= float(high)):
        return found[0]
    return f"{'' if before in ('between', 'from', 'in the range', 'on') else before} from {low} to {high}{after or ''}"


def _grouped(found: re.Match[str]) -> str:
    """ "Is 1 200" has one number, and "bag 7 500 g" two."""
    word = found[1].strip().lower()
    is_label = word and word not in CLOSED and not unit_named(word) and entry(word).singular == word
    is_label = is_label and entry(word).noun < 1 and word not in LISTS["measures"]
    return found[0] if is_label else found[1] + re.sub(r"\s", "'", found[2])


def _with_plain_numerals(sentence: str) -> str:
    for pattern, plain in _NUMERALS:
        sentence = re.sub(pattern, plain, sentence)
    return _RANGE.sub(_from_to, _SPACED.sub(_grouped, sentence))


def name_key(text: str) -> str:
    word = text.lower()
    if word[:-1] in _TITLES or word in ("ltd.", "inc.", "co.", "corp."):
        return word.removesuffix(".")
    return word.replace("-", " ") if word.replace("-", "").isalpha() else word


def _is_name(texts: list[str], at: int) -> bool:
    text, word = texts[at], texts[at].lower()
    if at and "/" in text and texts[at - 1][0].isdigit():  # "125 g/L"
        return False
    if not text[0].isalpha() or not text.replace("-", "").isalpha():
        return any(map(str.isalpha, text)) and word not in ("n't", "'s", "'re", "'ve", "'ll", "km/h", "°c", "°f")
    following = texts[at + 1] if at + 1 < len(texts) else "."
    if word in ("will", "may") and text[0].isupper() and not at:
        return texts[-1] != "?" and following not in ("be", "not")
    if not at:
        is_adverb = word.endswith("ly") and entry(word).noun > 1
        opens_a_name = following[0].isupper() and following != "I" and not is_adverb
        return word not in CLOSED and word not in _LEAD_INS and (not text[1:].islower() or opens_a_name)
    return not text.islower() and (word not in CLOSED or word in ("a", "i", "it", "us", "will", "may"))


def tokens_of(sentence: str, identifiers: Mapping[str, str] | None = None) -> list[Token]:
    """`identifiers` has names that stand as they are, whatever words they hold, each with its term."""
    identifiers = identifiers or {}
    if sentence.isupper() and " " in sentence and not identifiers:
        sentence = sentence.capitalize()
    sentence = _DATED.sub(lambda found: found[0].replace(" ", "-"), sentence).replace(" and/or ", " or ")
    sentence = _EXCLUDED.sub(r", except \1,", sentence)
    sentence = _REMAINING.sub("All other ", sentence)
    if any(map(str.isnumeric, sentence)):
        plain = _with_plain_numerals(sentence)
        if not any(word.strip("?.,") in identifiers and word not in plain for word in sentence.split()):
            sentence = plain
    sentence = _AGE_GROUP.sub(lambda found: f"people {found[1].lower()} {found[2]}", sentence)
    pieces = _pieces(sentence, identifiers)
    texts = [text for text, _ in pieces]
    tokens: list[Token] = []
    for at, (text, is_exact) in enumerate(pieces):
        word = text.lower()
        if is_exact or _is_name(texts, at):
            tokens.append(Token(identifiers[text] if is_exact else name_key(text), text, True, is_exact))
            continue
        if texts[at + 1 : at + 2] == ["n't"]:
            word = _STUMPS.get(word, word)
        if word == "'s" and tokens and tokens[-1].word in ("it", "he", "she", "that", "who", "there", "what"):
            word = "has" if texts[at + 1 : at + 2] in (["been"], ["got"], ["had"]) else "is"
        word = _CONTRACTIONS.get(word) or _MARKS.get(word) or word
        if word[0].isalpha() and word != "no-one":
            word = " ".join(map(spelled, word.split("-")))
        tokens.append(Token(word, text))
    return _tidied(_with_one_spelling(tokens))


def _with_one_spelling(tokens: list[Token]) -> list[Token]:
    words = [token.text if token.is_name else token.word for token in tokens]
    plain, at = [], 0
    while at < len(tokens):
        for size in range(7, 0, -1) if words[at] in _OPENS_SAME else ():
            phrase = tuple(words[at : at + size])
            is_before_noun = phrase == ("for", "free") and "".join(words[at + 2 : at + 3]) not in (*CLOSED, *".,;?", "")
            compares = phrase == ("no", "longer") and words[at + 2 : at + 3] == ["than"]
            if (same := _SAME.get(phrase)) is not None and not (is_before_noun or compares):
                plain += [Token(word, word) for word in same]
                at += len(phrase)
                break
        else:
            plain.append(tokens[at])
            at += 1
    return plain


def _tidied(tokens: list[Token]) -> list[Token]:
    while tokens and tokens[-1].word in (".", "!", "?", ";", ",") and not tokens[-1].is_exact:
        tokens.pop()
    kept: list[Token] = []
    at = 0
    while at < len(tokens):
        token, following = tokens[at], tokens[at + 1].word if at + 1 < len(tokens) else ""
        before = kept[-1].word if kept else ""
        is_last = following in ("", ",", "when", "if", "unless", "and", "but", "provided")
        is_filler = token.word in _FILLERS or (token.word in ("too", "either", "though") and is_last and bool(kept))
        if token.word == "own" and kept[1:] and kept[-2].word in _GETS and not is_last:  # "get their own desk"
            kept[-1], is_filler = Token("some", "their own"), True
        is_filler |= token.word == "own" and before in ("their", "its", "his", "her", "your", "'s")
        is_filler |= token.word == "only" and not following and kept[-2:-1] in _BEFORE_ONLY
        is_filler |= token.word.endswith(("self", "selves")) and before in _BEFORE_EMPHASIS and not is_last
        is_predicate = before in ("is", "are") and not following and token.word != "too"
        if is_filler and not token.is_name and not is_predicate:
            if following == "," and before in (",", ""):  # "Shift workers, however, may not"
                kept[-1:], at = [], at + 1
        elif token.word != "," or before not in (",", ""):
            kept.append(token)
        at += 1
    return kept[:-1] if kept and kept[-1].word == "," else kept
