"""Every word counts: the words of logic, amount, time and hedging that a sentence has and its formulas lack."""

import re
from collections import Counter
from typing import Any

from deduction.logic.formulas import atoms_in, every, signed, terms_of
from deduction.logical_form import Implication
from deduction.word_lists import read_lists
from rulebook.english.lexicon import CLOSED, LISTS, PLURAL, entry
from rulebook.english.meaning.conditions import Notes

SIGNS = {name: frozenset(words) for name, words in read_lists("doubts", "rulebook.english").items()}
_HEDGE = re.compile(
    rf"(?i)\b(?:{'|'.join(sorted(SIGNS['hedges']))}|(?:could|should|may) (?:not )?have (?:been|\w+ed|paid)|used to"
    r"|may be able|(?:should|ought to) be (?:allowed|permitted)|would-be|\w+-to-be"
    r"|(?:is|are|was|were) (?:said|thought|believed|about|due|going) to"
    r"|in (?:theory|principle)|will have \w+(?:ed|id)|(?:I|we) (?:think|believe|hear)"
    r"|^(?:last|next) \w+(?=.*\b(?:may|can|could|must)\b))\b(?!-)|\(\?\)"
)
_REPORTED = re.compile(rf"_ (?:{'|'.join(sorted(SIGNS['reporting']))}) (?:to|that) ")
_ARITHMETIC = re.compile(
    r"(?i)(?:%|percent|half|third|quarter|twice|times)(?: of)? (?:the|its|their|his|her|your)\b|\btop \d+"
    r"|\b(?:plus|minus) (?:the|its|their|his|her|your)\b|\b(?:multiplied|divided) by|\bsum of|\badded to"
    r"|\d(?: \w+ (?:before|after)|%?(?: (?!is |are )\w+)? (?:more|less|\w+er) than)"
    r" (?:the|its|their|his|her|your)\b"
)
_SUM = re.compile(r"\d(?: (?!is |was )\w+)? (?:plus|minus|times) [$£€]?\d+|\bplus [$£€]?\d+")
_TRAILING_MINUS = re.compile(r"\d[-–−](?=[.,;]?(?: |$))(?!,? (?:(?:and|or|to) )?\d)")  # and not "5- or 10-year"
_WAIVER, _DENIAL = re.compile(r"\b(?:waived|exempt\w*)\b"), re.compile(r"(?i)n't|\b(?:no\w*|cannot|never)\b")
_TIMES = "|".join([r"\w+day", "night", "summer", "winter", *LISTS["times"], *LISTS["months"]])
_EXCEPT_WHEN = re.compile(rf"(?i)\b(?:except|but not|other than) (?:on|at|in|during) (?:\w+ )?(?:{_TIMES})s?\b")
_OR_BETTER = re.compile(r"\b(?:or|and) (better|worse|above|higher|lower)\b(?! (?:than|the|an?|its|their|[A-Z\d]))")
_IS_AT = re.compile("_ be (?:on|at|in|during) ")
_COMPOUND = re.compile(r"\ban? ([a-z]+) ([a-z]+ed) ([a-z]+)")  # "a state funded school"
_ENDS_AT = frozenset({"until", "till", "til"})
_ANOTHER = re.compile(r"\b(?:has|of|in|at|for|from) (another|a different) ")
_CHANGE = re.compile(r"_ (?:gain|add|accrue) #")
_VERSION = re.compile(r"(?i)\bversion (?:\w+ ){1,4}(\d+\.\d\d+)")
_RANKING = re.compile(rf"(?i)\b(?:{'|'.join(LISTS['computed'])})\b")


def _phrases(forms: tuple[Implication, ...], notes: Notes) -> list[str]:
    """The names of its properties, and of its things that are no proper names."""
    atoms = [atom for form in forms for atom in atoms_in(*form.conditions, *form.conclusions)]
    terms = (term for atom in atoms for term in terms_of(atom) if type(term) is str and term not in notes.individuals)
    return [*(atom.verb.replace(" must not ", " must ") for atom in atoms), *terms]


def _ranking(text: str, phrases: list[str], notes: Notes, uses: Counter[Any]) -> str:
    """The "highest" of "the highest score", unless the text uses it as a plain label elsewhere."""
    for found in _RANKING.finditer(text):
        word = found[0].lower()
        is_place = word.endswith("er") and text[: found.start()].lower().endswith("the ")  # "the lower deck"
        is_looked_up = any(re.fullmatch(rf"_ have {word} .* of #", phrase) for phrase in phrases)  # as a column is
        is_modifier = uses["noun", word] == 1 and any(word in noun[:-1] for noun in notes.nouns)
        if is_modifier and not (is_place or is_looked_up):
            return word
    return ""


