"""One reading of a question in the closed world, ready to be solved as the text stands or as a doubt would have it."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from deduction.logic.clauses import GROUP, IMPLIED, Row, query_clauses
from deduction.logic.datalog import Solver
from deduction.logic.formulas import NAMED, atoms_in, conjuncts, filled, is_compound, variables_in
from deduction.logical_form import Implication, Literal
from rulebook.english import Reading
from rulebook.english.lexicon import personhood
from rulebook.english.writing import Wording
from rulebook.theory import FIRST_GUESS, Program, Theory
from rulebook.vocabulary import Vocabulary

_GOAL = f"{GROUP}question"
_QUESTION, _TRIED = IMPLIED - 2, FIRST_GUESS + 1  # the sources of the question's words, and of what a doubt adds
# Only verbs whose object is never a person: one may also confide in, work for or belong to someone.
_PLACES = re.compile(r"_ (?:(?:be|work|live|study|be based|be employed) (?:in|at)|be (?:member|head|part) of) _")


class Query:
    def __init__(self, theory: Theory, reading: Reading) -> None:
        assert reading.asked
        self.theory, self.reading, self.asked = theory, reading, reading.asked
        self.wording = Wording([reading.notes], theory.wording)
        vocabulary = Vocabulary([(_QUESTION, reading.forms, reading.notes)], theory.vocabulary)
        self.program = Program(theory.program.exceptions)
        kinds = filter(_says_a_kind, reading.notes.implied)
        supposed = (Implication((), (fact,)) for fact in self.asked.supposed)
        self.program.add([*vocabulary.definitions, *kinds, *supposed], IMPLIED)
        first = FIRST_GUESS - len(theory.guesses)
        self.guesses = {first - at: guess for at, guess in enumerate(theory.near.guesses(vocabulary, self.wording))}
        for source, guess in self.guesses.items():
            self.program.add(guess.forms if guess.taken else (), source)
        wanted = [self.asked.wanted] if self.asked.wanted else []
        self.program.index.add_clauses(query_clauses((_GOAL, *wanted), self.asked.condition))
        self.goal = (_GOAL, *[None] * len(wanted))

    @property
    def form(self) -> str:
        """In plain English. Left as a variable, the "who" of "Who does not own a van?" would read as "none"."""
        asked = self.asked
        if asked.wanted and is_compound(asked.condition, "not"):
            words = ("who", "what") if asked.is_open else ("someone", "something")
            return self.wording.clause(filled(asked.condition, {asked.wanted: words[not asked.is_person]}))
        return self.wording.forms(self.reading.forms)

    def solver(self, add: Sequence[Implication] = (), drop: Sequence[int] = (), doubtful: bool = False) -> Solver:
        table = self.theory.table.rows if self.theory.table else None
        solver = Solver([self.theory.program.index, self.program.index], table, set(drop), doubtful)
        return solver.add(self.program.compiled(add, _TRIED))

    def rows(self, solver: Solver) -> list[Row]:
        """Those for things with names, if there are any: "a voucher" is seldom who was asked for."""
        rows, wanted = solver.lookup(self.goal), self.asked.wanted
        if not wanted:
            return rows
        rows = [row for row in rows if row[1] not in self._things and ("'s " not in row[1] or not self.asked.is_open)]
        atoms = list(atoms_in(self.asked.condition))
        if any(wanted in atom.object for atom in atoms) or all(wanted != atom.subject for atom in atoms):
            return rows
        named = [row for row in rows if self.theory.is_named(row[1])]
        return named or [row for row in rows if row[1] not in self.theory.generic]

    def outcome(self, solver: Solver) -> dict[Row, bool | None]:
        """What a doubt must leave as it is: each match that is not false, or else the one answer."""
        values = {row: solver.values[row] for row in self.rows(solver)}
        return values if self.asked.is_open or not values else {self.goal: any(values.values()) or None}

    @cached_property
    def _things(self) -> set[Any]:
        """What "who is not away?" leaves out: things, unless one of their kind is away or the text has only them."""
        bound = (part for part in conjuncts(self.asked.condition) if isinstance(part, Literal) and part.positive)
        if not self.asked.is_person or self.asked.wanted in variables_in(*bound):
            return set()
        solver = self.solver()

        def subjects(verb: str, objects: int = 0) -> set[Any]:
            return {row[1] for row in solver.lookup((verb, *[None] * (1 + objects)))}

        nouns = (noun for noun in self.theory.vocabulary.nouns if not personhood(noun[-1]))
        kinds = [subjects(f"_ be {' '.join(noun)}") for noun in nouns]
        placing = filter(_PLACES.fullmatch, self.theory.vocabulary.given)  # "works in Sales" makes Sales a place
        kinds += ({row[2] for row in solver.lookup((verb, None, None))} for verb in placing)
        if not any(kinds):
            return set()
        doers = set().union(*(subjects(atom.verb, len(atom.object)) for atom in atoms_in(self.asked.condition)))
        things = set().union(*(members for members in kinds if members.isdisjoint(doers)))
        return things if subjects(NAMED) - things else set()


def _says_a_kind(form: Implication) -> bool:
    """ "Claim 9" is a claim even if only the question names it, but a name alone is not thereby known."""
    return all(atom.verb.startswith("_ be ") for atom in atoms_in(*form.conclusions))
