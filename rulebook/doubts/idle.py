"""Every sentence counts: one that was read and takes no part may still be meant as an exception or a condition."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

from deduction.logic.atoms import (
    EXCEPTION,
    NAMED,
    NUMBER,
    atoms_in,
    every,
    filled,
    kind_of,
    signed,
    simple_parts,
    terms_of,
    variables_in,
)
from deduction.logic.datalog import Solver
from deduction.logical_form import Comparison, Implication, Literal, Variable
from rulebook.definitions import PRIVATIVES
from rulebook.doubts.bearing import Bearing, clues, has_sign, plain_verb
from rulebook.doubts.gaps import is_rule
from rulebook.english import Statement
from rulebook.english.lexicon import entry
from rulebook.english.unread_words import SIGNS
from rulebook.proofs import denials_of
from rulebook.theory import Theory, concluded

_RIGHT = re.compile(r"_ (?:can|get|qualify|be (?:allowed|permitted|eligible|entitled))\b")
_NAMES_RULES = re.compile(
    rf"(?i)\b(?:{'|'.join(sorted(SIGNS['rules']))}|the above|(?:all|none|any) of (?:this|that))\b"
)
_MOST_SUBJECTS = 20


class _Idle(NamedTuple):
    """A conclusion that no rule asks for, or a denial of what nothing gives."""

    source: int
    form: Implication
    head: Literal
    phrase: str  # its verb and the things in it
    verbs: frozenset[str]  # its own, and those of the sentence's other forms that say the same


def _phrase(theory: Theory, form: Implication, head: Literal) -> str:
    objects = set(head.atom.object if not head.atom.verb.endswith(" of _") else [head.atom.subject])
    kinds = (kind_of(atom.verb) for atom in atoms_in(*form.conditions) if atom.subject in objects)
    things = (term for term in terms_of(head.atom) if type(term) is str and not theory.is_named(term))
    return " ".join([head.atom.verb, *things, *kinds])


def _conclusions(theory: Theory, source: int) -> Iterator[_Idle]:
    forms = [form for form in theory.book.statements[source].forms if not form.necessary]
    twins = [form for form in forms if any(atom.verb == NAMED for atom in atoms_in(*form.conditions))]
    limits = concluded(form for form in theory.book.statements[source].forms if form.necessary)
    limits |= {head.atom.verb for form in forms for head in signed(every(*form.conclusions)) if not head.positive}
    also = concluded(twins) | (limits & theory.vocabulary.ruled)
    for form in [form for form in forms if form not in twins] or twins:
        for head in signed(every(*form.conclusions)):
            yield _Idle(source, form, head, _phrase(theory, form, head), frozenset({head.atom.verb, *also}))


class IdleSentences:
    def __init__(self, theory: Theory) -> None:
        self._theory, self._statements, text = theory, theory.book.statements, theory.vocabulary
        taken = [form for guess in theory.guesses.values() if guess.taken for form in guess.forms]
        self._guessed = concluded(taken)
        self._given = text.given | self._guessed
        bridged = {plain_verb(atom.verb) for form in taken for atom in atoms_in(*form.conditions)}
        needed = {use.verb for rule in text.rules for use, _ in rule.needs} | bridged
        self._rules_for: defaultdict[str, set[int]] = defaultdict(set)
        self._facts: defaultdict[Any, list[_Idle]] = defaultdict(list)
        self._words_about: defaultdict[Any, set[str]] = defaultdict(set)
        self._members: dict[str, bool] = {}
        self._general: list[_Idle] = []
        for source, statement in enumerate(self._statements):
            for form in statement.forms:
                for verb in concluded([form]) if form.conditions or not statement.notes.individuals else ():
                    self._rules_for[plain_verb(verb)].add(source)
            for said in _conclusions(theory, source):
                verb = said.head.atom.verb
                names = [term for term in terms_of(said.head.atom) if self._is_name(term, statement)]
                names = [] if said.form.conditions or _NAMES_RULES.match(" ".join(names)) else names
                for name in names:
                    self._words_about[name] |= clues(said.phrase)
                is_unused = said.head.positive or said.verbs.isdisjoint(self._given) or "nothing" in statement.text
                is_unused = is_unused and not (said.head.positive and said.verbs & text.wanted)
                if is_unused and said.verbs.isdisjoint(needed) and verb[0] != EXCEPTION:
                    for own in [self._facts[name] for name in names] or [self._general]:
                        own.append(said)

    def _is_name(self, term: Any, statement: Statement) -> bool:
        """The "Access" of "Access is limited" has its capital only from its place."""
        return term in statement.notes.individuals and (
            entry(term).noun > 0 or self._theory.uses["whole", term] > 1 or " " in term
        )

    def words_about(self, bearing: Bearing) -> frozenset[str]:
        return frozenset().union(*(self._words_about.get(name, ()) for name in bearing.subjects))

    def about(self, bearing: Bearing, new_solver: Callable[[], Solver]) -> Iterator[str]:
        if bearing.is_stated:
            return
        solver, quote = new_solver(), self._theory.quote
        yield from self._of_the_question(bearing, solver)
        for idle in (one for one in self._general if one.verbs.isdisjoint(bearing.verbs)):
            if self._may_qualify(idle, bearing) and self._may_apply(idle, bearing, solver):
                yield (
                    f"{quote(idle.source)} takes no part in the answer, but may be an exception or a condition; "
                    f'write it into the rule, with "unless" or "if"'
                )
        rules = sorted({source for verb in bearing.verbs for source in self._rules_for.get(verb, ())})
        subjects = self._facts if bearing.is_open else sorted(bearing.subjects)
        for idle in (one for name in subjects for one in self._facts.get(name, ())):
            if idle.verbs.isdisjoint(bearing.verbs) and (rule := self._meant_for(idle, rules, bearing)) is not None:
                yield (
                    f"{quote(idle.source)} takes no part in the answer, but may be meant for "
                    f"{self._theory.place(rule)}; use the same words in both"
                )

    def _of_the_question(self, bearing: Bearing, solver: Solver) -> Iterator[str]:
        """That nothing gives it is no "false", if the text only forbids it, or speaks of it in other words."""
        rows = (tuple(None if isinstance(term, Variable) else term for term in row) for row in bearing.asked)
        is_denied = any(solver.lookup(denial) for row in rows for denial in denials_of(row))
        text, asked = self._theory.vocabulary, [row[0] for row in bearing.asked]
        if any(row[0] in asked and not kind_of(row[0]) for row in bearing.true) or is_denied:
            return
        for verb in (verb for verb in asked if _RIGHT.match(verb) and verb not in text.ruled | self._guessed):
            if (rules := self._rules_for.get(verb)) and not any(map(self._is_requirement, rules)):
                yield f"{self._theory.quote(min(rules))} says who may not, and no rule says who may; add one"
        relations = [verb for verb in asked if not kind_of(verb)] or asked
        if not any(verb in self._given or verb in text.by_verb[False] for verb in relations):
            words = bearing.words_in(bearing.asked)
            for source, statement in enumerate(self._statements if words else ()):
                is_general = is_rule(statement) or not statement.notes.individuals
                if is_general and 2 * len(words & clues(statement.text)) > len(words):
                    yield f"{self._theory.quote(source)} has the question's words, but does not conclude it"
                    break

    def _is_requirement(self, source: int) -> bool:
        return any(form.necessary for form in self._statements[source].forms)

    def _may_qualify(self, idle: _Idle, bearing: Bearing) -> bool:
        """Only a grant is surely harmless. Anything else is held against the answer by its words and its place."""
        text, verb, is_adrift = self._statements[idle.source].text, idle.head.atom.verb, self._is_adrift(idle)
        words = clues(text if is_adrift else idle.phrase)
        is_release = not idle.head.positive and verb.split()[1] in ("must", "need")
        is_adverse = not is_release and (not idle.head.positive or has_sign(idle.phrase, "adverse"))
        if (is_release or has_sign(verb, "adverse")) and words & bearing.words_in(bearing.failed):
            return True
        if is_release or not bearing.derived or (_RIGHT.match(verb) and not is_adverse):
            return False
        rights = {row: source for row, source in bearing.derived.items() if _RIGHT.match(row[0])}
        is_later = idle.source > min(bearing.derived.values())
        if is_adverse and ((is_later if is_adrift else rights) or words & bearing.words_in(bearing.derived)):
            return True
        if _NAMES_RULES.search(text) and (is_adverse or is_adrift):
            return True
        if any(row[0] == atom.verb for row in bearing.derived for atom in atoms_in(*idle.form.conditions)):
            return False  # it builds on the answer
        is_demand = has_sign(idle.phrase, "demanding", "parting")
        if words & bearing.words_in(rights) or (is_demand and is_adrift and words & bearing.words_in(bearing.derived)):
            return True
        before = next((at for at in range(idle.source - 1, -1, -1) if is_rule(self._statements[at])), None)
        follows = {before, idle.source}.intersection(rights.values() if not is_adrift else bearing.derived.values())
        if follows and (is_demand or (before in rights.values() and not is_adrift)):
            return True
        unused = (clues(one.phrase) for name in bearing.subjects for one in self._facts.get(name, ()))
        return (is_adrift or (is_demand and bool(rights))) and any(words & own for own in unused)

    def _is_adrift(self, idle: _Idle) -> bool:
        """Whether it is about no one in the text: "A permit is required", "Voters must be 18"."""
        own = [atom for atom in atoms_in(*idle.form.conditions) if atom.subject == idle.head.atom.subject]
        is_unknown = bool(own) and all(kind_of(atom.verb) and not self._has_members(atom.verb) for atom in own)
        return is_unknown or not idle.form.conditions

    def _has_members(self, kind: str) -> bool:
        if kind not in self._members:
            table = self._theory.table
            solver = Solver([self._theory.program.index], table.rows if table else None)
            self._members[kind] = kind in self._given and bool(solver.lookup((kind, None)))
        return self._members[kind]

    def _may_apply(self, idle: _Idle, bearing: Bearing, solver: Solver) -> bool:
        """Whether a subject meets what the rule asks of it. The "ticket" of "need no ticket" asks nothing."""
        if self._is_adrift(idle) or len(bearing.subjects) > _MOST_SUBJECTS:
            return True
        counts = Counter(variables_in(*idle.form.conditions))
        if not counts:
            return bool(
                _NAMES_RULES.search(self._statements[idle.source].text) or solver.query(every(*idle.form.conditions))
            )
        for variable, name in product(counts, sorted(bearing.subjects)):
            own = [
                one for one in idle.form.conditions if any(v == variable or counts[v] > 1 for v in variables_in(one))
            ]
            if not variable.startswith("?v") and solver.query(filled(every(*own), {variable: name})):
                return True
        return False

    def _meant_for(self, fact: _Idle, rules: list[int], bearing: Bearing) -> int | None:
        """The rule that has a word of the fact which no other fact meets, or whose conclusion the fact may deny."""
        if not PRIVATIVES.isdisjoint(fact.phrase.split()):  # a former guard is known to be no guard
            return None
        words = clues(fact.phrase)
        is_adverse = not fact.head.positive or has_sign(fact.phrase, "adverse", "parting")
        ends_a_right = is_adverse and fact.head.positive and any(_RIGHT.match(row[0]) for row in bearing.derived)
        if ends_a_right or (is_adverse and bearing.derived and words & bearing.words_in(bearing.true)):
            return max(bearing.derived.values())
        unmet = words - bearing.words_in(bearing.true)
        for source in rules:
            statement = self._statements[source]
            if source != fact.source and unmet & clues(statement.text) - self._understood(statement):
                return source
            if NUMBER in fact.head.atom.verb and (_has_idle_number(statement) or self._lacks_age_group(statement)):
                return source
        return None

    def _lacks_age_group(self, rule: Statement) -> bool:
        return any(not self._has_members(f"_ be {kind}") for kind in rule.notes.heads & SIGNS["ages"])

    def _understood(self, rule: Statement) -> frozenset[str]:
        """The words of its conditions that the text gives somewhere, in just those words."""
        atoms = [atom for form in rule.forms for atom in atoms_in(*form.conditions) if atom.verb in self._given]
        return clues(" ".join(part for atom in atoms for part in (atom.verb, *terms_of(atom)) if type(part) is str))


def _has_idle_number(rule: Statement) -> bool:
    parts = (part for form in rule.forms for one in (*form.conditions, *form.conclusions) for part in simple_parts(one))
    return bool(re.search(r"\d", rule.text)) and not any(
        isinstance(part, Comparison) or NUMBER in part.atom.verb for part in parts
    )