def _misreading(text: str, forms: tuple[Implication, ...], phrases: list[str]) -> str:
    """For wordings that the grammar takes, but in another sense."""
    denied = (head.atom.verb for form in forms for head in signed(every(*form.conclusions)) if not head.positive)
    if (waiver := _WAIVER.search(text)) and not _DENIAL.search(text) and any(" can " in verb for verb in denied):
        return f'has "{waiver[0]}" after a right, and may lift its condition or the right; say who may'
    conditions = (atom.verb for form in forms for atom in atoms_in(*form.conditions))
    if (when := _EXCEPT_WHEN.search(text)) and any(map(_IS_AT.match, conditions)):
        return f'has "{when[0]}", which was read as a place; write it with "unless"'
    if (rank := _OR_BETTER.search(text)) and any(rank[1] in phrase.split() for phrase in phrases):
        return f'has "{rank[0]}", but nothing gives the order; list the cases'
    for compound in _COMPOUND.finditer(text):
        last = entry(compound[3])
        is_noun = compound[3] not in CLOSED and not last.describes and last.noun < 1 and last.number != PLURAL
        if is_noun and {f"_ be {compound[2]} _", f"_ be {compound[2]} {compound[3]}"}.intersection(phrases):
            return f'has "{compound[0]}", which was read as a clause; write "{compound[1]}-{compound[2]}"'
    for atom in atoms_in(*(head for form in forms if not form.conditions for head in form.conclusions)):
        if entry(atom.subject).number == PLURAL and re.search(rf"\bto {re.escape(atom.subject)}\b", text):
            return f'has "{atom.subject}", which was read as one thing; make it the subject'
    return ""


def unread_words(text: str, forms: tuple[Implication, ...], notes: Notes, uses: Counter[Any]) -> str:
    """Why the forms may not say what the text does. It is empty if they do."""
    phrases, is_rule = _phrases(forms, notes), any(form.conditions for form in forms)
    is_label = any(uses["noun", word] > 1 for word in _HEDGE.findall(text))  # two sentences have "a likely winner"
    if (hedge := _HEDGE.search(text)) and not is_label:
        return f'hedges with "{hedge[0]}", which no rule or fact can hold; say what is so'
    if any(_REPORTED.match(phrase) and uses["pattern", phrase] < 2 for phrase in phrases):
        return "tells what is said or meant, and not what is so"
    if not is_rule and (another := _ANOTHER.search(text)):
        return f'has "{another[1]}", and no fact can say other than what; name it, or give the total'
    if any(_CHANGE.match(phrase) and uses["pattern", phrase] < 2 for phrase in phrases):
        return "may change a total, which is not worked out; state the total"
    if version := _VERSION.search(text):
        return f"has the version {version[1]}, which does not compare as a number; give its parts apart"
    arithmetic = _SUM.search(text) or (is_rule and _ARITHMETIC.search(text))
    if words := arithmetic[0] if arithmetic else is_rule and _ranking(text, phrases, notes, uses):
        return f'has "{words}", which was read as words and not worked out; state the result as a fact'
    if reason := _misreading(text, forms, phrases):
        return reason
    if _TRAILING_MINUS.search(text):
        return "has a dash after a number, which may be a minus; put the sign first, or drop it"
    for word, *rest in (name.split()[1:] for name in notes.individuals if name.startswith("subject ")):
        has_no_noun = all(entry(part).noun > 1 for part in (word, *rest))  # "the overdue" are whoever is overdue
        if has_no_noun and entry(word).describes and f"the {word}" in text.lower():
            return f'has "the {word}", which was read as one thing; write "those who are {word}"'
    # What a rule gives "until noon" is never taken to be given without that limit.
    heads = (head for form in forms if form.conditions for head in signed(every(*form.conclusions)))
    given = {head.atom.verb for head in heads if head.positive}
    for phrase in phrases:
        for word in sorted(SIGNS["logic"].intersection(phrase.split()) - (_ENDS_AT if phrase in given else set())):
            if max(uses["pattern", phrase], uses["noun", word]) < 2 and re.search(rf"\b{word}\b(?!-)", text):
                return f'has "{word}", which was read only as part of a name; use "if" or "unless"'
    return ""
