"""Every cell counts: one that no rule takes up may still be meant for one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product

from deduction.layout import Doubt
from deduction.logic.clauses import Row
from deduction.logic.datalog import Solver
from deduction.logic.formulas import NUMBER, atoms_in, every, signed
from deduction.logical_form import Literal
from rulebook.definitions import PRIVATIVES
from rulebook.doubts.grounds import Grounds
from rulebook.doubts.rules import RuleWords
from rulebook.doubts.words import clues, has_sign
from rulebook.theory import Theory


def _is_against(said: Literal) -> bool:
    """A status `banned` or `former member`, or `no` under "active"."""
    if not said.positive:
        return said.atom.verb == "_ be active"
    return has_sign(said.atom.verb, "adverse", "parting") or not PRIVATIVES.isdisjoint(said.atom.verb.split())


class UnusedCells:
    """A pattern of cells is a column's verb, with its value or None for any."""

    def __init__(self, theory: Theory, rules: Sequence[RuleWords]) -> None:
        self._theory, self._rules = theory, rules
        self._says: defaultdict[Row, list[Literal]] = defaultdict(list)
        for form in (form for forms, _ in (theory.table.readings if theory.table else ()) for form in forms):
            for cell in atoms_in(*form.conditions) if len(form.conditions) == 1 else ():
                pattern = (cell.verb, *(term if type(term) is str else None for term in cell.object))
                self._says[pattern] += signed(every(*form.conclusions))
        forms = [form for guess in theory.guesses.values() if guess.taken for form in guess.forms]
        forms += (form for statement in theory.book.statements if self._says for form in statement.forms)
        asked = {atom.verb for form in forms for atom in atoms_in(*form.conditions)}
        written = clues(theory.book.document.text) if self._says else frozenset()
        self._against = [
            pattern
            for pattern, says in self._says.items()
            if any(map(_is_against, says))
            and asked.isdisjoint(said.atom.verb for said in says)
            and not (any(pattern[1:]) and clues(pattern[1]) <= written)
        ]

    def about(self, grounds: Grounds, solver: Solver) -> Iterator[Doubt]:
        """`solver` is a fresh one."""
        consulted = [rule for rule in self._rules if self._says and rule.verbs & grounds.verbs]
        granting = (rule for rule in consulted if rule.is_benefit and rule.source in grounds.sources)
        for rule, pattern in product(islice(granting, 1), self._against) if grounds.hangs_on_what_holds else ():
            yield from self._doubt(rule, pattern, grounds, solver)
        failed = {word for words in grounds.failed if len(words) == 1 for word in words} if consulted else set()
        for rule in consulted:
            words = clues(" ".join(verb for verb, *_ in rule.unmet)) | (rule.asks & failed)
            names = {term for _, *terms in rule.unmet for term in terms} - grounds.subjects
            for pattern, says in self._says.items():
                value = pattern[1] if pattern[1:] and all(said.positive for said in says) else None
                is_age = rule.wants_age and any(said.atom.verb == f"_ have age of {NUMBER}" for said in says)
                if value in names:  # "outside Canada" concerns every row of the column that has Canada
                    yield from self._doubt(rule, (pattern[0], None), grounds, solver)
                elif is_age or (value and clues(value) and clues(value) <= words - grounds.true_words):
                    yield from self._doubt(rule, pattern, grounds, solver)

    def _doubt(self, rule: RuleWords, pattern: Row, grounds: Grounds, solver: Solver) -> Iterator[Doubt]:
        """For the first such cell of someone whom the answer concerns."""
        table, (verb, *value) = self._theory.table, pattern
        subjects = [None] if grounds.is_open else sorted(grounds.subjects)
        rows = (row for subject in subjects for row in solver.lookup((verb, subject, *value)))
        if table and (row := next(rows, None)):
            said, number = table.cite(row)
            reason = f"takes no part in the answer, but may be meant for {self._theory.place(rule.source)}"
            yield Doubt(0, "", f'row {number} of {table.name}, "{said}", {reason}; use the same words in both')
