"""A list's items as a tree of conditions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from deduction.layout import grammar
from deduction.layout.grammar import AUXILIARIES, PRONOUNS, opening
from deduction.layout.lists.counts import POINTER, Condition, Group, Unclear, count_of, counted, number_in
from deduction.layout.lists.items import Item, Tail
from deduction.verbs import looks_third_person

SUBJECTS = PRONOUNS - {"their", "its", "his", "her", "your"}
UNLESS = r"unless|except (?:if|when|where)"
PROVIDED = r"provid(?:ed|ing)(?: that|(?= (?:they|it|he|she|you) )|$)|(?:as|so) long as|on condition that"
MEETS = r"meets?|satisf(?:y|ies)|fulfill?s?|ticks?|match(?:es)?|compl(?:y|ies) with|fits?|falls? (?:into|under|within)"
# What ties more words to an item, or to a whole list.
LINK = re.compile(
    r"(?i)\(?(?:(?:and|but),? )?(?:in (?:each|either|any|every|all|both) cases?,? )?"
    rf"(?:(?P<unless>{UNLESS}|not (?:if|when))|(?:only )?(?P<if>if|when|where)|{PROVIDED}|provided|(?P<or>or)|and|but|"
    r"(?<=and )|(?<=but )|(?<=case )|(?<=case, ))(?:,? |:?$|(?<= ))"
)
_ENDS_IN_LINK = re.compile(rf"(?i)(?:(.+?),? )??((?:and |but )?(?:and|but|or|if|when|{UNLESS}|{PROVIDED}))|")
_NOT_A_STEM = re.compile(
    r"(?i)\b(?:not|no|never|cannot|without|exactly|only|most|than|some|or|must|but|except|nor)\b|n't\b"
    r"|\b(?:up to|almost|nearly|just|roughly|about|around|over|under|all|\w+ of)$"
)
_AFTERTHOUGHT = re.compile(
    r"(?i)(?:[,;]| [-\u2013\u2014]) (\(?(?:and|but|or|when|where|while|provid\w+|except|subject to|in \w+ cases?)\b.*)"
    rf"|\b((?:{PROVIDED}).*)"
)
# What makes an item more than a condition: a label, a second sentence, an aside, or a word about other items.
_REMARK = re.compile(
    r"\w+: | (?:This|These|That|They|It|The|See) [a-z]+|\bthe (?:above|former|latter|foregoing)\b"
    r"|\([^()]{0,80}\b(?:optional|not?|never|only|deleted|removed|repealed|waived|preferred|recommended)\b[^()]{0,80}\)"
)
Part = Group | Condition


def is_stem(stem: str, pointer: re.Match[str] | None, items: Sequence[Item]) -> bool:
    """Whether each item can go on from these words, as from "they have"."""
    is_closed = _NOT_A_STEM.search(stem) or (pointer and pointer["verb"]) or items[0].opens
    return not is_closed and grammar.is_unfinished(stem) and not any(opening(item.text) in SUBJECTS for item in items)


def tied(first: Part | None, sense: str, second: Part) -> Part:
    """The two with "and", "or" or "unless" between them."""
    second = Group([second], 1, negated=True) if sense == "unless" else second
    return Group([first, second], 1 if sense == "or" else 2) if first else second


def _sense(link: re.Match[str]) -> str:
    return "unless" if link["unless"] else "or" if link["or"] else "and"


@dataclass
class Conditions:
    """Reads the items of one list. `barring` says that they stand under an "unless"."""

    guesses: list[str]
    subject: str = ""  # the "reader" of "A reader is blocked", which an item may call "the reader"
    stem: str = ""
    barring: bool = False

    def of_list(self, pointer: re.Match[str] | None, items: Sequence[Item], tail: Tail | None) -> Part:
        group, link = self._group(pointer, items), LINK.match(tail.text) if tail else None
        if tail and link and _sense(link) == group.joint and not items[-1].items:  # on one item or all, it is the same
            last = items[-1]._replace(text=f"{items[-1].text} {group.joint} {tail.text[link.end() :]}")
            return self._group(pointer, [*items[:-1], last])
        if not tail:
            return group
        text, other = tail.text[link.end() :].rstrip(")") if link else "", "and" if link and link["unless"] else "or"
        is_compound = re.search(rf"(?i)\b(?:{other}|if|then|unless|except|provided)\b", text)
        if not link or link["or"] or self.barring or is_compound:
            raise Unclear(f'it is unclear how "{tail.text}" bears on the list')
        if not tail.is_apart:
            self.guesses.append(f'ends in "{tail.text}", which was read as bearing on the whole list')
        return tied(group, _sense(link), replace(self, stem="")._condition(text))

    def _under(self, sense: str) -> "Conditions":
        return replace(self, barring=self.barring != (sense == "unless"))

    def _group(self, pointer: re.Match[str] | None, items: Sequence[Item]) -> Group:
        count, joints, guess = count_of(pointer), {item.joint for item in items} - {""}, self.guesses.append
        parts = [self._part(item) for item in items]
        if pointer and (size := number_in(pointer["size"] or "")) and size != len(parts):
            guess(f"speaks of {size} items, but its list has {len(parts)}")
        if "nor" in joints and count not in ("none", "neither"):
            raise Unclear('it has "nor" between its items, but no "neither" or "none" before them')
        needs_all = count.startswith(("all", "both", "each", "every")) if count else joints == {"and"}
        if not counted(count, parts) and parts[1:] and (len(joints) > 1 or not (count or joints)):
            needs_all, how = not self.barring, "any one" if self.barring else "all"
            guess(f'says neither "all" nor "any" of its list, and was read as "{how}"; write which is meant')
        elif needs_all and "or" in joints:
            guess('says "all", but has "or" between its items; it was read as "all"')
        group = counted(count, parts) or Group(parts, len(parts) if needs_all else 1)
        if items[1:]:
            self._check_ties(group.joint, items)
        return group

    def _check_ties(self, joint: str, items: Sequence[Item]) -> None:
        """Words that may tie an item to its neighbour, or the last item's end to the whole list."""
        links = [LINK.match(item.text) for item in items]
        for item, link in zip(items, links, strict=True):
            if link and link["unless"] and (self.barring or joint != "and"):
                raise Unclear(f'it is unclear what "{item.text}" is an exception to')
            is_proviso = link and not item.items and not (link["if"] and links[0])
            if joint != "and" and (is_proviso or (item.joint == "and" and item.binds)):
                self.guesses.append(f'ties "{item.text}" to another item, but it was read as an item by itself')
        if found := _AFTERTHOUGHT.search(items[-1].text):
            link = LINK.match(ending := found[1] or found[2])
            if not link or _sense(link) != joint:
                self.guesses.append(f'ends in "{ending}", which was read as part of the last item alone')

    def _part(self, item: Item) -> Part:
        """If it has items under it, its own last words, or their first, must say how they bear on it."""
        if not item.items:
            return self._item(item.text)
        text, pointer = item.text, POINTER.search(item.text)
        stem = re.sub(rf"(?i)^(?:\w+ ){{1,3}}(?:{MEETS})$", "", text[: pointer.start() if pointer else None].strip())
        unclear = Unclear(f'it is unclear how "{text}" bears on the items under it')
        if pointer and pointer.end() < len(text):
            raise unclear
        if ending := _ENDS_IN_LINK.fullmatch(stem):
            sense = _sense(link) if (link := LINK.match(ending[2] or "")) else "and"
            group = self._under(sense)._group(pointer, item.items)
            return tied(self._item(ending[1]) if ending[1] else None, sense, group)
        links = [LINK.match(f"{inner.joint} {inner.text}" if inner.opens else inner.text) for inner in item.items]
        if all(links) and not pointer:
            senses, part = [_sense(link) for link in links if link], self._item(text)
            has_choice = any(inner.joint == "or" and not inner.opens for inner in item.items)
            if has_choice or set(senses) > {"or"} or sum(bool(link and link["if"]) for link in links) > 1:
                raise unclear
            for inner in item.items:
                part = tied(part, "or" if "or" in senses else "and", self._part(inner))
            return part
        if not is_stem(f"they {stem}" if self.stem else stem, pointer, item.items):
            raise unclear
        return self._group(pointer, [inner._replace(text=f"{stem} {inner.text}") for inner in item.items])

    def _item(self, text: str) -> Part:
        if (pointer := POINTER.search(text)) and pointer["count"] and pointer.end() == len(text):
            raise Unclear(f'the item "{text}" has no list of its own; indent that list under it')
        if found := _REMARK.search(text):
            self.guesses.append(f'has "{found[0].strip()}" in an item, which was read as part of that condition')
        if link := LINK.match(text):
            rest = text[link.end() :].removesuffix(")" if text[0] == "(" else "")
            return tied(None, _sense(link), self._under(_sense(link))._item(rest))
        text = re.sub(rf"(?i),? (?:{PROVIDED}) ", " and ", re.sub(r"(?i)^either (?=(?:they|it|he|she|you) )", "", text))
        if re.search(rf"(?i)\b(?:if|then|{UNLESS})\b", text):
            raise Unclear(f'the item "{text}" is a rule of its own')
        pieces = re.split(r"(?i)(?<!\bhe),? (and|or) (?=(?:they|it|he|she|you|their|its) )", text)
        clauses, joints = pieces[::2], {joint.lower() for joint in pieces[1::2]}
        if len(joints) > 1:
            raise Unclear(f'the item "{text}" has both "and" and "or"; make a list of it')
        if self.barring and "and" not in joints and " and " in text:
            self.guesses.append(f'has an exception of two parts, "{text}", which may be misread; make a list of it')
        return Group([self._condition(clause) for clause in clauses], 1 if "or" in joints else len(clauses))

    def _condition(self, text: str) -> Condition:
        """An item as it stands within a sentence."""
        if not (first := opening(text)):
            raise Unclear("an item is empty")
        if first in grammar.SMALL_WORDS or (
            self.stem and text[1:].islower() and looks_third_person(first) and " " in text
        ):
            text = re.sub(r"^he or she\b", "he", grammar.uncapitalised(text))
        if self.subject:
            noun = rf"(?i)^(?:the|that|this) (?:{re.escape(self.subject)}|{re.escape(self.subject.split()[-1])})"
            text = re.sub(rf"{noun}(?= (?:{'|'.join(AUXILIARIES)}|\w+s)\b)", "it", re.sub(rf"{noun}'s\b", "its", text))
        if self.stem and opening(text) in SUBJECTS:
            raise Unclear(f'the item "{text}" does not continue the lead-in')
        if self.stem:
            return Condition(text, self.stem)
        if first in AUXILIARIES or (looks_third_person(first) and text[0].islower() and first not in PRONOUNS):
            return Condition(f"{'they' if first in ('are', 'have', 'do') else 'it'} {text}")
        if grammar.is_clause(text) or first in PRONOUNS:
            return Condition(text)
        if first in ("no", "over", "under", "aged", "not") or (text.isalpha() and text.islower()):
            return Condition(f"it {'has' if first == 'no' else 'is'} {text}")
        raise Unclear(f'the item "{text}" is no clause; give it a subject and a verb')
