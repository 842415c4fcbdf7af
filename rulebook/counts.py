"""Numbers that no sentence states, because the text names the things one by one: "is signed by two directors"."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from decimal import Decimal
from typing import Any

from deduction.logic.datalog import Solver
from deduction.logic.formulas import MENTIONED, claim, every, filled, is_a, negation
from deduction.logic.quantities import exactly
from deduction.logical_form import Implication, Literal
from rulebook.definitions import X, Y, implies, role
from rulebook.english.lexicon import EMPTY_NOUNS, entry

_COUNTS = re.compile(
    r"_ (?:have (?P<role>[a-z ]+) of #|(?P<deed>[a-z ]+) # (?:different |distinct )?(?P<kind>[a-z ]+))"
)
_MOST_CITED = 10


def _one_of(verb: str) -> tuple[Literal, ...]:
    """That Y is one of those that the verb counts for X."""
    if not (found := _COUNTS.fullmatch(verb)):
        return ()
    if found["role"]:
        return (role(found["role"], Y, X),)
    kind = () if found["kind"] in EMPTY_NOUNS else (is_a(found["kind"], Y),)
    first, *rest = found["deed"].split()
    if first == "be" and rest[1:] == ["by"] and (done := entry(rest[0]).verbs.get("past")):
        return (claim(f"_ {done[1]} _", Y, X), *kind)
    return (claim(f"_ {found['deed']} _", X, Y), *kind)


def counts(
    verbs: Iterable[str], given: Container[str], solver: Callable[[], Solver], is_named: Callable[[Any], bool]
) -> Iterator[tuple[tuple[Literal, ...], tuple[Implication, ...]]]:
    """For each verb that can be counted, what was counted and the rules that give its numbers."""
    for verb in verbs:
        if not (each := _one_of(verb)) or any(part.atom.verb not in given for part in each):
            continue
        members = defaultdict(list)
        for _, owner, member in (rows := solver().query(every(*each), (X, Y))):
            members[owner].append(member)
        if not rows or not all(is_named(row[2]) for row in rows):  # "a warning" may be one of several
            continue
        forms = [implies(claim(MENTIONED, X), negation(every(*each, claim(MENTIONED, Y))), _number(verb, X, 0))]
        for owner, counted in members.items():
            cited = (filled(part, {X: owner, Y: member}) for member in counted[:_MOST_CITED] for part in each)
            forms.append(implies(*cited, _number(verb, owner, len(counted))))
        yield each, tuple(forms)


def _number(verb: str, owner: Any, count: int) -> Literal:
    return claim(verb, owner, exactly(Decimal(count)))
