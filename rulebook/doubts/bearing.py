"""What an answer rests on, in words and names, so that a sentence outside its proof can be held against it."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from deduction.logic.atoms import MENTIONED, NAMED, atoms_in, terms_of
from deduction.logic.clauses import DENIAL, EXCEPTION, GROUP, STATED, Row
from deduction.logic.datalog import Solver
from rulebook.doubts.likeness import stems
from rulebook.english import Reading
from rulebook.english.lexicon import entry
from rulebook.english.unread_words import SIGNS
from rulebook.theory import Theory

_SHARED_LETTERS = 6  # "suspension" and "suspended" are one clue


@lru_cache(maxsize=2**14)
def clues(text: str) -> frozenset[str]:
    """Its content words, cut short so that the forms of one word meet."""
    words = re.findall(r"[^\W\d_]{2,}", text.lower())
    return frozenset(word[:_SHARED_LETTERS] for word in stems(" ".join(words)) - stems(" ".join(SIGNS["light"])))


def has_sign(text: str, *lists: str) -> bool:
    """Whether it has a form of a word in one of these lists of `doubts.toml`."""
    words = re.findall(r"[a-z]+", text.lower().replace("n't", " not"))
    forms = {form for word in words for form in (word, entry(word).singular, *_lemmas(word))}
    return any(not forms.isdisjoint(SIGNS[name]) for name in lists)


def _lemmas(word: str) -> list[str]:
    return [lemma for cost, lemma in entry(word).verbs.values() if cost < 1]


def plain_verb(verb: str) -> str:
    return verb.lstrip(EXCEPTION + DENIAL + STATED)


def _is_said(verb: str) -> bool:
    return verb[0] != GROUP and verb not in (NAMED, MENTIONED) and "\0" not in verb


class Bearing:
    def __init__(self, theory: Theory, solver: Solver, asked: Reading, is_stated: bool) -> None:
        """`is_stated` is whether the answer is a fact as the text gives it."""
        assert asked.asked
        self._theory, self._solver, self.is_stated = theory, solver, is_stated
        self.is_open = bool(asked.asked.wanted)  # it may be about anyone
        self.asked = [(atom.verb, *terms_of(atom)) for atom in atoms_in(asked.asked.condition) if _is_said(atom.verb)]
        self.goals = [goal for goal in solver.goals if _is_said(goal[0])]
        self.verbs = {plain_verb(goal[0]) for goal in self.goals}

    def words_in(self, rows: Iterable[Row]) -> frozenset[str]:
        parts = {part for row in rows for part in row if type(part) is str}
        return clues(" ".join(sorted(part for part in parts if part not in self._names or part[0] == "_")))

    @cached_property
    def _names(self) -> set[Any]:
        rows = (*self.asked, *self.goals, *self._solver.values)
        return {term for row in rows for term in row[1:] if self._theory.is_named(term)}

    @cached_property
    def true(self) -> list[Row]:
        return [row for row, value in self._solver.values.items() if value and _is_said(row[0])]

    @cached_property
    def subjects(self) -> set[Any]:
        """Whom it asks about, and whatever else a fact that it uses is about."""
        rows = (*self.asked, *self.true)
        return {term for row in rows for term in row[1:] if type(term) is str}

    @cached_property
    def words(self) -> frozenset[str]:
        return self.words_in(self.goals) | self.words_in(self.asked)

    @cached_property
    def derived(self) -> dict[Row, int]:
        """What the text's rules concluded, each with its statement."""
        reasons = ((row, self._solver.reasons[row]) for row in self.true)
        return {row: source for row, (source, used, *_) in reasons if source >= 0 and used and not used[0].is_fact}

    @cached_property
    def failed(self) -> list[Row]:
        """What was looked for and not found, but for exceptions."""
        values, goals = self._solver.values, self._solver.goals
        return [goal for goal in self.goals if goal[0][0] == "_" and not any(map(values.get, goals[goal][0]))]

    @cached_property
    def sources(self) -> set[int]:
        return {instance[0] for instance in self._solver.reasons.values()}
