"""Ground rules and their models: the part of the prover that decides what holds. Nothing here recurses."""

from collections.abc import Iterable, Sequence
from itertools import repeat

from deduction.errors import InputError
from deduction.theory import VARIABLE, Theory

MAX_GROUND_RULES = 2_000_000

# Plain tuples, which equal the `Atom`s with the same fields and are several times quicker to build.
GroundAtom = tuple[str, str, str]
# The sentence, the variable's value, the conclusion's atom, the positive conditions and the negated ones.
GroundRule = tuple[int, str, GroundAtom, tuple[GroundAtom, ...], tuple[GroundAtom, ...]]


def ground(theory: Theory, domain: Sequence[str]) -> list[GroundRule]:
    """Every rule of `theory`, once for each entity if it has a variable."""
    if len(theory) * len(domain) > MAX_GROUND_RULES:
        count = sum(len(domain) if rule.has_variable else 1 for rule in theory)
        if count > MAX_GROUND_RULES:
            raise InputError(
                f"the theory has {count:,} rule instances (rules times entities), over the limit of "
                f"{MAX_GROUND_RULES:,}; split it into smaller theories"
            )
    columns: dict[GroundAtom, list[GroundAtom]] = {}

    def column(atom: GroundAtom) -> list[GroundAtom]:
        if atom not in columns:
            subject, verb, object_ = atom
            columns[atom] = [
                (entity if subject == VARIABLE else subject, verb, entity if object_ == VARIABLE else object_)
                for entity in domain
            ]
        return columns[atom]

    rules: list[GroundRule] = []
    for sentence, (conditions, (head, _)) in enumerate(theory):
        general = VARIABLE in head
        if not conditions and not general:
            rules.append((sentence, "", head, (), ()))
            continue
        needed: list[GroundAtom] = []
        excluded: list[GroundAtom] = []
        for atom, positive in conditions:
            (needed if positive else excluded).append(atom)
            general = general or VARIABLE in atom
        if general:
            all_needed = zip(*map(column, needed), strict=True) if needed else repeat(())
            all_excluded = zip(*map(column, excluded), strict=True) if excluded else repeat(())
            rules += zip(repeat(sentence), domain, column(head), all_needed, all_excluded)
        else:
            rules.append((sentence, "", head, tuple(needed), tuple(excluded)))
    return rules


def derive(
    rules: Iterable[GroundRule], facts: Iterable[GroundRule]
) -> tuple[dict[GroundAtom, int], dict[GroundAtom, GroundRule]]:
    """Breadth-first forward chaining that ignores negated conditions: each atom's least depth, and its rule."""
    reasons = {fact[2]: fact for fact in facts}
    depths = dict.fromkeys(reasons, 0)
    # A rule waits on one missing condition at a time, so most rules that never fire are touched once.
    waiting: dict[GroundAtom, list[GroundRule]] = {}
    candidates = rules
    depth = 0
    while candidates:
        depth += 1
        concluded: dict[GroundAtom, GroundRule] = {}
        for rule in candidates:
            if rule[2] in depths:
                continue
            for atom in rule[3]:
                if atom not in depths:
                    waiting.setdefault(atom, []).append(rule)
                    break
            else:
                concluded.setdefault(rule[2], rule)
        reasons.update(concluded)
        depths.update(dict.fromkeys(concluded, depth))
        candidates = [rule for atom in concluded for rule in waiting.pop(atom, ())]
    return depths, reasons


def well_founded(rules: Sequence[GroundRule], facts: Sequence[GroundRule]) -> dict[GroundAtom, bool | None]:
    """The well-founded value of each atom in `rules`; None where it hangs on a loop through negation.

    Values spread one atom at a time, so a long chain of negations costs no more than any other chain.
    When that stalls, the atoms that only support one another become false, and it goes on.
    """
    values: dict[GroundAtom, bool | None] = {}
    uses: dict[GroundAtom, list[tuple[int, bool]]] = {}
    support: dict[GroundAtom, int] = {}
    unmet: dict[int, int] = {}  # for each rule that may yet fire, its conditions not known to hold
    for number, (_, _, head, needed, excluded) in enumerate(rules):
        support[head] = support.get(head, 0) + 1
        unmet[number] = len(needed) + len(excluded)
        for atom in needed:
            uses.setdefault(atom, []).append((number, True))
        for atom in excluded:
            uses.setdefault(atom, []).append((number, False))
    for fact in facts:
        support[fact[2]] = support.get(fact[2], 0) + 1
    decided = [(atom, False) for atom in uses if atom not in support] + [(fact[2], True) for fact in facts]
    while True:
        while decided:
            atom, value = decided.pop()
            if atom in values:
                continue
            values[atom] = value
            for number, wanted in uses.get(atom, ()):
                if number not in unmet:
                    continue
                head = rules[number][2]
                if wanted == value:
                    unmet[number] -= 1
                    if not unmet[number]:
                        decided.append((head, True))
                else:
                    del unmet[number]
                    support[head] -= 1
                    if not support[head]:
                        decided.append((head, False))
        undecided = [atom for atom in support if atom not in values]
        if not undecided:
            return values
        possible, _ = derive([rules[number] for number in unmet], facts)
        decided = [(atom, False) for atom in undecided if atom not in possible]
        if not decided:
            return values | dict.fromkeys(undecided)
