"""A lead-in and its list as plain rules: one for each way in which the list can be met."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from deduction.layout.grammar import (
    AUXILIARIES,
    LISTS,
    PRONOUNS,
    SMALL_WORDS,
    bare,
    bare_words,
    is_clause,
    is_unfinished,
)
from deduction.layout.lists.counts import POINTER, Group, Unclear, all_ways, count_of, counted, number_in
from deduction.verbs import looks_third_person

_IF = re.compile(
    r"(?i),? ?\b(?:(?P<unless>unless|except (?:if|when|where))|if|when(?:ever)?|where|provid(?:ed|ing)(?: that)?|"
    r"(?:as|so) long as|on condition that|in(?= (?:any|each|either|one) )|"
    r"should(?= (?:any|all|both|either|one) of the)|"
    r"(?:for|on|under)(?= (?:any|either|one) .{0,30}\b(?:reasons|grounds|circumstances|conditions)$))\b,?"
)
_MEETS = re.compile(
    r"(?i)(?:^|(?<= and ))(?:\w+ ){1,3}(?:meets?|satisf(?:y|ies)|fulfill?s?|ticks?|match(?:es)?|compl(?:y|ies) with"
    r"|fits?|falls? (?:into|under|within))$"
)
_PASSES = re.compile(r"(?i)(?:\w+ ){1,2}(?:pass(?:es)?|clears?)")
_SHOWS = re.compile(r"(?i)(?:they|it|you|he|she|the \w+) (?:shows?|has|have|displays?|is in|are in|comes? under)")
_ONLY = re.compile(r"(?i),? (?:if,? and |when,? and )?only$")
_WHO_MEETS = re.compile(r"(?i)(.+) (?:who|that|which) (?:meets?|satisf(?:y|ies)|fulfill?s?) (.+)")
_NOT_A_COUNT = re.compile(
    r"(?i)\b(?:not|no|never|cannot|without|exactly|only|most|than|some|or|must|but|except|nor)\b|n't\b"
    r"|\b(?:up to|almost|nearly|just|roughly|(?:few|several|many|half|majority|\d+) of)$"
)
_SUBJECTS = PRONOUNS - {"their", "its", "his", "her", "your"}
_NO_NOUN = PRONOUNS | AUXILIARIES | LISTS["prepositions"] | LISTS["subordinators"]
_JOINT = r"(?i)(?<!\bhe),? {} (?=(?:they|it|he|she|you|their|its) )"
_UNLESS = r"unless|except (?:if|when|where)"
_PROVIDED = (
    r"provid(?:ed|ing) that|(?:provid(?:ed|ing)(?= (?:they|it|he|she|you) ))|(?:as|so) long as|on condition that"
)
# What ties more words to an item, or to a whole list.
_LINK = re.compile(
    r"(?i)\(?(?:(?:and|but),? )?(?:in (?:each|either|any|every|all|both) cases?,? )?"
    rf"(?:(?P<unless>{_UNLESS}|not (?:if|when))|(?:only )?(?:if|when|where)|{_PROVIDED}|provided|(?P<or>or)|and|but|"
    r"(?<=and )|(?<=but )|(?<=case )|(?<=case, ))(?:,? |:?$|(?<= ))"
)
_AFTERTHOUGHT = re.compile(
    r"(?i)(?:[,;]| [-\u2013\u2014]) \(?(?:and|but|or|when|where|while|provid\w+|except|subject to|in \w+ cases?)\b"
    rf"|\b(?:{_PROVIDED})"
)
# What makes an item more than a condition: a label, a second sentence, an aside, or a word about other items.
_REMARK = re.compile(
    r"\w+: | (?:This|These|That|They|It|The|See) [a-z]+|\bthe (?:above|former|latter|foregoing)\b"
    r"|\([^()]{0,80}\b(?:optional|not?|never|only|deleted|removed|repealed|waived|preferred|recommended)\b[^()]{0,80}\)"
)


class Item(NamedTuple):
    text: str  # without its joint
    joint: str  # the "and" or "or" beside it
    items: Sequence["Item"]
    opens: bool = False  # the joint stands before it
    binds: bool = False  # no comma or semicolon parts the joint from it


class Tail(NamedTuple):
    """Words on a line of their own after a list's last item."""

    text: str
    is_apart: bool  # they are surely no part of that item


