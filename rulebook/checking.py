"""The faults of a rule book that show with no question asked. Its doubts are the ones that withhold answers."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from deduction.errors import InputError
from deduction.layout import Doubt
from deduction.logic.clauses import DENIAL, EXCEPTION
from deduction.logic.formulas import Condition, atoms_in, every, is_compound, kind_of, terms_of
from deduction.logical_form import Literal, Variable
from rulebook.definitions import general
from rulebook.doubts import conflicts, facts
from rulebook.doubts.doubts import Doubts
from rulebook.doubts.grounds import Grounds, doubt_about
from rulebook.doubts.likeness import SURE
from rulebook.proofs import literal_of
from rulebook.theory import Theory, concluded
from rulebook.vocabulary import Dependency, Use, fits

_KINDS = ("unread", "doubtful", "never fires", "near duplicate", "contradiction", "loop")
_MOST_OF_A_KIND = 50
_MOST_REMARKS = 200  # each is held against every rule


@dataclass(frozen=True)
class Fault:
    """`kind` is "unread", "doubtful", "never fires", "near duplicate", "contradiction", "loop" or "test"."""

    kind: str
    message: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


def faults(theory: Theory, doubts: Doubts) -> list[Fault]:
    has_facts = bool(theory.table) or any(not form.conditions for said in theory.book.statements for form in said.forms)
    found = [gap.doubt for gap in doubts.unread.gaps] + list(_guesses(theory, has_facts))
    found += (doubt._replace(kind="near duplicate") for _, doubt in doubts.near_names())
    checks = [_unmet(theory), _of_facts(theory, doubts)] if has_facts else [doubts.unused.without_facts(_MOST_REMARKS)]
    for check in (*checks, _beaten(theory), _contradictions(theory), _loops(theory)):
        found += islice(check, _MOST_OF_A_KIND)
    kinds = [doubt.kind if doubt.kind in _KINDS else "doubtful" for doubt in found]
    return list({Fault(kind, str(doubt), doubt.line or None): None for kind, doubt in zip(kinds, found, strict=True)})


def _guesses(theory: Theory, has_facts: bool) -> Iterator[Doubt]:
    """One about no sentence in particular, such as who is a member, is for the facts to settle."""
    for guess in theory.guesses.values():
        if guess.source is not None or (has_facts and guess.likelihood != SURE):
            is_wording = guess.source is not None and guess.replaces is None
            yield Doubt(
                theory.line(-1 if guess.source is None else guess.source),
                "",
                guess.warning,
                kind="near duplicate" if is_wording else "",
            )


def _of_facts(theory: Theory, doubts: Doubts) -> Iterator[Doubt]:
    """The values that will not compare and the sentences that take no part, in all that the rules conclude."""
    solver = theory.solver()
    with suppress(InputError):  # there is too much to work out at once, and each question still gets its own doubts
        solver.lookup(
            *((verb, *[None] * len(terms_of(general(verb).atom))) for verb in sorted(theory.vocabulary.ruled))
        )
        grounds = Grounds(theory, solver, (), (), is_open=True)
        yield from doubts.unused.about(grounds, theory.solver(), _MOST_REMARKS)
        yield from doubts.cells.about(grounds, theory.solver())
    yield from facts.of_comparisons(theory, solver, theory.wording)


def _beaten(theory: Theory) -> Iterator[Doubt]:
    index = theory.program.index.by_verb
    denied = (verb for verb in index if EXCEPTION + verb in index and verb[0] != EXCEPTION)
    for clause in (clause for verb in denied for clause in index[verb] if clause.source >= 0 and not clause.is_fact):
        if (by := conflicts.always_beaten_by(theory, clause)) is not None:
            yield conflicts.overruled(theory, clause.source, by)


def _unmet(theory: Theory) -> Iterator[Doubt]:
    text = theory.vocabulary
    guessed = concluded(form for guess in theory.guesses.values() if guess.taken for form in guess.forms)

    def can_hold(part: Condition, rule: Dependency) -> bool:
        if is_compound(part, "and") or is_compound(part, "or"):
            return (all if part.connective == "and" else any)(can_hold(inner, rule) for inner in part.parts)
        if not isinstance(part, Literal) or not part.positive or part.atom.verb in guessed:
            return True
        return rule.use(part) not in text.needs or text.is_met(rule.use(part))

    for rule in (rule for rule in text.rules if rule.source >= 0 and not rule.form.necessary):
        for unmet in [part for part in rule.form.conditions if not can_hold(part, rule)][:1]:
            objects = {term for atom in atoms_in(unmet) for term in atom.object if isinstance(term, Variable)}
            literals = (part for part in rule.form.conditions if isinstance(part, Literal))
            kinds = (part for part in literals if kind_of(part.atom.verb) and part.atom.subject in objects)
            reason = f'needs "{theory.wording.clause(every(unmet, *kinds))}", which nothing states or concludes'
            yield doubt_about(theory, rule.source, reason, "never fires")


def _contradictions(theory: Theory) -> Iterator[Doubt]:
    index = theory.program.index.by_verb
    for verb in [verb for verb in index if verb[0] in (DENIAL, EXCEPTION) and verb[1] != EXCEPTION]:
        solver = theory.solver()
        heads = (clause.head[1:] for clause in index[verb])
        goals = ((verb[1:], *(None if type(term) is Variable else term for term in terms)) for terms in heads)
        for row in dict.fromkeys(solver.lookup(*goals)):
            if (
                solver.values[row]
                and solver.value(denial := (verb, *row[1:]))
                and not solver.reasons[denial].is_requirement
            ):
                giver, denier = (solver.reasons[atom].source for atom in (row, denial))
                gives = f"{theory.place(giver)} gives that {theory.wording.clause(literal_of(row))}"
                yield Doubt(
                    theory.line(denier), "", f"{gives}, and {theory.place(denier)} denies it", kind="contradiction"
                )


def _loops(theory: Theory) -> Iterator[Doubt]:
    rules = theory.vocabulary.rules
    giving, parts = defaultdict(list), defaultdict[str, list[str]](list)
    for number, rule in enumerate(rules):
        for give, affirms in rule.gives:
            giving[give.verb].append((give, number, affirms))
    for form in theory.vocabulary.definitions:  # an "urgent ticket" depends on "urgent" and on "ticket"
        verbs = [atom.verb for atom in atoms_in(*form.conditions)]
        if len(verbs) == 2 and all(map(kind_of, verbs)):
            parts[next(atoms_in(*form.conclusions)).verb] += verbs

    def givers(need: Use) -> list[tuple[int, bool]]:
        found = [(number, affirms) for give, number, affirms in giving[need.verb] if fits(need, give)]
        return found + [giver for verb in parts[need.verb] for giver in givers(need._replace(verb=verb))]

    edges = [{(at, holds and affirms) for need, holds in rule.needs for at, affirms in givers(need)} for rule in rules]
    for start, rule in enumerate(rules):
        stack = [other for other, is_positive in edges[start] if not is_positive]
        seen = set(stack)
        while stack and start not in seen:
            stack += (new := {other for other, _ in edges[stack.pop()]} - seen)
            seen |= new
        if start in seen:
            yield doubt_about(theory, rule.source, "depends on its own conclusion through a negation", "loop")
