"""What the name of a column says, as logical forms. The reader gets sentences with stand-ins, and no identifier."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from deduction.logic.formulas import NAMED, claim, terms_of
from deduction.logical_form import Implication, Literal, Quantity
from rulebook.definitions import X, Y
from rulebook.english import ReadBook, Unreadable
from rulebook.english.lexicon import AUXILIARIES, LISTS, PREPOSITIONS, entry, inflected
from rulebook.english.meaning.conditions import Notes
from rulebook.english.numbers import SCALES
from rulebook.english.units import unit_named
from rulebook.tables.rows import in_words

OBJECT, NUMBER, DATE = "Obj", "7919", "1979-07-19"
KINDS = frozenset(LISTS["cells"]["kind_columns"])
Meaning = tuple[list[Implication], Notes]
_STAND_INS = {"Subj": "\0subject", OBJECT: "\0object"}
_SCALED = re.compile(r"(?i)(.+?)[ _(\[]+(?:in[ _])?([$£€]?) ?'?(000|k|bn|thousand|million|billion|(?<=[$£€])m)s?[)\]]?")


def without_scale(column: str) -> tuple[str, int]:
    """ "Sales £" and 1,000, of "Sales (£000)"."""
    if not (found := _SCALED.fullmatch(column.strip())):
        return column, 1
    scale = found[3].lower()
    return f"{found[1]} {found[2]}", SCALES[{"000": "thousand", "m": "million"}.get(scale, scale)]


def words_and_unit(column: str, is_measure: Callable[[str], bool]) -> tuple[str, str]:
    """ "Weight" and "kg", of "weight_kg". The "id" of "manager_id" says nothing.

    "Sick_days" keeps its days, unless the rules measure what is left without them.
    """
    words = in_words(column).split()
    if words[1:] and (unit := unit_named(words[-1])):
        rest = " ".join(words[: -2 if words[-2] == "in" else -1])
        is_marked = column.rstrip()[-1] in ")]" or words[-2] == "in" or len(words[-1]) < 4 or "/" in unit
        if is_marked or (is_measure(rest) and not is_measure(" ".join(words))):
            return rest, unit
    if words[1:2] == ["of"] and words[2:] and (unit := unit_named(words[0])) and is_measure(" ".join(words[2:])):
        return " ".join(words[2:]), unit  # "years_of_service"
    return " ".join(words[:-1] if words[1:] and words[-1] in ("id", "ids") else words), ""


def takes_a_thing(relation: str) -> bool:
    """Whether a number after it may well be an identifier, as in "reports to 1042"."""
    words = relation.split()
    return bool(words) and (words[0] in AUXILIARIES or words[-1] in PREPOSITIONS or entry(words[0]).noun > 0.5)


def is_a_quality(relation: str) -> bool:
    """Whether 1 and 0 under it can only mean yes and no, as under "is_banned" and not under "children"."""
    words = relation.split()
    return bool(words) and (words[0] in AUXILIARIES or entry(words[-1]).describes or entry(words[-1]).noun > 0.5)


def dated_wordings(relation: str) -> list[str]:
    """Also "was hired on", for "hired" and for "hire date"."""
    first, *rest = [word for word in relation.split() if word not in ("date", "of", "on", "at")] or ["date"]
    verbs = {form: lemma for form, (cost, lemma) in entry(first).verbs.items() if cost < 1}
    done = first if "past" in verbs else inflected(first, "VBN") if "base" in verbs else ""
    done = "born" if first == "birth" else done
    said = [f"was {done} on {DATE}", f"{done} on {DATE}"] if done and not rest else []
    said += [f"{first} on {DATE}"] * ("s" in verbs and not rest)
    return said + (wordings(relation, DATE, True) if not said or "date" in relation else [])


def wordings(relation: str, value: str, is_number: bool = False) -> list[str]:
    """The sentences that a row may stand for. `value` is empty, a stand-in, or words."""
    first, *rest = relation.split()
    last, named = relation.split()[-1], " ".join(rest)
    is_words, is_label = value not in ("", OBJECT) and not is_number, relation in ("is a", "is an", "isa", "a")
    owned = [f"'s {relation} is {value}", *([f"has {value} {relation}"] if is_words else [])]
    if relation in KINDS and is_words:
        kind = f"is a {value}" if entry(value.split()[-1]).noun < 1 else f"is {value}"
        return [kind] if is_label or relation == "is" else [kind, *owned]
    if is_label:
        return []
    if first in AUXILIARIES:
        if value and first == "has" and rest and last not in PREPOSITIONS and "past" not in entry(rest[0]).verbs:
            return [f"'s {named} is {value}"]
        has_noun = (first == "is" and last in ("of", "for")) if value else first in ("is", "has")
        return [f"{relation} {value}", *([f"{first} a {named} {value}"] if has_noun else [])]
    forms = {form for form, (cost, _) in entry(first).verbs.items() if cost < 1}
    is_order = value and "base" in forms and (last in PREPOSITIONS or entry(first).noun > 0.5)  # "report to"
    as_verb = [f"{relation} {value}"] if is_order or forms & {"s", "past"} else []
    if not value:
        return [
            *as_verb,
            f"is {relation}",
            *([f"is a {relation}", f"has a {relation}"] if entry(last).noun < 1 else []),
        ]
    if last in PREPOSITIONS and last != "of" and "s" in forms:
        return as_verb
    if last in PREPOSITIONS:
        as_noun = [f"is a {relation} {value}"] if rest and entry(first).noun < 1 else []
        return [*(as_verb if last != "by" else ()), f"is {relation} {value}", *as_noun]
    if entry(last).noun >= 1 or ("s" in forms and not (is_number or rest)):
        return as_verb or [f"is {relation} {value}"]
    within = [f"is in {value}"] if relation in LISTS["cells"]["group_columns"] and not is_number else []
    return [*as_verb, *owned, *within, *([f"is in the {value} {relation}"] if is_words else [])]


def meanings(book: ReadBook, row: Literal, sentences: Sequence[str], denies: bool = False) -> Iterator[Meaning]:
    """For each of the sentences that can be read, the rules from a `row` of the table to what it says."""
    for sentence in sentences:
        with suppress(Unreadable):
            reading = book.fact(f"Subj {sentence.strip()}.".replace(" 's", "'s"), _STAND_INS)
            facts = (form for form in (*reading.forms, *reading.notes.implied) if not form.conditions)
            stated = (part for form in facts for part in form.conclusions if isinstance(part, Literal))
            forms = []
            for atom, positive in (part for part in stated if part.atom.verb != NAMED):
                head = Literal(
                    claim(atom.verb, *(_in_row(term, row) for term in terms_of(atom))).atom, positive != denies
                )
                if (is_about_row := X in terms_of(head.atom)) or not denies:
                    forms.append(Implication((row,) if is_about_row else (), (head,)))
            reading.notes.implied.clear()
            yield forms, reading.notes


def _in_row(term: Any, row: Literal) -> Any:
    """What a stand-in is for. The status of one who is gold must not be that of one who is silver."""
    if isinstance(term, Quantity):
        return Y if NUMBER in term.text or DATE in term.text else term
    values = (value for value in row.atom.object if type(value) is str)
    return " ".join([term, *values]) if "\0subject's" in term else {"\0subject": X, "\0object": Y}.get(term, term)