def points_to_list(text: str) -> bool:
    """Whether a sentence has conditions that stand elsewhere."""
    before, choice, _ = text.partition(" only one of these")
    if choice and " or " in before:  # it points back, to a choice
        return False
    pointer = POINTER.search(text.rstrip(".: "))
    return bool(pointer and re.search("(?i)following|below|of these", pointer[0]) and _IF.search(text))


def is_conditional(lead: str) -> bool:
    return bool(_IF.search(lead) or _WHO_MEETS.match(lead))


def rules_of(lead: str, items: Sequence[Item], tail: Tail | None, guesses: list[str]) -> list[str]:
    """What had to be guessed is added to `guesses`."""
    if (who := _WHO_MEETS.fullmatch(lead)) and (pointer := POINTER.match(who[2])):
        lead = f"{who[1]}{who[2][pointer.end() :]} if {pointer[0]}"
    pointer = POINTER.search(lead)
    before, after = (lead[: pointer.start()], lead[pointer.end() :]) if pointer else (lead, "")
    if not (openers := list(_IF.finditer(lead, 0, pointer.end() if pointer else len(lead)))):
        raise Unclear("it is unclear what the list is a condition of")
    opener = openers[-1]
    head, stem = before[: opener.start()].strip(), _MEETS.sub("", before[opener.end() :].strip())
    stand_alone = all(bare(item.text.partition(" ")[0]) in PRONOUNS for item in items)
    if (_PASSES.fullmatch(stem) and all(is_clause(item.text) for item in items)) or (
        pointer and stand_alone and _SHOWS.fullmatch(stem)
    ):
        stem = ""
    only = _ONLY.search(head)
    head = head[: only.start()] if only else head
    after = re.sub(r"(?i)^,? ?(?:then )?", "", after).strip()
    if not head and not after:  # "If: (a) ...; (b) ..., then ..."
        if tail and (found := re.fullmatch(r"(?i)(.+?),? then,? (.+)", tail.text)):
            tail, after = tail._replace(text=found[1]), found[2]
        elif tail and bare(tail.text.partition(" ")[0]) in (*_SUBJECTS, "the", "that") and is_clause(tail.text):
            after, tail = tail.text, None
        else:
            items, after = _without_consequence(items)
    if head and after:
        raise Unclear(f'it is unclear how "{after}" bears on the list')
    given, stem = (
        (found[1], found[2] or "")
        if (found := re.fullmatch(r"(?i)(.+?),? (?:and|but)(?: (.*))?", stem))
        else ("", stem)
    )
    meeting = re.fullmatch(r"((?:an?) [\w -]+?) (?:meets|satisfies|fulfils)", before[opener.end() :].strip())
    if meeting and not head and bare(after.split()[0]) in PRONOUNS:  # "If a patient meets all of these, they"
        given, stem = f"{'something' if after.startswith('it') else 'someone'} is {meeting[1]}", ""
    if _NOT_A_COUNT.search(stem) or head.lower().endswith((" or", " even")) or (given and opener["unless"]):
        raise Unclear("its lead-in does not make the list a plain condition")
    if (given and (not is_clause(given) or " or " in given)) or (stem and not _is_stem(stem, pointer, items)):
        raise Unclear(f'it is unclear how "{before[opener.end() :].strip()}" bears on the list')
    stays_in_front = not head and bool(stem or given or bare(after.split()[0]) in PRONOUNS)
    subject = _subject(head if head else after)
    group = _group(pointer, items, subject, guesses, bool(opener["unless"]), has_stem=bool(stem))
    also, but_not = "", ""
    if tail and (link := _LINK.match(tail.text)) and _sense(link) == group.joint and not items[-1].items:
        last = items[-1]._replace(text=f"{items[-1].text} {group.joint} {tail.text[link.end() :]}")  # either way
        group = _group(pointer, [*items[:-1], last], subject, guesses, bool(opener["unless"]), has_stem=bool(stem))
    elif tail:
        also, but_not = _tail(tail, subject, guesses, bool(opener["unless"]))
    if stem.lower().startswith(f"the {subject} "):
        stem = "it" + stem[len(subject) + 4 :]

    rules, ways = [], all_ways(group, not opener["unless"])
    if only:
        is_plain = all(holds for way in ways for _, holds in way) and (not ways[1:] or all(not way[1:] for way in ways))
        if not is_plain or given or also or but_not or _IF.search(head):
            raise Unclear("its lead-in does not make the list a plain condition")
        required = " or ".join(" and ".join(text for text, _ in way) for way in ways)
        return [" ".join(filter(None, [f"{head}{only[0].replace(',', '')} if", stem, required]))]
    for way in ways:
        needed, barred = ([text for text, holds in dict.fromkeys(way) if holds == wanted] for wanted in (True, False))
        own = f"{stem} {' and '.join(needed)}".strip() if needed else ""
        conditions = " and ".join(filter(None, [given, own, also]))
        bars = [f"{stem} {' or '.join(barred)}".strip() if barred else "", but_not]
        exceptions = f" unless {' or '.join(filter(None, bars))}" if any(bars) else ""
        if not stays_in_front:
            main = re.sub(r"(?i),? (?:and|but)$", "", head) or after[0].upper() + after[1:]
            joint = " and " if len(openers) > 1 and not openers[-2]["unless"] and openers[-2].start() else " if "
            rules.append(f"{main}{joint if conditions else ''}{conditions}{exceptions}")
        elif conditions and not (stem and barred):
            rules.append(f"If {conditions} then {after}{exceptions}")
        else:
            raise Unclear("its exceptions come before its conclusion; put the conclusion first")
    return rules


