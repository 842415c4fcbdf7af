"""A read book and its facts, ready to be asked: its clauses, the guesses in them, and how to cite each."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import Any

from deduction.answers import place_of, quotation_of
from deduction.errors import InputError
from deduction.logic.clauses import IMPLIED, TABLE, Clause, Index, clauses_of, is_definite
from deduction.logic.datalog import Solver
from deduction.logic.formulas import MENTIONED, NAMED, atoms_in, claim, every, names, signed
from deduction.logical_form import Implication
from rulebook.counts import counts
from rulebook.doubts.assumptions import Assumptions
from rulebook.doubts.likeness import LIKELY, SURE
from rulebook.doubts.near_matches import Guess, NearMatches
from rulebook.english import ReadBook
from rulebook.english.writing import Wording
from rulebook.tables import Table
from rulebook.vocabulary import Vocabulary

FIRST_GUESS = -10  # the source of the first guess that is taken; the others count down


class Program:
    """Clauses for the solver. What is only implied is added once."""

    def __init__(self, exceptions: bool) -> None:
        self.exceptions = exceptions
        self.index = Index()
        self._implied: set[Implication] = set()

    def compiled(self, forms: Iterable[Implication], source: int) -> list[Clause]:
        return [clause for form in forms if is_definite(form) for clause in clauses_of(form, source, self.exceptions)]

    def add(self, forms: Iterable[Implication], source: int) -> None:
        if source == IMPLIED:
            forms = [form for form in dict.fromkeys(forms) if form not in self._implied]
            self._implied.update(forms)
        self.index.add_clauses(self.compiled(forms, source))


class Theory:
    def __init__(self, book: ReadBook, table: Table | None, exceptions: bool) -> None:
        self.book, self.table = book, table
        self._has_members: dict[str, bool] = {}
        columns = [(TABLE, tuple(forms), notes) for forms, notes in table.readings] if table else []
        parts = [(source, said.forms, said.notes) for source, said in enumerate(book.statements)] + columns
        self.wording = Wording(notes for _, _, notes in parts)
        if table:
            self.wording.spellings.maps.insert(0, table.spellings)
        self.uses = book.uses + Counter(phrase for _, _, notes in columns for phrase in notes.phrases)
        self.vocabulary = Vocabulary(parts)
        self.generic = {key for _, _, notes in parts for key in notes.generic}
        self.program = Program(exceptions)
        terms = names(part for _, forms, _ in parts for form in forms for part in form.conditions + form.conclusions)
        self.mentioned = {term: None for term in terms if isinstance(term, str) and "'s " not in term}
        for source, forms, notes in parts:
            try:
                self.program.add(forms, source)
            except InputError as error:
                raise InputError(f"{self.place(source)}: {error}") from None
            self.program.add((form for form in notes.implied if not self._is_cited(form)), IMPLIED)
            self.program.add(filter(self._is_cited, notes.implied), source)
        self.program.add((Implication((), (claim(MENTIONED, term),)) for term in self.mentioned), IMPLIED)
        self.program.add(self.vocabulary.definitions, IMPLIED)

        texts = [statement.text for statement in book.statements]
        self.near = NearMatches(self.vocabulary, self.wording, self.place, texts)
        self.guesses: dict[int, Guess] = {}
        self.guesses_by_verb: defaultdict[str, list[int]] = defaultdict(list)
        near = list(self.near.guesses())
        assumed = Assumptions(self.vocabulary, self.wording, self.quote, book.statements).guesses()
        for guess in chain(near, assumed, self._counts(near), self._alternatives()):
            self.guesses[source := FIRST_GUESS - len(self.guesses)] = guess
            if guess.taken:
                self.program.add(guess.forms, source)
            forms = (*guess.forms, *(() if guess.replaces is None else book.statements[guess.replaces].forms))
            for verb in concluded(forms):
                self.guesses_by_verb[verb].append(source)

    @staticmethod
    def _is_cited(form: Implication) -> bool:
        """Whether a proof should cite the sentence for it: what is said of "Ann's badge"."""
        return any("'s " in str(atom.subject) or atom.object for atom in atoms_in(*form.conclusions))

    def solver(self) -> Solver:
        return Solver([self.program.index], self.table.rows if self.table else None)

    def has_members(self, kind: str) -> bool:
        if kind not in self._has_members:
            self._has_members[kind] = bool(self.solver().lookup((kind, None)))
        return self._has_members[kind]

    def _counts(self, near: Iterable[Guess]) -> Iterable[Guess]:
        """They are made last, from the guesses that were taken. One of what rules conclude may feed itself."""
        text = self.vocabulary
        given = text.given | concluded(form for guess in near if guess.taken for form in guess.forms)
        wanted = [verb for verb in text.by_verb[False] if verb not in given]
        for each, forms in counts(wanted, given, self.solver, self.is_named):
            warning = f'the cases of "{self.wording.clause(every(*each))}" were counted'
            yield Guess(warning, forms, LIKELY if each[0].atom.verb in text.ruled else SURE)

    def _alternatives(self) -> Iterable[Guess]:
        for source, statement in enumerate(self.book.statements):
            for other in statement.alternatives:
                wording = Wording([other.notes], self.wording)
                added = Vocabulary([(source, other.forms, other.notes)], self.vocabulary).definitions
                warning = f"{self.quote(source)} may also mean: {wording.forms(other.forms)}"
                loses = frozenset(concluded(statement.forms) - concluded((*other.forms, *added)))
                forms = (*other.forms, *other.notes.implied, *added)
                yield Guess(warning, forms, source=source, replaces=source, loses=loses)

    def place(self, source: int) -> str:
        if source < 0:
            return self.table.name if source == TABLE and self.table else "a guess"
        return place_of(self.book.document, self.book.statements[source].sentence)

    def line(self, source: int) -> int:
        """It is 0 for what is no sentence."""
        return self.book.document.sentences[self.book.statements[source].sentence].line if source >= 0 else 0

    def quote(self, source: int) -> str:
        if source < 0:
            return self.place(source)
        return quotation_of(self.book.document, self.book.statements[source].sentence)

    def is_known(self, term: Any) -> bool:
        return term in self.mentioned or bool(self.table and term in self.table.spellings)

    def is_named(self, term: Any) -> bool:
        return term in self.vocabulary.names or bool(self.table and term in self.table.spellings)


def denies(form: Implication) -> bool:
    return not any(literal.positive for literal in signed(every(*form.conclusions)))


def concluded(forms: Iterable[Implication]) -> set[str]:
    heads = (head for form in forms for head in (form.conditions[-1:] if form.necessary else ()) + form.conclusions)
    return {atom.verb for atom in atoms_in(*heads)} - {NAMED}
