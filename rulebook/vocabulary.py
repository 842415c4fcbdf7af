"""What a text gives and what it asks for, phrase by phrase, with the definitions that join the two."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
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
from rulebook.english.writing import is_twin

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


def _head(definition: Implication) -> str:
    return next(atoms_in(*definition.conclusions)).verb


class Vocabulary:
    """With `base`, it holds only what a question adds to a text."""

    def __init__(
        self, parts: Sequence[tuple[int, Sequence[Implication], Notes]], base: "Vocabulary | None" = None
    ) -> None:
        notes = [each for _, _, each in parts]
        self.base = base
        implied = (atom for each in notes for form in each.implied for atom in atoms_in(*form.conclusions))
        self.names: set[str] = {atom.subject for atom in implied if atom.verb == NAMED}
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
        for source, forms, each in parts:
            self.heads.update({kind.split()[-1] for kind in each.heads})
            for form in forms:
                self._collect(source, form, True)
            for form in each.implied:
                self._collect(source, form, False)
        self.nouns = with_shorter(noun for each in notes for noun in each.nouns)
        self.roles = with_shorter(noun for each in notes for noun in each.roles)
        wholes = {key[1] for each in notes for key in each.phrases if key[0] == "whole"}
        self.qualities = wholes - set(map(" ".join, self.nouns))
        self.definitions = list(dict.fromkeys(self._definitions()))
        self.by_verb: dict[bool, defaultdict[str, list[Use]]] = {True: defaultdict(list), False: defaultdict(list)}
        for is_given, uses in ((True, self.gives), (False, self.needs)):
            for use in uses:
                self.by_verb[is_given][use.verb].append(use)
        self.given = self._closure()
        self._defined = set(map(_head, filter(self._fires, self.definitions)))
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
        parts = [part for condition in conditions for part in simple_parts(condition)]
        literals, atoms = [part for part in parts if isinstance(part, Literal)], list(atoms_in(*conditions))
        subjects = Counter(atom.subject for atom, _ in literals)
        repeats = (atom for atom in atoms if is_spelled_out(atom.verb) and not atom.verb.endswith(" of _"))
        spelled = Counter(term for atom in repeats for term in atom.object)
        typed = [(part, part.atom.subject, kind) for part in literals if (kind := kind_of(part.atom.verb))]
        kinds = {
            term: kind
            for _, term, kind in typed
            if subjects[term] == 1 and 2 in (counts[term], counts[term] - spelled[term])
            if any(term in atom.object for atom in atoms)
        }

        def use(literal: Literal) -> Use:
            first, *rest = terms_of(literal.atom)
            subject = HELD if self._slot(first, {}, counts, literal.atom.verb.endswith(" of _")) == HELD else OPEN
            return Use(literal.atom.verb, (subject, *(self._slot(term, kinds, counts, False) for term in rest)))

        relating = [atom for atom in atoms if len(set(variables_in(Literal(atom))) - kinds.keys()) > 1]
        for literal, term, kind in typed:
            others = (part for part in parts if part != literal and getattr(part, "positive", True))
            if term not in kinds and (term in variables_in(*others) or " " in kind):
                self.described.add(kind.split()[-1])
            if term not in kinds and any(term in terms_of(atom) for atom in relating):
                self.related.add(kind.split()[-1])
        self.uses_in[source].update(map(use, signed(every(*conditions, *conclusions))))
        if is_said and is_twin(form):
            for literal in literals:
                if literal.atom.verb.endswith(" of _"):
                    self.optional.setdefault(Use(literal.atom.verb, (OPEN, OPEN)), Place(source, literal))
        elif is_said and form.conditions:
            heads = signed(form.conditions[-1], False) if form.necessary else signed(every(*conclusions))
            body = [(use(part), part.positive != form.necessary) for part in signed(every(*conditions))]
            self.rules.append(Dependency(source, form, body, [(use(head), head.positive) for head in heads], use))
            bounds = [part for part in parts if isinstance(part, Comparison) and isinstance(part.right, Quantity)]
            for literal in literals:
                subject, verb, objects = literal.atom
                if verb not in (NAMED, MENTIONED) and not (subject in kinds and kind_of(verb)):
                    units = frozenset(bound.right.unit for bound in bounds if bound.left in objects)  # type: ignore[union-attr]
                    place = self.needs.setdefault(use(literal), Place(source, literal, units))
                    self.needs[use(literal)] = place._replace(units=place.units | units)
        for head in (part for conclusion in conclusions for part in simple_parts(conclusion)):
            if not isinstance(head, Literal) or head.atom.verb == NAMED:
                continue
            if head.positive:
                units = frozenset(term.unit for term in head.atom.object if isinstance(term, Quantity))
                self.gives.setdefault(use(head), Place(source if is_said else -1, head, units))
                if units:
                    self.subjects[use(head)].add(head.atom.subject)
                if form.conditions and source >= 0:
                    self.ruled.add(head.atom.verb)
            elif is_said and form.conditions and head.atom.verb[0] != EXCEPTION:
                # An exception is of use only against something given.
                self.needs.setdefault(use(head), Place(source, head, is_denied=True))

    def _definitions(self) -> Iterator[Implication]:
        base = self.base
        needed = {use.verb for use in self.needs}
        given = {use.verb for use in self.gives}
        qualities = self.qualities | base.qualities if base else self.qualities
        nouns, roles = (self.nouns - base.nouns, self.roles - base.roles) if base else (self.nouns, self.roles)
        forms = [form for noun in sorted(nouns) for form in of_noun(noun, qualities)]
        forms += (form for noun in sorted(roles) for form in of_role(noun))
        yield from forms
        needed |= {atom.verb for form in forms for atom in atoms_in(*form.conditions) if kind_of(atom.verb)}
        if base is None:
            for verb in sorted(given):
                yield from of_given(verb, self.nouns, needed, self.ruled)
            if NUMBERED in needed:
                yield from of_labels(sorted(self.names))
            # The first words of the given nouns say something too: "unpaid", for one who has an unpaid bill.
            given |= {f"_ be {verb.split()[2]}" for verb in given if verb.startswith("_ be ")}
        else:
            given = base.given
            needed -= base.by_verb[False].keys()
            for verb in base.by_verb[True] if needed - given else ():
                yield from (form for form in of_given(verb, (), needed, base.ruled) if _head(form) in needed)
        for verb in sorted(needed):
            yield from of_needed(verb, self.nouns, given)

    def _fires(self, form: Implication) -> bool:
        is_had = any(atom.verb == HAS for atom in atoms_in(*form.conditions[:1]))
        if is_had and Use(HAS, (OPEN, OPEN)) not in (self.base or self).gives:
            having = (use for use in (self.base or self).gives if use.verb.startswith(f"{HAS} "))
            noun = _head(form)[5:-5]
            return any(f" {use.slots[1]}".endswith(f" {noun}") for use in having)
        needed = (part for part in form.conditions if isinstance(part, Literal) and part.positive)
        return all(part.atom.verb in self.given for part in needed)

    def _closure(self) -> set[str]:
        self.given = {*self.by_verb[True], *(self.base.given if self.base else ())}
        waiting = self.definitions
        while fired := [form for form in waiting if self._fires(form)]:
            self.given.update(map(_head, fired))
            waiting = [form for form in waiting if _head(form) not in self.given]
        return self.given

    def _wanted(self) -> set[str]:
        """The verbs that meet some condition by a definition."""
        needs: defaultdict[str, set[str]] = defaultdict(set)
        for form in self.definitions:
            needs[_head(form)].update(atom.verb for atom in atoms_in(*form.conditions))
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
    return all(
        "\0" in (wanted[:1], given[:1]) or f" {given}".endswith(f" {wanted}") or given.startswith(f"{wanted} of ")
        for wanted, given in zip(need.slots, give.slots, strict=False)
    )
