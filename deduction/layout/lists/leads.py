"""What a lead-in makes of its list: conditions, subjects or endings. Other ways to say "if" are reworded here."""

import re
from collections.abc import Sequence

from deduction.layout import grammar
from deduction.layout.grammar import AUXILIARIES, LISTS, PREPOSITIONS, PRONOUNS, is_clause, opening, uncapitalised
from deduction.layout.lists.conditions import LINK, MEETS
from deduction.layout.lists.counts import POINTER, Unclear, count_of
from deduction.layout.lists.items import Item, Tail
from deduction.layout.lists.rules import IF, relative_rules, rules_of
from deduction.verbs import looks_third_person, third_person

REQUIRED = "says what is required, and was read as saying what is enough"
_LIST = "\0"  # stands for the words that point to the list
_LABEL = r"\(\w{1,3}\)"
_POINTERS = {
    rf"(?:{_LABEL},? ){{1,9}}and {_LABEL}(?: below)?$": "all of the following",
    rf"(?:{_LABEL},? ){{1,9}}or {_LABEL}(?: below)?$": "any of the following",
    r"\b(?:in|for|on|under) (?:(?:each|all|any|either|one|any one) of )?(?:the following|these) "
    r"(?:cases|situations|circumstances|reasons|grounds)$": "if any of these apply",
    r"(?<!at)(?<!than),? (?:once|as soon as) (?=(?:you|they|it|he|she|all|any|both) )| should (?=\w+ of the)": " if ",
    r"\b(every|any)thing (?:on this (?:check)?list|(?:listed )?below)": r"\1 one of the following",
}
# A pattern, the same with "if", and the verb that each item then needs before it.
_REWORDINGS = [
    (rf"(.+) (?:by|for|after) (?:doing|completing|meeting) {_LIST}", rf"\1 if {_LIST}", "are"),
    (rf"(.+) (?:who|that|which) (?:does|do) {_LIST} (.+)", rf"\1 \2 if {_LIST}", ""),
    (rf"(.+) (?:who|that|which) ha(?:s|ve) done {_LIST} (.+)", rf"\1 \2 if {_LIST}", "have"),
    (rf"(.+) (?:who|that|which) (?:{MEETS}) {_LIST}(.*)", rf"\1\2 if {_LIST}", None),
    (rf"(.+ ha(?:s|ve)) done {_LIST}", rf"\1 {_LIST}", None),
    (rf"If (an? [\w -]+) (?:{MEETS}) {_LIST}(,? (?:then )?it .+)", rf"If something is \1 and {_LIST}\2", None),
    (rf"If (an? [\w -]+) (?:{MEETS}) {_LIST}(,? (?:then )?(?:they|s?he) .+)", rf"If someone is \1 and {_LIST}\2", None),
    (rf"{_LIST} (?:will )?makes? you (.+)", rf"You are \1 if {_LIST}", "are"),
]
_MUST = r"(?:must|needs? to|ha(?:s|ve) to|should|shall)"
_WHO = r"(?P<who>you|(?:an?|any|every|each|the) [\w -]+?|\w+s)"
_AIM_FIRST = re.compile(rf"(?i)(?:in order )?to (?P<aim>[^,]+), {_WHO} {_MUST}\b ?(?P<rest>.*)")
_AIM_LAST = re.compile(rf"(?i){_WHO} {_MUST} (?P<rest>.*(?:following|these)(?: \w+)?) (?:in order )?to (?P<aim>.+)")
_DUTY = re.compile(rf"(?i)^(?:you|they) {_MUST} ")
_OWN_SUBJECT = re.compile(r"(?:[Aa]n?|[Tt]he) |[A-Z]\w+ (?:is|has|can|does) ")
_SUFFICES = re.compile(r"(?i), (?:and (?:any|every).*|.*\b(?<!not )(?:enough|suffic).*)")
_STATES = ("be", "qualify", "get", "earn", "receive", "become", "count", "pass", "win")
_RELATIVE = re.compile(r"(?i) (?:who|that|which)(?: (?:is|are|has|have))?$")
_SUBJECTS = re.compile(
    r"(?:The following|These|(?:All|Any|Each) of the following)(?: (?:[a-z-]+ ){0,2}?(?:[a-z]+s|people|staff))??"
    r" (are|have|do|can|may|must|cannot|will|get|need|pay|count|qualify|receive|require|go)"
    r"(?!.*\b(?:appl(?:y|ies)|if|when|unless|true|hold|follows?|required)\b)( .+)"
)
_SINGULAR = ("a", "an", "any", "every", "each", "anyone", "anybody", "anything", "everyone", "someone", "whoever")
_NO_NOUN = PRONOUNS | AUXILIARIES | PREPOSITIONS | grammar.SUBORDINATORS
_LIMITING = re.compile(r"(?i)\b(?:except|excluding|only|to be|who|whose|which|that|with)\b")
_ROSTER = re.compile(r"(?:Our |The |Current )?((?:[A-Za-z-]+ )?(?:[A-Za-z]{2,}[^s\W]s|[Ss]taff))")
_NAME = re.compile(r"(?:[A-Z][\w'-]*|#?\d+\w?)(?: (?:[A-Z][\w'-]*|#?\d+\w?)){0,2}")


