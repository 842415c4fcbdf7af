"""Why something holds, and every condition that keeps it from holding, in the user's own sentences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from deduction.answers import Step
from deduction.logic.clauses import DENIAL, GROUP, IMPLIED, STATED, TABLE, Row, bindings, row_of
from deduction.logic.datalog import Instance, Solver, depth_of, premises
from deduction.logic.formulas import (
    EXCEPTION,
    MENTIONED,
    NAMED,
    NUMBER,
    Condition,
    claim,
    conjuncts,
    every,
    filled,
    is_compound,
    kind_of,
    literals,
    variables_in,
)
from deduction.logical_form import Comparison, Implication, Literal, Variable
from rulebook.query import Query

MAX_FAILURES = 25  # rules shown beyond those that conclude the question itself
_MOST_EXPLAINED = 20  # matches of "Who cannot ...?" whose failures stand in the answer's one proof


class Failure(NamedTuple):
    steps: tuple[Step, ...]
    missing: tuple[str, ...]  # from the rules that conclude the condition itself
    depth: int
    is_denied: bool


def literal_of(row: Row) -> Literal:
    verb = row[0].lstrip(STATED)
    return claim(verb[1:], *row[1:]).negated() if verb[0] in (EXCEPTION, DENIAL) else claim(verb, *row[1:])


def denials_of(row: Row) -> tuple[Row, Row]:
    return (DENIAL + row[0], *row[1:]), (EXCEPTION + row[0], *row[1:])


def negated(condition: Condition) -> Condition | None:
    """What it is the negation of, if it is one."""
    if isinstance(condition, Literal) and not condition.positive:
        return condition.negated()
    return condition.parts[0] if is_compound(condition, "not") else None


def _positive(conditions: Iterable[Condition]) -> list[Literal]:
    return [condition for condition in conditions if isinstance(condition, Literal) and condition.positive]


def _goal(literal: Literal) -> Row:
    return tuple(None if isinstance(term, Variable) else term for term in row_of(literal))


def _linked(conditions: Iterable[Condition]) -> list[list[Condition]]:
    """In groups that share no variable."""
    groups: list[list[Condition]] = []
    for condition in conditions:
        joined = [group for group in groups if _share_a_variable([condition], group)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(part for group in reversed(joined) for part in group), condition])
    return groups


def _share_a_variable(first: Sequence[Condition], second: Sequence[Condition]) -> bool:
    return not set(variables_in(*first)).isdisjoint(variables_in(*second))


def _has_a_name(condition: Condition) -> bool:
    return isinstance(condition, Literal) and len(variables_in(condition)) < len(row_of(condition)) - 1


class Proofs:
    def __init__(self, query: Query, solver: Solver) -> None:
        self.query, self.solver, self._theory, self._wording = query, solver, query.theory, query.wording

    def derivation(self, *goals: Row) -> tuple[Step, ...]:
        return tuple(dict.fromkeys(step for used in premises(self.solver, *goals) for step in self._step(used)))

    def _cited(self, source: int, finding: str, **details: Any) -> Step:
        book = self._theory.book
        if source >= 0:
            return Step.citing(book.document, book.statements[source].sentence, finding, **details)
        guess = self.query.guesses.get(source) or self._theory.guesses.get(source)
        return Step(finding, text=f"(Assumed: {guess.warning}.)", **details) if guess else Step(finding, **details)

    def _step(self, used: Instance, failed: str | None = None) -> Iterator[Step]:
        """Nothing for what the text does not say in a sentence or a row."""
        if used.used is None or used.source == IMPLIED or used.head[0][0] == GROUP:
            return
        (clause, values), concludes = used.used, self._wording.clause(literal_of(used.head))
        finding = "Stated." if clause.is_fact else f"So {concludes}."
        finding = f"Would show that {concludes}, but {failed}." if failed else finding
        details: dict[str, Any] = {"concludes": concludes, "failed": failed, "is_stated": clause.is_fact}
        if used.source != TABLE:
            entities = (values[term] for term in variables_in(*clause.form.conclusions) if term in values)
            yield self._cited(used.source, finding, entity=next(map(self._wording.name, entities), None), **details)
        elif used.needed and self._theory.table:
            yield Step(finding, None, *self._theory.table.cite(used.needed[0]), **details)

    def _holds(self, conditions: Sequence[Condition], wanted: Sequence[Variable] = ()) -> list[Row]:
        first = conditions[0]
        if len(conditions) == 1 and isinstance(first, Literal) and not wanted and not variables_in(first):
            return [] if self.solver.value(row_of(first)) is (not first.positive) else [row_of(first)]
        return self.solver.query(every(*conditions), wanted)

    def _unmet(self, conditions: Iterable[Condition]) -> list[tuple[Condition, str]]:
        """What is missing, with the values that the other conditions have, and a note of any number that is short."""
        return [unmet for group in _linked(conditions) if not self._holds(group) for unmet in self._unmet_in(group)]

    def _unmet_in(self, group: list[Condition]) -> list[tuple[Condition, str]]:
        relations = [literal for literal in _positive(group) if not kind_of(literal.atom.verb)]
        if len(relations) < 2:
            numbers = [literal for literal in relations if NUMBER in literal.atom.verb]
            rows = self._holds(numbers, variables_in(*numbers)[-1:]) if numbers else []
            return [(every(*group), f" (it is {self._wording.name(rows[0][-1])})" if rows and rows[0][1:] else "")]
        kept: list[Condition] = []
        missing: list[Condition] = []

        def is_adrift(part: Condition) -> bool:
            """Whether nothing ties it down, so that trying it would search every fact."""
            return not _has_a_name(part) and not _share_a_variable([part], kept)

        left = sorted(group, key=lambda part: len(variables_in(part)) if part in relations else 0)
        while left:
            left.remove(part := min(left, key=lambda part: (part not in relations, is_adrift(part))))
            is_cut_off = is_adrift(part) and _share_a_variable([part], missing)
            (kept if not is_cut_off and self._holds([*kept, part]) else missing).append(part)
        if not any(part in relations for part in kept):
            return [(every(*group), "")]
        variables = list(dict.fromkeys(variables_in(*_positive(kept))))
        values = dict(zip(variables, self._holds(kept, variables)[0][1:], strict=False))
        compared = {part.left for part in missing if isinstance(part, Comparison)}
        numbers = [r for r in relations if r in kept and NUMBER in r.atom.verb and r.atom.object[-1] in compared]
        if numbers:  # say whose number falls short
            things = {term: value for term, value in values.items() if term not in compared}
            parts = [filled(part, things) for part in (*numbers, *missing)]
            return self._unmet(parts) if len(parts) < len(group) or _linked(parts)[1:] else [(every(*parts), "")]
        return [(every(*parts), "") for parts in _linked(filled(part, values) for part in missing)]

    def _attempts(self, condition: Condition) -> Iterator[tuple[int, Implication, Literal, dict[Any, Any]]]:
        """Each rule that would meet the condition, with its source, its conclusion and the values of its variables."""
        needed = _positive(literals(condition))
        relations = [literal for literal in needed if not kind_of(literal.atom.verb) or not variables_in(literal)]
        for literal in list(filter(_has_a_name, relations)) or relations or needed:
            others = [part for part in conjuncts(condition) if part != literal and variables_in(part)]
            for source, form, head in self._rules_for(literal.atom.verb):
                if (values := bindings(row_of(head), _goal(literal))) is None:
                    continue
                pairs = zip(row_of(literal), _goal(head), strict=True)
                fixed = {term: value for term, value in pairs if isinstance(term, Variable) and value is not None}
                tests = (filled(part, fixed) for part in others)
                if all(self._holds([test]) for test in tests if not variables_in(test)):
                    yield source, form, filled(head, values), values

    def _rules_for(self, verb: str) -> Iterable[tuple[int, Implication, Literal]]:
        """Not a table's columns or guesses, of which there is nothing to show."""
        programs = self._theory.program, self.query.program
        return dict.fromkeys(
            (clause.source, clause.form, claim(*clause.head))
            for program in programs
            for clause in program.index.by_verb.get(verb, ())
            if clause.source >= IMPLIED and clause.form and clause.form.conditions and not clause.form.necessary
        )

    def failure(self, condition: Condition) -> Failure:
        steps: list[Step] = []
        nearest: list[str] = []
        seen: set[Condition] = set()
        tried: set[tuple[int, Condition]] = set()
        stack, deepest = [(unmet, 0) for unmet, _ in reversed(self._unmet(conjuncts(condition)))], 0
        while stack:
            goal, depth = stack.pop()
            if goal in seen or (depth and len(steps) > MAX_FAILURES):
                continue
            seen.add(goal)
            if blocker := negated(goal):
                steps += self.derivation(*self._holds([blocker])[:1])
                continue
            for number in (literal for literal in _positive(conjuncts(goal)) if NUMBER in literal.atom.verb):
                steps += self.derivation(*self._holds([number])[:1])  # where one that falls short comes from
            deeper = []
            for source, form, head, values in self._attempts(goal):
                named = [literal for literal in _positive(form.conditions) if literal.atom.verb in (NAMED, MENTIONED)]
                unmet = self._unmet(filled(part, values) for part in form.conditions if part not in named)
                things = {values.get(literal.atom.subject) for literal in named}
                kinds = (part.atom for part, _ in unmet if isinstance(part, Literal) and kind_of(part.atom.verb))
                is_repeated = None in things and (source, goal) in tried
                tried.add((source, goal))
                if source == IMPLIED:
                    deeper += [(part, depth) for part, _ in unmet if not variables_in(part)]
                elif not is_repeated and not any(atom.subject in things for atom in kinds):
                    steps += [self._falling_short(source, head, values, unmet)] if unmet else self._overridden(head)
                    nearest += steps[-1].missing if unmet and not depth else ()
                    deeper += [(part, depth + 1) for part, _ in unmet]
                    deepest = max(deepest, depth + 1)
            stack += reversed(deeper)
        is_overridden = not nearest and any(step.failed and not step.missing for step in steps)
        denials = self._denials(condition)
        steps += self.derivation(*denials)
        depth = max(deepest, depth_of(self.solver, *denials))
        return Failure(tuple(dict.fromkeys(steps)), tuple(dict.fromkeys(nearest)), depth, is_overridden or any(denials))

    def _falling_short(
        self, source: int, head: Literal, values: dict[Any, Any], unmet: list[tuple[Condition, str]]
    ) -> Step:
        missing = tuple(self._wording.clause(part) + note for part, note in unmet)
        concludes, failed = self._wording.clause(head), "; ".join(missing)
        finding = f"Does not show that {concludes}. Missing: {failed}."
        entity = next(map(self._wording.name, values.values()), None)
        return self._cited(source, finding, entity=entity, concludes=concludes, failed=failed, missing=missing)

    def _overridden(self, head: Literal) -> list[Step]:
        """A rule whose conditions hold, and then the exception that beats it."""
        self.solver.lookup(goal := _goal(head))
        holds, steps = self.solver.values.get, list[Step]()
        for row in self.solver.goals[goal][0]:
            _, exception = denials_of(row)
            for used in self.solver.instances.get(row, ()) if holds(exception) else ():
                if all(map(holds, used.needed)) and not any(holds(bar) for bar in used.excluded if bar != exception):
                    steps += [*self.derivation(*used.needed), *self._step(used, "an exception overrides it")]
                    steps += self.derivation(exception)
        return steps

    def _denials(self, condition: Condition) -> list[Row]:
        """What denies the condition, with "a badge" taken as such."""
        needed = [literal for literal in _positive(conjuncts(condition)) if NUMBER not in literal.atom.verb]
        kinds = {atom.subject: atom.verb[5:] for atom, _ in needed if not atom.object}
        values = {variable: kinds.get(variable, "'s it") for variable in variables_in(*needed)}
        denials = (denial for literal in needed for denial in denials_of(row_of(filled(literal, values))))
        return list(filter(self.solver.value, denials))


