"""Every sentence counts: one that was read and takes no part may still be meant as an exception or a condition.

Such a remark can change an answer in two ways. It may take away what a rule gives, or give what was not found.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

from deduction.layout import Doubt
from deduction.logic.clauses import EXCEPTION
from deduction.logic.datalog import Solver
from deduction.logic.formulas import NAMED, NUMBER, atoms_in, every, filled, kind_of, signed, terms_of, variables_in
from deduction.logical_form import Implication, Literal
from rulebook.definitions import PRIVATIVES
from rulebook.doubts.grounds import Grounds, doubt_about, is_general, is_rule, plain_verb, verbs_of, words_in
from rulebook.doubts.unread import ALL_RULES
from rulebook.doubts.words import clues, has_sign
from rulebook.english.lexicon import entry
from rulebook.english.unread_words import SIGNS
from rulebook.theory import Theory, concluded

RIGHT = re.compile(r"(?:_|the [^_]+ of _) (?:can|get|qualify|be (?:allowed|permitted|eligible|entitled))\b")
_BENEFIT = re.compile(rf"{RIGHT.pattern}|_ be (?:{'|'.join(sorted(SIGNS['favourable']))})\b")
_DEED = re.compile(r"(?:_|the [^_]+ of _) must (?!be |have |wait |stay )\w+ .*_")  # "must carry a radio"
_REPLACES = re.compile(r"(?i)\b(?:instead|in lieu|in (?:its|their) place|in place of|rather than|alternatively)\b")
_GOES_ON = re.compile(r"(?i)\b(?:but|however|also|first|before\w*)\b|^(?:they|you|it)\b")
_MOST_SUBJECTS = 20


@dataclass(frozen=True)
class _Remark:
    """A conclusion that no rule asks for, a denial of what nothing gives, or what is given "instead"."""

    source: int
    form: Implication
    head: Literal
    phrase: str  # its verb and the things in it
    verbs: frozenset[str]  # its own, and those of the sentence's other forms that say the same
    names: frozenset[str]  # whom it is about, if it is a fact


class _Rule:
    def __init__(self, theory: Theory, source: int, given: set[str]) -> None:
        statement = theory.book.statements[source]
        heads = [head for form in statement.forms for head in signed(every(*form.conclusions)) if head.positive]
        asked = [(atom.verb, *terms_of(atom)) for form in statement.forms for atom in atoms_in(*form.conditions)]
        self.source, self.verbs, self.conditions = source, verbs_of([statement]), {verb for verb, *_ in asked}
        self.gives = words_in(theory, ((head.atom.verb, *terms_of(head.atom)) for head in heads))
        self.asks = words_in(theory, asked)
        self.lacks = clues(statement.text) - words_in(theory, (row for row in asked if row[0] in given))
        self.is_right = any(RIGHT.match(head.atom.verb) for head in heads)
        self.is_benefit = any(_BENEFIT.match(head.atom.verb) for head in heads)
        has_stray_figure = re.search(r"\d", statement.text) and NUMBER not in "".join(self.verbs | self.conditions)
        has_age_group = any(f"_ be {kind}" not in given for kind in statement.notes.heads & SIGNS["ages"])
        self.wants_number = bool(has_stray_figure) or has_age_group


class UnusedText:
    def __init__(self, theory: Theory) -> None:
        self._theory, self._statements, text = theory, theory.book.statements, theory.vocabulary
        taken = [form for guess in theory.guesses.values() if guess.taken for form in guess.forms]
        self.guessed = concluded(taken)
        self._given = text.given | self.guessed
        self._needed = {use.verb for rule in text.rules for use, _ in rule.needs}
        self._needed |= {plain_verb(atom.verb) for form in taken for atom in atoms_in(*form.conditions)}
        self._has_members = cache(lambda kind: kind in self._given and bool(theory.solver().lookup((kind, None))))
        self.rules = [_Rule(theory, at, self._given) for at, one in enumerate(self._statements) if is_general(one)]
        self.stated: defaultdict[Any, set[str]] = defaultdict(set)  # the words of each name's facts
        self._remarks: defaultdict[Any, list[_Remark]] = defaultdict(list)  # under each of their names, or under None
        self._recorded: set[str] = set()  # the words of the facts that nothing uses
        for remark in (remark for source in range(len(self._statements)) for remark in self._conclusions(source)):
            for name in remark.names:
                self.stated[name] |= clues(remark.phrase)
            for name in (remark.names or [None]) if self._is_unused(remark) else ():
                self._remarks[name].append(remark)
                self._recorded |= clues(remark.phrase if name else "")

    def about(self, grounds: Grounds, solver: Solver) -> Iterator[Doubt]:
        """`solver` is a fresh one."""
        names = list(self._remarks) if grounds.is_open else [None, *sorted(grounds.subjects)]
        remarks = dict.fromkeys(remark for name in names for remark in self._remarks.get(name, ()))
        consulted = [rule for rule in self.rules if remarks and rule.verbs & grounds.verbs]
        fired = [rule for rule in consulted if rule.source in grounds.sources]
        for remark in remarks:
            replaces = _REPLACES.search(self._statements[remark.source].text)
            if remark.source in grounds.proof if replaces else remark.head.positive and remark.verbs & grounds.verbs:
                continue  # the answer takes it up
            rules = [rule for rule in fired if self._may_limit(remark, rule)]
            rules += (rule for rule in consulted if self._may_meet(remark, rule, grounds))
            if rules and self._applies(remark, grounds, solver):
                yield self._doubt(remark, rules[0])

    def without_facts(self) -> Iterator[Doubt]:
        """Nothing says yet to whom a remark applies, so only its words can tie it to a rule."""
        for remark in self._remarks[None]:
            sharing = (
                rule for rule in self.rules if rule.gives & clues(remark.phrase) and rule.source != remark.source
            )
            yield from (self._doubt(remark, rule) for rule in sharing if self._may_limit(remark, rule))

    def _doubt(self, remark: _Remark, rule: _Rule) -> Doubt:
        role, remedy = "an exception or a condition", 'write it into that rule, with "unless" or "if"'
        role, remedy = ("meant", "use the same words in both") if remark.names else (role, remedy)
        reason = f"takes no part in the answer, but may be {role} for {self._theory.place(rule.source)}; {remedy}"
        return doubt_about(self._theory, remark.source, reason)

    def _conclusions(self, source: int) -> Iterator[_Remark]:
        """A twin is a form that says the same as another, of things with names."""
        statement, theory = self._statements[source], self._theory
        forms = [form for form in statement.forms if not form.necessary]
        twins = [form for form in forms if any(atom.verb == NAMED for atom in atoms_in(*form.conditions))]
        limits = concluded(form for form in statement.forms if form.necessary)
        limits |= {head.atom.verb for form in forms for head in signed(every(*form.conclusions)) if not head.positive}
        also = concluded(twins) | (limits & theory.vocabulary.ruled)
        for form in [form for form in forms if form not in twins] or twins:
            for head in signed(every(*form.conclusions)):
                verb, terms = head.atom.verb, terms_of(head.atom)
                objects = terms[:1] if verb.endswith(" of _") else terms[1:]
                kinds = (kind_of(atom.verb) for atom in atoms_in(*form.conditions) if atom.subject in objects)
                things = (term for term in terms if type(term) is str and not theory.is_named(term))
                names = frozenset(
                    term
                    for term in (terms if not form.conditions else () if head.positive else terms[:1])
                    if self._is_name(term, source)
                )
                yield _Remark(source, form, head, " ".join([verb, *things, *kinds]), frozenset({verb, *also}), names)

    def _is_unused(self, remark: _Remark) -> bool:
        sentence, head = self._statements[remark.source].text, remark.head
        users = self._theory.vocabulary.wanted if head.positive else self._given
        is_used = head.atom.verb[0] == EXCEPTION or remark.verbs & users or remark.verbs & self._needed
        return bool(
            not is_used or _REPLACES.search(sentence) or (not head.positive and has_sign(sentence, "everything"))
        )

    def _is_name(self, term: Any, source: int) -> bool:
        """The "Access" of "Access is limited" has its capital only from its place, and "rule 1" is no one."""
        if term not in self._statements[source].notes.individuals or term.split()[0] in SIGNS["rules"]:
            return False
        return entry(term).noun > 0 or self._theory.uses["whole", term] > 1 or " " in term

    def _may_meet(self, remark: _Remark, rule: _Rule, grounds: Grounds) -> bool:
        """Whether it may give or waive what the rule asks for, or give what the rule does."""
        verb, words = remark.head.atom.verb, clues(remark.phrase)
        if rule.source == remark.source or not PRIVATIVES.isdisjoint(remark.phrase.split()):  # a former guard is none
            return False
        if remark.names:
            return bool(words & rule.lacks - grounds.true_words) or (NUMBER in verb and rule.wants_number)
        if _is_release(remark) or has_sign(verb, "adverse"):
            words = clues(self._statements[remark.source].text) if self._is_adrift(remark) else words
            return any(words & failed & (rule.asks | rule.gives) for failed in grounds.failed)
        is_longer = remark.head.positive and any(verb.startswith(given.removesuffix("_")) for given in rule.verbs)
        return is_longer and any(failed <= clues(verb) & rule.gives for failed in grounds.failed)

    def _may_limit(self, remark: _Remark, rule: _Rule) -> bool:
        """Whether it may take away what the rule gives. Only a grant surely takes nothing."""
        sentence, verb = self._statements[remark.source].text, remark.head.atom.verb
        is_adverse = not remark.head.positive or has_sign(remark.phrase, "adverse")
        between = self._statements[rule.source + 1 : remark.source]
        follows = rule.source < remark.source and not any(map(is_rule, between))
        if _REPLACES.search(sentence):
            return follows or (rule.source < remark.source and verb in rule.verbs)
        is_adrift, is_deed = self._is_adrift(remark), _DEED.match(verb)
        said = sentence if is_adrift else remark.phrase
        is_demand, words = has_sign(said, "demanding"), clues(said.removeprefix(verb) if is_deed else said)
        if remark.names:
            is_adverse = (is_adverse or has_sign(remark.phrase, "parting")) and PRIVATIVES.isdisjoint(verb.split())
            return is_adverse and bool(words & (rule.gives | rule.asks) or (remark.head.positive and rule.is_benefit))
        asked = {atom.verb for atom in atoms_in(*remark.form.conditions)}
        if _is_release(remark) or (not is_adverse and (RIGHT.match(verb) or asked & rule.verbs)):  # or builds on it
            return False
        if (is_adverse or is_adrift) and (has_sign(sentence, "rules") or ALL_RULES.search(sentence)):
            return True
        shares = bool(words & rule.gives) and rule.source != remark.source
        if is_adverse:  # what holds of all whom a rule is about is no exception to it
            return shares or (
                rule.source < remark.source
                if is_adrift
                else rule.is_benefit and (rule.source == remark.source or not asked <= rule.conditions)
            )
        is_recorded = is_demand and (NUMBER in verb or bool(words & self._recorded))  # the facts say who meets it
        if is_adrift:
            return (
                bool(shares or words & self._recorded)
                if rule.is_right and not is_demand
                else is_demand and (shares or follows or is_recorded)
            )
        goes_on = (follows or (is_demand and rule.source == remark.source)) and (
            not is_deed or _GOES_ON.search(sentence)
        )
        return rule.is_right and bool(shares or is_recorded or goes_on)

    def _is_adrift(self, remark: _Remark) -> bool:
        """Whether it is about no one in the text: "A permit is required", "Voters must be 18"."""
        verbs = [atom.verb for atom in atoms_in(*remark.form.conditions) if atom.subject == remark.head.atom.subject]
        is_unknown = bool(verbs) and all(kind_of(verb) and not self._has_members(verb) for verb in verbs)
        return is_unknown or not (remark.form.conditions or remark.names)

    def _applies(self, remark: _Remark, grounds: Grounds, solver: Solver) -> bool:
        """Whether a subject meets what it asks of them. The "ticket" of "need no ticket" asks nothing."""
        conditions, counts = remark.form.conditions, Counter(variables_in(*remark.form.conditions))
        if remark.names or self._is_adrift(remark):
            return True
        if not counts:
            return has_sign(self._statements[remark.source].text, "rules") or bool(solver.query(every(*conditions)))
        subjects = grounds.subjects if len(grounds.subjects) <= _MOST_SUBJECTS else [None]  # of many, anyone
        for variable, subject in product(counts, subjects):
            asked = [part for part in conditions if any(v == variable or counts[v] > 1 for v in variables_in(part))]
            if variable[:2] != "?v" and solver.query(filled(every(*asked), {variable: subject or variable})):
                return True
        return False


def _is_release(remark: _Remark) -> bool:
    return not remark.head.positive and remark.head.atom.verb.split()[1] in ("must", "need")
