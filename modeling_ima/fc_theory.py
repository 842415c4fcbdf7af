"""From the readings of single sentences to a theory: what pronouns, "so does" and "it" stand for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .fc_claims import (
    ALTERNATIVE,
    CONCLUSION,
    CONDITION,
    ELLIPSIS,
    IS,
    PRONOUN,
    SOMEONE,
    VARIABLE,
    Claim,
    Phrase,
    Reading,
    Rule,
    conclusions,
    substitute,
)


def _said(claims: Rule) -> list[Claim]:
    """What `claims` conclude about their first subject, in words of their own."""
    said = [claim for claim in conclusions(claims) if claim.predicate != ELLIPSIS]
    return [claim for claim in said if claim.subject == said[0].subject]


def _fill_ellipsis(claim: Claim, source: Rule) -> list[Claim]:
    """Of a source that both affirms and denies, "so does Bob" takes only what is affirmed."""
    return [
        said._replace(role=claim.role, negated=claim.negated, subject=claim.subject, subject_words=(), elided=True)
        for said in [said for said in source if said.negated == claim.negated] or source
    ]


class _Antecedents(NamedTuple):
    """The last clauses that had a subject, and a predicate, of their own.

    They are kept as they were read, since borrowing from what was itself borrowed would grow without bound.
    """

    topic: Rule = ()
    comment: Rule = ()

    def after(self, clause: Rule) -> "_Antecedents":
        for first in clause:
            if first.role == CONCLUSION:
                topic = clause if first.subject and first.subject[:1] != PRONOUN else self.topic
                return _Antecedents(topic, self.comment if first.predicate == ELLIPSIS else clause)
        return self

    def resolve(self, clause: Rule) -> Rule:
        """`clause` with its pronouns and ellipses spelled out."""
        concluded = conclusions(self.topic)
        subjects = [claim.subject for claim in concluded if claim.words == concluded[0].words] or [()]
        first = next(iter(conclusions(clause)), None)
        if first and first.predicate == ELLIPSIS:
            if first.subject == SOMEONE and len(clause) == 1:  # an ellipsis has to say of whom
                return []
            clause = [*self._provisos(first.subject), *clause]
        claims: list[Claim] = []
        named: Phrase = ()  # the clause's own last subject
        borrows = False  # whether it needs the topic's
        for place, claim in enumerate(clause):
            parts = [claim]
            if claim.predicate == ELLIPSIS:  # "so does Bob", or "if Ann swims but Bob does not"
                said = _said(clause[:place]) or _said(self.comment)
                parts = _fill_ellipsis(claim, said if claim.role == CONCLUSION else claims[-1:])
            if claim.subject[:1] != PRONOUN:
                named = claim.subject or named
            else:
                is_near = bool(named) and claim.subject != PRONOUN  # "Ann is a pilot, and her badge is valid"
                owners, borrows = [named] if is_near else subjects, borrows or not is_near
                parts = [part._replace(subject=name and name + claim.subject[1:]) for part in parts for name in owners]
            claims += parts
        if borrows and VARIABLE in subjects[0]:  # "Cats are mammals. They purr."
            claims[:0] = [claim for claim in self.topic if claim.role != CONCLUSION]
        return claims if conclusions(claims) else []

    def _provisos(self, subject: Phrase) -> list[Claim]:
        """The conditions that hold for an ellipsis too: all but the kind that its own subject replaces."""
        start = next((place for place, claim in enumerate(self.comment) if claim.role == CONCLUSION), 0)
        return [
            claim._replace(subject=subject) if claim.subject == SOMEONE else claim
            for place, claim in enumerate(self.comment)
            if claim.role != CONCLUSION and (place > start or not claim.atom.is_general)
        ]


def _bind_it(rule: Rule, circumstances: set[Phrase]) -> Rule:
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
    last: _Antecedents  # for a pronoun in a question
    tested: set[Phrase]  # the predicates of all conditions
    plurals: set[Phrase]  # the names that end like a plural

    def implied_by(self, reading: Reading) -> list[Rule]:
        """The definitions of `reading`, and the kinds that some condition asks about."""
        return [*reading.definitions, *[(kind,) for kind in reading.kinds if kind.predicate in self.tested]]

    def question(self, reading: Reading) -> Rule:
        """What `reading` asks. "Jonas cannot swim" is about Jonas if the theory names him, and else about a kind."""
        claims = self.last.resolve(reading.claims) if reading.has_pronoun else reading.claims
        is_about_a_kind = len(claims) == 2 and claims[0][:3] == (CONDITION, False, SOMEONE)
        if is_about_a_kind and (kind := claims[0].atom).verb == IS and kind.object in self.plurals:
            return [claims[1]._replace(subject=substitute(claims[1].subject, kind.object))]
        return claims


def assemble(readings: Sequence[Reading]) -> Theory:
    rules: list[Rule] = []
    sentences: list[int] = []
    antecedents = _Antecedents()
    for number, reading in enumerate(readings):
        for clause in reading.clauses or ((),):
            rules.append(antecedents.resolve(clause) if reading.has_pronoun else clause)
            sentences.append(number)
            antecedents = antecedents.after(clause)
    circumstances = {
        claim.predicate
        for rule in rules
        for claim in rule
        if not claim.subject and claim.role == CONCLUSION and (claim is rule[0] or rule[0].role != CONCLUSION)
    }
    rules = [rule if all(claim.subject for claim in rule) else _bind_it(rule, circumstances) for rule in rules]
    stated = [*rules, *(rule for reading in readings for rule in reading.definitions)]
    tested = {claim.predicate for rule in stated for claim in rule if claim.role != CONCLUSION}
    plurals = {name for reading in readings for name in reading.plurals}
    theory = Theory(rules, sentences, [], antecedents, tested, plurals)
    theory.definitions.extend(dict.fromkeys(rule for reading in readings for rule in theory.implied_by(reading)))
    return theory


def owner(name: Phrase, belonging: Phrase) -> Phrase:
    """ "Ann", from "Ann's password" and "their password". Empty if `name` is no such thing."""
    return name[: 1 - len(belonging)] if name[1 - len(belonging) :] == belonging[1:] else ()


def entities(rules: Iterable[Rule]) -> list[Phrase]:
    """Everything that `rules` name: what a variable ranges over."""
    named = {name: None for rule in rules for claim in rule for name in (claim.subject, claim.target)}
    for belonging in [name for name in named if name[:1] == SOMEONE and name[1:]]:
        named.update({owner(name, belonging): None for name in named})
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
