"""What a text gives and what it asks for, phrase by phrase, with the definitions that join the two."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from deduction.logic.formulas import (
    EXCEPTION,
    MENTIONED,
    NAMED,
    atoms_in,
    every,
    kind_of,
    signed,
    simple_parts,
    terms_of,
    variables_in,
)
from deduction.logical_form import Comparison, Implication, Literal, Quantity, Variable
from rulebook.definitions import HAS, NUMBERED, of_given, of_labels, of_needed, of_noun, of_role, with_shorter
from rulebook.english.meaning.conditions import Notes
from rulebook.english.meaning.phrases import is_spelled_out
from rulebook.english.syntax import singular

OPEN, HELD = "\0open", "\0held"  # a name or a variable; and the badge of "has a badge"


class Use(NamedTuple):
    """A verb as a sentence uses it. Each slot is `OPEN`, `HELD`, or words such as "safety briefing"."""

    verb: str
    slots: tuple[str, ...]


class Place(NamedTuple):
    """Where a use first stands."""

    source: int
    literal: Literal
    units: frozenset[str] = frozenset()
    is_denied: bool = False  # it is what an exception denies


class Dependency(NamedTuple):
    """A rule's conditions and conclusions, each with whether it is positive."""

    source: int
    form: Implication
    needs: list[tuple[Use, bool]]
    gives: list[tuple[Use, bool]]
    use: Callable[[Literal], Use]


def _plain(words: str) -> str:
    return " ".join(singular(tuple(words.split()))) if words.strip() else words


