"""The open world, in which "not A" has to be stated or concluded: Datalog, with "not A" as a predicate of its own."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, count

from deduction.errors import InputError
from deduction.logic.clauses import IMPLIED, Clause, Index, Row, bindings, query_clauses, row_of
from deduction.logic.datalog import Solver, depth_of, premises
from deduction.logic.formulas import MENTIONED, Condition, claim, either, every, literals, names, predicate, terms_of
from deduction.logic.reasoners import Inference, Outcome, Status
from deduction.logical_form import Atom, Compound, Formula, Literal, Quantified, Variable


class _BeyondChaining(Exception):
    """A premise concludes "or" or "some", or has "all" in a condition."""


def _row(literal: Literal, renamed: Mapping[str, str] = {}) -> Row:
    verb, property_, size = predicate(literal.atom)
    terms = (renamed.get(term, term) for term in terms_of(literal.atom))
    return (f"{literal.positive}\t{size}\t{verb}\t{property_}", *terms)


def _literal(row: Row) -> Literal:
    sign, _, verb, property_ = row[0].split("\t", 3)
    return Literal(Atom(row[1], verb, row[2] if row[2:] else property_), sign == "True")


def _cases(formula: Compound, holds: bool) -> list[list[tuple[Formula, bool]]]:
    """The values of its parts that settle a compound, as in Kleene's three-valued logic."""
    connective, parts = formula
    if connective == "not":
        return [[(parts[0], not holds)]]
    if connective == "if":
        return [[(parts[0], False)], [(parts[1], True)]] if holds else [[(parts[0], True), (parts[1], False)]]
    if connective == "iff":
        return [[(parts[0], value), (parts[1], value == holds)] for value in (True, False)]
    if connective == "xor" and holds:
        return [[(part, place == chosen) for place, part in enumerate(parts)] for chosen in range(len(parts))]
    if connective == "xor":
        pairs = [[(first, True), (second, True)] for first, second in combinations(parts, 2)]
        return [[(part, False) for part in parts], *pairs]
    each = [(part, holds) for part in parts]
    return [each] if (connective == "and") == holds else [[part] for part in each]


class _Translator:
    """Each quantifier gets a variable of its own, since a rule has none: whoever sings need not be whoever dances."""

    def __init__(self, is_question: bool = False) -> None:
        self._is_question, self._numbers = is_question, count()

    def _within(self, formula: Quantified, renamed: Mapping[str, str]) -> dict[str, str]:
        is_first = not (number := next(self._numbers))
        return {**renamed, formula.variable: Variable(formula.variable if is_first else f"?x{number + 1}")}

    def condition(self, formula: Formula, holds: bool, renamed: Mapping[str, str]) -> Condition:
        """What shows that it holds, or that it fails. Nothing shows an "all": there may be things with no name."""
        if isinstance(formula, Literal):
            return claim(*_row(formula if holds else formula.negated(), renamed))
        if isinstance(formula, Compound):
            cases = _cases(formula, holds)
            return either(*(every(*(self.condition(*part, renamed) for part in case)) for case in cases))
        if (formula.quantifier == "some") == holds:
            return self.condition(formula.body, holds, self._within(formula, renamed))
        if self._is_question:
            return either()
        raise _BeyondChaining

    def rules(self, formula: Formula, holds: bool, renamed: Mapping[str, str]) -> Iterator[tuple[Row, Condition]]:
        if isinstance(formula, Literal):
            yield row_of(self.condition(formula, holds, renamed)), every()
        elif isinstance(formula, Quantified):
            if (formula.quantifier == "all") != holds:
                raise _BeyondChaining
            yield from self.rules(formula.body, holds, self._within(formula, renamed))
        elif holds and formula.connective in ("if", "iff"):
            directions = [formula.parts] if formula.connective == "if" else [formula.parts, formula.parts[::-1]]
            for condition, conclusion in directions:
                for head, more in self.rules(conclusion, True, renamed):
                    yield head, every(self.condition(condition, True, renamed), more)
        elif len(cases := _cases(formula, holds)) == 1:
            for part, value in cases[0]:
                yield from self.rules(part, value, renamed)
        else:
            raise _BeyondChaining


@lru_cache(maxsize=2**10)  # theories that differ in one fact or one assumption share the rest
def _clauses(premise: Formula, number: int) -> list[Clause]:
    return [clause for rule in _Translator().rules(premise, True, {}) for clause in query_clauses(*rule, number)]


class OpenWorld:
    """All that follows from the premises. A variable ranges over their names and those of `asked`."""

    def __init__(self, premises: Sequence[Formula], asked: Sequence[Formula] = ()) -> None:
        self.unused: list[int] = []
        self._program = Index()
        for number, premise in enumerate(premises):
            try:
                self._program.add_clauses(_clauses(premise, number))
            except (_BeyondChaining, InputError):
                self.unused.append(number)
        goals = [(verb, *[None] * len(clauses[0].head[1:])) for verb, clauses in self._program.by_verb.items()]
        self._program.add_clauses(Clause((MENTIONED, name), (), IMPLIED) for name in names([*premises, *asked]))
        self._solver, self._known = Solver([self._program]), Index()
        for row in self._solver.lookup(*goals):  # all at once, so that each has a shallowest proof
            self._known.add(row, row)

    def _support(self, statement: Formula, holds: bool) -> tuple[Row, ...]:
        solver = Solver([], self._known)
        found = solver.query(_Translator(is_question=True).condition(statement, holds, {}))
        return solver.reasons[found[0]].needed if found else ()

    def status(self, statement: Formula) -> Status:
        return self.outcome(statement, evidence=False).status

    def outcome(self, statement: Formula, evidence: bool = True) -> Outcome:
        proof, denial = self._support(statement, True), self._support(statement, False)
        if not proof and not denial:
            return Outcome("unknown", attempts=tuple(self._attempts(statement)) if evidence else ())
        steps = self._derivation(*proof, *denial)
        if proof and denial:
            return Outcome("contradictory", steps)
        return Outcome("proved" if proof else "denied", steps, depth_of(self._solver, *proof, *denial))

    def clash(self) -> tuple[Inference, ...]:
        known = self._solver.reasons
        pairs = ((row, _row(_literal(row).negated())) for row in known if row[0] != MENTIONED)
        return next((self._derivation(row, opposite) for row, opposite in pairs if opposite in known), ())

    def _derivation(self, *goals: Row) -> tuple[Inference, ...]:
        used = (instance for instance in premises(self._solver, *goals) if instance.source != IMPLIED)
        return tuple(Inference(instance.source, (_literal(instance.head),)) for instance in used)

    def _attempts(self, statement: Formula) -> Iterator[Inference]:
        """Each premise that could settle a part of the statement, with its first condition that is not known."""
        for goal in (_row(Literal(atom, sign)) for atom, _ in literals(statement) for sign in (True, False)):
            for clause in self._program.by_verb.get(goal[0], ()):
                if (values := bindings(clause.head, goal)) is not None:
                    conditions = (tuple(map(values.get, row, row)) for _, row in clause.body if row[0] != MENTIONED)
                    if lacking := next((row for row in conditions if row not in self._solver.reasons), None):
                        yield Inference(clause.source, (_literal(goal),), _literal(lacking))
