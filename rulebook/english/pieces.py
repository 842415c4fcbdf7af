"""Cutting a sentence into parts that can be read alone: at a colon, or at a joint if the whole is unread."""

import re
from collections.abc import Iterable, Mapping

from rulebook.english.lexicon import AUXILIARIES, CLOSED, PLURAL, entry, personhood
from rulebook.english.units import unit_named

_COLON = re.compile(r"(?<=\S): +|,? [-–—] (?=\S)(?!.* [-–—] )")
_JOINT = re.compile(r",? (?:and|but|while|whereas|so) (?=\w)|(?<=\w), (?=[A-Z]|the )")
_CONDITIONAL = re.compile(r"(?i)\b(?:if|when|whenever|unless|once|provided|where|except|long as|only|otherwise)\b")
_OPENS_A_CLAUSE = ("if", "when", "you", "we", "the", "any", "all", "every", "it", "they", "please")
_COUNTED = re.compile(
    r"(?i)\b(?:two|three|four|five|six|seven|eight|nine|ten|\d+|following|these|several|our|the|'s)"
    r" ((?:[a-z-]+ ){0,2}?[a-z]+)\b"
)
_LIST = re.compile(r"(?:[^,]{1,40}, )*[^,]{1,40},? and [^,]{1,40}")
_LIST_AFTER_COMMA = re.compile(
    r"(?i)(.*\b(?:two|three|four|five|six|seven|eight) [a-z ]+), (?:namely )?((?-i:[A-Z]|the ).* and .*)"
)
_THAT_AMOUNT = re.compile(r"\b(?:that|this) (?:date|day|deadline|time|amount|figure|limit|age|threshold|sum)\b")
_AMOUNT = re.compile(r"\d{1,2} [A-Z][a-z]+ \d{4}|[A-Z][a-z]+ \d{1,2}, \d{4}|[$£€]\d[\d,.]*\d|\d{4}-\d\d-\d\d")

_GROUP = re.compile(
    r"\b([Tt])he (unemployed|self-employed|elderly|disabled|homeless|poor|sick|retired|blind|deaf)"
    r"(?= (?:get|receive|pay|qualify|need|are|have|do|may|can|cannot|must)\b)"
)
_NAME = re.compile(r"(?:The [A-Za-z]+(?: [A-Za-z]+)?|[A-Z][\w'-]*(?: (?:[A-Z][\w'-]*|#?\d+\w?)){0,2})")
_LONG_NAME = re.compile(r"(?:The )?((?:[A-Z][a-z']+ ){1,3}(?:and|&|to|of)(?: [A-Z][a-z']+){1,3}) (?:is|has|was) ")
_SURNAME = re.compile(r"(?<!the )(?<!a )\b((?:[A-Z][a-z]+ )?(?:(?:van|von|de|der|den|da|di|du|ter) )+[A-Z][a-z]+)")
_NAMED_AMOUNT = re.compile(
    r"(?:The|Our) ((?:[a-z-]+ ){0,2}(?:limit|deadline|mark|threshold|minimum|maximum|cap|allowance|date|cut-?off|target"
    r"|age|quota|budget|ceiling|standard|time))(?: for [a-z ]+)? is (?:set at )?"
    r"((?:[A-Z][a-z]+ )?[$£€]?\d[^;]{0,24}?)\.?"
)
_COMPARED = re.compile(
    r"\b(over|above|below|under|exceeds?|exceeding|than|reach(?:es|ed)?|meets?|least|most|before|after|by|within) the"
    r" ([a-z-]+(?: [a-z-]+){0,3})"
)


def with_plain_asides(text: str) -> str:
    """One spelling for the brackets, short forms and phrases that would otherwise be left unread."""
    text = re.sub(r"\[([a-z][^\]]*)\]", r"(\1)", text).replace("I'm ", "I am ")
    text = re.sub(r"\bincl\b\.?", "including", re.sub(r"\bexcl\b\.?", "except", text))
    text = re.sub(r"\b(under|over|below|above) the age of (\d+)\b(?! (?:years|months))", r"\1 \2 years old", text)
    text = _GROUP.sub(r"\1hose who are \2", text)
    text = re.sub(r"^(At|In) our ", r"\1 this ", text)
    return re.sub(r"\((?:but )?not (?=if |when )(?:if|when)", "(unless", text).replace("(but not ", "(except ")


def has_conditions(text: str) -> bool:
    return bool(_CONDITIONAL.search(text))


def with_amounts(text: str, before: str) -> str:
    """Spells out "that date"."""
    if not (found := _THAT_AMOUNT.search(text)):
        return text
    amounts = _AMOUNT.findall(f"{before} {text[: found.start()]}")
    return _THAT_AMOUNT.sub(amounts[-1], text) if amounts else text