def _sense(link: re.Match[str]) -> str:
    return "unless" if link["unless"] else "or" if link["or"] else "and"


def _is_stem(stem: str, pointer: re.Match[str] | None, items: Sequence[Item]) -> bool:
    """Whether each item can go on from these words, as from "they have"."""
    last = bare(stem.split()[-1])
    if pointer and (pointer["verb"] or (last == "of" and not count_of(pointer))):
        return False
    if last in ("over", "under", "about", "around", "to", "all") and number_in(count_of(pointer)) not in (None, 1):
        return False
    return is_unfinished(stem) and not items[0].opens


def _tail(tail: Tail, subject: str, guesses: list[str], barring: bool) -> tuple[str, str]:
    """The condition or else the exception that it adds to the whole list."""
    link = _LINK.match(tail.text)
    text = tail.text[link.end() :].rstrip(")") if link else ""
    other = "and" if link and link["unless"] else "or"
    if not link or link["or"] or barring or re.search(rf"(?i)\b(?:{other}|if|then|unless|except|provided)\b", text):
        raise Unclear(f'it is unclear how "{tail.text}" bears on the list')
    if not tail.is_apart:
        guesses.append(f'ends in "{tail.text}", which was read as bearing on the whole list, not on its last item')
    text = _condition(text, subject, has_stem=False)
    return ("", text) if link["unless"] else (text, "")


def rules_about(lead: str, items: Sequence[Item], tail: Tail | None, guesses: list[str]) -> list[str]:
    """For a lead-in that ends in "who" or "that". If it has no verb, that stands after the last item."""
    rest = ""
    if tail and (is_clause(lead) or _LINK.match(tail.text)):
        raise Unclear(f'it is unclear how "{tail.text}" bears on the list')
    if tail:
        rest = tail.text
    elif not is_clause(lead):
        found = re.fullmatch(r"(.+?),? ((?:can|may|must|shall|will|is|are)\b.*)", items[-1].text)
        if not found or items[-1].items:
            raise Unclear("it has conditions and no conclusion")
        items, rest = [*items[:-1], items[-1]._replace(text=found[1])], found[2]
    ways = all_ways(_group(None, items, "", guesses, barring=False, has_stem=True), True)
    if not all(holds for way in ways for _, holds in way):
        raise Unclear('its exceptions need a lead-in with "if"')
    return [f"{lead} {' and '.join(text for text, _ in way)} {rest}".strip() for way in ways]


