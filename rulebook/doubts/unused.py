"""Every sentence counts: one that was read and takes no part may still be meant as an exception or a condition.

Such a remark can change an answer in two ways. It may take away what a rule gives, or give what was not found.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, product
from typing import Any

from deduction.layout import Doubt
from deduction.logic.clauses import EXCEPTION
from deduction.logic.datalog import Solver
from deduction.logic.formulas import NAMED, NUMBER, atoms_in, every, filled, kind_of, signed, terms_of, variables_in
from deduction.logical_form import Implication, Literal
from rulebook.definitions import PRIVATIVES
from rulebook.doubts.grounds import Grounds, doubt_about, is_rule, plain_verb
from rulebook.doubts.rules import BENEFIT, RIGHT, RuleWords
from rulebook.doubts.words import clues, has_sign, listed_clues, names_rules
from rulebook.english.lexicon import entry
from rulebook.english.unread_words import SIGNS
from rulebook.theory import Theory, concluded

_BEFALLS = re.compile(r"_ be (?:being )?(?:\w+ed|for|out|off)\b")  # "has been demolished", "is for staff"
_DEED = re.compile(r"(?:_|the [^_]+ of _) must (?!be |have |wait |stay )\w+ .*_")  # "must carry a radio"
_REPLACES = re.compile(r"(?i)\b(?:instead|in lieu|in (?:its|their) place|in place of|rather than|alternatively)\b")
_GOES_ON = re.compile(r"(?i)\b(?:but|however|also|first|before\w*)\b|^(?:they|you|it)\b")
_FRAGMENT = re.compile(r"(?i)(?:but )?(?:not|never) ")
_FIGURE = re.compile(r"\d")
_MOST_SUBJECTS = 20


class _Remark:
    """One conclusion of a sentence. With `names` it is a fact about them."""

    def __init__(self, theory: Theory, source: int, form: Implication, head: Literal) -> None:
        self._theory, self._statement, self.source = theory, theory.book.statements[source], source
        self.sentence, self.conditions, self.is_denial = self._statement.text, form.conditions, not head.positive
        self._subject, self.verb, terms = head.atom.subject, head.atom.verb, terms_of(head.atom)
        objects = terms[:1] if self.verb.endswith(" of _") else terms[1:]
        kinds = (kind_of(atom.verb) for atom in atoms_in(*form.conditions) if atom.subject in objects)
        self._things = " ".join([*(term for term in terms if type(term) is str and not theory.is_named(term)), *kinds])
        self.phrase, self.replaces = f"{self.verb} {self._things}", bool(_REPLACES.search(self.sentence))
        # "Vik has no pass" is a denial for every pass, and a fact all the same.
        is_fact = all(self.is_denial and atom.subject in objects for atom in atoms_in(*form.conditions))
        self.names = set(filter(self._is_name, terms if is_fact else ()))
        is_group = self.is_denial and BENEFIT.match(self.verb) and self._is_lone_description(self._subject)
        self.names = set() if is_group else self.names
        # These may mean more than their formulas, even where a rule takes those up: "Not for the night shift."
        is_fragment = not (self.names or form.conditions) and (is_group or _FRAGMENT.match(self.sentence))
        self.is_wide = self.replaces or (self.is_denial and (is_fragment or has_sign(self.sentence, "everything")))
        self._is_release = self.is_denial and self.verb.split()[1] in ("must", "need")

    def _is_name(self, term: Any) -> bool:
        """The "Access" of "Access is limited" has its capital only from its place, and "rule 1" is no one."""
        if term not in self._statement.notes.individuals or term.split()[0] in SIGNS["rules"]:
            return False
        return entry(term).noun > 0 or self._theory.uses["whole", term] > 1 or " " in term or term == "i"

    def _is_lone_description(self, term: Any) -> bool:
        """ "The night shift" may be several people, if nothing else is said of it."""
        others = (said for said in self._theory.book.statements if said is not self._statement)
        return f"he {term}" in self.sentence and not any(f"subject {term}" in said.notes.individuals for said in others)

    @cached_property
    def is_adrift(self) -> bool:
        """Whether it is about no one in the text: "A permit is required", "Voters must be 18"."""
        verbs = [atom.verb for atom in atoms_in(*self.conditions) if atom.subject == self._subject]
        is_command = verbs == [NAMED] and has_sign(self._things, "rules")
        if is_command or has_sign(" ".join(map(kind_of, verbs)), "rules", "demanding"):
            return True  # "Other conditions apply", "Ignore this rule"
        if verbs and all(map(kind_of, verbs)):
            return not any(map(self._theory.has_members, verbs))
        return not (self.conditions or self.names)

    @cached_property
    def _said(self) -> str:
        return self.sentence if self.is_adrift else self.phrase

    def may_meet(self, rule: RuleWords, grounds: Grounds) -> bool:
        """Whether it may give or waive what the rule asks for, or give what the rule does in more words."""
        words = clues(self._said)
        if self.names:
            return bool(words & rule.lacks - grounds.true_words or (NUMBER in self.verb and rule.wants_number))
        if rule.source not in grounds.sources and rule.source < self.source <= rule.next_rule and self._extends(rule):
            return True
        if self._is_release or has_sign(self.verb, "adverse"):
            return any(words & failed & (rule.asks | rule.gives) for failed in grounds.failed)
        is_longer = not self.is_denial and any(self.verb.startswith(verb.removesuffix("_")) for verb in rule.verbs)
        return is_longer and rule.gives <= words and any(failed <= rule.gives for failed in grounds.failed)

    def _extends(self, rule: RuleWords) -> bool:
        """ "Trustees also qualify" and "Children are exempt" say nothing, unless it is of the rule before them."""
        words = clues(self.phrase) - listed_clues("extending")
        if self.is_adrift:
            return has_sign(self.sentence, "extending") or (rule.has_number and NUMBER in self.verb)
        is_release = self._is_release or has_sign(self.sentence, "releasing")
        is_had = words <= rule.gives and self.verb.endswith(" of _")  # "has a vote"
        return rule.is_benefit and (is_release or not self.is_denial) and (is_had or not words)

    def _undoes(self, rule: RuleWords) -> bool:
        """Whether it says the opposite of what the rule gives, lifts its duty, gives less or moves its limit."""
        words, is_next = clues(self.phrase), self.names or rule.source < self.source <= rule.next_rule
        if self.is_denial or rule.source == self.source:
            return False
        is_free = rule.gives & clues("pay owe charge") and "free" in self.verb.split()
        is_eased = is_free or has_sign(self.phrase, "releasing", "easing")
        is_let_off = rule.is_burden and (is_next or words & rule.gives) and is_eased
        is_later = " after " in self.sentence and rule.gives and rule.gives <= words and self.verb not in rule.verbs
        is_less = not (self.names or rule.is_burden) and words and (is_later or words <= listed_clues("lessening"))
        is_gone = rule.is_right and self._subject in rule.things and not self.conditions and _BEFALLS.match(self.verb)
        is_moved = (
            self.is_adrift and rule.has_number and has_sign(self._said, "limits") and _FIGURE.search(self.sentence)
        )
        return bool(words & rule.opposites or is_let_off or (is_less and is_next) or is_gone or is_moved)

    def may_limit(self, rule: RuleWords, recorded: set[str], by_place: bool = True) -> bool:
        """Whether it may take away what the rule gives. `recorded` has the words of the facts that nothing uses.

        With `by_place`, it is enough that it follows a right.
        """
        if self._undoes(rule):
            return True
        is_adverse = self.is_denial or self.replaces or has_sign(self.phrase, "adverse")
        if self.names:  # "Vik is banned" may end any right, and "Vik has no pass" only one that speaks of a pass
            is_tied = clues(self.phrase) & (rule.gives | rule.asks) or (rule.is_benefit and not self.is_denial)
            is_tied = is_tied or (rule.is_benefit and self.verb == "_ be welcome")
            return bool(is_tied) and (is_adverse or has_sign(self.phrase, "parting"))
        asked = {atom.verb for atom in atoms_in(*self.conditions)}
        builds_on_it = asked & rule.verbs and not self.is_adrift
        if self._is_release or (not is_adverse and (RIGHT.match(self.verb) or builds_on_it)):
            return False
        # A duty to do something stands by itself, unless it is worded as going on from the rule.
        is_duty = _DEED.match(self.verb) and not _GOES_ON.search(self.sentence)
        words, is_demand = clues(self._things if is_duty else self._said), has_sign(self._said, "demanding")
        follows = rule.source <= self.source <= rule.next_rule
        shares = words & rule.gives and rule.source != self.source
        if is_adverse:
            # What holds of all whom a rule is about is no exception to it.
            is_exception = rule.is_benefit and (self.is_adrift or rule.source == self.source or asked - rule.conditions)
            is_next = follows and rule.source != self.source and (self.is_adrift or self.replaces)
            return bool(shares or is_exception or is_next or names_rules(self.sentence))
        is_recorded = (is_demand or self.is_adrift) and (words & recorded or (NUMBER in self.verb and is_demand))
        is_next = follows and not is_duty and (is_demand or not (self.is_adrift or rule.source == self.source))
        is_next = is_next and (by_place or self.is_adrift)
        is_tied = shares or is_recorded or is_next or (self.is_adrift and names_rules(self.sentence))
        is_narrower = asked - rule.conditions and clues(" ".join(asked)) & rule.asks
        is_special_case = rule.is_benefit and is_next and is_narrower
        return bool(is_tied and (rule.is_right or is_special_case or (self.is_adrift and is_demand)))

    def applies(self, subjects: set[str], solver: Solver) -> bool:
        """Whether a subject meets what it asks of them. The "ticket" of "need no ticket" asks nothing."""
        counts = Counter(variables_in(*self.conditions))
        if self.names or self.is_adrift:
            return True
        if not counts:
            return names_rules(self.sentence) or bool(solver.query(every(*self.conditions)))
        for variable, subject in product(counts, subjects if len(subjects) <= _MOST_SUBJECTS else [None]):
            linked = {variable, *(other for other in counts if counts[other] > 1)}
            asked = every(*(part for part in self.conditions if linked.intersection(variables_in(part))))
            if not variable.startswith("?v") and solver.query(filled(asked, {variable: subject or variable})):
                return True
        return False

    def doubt(self, rule: RuleWords) -> Doubt:
        role, remedy = "an exception or a condition", 'write it into that rule, with "unless" or "if"'
        role, remedy = ("meant", "use the same words in both") if self.names else (role, remedy)
        reason = f"takes no part in the answer, but may be {role} for {self._theory.place(rule.source)}; {remedy}"
        return doubt_about(self._theory, self.source, reason)


class UnusedText:
    def __init__(self, theory: Theory) -> None:
        text, statements = theory.vocabulary, theory.book.statements
        taken = [form for guess in theory.guesses.values() if guess.taken for form in guess.forms]
        self.given = text.given | concluded(taken)
        needed = {use.verb for rule in text.rules for use, _ in rule.needs}
        needed |= {plain_verb(atom.verb) for form in taken for atom in atoms_in(*form.conditions)}
        general = (source for source, said in enumerate(statements) if is_rule(said) or not said.notes.individuals)
        rules = [source for source, statement in enumerate(statements) if is_rule(statement)] + [len(statements)]
        self.rules = [RuleWords(theory, source, rules[bisect(rules, source)], self.given) for source in general]
        self.stated: defaultdict[Any, set[str]] = defaultdict(set)  # the words of each name's facts
        # Under each of its names or under None, with the verbs by which a question could take it up.
        self._unused: defaultdict[Any, dict[_Remark, set[str]]] = defaultdict(dict)
        for remark, verbs in (pair for source in range(len(statements)) for pair in _conclusions(theory, source)):
            users = self.given if remark.is_denial else text.wanted
            is_used = remark.verb[0] == EXCEPTION or verbs & needed or verbs & users
            for name in remark.names or [None]:
                self.stated[name] |= clues(remark.phrase)
                is_unsaid = name and not PRIVATIVES.isdisjoint(remark.phrase.split())  # "is a former guard"
                if (remark.is_wide or not is_used) and not is_unsaid:
                    self._unused[name][remark] = set() if remark.is_wide else verbs
        facts = (fact.phrase for name, remarks in self._unused.items() if name for fact in remarks)
        self._recorded = set().union(*map(clues, facts))

    def about(self, grounds: Grounds, solver: Solver, most: int | None = None) -> Iterator[Doubt]:
        """`solver` is a fresh one. It looks at no more than `most` remarks."""
        names = list(self._unused) if grounds.is_open else [None, *sorted(grounds.subjects)]
        remarks = {remark: verbs for name in names for remark, verbs in self._unused.get(name, {}).items()}
        consulted = [rule for rule in self.rules if remarks and rule.verbs & grounds.verbs]
        fired = [rule for rule in consulted if rule.source in grounds.sources]
        for remark, verbs in islice(remarks.items(), most):
            if (grounds.asked and verbs & grounds.verbs) or (remark.replaces and remark.source in grounds.proof):
                continue
            rules = [rule for rule in fired if remark.may_limit(rule, self._recorded, bool(grounds.asked))]
            rules += (rule for rule in consulted if rule.source != remark.source and remark.may_meet(rule, grounds))
            if rules and remark.applies(grounds.subjects, solver):
                yield remark.doubt(rules[0])

    def without_facts(self, most: int) -> Iterator[Doubt]:
        """Nothing says yet to whom a remark applies, so only its words can tie it to a rule."""
        for remark, rule in product(islice(self._unused[None], most), self.rules):
            if rule.source != remark.source and rule.gives & clues(remark.phrase) and remark.may_limit(rule, set()):
                yield remark.doubt(rule)


def _conclusions(theory: Theory, source: int) -> Iterator[tuple[_Remark, set[str]]]:
    """Each with its verb, and those of its twins: the forms that say the same of things with names."""
    forms = [form for form in theory.book.statements[source].forms if not form.necessary]
    twins = [form for form in forms if any(atom.verb == NAMED for atom in atoms_in(*form.conditions))]
    limits = concluded(form for form in theory.book.statements[source].forms if form.necessary)
    limits |= {head.atom.verb for form in forms for head in signed(every(*form.conclusions)) if not head.positive}
    also = concluded(twins) | (limits & theory.vocabulary.ruled)
    for form in [form for form in forms if form not in twins] or twins:
        for head in signed(every(*form.conclusions)):
            # "Vik's account is suspended" may be meant of Vik, whatever it says of an account with a name.
            stands_alone = not form.conditions and has_sign(head.atom.verb, "adverse")
            yield _Remark(theory, source, form, head), {head.atom.verb, *(() if stands_alone else also)}