class MatchProofs(Mapping[str, tuple[Step, ...]]):
    """Each match's proof, written when it is read: along a chain, all of them together are quadratic in its length."""

    def __init__(self, proofs: Proofs, rows: Sequence[Row]) -> None:
        self._proofs = proofs
        self.rows = dict(sorted(((proofs.query.wording.name(row[1]), row) for row in rows), key=itemgetter(0)))

    def _failures(self, row: Row) -> Iterator[Failure]:
        """Of what the question negates, for this match. A solver of its own leaves the answer's as it is."""
        query, (_, values) = self._proofs.query, self._proofs.solver.reasons[row].used
        for part in filter(None, map(negated, conjuncts(query.asked.condition))):
            failure = Proofs(query, query.solver()).failure(absent := filled(part, values))
            remark = Step(f"No sentence states or concludes that {query.wording.clause(absent)}.")
            yield failure._replace(steps=failure.steps or (remark,))

    def proof_of(self, *rows: Row) -> tuple[tuple[Step, ...], int]:
        """The steps for all these rows, and their depth."""
        failures = [failure for row in rows[:_MOST_EXPLAINED] for failure in self._failures(row)]
        steps = [*self._proofs.derivation(*rows), *(step for failure in failures for step in failure.steps)]
        depths = [depth_of(self._proofs.solver, *rows), *(failure.depth for failure in failures)]
        return tuple(dict.fromkeys(steps)), max(depths)

    def __getitem__(self, name: str) -> tuple[Step, ...]:
        return self.proof_of(self.rows[name])[0]

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