def _without_consequence(items: Sequence[Item]) -> tuple[list[Item], str]:
    *first, last = items
    if last.items:
        inner, consequence = _without_consequence(last.items)
        return [*first, last._replace(items=inner)], consequence
    found = re.fullmatch(r"(?i)(.*?)[,;]? ?\bthen,? (.+)", last.text)
    if not (found := found or re.fullmatch(r"([^,]+), ((?:they|it|he|she|you|the|that) [^,]+)", last.text)):
        raise Unclear("it has conditions and no conclusion")
    return [*first, last._replace(text=found[1])] if found[1] else first, found[2]


def _subject(conclusion: str) -> str:
    """The "reader" of "A reader is blocked", which its conditions may call "the reader"."""
    words = bare_words(conclusion)
    if words[:1] not in (["a"], ["an"], ["any"], ["every"], ["each"]):
        return ""
    ends = (at for at, word in enumerate(words[2:], 2) if word in SMALL_WORDS or looks_third_person(word))
    return " ".join(words[1 : next(ends, 2)])


def _group(
    pointer: re.Match[str] | None,
    items: Sequence[Item],
    subject: str,
    guesses: list[str],
    barring: bool,
    has_stem: bool,
) -> Group:
    count, joints = count_of(pointer), {item.joint for item in items} - {""}
    parts = [_part(item, subject, guesses, barring, has_stem) for item in items]
    if pointer and (size := number_in(pointer["size"] or "")) and size != len(parts):
        guesses.append(f"speaks of {size} items, but its list has {len(parts)}")
    if "nor" in joints and count not in ("none", "neither"):
        raise Unclear('it has "nor" between its items, but no "neither" or "none" before them')
    if group := counted(count, parts):
        pass
    elif len(parts) > 1 and (len(joints) > 1 or not (count or joints)):
        how = "any one" if barring else "all"
        guesses.append(f'says neither "all" nor "any" of its list, and was read as "{how}"; write which is meant')
        group = Group(parts, 1 if barring else len(parts))
    else:
        needs_all = count.startswith(("all", "both", "each", "every")) if count else joints == {"and"}
        if needs_all and "or" in joints:
            guesses.append('says "all", but has "or" between its items; it was read as "all"')
        group = Group(parts, len(parts) if needs_all else 1)
    _check_ties(group, items, guesses, barring)
    return group


def _check_ties(group: Group, items: Sequence[Item], guesses: list[str], barring: bool) -> None:
    """Words that may tie an item to its neighbour, or the last item's end to the whole list."""
    for item in items if items[1:] else ():
        link = _LINK.match(item.text)
        if link and link["unless"] and (barring or group.joint != "and"):
            raise Unclear(f'it is unclear what "{item.text}" is an exception to')
        is_proviso = link and not item.items and not (_IF.match(item.text) and _IF.match(items[0].text))
        if group.joint != "and" and (is_proviso or (item.joint == "and" and item.binds)):
            guesses.append(f'ties "{item.text}" to another item, but it was read as an item by itself')
    if items[1:] and (found := _AFTERTHOUGHT.search(items[-1].text)):
        link = _LINK.match(rest := items[-1].text[found.start() :].lstrip(",;-\u2013\u2014 "))
        if not link or _sense(link) != group.joint:
            guesses.append(f'ends in "{rest}", which was read as part of the last item alone')


