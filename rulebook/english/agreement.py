"""Choosing among readings. A text repeats its phrases, so the reading that fits the other sentences is the likelier."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any

from deduction.logic.formulas import EXCEPTION, MENTIONED, NAMED, atoms_in, kind_of, terms_of
from deduction.logical_form import Atom, Variable
from rulebook.english.meaning.phrases import is_spelled_out
from rulebook.english.meaning.readings import Reading

_NEARLY = 0.75  # more than the chosen reading costs
_VOUCHES_WITHIN = 1.0
_UNMET, _CLASH = 0.9, 1.3
# A new phrase costs little, or the reading that runs the most words together would always win.
_NEW, _SHARED = 0.6, 0.4
_TOLD = 0.2  # the misfit by which the text tells against an alternative
# "Its load exceeds its limit" compares two values, which a table may give, unless a sentence states it in those words.
_IN_WORDS = re.compile(
    r"(?:(?:more|less|fewer|greater|higher|lower|larger|smaller|later|earlier) than|exceed|equal(?: to)?"
    r"|of _ be (?:above|below|over|under|within|before|after)) the [\w ]+ of _"
    r"|of _ (?:exceed|be (?:more|less|greater) than) _$"
)
_UNSTATED = 4.0
Uses = Counter[Any]  # for each phrase, how many sentences have it


def note_links(readings: Sequence[Reading]) -> None:
    """Adds to each reading's phrases what it gives to other sentences, and the kinds that its names fill slots with."""
    kinds: dict[Any, set[str]] = {}
    for reading in readings:
        for atom in _stated(reading):
            if noun := kind_of(atom.verb.removesuffix(" of _")):
                kinds.setdefault(atom.subject, set()).add(noun.split()[-1])
    for reading in readings:
        phrases = reading.notes.phrases
        for atom in (atom for atom in _stated(reading) if not kind_of(atom.verb)):
            for at, term in enumerate(terms_of(atom)):
                phrases.update({("slot", atom.verb, at, kind): 0.0 for kind in kinds.get(term, ())})
        phrases.update({("typed", *key[1:3]): 0.0 for key in list(phrases) if key[0] == "slot"})
        for form in (form for form in reading.forms if not form.necessary):
            for verb in (atom.verb for atom in atoms_in(*form.conclusions)):
                phrases["give", verb] = 0.0
                phrases.update({("give", f"_ be {word}"): 0.0 for word in kind_of(verb).split()[:-1]})
        phrases.update({("give", f"_ be {noun[0]}"): 0.0 for noun in reading.notes.nouns if noun[1:]})


def _stated(reading: Reading) -> Iterator[Any]:
    forms = (form for form in (*reading.forms, *reading.notes.implied) if not form.conditions)
    return (atom for form in forms for atom in atoms_in(*form.conclusions) if atom.verb != NAMED)


def _needs(reading: Reading) -> set[str]:
    """The verbs of its conditions, but for kinds and owners, which a text may leave unsaid."""
    nouns = {" ".join(noun) for noun in reading.notes.nouns}
    verbs = {atom.verb for form in reading.forms for atom in atoms_in(*form.conditions)} - {NAMED, MENTIONED}
    verbs = {verb for verb in verbs if " of _" not in verb and not is_spelled_out(verb)}
    return {verb for verb in verbs if kind_of(verb) not in nouns and verb[0] != EXCEPTION}


def _compares_in_words(atom: Atom) -> bool:
    return bool(_IN_WORDS.search(atom.verb)) or (atom.verb == "_ exceed _" and not isinstance(atom.subject, Variable))


def misfit(reading: Reading, uses: Uses, vouched: Container[Any] = ()) -> float:
    """The cost of phrases that no other sentence has, conditions that none meets, and terms of the wrong kind."""

    def lacks(*phrase: Any) -> bool:
        return uses[phrase] <= (phrase in vouched)

    phrases = reading.notes.phrases
    slots = {key[1:3] for key in phrases if key[0] == "slot"}
    fitting = {key[1:3] for key in phrases if key[0] == "slot" and not lacks(*key)}
    clashes = len({slot for slot in slots - fitting if not lacks("typed", *slot) and not is_spelled_out(slot[0])})
    costs = [*phrases.items(), *((("give", verb), _UNMET) for verb in _needs(reading))]
    conditions = (atom for form in reading.forms for atom in atoms_in(*form.conditions))
    compared = [atom.verb for atom in conditions if _compares_in_words(atom)]
    if compared and all(lacks("give", verb) for verb in compared):
        costs.append((("give", compared[0]), _UNSTATED / _NEW))
    return sum(cost * (_NEW if lacks(*phrase) else -_SHARED) for phrase, cost in costs) + _CLASH * clashes


def ranked(readings: Iterable[Reading], uses: Uses, vouched: Container[Any] = ()) -> list[Reading]:
    """The best, then those that cost little more and that the rest of the text does not tell against."""
    misfits = ((misfit(reading, uses, vouched), reading) for reading in readings)
    scored = [(extra, reading._replace(cost=reading.cost + extra)) for extra, reading in misfits]
    scored.sort(key=lambda pair: pair[1].cost)
    least, best = scored[0]
    return [reading for extra, reading in scored if reading.cost < best.cost + _NEARLY and extra < least + _TOLD]


def agreed(sentences: Sequence[Sequence[Reading]]) -> tuple[list[list[Reading]], Uses]:
    """First every likely reading vouches for its phrases, and then only each chosen one."""
    note_links([reading for readings in sentences for reading in readings])
    likely = ([each for each in readings if each.cost < readings[0].cost + _VOUCHES_WITHIN] for readings in sentences)
    vouched = [{phrase for reading in readings for phrase in reading.notes.phrases} for readings in likely]
    uses = Counter(phrase for phrases in vouched for phrase in phrases)
    found = list(map(list, sentences))
    for at in [at for at, readings in enumerate(sentences) if readings[1:]] * 2:
        found[at] = ranked(sentences[at], uses, vouched[at])
        uses.subtract(vouched[at])
        vouched[at] = set(found[at][0].notes.phrases)
        uses.update(vouched[at])
    return found, uses
