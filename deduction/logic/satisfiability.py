"""z3, behind one question: can these formulas hold together? It is given SMT-LIB text, which it reads the fastest."""

import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, product

import z3

from deduction.logic.formulas import Predicate, filled, predicate, terms_of, variables_in
from deduction.logical_form import Atom, Formula, Literal, Quantified, Variable

STRANGER = "something else"
_OPERATORS = {"not": "not", "and": "and", "or": "or", "if": "=>", "iff": "="}


def unnamed(count: int) -> list[str]:
    return [f"{STRANGER} ({number + 1})" if number else STRANGER for number in range(count)]


class OutOfTime(Exception):
    """The solver gave no answer within the limit."""


class Solver:
    """Each formula stands behind a switch, so that one solver serves every subset of them."""

    def __init__(self, domain: Sequence[str] | None = None) -> None:
        """With a `domain`, a quantifier is spelled out over those names, which z3 takes far faster."""
        self.domain = domain
        self._symbols: dict[object, str] = {}
        self._names: list[str] = []
        self._switches: dict[Formula, z3.BoolRef] = {}
        self._declarations = ["(declare-sort Thing 0)"]
        self._deadline = 0.0
        self._solver = z3.SimpleSolver(z3.Context())  # a context of its own, since z3's shared one is not thread-safe
        self._solver.set("ctrl_c", False)  # or z3 would swallow the signal, and answer as if it were out of time
        self._thing = z3.DeclareSort("Thing", self._solver.ctx)

    def allow(self, seconds: float) -> None:
        """For all checks from now on, together."""
        self._deadline = time.monotonic() + seconds

    def consistent(self, formulas: Sequence[Formula]) -> bool:
        switches = self._switches_of(formulas)
        if (left := self._deadline - time.monotonic()) <= 0:
            raise OutOfTime
        self._solver.set("timeout", min(int(1000 * left) + 1, 2**31))
        context, array = self._solver.ctx.ref(), (z3.Ast * len(switches))(*(switch.ast for switch in switches))
        with ThreadPoolExecutor(1) as worker:  # so that this thread stays free to hear Ctrl-C
            try:
                check = worker.submit(z3.Z3_solver_check_assumptions, context, self._solver.solver, len(array), array)
                result = check.result()
            except BaseException:
                self._solver.ctx.interrupt()
                raise
        if result == z3.Z3_L_UNDEF:
            raise OutOfTime
        return bool(result == z3.Z3_L_TRUE)

    def core(self) -> set[Formula]:
        """After a check that failed: some of its formulas that fail by themselves."""
        found = {switch.get_id() for switch in self._solver.unsat_core()}
        return {formula for formula, switch in self._switches.items() if switch.get_id() in found}

    def case(self, patterns: Iterable[Literal], among: Sequence[str], strangers: bool = False) -> list[Literal]:
        """After a check that passed: each atom's value, with its variables filled by `among` and any unnamed things."""
        model, context = self._solver.model(), self._solver.ctx
        things = {name: z3.Const(self._symbols[name], self._thing) for name in self._names}
        if strangers and self.domain:
            among = [*among, *(name for name in self.domain if name.startswith(STRANGER))]
        elif strangers:
            named = {model.eval(thing, True).get_id() for thing in things.values()}
            others = [thing for thing in model.get_universe(self._thing) or () if thing.get_id() not in named]
            others = others if others or things else [z3.Const("anything", self._thing)]
            labels = unnamed(len(others))
            things.update(zip(labels, others, strict=True))
            among = [*among, *labels]
        values: dict[Atom, bool] = {}
        for pattern in dict.fromkeys(patterns):
            variables = list(dict.fromkeys(variables_in(pattern)))
            sorts = [self._thing] * len(terms_of(pattern.atom))
            function = z3.Function(self._symbols[predicate(pattern.atom)], *sorts, z3.BoolSort(context))
            for choice in product(among, repeat=len(variables)):
                atom = filled(pattern, dict(zip(variables, choice, strict=True))).atom
                if atom not in values:
                    values[atom] = z3.is_true(model.eval(function(*map(things.__getitem__, terms_of(atom))), True))
        return [Literal(*item) for item in values.items()]

    def _switches_of(self, formulas: Sequence[Formula]) -> list[z3.BoolRef]:
        assertions = []
        for formula in formulas:
            if formula not in self._switches:
                name = f"s{len(self._switches)}"
                self._switches[formula] = z3.Bool(name, self._solver.ctx)
                assertions.append(f"(declare-const {name} Bool) (assert (=> {name} {self._text(formula, {})}))")
        if assertions:
            self._solver.from_string(" ".join([*self._declarations, *assertions]))
            self._declarations.clear()
        return [self._switches[formula] for formula in formulas]

    def _text(self, formula: Formula, bound: dict[str, str]) -> str:
        if isinstance(formula, Literal):
            arguments = (bound[t] if isinstance(t, Variable) else self._constant(t) for t in terms_of(formula.atom))
            atom = f"({self._function(predicate(formula.atom))} {' '.join(arguments)})"
            return atom if formula.positive else f"(not {atom})"
        if isinstance(formula, Quantified):
            name = bound.get(formula.variable, f"x{len(bound)}!")
            body = self._text(formula.body, {**bound, formula.variable: name})
            if self.domain:
                instances = (body.replace(name, self._constant(thing)) for thing in self.domain)
                return f"({'and' if formula.quantifier == 'all' else 'or'} {' '.join(instances)})"
            return f"({'forall' if formula.quantifier == 'all' else 'exists'} (({name} Thing)) {body})"
        parts = [self._text(part, bound) for part in formula.parts]
        if formula.connective != "xor":
            return f"({_OPERATORS[formula.connective]} {' '.join(parts)})"
        pairs = [f"(not (and {first} {second}))" for second, first in combinations(parts, 2)]
        return f"(and (or {' '.join(parts)}) {' '.join(pairs)})"

    def _constant(self, name: str) -> str:
        if name not in self._symbols:
            symbol = self._symbols[name] = f"c{len(self._names)}"
            self._names.append(name)
            self._declarations.append(f"(declare-const {symbol} Thing)")
        return self._symbols[name]

    def _function(self, key: Predicate) -> str:
        if key not in self._symbols:
            symbol = self._symbols[key] = f"p{len(self._symbols)}"
            self._declarations.append(f"(declare-fun {symbol} ({'Thing ' * key[2]}) Bool)")
        return self._symbols[key]