def _parent(item: Item, subject: str, guesses: list[str], barring: bool, has_stem: bool) -> Group:
    """An item with items under it. Its own last words, or their first, must say how they bear on it."""
    text, pointer = item.text, POINTER.search(item.text)
    stem = _MEETS.sub("", (text[: pointer.start()] if pointer else text).strip())
    unclear = Unclear(f'it is unclear how "{text}" bears on the items under it')
    if pointer and pointer.end() < len(text):
        raise unclear
    tied = re.fullmatch(rf"(?i)(?:(.+?),? )??((?:and |but )?(?:and|but|or|if|when|{_UNLESS}|{_PROVIDED}))", stem)
    if tied or not stem:
        own, link = (tied[1], _LINK.match(tied[2])) if tied else ("", None)
        sense = _sense(link) if link else "and"
        group = _group(pointer, item.items, subject, guesses, barring != (sense == "unless"), has_stem)
        group = group._replace(negated=group.negated != (sense == "unless"))
        if not own:
            return group
        return Group([_part(Item(own, "", ()), subject, guesses, barring, has_stem), group], 1 + (sense != "or"))
    said = [f"{one.joint} {one.text}" if one.opens else one.text for one in item.items]
    links = [link for link in map(_LINK.match, said) if link]
    if len(links) == len(said) and not pointer:
        senses = set(map(_sense, links))
        alternatives = sum(
            bool(re.search(r"(?i)\b(?:if|when|where)\b", link[0])) for link in links if not link["unless"]
        )
        if "or" in {one.joint for one in item.items if not one.opens} or senses > {"or"} or alternatives > 1:
            raise unclear
        parts = [_part(Item(text, "", ()), subject, guesses, barring, has_stem)]
        for one, link in zip(item.items, links, strict=True):
            rest = one._replace(text=link.string[link.end() :].rstrip(")"))
            part = _part(rest, subject, guesses, barring != bool(link["unless"]), has_stem)
            parts.append(Group([part], 1, negated=True) if link["unless"] else part)
        return Group(parts, 1 if "or" in senses else len(parts))
    stands_alone = any(one.text and bare(one.text.split()[0]) in _SUBJECTS for one in item.items)
    if (
        _NOT_A_COUNT.search(stem)
        or stands_alone
        or not _is_stem(f"they {stem}" if has_stem else stem, pointer, item.items)
    ):
        raise unclear
    inner = [one._replace(text=f"{stem} {one.text}") for one in item.items]
    return _group(pointer, inner, subject, guesses, barring, has_stem)


def _part(item: Item, subject: str, guesses: list[str], barring: bool, has_stem: bool) -> Group | str:
    text = item.text
    if item.items:
        return _parent(item, subject, guesses, barring, has_stem)
    if (pointer := POINTER.search(text)) and pointer["count"] and pointer.end() == len(text):
        raise Unclear(f'the item "{text}" has no list of its own; indent that list under it')
    if found := _REMARK.search(text):
        guesses.append(f'has "{found[0].strip()}" in an item, which was read as part of that condition')
    if link := _LINK.match(text):
        part = _part(
            item._replace(text=text[link.end() :]), subject, guesses, barring != bool(link["unless"]), has_stem
        )
        return Group([part], 1, negated=True) if link["unless"] else part
    if len(halves := re.split(rf"(?i),? \(?(?:{_UNLESS}) ", text)) == 2:
        guesses.append(f'has an exception that was read as part of the item "{halves[0]}" alone')
        needed, barred = (_condition(half.rstrip(")"), subject, has_stem) for half in halves)
        return Group([needed, Group([barred], 1, negated=True)], 2)
    text = re.sub(rf"(?i),? (?:{_PROVIDED}) ", " and ", re.sub(r"(?i)^either (?=(?:they|it|he|she|you) )", "", text))
    if re.search(r"(?i)\b(?:if|then|unless)\b", text):
        raise Unclear(f'the item "{text}" is a rule of its own')
    either, both = (re.split(_JOINT.format(joint), text) for joint in ("or", "and"))
    if len(either) > 1 and len(both) > 1:
        raise Unclear(f'the item "{text}" has both "and" and "or"; make a list of it')
    pieces = [_condition(piece, subject, has_stem) for piece in max(either, both, key=len)]
    if barring and len(both) == 1 and " and " in text:
        guesses.append(f'has an exception of two parts, "{text}", which may be misread; make a list of it')
    return Group(pieces, len(both)) if len(pieces) > 1 else pieces[0]


