"""One question, answered in the closed world."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from deduction.answers import Answer, SentenceReading
from deduction.errors import InputError
from deduction.layout import Doubt, plain_question
from deduction.layout.page import quoted
from deduction.logic.clauses import DIRECT, Row
from deduction.logic.datalog import Solver, depth_of
from deduction.logic.formulas import atoms_in, names
from rulebook.doubts.doubts import Doubts
from rulebook.doubts.facts import INCOMPARABLE
from rulebook.english import Unreadable
from rulebook.english.meaning.readings import STRANGER
from rulebook.proofs import MatchProofs, Proofs, denials_of, literal_of, negated
from rulebook.query import Query
from rulebook.theory import Theory

_SHOWN = 5
_LOOP = "hangs on a loop of rules through a negation"


def answer(theory: Theory, doubts: Doubts, question: str) -> Answer:
    layout_doubts: list[Doubt] = []
    if not (text := plain_question(question, layout_doubts)):
        raise InputError(f"the question is empty: {quoted(question)}; ask about a name")
    warnings = [f"the question {quoted(question)} {doubt.reason}" for doubt in layout_doubts]
    try:
        if any(doubt.grave for doubt in layout_doubts):
            raise Unreadable("")
        identifiers = theory.table.identifiers if theory.table else {}
        words = (word.strip("?.,") for word in question.split())
        is_exact = any(word in identifiers and word not in text for word in words)
        reading, *alternatives = theory.book.question(question.strip() if is_exact else text, identifiers, theory.uses)
    except Unreadable as reason:
        warnings = warnings or [f"the question {quoted(question)} was not answered: {reason}"]
        unread = SentenceReading(question, "", 0.0, warnings[0])
        return Answer(question, None, "unread", (), tuple(warnings), reading=unread)

    query = Query(theory, reading)
    outcome = query.outcome(solver := query.solver())
    found_doubts = list(doubts.about(text, query, solver))
    incomparable = any(doubt.kind == INCOMPARABLE for doubt in found_doubts)
    warnings += map(str, found_doubts)
    warnings += (f'the theory never mentions "{query.wording.name(name)}"' for name in _strangers(query))
    for other in (Query(theory, alternative) for alternative in alternatives):
        if other.outcome(other.solver()) != outcome:
            warnings.append(f"the question {quoted(question)} may also mean: {other.form}")

    found = _with_evidence(question, query, solver)
    if incomparable and not (query.asked.is_open and outcome):
        found = replace(found, answer=None, status="undetermined", depth=None)
    shown = SentenceReading(question, query.form, 1 / (1 + len(alternatives)))
    return replace(found, reading=shown, warnings=tuple(dict.fromkeys([*warnings, *found.warnings])))


def _strangers(query: Query) -> Iterator[str]:
    subjects = {atom.subject for atom in atoms_in(query.asked.condition)}
    for name in names([query.asked.condition]):
        is_individual = name in query.reading.notes.individuals or name in subjects
        if is_individual and not name.startswith((STRANGER, "every ")) and not query.theory.is_known(name):
            yield name


def _with_evidence(question: str, query: Query, solver: Solver) -> Answer:
    """Its warnings are only those of loops and contradictions."""
    asked, wording, proofs = query.asked, query.wording, Proofs(query, solver)
    rows = query.rows(solver)
    holds = any(map(solver.values.get, rows))
    looping = [row for row in rows if solver.values[row] is None and asked.is_open]
    warnings = [f"whether {wording.name(row[1])} is one {_LOOP}" for row in looping]
    if rows and not holds:
        warnings.append(f"the answer {_LOOP}")
        return Answer(question, None, "undetermined", (), tuple(warnings), matches=[] if asked.wanted else None)

    # The status and the proof are those of what the question asks about, without its "not".
    core = asked.condition if asked.wanted else negated(asked.condition) or asked.condition
    true = [row for row in (rows if core is asked.condition else solver.query(core)) if solver.values[row]]
    touched = [row for row, value in solver.values.items() if value]
    by_match = MatchProofs(proofs, true if asked.wanted else [])
    if by_match:
        proof, depth = by_match.proof_of(*by_match.rows.values())
        found = Answer(question, holds, "proved", proof, depth=depth, proofs=by_match)
    elif true:
        found = Answer(question, holds, "proved", proofs.derivation(true[0]), depth=depth_of(solver, true[0]))
    else:
        failure = proofs.failure(core)
        status = "denied" if failure.is_denied else "unprovable"
        found = Answer(question, holds, status, failure.steps, depth=failure.depth, missing=failure.missing)

    direct = {premise for row in true for premise in solver.reasons[row].needed}
    for row, denial in islice(_clashes(query, solver, touched), _SHOWN):
        if row in direct and not asked.is_open:
            proof = tuple(dict.fromkeys(found.proof + proofs.derivation(denial)))
            found = replace(found, answer=None, status="contradictory", proof=proof, depth=None)
        warnings.append(
            f"the theory is contradictory: {query.theory.place(solver.reasons[denial].source)} gives that "
            f"{wording.clause(literal_of(denial))}, but the opposite follows too"
        )
    return replace(found, warnings=tuple(warnings), matches=list(by_match) if asked.wanted else None)


def _clashes(query: Query, solver: Solver, true: Sequence[Row]) -> Iterator[tuple[Row, Row]]:
    """True atoms with their denials. What "only if" denies is no clash: the fact shows that the requirement is met."""
    verbs = query.theory.program.index.by_verb
    for row in true:
        denials = denials_of((row[0].removeprefix(DIRECT), *row[1:]))
        for denial in denials if any(verb in verbs for verb, *_ in denials) else ():
            if solver.value(denial) and not solver.reasons[denial].is_requirement:
                yield row, denial
