"""A lead-in with "if" or "who", and its list, as plain rules: one for each way in which the list can be met."""

import re
from collections.abc import Sequence
from itertools import groupby

from deduction.layout.grammar import PRONOUNS, SMALL_WORDS, bare_words, capitalised, is_clause, opening
from deduction.layout.lists.conditions import LINK, MEETS, PROVIDED, UNLESS, Conditions, is_stem, tied
from deduction.layout.lists.counts import POINTER, Condition, Unclear, ways_to_meet
from deduction.layout.lists.items import Item, Tail
from deduction.verbs import looks_third_person

IF = re.compile(rf"(?i),? ?\b(?:(?P<unless>{UNLESS})|if|when(?:ever)?|where|{PROVIDED}|provided)\b,?")
_MEETS = re.compile(rf"(?i)(?:^|(?<= and ))(?:\w+ ){{1,3}}(?:{MEETS})$")
_SHOWS = re.compile(r"(?i)(?:\w+ ){1,2}(?:pass(?:es)?|clears?|shows?|has|have|displays?|is in|are in|comes? under)")
_CONCLUSION = r"(?i)(.*?)(?:[,;]? ?\bthen,? |, (?=(?:they|it|he|she|you|the|that) [^,]+$))(.+)"


def rules_of(lead: str, items: Sequence[Item], tail: Tail | None, guesses: list[str]) -> list[str]:
    """The lead-in is "CONCLUSION if [GIVEN and] [STEM] [POINTER]", or has its conclusion later."""
    pointer = POINTER.search(lead)
    before, after = (lead[: pointer.start()], lead[pointer.end() :]) if pointer else (lead, "")
    if not (openers := list(IF.finditer(before))):
        raise Unclear("it is unclear what the list is a condition of")
    head, between = before[: openers[-1].start()].strip(), before[openers[-1].end() :].strip()
    barring, after = bool(openers[-1]["unless"]), re.sub(r"(?i)^,? ?(?:then )?", "", after).strip()
    if head and after:
        raise Unclear(f'it is unclear how "{after}" bears on the list')
    if not head and not after:
        items, tail, after = _without_conclusion(items, tail)
    given, stem = "", _MEETS.sub("", between)
    if pointer and _SHOWS.fullmatch(stem) and all(opening(item.text) in PRONOUNS for item in items):
        stem = ""
    if found := re.fullmatch(r"(?i)(.+?),? (?:and|but)(?: (.*))?", stem):
        given, stem = found.groups("")
    if head.lower().endswith((" or", " even")) or (given if barring else openers[1:]):
        raise Unclear("its lead-in does not make the list a plain condition")
    if (given and (not is_clause(given) or " or " in given)) or (stem and not is_stem(stem, pointer, items)):
        raise Unclear(f'it is unclear how "{between}" bears on the list')

    subject = _subject(head or after)
    stem = re.sub(rf"(?i)^the {re.escape(subject)} ", "it ", stem)
    listed = Conditions(guesses, subject, stem, barring).of_list(pointer, items, tail)
    ways = ways_to_meet(tied(Condition(given) if given else None, "unless" if barring else "and", listed))
    ways = [way for way in ways if len({condition.text for condition in way}) == len(way)]  # no contradictions
    if head.lower().endswith(" only") and (ways[1:] or not all(condition.holds for way in ways for condition in way)):
        raise Unclear('it has "only if", and several ways to meet it')
    main = re.sub(r"(?i),? (?:and|but)$", "", head) or capitalised(after)
    stays_in_front = not head and (stem or given or opening(after) in PRONOUNS)
    rules = []
    for way in ways:
        needed = _joined([condition for condition in way if condition.holds], "and")
        barred = _joined([condition for condition in way if not condition.holds], "or")
        if stays_in_front and (not needed or (stem and barred)):
            raise Unclear("its exceptions come before its conclusion; put the conclusion first")
        rule = f"If {needed} then {after}" if stays_in_front else f"{main} if {needed}" if needed else main
        rules.append(f"{rule} unless {barred}" if barred else rule)
    return rules


def relative_rules(lead: str, items: Sequence[Item], tail: Tail | None, guesses: list[str]) -> list[str]:
    """For a lead-in that ends in "who" or "that". If it has no verb, that stands after the last item."""
    if tail and (is_clause(lead) or LINK.match(tail.text)):
        raise Unclear(f'it is unclear how "{tail.text}" bears on the list')
    verb = tail.text if tail else ""
    if not tail and not is_clause(lead):
        items, verb = _cut_last(items, r"(.+?),? ((?:can|may|must|shall|will|is|are)\b.*)")
    ways = ways_to_meet(Conditions(guesses, stem=lead).of_list(None, items, None))
    if not all(condition.holds for way in ways for condition in way):
        raise Unclear('its exceptions need a lead-in with "if"')
    return [f"{_joined(way, 'and')} {verb}" for way in ways]


def _joined(conditions: Sequence[Condition], joint: str) -> str:
    """Neighbours that go on from the same words have them once."""
    runs = groupby(conditions, lambda condition: condition.stem)
    return f" {joint} ".join(f"{stem} {f' {joint} '.join(part.text for part in run)}".strip() for stem, run in runs)


def _without_conclusion(items: Sequence[Item], tail: Tail | None) -> tuple[Sequence[Item], Tail | None, str]:
    """For "If: (a) ...; (b) ..., then ..."."""
    if tail and (found := re.fullmatch(r"(?i)(.+?),? then,? (.+)", tail.text)):
        return items, tail._replace(text=found[1]), found[2]
    if tail and opening(tail.text) in PRONOUNS | {"the", "that"} and is_clause(tail.text):
        return items, None, tail.text
    items, conclusion = _cut_last(items, _CONCLUSION)
    return items, tail, conclusion


def _cut_last(items: Sequence[Item], pattern: str) -> tuple[list[Item], str]:
    """The items, and the conclusion that the pattern's second group finds in the very last."""
    *first, last = items
    if last.items:
        inner, conclusion = _cut_last(last.items, pattern)
        return [*first, last._replace(items=inner)], conclusion
    if not (found := re.fullmatch(pattern, last.text)) or not (found[1] or first):
        raise Unclear("it has conditions and no conclusion")
    return [*first, last._replace(text=found[1])] if found[1] else first, found[2]


def _subject(conclusion: str) -> str:
    """The "reader" of "A reader is blocked"."""
    words = bare_words(conclusion)
    ends = (at for at, word in enumerate(words[2:], 2) if word in SMALL_WORDS or looks_third_person(word))
    return " ".join(words[1 : next(ends, 2)]) if opening(conclusion) in ("a", "an", "any", "every", "each") else ""
