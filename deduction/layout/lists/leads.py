"""Lead-ins that make a list a rule's conditions with no "if": "To vote, a member must", "by doing any of these"."""

import re
from collections.abc import Sequence

from deduction.layout.grammar import AUXILIARIES, LISTS, bare, bare_words, is_clause
from deduction.layout.lists.conditions import Item
from deduction.layout.lists.counts import POINTER, Unclear
from deduction.verbs import looks_third_person, third_person

REQUIRED = "says what is required, and was read as saying what is enough"
_SUBJECT = r"(?P<who>you|(?:an?|any|every|each|the) [\w -]+?|\w+s)"
_MUST = r"(?:must|needs? to|ha(?:s|ve) to|should|shall)"
_AIM_FIRST = re.compile(rf"(?i)(?:in order )?to (?P<aim>[^,]+), {_SUBJECT} {_MUST}\b ?(?P<rest>.*)")
_AIM_LAST = re.compile(rf"(?i){_SUBJECT} {_MUST} (?P<rest>.*(?:following|these)(?: \w+)?) (?:in order )?to (?P<aim>.+)")
_OWN_DUTY = re.compile(rf"(?i)^(you|they) {_MUST} ")
_BY_DOING = re.compile(r"(?i)(.+?) (?:by|for|after) (?:doing|completing|meeting) (.+)")
_MAKES = re.compile(r"(?i)(.+?) (?:will )?makes? (you|someone|an? \w+) (.+)")
_WHO_DOES = re.compile(r"(?i)(.+?) (?:who|that|which) (?:does|do|(?P<perfect>ha(?:s|ve)) done) (.+)")
_DONE = re.compile(r"(?i)\b(ha(?:ve|s)) done (?=\w+ (?:\w+ )?of (?:the|these))")
_ONCE = re.compile(r"(?i)(?<=\w)(?<!at)(?<!than),? (?:once|as soon as) (?=you |they |it |he |she |all |any |both )")
_LIST = r"(?:(?:on|in) (?:this|the following|the) (?:check)?list(?: below)?|(?:listed )?below)"
_LABEL = r"\(\w{1,3}\)"
# Other ways to say how much of a list must hold.
_POINTERS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (rf"\b(?:everything|(?:every|each) (?:item|point|statement)) {_LIST}", "all of the following"),
        (rf"\b(?:anything|any (?:item|point|statement)) {_LIST}", "any of the following"),
        (rf"\bthe (?:conditions|criteria|requirements|items) (?=[oi]n ){_LIST}", "the following"),
        (rf"(?:{_LABEL},? )+and {_LABEL}(?: below)?$", "all of the following"),
        (rf"(?:{_LABEL},? )+or {_LABEL}(?: below)?$", "any of the following"),
        (
            r"\ball (?:two|three|four|five) (?:boxes|conditions|criteria|requirements|tests|checks)\b(?! below)",
            "all of these",
        ),
        (r"\bin (?:each|all) of (?:the following|these) (?:cases|situations|circumstances)$", "if any of these apply"),
        (r"\bin (?:the following|these) (?:cases|situations)$", "if any of these apply"),
    )
]
_IN_WAYS = re.compile(r"(.+) in (?:(?:any |either )?(?:one )?of )?(?:these |the following )?(?:two |three |four )?ways")
_DOES_TO = re.compile(
    r"(.+?) (?:is enough to |will )?(disqualif(?:y|ie)|exclude|invalidate|void|suspend|block|ground)s? (an? [a-z ]+)"
)
_ROSTER = re.compile(
    r"(?:Our |The |Current )?((?:[A-Za-z-]+ )?(?:[A-Za-z]{2,}[^s\W]s|[Ss]taff))(?: (?:on|in|this|today).*)?"
)
_NAME = re.compile(r"(?:[A-Z][\w'-]*|#?\d+\w?)(?: (?:[A-Z][\w'-]*|#?\d+\w?)){0,2}")
_SUBJECTS = re.compile(
    r"(?:The following|These|(?:All|Any|Each) of the following)"
    r"(?: (?:[a-z-]+ ){0,2}?(?:[a-z]+s|people|staff|children))??"
    r" (?P<verb>are|have|do|can|may|must|cannot|will|get|need|pay|count|qualify|receive|require|go)(?P<rest> .+)"
)
_SINGULAR = ("a", "an", "any", "every", "each", "anyone", "anybody", "anything", "everyone", "someone", "whoever")
_STATES = ("be", "qualify", "get", "earn", "receive", "become", "count", "pass", "win")