def points_to_list(text: str) -> bool:
    """Whether a sentence has conditions that stand elsewhere. "A or B, but only one of these" points back."""
    pointer = POINTER.search(text := text.rstrip(".: "))
    if not pointer or not re.search("(?i)following|below|of these", pointer[0]):
        return False
    return " or " not in text.rpartition(" only one of these")[0] and bool(IF.search(_with_if(text, [], [])[0]))


def takes_list(lead: str, texts: Sequence[str]) -> bool:
    """Whether it is more than a label over items with these texts."""
    items = [Item(text.rstrip(".,;")) for text in texts]
    if IF.search(_with_if(lead, items, [])[0]) or _SUBJECTS.fullmatch(lead):
        return True
    if not items or _RELATIVE.search(lead) or _roster(lead, items):
        return bool(items)
    is_open = grammar.bare_words(lead)[-1] in grammar.NEVER_LAST | AUXILIARIES | PREPOSITIONS
    return is_open or (is_clause(lead) and (not is_clause(texts[0]) or _is_proviso(items)))


def statements_of(lead: str, items: Sequence[Item], tail: Tail | None, guesses: list[str]) -> list[str]:
    """Raises `Unclear` if it cannot say. What had to be guessed is added to `guesses`."""
    if not tail and (statements := _roster(lead, items)):
        return statements
    if not tail and (found := _SUBJECTS.fullmatch(lead)):
        return [_with_verb(item, found[1]) + found[2] for item in items]
    lead, items = _with_if(lead, items, guesses)
    if IF.search(lead) and not re.search(r"(?i)\bthen\b(?! \S.* (?:if|unless)\b)", lead.partition(" following")[0]):
        return rules_of(lead, items, tail, guesses)
    if _RELATIVE.search(lead):
        return relative_rules(lead, items, tail, guesses)
    statements = _continued(lead, items)
    has_condition = "except" in lead or any(map(IF.search, statements))
    if tail and (has_condition or not tail.is_apart or not IF.match(tail.text)):
        raise Unclear(f'it is unclear how "{tail.text}" bears on the list')
    return [f"{statement} {tail.text}" if tail else statement for statement in statements]


def _with_if(lead: str, items: Sequence[Item], guesses: list[str]) -> tuple[str, Sequence[Item]]:
    """The same lead-in and items, worded with "if" where they can be."""
    if re.fullmatch(r"(?i)(?:in order )?to [^,]+", lead) and any(_DUTY.match(item.text) for item in items):
        lead += ", you must"
    if aim := _AIM_FIRST.fullmatch(lead) or _AIM_LAST.fullmatch(lead):
        return _aim_with_if(aim, items, guesses)
    for pattern, plain in _POINTERS.items():
        lead = re.sub(pattern, plain, lead)
    if not (pointer := POINTER.search(lead)):
        return lead, items
    are_clauses = all(re.match(r"\w+ing\b", item.text) or opening(item.text) in PRONOUNS for item in items)
    for pattern, plain, verb in _REWORDINGS:
        found = re.fullmatch(pattern, lead.replace(pointer[0], _LIST, 1))
        if found and (verb != "are" or are_clauses):
            lead = found.expand(plain).replace(_LIST, uncapitalised(pointer[0]))
            return lead, items if verb is None else _each(items, "you" if opening(lead) == "you" else "they", verb)
    return lead, items


def _aim_with_if(aim: re.Match[str], items: Sequence[Item], guesses: list[str]) -> tuple[str, Sequence[Item]]:
    """ "To vote, a member must be" becomes "A member can vote if", and each item "they are ..."."""
    who, goal, pointer = grammar.capitalised(aim["who"]), aim["aim"], POINTER.search(aim["rest"])
    goal = re.sub(r"^be\b", "are", goal) if opening(goal) in _STATES else f"can {goal}"
    stem, count = aim["rest"], "" if any(item.joint for item in items) else "all of the following"
    if pointer:
        stem, count = stem[: pointer.start()].strip(), stem[pointer.start() :]
    count, suffices = _SUFFICES.subn("", count)
    if not suffices:
        guesses.append(REQUIRED)
    items = _each(items, "you" if who == "You" else "they", re.sub(rf"^(?:{MEETS}|do)$", "", stem))
    return f"{who} {third_person(goal) if ' ' in who else goal} if {count}".strip(), items