def _condition(text: str, subject: str, has_stem: bool) -> str:
    """An item as it stands within a sentence."""
    if not text:
        raise Unclear("an item is empty")
    first = bare(text.split()[0])
    if first in SMALL_WORDS or (has_stem and text[1:].islower() and looks_third_person(first) and " " in text):
        text = text[0].lower() + text[1:]
    text = re.sub(r"(?i)^he or she\b", "he", text)
    if subject:
        noun = rf"(?i)^(?:the|that|this) (?:{re.escape(subject)}|{re.escape(subject.split()[-1])})"
        text = re.sub(rf"{noun}(?= (?:{'|'.join(AUXILIARIES)}|\w+s)\b)", "it", re.sub(rf"{noun}'s\b", "its", text))
    if has_stem:
        if bare(text.split()[0]) in _SUBJECTS:
            raise Unclear(f'the item "{text}" does not continue the lead-in')
        return text
    if first in AUXILIARIES or (looks_third_person(first) and text[0].islower() and first not in PRONOUNS):
        return f"{'they' if first in ('are', 'have', 'do') else 'it'} {text}"
    if not is_clause(text) and (first in ("no", "over", "under", "aged", "not") or (text.isalpha() and text.islower())):
        return f"it {'has' if first == 'no' else 'is'} {text}"
    if not is_clause(text) and first not in LISTS["pronouns"]:
        raise Unclear(f'the item "{text}" is no clause; give it a subject and a verb')
    return text


def statements_of(lead: str, items: Sequence[Item], tail: Tail | None = None) -> list[str]:
    """For a list that continues its lead-in: "Members can: vote; borrow books", "If Bob is big then: ..."."""
    pointer = POINTER.search(lead)
    are_nouns = all(item.text and not item.items and bare(item.text.split()[0]) not in _NO_NOUN for item in items)
    if (head := re.fullmatch(r"(.+?),? except(?: for)?", lead)) and are_nouns and not tail and is_clause(head[1]):
        return [f"{head[1]}, except {' and '.join(item.text[0].lower() + item.text[1:] for item in items)}"]
    if count_of(pointer) not in ("", "all", "both", "each") or (pointer and pointer.end() < len(lead)):
        raise Unclear("it is unclear what the lead-in says of each item; write each as a sentence")
    limits = re.search(
        r"(?i)\b(?:except|excluding|only|to be|who|whose|which|that|with)\b", lead.rpartition(" then")[2]
    ) and not re.search(r"(?i)\b(?:can|may|must|shall|will|cannot)(?: also| not)?$", lead)
    if limits or any(item.joint in ("or", "nor") for item in items):
        raise Unclear("it is unclear which of its items hold; write each as a sentence")
    stem = lead[: pointer.start()].strip() if pointer else lead
    if stem and not is_unfinished(stem):
        raise Unclear("its items do not go on from its lead-in; write each as a sentence")
    link = _LINK.match(tail.text) if tail else None
    if tail and not (tail.is_apart and link and link[0].strip().lower() not in ("and", "but", "or")):
        raise Unclear(f'it is unclear how "{tail.text}" bears on the list')
    statements = []
    for text, _, inner, *_ in items:
        if _LINK.match(text) or (inner and not is_unfinished(f"{stem} {text}") and not _is_proviso(inner)):
            raise Unclear(f'it is unclear how "{text}" bears on the items near it')
        first = bare(text.split()[0]) if text else ""
        is_verb = bare(stem.split()[-1]) in ("can", "may", "must", "shall", "cannot", "not", "to") if stem else False
        whole = f"{stem} {text[0].lower() + text[1:] if first in SMALL_WORDS or is_verb else text}".strip()
        if _is_proviso(inner):
            statements.append(f"{whole} {inner[0].text[0].lower()}{inner[0].text[1:]}")
        else:
            statements += statements_of(whole, inner) if inner else [whole]
    if tail and any(map(_IF.search, statements)):
        raise Unclear(f'it is unclear how "{tail.text}" bears on the list')
    return [f"{statement} {tail.text}" for statement in statements] if tail else statements


def _is_proviso(items: Sequence[Item]) -> bool:
    return len(items) == 1 and not items[0].items and not items[0].opens and bool(_IF.match(items[0].text))
