"""The faults of a rule book that show with no question asked."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from deduction.logic.atoms import Condition, atoms_in, every, kind_of
from deduction.logic.clauses import DENIAL, EXCEPTION
from deduction.logic.datalog import Solver
from deduction.logic.quantities import within
from deduction.logical_form import Comparison, Compound, Literal, Quantity, Variable
from rulebook.doubts.doubts import Doubts
from rulebook.doubts.gaps import problem_of
from rulebook.proofs import literal_of
from rulebook.theory import Theory, concluded
from rulebook.vocabulary import Dependency, Use, fits

_MOST_OF_A_KIND = 50


@dataclass(frozen=True)
class Fault:
    """`kind` is "unread", "doubtful", "never fires", "near duplicate", "contradiction", "loop" or "test"."""

    kind: str
    message: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


def faults(theory: Theory, doubts: Doubts) -> list[Fault]:
    book, index = theory.book, theory.program.index.by_verb

    def fault(kind: str, source: int | None, message: str) -> Fault:
        is_sentence = source is not None and source >= 0
        line = book.document.sentences[book.statements[source or 0].sentence].line if is_sentence else None
        return Fault(kind, message, line)

    found = [
        fault(
            "doubtful" if one.forms and problem == one.problem else "unread",
            source,
            f"{theory.quote(source)} {problem}",
        )
        for source, one in enumerate(book.statements)
        if (problem := problem_of(one))
    ]
    said = {one.message for one in found}
    found += [Fault("doubtful", gap.warning, gap.line) for gap in doubts.gaps.all if gap.warning not in said]
    for guess in (one for one in theory.guesses.values() if one.source is not None or not one.is_safe):
        is_wording = guess.replaces is None and guess.source is not None
        found.append(fault("near duplicate" if is_wording else "doubtful", guess.source, guess.warning))
    clauses = (one for verb, own in index.items() if EXCEPTION + verb in index for one in own if one.source >= 0)
    for clause in (one for one in clauses if not one.is_fact and one.head[0][0] != EXCEPTION):
        if (by := doubts.precedence.always_beaten_by(clause)) is not None:
            found.append(fault("never fires", clause.source, doubts.precedence.overruled(clause.source, by)))
    for kind, own in (("never fires", _idle), ("contradiction", _contradictions), ("loop", _loops)):
        found += islice((fault(kind, source, message) for source, message in own(theory)), _MOST_OF_A_KIND)
    return list(dict.fromkeys(found))


def _impossible(conditions: tuple[Condition, ...]) -> Condition | None:
    for one in conditions:
        if isinstance(one, Literal) and one.negated() in conditions:
            return every(one, one.negated())
    numbers = {
        one.atom.object[-1]: one for one in conditions if isinstance(one, Literal) and one.positive and one.atom.object
    }
    tests = defaultdict(list)
    for one in conditions:
        if isinstance(one, Comparison) and isinstance(one.right, Quantity) and (value := numbers.get(one.left)):
            tests[value.atom.subject, value.atom.verb, one.right.unit].append((one, value))
    for own in tests.values():
        if (bounds := within((one.order, one.right) for one, _ in own)).low > bounds.high:  # type: ignore[misc]
            return every(*(part for pair in own for part in pair[::-1]))
    return None


def _idle(theory: Theory) -> Iterator[tuple[int, str]]:
    """A book of rules alone awaits its facts, so only conditions that exclude each other count against it."""
    vocabulary = theory.vocabulary
    has_facts = theory.table or any(not form.conditions for one in theory.book.statements for form in one.forms)
    guessed = concluded(form for guess in theory.guesses.values() if guess.taken for form in guess.forms)
    for rule in (rule for rule in vocabulary.rules if rule.source >= 0 and not rule.form.necessary):

        def can_hold(condition: Condition, rule: Dependency = rule) -> bool:
            if isinstance(condition, Compound) and condition.connective in ("and", "or"):
                return (all if condition.connective == "and" else any)(map(can_hold, condition.parts))
            if not isinstance(condition, Literal) or not condition.positive or condition.atom.verb in guessed:
                return True
            return rule.use(condition) not in vocabulary.needs or vocabulary.is_met(rule.use(condition))

        if clash := _impossible(rule.form.conditions):
            yield rule.source, f"{theory.quote(rule.source)} needs that {theory.wording.clause(clash)}"
        elif has_facts and (unmet := [one for one in rule.form.conditions if not can_hold(one)]):
            objects = {term for atom in atoms_in(unmet[0]) for term in atom.object if isinstance(term, Variable)}
            about = [
                one
                for one in rule.form.conditions
                if isinstance(one, Literal) and kind_of(one.atom.verb) and one.atom.subject in objects
            ]
            phrase = theory.wording.clause(every(unmet[0], *about))
            yield rule.source, f'{theory.quote(rule.source)} needs "{phrase}", which nothing states or concludes'


def _contradictions(theory: Theory) -> Iterator[tuple[int, str]]:
    index = theory.program.index
    for verb in [verb for verb in index.by_verb if verb[0] in (DENIAL, EXCEPTION) and verb[1] != EXCEPTION]:
        solver = Solver([index], theory.table.rows if theory.table else None)
        heads = {
            tuple(None if isinstance(term, Variable) else term for term in one.head[1:]) for one in index.by_verb[verb]
        }
        for row in dict.fromkeys(row for head in sorted(heads, key=str) for row in solver.lookup((verb[1:], *head))):
            if solver.values[row] and solver.value(denial := (verb, *row[1:])):
                source, (clause, _), *_ = solver.reasons[denial]
                if not clause.form.necessary:
                    claim = theory.wording.clause(literal_of(row))
                    yield (
                        source,
                        f"{theory.place(solver.reasons[row][0])} gives that {claim}, "
                        f"and {theory.place(source)} denies it",
                    )


def _loops(theory: Theory) -> Iterator[tuple[int, str]]:
    rules = theory.vocabulary.rules
    giving: defaultdict[str, list[tuple[Use, int]]] = defaultdict(list)
    for number, rule in enumerate(rules):
        for use, _ in rule.gives:
            giving[use.verb].append((use, number))
    parts: defaultdict[str, list[str]] = defaultdict(list)  # of "urgent ticket"
    for form in theory.vocabulary.definitions:
        if len(form.conditions) == 2 and all(kind_of(atom.verb) for atom in atoms_in(*form.conditions)):
            parts[next(atoms_in(*form.conclusions)).verb] += [atom.verb for atom in atoms_in(*form.conditions)]

    def sources(need: Use) -> list[tuple[int, bool]]:
        own = [
            (number, (give, True) in rules[number].gives)
            for give, number in giving.get(need.verb, ())
            if fits(need, give)
        ]
        return own + [one for verb in parts.get(need.verb, ()) for one in sources(need._replace(verb=verb))]

    edges = [
        [(other, positive and affirms) for need, positive in rule.needs for other, affirms in sources(need)]
        for rule in rules
    ]
    for start, own in enumerate(edges):
        stack = [other for other, positive in own if not positive]
        seen = set(stack)
        while stack and start not in seen:
            stack += (new := {other for other, _ in edges[stack.pop()]} - seen)
            seen |= new
        if start in seen:
            yield (
                rules[start].source,
                f"{theory.quote(rules[start].source)} depends on its own conclusion through a negation",
            )
