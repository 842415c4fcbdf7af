"""How often a theory's rules apply at the least, found for all entities at once, so that a refusal is quick."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from .logical_form import Atom, Phrase


def applies_over(
    limit: int,
    clauses: Sequence[tuple[Any, Sequence[Atom], Atom | None]],
    domain: Collection[Phrase],
    bindings: Callable[[Atom], Iterable[tuple[Any, Phrase]]],
) -> bool:
    """Each clause is a head, its conditions, and the one whose every match makes an instance of it."""
    bit = {entity: 1 << place for place, entity in enumerate(domain)}
    everyone = (1 << len(bit)) - 1
    holders: defaultdict[Any, int] = defaultdict(int)  # a bit for each entity that is known to satisfy an atom
    users: defaultdict[Any, list[int]] = defaultdict(list)
    triggered: defaultdict[Any, int] = defaultdict(int)
    for index, (_, needs, trigger) in enumerate(clauses):
        triggered[trigger] += 1
        for atom in needs:
            users[atom].append(index)
    agenda, waiting = deque(range(len(clauses))), set(range(len(clauses)))
    while agenda:
        waiting.remove(index := agenda.popleft())
        head, needs, _ = clauses[index]
        entities = everyone
        for atom in needs:
            entities &= holders[atom]
        if not entities or not isinstance(head, Atom):
            continue
        bound = [] if head.has() else [(condition, bit.get(entity, 0)) for condition, entity in bindings(head)]
        for atom, own in [(head, entities if head.has() else everyone), *bound]:
            if new := own & ~holders[atom]:
                holders[atom] |= new
                if (limit := limit - triggered[atom] * new.bit_count()) < 0:
                    return True
                agenda += (woken := set(users[atom]) - waiting)
                waiting |= woken
    return False