def _each(items: Sequence[Item], pronoun: str, verb: str) -> list[Item]:
    """Each item as a clause: "not be ill" becomes "they are not ill"."""

    def clause(text: str) -> str:
        if duty := _DUTY.match(text):
            text = text[duty.end() :]
        elif opening(text) in PRONOUNS or LINK.match(text) or (is_clause(text) and _OWN_SUBJECT.match(text)):
            return text
        else:
            text = f"{verb} {uncapitalised(text)}".strip()
        return f"{pronoun} " + re.sub(r"^not\b", "do not", re.sub(r"^(not )?be ", r"are \1", text))

    return [item._replace(text=clause(item.text)) for item in items]


def _with_verb(item: Item, verb: str) -> str:
    """An item under "The following people get in free", with that verb."""
    words = grammar.bare_words(item.text) or [""]
    has_verb = is_clause(item.text) and not any(map(looks_third_person, (words[0], words[-1])))
    if item.items or not item.text or (has_verb and not grammar.is_rule(words)) or words[0] in _NO_NOUN:
        raise Unclear(f'it is unclear how "{item.text}" continues its lead-in')
    is_singular = words[0] in _SINGULAR or (item.text[0].isupper() and not any(map(looks_third_person, words[:2])))
    is_inflected = is_singular and verb not in AUXILIARIES - {"are", "have", "do"}
    return f"{grammar.capitalised(item.text)} {third_person(verb) if is_inflected else verb}"


def _roster(lead: str, items: Sequence[Item]) -> list[str]:
    """For names under "Members", and for "is a nurse" under "Ann". Empty for any other list."""
    texts = [item.text for item in items]
    if grammar.bare(lead) in LISTS["title_nouns"] or any(item.items for item in items):
        return []
    if texts[1:] and all(map(_NAME.fullmatch, texts)) and (kind := _ROSTER.fullmatch(lead)):
        return [f"{', '.join(texts[:-1])} and {texts[-1]} are {kind[1].lower()}"]
    is_person = _NAME.fullmatch(lead) and not looks_third_person(lead.lower())
    are_verbs = all(re.match(r"(?:is|can|[a-z]+[^su\W]s) ", text) for text in texts)
    return [f"{lead} {text}" for text in texts] if is_person and are_verbs else []


def _continued(lead: str, items: Sequence[Item]) -> list[str]:
    """For a list that continues its lead-in: "Members can: vote; borrow books", "If Bob is big then: ..."."""
    if _is_proviso(items):
        return [f"{lead} {uncapitalised(items[0].text)}"]
    are_nouns = not any(item.items or opening(item.text) in _NO_NOUN for item in items)
    if (head := re.fullmatch(r"(.+?),? except(?: for)?", lead)) and are_nouns and is_clause(head[1]):
        return [f"{head[1]}, except {' and '.join(uncapitalised(item.text) for item in items)}"]
    pointer = POINTER.search(lead)
    stem, after = (lead[: pointer.start()].strip(), lead[pointer.end() :]) if pointer else (lead, "")
    takes_verb = re.search(r"(?i)\b(?:can|may|must|shall|will|cannot)(?: also| not)?$", stem)
    is_limited = not takes_verb and _LIMITING.search(lead.rpartition(" then")[2])
    has_choice = count_of(pointer) not in ("", "all", "both", "each") or {"or", "nor"} & {item.joint for item in items}
    if has_choice or is_limited or after or not grammar.is_unfinished(stem):
        raise Unclear("it is unclear what the lead-in says of each item; write each as a sentence")
    statements = []
    for item in items:
        if LINK.match(item.text):
            raise Unclear(f'it is unclear how "{item.text}" bears on the items near it')
        is_name = not (takes_verb or stem.endswith(" to") or opening(item.text) in grammar.SMALL_WORDS)
        whole = f"{stem} {item.text if is_name else uncapitalised(item.text)}".strip()
        statements += _continued(whole, item.items) if item.items else [whole]
    return statements


def _is_proviso(items: Sequence[Item]) -> bool:
    """Whether the list is one item that only ends the sentence above it: "unless they are banned"."""
    return len(items) == 1 and not items[0].items and not items[0].opens and bool(IF.match(items[0].text))