def _each(items: Sequence[Item], start: str) -> list[Item]:
    def whole(text: str) -> str:
        if duty := _OWN_DUTY.match(text):
            return _each([Item(text[duty.end() :], "", ())], duty[1].lower())[0].text
        first, _, rest = text.partition(" ")
        if bare(first) in LISTS["pronouns"] or (is_clause(text) and bare(first) in LISTS["articles"]):
            return text
        if bare(first) == "not" and " " not in start and rest:  # "must not have"
            return f"{start} are not {rest[3:]}" if rest.startswith("be ") else f"{start} do not {rest}"
        return f"{start} {'are' if bare(first) == 'be' else first.lower()} {rest}".strip()

    return [item._replace(text=whole(item.text)) for item in items]


def _pointer_and_rest(text: str) -> tuple[str, str] | None:
    found = POINTER.match(text)
    return (found[0], text[found.end() :].strip()) if found else None


def aim_with_subject(lead: str, texts: Sequence[str]) -> str:
    """ "To qualify, you must", for "To qualify" over "you must be retired"."""
    is_aim = re.fullmatch(r"(?i)(?:in order )?to [^,]+", lead) and any(map(_OWN_DUTY.match, texts))
    return f"{lead}, you must" if is_aim else lead


def with_if(lead: str, items: Sequence[Item], guesses: list[str]) -> tuple[str, Sequence[Item]]:
    """The same lead-in and items, worded with "if" where they can be."""
    lead = _DONE.sub(r"\1 ", _ONCE.sub(" if ", lead))
    for pattern, plain in _POINTERS:
        lead = pattern.sub(plain, lead)
    if found := _IN_WAYS.fullmatch(lead):
        doing = [item._replace(text=re.sub(r"(?i)^by ", "", item.text)) for item in items]
        if all(item.text.partition(" ")[0].endswith("ing") for item in doing):
            return f"{found[1]} if any of these", _each(doing, "you are" if lead.startswith("You") else "they are")
    if (found := _DOES_TO.fullmatch(lead)) and POINTER.fullmatch(found[1]):
        done = f"{found[2].removesuffix('s').removesuffix('e')}ed".replace("yed", "ied")
        return f"{found[3].capitalize()} is {done} if {found[1].lower()}", items
    if aimed := _AIM_FIRST.fullmatch(lead) or _AIM_LAST.fullmatch(lead):
        who, (verb, _, rest) = aimed["who"], aimed["aim"].partition(" ")
        is_plural = who.lower() == "you" or " " not in who
        verb = (
            ("are" if is_plural else "is")
            if verb == "be"
            else f"can {verb}"
            if verb not in _STATES
            else verb
            if is_plural
            else third_person(verb)
        )
        pronoun, pointer = "you" if who.lower() == "you" else "they", POINTER.search(aimed["rest"])
        stem = (aimed["rest"][: pointer.start()] if pointer else aimed["rest"]).strip()
        stem = re.sub(r"^(?:meet|satisfy|fulfill?|do)$", "", re.sub(r"^be\b", "are", stem))
        if not pointer or not re.search(r"(?i)\b(?:any|every)|enough|suffic", aimed["rest"][pointer.end() :]):
            guesses.append(REQUIRED)
        count = pointer[0] if pointer else "" if any(item.joint for item in items) else "all of the following"
        own = (
            _each(items, f"{pronoun} {stem}".strip())
            if stem
            or not all(is_clause(one.text) and not re.match(rf"(?:be|have|\w+ {_MUST}) ", one.text) for one in items)
            else items
        )
        return f"{who[0].upper()}{who[1:]} {verb} {rest} if {count}".replace("  ", " ").strip(), own
    pronoun = "you" if lead.lower().startswith("you") else "they"
    if (found := _BY_DOING.fullmatch(lead)) and POINTER.fullmatch(found[2]):
        is_doing = all(item.text.partition(" ")[0].endswith("ing") for item in items)
        is_said = all(bare(item.text.partition(" ")[0]) in LISTS["pronouns"] for item in items)
        return (f"{found[1]} if {found[2]}", _each(items, f"{pronoun} are")) if is_doing or is_said else (lead, items)
    if (found := _MAKES.fullmatch(lead)) and POINTER.fullmatch(found[1]):
        subject = found[2].capitalize()
        pronoun, is_doing = "you" if subject == "You" else "they", items[0].text.partition(" ")[0].endswith("ing")
        own = _each(items, f"{pronoun} {'are' if is_doing else 'have'}")
        return f"{subject} {'are' if subject == 'You' else 'is'} {found[3]} if {found[1].lower()}", own
    if (found := _WHO_DOES.fullmatch(lead)) and (cut := _pointer_and_rest(found[3])) and cut[1]:
        return f"{found[1]} {cut[1]} if {cut[0]}", _each(items, "they have" if found["perfect"] else "they")
    return lead, items