class Vocabulary:
    """With `base`, it holds only what a question adds to a text."""

    def __init__(
        self, parts: Sequence[tuple[int, Sequence[Implication], Notes]], base: "Vocabulary | None" = None
    ) -> None:
        notes = [own for _, _, own in parts]
        self.base = base
        self.names: set[str] = {
            one.atom.subject
            for own in notes
            for form in own.implied
            for one in form.conclusions
            if isinstance(one, Literal) and one.atom.verb == NAMED
        }
        self.needs: dict[Use, Place] = {}
        self.gives: dict[Use, Place] = {}
        self.rules: list[Dependency] = []
        self.uses_in: defaultdict[int, set[Use]] = defaultdict(set)
        self.optional: dict[Use, Place] = {}  # "the manager of X" in a conclusion, which may be no more than words
        self.subjects: defaultdict[Use, set[Any]] = defaultdict(set)  # of each given number
        self.ruled: set[str] = set()
        self.heads: Counter[str] = Counter()  # for each kind, how many sentences have a variable of it
        self.described: set[str] = set()  # the kinds of variables that some other condition is about
        self.related: set[str] = set()  # and of those that a condition relates to another variable
        for source, forms, own in parts:
            self.heads.update({kind.split()[-1] for kind in own.heads})
            for form in forms:
                self._collect(source, form, True)
            for form in own.implied:
                self._collect(source, form, False)
        self.nouns = with_shorter(noun for own in notes for noun in own.nouns)
        self.roles = with_shorter(noun for own in notes for noun in own.roles)
        self.qualities = {key[1] for own in notes for key in own.phrases if key[0] == "whole"} - set(
            map(" ".join, self.nouns)
        )
        self.definitions = list(dict.fromkeys(self._definitions()))
        self.by_verb: dict[bool, defaultdict[str, list[Use]]] = {True: defaultdict(list), False: defaultdict(list)}
        for is_given, uses in ((True, self.gives), (False, self.needs)):
            for use in uses:
                self.by_verb[is_given][use.verb].append(use)
        self.given = self._closure()
        self._defined = {
            atom.verb for form in self.definitions for atom in atoms_in(*form.conclusions) if self._fires(form)
        }
        self.wanted = self._wanted()

    def _slot(self, term: Any, kinds: dict[Any, str], counts: Counter[Any], is_held: bool) -> str:
        if isinstance(term, Quantity) or term in self.names or (self.base and term in self.base.names):
            return OPEN
        if isinstance(term, Variable):
            return HELD if is_held and counts[term] == 1 else kinds.get(term, OPEN)
        return HELD if "'s " in term else _plain(term)

    def _collect(self, source: int, form: Implication, is_said: bool) -> None:
        conditions = (*form.conditions[:-1], *form.conclusions) if form.necessary else form.conditions
        conclusions = () if form.necessary else form.conclusions
        counts = Counter(variables_in(*form.conditions, *form.conclusions))
        parts = [part for one in conditions for part in simple_parts(one)]
        subjects = Counter(one.atom.subject for one in parts if isinstance(one, Literal))
        repeats = (one for one in atoms_in(*conditions) if is_spelled_out(one.verb) and not one.verb.endswith(" of _"))
        spelled = Counter(term for atom in repeats for term in atom.object)
        kinds = {
            one.atom.subject: kind_of(one.atom.verb)
            for one in parts
            if isinstance(one, Literal)
            and kind_of(one.atom.verb)
            and 2 in (counts[one.atom.subject], counts[one.atom.subject] - spelled[one.atom.subject])
            and subjects[one.atom.subject] == 1
            and any(one.atom.subject in atom.object for atom in atoms_in(*conditions))
        }
        bounds = [one for one in parts if isinstance(one, Comparison) and isinstance(one.right, Quantity)]

        def use(literal: Literal) -> Use:
            first, *rest = terms_of(literal.atom)
            subject = self._slot(first, {}, counts, literal.atom.verb.endswith(" of _"))
            return Use(
                literal.atom.verb,
                (subject if subject == HELD else OPEN, *(self._slot(one, kinds, counts, False) for one in rest)),
            )

        for one in parts:
            if (
                isinstance(one, Literal)
                and (kind := kind_of(one.atom.verb))
                and (term := one.atom.subject) not in kinds
            ):
                others = (other for other in parts if other != one and getattr(other, "positive", True))
                self.described.update([kind.split()[-1]] * (term in variables_in(*others) or " " in kind))
                self.related.update(
                    [kind.split()[-1]]
                    * any(
                        term in terms_of(atom) and len(set(variables_in(Literal(atom))) - kinds.keys()) > 1
                        for atom in atoms_in(*conditions)
                    )
                )
        is_twin = any(isinstance(one, Literal) and one.atom.verb in (NAMED, MENTIONED) for one in form.conditions)
        self.uses_in[source].update(map(use, signed(every(*conditions, *conclusions))))
        if is_said and form.conditions and not is_twin:
            heads = signed(form.conditions[-1], False) if form.necessary else signed(every(*conclusions))
            body = [(use(one), one.positive != form.necessary) for one in signed(every(*conditions))]
            self.rules.append(Dependency(source, form, body, [(use(one), one.positive) for one in heads], use))
        for one in parts if is_twin and is_said else ():
            if isinstance(one, Literal) and one.atom.verb.endswith(" of _"):
                self.optional.setdefault(Use(one.atom.verb, (OPEN, OPEN)), Place(source, one))
        for one in parts if is_said and not is_twin else ():
            if (
                isinstance(one, Literal)
                and one.atom.verb not in (NAMED, MENTIONED)
                and not (one.atom.subject in kinds and kind_of(one.atom.verb))
            ):
                units = frozenset(bound.right.unit for bound in bounds if bound.left in one.atom.object)  # type: ignore[union-attr]
                place = self.needs.setdefault(use(one), Place(source, one, units))
                self.needs[use(one)] = place._replace(units=place.units | units)
        for one in (part for own in conclusions for part in simple_parts(own)):
            if isinstance(one, Literal) and one.atom.verb != NAMED:
                if one.positive:
                    own = frozenset(term.unit for term in one.atom.object if isinstance(term, Quantity))
                    self.gives.setdefault(use(one), Place(source if is_said else -1, one, own))
                    self.subjects[use(one)].update([one.atom.subject] * bool(own))
                    self.ruled.update([one.atom.verb] * bool(form.conditions and source >= 0))
                elif (
                    is_said and form.conditions and one.atom.verb[0] != EXCEPTION
                ):  # an exception is of use only against something given
                    self.needs.setdefault(use(one), Place(source, one, is_denied=True))

    def _definitions(self) -> Iterator[Implication]:
        base = self.base
        needed = {use.verb for use in self.needs}
        given = {use.verb for use in self.gives}
        qualities = self.qualities | base.qualities if base else self.qualities
        own: list[Implication] = []
        for noun in sorted(self.nouns - base.nouns if base else self.nouns):
            own += of_noun(noun, qualities)
        for noun in sorted(self.roles - base.roles if base else self.roles):
            own += of_role(noun)
        yield from own
        needed |= {atom.verb for form in own for atom in atoms_in(*form.conditions) if kind_of(atom.verb)}
        if base is None:
            for verb in sorted(given):
                yield from of_given(verb, self.nouns, needed, self.ruled)
        else:
            needed -= base.by_verb[False].keys()
            for verb in base.by_verb[True] if needed - base.given else ():
                yield from (
                    form
                    for form in of_given(verb, (), needed, base.ruled)
                    if next(atoms_in(*form.conclusions)).verb in needed
                )
        if base is None and NUMBERED in needed:
            yield from of_labels(sorted(self.names))
        for verb in sorted(needed):
            yield from of_needed(verb, self.nouns, base.given if base else given | self._described(given))

    def _described(self, given: set[str]) -> set[str]:
        """What the first words of the given nouns say: "unpaid", for one who has an unpaid bill."""
        return {f"_ be {verb.split()[2]}" for verb in given if verb.startswith("_ be ")}

    def _fires(self, form: Implication) -> bool:
        is_had = any(atom.verb == HAS for atom in atoms_in(*form.conditions[:1]))
        if is_had and Use(HAS, (OPEN, OPEN)) not in (self.base or self).gives:
            having = (use for use in (self.base or self).gives if use.verb.startswith(f"{HAS} "))
            noun = next(atoms_in(*form.conclusions)).verb[5:-5]
            return any(f" {use.slots[1]}".endswith(f" {noun}") for use in having)
        return all(one.atom.verb in self.given for one in form.conditions if isinstance(one, Literal) and one.positive)

    def _closure(self) -> set[str]:
        self.given = {*self.by_verb[True], *(self.base.given if self.base else ())}
        waiting = self.definitions
        while fired := [form for form in waiting if self._fires(form)]:
            self.given.update(atom.verb for form in fired for atom in atoms_in(*form.conclusions))
            waiting = [form for form in waiting if form.conclusions[0].atom.verb not in self.given]  # type: ignore[union-attr]
        return self.given

    def _wanted(self) -> set[str]:
        """The verbs that meet some condition by a definition."""
        needs: defaultdict[str, set[str]] = defaultdict(set)
        for form in self.definitions:
            needs[next(atoms_in(*form.conclusions)).verb].update(atom.verb for atom in atoms_in(*form.conditions))
        wanted: set[str] = set()
        stack = list(self.by_verb[False])
        while stack:
            stack += (new := needs[stack.pop()] - wanted)
            wanted |= new
        return wanted

    def is_met(self, need: Use) -> bool:
        """Whether anything could satisfy it."""
        if self.base and self.base.is_met(need):
            return True
        return need.verb in self._defined or any(fits(need, give) for give in self.by_verb[True].get(need.verb, ()))

    def is_used(self, give: Use) -> bool:
        return give.verb in self.wanted or any(fits(need, give) for need in self.by_verb[False].get(give.verb, ()))


def fits(need: Use, give: Use) -> bool:
    def slot_fits(wanted: str, given: str) -> bool:
        return (
            wanted[0] == "\0"
            or given[0] == "\0"
            or f" {given} ".endswith(f" {wanted} ")
            or given.startswith(f"{wanted} of ")
        )

    return all(map(slot_fits, need.slots, give.slots))


def forms_and_notes(statements: Iterable[Any]) -> list[tuple[int, Sequence[Implication], Notes]]:
    return [(source, one.forms, one.notes) for source, one in enumerate(statements)]