def long_names(texts: Iterable[str]) -> dict[str, str]:
    """Names with a small word in them, each with its term: "War and Peace is", "Intro to Law has", "de Vries"."""
    found = (match[1] for text in texts for match in (_LONG_NAME.match(text), *_SURNAME.finditer(text)) if match)
    return {name: name.lower() for name in found if name.split()[0].lower() not in CLOSED}


def named_amounts(texts: Iterable[str]) -> dict[str, str]:
    """From "The limit is 20 kg"."""
    found = filter(None, map(_NAMED_AMOUNT.fullmatch, texts))
    return {match[1].lower(): match[2] for match in found}


def with_named_amounts(text: str, amounts: Mapping[str, str]) -> str:
    """Spells out "over the limit"."""

    def spelled(found: re.Match[str]) -> str:
        words = found[2].split()
        for size in range(len(words), 0, -1):
            name = " ".join(words[:size])
            named = [amount for key, amount in amounts.items() if f" {key}".endswith(f" {name}")]
            if len(named) == 1 and words[size : size + 1] != ["of"]:
                order = {"meet": "reach", "meets": "reaches"}.get(found[1], found[1])
                return " ".join([order, *named, *words[size:]])
        return found[0]

    return _COMPARED.sub(spelled, text) if amounts else text


def at_colon(text: str) -> tuple[str, str] | None:
    """A lead-in, and what it introduces."""
    if (found := _COLON.search(text)) and not re.search(" [-–—] ", text[: found.start()]):
        return text[: found.start()], text[found.end() :]
    return (listed[1], listed[2]) if (listed := _LIST_AFTER_COMMA.fullmatch(text)) else None


def _entry(text: str) -> str:
    """ "Is a nurse", "has 3 points" or "has a rent of $5", from "nurse", "3 points" or "rent $5"."""
    words = text.lower().split()
    first, last, verbs = words[0], words[-1], entry(words[0]).verbs
    if first in AUXILIARIES or (words[1:] and verbs.get("s", (9,))[0] < 0.8):
        return text
    if first in ("age", "aged") or (first.isdigit() and (not words[1:] or last == "old")):
        return f"is {text.removeprefix('age ')}"
    if found := re.fullmatch(r"([a-z ]+?) (?:of )?([$£€]?\d.*)", text):
        return text if "past" in verbs else f"has a {found[1]} of {found[2]}"
    if first == "no" or first[0].isdigit():
        return f"has {text}" if not unit_named(last) else f"is {text}"
    if "past" in verbs and words[1:] and words[1] in ("a", "an", "the"):
        return text
    is_kind = CLOSED.isdisjoint(words) and entry(last).noun < 0.3 and entry(last).number != PLURAL
    if is_kind and not personhood(last):  # a spaniel is one, and a garden is had
        return f"is a {text} and has a {text}"
    return f"is a {text}" if is_kind else f"is {text}"


def record(lead: str, rest: str) -> list[str]:
    """A sentence for each part of "Ann: nurse, aged 30, has a key". Empty if it is no such record."""
    is_name = _NAME.fullmatch(lead) and (
        lead[-1].isdigit() or re.match("The [A-Z]", lead) or entry(lead.split()[-1].lower()).number != PLURAL
    )
    parts = re.split(r"[,;] (?:and )?", rest.rstrip("."))
    opens_a_clause = rest.split()[0] in _OPENS_A_CLAUSE
    if not is_name or opens_a_clause or any(not part or part[0].isupper() for part in parts) or has_conditions(rest):
        return []
    first = entry(parts[0].split()[0])  # "Parking: visitors pay"
    is_a_word = " " not in lead and entry(lead.lower()).noun == 0 and first.noun == 0 and first.number == PLURAL
    return [] if is_a_word else [f"{lead} {_entry(part)}." for part in parts]


def _plural(text: str) -> str:
    """Its start, up to a plural among its first three words."""
    words = text.lower().split()[:3]
    ends = (at + 1 for at, word in enumerate(words) if word.isalpha() and entry(word).number == PLURAL)
    return " ".join(words[: next(ends, 0)])


def members(lead: str, rest: str) -> str:
    """ "Ann and Bob are guests.", from "Two guests have come" and "Ann and Bob". Empty if it is no such list."""
    kinds = [kind for found in _COUNTED.finditer(lead) if (kind := _plural(lead[found.start(1) :]))]
    if (kind := _plural(lead)) and CLOSED.isdisjoint(kind.split()):  # "Applicants this year", "New members"
        kinds.append(kind)
    if not kinds or not _LIST.fullmatch(names := rest.rstrip(".")):
        return ""
    names = re.sub(r"\ban? (?=[a-z])", "the ", names)
    owner = re.match(r"((?:[A-Z][\w'-]* )+)has ", lead)  # "Ann has two children"
    return f"{names[0].upper()}{names[1:]} are {kinds[0]}{f' of {owner[1].strip()}' if owner else ''}."


def at_joints(text: str) -> list[tuple[str, str]]:
    """Each way to cut it in two."""
    return [(text[: found.start()], text[found.end() :]) for found in _JOINT.finditer(text)]
