"""Why something holds, and every condition that keeps it from holding, in the user's own sentences."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from deduction.logic.atoms import (
    MENTIONED,
    NAMED,
    NUMBER,
    Condition,
    claim,
    conjuncts,
    every,
    filled,
    kind_of,
    simple_parts,
    variables_in,
)
from deduction.logic.clauses import DENIAL, EXCEPTION, GROUP, IMPLIED, STATED, TABLE, Row, row_of
from deduction.logic.datalog import Instance, Solver
from deduction.logical_form import Comparison, Compound, Implication, Literal, Variable
from rulebook.answers import Step
from rulebook.english.wording import Wording

MAX_FAILURES = 25  # rules shown beyond those that conclude the question itself
Rules = Mapping[str, Sequence[tuple[int, Implication, Literal]]]  # by the verb that each concludes
Cite = Callable[[int, Row | None], tuple[int | None, str, int]]  # a source's sentence, text and line


def literal_of(row: Row) -> Literal:
    literal = claim(row[0][row[0][0] in (EXCEPTION, DENIAL, STATED) :], *row[1:])
    return literal.negated() if row[0][0] in (EXCEPTION, DENIAL) else literal


def denials_of(row: Row) -> tuple[Row, Row]:
    return (DENIAL + row[0], *row[1:]), (EXCEPTION + row[0], *row[1:])


def _linked(conditions: Iterable[Condition]) -> list[list[Condition]]:
    """In groups that share no variable."""
    groups: list[tuple[set[Variable], list[Condition]]] = []
    for condition in conditions:
        variables, own = set(variables_in(condition)), [condition]
        for other in [group for group in groups if group[0] & variables]:
            groups.remove(other)
            variables, own = variables | other[0], other[1] + own
        groups.append((variables, own))
    return [own for _, own in groups]


def _has_a_name(condition: Condition) -> bool:
    return isinstance(condition, Literal) and len(variables_in(condition)) < len(row_of(condition)) - 1


def premises(solver: Solver, goal: Row) -> Iterator[Instance]:
    """The instances that prove it, each after those that it needs."""
    seen, stack, reasons = set(), [(goal, False)], solver.reasons
    while stack:
        row, is_ready = stack.pop()
        if is_ready:
            yield reasons[row]
        elif row not in seen and row in reasons:
            seen.add(row)
            stack += [(row, True), *((premise, False) for premise in reversed(reasons[row][3]))]


class Proofs:
    def __init__(self, solver: Solver, rules: Sequence[Rules], wording: Wording, cite: Cite) -> None:
        self._solver, self._rules, self._wording, self._cite = solver, rules, wording, cite

    def depth(self, goal: Row) -> int:
        depths: dict[Row, int] = {}
        for source, used, head, needed, _ in premises(self._solver, goal):
            is_rule = source >= 0 and used is not None and not used[0].is_fact
            depths[head] = is_rule + max((depths.get(row, 0) for row in needed), default=0)
        return depths.get(goal, 0)

    def derivation(self, goal: Row) -> list[Step]:
        return [step for instance in premises(self._solver, goal) if (step := self._step(instance))]

    def _step(self, instance: Instance, failed: str | None = None) -> Step | None:
        source, used, head, needed, _ = instance
        if used is None or source == IMPLIED or head[0][0] == GROUP or (source == TABLE and not needed):
            return None
        sentence, text, line = self._cite(source, needed[0] if source == TABLE else None)
        first = next((used[1][one] for one in variables_in(*used[0].form.conclusions) if one in used[1]), None)
        entity = None if first is None or source == TABLE else self._wording.name(first)
        return Step(sentence, text, entity, self._wording.clause(literal_of(head)), failed, line, (), used[0].is_fact)

    def _holds(self, conditions: Sequence[Condition], wanted: Sequence[Variable] = ()) -> list[Row]:
        first = conditions[0]
        if len(conditions) == 1 and isinstance(first, Literal) and not wanted and not variables_in(first):
            return [row_of(first)] * (self._solver.value(row_of(first)) is not (not first.positive))
        return self._solver.query(every(*conditions), wanted)

    def _unmet(self, group: list[Condition]) -> Iterator[tuple[Condition, str]]:
        """What is missing from linked conditions, with the values that the others have."""
        if self._holds(group):
            return
        whole = every(*group)
        relations = [one for one in group if isinstance(one, Literal) and one.positive and not kind_of(one.atom.verb)]
        if (
            len(relations) == 1
            and NUMBER in relations[0].atom.verb
            and (rows := self._holds(relations, variables_in(relations[0])[-1:]))
        ):
            yield whole, f" (it is {self._wording.name(rows[0][-1])})" if rows[0][1:] else ""
            return
        kept: list[Condition] = []
        missing: list[Condition] = []

        def is_adrift(one: Condition) -> bool:
            """Whether nothing ties it down, so that trying it would search every fact."""
            return not _has_a_name(one) and set(variables_in(one)).isdisjoint(variables_in(*kept))

        left = [*sorted(relations, key=lambda one: len(variables_in(one))), *(o for o in group if o not in relations)]
        while left and relations[1:]:
            left.remove(one := min(left, key=lambda one: (one not in relations, is_adrift(one))))
            is_cut_off = is_adrift(one) and not set(variables_in(one)).isdisjoint(variables_in(*missing))
            (kept if not is_cut_off and self._holds([*kept, one]) else missing).append(one)
        variables = list(
            dict.fromkeys(variables_in(*(one for one in kept if isinstance(one, Literal) and one.positive)))
        )
        if not any(one in relations for one in kept):
            yield whole, ""
            return
        values = dict(zip(variables, self._holds(kept, variables)[0][1:], strict=False))
        compared = {one.left for one in missing if isinstance(one, Comparison)}
        numbers = [one for one in relations if one in kept and NUMBER in one.atom.verb]
        if numbers := [one for one in numbers if one.atom.object[-1] in compared]:  # say whose number falls short
            things = {term: value for term, value in values.items() if term not in compared}
            for own in _linked(filled(one, things) for one in (*numbers, *missing)):
                yield from self._unmet(own) if len(own) < len(group) else [(every(*own), "")]
            return
        yield from ((every(*own), "") for own in _linked(filled(one, values) for one in missing))

    def _attempts(self, condition: Condition) -> Iterator[tuple[int, Implication, Literal, dict[Any, Any]]]:
        """Each rule that would meet the condition, with the values of its variables."""
        literals = [one for one in simple_parts(condition) if isinstance(one, Literal) and one.positive]
        relations = [one for one in literals if not kind_of(one.atom.verb) or not variables_in(one)]
        for literal in list(filter(_has_a_name, relations)) or relations or literals:
            for source, form, head in (rule for rules in self._rules for rule in rules.get(literal.atom.verb, ())):
                values: dict[Any, Any] = {}
                theirs: dict[Any, Any] = {}
                for own, asked in zip(row_of(head), row_of(literal), strict=True):
                    if isinstance(asked, Variable):
                        theirs.update({} if isinstance(own, Variable) else {asked: own})
                    elif asked != (values.setdefault(own, asked) if isinstance(own, Variable) else own):
                        break
                else:
                    tests = (
                        filled(one, theirs) for one in conjuncts(condition) if one != literal and variables_in(one)
                    )
                    if all(self._holds([one]) for one in tests if not variables_in(one)):
                        yield source, form, filled(head, values), values

    def failure(self, condition: Condition) -> tuple[list[Step], list[str]]:
        """The steps, and what is missing from the rules that conclude the condition itself."""
        steps: list[Step] = []
        nearest: list[str] = []
        seen: set[Condition] = set()
        tried: set[tuple[int, Condition]] = set()
        stack = [(one, 0) for group in reversed(_linked(conjuncts(condition))) for one, _ in self._unmet(group)]
        while stack:
            goal, depth = stack.pop()
            if goal in seen or (depth and len(steps) > MAX_FAILURES):
                continue
            seen.add(goal)
            if blocker := _negated(goal):
                steps += [step for row in self._holds([blocker])[:1] for step in self.derivation(row)]
                continue
            steps += self._values(goal)
            deeper = []
            for source, form, head, values in self._attempts(goal):
                if source < IMPLIED:  # a table's column or a guess, of which there is nothing to show
                    continue
                named = [
                    one for one in form.conditions if isinstance(one, Literal) and one.atom.verb in (NAMED, MENTIONED)
                ]
                conditions = [filled(one, values) for one in form.conditions if one not in named]
                unmet = [one for group in _linked(conditions) for one in self._unmet(group)]
                things = {values.get(one.atom.subject) for one in named}
                kinds = (one.atom for one, _ in unmet if isinstance(one, Literal) and kind_of(one.atom.verb))
                is_repeated = None in things and (source, goal) in tried
                tried.add((source, goal))
                if source < 0 or is_repeated or any(atom.subject in things for atom in kinds):
                    deeper += [(one, depth) for one, _ in unmet if source == IMPLIED and not variables_in(one)]
                elif unmet:
                    missing = tuple(self._wording.clause(one) + note for one, note in unmet)
                    nearest += missing * (not depth)
                    sentence, text, line = self._cite(source, None)
                    entity = next(map(self._wording.name, values.values()), None)
                    steps.append(
                        Step(sentence, text, entity, self._wording.clause(head), "; ".join(missing), line, missing)
                    )
                    deeper += [(one, depth + 1) for one, _ in unmet]
                else:
                    steps += self._overridden(head)
            stack += reversed(deeper)
        return list(dict.fromkeys(steps)), list(dict.fromkeys(nearest))

    def _values(self, goal: Condition) -> list[Step]:
        """Where the numbers that fall short come from."""
        numbers = [
            one for one in conjuncts(goal) if isinstance(one, Literal) and one.positive and NUMBER in one.atom.verb
        ]
        return [step for one in numbers for row in self._holds([one])[:1] for step in self.derivation(row)]

    def _overridden(self, head: Literal) -> list[Step]:
        """A rule whose conditions hold, and then the exception that beats it."""
        pattern = tuple(None if isinstance(term, Variable) else term for term in row_of(head))
        self._solver.lookup(pattern)
        values, steps = self._solver.values, []
        for row in self._solver.goals[pattern][0]:
            exception = denials_of(row)[1]
            for one in self._solver.instances.get(row, ()) if values.get(exception) else ():
                if all(map(values.get, one[3])) and not any(
                    values.get(other) for other in one[4] if other != exception
                ):
                    own = self._step(one, "an exception overrides it")
                    steps += [*(step for need in one[3] for step in self.derivation(need)), *filter(None, [own])]
                    steps += self.derivation(exception)
        return steps


def _negated(condition: Condition) -> Condition | None:
    if isinstance(condition, Literal) and not condition.positive:
        return condition.negated()
    return condition.parts[0] if isinstance(condition, Compound) and condition.connective == "not" else None