def lists_subjects(lead: str) -> bool:
    """As "The following people get in free" does."""
    found = _SUBJECTS.fullmatch(lead)
    return bool(found and not re.search(r"(?i)\b(?:appl(?:y|ies)|if|when|unless|true|hold|follows?|required)\b", lead))


def of_subjects(lead: str, items: Sequence[Item]) -> list[str]:
    """The lead-in's verb said of each item."""
    found = _SUBJECTS.fullmatch(lead)
    assert found
    statements = []
    for text, _, inner, *_ in items:
        words = bare_words(text)
        is_phrase = not is_clause(text) or not LISTS["relatives"].isdisjoint(words) or looks_third_person(words[-1])
        if inner or not words or not (is_phrase or looks_third_person(words[0])) or words[0] in LISTS["pronouns"]:
            raise Unclear(f'it is unclear how "{text}" continues its lead-in')
        verb, rest = found["verb"], found["rest"]
        if words[0] in _SINGULAR or (text[0].isupper() and not any(map(looks_third_person, words[:2]))):
            verb = {"are": "is", "have": "has", "do": "does"}.get(
                verb, verb if verb in AUXILIARIES else third_person(verb)
            )
        statements.append(f"{text[0].upper()}{text[1:]} {verb}{rest}")
    return statements


def of_roster(lead: str, texts: Sequence[str]) -> list[str]:
    """For names under "Members", and for "is a nurse" under "Ann". Empty for any other list."""
    texts = [text.rstrip(".,;") for text in texts]
    are_names = all(_NAME.fullmatch(re.sub(r" \([a-z ]+\)$", "", text)) for text in texts)
    if are_names and texts[1:] and (found := _ROSTER.fullmatch(lead)) and bare(found[1]) not in LISTS["title_nouns"]:
        return [f"{', '.join(texts[:-1])} and {texts[-1]} are {found[1].lower()}"]
    verbs = [text.partition(" ")[0] for text in texts if " " in text]
    are_verbs = all(verb in ("is", "has", "was", "can", "does") or looks_third_person(verb) for verb in verbs)
    is_name = _NAME.fullmatch(lead) and not looks_third_person(lead.lower()) and bare(lead) not in LISTS["title_nouns"]
    is_said = is_name and len(verbs) == len(texts) and are_verbs and all(map(str.islower, verbs))
    return [f"{lead} {text}" for text in texts] if is_said else []


def may_lead(lead: str) -> bool:
    """Whether `with_if` rewords it."""
    reworded = with_if(lead, [Item("doing", "", ())], [])[0]
    return reworded != lead and bool(POINTER.search(reworded) or _AIM_FIRST.fullmatch(lead))
