"""One question, answered in the closed world."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from deduction.errors import InputError
from deduction.layout import Doubt, plain_question
from deduction.layout.page import quoted
from deduction.logic.atoms import NAMED, Condition, atoms_in, conjuncts, terms_of, variables_in
from deduction.logic.clauses import GROUP, IMPLIED, Row, query_clauses, row_of
from deduction.logic.datalog import Solver
from deduction.logical_form import Compound, Implication, Literal, Variable
from rulebook.answers import Answer, SentenceReading, Step
from rulebook.doubts.bearing import Bearing
from rulebook.doubts.doubts import Doubts
from rulebook.doubts.near_matches import Guess
from rulebook.english import Reading, Unreadable
from rulebook.english.lexicon import personhood
from rulebook.english.meaning.readings import STRANGER
from rulebook.english.wording import Wording
from rulebook.proofs import Proofs, denials_of, literal_of, premises
from rulebook.theory import FIRST_GUESS, Program, Theory
from rulebook.vocabulary import Vocabulary

_GOAL = f"{GROUP}question"
_SHOWN = 5
# Only verbs whose object is never a person: one may also confide in, work for or belong to someone.
_PLACES = re.compile(r"_ (?:(?:be|work|live|study|be based|be employed) (?:in|at)|be (?:member|head|part) of) _")


class Outcome(NamedTuple):
    value: bool | None
    matches: frozenset[Any]


class _Trial:
    """One reading of the question, with what it adds to the theory."""

    def __init__(self, theory: Theory, reading: Reading) -> None:
        assert reading.asked
        self.theory, self.reading, self.asked = theory, reading, reading.asked
        self.wording = Wording([reading.notes], theory.wording)
        vocabulary = Vocabulary([(IMPLIED - 2, reading.forms, reading.notes)], theory.vocabulary)
        self.vocabulary, self.program = vocabulary, Program(theory.program.exceptions)
        kinds = [form for form in reading.notes.implied if self._may_add(form)]
        supposed = [Implication((), (fact,)) for fact in self.asked.supposed]
        self.program.add([*vocabulary.definitions, *kinds, *supposed], IMPLIED)
        first = FIRST_GUESS - len(theory.guesses)
        self.guesses: dict[int, Guess] = {
            first - at: one for at, one in enumerate(theory.near.guesses(vocabulary, self.wording))
        }
        for source, guess in self.guesses.items():
            self.program.add(guess.forms if guess.taken else (), source)
        wanted = [self.asked.wanted] * bool(self.asked.wanted)
        self.program.index.add_clauses(query_clauses((_GOAL, *wanted), self.asked.condition))
        self.goal = (_GOAL, *[None] * len(wanted))

    def _may_add(self, form: Implication) -> bool:
        """ "Claim 9" is a claim even if only the question names it, but a name alone is not thereby known."""
        return all(atom.verb.startswith("_ be ") for atom in atoms_in(*form.conclusions))

    def solver(self, added: Sequence[Implication] = (), removed: Sequence[int] = (), doubtful: bool = False) -> Solver:
        table = self.theory.table.rows if self.theory.table else None
        solver = Solver([self.theory.program.index, self.program.index], table, set(removed), doubtful)
        return solver.add(self.program.compiled(added, FIRST_GUESS + 1))

    @cached_property
    def _things(self) -> set[Any]:
        """What "who is not away?" leaves out: things, unless one of their kind is away or the text has only them."""
        bound = (one for one in conjuncts(self.asked.condition) if isinstance(one, Literal) and one.positive)
        if not self.asked.is_person or self.asked.wanted in variables_in(*bound):
            return set()
        solver = self.solver()

        def subjects(verb: str, objects: int = 0) -> set[Any]:
            return {row[1] for row in solver.lookup((verb, *[None] * (1 + objects)))}

        doers = set().union(*(subjects(atom.verb, len(atom.object)) for atom in atoms_in(self.asked.condition)))
        nouns = (noun for noun in self.theory.vocabulary.nouns if not personhood(noun[-1]))
        kinds = [subjects(f"_ be {' '.join(noun)}") for noun in nouns]
        placing = filter(_PLACES.fullmatch, self.theory.vocabulary.given)  # "works in Sales" makes Sales a place
        kinds += ({row[2] for row in solver.lookup((verb, None, None))} for verb in placing)
        things = set().union(*(members for members in kinds if members.isdisjoint(doers)))
        return things if subjects(NAMED) - things else set()

    def rows(self, solver: Solver) -> list[Row]:
        """Those for things with names, if there are any: "a voucher" is seldom who was asked for."""
        rows = solver.lookup(self.goal)
        if not self.asked.wanted:
            return rows
        rows = [row for row in rows if row[1] not in self._things and ("'s " not in row[1] or not self.asked.is_open)]
        if self.asked.wanted in (atom.subject for atom in atoms_in(self.asked.condition)) and not any(
            self.asked.wanted in atom.object for atom in atoms_in(self.asked.condition)
        ):
            named = [row for row in rows if self.theory.is_named(row[1])]
            return named or [row for row in rows if row[1] not in self.theory.generic]
        return rows

    def outcome(self, solver: Solver) -> Outcome:
        rows = self.rows(solver)
        true = [row for row in rows if solver.values[row]]
        each = ((row, solver.values[row]) for row in rows)
        return Outcome(True if true else None if rows else False, frozenset(each if self.asked.is_open else ()))


def _core(condition: Condition) -> tuple[Condition, bool]:
    """What the question asks about, and whether it asks if that holds."""
    if isinstance(condition, Literal):
        return Literal(condition.atom), condition.positive
    if isinstance(condition, Compound) and condition.connective == "not":
        return condition.parts[0], False
    return condition, True


def _clashes(solver: Solver, row: Row) -> list[Row]:
    """The denials of a true atom. What "only if" denies is no clash: the fact shows that the requirement is met."""
    found = [denial for denial in denials_of(row) if solver.value(denial)]
    return [denial for denial in found if not solver.reasons[denial][1][0].form.necessary]


def _direct(solver: Solver, row: Row) -> list[Row]:
    """The atoms that a row of a query rests on at once."""
    return list(solver.reasons[row][3]) if row[0][0] == GROUP else [row]


def _denials(solver: Solver, core: Condition) -> list[Row]:
    """What denies the question, with "a badge" taken as such."""
    literals = [one for one in conjuncts(core) if isinstance(one, Literal) and one.positive]
    kinds = {one.atom.subject: one.atom.verb[5:] for one in literals if not one.atom.object}
    rows = [
        tuple(kinds.get(term, "'s it") if isinstance(term, Variable) else term for term in row_of(one))
        for one in literals
        if "#" not in one.atom.verb
    ]
    return [denial for row in rows for denial in denials_of(row) if solver.value(denial)]


def answer(theory: Theory, doubts: Doubts, question: str) -> Answer:
    own_doubts: list[Doubt] = []
    if not (text := plain_question(question, own_doubts)):
        raise InputError(f"the question is empty: {quoted(question)}; ask about a name")
    notes = [f"the question {quoted(question)} {doubt.reason}" for doubt in own_doubts]
    try:
        if any(doubt.grave for doubt in own_doubts):
            raise Unreadable("")
        identifiers = theory.table.identifiers if theory.table else {}
        exact = any(word.strip("?.,") in identifiers and word.strip("?.,") not in text for word in question.split())
        reading, *rivals = theory.book.question(question.strip() if exact else text, identifiers, theory.uses)
    except Unreadable as reason:
        notes = notes or [f"the question {quoted(question)} was not answered: {reason}"]
        return Answer(question, None, "unread", (), SentenceReading(question, "", 0.0, notes[0]), tuple(notes))

    trial = _Trial(theory, reading)
    solver, wording = trial.solver(), trial.wording
    outcome = trial.outcome(solver)

    def flips(added: Sequence[Implication], removed: Sequence[int], doubtful: bool) -> bool:
        return trial.outcome(trial.solver(added, removed, doubtful)) != outcome

    def cite(source: int, row: Row | None) -> tuple[int | None, str, int]:
        guess = trial.guesses.get(source) or theory.guesses.get(source)
        return (None, f"(Assumed: {guess.warning}.)", 0) if guess else theory.cite(source, row)

    proofs = Proofs(solver, [theory.program.rules, trial.program.rules], wording, cite)
    proved = [row for row in trial.rows(solver) if solver.values[row]]
    is_stated = bool(proved) and not trial.asked.is_open
    is_stated = is_stated and all(not one[4] and (one[0] < 0 or not one[3]) for one in premises(solver, proved[0]))
    overruling = dict.fromkeys(doubts.precedence.of_denials(solver))
    incomparable = list(doubts.of_units(solver, wording, flips))
    warnings = [
        *notes,
        *doubts.of_sentences(Bearing(theory, solver, reading, is_stated), trial.solver),
        *doubts.look_alikes.about(text, solver, flips),
        *doubts.of_guesses(solver, trial.guesses, flips),
        *doubts.of_tenses(solver, reading, flips),
        *incomparable,
        *doubts.of_sums(solver, wording, flips),
        *doubts.of_missing_values(solver, list(solver.compared), wording, flips),
        *(f'the theory never mentions "{wording.name(name)}"' for name in _strangers(theory, reading)),
        *(warning for lift, warning in list(overruling)[:_SHOWN] if flips([lift], (), False)),
        *doubts.precedence.of_values(solver, trial.solver(), proved, wording),
    ]
    for rival in (_Trial(theory, one) for one in rivals):
        if rival.outcome(rival.solver()) != outcome:
            warnings.append(
                f"the question {quoted(question)} may also mean: {rival.wording.forms(rival.reading.forms)}"
            )

    status, proof, missing, by_match = _evidence(trial, solver, proofs, outcome, warnings)
    value = None if status in ("contradictory", "undetermined") else outcome.value
    if incomparable and not outcome.matches:
        value, status = None, "undetermined"
    shown = SentenceReading(question, wording.forms(reading.forms), 1 / (1 + len(rivals)), None)
    depth = max(map(proofs.depth, proved[:_SHOWN]), default=0) or int(any(not step.is_stated for step in proof))
    matches = list(by_match) if trial.asked.wanted else None
    return Answer(
        question,
        value,
        status,
        tuple(proof),
        shown,
        tuple(dict.fromkeys(warnings)),
        matches,
        by_match,
        tuple(missing),
        depth,
    )


def _strangers(theory: Theory, reading: Reading) -> list[str]:
    assert reading.asked
    terms = (term for atom in atoms_in(reading.asked.condition) for term in terms_of(atom))
    subjects = {atom.subject for atom in atoms_in(reading.asked.condition)}
    names = [term for term in dict.fromkeys(terms) if term in reading.notes.individuals or term in subjects]
    return [
        name
        for name in names
        if not isinstance(name, Variable)
        and not name.startswith(STRANGER)
        and not theory.is_known(name)
        and not name.startswith("every ")
    ]


def _evidence(
    trial: _Trial, solver: Solver, proofs: Proofs, outcome: Outcome, warnings: list[str]
) -> tuple[str, list[Step], list[str], dict[str, tuple[Step, ...]]]:
    """The status, the proof, what is missing, and each match's proof. Contradictions are added to `warnings`."""
    wording, asked = trial.wording, trial.asked
    core, is_positive = _core(asked.condition) if not asked.wanted else (asked.condition, True)
    rows = trial.rows(solver) if is_positive else solver.query(core)
    true = [row for row in rows if solver.values[row]]
    touched = [row for row, value in solver.values.items() if value]
    for row in (row for row in rows if solver.values[row] is None and asked.is_open):
        warnings.append(f"whether {wording.name(row[1])} is one hangs on a loop of rules through a negation")
    if outcome.value is None:
        warnings.append("the answer hangs on a loop of rules through a negation")
        return "undetermined", [], [], {}

    direct = {row for one in true for row in _direct(solver, one)}
    status = "proved"
    missing: list[str] = []
    by_match = (
        {
            wording.name(row[1]): tuple(dict.fromkeys(proofs.derivation(row)))
            for row in sorted(true, key=lambda row: wording.name(row[1]))
        }
        if asked.wanted
        else {}
    )
    if true:
        proof = [step for own in by_match.values() for step in own] or proofs.derivation(true[0])
    else:
        proof, missing = proofs.failure(core)
        denials = _denials(solver, core)
        proof += [step for denial in denials for step in proofs.derivation(denial)]
        is_beaten = any(step.failed and not step.missing for step in proof[:50]) and not missing
        status = "denied" if denials or is_beaten else "unprovable"

    indexes = trial.theory.program.index.by_verb
    clashes = [
        (row, denial)
        for row in touched
        if any(one[0] in indexes for one in denials_of(row))
        for denial in _clashes(solver, row)
    ]
    for row, denial in clashes[:_SHOWN]:
        if row in direct and not asked.is_open:
            status, proof = "contradictory", proof + proofs.derivation(denial)
        place = trial.theory.place(solver.reasons[denial][0])
        warnings.append(
            f"the theory is contradictory: {place} gives that {wording.clause(literal_of(denial))}, "
            "but the opposite follows too"
        )
    return status, list(dict.fromkeys(proof)), missing, by_match
