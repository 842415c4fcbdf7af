"""From the readings of single sentences to a theory: what pronouns, "so does" and "it" stand for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .claims_fc import ALTERNATIVE, CONCLUSION, CONDITION, PREVIOUS, SAME, VARIABLE, Claim, Reading, Rule


def _referents(antecedent: Rule) -> list[str]:
    """The subjects of the first thing that `antecedent` concludes."""
    first = next((claim for claim in antecedent if claim.role == CONCLUSION), None)
    return [c.subject for c in antecedent if first and (c.row, c.words) == (first.row, first.words)] or [""]


def _echo(claim: Claim, source: Rule) -> list[Claim]:
    """ "So does Bob" says of Bob what `source` concludes."""
    subject = _referents(source)[0]
    return [
        one._replace(subject=claim.subject, subject_words=(), negated=claim.negated, role=claim.role, echoed=True)
        for one in source
        if one.role == CONCLUSION and one.subject == subject
    ]


def _resolve(clause: Rule, antecedent: Rule) -> Rule:
    claims: list[Claim] = []
    subjects = _referents(antecedent)
    if VARIABLE in subjects[0] and any(claim.subject[:1] == PREVIOUS for claim in clause):
        claims += [claim for claim in antecedent if claim.role != CONCLUSION]  # "Cats are mammals. They purr."
    for claim in clause:
        own = [claim]
        if claim.subject[:1] == PREVIOUS:
            own = [claim._replace(subject=name and name + claim.subject[1:]) for name in subjects]
        if claim.predicate == SAME:
            source = claims if any(earlier.role == CONCLUSION for earlier in claims) else antecedent
            if claim.role != CONCLUSION:  # "if Ann swims but Bob does not"
                source = [earlier._replace(role=CONCLUSION) for earlier in claims[-1:]]
            own = [echo for one in own for echo in _echo(one, source)]
        claims += own
    return claims if any(claim.role == CONCLUSION for claim in claims) else []


def _bind_it(rule: Rule, circumstances: set[str]) -> Rule:
    """One sentence cannot tell "if it is empty" from "if it is dark", but the theory can.

    Unless some sentence states or concludes "it is dark", such an "it" is the nearest subject before it.
    """
    bound: list[Claim] = []
    for claim in rule:
        refers = bound and not claim.subject and claim.predicate not in circumstances and not claim.target
        bound.append(claim._replace(subject=bound[-1].subject) if refers else claim)
    return bound


class Theory(NamedTuple):
    rules: list[Rule]  # one or more for each sentence
    sentences: list[int]  # the sentence of each rule
    definitions: list[Rule]
    last: Rule  # what a pronoun in a question refers to
    tested: set[str]  # the predicates of all conditions
    plurals: set[str]  # the names that end like a plural

    def implied_by(self, reading: Reading) -> list[Rule]:
        """The definitions of `reading`, and the kinds that some condition asks about."""
        return [*reading.definitions, *[(kind,) for kind in reading.kinds if kind.predicate in self.tested]]

    def question(self, reading: Reading) -> Rule:
        """What `reading` asks. "Jonas cannot swim" is about Jonas if the theory names him, and else about a kind."""
        claims = _resolve(reading.claims, self.last) if reading.has_pronoun else reading.claims
        if len(claims) == 2 and claims[0][:3] == (CONDITION, False, VARIABLE) and claims[0].predicate in self.plurals:
            return [claims[1]._replace(subject=claims[1].subject.replace(VARIABLE, claims[0].predicate))]
        return claims


def assemble(readings: Sequence[Reading]) -> Theory:
    rules: list[Rule] = []
    sentences: list[int] = []
    impersonal: list[int] = []  # the rules with an "it" that may be nothing
    antecedent: Rule = ()
    for number, reading in enumerate(readings):
        for clause in reading.clauses or ((),):
            rule = _resolve(clause, antecedent) if reading.has_pronoun else clause
            subjects = [claim.subject for claim in rule]
            if any(subjects):
                antecedent = rule
            if "" in subjects:
                impersonal.append(len(rules))
            rules.append(rule)
            sentences.append(number)
    circumstances = {
        claim.predicate
        for rule in (rules[index] for index in impersonal)
        for claim in rule
        if not claim.subject and claim.role == CONCLUSION and (claim is rule[0] or rule[0].role != CONCLUSION)
    }
    for index in impersonal:
        rules[index] = _bind_it(rules[index], circumstances)
    stated = [*rules, *(rule for reading in readings for rule in reading.definitions)]
    tested = {claim.predicate for rule in stated for claim in rule if claim.role != CONCLUSION}
    theory = Theory(rules, sentences, [], antecedent, tested, {name for one in readings for name in one.plurals})
    theory.definitions.extend(dict.fromkeys(rule for reading in readings for rule in theory.implied_by(reading)))
    return theory


def entities(rules: Iterable[Rule]) -> list[str]:
    """Everything that `rules` name: what a variable ranges over."""
    named = {name: None for rule in rules for claim in rule for name in (claim.subject, claim.target)}
    return [name for name in named if name and VARIABLE not in name]


def alternatives(rule: Rule) -> list[list[Claim]]:
    """The conditions of `rule` in groups, from each of which one has to hold."""
    groups: list[list[Claim]] = []
    for claim in rule:
        if claim.role == ALTERNATIVE and groups:
            groups[-1].append(claim)
        elif claim.role != CONCLUSION:
            groups.append([claim])
    return groups
